"""What kind of work a record is, from the names that services and exports give their types."""

import re
from collections.abc import Iterable
from typing import Literal

Kind = Literal["article", "conference", "book", "chapter", "preprint", "thesis", "report", "other", "unknown"]

# The first that fits any of a record's types wins. Journals print case reports, brief reports and data papers.
_KINDS: tuple[tuple[Kind, str], ...] = (
    ("other", r"^peer.?review$"),
    ("preprint", r"preprint|posted.content|^unpb$|unpublished|^ppr$"),
    ("conference", r"conf|proceedings|^cpaper$|congress"),
    ("chapter", r"chap|book.?section|inbook|incollection"),
    ("thesis", r"^thes|(?:\b|phd|masters)thesis|dissert"),
    ("article", r"jour|article|(?:case|brief|short|registered|meeting).?report|data.?(?:paper|note|descriptor)"),
    ("report", r"report|^rprt$|working.paper"),
    ("article", r"review|letter|editorial|^j$|magazine|standard|errat|retraction"),
    ("book", r"book|monograph|^b$"),
    ("other", r"data|patent|web|^elec$|software|paratext|component|grant|libguides|supplementary"),
)
_NOTICE_TYPE = re.compile(
    r"(?i)peer.?review|(?:referee|reviewer).?report|book.?review|review.book|(?:published )?erratum|corrigendum"
    r"|correction(?:, addition)?|retraction(?: of publication| notice)?|expression.of.concern|paratext"
)
_NOTICE_TITLE = re.compile(
    r"(?i)\W*(?:(?:erratum|corrigendum|(?:author|publisher) correction|retraction (?:note|notice)|notice of retraction"
    r"|(?:editorial )?expression of concern|peer review (?:report|#\d)|reviewer #\d)\b"
    r"|(?:correction|retraction|book review|decision letter|author response|review(?= for))(?: to| for| of)?"
    r"(?:\s*:|\s+[\"“‘]|\W*$))"
)


def kind_of(types: Iterable[str]) -> Kind:
    names = [name.casefold() for name in types if name and not re.search("(?i)research support", name)]
    for kind, pattern in _KINDS:
        if any(re.search(pattern, name) for name in names):
            return kind
    return "unknown"


def is_notice(title: str, types: Iterable[str] = ()) -> bool:
    """A peer review, book review, erratum or retraction notice. Many pass for articles, and say so only by title."""
    return bool(_NOTICE_TITLE.match(title)) or any(map(_NOTICE_TYPE.fullmatch, types))

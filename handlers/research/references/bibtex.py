"""`bibliography.bib`, for BibTeX and biber alike: classic entry types, and accents as TeX commands."""

import re
import unicodedata
from collections.abc import Container
from itertools import count
from urllib.parse import quote

from pylatexenc.latexencode import UnicodeToLatexEncoder

from ..common.identifiers import folded
from ..common.models import Paper
from .csl_items import csl_item
from .names import Name, is_cut_short, parse_names

_ENTRIES = {
    "article-journal": ("article", "journal", None),
    "paper-conference": ("inproceedings", "booktitle", "publisher"),
    "chapter": ("incollection", "booktitle", "publisher"),
    "book": ("book", None, "publisher"),
    "thesis": ("phdthesis", None, "school"),
    "report": ("techreport", None, "institution"),
    "article": ("misc", None, "howpublished"),
}
"""By CSL type: the entry's type, and the fields for its container and its publisher."""
# BibTeX counts braces even after a backslash, and a straight double quote is active in German documents.
_SPECIAL = {
    **{sign: f"\\{sign}" for sign in "&%$#_"},
    **{"{": r"{\textbraceleft}", "}": r"{\textbraceright}", "\\": r"{\textbackslash}", '"': "{''}"},
    **{"~": r"{\textasciitilde}", "^": r"{\textasciicircum}", "<": r"\ensuremath{<}", ">": r"\ensuremath{>}"},
    **{"|": r"\ensuremath{|}", "–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "‐": "-", "‑": "-"},
}
_SCRIPTS = {"textsuperscript": "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱ", "textsubscript": "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎"}
_STRETCH = re.compile("".join(f"(?P<{command}>[{signs}]+)|" for command, signs in _SCRIPTS.items()) + ".")
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0326\u0327",
        "`'^~=u.\"rHvdcc",
        strict=True,
    )
)
_ENCODER = UnicodeToLatexEncoder(
    non_ascii_only=True, replacement_latex_protection="braces-all", unknown_char_warning=False
)
_USABLE_KEY = re.compile(r"[\w:./+&?!*;<>\[\]|'-]{1,100}")
_SMALL_WORDS = frozenset("a an the on of in for to how what why do does is are der die das ein eine".split())  # noqa: SIM905


def own_key(paper: Paper) -> str | None:
    """The one in the user's file, if LaTeX can cite it."""
    return paper.citation_key if _USABLE_KEY.fullmatch(paper.citation_key or "") else None


def new_key(paper: Paper, taken: Container[str]) -> str:
    """Such as quill2020sleep. `taken` is in lower case, since BibTeX ignores case."""

    def plain(text: str) -> str:
        return re.sub("[^a-z0-9]", "", folded(text))[:24]

    names = parse_names(paper.authors[:20])
    word = next((plain(word) for word in paper.title.split() if plain(word) not in {"", *_SMALL_WORDS}), "")
    stem = f"{(plain(names[0].surname) if names else '') or 'anon'}{paper.year or ''}{word}"
    return next(key for number in count(1) if (key := stem if number == 1 else f"{stem}-{number}") not in taken)


def entry(key: str, paper: Paper, alias: str = "") -> str:
    """With biber, a draft can also cite it as `alias`."""
    item = csl_item(paper)
    kind, container, publisher = _ENTRIES[item["type"]]
    authors = [*map(_name, parse_names(paper.authors)), *["others"] * is_cut_short(paper.authors)]
    editors = list(map(_name, parse_names(paper.editors))) if "editor" in item else []
    if "editor" in item and not editors:  # the record has them as its authors
        authors, editors = [], authors
    eprint = item.get("number", "").partition("arXiv:")[2]
    fields = {
        "author": " and ".join(authors),
        "editor": " and ".join(editors),
        "key": ""
        if authors or (kind == "book" and "editor" in item)
        else latex(item["title"][:40]),  # what BibTeX sorts by instead
        "title": _protected(item["title"]),
        container: latex(item.get("container-title", "")),
        "year": str(paper.year or ""),
        "volume": latex(item.get("volume", "")),
        "number": latex(item.get("issue", "")) if kind == "article" else "",
        "pages": latex(re.sub("-+", "--", item.get("page", "" if eprint else item.get("number", "")))),
        publisher: latex(f"arXiv:{eprint}" if eprint else item.get("publisher", "")),
        "type": item.get("genre", ""),
        "eprint": _verbatim(eprint),
        "eprinttype": "arxiv" if eprint else "",
        "archiveprefix": "arXiv" if eprint else "",
        "doi": _verbatim(item.get("DOI", "")),
        "url": _verbatim(item.get("URL", "")),
        "ids": alias,
        "note": "Retracted" if paper.retracted else "",
    }
    if kind == "book" and authors:  # BibTeX refuses both
        del fields["editor"]
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if name and value)
    return f"@{kind}{{{key},\n{lines}}}\n"


def latex(text: str) -> str:
    return _STRETCH.sub(_stretch, unicodedata.normalize("NFC", " ".join(text.split())))


def _stretch(found: re.Match[str]) -> str:
    if command := found.lastgroup:
        return f"\\{command}{{{unicodedata.normalize('NFKC', found[0]).replace('−', '-')}}}"
    return _sign(found[0])


def _sign(sign: str) -> str:
    if sign in _SPECIAL or sign.isascii():
        return _SPECIAL.get(sign, sign if sign.isprintable() else "")
    letter, *accents = unicodedata.normalize("NFD", sign)
    if letter.isascii() and accents and all(accent in _ACCENTS for accent in accents):
        for accent in accents:
            letter = f"\\{_ACCENTS[accent]}{{{letter}}}"
        return f"{{{letter}}}"
    # Cyrillic and the scripts after it need fonts of their own, with which they work as they are.
    return sign if "\u0400" <= sign < "\u1e00" else _ENCODER.unicode_to_latex(sign)


def _name(name: Name) -> str:
    if not name.given:
        return f"{{{latex(name.surname)}}}"
    # BibTeX would take a lower-case word within the family name, as in Ortega y Gasset, for a particle.
    family = f"{{{latex(name.family)}}}" if " " in name.family else latex(name.family)
    last = " ".join(filter(None, (latex(name.trailing), latex(name.particle), family)))
    return ", ".join(filter(None, (last, latex(name.suffix), re.sub(r"(?i) and ", " {and} ", latex(name.given)))))


def _protected(title: str) -> str:
    """Styles lower a title's capitals, so those that belong to a word go in braces: {DNA}, {Malawi}, German nouns."""
    title = re.sub(r'(?<![^\s(])"', "“", re.sub(r"(?<![^\s(])'", "‘", " ".join(title.split())))
    parts = re.split(r"([\w⁺-⁾₊-₎]+)", unicodedata.normalize("NFC", title))
    for index, part in enumerate(parts):
        is_first = index == 1 or (index > 1 and ":" in parts[index - 1])
        is_name = part[:1].isupper() and not is_first
        keeps_case = is_name or any(map(str.isupper, part[1:])) or (part[:1].isupper() and part[0] > "\u036f")
        parts[index] = f"{{{latex(part)}}}" if keeps_case else " ".join(map(latex, part.split(" ")))
    return "".join(parts)


def _verbatim(text: str) -> str:
    return quote(text, safe="!#$%&'()*+,/:;<=>?@[]")

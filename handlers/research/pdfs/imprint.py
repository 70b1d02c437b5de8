"""Where a paper appeared, by the line in which it cites itself: in its heads, on its first page or in its metadata."""

import re
from collections.abc import Iterator, Mapping, Sequence

from pydantic import BaseModel

from ...text.document import Document, Kind
from ..common.identifiers import DOI, family_name, folded

_MAX_LINE = 400
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_VOLUME = r"(?P<volume>\d{1,4})(?: ?\((?P<issue>\d{1,3}(?:[-–/]\d{1,3})?)\))?"
_PAGES = r"(?P<pages>[A-Za-z]{0,4}\d{1,8}(?: ?[-–—−] ?[A-Za-z]?\d{1,6})?)(?![\w/])"
# The orders in which journals write their numbers without labels.
_BARE = tuple(
    re.compile(rf"(?<![\w/-]){pattern}")
    for pattern in (
        rf"\(?{_YEAR}\)?(?: [A-Z][a-z]{{2}}(?: \d\d?)?)?[,;]? ?{_VOLUME} ?[:,] ?(?:pp?\. ?)?{_PAGES}",
        rf"{_VOLUME},? \({_YEAR}\),? {_PAGES}",
        rf"{_VOLUME}[:,] ?{_PAGES},? \(?{_YEAR}\b",
        rf"{_VOLUME}: ?{_PAGES}",
    )
)
_LABELLED = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\b(?:vol(?:ume)?|band|jg)\b\.? ?(?P<volume>\d{1,4})\b(?: ?\((?P<issue>\d{1,3})\))?",
        r"(?<!article )\b(?:no|nr|number|issue|heft)\b\.? ?(?P<issue>\d{1,3})\b",
        r"\b(?:pp\.?|pages) ?(?P<pages>\d{1,6} ?[-–—−] ?\d{1,6})",
        r"(?:\barticle(?: id| no\.?| number)?:? |\| (?=e\d))(?P<article_number>e?\d{1,8})\b",
    )
)
_PROCEEDINGS = re.compile(r"(?:In )?(?:Proceedings|Findings) of\b")
_NOISE = re.compile(r"(?i)(?:https?://|www\.)\S+|\bdoi\b:?|\bpage \d+ of \d+|\b\d+ pages\b|\bISSN:? ?[\dX-]{9}")
_SELF = re.compile(r"(?i)(?:how to |to |please )?cite (?:this|as)|(?:recommended |suggested )?citation\b")
_FOOTNOTE = re.compile(r"[¹²³⁰-⁹^*∗†‡]|\[\d|\d\d?\.? ?[A-Z]")
_MONTH = re.compile(
    r"(?i)(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[ue]ary|ruary|ch|il|e|y|ust|[a-z]*ber)?"
)
_NO_JOURNAL = re.compile(
    r"(?i)\b(?:received|accepted|published|revised|submitted|copyright|downloaded|table|fig(?:ure)?|chapter|section"
    r"|class files|see|box|street|room|tel|fax|et al)\b|[©@]"
)
_PUBLISHER = re.compile(
    r".*\b(?:Publishing (?:Corporation|Group|Company)|Publishers|Ltd\.?|Inc\.?|homepage:?) (?=[A-Z])"
)


class Imprint(BaseModel):
    venue: str | None = None
    year: int | None = None
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None
    article_number: str | None = None


def read_imprint(
    document: Document, texts: Sequence[str], title: str, authors: Sequence[str], stated: Mapping[str, str]
) -> Imprint:
    """`texts` are the first page's paragraphs. Each field is the first that is found, among lines that agree."""
    heads = [" ".join(document.of(block).split()) for block in document.blocks if block.kind is Kind.RUNNING_HEAD]
    author = family_name(authors[0]) if authors else ""
    lines = [*_own_lines(texts, title, author), *dict.fromkeys(heads[:12]), stated.get("/Subject", "")]
    found = [_parse(line, title, author) for line in lines if len(line) <= _MAX_LINE + len(title)]
    fields = _of_metadata(stated, folded(" ".join([*texts, *heads[:12]])))
    for one in sorted(filter(None, found), key=lambda one: ("venue" not in one, -len(one))):
        if fields.get("volume", one.get("volume")) == one.get("volume", fields.get("volume")):
            fields = one | fields
    if "venue" not in fields and "volume" in fields:  # some print the name apart from the numbers
        fields |= _repeated_name(heads, texts, title, authors)
    if "venue" not in fields:
        return Imprint()
    if (page := fields.get("pages", "")) and not re.search("[-–—−]", page) and not _is_first_page(page, heads):
        fields["article_number"] = fields.pop("pages")
    return Imprint.model_validate(fields)


def _own_lines(texts: Sequence[str], title: str, author: str) -> Iterator[str]:
    """Those that may be about the paper itself."""
    for at, text in enumerate(texts):
        if _SELF.match(text):
            if folded(title)[:40] in folded(whole := " ".join(texts[at : at + 2])):
                yield text if _parse(text, title, author) else whole[: _MAX_LINE + len(title)]
        elif not _FOOTNOTE.match(text):
            yield text


def _parse(line: str, title: str, author: str) -> dict[str, str]:
    line = " ".join(_NOISE.sub(" ", DOI.sub(" ", line)).split())
    labelled = [found for pattern in _LABELLED if (found := pattern.search(line))]
    if any(found.groupdict().get("volume") for found in labelled) or (labelled and _PROCEEDINGS.match(line)):
        matches = labelled
        numbers = re.sub("|".join(re.escape(found[0]) for found in labelled), " ", line)
        years = set(re.findall(rf"\b{_YEAR}\b", numbers if _has_year(numbers) else line))
        fields = {"year": years.pop()} if len(years) == 1 else {}
        if _PROCEEDINGS.match(line) and (first := re.search(rf"\b{_YEAR}\b", numbers)):
            fields["year"] = first[0]
    else:
        matches, fields = [found for pattern in _BARE if (found := pattern.search(line))][:1], {}
    if not matches:
        return {}
    for found in matches:
        fields |= {name: value for name, value in found.groupdict().items() if value}
    before = line[: min(found.start() for found in matches)]
    if "year" not in fields and (year := re.search(rf"\({_YEAR}\)", before)):
        fields["year"] = year[1]
    if "year" not in fields and matches is not labelled:  # it may be a time of day, or a ratio
        return {}
    if venue := _venue(before, title, author):
        return fields | {"venue": venue}
    # Numbers alone are a head's, and numbers after other words are those of another work.
    is_bare = matches is labelled and all(_MONTH.fullmatch(word) for word in re.findall(r"[^\W\d_]+", before))
    return fields if is_bare else {}


def _has_year(text: str) -> bool:
    return bool(re.search(rf"\b{_YEAR}\b", text))


def _venue(before: str, title: str, author: str) -> str | None:
    """What is left of the words before the numbers, without this paper's own authors and title."""
    own_title = r"\W+".join(map(re.escape, re.findall(r"\w+", title)[-4:]))
    if own_title and folded(title)[:40] in folded(before):
        before = re.split(f"(?i){own_title}", before)[-1]
    elif (named := re.match(r"(.{1,80}?)(?: et al\b\.?| /)", before)) and author and author in folded(named[1]):
        before = re.sub(rf"^\W*\({_YEAR}\)", "", before[named.end() :])
    if _PROCEEDINGS.match(before):
        return before.removeprefix("In ").strip(" ,")
    parts = [part for part in re.split(r"[|•]", _PUBLISHER.sub("", before)) if re.search(r"[^\W\d_]{2}", part)]
    name = re.sub(rf"^[\W\d]+|[\s,;:(]*(?:\(?{_YEAR}\)?)?[\s,;:(.]*$", "", parts[0] if parts else "")
    if re.search(r"\w\. ", name) and f"{name}." in before:  # an abbreviation's last stop
        name += "."
    is_cited = bool(re.match(r"[\W\d]{0,4}[A-Z][\w-]+,? (?:[A-Z]\.? ?){1,3}[,.]|.*[a-z]{4}\. .*[a-z]{7}\. ", name))
    return name if _is_journal(name) and not is_cited else None


def _is_journal(name: str) -> bool:
    words = re.findall(r"[^\W\d_]+", name)
    lower = [word for word in words if word.islower() and len(word) > 4]
    is_short = 0 < len(words) <= 16 and len(name) > 2 and not name.islower() and len(lower) <= 1
    return is_short and not (re.search(r"\d|[“”\"]", name) or _NO_JOURNAL.search(name) or _MONTH.fullmatch(words[0]))


def _of_metadata(stated: Mapping[str, str], page: str) -> dict[str, str]:
    """It may be left over from a template, so the page must show its journal or its DOI."""
    venue, first, last = (stated.get(key, "") for key in ("publicationName", "startingPage", "endingPage"))
    if not venue or not any(key and key in page for key in map(folded, (venue, stated.get("doi", "")))):
        return {}
    year = re.match(_YEAR, stated.get("coverDate") or stated.get("publicationDate", ""))
    fields = {"venue": venue, "volume": stated.get("volume"), "issue": stated.get("number"), "year": year and year[0]}
    fields["pages"] = f"{first}-{last}" if first and last not in ("", first) and first != "1" else None
    return {name: value for name, value in fields.items() if value}


def _repeated_name(heads: list[str], texts: Sequence[str], title: str, authors: Sequence[str]) -> dict[str, str]:
    """The one running head that is neither the short title nor the authors."""
    names = {re.sub(r"^[\W\d]+|[\W\d]+$", "", head.split("|")[0]) for head in heads[:12] if heads.count(head) > 1}
    own = set(re.findall(r"\w{4,}", f"{title} {' '.join(authors)}".lower()))
    names = {name for name in names if _is_journal(name) and folded(name) in folded(" ".join(texts))}
    names = {name for name in names if not own & set(re.findall(r"\w{4,}", name.lower()))}
    return {"venue": names.pop()} if len(names) == 1 else {}


def _is_first_page(number: str, heads: list[str]) -> bool:
    """Else it is the article's number. The next page then has the next number, and does not count from 1."""
    return number.isdigit() and int(number) > 1 and str(int(number) + 1) in " ".join(heads[:8]).split()

"""The entries of a PDF's list of references, and the record that each gives. Reading runs in a worker."""

import re
from collections.abc import Sequence

from ....core.source import Source
from ....formats.readers import read_file
from ....text.document import Kind
from ...common.identifiers import arxiv_id, bare_doi
from ...common.models import FROM_CITATIONS, Paper
from ...papers.normalising import make_paper

VERSION = 1
MAX_ENTRIES = 2000
MAX_ENTRY_CHARACTERS = 3000
MIN_TITLE_CHARACTERS = 12
_NUMBER = re.compile(r"\[(\d{1,4})\]\s*|\(?(\d{1,3})[.)]?\s+(?=[^\W\d])")
_YEAR = re.compile(r"(?<![\d/:–-])(?<!\d\.)(1[6-9]\d\d|20\d\d)[a-z]?(?![\d–-]|\.\d)")
_CAPITAL, _LETTER = "[A-ZÀ-ÞĀ-ŽΑ-Ω]", r"[^\W\d_]"
_PARTICLE = r"(?:(?:van|von|de[nrl]?|d[aiou]s?|l[ae]|te[nr]|bin|al|el) |d[’'])"
_WORD = rf"{_CAPITAL}(?:{_LETTER}|[’'-](?={_LETTER}))+"
_FAMILY = rf"{_PARTICLE}{{0,2}}{_WORD}(?: {_PARTICLE}{{0,2}}{_WORD}){{0,2}}"
_DOTTED = rf"{_CAPITAL}\.(?:[ -]?-?(?:{_CAPITAL}|(?<=-)[a-z])\.){{0,3}}"
_NAMES = (
    rf"{_FAMILY}, {_DOTTED}(?:,? Jr\.)?",
    rf"{_FAMILY},? {_CAPITAL}(?:-?{_CAPITAL}){{0,3}}(?: Jr| [23][nr]d)?(?=[.,:;]| \(| and | & | et al| \d)",
    rf"{_DOTTED} ?{_FAMILY}",
    rf"(?:{_CAPITAL}{{1,2}}\.? |{_WORD} ){{1,3}}{_FAMILY}",
)
_AND = r"(?:[,;]? (?:and|und|&) |[,;] (?:(?:\.\.\.|…|\. \. \.) (?:& )?)?)"
_AUTHORS = [
    (
        re.compile(name),
        re.compile(rf"(?>{name})(?:{_AND}(?>{name}))*(?:,? et al\.?)?(?:[.,:;]|(?<=\.)|(?= \(?\d{{4}})) "),
    )
    for name in _NAMES
]
_DATE = re.compile(r"(?:\((?:[Ee]ds?|Hrsg)\.?\)[.,]? )?\(?(1[6-9]\d\d|20\d\d)[a-z]?(?:, [^)]{3,20}(?=\)))?\)?[.,:]? ?")
_OWN_CITATION = re.compile(r"(?:^| )(?:(?:doi:\S+ )?(?:How to c|C)ite this (?:article|paper)|Received:? \d+ \w+ \d{4})")
_QUOTED = re.compile(r"[“„\"]([^“”\"]{10,})[”“\"]|‘(.{10,}?)’[,.]")
_TITLE_END = re.compile(
    r"(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)(?<!\bU\.S)(?<!\bU\.K)(?<!\bSt)(?<!\bspp)(?<!\bet al)\.(?: |$)"
    r"|(?<=[?!]) (?=In |[A-Z][^.?]{0,60}\.? ?\d|[^ ]+(?: [^ ]+)?\.)|, (?=[Ii]n: |(?:vol|pp)\. )"
)


def read_references(source: Source) -> list[str]:
    document = read_file(source)
    blocks = (block for block in document.blocks if block.kind is Kind.REFERENCE)
    return entries_of([" ".join(document.of(block).split()) for block in blocks])[:MAX_ENTRIES]


def entries_of(paragraphs: Sequence[str]) -> list[str]:
    """The layout breaks an entry at the end of a column, and may run numbered ones together."""
    paragraphs = list(filter(None, paragraphs))
    is_numbered = bool(paragraphs) and bool(first := _NUMBER.match(paragraphs[0])) and int(first[1] or first[2]) < 3
    entries = _numbered(paragraphs) if is_numbered else _unnumbered(paragraphs)
    return [_OWN_CITATION.split(entry[:MAX_ENTRY_CHARACTERS])[0] for entry in entries]


def _numbered(paragraphs: Sequence[str]) -> list[str]:
    entries, last = [], 0
    for text in paragraphs:
        if (found := _NUMBER.match(text)) and (not entries or 0 < int(found[1] or found[2]) - last <= 10):
            last, text = int(found[1] or found[2]), text[found.end() :]
        else:
            text = _joined(entries.pop(), text)
        while following := re.search(rf" \[{last + 1}\] |(?<=\.) {last + 1}\. (?={_WORD},? {_CAPITAL})", text):
            entries.append(text[: following.start()])
            last, text = last + 1, text[following.end() :]
        entries.append(text)
    return entries


def _unnumbered(paragraphs: Sequence[str]) -> list[str]:
    entries: list[str] = []
    for text in paragraphs:
        before = entries[-1][:MAX_ENTRY_CHARACTERS] if entries else ""
        is_open = not all(_parts(before)[1:]) or bool(
            re.search(r"(?:^| )[^\d/]*[^\d.)\]/]$", before[-30:].split(" ")[-1])
        )
        begins = bool(_parts(text)[0]) or bool(
            re.match(rf"{_CAPITAL}[^.]{{1,80}}[.,]? \(?(?:19|20)\d\d[a-z]?\)?[.,:]", text)
        )
        has_date = bool(_DATE.match(text, len(_author_list(text)[1])))
        if entries and (not begins or (is_open and not (has_date and _YEAR.search(before) and _parts(before)[2]))):
            entries[-1] = _joined(entries[-1], text)
        else:
            entries.append(text)
    return entries


def _joined(start: str, end: str) -> str:
    return start + " " * (not start.endswith("-")) + end


def cited_paper(entry: str) -> Paper | None:
    """Where no title can be told, as in styles that print none, the whole entry stands for it."""
    whole = re.sub(r"(?<=doi\.org/) |(?<=\b10\.) (?=\d{4,}/)|(?<=\d{4}/) ", "", entry)
    doi = bare_doi(re.sub(r"(10\.\d{4,9}/\S*[./_-]) (?=\S*\d\S*$)", r"\1", whole))
    arxiv = arxiv_id(re.sub(r"(?i)(?:arxiv|corr),? abs/", "arXiv:", entry))
    authors, year, title = _parts(entry)
    if not (year or doi or arxiv):
        return None
    title = title if len(title) >= MIN_TITLE_CHARACTERS else entry[:300]
    link = next(iter(re.findall(r"https?://\S+[^\s.,]", entry)), None)
    fields = {"doi": doi, "arxiv": arxiv and f"arXiv:{arxiv}", "url": link, "year": year}
    return make_paper(FROM_CITATIONS, title=title, authors=authors, **fields)


def _author_list(entry: str) -> tuple[list[str], str]:
    """The names, and the stretch that they fill. A list that a date follows is surely whole."""
    found = [(name.findall(listed[0]), listed[0]) for name, whole in _AUTHORS if (listed := whole.match(entry))]
    dated = [one for one in found if _DATE.match(entry, len(one[1]))]
    if not dated and (
        date := re.search(r"[.,]? \((?:19|20)\d\d[a-z]?\)[.,:]? |\. (?:19|20)\d\d[a-z]?\.(?: |$)", entry)
    ):
        start = entry[: date.start()]
        words = re.findall(rf"{_LETTER}+", start)
        # Names in a mixed form, or an organisation's.
        if not re.search(r"(?:[a-z]{2}\.|:) .*\b\w{4,}", start) and sum(map(str.islower, words)) <= len(words) / 3 + 1:
            names = max(found, key=lambda one: len(one[1]))[0] if found else [start.partition(",")[0]]
            return names, entry[: date.start() + len(date[0]) - len(date[0].lstrip(".,")) + 1]
    return next(iter(dated or sorted(found[:3], key=lambda one: -len(one[1])) or found), ([], ""))


def _parts(entry: str) -> tuple[list[str], str, str]:
    """Its authors, year and title."""
    authors, listed = _author_list(entry)
    if not listed and (organisation := re.match(r"[^.:“\"]{2,80}[.:] ", entry)) and not _QUOTED.search(entry):
        listed = organisation[0]
    rest = entry[len(listed) :]
    date = _DATE.match(rest)
    years = _YEAR.findall(re.sub(r"(?i)(?:https?://|doi|10\.\d{4,}/|arxiv:|abs/|accessed|retrieved).*", "", rest))
    rest = rest[date.end() :] if date else rest
    if (quoted := _QUOTED.search(rest)) and (quoted.start() == 0 or rest[: quoted.start()].endswith(", ")):
        title = (quoted[1] or quoted[2]).rstrip(",.")
    else:
        title = _TITLE_END.split(rest, maxsplit=1)[0]
    title = re.sub(r"^\([a-z]\) |(?: \(\d{4}\)|; \d{4})$", "", title.strip())
    return authors, date[1] if date else years[-1] if years else "", title

"""What a PDF says of itself: its title, its own DOI and so on. This runs in a worker."""

import re
import unicodedata
from contextlib import closing
from html import unescape

from pydantic import BaseModel

from ....config.errors import ErrorType
from ...core.errors import FileFault
from ...core.source import Source
from ...formats.readers import read_file
from ...text.document import Block, Document, Kind
from ..common.identifiers import DOI, bare_doi, folded
from .byline import read_authors
from .imprint import Imprint, read_imprint

VERSION = 3
SHORT_NAME = 3
"""A name of up to so many letters, such as Li or He, is part of some other word on every page."""
_STAMP = re.compile(r"arXiv:(\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})v\d+\s*(?:\[[^\]]*\])?\s*\d+ \w+ (\d{4})")
_PREPRINT = re.compile(
    r"(?i)\b(?:bio|med)rxiv preprint|not (?:been )?(?:certified by )?peer.review|author(?:'s)? (?:accepted )?manuscript"
    r"|accepted manuscript|preprint submitted|^preprint\b"
)
_COVER = re.compile(r"(?i)to cite this|recommended citation|citation for published|researchgate\.net|downloaded from")
_REFERENCES = re.compile(r"(?i)\W*(?:\d+\W*)?(?:references|bibliography|literatur\w*|works cited)\W*")
_CITATION = re.compile(r"(?i)\bet al\b|\b(?:see|cf|vgl)\b|\(\d{4}[a-z]?\)|^\W*\d+\W+[A-Z]\w+,? [A-Z]|dataset|data are")
_YEAR = re.compile(r"(?i)(?:©|copyright|published(?: online)?:?)(?:[^.\n]{0,40}?|\n)\b((?:19|20)\d\d)\b")
_CITE_AS = re.compile(r"(?im)^(?:doi:? ?(10\.\S+)\s+)?(?:how to )?cite this \w+(?: as)?:?(.{0,700})")
_PRISM = re.compile(r"prism:(\w+)(?:>|=\")([^<\"]{1,300})")
_MAX_XMP_BYTES = 200_000


class PdfFacts(BaseModel):
    title: str
    lines: list[str]
    """The folded start of each paragraph at the head of its first page."""
    front: str
    """The folded text of its first page, without references."""
    short_names: list[str]
    """The folded capitalised words of that text which could be short names."""
    doi: str | None
    arxiv_id: str | None
    year: int | None
    authors: list[str]
    imprint: Imprint
    abstract: str | None
    preprint: bool


def read_facts(source: Source) -> PdfFacts:
    document = read_file(source)
    if document.source_type != "pdf":
        cause = "is not a PDF (perhaps a login page that was saved as one)"
        raise FileFault(ErrorType.UNSUPPORTED, cause, "Fetch it again.")
    blocks = _front_blocks(document)
    texts = [" ".join(document.of(block).split()) for block in blocks]
    front = "\n".join(texts)
    stated = _metadata(source)
    stamp, year = _STAMP.search(front), _YEAR.search(front)
    heading = next((number for number, text in enumerate(texts) if folded(text) == "abstract"), 25)
    title = _title(document, texts, folded(front))
    authors = read_authors(title, texts, stated.get("/Author", ""))
    doi = bare_doi(stated.get("/doi") or stated.get("/Subject")) or _own_doi(document, blocks, title)
    doi = doi or bare_doi(stated.get("doi")) or _closing_doi(document, title)
    # A preprint's heads are often those of a journal's template.
    imprint = Imprint() if stamp else read_imprint(document, texts, title, authors, stated)
    return PdfFacts(
        title=title,
        lines=[folded(text)[:400] for text in texts[: min(heading, 25)]],
        front=folded(front)[:8000],
        short_names=_short_names(front),
        doi=doi,
        arxiv_id=stamp[1] if stamp else None,
        year=int(stamp[2]) if stamp else imprint.year or (int(year[1]) if year else None),
        authors=authors,
        imprint=imprint,
        abstract=_abstract(blocks, texts),
        preprint=bool(stamp or any(map(_PREPRINT.search, texts))),
    )


def _front_blocks(document: Document) -> list[Block]:
    """Those of the first page with text, and of the next if that is a repository's cover sheet."""
    first = document.blocks[0].locator["page"]
    text = " ".join(document.of(block) for block in document.blocks[:200] if block.locator["page"] == first)
    last = first + (len(text) < 200 or (len(text) < 2500 and bool(_COVER.search(text))))
    blocks = [block for block in document.blocks if block.locator["page"] <= last and block.kind is not Kind.REFERENCE]
    ends = (number for number, block in enumerate(blocks) if _REFERENCES.fullmatch(document.of(block)))
    return blocks[: next(ends, len(blocks))]


def _short_names(text: str) -> list[str]:
    """A raised letter for an affiliation is read as the last of the name before it."""
    text = unicodedata.normalize("NFKC", text)
    words = {folded(word) for word in re.findall(r"[^\W\d_]+", text) if word[0].isupper()}
    words |= {word[:-1] for word in words if word.endswith(tuple("abcd"))}
    return sorted(word for word in words if 1 < len(word) <= SHORT_NAME)


def _title(document: Document, texts: list[str], front: str) -> str:
    """Metadata may be left over from a template, so it counts only if the page agrees."""
    if document.title and folded(document.title)[:40] in front:
        return document.title
    return next((text for text in texts[:8] if text.count(" ") >= 2 and len(text) <= 300), document.title)


def _metadata(source: Source) -> dict[str, str]:
    """The file's properties, and the PRISM fields of its XMP, in which publishers give the journal."""
    from ...formats.common.faults import suppress_damage
    from ...formats.pdf.engine import OpenPdf

    stated: dict[str, str] = {}
    with closing(OpenPdf(source)) as pdf:
        with suppress_damage():
            found = pdf.catalog.reader.metadata
            stated |= {key: str(found[key]) for key in ("/doi", "/Subject", "/Author") if key in found}
        with suppress_damage():
            xmp = pdf.catalog.reader.root_object["/Metadata"].get_data()[:_MAX_XMP_BYTES].decode(errors="replace")
            stated |= {key: text for key, value in _PRISM.findall(xmp) if (text := unescape(value).strip())}
    return stated


def _own_doi(document: Document, front: list[Block], title: str) -> str | None:
    """From a running head, or from a line of the first page that is about this paper and cites no other."""
    heads = [document.of(block) for block in document.blocks if block.kind is Kind.RUNNING_HEAD]
    dois = [doi for text in heads if (doi := bare_doi(text))]
    if repeated := next((doi for doi in dois if dois.count(doi) > 1), None):
        return repeated
    own = []
    for number, block in enumerate(front):
        text = document.of(block)
        above_title = folded(title)[:40] not in folded(" ".join(map(document.of, front[:number])))
        names_itself = bool(title) and folded(title)[:40] in folded(text)
        if DOI.search(text) and (names_itself or (len(text) < 300 and (above_title or not _CITATION.search(text)))):
            own.append(bare_doi(text))
    # PLOS and eLife number their figures and abstracts after the paper's own DOI.
    shortest = min(filter(None, own), key=len, default=None)
    return shortest if shortest and all(doi and doi.startswith(shortest) for doi in own) else None


def _closing_doi(document: Document, title: str) -> str | None:
    """Some journals print it only at the end, where they say how to cite the paper."""
    for found in _CITE_AS.finditer(document.text[-5000:]):
        if title and folded(title)[:40] in folded(found[2]):
            return bare_doi(found[1] or found[2])
    return None


def _abstract(blocks: list[Block], texts: list[str]) -> str | None:
    for number, text in enumerate(texts):
        if label := re.match(r"(?i)(?:abstract|zusammenfassung)\b[\s.:—–-]*", text):
            end = next((n for n in range(number + 1, len(blocks)) if blocks[n].kind is Kind.HEADING), len(blocks))
            parts = [text[label.end() :], *texts[number + 1 : end]]
            return " ".join(part for part in parts if len(part) > 80)[:3000] or None
    return None

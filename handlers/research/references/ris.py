"""A record in RIS, with the types and tags that Zotero's importer maps to its own fields."""

from collections.abc import Iterable, Iterator
from html import escape
from urllib.parse import quote

from ..common.models import Paper
from ..runs.layout import pdf_path
from .names import Name, parse_names

# RIS has no type for a preprint, and Zotero takes the unpublished UNPB for a journal's article.
_TYPES = {"conference": "CPAPER", "book": "BOOK", "chapter": "CHAP", "preprint": "RPRT", "thesis": "THES"}
_TYPES |= {"report": "RPRT", "other": "GEN"}
_EDITORS = {"chapter": "A2", "conference": "A2", "book": "A3"}


def record(key: str, paper: Paper, pdf: str | None, notes: Iterable[str | None]) -> str:
    """For a file in the run's outputs/, from which the path of the PDF goes."""
    fields = [*_fields(key, paper), ("L1", pdf and quote(f"../{pdf_path(pdf)}", errors="replace"))]
    # Zotero reads a note with anything like a tag as HTML.
    fields += [("N1", f"<p>{escape(note, False)}</p>" if "<" in note else note) for note in notes if note]
    fields.append(("N1", paper.retracted and "Retracted Publication"))
    return "".join(f"{tag}  - {' '.join(str(value).split())}\r\n" for tag, value in fields if value) + "ER  - \r\n\r\n"


def _fields(key: str, paper: Paper) -> Iterator[tuple[str, object]]:
    yield from (("TY", _TYPES.get(paper.kind, "JOUR")), ("ID", key), ("TI", paper.title))
    yield from (("AU", _name(name)) for name in parse_names(paper.authors))
    if tag := _EDITORS.get(paper.kind):
        yield from ((tag, _name(name)) for name in parse_names(paper.editors))
    if paper.kind == "preprint":
        yield from (("M3", "Preprint"), ("PB", paper.venue or paper.publisher))
        yield "SN", paper.arxiv_id and f"arXiv:{paper.arxiv_id}"
    else:
        yield from (("T2", paper.venue), ("C3", paper.kind == "conference" and paper.venue), ("PB", paper.publisher))
        yield "SN", paper.issn
    first, _, last = (paper.pages or "").partition("-")
    yield from (("PY", paper.year), ("VL", paper.volume), ("IS", paper.issue))
    yield from (("SP", first or paper.article_number), ("EP", last), ("C7", paper.article_number))
    yield from (("DO", paper.doi), ("UR", paper.url), ("AB", paper.abstract))
    yield from (("KW", word) for word in paper.keywords)


def _name(name: Name) -> str:
    """The first comma ends the family name, and a name without one is a body's."""
    if not name.given:
        return name.surname.replace(",", "")
    return ", ".join(filter(None, (name.surname, f"{name.given} {name.trailing}".strip(), name.suffix)))

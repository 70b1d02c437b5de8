"""The ranking as RIS for reference managers, and as CSV for ASReview and spreadsheets."""

from collections.abc import Iterator, Sequence

from ..common.models import RankedPaper, Scores
from ..common.tables import table_bytes

_RIS_TYPES = {"conference": "CPAPER", "book": "BOOK", "chapter": "CHAP", "preprint": "UNPB", "thesis": "THES"}
_RIS_TYPES |= {"report": "RPRT", "other": "GEN"}
_COPIED = ("source_id", "rank", "title", "abstract", "year", "doi", "url", "venue", "citations", "total_score")


def ranking_csv(papers: Sequence[RankedPaper]) -> bytes:
    """`included` is ASReview's label: 1, 0, or empty where the user has not decided."""
    header = (*_COPIED, "authors", "keywords", *Scores.model_fields, "included", "left_out_because")
    rows = (
        (
            *(getattr(paper, name) for name in _COPIED),
            *("; ".join(paper.authors), "; ".join(paper.keywords), *dict(paper.scores).values()),
            *({"in": 1, "out": 0}.get(paper.decision or ""), paper.excluded),
        )
        for paper in papers
    )
    return table_bytes(header, rows)


def ranking_ris(papers: Sequence[RankedPaper]) -> bytes:
    def record(paper: RankedPaper) -> str:
        lines = (f"{tag}  - {' '.join(str(value).split())}\r\n" for tag, value in _ris_fields(paper) if value)
        return "".join(lines) + "ER  - \r\n\r\n"

    return "".join(map(record, papers)).encode()


def _ris_fields(paper: RankedPaper) -> Iterator[tuple[str, object]]:
    first, _, last = (paper.pages or "").partition("-")
    yield from (("TY", _RIS_TYPES.get(paper.kind, "JOUR")), ("ID", paper.source_id), ("TI", paper.title))
    yield from (("AU", name) for name in paper.authors)
    yield from (("PY", paper.year), ("T2", paper.venue), ("VL", paper.volume), ("IS", paper.issue))
    yield from (("SP", first), ("EP", last), ("PB", paper.publisher), ("DO", paper.doi), ("UR", paper.url))
    yield from (("AB", paper.abstract), *(("KW", word) for word in paper.keywords))
    notes = (f"dropdesk: {paper.source_id}, rank {paper.rank}", paper.decision and f"marked {paper.decision}")
    yield "N1", ", ".join(filter(None, (*notes, paper.excluded)))
    yield "N1", paper.retracted and "Retracted Publication"

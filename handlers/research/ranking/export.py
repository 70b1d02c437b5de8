"""The ranking as RIS for reference managers, and as CSV for ASReview and spreadsheets."""

from collections.abc import Iterator, Sequence

from ..common.models import RankedPaper, Scores
from ..common.tables import table_bytes
from ..references import ris

_COPIED = ("source_id", "rank", "title", "abstract", "year", "doi", "url", "venue", "citations", "total_score")
_OF_THE_MARK = ("reason", "full_text", "full_text_reason", "note")


def ranking_csv(papers: Sequence[RankedPaper]) -> bytes:
    """`included` is ASReview's label: 1, 0, or empty where the user has not decided."""
    header = (*_COPIED, "authors", "keywords", *Scores.model_fields, "included", "left_out_because")
    header += _OF_THE_MARK
    rows = (
        (
            *(getattr(paper, name) for name in _COPIED),
            *("; ".join(paper.authors), "; ".join(paper.keywords), *dict(paper.scores).values()),
            *({"in": 1, "out": 0}.get(paper.decision or ""), paper.excluded),
            *(paper.mark and getattr(paper.mark, name) for name in _OF_THE_MARK),
        )
        for paper in papers
    )
    return table_bytes(header, rows)


def ranking_ris(papers: Sequence[RankedPaper]) -> bytes:
    return "".join(ris.record(paper.source_id, paper, paper.filename, _notes(paper)) for paper in papers).encode()


def _notes(paper: RankedPaper) -> Iterator[str | None]:
    notes = (f"dropdesk: {paper.source_id}, rank {paper.rank}", paper.decision and f"marked {paper.decision}")
    yield ", ".join(filter(None, (*notes, paper.excluded)))
    yield {"in": "ASReview_relevant", "out": "ASReview_irrelevant"}.get(paper.decision or "")
    yield paper.mark and paper.mark.note

"""The PRISMA 2020 flow of a run. Only what the user has marked counts as screened."""

from collections import Counter
from collections.abc import Iterable

from ..common.models import RankedPaper
from ..ranking.selection import wanted
from .inputs import Inputs
from .models import Box, Library, Step

_ORIGINS = {"service": "From databases", "export": "From your exports", "pdfs": "From your PDFs"}
_UNUSED = {"unreadable": "PDF unreadable", "left_out": "Off the subject or retracted"}


def flow(inputs: Inputs, library: Library) -> list[Step]:
    """Each step's count is that of the step before, less what was removed there."""
    ranked, outcomes = inputs.ranked, inputs.quotes.papers
    quoted = {quote.source_id for quote in library.quotes}
    held = quoted | {outcome.source_id for outcome in outcomes} | _downloaded(inputs)
    automatic = [paper for paper in ranked if not paper.decision and paper.set_aside and paper.source_id not in quoted]
    remaining = _without(ranked, automatic)
    out = [paper for paper in remaining if paper.decision == "out"]
    pursued = held | {paper.source_id for paper in wanted(ranked, inputs.config)}
    below = [paper for paper in _without(remaining, out) if paper.source_id not in pursued]
    sought = _without(remaining, [*out, *below])
    retrieved = [paper for paper in sought if paper.source_id in held]
    used = [paper for paper in retrieved if paper.source_id in quoted]
    statuses = {outcome.source_id: outcome.status for outcome in outcomes}
    unused = Counter(
        _UNUSED.get(statuses.get(paper.source_id, ""), "No fit quote") for paper in _without(retrieved, used)
    )
    return [
        _identified(inputs, automatic),
        Step(
            stage="Screening",
            label="Records for screening",
            count=len(remaining),
            details=_screening(remaining, "Screened by you"),
            removed=[
                Box(label="Excluded by you", count=len(out)),
                Box(label="Not screened, ranked too low", count=len(below)),
            ],
        ),
        Step(
            stage="Screening",
            label="Reports sought for retrieval",
            count=len(sought),
            removed=[Box(label="Reports not retrieved", count=len(sought) - len(retrieved))],
        ),
        Step(
            stage="Screening",
            label="Reports retrieved",
            count=len(retrieved),
            removed=[Box(label="Not quoted, decided automatically", count=unused.total(), details=dict(unused))],
        ),
        Step(stage="Included", label="Reports quoted", count=len(used), details=_screening(used, "Included by you")),
    ]


def _identified(inputs: Inputs, automatic: list[RankedPaper]) -> Step:
    candidates, records = inputs.candidates, len(inputs.ranked)
    duplicates = candidates.duplicates_removed if candidates else 0
    origins: Counter[str] = Counter()
    for search in inputs.searches:
        origins[_ORIGINS[search.origin]] += search.records
    count = max(origins.total(), max(len(candidates.candidates) if candidates else 0, records) + duplicates)
    reasons = Counter((paper.set_aside or "").capitalize() for paper in automatic)
    removed = [
        Box(label="Duplicates removed", count=duplicates),
        Box(label="Marked ineligible automatically", count=len(automatic), details=dict(reasons.most_common())),
    ]
    if others := count - duplicates - records:
        removed.append(Box(label="Removed for other reasons", count=others))
    return Step(stage="Identification", label="Records identified", count=count, details=+origins, removed=removed)


def _downloaded(inputs: Inputs) -> set[str]:
    """Where phase 5 has looked at a file, it knows better than the list whose it is."""
    seen = {outcome.filename for outcome in inputs.quotes.papers}
    listed = inputs.downloads.with_papers(inputs.ranked) if inputs.downloads else []
    return {paper.source_id for one, paper in listed if paper and one.status == "success" and one.filename not in seen}


def _screening(papers: list[RankedPaper], label: str) -> dict[str, int]:
    marked = sum(paper.decision is not None for paper in papers)
    return {label: marked, "Not yet screened": len(papers) - marked}


def _without(papers: list[RankedPaper], others: Iterable[RankedPaper]) -> list[RankedPaper]:
    ids = {paper.source_id for paper in others}
    return [paper for paper in papers if paper.source_id not in ids]

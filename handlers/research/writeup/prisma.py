"""The PRISMA 2020 flow of a run. Only what people have decided counts as screened, assessed or included."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ..common.models import FROM_CITATIONS, FROM_PDF, Mark, RankedPaper
from .inputs import Inputs
from .models import Box, Step

DATABASE_ARM = "Identification of studies via databases and registers"
OTHER_ARM = "Identification of studies via other methods"
AWAITING = "Reports awaiting assessment"
AUTOMATIC = "Records marked as ineligible by automation tools"
NOT_SCREENED, NOT_RETRIEVED = "Records not screened", "Reports not retrieved"
MAX_DETAILS = 12
_OTHER_METHODS = {"pdfs": "PDFs that you added", "citations": FROM_CITATIONS}


def flow(inputs: Inputs) -> tuple[list[Step], list[Step]]:
    """The two arms. Each step's count is that of the step before, less what was removed there.

    The first arm ends with the studies included, from both.
    """
    held, candidates = _held(inputs), inputs.candidates
    others = [paper for paper in inputs.ranked if _is_by_other_methods(paper)]
    searched = [paper for paper in inputs.ranked if not _is_by_other_methods(paper)]
    sources, methods = Counter[str](), Counter[str]()
    for search in inputs.searches:
        if search.origin in _OTHER_METHODS:
            methods[_OTHER_METHODS[search.origin]] += search.records
        else:
            sources[search.database.rpartition("/")[2]] += search.records
    duplicates = candidates.duplicates_removed if candidates else 0
    known_before = min(max(methods.total() - len(others), 0), duplicates)
    least = max(len(candidates.candidates) if candidates else 0, len(inputs.ranked)) - len(others)
    first = _identified(inputs, searched, sources, duplicates - known_before, least)
    included = sum(_mark(paper).on_full_text == "in" for paper in inputs.ranked)
    details = {"Reports of included studies": included}
    last = Step(stage="Included", label="Studies included in review", count=included, details=details)
    main = [first, _screened(searched), *_reports(searched, held), last]
    if not others and not methods.total():
        return main, []
    # The template has no step of screening in this arm, so what was excluded there stands beside the first box.
    start = _identified(inputs, others, methods, known_before, len(others))
    start.removed = [box for box in (*start.removed, *_screened(others).removed) if box.count]
    return main, [start, *_reports(others, held)]


def _is_by_other_methods(paper: RankedPaper) -> bool:
    return set(paper.sources or [paper.source_db]) <= {FROM_PDF, FROM_CITATIONS}


def _mark(paper: RankedPaper) -> Mark:
    return paper.mark or Mark()


def _identified(
    inputs: Inputs, papers: Sequence[RankedPaper], sources: Counter[str], duplicates: int, least: int
) -> Step:
    count = max(sources.total(), least + duplicates)
    unmarked = [paper for paper in papers if not _mark(paper).on_abstract]
    reasons = [paper.set_aside for paper in unmarked if paper.set_aside]
    automatic = _by_reason(AUTOMATIC, reasons)
    removed = [
        Box(label="Duplicate records removed", count=duplicates),
        automatic,
        Box(label="Records removed for other reasons", count=count - duplicates - len(papers)),
    ]
    if unread := len(unmarked) - automatic.count:
        label = NOT_SCREENED + ", as the stopping rule was met" * inputs.progress.may_stop
        removed.append(Box(label=label, count=unread))
    details = _largest(sources, "Other sources")
    return Step(stage="Identification", label="Records identified", count=count, details=details, removed=removed)


def _screened(papers: Sequence[RankedPaper]) -> Step:
    marks = [mark for mark in map(_mark, papers) if mark.on_abstract]
    reasons = [mark.reason for mark in marks if mark.on_abstract == "out"]
    excluded = _by_reason("Records excluded", reasons)
    if not any(reasons):  # none is asked for at this stage
        excluded.details = {}
    return Step(stage="Screening", label="Records screened", count=len(marks), removed=[excluded])


def _reports(papers: Sequence[RankedPaper], held: set[str]) -> list[Step]:
    """A full text that has a verdict was retrieved, even if it was read on paper."""
    sought = {paper.source_id: _mark(paper) for paper in papers if _mark(paper).on_abstract in ("in", "maybe")}
    assessed = [mark for mark in sought.values() if mark.on_full_text in ("in", "out")]
    lacking = sum(not mark.on_full_text and source_id not in held for source_id, mark in sought.items())
    unassessed = [Box(label=NOT_RETRIEVED, count=lacking)]
    if awaiting := len(sought) - lacking - len(assessed):
        unassessed.append(Box(label=AWAITING, count=awaiting))
    excluded = _by_reason("Reports excluded", (one.full_text_reason for one in assessed if one.on_full_text == "out"))
    return [
        Step(stage="Screening", label="Reports sought for retrieval", count=len(sought), removed=unassessed),
        Step(stage="Screening", label="Reports assessed for eligibility", count=len(assessed), removed=[excluded]),
    ]


def _by_reason(label: str, reasons: Iterable[str | None]) -> Box:
    spellings: dict[str, str] = {}
    texts = (" ".join((reason or "No reason given").split()).rstrip(".") for reason in reasons)
    counts = Counter(spellings.setdefault(text.casefold(), text[:1].upper() + text[1:]) for text in texts)
    return Box(label=label, count=counts.total(), details=_largest(counts, "Further reasons"))


def _largest(counts: Counter[str], rest: str) -> dict[str, int]:
    shown = Counter(dict((+counts).most_common(MAX_DETAILS)))
    return dict(shown + Counter({rest: counts.total() - shown.total()}))


def _held(inputs: Inputs) -> set[str]:
    """The papers whose full text is in hand. Where phase 5 has looked at a file, it knows best whose it is."""
    outcomes = inputs.quotes.papers
    seen = {outcome.filename for outcome in outcomes}
    listed = inputs.downloads.with_papers(inputs.ranked) if inputs.downloads else []
    return {
        *(paper.source_id for one, paper in listed if paper and one.status == "success" and one.filename not in seen),
        *(outcome.source_id for outcome in outcomes if outcome.source_id and outcome.status != "unreadable"),
        *(quote.source_id for quote in inputs.quotes.quotes),
    }

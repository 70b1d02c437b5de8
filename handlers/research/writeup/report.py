"""`search_report.md`: what was searched, what came of it, and what is left for the user to do."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from ....config.escaping import message_for_markdown, one_line
from ..common.identifiers import folded
from ..common.models import Download, Downloads, RankedPaper, Search
from ..references.csl_items import cited_title
from ..references.formatting import escaped
from ..references.names import parse_names
from ..search.key_papers import explained
from .inputs import Inputs
from .models import Library, Step
from .prisma import AUTOMATIC, AWAITING, DATABASE_ARM, NOT_RETRIEVED, NOT_SCREENED, OTHER_ARM

_MAX_LISTED = 200
_STAGES = {"abstract": "Title and abstract", "full_text": "Full text"}
_STATUS = {"ok": "searched", "empty": "no hits", "failed": "failed", "skipped": "not searched"}


def search_report(inputs: Inputs, library: Library) -> str:
    parts = [
        "# Search report",
        f"**Question:** {escaped(library.research_question)}",
        *_summary(inputs, library),
        *_searches(inputs),
        *_strategy(inputs),
        *_by_hand(inputs),
        *_update(inputs),
        *_flow(library),
        *_screening(inputs),
        *_included(inputs, library),
        *_key_papers(inputs),
        *_downloads(inputs),
        *_quotes(inputs, library),
        *_references(library),
    ]
    return "\n\n".join(parts) + "\n"


def _summary(inputs: Inputs, library: Library) -> Iterator[str]:
    first, *_, included = library.prisma
    found = first.count + sum(step.count for step in library.prisma_other[:1])
    duplicates = inputs.candidates.duplicates_removed if inputs.candidates else 0
    pdfs = f" PDFs in hand: {len(_in_hand(inputs.downloads)):,}." if inputs.downloads else ""
    yield (
        f"Records found: {found:,}. Duplicates removed: {duplicates:,}. Papers ranked: {len(inputs.ranked):,}.{pdfs}"
        f" Screened: {inputs.progress.read:,}. Included: {included.count:,}."
        f" Papers quoted: {len({quote.source_id for quote in library.quotes}):,}. Quotes: {len(library.quotes):,}."
    )
    searches = inputs.searches
    cautions = [
        *_unsearched(searches),
        *(f"{one.database} failed, so its papers are missing." for one in searches if one.status == "failed"),
        *(f"The search of {one.database} was cut short." for one in searches if one.cut_short),
        *(f"The search missed a key paper: {name}" for name in library.missed_key_papers),
        *_unfinished(inputs, library),
        *library.notices,
    ]
    if cautions:
        yield "**Before you rely on it**"
        yield _listed(cautions)


def _unsearched(searches: list[Search]) -> Iterator[str]:
    if not searches or any(one.origin == "service" and one.status != "skipped" for one in searches):
        return
    errors = (one.error or "" for one in searches if one.status == "skipped")
    reasons = "; ".join(dict.fromkeys(filter(None, (error.partition(": ")[2].rstrip(".") for error in errors))))
    yield f"No database was searched by dropdesk{f': {reasons}' if reasons else ''}. " + (
        "All records come from your own files."
        if any(one.records for one in searches)
        else "There are no records until one is, or you drop exports in imports/ or PDFs in downloads/."
    )


def _searches(inputs: Inputs) -> Iterator[str]:
    yield "## Searches"
    period, quality = inputs.config.search_parameters.time_period, inputs.config.quality_criteria
    years = (
        f"{period.start_year or 'any'} to {period.end_year or 'any'}" if period.start_year or period.end_year else "all"
    )
    yield (
        f"Years: {years}. Peer-reviewed only: {'yes' if quality.peer_reviewed_only else 'no'}. Preprints:"
        f" {'yes' if quality.takes_preprints else 'no'}. Minimum citations: {quality.min_citation_count}."
    )
    candidates = inputs.candidates
    if not candidates or not candidates.searches:
        named = ", ".join(candidates.databases_searched) if candidates else ""
        yield (f"candidates.json names {escaped(named)}, without their hits." if named else "No search is on record.")
        for name, query in inputs.strings.databases.items() if inputs.strings and named else ():
            yield f"**{escaped(name)}**\n\n{_code(query)}"
        return
    yield _table(["Source", "Outcome", "Date", "Hits", "Records taken"], map(_row, candidates.searches))
    errors = [search.error for search in inputs.searches if search.status == "skipped" and search.error]
    if errors and not any(_unsearched(inputs.searches)):  # which has said why
        yield _listed(errors)
    for search in (search for search in inputs.searches if search.status != "skipped"):
        if search.query or search.error or search.cut_short:
            day = f", {search.searched_at[:10]}" if inputs.search_dates and search.searched_at else ""
            yield f"### {escaped(search.database)}{day}"
        if search.query:
            yield _code(search.query)
        if search.cut_short:
            yield f"**Cut short:** {message_for_markdown(search.cut_short)}"
        if search.error:
            yield f"**Error:** {message_for_markdown(search.error)}"
    if candidates.set_aside:
        yield "### Set aside"
        yield _listed(candidates.set_aside)


def _row(search: Search) -> list[object]:
    is_read = search.origin in ("export", "pdfs") and search.status == "ok"
    outcome = ("imported" if is_read else _STATUS[search.status]) + (", cut short" if search.cut_short else "")
    return [search.database, outcome, (search.searched_at or "")[:10], search.hits, search.records]


def _strategy(inputs: Inputs) -> Iterator[str]:
    """PRISMA asks for each database's query and date, and an export records neither."""
    if not any(search.origin == "export" and search.records for search in inputs.searches):
        return
    yield "### Your exports"
    yield "An export does not say when or with which query it was made. State both for each database in your review."
    if inputs.strings:
        yield "The run's own search string is:"
        yield _code(inputs.strings.primary_string)


def _by_hand(inputs: Inputs) -> Iterator[str]:
    listed = inputs.databases.databases if inputs.databases else []
    if names := [database.name for database in listed if database.searched_by == "you"]:
        yield "### For you to search"
        yield (
            f"dropdesk cannot search {escaped(', '.join(names))}. metadata/search_strings.json has the queries to"
            " paste there; drop the exports in imports/."
        )


def _update(inputs: Inputs) -> Iterator[str]:
    if not inputs.search_dates:
        return
    (first, *later), papers = inputs.search_dates, inputs.new_papers
    yield "## Searched again"
    yield (
        f"First searched on {first}, and again on {', '.join(later)}. New in the last search: {len(papers):,}. The"
        " counts of this report cover all searches, and a record that came again is a duplicate."
    )
    if papers:
        rows = ([one.source_id, cited_title(one), str(one.year or ""), one.decision] for one in papers[:_MAX_LISTED])
        yield _table(["Id", "Paper", "Year", "Mark"], rows)
    if len(papers) > _MAX_LISTED:
        yield f"The other {len(papers) - _MAX_LISTED:,} rank lower."


def _unfinished(inputs: Inputs, library: Library) -> Iterator[str]:
    boxes = [box for step in (*library.prisma, *library.prisma_other) for box in step.removed]
    unread = sum(box.count for box in boxes if box.label == NOT_SCREENED)
    if unread and inputs.progress.read:
        yield f"Records that no rule left out and that you have not screened: {unread:,}."
    if lacking := sum(box.count for box in boxes if box.label == NOT_RETRIEVED):
        yield f"Papers that you marked in and that count as not retrieved, for want of a PDF or a verdict: {lacking:,}."
    if awaiting := sum(box.count for box in boxes if box.label == AWAITING):
        yield f"Full texts that await your verdict, and so do not count as included: {awaiting:,}."
    if unresolved := sum(not conflict.agreed for conflict in inputs.conflicts):
        yield f"Conflicts between screeners that are not resolved: {unresolved:,}."


def _flow(library: Library) -> Iterator[str]:
    def lines(steps: Sequence[Step]) -> Iterator[str]:
        for step in steps:
            for indent, box in [("", step), *(("  ", removed) for removed in step.removed)]:
                details = "; ".join(f"{escaped(label)}: {count:,}" for label, count in box.details.items())
                yield f"{indent}- {box.label}: {box.count:,}" + (f" ({details})" if details else "")

    yield "## PRISMA flow"
    yield "![PRISMA flow diagram](prisma.svg)"
    *databases, included = library.prisma
    for title, steps in ((DATABASE_ARM, databases), (OTHER_ARM, library.prisma_other), ("Included", [included])):
        if steps:
            yield f"**{title}**"
            yield "\n".join(lines(steps))
    yield (
        "A record counts as screened once you have marked it, and as included once you have said so of its full text."
        " Ranking is not screening. Each report counts as one study."
    )
    if any(
        box.label == AUTOMATIC and box.count for step in (*databases, *library.prisma_other) for box in step.removed
    ):
        yield (
            "The automation tool is dropdesk. It applies the run's criteria to each record, and calls one off the"
            " subject if its title and abstract are far from the question in meaning and in words. Nobody has"
            " screened those records."
        )


def _screening(inputs: Inputs) -> Iterator[str]:
    progress = inputs.progress
    if not progress.read:
        return
    yield "## Screening"
    marks = ", ".join(f"{count:,} {name}" for name, count in progress.counts.items())
    yield f"Titles and abstracts read: {progress.read:,} of {progress.total:,} ({marks})."
    if progress.read < progress.total and not progress.read_in_turn:
        yield "No stopping rule applies, since no record was read in ranked order."
    elif progress.read < progress.total:
        yield (
            f"The stopping rule for {progress.target_recall:.0%} recall is {'met' if progress.may_stop else 'not met'}"
            f" (p = {progress.p_value:.3f}, by the hypergeometric test of Callaghan and Müller-Hansen, 2020, on the"
            f" {progress.read_in_turn:,} records that were read in ranked order, corrected for repeated testing)."
            f" At {progress.confidence:.0%} confidence, at most {progress.most_unseen:,} of the unread records are"
            " relevant."
        )
    if inputs.agreements:
        rows = (
            [_STAGES[one.stage], " and ".join(one.screeners), one.papers, one.alike, _kappa(one.kappa)]
            for one in inputs.agreements
        )
        yield _table(["Stage", "Screeners", "Marked by both", "Alike", "Cohen's kappa"], rows)
        yield f"Conflicts: {len(inputs.conflicts):,}. Resolved: {sum(bool(one.agreed) for one in inputs.conflicts):,}."
    excluded = [(paper, paper.mark) for paper in inputs.ranked if paper.mark and paper.mark.on_full_text == "out"]
    if excluded:
        yield "### Excluded at full text"
        rows = (
            [one.source_id, _authors(one), cited_title(one), str(one.year or ""), mark.full_text_reason]
            for one, mark in excluded
        )
        yield _table(["Id", "Authors", "Paper", "Year", "Reason"], rows)


def _authors(paper: RankedPaper) -> str:
    names = [name.surname for name in parse_names(paper.authors)]
    return f"{names[0]} et al." if len(names) > 2 else " and ".join(names)


def _included(inputs: Inputs, library: Library) -> Iterator[str]:
    included = {paper.source_id for paper in inputs.ranked if paper.mark and paper.mark.on_full_text == "in"}
    if sources := [source for source in library.sources if source.source_id in included]:
        yield "## Included studies"
        yield from (source.citation_markdown for source in sorted(sources, key=lambda source: folded(source.citation)))


def _kappa(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.2f}"


def _key_papers(inputs: Inputs) -> Iterator[str]:
    def outcome(paper: RankedPaper | None) -> str:
        if paper is None:
            return "missed by the search"
        reason = paper.set_aside
        return f"found: {paper.source_id}, rank {paper.rank}" + (f", but left out: {reason}" if reason else "")

    yield "## Key papers"
    if inputs.key_papers:
        yield _table(["Paper", "Outcome"], ([name, outcome(paper)] for name, paper in inputs.key_papers.items()))
        if reasons := [f"{name}: {text}" for name, one in inputs.key_checks.items() for text in explained(one)]:
            yield _listed(reasons)
    else:
        yield "None were named. List papers that you know under `metadata.seminal_papers`, to test the search by them."


def _in_hand(downloads: Downloads) -> list[Download]:
    return [one for one in downloads.downloads if one.status == "success"]


def _downloads(inputs: Inputs) -> Iterator[str]:
    yield "## Downloads"
    if not inputs.downloads:
        yield "No downloads are on record."
        return
    in_hand = _in_hand(inputs.downloads)
    lost = [(one, paper) for one, paper in inputs.downloads.with_papers(inputs.ranked) if one.status == "failed"]
    dropped = sum(one.origin == "dropped" for one in in_hand)
    advice = " [to_fetch.html](to_fetch.html) links to them." if any(one.source_id for one, _ in lost) else ""
    yield f"PDFs in hand: {len(in_hand):,} ({dropped:,} from you). Still to fetch: {len(lost):,}.{advice}"
    if lost:
        rows = (
            [paper.source_id, cited_title(paper), one.reason] if paper else ["", one.doi, one.reason]
            for one, paper in lost[:_MAX_LISTED]
        )
        yield _table(["Id", "Paper", "Why it is missing"], rows, last=message_for_markdown)
        if len(lost) > _MAX_LISTED:
            yield f"downloads/downloads.json has the other {len(lost) - _MAX_LISTED:,}."


def _quotes(inputs: Inputs, library: Library) -> Iterator[str]:
    yield "## Quotes"
    verified = sum(quote.verified for quote in library.quotes)
    physical = sum(quote.page_basis == "pdf" for quote in library.quotes)
    yield (
        f"Verified against their page: {verified:,} of {len(library.quotes):,}."
        + (f" With the PDF's page, since no printed one is known: {physical:,}." if physical else "")
        if library.quotes
        else "There are none."
    )
    if inputs.quotes.papers:
        rows = ([one.source_id, one.filename, one.quotes, one.reason] for one in inputs.quotes.papers)
        yield _table(["Id", "PDF", "Quotes", "Why none"], rows, last=message_for_markdown)


def _references(library: Library) -> Iterator[str]:
    yield "## Incomplete references"
    rows = [[one.source_id, one.csl["title"], ", ".join(one.missing)] for one in library.sources if one.missing]
    yield _table(["Id", "Paper", "Lacks"], rows) if rows else "None."
    if rows:
        yield "An export in imports/ that has the missing fields completes them."


def _table(head: Sequence[str], rows: Iterable[Sequence[object]], last: Callable[[str], str] = escaped) -> str:
    """`last` writes the texts of the last column."""

    def cell(value: object, write: Callable[[str], str] = escaped) -> str:
        return "" if value is None else f"{value:,}" if isinstance(value, int) else write(str(value))

    lines = [head, ["---"] * len(head), *([*map(cell, row[:-1]), cell(row[-1], last)] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _listed(texts: Sequence[str]) -> str:
    rest = [f"and {len(texts) - _MAX_LISTED:,} more"] * (len(texts) > _MAX_LISTED)
    return "\n".join(f"- {message_for_markdown(text)}" for text in [*texts[:_MAX_LISTED], *rest])


def _code(text: str) -> str:
    return f"    {one_line(text)}"

"""`search_report.md`: what was searched, what came of it, and what is left for the user to do."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from ....config.escaping import message_for_markdown, one_line
from ..common.models import Download, Downloads, RankedPaper, Search
from ..references.formatting import escaped
from .inputs import Inputs
from .models import Library

_MAX_LISTED = 200
_STATUS = {"ok": "searched", "empty": "no hits", "failed": "failed", "skipped": "not searched"}


def search_report(inputs: Inputs, library: Library) -> str:
    parts = [
        "# Search report",
        f"**Question:** {escaped(library.research_question)}",
        *_summary(inputs, library),
        *_searches(inputs),
        *_by_hand(inputs),
        *_flow(library),
        *_key_papers(inputs),
        *_downloads(inputs, library),
        *_quotes(inputs, library),
        *_references(library),
    ]
    return "\n\n".join(parts) + "\n"


def _summary(inputs: Inputs, library: Library) -> Iterator[str]:
    first, *_, quoted = library.prisma
    pdfs = f" PDFs in hand: {len(_in_hand(inputs.downloads)):,}." if inputs.downloads else ""
    yield (
        f"Records found: {first.count:,}. Duplicates removed: {first.removed[0].count:,}. Papers ranked:"
        f" {len(inputs.ranked):,}.{pdfs} Papers quoted: {quoted.count:,}."
        f" Quotes: {len(library.quotes):,}."
    )
    searches = inputs.searches
    cautions = [
        *_unsearched(searches),
        *(f"{one.database} failed, so its papers are missing." for one in searches if one.status == "failed"),
        *(f"The search of {one.database} was cut short." for one in searches if one.cut_short),
        *(f"The search missed a key paper: {name}" for name in library.missed_key_papers),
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
        f" {'yes' if quality.takes_preprints else 'no'}. Least citations: {quality.min_citation_count}."
    )
    candidates = inputs.candidates
    if not candidates or not candidates.searches:
        named = ", ".join(candidates.databases_searched) if candidates else ""
        yield (f"candidates.json names {escaped(named)}, without their hits." if named else "No search is on record.")
        for name, query in inputs.strings.databases.items() if inputs.strings and named else ():
            yield f"**{escaped(name)}**\n\n{_code(query)}"
        return
    yield _table(["Source", "Outcome", "Date", "Hits", "Records taken"], map(_row, candidates.searches))
    if errors := [search.error for search in inputs.searches if search.status == "skipped" and search.error]:
        yield _listed(errors)
    for search in (search for search in inputs.searches if search.status != "skipped"):
        if search.query or search.error or search.cut_short:
            yield f"### {escaped(search.database)}"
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
    is_read = search.origin != "service" and search.status == "ok"
    outcome = ("imported" if is_read else _STATUS[search.status]) + (", cut short" if search.cut_short else "")
    return [search.database, outcome, (search.searched_at or "")[:10], search.hits, search.records]


def _by_hand(inputs: Inputs) -> Iterator[str]:
    listed = inputs.databases.databases if inputs.databases else []
    if names := [database.name for database in listed if database.searched_by == "you"]:
        yield "### For you to search"
        yield (
            f"dropdesk cannot search {escaped(', '.join(names))}. metadata/search_strings.json has the queries to"
            " paste there; drop the exports in imports/."
        )


def _flow(library: Library) -> Iterator[str]:
    yield "## PRISMA flow"
    yield "![PRISMA flow diagram](prisma.svg)"
    lines = []
    for step in library.prisma:
        for indent, box in [("", step), *(("  ", removed) for removed in step.removed)]:
            details = "; ".join(f"{escaped(label.lower())}: {count:,}" for label, count in box.details.items())
            lines.append(f"{indent}- {box.label}: {box.count:,}" + (f" ({details})" if details else ""))
    yield "\n".join(lines)
    yield "A record counts as screened only once you have marked it in screening.csv. Ranking is not screening."


def _key_papers(inputs: Inputs) -> Iterator[str]:
    def outcome(paper: RankedPaper | None) -> str:
        if paper is None:
            return "missed by the search"
        reason = paper.set_aside
        return f"found: {paper.source_id}, rank {paper.rank}" + (f", but left out: {reason}" if reason else "")

    yield "## Key papers"
    if inputs.key_papers:
        yield _table(["Paper", "Outcome"], ([name, outcome(paper)] for name, paper in inputs.key_papers.items()))
    else:
        yield "None were named. List papers that you know under `metadata.seminal_papers`, to test the search by them."


def _in_hand(downloads: Downloads) -> list[Download]:
    return [one for one in downloads.downloads if one.status == "success"]


def _downloads(inputs: Inputs, library: Library) -> Iterator[str]:
    yield "## Downloads"
    if not inputs.downloads:
        yield "No downloads are on record."
        return
    in_hand, retrieved = _in_hand(inputs.downloads), library.prisma[-2].count
    lost = [(one, paper) for one, paper in inputs.downloads.with_papers(inputs.ranked) if one.status == "failed"]
    dropped = sum(one.origin == "dropped" for one in in_hand)
    advice = " [to_fetch.html](to_fetch.html) links to them." if any(one.source_id for one, _ in lost) else ""
    yield f"PDFs in hand: {len(in_hand):,} ({dropped:,} from you). Still to fetch: {len(lost):,}.{advice}"
    if retrieved != len(in_hand):
        yield f"The PRISMA flow counts {retrieved:,} as retrieved, since " + (
            "it counts no PDF of a paper that was left out before that step, and none that fits no record."
            if retrieved < len(in_hand)
            else "it also counts the papers whose PDFs or quotes came without an entry in downloads.json."
        )
    if lost:
        rows = (
            [paper.source_id, paper.title, one.reason] if paper else ["", one.doi, one.reason]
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
    rows = [[one.source_id, one.title, ", ".join(one.missing)] for one in library.sources if one.missing]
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

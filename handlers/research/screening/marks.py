"""The marks in force. They come from imported labels, then `screening.csv`, then commands and the page."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from ..common.models import Decision, Mark, Paper
from ..runs.folder import RunFolder
from ..runs.listing import MARKS
from ..runs.validation import InvalidFile
from .sheets import Cells, Sheet, edited_sheets, read_sheets, screener_of, write_cells

YOU = "You"
Stage = Literal["abstract", "full_text"]
Changes = Mapping[str, Mapping[str, str | None]]
"""By source id and by the fields of `Mark`. None empties a field."""
_LAST_READ = "sheet"
_MADE = "marks"
"""For each cell that was set by command: its value, and what the user's sheet held there at the time."""


class Votes(NamedTuple):
    """What each screener has decided, before any agreement."""

    by_stage: dict[Stage, dict[str, dict[str, Decision]]]
    """By stage, screener and source id."""
    problems: list[str]


def marks_stamp(run: RunFolder) -> list[str | None]:
    return [run.digest(name) for name in (*edited_sheets(run), MARKS, *run.dropped("sheet"))]


def own_sheet(run: RunFolder) -> Sheet:
    """Marks outlive the sheet, which is then written afresh with them."""
    if names := edited_sheets(run):
        return read_sheets(run, names)
    kept = run.recall(_LAST_READ, {})
    return Sheet(
        {key: {"decision": cells} if isinstance(cells, str) else cells for key, cells in kept.items()}, set(), []
    )


def keep_sheet(run: RunFolder, sheet: Sheet) -> None:
    run.remember(_LAST_READ, sheet.cells)


def marks_of(run: RunFolder, papers: Mapping[str, Paper], sheet: Sheet | None = None) -> dict[str, Mark]:
    """Of those papers that have any, by source id.

    A mark by command stands until the user writes something else in that cell than it held at the time.
    """
    sheet = sheet or own_sheet(run)
    fields = _imported(papers)
    for source_id, cells in sheet.cells.items():
        fields[source_id] = fields.get(source_id, {}) | cells
    for key, (value, over) in run.recall(_MADE, {}).items():
        source_id, _, field = key.partition(" ")
        if sheet.cells.get(source_id, {}).get(field := field or "decision") in (None, over):
            fields.setdefault(source_id, {})[field] = value
    return {key: Mark.model_validate(own) for key, own in fields.items() if key in papers and any(own.values())}


def mark(run: RunFolder, changes: Changes) -> None:
    """Phase 3 puts these into dropdesk's own sheet. One that the user has edited gets them here."""
    sheet = own_sheet(run)
    if names := edited_sheets(run):
        write_cells(run, names[-1], changes)
        sheet = own_sheet(run)
    made = {
        f"{source_id} {field}".removesuffix(" decision"): [value, sheet.cells.get(source_id, {}).get(field)]
        for source_id, cells in changes.items()
        for field, value in cells.items()
    }
    run.remember(_MADE, run.recall(_MADE, {}) | made)


def votes_of(run: RunFolder, marks: Mapping[str, Mark]) -> Votes:
    votes = Votes({"abstract": {}, "full_text": {}}, [])

    def add(screener: str, source_id: str, cells: Mapping[str, Decision | None] | Cells) -> None:
        for stage, by_screener in votes.by_stage.items():
            if (decision := cells.get("decision" if stage == "abstract" else stage)) in ("in", "out", "maybe"):
                by_screener.setdefault(screener, {})[source_id] = decision

    for source_id, own in marks.items():
        add(YOU, source_id, {"decision": own.decision, "full_text": own.full_text})
    for source_id, own in marks.items():
        for screener, decision in own.imported.items():
            add(screener, source_id, {"decision": decision})
    taken = {YOU, *votes.by_stage["abstract"]}
    for name in run.dropped("sheet"):
        try:
            sheet = read_sheets(run, [name], is_own=False)
        except InvalidFile as error:
            votes.problems.append(error.message)
            continue
        taken.add(screener := name if screener_of(name) in taken else screener_of(name))
        votes.problems.extend(sheet.problems if sheet.cells or sheet.problems else [f"{name} holds no mark."])
        for source_id, cells in sheet.cells.items():
            add(screener, source_id, cells)
    return votes


def _imported(papers: Mapping[str, Paper]) -> dict[str, dict[str, object]]:
    """Labels are the user's own, unless the exports name several screeners."""
    labelled = {source_id: paper.labels for source_id, paper in papers.items() if paper.labels}
    is_team = len({label.screener for labels in labelled.values() for label in labels} - {None}) > 1
    fields: dict[str, dict[str, object]] = {}
    for source_id, labels in labelled.items():
        own: list[Decision] = [label.decision for label in labels if not (is_team and label.screener)]
        fields[source_id] = {
            "decision": _common(own),
            "reason": next(filter(None, (label.reason for label in labels)), None),
            "note": next(filter(None, (label.note for label in labels)), None),
            "imported": {label.screener: label.decision for label in labels if is_team and label.screener},
        }
    return fields


def _common(decisions: Sequence[Decision]) -> Decision | None:
    """Two records of one paper may have been labelled differently."""
    return None if not decisions else decisions[0] if len(set(decisions)) == 1 else "maybe"

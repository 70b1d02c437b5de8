"""The papers that the user marked in or out, in `screening.csv` or by command."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...core.errors import FileFault
from ...text.decoding import decode
from ..common.identifiers import bare_doi
from ..common.models import Decision, RankedPaper
from ..common.tables import read_table, table_bytes
from ..runs.folder import RunFolder
from ..runs.layout import SCREENING
from ..runs.listing import MARKS
from ..runs.validation import InvalidFile

_COLUMNS = "decision source_id rank title authors year venue doi relevance note abstract".split()  # noqa: SIM905
_DECISION_COLUMNS = ("decision", "included", "include", "label", "asreviewlabel", "finalincluded")
_WORDS: dict[str, Decision | None] = {
    **dict.fromkeys(("in", "include", "included", "yes", "y", "1", "x", "true", "ja", "j", "wahr", "relevant"), "in"),
    **dict.fromkeys(("out", "exclude", "excluded", "no", "n", "0", "false", "nein", "falsch", "irrelevant"), "out"),
    **dict.fromkeys(("", "maybe", "?", "-1"), None),
}
LAST_READ = "sheet"
"""The name under which phase 3 remembers the marks of the sheets."""


class Sheet(NamedTuple):
    """What the user's files say."""

    marks: dict[str, Decision]
    listed: set[str]
    problems: list[str]


def _edited_sheets(run: RunFolder) -> list[str]:
    """Oldest first. A `.new` one that the user went on working in counts too."""
    names = (name for name in os.listdir(run.path) if re.fullmatch(r"screening(\.new)*\.csv", name))
    return sorted(filter(run.is_theirs, names), key=lambda name: (os.stat(run.path / name).st_mtime, len(name)))


def marks_stamp(run: RunFolder) -> list[str | None]:
    return [run.digest(name) for name in (*_edited_sheets(run), MARKS)]


def read_sheets(run: RunFolder) -> Sheet:
    sheet, ids = Sheet({}, set(), []), run.source_ids().known
    by_doi = {key[4:]: source_id for source_id, keys in ids.items() for key in keys if key.startswith("doi:")}
    if not (names := _edited_sheets(run)):  # marks outlive the sheet, which is then written afresh with them
        sheet.marks.update(run.recall(LAST_READ, {}))
    for name in names:
        for number, row in enumerate(_rows(run, name), 2):
            word = next((row[column] for column in _DECISION_COLUMNS if row.get(column)), "")
            source_id = row.get("sourceid", "").upper() or by_doi.get(bare_doi(row.get("doi")) or "", "")
            sheet.listed.add(source_id)
            if word.casefold() not in _WORDS:
                sheet.problems.append(f"{name}, row {number}: `{word[:30]}` is neither `in` nor `out`.")
            elif (decision := _WORDS[word.casefold()]) and source_id not in ids:
                sheet.problems.append(f"{name}, row {number}: this run has no such paper.")
            elif decision:
                sheet.marks[source_id] = decision
    return sheet


def _rows(run: RunFolder, name: str) -> list[dict[str, str]]:
    try:
        rows = read_table(decode(run.file(name).read_bytes()).text, _DECISION_COLUMNS)
    except FileFault as fault:
        raise InvalidFile(name, f"{fault.cause}; save it as CSV") from None
    if rows is None:
        raise InvalidFile(name, "has no column `decision`")
    return rows


def decisions(run: RunFolder, sheet: Sheet) -> dict[str, Decision]:
    """A mark by command stands until the user writes something else in that row than it held at the time."""
    marks: dict[str, Decision | None] = dict(sheet.marks)
    for source_id, (decision, over) in run.recall("marks", {}).items():
        if sheet.marks.get(source_id) in (None, over):
            marks[source_id] = decision
    return {source_id: decision for source_id, decision in marks.items() if decision}


def mark(run: RunFolder, marks: Mapping[str, Decision | None]) -> None:
    stated = read_sheets(run).marks
    made = {source_id: [decision, stated.get(source_id)] for source_id, decision in marks.items()}
    run.remember("marks", run.recall("marks", {}) | made)


def screening_sheet(papers: Sequence[RankedPaper], sheet: Sheet) -> dict[str, bytes]:
    """Beside a sheet that the user has filled in, another is put only if there are papers that theirs lacks."""
    rows = (
        (
            *(paper.decision, paper.source_id, paper.rank, paper.title, "; ".join(paper.authors[:5]), paper.year),
            *(paper.venue, paper.doi, f"{paper.scores.relevance:.0%}", paper.excluded, paper.abstract),
        )
        for paper in papers
    )
    is_complete = all(paper.source_id in sheet.listed for paper in papers)
    return {} if sheet.listed and is_complete else {SCREENING: table_bytes(_COLUMNS, rows)}

"""`screening.csv` and a second screener's sheet: reading them, writing a new one, and changing cells of the user's."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ....config.errors import DropdeskError, ErrorType
from ....config.escaping import one_line, valid_name
from ...core.errors import FileFault
from ...text.decoding import decode
from ..common.identifiers import bare_doi, folded
from ..common.models import Decision, Mark, RankedPaper
from ..common.tables import as_typed, read_table, table_bytes, with_cells
from ..runs.folder import RunFolder
from ..runs.layout import SCREENING
from ..runs.validation import InvalidFile
from .labels import ASREVIEW_COLUMNS, labels_of_notes

Cells = dict[str, str]
"""What is filled in for one paper, by the fields of `Mark`."""
COLUMNS = {
    "decision": ("decision", *ASREVIEW_COLUMNS),
    "reason": ("reason",),
    "note": ("your_note",),
    "full_text": ("full_text",),
    "full_text_reason": ("full_text_reason",),
    "agreed": ("agreed",),
    "full_text_agreed": ("full_text_agreed",),
}
"""For each field of `Mark`, the names of its column. dropdesk writes the first."""
_FOLDED = {field: tuple(map(folded, names)) for field, names in COLUMNS.items()}
_TEXTS = ("reason", "note", "full_text_reason")
_HEADER_NAMES = (*_FOLDED["decision"], "fulltext")
_WORDS: dict[str, Decision | None] = {
    **dict.fromkeys(("in", "include", "included", "yes", "y", "1", "x", "true", "ja", "j", "wahr", "relevant"), "in"),
    **dict.fromkeys(("out", "exclude", "excluded", "no", "n", "0", "false", "nein", "falsch", "irrelevant"), "out"),
    **dict.fromkeys(("maybe", "?", "unsure", "unclear", "vielleicht"), "maybe"),
    **dict.fromkeys(("", "-1"), None),
}


class Sheet(NamedTuple):
    cells: dict[str, Cells]
    """By source id."""
    listed: set[str]
    problems: list[str]


def edited_sheets(run: RunFolder) -> list[str]:
    """Oldest first. A `.new` one that the user went on working in counts too."""
    names = (name for name in os.listdir(run.path) if re.fullmatch(r"screening(\.new)*\.csv", name))
    return sorted(filter(run.is_theirs, names), key=lambda name: (os.stat(run.path / name).st_mtime, len(name)))


def screener_of(name: str) -> str:
    """Whose sheet a file is, by its name: `screening-Ana.csv` is Ana's."""
    stem = re.sub(r"(?i)^screening|screening$", "", PurePosixPath(valid_name(name)).stem)
    return one_line(stem).strip("-_. ") or "Second screener"


def read_sheets(run: RunFolder, names: Sequence[str], is_own: bool = True) -> Sheet:
    """Where several say something of one paper, the last counts."""
    sheet = Sheet({}, set(), [])
    papers = _Papers(run, is_own) if names else None
    for name in names:
        assert papers
        for number, row in enumerate(_rows(run, name), 2):
            sheet.listed.add(source_id := papers.find(row))
            problems: list[str] = []
            if (cells := dict(_cells(row, problems))) and not source_id:
                problems.append("this run has no such paper")
            elif cells:
                sheet.cells[source_id] = sheet.cells.get(source_id, {}) | cells
            sheet.problems.extend(f"{valid_name(name)}, row {number}: {problem}." for problem in problems)
    return sheet


def write_cells(run: RunFolder, name: str, changes: Mapping[str, Mapping[str, str | None]]) -> None:
    """In a sheet of the user's. All else in it stays, and a paper or column that it lacks is added."""
    digest, papers = run.digest(name), _Papers(run, is_own=True)
    rows = {
        source_id: {COLUMNS[field]: value or "" for field, value in cells.items()}
        for source_id, cells in changes.items()
    }
    content = with_cells(run.file(name).read_bytes(), _HEADER_NAMES, "source_id", papers.find, rows)
    if run.digest(name) != digest:
        raise DropdeskError(f"{name} was saved just now by another program.", "Try again.", error_type=ErrorType.BUSY)
    run.write(name, content)


def new_sheet(papers: Sequence[RankedPaper], marks: Mapping[str, Mark], sheet: Sheet) -> dict[str, bytes]:
    """Beside a sheet that the user has filled in, another is put only if there are papers that theirs lacks."""
    if sheet.listed and all(paper.source_id in sheet.listed for paper in papers):
        return {}
    further = list(COLUMNS)[1:]
    header = "decision source_id rank title authors year venue doi relevance note abstract".split()  # noqa: SIM905

    def row(paper: RankedPaper, mark: Mark) -> Sequence[object]:
        others = "; ".join(f"{name}: {decision}" for name, decision in mark.imported.items())
        return (
            *(mark.decision, paper.source_id, paper.rank, *_description(paper), f"{paper.scores.relevance:.0%}"),
            *(paper.excluded or others, paper.abstract, *(getattr(mark, field) for field in further)),
        )

    rows = (row(paper, marks.get(paper.source_id) or Mark()) for paper in papers)
    return {SCREENING: table_bytes([*header, *(COLUMNS[field][0] for field in further)], rows)}


def blank_sheet(papers: Sequence[RankedPaper]) -> bytes:
    """For a second screener. It shows no mark, nor the order that came of the marks."""
    header = "decision reason full_text full_text_reason source_id title authors year venue doi abstract"
    ordered = sorted(papers, key=lambda paper: folded(paper.title))
    return table_bytes(
        header.split(), ((*[""] * 4, one.source_id, *_description(one), one.abstract) for one in ordered)
    )


def _description(paper: RankedPaper) -> Sequence[object]:
    return paper.title, "; ".join(paper.authors[:5]), paper.year, paper.venue, paper.doi


class _Papers:
    """Which paper a row is about. Someone else's sheet may have the ids of another run, so there they count last."""

    def __init__(self, run: RunFolder, is_own: bool) -> None:
        self._known, self._is_own = run.source_ids().known, is_own
        self._by_key: dict[str, str] = {}
        for source_id, keys in self._known.items():
            for key in keys:
                self._by_key[key] = "" if key in self._by_key else source_id

    def find(self, row: Mapping[str, str]) -> str:
        stated = row.get("sourceid", "")
        source_id = stated if stated in self._known else stated.upper()
        if self._is_own and source_id in self._known:
            return source_id
        values = {"doi": bare_doi(row.get("doi")), "title": folded(row.get("title", ""))[:200]}
        keys = [f"{kind}:{value}" for kind, value in values.items() if value]
        if source_id in self._known and (not keys or keys[0] in self._known[source_id]):
            return source_id
        return next(filter(None, map(self._by_key.get, keys)), "")


def _cells(row: Mapping[str, str], problems: list[str]) -> Iterator[tuple[str, str]]:
    if len(labels := labels_of_notes(row.get("notes", ""))) > 1:
        problems.append("it has the marks of several screeners, so add the file as an export, under another name")
    elif labels:
        yield from labels[0].model_dump(include={"decision", "reason"}, exclude_none=True).items()
    for field, names in _FOLDED.items():
        if not (text := next(filter(None, map(row.get, names)), "")):
            continue
        if field in _TEXTS:
            yield field, as_typed(text)
        elif (word := re.sub(r"(?<=\d)[.,]0+$", "", text.casefold())) not in _WORDS:
            problems.append(f"`{text[:30]}` is neither `in`, `out` nor `maybe`")
        elif decision := _WORDS[word]:
            yield field, decision


def _rows(run: RunFolder, name: str) -> list[dict[str, str]]:
    try:
        rows = _parsed(run.file(name), run.digest(name))
    except FileFault as fault:
        raise InvalidFile(name, f"{fault.cause}; save it as CSV") from None
    if rows is None:
        raise InvalidFile(name, "has no column `decision`")
    return rows


@lru_cache(maxsize=4)
def _parsed(path: Path, digest: str | None) -> list[dict[str, str]] | None:
    """Kept, without the abstracts, since each paper that is screened asks for it several times."""
    rows = read_table(decode(path.read_bytes()).text, (*_HEADER_NAMES, "notes"))
    for row in rows or ():
        row.pop("abstract", None)
    return rows

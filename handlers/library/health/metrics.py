"""The facts about a desk's health, read from the stores."""

import json
import os
import sqlite3
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

from pydantic import BaseModel

from ....state.db.database import now
from ....state.files.repositories import is_url
from ....state.history.feedback import asking_key
from ....state.index.analyser import flatten
from ....state.index.query import Filters, parse_question
from ....state.stores import Stores
from ..feedback.marks import Feedback, feedback_of

STALE_DAYS = (90, 180, 365)
LOOK_BACK_DAYS = 7
REPEAT_DAYS = 2
MAX_LISTED = 20
MAX_RUNS = 10
_DOCUMENTS = "documents CROSS JOIN files ON files.id = documents.file_id"
_DECISIONS = "decisions CROSS JOIN files ON files.id = file_id LEFT JOIN decision_marks ON decision_id = decisions.id"
_GAPS = f"document_gaps CROSS JOIN {_DOCUMENTS} AND documents.id = document_id"
# What can be listed: its rows joined to their files, the id that each keeps through edits, and their order.
_LISTS = {
    "file": ("files", "files.id", "id"),
    "note": (_DOCUMENTS, "files.id", "source_date, path"),
    "decision": (_DECISIONS, "decisions.id", "decision_date, path"),
    **dict.fromkeys(("decision record", "meeting note"), (_GAPS, "files.id", "path")),
}


class Subject(NamedTuple):
    id: int
    path: str


class IndexRun(BaseModel):
    id: int
    path: str
    project: str | None
    status: str
    started_at: str
    completed_at: str | None
    files_total: int
    files_indexed: int
    files_failed: int


class Failure(BaseModel):
    id: int
    index_run_id: int | None
    path: str
    project: str | None
    source_type: str | None
    error_type: str
    message: str
    advice: str | None
    created_at: str
    resolved_at: str | None
    resolved: bool


class FileWarnings(BaseModel):
    """A file that was indexed, but not wholly or not as written."""

    path: str
    project: str
    warnings: list[str]


class DatedSource(BaseModel):
    source: str
    project: str
    source_date: str | None


class Staleness(BaseModel):
    older_than_days: dict[str, int]
    oldest: list[DatedSource]


class Question(BaseModel):
    query: str
    project: str | None
    count: int
    last_asked_at: str

    @property
    def projects(self) -> list[str]:
        return self.project.split(", ") if self.project else []


class Coverage(BaseModel):
    project: str
    documents: int
    searches: int
    """Those of the last week that named this project."""
    hit_rate: float | None


class Metrics:
    """Use it within one snapshot. With `projects`, it sees only those."""

    def __init__(self, stores: Stores, projects: Sequence[str] = ()) -> None:
        self.stores, self._database, self._desk = stores, stores.database, stores.paths.root
        self._roots = stores.roots.all()
        self._wanted = set(map(flatten, projects))
        self.projects = list(filter(self._includes, self._database.column("SELECT DISTINCT project FROM files")))

    def index_runs(self) -> list[IndexRun]:
        """The inbox's runs have no project, so they count for every one."""
        rows = self._database.rows("SELECT * FROM index_runs ORDER BY id DESC LIMIT ?", (20 * MAX_RUNS,))
        seen = [row for row in rows if not row["project"] or self._includes(row["project"])][:MAX_RUNS]
        return [IndexRun(**{**row, "path": self._absolute(row["path"])}) for row in seen]

    @cached_property
    def failures(self) -> list[Failure]:
        """All that stand, however old, and those resolved of late."""
        rows = self._database.rows(
            "SELECT errors.*, error_message AS message, error_advice AS advice, root_id, path, project "
            "FROM ingestion_errors AS errors LEFT JOIN files ON files.id = file_id "
            "WHERE resolved_at IS NULL OR resolved_at > ? ORDER BY resolved_at IS NOT NULL, errors.id DESC",
            (now(LOOK_BACK_DAYS),),
        )
        found: list[Failure] = []
        for row in (row for row in rows if self._includes(row["project"])):
            path = self._path(row) if row["root_id"] else self._absolute(row["file_path"])
            advice = None if row["resolved_at"] else row["advice"]
            found.append(Failure(**{**row, "path": path, "advice": advice}, resolved=bool(row["resolved_at"])))
        return found

    def file_warnings(self) -> list[FileWarnings]:
        rows = self._rows("SELECT root_id, path, project, warnings FROM files WHERE warnings != '[]' AND {ours}")
        return [FileWarnings(path=self._path(row), project=row[2], warnings=json.loads(row[3])) for row in rows]

    def staleness(self) -> Staleness:
        old = f"FROM {_DOCUMENTS} WHERE source_date < :stale AND {{ours}}"
        counts = {str(days): self._rows(f"SELECT count(*) {old}", days)[0][0] for days in STALE_DAYS}
        rows = self._rows(f"SELECT root_id, path, files.project, source_date {old} ORDER BY 4 LIMIT {MAX_LISTED}")
        return Staleness(older_than_days=counts, oldest=[DatedSource(source=self._path(row), **row) for row in rows])

    def subjects_by_project(self, noun: str, condition: str) -> dict[str, list[Subject]]:
        """Each note, decision or the like that meets a condition. Before the day `:stale`, it is old."""
        joined, own_id, order = _LISTS[noun]
        columns = f"{own_id} AS id, root_id, path, files.project"
        found: dict[str, list[Subject]] = {}
        for row in self._rows(f"SELECT {columns} FROM {joined} WHERE {condition} AND {{ours}} ORDER BY {order}"):
            found.setdefault(row["project"], []).append(Subject(row["id"], self._path(row)))
        return found

    def decision_counts(self) -> dict[str, int]:
        query = "SELECT status, count(*) FROM decisions CROSS JOIN files ON files.id = file_id WHERE {ours} GROUP BY 1"
        return dict(map(tuple, self._rows(query)))

    @cached_property
    def searches(self) -> list[sqlite3.Row]:
        query = "SELECT * FROM search_history WHERE searched_at > ? ORDER BY id"
        return [row for row in self._database.rows(query, (now(LOOK_BACK_DAYS),)) if self._includes(row["project"])]

    @cached_property
    def asked(self) -> list[sqlite3.Row]:
        return [row for row in self.searches if row["asked"]]

    @cached_property
    def feedback(self) -> list[Feedback]:
        """A mark belongs to the project of its file."""
        query = "SELECT feedback.id FROM feedback CROSS JOIN files ON files.id = file_id WHERE {ours}"
        ours = {row[0] for row in self._rows(query)}
        return [each for each in feedback_of(self.stores) if each.mark in ours]

    def marked_wrong(self) -> list[Feedback]:
        """The last mark of each question that is still open."""
        return list({each.question_id: each for each in self.feedback if each.open}.values())

    def not_found(self) -> list[Question]:
        """Not among them is a question that has an answer by now, or whose passage a user has confirmed."""
        confirmed = {asking_key(each.question, each.project) for each in self.feedback if each.verdict == "right"}
        asked = _grouped([row for row in self.asked if row["asking"] not in confirmed])
        return _questions([list(filter(is_miss, rows)) for rows in asked if is_miss(rows[-1])])

    def repeated(self) -> list[Question]:
        """Not among them is a search, a standing question, or one whose answer has been written down since."""
        since = now(REPEAT_DAYS)
        kept = {words_key(question) for question in self._database.column("SELECT question FROM questions")}
        asked = _grouped([row for row in self.asked if row["searched_at"] > since and not row["settled"]])
        return _questions([rows for rows in asked if len(rows) > 1 and words_key(rows[0]["query"]) not in kept])

    def coverage(self) -> list[Coverage]:
        missed: dict[str, list[int]] = {}
        for row in self.searches:
            missed.setdefault(flatten(row["project"] or ""), []).append(is_miss(row))
        found: list[Coverage] = []
        for project, documents in self._database.rows("SELECT project, count(*) FROM documents GROUP BY project"):
            if self._includes(project):
                own = missed.get(flatten(project), [])
                rate = round(1 - sum(own) / len(own), 3) if own else None
                found.append(Coverage(project=project, documents=documents, searches=len(own), hit_rate=rate))
        return found

    def _includes(self, project: str | None) -> bool:
        return not self._wanted or flatten(project or "") in self._wanted

    def _rows(self, query: str, stale_days: int = STALE_DAYS[0]) -> list[sqlite3.Row]:
        ours = "files.project IN (SELECT value FROM json_each(:projects))" if self._wanted else "1"
        parameters = {"projects": json.dumps(self.projects), "stale": str(date.today() - timedelta(stale_days))}
        return self._database.rows(query.format(ours=ours), parameters)

    def _path(self, row: sqlite3.Row) -> str:
        return self._roots[row["root_id"]].path_of(os.fsdecode(row["path"]))

    def _absolute(self, stored: str) -> str:
        return stored if is_url(stored) else os.path.join(self._desk, stored)


def is_miss(search: sqlite3.Row) -> bool:
    return search["not_found"] and not search["settled"]


def words_key(question: str) -> str:
    """The same for the same words, under whatever filters."""
    return asking_key(parse_question(question, Filters()), [])


def _grouped(searches: list[sqlite3.Row]) -> list[list[sqlite3.Row]]:
    groups: dict[str, list[sqlite3.Row]] = {}
    for row in searches:
        groups.setdefault(asking_key(row["query"], (row["project"] or "").split(", ")), []).append(row)
    return list(groups.values())


def _questions(groups: list[list[sqlite3.Row]]) -> list[Question]:
    ranked = sorted(groups, key=lambda rows: (-len(rows), -rows[-1]["id"]))[:MAX_LISTED]
    return [Question(**rows[-1], count=len(rows), last_asked_at=rows[-1]["searched_at"]) for rows in ranked]

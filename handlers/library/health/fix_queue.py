"""The fix queue. Priorities run from 1, the most urgent, to 5."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from ....config.errors import ErrorType
from ....state.decisions.lookup import CONFIRMED_AT
from ....state.history.tasks import TaskStore
from ...text.counts import counted
from .metrics import LOOK_BACK_DAYS, MAX_LISTED, REPEAT_DAYS, STALE_DAYS, Metrics, Subject, is_miss, words_key

MIN_DOCUMENTS = 5
MIN_SEARCHES = 5
MIN_HIT_RATE = 0.4
_ERROR_PRIORITIES: dict[str, int] = {ErrorType.PARSE_ERROR: 2, ErrorType.NO_TEXT: 3, ErrorType.OVERSIZE: 3}
_OTHER_ERRORS = 4

Group = Literal["broken", "upkeep", "growth"]
_GROUPS: dict[str, Group] = {
    **dict.fromkeys(("desk", "ingestion", "wrong_answer"), "broken"),
    **dict.fromkeys(("not_found", "repeated_questions", "low_hit_rate", "low_volume"), "growth"),
}


class Task(BaseModel):
    id: str
    priority: int
    kind: str
    group: Group
    """Whether something has failed, a note needs care, or more could be written down. People see them in that order."""
    action: str
    target: str
    project: str | None
    reason: str
    files: list[str] = []
    """The first few, where the task is about several."""
    decisions: list[int] = []
    """The ids of the first few, where it is about decisions."""
    command: str | None = None
    """One that helps with `action`."""
    subjects: list[int] = Field(default=[0], exclude=True)
    """The ids of all that it is about. Dismissing it holds for those."""


class _Rule(NamedTuple):
    """What is to be done to many files alike, and so is one task a project."""

    kind: str
    noun: str
    """What is counted, as `Metrics.subjects_by_project` knows it."""
    condition: str
    fault: str
    action: str
    priority: int | None = None
    """None goes by how many there are."""
    command: str | None = None


_STALE = f"older than {STALE_DAYS[0]} days"
_DECIDES = "SELECT 1 FROM decisions WHERE file_id = files.id"
_GAPS = (
    ("context", "decision record", 'Add a "Context" section that says what called for a decision.', 2),
    ("evidence", "decision record", 'Add an "Evidence" or "Rationale" section that says why.', 2),
    ("rejected options", "decision record", 'Add a "Rejected options" section that says what else was weighed.', 2),
    ("next actions", "meeting note", 'Add a "Next actions" section that says who does what.', 3),
)
_RULES = (
    _Rule(
        "decision_conflict",
        "decision",
        "stated_status NOT IN (overruled, decision_marks.status)",
        "whose file changed its status after you set another",
        "Go by the file, or set your status again to keep it.",
        2,
        "dropdesk decisions set ID auto",
    ),
    _Rule(
        "decision_link",
        "decision",
        "decisions.status = 'superseded' AND superseded_by IS NULL",
        "superseded by no decision on this desk",
        "Add the newer record, mend the link to it, or say which decision replaces it.",
        3,
        "dropdesk decisions supersede OLD NEW",
    ),
    _Rule(
        "decision_link",
        "decision",
        "successor_id IN (SELECT id FROM decisions WHERE status IN ('proposed', 'obsolete'))",
        "that you superseded with one that is no longer in force",
        "Put the older one in force again, or make it obsolete too.",
        3,
        "dropdesk decisions set ID STATUS",
    ),
    _Rule(
        "staleness",
        "decision",
        "decisions.status IN ('proposed', 'decided') "
        f"AND max(decision_date, coalesce(marked_at, ''), coalesce({CONFIRMED_AT}, '')) < :stale",
        f"open or in force and {_STALE}",
        "Confirm those that still hold, and supersede or reject the others.",
        command="dropdesk decisions confirm ID",
    ),
    _Rule(  # a paper or an invoice is not the worse for its age
        "staleness",
        "note",
        f"source_type IN ('markdown', 'text') AND source_date < :stale AND NOT EXISTS ({_DECIDES})",
        _STALE,
        "Update the old notes that still matter, and remove the others.",
    ),
    *(
        _Rule("incomplete_note", noun, f"gap = '{gap}'", f"without {gap}", action, priority)
        for gap, noun, action, priority in _GAPS
    ),
    _Rule(  # only in notes and records is a date the writer's to give
        "metadata",
        "note",
        f"coalesce(date_origin, 'modified') = 'modified' AND (source_type = 'markdown' OR EXISTS ({_DECIDES})) "
        f"AND NOT EXISTS ({_DECIDES} AND decision_date IS NOT NULL)",
        "without a date, so freshness is a guess",
        'Add a line such as "Date: 2026-03-31" near the top of each undated note.',
        3,
    ),
    _Rule(
        "warning",
        "file",
        "warnings != '[]'",
        "read with a warning",
        "Mend what each warning names.",
        5,
        "dropdesk files",
    ),
)


class Queue(NamedTuple):
    """Each by priority. Among equals, a file that is missing from the index comes first."""

    open: list[Task]
    dismissed: list[Task]


def fix_queue(metrics: Metrics, troubles: Iterable[str] = ()) -> Queue:
    """`troubles` say what is wrong with the desk as a whole."""
    dismissed = TaskStore(metrics.stores.database).dismissed()
    queue = Queue([], [])
    upkeep = _upkeep(metrics, dismissed)
    for each in (*_desk(metrics, troubles), *_failures(metrics), *_questions(metrics), *upkeep, *_coverage(metrics)):
        if all((each.id, subject) in dismissed for subject in each.subjects):
            queue.dismissed.append(each)
        elif each.kind != "not_found" or all(other.kind != each.kind for other in queue.open):  # one at a time
            queue.open.append(each)
    return Queue(*(sorted(tasks, key=lambda task: task.priority) for tasks in queue))


def task(priority: int, kind: str, target: str, project: str | None, reason: str, action: str, key: str = "") -> Task:
    """Its id stays the same for as long as the same thing is to be done."""
    digest = hashlib.sha256(ascii((kind, key or target, project)).encode()).hexdigest()[:12]
    group = _GROUPS.get(kind, "upkeep")
    return Task(
        id=digest,
        priority=priority,
        kind=kind,
        group=group,
        action=action,
        target=target,
        project=project,
        reason=reason,
    )


def _by_count(count: float) -> int:
    """The more there are, the more urgent. The nudge keeps a ratio such as 2.9999… from counting as 2."""
    return 6 - min(max(int(count + 1e-9), 1), 5)


def _desk(metrics: Metrics, troubles: Iterable[str]) -> Iterator[Task]:
    for each in troubles:
        made = task(1, "desk", str(metrics.stores.paths.root), None, each, "Mend the cause, and this goes.", key=each)
        yield made.model_copy(update={"command": "dropdesk doctor"})


def _failures(metrics: Metrics) -> Iterator[Task]:
    for failure in (failure for failure in metrics.failures if not failure.resolved):
        advice = failure.advice or "Mend or replace the file, or have it read again."
        reason = failure.message.removesuffix(advice).strip()
        priority = _ERROR_PRIORITIES.get(failure.error_type, _OTHER_ERRORS)
        made = task(priority, "ingestion", failure.path, failure.project, reason, advice)
        yield made.model_copy(
            update={"subjects": [failure.id], "command": None if failure.advice else "dropdesk retry"}
        )


def _questions(metrics: Metrics) -> Iterator[Task]:
    for mark in metrics.marked_wrong():
        reason = f'You marked what was found for "{mark.question}" as wrong.'
        action = "Correct or add a document, or confirm the passage that does answer it."
        made = task(2, "wrong_answer", mark.question, ", ".join(mark.project) or None, reason, action, mark.question_id)
        yield made.model_copy(update={"files": [mark.source], "subjects": [mark.mark]})
    misses, total = sum(map(is_miss, metrics.asked)), len(metrics.asked)
    for missed in metrics.not_found():
        reason = f"{misses} of {counted(total, 'question')} in the last {LOOK_BACK_DAYS} days found nothing."
        action = f'Add documents on what was not found, first "{missed.query}".'
        priority, key = _by_count(10 * misses / total), words_key(missed.query)
        yield task(priority, "not_found", missed.query, missed.project, reason, action, key)
    for asked in metrics.repeated():
        reason = f'"{asked.query}" was asked {asked.count} times in {24 * REPEAT_DAYS} hours.'
        action = "Write the answer down in a note, or have the question kept answered."
        priority, key = _by_count(asked.count), words_key(asked.query)
        made = task(priority, "repeated_questions", asked.query, asked.project, reason, action, key)
        yield made.model_copy(update={"command": "dropdesk questions keep QUESTION"})


def _upkeep(metrics: Metrics, dismissed: set[tuple[str, int]]) -> Iterator[Task]:
    """What has joined a task since it was dismissed is a task by itself."""
    for rule in _RULES:
        for project, subjects in metrics.subjects_by_project(rule.noun, rule.condition).items():
            task_id = _of_rule(rule, project, subjects).id
            for is_dismissed in (False, True):
                if some := [each for each in subjects if ((task_id, each.id) in dismissed) == is_dismissed]:
                    yield _of_rule(rule, project, some)


def _of_rule(rule: _Rule, project: str, subjects: list[Subject]) -> Task:
    reason = f"{counted(len(subjects), rule.noun)} {rule.fault}."
    priority, key = rule.priority or _by_count(len(subjects)), rule.noun + rule.fault
    ids = [each.id for each in subjects]
    details = {
        "files": list(dict.fromkeys(each.path for each in subjects))[:MAX_LISTED],
        "decisions": ids[:MAX_LISTED] if rule.noun == "decision" else [],
        "subjects": ids,
        "command": rule.command,
    }
    return task(priority, rule.kind, subjects[0].path, project, reason, rule.action, key).model_copy(update=details)


def _coverage(metrics: Metrics) -> Iterator[Task]:
    for each in metrics.coverage():
        name = each.project
        if each.hit_rate is not None and each.searches >= MIN_SEARCHES and each.hit_rate < MIN_HIT_RATE:
            reason = f"Only {each.hit_rate:.0%} of {each.searches} searches in {name} found something."
            action = f"Add documents on what is asked in {name}, or search without the project filter."
            yield task(_by_count(10 * (1 - each.hit_rate / MIN_HIT_RATE)), "low_hit_rate", name, name, reason, action)
        if each.documents < MIN_DOCUMENTS:
            reason = f"The project {name} has only {counted(each.documents, 'document')}."
            action = f"Add more documents to {name}, or move those it has into another project."
            yield task(_by_count(MIN_DOCUMENTS - each.documents), "low_volume", name, name, reason, action)

"""The fix queue. Priorities run from 1, the most urgent, to 5."""

import hashlib
from collections.abc import Iterator
from typing import Literal, NamedTuple

from pydantic import BaseModel

from ....config.errors import ErrorType
from ...text.counts import counted
from .metrics import LOOK_BACK_DAYS, MAX_LISTED, REPEAT_DAYS, STALE_DAYS, Metrics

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


class _Rule(NamedTuple):
    """What is to be done to many files alike, and so is one task a project."""

    kind: str
    noun: str
    """What is counted, as `Metrics.paths_by_project` knows it."""
    condition: str
    fault: str
    action: str
    priority: int | None = None
    """None goes by how many there are."""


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
        "Run `dropdesk decisions set ID auto` to go by the file, or set your status again to keep it.",
        2,
    ),
    _Rule(
        "decision_link",
        "decision",
        "decisions.status = 'superseded' AND superseded_by IS NULL",
        "superseded by no decision on this desk",
        "Add the newer record, mend the link to it, or run `dropdesk decisions supersede OLD NEW`.",
        3,
    ),
    _Rule(
        "staleness",
        "decision",
        "decisions.status IN ('proposed', 'decided') AND max(decision_date, coalesce(marked_at, '')) < :stale",
        f"open or in force and {_STALE}",
        "Review old decisions: `dropdesk decisions set ID decided` confirms one, `supersede` or `reject` retires it.",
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
        "Mend what each warning names; `dropdesk files` shows them.",
        5,
    ),
)


def fix_queue(metrics: Metrics) -> list[Task]:
    """By priority. Among equals, a file that is missing from the index comes first."""
    tasks = [*_failures(metrics), *_questions(metrics), *_upkeep(metrics), *_coverage(metrics)]
    return sorted(tasks, key=lambda task: task.priority)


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


def _failures(metrics: Metrics) -> Iterator[Task]:
    for failure in (failure for failure in metrics.failures if not failure.resolved):
        advice = failure.advice or "Mend or replace the file, or run `dropdesk retry`."
        reason = failure.message.removesuffix(advice).strip()
        priority = _ERROR_PRIORITIES.get(failure.error_type, _OTHER_ERRORS)
        yield task(priority, "ingestion", failure.path, failure.project, reason, advice)


def _questions(metrics: Metrics) -> Iterator[Task]:
    for mark in metrics.marked_wrong():
        reason = f'You marked what was found for "{mark.question}" as wrong.'
        action = "Correct or add a document and ask again, or confirm the passage that does answer it."
        made = task(2, "wrong_answer", mark.question, ", ".join(mark.project) or None, reason, action, mark.question_id)
        yield made.model_copy(update={"files": [mark.source]})
    if missed := metrics.not_found():
        misses, total = sum(row["not_found"] for row in metrics.asked), len(metrics.asked)
        reason = f"{misses} of {total} questions in the last {LOOK_BACK_DAYS} days found nothing."
        action = f'Add documents on what was not found, first "{missed[0].query}".'
        yield task(_by_count(10 * misses / total), "not_found", missed[0].query, missed[0].project, reason, action)
    for question in metrics.repeated():
        reason = f'"{question.query}" was asked {question.count} times in {24 * REPEAT_DAYS} hours.'
        action = "Write the answer down in a note, or keep the question as a file in inbox/questions."
        yield task(_by_count(question.count), "repeated_questions", question.query, question.project, reason, action)


def _upkeep(metrics: Metrics) -> Iterator[Task]:
    for rule in _RULES:
        for project, paths in metrics.paths_by_project(rule.noun, rule.condition).items():
            reason = f"{counted(len(paths), rule.noun)} {rule.fault}."
            priority, key = rule.priority or _by_count(len(paths)), rule.noun + rule.fault
            made = task(priority, rule.kind, paths[0], project, reason, rule.action, key)
            yield made.model_copy(update={"files": list(dict.fromkeys(paths))[:MAX_LISTED]})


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

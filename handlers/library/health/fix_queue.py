"""The fix queue. Priorities run from 1, the most urgent, to 5."""

import hashlib
from collections.abc import Iterator
from typing import Literal, NamedTuple

from pydantic import BaseModel

from ....config.errors import ErrorType
from ...text.counts import counted
from .metrics import LOOK_BACK_DAYS, MAX_LISTED, REPEAT_DAYS, STALE_DAYS, Source, Survey

MIN_DOCUMENTS = 5
MIN_SEARCHES = 5
MIN_HIT_RATE = 0.4
_ERROR_PRIORITIES: dict[str, int] = {ErrorType.PARSE_ERROR: 2, ErrorType.NO_TEXT: 3, ErrorType.OVERSIZE: 3}
_OTHER_ERRORS = 4

Group = Literal["broken", "upkeep", "growth"]
_GROUPS: dict[str, Group] = {
    **dict.fromkeys(("desk", "ingestion"), "broken"),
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


class _Chore(NamedTuple):
    """What is done to many files alike, and so is one task a project."""

    kind: str
    noun: str
    fault: str
    action: str
    priority: int | None = None
    """None goes by how many there are."""


_STALE = f"older than {STALE_DAYS[0]} days"
_STALE_NOTES = _Chore("staleness", "note", _STALE, "Update the old notes that still matter, and remove the others.")
_STALE_DECISIONS = _Chore(
    "staleness",
    "decision",
    f"open or in force and {_STALE}",
    "Review old decisions: `dropdesk decisions set ID decided` confirms one, `supersede` or `reject` retires it.",
)
_UNDATED = _Chore(
    "metadata",
    "note",
    "without a date, so freshness is a guess",
    'Add a line such as "Date: 2026-03-31" near the top of each undated note.',
    3,
)
_LOST_SUCCESSORS = _Chore(
    "decision_link",
    "decision",
    "superseded by no decision on this desk",
    "Add the newer record, mend the link to it, or run `dropdesk decisions supersede OLD NEW`.",
    3,
)
_OUTDATED_MARKS = _Chore(
    "decision_conflict",
    "decision",
    "whose file changed its status after you set another",
    "Run `dropdesk decisions set ID auto` to go by the file, or set your status again to keep it.",
    2,
)
_REMARKS = _Chore(
    "warning", "file", "read with a warning", "Mend what each warning names; `dropdesk files` shows them.", 5
)
_GAPS = {
    gap: _Chore("incomplete_note", noun, f"without {gap}", action, priority)
    for gap, noun, action, priority in (
        ("context", "decision record", 'Add a "Context" section that says what called for a decision.', 2),
        ("evidence", "decision record", 'Add an "Evidence" or "Rationale" section that says why.', 2),
        ("rejected options", "decision record", 'Add a "Rejected options" section that says what else was weighed.', 2),
        ("next actions", "meeting note", 'Add a "Next actions" section that says who does what.', 3),
    )
}


def fix_queue(survey: Survey) -> list[Task]:
    """By priority. Among equals, a file that is missing from the index comes first."""
    tasks = [*_failures(survey), *_questions(survey), *_upkeep(survey), *_coverage(survey)]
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


def _failures(survey: Survey) -> Iterator[Task]:
    for failure in (failure for failure in survey.failures if not failure.resolved):
        advice = failure.advice or "Mend or replace the file, or run `dropdesk retry`."
        reason = failure.message.removesuffix(advice).strip()
        priority = _ERROR_PRIORITIES.get(failure.error_type, _OTHER_ERRORS)
        yield task(priority, "ingestion", failure.path, failure.project, reason, advice)


def _questions(survey: Survey) -> Iterator[Task]:
    if missed := survey.not_found():
        misses, total = sum(row["not_found"] for row in survey.searches), len(survey.searches)
        reason = f"{misses} of {total} questions in the last {LOOK_BACK_DAYS} days found nothing."
        action = f'Add documents on what was not found, first "{missed[0].query}".'
        yield task(_by_count(10 * misses / total), "not_found", missed[0].query, missed[0].project, reason, action)
    for question in survey.repeated():
        reason = f'"{question.query}" was asked {question.count} times in {24 * REPEAT_DAYS} hours.'
        action = "Write the answer down in a note, or keep the question as a file in inbox/questions."
        yield task(_by_count(question.count), "repeated_questions", question.query, question.project, reason, action)


def _upkeep(survey: Survey) -> Iterator[Task]:
    gaps = survey.gaps()
    remarks = [Source(source=each.path, project=each.project, source_date=None) for each in survey.remarks()]
    for chore, sources in (
        (_OUTDATED_MARKS, survey.outdated_marks()),
        (_LOST_SUCCESSORS, survey.lost_successors()),
        (_STALE_DECISIONS, survey.stale_decisions()),
        (_STALE_NOTES, survey.stale_notes()),
        *((chore, [source for source, own in gaps if gap in own]) for gap, chore in _GAPS.items()),
        (_UNDATED, survey.undated()),
        (_REMARKS, remarks),
    ):
        by_project: dict[str, list[str]] = {}
        for source in sources:
            by_project.setdefault(source.project, []).append(source.source)
        for project, paths in by_project.items():
            reason = f"{counted(len(paths), chore.noun)} {chore.fault}."
            priority, key = chore.priority or _by_count(len(paths)), chore.noun + chore.fault
            made = task(priority, chore.kind, paths[0], project, reason, chore.action, key)
            yield made.model_copy(update={"files": list(dict.fromkeys(paths))[:MAX_LISTED]})


def _coverage(survey: Survey) -> Iterator[Task]:
    for each in survey.coverage():
        name = each.project
        if each.hit_rate is not None and each.searches >= MIN_SEARCHES and each.hit_rate < MIN_HIT_RATE:
            reason = f"Only {each.hit_rate:.0%} of {each.searches} searches in {name} found something."
            action = f"Add documents on what is asked in {name}, or search without the project filter."
            yield task(_by_count(10 * (1 - each.hit_rate / MIN_HIT_RATE)), "low_hit_rate", name, name, reason, action)
        if each.documents < MIN_DOCUMENTS:
            reason = f"The project {name} has only {counted(each.documents, 'document')}."
            action = f"Add more documents to {name}, or move those it has into another project."
            yield task(_by_count(MIN_DOCUMENTS - each.documents), "low_volume", name, name, reason, action)

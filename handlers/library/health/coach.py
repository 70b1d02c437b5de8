"""Coach Mode: up to three suggestions that follow an answer. They are made from the answer, and never change it."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from pydantic import BaseModel

from ....config.escaping import valid_name
from ....state.decisions.lookup import lineages
from ....state.history.coach import NO_PROJECT, CoachStore
from ....state.stores import Stores
from ..ask.freshness import BANDS
from .fix_queue import fix_queue
from .metrics import Metrics

MAX_SUGGESTIONS = 3
_HEALTH = ("not_found", "repeated_questions", "metadata", "low_volume", "low_hit_rate", "staleness", "ingestion")
TYPES = ("coverage_gaps", "staleness", "capture_hygiene", *(f"health_{kind}" for kind in _HEALTH))


class Cited(Protocol):
    """As much of a citation as the coach looks at."""

    id: int
    source: str
    source_date: str | None
    freshness: str


class Suggestion(BaseModel):
    id: str
    type: str
    text: str
    why: str
    evidence: list[str]
    """The files that it rests on."""
    hypothesis: bool
    """True where it rests on none."""


class Resting(Suggestion):
    until: str
    """The day on which its type is shown again."""


class Advice(NamedTuple):
    suggestions: list[Suggestion]
    resting: list[Resting]


def suggest(
    stores: Stores,
    citations: Sequence[Cited],
    projects: Sequence[str] = (),
    enabled: bool | None = None,
    show_anyway: bool = False,
) -> Advice:
    """What to show after this answer. It starts their cooldown, so it is not to be called within a snapshot.

    `enabled` overrides the projects' and the global mode. `show_anyway` passes over the cooldown.
    """
    store = CoachStore(stores.database)
    preferences = store.preferences()
    # For a question within several projects, it must be on in each.
    modes = set(map(preferences.mode_in, projects)) or {preferences.global_mode_default}
    if not (modes == {"coach"} if enabled is None else enabled):
        return Advice([], [])
    project = projects[0] if len(projects) == 1 else NO_PROJECT
    paused = {} if show_anyway else store.in_cooldown(project, preferences.coach_cooldown_days)
    sources = list({citation.id: citation for citation in citations}.values())
    band = max((source.freshness for source in sources), key=BANDS.index, default="UNKNOWN")
    chosen: dict[str, Suggestion] = {}
    resting: dict[str, Resting] = {}
    limit = 1 if band == "LOW" else MAX_SUGGESTIONS
    with stores.database.snapshot():
        for suggestion in _candidates(stores, sources, band, projects):
            if until := paused.get(suggestion.type):
                resting.setdefault(suggestion.type, Resting(**dict(suggestion), until=str(until)))
            else:
                chosen.setdefault(suggestion.type, suggestion)
            if len(chosen) == limit:
                break
    for suggestion in chosen.values():
        store.log(project, suggestion.type, suggestion.id, was_shown=True)
    return Advice(list(chosen.values()), list(resting.values())[: limit - len(chosen)])


def fingerprint(suggestion_type: str, text: str) -> str:
    normalised = f"{suggestion_type}:{' '.join(text.lower().split())}"
    return hashlib.sha256(normalised.encode(errors="backslashreplace")).hexdigest()


def _candidates(stores: Stores, sources: list[Cited], band: str, projects: Sequence[str]) -> Iterator[Suggestion]:
    """Those that pass the gates, the most pertinent first."""
    if not sources:
        text = "If this topic matters, add a document or note that covers it."
        yield _suggestion("coverage_gaps", text, "No passage answers this question.", [])
        return
    if len(sources) == 1:
        text = f"A second document on this topic, beside {_names([sources[0].source])}, would let you check the answer."
        yield _suggestion("coverage_gaps", text, "The answer rests on a single passage.", [sources[0].source])
        return
    if band == "LOW":
        old = sorted((each for each in sources if each.freshness == "LOW"), key=lambda each: each.source_date or "")
        why = f"The oldest source of this answer is dated {(old[0].source_date or '')[:10]}."
        paths = list(dict.fromkeys(each.source for each in old))[:2]
        yield _suggestion(
            "staleness", f"Check whether {_names(paths)} can still be relied on, and update what cannot.", why, paths
        )
    near = lineages(stores.database, stores.roots, (source.id for source in sources))
    bare = [cited.source for cited in sources if any(not own.decision.has_rationale for own in near.get(cited.id, ()))]
    if len(bare) >= 2:
        text = f'Add a "Rationale:" line to the decisions in {_names(bare)}, so that they can be judged later.'
        yield _suggestion("capture_hygiene", text, f"{len(bare)} cited passages state a decision but no reason.", bare)
    if band != "LOW":
        for task in fix_queue(Metrics(stores, projects)).open:
            if task.kind in _HEALTH:
                paths = [task.target] if task.kind == "ingestion" else task.files[:2]
                yield _suggestion(f"health_{task.kind}", task.action, task.reason, paths)


def _names(paths: list[str]) -> str:
    return " and ".join(valid_name(os.path.basename(path)) for path in dict.fromkeys(paths))


def _suggestion(kind: str, text: str, why: str, paths: list[str]) -> Suggestion:
    paths = list(dict.fromkeys(paths))
    return Suggestion(id=fingerprint(kind, text), type=kind, text=text, why=why, evidence=paths, hypothesis=not paths)

"""Turn Coach Mode on and off, and dismiss its suggestions."""

from typing import Literal

from pydantic import Field

from ...config.errors import DropdeskError, ErrorType
from ...handlers.library.health.coach import TYPES, fingerprint
from ...handlers.text.decoding import storable
from ...state.db.database import now
from ...state.history.coach import NO_PROJECT, CoachStore, Mode, Preferences
from ...state.index.analyser import flatten
from .context import Context, Request, Result

MIN_ID_LENGTH = 6
_MODES: dict[str, Mode] = {"on": "coach", "off": "boring"}


class CoachRequest(Request):
    mode: Literal["on", "off", "auto"] | None = None
    """None changes no mode. `auto` has a project follow the global mode again."""
    project: str | None = None
    cooldown_days: int | None = Field(None, ge=0, le=3650)


class DismissRequest(Request):
    suggestion: str
    """Its id, the start of its id, or a type."""
    project: str | None = None
    """By default the one in which it was shown."""


class CoachSettings(Preferences):
    warnings: list[str]


class Dismissed(Result):
    type: str
    project: str
    until: str


def coach(context: Context, request: CoachRequest) -> CoachSettings:
    """Show Coach Mode's settings, after changing those that are given."""
    database, store = context.stores.database, CoachStore(context.stores.database)
    project, warnings = _project(request.project), []
    if request.mode == "auto" and not project:
        hint = "Name one with --project."
        raise DropdeskError("Only a project can follow the global mode.", hint, error_type=ErrorType.REQUEST)
    if request.mode or request.cooldown_days is not None:
        with database.transaction():
            preferences = store.preferences()
            if request.mode and project:
                preferences.set_mode_in(project, _MODES.get(request.mode))
            elif request.mode:
                preferences.global_mode_default = _MODES[request.mode]
            if request.cooldown_days is not None:
                preferences.coach_cooldown_days = request.cooldown_days
            store.save(preferences)
    if project and request.mode in _MODES:
        known = database.column("SELECT DISTINCT project FROM files")
        if flatten(project) not in map(flatten, known):
            warnings.append(f"No project is called {project} yet. The mode holds once there is one.")
    return CoachSettings(**vars(store.preferences()), warnings=warnings)


def coach_dismiss(context: Context, request: DismissRequest) -> Dismissed:
    """Start the cooldown of a suggestion's type afresh."""
    store, name = CoachStore(context.stores.database), storable(request.suggestion).strip().lower()
    if name in TYPES:
        project, kind, suggestion_id = NO_PROJECT, name, fingerprint(name, "")
    elif len(name) >= MIN_ID_LENGTH and (shown := store.last_shown(name)):
        project, kind, suggestion_id = shown
    else:
        hint = f"Give the id that was printed with it, or one of: {', '.join(TYPES)}."
        raise DropdeskError(f"No suggestion `{name[:64]}` has been shown.", hint, error_type=ErrorType.NOT_FOUND)
    project = _project(request.project) or project
    store.log(project, kind, suggestion_id, was_shown=False)
    return Dismissed(type=kind, project=project, until=now(-store.preferences().coach_cooldown_days))


def _project(name: str | None) -> str:
    return storable(name or "").strip()

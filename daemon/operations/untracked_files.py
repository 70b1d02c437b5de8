"""When a query finds nothing, the cause may be that no daemon has looked at the files yet."""

from itertools import islice

from ...handlers.library.ask.completeness import EMPTY_LIBRARY, Incomplete, is_among
from ...state.stores import Stores
from .context import Context

STARTING = "The daemon is starting. The first time, it downloads and compiles its model."
NOT_RUNNING = "No daemon is running to read new files. Start one with `dropdesk run`."
MAX_LOOKED_AT = 1000
"""Files of each folder. A query must not cost a whole scan."""


def with_untracked(
    context: Context, projects: list[str], known: Incomplete, warnings: list[str]
) -> tuple[Incomplete, list[str]]:
    """The counts and warnings of a query that found nothing, with the files that are not even tracked yet."""
    stores, is_empty = context.stores, not context.stores.passages.languages()
    if context.engine and not is_empty:
        return known, warnings
    untracked = _untracked(stores, projects)
    whole = known.model_copy(update={"queued": known.queued + untracked})
    outdated = [*known.notices(), EMPTY_LIBRARY] if untracked else known.notices()
    warnings = whole.notices() + [warning for warning in warnings if warning not in outdated]
    if stores.owner:
        return whole, warnings if context.engine else [STARTING, *warnings]
    return whole, [*warnings, NOT_RUNNING] if untracked or (is_empty and known.queued) else warnings


def _untracked(stores: Stores, projects: list[str]) -> int:
    from ..watch.tree import Tree  # which loads every handler

    roots = stores.roots.all().values()
    trees = (Tree(root, roots, stores.paths, stores.settings) for root in roots if not root.offline)
    places = (
        place
        for tree in trees
        for place, _ in islice(tree.walk("", lambda: None), MAX_LOOKED_AT)
        if place.handler.startswith("library") and is_among(place.project, projects)
    )
    return sum(not stores.files.at(place.root_id, place.path) for place in places)

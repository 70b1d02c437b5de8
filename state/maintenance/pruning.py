"""Keep the stores from growing without end."""

import time

from ...config.logs import log
from ...config.settings import MULTILINGUAL_MODEL
from ..db.database import now
from ..decisions.identities import forget_departed
from ..history.coach import CoachStore
from ..index.collection import RECORDS
from ..index.model_choice import needs_multilingual_model
from ..index.vector_cache import prune_vectors
from ..stores import Stores
from .scrubbing import rebuild_after_edits

_EXPIRING = {
    "search_history": "searched_at",
    "ingestion_errors": "resolved_at",
    "index_runs": "completed_at",
}


def is_due(stores: Stores) -> bool:
    last = stores.database.meta("upkeep_at")
    if last is None:  # a new desk has nothing to prune
        stores.database.set_meta("upkeep_at", now())
    return last is not None and not now(days_ago=1) < last <= now()


def prune(stores: Stores) -> None:
    """The daily round. Until it, the vectors of a deleted file are kept, so that putting it back costs nothing."""
    database, history = stores.database, stores.settings.history
    with database.transaction():
        for table, column in _EXPIRING.items():
            database.write(f"DELETE FROM {table} WHERE {column} < ?", (now(history.keep_days),))
        forget_departed(database, now(history.keep_days))
        # A cooldown that is longer than the history must still run its course.
        resting_days = max(history.keep_days, CoachStore(database).preferences().coach_cooldown_days)
        database.write("DELETE FROM coach_suggestion_log WHERE datetime < ?", (now(resting_days),))
        if not history.searches:
            database.write("DELETE FROM search_history")
        database.write(
            "DELETE FROM question_bases WHERE asking NOT IN "
            "(SELECT asking FROM search_history WHERE asking NOTNULL UNION SELECT asking FROM feedback)"
        )
        next_model = MULTILINGUAL_MODEL if needs_multilingual_model(database, stores.settings) else ""
        unused = prune_vectors(database, stores.paths.root, next_model)
        # A forwarded file that is gone may come back for a while; a folder without any is no longer watched.
        database.write(
            "DELETE FROM forwarded WHERE (root_id, path) NOT IN "
            "(SELECT root_id, path FROM files UNION SELECT root_id, path FROM departed_files WHERE departed_at > ?)",
            (now(days_ago=1),),
        )
        database.write(
            "DELETE FROM roots WHERE kind = 'dispatched' "
            "AND id NOT IN (SELECT root_id FROM forwarded UNION SELECT root_id FROM files)"
        )
    for old in (*stores.paths.log.parent.glob(f"{stores.paths.log.name}.*"), *stores.paths.state.rglob("*.damaged")):
        if old.stat().st_mtime < time.time() - history.keep_days * 86400:
            old.unlink()
    if unused:
        stores.vectors().index.compact()
        if database.meta(RECORDS.digests):
            stores.record_vectors().index.compact()
        stores.save_index()
    database.set_meta("upkeep_at", now())
    database.set_meta("scrub_due", "1")
    rebuild_after_edits(stores)
    log.info("upkeep_done", vectors_pruned=unused)

"""Whether the three stores agree with each other and with the disk."""

import time

from ....handlers.library.ask.completeness import IN_LIBRARY
from ....handlers.text.counts import counted
from ....state.db.database import damaged
from ....state.files.file_table import Signature
from ....state.files.tracking_file import TrackingFile, read_tracking_file, tracking_record
from ....state.index.vector_index import VectorIndex
from ...watch.tree import Tree, fingerprint
from ..context import Context
from . import Finding

_INCOMPLETE = f"""state = 'processed' AND (
    ({IN_LIBRARY} AND NOT EXISTS (SELECT 1 FROM documents WHERE file_id = files.id))
    OR id IN (SELECT file_id FROM documents JOIN chunks ON document_id = documents.id
              WHERE NOT EXISTS (SELECT 1 FROM chunk_ranges WHERE document_id = documents.id AND last_id >= chunks.id)
              OR (chunks.id NOT IN (SELECT chunk_id FROM chunk_embeddings)
                  AND json_extract(stamp, '$.model') = :model)))"""


def database(context: Context) -> Finding:
    stores, database = context.stores, context.stores.database
    if problem := database.find_damage(thorough=True):
        error = damaged(database.path, problem)
        return Finding("problem", " ".join([error.message, *error.hints]))
    with database.snapshot():
        incomplete = stores.files.where(_INCOMPLETE, {"model": database.meta("model")})
        orphans = database.rows("PRAGMA foreign_key_check")
    if not incomplete and not orphans:
        return Finding("ok", "It is sound, and every processed file has its passages, keywords and vectors.")

    def repair() -> None:
        with database.transaction():
            for table, row, *_ in orphans:
                database.write(f'DELETE FROM "{table}" WHERE rowid = ?', (row,))
            for file in filter(None, (stores.files.get(file.id) for file in incomplete)):
                stores.tracker.requeue(file)
        context.wake(rescan=True)

    message = (
        f"Files without their passages, keywords or vectors: {len(incomplete):,}. Rows of no file: {len(orphans):,}."
    )
    return Finding("problem", message, repair)


def tracking_file(context: Context) -> Finding:
    stores, engine = context.stores, context.engine
    tracking = (
        engine.stages.maintenance.tracking
        if engine
        else TrackingFile(stores.paths.tracking, stores.files, stores.roots)
    )
    with stores.database.exclusively():
        if engine:
            tracking.flush()
        roots = stores.roots.all()
        expected = {str(file.id): tracking_record(file, roots[file.root_id]) for file in stores.files.all()}
        found = read_tracking_file(stores.paths.tracking)
    if found == expected:
        return Finding("ok", "It agrees with the database.")
    if found is None:
        return Finding("problem", f"{stores.paths.tracking} is damaged.", lambda: tracking.flush(rebuild=True))
    differing = sum(found.get(key) != expected.get(key) for key in found.keys() | expected.keys())
    message = f"It differs in {counted(differing, 'record')} from the database, which wins at the next start."
    return Finding("warning", message, lambda: tracking.flush(rebuild=True))


def vector_index(context: Context) -> Finding:
    stores, database, path = context.stores, context.stores.database, context.stores.paths.vector_index
    with database.exclusively():
        if context.engine:
            stores.vectors().index.sync()
            stores.save_index()
        size = database.value("SELECT length(embedding) FROM chunk_embeddings LIMIT 1")
        if not size:
            return Finding("ok", "There are no vectors yet.")
        saved = VectorIndex(database, path, database.meta("model") or "", dimension=size // 4)
        sound = saved.load(owner=False)
        differing = len(saved.differences())

    def repair() -> None:
        index = stores.vectors().index if context.engine else saved
        index.rebuild()
        index.save()

    if not path.exists():
        return Finding("warning", "It is missing, and is rebuilt at the next start.", repair)
    if not sound:
        return Finding("problem", f"A file in {path.parent} is damaged.", repair)
    if differing:
        message = f"It differs in {counted(differing, 'vector')} from the database, which wins at the next start."
        return Finding("warning", message, repair)
    return Finding("ok", f"It has {counted(len(saved), 'vector')}, and agrees with the database.")


def disk(context: Context) -> Finding:
    stores = context.stores
    roots = stores.roots.all()
    online = [root for root in roots.values() if fingerprint(root) is not None]
    differing = 0
    for root in online:
        tree = Tree(root, roots.values(), stores.paths, stores.settings)
        unseen = stores.files.known_under(root.id, "")
        for place, status in tree.walk("", lambda: None):
            known = unseen.pop(place.path, None)
            is_fresh = context.engine and status and time.time() - status.st_ctime < 5  # the daemon is getting to it
            differing += bool(status and not is_fresh and not (known and known[:3] == Signature.of(status)))
        differing += sum(map(tree.is_gone, unseen))
    if differing:
        message = f"The last scan has not seen {counted(differing, 'new, changed or removed file')}."
        if context.engine:
            return Finding("warning", message, context.engine.stages.reconciler.scan_all)
        return Finding("warning", f"{message} `dropdesk run --once` scans again.")
    offline = [str(root.path) for root in roots.values() if root not in online]
    if offline := offline + [root.path_of(name) for root in online for name in root.unplugged]:
        return Finding("warning", f"Offline, with their documents kept: {', '.join(offline)}.")
    return Finding("ok", "The tracked files are those on disk.")

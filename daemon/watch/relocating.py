"""Follow a tracked file to another name, whether the scan found it there or an operation put it there."""

import os
from pathlib import Path

from ...config.real_paths import folded, spelt_on_disk
from ...handlers.registry.routes import HANDLERS
from ...state.files.file_table import File, Place, Signature
from ...state.files.roots import Root
from ...state.stores import Stores
from .projects import follow_rename


def relocate(stores: Stores, file: File, root: Root, place: Place, signature: Signature) -> File:
    if file.handler != place.handler:
        HANDLERS[file.handler].forget(stores, file)
    if file.project != place.project:
        follow_rename(stores, file.project, place.project)
    moved = stores.tracker.relocate(file, place, signature)
    HANDLERS[moved.handler].move(stores, root, moved)
    return moved


def respell_root(stores: Stores, root: Root) -> bool:
    """Put a root on record as the disk spells its folder, and only once. Returns whether that changed anything."""
    if root.kind not in ("watched", "dispatched"):
        return False
    path = Path(spelt_on_disk(root.path))
    alike = (each for each in stores.roots.all().values() if folded(str(each.path)) == folded(str(path)))
    ids = sorted(each.id for each in alike if each.kind == root.kind and Path(spelt_on_disk(each.path)) == path)
    if len(ids) < 2 and path == root.path:
        return False
    with stores.database.transaction():
        roots = stores.roots.all()
        if not ids or not roots.keys() >= set(ids):  # unwatched meanwhile, or another scan was quicker
            return True
        oldest, *twins = (roots[each] for each in ids)  # its files have the longest history of marks and decisions
        for file in (file for twin in twins for file in stores.files.where("root_id = ?", (twin.id,))):
            if stores.files.at(oldest.id, file.path):
                stores.tracker.remove(file)
            else:
                stores.tracker.relocate(file, file.place._replace(root_id=oldest.id), file.signature)
        kept = stores.roots.respell(oldest, path, twins)
        for file in stores.files.where("root_id = ?", (kept.id,)):
            relocate(stores, file, kept, file.place, file.signature)
    return True


def have_one_reader(former: File, file: File) -> bool:
    """The ending picks the reader, and the folder the handler."""
    endings = {tuple(os.path.basename(each.path).lower().split(".")[1:][-2:]) for each in (former, file)}
    return len(endings) == 1 and former.handler == file.handler

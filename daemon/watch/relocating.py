"""Follow a tracked file to another name, whether the scan found it there or an operation put it there."""

import os

from ...handlers.registry.routes import HANDLERS
from ...state.files.file_table import File, Place, Signature
from ...state.files.roots import Root
from ...state.stores import Stores


def relocate(stores: Stores, file: File, root: Root, place: Place, signature: Signature) -> File:
    if file.handler != place.handler:
        HANDLERS[file.handler].forget(stores, file)
    moved = stores.tracker.relocate(file, place, signature)
    HANDLERS[moved.handler].move(stores, root, moved)
    return moved


def have_one_reader(former: File, file: File) -> bool:
    """The ending picks the reader, and the folder the handler."""
    endings = {tuple(os.path.basename(each.path).lower().split(".")[1:][-2:]) for each in (former, file)}
    return len(endings) == 1 and former.handler == file.handler

"""Which files a client may fetch: those that the desk tracks, and those that dropdesk wrote."""

import os
import re
from pathlib import Path
from typing import BinaryIO

from ....state.files.links import leaves_desk
from ....state.stores import Stores
from ..sources import readable_file

_OUTPUT_FOLDERS = ("outbox", "runs")
_SHEET = re.compile(r"runs/[^/.][^/]*/screening(\.new)*\.csv")


def is_downloadable(stores: Stores, path: Path) -> bool:
    return (readable_file(stores, str(path)) is not None or _is_output(stores, path)) and os.path.isfile(path)


def open_download(stores: Stores, path: Path) -> BinaryIO | None:
    """It is checked again once it is open, and what is sent is that very file."""
    if not is_downloadable(stores, path):
        return None
    stream = path.open("rb")
    if is_downloadable(stores, path) and os.path.samestat(os.fstat(stream.fileno()), path.stat()):
        return stream
    stream.close()
    return None


def _is_output(stores: Stores, path: Path) -> bool:
    desk = stores.paths.root
    folder = next((desk / name for name in _OUTPUT_FOLDERS if path.is_relative_to(desk / name)), None)
    if not folder or leaves_desk(desk, str(path.relative_to(desk))):
        return False
    if _SHEET.fullmatch(str(path.relative_to(desk))):  # the page writes to it, even once it is the user's
        return True
    # Once the user has edited an output, it is our newer version beside it that is on record. That does not count
    # for `write_document`, with which a client could put such a name beside any file of the user's.
    names = [os.fsencode(each.relative_to(desk)) for each in (path, path.with_name(f"{path.stem}.new{path.suffix}"))]
    query = "SELECT 1 FROM outputs WHERE path = ? OR (path = ? AND product NOT LIKE 'document:%')"
    return bool(stores.database.value(query, names))

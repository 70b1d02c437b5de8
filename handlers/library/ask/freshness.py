"""How up to date a source is: its age, and whether a passage is still what its file says."""

import hashlib
import json
import os
import stat
from collections.abc import Iterable

from ....state.files.file_table import Signature
from ....state.index.passages import Passage
from ....state.index.ranking import Hit
from ....state.stores import Stores
from ...answering.statements import Statement
from ...text.document import verify_span
from ...text.document_date import RECENT_DAYS, age_days, presentable_date
from .completeness import CHANGED_DOCUMENTS

BANDS = ("HIGH", "MEDIUM", "LOW", "UNKNOWN")
"""From the best to the worst."""
OUTDATED_DAYS = 180
MAX_HASHED_BYTES = 50 * 2**20


def date_of(passage: Passage) -> str | None:
    return presentable_date(passage.source_date, passage.date_origin)


def freshness(passage: Passage) -> str:
    if not (source_date := date_of(passage)):
        return "UNKNOWN"
    days = age_days(source_date)
    return "HIGH" if days <= 30 else "MEDIUM" if days <= RECENT_DAYS else "LOW"


def is_outdated(source_date: str | None) -> bool:
    return age_days(source_date) > OUTDATED_DAYS if source_date else False


def current_passages(stores: Stores, chunk_ids: Iterable[int]) -> dict[int, Passage]:
    """Those that belong to their file's current version, read afresh. A file that is stored anew gets new ids."""
    with stores.database.snapshot():
        stored = stores.passages.get(chunk_ids)
        query = f"{CHANGED_DOCUMENTS} AND documents.id IN (SELECT value FROM json_each(?))"
        changed = stores.database.column(query, (json.dumps([passage.document_id for passage in stored.values()]),))
    if not stores.owner:  # no daemon is watching
        places = {(passage.root_id, passage.path): passage.document_id for passage in stored.values()}
        changed += [document for place, document in places.items() if _differs_on_disk(stores, *place)]
    return {chunk_id: passage for chunk_id, passage in stored.items() if passage.document_id not in changed}


def _differs_on_disk(stores: Stores, root_id: int, name: str) -> bool:
    """Only where that is proven: a file that cannot be looked at may lie on a disk that is unplugged."""
    root, file = stores.roots.get(root_id), stores.files.at(root_id, name)
    if not (file and file.content_sha256) or file.size < 0 or root.offline:
        return False
    path = root.path / name
    try:
        status = path.stat()
        if Signature.of(status)[:2] == file.signature[:2]:
            return False
        if status.st_size != file.size or not stat.S_ISREG(status.st_mode):
            return True
        with path.open("rb") as stream:  # a copy of the desk has other times, and the same bytes
            return (
                file.size > MAX_HASHED_BYTES or hashlib.file_digest(stream, "sha256").hexdigest() != file.content_sha256
            )
    except FileNotFoundError:
        is_on_a_mount = any(not folder or name.startswith(f"{folder}/") for folder in root.mounts)
        return not is_on_a_mount and os.path.isdir(path.parent) and (root.kind == "desk" or any(root.path.iterdir()))
    except OSError:
        return False


def current_hits(stores: Stores, hits: list[Hit]) -> list[Hit]:
    """Where a hit's own file has changed, an identical passage of another file takes its place."""
    current = current_passages(stores, (passage.id for hit in hits for passage in (hit.passage, *hit.copies)))
    kept = ((hit, [passage for passage in (hit.passage, *hit.copies) if passage.id in current]) for hit in hits)
    return [hit._replace(passage=alike[0], copies=alike[1:]) for hit, alike in kept if alike]


def verify_quotes(stores: Stores, quotes: list[Statement]) -> bool:
    """Whether each stands in the current version of its file, and that file still has the name that is cited."""
    current = current_passages(stores, (quote.passage.id for quote in quotes))
    return all(
        (stored := current.get(passage.id))
        and (stored.root_id, stored.path) == (passage.root_id, passage.path)
        and verify_span(stored.content, start, end, passage.content[start:end])
        for passage, start, end, *_ in quotes
    )

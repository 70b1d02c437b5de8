"""Give each decision of a file the id that it had in the file's earlier versions."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from ..db.database import Database
from .keys import IsMinorEdit, Keys

_MAX_COMPARISONS = 10_000
_MAX_TRIALS = 100
_MIN_LIKENESS = 0.6
_KINDS = ("all", "text", "number", "title", "file")
"""The surest first."""
MARKED = (
    "SELECT decision_id AS id FROM decision_events WHERE origin = 'user' "
    "UNION SELECT successor_id FROM decision_marks WHERE successor_id"
)
"""The decisions of which a user has said something."""


class Former(NamedTuple):
    """A file's decisions as they were last stored."""

    statements: Mapping[int, str]
    """The words of each, by id."""
    is_same_file: bool
    """The bytes have not changed, so any other wording comes from a better reader."""


def identify(
    database: Database,
    file_id: int,
    keys: Sequence[Keys],
    texts: Sequence[str],
    former: Former,
    is_minor_edit: IsMinorEdit,
) -> list[int]:
    """`texts` has the words of each statement."""
    rows = database.rows("SELECT id, keys FROM decision_identities WHERE file_id = ? ORDER BY id", (file_id,))
    # Those of the last version come before those that it had dropped.
    rows.sort(key=lambda row: row["id"] not in former.statements)
    free = {row["id"]: Keys(**json.loads(row["keys"])) for row in rows}
    ids: dict[int, int] = {}

    def may_be(identity: int, position: int, kind: str = "text") -> bool:
        is_current = identity in former.statements
        return (is_current and former.is_same_file) or _may_be_same(free[identity], keys[position], kind, is_current)

    def assign(position: int, identity: int | None) -> None:
        if identity:
            ids[position] = identity
            del free[identity]

    for kind in _KINDS:
        waiting: dict[str, dict[int, None]] = defaultdict(dict)
        for identity, known in free.items():
            waiting[getattr(known, kind)][identity] = None
        for position, own in enumerate(keys):
            if position not in ids and (value := getattr(own, kind)):
                assign(position, next((each for each in waiting[value] if may_be(each, position, kind)), None))
                waiting[value].pop(ids.get(position, 0), None)
    left = {identity: former.statements[identity] for identity in free if identity in former.statements}
    new = {position: text for position, text in enumerate(texts) if position not in ids}
    if len(left) * len(new) <= _MAX_COMPARISONS:
        for position, identity in (_reworded(left, new) if former.is_same_file else {}).items():
            assign(position, identity)
        for position in sorted(new.keys() - ids.keys()):
            open_ones = (each for each in left if each in free and may_be(each, position))
            assign(position, next((each for each in open_ones if is_minor_edit(left[each], new[position])), None))
    # Of those that were away, the words are gone.
    near = ((p, each) for each in free.keys() - left.keys() for p in new if abs(free[each].length - len(new[p])) <= 1)
    for position, identity in list(islice(near, _MAX_TRIALS)):
        is_open = position not in ids and identity in free and may_be(identity, position)
        if is_open and free[identity].is_typo_of(new[position], is_minor_edit):
            assign(position, identity)
    last_event = database.value("SELECT coalesce(max(id), 0) FROM decision_events")
    for position, own in enumerate(keys):
        ids[position] = ids.get(position) or database.insert("decision_identities", file_id=file_id, keys="")
        database.write(
            "UPDATE decision_identities SET keys = ?, arrived_after = coalesce(?, arrived_after) WHERE id = ?",
            (json.dumps(own._asdict()), None if ids[position] in former.statements else last_event, ids[position]),
        )
    return [ids[position] for position in range(len(keys))]


def forget_departed(database: Database, before: str) -> None:
    """Stop expecting the files that left before this time, unless a user has said something of what is in them."""
    marked = f"SELECT file_id FROM decision_identities WHERE id IN ({MARKED}) UNION SELECT file_id FROM feedback"
    database.write(f"DELETE FROM departed_files WHERE departed_at < ? AND id NOT IN ({marked})", (before,))
    database.write(
        f"DELETE FROM decision_identities WHERE id NOT IN ({MARKED}) "
        "AND file_id NOT IN (SELECT id FROM files) AND file_id NOT IN (SELECT id FROM departed_files)"
    )


def _may_be_same(old: Keys, new: Keys, kind: str, is_current: bool) -> bool:
    """A file's name may be used again, for another meeting's minutes or another record."""
    if kind in ("number", "file"):
        return is_current and not old.differs_in(new, "number")
    if new.title or new.file:  # a record's date changes with its status
        return True
    return not old.differs_in(new, "date") or (is_current and old.has_a_like_document(new))


def _reworded(left: Mapping[int, str], new: Mapping[int, str]) -> dict[int, int]:
    """Ids by position, the most alike pairs first."""
    pairs = [(_likeness(old, text), position, own) for own, old in left.items() for position, text in new.items()]
    ids: dict[int, int] = {}
    for likeness, position, identity in sorted(pairs, key=lambda pair: -pair[0]):
        if likeness >= _MIN_LIKENESS and position not in ids and identity not in ids.values():
            ids[position] = identity
    return ids


def _likeness(before: str, after: str) -> float:
    """The share of the shorter's words that the other has, since much may have been struck out."""
    old, new = set(before.split()), set(after.split())
    return len(old & new) / max(min(len(old), len(new)), 1)

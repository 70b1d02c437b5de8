"""Give each decision of a file the id that it had in the file's earlier versions."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from ..db.database import Database

_MAX_COMPARISONS = 10_000
_MIN_LIKENESS = 0.6


class Former(NamedTuple):
    """A file's decisions as they were last stored."""

    statements: Mapping[int, str]
    """By id."""
    is_same_file: bool
    """The bytes have not changed, so any other wording comes from a better reader."""


def identify(
    database: Database, file_id: int, keys: Sequence[Mapping[str, str]], texts: Sequence[str], former: Former
) -> list[int]:
    """`keys` has, for each decision, its hashes by kind, the surest first."""
    rows = database.rows("SELECT id, keys FROM decision_identities WHERE file_id = ? ORDER BY id", (file_id,))
    # Those of the last version come before those that it had dropped.
    free = {
        row["id"]: json.loads(row["keys"]) for row in sorted(rows, key=lambda row: row["id"] not in former.statements)
    }
    ids: dict[int, int] = {}
    for kind in dict.fromkeys(kind for own in keys for kind in own):
        waiting: dict[str, deque[int]] = defaultdict(deque)
        for identity, known in free.items():
            waiting[known.get(kind, "")].append(identity)
        for position, own in enumerate(keys):
            if position not in ids and own.get(kind) and waiting[own[kind]]:
                ids[position] = waiting[own[kind]].popleft()
                del free[ids[position]]
    left = {identity: former.statements[identity] for identity in free if identity in former.statements}
    is_affordable = len(left) * (len(keys) - len(ids)) <= _MAX_COMPARISONS
    if former.is_same_file and is_affordable:
        ids |= _reworded(left, {position: text for position, text in enumerate(texts) if position not in ids})
    for position, own in enumerate(keys):
        if position not in ids:
            alike = (
                identity for identity, text in left.items() if is_affordable and _is_minor_edit(text, texts[position])
            )
            ids[position] = next(alike, None) or database.insert("decision_identities", file_id=file_id, keys="")
            left.pop(ids[position], None)
        database.write("UPDATE decision_identities SET keys = ? WHERE id = ?", (json.dumps(own), ids[position]))
    return [ids[position] for position in range(len(keys))]


def forget_departed(database: Database) -> None:
    """Drop the ids, marks and history of files that are no longer expected back."""
    database.write(
        "DELETE FROM decision_identities "
        "WHERE file_id NOT IN (SELECT id FROM files) AND file_id NOT IN (SELECT id FROM departed_files)"
    )


def _reworded(left: dict[int, str], new: Mapping[int, str]) -> dict[int, int]:
    """Ids by position, the most alike pairs first. They are taken out of `left`."""
    pairs = [(_likeness(old, text), position, own) for own, old in left.items() for position, text in new.items()]
    ids: dict[int, int] = {}
    for likeness, position, identity in sorted(pairs, key=lambda pair: -pair[0]):
        if likeness >= _MIN_LIKENESS and position not in ids and identity in left:
            ids[position] = identity
            del left[identity]
    return ids


def _likeness(before: str, after: str) -> float:
    """The share of the shorter's words that the other has, since much may have been struck out."""
    old, new = (set(re.findall(r"[^\W_]+", text.lower())) for text in (before, after))
    return len(old & new) / max(min(len(old), len(new)), 1)


def _is_minor_edit(before: str, after: str) -> bool:
    """Whether a statement only had its spelling mended or words added at its end. Other words are another decision."""
    old, new = ([word.strip(".,;:!*_") for word in text.lower().split()] for text in (before, after))
    changed = [(one, other) for one, other in zip(old, new, strict=False) if one != other]
    if min(len(old), len(new)) < 3 or len(changed) > 2 or (changed and len(old) != len(new)):
        return False
    return all(
        (one + other).isalpha() and abs(len(one) - len(other)) <= 1 and SequenceMatcher(None, one, other).ratio() >= 0.8
        for one, other in changed
    )

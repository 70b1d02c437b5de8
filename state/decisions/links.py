"""Work out each decision's status and successor. A change reaches only its neighbours, through indexes."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..db.database import Database, now

_MANY = 4
"""A name that this many decisions bear, such as "README", tells none of them apart."""


class Link(NamedTuple):
    to_successor: bool
    wording: bytes
    """A hash of the link as written. While that stays, so does its target, wherever the two files move."""
    names: Sequence[bytes]


class Links:
    def __init__(self, database: Database) -> None:
        self._database = database

    def declare(self, decision_id: int, names: Iterable[bytes], links: Sequence[Link]) -> None:
        """Record what a decision is now called and what it points to. `propagate` draws the consequences."""
        database = self._database
        database.write("UPDATE decision_names SET is_former = 1 WHERE decision_id = ?", (decision_id,))
        database.write_many("INSERT OR REPLACE INTO decision_names VALUES (?, ?, 0)", ((n, decision_id) for n in names))
        dropped = database.write("DELETE FROM decision_links WHERE decision_id = ? RETURNING *", (decision_id,))
        targets = {row["wording"]: row["target_id"] for row in dropped}
        for to_successor, wording, link_names in links:
            columns = {"to_successor": to_successor, "wording": wording, "target_id": targets.get(wording)}
            link_id = database.insert("decision_links", decision_id=decision_id, **columns)
            ranked = ((link_id, rank, name) for rank, name in enumerate(link_names))
            database.write_many("INSERT INTO decision_link_names VALUES (?, ?, ?)", ranked)
        self.note_change(decision_id, *filter(None, targets.values()))

    def note_change(self, *decision_ids: int) -> None:
        self._database.write_many("INSERT INTO decision_changes (decision_id) VALUES (?)", zip(decision_ids))

    def last_change(self) -> int | None:
        """The number of the newest change that is still to be propagated."""
        return self._database.value("SELECT max(sequence) FROM decision_changes")

    def propagate(self) -> None:
        if not self.last_change():
            return
        database = self._database
        with database.transaction():
            touched = {row[0] for row in database.write("DELETE FROM decision_changes RETURNING decision_id")}
            links = {link["id"]: link for changed in touched for link in self._links_around(changed)}
            marking = "SELECT decision_id FROM decision_marks WHERE successor_id = ?"
            touched |= {each for changed in touched for each in database.column(marking, (changed,))}
            for link in links.values():
                target = self._resolve(link)
                database.write("UPDATE decision_links SET target_id = ? WHERE id = ?", (target, link["id"]))
                touched.update(filter(None, (link["decision_id"], link["target_id"], target)))
            # Cleared first, so that a link which is about to vanish is not taken for part of a cycle.
            database.write_many("UPDATE decisions SET superseded_by = NULL WHERE id = ?", zip(touched))
            marked = "SELECT 1 FROM decision_marks WHERE decision_id = ?"
            for decision_id in sorted(touched, key=lambda each: (not database.value(marked, (each,)), each)):
                self._refresh(decision_id)

    def successors(self, decision_id: int) -> Iterator[int]:
        """The chain from a decision's successor to the last one."""
        while decision_id := self._database.value("SELECT superseded_by FROM decisions WHERE id = ?", (decision_id,)):
            yield decision_id

    def predecessors(self, decision_id: int) -> list[int]:
        """All that a decision replaced, directly or not, the furthest back first."""
        return self._database.column(
            "WITH RECURSIVE earlier (id, steps) AS (VALUES (?, 0) UNION ALL "
            "SELECT decisions.id, steps + 1 FROM earlier JOIN decisions ON superseded_by = earlier.id) "
            "SELECT id FROM earlier WHERE steps ORDER BY steps DESC, id",
            (decision_id,),
        )

    def _links_around(self, decision_id: int) -> list[sqlite3.Row]:
        """Its own, those that mean it, and those that may. A name that many bear decides nothing either way."""
        database = self._database
        found = database.rows("SELECT * FROM decision_links WHERE decision_id = ? OR target_id = ?", [decision_id] * 2)
        for name in database.column("SELECT name FROM decision_names WHERE decision_id = ?", (decision_id,)):
            if len(self._named(name, decision_id)) < _MANY:
                query = "SELECT links.* FROM decision_link_names CROSS JOIN decision_links AS links ON id = link_id"
                found += database.rows(f"{query} WHERE name = ?", (name,))
        return found

    def _resolve(self, link: sqlite3.Row) -> int | None:
        """The one decision that bears the link's surest name. Failing that, the one that it meant before."""
        own, before = link["decision_id"], link["target_id"]
        query = "SELECT name FROM decision_link_names WHERE link_id = ? ORDER BY rank"
        for name in self._database.column(query, (link["id"],)):
            named = self._named(name, own) or self._named(name, own, formerly=True)
            if len(named) == 1:
                return named[0]
            if before in named:
                break
        return before

    def _named(self, name: bytes, apart_from: int, formerly: bool = False) -> list[int]:
        return self._database.column(
            "SELECT id FROM decision_names CROSS JOIN decisions ON id = decision_id "
            "WHERE name = ? AND is_former = ? AND id != ? LIMIT ?",
            (name, formerly, apart_from, _MANY),
        )

    def _refresh(self, decision_id: int) -> None:
        database = self._database
        own = database.row(
            "SELECT stated_status, stated_superseded_at, marks.status AS marked, successor_id, marked_at "
            "FROM decisions LEFT JOIN decision_marks AS marks ON decision_id = id WHERE id = ?",
            (decision_id,),
        )
        if not own:
            return
        status, successor = own["marked"] or own["stated_status"], None
        if own["marked"] in (None, "superseded"):
            candidates = [own["successor_id"]] if own["successor_id"] else self._linked_successors(decision_id)
            present = (
                database.row("SELECT id, decision_date FROM decisions WHERE id = ?", (each,)) for each in candidates
            )
            successor = next((row for row in present if row and not self._leads_to(row["id"], decision_id)), None)
        status = "superseded" if successor and status != "obsolete" else status
        since = own["marked_at"] or own["stated_superseded_at"] or (successor and successor["decision_date"])
        successor_id = successor["id"] if successor else None
        database.write(
            "UPDATE decisions SET status = ?, superseded_by = ?, superseded_at = ? WHERE id = ?",
            (status, successor_id, since if status == "superseded" else None, decision_id),
        )
        last = database.row(
            "SELECT * FROM decision_events WHERE decision_id = ? ORDER BY id DESC LIMIT 1", (decision_id,)
        )
        # A successor's absence is no event: it may be back in a moment.
        if not last or last["status"] != status or successor_id not in (None, last["successor_id"]):
            self.add_event(decision_id, "file", status, successor_id)

    def _leads_to(self, start: int, decision_id: int) -> bool:
        is_successor = self._database.value("SELECT 1 FROM decisions WHERE superseded_by = ? LIMIT 1", (decision_id,))
        return bool(is_successor) and decision_id in self.successors(start)

    def _linked_successors(self, decision_id: int) -> list[int]:
        """Those that its file names, then those that name it. A proposal or a rejected one replaces nothing."""
        named = "SELECT target_id FROM decision_links WHERE decision_id = ? AND to_successor AND target_id ORDER BY id"
        naming = (
            "SELECT decisions.id FROM decision_links AS links CROSS JOIN decisions ON decisions.id = links.decision_id "
            "LEFT JOIN decision_marks AS marks ON marks.decision_id = decisions.id "
            "WHERE target_id = ? AND NOT to_successor "
            "AND coalesce(marks.status, stated_status) IN ('decided', 'superseded') ORDER BY decision_date, 1"
        )
        return [each for query in (named, naming) for each in self._database.column(query, (decision_id,))]

    def add_event(
        self,
        decision_id: int,
        origin: str,
        status: str,
        successor_id: int | None,
        reason: str | None = None,
        confirms: bool = False,
    ) -> int:
        columns = {
            "origin": origin,
            "status": status,
            "successor_id": successor_id,
            "reason": reason,
            "confirms": confirms,
        }
        return self._database.insert("decision_events", decision_id=decision_id, happened_at=now(), **columns)

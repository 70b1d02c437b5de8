"""The decisions that passages belong to, each with what has replaced it."""

from collections.abc import Iterable
from typing import NamedTuple

from ..stores import Stores
from .links import Links
from .lookup import Decision, decisions_by_id, ids_by_chunk


class Lineage(NamedTuple):
    decision: Decision
    successor: Decision | None
    latest: Decision | None
    """The end of the chain of successors."""


def lineages(stores: Stores, chunk_ids: Iterable[int]) -> dict[int, list[Lineage]]:
    """By chunk. One that belongs to no decision is left out. It only reads."""
    database, links = stores.database, Links(stores.database)
    with database.snapshot():
        if not (owners := ids_by_chunk(database, chunk_ids)):
            return {}
        chains = {each: list(links.successors(each)) for each in {each for ids in owners.values() for each in ids}}
        wanted = {each for own, chain in chains.items() for each in (own, *chain[:1], *chain[-1:])}
        known = decisions_by_id(database, stores.roots.all(), wanted)

    def lineage(own: int) -> Lineage:
        chain = chains[own]
        return Lineage(known[own], known[chain[0]], known[chain[-1]]) if chain else Lineage(known[own], None, None)

    return {chunk_id: [lineage(own) for own in ids] for chunk_id, ids in owners.items()}

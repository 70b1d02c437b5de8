"""Whether a question is worth asking again. Searching for it is cheap, and the models that answer it are not."""

import json
from collections.abc import Iterable

from ....state.decisions.keys import digest
from ....state.decisions.lookup import lineages
from ....state.index.ranking import Ranking
from ....state.stores import Stores
from .freshness import current_passages

LEADING_HITS = 5


def basis_of(stores: Stores, ranking: Ranking, cited: Iterable[int] = ()) -> str:
    """A hash that changes with the best passages and those `cited`: their text, their place and their decisions."""
    leading = sorted(ranking.hits, key=lambda hit: (-hit.score, hit.passage.id))[:LEADING_HITS]
    passages = current_passages(stores, {*cited, *(hit.passage.id for hit in leading)})
    near = lineages(stores.database, stores.roots, passages)
    return digest(
        sorted((each.id, each.root_id, each.path) for each in passages.values()),
        sorted(json.dumps([each and (each.id, each.status) for each in own]) for some in near.values() for own in some),
    ).hex()

"""Hybrid search of 100,000 chunks (see large_desk.py), beside FTS5 with an OR of stems plus exact search in numpy.

The peer has the same stems without stop words, a page cache that holds its whole index, and all vectors in memory. It
fuses the best 100 of each half by rank, and fetches ten passages. Both sides are handed the query's vector.
Half the queries are headings of the text, and half are sentences. None is asked twice, and dropdesk keeps nothing of
a query or its words. Then 100 files are rewritten, with no upkeep, and both sides are timed again. dropdesk is also
timed right after each edit, when it has the edit to take in and its caches are cold; the peer is spared that.
The top 10 is compared with that of dropdesk's own ranking when it has all keyword scores straight from FTS5, its
nearest vectors from comparing every one, and all vectors at full precision.
"""

import json
import random
import re
import sqlite3
import statistics
from collections import Counter
from contextlib import closing
from functools import partial
from unittest.mock import patch

import numpy as np
from common import Row, faster, text_corpus, timed
from dropdesk.state.index.analyser import query_terms
from dropdesk.state.index.packing import MENTION, PackedLists
from dropdesk.state.index.query import Filters
from dropdesk.state.index.ranking import rank
from large_desk import large_desk, open_stores, spliced, store

QUERIES, POOL = 100, 100
PEER = "FTS5 and numpy"


def queries(count, scale, seed=0):
    text, chance = b"\n".join(text_corpus(scale).values()).decode(errors="replace"), random.Random(seed)
    headings = re.findall(r"(?m)^([A-Z][a-z]+(?: [A-Za-z]+){1,5})\n[-=~^]{5}", text)
    sentences = re.findall(r"(?<=\. )[A-Z][a-z]+(?:\s[a-z]+){7,19}(?=\.)", text)
    both = (chance.sample(list(dict.fromkeys(kind)), count // 2) for kind in (headings, sentences))
    return [" ".join(query.split()) for pair in zip(*both, strict=True) for query in pair]


class Peer:
    def __init__(self, path):
        self._database = sqlite3.connect(path)
        self._database.execute("PRAGMA cache_size = -500000")
        self._database.execute("SELECT sum(length(block)) FROM chunk_terms_data")
        self._ids, self._vectors = self._read(0)

    def follow_edits(self):
        ids, vectors = self._read(int(self._ids.max()))
        kept = np.isin(self._ids, [row[0] for row in self._database.execute("SELECT id FROM chunks")])
        self._ids, self._vectors = np.concatenate([self._ids[kept], ids]), np.vstack([self._vectors[kept], vectors])

    def nearest(self, vector, limit, among=None):
        scores = self._vectors @ vector
        best = np.argpartition(scores, -limit)[-limit:]
        return self._ids[best[np.argsort(-scores[best])]].tolist()

    def search(self, text, vector):
        match = " OR ".join(f'"{term}"' for word in query_terms(text, ["en"]) for term in word)
        query = "SELECT rowid FROM chunk_terms WHERE chunk_terms MATCH ? ORDER BY bm25(chunk_terms, 1, 2) LIMIT ?"
        scores = Counter()
        for ids in ([row[0] for row in self._database.execute(query, (match, POOL))], self.nearest(vector, POOL)):
            scores.update({chunk_id: 1 / (60 + place) for place, chunk_id in enumerate(ids)})
        best = json.dumps([chunk_id for chunk_id, _ in scores.most_common(10)])
        return self._database.execute("SELECT * FROM json_each(?) JOIN chunks ON chunks.id = value", (best,)).fetchall()

    def close(self):
        self._database.close()

    def _read(self, after):
        rows = self._database.execute("SELECT * FROM chunk_embeddings WHERE chunk_id > ?", (after,)).fetchall()
        vectors = np.frombuffer(b"".join(row[1] for row in rows), np.float32)
        return np.array([row[0] for row in rows]), vectors.reshape(len(rows), -1)


def exact_vectors(index, chunk_ids):
    present, vectors = index.rows.vectors(chunk_ids)
    return present, vectors.copy()


class Trial:
    def __init__(self, stores, peer, texts):
        self._stores, self._peer, self._store = stores, peer, stores.vectors()
        self._vectors = {text: self._store.embedder.embed_query(text) for text in texts}
        self._search("walrus")  # which sets the scale of the model's cosines

    def our_times(self, texts, before=lambda: None):
        with patch.object(self._store.embedder, "embed_query", self._vectors.get):
            return [before() or timed(partial(self._search, text)) for text in texts]

    def peer_times(self, texts):
        return [timed(partial(self._peer.search, text, self._vectors[text])) for text in texts]

    def compare(self, texts, label):
        ours, theirs, share = self.our_times(texts), self.peer_times(texts), self._share_alike(texts)
        yield faster(f"{label}, median", statistics.median(ours), PEER, statistics.median(theirs), 5)
        yield faster("The same, 95th percentile", np.percentile(ours, 95), PEER, np.percentile(theirs, 95), 5)
        yield Row(
            "The same, top 10", "", "the same ranking from exact lists", f"{share:.1%} alike", "95%", share >= 0.95
        )

    def _share_alike(self, texts):
        found, index = list(map(self._search, texts)), self._store.index
        with (
            patch.object(PackedLists, "get", lambda *_: (np.zeros(0, MENTION), 0)),
            patch.object(index, "quantised_vectors", partial(exact_vectors, index)),
            patch.object(index, "nearest", self._peer.nearest),
        ):
            return statistics.mean(len(hits & self._search(text)) / 10 for text, hits in zip(texts, found, strict=True))

    def _search(self, text):
        ranking = rank(self._stores.database, self._store, text, Filters(), "hybrid", 10)
        return {hit.passage.id for hit in ranking.hits}


def measure(scratch, options):
    desk, chance, texts = large_desk(options.scale), random.Random(1), queries(3 * QUERIES, options.scale)
    with open_stores(desk) as stores, closing(Peer(stores.paths.database)) as peer:
        database, index = stores.database, stores.vectors().index
        passages = database.column("SELECT content FROM chunks WHERE id % 20 = 0")
        small = "SELECT source_path, count(*) FROM documents JOIN chunks ON document_id = documents.id GROUP BY 1"
        files = [row for row in database.rows(small) if 2 <= row[1] <= 20]

        def edit():
            name, count = chance.choice(files)
            store(desk, stores, name, spliced(passages, count, chance))
            index.sync()  # as the daemon does when it has embedded them

        trial, (fresh, between, later) = Trial(stores, peer, texts), np.array_split(np.array(texts, object), 3)
        yield from trial.compare(fresh, f"Hybrid search of {round(stores.passages.counts()[1], -3):,} chunks")
        first = statistics.median(trial.our_times(between, before=edit))
        peer.follow_edits()
        theirs = statistics.median(trial.peer_times(between))
        yield from trial.compare(later, f"Hybrid search after {len(between)} edits")
        row = faster("The first search after each of those edits, median", first, f"{PEER}, warm", theirs, 0)
        yield row._replace(aim="none")

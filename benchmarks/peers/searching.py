"""Hybrid search of a million passages (see large_desk.py), beside that of 100,000 and beside bare tantivy and usearch.

The bare libraries each find their best 100, and nothing more is done with those. tantivy has the same stems and an OR
of them. usearch has one graph of all the vectors in int8, in memory, built and searched with dropdesk's settings. They
have no filter. All sides are handed the query's vector, and take turns. Half the queries are headings of the text, and
half are sentences. None is asked twice of a desk, and nothing is kept of a query or its words. What a filter passes
is kept, as when someone searches one project, so the first search with each filter is timed apart.
The top 10 is compared with that of dropdesk's own ranking when it compares the query with every vector that passes
the filter, at full precision. Keyword scores are always exact.
"""

import random
import re
import statistics
from contextlib import ExitStack
from functools import partial
from unittest.mock import patch

import numpy as np
from common import Row, duration, text_corpus, timed, within
from dropdesk.state.index import shard
from dropdesk.state.index.analyser import query_terms, text_terms
from dropdesk.state.index.collection import stored_vectors
from dropdesk.state.index.query import Filters
from dropdesk.state.index.ranking import MIN_POOL, rank
from dropdesk.state.models.native import import_usearch
from large_desk import large_desk, open_stores, store

QUERIES, EDITS = 100, 30
MIN_ALIKE = 0.98
FILTERS = {
    "one project of twenty": Filters(projects=["p7"]),
    "a tenth of the dates": Filters(after="2019-01-01"),
    "three tenths of the types": Filters(types=["pdf"]),
}
BARE = "bare tantivy and usearch"


def queries(count, seed=0):
    text, chance = b"\n".join(text_corpus(1 / 3).values()).decode(errors="replace"), random.Random(seed)
    headings = re.findall(r"(?m)^([A-Z][a-z]+(?: [A-Za-z]+){1,5})\n[-=~^]{5}", text)
    sentences = re.findall(r"(?<=\. )[A-Z][a-z]+(?:\s[a-z]+){7,19}(?=\.)", text)
    both = (chance.sample(list(dict.fromkeys(kind)), count // 2) for kind in (headings, sentences))
    return [" ".join(query.split()) for pair in zip(*both, strict=True) for query in pair]


class Exact:
    def __init__(self, database):
        self.ids = np.array(database.column("SELECT id FROM chunks ORDER BY 1"))
        parts = np.array_split(self.ids, len(self.ids) // 20_000 + 1)
        self.vectors = np.concatenate([stored_vectors(database, part.tolist())[1] for part in parts])

    def nearest(self, vector, limit, among):
        scores = self.vectors @ vector
        if among is not None:
            scores[~among.holds(self.ids)] = -1
        return self.ids[np.argpartition(scores, -limit)[-limit:]].tolist()

    def of(self, chunk_ids):
        return list(chunk_ids), self.vectors[self.ids.searchsorted(list(chunk_ids))]


class Bare:
    def __init__(self, folder, database, exact):
        import tantivy

        fields = tantivy.SchemaBuilder().add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
        folder.mkdir(exist_ok=True)
        self._keywords = tantivy.Index(fields.build(), str(folder))
        self._vectors = import_usearch().Index(ndim=exact.vectors.shape[1], metric="cos", dtype="i8")
        if not (saved := folder / "index.usearch").exists():
            writer = self._keywords.writer()
            writer.delete_all_documents()
            for context, content in database.connection.execute("SELECT context, content FROM chunks"):
                writer.add_document(tantivy.Document(terms=" ".join(text_terms(f"{context}\n{content}", "en"))))
            writer.commit()
            writer.wait_merging_threads()
            self._keywords.reload()
            self._vectors.expansion_add = shard.EXPANSION_ADD
            self._vectors.add(exact.ids, shard.quantised(exact.vectors))
            self._vectors.save(saved)
        self._vectors.load(saved)
        self._vectors.expansion_search = shard.MIN_EXPANSION
        self._searcher, self._query, self._should = self._keywords.searcher(), tantivy.Query, tantivy.Occur.Should

    def prepared(self, text, vector):
        terms = (term for word in query_terms(text, ["en"]) for term in word)
        parts = (self._query.term_query(self._keywords.schema, "terms", term, "freq") for term in terms)
        query = self._query.boolean_query([(self._should, part) for part in parts])
        return partial(self._search, query, shard.quantised(vector))

    def _search(self, query, vector):
        assert self._searcher.search(query, MIN_POOL, count=False).hits
        self._vectors.search(vector, MIN_POOL, threads=1)


class Ours:
    def __init__(self, stores, vectors):
        self.stores, self._store, self._vectors = stores, stores.vectors(), vectors
        self._store.embedder.calibrate(np.zeros(1))  # which sets the scale of the model's cosines

    def search(self, text, filters):
        self._store.embedder.embed_query = self._vectors.get
        return {hit.passage.id for hit in rank(self.stores.database, self._store, text, filters, "hybrid", 10).hits}

    def share_alike(self, texts, filters, exact):
        found, index = [self.search(text, filters) for text in texts], self._store.index
        with patch.object(index, "quantised_vectors", exact.of), patch.object(index, "nearest", exact.nearest):
            expected = [self.search(text, filters) for text in texts]
        return statistics.mean(len(hits & best) / 10 for hits, best in zip(found, expected, strict=True))


def measure(scratch, options):
    sizes = [round(size * options.scale) for size in (100_000, 1_000_000)]
    desks, chance = [large_desk(size, options.keep) for size in sizes], random.Random(1)
    warming, edited, *batches = np.array_split(
        np.array(queries(QUERIES * (len(FILTERS) + 3)), object), len(FILTERS) + 3
    )
    with ExitStack() as opened:
        stores = [opened.enter_context(open_stores(desk)) for desk in desks]
        embed = stores[0].vectors().embedder.embed_query
        vectors = {text: embed(text) for batch in (warming, edited, *batches) for text in batch}
        (small, large), exact = (Ours(each, vectors) for each in stores), Exact(stores[1].database)
        bare = Bare(desks[1].root / ".bare", stores[1].database, exact)

        def times(texts, filters):
            steps = [
                (*(partial(side.search, text, filters) for side in (small, large)), bare.prepared(text, vectors[text]))
                for text in texts
            ]
            return np.array([list(map(timed, each)) for each in steps]).T

        times(warming, Filters())
        for (name, filters), texts in zip({"": Filters(), **FILTERS}.items(), batches, strict=True):
            fewer, ours, theirs = times(texts, filters)
            work = f"Filtered to {name}" if name else f"Hybrid search of {sizes[1]:,} passages"
            yield within(f"{work}, median", np.median(ours), f"{sizes[0]:,} passages", np.median(fewer), 3)
            yield within("The same", np.median(ours), BARE, np.median(theirs), 2)
            if name:
                yield Row("The same, the first time", duration(ours[0]), "", "", "none", True)
            else:
                row = within("The same, 95th percentile", np.percentile(ours, 95), BARE, np.percentile(theirs, 95), 2)
                yield row._replace(aim="none")
            share = large.share_alike(texts, filters, exact)
            alike = f"{share:.1%} alike", f"{MIN_ALIKE:.0%}", share >= MIN_ALIKE
            yield Row("The same, top 10", "", "the same ranking from every vector", *alike)

        after_edits = []
        for text in edited[:EDITS]:
            store(desks[1], stores[1], f"inbox/library/p0/f0/{chance.randrange(sizes[1] // 2000)}.txt", chance)
            stores[1].vectors().index.sync()  # as the daemon does when it has embedded them
            after_edits.append(timed(partial(large.search, text, Filters())))
        yield Row("The first search after an edit, median", duration(np.median(after_edits)), "", "", "none", True)

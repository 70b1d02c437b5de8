"""Rank chunks by keyword, by meaning, or by a blend of both."""

import json
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from ..db.database import Database
from ..models.embedder import normalised
from .chunk_set import ChunkSet
from .collection import stored_vectors
from .filtering import passing_chunks
from .keywords import KeywordIndex, Postings, within
from .matching import Matcher
from .passages import Passage, Passages
from .query import Filters
from .spelling import Correction, Speller
from .vector_store import VectorStore

Mode = Literal["hybrid", "keyword", "semantic"]

MIN_POOL = 100
RESCORED = 30
FEEDBACK_HITS = 10
FEEDBACK_TEMPERATURE = 0.1
"""A hit that scores this much less than the best has 1/e of its weight, so a clear winner is not outvoted."""


class Weights(NamedTuple):
    """Both beside a weight of 1 for similarity in meaning."""

    keyword: float
    feedback: float


FOR_QUESTION = Weights(keyword=0.75, feedback=0.5)
FOR_PARAGRAPH = Weights(keyword=1.5, feedback=0)
"""Even a good hit has few of its words. It needs no others, and the best hit is often the paragraph itself."""


class Hit(NamedTuple):
    passage: Passage
    score: float
    copies: list[Passage]
    """Identical passages elsewhere, folded into this one."""


class Ranking(NamedTuple):
    hits: list[Hit]
    matcher: Matcher
    vector: np.ndarray | None
    """The query's."""
    text: str
    """What was searched for: the query, with its typing errors corrected."""
    corrections: list[Correction]
    any_word_matches: bool
    """Whether a passage that passes the filters holds any of the words."""

    def notices(self) -> list[str]:
        """What a person must know to judge the hits."""
        if changes := " and ".join(f"“{corrected}” instead of “{typed}”" for typed, corrected in self.corrections):
            return [f"Searched for {changes}."]
        if self.hits and self.text and not self.any_word_matches:
            return ["No word matched, so the search went by meaning alone."]
        return []


def rank(database: Database, store: VectorStore | None, text: str, filters: Filters, mode: Mode, limit: int) -> Ranking:
    """The best passages for `text`. `store` may be None in keyword mode."""
    with database.snapshot():
        languages = Passages(database).languages()
        among = passing_chunks(database, filters, languages)
        keywords = KeywordIndex(database)
        text, corrections = Speller(database, keywords, languages, among).correct(text)
        matcher = Matcher(keywords, text, languages)
        if not text:  # only filters were given, so list what passes them
            hits = _distinct_hits(database, dict.fromkeys(among or (), 0.0), limit)
            return Ranking(hits, matcher, None, text, [], any_word_matches=False)
        vector = store.embedder.embed_query(text) if store and mode != "keyword" else None
        matching = within(matcher.scores(), among)
        by_keyword = within(matching, ChunkSet.of(())) if mode == "semantic" else matching
        pool = max(MIN_POOL, 2 * limit)
        weights = FOR_PARAGRAPH if matcher.is_paragraph else FOR_QUESTION
        while True:
            scores, nearest = _best(by_keyword, pool), []
            if store and vector is not None and store.index.is_current:
                nearest = store.index.nearest(vector, pool, among)
                scores = _blend(database, store, vector, by_keyword, sorted({*scores, *nearest}), mode, weights)
            hits = _distinct_hits(database, scores, limit)
            if len(hits) == limit or max(len(by_keyword.chunk_ids), len(nearest)) < pool:
                return Ranking(hits, matcher, vector, text, corrections, len(matching.chunk_ids) > 0)
            pool *= 4  # copies of a few passages filled the pool


def _best(postings: Postings, limit: int) -> dict[int, float]:
    chunk_ids, scores = postings
    if len(scores) > limit:
        kept = scores >= np.partition(scores, -limit)[-limit]
        chunk_ids, scores = chunk_ids[kept], scores[kept]
    order = np.argsort(-scores, kind="stable")[:limit]  # so that ties at the cut always fall the same way
    return dict(zip(chunk_ids[order].tolist(), scores[order].tolist(), strict=True))


def _blend(
    database: Database,
    store: VectorStore,
    vector: np.ndarray,
    by_keyword: Postings,
    chunk_ids: list[int],
    mode: Mode,
    weights: Weights,
) -> dict[int, float]:
    """Both scores are absolute, not scaled to the best hit, so the half that has found little has little say."""
    index, calibrate = store.index, store.embedder.calibrate
    read = partial(stored_vectors, database) if mode == "semantic" else index.quantised_vectors
    embedded, vectors = read(chunk_ids)
    if not embedded:
        return _best(by_keyword, len(chunk_ids))
    if mode == "semantic":
        return dict(zip(embedded, (vectors @ vector).tolist(), strict=True))
    keyword = _scores_of(by_keyword, chunk_ids)
    rows = np.searchsorted(chunk_ids, embedded)
    top = np.argsort(-(calibrate(vectors @ vector) + weights.keyword * keyword[rows]))[:RESCORED]
    top_ids = [embedded[row] for row in top]
    # Reading a vector at full precision costs as much as all else that is done with it, so only these get theirs.
    present, exact = stored_vectors(database, top_ids)
    if present:
        vectors[np.searchsorted(embedded, present)] = exact
    near = calibrate(vectors @ vector)
    # A cut may have parted a passage from what it is about, so these are also read with their neighbours.
    near[top] = (near[top] + calibrate(_with_neighbours(database, store, top_ids, vectors[top]) @ vector)) / 2
    # Feedback: what resembles the best hits is likely to be relevant too, in whatever words.
    first = near + weights.keyword * keyword[rows]
    best = np.argsort(-first)[:FEEDBACK_HITS]
    votes = np.exp((first[best] - first[best[0]]) / FEEDBACK_TEMPERATURE)
    near = near + weights.feedback * calibrate(vectors @ (votes / votes.sum() @ vectors[best]))
    semantic = np.minimum(keyword, 1) * near.max()  # a chunk that is not embedded yet is judged by its words alone
    semantic[rows] = near
    scores = (semantic + weights.keyword * keyword) / (1 + weights.feedback + weights.keyword)
    return dict(zip(chunk_ids, scores.tolist(), strict=True))


def _with_neighbours(database: Database, store: VectorStore, chunk_ids: list[int], vectors: np.ndarray) -> np.ndarray:
    """For each chunk, the direction of its vector together with those before and after it in its section."""
    neighbours = Passages(database).neighbours(chunk_ids)
    beside = dict(zip(*store.index.quantised_vectors({other for _, other in neighbours}), strict=True))
    sums, rows = vectors.copy(), {chunk_id: row for row, chunk_id in enumerate(chunk_ids)}
    for chunk_id, other in neighbours:
        sums[rows[chunk_id]] += beside.get(other, 0)
    return normalised(sums)


def _scores_of(postings: Postings, chunk_ids: list[int]) -> np.ndarray:
    if not len(postings.chunk_ids):
        return np.zeros(len(chunk_ids))
    wanted = np.array(chunk_ids)
    places = np.minimum(postings.chunk_ids.searchsorted(wanted), len(postings.chunk_ids) - 1)
    return np.where(postings.chunk_ids[places] == wanted, postings.scores[places], 0.0)


def _distinct_hits(database: Database, scores: dict[int, float], limit: int) -> list[Hit]:
    """The best passages, with each identical text once."""
    ranked = sorted(sorted(scores), key=scores.__getitem__, reverse=True)
    alike: dict[bytes, list[int]] = {}
    for start in range(0, len(ranked), step := 2 * limit + 10):
        for chunk_id, text_hash in database.rows(
            "SELECT chunks.id, text_hash FROM json_each(?) CROSS JOIN chunks ON chunks.id = value ORDER BY key",
            (json.dumps(ranked[start : start + step]),),
        ):
            if text_hash in alike or len(alike) < limit:
                alike.setdefault(text_hash, []).append(chunk_id)
        if len(alike) == limit:
            break
    found = Passages(database).get(chunk_id for chunk_ids in alike.values() for chunk_id in chunk_ids)
    groups = ([found[chunk_id] for chunk_id in chunk_ids if chunk_id in found] for chunk_ids in alike.values())
    return [Hit(first, scores[first.id], copies) for first, *copies in filter(None, groups)]

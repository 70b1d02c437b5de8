"""Rank chunks by keyword, by meaning, or by a blend of both."""

from typing import Literal, NamedTuple

from ..database import Database
from .analyser import query_terms
from .filtering import passing_chunks
from .keywords import Keywords
from .meaning import Meaning
from .passages import Passage, Passages
from .query import Filters

Mode = Literal["hybrid", "keyword", "semantic"]

LEAST_POOL = 100
KEYWORD_SHARE = 0.5


class Hit(NamedTuple):
    passage: Passage
    score: float
    copies: list[Passage]
    """Identical passages elsewhere, folded into this one."""


def rank(database: Database, meaning: Meaning | None, text: str, filters: Filters, mode: Mode, limit: int) -> list[Hit]:
    """The best passages for `text`. `meaning` may be None in keyword mode."""
    vector = meaning.embedder.embed_query(text) if meaning and mode != "keyword" and text else None
    passages = Passages(database)
    with database.snapshot():
        languages = passages.languages()
        among = passing_chunks(database, filters, languages)
        if not text:  # only filters were given, so list what passes them
            return _fold(passages, dict.fromkeys(sorted(among or ()), 0.0), limit)
        words = query_terms(text, languages) if mode != "semantic" else []
        pool = max(LEAST_POOL, 2 * limit)
        while True:
            by_keyword = Keywords(database).search(words, pool, among)
            nearest = meaning.nearest(vector, pool, among) if meaning and vector is not None else []
            by_meaning = meaning.cosines(vector, {*nearest, *by_keyword}) if meaning and vector is not None else {}
            scores = _blend(by_keyword, by_meaning) if mode == "hybrid" else by_keyword or by_meaning
            hits = _fold(passages, scores, limit)
            if len(hits) == limit or max(len(by_keyword), len(nearest)) < pool:
                return hits
            pool *= 4  # copies of a few passages filled the pool


def _blend(by_keyword: dict[int, float], by_meaning: dict[int, float]) -> dict[int, float]:
    best_keyword = max(by_keyword.values(), default=1) or 1
    low, high = min(by_meaning.values(), default=0), max(by_meaning.values(), default=0)
    scores: dict[int, float] = {}
    for chunk_id in by_keyword.keys() | by_meaning.keys():
        keyword = by_keyword.get(chunk_id, 0) / best_keyword
        # A chunk that is not embedded yet is judged by its words alone.
        semantic = (by_meaning[chunk_id] - low) / max(high - low, 0.2) if chunk_id in by_meaning else keyword
        scores[chunk_id] = KEYWORD_SHARE * keyword + (1 - KEYWORD_SHARE) * semantic
    return scores


def _fold(passages: Passages, scores: dict[int, float], limit: int) -> list[Hit]:
    """The best passages, with each identical text once."""
    ranked = sorted(scores, key=lambda chunk_id: (-scores[chunk_id], chunk_id))
    hits: dict[tuple[str, str], Hit] = {}
    for start in range(0, len(ranked), step := 2 * limit + 10):
        batch = passages.get(ranked[start : start + step])
        for passage in filter(None, map(batch.get, ranked[start : start + step])):
            key = (passage.context, passage.content)
            if key in hits:
                hits[key].copies.append(passage)
            elif len(hits) < limit:
                hits[key] = Hit(passage, scores[passage.id], [])
        if len(hits) == limit:
            break
    return list(hits.values())

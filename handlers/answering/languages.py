"""The language of a query, and whether the cross-encoder knows it."""

from collections.abc import Sequence

from ...state.index.analyser import tokens
from ...state.index.passages import Passage
from ...state.index.reranking import Reranker
from ...state.index.stop_words import STOP_WORDS
from ..text.language import detect_language

ENGLISH_ONLY = "The cross-encoder (`model.reranker`) knows only English."


def query_language(text: str) -> str | None:
    """None where a few bare words do not tell."""
    if language := detect_language(text, ""):
        return language
    words = tokens(text)
    counts = {language: len(common.intersection(words)) for language, common in STOP_WORDS.items()}
    leaders = [language for language, count in counts.items() if count == max(counts.values())]
    return leaders[0] if len(leaders) == 1 else None


def can_judge(reranker: Reranker, query: str, passages: Sequence[Passage]) -> bool:
    """Whether it reads the query, the best passage, and most of the others."""
    languages = [passage.language for passage in passages]
    return reranker.reads(query_language(query) or "en", languages[0], max(languages, key=languages.count))

"""The language of a query."""

from ....state.index.analyser import tokens
from ....state.index.stop_words import STOP_WORDS
from ...text.language import detect_language


def query_language(text: str) -> str | None:
    """None where a few bare words do not tell."""
    if language := detect_language(text, ""):
        return language
    words = tokens(text)
    counts = {language: len(common.intersection(words)) for language, common in STOP_WORDS.items()}
    leaders = [language for language, count in counts.items() if count == max(counts.values())]
    return leaders[0] if len(leaders) == 1 else None

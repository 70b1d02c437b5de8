"""What part of speech a word can be, by the Hanover Tagger. A language's model is loaded when it is first needed."""

from functools import cache, lru_cache
from importlib import resources
from typing import Any, Literal

Model = Literal["en", "ger"]


@cache
def tagger(model: Model) -> Any:
    from HanTa.HanoverTagger import HanoverTagger

    # By its whole path, since a bare name is first looked for, and unpickled, in the working folder.
    return HanoverTagger(str(resources.files("HanTa") / f"morphmodel_{model}.pgz"))


@lru_cache(maxsize=8192)
def tags(word: str, model: Model) -> dict[str, float]:
    """With the logarithm of how often the word occurs as each, the likeliest first."""
    if not 0 < len(word) <= 45:
        return {}
    return {tag: float(score) for tag, score in tagger(model).tag_word(word, cutoff=7, casesensitive=model == "ger")}


def likeliest(word: str, model: Model) -> str:
    return next(iter(tags(word, model)), "")

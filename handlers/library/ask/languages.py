"""Whether the models can read what they are given: the language of a query, and those of the library."""

from functools import lru_cache
from typing import TYPE_CHECKING

from ....config.errors import DropdeskError
from ....config.settings import ENGLISH_MODEL, MULTILINGUAL_MODEL
from ....state.index.analyser import tokens
from ....state.index.stop_words import STOP_WORDS
from ....state.stores import Stores
from ...text.language import detect_language

if TYPE_CHECKING:
    from ....state.models.info import ModelInfo

MIN_FOREIGN_SHARE = 0.2


def query_language(text: str) -> str | None:
    """None where a few bare words do not tell."""
    if language := detect_language(text, ""):
        return language
    words = tokens(text)
    counts = {language: len(common.intersection(words)) for language, common in STOP_WORDS.items()}
    leaders = [language for language, count in counts.items() if count == max(counts.values())]
    return leaders[0] if len(leaders) == 1 else None


def model_warnings(stores: Stores) -> list[str]:
    """For `status`, which must stay quick, so no model is loaded."""
    counts = dict(map(tuple, stores.database.rows("SELECT language, count(*) FROM documents GROUP BY language")))
    total, settings = sum(counts.values()), stores.settings
    counts.pop("en", None)
    foreign = sum(counts.values())
    if not foreign or foreign < MIN_FOREIGN_SHARE * total or not _knows_only_english(stores):
        return []
    language = max(counts, key=counts.__getitem__)
    setting = (
        f'`model.embedding` to "{MULTILINGUAL_MODEL}"' if settings.model.embedding else f'`language` to "{language}"'
    )
    return [
        f"{foreign:,} of {total:,} documents are not in English (most are in `{language}`), but the model "
        f"{settings.embedding_model} knows only English, so they are found poorly by meaning. "
        f"Set {setting} in dropdesk.toml; the library is then embedded again."
    ]


def _knows_only_english(stores: Stores) -> bool:
    if (name := stores.settings.embedding_model) in (ENGLISH_MODEL, MULTILINGUAL_MODEL):
        return name == ENGLISH_MODEL
    from ....state.models import cache

    try:
        info = cache.cached_info(cache.resolve(name, stores.paths.root), "embedder")
    except DropdeskError:  # the daemon reports a missing model itself
        return False
    return info is not None and _has_english_vocabulary(info)


@lru_cache(maxsize=4)
def _has_english_vocabulary(info: "ModelInfo") -> bool:
    from ....state.index.stop_words import is_english_only

    return is_english_only(info.load_tokenizer())

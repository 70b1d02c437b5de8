"""Which strings are words of a language, by simplemma's dictionaries, and which are names."""

import contextlib
import threading
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from zlib import crc32

import numpy as np

from ...config.child_process import Child
from ...config.paths import cache_folder
from ..db.atomic_files import replacing
from .analyser import flatten

VERSION = 1
"""Part of the files' names: raise it with any change to what they hold."""
BATCH = 20_000
NAMES = "names"
"""In place of a language: pyspellchecker's English list, which unlike simplemma's has first names and surnames."""
_loading = threading.Lock()
_unsaved: dict[str, np.ndarray] = {}
"""By language. These outlive an unloading, since they could only be unpacked again."""


def listed(words: Sequence[str], languages: Iterable[str]) -> list[str]:
    """Those of the flattened words that one of the languages has. About one other string in 4,000 passes too."""
    hashes, found = _hashes(words), np.zeros(len(words), bool)
    for language in languages:
        if found.all():
            break
        with _loading:  # or each search that came meanwhile would unpack the dictionary too
            known = _word_list(language)
        if len(known):
            found |= known.take(known.searchsorted(hashes), mode="clip") == hashes
    return [words[place] for place in np.flatnonzero(found).tolist()]


def unload_word_lists() -> None:
    _word_list.cache_clear()


def _hashes(words: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(crc32, map(str.encode, words)), np.uint32)


@cache
def _word_list(language: str) -> np.ndarray:
    """Sorted hashes. A dictionary takes seconds to unpack, so that is done once, to a file that is then mapped."""
    path = cache_folder() / "words" / f"{language}-{VERSION}.npy"
    with contextlib.suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path, mmap_mode="r"))
    from filelock import FileLock

    if language not in _unsaved:
        with contextlib.closing(Child()) as child:  # which takes 100 MB with it that a daemon would not give back
            _unsaved[language] = child.call(_unpacked, language)
    hashes = _unsaved[language]
    with contextlib.suppress(OSError):  # another process is saving it, or the cache is read-only
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{path}.lock", timeout=0), replacing(path) as draft, draft.open("wb") as file:
            np.save(file, hashes)
        del _unsaved[language]
    return hashes


def _unpacked(language: str) -> np.ndarray:
    words, parts = iter(_dictionary(language)), [_hashes([])]
    while batch := " ".join(islice(words, BATCH)):
        parts.append(_hashes(flatten(batch).split()))
    return np.unique(np.concatenate(parts))


def _dictionary(language: str) -> Iterable[str]:
    from simplemma.strategies.dictionaries import StreamDictionaryFactory
    from spellchecker import SpellChecker

    if language == NAMES:
        return SpellChecker("en").word_frequency.keys()
    try:
        return StreamDictionaryFactory().get_dictionary({"no": "nb"}.get(language, language))
    except ValueError:  # it has none of this language
        return []

"""The terms of a document's chunks as the keyword index stores them. A worker can make these, without the stores."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import chain
from typing import NamedTuple

import numpy as np

from . import analyser

MENTION = np.dtype([("chunk_id", "<u4"), ("count", "<u2"), ("length", "<u2")])
KEY = np.dtype("<i8")
KEY_BITS = 52
"""A term is known by a hash. Among three million, the chance that any two share one is one in a thousand."""
_PLACE_BITS = 63 - KEY_BITS
MAX_RANGE = 1 << _PLACE_BITS
HEADING_WEIGHT = 2
_MOST = np.iinfo(np.uint16).max


class ChunkTerms(NamedTuple):
    content: bytes
    """The keys of its terms."""
    headings: bytes
    compounds: list[str]
    """Those among both."""


class RangeTerms(NamedTuple):
    """Of up to `MAX_RANGE` chunks in a row, which are numbered from 0 until they have ids."""

    chunks: int
    length: int
    compounded: int
    compound_length: int
    keys: bytes
    mentions: bytes
    compounds: str


def term_key(term: str) -> int:
    return int.from_bytes(keys_of([term])) >> 64 - KEY_BITS


def keys_of(terms: Iterable[str]) -> bytes:
    """With 64 bits for each, of which the first `KEY_BITS` count."""
    return b"".join([blake2b(term.encode(errors="replace"), digest_size=KEY.itemsize).digest() for term in terms])


def as_compound(term: str) -> str:
    """A compound is indexed once more, apart, since the words within it are weighed among compounds alone."""
    return f" {term}"


def chunk_terms(content: str, headings: str, language: str) -> ChunkTerms:
    key_of = _stretch_keys(language).__getitem__
    inner, outer = (b"".join(map(key_of, analyser.stretches(text))) for text in (content, headings))
    terms = analyser.text_terms(f"{content}\n{headings}", language) if language in analyser.COMPOUNDING else ()
    return ChunkTerms(inner, outer, analyser.compounds(terms, language))


def range_terms(chunks: Sequence[ChunkTerms]) -> RangeTerms:
    lengths = [(len(chunk.content) + len(chunk.headings)) // KEY.itemsize for chunk in chunks]
    keys, mentions = _counted([chunk.content + HEADING_WEIGHT * chunk.headings for chunk in chunks], lengths)
    letters = [max(len(" ".join(chunk.compounds)) - 2, 0) for chunk in chunks]
    if any(letters):
        more_keys, more = _counted([keys_of(map(as_compound, chunk.compounds)) for chunk in chunks], letters)
        keys, mentions = keys + more_keys, mentions + more
    compounds = vocabulary(chain.from_iterable(chunk.compounds for chunk in chunks))
    return RangeTerms(len(chunks), sum(lengths), sum(map(bool, letters)), sum(letters), keys, mentions, compounds)


def vocabulary(words: Iterable[str]) -> str:
    return "".join(f"{word} " for word in dict.fromkeys(words))


class _StretchKeys(dict[bytes, bytes]):
    def __init__(self, language: str) -> None:
        self._language = language

    def __missing__(self, stretch: bytes) -> bytes:
        keys = keys_of(analyser.stretch_terms(stretch, self._language))
        if len(self) >= analyser.MAX_CACHED:
            self.clear()
        if len(stretch) <= analyser.MAX_TERM_LENGTH:
            self[stretch] = keys
        return keys


_stretch_keys = lru_cache(maxsize=3)(_StretchKeys)


def _counted(keys: list[bytes], lengths: list[int]) -> tuple[bytes, bytes]:
    """The keys and the mentions, in the order of key and chunk."""
    places = np.arange(len(keys)).repeat([len(each) // KEY.itemsize for each in keys])
    pairs = (np.frombuffer(b"".join(keys), ">u8") >> 64 - KEY_BITS).astype(KEY) << _PLACE_BITS | places
    pairs, counts = np.unique(pairs, return_counts=True)
    places, mentions = pairs & MAX_RANGE - 1, np.empty(len(pairs), MENTION)
    mentions["chunk_id"], mentions["count"] = places, np.minimum(counts, _MOST)
    mentions["length"] = np.minimum(lengths, _MOST)[places]
    return (pairs >> _PLACE_BITS).tobytes(), mentions.tobytes()

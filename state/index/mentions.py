"""The terms of a document's chunks as the keyword index stores them. A worker can make these, without the stores."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from itertools import chain
from typing import NamedTuple

import numpy as np

MENTION = np.dtype([("chunk_id", "<u4"), ("count", "<u2"), ("length", "<u2")])
KEY = np.dtype("<i8")
KEY_BITS = 52
"""A term is known by a hash. Among three million, the chance that any two share one is one in a thousand."""
_PLACE_BITS = 63 - KEY_BITS
MAX_RANGE = 1 << _PLACE_BITS
HEADING_WEIGHT = 2
MAX_CACHED = 30_000
_MOST = np.iinfo(np.uint16).max


class ChunkTerms(NamedTuple):
    content: list[str]
    headings: list[str]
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
    return int.from_bytes(blake2b(term.encode(errors="replace"), digest_size=8).digest()) >> 64 - KEY_BITS


def as_compound(term: str) -> str:
    """A compound is indexed once more, apart, since the words within it are weighed among compounds alone."""
    return f" {term}"


class _Keys(dict[str, int]):
    def __missing__(self, term: str) -> int:
        if len(self) >= MAX_CACHED:
            self.clear()
        self[term] = key = term_key(term)
        return key


_key_of = _Keys().__getitem__


def range_terms(chunks: Sequence[ChunkTerms]) -> RangeTerms:
    lengths = [len(chunk.content) + len(chunk.headings) for chunk in chunks]
    keys, mentions = _counted([chunk.content + HEADING_WEIGHT * chunk.headings for chunk in chunks], lengths)
    letters = [max(len(" ".join(chunk.compounds)) - 2, 0) for chunk in chunks]
    if any(letters):
        more_keys, more = _counted([list(map(as_compound, chunk.compounds)) for chunk in chunks], letters)
        keys, mentions = keys + more_keys, mentions + more
    compounds = vocabulary(chain.from_iterable(chunk.compounds for chunk in chunks))
    return RangeTerms(len(chunks), sum(lengths), sum(map(bool, letters)), sum(letters), keys, mentions, compounds)


def vocabulary(words: Iterable[str]) -> str:
    return "".join(f"{word} " for word in dict.fromkeys(words))


def _counted(terms: list[list[str]], lengths: list[int]) -> tuple[bytes, bytes]:
    """The keys and the mentions, in the order of key and chunk."""
    sizes = list(map(len, terms))
    keys = np.fromiter(map(_key_of, chain.from_iterable(terms)), KEY, sum(sizes))
    pairs, counts = np.unique(keys << _PLACE_BITS | np.arange(len(terms)).repeat(sizes), return_counts=True)
    places, mentions = pairs & MAX_RANGE - 1, np.empty(len(pairs), MENTION)
    mentions["chunk_id"], mentions["count"] = places, np.minimum(counts, _MOST)
    mentions["length"] = np.minimum(lengths, _MOST)[places]
    return (pairs >> _PLACE_BITS).tobytes(), mentions.tobytes()

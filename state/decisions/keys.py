"""What a decision is known again by. It is kept when its file is deleted, so no text can be read from it."""

import hashlib
import string
import zlib
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

IsMinorEdit = Callable[[str, str], bool]
"""Whether a statement's words, before and after an edit, state the same decision."""
_SKETCH_SIZE = 128
_MIN_SHARED = 0.5


class Keys(NamedTuple):
    """Each is empty where it does not apply."""

    all: str = ""
    text: str = ""
    number: str = ""
    title: str = ""
    """Of a record."""
    file: str = ""
    """Set for a record that is its file's only decision."""
    length: int = 0
    """Of the statement's words."""
    date: str = ""
    project: str = ""
    document_title: str = ""
    sketch: str = ""
    """Of the whole document."""

    def differs_in(self, other: "Keys", kind: str) -> bool:
        one, another = getattr(self, kind), getattr(other, kind)
        return bool(one and another and one != another)

    def has_a_like_document(self, other: "Keys") -> bool:
        pairs = [pair for pair in zip(*map(bytes.fromhex, (self.sketch, other.sketch)), strict=False) if any(pair)]
        return bool(pairs) and sum(one == another for one, another in pairs) >= _MIN_SHARED * len(pairs)

    def is_typo_of(self, words: str, is_minor_edit: IsMinorEdit) -> bool:
        """Whether the statement was these words but for one typing error. Only its hash is left, so each is tried."""
        former = next((text for text in _mistyped(words, self.length) if key(text) == self.text), None)
        return former is not None and is_minor_edit(former, words)


def digest(*parts: object) -> bytes:
    return hashlib.sha256(ascii(parts).encode()).digest()[:12]


def key(value: object) -> str:
    return digest(value).hex() if value else ""


def sketch(words: str) -> str:
    """A MinHash of the pairs of words, at one byte a bin. Two agree about as far as the texts do."""
    least: dict[int, int] = {}
    for value in {zlib.crc32(f"{one} {other}".encode()) for one, other in pairwise(words.split())}:
        least[value % _SKETCH_SIZE] = min(value, least.get(value % _SKETCH_SIZE, value))
    return bytes(least[n] // _SKETCH_SIZE % 255 + 1 if n in least else 0 for n in range(_SKETCH_SIZE)).hex()


def _mistyped(text: str, length: int) -> Iterator[str]:
    """Every text of this length that is one keystroke from `text`."""
    keys = {*string.ascii_lowercase, *"äöüß", *text}
    for at in range(len(text) + 1):
        head, tail = text[:at], text[at:]
        if length == len(text) - 1:
            yield head + tail[1:]
        elif length == len(text) + 1:
            yield from (head + key + tail for key in keys)
        elif length == len(text):
            yield head + tail[1:2] + tail[:1] + tail[2:]
            yield from (head + key + tail[1:] for key in keys)

"""Rich Text as a tree of groups, control words and text."""

import re
from binascii import unhexlify
from collections.abc import Iterator
from typing import NamedTuple

from ....config.errors import ErrorType
from ...core.errors import FileFault

MAX_DEPTH = 200
_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|((?:\\'[0-9a-fA-F]{2}){1,1000})|([^\\{}]+)|([{}])|\\(.)", re.DOTALL
)
_SIGNS = {b"~": "\xa0", b"_": "-", b"-": "", b"|": "", b":": ""}


class Word(NamedTuple):
    name: str
    number: int | None = None


class Group(list["Group | Word | bytes | str"]):
    """Text is `bytes` where its font decides what it means, and `str` where the file gave it as Unicode."""

    is_optional = False
    """A reader that does not know its name is to skip it."""

    @property
    def name(self) -> str:
        return first.name if self and isinstance(first := self[0], Word) else ""

    def groups(self, *names: str) -> Iterator["Group"]:
        """The outermost groups within that have one of these names."""
        for item in self:
            if isinstance(item, Group):
                yield from [item] if item.name in names else item.groups(*names)

    def first(self, name: str) -> "Group":
        return next(self.groups(name), Group())

    def words(self) -> dict[str, int]:
        return {item.name: 1 if item.number is None else item.number for item in self if isinstance(item, Word)}

    def text(self, encoding: str) -> str:
        """Its own and that of the plain groups within."""
        parts: list[str] = []
        for item in self:
            if isinstance(item, Group):
                parts.append("" if item.is_optional else item.text(encoding))
            elif not isinstance(item, Word):
                parts.append(item if isinstance(item, str) else item.decode(encoding, "replace"))
        return "".join(parts)


def parse(data: bytes) -> Group:
    """Groups that a cut-off file leaves open end with it."""
    root = group = Group()
    outer: list[tuple[Group, int]] = []
    text = bytearray()  # The two bytes of one character can be a code and a letter, so neighbours are joined.
    position, stand_ins, to_skip = 0, 1, 0
    while token := _TOKEN.match(data, position):
        position = token.end()
        name, digits, codes, plain, brace, sign = token.groups()
        if codes or plain or sign in (b"\\", b"{", b"}"):
            found = unhexlify(codes.replace(b"\\'", b"")) if codes else sign or plain.translate(None, b"\r\n\0")
            text += found[to_skip:]
            to_skip = max(to_skip - len(found), 0)
            continue
        if text:
            group.append(bytes(text))
            text.clear()
        to_skip = 0
        if brace == b"{":
            if len(outer) >= MAX_DEPTH:
                cause = f"nests more than {MAX_DEPTH} levels deep"
                raise FileFault(ErrorType.PARSE_ERROR, cause, "Open it and save it again.")
            outer.append((group, stand_ins))
            group.append(group := Group())
        elif brace:
            group, stand_ins = outer.pop() if outer else (root, stand_ins)
        elif name == b"u" and digits:  # What follows stands in for it, for readers without Unicode.
            group.append(chr(code if 0xFFFF < (code := int(digits)) < 0x110000 else code % 0x10000))
            to_skip = stand_ins
        elif name == b"uc":
            stand_ins = max(int(digits or 1), 0)
        elif name == b"bin":
            position += max(int(digits or 0), 0)
        elif name:
            group.append(Word(name.decode(), int(digits) if digits else None))
        elif sign == b"*":
            group.is_optional |= not group
        elif sign in b"\r\n":
            group.append(Word("par"))
        else:
            group.append(_SIGNS.get(sign, ""))
    group += [bytes(text)] if text else []
    return root

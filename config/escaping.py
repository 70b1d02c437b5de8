"""Users' text on its way to a terminal, a Markdown file or a column that must be valid UTF-8."""

import os
import re

# Control characters move a terminal's cursor, and the bidirectional overrides reorder what follows them.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKUP = re.compile(r"([\\`*\[\]<>&|~]|(?<![^\W_])_|_(?![^\W_])|^#)")
# Without a bar, which would end a table's cell even within code.
_CODE_SPAN = re.compile(r"(?<![^ (])(`[^`|]+`)(?![^ .,;:)])")


def valid_name(path: str | os.PathLike[str]) -> str:
    """A path as valid Unicode: a byte that is not UTF-8 is spelt out, as in caf\\xe9.txt."""
    if isinstance(path, str) and path.isascii():
        return path
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def for_terminal(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if line.isprintable() else for_terminal(line)


def for_markdown(text: str) -> str:
    """One line that a Markdown viewer shows as it is."""
    return _MARKUP.sub(r"\\\1", one_line(text))


def message_for_markdown(message: str) -> str:
    """Likewise for one of our own messages, in which a command or setting between backticks stays code."""
    parts = _CODE_SPAN.split(one_line(message))
    return "".join(part if position % 2 else _MARKUP.sub(r"\\\1", part) for position, part in enumerate(parts))


_DOCUMENTS_WORDS = re.compile(r'(?<=").*(?=")|(?:(?<=letters/)|(?<=letter:)|(?<=print:))[\w-]+(?=-[0-9a-f]{8}\b)', re.S)


def without_words(message: str) -> str:
    """For a message that outlasts its file. A document's words stand in quotation marks, or name a letter's folder."""
    return _DOCUMENTS_WORDS.sub("…", message)

"""The heads of the evidence table's columns, as users type them."""

from collections.abc import Sequence

from ....config.errors import DropdeskError, ErrorType
from ....config.escaping import one_line
from .sanitising import sanitised

MAX_COLUMNS = 40
MAX_HEAD_CHARACTERS = 200


def column_key(head: str) -> str:
    """The same for "Sample size?" and "sample size"."""
    return " ".join(head.casefold().split()).rstrip("?:. ")


def checked_heads(typed: list[str]) -> list[str]:
    """Each once, on one line, and without the blank ones."""
    heads: dict[str, str] = {}
    for head in filter(None, (" ".join(sanitised(head).split()) for head in typed)):
        if len(head) > MAX_HEAD_CHARACTERS or not any(map(str.isalpha, head)):
            raise ValueError(f"“{head[:40]}” must be words, of at most {MAX_HEAD_CHARACTERS} characters")
        heads.setdefault(column_key(head), head)
    if len(heads) > MAX_COLUMNS:
        raise ValueError(f"there are {len(heads):,}, and the most is {MAX_COLUMNS}")
    return list(heads.values())


def column_named(heads: Sequence[str], name: str) -> str:
    """By its head, or by its number from 1."""
    known = {str(number): head for number, head in enumerate(heads, 1)} | {column_key(head): head for head in heads}
    if not (head := known.get(column_key(name))):
        there = f"It has: {', '.join(heads)}." if heads else "It has none yet."
        raise DropdeskError(f"The table has no column `{one_line(name)[:200]}`.", there, error_type=ErrorType.NOT_FOUND)
    return head

"""The databases and disciplines of `catalogue.toml`."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ..common.identifiers import folded


class Entry(NamedTuple):
    name: str
    url: str
    disciplines: list[str]
    free: bool = False
    service: str = ""
    dialect: str = "plain"
    aliases: tuple[str, ...] = ()


@cache
def _catalogue() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def disciplines() -> dict[str, dict[str, Any]]:
    return _catalogue()["disciplines"]


def entries() -> list[Entry]:
    return [Entry(name, **fields) for name, fields in _catalogue()["databases"].items()]


def look_up(name: str) -> Entry | None:
    """Also by a longer name that begins with a known one, such as "Web of Science Core Collection"."""
    known = {folded(each): entry for entry in entries() for each in (entry.name, *entry.aliases)}
    words = re.findall(r"\w+", name)
    starts = (folded("".join(words[:count])) for count in range(len(words), 0, -1))
    return next((known[start] for start in starts if start in known), None)

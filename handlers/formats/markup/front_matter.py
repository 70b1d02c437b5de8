"""The YAML or TOML block at the top of a note, however it is broken."""

import re
import tomllib
from contextlib import suppress
from typing import Any, NamedTuple

from ...text.decoding import storable
from .safe_yaml import YamlError, load_yaml

_ENTRY = re.compile(r"([^\W\d][\w .-]{0,40})[:=](.*)")
_ITEM = re.compile(r"\s*- (.*)")
_CLOSERS = {"---": ("---", "..."), "+++": ("+++",)}
_USUAL_KEYS = {"title", "date", "tags", "author", "status", "layout", "description", "aliases", "created", "updated"}


class FrontMatter(NamedTuple):
    length: int
    """How many lines it takes, fences included."""
    values: dict[str, str]
    """With lower-case keys."""
    warning: str = ""


def tags_in(values: dict[str, str]) -> list[str]:
    listed = values.get("tags") or values.get("tag") or values.get("keywords") or ""
    words = listed.split(",") if "," in listed or not listed.startswith("#") else listed.split()
    return list(dict.fromkeys(tag for word in words if (tag := word.strip("#[]\"' "))))


def parse_front_matter(lines: list[str]) -> FrontMatter:
    opening = next((number for number, line in enumerate(lines[:4]) if line.strip()), 0)
    fence = lines[opening].strip()
    if fence not in _CLOSERS:
        return FrontMatter(0, {})
    first = opening + 1
    closing = next((n for n in range(first, len(lines)) if lines[n].rstrip() in _CLOSERS[fence]), None)
    if closing is not None and not _runs_into_body(inner := lines[first:closing]):
        if (values := _strictly("\n".join(inner), fence)) is not None:
            is_list = re.search(r"^title: *(?:\[|\n\s*- )", "\n".join(inner), re.MULTILINE)
            warning = "The title in its front matter is a list, and was joined." if is_list else ""
            return FrontMatter(closing + 1, values, warning)
        if not any(_ENTRY.match(line) for line in inner):
            return FrontMatter(0, {})  # Text between two rules.
        return FrontMatter(closing + 1, _leniently(inner), "Its front matter is not valid, and was read line by line.")
    stop = first
    while stop < len(lines) and (_ENTRY.match(lines[stop]) or (stop > first and _continues(lines[stop]))):
        stop += 1
    values = _leniently(lines[first:stop])
    if not values.keys() & _USUAL_KEYS and not (values and lines[first][0].islower()):
        return FrontMatter(0, {})
    return FrontMatter(stop, values, f"Its front matter is not closed with {fence}, and was read up to line {stop}.")


def _continues(line: str) -> bool:
    return bool(line.strip()) and (line[0] in " \t" or line.startswith("- "))


def _runs_into_body(inner: list[str]) -> bool:
    """Whether the fence that seems to close the block is really a rule further down in the text."""
    after_blank = False
    for line in inner:
        if not line.strip():
            after_blank = True
        elif after_blank and not (_ENTRY.match(line) or _continues(line) or line[0] in "#[]{}\"'"):
            return True
    # A comment is followed by the entry that it explains; a heading by an empty line or a list.
    last = max((number for number, line in enumerate(inner) if _ENTRY.match(line)), default=-1)
    rest = inner[last + 1 :]
    return bool(rest) and not rest[0].strip() and any(line.startswith(("- ", "## ")) for line in rest)


def _strictly(text: str, fence: str) -> dict[str, str] | None:
    with suppress(YamlError, ValueError, RecursionError):  # TOML's dotted keys nest without a bound.
        data = tomllib.loads(text) if fence == "+++" else load_yaml(text)
        if isinstance(data, dict):
            return {as_text(key).lower(): as_text(value) for key, value in data.items()}
    return None if text.strip() else {}


def _leniently(lines: list[str]) -> dict[str, str]:
    parts: dict[str, list[str]] = {}
    current: list[str] = []
    for line in lines:
        if entry := _ENTRY.match(line):
            current = parts[entry[1].strip().lower()] = [entry[2]]
        elif item := _ITEM.match(line):
            current.append(item[1])
    return {key: ", ".join(filter(None, (part.strip(" \t\"'[]") for part in found))) for key, found in parts.items()}


def as_text(value: Any) -> str:
    """A value of any shape on one line."""
    if isinstance(value, dict):
        return ", ".join(": ".join(filter(None, map(as_text, entry))) for entry in value.items())
    if isinstance(value, list):
        return ", ".join(filter(None, map(as_text, value)))
    return "" if value is None else " ".join(storable(str(value)).split())

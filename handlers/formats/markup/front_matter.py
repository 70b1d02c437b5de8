"""The YAML or TOML block at the top of a note, however it is broken."""

import re
import tomllib
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from ...text.decoding import storable
from .safe_yaml import Placed, YamlError, load_yaml

_ENTRY = re.compile(r"([^\W\d][\w .-]{0,40})[:=](.*)")
_TOML_KEY = re.compile(r'\s*\[*"?([\w-]+)"?\s*[=.\]]')
_CLOSERS = {"---": ("---", "..."), "+++": ("+++",)}
_USUAL_KEYS = {"title", "date", "tags", "author", "status", "layout", "description", "aliases", "created", "updated"}


class FrontMatter(NamedTuple):
    length: int
    """How many lines it takes, fences included."""
    fields: dict[str, Any]
    first_line: int = 0
    """The line of the file, counted from 1, from which the fields' places count."""
    warning: str = ""

    @property
    def values(self) -> dict[str, str]:
        """Each on one line, with lower-case keys."""
        return {as_text(key).lower(): as_text(value) for key, value in self.fields.items()}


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
        if (fields := _strictly(inner, fence)) is not None:
            is_list = re.search(r"^title: *(?:\[|\n\s*- )", "\n".join(inner), re.MULTILINE)
            warning = "The title in its front matter is a list, and was joined." if is_list else ""
            return FrontMatter(closing + 1, fields, first + 1, warning)
        if not any(_ENTRY.match(line) for line in inner):
            return FrontMatter(0, {})  # Text between two rules.
        warning = "Its front matter is not valid, and was read line by line."
        return FrontMatter(closing + 1, _leniently(inner), first + 1, warning)
    stop = first
    while stop < len(lines) and (_ENTRY.match(lines[stop]) or (stop > first and _continues(lines[stop]))):
        stop += 1
    warning = f"Its front matter is not closed with {fence}, and was read up to line {stop}."
    front = FrontMatter(stop, _leniently(lines[first:stop]), first + 1, warning)
    is_meant = front.values.keys() & _USUAL_KEYS or (front.fields and lines[first][0].islower())
    return front if is_meant else FrontMatter(0, {})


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


def _strictly(lines: list[str], fence: str) -> dict[str, Any] | None:
    text = "\n".join(lines)
    with suppress(YamlError, ValueError, RecursionError):  # TOML's dotted keys nest without a bound.
        data = _toml(lines) if fence == "+++" else load_yaml(text, with_places=True)
        if isinstance(data, dict):
            as_text(data)  # Fails here, if at all, on what nests too deeply.
            return data
    return None if text.strip() else {}


def _toml(lines: list[str]) -> dict[str, Any]:
    """Its parser tells no places, so a field is placed from its key up to the next one."""
    data = tomllib.loads("\n".join(lines))
    starts: dict[str, int] = {}
    for number, line in enumerate(lines):
        if (key := _TOML_KEY.match(line)) and key[1] in data:
            starts.setdefault(key[1], number)
    ends = dict(pairwise([*starts.values(), len(lines)]))
    return {Placed.at(key, at := starts.get(key, 0), ends.get(at, 0) - 1): value for key, value in data.items()}


def _leniently(lines: list[str]) -> dict[str, Any]:
    fields: dict[str, list[Placed]] = {}
    current: list[Placed] = []
    for number, line in enumerate(lines):
        if entry := _ENTRY.match(line.lstrip("\t")):
            current = fields[Placed.at(entry[1].strip(), number, number)] = []
        words = entry[2] if entry else line.strip().removeprefix("- ")
        if (words := words.strip(" \t\"'[]")) not in ("", "|", ">", "|-", ">-") and not line.startswith("#"):
            current.append(Placed.at(words, number, number))
    return {key: found[0] if len(found) == 1 else found for key, found in fields.items()}


def as_text(value: Any) -> str:
    """A value of any shape on one line."""
    if isinstance(value, dict):
        return ", ".join(": ".join(filter(None, map(as_text, entry))) for entry in value.items())
    if isinstance(value, list):
        return ", ".join(filter(None, map(as_text, value)))
    return "" if value is None else " ".join(storable(str(value)).split())

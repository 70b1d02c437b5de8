"""YAML as plain strings, lists and dicts, with bounds on what aliases and nesting may grow to."""

from typing import Any

import yaml

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MAX_DEPTH = 50
_MAX_GROWTH = 20


class YamlError(Exception):
    """The message completes "recipe.yaml …" and quotes nothing from the file."""


class Placed(str):
    """A scalar that knows its first and last line, counted from 0."""

    lines: tuple[int, int]

    @classmethod
    def at(cls, text: str, first: int, last: int) -> "Placed":
        placed = cls(text)
        placed.lines = first, max(first, last)
        return placed


def load_yaml(text: str, with_places: bool = False) -> Any:
    """The first document. Scalars stay as typed, so "no" is not False and "1:30" is not 90; null is None."""
    try:
        return _build(text, with_places)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise YamlError(f"is not valid at line {mark.line + 1}" if mark else "is not valid") from None
    except UnicodeError:
        raise YamlError("is not valid") from None


def _build(text: str, with_places: bool) -> Any:
    # Built from events, because libyaml's composer recurses without a bound and aliases must be weighed as they come.
    anchors: dict[str, tuple[Any, int]] = {}
    unclosed: list[tuple[Any, list[Any], int]] = []
    size = 0
    for event in yaml.parse(text, Loader=_Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event, [], size))
            size += 1
            if len(unclosed) > _MAX_DEPTH:
                raise YamlError(f"nests more than {_MAX_DEPTH} levels deep")
            continue
        before, anchor = size, None
        if isinstance(event, yaml.ScalarEvent):
            is_null = not event.style and event.value in ("", "~", "null")
            value, anchor = None if is_null else _placed(event, text) if with_places else event.value, event.anchor
            size += len(event.value) + 1
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise YamlError("has a * that names no anchor")
            value, weight = anchors[event.anchor]
            size += weight
            if size > 10_000 + _MAX_GROWTH * len(text):
                raise YamlError(f"grows to more than {_MAX_GROWTH} times its size through aliases")
        elif isinstance(event, yaml.CollectionEndEvent):
            start, items, before = unclosed.pop()
            value, anchor = _mapping(items) if isinstance(start, yaml.MappingStartEvent) else items, start.anchor
        else:
            continue
        if not unclosed:
            return value
        if anchor:
            anchors[anchor] = (value, size - before)
        unclosed[-1][1].append(value)
    return None


def _placed(event: Any, text: str) -> Placed:
    first, last = event.start_mark.line, event.end_mark.line
    if event.style in ("|", ">"):  # It starts below its sign, and takes in the empty lines after it.
        typed = text[event.start_mark.index : event.end_mark.index]
        return Placed.at(event.value, first + 1, first + typed.rstrip().count("\n"))
    return Placed.at(event.value, first, last)


def _mapping(items: list[Any]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        if key == "<<" and isinstance(value, dict):
            mapping = value | mapping
        else:
            mapping[key if isinstance(key, str) else ""] = value
    return mapping

"""Recipes (.recipe.yaml, .recipe.json). Every key is optional, and unknown ones become sections too."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ....config.errors import ErrorType
from ...core.errors import FileFault
from ...core.source import Source
from ...text.decoding import decode, storable
from ...text.document import Document, Kind, TextBuilder
from .fields import item_text
from .front_matter import as_text, tags_in
from .safe_yaml import YamlError, load_yaml

_METADATA = ("prep_time", "cook_time", "total_time", "servings", "difficulty", "cuisine")
_ORDER = ("description", "metadata", "ingredients", "instructions", "notes")
# What comes along when a recipe is copied from a chat or a web page: fences, // comments, no-break spaces.
_PASTED = re.compile(r"^```\w*$|^[ \t]*//.*|^\xa0+|(?<=[:-])\xa0", re.MULTILINE)
_OTHER_NAMES = {"title": "name", "steps": "instructions", "directions": "instructions"}


def read(source: Source) -> Document:
    text, warnings = decode(source.path.read_bytes())
    recipe = _parse(text)
    for other, usual in _OTHER_NAMES.items():
        if other in recipe and usual not in recipe:
            recipe[usual] = recipe.pop(other)
    name = as_text(recipe.pop("name", None))
    fields = {key: as_text(value) for key, value in recipe.items() if key not in _ORDER}
    details = {_label(key): recipe.pop(key) for key in _METADATA if key in recipe}
    lines = [as_text({label: value}) for label, value in details.items() if as_text(value)]
    recipe["metadata"] = [*lines, recipe.get("metadata")]
    keys = [key for key in dict.fromkeys([*_ORDER, *recipe]) if as_text(recipe.get(key))]

    builder = TextBuilder()
    place = {"section": keys[0] if keys else "description"}
    builder.add(name, Kind.HEADING if keys else Kind.PARAGRAPH, "section", place, 1 if keys else 0)
    for key in keys:
        place = {"section": key}
        if key not in ("description", "metadata"):
            builder.add(_label(key), Kind.HEADING, "section", place, 2)
        for words, kind in _entries(recipe[key], is_numbered=key == "instructions"):
            builder.add(storable(words), kind, "section", place)
    return builder.document("recipe", title=name, tags=tags_in(fields), front_matter=fields, warnings=warnings)


def _parse(text: str) -> dict[str, Any]:
    text = _PASTED.sub(lambda found: " " * len(found[0]), text)
    try:
        try:
            data = json.loads(text, parse_float=str, parse_int=str, strict=False)
        except (ValueError, RecursionError):
            # YAML also takes JSON as people type it, with single quotes or a comma too many.
            data = load_yaml(text.expandtabs(2))
    except YamlError as error:
        raise FileFault(ErrorType.PARSE_ERROR, str(error), "Correct it and save it again.") from None
    if data is not None and not isinstance(data, dict):
        advice = "Give it keys such as name, ingredients and instructions."
        raise FileFault(ErrorType.PARSE_ERROR, "is not a recipe", advice)
    return {"_".join(storable(key).lower().split()): value for key, value in (data or {}).items()}


def _label(key: str) -> str:
    return key.replace("_", " ").capitalize()


def _entries(value: Any, is_numbered: bool) -> Iterator[tuple[str, Kind]]:
    if isinstance(value, list):
        for number, words in enumerate(filter(None, map(item_text, value)), 1):
            yield f"{number}. {words}" if is_numbered else words, Kind.LIST_ITEM
    elif isinstance(value, dict):
        for key, inner in value.items():
            if isinstance(inner, list):  # A group, such as "dough" or "filling".
                yield f"{key}:", Kind.PARAGRAPH
                yield from _entries(inner, is_numbered)
            else:
                yield as_text({key: inner}), Kind.LIST_ITEM
    else:
        yield str(value), Kind.PARAGRAPH

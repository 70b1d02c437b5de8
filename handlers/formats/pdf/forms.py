"""What was filled into a form or typed onto a page, put beside the label that it answers."""

import math
from typing import Any, NamedTuple

from ..common.faults import suppress_damage
from ..layout.characters import clean
from ..layout.model import Frame, Line, Page

HIDDEN = 0b100010  # flags of an annotation: hidden, or not shown on screen
_PASSWORD, _PUSH_BUTTON = 1 << 13, 1 << 16  # flags of a field
_TICKED, _UNTICKED = "☒", "☐"


class Entry(NamedTuple):
    value: str
    name: str
    box: tuple[float, ...]


def entries_of(page: Any) -> list[Entry]:
    """From a page of pypdf."""
    entries = []
    for reference in page.annotations or ():
        with suppress_damage():
            annotation = reference.get_object()
            if not int(annotation.get("/F", 0)) & HIDDEN and (value := _value(annotation)):
                box = tuple(float(side) for side in annotation["/Rect"])
                if len(box) == 4 and math.isfinite(sum(box)):
                    entries.append(Entry(value, _name(annotation), box))
    return entries


def fill_in(page: Page, frame: Frame, entries: list[Entry]) -> None:
    if not page.layers:
        page.layers.append(frame.layer([], 0))
    layer = page.layers[0]
    printed = list(layer.lines)
    beside: dict[int, list[Line]] = {}
    for entry in entries:
        (x0, y0), (x1, y1) = (frame.upright(entry.box[i], entry.box[i + 1], layer.turns) for i in (0, 2))
        left, right, top, bottom = min(x0, x1), max(x0, x1), min(y0, y1), max(y0, y1)
        level = [line for line in printed if top < line.base - 0.3 * line.size < min(bottom + 2, top + 30)]
        before = max((line for line in level if line.left < left), key=lambda line: line.left, default=None)
        after = min((line for line in level if line.left >= left), key=lambda line: line.left, default=None)
        if entry.value in (_TICKED, _UNTICKED) and after and after.left - right < 3 * after.size:
            after.text, after.left = f"{entry.value} {after.text}", left
        elif before:
            start = max(left, before.right + 0.2 * before.size)
            end = min(max(right, start), start + 0.5 * before.size * len(entry.value))
            beside.setdefault(id(before), []).append(Line(entry.value, start, end, before.base, before.size))
        elif entry.value != _UNTICKED:
            above = [line for line in printed if line.base <= top + 2 and line.left < right and line.right > left]
            label = max(above, key=lambda line: line.base, default=None)
            named = entry.name and (label is None or top - label.base > 2 * label.size)
            text = f"{entry.name}: {entry.value}" if named else entry.value
            size = label.size if label else 10
            beside.setdefault(id(label), []).append(Line(text, left, right, top + size, min(size, 10)))
    layer.lines = beside.get(id(None), [])
    for line in printed:
        layer.lines += [line, *sorted(beside.get(id(line), []), key=lambda value: (value.base, value.left))]


def _name(annotation: Any) -> str:
    """Of a field that shows text. A typed note has its author in that place."""
    if annotation["/Subtype"] != "/Widget" or "/DA" not in annotation:
        return ""
    return clean(str(_inherited(annotation, "/TU") or _inherited(annotation, "/T") or ""))


def _value(annotation: Any) -> str:
    if annotation["/Subtype"] == "/FreeText":
        return clean(str(annotation["/Contents"]))
    if annotation["/Subtype"] != "/Widget":
        return ""
    kind, value, flags = (_inherited(annotation, key) for key in ("/FT", "/V", "/Ff"))
    if int(flags or 0) & (_PASSWORD | _PUSH_BUTTON) or kind == "/Sig":
        return ""
    if kind == "/Btn":
        return _UNTICKED if annotation.get("/AS", value or "/Off") == "/Off" else _TICKED
    if hasattr(value, "get_data"):
        from pypdf.generic import create_string_object

        value = create_string_object(value.get_data())  # type: ignore[union-attr]
    # A choice stores a code, and shows the text that its options pair with it.
    options = [option.get_object() for option in _inherited(annotation, "/Opt") or ()]
    shown = {str(option[0]): str(option[1]) for option in options if isinstance(option, list)}
    values = [one.get_object() for one in value] if isinstance(value, list) else [value]
    return clean(", ".join(shown.get(one, one) for one in values if isinstance(one, str)))


def _inherited(field: Any, key: str) -> Any:
    for _ in range(32):  # parents may form a loop
        if key in field:
            return field[key]
        if "/Parent" not in field:
            break
        field = field["/Parent"]
    return None

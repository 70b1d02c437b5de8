"""The numbers and letters that a browser puts before the items of a list."""

import re
from collections.abc import Iterator

from ..common.numerals import spell_number
from .html_tree import Node

LISTS = ("ol", "ul", "menu")

_TYPES = {"1": "decimal", "a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_FORMS = {"decimal": "decimal", "decimal-leading-zero": "decimalZero", "lower-greek": "lowerGreek"}
_FORMS |= {f"{case}-{name}": f"{case}Letter" for case in ("lower", "upper") for name in ("alpha", "latin")}
_FORMS |= {f"{case}-roman": f"{case}Roman" for case in ("lower", "upper")}
_FORMS |= dict.fromkeys(("none", "disc", "circle", "square"), "")
_GREEK = "αβγδεζηθικλμνξοπρστυφχψω"
_INTEGER = re.compile(r"\s*([-+]?\d{1,9})")
_COUNTER = re.compile(r"([a-z_][\w-]*)(?:\s+(-?\d{1,9}))?")
_CONTENT = re.compile(
    r""""([^"]*)"|'([^']*)'|counter(s?)\(\s*([\w-]+)\s*(?:,\s*["']([^"']*)["']\s*)?(?:,\s*([\w-]+)\s*)?\)"""
)
_ESCAPE = re.compile(r"\\([0-9a-fA-F]{1,6}) ?")


def assign_labels(root: Node) -> None:
    _label_within(root, {})


def _label_within(parent: Node, outer: dict[str, list[list[int]]]) -> None:
    """`outer` has the CSS counters in scope: for each name, one value for each level of nesting."""
    if parent.tag in LISTS:
        _number_items(parent)
    counters = outer
    for node in parent.children:
        if isinstance(node, str):
            continue
        within = counters
        if style := node.style:
            for name, value in _COUNTER.findall(style.get("counter-reset", "")):
                within = within | {name: [*outer.get(name, ()), [int(value or 0)]]}
            for name, step in _COUNTER.findall(style.get("counter-increment", "")):
                if name not in within:
                    within = within | {name: [[0]]}
                within[name][-1][0] += int(step or 1)
            if "counter" in style.get("content", "") and node.tag not in ("code", "span", "pre", "a"):
                node.label = _generated(style["content"], within) or node.label
            # A counter goes on through the element's later siblings, unless it is nested in one of its own name.
            if within is not counters:
                counters = within | {name: outer[name] for name in outer if node.tag in LISTS}
        if node.children:
            _label_within(node, within)


def _number_items(parent: Node) -> None:
    items = list(_items(parent))
    step = -1 if "reversed" in parent.attributes else 1
    count = _integer(parent.attributes.get("start"), len(items) if step < 0 else 1)
    usual = _form(parent, "decimal" if parent.tag == "ol" else "")
    for item in items:
        count = _integer(item.attributes.get("value"), count)
        if form := _form(item, usual):
            item.label = f"{_spelled(count, form)}."
        count += step


def _items(node: Node) -> Iterator[Node]:
    for child in node.children:
        if isinstance(child, Node) and child.tag not in LISTS:
            if child.tag == "li":
                yield child
            yield from _items(child)  # A parser may put an unclosed item within the one before it.


def _form(node: Node, otherwise: str) -> str:
    words = [word for word in node.style.get("list-style", "").split() if word in _FORMS]
    if words:
        return max(map(_FORMS.__getitem__, words))  # In "none decimal", the "none" is the picture.
    return _TYPES.get(node.attributes.get("type", ""), otherwise)


def _generated(content: str, counters: dict[str, list[list[int]]]) -> str:
    label = ""
    for double, single, is_nested, name, separator, form in _CONTENT.findall(content[:300]):
        if name and name.lower() not in counters:
            return ""
        values = counters[name.lower()][0 if is_nested else -1 :] if name else []
        label += double + single + separator.join(_spelled(value, _FORMS.get(form) or "decimal") for (value,) in values)
    return _ESCAPE.sub(lambda found: chr(min(int(found[1], 16), 0xD7FF)), label).strip()


def _spelled(count: int, form: str) -> str:
    if form == "lowerGreek" and 0 < count <= len(_GREEK):
        return _GREEK[count - 1]
    if form.endswith("Letter") and count > 26:  # Browsers go on with aa, ab; word processors with aa, bb.
        return _spelled((count - 1) // 26, form) + spell_number((count - 1) % 26 + 1, form)
    return spell_number(count, form)


def _integer(text: str | None, otherwise: int) -> int:
    return int(found[1]) if text and (found := _INTEGER.match(text)) else otherwise

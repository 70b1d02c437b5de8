"""The little of CSS that changes what a text says: raised and struck-out words, symbol fonts and list labels."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

MAX_RULES_PER_NAME = 200
MAX_SELECTOR_PARTS = 8

Style = dict[str, str]

_DECLARATION = re.compile(
    r"(?:^|;)\s*(vertical-align|text-decoration(?:-line)?|font(?:-family|-size|-variant-position)?|list-style(?:-type)?"
    r"""|position|top|bottom|content|counter-(?:reset|increment))\s*:((?:[^;"']|"[^"]*"|'[^']*')*+)""",
    re.IGNORECASE,
)
_SHORT_NAMES = {"text-decoration-line": "text-decoration", "list-style-type": "list-style"}
_SHORT_NAMES |= {"font-variant-position": "vertical-align"}
_FONT = re.compile(r"([\d.]+(?:[a-z]+|%))(?:\s*/\s*\S+)?\s+(.+)")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->|<!\[CDATA\[|\]\]>", re.DOTALL)
_BRACE = re.compile(r"([^{}]*+)([{}]|\Z)")
_OTHER_MEDIUM = re.compile(r"@(?!media|supports|layer)|@media(?!.*\b(?:screen|all)\b).*\bprint\b|@media.*max-")
_LABEL = re.compile(r"::?(?:before|marker)$")
_SIMPLE = re.compile(r"""([.#]?)([\w-]+)|\[([\w:|\\-]+)(?:(~?=)["']?([^\]"']*)["']?(?:\ [is])?)?\]|\*|:link""")
_COMPOUND = re.compile(r"(>?)\s*((?:[^\s>\[]|\[[^\]]*\])+)")


class Element(Protocol):
    @property
    def tag(self) -> str: ...
    @property
    def attributes(self) -> Mapping[str, str]: ...


class _Compound(NamedTuple):
    tag: str
    tests: list[tuple[str, str, str]]
    """Each an attribute, an operator and a value."""
    is_child: bool

    def matches(self, element: Element) -> bool:
        if self.tag and self.tag != element.tag:
            return False
        for name, operator, wanted in self.tests:
            value = element.attributes.get(name)
            if value is None or (operator and wanted not in (value.split() if operator == "~=" else [value])):
                return False
        return True


class _Rule(NamedTuple):
    weight: tuple[int, int, int, int]
    parts: list[_Compound]
    style: Style


def declarations(text: str) -> Style:
    style: Style = {}
    for name, value in _DECLARATION.findall(text):
        name, value = name.lower(), value.partition("!")[0].strip()
        if name != "font":
            style[_SHORT_NAMES.get(name, name)] = value if name == "content" else value.lower()
        elif font := _FONT.search(value[:200].lower()):
            style["font-size"], style["font-family"] = font.groups()
    return style


class StyleSheet:
    """Rules whose selectors name tags, classes, ids and attributes, of an element and those around it."""

    def __init__(self, text: str) -> None:
        self._rules: dict[str, list[_Rule]] = {}
        for order, (selectors, body) in enumerate(_rules_in(text)):
            if style := declarations(body):
                for selector in selectors.split(","):
                    self._add(selector.strip(), style, order)

    def style_of(self, path: Sequence[Element]) -> Style:
        """What is declared for the last of these elements, each of which lies within the one before."""
        element, style = path[-1], {}
        get = element.attributes.get
        if self._rules:
            names = ["", element.tag, f"id {get('id')}", *(f"class {name}" for name in get("class", "").split())]
            for rule in sorted(
                (rule for name in names for rule in self._rules.get(name, ())), key=lambda rule: rule[0]
            ):
                if _matches(rule.parts, path):
                    style |= rule.style
        return style | declarations(inline) if (inline := get("style")) else style

    def _add(self, selector: str, style: Style, order: int) -> None:
        if _LABEL.search(selector):
            selector = _LABEL.sub("", selector)
            style = {name: value for name, value in style.items() if name.startswith(("content", "counter"))}
        else:
            style = {name: value for name, value in style.items() if name != "content"}
        parts = [_compound(text, bool(child)) for child, text in _COMPOUND.findall(selector[:500])]
        known = [part for part in parts if part]
        if not 0 < len(parts) == len(known) <= MAX_SELECTOR_PARTS:
            return
        tests = [name for part in known for name, _, _ in part.tests]
        if not tests and "none" in style.get("list-style", ""):
            # A reset, which a sheet that is not at hand undoes for the lists in the text.
            style = {name: value for name, value in style.items() if name != "list-style"}
        last = known[-1]
        name = next((f"{name} {value}" for name, _, value in last.tests if value and name in ("id", "class")), last.tag)
        if style and len(rules := self._rules.setdefault(name, [])) < MAX_RULES_PER_NAME:
            weight = tests.count("id"), len(tests), sum(bool(part.tag) for part in known), order
            rules.append(_Rule(weight, known, style))


def _rules_in(text: str) -> Iterator[tuple[str, str]]:
    unclosed: list[tuple[str, bool]] = []
    for found in _BRACE.finditer(_COMMENT.sub(" ", text)):
        if found[2] == "{":
            head = found[1].rpartition(";")[2].strip()
            outer, applies = unclosed[-1] if unclosed else ("@", True)
            unclosed.append((head, applies and outer.startswith("@") and not _OTHER_MEDIUM.match(head[:200])))
        elif unclosed:
            head, applies = unclosed.pop()
            if applies and not head.startswith("@"):
                yield head, found[1]


def _compound(text: str, is_child: bool) -> _Compound | None:
    if _SIMPLE.sub("", text):
        return None
    tag, tests = "", []
    for mark, name, attribute, operator, value in _SIMPLE.findall(text):
        if attribute:
            tests.append((attribute.lower().replace("|", ":").replace("\\", ""), operator, value))
        elif mark:
            tests.append(("class" if mark == "." else "id", "~=", name))
        else:
            tag = name.lower() or tag
    return _Compound(tag, tests, is_child)


def _matches(parts: list[_Compound], path: Sequence[Element]) -> bool:
    if not parts[-1].matches(path[-1]):
        return False
    places = [len(path) - 1]
    for part, inner in zip(parts[-2::-1], parts[:0:-1], strict=True):
        around = [place - 1 for place in places if place] if inner.is_child else range(max(places))
        if not (places := [place for place in around if part.matches(path[place])]):
            return False
    return True

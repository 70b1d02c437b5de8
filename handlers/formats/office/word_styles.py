"""What Word's styles and numbering make of a paragraph: its kind, and the number that is shown before it."""

import re
from collections.abc import Callable
from functools import cache

from ...text.document import Kind
from ..common.zip_package import Element, ancestry, attribute, number

# Built-in styles keep their English names in every language version; ids are what other writers leave.
_HEADING = re.compile(r"(?:heading|berschrift|überschrift) ?([1-9])$")
_KINDS = (
    (re.compile(r"caption|beschriftung"), Kind.CAPTION),
    (re.compile(r"bibliograph|literaturverzeichnis"), Kind.REFERENCE),
    (re.compile(r"\bcode\b|sourcecode|preformatted|^macro"), Kind.CODE),
    (re.compile(r"^list ?(?:bullet|number)"), Kind.LIST_ITEM),
)
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5}
_ROMAN |= {"iv": 4, "i": 1}


def value(element: Element | None, path: str) -> str:
    return "" if element is None else attribute(element.find(path), "val")


def is_on(toggle: Element | None) -> bool:
    return toggle is not None and attribute(toggle, "val") not in ("0", "false", "off")


class Style:
    """A paragraph style, with what it inherits."""

    def __init__(self, name: str, styles: dict[str, Element]) -> None:
        chain = list(ancestry(name, styles, lambda style: value(style, "{*}basedOn")))

        def inherited(path: str) -> str:
            return next(filter(None, (value(style, path) for style in chain)), "")

        own = (value(styles.get(name), "{*}name") or name).lower()
        heading = _HEADING.search(own)
        outline = inherited("{*}pPr/{*}outlineLvl")
        self.level = int(heading[1]) if heading else 1 if own == "title" else (number(outline, 9) + 1) % 10
        self.kind = next((kind for pattern, kind in _KINDS if pattern.search(own)), Kind.PARAGRAPH)
        self.list_id = inherited("{*}pPr/{*}numPr/{*}numId")
        self.list_level = inherited("{*}pPr/{*}numPr/{*}ilvl")
        self.bold = is_on(next((b for style in chain if (b := style.find("{*}rPr/{*}b")) is not None), None))


def styles_of(root: Element) -> Callable[[str], Style]:
    """Looks a style up by its id."""
    defined = {attribute(style, "styleId"): style for style in root.iterfind("{*}style")}
    return cache(lambda name: Style(name, defined))


class Numbering:
    """Counts list items as Word does. The file stores the rules, never the numbers."""

    def __init__(self, root: Element) -> None:
        schemes = {attribute(one, "abstractNumId"): _levels(one) for one in root.iterfind("{*}abstractNum")}
        self._lists: dict[str, tuple[str, dict[int, Element]]] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        self._counts: dict[str, dict[int, int]] = {}
        for one in root.iterfind("{*}num"):
            list_id, scheme = attribute(one, "numId"), value(one, "{*}abstractNumId")
            self._lists[list_id] = scheme, schemes.get(scheme, {}) | _levels(one)
            for override in one.iterfind("{*}lvlOverride"):
                if start := value(override, "{*}startOverride"):
                    self._restarts[list_id, number(attribute(override, "ilvl"))] = number(start)

    def next_label(self, list_id: str, depth: int) -> str:
        """Such as "2.1" or "b)"; empty for a bullet."""
        scheme, levels = self._lists.get(list_id, ("", {}))
        counts = self._counts.setdefault(scheme, {})

        def start(level: int) -> int:
            return number(value(levels.get(level), "{*}start"), 1)

        def shown(field: re.Match[str]) -> str:
            level = int(field[1]) - 1
            return spell_number(counts.get(level, start(level)), value(levels.get(level), "{*}numFmt"))

        counts[depth] = self._restarts.pop((list_id, depth), counts.get(depth, start(depth) - 1) + 1)
        for deeper in range(depth + 1, 9):
            counts.pop(deeper, None)
        if value(levels.get(depth), "{*}numFmt") in ("bullet", "none"):
            return ""
        return re.sub("%([1-9])", shown, value(levels.get(depth), "{*}lvlText")[:100])


def _levels(definition: Element) -> dict[int, Element]:
    return {number(attribute(level, "ilvl")): level for level in definition.iter("{*}lvl")}


def spell_number(count: int, form: str) -> str:
    if not 0 < count < 4000 or not form.endswith(("Letter", "Roman")):
        return f"{count:02}" if form == "decimalZero" else str(count)
    if form.endswith("Letter"):
        spelled = chr(ord("a") + (count - 1) % 26) * ((count - 1) // 26 + 1)
    else:
        spelled = ""
        for letters, worth in _ROMAN.items():
            times, count = divmod(count, worth)
            spelled += letters * times
    return spelled.upper() if form.startswith("upper") else spelled

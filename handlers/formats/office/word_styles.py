"""What Word's styles and numbering make of a paragraph: its kind, its runs' looks, and the number before it."""

import re
from collections import defaultdict
from itertools import islice

from ...text.document import Kind
from ..common.zip_package import Element, ancestry, attribute, local, number
from .list_numbers import MAX_LEVELS, Level, ListCounter, bullet
from .open_xml import is_on
from .runs import SCRIPTS, Look

# Built-in styles keep their English names in every language version; ids are what other writers leave.
_HEADING = re.compile(r"(?:heading|berschrift|überschrift) ?([1-9])$")
_KINDS = (
    (re.compile(r"caption|beschriftung"), Kind.CAPTION),
    (re.compile(r"bibliograph|literaturverzeichnis"), Kind.REFERENCE),
    (re.compile(r"\bcode\b|sourcecode|preformatted|^macro"), Kind.CODE),
    (re.compile(r"^list ?(?:bullet|number)"), Kind.LIST_ITEM),
)
# Set by both the paragraph's style and the run's, these cancel out.
_TOGGLES = ("strike", "vanish")
_LENGTH = re.compile(r"(-?\d{1,5}(?:\.\d+)?)(pt)?")

Settings = dict[str, Element]


def value(element: Element | None, path: str) -> str:
    return "" if element is None else attribute(element.find(path), "val")


def style_kind(name: str) -> tuple[Kind, int]:
    """What a style's name says of its paragraphs, with their level if they are headings."""
    name = name.lower()
    level = int(heading[1]) if (heading := _HEADING.search(name)) else int(name == "title")
    return next((kind for pattern, kind in _KINDS if pattern.search(name)), Kind.PARAGRAPH), level


def _settings(holders: list[Element]) -> Settings:
    """The settings for runs, of which those in the first holder win."""
    return {local(one): one for holder in reversed(holders) for one in holder.iterfind("{*}rPr/*")}


def _font(holders: list[Element]) -> str:
    for fonts in (one for holder in holders for one in holder.iterfind("{*}rPr/{*}rFonts")):
        for name in ("asciiTheme", "ascii", "hAnsiTheme", "hAnsi"):
            if font := attribute(fonts, name):
                return font
    return ""


class Style:
    """A paragraph or character style, with what it inherits."""

    def __init__(self, name: str, styles: dict[str, Element]) -> None:
        chain = list(ancestry(name, styles, lambda style: value(style, "{*}basedOn")))

        def inherited(path: str) -> str:
            return next(filter(None, (value(style, path) for style in chain)), "")

        own = (value(styles.get(name), "{*}name") or name).lower()
        outline = inherited("{*}pPr/{*}outlineLvl")
        self.ids = [attribute(style, "styleId") for style in chain]
        self.kind, level = style_kind(own)
        self.level = level or (number(outline, 9) + 1) % 10
        self.list_id = inherited("{*}pPr/{*}numPr/{*}numId")
        self.list_level = inherited("{*}pPr/{*}numPr/{*}ilvl")
        self.settings = _settings(chain)
        self.font = _font(chain)
        # Word supplies these styles if the file only names them.
        self.is_note_mark = not chain and own in ("footnotereference", "endnotereference")


class Styles(dict[str, Style]):
    """By id."""

    def __init__(self, root: Element) -> None:
        self._defined = {attribute(style, "styleId"): style for style in root.iterfind("{*}style")}
        usual = (
            name
            for name, style in self._defined.items()
            if attribute(style, "default") in ("1", "true") and attribute(style, "type") == "paragraph"
        )
        self._usual = next(usual, "")
        self._defaults = _settings(root.findall("{*}docDefaults/{*}rPrDefault"))
        self._looks: dict[tuple[object, ...], Look] = {}

    def __missing__(self, name: str) -> Style:
        return self.setdefault(name, Style(name, self._defined))

    def of(self, paragraph: Element) -> Style:
        return self[value(paragraph, "{*}pPr/{*}pStyle") or self._usual]

    def look(self, run: Element, paragraph: Style) -> Look:
        key = (paragraph, *((one.tag, *one.items()) for one in run.iterfind("{*}rPr/*")))
        return self._looks.get(key) or self._looks.setdefault(key, self._look(run, paragraph))

    def _look(self, run: Element, paragraph: Style) -> Look:
        own = _settings([run])
        style = self[attribute(own.get("rStyle"), "val")]
        settings = self._defaults | paragraph.settings | style.settings | own
        for name in _TOGGLES:
            if name not in own and is_on(style.settings.get(name)) and is_on(paragraph.settings.get(name)):
                del settings[name]
        position = _LENGTH.fullmatch(attribute(settings.get("position"), "val"))
        return Look(
            "raised" if style.is_note_mark else SCRIPTS.get(attribute(settings.get("vertAlign"), "val"), ""),
            is_on(settings.get("strike")) or is_on(settings.get("dstrike")),
            _font([run]) or style.font or paragraph.font,
            is_on(settings.get("vanish")),
            is_on(settings.get("b")),
            float(position[1]) / (1 if position[2] else 2) if position else 0,
        )


class Numbering:
    """Counts list items as Word does."""

    def __init__(self, root: Element) -> None:
        schemes = {attribute(one, "abstractNumId"): one for one in root.iterfind("{*}abstractNum")}
        by_style = {value(one, "{*}styleLink"): name for name, one in schemes.items()}
        self._lists: dict[str, tuple[str, dict[int, Level]]] = {}
        self._depths: dict[tuple[str, str], int] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        self._counters: defaultdict[str, ListCounter] = defaultdict(ListCounter)
        for one in root.iterfind("{*}num"):
            list_id, scheme = attribute(one, "numId"), value(one, "{*}abstractNumId")
            if link := value(schemes.get(scheme), "{*}numStyleLink"):
                scheme = by_style.get(link, scheme)
            defined = _levels(schemes.get(scheme, one)) | _levels(one)
            self._lists[list_id] = scheme, {depth: _level(level) for depth, level in defined.items()}
            self._depths |= {(list_id, value(level, "{*}pStyle")): depth for depth, level in defined.items()}
            for override in one.iterfind("{*}lvlOverride"):
                if start := value(override, "{*}startOverride"):
                    self._restarts[list_id, number(attribute(override, "ilvl"))] = number(start)

    def next_label(self, paragraph: Element, style: Style) -> str | None:
        """Empty for a bullet, and None for a paragraph that is in no list."""
        list_id = value(paragraph, "{*}pPr/{*}numPr/{*}numId") or style.list_id
        if list_id in ("", "0"):
            return None
        linked = next((self._depths[list_id, name] for name in style.ids if (list_id, name) in self._depths), 0)
        depth = number(value(paragraph, "{*}pPr/{*}numPr/{*}ilvl") or style.list_level, linked)
        scheme, levels = self._lists.get(list_id, ("", {}))
        return self._counters[scheme].next_label(levels, depth, self._restarts.pop((list_id, depth), None))


def _levels(definition: Element) -> dict[int, Element]:
    return {number(attribute(level, "ilvl")): level for level in islice(definition.iter("{*}lvl"), MAX_LEVELS)}


def _level(level: Element) -> Level:
    form, pattern = value(level, ".//{*}numFmt"), value(level, "{*}lvlText")
    return Level(
        form,
        bullet(_font([level]), pattern) if form == "bullet" else pattern,
        number(value(level, "{*}start"), 1),
        is_on(level.find("{*}isLgl")),
        number(value(level, "{*}lvlRestart"), MAX_LEVELS),
    )

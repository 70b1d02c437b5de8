"""What OpenDocument's styles make of text: how it looks, and how its lists are numbered."""

import re

from ..common.zip_package import Element, ancestry, attribute, local, number
from .list_numbers import MAX_LEVELS, Level, bullet
from .runs import Look

OUTLINE = "\0outline"
"""The name under which the numbering of headings is kept."""

_FORMS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman", "": "none"}
_FORMS |= {"01": "decimalZero", "①": "decimalEnclosedCircle", "а": "russianLower", "А": "russianUpper"}
_POSITION = re.compile(r"(super|sub|[-+]?\d{1,5}(?:\.\d+)?)%?(?:\s+(\d{1,5}(?:\.\d+)?)%?)?")
_USUAL_POINTS = 12


class Styles:
    def __init__(self, *roots: Element) -> None:
        self._styles: dict[str, dict[str, Element]] = {}
        self._fonts: dict[str, str] = {}
        self._lists: dict[str, Element] = {}
        self._looks: dict[tuple[str, str, Look], Look] = {}
        self._levels: dict[str, dict[int, Level]] = {}
        for root in roots:
            self.add(root)

    def add(self, root: Element) -> None:
        for one in root.iter("{*}style", "{*}font-face", "{*}list-style", "{*}outline-style"):
            name = attribute(one, "name")
            if local(one) == "style":
                self._styles.setdefault(attribute(one, "family"), {})[name] = one
            elif local(one) == "font-face":
                self._fonts[name] = attribute(one, "font-family")
            else:
                self._lists[name if local(one) == "list-style" else OUTLINE] = one

    def chain(self, family: str, name: str) -> list[Element]:
        """A style, and then those that it inherits from."""
        styles = self._styles.get(family, {})
        styles = styles if name in styles else self._styles.get("", {})
        return list(ancestry(name, styles, lambda style: attribute(style, "parent-style-name")))

    def look(self, family: str, name: str, outer: Look) -> Look:
        """How text in a style looks within text that looks as `outer` does."""
        if (key := (family, name, outer)) not in self._looks:
            for style in reversed(self.chain(family, name)):
                outer = self._restyled(outer, style.find("{*}text-properties"))
            self._looks[key] = outer
        return self._looks[key]

    def list_of(self, paragraph: Element) -> str | None:
        """The list style that a paragraph's style names. An empty name switches numbering off."""
        chain = self.chain("paragraph", attribute(paragraph, "style-name"))
        return next((name for style in chain for key, name in style.items() if key.endswith("}list-style-name")), None)

    def levels(self, name: str) -> dict[int, Level]:
        if name not in self._levels:
            defined = {number(attribute(one, "level"), 1) - 1: one for one in self._lists.get(name, ())}
            self._levels[name] = {at: self._level(one, at) for at, one in defined.items() if 0 <= at < MAX_LEVELS}
        return self._levels[name]

    def _level(self, level: Element, depth: int) -> Level:
        if local(level) not in ("list-level-style-number", "outline-level-style"):
            return Level(
                "bullet", bullet(self._font(level.find("{*}text-properties")), attribute(level, "bullet-char"))
            )
        form = _FORMS.get(attribute(level, "num-format").partition(",")[0], "decimal")
        shown = range(max(depth + 1 - number(attribute(level, "display-levels"), 1), 0), depth + 1)
        counts = "" if form == "none" else ".".join(f"%{one + 1}" for one in shown)
        pattern = re.sub(r"(%\d)%", r"\1", attribute(level, "num-list-format"))
        pattern = pattern or attribute(level, "num-prefix")[:20] + counts + attribute(level, "num-suffix")[:20]
        start = number(attribute(level, "start-value"), 1)
        return Level(form, pattern.strip(), start, attribute(level, "is-legal") == "true")

    def _font(self, settings: Element | None) -> str:
        name = attribute(settings, "font-name")
        return self._fonts.get(name) or name or attribute(settings, "font-family")

    def _restyled(self, look: Look, settings: Element | None) -> Look:
        if position := _POSITION.match(attribute(settings, "text-position").strip()):
            percent = float({"super": "33", "sub": "-33"}.get(position[1], position[1]))
            if position[1].isalpha() or (percent and float(position[2] or 100) < 100):
                look = look._replace(script="raised" if percent > 0 else "lowered", shift=0)
            else:
                look = look._replace(script="", shift=percent * _USUAL_POINTS / 100)
        if lines := {attribute(settings, f"text-line-through-{name}") for name in ("style", "type")} - {""}:
            look = look._replace(is_struck="none" not in lines)
        if weight := attribute(settings, "font-weight"):
            look = look._replace(is_bold=weight == "bold" or number(weight) >= 600)
        if display := attribute(settings, "display"):
            look = look._replace(is_hidden=display == "none")
        return look._replace(font=self._font(settings) or look.font)

"""The text of one block of a web page, with what its elements and styles make of the words."""

import re
from typing import Literal, NamedTuple

from ...text import notation
from ...text.notation import Run
from ..common.symbol_fonts import to_unicode
from .html_objects import Picture
from .html_tree import Node

MAX_SCRIPT_WORDS = 3
"""More than these are small print, for which many pages use `sup` and `sub`."""

Script = Literal["", "raised", "lowered"]

_SCRIPTS: dict[str, Script] = {"sup": "raised", "super": "raised", "sub": "lowered"}
_LENGTH = re.compile(r"(-?\d*\.?\d+)(px|pt|r?em|ex|%)")
_IN_EMS = {"px": 1 / 16, "pt": 1 / 12, "em": 1, "rem": 1, "ex": 0.5, "%": 0.01}
_NOTE_MARK = re.compile(r"\d{1,3}")


class Look(NamedTuple):
    """What an element hands down to those within it."""

    script: Script = ""
    script_length: int = 0
    is_struck: bool = False
    font: str = ""
    in_link: bool = False

    def within(self, node: Node) -> "Look":
        style, tag = node.style, node.tag
        if not style and tag not in ("s", "strike", "del", "font", "a"):
            return self
        line = style.get("text-decoration")
        is_struck = tag == "del" or ("line-through" in line if line else tag in ("s", "strike"))
        font = style.get("font-family") or node.attributes.get("face", "inherit")
        return self._replace(
            is_struck=self.is_struck or is_struck,
            font=self.font if font == "inherit" else font,
            in_link=self.in_link or (tag == "a" and "href" in node.attributes),
        )


def script_of(node: Node) -> Script:
    """Whether an element within a line is raised or lowered."""
    style = node.style
    if not node.length or not (style or node.tag in _SCRIPTS):
        return ""
    alignment = style.get("vertical-align", "")
    script = _SCRIPTS.get(alignment) or _SCRIPTS.get(node.tag, "")
    if not script and node.length <= 6:
        # Labels and icons are nudged in the same ways, but seldom so far, or in small type.
        rise = _ems(alignment)
        if style.get("position") == "relative":
            rise += _ems(style.get("bottom", "")) - _ems(style.get("top", ""))
        size = style.get("font-size", "")
        is_small = "small" in size or 0 < _ems(size) < 0.85 or node.tag == "small"
        if rise >= (0.15 if is_small else 0.25) or (is_small and alignment in ("top", "text-top")):
            script = "raised"
        elif rise <= (-0.12 if is_small else -0.25):
            script = "lowered"
    return script


def _ems(length: str) -> float:
    return float(found[1]) * _IN_EMS[found[2]] if (found := _LENGTH.fullmatch(length[:20])) else 0


class Line:
    def __init__(self) -> None:
        self._runs: list[Run] = []
        self._pictures: dict[int, Picture] = {}
        self._after_formula = -1

    def add(self, text: str, look: Look) -> None:
        if self._after_formula == len(self._runs) and text[:1].isdecimal() and not look.script:
            text = f" {text}"
        self._runs.append(Run(to_unicode(look.font, text) if look.font else text, look.script, look.is_struck))

    def add_gap(self, look: Look, gap: str = " ") -> None:
        self._runs.append(Run(gap, "", look.is_struck))

    def add_formula(self, text: str, look: Look, is_block: bool) -> None:
        """A whole number before a fraction, or a number after a formula, must stay apart from it."""
        before = self._runs[-1].text[-1:] if self._runs else ""
        gap = " " * (is_block or (before.isdecimal() and text[:1].isdecimal()))
        self.add(gap + text + " " * is_block, look._replace(font=""))
        self._after_formula = len(self._runs) if text[-1:].isdecimal() else -1

    def add_picture(self, picture: Picture, look: Look) -> None:
        self._pictures[len(self._runs)] = picture
        self.add("", look)

    def enter(self, node: Node, look: Look) -> Look:
        """The look within an element of the line."""
        inner, script = look.within(node), script_of(node)
        if inner.in_link and not look.in_link and node.length <= 3 and self._runs:
            before = self._runs[-1]
            if before.script == "raised" and before.text[-1:].isdigit():
                self.add_gap(look)  # Two notes' marks, or a power and a mark.
            if not look.script and self._is_note_mark(node, before.text[-1:]):
                script = "raised"
        if not script or (look.script and node.length == look.script_length):
            return inner
        text = node.text().strip()
        if text.startswith("["):
            return inner
        if sum(len(word) > 1 for word in re.findall(r"[^\W\d_]+", text)) > MAX_SCRIPT_WORDS:
            self.add_gap(look)
            return inner
        return inner._replace(script=script, script_length=node.length)

    def add_nested(self, text: str, inner: Look, outer: Look) -> None:
        """A script within a script."""
        self.add(notation.spell([Run(text, inner.script)]), outer)

    def take(self, keeps_pictures: bool = False) -> str:
        """The text so far. `keeps_pictures` says that a picture which stands alone here is the content."""
        if not self._runs:
            return ""
        runs, self._runs, self._after_formula = self._runs, [], -1
        if self._pictures:
            self._fill_in_pictures(runs, keeps_pictures)
            self._pictures = {}
        return notation.spell(runs)

    def _is_note_mark(self, link: Node, before: str) -> bool:
        """Its style sheet is seldom saved with a page, but a number that links and touches a word can only be one."""
        get = link.attributes.get
        is_declared = "noteref" in f"{get('epub:type')} {get('role')}"
        touches = "#" in get("href", "") and bool(before) and (before.isalnum() or before in '.,;:!?)%€"”’')
        is_in_number = before in ".,:" and self._runs[-1].text[-2:-1].isdigit() and not _names_a_note(link)
        return bool(before.strip()) and (
            is_declared or (touches and not is_in_number and bool(_NOTE_MARK.fullmatch(link.text())))
        )

    def _fill_in_pictures(self, runs: list[Run], keeps_pictures: bool) -> None:
        filled = [index for index, run in enumerate(runs) if run.text.strip()]
        words = "".join(run.text for run in runs)[:5000].lower()
        before = ""
        for index, run in enumerate(runs):
            if not (picture := self._pictures.get(index)):
                before = "" if run.text == "\n" else run.text.strip() or before
                continue
            text, after = picture.text, runs[index + 1].text[:1] if index + 1 < len(runs) else ""
            if not filled:
                # A picture by itself is mostly a photograph. One that states figures is a notice or a chart.
                counts = keeps_pictures or (len(text.split()) > 3 and bool(re.search(r"\d", text)))
                counts |= picture.is_content and len(text) > 1
            else:
                in_sentence = before.endswith(":") or (before[-1:] not in ".!?" and index < filled[-1])
                is_needed = in_sentence or (before and re.search(r"\d", text)) or text in ("✓", "✗")
                counts = picture.is_content or (is_needed and text.lower() not in words)
            if counts:
                is_initial = len(text) == 1 and text.isalpha() and after.isalpha()
                gaps = " " * (before != "" and text[0].isalnum()), " " * (after.isalnum() or not after)
                runs[index] = run._replace(text=text if is_initial else text.join(gaps))


def _names_a_note(link: Node) -> bool:
    get = link.attributes.get
    return bool(re.search(r"note|fn|ftn|ref|#n\d", f"{get('href')} {get('class')} {get('id')}".lower()))

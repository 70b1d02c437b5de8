"""A line of styled text, as every office format has it, on its way to the plain text that says the same."""

import re
from itertools import groupby
from typing import Literal, NamedTuple

from ...text import notation
from ...text.notation import Run
from ..common.symbol_fonts import PRIVATE_USE, is_symbol_font, to_unicode

Script = Literal["", "raised", "lowered"]

SCRIPTS: dict[str, Script] = {"superscript": "raised", "subscript": "lowered"}
UNREAD_FORMULA = "[formula]"
"""Stands for one that is stored as a picture, or in the binary format of the old equation editors."""
MIN_SHIFT = 1.5
"""In points. Files that were converted from PDF move ordinary words by less."""
_MAX_SHIFTED_LENGTH = 12
_WORD = re.compile(r"[^\W\d_]{4}")
_NO_DESCRIPTION = re.compile(r"(?is).*\.(?:png|jpe?g|gif|svg|[ew]mf|bmp|tiff?)|(?:picture|image|grafik|bild) ?\d*")
_MACHINE_NOTICE = re.compile(r"(?i)\n.*(?:automatically|automatisch|AI|KI)[ -]gener.*")


class Look(NamedTuple):
    script: Script = ""
    is_struck: bool = False
    font: str = ""
    is_hidden: bool = False
    is_bold: bool = False
    shift: float = 0
    """Points above the baseline, for text that is moved rather than made a superscript."""


PLAIN = Look()


class _Part(NamedTuple):
    text: str
    look: Look
    role: Literal["", "formula", "note"] = ""


class Line:
    def __init__(self) -> None:
        self.is_bold = True
        self._parts: list[_Part] = []

    def add(self, text: str, look: Look = PLAIN) -> None:
        if text and not look.is_hidden:
            self._parts.append(_Part(to_unicode(look.font, text), look))
            self.is_bold &= look.is_bold or text.isspace()

    def add_sign(self, sign: str, look: Look = PLAIN) -> None:
        """Something that the run's font has no say in, such as a check box."""
        if sign and not look.is_hidden:
            self._parts.append(_Part(sign, look))

    def add_formula(self, text: str, look: Look = PLAIN) -> None:
        if text and not look.is_hidden:
            self._parts.append(_Part(text, Look(is_struck=look.is_struck), "formula"))
            self.is_bold = False

    def add_note_mark(self) -> None:
        """An automatic mark is not spelled, since its note follows the paragraph."""
        self._parts.append(_Part("", PLAIN, "note"))

    def __str__(self) -> str:
        parts = self._parts
        if not any(look.script or look.is_struck or look.shift or role for _, look, role in parts):
            return "".join(part.text for part in parts)
        runs = _with_shifts(_kept_apart(parts))
        if len({run.script for run in runs if run.text.strip()}) == 1 and _WORD.search("".join(r.text for r in runs)):
            runs = [run._replace(script="") for run in runs]  # A whole line of superscript is small print.
        return notation.spell(runs)


def unless_plain(look: Look) -> Look:
    """`PLAIN` itself for a look that changes no text, so that most of a sheet's cells need no second thought."""
    return look if look.script or look.is_struck or look.is_hidden or look.shift or is_symbol_font(look.font) else PLAIN


def spelled(text: str, look: Look) -> str:
    if look is PLAIN:
        return text
    line = Line()
    line.add(text, look)
    return str(line)


def box(is_ticked: bool) -> str:
    return "☒" if is_ticked else "☐"


def symbol(font: str, code: int) -> str:
    """A character that a file gives by its font and its number."""
    if not 32 <= code < 0x110000 or 0xD800 <= code < 0xE000:
        return ""
    if code < 256 and (sign := to_unicode(font, private := chr(PRIVATE_USE + code))) != private:
        return sign
    sign = to_unicode(font, chr(code))
    return "\ufffd" if 0xE000 <= ord(sign) < 0xF900 else sign


def picture_text(*descriptions: str) -> str:
    """The first of a picture's alternative texts that is more than its file's name."""
    texts = (_MACHINE_NOTICE.sub("", text[:1000]).strip() for text in descriptions)
    return next((text for text in texts if text and not _NO_DESCRIPTION.fullmatch(text)), "")


def _kept_apart(parts: list[_Part]) -> list[_Part]:
    """With a space where a formula or a note's mark would let two numbers meet: 2 and ½ are not 21/2."""
    kept: list[_Part] = []
    previous = _Part("", PLAIN)
    for index, part in enumerate(parts):
        is_between_marks = previous.role == "note" and index + 1 < len(parts) and parts[index + 1].role == "note"
        if part.text and not (is_between_marks and part.look.script and part.text.strip() in (",", ";", "-", "–")):
            if kept and (part.role or previous.role) and _would_fuse(kept[-1], part):
                kept.append(_Part(" ", Look(is_struck=part.look.is_struck and kept[-1].look.is_struck)))
            kept.append(part)
        previous = part
    return kept


def _would_fuse(one: _Part, other: _Part) -> bool:
    if one.look.script != other.look.script:
        return False
    return one.text[-1].isdecimal() and other.text[0].isdecimal()


def _with_shifts(parts: list[_Part]) -> list[Run]:
    """A moved stretch is a script if it is short and touches text that was not moved with it."""
    shifts = [part.look.shift for part in parts if part.text.strip()]
    baseline = min(shifts, key=abs, default=0)

    def direction(part: _Part) -> Script:
        shift = part.look.shift - baseline
        return "" if abs(shift) < MIN_SHIFT else "raised" if shift > 0 else "lowered"

    stretches: list[tuple[Script, list[_Part]]] = [(way, list(same)) for way, same in groupby(parts, direction)]
    texts = ["", *("".join(part.text for part in same) for _, same in stretches), ""]
    runs: list[Run] = []
    for index, (way, same) in enumerate(stretches):
        before, text, after = texts[index : index + 3]
        touches = bool((before[-1:].strip() and text[0].strip()) or (after[:1].strip() and text[-1].strip()))
        script = way if touches and len(text.strip()) <= _MAX_SHIFTED_LENGTH else ""
        runs += (Run(part.text, part.look.script or script, part.look.is_struck) for part in same)
    return runs

"""Puts accents back on their letters.

TeX's older fonts draw an accent as a character of its own, and PDFium may move it to the end of the line.
"""

import re
import unicodedata

from ..layout.characters import ACCENTS
from .textpage import TextPage

_ACCENT = re.compile(f"[{''.join(ACCENTS)}]")
_REACH = 200  # characters: a line


def place_accents(textpage: TextPage, text: str) -> str:
    """The text keeps its length, which ties it to PDFium's indices: NUL stands for what is gone."""
    if not _ACCENT.search(text):
        return text
    characters, box = list(text), textpage.ink_box
    for found in _ACCENT.finditer(text):
        at = found.start()
        left, right, bottom, top = box(at)
        for index in (at + 1, *range(at - 1, max(at - _REACH, -1), -1)):
            letter = text[index : index + 1].replace("ı", "i")
            composed = unicodedata.normalize("NFC", letter + ACCENTS[found[0]])
            if not letter.isalpha() or len(composed) > 1:
                continue
            start, end, foot, head = box(index)
            if start < (left + right) / 2 < end and foot - (head - foot) < bottom and top < head + (head - foot):
                characters[index], characters[at] = composed, "\0"
                # The jump to the accent and back makes PDFium see spaces.
                before, after = at - 1 - (text[at - 1 : at] == " "), at + 1 + (text[at + 1 : at + 2] == " ")
                if before >= 0 and after < len(text) and abs(box(after)[0] - box(before)[1]) < 0.35 * (head - foot):
                    characters[before + 1 : after] = "\0" * (after - before - 1)
                break
    return "".join(characters)

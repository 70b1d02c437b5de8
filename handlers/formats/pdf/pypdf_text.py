"""The text of a page from pypdf, which says where a line begins but not where it ends."""

import math
from typing import Any

from ..layout.characters import NAMELESS, clean, font_named, is_garbled
from ..layout.model import Frame, Line, PageText, main_first, turns_of

_EMS_A_CHARACTER = 0.45


def frame_of(page: Any) -> Frame:
    x0, y0, x1, y1 = map(float, page.cropbox)
    return Frame(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))


def read_page(page: Any) -> PageText:
    frame = frame_of(page)
    lines: dict[int, list[Line]] = {}
    current: Line | None = None

    def visit(text: str, cm: list[float], tm: list[float], font: Any, scale: float) -> None:
        nonlocal current
        a, b = tm[0] * cm[0] + tm[1] * cm[2], tm[0] * cm[1] + tm[1] * cm[3]
        x, y = tm[4] * cm[0] + tm[5] * cm[2] + cm[4], tm[4] * cm[1] + tm[5] * cm[3] + cm[5]
        size, turns = abs(scale) * math.hypot(a, b), turns_of(a, b)
        left, base = frame.upright(x, y, turns)
        if not math.isfinite(left + base + size) or size < 1:
            left, base, size = 0.0, 0.0, 10.0
        face = font_named(str(font.get("/BaseFont", "") if font else "").lstrip("/").encode(errors="replace"))
        for index, part in enumerate(text.split("\n")):
            if index:
                current = None
            if current is not None:
                if part.strip():
                    current.uniform &= face is current.font
                if len(part) > len(current.text):
                    current.font, current.size = face, size
                current.text += part
            elif part.strip():
                current = Line(part, left, left, base + index * 1.2 * size, size, face)
                lines.setdefault(turns, []).append(current)

    whole = page.extract_text(visitor_text=visit)
    layers = []
    for turns, found in lines.items():
        for line in found:
            line.spaced, line.text = line.text.endswith(" "), clean(line.text.replace("\0", NAMELESS))
            line.right = line.left + _EMS_A_CHARACTER * line.size * len(line.text)
        layers.append(frame.layer([line for line in found if line.text], turns, measured=False))
    return PageText(main_first(layers), is_garbled(whole))

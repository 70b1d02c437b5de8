"""What lies on an Excel sheet's cells and reads as their content: check boxes, and pictures that are described."""

import re
from collections.abc import Iterable

from ..common.zip_package import Element, Package, local, number
from .open_xml import Links
from .runs import box, picture_text

_ROW_PIXELS = 20

Cells = dict[int, str]
"""By column, from 1."""


def pictures_by_row(drawings: Iterable[Element]) -> dict[int, Cells]:
    rows: dict[int, Cells] = {}
    for anchor in (one for drawing in drawings for one in drawing):
        row, column = (number(anchor.findtext(f"{{*}}from/{{*}}{name}"), -1) for name in ("row", "col"))
        fits = number(anchor.findtext("{*}to/{*}row"), row) <= row + 1
        for described in anchor.iterfind("{*}pic/{*}nvPicPr/{*}cNvPr"):
            if fits and column >= 0 and (text := picture_text(described.get("descr", ""), described.get("title", ""))):
                rows.setdefault(row + 1, {})[column + 1] = text
    return rows


def boxes_by_row(package: Package, links: Links) -> dict[int, Cells]:
    rows: dict[int, Cells] = {}
    for shape in (one for name in links.all("vmlDrawing") for one in package.optional(name).iter("{*}shape")):
        control = shape.find("{*}ClientData")
        if control is None or control.get("ObjectType") not in ("Checkbox", "Radio"):
            continue
        # Left, top, right and bottom, each as a cell and an offset in pixels.
        corners = [number(one) for one in re.findall(r"\d+", control.findtext("{*}Anchor") or "")]
        if len(corners) == 8 and "visibility:hidden" not in shape.get("style", ""):
            label = " ".join("".join(one.itertext()) for one in shape if local(one) == "textbox")
            state = box((control.findtext("{*}Checked") or "").strip() == "1")
            cells, column = rows.setdefault(_middle_row(*corners[2:4], *corners[6:]) + 1, {}), corners[0] + 1
            cells[column] = f"{cells.get(column, '')} {state} {label}"
    return rows


def _middle_row(top: int, top_offset: int, bottom: int, bottom_offset: int) -> int:
    """A box is a little higher than a row, so it often begins in the row above its own."""
    offsets = min(top_offset, _ROW_PIXELS) + min(bottom_offset, _ROW_PIXELS - 1)
    return int((top + bottom + offsets / _ROW_PIXELS) / 2)

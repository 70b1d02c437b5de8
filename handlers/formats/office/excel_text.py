"""The text of an Excel cell in the fonts that it is set in."""

import re

from ...text.decoding import with_surrogates_paired
from ..common.zip_package import Element, local, number
from .runs import PLAIN, SCRIPTS, Line, Look, spelled, unless_plain

RichText = str | tuple[tuple[str, Look | None], ...]
"""Text and runs without a look of their own take that of their cell."""

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_PRINT_CODE = re.compile(r'&("[^"]*"|\d+|K[0-9A-Fa-f+-]{6}|[A-Z&])')


def cell_looks(styles: Element) -> dict[str, Look]:
    """By the number of the cell's style."""
    fonts = dict(enumerate(map(_look, styles.iterfind("{*}fonts/{*}font"))))
    cells = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(index): fonts.get(number(style.get("fontId")), PLAIN) for index, style in cells}


def rich_text(element: Element) -> RichText:
    """Without the reading aids (`rPh`) that Japanese workbooks store beside each string."""
    if len(element) == 1 and local(element[0]) == "t":
        return unescaped(element[0].text or "")
    runs: list[tuple[str, Look | None]] = []
    for child in element:
        if local(child) == "t":
            runs.append((unescaped(child.text or ""), None))
        elif local(child) == "r":
            font = child.find("{*}rPr")
            runs.append((unescaped(child.findtext("{*}t") or ""), None if font is None else _look(font)))
    return tuple(runs)


def shown_text(text: RichText, look: Look) -> str:
    if isinstance(text, str):
        return spelled(text, look)
    line = Line()
    for run, own in text:
        line.add(run, own or look)
    return str(line)


def margin_text(coded: str) -> str:
    """A page's header or footer, in which "&" begins a code."""
    line, look = Line(), PLAIN
    for index, part in enumerate(_PRINT_CODE.split(coded)):
        if index % 2 == 0 or part == "&":
            line.add(part, look)
        elif part in ("X", "Y"):
            script = "raised" if part == "X" else "lowered"
            look = look._replace(script="" if look.script == script else script)
        elif part == "S":
            look = look._replace(is_struck=not look.is_struck)
        elif part.startswith('"'):
            look = look._replace(font=part.strip('"').partition(",")[0])
        elif part[0] not in "0123456789KBIUE":  # Another of the three parts, or a field such as the page number.
            line.add(" ")
            look = PLAIN if part in ("L", "C", "R") else look
    return str(line)


def unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    return with_surrogates_paired(_ESCAPE.sub(lambda found: chr(int(found[1], 16) or 32), text))


def _look(font: Element) -> Look:
    settings = {local(one): one.get("val", "1") for one in font}
    script, name = SCRIPTS.get(settings.get("vertAlign", ""), ""), settings.get("rFont") or settings.get("name", "")
    return unless_plain(Look(script, settings.get("strike") in ("1", "true"), name))

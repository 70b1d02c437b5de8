"""Text in Office's drawings (DrawingML): on slides, and in text boxes, charts and SmartArt."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..common.numerals import spell_number
from ..common.symbol_fonts import is_symbol_font
from ..common.zip_package import Element, Package, local, number
from . import omml
from .list_numbers import bullet, labelled
from .open_xml import Links, outermost
from .runs import Line, Look

_BULLETS = ("buNone", "buAutoNum", "buChar", "buBlip")
_FORMS = {"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman"}
_FORMS |= {"circleN": "decimalEnclosedCircle"}
_ENDINGS = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}.", "Minus": "{}-"}
_BASELINE = re.compile(r"([-+]?\d{1,9}(?:\.\d+)?)(%?)")
_MIN_PERCENT = 8
"""Slides that were converted from PDF move ordinary words by less."""
_PRIVATE = re.compile("([\uf020-\uf0ff]+)")


class Paragraph(NamedTuple):
    text: str
    marker: str
    """The name of the setting that gives it a bullet, a number or none; empty if there is no such setting."""
    is_bold: bool


def paragraphs(body: Element, inherited: Sequence[Element] = ()) -> Iterator[Paragraph]:
    """Those with text, numbers included. `inherited` are the list styles of a layout and a master, nearest first."""
    styles = [*body.iterfind("{*}lstStyle"), *inherited]
    counts: dict[int, tuple[tuple[str, int], int]] = {}
    for paragraph in outermost(body, "p"):
        own = paragraph.findall("{*}pPr")
        depth = number(own[0].get("lvl")) if own else 0
        levels = own + [one for style in styles for one in style.iterfind(f"{{*}}lvl{depth + 1}pPr")]
        line = _line(paragraph, [one for level in levels for one in level.iterfind("{*}defRPr")])
        if not (text := str(line).strip()):
            continue
        marker = next((one for level in levels for one in level if local(one) in _BULLETS), paragraph)
        scheme, count = counts.get(depth, (None, 0))
        counts = {outer: counted for outer, counted in counts.items() if outer < depth}
        label = ""
        if local(marker) == "buAutoNum":
            wanted = marker.get("type", "arabicPeriod"), number(marker.get("startAt"), 1)
            counts[depth] = wanted, count + 1 if wanted == scheme else wanted[1]
            label = _number(wanted[0], counts[depth][1])
        elif local(marker) == "buChar":
            label = bullet(_typeface(levels, "buFont"), marker.get("char", ""))
        yield Paragraph(labelled(label, text), "" if marker is paragraph else local(marker), line.is_bold)


def drawing_text(element: Element) -> list[str]:
    bodies = dict.fromkeys(paragraph.getparent() for paragraph in outermost(element, "p"))
    return [one.text for body in bodies if body is not None and not is_hidden(body) for one in paragraphs(body)]


def is_hidden(element: Element) -> bool:
    """Whether it is, or is within, a shape that was switched off."""
    shapes = (element, *element.iterancestors("{*}sp", "{*}grpSp", "{*}graphicFrame"))
    return any(one.get("hidden") in ("1", "true") for shape in shapes for one in shape.findall("*[1]/{*}cNvPr"))


def graphic_text(package: Package, links: Links, element: Element) -> list[str]:
    """The words of the charts and SmartArt in an element, which are kept in parts of their own."""
    lines: list[str] = []
    for graphic in outermost(element, "chart", "relIds"):
        part = package.optional(links.of(graphic) or links.of(graphic, "dm"))
        lines += drawing_text(part)
        labels = (value.text for cache in part.iter("{*}strCache") for value in cache.iter("{*}v"))
        lines.append(", ".join(dict.fromkeys(label for label in labels if label)))
    return [line for line in lines if line]


def _number(scheme: str, count: int) -> str:
    pattern = next((pattern for ending, pattern in _ENDINGS.items() if scheme.endswith(ending)), "{}")
    return pattern.format(spell_number(count, _FORMS.get(scheme[:7], "")))


def _line(paragraph: Element, defaults: list[Element]) -> Line:
    line = Line()
    for part in outermost(paragraph, "r", "fld", "br", "oMath"):
        if local(part) == "oMath":
            gap = "" if next(part.iterancestors("{*}oMathPara"), None) is None else "\n"
            line.add_formula(gap + omml.spell(part) + gap)
        elif local(part) == "br":
            line.add("\n")
        else:
            settings, text = part.findall("{*}rPr") + defaults, part.findtext("{*}t") or ""
            look = _look(settings)
            # Private codes have a font of their own.
            for index, stretch in enumerate(_PRIVATE.split(text)):
                font = _typeface(settings, "sym") if index % 2 else ""
                line.add(stretch, look._replace(font=font) if is_symbol_font(font) else look)
    return line


def _look(settings: list[Element]) -> Look:
    def setting(name: str) -> str:
        return next((value for one in settings if (value := one.get(name))), "")

    given = _BASELINE.fullmatch(setting("baseline"))
    percent = float(given[1]) / (1 if given[2] else 1000) if given else 0
    return Look(
        "" if abs(percent) < _MIN_PERCENT else "raised" if percent > 0 else "lowered",
        setting("strike") in ("sngStrike", "dblStrike"),
        _typeface(settings, "latin"),
        is_bold=setting("b") in ("1", "true"),
    )


def _typeface(holders: list[Element], name: str) -> str:
    return next((font.get("typeface", "") for holder in holders for font in holder.iterfind(f"{{*}}{name}")), "")

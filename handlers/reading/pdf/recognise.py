"""The lines of a picture, by OCR: turned upright, and without what Tesseract only imagined."""

import io
import re
import time
from statistics import median
from typing import TYPE_CHECKING, NamedTuple
from xml.etree import ElementTree

from .. import ocr
from .characters import CJK, clean
from .model import Line, Sheet

if TYPE_CHECKING:
    from PIL.Image import Image

_SURE = 70  # Tesseract's confidence, in per cent; print gets 90 and more, print upside down about 35
_FAIR = 60
_NOISE = 40
_BULLET = re.compile(r"[e¢®©«°] [A-ZÄÖÜ][A-Za-zäöü]")  # what Tesseract makes of a bullet, which it does not know
_LINE_CLASSES = ("ocr_line", "ocr_header", "ocr_caption", "ocr_textfloat")


class Recognised(NamedTuple):
    sheet: Sheet
    confidence: float
    weight: int
    """How many characters Tesseract was sure of."""
    sideways: int = 0
    """The angle, anticlockwise, at which most of the text runs."""

    @property
    def doubtful(self) -> bool:
        return self.confidence < _SURE


def recognise(image: "Image", dpi: float, languages: list[str], seconds: float) -> Recognised:
    """`image` is grey. A `dpi` of 0 is unknown. Raises `ocr.Failed`."""
    deadline = time.monotonic() + seconds
    best = _attempt(image, dpi, languages, seconds)
    if best.sideways:
        angles = (-best.sideways, 180 - best.sideways)
    else:
        angles = (180, 90) if best.doubtful and best.confidence > 0 else ()
    for angle in angles:
        try:
            turned = _attempt(image.rotate(angle, expand=True), dpi, languages, deadline - time.monotonic())
        except ocr.Failed:
            break
        if not turned.doubtful and turned.weight > (0.8 if best.sideways else 1.5) * best.weight:
            return turned
    return best


def _attempt(image: "Image", dpi: float, languages: list[str], seconds: float) -> Recognised:
    file = io.BytesIO()
    image.save(file, "PPM")  # no time is lost to compression
    try:
        page = ElementTree.fromstring(ocr.run(file.getvalue(), dpi, languages, seconds))
    except ElementTree.ParseError as error:
        raise ocr.Failed("its output could not be read") from error
    lines: list[Line] = []
    confidences: list[float] = []
    shaky: set[int] = set()
    weight = 0
    angles = {0: 0}
    for paragraph in (element for element in page.iter() if element.get("class") == "ocr_par"):
        found: list[Line] = []
        for element in (child for child in paragraph if child.get("class") in _LINE_CLASSES):
            words = [(text, word) for word in element if (text := clean("".join(word.itertext())))]
            scores = [score for text, word in words for score in _numbers(word, "x_wconf")[:1] * len(text)]
            if not scores:
                continue
            confidences += scores
            angle = int(sum(_numbers(element, "textangle")))
            if _runs_down(element) and not CJK.match(words[0][0]):
                angle = angle or 270
            angles[angle] = angles.get(angle, 0) + len(scores)
            if sum(scores) / len(scores) >= _NOISE:
                weight += sum(score >= _SURE for score in scores)
                found += (pieces := _pieces(element, words, image.width))
                if sum(scores) / len(scores) < _SURE or len(scores) < 2.5 * len(words):
                    shaky.update(map(id, pieces))
        _level_sizes(found, 0.3)
        lines += found
    confidence = sum(confidences) / max(len(confidences), 1)
    if confidence < _FAIR:  # a photograph or a drawing, with at most a few real words
        lines = [line for line in lines if id(line) not in shaky]
    _level_sizes(lines, 0.2)
    bullets = [line for line in lines if _BULLET.match(line.text)]
    if len(bullets) > 1:
        for line in bullets:
            line.text = "•" + line.text[1:]
    # The layout's rules are in points, so a picture of unknown size is taken to be set in 10-point type.
    scale = 72 / dpi if dpi else 10 / median([line.size for line in lines] or [10])
    for line in lines:
        line.left, line.right, line.base, line.size = (n * scale for n in (line.left, line.right, line.base, line.size))
    sheet = Sheet(lines, image.width * scale, image.height * scale)
    return Recognised(sheet, confidence, weight, max(angles, key=angles.__getitem__))


def _pieces(line: ElementTree.Element, words: list[tuple[str, ElementTree.Element]], width: int) -> list[Line]:
    runs_down = _runs_down(line)

    def box(element: ElementTree.Element) -> list[float]:
        x0, y0, x1, y1 = _numbers(element, "bbox")
        return [y0, width - x1, y1, width - x0] if runs_down else [x0, y0, x1, y1]

    left, top, right, bottom = box(line)
    slope, offset = _numbers(line, "baseline") or (0, 0)
    base = bottom + offset + slope * (right - left) / 2
    size = max((_numbers(line, "x_size") or [bottom - top])[0], 1)
    pieces: list[Line] = []
    for text, word in words:
        start, _, end, _ = box(word)
        if pieces and start - pieces[-1].right < 1.5 * size:
            pieces[-1].text += text if CJK.match(text) and CJK.match(pieces[-1].text[-1]) else " " + text
            pieces[-1].right = max(end, pieces[-1].right)
        else:
            pieces.append(Line(text, start, end, base, size))
    return pieces


def _runs_down(line: ElementTree.Element) -> bool:
    """Tesseract gives no baseline for what it takes for vertical writing, as it does a sheet that lies on its side."""
    left, top, right, bottom = _numbers(line, "bbox")
    return bottom - top > 2 * (right - left) and not _numbers(line, "baseline")


def _level_sizes(lines: list[Line], tolerance: float) -> None:
    """Measured sizes scatter, and a change of size would end a paragraph."""
    usual = median([line.size for line in lines] or [0])
    for line in lines:
        if abs(line.size - usual) < tolerance * usual:
            line.size = usual


def _numbers(element: ElementTree.Element, name: str) -> list[float]:
    found = re.search(rf"\b{name} ([-\d. ]+)(?:;|$)", element.get("title", ""))
    return [float(number) for number in found[1].split()] if found else []

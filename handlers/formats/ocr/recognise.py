"""The lines of a picture, by OCR: turned upright, and without what Tesseract only imagined."""

import io
import re
import time
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from statistics import median
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring

from PIL.Image import Image

from ..layout.characters import CJK, clean
from ..layout.model import Layer, Line
from . import tesseract

_SURE = 70  # Tesseract's confidence, in per cent; print gets 90 and more, print upside down about 35
_FAIR = 60
_HOPEFUL = 45  # for a sample, whose outer lines are cut
_BETTER = 10  # than the page as it lies, for a sample
_NOISE = 40
_MANY = 500  # characters; fewer are read so quickly that a sample saves nothing
_SAMPLE = 1 / 8  # of a picture
# The share of the characters that are in sure words: up to 0.05 in print upside down, from 0.1 in a circuit diagram.
_UPRIGHT, _PRINT = 0.08, 0.25
_PAPER, _SHADES = 0.7, 80  # so much of a sheet is within so many shades of grey
_WORD = re.compile(r"[^\W\d_]{3}\w")
_BULLET = re.compile(r"[e¢®©«°] [A-ZÄÖÜ][A-Za-zäöü]")  # what Tesseract makes of a bullet, which it does not know
_LINE_CLASSES = ("ocr_line", "ocr_header", "ocr_caption", "ocr_textfloat")


class Recognised(NamedTuple):
    layer: Layer
    confidence: float
    weight: int
    """How many characters Tesseract was sure of."""
    sideways: int = 0
    """The angle, anticlockwise, at which most of the text runs."""
    amid: tuple[float, float] = (0, 0)
    """A pixel in the midst of what looks like text."""
    characters: int = 0
    in_words: int = 0
    """How many of them are in sure words of some length, which chance seldom makes."""

    @property
    def doubtful(self) -> bool:
        return self.confidence < _SURE


class _OcrLine(NamedTuple):
    """One of Tesseract's lines."""

    pieces: list[Line]
    """Empty if it is noise."""
    scores: list[float]
    """The confidence in each character."""
    angle: int
    shaky: bool
    centre: tuple[float, float]
    in_words: int


def recognise(image: Image, dpi: float, languages: list[str], seconds: float) -> Recognised:
    """`image` is grey. A `dpi` of 0 is unknown. Raises `tesseract.Failed`."""
    deadline = time.monotonic() + seconds
    best = _attempt(image, dpi, languages, seconds)
    has_many = best.characters >= _MANY
    if best.sideways:
        angles = (-best.sideways, 180 - best.sideways)
    elif has_many and best.confidence >= _HOPEFUL and best.in_words >= _UPRIGHT * best.characters:
        angles = ()  # the labels of a drawing, among its lines
    else:
        angles = (180, 90) if best.doubtful and best.confidence > 0 else ()
    # A drawing or a photograph is slow to read, and as doubtful from each side. Turned print shows in a few lines.
    takes_sample = best.doubtful and (has_many or _is_photograph(image))
    for angle in angles:
        try:
            if takes_sample:
                sample = _attempt(_band(image, best.amid, angle), dpi, languages, deadline - time.monotonic())
                if (sample.characters or not has_many) and not _is_promising(sample, best):
                    continue
            turned = _attempt(image.rotate(angle, expand=True), dpi, languages, deadline - time.monotonic())
        except tesseract.Failed:
            break
        if not turned.doubtful and turned.weight > (0.8 if best.sideways else 1.5) * best.weight:
            return turned
    return best


def words_of(image: Image, languages: list[str], seconds: float) -> list[tuple[str, list[float]]]:
    """Each word with its left, top, right and bottom in pixels, as the picture lies. Raises `tesseract.Failed`."""
    words = _of_class(_hocr(image, 0, languages, seconds).iter(), "ocrx_word")
    return [("".join(word.itertext()), box) for word in words if len(box := _numbers(word, "bbox")) == 4]


def _is_promising(sample: Recognised, as_it_lies: Recognised) -> bool:
    if not sample.doubtful or sample.in_words > _PRINT * sample.characters:
        return True
    return sample.in_words > 0 and sample.confidence >= max(_HOPEFUL, as_it_lies.confidence + _BETTER)


def _is_photograph(image: Image) -> bool:
    up_to = list(accumulate(image.histogram(), initial=0))
    return max(lighter - darker for darker, lighter in zip(up_to, up_to[_SHADES:], strict=False)) < _PAPER * up_to[-1]


def _band(image: Image, pixel: tuple[float, float], angle: int) -> Image:
    """The lines around a pixel, once the picture is turned."""
    (x, y), (width, height) = pixel, image.size
    across, down = (_SAMPLE * width / 2, height) if angle % 180 else (width, _SAMPLE * height / 2)
    box = max(x - across, 0), max(y - down, 0), min(x + across, width), min(y + down, height)
    return image.crop(box).rotate(angle, expand=True)


def _hocr(image: Image, dpi: float, languages: list[str], seconds: float) -> Element:
    file = io.BytesIO()
    image.save(file, "PPM")  # no time is lost to compression
    try:
        return fromstring(tesseract.run(file.getvalue(), dpi, languages, seconds))
    except ParseError as error:
        raise tesseract.Failed("its output could not be read") from error


def _of_class(elements: Iterable[Element], *names: str) -> list[Element]:
    return [element for element in elements if element.get("class") in names]


def _attempt(image: Image, dpi: float, languages: list[str], seconds: float) -> Recognised:
    seen: list[_OcrLine] = []
    for paragraph in _of_class(_hocr(image, dpi, languages, seconds).iter(), "ocr_par"):
        found = [line for element in _of_class(paragraph, *_LINE_CLASSES) if (line := _line(element, image.width))]
        _level_sizes([piece for line in found for piece in line.pieces], 0.3)
        seen += found
    scores = [score for line in seen for score in line.scores]
    confidence = sum(scores) / max(len(scores), 1)
    # With little confidence it is a photograph or a drawing, with at most a few real words.
    lines = [piece for line in seen if confidence >= _FAIR or not line.shaky for piece in line.pieces]
    _level_sizes(lines, 0.2)
    if len(bullets := [line for line in lines if _BULLET.match(line.text)]) > 1:
        for line in bullets:
            line.text = "•" + line.text[1:]
    weight = sum(score >= _SURE for line in seen if line.pieces for score in line.scores)
    angles = Counter({0: 0})
    for line in seen:
        angles[line.angle] += len(line.scores)
    centres = [line.centre for line in seen for _ in line.scores]
    amid, sideways = centres[len(centres) // 2] if centres else (0, 0), angles.most_common(1)[0][0]
    in_words = sum(line.in_words for line in seen)
    return Recognised(_in_points(lines, image, dpi), confidence, weight, sideways, amid, len(scores), in_words)


def _line(element: Element, width: int) -> _OcrLine | None:
    words = [(text, word) for word in element if (text := clean("".join(word.itertext())))]
    scores = [score for text, word in words for score in _numbers(word, "x_wconf")[:1] * len(text)]
    if not scores:
        return None
    angle = int(sum(_numbers(element, "textangle")))
    if _runs_down(element) and not CJK.match(words[0][0]):
        angle = angle or 270
    mean = sum(scores) / len(scores)
    pieces = _pieces(element, words, width) if mean >= _NOISE else []
    left, top, right, bottom = _numbers(element, "bbox")
    is_shaky = mean < _SURE or len(scores) < 2.5 * len(words)
    in_words = sum(len(text) for text, word in words if _WORD.search(text) and sum(_numbers(word, "x_wconf")) >= _SURE)
    return _OcrLine(pieces, scores, angle, is_shaky, ((left + right) / 2, (top + bottom) / 2), in_words)


def _in_points(lines: list[Line], image: Image, dpi: float) -> Layer:
    """The layout's rules are in points, so a picture of unknown size is taken to be set in 10-point type."""
    scale = 72 / dpi if dpi else 10 / median([line.size for line in lines] or [10])
    for line in lines:
        line.left, line.right, line.base, line.size = (n * scale for n in (line.left, line.right, line.base, line.size))
    return Layer(lines, image.width * scale, image.height * scale)


def _pieces(line: Element, words: list[tuple[str, Element]], width: int) -> list[Line]:
    runs_down = _runs_down(line)

    def box(element: Element) -> list[float]:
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


def _runs_down(line: Element) -> bool:
    """Tesseract gives no baseline for what it takes for vertical writing, as it does a sheet that lies on its side."""
    left, top, right, bottom = _numbers(line, "bbox")
    return bottom - top > 2 * (right - left) and not _numbers(line, "baseline")


def _level_sizes(lines: list[Line], tolerance: float) -> None:
    """Measured sizes scatter, and a change of size would end a paragraph."""
    usual = median([line.size for line in lines] or [0])
    for line in lines:
        if abs(line.size - usual) < tolerance * usual:
            line.size = usual


def _numbers(element: Element, name: str) -> list[float]:
    found = re.search(rf"\b{name} ([-\d. ]+)(?:;|$)", element.get("title", ""))
    return [float(number) for number in found[1].split()] if found else []

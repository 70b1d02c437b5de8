"""OCR of many pages, one a step, and what the user is told about it. PDFs and images share this."""

import pickle
import zlib
from collections.abc import Callable
from typing import NamedTuple

from ....config.errors import ErrorType
from ...core.errors import FileFault, Unfinished
from ...core.source import ReadOptions
from ..layout.model import Layer, Picture
from . import tesseract


class _Result(NamedTuple):
    packed: bytes = b""
    """The page's lines, compressed, since they cross a pipe at each step."""
    doubtful: bool = False
    reduced: bool = False
    failure: str = ""


class Progress(NamedTuple):
    """What is carried from step to step. Pages count from 0."""

    wanted: list[int]
    done: dict[int, _Result]

    def step(self, picture_of: Callable[[int], Picture | None], options: ReadOptions) -> "Progress":
        """Reads the next page, and raises `Unfinished` unless it was the last."""
        index = self.wanted[len(self.done)]
        progress = Progress(self.wanted, self.done | {index: _read(picture_of(index), options)})
        if len(progress.done) < len(self.wanted):
            raise Unfinished(progress, len(progress.done), len(self.wanted))
        return progress

    def layers(self) -> dict[int, Layer]:
        return {index: pickle.loads(zlib.decompress(page.packed)) for index, page in self.done.items() if page.packed}

    def warnings(self) -> list[str]:
        doubtful = [index for index, page in self.done.items() if page.doubtful]
        reduced = [index for index, page in self.done.items() if page.reduced]
        return [
            *(f"OCR failed on {name_pages(pages)}: {reason}." for reason, pages in sorted(self._failures().items())),
            *about(doubtful, "OCR was unsure of {}; check quotes against the original."),
            *about(reduced, "OCR read {} at a lower resolution, to stay within limits.page_megapixels."),
        ]

    def depends_on(self) -> set[str]:
        factors = {"limits.page_megapixels"} if any(page.reduced for page in self.done.values()) else set()
        return factors | ({"limits.seconds_per_file"} if tesseract.TOO_SLOW in self._failures() else set())

    def nothing_found(self, depends_on: set[str]) -> FileFault:
        if tesseract.TOO_SLOW in (failures := self._failures()):
            cause = "took too long to read by OCR"
            return FileFault(ErrorType.TIMEOUT, cause, "Raise limits.seconds_per_file.", depends_on)
        if failures:
            cause = f"could not be read by OCR: {next(iter(failures))}"
            return FileFault(ErrorType.PARSE_ERROR, cause, "Scan or export it again.", depends_on)
        advice = "If it does show text, scan it again at 300 dpi, and name its language in reading.ocr_languages."
        return FileFault(ErrorType.NO_TEXT, "has no text that OCR can read", advice, depends_on)

    def _failures(self) -> dict[str, list[int]]:
        failures: dict[str, list[int]] = {}
        for index, page in self.done.items():
            if page.failure:
                failures.setdefault(page.failure, []).append(index)
        return failures


def _read(picture: Picture | None, options: ReadOptions) -> _Result:
    from .recognise import recognise  # few PDFs need it

    if picture is None:
        return _Result(failure="the picture is damaged")
    try:
        found = recognise(picture.image, picture.dpi, tesseract.languages(options), tesseract.seconds_a_page(options))
    except tesseract.Failed as error:
        return _Result(failure=str(error))
    if found.weight < 3 or not found.layer.lines:
        return _Result(reduced=picture.reduced)
    return _Result(zlib.compress(pickle.dumps(found.layer)), found.doubtful, picture.reduced)


def about(indices: list[int], message: str) -> list[str]:
    """One warning for all the pages that it concerns, or none."""
    return [message.format(name_pages(indices))] if indices else []


def name_pages(indices: list[int]) -> str:
    """As in "pages 2, 5–9"."""
    runs: list[list[int]] = []
    for index in sorted(indices):
        if runs and runs[-1][1] == index:
            runs[-1][1] = index + 1
        else:
            runs.append([index + 1, index + 1])
    names = [str(first) if first == last else f"{first}–{last}" for first, last in runs[:12]]
    return ("page " if len(indices) == 1 else "pages ") + ", ".join(names) + (" and more" if len(runs) > 12 else "")

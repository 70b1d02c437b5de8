"""OCR of many pages, one a step, and what the user is told about it. PDFs and images share this."""

import pickle
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from ....config.errors import ErrorType
from ...core.errors import FileFault, Unfinished
from ...core.source import ReadOptions
from ..layout.model import Picture, Sheet
from . import tesseract


@dataclass(frozen=True)
class Progress:
    """What is carried from step to step. It crosses a pipe each time, so the pages are packed."""

    wanted: list[int]
    """Pages, counted from 0."""
    packed: list[bytes] = field(default_factory=list)
    failed: dict[int, str] = field(default_factory=dict)
    doubtful: list[int] = field(default_factory=list)
    reduced: list[int] = field(default_factory=list)

    def sheets(self) -> Iterable[tuple[int, Sheet]]:
        for index, packed in zip(self.wanted, self.packed, strict=True):
            if packed:
                yield index, pickle.loads(zlib.decompress(packed))

    def warnings(self) -> list[str]:
        failures: dict[str, list[int]] = {}
        for index, reason in self.failed.items():
            failures.setdefault(reason, []).append(index)
        return [
            *(f"OCR failed on {name_pages(pages)}: {reason}." for reason, pages in sorted(failures.items())),
            *about(self.doubtful, "OCR was unsure of {}; check quotes against the original."),
            *about(self.reduced, "OCR read {} at a lower resolution, to stay within limits.page_megapixels."),
        ]

    def depends_on(self) -> set[str]:
        factors = {"limits.page_megapixels"} if self.reduced else set()
        return factors | ({"limits.seconds_per_file"} if tesseract.TOO_SLOW in self.failed.values() else set())


def step(progress: Progress, picture_of: Callable[[int], Picture | None], options: ReadOptions) -> Progress:
    """Reads the next page, and raises `Unfinished` unless it was the last."""
    from .recognise import recognise  # few PDFs need it

    index = progress.wanted[len(progress.packed)]
    packed = b""
    try:
        picture = picture_of(index)
        if picture is None:
            raise tesseract.Failed("the picture is damaged")
        found = recognise(picture.image, picture.dpi, tesseract.languages(options), tesseract.seconds_a_page(options))
        if picture.reduced:
            progress = replace(progress, reduced=[*progress.reduced, index])
        if found.weight >= 3 and found.sheet.lines:
            packed = zlib.compress(pickle.dumps(found.sheet))
            if found.doubtful:
                progress = replace(progress, doubtful=[*progress.doubtful, index])
    except tesseract.Failed as error:
        progress = replace(progress, failed={**progress.failed, index: str(error)})
    progress = replace(progress, packed=[*progress.packed, packed])
    if len(progress.packed) < len(progress.wanted):
        raise Unfinished(progress, len(progress.packed), len(progress.wanted))
    return progress


def nothing_found(progress: Progress, depends_on: set[str]) -> FileFault:
    """For a file in which OCR found no text."""
    if tesseract.TOO_SLOW in progress.failed.values():
        return FileFault(
            ErrorType.TIMEOUT, "took too long to read by OCR", "Raise limits.seconds_per_file.", depends_on
        )
    if reason := next(iter(progress.failed.values()), None):
        return FileFault(
            ErrorType.PARSE_ERROR, f"could not be read by OCR: {reason}", "Scan or export it again.", depends_on
        )
    advice = "If it does show text, scan it again at 300 dpi, and name its language in reading.ocr_languages."
    return FileFault(ErrorType.NO_TEXT, "has no text that OCR can read", advice, depends_on)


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

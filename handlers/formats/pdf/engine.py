"""An open PDF: gives the text of a page from PDFium or pypdf, says what is amiss with it, and renders it."""

import math
import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from ctypes import byref, c_void_p
from enum import Enum, auto
from functools import cached_property
from itertools import accumulate, islice
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from ....config.errors import ErrorType
from ...core.errors import FileFault
from ...core.source import Source
from ..common.faults import suppress_damage
from ..layout.characters import clean
from ..layout.headings import heading_key
from ..layout.model import Frame, Page, PageText, Picture
from ..ocr.tesseract import MAX_SIDE
from . import forms, pdfium_text, pypdf_text
from .catalog import Catalog
from .comments import Annotation, annotations_of
from .drawings import Drawings
from .printed import PrintedPage
from .rulings import add_rules
from .textpage import TextPage, unchecked

NO_READABLE_PAGE, DAMAGE_ADVICE = "is a damaged PDF with no page that can be read", "Download or export it again."
MAX_BOOKMARKS = 5000
_DPI = 300
_LITTLE_TEXT = 200  # characters; a scan may carry a stamp or a fax header as real text
_MIN_PATHS = 40  # fewer cannot be text that was turned into outlines
_ENTRIES = {pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT}
_UNCOMMENTED = {*_ENTRIES, pdfium.FPDF_ANNOT_LINK}
_get_annotation = unchecked(pdfium.FPDFPage_GetAnnot, c_void_p)
_get_subtype = unchecked(pdfium.FPDFAnnot_GetSubtype)
_close_annotation = unchecked(pdfium.FPDFPage_CloseAnnot, None)


class Problem(Enum):
    DAMAGED = auto()
    SCANNED = auto()
    GARBLED = auto()
    VERTICAL = auto()


class OpenPdf:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._passwords = [password.get_secret_value() for password in source.options.reading.passwords]
        self.document: Any = None
        """PDFium's, unless only pypdf could open the file."""
        self.depends_on = {"pdf_engine"}
        with ExitStack() as stack:
            # Python opens it first, so that a missing or forbidden file raises the OSError that says so.
            self._file = stack.enter_context(source.path.open("rb"))
            self.page_count = self._open(stack)
            self._stack = stack.pop_all()

    def close(self) -> None:
        self._stack.close()

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog(self._file, self._passwords, None if self.document is None else len(self.document))

    def page_labels(self) -> list[str]:
        """From PDFium where it can, since pypdf would parse every page only to count them."""
        with suppress_damage():
            labels = map(self.document.get_page_label, range(self.page_count)) if self.document else None
            return [clean(label)[:40] for label in labels or self.catalog.reader.page_labels]
        return []

    def outline(self) -> dict[str, int]:
        """The level of each bookmark. From PDFium where it can, since pypdf parses all that is stored beside them."""
        bookmarks: list[tuple[str, int]] = []
        with suppress_damage():
            found = ((one.get_title(), one.level) for one in self.document.get_toc()) if self.document else None
            bookmarks += islice(found or self.catalog.bookmarks(), MAX_BOOKMARKS)
        top = sum(depth == 0 for _, depth in bookmarks) > 1  # a single root is the title
        levels: dict[str, int] = {}
        for title, depth in bookmarks:
            key = heading_key(clean(title))
            levels[key] = min(max(depth + top, 1), levels.get(key, 6))  # an abstract repeats "Methods" one level down
        return levels

    def needs_form_viewer(self) -> bool:
        has_form = self.document is None or self.document.get_formtype() != pdfium.FORMTYPE_NONE
        return has_form and self.catalog.needs_form_viewer()

    def read_page(self, index: int) -> tuple[Page, Problem | None]:
        if (handle := self._load(index)) is None:
            text = self._pypdf_text(index)
            page = Page(text.layers if text else [])
            self._fill_in(page, index, None)
            return page, None if page.layers or self._is_blank(index, text) else Problem.DAMAGED
        with closing(handle):
            frame = Frame(*handle.get_bbox())
            drawings, subtypes = Drawings(handle.raw, frame), _annotation_subtypes(handle)
            text = self._text(handle, drawings, index, self._annotations(index, subtypes))
            if text is None:
                return Page(), Problem.DAMAGED
            page = Page([] if text.garbled else text.layers, notes=text.notes)
            problem = Problem.GARBLED if text.garbled else Problem.VERTICAL if text.vertical else None
            if problem is None and _has_little_text(page):
                problem = self._why_so_little(handle, frame, index, bool(page.layers))
            for layer in page.layers[:2]:
                add_rules(drawings, layer)
            if subtypes & _ENTRIES:
                self._fill_in(page, index, frame)
            return page, problem

    @contextmanager
    def printed(self, index: int) -> Iterator[PrintedPage | None]:
        """None for a page that PDFium cannot load."""
        with ExitStack() as stack:
            page = None
            if (handle := self._load(index)) is not None:
                stack.callback(handle.close)
                with suppress(pypdfium2.PdfiumError):
                    textpage = stack.enter_context(closing(TextPage(handle.raw)))
                    drawings = Drawings(handle.raw, Frame(*handle.get_bbox()))
                    annotations = self._annotations(index, _annotation_subtypes(handle))
                    page = PrintedPage(textpage, pdfium_text.read_page(textpage, drawings, annotations)[1])
            yield page

    def render(self, index: int) -> Picture | None:
        if (handle := self._load(index)) is None:
            return None
        with closing(handle), suppress(pypdfium2.PdfiumError, ValueError):
            width, height = (max(side, 1) for side in handle.get_size())
            wanted = min(_DPI / 72, MAX_SIDE / max(width, height))
            # A photograph saved as a PDF at 72 dpi has a huge page, and no more detail than its pixels.
            if width * height > 1200 * 1700 and (density := _scan_density(handle)):
                wanted = min(wanted, max(density, 1))
            allowed = math.sqrt(self._source.options.limits.page_megapixels * 1e6 / ((width + 1) * (height + 1)))
            scale = min(wanted, allowed)
            return Picture(handle.render(scale=scale, grayscale=True).to_pil(), 72 * scale, allowed < wanted)
        return None

    def _load(self, index: int) -> Any:
        """PDFium's page, which the caller closes, or None."""
        try:
            return None if self.document is None else self.document[index]
        except pypdfium2.PdfiumError:
            return None

    def _open(self, stack: ExitStack) -> int:
        """The number of pages, from PDFium or else from pypdf."""
        locked = False
        for password in ["", *self._passwords]:
            # The raw call takes a name that is not UTF-8.
            raw = pdfium.FPDF_LoadDocument(os.fsencode(self._source.path), password.encode(errors="replace"))
            if raw:
                pdf = stack.enter_context(closing(pypdfium2.PdfDocument(raw)))
                self._passwords = [password]
                if password:
                    self.depends_on.add("passwords")
                if len(pdf) > 0:
                    self.document = pdf
                    return len(pdf)
                break
            locked = pdfium.FPDF_GetLastError() == pdfium.FPDF_ERR_PASSWORD
            if pdfium.FPDF_GetLastError() == pdfium.FPDF_ERR_SECURITY:
                advice = "Open it in the program it was made for, and print or save a copy without protection."
                cause = "is locked with a certificate or rights management"
                raise FileFault(ErrorType.ENCRYPTED, cause, advice, self.depends_on)
            if not locked:
                break
        if count := self.catalog.page_count():
            if self.catalog.password:
                self.depends_on.add("passwords")
            return count
        if locked or self.catalog.locked:
            cause = "is locked with a password" + (", and none in the settings opens it" if self._passwords else "")
            advice = "Add its password to `reading.passwords` in dropdesk.toml, or save a copy without one."
            raise FileFault(ErrorType.ENCRYPTED, cause, advice, {*self.depends_on, "passwords"})
        raise FileFault(ErrorType.PARSE_ERROR, self._damage(), DAMAGE_ADVICE, self.depends_on)

    def _damage(self) -> str:
        self._file.seek(0)
        start = self._file.read(1024)
        if b"%PDF-" not in start:
            return "is not a PDF, although it is named like one" if start else "is empty"
        self._file.seek(max(self._file.seek(0, os.SEEK_END) - 1024, 0))
        return NO_READABLE_PAGE if b"%%EOF" in self._file.read() else "is a PDF that was cut short"

    def _text(self, handle: Any, drawings: Drawings, index: int, annotations: list[Annotation]) -> PageText | None:
        if self._source.options.reading.pdf_engine != "pypdf" or not (text := self._pypdf_text(index)):
            return self._pdfium_text(handle, drawings, annotations) or self._pypdf_text(index)
        # Only PDFium knows which words lie under a highlight.
        annotated = self._pdfium_text(handle, drawings, annotations) if annotations else None
        return text._replace(notes=annotated.notes) if annotated else text

    def _annotations(self, index: int, subtypes: set[int]) -> list[Annotation]:
        if subtypes - _UNCOMMENTED:
            with suppress_damage():
                return annotations_of(self.catalog.page(index))
        return []

    def _pdfium_text(self, handle: Any, drawings: Drawings, annotations: list[Annotation]) -> PageText | None:
        try:
            with closing(TextPage(handle.raw)) as textpage:
                return pdfium_text.read_page(textpage, drawings, annotations)[0]
        except pypdfium2.PdfiumError:
            return None

    def _pypdf_text(self, index: int) -> PageText | None:
        with suppress_damage():
            return pypdf_text.read_page(self.catalog.page(index))
        return None

    def _is_blank(self, index: int, text: PageText | None) -> bool:
        with suppress_damage():
            return text is not None and self.catalog.is_blank(index) and not self.catalog.page(index).images
        return False

    def _fill_in(self, page: Page, index: int, frame: Frame | None) -> None:
        with suppress_damage():
            parsed = self.catalog.page(index)
            if entries := forms.entries_of(parsed):
                forms.fill_in(page, frame or pypdf_text.frame_of(parsed), entries)

    def _why_so_little(self, handle: Any, frame: Frame, index: int, has_text: bool) -> Problem | None:
        objects = list(handle.get_objects(max_depth=4))
        if not objects:
            return None if self.catalog.is_blank(index) else Problem.DAMAGED
        kinds = [one.type for one in objects]
        if not has_text:
            drawn = pdfium.FPDF_PAGEOBJ_IMAGE in kinds or kinds.count(pdfium.FPDF_PAGEOBJ_PATH) >= _MIN_PATHS
            return Problem.SCANNED if drawn or any(map(_is_intricate, objects)) else None
        # Invisible text is the work of an earlier OCR.
        texts = [one for one in objects if one.type == pdfium.FPDF_PAGEOBJ_TEXT]
        if any(pdfium.FPDFTextObj_GetTextRenderMode(one.raw) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE for one in texts):
            return None
        covered = sum(_area(one) for one in objects if one.type == pdfium.FPDF_PAGEOBJ_IMAGE)
        return Problem.SCANNED if covered > 0.55 * (frame.right - frame.left) * (frame.top - frame.bottom) else None


def _has_little_text(page: Page) -> bool:
    lengths = accumulate(len(line.text) for layer in page.layers for line in layer.lines)
    return all(length < _LITTLE_TEXT for length in lengths)


def _annotation_subtypes(handle: Any) -> set[int]:
    """Asking PDFium first spares pypdf all pages without form fields or comments."""
    page, subtypes = byref(handle.raw.contents), set()
    for index in range(pdfium.FPDFPage_GetAnnotCount(handle.raw)):
        annotation = c_void_p(_get_annotation(page, index))
        subtypes.add(_get_subtype(annotation))
        _close_annotation(annotation)
    return subtypes


def _is_intricate(drawn: Any) -> bool:
    """Whether one path has enough segments to be a line of letters."""
    return drawn.type == pdfium.FPDF_PAGEOBJ_PATH and pdfium.FPDFPath_CountSegments(drawn.raw) > 200


def _area(image: Any) -> float:
    """In square points of the page. An image fills the unit square, scaled by itself and by what contains it."""
    area = 1.0
    while image is not None:
        matrix = image.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        image = image.container
    return area


def _scan_density(page: Any) -> float:
    """Pixels a point of the sharpest image."""
    images = page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_IMAGE], max_depth=4)
    return max((math.sqrt(math.prod(image.get_px_size()) / max(_area(image), 1)) for image in images), default=0)

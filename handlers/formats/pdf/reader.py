"""Reads a PDF: the text of every page, then OCR for the pages that need it, then the layout of the whole."""

from contextlib import closing

from ....config.errors import ErrorType
from ...core.errors import FileFault, Unfinished
from ...core.source import ReadOptions, Source
from ...text.document import Document
from ..layout.assemble import assemble
from ..layout.model import Layer, Page
from ..ocr import tesseract
from ..ocr.progress import Progress, about, name_pages
from .engine import DAMAGE_ADVICE, NO_READABLE_PAGE, OpenPdf, Problem

MAX_PAGES_A_SCAN = 100
"""With more pages of text for each scanned one, OCR is over before they could be read a second time."""


def read(source: Source) -> Document:
    options = source.options
    with closing(OpenPdf(source)) as pdf:
        # Each step of OCR but the last ends here, in `Unfinished`. The last reads the text again, which is cheaper
        # than carrying it through all of them.
        progress = source.carried.step(pdf.render, options) if source.carried else None
        found = [pdf.read_page(index) for index in range(pdf.page_count)]
        pages = [page for page, _ in found]
        problems = {index: problem for index, (_, problem) in enumerate(found) if problem}
        if progress is None and (wanted := _for_ocr(problems, options)):
            progress = Progress(wanted, {})
            is_worthwhile = source.wants_interim and len(pages) <= MAX_PAGES_A_SCAN * len(wanted)
            if is_worthwhile and any(page.text().strip() for page in pages):
                interim = _assembled(pdf, pages)
                raise Unfinished(progress, 0, len(wanted), interim if interim.blocks else None)
            progress = progress.step(pdf.render, options)

        depends_on = set(pdf.depends_on)
        if any(problem is not Problem.DAMAGED for problem in problems.values()):
            depends_on.add("ocr")
        if progress:
            depends_on |= progress.depends_on()
            for index, layer in progress.layers().items():
                if index < len(pages) and _adopt(pages[index], layer):
                    problems.pop(index, None)

        document = _assembled(pdf, pages)
        if not document.blocks:
            raise _no_text(problems, progress, options, depends_on)
        document.depends_on = depends_on
        document.warnings = _warnings(problems, options) + (progress.warnings() if progress else [])
        if pdf.needs_form_viewer():
            document.warnings.append("This is an XFA form, whose content only Adobe Reader shows. Print it to a PDF.")
        return document


def _assembled(pdf: OpenPdf, pages: list[Page]) -> Document:
    for page, label in zip(pages, pdf.page_labels(), strict=False):
        page.label = label
    document = assemble(pages, "pdf", pdf.catalog.title(), pdf.outline())
    document.source_date = pdf.catalog.date()
    return document


def _for_ocr(problems: dict[int, Problem], options: ReadOptions) -> list[int]:
    if not problems or tesseract.obstacle(options):
        return []
    curable = {Problem.SCANNED, Problem.GARBLED}
    if any(language.endswith("_vert") for language in tesseract.languages(options)):
        curable.add(Problem.VERTICAL)
    return [index for index, problem in problems.items() if problem in curable]


def _adopt(page: Page, recognised: Layer) -> bool:
    """Takes the OCR's text if it adds to the page's own, and keeps of that what the OCR missed."""
    seen = _letters(Page([recognised]).text())
    own = _letters(page.text())
    if len(seen) < len(own) + (10 if own else 1):
        return False
    for layer in page.layers:
        layer.lines = [line for line in layer.lines if _letters(line.text) not in seen]
    page.layers.insert(0, recognised)
    return True


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _warnings(problems: dict[int, Problem], options: ReadOptions) -> list[str]:
    def pages(kind: Problem) -> list[int]:
        return [index for index, problem in problems.items() if problem is kind]

    warnings = about(pages(Problem.DAMAGED), "The file is damaged on {}, which could not be read.")
    warnings += about(pages(Problem.VERTICAL), "The vertical text on {} may be incomplete or out of order.")
    warnings += about(pages(Problem.GARBLED), "The text on {} was left out: its font does not name its characters.")
    if (unread := pages(Problem.SCANNED) + pages(Problem.GARBLED)) and (obstacle := tesseract.obstacle(options)):
        warnings.append(f"OCR is needed for {name_pages(unread)}, but {obstacle.cause}. {obstacle.advice}")
    return warnings


def _no_text(
    problems: dict[int, Problem], progress: Progress | None, options: ReadOptions, depends_on: set[str]
) -> FileFault:
    kinds = set(problems.values())
    if progress:
        return progress.nothing_found(depends_on)
    if kinds - {Problem.DAMAGED} and (obstacle := tesseract.obstacle(options)):
        what = "is a scan" if Problem.SCANNED in kinds else "has text that only OCR can read"
        return FileFault(ErrorType.NO_TEXT, f"{what}, and {obstacle.cause}", obstacle.advice, depends_on)
    if Problem.DAMAGED in kinds:
        return FileFault(ErrorType.PARSE_ERROR, NO_READABLE_PAGE, DAMAGE_ADVICE, depends_on)
    return FileFault(ErrorType.NO_TEXT, "has no text on any page", "Check that it is the right file.", depends_on)

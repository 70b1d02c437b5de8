"""Reads a PDF: the text of every page, then OCR for the pages that need it, then the layout of the whole."""

from contextlib import closing

from ....config.errors import ErrorType
from ...core.errors import FileFault
from ...core.source import ReadOptions, Source
from ...text.document import Document
from ..layout.assemble import assemble
from ..layout.model import Page, Sheet
from ..ocr import scans, tesseract
from ..ocr.scans import Progress, about
from .catalog import Catalog
from .engine import OpenPdf, Trouble


def read(source: Source) -> Document:
    options = source.options
    with closing(OpenPdf(source)) as pdf:
        # Each step of OCR but the last ends here, in `Unfinished`. The last reads the text again, which is cheaper
        # than carrying it through all of them.
        progress = scans.step(source.carried, pdf.render, options) if source.carried else None
        found = [pdf.read_page(index) for index in range(pdf.page_count)]
        pages = [page for page, _ in found]
        troubles = {index: trouble for index, (_, trouble) in enumerate(found) if trouble}
        if (
            troubles
            and progress is None
            and not tesseract.obstacle(options)
            and (wanted := _for_ocr(troubles, options))
        ):
            progress = scans.step(Progress(wanted), pdf.render, options)

        depends_on = set(pdf.depends_on)
        if any(trouble is not Trouble.DAMAGED for trouble in troubles.values()):
            depends_on.add("ocr")
        if progress:
            depends_on |= progress.depends_on()
            for index, sheet in progress.sheets():
                if index < len(pages) and _adopt(pages[index], sheet):
                    troubles.pop(index, None)

        document = _laid_out(pages, pdf.catalog)
        if not document.blocks:
            raise _no_text(troubles, progress, options, depends_on)
        document.depends_on = depends_on
        document.warnings = _warnings(troubles, options) + (progress.warnings() if progress else [])
        if pdf.catalog.needs_form_viewer():
            document.warnings.append("This is an XFA form, whose content only Adobe Reader shows. Print it to a PDF.")
        return document


def _laid_out(pages: list[Page], catalog: Catalog) -> Document:
    for page, label in zip(pages, catalog.labels(len(pages)), strict=False):
        page.label = label
    document = assemble(pages, "pdf", catalog.title(), catalog.outline())
    if date := catalog.date():
        document.source_date, document.date_origin = date, "metadata"
    return document


def _for_ocr(troubles: dict[int, Trouble], options: ReadOptions) -> list[int]:
    curable = {Trouble.SCANNED, Trouble.GARBLED}
    if troubles and any(language.endswith("_vert") for language in tesseract.languages(options)):
        curable.add(Trouble.VERTICAL)
    return [index for index, trouble in troubles.items() if trouble in curable]


def _adopt(page: Page, recognised: Sheet) -> bool:
    """Takes the OCR's text if it adds to the page's own, and keeps of that what the OCR missed."""
    seen = _letters(Page([recognised]).text())
    own = _letters(page.text())
    if len(seen) < len(own) + (10 if own else 1):
        return False
    for sheet in page.sheets:
        sheet.lines = [line for line in sheet.lines if _letters(line.text) not in seen]
    page.sheets.insert(0, recognised)
    return True


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _warnings(troubles: dict[int, Trouble], options: ReadOptions) -> list[str]:
    def pages(kind: Trouble) -> list[int]:
        return [index for index, trouble in troubles.items() if trouble is kind]

    warnings = about(pages(Trouble.DAMAGED), "The file is damaged on {}, which could not be read.")
    warnings += about(pages(Trouble.VERTICAL), "The vertical text on {} may be incomplete or out of order.")
    warnings += about(pages(Trouble.GARBLED), "The text on {} was left out: its font does not name its characters.")
    if (pages(Trouble.SCANNED) or pages(Trouble.GARBLED)) and (obstacle := tesseract.obstacle(options)):
        needing = scans.name_pages(pages(Trouble.SCANNED) + pages(Trouble.GARBLED))
        warnings.append(f"OCR is needed for {needing}, but {obstacle.cause}. {obstacle.advice}")
    return warnings


def _no_text(
    troubles: dict[int, Trouble], progress: Progress | None, options: ReadOptions, depends_on: set[str]
) -> FileFault:
    kinds = set(troubles.values())
    if progress:
        return scans.nothing_found(progress, depends_on)
    if kinds - {Trouble.DAMAGED} and (obstacle := tesseract.obstacle(options)):
        what = "is a scan" if Trouble.SCANNED in kinds else "has text that only OCR can read"
        return FileFault(ErrorType.NO_TEXT, f"{what}, and {obstacle.cause}", obstacle.advice, depends_on)
    if Trouble.DAMAGED in kinds:
        cause = "is a damaged PDF with no page that can be read"
        return FileFault(ErrorType.PARSE_ERROR, cause, "Download or export it again.", depends_on)
    return FileFault(ErrorType.NO_TEXT, "has no text on any page", "Check that it is the right file.", depends_on)

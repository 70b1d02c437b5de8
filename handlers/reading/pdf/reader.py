"""Reads a PDF page by page."""

import pypdfium2

from ...faults import FileFault
from ...text import Document, Kind, TextBuilder
from ..source import Source


def read(source: Source) -> Document:
    builder = TextBuilder()
    with source.path.open("rb") as file:
        try:
            pdf = pypdfium2.PdfDocument(file)
        except pypdfium2.PdfiumError as error:
            if error.err_code == 4:
                advice = "Add its password to reading.passwords."
                raise FileFault("encrypted", "is locked with a password", advice, ["passwords"]) from error
            raise FileFault("parse_error", "is damaged or not a PDF", "Download or export it again.") from error
        for number, page in enumerate(pdf, 1):
            text = " ".join(page.get_textpage().get_text_bounded().replace("\x02", "").split())
            builder.add(text, Kind.PARAGRAPH, "page", {"page": number, "total_pages": len(pdf)})
        pdf.close()
    if not builder.blocks:
        raise FileFault("no_text", "has no text", "Check that it is the right file.", ["ocr"])
    return builder.document("pdf", depends_on={"pdf_engine"})

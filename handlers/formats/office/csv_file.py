"""CSV and TSV, with whichever separator the exporting program chose."""

from ...core.source import Source
from ...text.decoding import decode
from ...text.delimited import read_rows, split_table
from ...text.document import Document
from .workbook import Workbook


def read(source: Source) -> Document:
    text, warnings = decode(source.path.read_bytes())
    lines, separator = split_table(text)
    workbook = Workbook(source.options.limits)
    unbalanced: list[int] = []
    for number, cells in enumerate(read_rows(lines, separator, unbalanced), 1):
        workbook.add_row(number, dict(enumerate(cells)))
    if unbalanced:
        warnings.append(f"The quotation marks in line {unbalanced[0]} do not pair up, so it was read by itself.")
    workbook.end_sheet("")  # not the file's name, since a renamed file is not read again
    return workbook.document("csv", warnings=warnings)

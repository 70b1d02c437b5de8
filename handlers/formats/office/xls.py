"""Excel workbooks in the binary format used until 2007 (.xls)."""

import io

import xlrd
from xlrd.biffh import XLRDError

from ...core.source import Source
from ...text.document import Document
from ..common import flow
from ..common.faults import locked
from .number_format import BUILT_IN, Formatter, formatter, general
from .runs import PLAIN, Line, Look, Script, spelled, unless_plain
from .workbook import Workbook

_SCRIPTS: dict[int, Script] = {1: "raised", 2: "lowered"}


def read(source: Source) -> Document:
    try:
        book = xlrd.open_workbook(
            file_contents=source.path.read_bytes(),
            logfile=io.StringIO(),  # It would print its complaints on standard output.
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
        )
    except XLRDError as error:
        if "encrypted" in str(error):
            raise locked() from None
        raise
    codes = {key: one.format_str or "" for key, one in book.format_map.items()} | BUILT_IN
    formats = {
        index: formatter(codes.get(xf.format_key, ""), book.datemode == 1) for index, xf in enumerate(book.xf_list)
    }
    fonts = {
        index: unless_plain(Look(_SCRIPTS.get(font.escapement, ""), bool(font.struck_out), font.name))
        for index, font in enumerate(book.font_list)
    }
    looks = {index: fonts.get(xf.font_index, PLAIN) for index, xf in enumerate(book.xf_list)}
    workbook = Workbook(source.options.limits)
    for index in range(book.nsheets):
        sheet = book.sheet_by_index(index)
        for row in range(sheet.nrows):
            cells: dict[int, str] = {}
            for column, cell in enumerate(sheet.row(row)):
                text, look = _shown(cell, formats), looks.get(cell.xf_index or 0, PLAIN)
                changes = sheet.rich_text_runlist_map.get((row, column))
                cells[column] = _rich_text(text, look, changes, fonts) if changes else spelled(text, look)
            workbook.add_row(row + 1, cells)
        for top, bottom, left, right in sheet.merged_cells:
            workbook.merge(top + 1, left, bottom - top, right - left)
        workbook.end_sheet(sheet.name, flow.pieces_from(note.text for note in sheet.cell_note_map.values()))
        book.unload_sheet(index)
    return workbook.document("excel")


def _shown(cell: xlrd.sheet.Cell, formats: dict[int, Formatter]) -> str:
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        return formats.get(cell.xf_index or 0, general)(float(cell.value))
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return "TRUE" if cell.value else "FALSE"
    return xlrd.error_text_from_code.get(int(cell.value), "") if cell.ctype == xlrd.XL_CELL_ERROR else str(cell.value)


def _rich_text(text: str, look: Look, changes: list[tuple[int, int]], fonts: dict[int, Look]) -> str:
    """Each change is where a font begins, counted in UTF-16, and that font's number."""
    line, units, start = Line(), text.encode("utf-16-le", "replace"), 0
    for stop, font in [*changes, (len(units), 0)]:
        line.add(units[2 * start : 2 * stop].decode("utf-16-le", "replace"), look)
        start, look = max(start, stop), fonts.get(font, PLAIN)
    return str(line)

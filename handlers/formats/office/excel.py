"""Excel workbooks (.xlsx), streamed row by row.

The usual libraries give a cell's value but not what it displays, or fill the whole range that a sheet claims.
"""

import re
from datetime import datetime, timedelta
from functools import lru_cache

from ....config.errors import ErrorType
from ...core.errors import FileFault
from ...core.source import Source
from ...text.document import Document, Kind
from ..common import flow
from ..common.zip_package import Element, Package, local, number
from .drawing import drawing_text, graphic_text
from .excel_overlays import Cells, boxes_by_row, pictures_by_row
from .excel_text import RichText, cell_looks, margin_text, rich_text, shown_text, unescaped
from .number_format import BUILT_IN, Formatter, formatter, general
from .open_xml import Links, main_part, properties
from .runs import PLAIN
from .workbook import Workbook

_RANGE = re.compile(r"([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})")


def read(source: Source) -> Document:
    with Package(source) as package:
        part = main_part(package, "xl/workbook.xml")
        if part.endswith(".bin"):
            raise FileFault(ErrorType.UNSUPPORTED, "is a binary Excel workbook", "Open it and save it as .xlsx.")
        root, links = package.xml(part), Links(package, part)
        reader = _Reader(package, links, root, Workbook(source.options.limits))
        for sheet in root.iterfind("{*}sheets/{*}sheet"):
            if sheet_part := links.of(sheet):
                reader.add_sheet(sheet.get("name", ""), sheet_part)
            else:
                reader.warnings.add(f'The sheet "{sheet.get("name")}" is missing from the file.')
        return reader.workbook.document("excel", warnings=sorted(reader.warnings), **properties(package))


class _Reader:
    def __init__(self, package: Package, links: Links, root: Element, workbook: Workbook) -> None:
        self.workbook = workbook
        self.warnings: set[str] = set()
        self._package = package
        strings = links.first("sharedStrings")
        self._strings: list[RichText] = [rich_text(entry) for entry in package.stream(strings, "si")] if strings else []
        from_1904 = any(one.get("date1904") in ("1", "true") for one in root.iterfind("{*}workbookPr"))
        self._epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)
        styles = package.optional(links.first("styles"))
        self._formats, self._looks = _cell_formats(styles, from_1904), cell_looks(styles)

    def add_sheet(self, name: str, part: str) -> None:
        row_number = 0
        margins: list[flow.Piece] = []
        links = Links(self._package, part)
        drawings = {name: self._package.optional(name) for name in links.all("drawing")}
        pictures, boxes = pictures_by_row(drawings.values()), boxes_by_row(self._package, links)
        for element in self._package.stream(part, "row", "mergeCell", "headerFooter"):
            if local(element) == "row":
                row_number = number(element.get("r"), row_number + 1)
                self._add_row(row_number, self._cells(element), pictures.get(row_number), boxes.pop(row_number, None))
            elif local(element) == "headerFooter":
                margins += flow.pieces_from(margin_text(one.text or "") for one in element)
            elif found := _RANGE.fullmatch(element.get("ref", "")):
                top, left = int(found[2]), _column(found[1])
                self.workbook.merge(top, left, int(found[4]) - top + 1, _column(found[3]) - left + 1)
        loose = flow.pieces_from(" ".join(row.values()) for _, row in sorted(boxes.items()))
        self.workbook.end_sheet(name, loose + self._beside_cells(links, drawings) + flow.running_heads(margins))

    def _add_row(self, row: int, cells: Cells, pictures: Cells | None, boxes: Cells | None) -> None:
        if pictures and cells:
            cells = pictures | {column: text for column, text in cells.items() if text.strip()}
        for column, text in (boxes or {}).items():
            cells[column] = f"{text} {cells.get(column, '')}"
        self.workbook.add_row(row, dict(sorted(cells.items())) if pictures or boxes else cells)

    def _cells(self, row: Element) -> dict[int, str]:
        cells: dict[int, str] = {}
        column = 0
        for cell in row:
            reference = cell.get("r")
            column = _column(reference.rstrip("0123456789")) if reference else column + 1
            stored = None
            for child in cell:
                tag = str(child.tag)
                if tag.endswith("v"):
                    stored = child.text
                elif tag.endswith("is"):
                    cells[column] = shown_text(rich_text(child), self._looks.get(cell.get("s", "0"), PLAIN))
            if stored:
                cells[column] = shown_text(self._shown(stored, cell), self._looks.get(cell.get("s", "0"), PLAIN))
            elif len(cell) and cell.get("t") != "str" and local(cell[0]) == "f":
                self.warnings.add("Some formulas have no stored result. Open the workbook and save it to get them.")
        return cells

    def _shown(self, stored: str, cell: Element) -> RichText:
        kind = cell.get("t")
        if kind == "s":
            if 0 <= (index := number(stored.strip(), -1)) < len(self._strings):
                return self._strings[index]
            self.warnings.add("The text of some cells is missing from the file.")
            return ""
        if kind == "b":
            return "TRUE" if stored in ("1", "true") else "FALSE"
        if kind in ("str", "e", "inlineStr"):
            return unescaped(stored)
        try:
            value = self._serial(stored) if kind == "d" else float(stored)
        except ValueError:
            return stored
        show = self._formats.get(cell.get("s", "0"), general)
        return stored if kind == "d" and show is general else show(value)

    def _serial(self, stored: str) -> float:
        """Strict Open XML spells dates out, and a time without its day."""
        spelled = stored if "-" in stored else f"{self._epoch.date()}T{stored.lstrip('T')}"
        return (datetime.fromisoformat(spelled).replace(tzinfo=None) - self._epoch) / timedelta(days=1)

    def _beside_cells(self, links: Links, drawings: dict[str, Element]) -> list[flow.Piece]:
        package, pieces = self._package, []
        for name, drawing in drawings.items():
            pieces += flow.pieces_from(drawing_text(drawing))
            pieces += flow.pieces_from(graphic_text(package, Links(package, name), drawing), Kind.CAPTION)
        # A threaded comment is also stored as a plain one, behind a long notice for old versions.
        threads = [one for name in links.all("threadedComment") for one in package.optional(name)]
        threaded = {one.get("ref") for one in threads}
        notes = [one for name in links.all("comments") for one in package.optional(name).iter("{*}comment")]
        for comment in threads + [note for note in notes if note.get("ref") not in threaded]:
            for text in comment.iterfind("{*}text"):
                shown = shown_text(rich_text(text), PLAIN) or text.text or ""
                pieces += flow.piece(f"{comment.get('ref', '')}: {shown}")
        return pieces


def _cell_formats(styles: Element, from_1904: bool) -> dict[str, Formatter]:
    custom = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = BUILT_IN | {number(one.get("numFmtId")): one.get("formatCode", "") for one in custom}
    return {
        str(index): formatter(codes.get(number(style.get("numFmtId")), ""), from_1904)
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    }


@lru_cache(maxsize=20_000)
def _column(letters: str) -> int:
    column = 0
    for letter in letters[:4].upper():
        column = 26 * column + ord(letter) - ord("A") + 1
    return column

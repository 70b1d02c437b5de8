"""Excel workbooks (.xlsx), streamed row by row.

The usual libraries give a cell's value but not what it displays, or fill the whole range that a sheet claims.
"""

import re
from datetime import datetime, timedelta
from functools import lru_cache

from ....config.errors import ErrorType
from ...core.errors import FileFault
from ...core.source import Source
from ...text.decoding import with_surrogates_paired
from ...text.document import Document, Kind
from ..common import flow
from ..common.zip_package import Element, Package, local, number
from .number_format import BUILT_IN, Formatter, formatter, general
from .open_xml import Links, drawing_text, graphic_text, main_part, properties
from .workbook import Workbook

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_PRINT_CODE = re.compile(r'&(?:"[^"]*"|\d+|K[0-9A-Fa-f+-]{6}|[A-Z])')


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
        self._strings = [_rich_text(entry) for entry in package.stream(strings, "si")] if strings else []
        from_1904 = any(one.get("date1904") in ("1", "true") for one in root.iterfind("{*}workbookPr"))
        self._epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)
        self._formats = _cell_formats(package.optional(links.first("styles")), from_1904)

    def add_sheet(self, name: str, part: str) -> None:
        row_number = 0
        margins: list[flow.Piece] = []
        for element in self._package.stream(part, "row", "headerFooter"):
            if local(element) == "row":
                row_number = number(element.get("r"), row_number + 1)
                self.workbook.add_row(row_number, self._cells(element))
            else:
                texts = (_PRINT_CODE.sub(" ", (one.text or "").replace("&&", "\0")) for one in element)
                margins += flow.pieces_from(text.replace("\0", "&") for text in texts)
        self.workbook.end_sheet(name, self._beside_cells(part) + flow.running_heads(margins))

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
                    cells[column] = _rich_text(child)
            if stored:
                cells[column] = self._shown(stored, cell)
            elif len(cell) and cell.get("t") != "str" and local(cell[0]) == "f":
                self.warnings.add("Some formulas have no stored result. Open the workbook and save it to get them.")
        return cells

    def _shown(self, stored: str, cell: Element) -> str:
        kind = cell.get("t")
        if kind == "s":
            if 0 <= (index := number(stored.strip(), -1)) < len(self._strings):
                return self._strings[index]
            self.warnings.add("The text of some cells is missing from the file.")
            return ""
        if kind == "b":
            return "TRUE" if stored in ("1", "true") else "FALSE"
        if kind in ("str", "e", "inlineStr"):
            return _unescaped(stored)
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

    def _beside_cells(self, part: str) -> list[flow.Piece]:
        package, pieces = self._package, []
        links = Links(package, part)
        for name in links.all("drawing"):
            drawing = package.optional(name)
            pieces += flow.pieces_from(drawing_text(drawing))
            pieces += flow.pieces_from(graphic_text(package, Links(package, name), drawing), Kind.CAPTION)
        # A threaded comment is also stored as a plain one, behind a long notice for old versions.
        threads = [one for name in links.all("threadedComment") for one in package.optional(name)]
        threaded = {one.get("ref") for one in threads}
        notes = [one for name in links.all("comments") for one in package.optional(name).iter("{*}comment")]
        for comment in threads + [note for note in notes if note.get("ref") not in threaded]:
            for text in comment.iterfind("{*}text"):
                pieces += flow.piece(f"{comment.get('ref', '')}: {_rich_text(text) or text.text or ''}")
        return pieces


def _cell_formats(styles: Element, from_1904: bool) -> dict[str, Formatter]:
    custom = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = BUILT_IN | {number(one.get("numFmtId")): one.get("formatCode", "") for one in custom}
    return {
        str(index): formatter(codes.get(number(style.get("numFmtId")), ""), from_1904)
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    }


def _rich_text(element: Element) -> str:
    """Without the reading aids (`rPh`) that Japanese workbooks store beside each string."""
    text = ""
    for child in element:
        name = local(child)
        text += (child.text if name == "t" else child.findtext("{*}t") if name == "r" else "") or ""
    return _unescaped(text)


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    return with_surrogates_paired(_ESCAPE.sub(lambda found: chr(int(found[1], 16) or 32), text))


@lru_cache(maxsize=20_000)
def _column(letters: str) -> int:
    column = 0
    for letter in letters[:4].upper():
        column = 26 * column + ord(letter) - ord("A") + 1
    return column

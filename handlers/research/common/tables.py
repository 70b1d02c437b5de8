"""CSV as databases export it and as Excel saves it again, and CSV that Excel opens without running anything."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import product

from ...text.decoding import decode
from ...text.delimited import detect_separator, read_rows
from .identifiers import folded

MAX_PREAMBLE_LINES = 20
"""Some databases put the query and the date above the header."""


def read_table(text: str, wanted: Collection[str]) -> list[dict[str, str]] | None:
    """The rows, by folded column name. None unless the header has one of the `wanted` names."""
    lines = text.split("\n")
    if not (found := _header(lines, wanted)):
        return None
    number, separator, names = found
    header, body = list(map(folded, names)), lines[number + 1 :]
    # Web of Science quotes nothing, so a title there may begin with a quotation mark.
    rows = (row.split("\t") for row in body) if "\tUT" in lines[number] else read_rows(body, separator, [])
    return [_by_name(header, row) for row in rows if _is_data(row)]


def with_cells(
    content: bytes,
    wanted: Collection[str],
    key_column: str,
    key_of: Callable[[Mapping[str, str]], str],
    changes: Mapping[str, Mapping[tuple[str, ...], str]],
) -> bytes:
    """A table that `read_table` reads, with its other cells, its separator and the lines above its header kept.

    `changes` has the new cells by the row's key and by the names that their column may have.
    """
    lines = decode(content).text.rstrip("\n").split("\n")
    number, separator, header = _header(lines, wanted) or (0, ",", [])
    rows, names = list(read_rows(lines[number + 1 :], separator, [])), list(map(folded, header))
    keyed = [(key_of(_by_name(names, row)), row) for row in rows]
    width = max(map(len, [header, *rows]))

    def put(row: list[str], column: tuple[str, ...], value: str) -> None:
        places = [names.index(name) for name in map(folded, column) if name in names]
        if not places and value:
            header.extend([*[""] * (width - len(header)), column[0]])
            names[:] = map(folded, header)
            places = [len(header) - 1]
        for place in places:
            row.extend([""] * (place + 1 - len(row)))
            if place == places[0] or not value:
                row[place] = str(_without_formula(value))

    for key, cells in changes.items():
        if not (own := [row for other, row in keyed if other == key]):
            rows.extend(own := [[]])
            put(own[0], (key_column,), key)
        for row, (column, value) in product(own, cells.items()):
            put(row, column, value)
    output, ending = io.StringIO(), "\r\n" if b"\r" in content else "\n"
    output.writelines(line + ending for line in lines[:number])
    writer = csv.writer(output, delimiter=separator if separator in ";\t|" else ",", lineterminator=ending)
    writer.writerows([header, *(row and row + [""] * (len(header) - len(row)) for row in rows)])
    return output.getvalue().encode("utf-16" if content.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig")


def as_typed(cell: str) -> str:
    """Without the apostrophes that kept it from running as a formula."""
    return re.sub(r"""(^|;)([\s"]*)'(?=[=+\-@])""", r"\1\2", cell)


def _header(lines: Sequence[str], wanted: Collection[str]) -> tuple[int, str, list[str]] | None:
    """Its line, its separator and its names."""
    for number, line in enumerate(lines[:MAX_PREAMBLE_LINES]):
        separator = detect_separator([line])  # by the header alone, since the cells are full of commas and semicolons
        names = next(read_rows([line], separator, []), [])
        if any(folded(name) in wanted for name in names) and (len(names) > 1 or not number):
            return number, separator, names
    return None


def _by_name(header: Sequence[str], row: Sequence[str]) -> dict[str, str]:
    return dict(reversed(list(zip(header, map(str.strip, row), strict=False))))


def _is_data(row: list[str]) -> bool:
    """Not an empty row, a sum, or the end of a code fence."""
    return folded(next(filter(str.strip, row), "")) not in ("total", "sum", "summe") and any(map(folded, row))


def table_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(map(_without_formula, header))
    writer.writerows([_without_formula(cell) for cell in row] for row in rows)
    return output.getvalue().encode("utf-8-sig")  # without the mark, Excel takes it for Windows-1252


def _without_formula(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    # After a semicolon too, where a German Excel would begin a new cell.
    return re.sub(r'(^|;)([\s"]*)(?=[=+\-@])', r"\1\2'", " ".join(cell.split()))

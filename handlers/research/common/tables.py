"""CSV as databases export it and as Excel saves it again, and CSV that Excel opens without running anything."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Sequence

from ...text.delimited import detect_separator, read_rows
from .identifiers import folded

MAX_PREAMBLE_LINES = 20
"""Some databases put the query and the date above the header."""


def read_table(text: str, wanted: Collection[str]) -> list[dict[str, str]] | None:
    """The rows, by folded column name. None unless the header has one of the `wanted` names."""
    lines = text.split("\n")
    for number, line in enumerate(lines[:MAX_PREAMBLE_LINES]):
        separator = detect_separator([line])  # by the header alone, since the cells are full of commas and semicolons
        header = list(map(folded, next(read_rows([line], separator, []), [])))
        if any(name in wanted for name in header) and (len(header) > 1 or not number):
            body = lines[number + 1 :]
            # Web of Science quotes nothing, so a title there may begin with a quotation mark.
            rows = (row.split("\t") for row in body) if "\tUT" in line else read_rows(body, separator, [])
            filled = (zip(header, map(str.strip, row), strict=False) for row in rows if _is_data(row))
            return [dict(reversed(list(cells))) for cells in filled]
    return None


def _is_data(row: list[str]) -> bool:
    """Not an empty row, a sum, or the end of a code fence."""
    return folded(next(filter(str.strip, row), "")) not in ("total", "sum", "summe") and bool(folded("".join(row)))


def table_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(header)
    writer.writerows([_without_formula(cell) for cell in row] for row in rows)
    return output.getvalue().encode("utf-8-sig")  # without the mark, Excel takes it for Windows-1252


def _without_formula(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    # After a semicolon too, where a German Excel would begin a new cell.
    return re.sub(r'(^|;)([\s"]*)(?=[=+\-@])', r"\1\2'", " ".join(cell.split()))

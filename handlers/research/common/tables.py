"""CSV as databases export it and as Excel saves it again, and CSV that Excel opens without running anything."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Sequence

from .identifiers import folded

_HEADER_WITHIN = 20
"""Lines. Some databases put the query and the date above the header."""


def read_table(text: str, wanted: Collection[str]) -> list[dict[str, str]] | None:
    """The rows, by folded column name. None unless the header has one of the `wanted` names."""
    csv.field_size_limit(2**30)  # Scopus puts a paper's whole list of references in one cell
    lines = text.split("\n", _HEADER_WITHIN)
    for number, line in enumerate(lines[:_HEADER_WITHIN]):
        headers = {sign: list(map(folded, next(csv.reader([line[:50_000]], delimiter=sign), []))) for sign in ",;\t"}
        sign = max(headers, key=lambda each: (any(name in wanted for name in headers[each]), len(headers[each])))
        if any(name in wanted for name in headers[sign]) and (len(headers[sign]) > 1 or not number):
            # Web of Science quotes nothing, so a title there may begin with a quotation mark.
            quoting = csv.QUOTE_NONE if sign == "\t" and "\tUT" in line else csv.QUOTE_MINIMAL
            rows = csv.reader(io.StringIO("\n".join(lines[number + 1 :])), delimiter=sign, quoting=quoting)
            filled = ([cell.strip() for cell in row] for row in rows if _is_data(row))
            return [dict(reversed(list(zip(headers[sign], row, strict=False)))) for row in filled]
    return None


def _is_data(row: list[str]) -> bool:
    """Not an empty row, a sum, or the end of a code fence."""
    return folded(next(filter(str.strip, row), "")) not in ("total", "sum", "summe") and bool(folded("".join(row)))


def table_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(header)
    writer.writerows([_inert(cell) for cell in row] for row in rows)
    return output.getvalue().encode("utf-8-sig")  # without the mark, Excel takes it for Windows-1252


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    # After a semicolon too, where a German Excel would begin a new cell.
    return re.sub(r'(^|;)([\s"]*)(?=[=+\-@])', r"\1\2'", " ".join(cell.split()))

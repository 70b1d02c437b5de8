"""CSV and TSV, with whichever separator the exporting program chose."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ...core.source import Source
from ...text.decoding import decode
from ...text.document import Document
from .sheets import Workbook

# A tie goes to the earlier one: commas also stand in prose and in German numbers.
_SEPARATORS = "\t;|,"
_NONE = "\x1f"
_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)

csv.field_size_limit(2**31 - 1)


def read(source: Source) -> Document:
    text, warnings = decode(source.path.read_bytes())
    hint = _HINT.match(text)  # Excel obeys this line and does not show it.
    lines = text[hint.end() if hint else 0 :].split("\n")
    separator = hint[1] if hint and hint[1] not in '" ' else _separator(lines[:200])
    workbook = Workbook(source.options.limits)
    unbalanced: list[int] = []
    for number, cells in enumerate(_records(lines, separator, unbalanced), 1):
        workbook.add_row(number, dict(enumerate(cells)))
    if unbalanced:
        warnings.append(f"The quotation marks in line {unbalanced[0]} do not pair up, so it was read by itself.")
    workbook.end_sheet("")  # not the file's name, since a renamed file is not read again
    return workbook.document("csv", warnings=warnings)


def _separator(lines: list[str]) -> str:
    """The one that cuts the most rows into the same number of cells."""
    lines = [line[:20_000] for line in lines]

    def fit(separator: str) -> tuple[int, bool]:
        unbalanced: list[int] = []
        widths = Counter(len(cells) for cells in islice(_records(lines, separator, unbalanced), 100) if len(cells) > 1)
        width, rows = max(widths.items(), key=lambda found: found[::-1], default=(0, 0))
        return rows + widths.total() - 2 * len(unbalanced), width > 2

    best = max(_SEPARATORS, key=fit)
    is_cut = [len(cells) > 1 for cells in islice(_records(lines, best, []), 100) if cells]
    below_titles = is_cut[is_cut.index(True) :] if any(is_cut) else []
    # A list of one column may have a comma here and there.
    return best if is_cut[:1] == [True] or 2 * sum(below_titles) > len(below_titles) else _NONE


def _records(lines: list[str], separator: str, unbalanced: list[int]) -> Iterator[list[str]]:
    """Rows of cells. A stray quotation mark costs only its own line, whose number goes to `unbalanced`."""
    start = wasted = 0
    while start < len(lines):
        # Where quotation marks keep swallowing the rest of the file, each line is read by itself.
        stop = len(lines) if wasted < 3 * len(lines) else start + 1
        rest = (f"{lines[index]}\n" for index in range(start, stop))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        good = 0
        try:
            for cells in reader:
                good = reader.line_num
                yield cells
            start = stop
            continue
        except csv.Error:
            start += good
            wasted += reader.line_num - good
        line = lines[start]
        start += 1
        if line.count('"') % 2:
            unbalanced.append(start)
            yield line.split(separator)
        else:  # Only a space or a word after the closing mark.
            yield next(csv.reader([line], delimiter=separator, skipinitialspace=True))

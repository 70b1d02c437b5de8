"""The dialect of a CSV file: which separator it has, and rows that survive a stray quotation mark."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

# A tie goes to the earlier one: commas also stand in prose and in German numbers.
_SEPARATORS = "\t;|,"
_ONE_COLUMN = "\x1f"
_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)

csv.field_size_limit(2**31 - 1)  # Scopus puts a paper's whole list of references in one cell.


def split_table(text: str) -> tuple[list[str], str]:
    """The lines of a text with LF line ends, and their separator. A first line `sep=;` is obeyed and left out."""
    hint = _HINT.match(text)
    lines = text[hint.end() if hint else 0 :].split("\n")
    return lines, hint[1] if hint and hint[1] not in '" ' else detect_separator(lines)


def detect_separator(lines: Sequence[str]) -> str:
    """The one that cuts the most rows into the same number of cells. For one column, a sign that cuts nothing."""
    sample = [line[:20_000] for line in lines[:200]]

    def fit(separator: str) -> tuple[int, bool]:
        unbalanced: list[int] = []
        widths = Counter(len(row) for row in islice(read_rows(sample, separator, unbalanced), 100) if len(row) > 1)
        width, rows = max(widths.items(), key=lambda found: found[::-1], default=(0, 0))
        return rows + widths.total() - 2 * len(unbalanced), width > 2

    best = max(_SEPARATORS, key=fit)
    is_cut = [len(row) > 1 for row in islice(read_rows(sample, best, []), 100) if row]
    below_titles = is_cut[is_cut.index(True) :] if any(is_cut) else []
    # A list of one column may have a comma here and there.
    return best if is_cut[:1] == [True] or 2 * sum(below_titles) > len(below_titles) else _ONE_COLUMN


def read_rows(lines: Sequence[str], separator: str, unbalanced: list[int]) -> Iterator[list[str]]:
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

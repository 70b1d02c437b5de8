"""Joins the pieces that an engine gives into lines, and tells a table's rows from columns drawn line by line."""

from itertools import pairwise
from operator import attrgetter

from .marks import MARKER, ends_sentence
from .model import GAP, Line

_LEFT = attrgetter("left")
_MAX_LEVEL = 12  # keeps the work linear on a map with thousands of labels
_SURE_GAP = 2.5  # ems; justified text is never stretched so far


def make_lines(pieces: list[Line]) -> list[Line]:
    rows = _gather(_side_by_side(pieces))
    lines: list[Line] = []
    index = 0
    while index < len(rows):
        if len(rows[index]) == 1:
            lines.append(rows[index][0])
            index += 1
            continue
        end = _end_of_run(rows, index)
        run = rows[index:end]
        if gutters := _gutters(run):
            for row in run:
                lines += _split(row, gutters) if len(row) > 1 else row
        else:
            lines += (_as_line(rows, at) for at in range(index, end))
        index = end
    for order, line in enumerate(lines):
        line.order = order
    return lines


def table_row(cells: list[Line]) -> Line:
    line = _joined(cells, "\t")
    line.cells = cells
    return line


def _side_by_side(pieces: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    last: Line | None = None
    for piece in pieces:
        if last is not None and not (last.table or piece.table):
            size, gap = last.size if last.size > piece.size else piece.size, piece.left - last.right
            if gap > -size and (drop := abs(piece.base - last.base)) < 1.5 * size and piece.right > last.right - size:
                if _is_initial(last, piece):
                    piece.text, piece.left = last.text + piece.text, last.left
                    last = rows[-1][-1] = piece
                    continue
                if drop < 0.55 * size and gap < GAP * size and piece.left > last.left - 0.1 * size:
                    # PDFium starts a new line at a superscript.
                    last = rows[-1][-1] = _joined([last, piece], " " if last.spaced or gap > 0.14 * size else "")
                    continue
                if drop < 0.4 * size and gap > 0:
                    rows[-1].append(last := piece)
                    continue
        rows.append([last := piece])
    return rows


def _gather(rows: list[list[Line]]) -> list[list[Line]]:
    """Puts words that are drawn later, such as all the bold ones or a correction, into the line that they touch."""
    level: dict[int, list[list[Line]]] = {}
    for row in rows:
        if row[0].table:
            continue
        base = round(row[0].base)
        for other in level.get(base) or level.get(base - 1) or level.get(base + 1) or ():
            if _fit_together(row, other):
                other[:] = [cell for part in _side_by_side(sorted(row + other, key=_LEFT)) for cell in part]
                row.clear()
                break
        else:
            if len(same := level.setdefault(base, [])) < _MAX_LEVEL:
                same.append(row)
    return [row for row in rows if row]


def _fit_together(row: list[Line], other: list[Line]) -> bool:
    size = min(row[0].size, other[0].size)
    if row[0].left - other[-1].right > size or other[0].left - row[-1].right > size or len(row) * len(other) > 50:
        return False
    nearest = min(max(one.left - two.right, two.left - one.right) for one in row for two in other)
    return -0.3 * size < nearest < 0.6 * size


def _is_initial(letter: Line, rest: Line) -> bool:
    """A large first letter that hangs down beside the first lines of a paragraph."""
    return (
        len(letter.text) == 1
        and letter.text.isupper()
        and letter.size > 1.9 * rest.size
        and rest.left - letter.right < rest.size
        and len(rest.text) > 15
    )


def _joined(pieces: list[Line], between: str) -> Line:
    main = max(pieces, key=lambda piece: len(piece.text))
    uniform = all(piece.uniform and piece.font == main.font for piece in pieces if len(piece.text) > 2)
    text = between.join([piece.text for piece in pieces])
    right = max(piece.right for piece in pieces)
    return Line(text, pieces[0].left, right, main.base, main.size, main.font, uniform, pieces[-1].spaced)


def _end_of_run(rows: list[list[Line]], start: int) -> int:
    """Where rows with gaps end. A few without one may lie between, where one column has an empty line."""
    last = start
    for index in range(start + 1, len(rows)):
        if index - last > 3:
            break
        if len(rows[index]) > 1:
            last = index
    return last + 1


def _gutters(run: list[list[Line]]) -> list[float]:
    """Where to part rows whose cells are running text: each goes on in the line below, not in the cell beside."""
    gapped = [row for row in run if len(row) > 1]
    if len(gapped) < 3:
        return []
    starts = sorted(cell.left for row in gapped for cell in row[1:] if len(cell.text) > 15)
    gutters: list[float] = []
    share = max(2, len(gapped) // 3)
    for first, last in zip(starts, starts[share:], strict=False):
        if last - first < 3 and (not gutters or first > gutters[-1] + 60):
            gutters.append(first - 4)
    if not gutters or len(gutters) > 4:
        return []
    for left, right in pairwise([float("-inf"), *gutters, float("inf")]):
        texts = [" ".join(cell.text for cell in row if left <= cell.left < right) for row in run]
        if not is_prose([text for text in texts if text]):
            return []
    return gutters


def is_prose(texts: list[str]) -> bool:
    if len(texts) < 3 or sum(map(len, texts)) < 22 * len(texts):
        return False
    flowing = sum(
        not ends_sentence(one) and (other[0].islower() or one[-1] in ",-" or one.rpartition(" ")[2].islower())
        for one, other in pairwise(texts)
        if one.count(" ") >= 2
    )
    lower = sum(text[0].islower() for text in texts)
    return flowing >= 0.5 * (len(texts) - 1) and lower >= 0.3 * len(texts)


def _split(row: list[Line], gutters: list[float]) -> list[Line]:
    columns: dict[int, list[Line]] = {}
    for cell in row:
        columns.setdefault(sum(cell.left >= gutter for gutter in gutters), []).append(cell)
    return [_joined(cells, " ") for cells in columns.values()]


def _as_line(rows: list[list[Line]], index: int) -> Line:
    row = rows[index]
    if len(row) == 1:
        return row[0]
    if len(row) == 2 and MARKER.fullmatch(row[0].text) and not row[1].text[0].isdigit():
        return _joined(row, " ")
    gaps = [(other.left - one.right) / other.size for one, other in pairwise(row)]
    neighbours = rows[max(index - 2, 0) : index] + rows[index + 1 : index + 3]
    stretched = len(gaps) > 1 and max(gaps) - min(gaps) < 0.15 and sum(cell.text[0].islower() for cell in row) > 1
    if not stretched and (max(gaps) > _SURE_GAP or any(_aligned(row, other) for other in neighbours)):
        return table_row(row)
    return _joined(row, " ")


def _aligned(row: list[Line], other: list[Line]) -> bool:
    """Whether most gaps of a row go on in the other."""
    if len(row) * len(other) > 100:
        return True
    shared = sum(
        any(min(b.left, d.left) - max(a.right, c.right) > 0.5 * a.size for c, d in pairwise(other))
        for a, b in pairwise(row)
    )
    return shared > 0.5 * (len(row) - 1)

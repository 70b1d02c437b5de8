"""Rich Text has no tables, only rows, each with its cells' right edges."""

from bisect import bisect_right
from dataclasses import dataclass, field

from ..common import flow
from ..common.flow import Piece, TableCell

MAX_MISALIGNMENT = 40
"""In twentieths of a point: edges so near each other are one."""


@dataclass
class RowLayout:
    """It holds for the following rows too, until the next is given."""

    edges: list[int] = field(default_factory=list)
    merges: list[set[str]] = field(default_factory=lambda: [set()])
    left: int = 0
    is_header: bool = False

    def apply(self, name: str, number: int) -> None:
        if name == "cellx":
            self.edges.append(number)
            self.merges.append(set())
        elif name == "trleft":
            self.left = number
        elif name == "trhdr":
            self.is_header = bool(number)
        else:
            self.merges[-1].add(name)


class Table:
    def __init__(self) -> None:
        self.cell: list[Piece] = []
        self._cells: list[list[Piece]] = []
        self._rows: list[tuple[RowLayout, list[list[Piece]]]] = []

    def end_cell(self) -> None:
        self._cells.append(self.cell)
        self.cell = []

    def end_row(self, layout: RowLayout) -> None:
        if self.cell:
            self.end_cell()
        if self._cells:
            self._rows.append((layout, self._cells))
        self._cells = []

    def pieces(self) -> list[Piece]:
        self.end_row(RowLayout())
        edges: list[int] = []
        for edge in sorted({edge for layout, _ in self._rows for edge in layout.edges}):
            if not edges or edge - edges[-1] > MAX_MISALIGNMENT:
                edges.append(edge)
        # Rows with as many cells as each other are read cell under cell, even if their widths differ.
        is_even = len({len(cells) for _, cells in self._rows}) == 1
        return flow.table([_row(layout, cells, [] if is_even else edges) for layout, cells in self._rows])


def _row(layout: RowLayout, cells: list[list[Piece]], edges: list[int]) -> list[TableCell]:
    column = bisect_right(edges, layout.left)
    row = [TableCell([], column, is_header=layout.is_header)] if column else []
    for index, pieces in enumerate(cells):
        is_laid_out = index < len(layout.edges)
        span = max(bisect_right(edges, layout.edges[index]) - column, 1) if is_laid_out else 1
        merges = layout.merges[index] if is_laid_out else ()
        if "clmrg" in merges and row and not pieces:
            row[-1] = row[-1]._replace(column_span=row[-1].column_span + span)
        else:
            row.append(TableCell(pieces, span, is_header=layout.is_header, continues="clvmrg" in merges))
        column += span
    return row

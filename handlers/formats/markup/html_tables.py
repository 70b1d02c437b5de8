"""The rows and cells of a web page's table."""

from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from ..common import flow
from ..common.flow import Piece
from ..common.zip_package import number
from .html_line import Look
from .html_tree import Node

_MAX_LABEL_LENGTH = 80


class _Row(NamedTuple):
    cells: list[Node]
    look: Look
    group: Node


def table_pieces(table: Node, look: Look, pieces_of: Callable[[Node, Look, bool], list[Piece]]) -> list[Piece]:
    """`pieces_of` reads what is in an element, and is told whether a picture there is its content."""
    rows: list[_Row] = []
    strays = Node("div", {})
    _sort_table(table, look, rows, strays)
    has_headings = any(cell.tag == "th" or row.group.tag == "thead" for row in rows for cell in row.cells)
    cells: list[list[flow.TableCell]] = []
    for row, rows_left in zip(rows, _rows_left(rows), strict=True):
        # A row of nothing but pictures is a bar of buttons, and one with a long text has an illustration.
        longest = max((cell.length for cell in row.cells), default=0)
        is_data = len(row.cells) > 1 and (has_headings or (len(rows) > 1 and 0 < longest <= _MAX_LABEL_LENGTH))
        cells.append([])
        for cell in row.cells:
            keeps_pictures = is_data and not cell.length and (has_headings or not cell.links)
            content = cell if cell.children else Node("div", {}, [cell])  # An empty one may be an icon itself.
            pieces = pieces_of(content, row.look.within(cell), keeps_pictures)
            width = max(number(cell.attributes.get("colspan")), 1)
            height = min(max(number(cell.attributes.get("rowspan"), 1), 0) or rows_left, rows_left)
            cells[-1].append(flow.TableCell(pieces, width, height, cell.tag == "th" or row.group.tag == "thead"))
    return pieces_of(strays, look, False) + flow.table(cells)


def _sort_table(node: Node, look: Look, rows: list[_Row], strays: Node, group: Node | None = None) -> None:
    """Find the rows, through whatever wraps them. What is in no cell is shown above the table, as browsers do."""
    group = node if group is None or node.tag in ("thead", "tbody", "tfoot") else group
    for child in node.children:
        if isinstance(child, str) or child.tag in ("caption", "table", "p"):
            strays.children.append(child)
        elif child.tag in ("td", "th"):
            if not rows or rows[-1].group is not group:
                rows.append(_Row([], look, group))
            rows[-1].cells.append(child)
        else:
            if child.tag == "tr":
                rows.append(_Row([], look.within(child), group))
            _sort_table(child, look.within(child), rows, strays, group)


def _rows_left(rows: list[_Row]) -> list[int]:
    """How far a cell of each row can reach down: to the end of the table's head, body or foot."""
    sizes = (len(list(same)) for _, same in groupby(rows, lambda row: id(row.group)))
    return [left for size in sizes for left in range(size, 0, -1)]

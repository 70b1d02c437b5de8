"""Web pages, as a browser's reader would show them."""

import re
from typing import NamedTuple

from ...core.source import Source
from ...text.decoding import decode
from ...text.document import Document, Kind, TextBuilder
from ..common import flow
from ..common.flow import Piece
from ..common.zip_package import number
from .html_tree import Node, parse_tree

_BLOCKS = {"p", "div", "section", "article", "main", "aside", "header", "footer", "blockquote", "figure", "address"}
_BLOCKS |= {"ul", "ol", "menu", "dl", "dt", "dd", "details", "summary", "form", "fieldset", "legend", "center", "hr"}
_BLOCKS |= {"table", "thead", "tbody", "tfoot", "tr", "td", "th", "body", "hgroup", "textarea", "button"}
_KINDS = {"li": Kind.LIST_ITEM, "pre": Kind.CODE, "figcaption": Kind.CAPTION, "caption": Kind.CAPTION}
_KINDS |= {f"h{level}": Kind.HEADING for level in range(1, 7)}
_CHARSET = re.compile(rb"""<(?:meta|\?xml)[^<>]{0,200}?(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_DATE_NAMES = (
    *("article:modified_time", "datemodified", "dcterms.modified", "last-modified", "article:published_time"),
    *("datepublished", "dateposted", "date", "dc.date", "dcterms.date", "dcterms.issued", "citation_publication_date"),
    *("citation_date", "changed", "created"),
)


class Page(NamedTuple):
    pieces: list[Piece]
    title: str
    date: str | None
    warnings: list[str]


def read(source: Source) -> Document:
    page = parse_page(source.path.read_bytes())
    builder = TextBuilder()
    flow.add_by_section(builder, page.pieces)
    return builder.document("html", title=page.title, source_date=page.date, warnings=page.warnings)


def parse_page(data: bytes, encoding: str | None = None) -> Page:
    declared = _CHARSET.search(data[:16_000])
    markup, warnings = decode(data, encoding or (declared[1].decode() if declared else None))
    root, meta = parse_tree(markup)
    pieces = _Writer(_Context()).pieces_of(root)
    if sum(len(one.text) for one in pieces) < 200 and (described := meta.get("structured text")):
        # A page that scripts would fill often states its text for search engines.
        pieces += _Writer(_Context()).pieces_of(parse_tree(described)[0])
    date = next(filter(None, map(meta.get, _DATE_NAMES)), None)
    return Page(pieces, meta.get("title", ""), date, warnings)


class _Context(NamedTuple):
    kind: Kind = Kind.PARAGRAPH
    level: int = 0
    in_article: bool = False


class _Writer:
    def __init__(self, context: _Context) -> None:
        self._context = context
        self._pieces: list[Piece] = []
        self._parts: list[str] = []
        self._label = ""
        self._count: int | None = None

    def pieces_of(self, node: Node) -> list[Piece]:
        self._children(node)
        self._flush()
        return self._pieces

    def _children(self, node: Node) -> None:
        is_code = self._context.kind is Kind.CODE
        after_link = False
        for child in node.children:
            if isinstance(child, str):
                text = child if is_code else child.replace("\n", " ")
                self._parts.append(flow.raised(text) if node.tag == "sup" else text)
            elif child.tag == "br":
                self._parts.append("\n")
            elif child.tag == "input":
                is_field = child.attributes.get("type", "text").lower() in ("text", "number", "date", "email", "tel")
                self._parts.append(f" {child.attributes.get('value', '')} " if is_field else " ")
            elif child.tag == "table" and not is_code:
                self._flush()
                self._table(child)
            elif child.tag in _BLOCKS or child.tag in _KINDS:
                self._block(child)
            else:
                # Links side by side are kept apart by style sheets, which are not read.
                self._parts.append(" " if after_link and child.tag == "a" and not is_code else "")
                self._children(child)
            after_link = isinstance(child, Node) and child.links > 0

    def _block(self, node: Node) -> None:
        outer, outer_count = self._context, self._count
        if outer.kind in (Kind.CODE, Kind.HEADING) and node.tag not in _KINDS:
            self._children(node)
            self._parts.append("\n")
            return
        self._flush()
        self._context = _within(node, outer)
        if node.tag in ("ol", "ul"):
            self._count = number(node.attributes.get("start"), 1) if node.tag == "ol" else None
        elif node.tag == "li" and self._count is not None:
            shown = number(node.attributes.get("value"), self._count)
            self._label, outer_count = f"{shown}. ", shown + 1
        self._children(node)
        self._flush()
        self._context = outer
        if node.tag in ("ol", "ul", "li"):
            self._count, self._label = outer_count, ""

    def _flush(self) -> None:
        text = "".join(self._parts)
        self._parts = []
        kind, level, _ = self._context
        # Two line breaks in a row are how many pages and e-mails end a paragraph.
        for part in re.split(r"\n[^\S\n]*\n", text) if kind is Kind.PARAGRAPH else [text]:
            if part.strip():
                self._pieces += flow.piece(self._label + part if kind is Kind.LIST_ITEM else part, kind, level)
                self._label = ""

    def _table(self, table: Node) -> None:
        rows: list[list[Node]] = []
        strays = Node("div", {})
        _sort_table(table, rows, strays)
        inner = self._context._replace(kind=Kind.PARAGRAPH, level=0)
        self._pieces += _Writer(inner).pieces_of(strays)
        cells: list[list[flow.Cell]] = []
        reaching_down: dict[int, int] = {}
        for row in rows:
            placed = _placed(row, reaching_down)
            cells.append(flow.spread([(_Writer(inner).pieces_of(cell), span) for cell, span in placed]))
        first = next((row for row in rows if len(row) > 1), [])
        has_header = bool(first) and all(cell.tag == "th" or not cell.length for cell in first)
        self._pieces += flow.table(cells, has_header)


def _within(node: Node, outer: _Context) -> _Context:
    role = node.attributes.get("role")
    is_margin = role in ("banner", "contentinfo") or (node.tag in ("header", "footer") and not outer.in_article)
    kind = Kind.RUNNING_HEAD if is_margin else _KINDS.get(node.tag, outer.kind)
    if outer.kind is Kind.RUNNING_HEAD and node.tag != "h1":
        kind = Kind.RUNNING_HEAD
    level = int(node.tag[1]) if _KINDS.get(node.tag) is Kind.HEADING else 0
    return _Context(kind, level, outer.in_article or node.tag in ("article", "main", "section", "blockquote", "figure"))


def _placed(row: list[Node], reaching_down: dict[int, int]) -> list[tuple[Node, int]]:
    """A row's cells with their widths, and an empty one in each column that a cell above still covers."""
    covered = set(reaching_down)
    for column in covered:
        reaching_down[column] -= 1
        if not reaching_down[column]:
            del reaching_down[column]
    placed: list[tuple[Node, int]] = []
    column = 0
    for cell in row:
        while column in covered:
            placed.append((Node("td", {}), 1))
            column += 1
        width, height = (max(number(cell.attributes.get(name)), 1) for name in ("colspan", "rowspan"))
        placed.append((cell, width))
        if height > 1:
            reaching_down |= dict.fromkeys(range(column, min(column + width, flow.MAX_SPAN)), height - 1)
        column += width
    return placed


def _sort_table(node: Node, rows: list[list[Node]], strays: Node) -> None:
    """Find the rows, through whatever wraps them. What is in no cell is shown above the table, as browsers do."""
    for child in node.children:
        if isinstance(child, str) or child.tag in ("caption", "table", "p"):
            strays.children.append(child)
        elif child.tag in ("td", "th"):
            if not rows:
                rows.append([])
            rows[-1].append(child)
        else:
            if child.tag == "tr":
                rows.append([])
            _sort_table(child, rows, strays)

"""Web pages, as a browser's reader would show them."""

import re
from collections.abc import Callable
from typing import NamedTuple

from ...core.source import Source
from ...text.decoding import decode
from ...text.document import Document, Kind, TextBuilder
from ..common import flow, mathml
from ..common.flow import Piece
from .html_line import Line, Look
from .html_lists import assign_labels
from .html_objects import drawn_box, field_text, picture
from .html_tables import table_pieces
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


def parse_page(
    data: bytes,
    encoding: str | None = None,
    linked_sheet: Callable[[str], str] | None = None,
    is_quoted: Callable[[Node], bool] | None = None,
) -> Page:
    """`is_quoted` tells the elements in which an e-mail repeats an earlier one."""
    declared = _CHARSET.search(data[:16_000])
    markup, warnings = decode(data, encoding or (declared[1].decode() if declared else None))
    root, meta = parse_tree(markup, linked_sheet)
    assign_labels(root)
    pieces = _Writer(_Context(is_quoted=is_quoted)).pieces_of(root)
    if sum(len(one.text) for one in pieces) < 200 and (described := meta.get("structured text")):
        # A page that scripts would fill often states its text for search engines.
        pieces += _Writer(_Context()).pieces_of(parse_tree(described)[0])
    date = next(filter(None, map(meta.get, _DATE_NAMES)), None)
    return Page(pieces, meta.get("title", ""), date, warnings)


def quoted(pieces: list[Piece]) -> list[Piece]:
    """As a plain e-mail quotes: each line after a ">"."""
    return [
        Piece("\n".join(f">{line}" if line.startswith(">") else f"> {line}" for line in one.text.split("\n")))
        for one in pieces
    ]


class _Context(NamedTuple):
    kind: Kind = Kind.PARAGRAPH
    level: int = 0
    in_article: bool = False
    keeps_pictures: bool = False
    is_quoted: Callable[[Node], bool] | None = None


class _Writer:
    def __init__(self, context: _Context) -> None:
        self._context = context
        self._pieces: list[Piece] = []
        self._line = Line()
        self._label = ""

    def pieces_of(self, node: Node, look: Look = Look()) -> list[Piece]:  # noqa: B008
        self._children(node, look)
        self._flush()
        return self._pieces

    def _children(self, node: Node, look: Look) -> None:
        is_code = self._context.kind is Kind.CODE
        after_link = False
        for child in node.children:
            if isinstance(child, str):
                self._line.add(child if is_code or node.tag == "textarea" else child.replace("\n", " "), look)
            elif child.tag == "br":
                self._line.add_gap(look, "\n")
            elif child.tag == "table" and not is_code:
                self._flush()
                self._table(child, look.within(child))
            elif child.tag in _BLOCKS or child.tag in _KINDS:
                self._block(child, look.within(child))
            else:
                if after_link and child.tag == "a" and not is_code:
                    self._line.add_gap(look)  # Links side by side are kept apart by their margins.
                self._inline(child, look)
            after_link = isinstance(child, Node) and child.links > 0

    def _inline(self, node: Node, look: Look) -> None:
        line = self._line
        if node.is_formula:
            line.add_formula(mathml.spell(node), look, is_block=node.attributes.get("display") == "block")
        elif (value := field_text(node)) is not None:
            line.add(f" {value} ", look._replace(font=""))
        elif box := drawn_box(node):
            line.add_gap(look, f" {box} ")
            self._children(node, look)
        elif not node.length and (shown := picture(node)):
            if shown.is_content or not look.in_link or self._context.keeps_pictures:
                line.add_picture(shown, look._replace(font=""))
        elif (inner := line.enter(node, look)).script_length != look.script_length and look.script:
            line.add_nested(node.text(), inner, look)
        else:
            self._children(node, inner)

    def _block(self, node: Node, look: Look) -> None:
        outer = self._context
        if outer.kind in (Kind.CODE, Kind.HEADING) and node.tag not in _KINDS:
            self._children(node, look)
            self._line.add_gap(look, "\n")
            return
        self._flush()
        first, self._context = len(self._pieces), _within(node, outer)
        own_label = " ".join(filter(None, (node.label, drawn_box(node))))
        self._label += own_label and f"{own_label} "
        if not node.length and (shown := picture(node)):
            self._line.add_picture(shown, look)
        self._children(node, look)
        self._flush()
        if own_label and not node.label and not node.length:
            self._pieces += flow.piece(own_label)
        self._context, self._label = outer, "" if own_label else self._label
        if outer.is_quoted and outer.is_quoted(node):
            self._pieces[first:] = quoted(self._pieces[first:])

    def _flush(self) -> None:
        kind, level = self._context.kind, self._context.level
        text = self._line.take(self._context.keeps_pictures or kind is Kind.HEADING)
        # Two line breaks in a row are how many pages and e-mails end a paragraph.
        for part in re.split(r"\n[^\S\n]*\n", text) if kind is Kind.PARAGRAPH else [text]:
            if part.strip():
                self._pieces += flow.piece(part if kind is Kind.CODE else self._label + part.lstrip(), kind, level)
                self._label = ""

    def _table(self, table: Node, look: Look) -> None:
        inner = self._context._replace(kind=Kind.PARAGRAPH, level=0, keeps_pictures=False)

        def pieces_of(node: Node, look: Look, keeps_pictures: bool) -> list[Piece]:
            return _Writer(inner._replace(keeps_pictures=keeps_pictures)).pieces_of(node, look)

        self._pieces += table_pieces(table, look, pieces_of)


def _within(node: Node, outer: _Context) -> _Context:
    role = node.attributes.get("role")
    is_margin = role in ("banner", "contentinfo") or (node.tag in ("header", "footer") and not outer.in_article)
    kind = Kind.RUNNING_HEAD if is_margin else _KINDS.get(node.tag, outer.kind)
    if outer.kind is Kind.RUNNING_HEAD and node.tag != "h1":
        kind = Kind.RUNNING_HEAD
    level = int(node.tag[1]) if _KINDS.get(node.tag) is Kind.HEADING else 0
    in_article = outer.in_article or node.tag in ("article", "main", "section", "blockquote", "figure")
    keeps_pictures = outer.keeps_pictures or (node.tag == "dd" and not node.length)
    return outer._replace(kind=kind, level=level, in_article=in_article, keeps_pictures=keeps_pictures)

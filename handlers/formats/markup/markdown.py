"""Markdown. The text is the file itself; CommonMark's block rules say what each span of it is."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ...core.source import Source
from ...text.document import Document, Kind
from ..common.lines import Lines
from .front_matter import parse_front_matter, tags_in

# Inline markup stays in the text, so the costly inline pass runs only on headings that have any.
_BLOCKS = MarkdownIt("commonmark", {"inline_definitions": True}).enable("table").disable(["inline", "text_join"])
_INLINE = MarkdownIt("commonmark")
_MARKUP = re.compile(r"[*_`\[<\\&]")
_HEADING_ID = re.compile(r" ?\{#[\w:.-]+\}$")
_QUOTE_MARKS = re.compile(r"[ \t>]*")
_HTML_HEADING = re.compile(r"\s*<h([1-6])\b[^<>]*>([^<>\n]+)</h\1>\s*$", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")
_WORD = re.compile(r"[^\W\d_]")
_LEAVES = {"heading_open", "paragraph_open", "tr_open", "fence", "code_block", "html_block", "definition"}
_MAX_HEADING_LENGTH = 300


def read(source: Source) -> Document:
    page = Lines.read(source, by_heading=True)
    front = parse_front_matter(page.lines)
    page.warnings += [front.warning] if front.warning else []
    body = "\n" * front.length + "\n".join(page.lines[front.length :]) if front.length else page.text
    _mark_blocks(page, _BLOCKS.parse(body), front.length)
    title = front.values.get("title", "")
    return page.document("markdown", title=title, tags=tags_in(front.values), front_matter=front.values)


def _mark_blocks(page: Lines, tokens: list[Token], done: int) -> None:
    open_items = 0
    for index, token in enumerate(tokens):
        if token.type in ("list_item_open", "list_item_close"):
            open_items += token.nesting
        if token.type not in _LEAVES or not token.map:
            continue
        first, stop = token.map
        _mark_skipped(page, done, first)
        done = stop
        skip = _QUOTE_MARKS.match(page.lines[first]).end() if token.level else 0  # pyright: ignore
        match token.type:
            case "heading_open":
                _mark_heading(page, first, stop, tokens[index + 1].content, int(token.tag[1]))
            case "paragraph_open":
                page.mark(first, stop, Kind.LIST_ITEM if open_items else Kind.PARAGRAPH, skip=skip)
            case "tr_open":
                is_header = tokens[index - 1].type == "thead_open"
                page.mark(first, stop, Kind.TABLE_HEADER if is_header else Kind.TABLE_ROW, skip=skip)
            case "html_block":
                _mark_html(page, first, stop, token.content)
            case "definition":
                is_footnote = page.lines[first].startswith("[^")
                page.mark(first, stop, Kind.PARAGRAPH if is_footnote else Kind.REFERENCE)
            case _:
                page.mark(first, stop, Kind.CODE)
    _mark_skipped(page, done, len(page.lines))


def _mark_skipped(page: Lines, first: int, stop: int) -> None:
    """The parser drops what nests too deeply; its words are still the user's."""
    for number in range(first, stop):
        if page.lines[number] and _WORD.search(page.lines[number]):
            page.mark(number, number + 1, Kind.PARAGRAPH)


def _mark_heading(page: Lines, first: int, stop: int, content: str, level: int) -> None:
    words = _HEADING_ID.sub("", content)
    if not words or len(words) > _MAX_HEADING_LENGTH:
        # A long paragraph with a rule straight below it is a heading only to the parser.
        if words:
            page.mark(first, max(stop - 1, first + 1), Kind.PARAGRAPH)
        return
    page.heading = _plain(words)
    line = page.lines[first]
    if "\n" in words or words not in line:
        page.mark(first, max(stop - 1, first + 1), Kind.HEADING, level)
    else:
        page.mark(first, stop, Kind.HEADING, level, skip=line.find(words), length=len(words))


def _mark_html(page: Lines, first: int, stop: int, content: str) -> None:
    if stop == first + 1 and (heading := _HTML_HEADING.match(content)) and heading[2].strip():
        _mark_heading(page, first, stop, heading[2].strip(), int(heading[1]))
        return
    opening = content.lstrip()[:7].lower()
    shown = content.partition("-->")[2] if opening.startswith("<!--") and "-->" in content else content
    if not opening.startswith(("<script", "<style")) and _TAG.sub("", shown).strip():
        page.mark(first, stop, Kind.CODE if opening.startswith("<pre") else Kind.PARAGRAPH)


def _plain(words: str) -> str:
    if _MARKUP.search(words):
        children = _INLINE.parseInline(words)[0].children or []
        shown = (
            child.content or " " * child.type.endswith("break") for child in children if child.type != "html_inline"
        )
        words = "".join(shown).strip() or words
    return " ".join(words.split())

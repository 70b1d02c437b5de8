"""Markdown. The text is the file nearly as typed; CommonMark's block rules say what each span of it is."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ...core.source import Source
from ...text.decoding import decode
from ...text.document import Document, Kind
from ..common.lines import Lines
from .fields import read_fields
from .front_matter import parse_front_matter, tags_in
from .markdown_inline import as_shown, spell_inline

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
    text, warnings = decode(source.path.read_bytes())
    lines = text.split("\n")
    front = parse_front_matter(lines)
    body = read_body("\n" * front.length + "\n".join(lines[front.length :]) if front.length else text)
    document = read_fields(front, bool(body.blocks), read_body).document("markdown")
    if document.blocks:
        document.body_start = len(document.text) + 2
        document.text += "\n\n"
    shift = document.body_start - front.length
    document.text += body.text[front.length :]
    document.blocks += [block._replace(start=block.start + shift, end=block.end + shift) for block in body.blocks]
    document.front_matter = values = front.values
    document.title, document.tags = spell_inline(values.get("title", "")), tags_in(values)
    document.warnings = [*warnings, *filter(None, [front.warning])]
    return document


def read_body(text: str) -> Document:
    tokens = _BLOCKS.parse(text)
    page = Lines("\n".join(as_shown(text.split("\n"), tokens)), by_heading=True)
    _mark_blocks(page, tokens)
    return page.document("markdown")


def _mark_blocks(page: Lines, tokens: list[Token]) -> None:
    open_items = done = 0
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
    words = _HEADING_ID.sub("", spell_inline(content))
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

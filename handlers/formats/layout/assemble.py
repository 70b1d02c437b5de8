"""From the measured text of all pages to a document. PDFs, scans and images all end here."""

from collections.abc import Mapping

from ...text.document import Document, Kind, Locator, TextBuilder
from ...text.tables import unless_evident
from .headings import body_of, mark_headings, mark_references
from .hyphenation import Joiner
from .marks import ends_sentence
from .model import Page, Paragraph
from .paragraphs import is_open, make_paragraphs
from .reading_order import in_reading_order
from .rows import make_lines
from .running_heads import take_line_numbers, take_running_heads
from .tables.finder import take_tables
from .title import choose_title


def assemble(
    pages: list[Page], source_type: str, title: str = "", outline: Mapping[str, int] | None = None
) -> Document:
    """`title` is what the metadata states, and `outline` gives the level of each bookmark by its `heading_key`."""
    for page in pages:
        take_line_numbers(page)
    joiner = Joiner([page.text() for page in pages])
    take_tables(pages, joiner)
    for page in pages:
        for layer in page.layers:
            if layer.measured:
                layer.lines = make_lines(layer.lines)
    body = body_of(pages)
    take_running_heads(pages, body.size)
    for page in pages:
        for layer in page.layers:
            layer.lines = in_reading_order(layer)

    texts = [_paragraphs(page, joiner) for page in pages]
    mains = [layers[0] if layers else [] for layers in texts]
    mark_headings(mains, body, outline or {})
    mark_references([paragraph for main in mains for paragraph in main])

    builder = TextBuilder()
    runs_on = False
    for number, (page, main, layers) in enumerate(zip(pages, mains, texts, strict=True), 1):
        locator: Locator = {"page": number, "total_pages": len(pages)}
        if page.label and page.label != str(number):
            locator["page_label"] = page.label
        asides = [paragraph for layer in layers[1:] for paragraph in layer]
        running = [index for index, paragraph in enumerate(main) if _is_running_text(paragraph, body.size)]
        ends_open = number < len(pages) and bool(running) and is_open(main[running[-1]])
        begins_at = running[0] if runs_on and running else None
        for paragraph in _with_margins(page, main, asides, begins_at, running[-1] if ends_open else None):
            row = paragraph.row
            columns, cells = (row.columns, unless_evident(paragraph.text, row.cells)) if row else ((), ())
            builder.add(paragraph.text, paragraph.kind, "page", locator, paragraph.level, columns, cells)
        for note in page.notes:
            builder.add(note.text, Kind.PARAGRAPH, "page", locator | {"annotation": note.kind})
        runs_on = ends_open
    return builder.document(source_type, title=choose_title(title, next(filter(None, mains[:2]), []), body.size))


def _paragraphs(page: Page, joiner: Joiner) -> list[list[Paragraph]]:
    layers = []
    for layer in page.layers:
        keeps_spaces = 10 * sum([line.spaced for line in layer.lines]) > len(layer.lines)
        paragraphs = make_paragraphs(layer.lines)
        for paragraph in paragraphs:
            paragraph.text = paragraph.text or joiner.join(paragraph.lines, keeps_spaces)
        if paragraphs:
            layers.append(paragraphs)
    return layers


def _is_running_text(paragraph: Paragraph, body_size: float) -> bool:
    """As against footnotes, captions and tables."""
    if paragraph.row or paragraph.kind in (Kind.CAPTION, Kind.TABLE_ROW):
        return False
    return paragraph.kind is Kind.REFERENCE or paragraph.size > 0.94 * body_size


def _with_margins(
    page: Page, main: list[Paragraph], asides: list[Paragraph], continued: int | None, unfinished: int | None
) -> list[Paragraph]:
    """Puts heads first and feet last, or between two paragraphs where a sentence runs over that edge of the page.

    `continued` is the paragraph that goes on from the last page, `unfinished` the one that goes on to the next.
    """
    heads = [Paragraph([], Kind.RUNNING_HEAD, text) for text in page.heads]
    feet = asides + [Paragraph([], Kind.RUNNING_HEAD, text) for text in page.feet]

    def first_break(places: range, default: int) -> int:
        return next((at for at in places if ends_sentence(main[at - 1].text)), default)

    first = 0 if continued is None else first_break(range(continued + 1, len(main)), len(main))
    last = len(main) if unfinished is None else first_break(range(unfinished, first, -1), first)
    return main[:first] + heads + main[first:last] + feet + main[last:]

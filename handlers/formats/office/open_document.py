"""What OpenDocument texts, spreadsheets and presentations share."""

import posixpath
from collections.abc import Iterator
from typing import Any

from ...text.document import Kind
from ..common import flow, mathml
from ..common.faults import locked
from ..common.flow import Piece, TableCell
from ..common.grid import MAX_SPAN
from ..common.zip_package import Element, Package, attribute, local, number, resolve
from .list_numbers import ListCounter, labelled
from .open_document_forms import controls, field_mark
from .open_document_styles import OUTLINE, Styles
from .runs import PLAIN, Line, Look, picture_text

_UNSEEN = {"tracked-changes", "note-citation", "title", "desc", "ruby-text", "binary-data", "script", "number"}
_UNSEEN |= {"page-number", "index-title-template", "automatic-styles", "forms", "creator", "date", "creator-initials"}
_SHAPES = {"frame", "custom-shape", "rect", "ellipse", "g", "line", "connector"}
_STYLE_KINDS = {"Preformatted_20_Text": Kind.CODE, "Caption": Kind.CAPTION, "Bibliography_20_1": Kind.REFERENCE}
_DRAW_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}style-name"
_PRESENTATION_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:presentation:1.0}style-name"


def properties(package: Package) -> dict[str, Any]:
    """The fields of a `Document` that the file's own properties give. Raises if the file is locked."""
    if package.optional("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise locked()
    meta = package.optional("meta.xml")
    return {
        "title": meta.findtext(".//{*}title") or "",
        "source_date": meta.findtext(".//{*}date") or meta.findtext(".//{*}creation-date"),
        "tags": [keyword.text for keyword in meta.iter("{*}keyword") if keyword.text],
    }


class TextReader:
    """Turns OpenDocument text into pieces, given the parts that define its styles."""

    def __init__(self, package: Package, *parts: Element) -> None:
        self.styles = Styles()
        self._package = package
        self._controls: dict[str, str] = {}
        self._deletions: set[str] = set()
        self._open_deletions: set[str] = set()
        self._by_id: dict[str, ListCounter] = {}
        self._by_style: dict[str, ListCounter] = {}
        for part in parts:
            self.learn(part)

    def learn(self, part: Element) -> None:
        """Take note of the styles, form controls and tracked changes that a part defines."""
        self.styles.add(part)
        self._controls |= controls(part)
        # LibreOffice moves deleted text out of the way. Word leaves it, between two marks.
        changes = part.iter("{*}changed-region")
        self._deletions |= {attribute(one, "id") for one in changes if one.find("{*}deletion") is not None}

    def pieces(self, container: Element, look: Look = PLAIN) -> list[Piece]:
        if local(container) in _SHAPES:
            look = self.styles.look("graphic", container.get(_DRAW_STYLE, ""), look)
            look = self.styles.look("presentation", container.get(_PRESENTATION_STYLE, ""), look)
        if drawn := self._drawn(container):
            return flow.piece(drawn)
        return flow.with_code_joined([one for child in container for one in self._block(child, look)])

    def cell(self, cell: Element, look: Look) -> list[Piece]:
        pieces = self.pieces(cell, look)
        return pieces or flow.piece(" ".join(map(_picture, cell.iter("{*}frame"))))

    def _block(self, element: Element, look: Look) -> list[Piece]:
        name = local(element)
        if name in ("p", "h"):
            return self._paragraph(element, look, self._heading_label(element) if name == "h" else "")
        if name in ("list", "numbered-paragraph"):
            style = attribute(element, "style-name")
            style = style or next((self.styles.list_of(one) or "" for one in element.iter("{*}p", "{*}h")), "")
            items, depth = (element, 0) if name == "list" else ([element], number(attribute(element, "level"), 1) - 1)
            return self._list(list(items), look, style, depth, self._counter(element, style))
        if name == "table":
            return flow.table([self._row(row, is_header) for row, is_header in _rows(element)])
        self._follow_changes(element, name)
        is_hidden = attribute(element, "display") == "none" or attribute(element, "is-hidden") == "true"
        return [] if name in _UNSEEN or is_hidden else self.pieces(element, look)

    def _row(self, row: Element, is_header: bool) -> list[TableCell]:
        cells: list[TableCell] = []
        for cell in row.iterfind("{*}table-cell"):
            across, down, times = (
                number(attribute(cell, f"number-{name}"), 1)
                for name in ("columns-spanned", "rows-spanned", "columns-repeated")
            )
            look = self.styles.look("table-cell", attribute(cell, "style-name"), PLAIN)
            cells += [TableCell(self.cell(cell, look), across, down, is_header)] * min(times, MAX_SPAN)
        return cells

    def _counter(self, element: Element, style: str) -> ListCounter:
        """That of the list which this one continues, or a new one."""
        counter = self._by_id.get(attribute(element, "continue-list") or attribute(element, "list-id"))
        previous = element.getprevious()
        # On a slide, what is numbered goes on until something else comes.
        goes_on = previous is not None and local(previous) == "list" and _is_on_slide(element)
        if counter is None and (attribute(element, "continue-numbering") == "true" or goes_on):
            counter = self._by_style.get(attribute(previous, "style-name") if goes_on else style)
        counter = self._by_style[style] = counter or ListCounter()
        if name := attribute(element, "id") or attribute(element, "list-id"):
            self._by_id[name] = counter
        return counter

    def _list(self, items: list[Element], look: Look, style: str, depth: int, counter: ListCounter) -> list[Piece]:
        pieces: list[Piece] = []
        for item in items:
            is_first = local(item) != "list-header"
            for child in item:
                if local(child) == "list":
                    pieces += self._list(list(child), look, attribute(child, "style-name") or style, depth + 1, counter)
                elif local(child) in ("p", "h"):
                    label = ""
                    if is_first and (len(child) or child.text or not _is_on_slide(child)):
                        levels = self.styles.levels(attribute(item, "style-override") or style)
                        label = counter.next_label(levels, depth, _start(item))
                    pieces += self._paragraph(child, look, label, Kind.LIST_ITEM)
                else:
                    pieces += self._block(child, look)
                    continue
                is_first = False
        return sorted(pieces, key=lambda one: one.aside)

    def _heading_label(self, heading: Element) -> str:
        if attribute(heading, "is-list-header") == "true" or self.styles.list_of(heading) not in (None, "Outline"):
            return ""
        counter = self._by_style.setdefault(OUTLINE, ListCounter())
        depth = number(attribute(heading, "outline-level"), 1)
        return counter.next_label(self.styles.levels(OUTLINE), depth - 1, _start(heading))

    def _paragraph(self, paragraph: Element, look: Look, label: str, usual: Kind = Kind.PARAGRAPH) -> list[Piece]:
        if any(attribute(one, "is-hidden") == "true" for one in paragraph.iterfind("{*}hidden-paragraph")):
            return []
        line, asides, style = Line(), [], attribute(paragraph, "style-name")
        self._gather(paragraph, line, asides, self.styles.look("paragraph", style, look))
        names = [attribute(one, "name") for one in self.styles.chain("paragraph", style)]
        kind, level = next((_STYLE_KINDS[name] for name in names if name in _STYLE_KINDS), usual), 0
        if local(paragraph) == "h" or "Title" in names:
            kind, level = Kind.HEADING, max(number(attribute(paragraph, "outline-level"), 1), 1)
        text = labelled(label or paragraph.findtext("{*}number") or "", str(line))
        return flow.piece(text, kind, level, line.is_bold) + flow.asides(asides)

    def _gather(self, element: Element, line: Line, asides: list[Piece], look: Look) -> None:
        if not self._open_deletions:
            line.add((element.text or "").replace("\n", " "), look)
        for child in element:
            name = local(child)
            self._follow_changes(child, name)
            if name in ("span", "a"):
                self._gather(child, line, asides, self.styles.look("text", attribute(child, "style-name"), look))
            elif not (look.is_hidden or self._open_deletions):
                self._gather_rare(child, name, line, asides, look)
            if not self._open_deletions:
                line.add((child.tail or "").replace("\n", " "), look)

    def _gather_rare(self, element: Element, name: str, line: Line, asides: list[Piece], look: Look) -> None:
        if name in ("s", "tab", "line-break"):
            line.add("\n" if name == "line-break" else " " * min(number(attribute(element, "c"), 1), 40), look)
        elif name == "control":
            line.add_sign(f" {self._drawn(element)} ")
        elif name == "frame" and (formula := self._drawn(element)):
            line.add_formula(formula, look)
        elif name in ("note", "annotation") or name in _SHAPES:
            if name == "note":
                line.add_note_mark()
            asides += self.pieces(element)
        elif name == "fieldmark":
            line.add_sign(field_mark(element))
        elif name == "hidden-text" and attribute(element, "is-hidden") != "false":
            pass
        elif name in ("date", "title", "creator") or name not in _UNSEEN:  # Within a line these are fields.
            self._gather(element, line, asides, look)

    def _follow_changes(self, element: Element, name: str) -> None:
        if name == "change-start" and (change := attribute(element, "change-id")) in self._deletions:
            self._open_deletions.add(change)
        elif name == "change-end":
            self._open_deletions.discard(attribute(element, "change-id"))

    def _drawn(self, shape: Element) -> str:
        """What a form control or the frame of a formula shows."""
        if local(shape) == "control":
            return self._controls.get(attribute(shape, "control"), "")
        for embedded in shape.iterfind("{*}object") if local(shape) == "frame" else ():
            if link := attribute(embedded, "href"):
                embedded = self._package.optional(posixpath.join(resolve("content.xml", link), "content.xml"))
            for formula in embedded.iter("{*}math"):
                return mathml.spell_xml(formula)
        return ""


def _start(item: Element) -> int | None:
    return number(start) if (start := attribute(item, "start-value")) else None


def _is_on_slide(element: Element) -> bool:
    return next(element.iterancestors("{*}page"), None) is not None


def _picture(frame: Element) -> str:
    return picture_text(frame.findtext("{*}desc") or "", frame.findtext("{*}title") or "")


def _rows(table: Element, is_header: bool = False) -> Iterator[tuple[Element, bool]]:
    for child in table:
        if local(child) == "table-row":
            yield child, is_header
        else:
            yield from _rows(child, is_header or local(child) == "table-header-rows")

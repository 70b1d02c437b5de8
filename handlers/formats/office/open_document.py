"""What OpenDocument texts, spreadsheets and presentations share."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ...text.document import Kind
from ..common import flow
from ..common.faults import locked
from ..common.flow import Piece
from ..common.zip_package import Element, Package, ancestry, attribute, local, number
from .word_styles import spell_number

_UNSEEN = {"tracked-changes", "note-citation", "title", "desc", "ruby-text", "binary-data", "hidden-text", "script"}
_UNSEEN |= {"page-number", "index-title-template", "automatic-styles", "forms", "creator", "date", "creator-initials"}
_ASIDES = {"note", "annotation", "frame", "custom-shape", "rect", "ellipse", "g", "line", "connector"}
_STYLE_KINDS = {"Preformatted_20_Text": Kind.CODE, "Caption": Kind.CAPTION, "Bibliography_20_1": Kind.REFERENCE}
_NUMBER_FORMS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}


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

    def __init__(self, *styled: Element) -> None:
        self._styles = {attribute(style, "name"): style for root in styled for style in root.iter("{*}style")}
        self._lists = {attribute(style, "name"): style for root in styled for style in root.iter("{*}list-style")}
        self._counts: Counter[tuple[str, int]] = Counter()

    def pieces(self, container: Element, list_style: str = "", depth: int = 0) -> list[Piece]:
        pieces: list[Piece] = []
        for child in container:
            name = local(child)
            if name in ("p", "h"):
                pieces += self._paragraph(child)
            elif name == "list":
                pieces += self._list(child, attribute(child, "style-name") or list_style, depth)
            elif name == "table":
                rows = [self._row(row) for row in _rows(child)]
                pieces += flow.table(rows, has_header=child.find("{*}table-header-rows") is not None)
            elif name not in _UNSEEN:
                pieces += self.pieces(child)
        return flow.with_code_joined(pieces)

    def _row(self, row: Element) -> list[flow.Cell]:
        cells = [self.pieces(cell) if local(cell) == "table-cell" else [] for cell in row]
        return cells[:1] if cells and not any(cells[1:]) and len(row.findall("{*}table-cell")) == 1 else cells

    def _list(self, element: Element, style: str, depth: int) -> list[Piece]:
        levels = self._lists.get(style, ())
        level = next((one for one in levels if number(attribute(one, "level")) == depth + 1), None)
        form = attribute(level, "num-format")
        if attribute(element, "continue-numbering") != "true" and not attribute(element, "continue-list"):
            self._counts[style, depth] = number(attribute(level, "start-value"), 1) - 1
        pieces: list[Piece] = []
        for item in element:
            found = self.pieces(item, style, depth + 1)
            if found and form and local(item) == "list-item" and local(item[0]) != "list":
                self._counts[style, depth] = number(attribute(item, "start-value"), self._counts[style, depth] + 1)
                shown = spell_number(self._counts[style, depth], _NUMBER_FORMS.get(form, ""))
                above = range(max(depth + 1 - number(attribute(level, "display-levels"), 1), 0), depth)
                shown = "".join(f"{max(self._counts[style, outer], 1)}." for outer in above) + shown
                label = attribute(level, "num-prefix")[:20] + shown + attribute(level, "num-suffix")[:20]
                found[0] = found[0]._replace(text=f"{label} {found[0].text}")
            pieces += (
                one._replace(kind=Kind.LIST_ITEM) if one.kind is Kind.PARAGRAPH and not one.aside else one
                for one in found
            )
        return sorted(pieces, key=lambda one: one.aside)

    def _paragraph(self, paragraph: Element) -> list[Piece]:
        asides: list[Piece] = []
        runs = list(self._runs(paragraph, asides, bold=False))
        names = [attribute(style, "name") for style in self._ancestry(paragraph)]
        kind, level = next((_STYLE_KINDS[name] for name in names if name in _STYLE_KINDS), Kind.PARAGRAPH), 0
        if local(paragraph) == "h" or "Title" in names:
            kind, level = Kind.HEADING, max(number(attribute(paragraph, "outline-level"), 1), 1)
        is_bold = all(bold for text, bold in runs if text.strip())
        return flow.piece("".join(text for text, _ in runs), kind, level, is_bold) + flow.asides(asides)

    def _runs(self, element: Element, asides: list[Piece], bold: bool) -> Iterator[tuple[str, bool]]:
        looks = [style.find("{*}text-properties") for style in self._ancestry(element)]
        weight = next(filter(None, (attribute(look, "font-weight") for look in looks)), "")
        bold = weight == "bold" if weight else bold
        is_raised = any(attribute(look, "text-position").startswith("super") for look in looks)
        text = (element.text or "").replace("\n", " ")
        yield flow.raised(text) if is_raised else text, bold
        for child in element:
            name = local(child)
            if name in _ASIDES:
                asides += self.pieces(child)
            elif name in ("s", "tab", "line-break"):
                yield "\n" if name == "line-break" else " " * min(number(attribute(child, "c"), 1), 40), bold
            elif name in ("date", "title", "creator") or name not in _UNSEEN:  # Within a line these are fields.
                yield from self._runs(child, asides, bold)
            yield (child.tail or "").replace("\n", " "), bold

    def _ancestry(self, element: Element) -> Iterator[Element]:
        name = attribute(element, "style-name")
        return ancestry(name, self._styles, lambda style: attribute(style, "parent-style-name"))


def _rows(table: Element) -> Iterator[Element]:
    for child in table:
        if local(child) == "table-row":
            yield child
        else:
            yield from _rows(child)

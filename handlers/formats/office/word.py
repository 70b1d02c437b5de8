"""Word documents (.docx), with tracked changes read as accepted."""

from ...core.source import Source
from ...text.document import Document, Kind
from ..common import flow
from ..common.flow import Piece, TableCell
from ..common.zip_package import Element, Package, attribute, local, number
from . import omml
from .drawing import graphic_text
from .fields import add_drawn
from .list_numbers import labelled
from .open_xml import Links, chosen, is_on, main_part, outermost, properties, symbol_of
from .runs import PLAIN, UNREAD_FORMULA, Line, Look, box, picture_text
from .word_styles import Numbering, Style, Styles, value

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "delText", "rt"}
_NOTES = {"footnoteReference": "footnotes", "endnoteReference": "endnotes", "commentReference": "comments"}


def read(source: Source) -> Document:
    with Package(source) as package:
        part = main_part(package, "word/document.xml")
        links = Links(package, part)
        reader = _Reader(package, links)
        body = flow.with_bold_headings(reader.pieces(package.xml(part)))
        headers, footers = (
            flow.running_heads(one for name in links.all(kind) for one in reader.pieces(package.optional(name)))
            for kind in ("header", "footer")
        )
        return flow.by_paragraph(headers + body + footers).document(
            "word", warnings=reader.warnings[:1], **properties(package)
        )


class _Line(Line):
    """A paragraph's content, as it is gathered."""

    def __init__(self) -> None:
        super().__init__()
        self.asides: list[Piece] = []
        self.field_codes: list[str | None] = []
        """For each open field, its code so far, or None once its result has begun."""


class _Reader:
    def __init__(self, package: Package, links: Links) -> None:
        self.warnings: list[str] = []
        self._package = package
        self._links = links
        self._styles = Styles(package.optional(links.first("styles")))
        self._numbering = Numbering(package.optional(links.first("numbering")))
        self._notes = {
            (reference, attribute(note, "id")): note
            for reference, kind in _NOTES.items()
            for note in package.optional(links.first(kind))
        }

    def pieces(self, container: Element) -> list[Piece]:
        pieces: list[Piece] = []
        waiting: list[Piece] = []  # Notes wait for the end of a list, so as not to cut it in two.
        line = _Line()
        for element in outermost(container, "p", "tbl", "altChunk", "oMathPara", "oMath"):
            name = local(element)
            if name == "p":
                style = self._styles.of(element)
                self._gather(element, line, style)
                if self._has_no_break(element, style, line):
                    continue
                found = self._paragraph(element, style, line)
            else:
                found = flow.piece(str(line)) + self._block(element, name)
            if found and found[0].kind is not Kind.LIST_ITEM:
                pieces += waiting
                waiting = []
            pieces += found
            waiting += line.asides
            line = _Line()
        return flow.with_code_joined(pieces + flow.piece(str(line)) + waiting + line.asides)

    def _has_no_break(self, paragraph: Element, style: Style, line: _Line) -> bool:
        """If its end was deleted or is hidden with all of its text, the next paragraph goes on with this one."""
        settings = paragraph.find("{*}pPr")
        if settings is None:
            return False
        is_gone = any(local(one) in ("del", "moveFrom") for one in settings.iterfind("{*}rPr/*"))
        return is_gone or (self._styles.look(settings, style).is_hidden and not str(line).strip())

    def _block(self, element: Element, name: str) -> list[Piece]:
        if name.startswith("oMath"):
            return flow.pieces_from(map(omml.spell, element.iter("{*}oMath")))
        return self._table(element) if name == "tbl" else self._imported(element)

    def _paragraph(self, paragraph: Element, style: Style, line: _Line) -> list[Piece]:
        text, kind = str(line), style.kind
        if (label := self._numbering.next_label(paragraph, style)) is not None:
            text = labelled(label, text)
            kind = Kind.LIST_ITEM if kind in (Kind.PARAGRAPH, Kind.CODE) else kind
        outline = value(paragraph, "{*}pPr/{*}outlineLvl")
        level = (number(outline, 9) + 1) % 10 if outline else style.level
        return flow.piece(text, Kind.HEADING if level else kind, level, line.is_bold)

    def _gather(self, element: Element, line: _Line, style: Style, look: Look = PLAIN) -> None:
        for child in element:
            name = local(child)
            if name in ("t", "instrText"):
                if open_codes := [index for index, code in enumerate(line.field_codes) if code is not None]:
                    line.field_codes[open_codes[-1]] = f"{line.field_codes[open_codes[-1]]}{child.text or ''}"[:1000]
                elif name == "t":
                    line.add(child.text or "", look)
            elif name == "r":
                self._gather(child, line, style, self._styles.look(child, style))
            elif name == "fldChar":
                _field(child, line, look)
            elif look.is_hidden or name in _UNSEEN:
                continue
            elif name in _CHARACTERS:
                line.add_sign(_CHARACTERS[name], look)
            elif not self._add_aside(child, name, line) and not _add_drawn(child, name, line, look):
                self._gather(chosen(child) if name == "AlternateContent" else child, line, style, look)

    def _add_aside(self, element: Element, name: str, line: _Line) -> bool:
        """True if there is no more to read in the element."""
        if name in _NOTES:
            if name != "commentReference":
                line.add_note_mark()
            if (note := self._notes.pop((name, attribute(element, "id")), None)) is not None:
                line.asides += flow.asides(self.pieces(note))
        elif name == "txbxContent":
            line.asides += flow.asides(self.pieces(element))
        elif name == "graphicData":
            words = graphic_text(self._package, self._links, element)
            line.asides += flow.asides(flow.pieces_from(words, Kind.CAPTION))
        elif name == "textpath":  # WordArt and watermarks.
            line.asides += flow.asides(flow.piece(element.get("string", "")))
        return name == "txbxContent"

    def _table(self, table: Element) -> list[Piece]:
        return flow.table([self._row(row) for row in outermost(table, "tr") if row.find("{*}trPr/{*}del") is None])

    def _row(self, row: Element) -> list[TableCell]:
        is_header = is_on(row.find("{*}trPr/{*}tblHeader"))
        skipped = number(value(row, "{*}trPr/{*}gridBefore"))
        cells = [TableCell([], skipped, is_header=is_header)] if skipped else []
        for cell in outermost(row, "tc"):
            settings = {local(one): one for one in cell.iterfind("{*}tcPr/*")}
            span = number(attribute(settings.get("gridSpan"), "val"), 1)
            across, down = (
                name in settings and attribute(settings[name], "val") != "restart" for name in ("hMerge", "vMerge")
            )
            pieces = self.pieces(cell) or flow.piece(_pictures(cell))
            if across and cells and not pieces:
                cells[-1] = cells[-1]._replace(column_span=cells[-1].column_span + span)
            else:
                cells.append(TableCell(pieces, span, is_header=is_header, continues=down))
        return cells

    def _imported(self, chunk: Element) -> list[Piece]:
        """Report generators embed a web page, which Word converts on opening."""
        from ..mail.parts import web_page_in
        from ..markup.html import parse_page

        part = self._links.of(chunk) or ""
        if part.lower().endswith((".htm", ".html", ".xhtml", ".txt", ".dat")):
            return parse_page(self._package.read(part)).pieces
        if part.lower().endswith((".mht", ".mhtml")):
            return web_page_in(self._package.read(part))
        self.warnings.append("It embeds another document, which was not read. Open it in Word and save it again.")
        return []


def _add_drawn(element: Element, name: str, line: _Line, look: Look) -> bool:
    """What Word draws from something other than text. True if there is no more to read in the element."""
    if name == "oMath":
        own_line = "" if next(element.iterancestors("{*}oMathPara"), None) is None else "\n"
        line.add_formula(own_line + omml.spell(element) + own_line)
        return True
    if name == "sym":
        line.add_sign(symbol_of(element), look)
    elif name == "OLEObject" and element.get("ProgID", "").startswith("Equation."):
        line.add_formula(UNREAD_FORMULA, look)
    elif name == "fldSimple" and element.find(".//{*}t") is None:
        add_drawn(line, attribute(element, "instr"), look)
    elif name == "sdt" and (state := element.find("{*}sdtPr/{*}checkbox")) is not None:
        # Word shows the content, which is a box. Programs that fill in forms may leave it out.
        has_content = any(one.text or local(one) == "sym" for one in element.iter("{*}t", "{*}sym"))
        line.add_sign("" if has_content else box(is_on(state.find("{*}checked"))))
    return False


def _field(mark: Element, line: _Line, look: Look) -> None:
    """A field is its code, then what Word shows for it. Form fields keep their state in the opening mark."""
    stage = attribute(mark, "fldCharType")
    if stage == "begin":
        line.field_codes.append("")
        if (tick := mark.find(".//{*}checkBox")) is not None:
            state = tick.find("{*}checked")
            line.add_sign(box(is_on(tick.find("{*}default") if state is None else state)), look)
        entries = mark.findall(".//{*}listEntry")
        if (index := number(value(mark, ".//{*}result") or value(mark, ".//{*}ddList/{*}default"))) < len(entries):
            line.add_sign(attribute(entries[index], "val"), look)
    elif line.field_codes and stage == "separate":
        line.field_codes[-1] = None
    elif line.field_codes and (code := line.field_codes.pop()) and not any(line.field_codes):
        add_drawn(line, code, look)


def _pictures(cell: Element) -> str:
    described = outermost(cell, "docPr", "shape")
    return " ".join(picture_text(*(one.get(name, "") for name in ("descr", "alt", "title"))) for one in described)

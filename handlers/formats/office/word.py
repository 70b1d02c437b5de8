"""Word documents (.docx), with tracked changes read as accepted."""

from dataclasses import dataclass, field

from ...core.source import Source
from ...text.document import Document, Kind
from ..common import flow
from ..common.flow import Piece
from ..common.zip_package import Element, Package, attribute, local, number
from .open_xml import Links, chosen, graphic_text, main_part, outermost, properties
from .word_styles import Numbering, Style, is_on, styles_of, value

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "instrText", "delText", "rt"}
_NOTES = {"footnoteReference": "footnotes", "endnoteReference": "endnotes", "commentReference": "comments"}
_GREEK = dict(zip("abgdezhqiklmnxoprstufcyw", "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
_SYMBOLS = _GREEK | {key.upper(): letter.upper() for key, letter in _GREEK.items()}
_SYMBOLS |= dict(zip("£³±´°¹®»", "≤≥±×°≠→≈", strict=True))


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


@dataclass
class _Line:
    """A paragraph's content, as it is gathered."""

    parts: list[str] = field(default_factory=list)
    asides: list[Piece] = field(default_factory=list)
    bold: bool = True
    in_field_code: list[bool] = field(default_factory=list)


class _Reader:
    def __init__(self, package: Package, links: Links) -> None:
        self.warnings: list[str] = []
        self._package = package
        self._links = links
        self._style = styles_of(package.optional(links.first("styles")))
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
        for element in outermost(container, "p", "tbl", "altChunk"):
            if local(element) == "p":
                style = self._style(value(element, "{*}pPr/{*}pStyle"))
                self._gather(element, line, style.bold)
                if element.find("{*}pPr/{*}rPr/{*}del") is not None:
                    continue  # The break was deleted, so the next paragraph goes on with this one.
                found = self._paragraph(element, style, line)
            else:
                found = flow.piece("".join(line.parts))
                found += self._table(element) if local(element) == "tbl" else self._imported(element)
            if found and found[0].kind is not Kind.LIST_ITEM:
                pieces += waiting
                waiting = []
            pieces += found
            waiting += line.asides
            line = _Line()
        return flow.with_code_joined(pieces + flow.piece("".join(line.parts)) + waiting + line.asides)

    def _paragraph(self, paragraph: Element, style: Style, line: _Line) -> list[Piece]:
        settings = paragraph.find("{*}pPr")
        text, kind = "".join(line.parts), style.kind
        list_id = value(settings, "{*}numPr/{*}numId") or style.list_id
        if list_id not in ("", "0"):
            depth = number(value(settings, "{*}numPr/{*}ilvl") or style.list_level)
            label = self._numbering.next_label(list_id, depth)
            text = f"{label} {text}" if text.strip() else ""
            kind = Kind.LIST_ITEM if kind in (Kind.PARAGRAPH, Kind.CODE) else kind
        outline = value(settings, "{*}outlineLvl")
        level = (number(outline, 9) + 1) % 10 if outline else style.level
        return flow.piece(text, Kind.HEADING if level else kind, level, line.bold)

    def _gather(self, element: Element, line: _Line, bold: bool, is_raised: bool = False) -> None:
        for child in element:
            name = local(child)
            if name == "t":
                if child.text and not any(line.in_field_code):
                    line.parts.append(flow.raised(child.text) if is_raised else child.text)
                    line.bold &= bold or child.text.isspace()
            elif name == "r":
                settings = {local(one): one for one in child.iterfind("{*}rPr/*")}
                if not is_on(settings.get("vanish")):
                    is_bold = is_on(settings["b"]) if "b" in settings else bold
                    self._gather(child, line, is_bold, attribute(settings.get("vertAlign"), "val") == "superscript")
            elif name in _CHARACTERS:
                line.parts.append(_CHARACTERS[name])
            elif name not in _UNSEEN:
                self._gather_rare(child, name, line, bold)

    def _gather_rare(self, element: Element, name: str, line: _Line, bold: bool) -> None:
        if name in _NOTES:
            if (note := self._notes.pop((name, attribute(element, "id")), None)) is not None:
                line.asides += flow.asides(self.pieces(note))
        elif name == "txbxContent":
            line.asides += flow.asides(self.pieces(element))
        elif name == "graphicData":
            words = graphic_text(self._package, self._links, element)
            line.asides += flow.asides(flow.pieces_from(words, Kind.CAPTION))
            self._gather(element, line, bold)
        elif name == "textpath":  # WordArt and watermarks.
            line.asides += flow.asides(flow.piece(element.get("string", "")))
        elif name == "fldChar":
            self._field(element, line)
        elif name == "sym":
            if attribute(element, "font") == "Symbol":
                line.parts.append(_SYMBOLS.get(chr(int(attribute(element, "char")[-2:] or "0", 16)), ""))
        else:
            # An equation's structure, in the usual linear notation.
            line.parts.append({"den": "/", "sup": "^", "sub": "_"}.get(name, "") if len(element) else "")
            self._gather(chosen(element) if name == "AlternateContent" else element, line, bold)

    @staticmethod
    def _field(mark: Element, line: _Line) -> None:
        """A field is its code, then what Word shows for it. Form fields keep their state in the opening mark."""
        stage = attribute(mark, "fldCharType")
        if stage == "begin":
            line.in_field_code.append(True)
            if (box := mark.find(".//{*}checkBox")) is not None:
                state = box.find("{*}checked")
                line.parts.append("☒" if is_on(box.find("{*}default") if state is None else state) else "☐")
            entries = mark.findall(".//{*}listEntry")
            if (index := number(value(mark, ".//{*}result"))) < len(entries):
                line.parts.append(attribute(entries[index], "val"))
        elif line.in_field_code:
            line.in_field_code[-1:] = [False] if stage == "separate" else []

    def _table(self, table: Element) -> list[Piece]:
        rows = [row for row in outermost(table, "tr") if row.find("{*}trPr/{*}del") is None]
        cells = [flow.spread([self._cell(cell) for cell in outermost(row, "tc")]) for row in rows]
        return flow.table(cells, has_header=bool(rows) and is_on(rows[0].find("{*}trPr/{*}tblHeader")))

    def _cell(self, cell: Element) -> tuple[flow.Cell, int]:
        return self.pieces(cell), number(value(cell, "{*}tcPr/{*}gridSpan"), 1)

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

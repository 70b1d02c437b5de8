"""Rich Text, which many files called .doc really are, with tracked changes read as accepted."""

import re
from collections import ChainMap
from dataclasses import dataclass, field, replace

from ...core.source import Source
from ...text.decoding import with_surrogates_paired
from ...text.document import Document, Kind
from ..common import flow
from ..common.flow import Piece
from .fields import add_drawn
from .list_numbers import bullet, labelled
from .rtf_equations import spell_equation
from .rtf_header import Header
from .rtf_syntax import Group, Word, parse
from .rtf_tables import RowLayout, Table
from .runs import PLAIN, UNREAD_FORMULA, Line, Look, Script, box, picture_text
from .word_styles import style_kind

MAX_NESTED_TABLES = 20
_SIGNS = {"tab": " ", "line": "\n", "emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘", "rquote": "’"}
_SIGNS |= {"ldblquote": "“", "rdblquote": "”", "emspace": " ", "enspace": " ", "qmspace": " ", "zwj": "\u200d"}
_SIGNS |= {"zwnj": "\u200c", "page": "\n", "column": "\n"}
_SCRIPTS: dict[str, Script] = {"super": "raised", "sub": "lowered", "nosupersub": ""}
_SWITCHES = {"strike": "is_struck", "striked": "is_struck", "b": "is_bold"}
_PARAGRAPH_WORDS = {"s", "ls", "ilvl", "outlinelevel", "intbl", "itap"}
_ROW_WORDS = {"cellx", "trleft", "trhdr", "clmrg", "clvmrg"}
_UNSEEN = {"fonttbl", "colortbl", "stylesheet", "info", "listtable", "listoverridetable", "nonesttables", "nonshppict"}
_UNSEEN |= {"xe", "tc", "pn", "fldinst", "objdata", "revtbl", "filetbl", "shprslt", "template", "ftnsep", "ftnsepc"}
_MARGIN = re.compile("(header|footer)[lrf]?")
_DELETIONS = {"v", "deleted", "mvfrom"}


def read(source: Source) -> Document:
    pieces, header = parse_pieces(source.path.read_bytes())
    return flow.by_paragraph(pieces).document("word", **header.properties())


def parse_pieces(data: bytes) -> tuple[list[Piece], Header]:
    root = parse(data)
    header = Header(root.first("rtf"))
    margins: dict[str, list[Piece]] = {"header": [], "footer": []}
    body = flow.with_bold_headings(_Story(header, margins).read(root))
    return flow.running_heads(margins["header"]) + body + flow.running_heads(margins["footer"]), header


@dataclass
class _State:
    """What holds until the end of a group."""

    font: int
    look: Look = PLAIN
    deletions: frozenset[str] = frozenset()
    paragraph: dict[str, int] = field(default_factory=dict)


class _Story:
    """One flow of text: the body, a note, a header or a text box."""

    def __init__(self, header: Header, margins: dict[str, list[Piece]]) -> None:
        self._header = header
        self._margins = margins
        self._state = self._plain()
        self._ended_in = self._state
        self._pieces: list[Piece] = []
        self._line = Line()
        self._label: str | None = None
        self._asides: list[Piece] = []
        self._pictures: list[str] = []
        self._tables: list[Table] = []
        self._layouts = {False: RowLayout(), True: RowLayout()}  # by whether it is that of a nested table
        self._is_nested_layout = False

    def read(self, group: Group) -> list[Piece]:
        self._read(group)
        self._state = self._ended_in
        self._end_paragraph(len(self._tables) and self._depth())
        self._open_tables(0)
        return flow.with_code_joined(self._pieces)

    def _plain(self) -> _State:
        return _State(self._header.usual_font, Look(font=self._header.font(self._header.usual_font).name))

    def _read(self, group: Group) -> None:
        outer, self._state = self._state, replace(self._state)
        for item in group:
            if isinstance(item, Word):
                self._word(item)
            elif isinstance(item, Group):
                self._group(item)
            else:
                text = item if isinstance(item, str) else self._header.font(self._state.font).decode(item)
                self._line.add(text, self._state.look)
                self._ended_in = self._state
        self._state = outer

    def _word(self, word: Word) -> None:
        name, state = word.name, self._state
        number = 1 if word.number is None else word.number
        if name in _SIGNS:
            self._line.add_sign(_SIGNS[name], state.look)
        elif name in ("par", "sect"):
            if not (state.deletions - {"v"} or (state.deletions and not str(self._line).strip())):
                self._end_paragraph(self._depth())
        elif name in _PARAGRAPH_WORDS or name == "pard":
            state.paragraph = {} if name == "pard" else state.paragraph | {name: number}
        elif name in _ROW_WORDS:
            self._layouts[self._is_nested_layout].apply(name, number)
        elif name == "trowd":
            self._layouts[self._is_nested_layout] = RowLayout()
        elif name in ("cell", "nestcell"):
            self._end_paragraph(1 if name == "cell" else max(self._depth(), 2))
            self._tables[-1].cell = self._tables[-1].cell or flow.piece(" ".join(self._pictures))
            self._tables[-1].end_cell()
            self._pictures = []
        elif name in ("row", "nestrow"):
            self._open_tables(1 if name == "row" else max(self._depth(), 2))
            self._tables[-1].end_row(self._layouts[name == "nestrow"])
        elif name == "chftn":
            self._line.add_note_mark()
        elif name == "cs":
            for inherited in self._header.styles.get((name, number), ()):
                if isinstance(inherited, Word):
                    self._restyle(inherited)
        else:
            self._restyle(word)

    def _restyle(self, word: Word) -> None:
        name, state = word.name, self._state
        if name == "plain":
            plain = self._plain()
            state.font, state.look, state.deletions = plain.font, plain.look, plain.deletions
        elif name == "f":
            state.font = word.number or 0
            state.look = state.look._replace(font=self._header.font(state.font).name)
        elif name in _SWITCHES:
            state.look = state.look._replace(**{_SWITCHES[name]: word.number != 0})
        elif name in _SCRIPTS:
            state.look = state.look._replace(script="" if word.number == 0 else _SCRIPTS[name])
        elif name in ("up", "dn"):
            half_points = 6 if word.number is None else word.number
            state.look = state.look._replace(shift=half_points / (2 if name == "up" else -2))
        elif name in _DELETIONS:
            state.deletions = state.deletions - {name} if word.number == 0 else state.deletions | {name}
            state.look = state.look._replace(is_hidden=bool(state.deletions))

    def _group(self, group: Group) -> None:
        name, look = group.name, self._state.look
        if name in ("listtext", "pntext"):
            label = " ".join(one.text for one in self._apart(group))
            self._label = label if re.search(r"[^\W_]", label) and label != "o" else bullet("", label)
        elif margin := _MARGIN.fullmatch(name):
            self._margins[margin[1]] += self._apart(group)
        elif name in ("footnote", "annotation", "shp", "shpgrp", "do"):
            stories = [group] if name in ("footnote", "annotation") else group.groups("shptxt", "dptxbxtext")
            if not look.is_hidden:
                self._asides += flow.asides(one for story in stories for one in self._apart(story))
                self._describe(group)
        elif name in ("pict", "shppict"):
            self._describe(group)
        elif name == "field":
            self._field(group)
        elif name == "mmath":
            equations = [spell_equation(one, self._header) for one in group.groups("moMath")]
            self._line.add_formula("\n".join(equations) if equations else UNREAD_FORMULA, look)
        elif name == "object" and self._header.text(group.first("objclass")).startswith("Equation."):
            self._line.add_formula(UNREAD_FORMULA, look)
        elif name == "upr":  # The same twice: in the code page, then in Unicode.
            self._read(group.first("ud"))
        elif name == "nesttableprops":
            self._is_nested_layout = True
            self._read(group)
            self._is_nested_layout = False
        elif name not in _UNSEEN and not group.is_optional:
            self._read(group)

    def _apart(self, group: Group) -> list[Piece]:
        return _Story(self._header, self._margins).read(group)

    def _describe(self, picture: Group) -> None:
        given = {self._header.text(one.first("sn")): one.first("sv") for one in picture.groups("sp")}
        if not self._state.look.is_hidden:
            self._pictures.append(picture_text(self._header.text(given.get("wzDescription", Group()))))

    def _field(self, group: Group) -> None:
        code, result, form = group.first("fldinst"), group.first("fldrslt"), group.first("formfield")
        text, look = self._header.text(code).strip(), self._state.look
        settings = ChainMap(*(part.words() for part in (form, *form) if isinstance(part, Group)))
        # 25 stands for "as it was at first".
        chosen = settings.get("ffdefres", 0) if settings.get("ffres", 25) == 25 else settings["ffres"]
        entries = [self._header.text(one) for one in form.groups("ffl")]
        if text.startswith("FORMCHECKBOX"):
            self._line.add_sign(box(chosen == 1), look)
        elif 0 <= chosen < len(entries):
            self._line.add_sign(entries[chosen], look)
        elif self._header.text(result).strip() or not add_drawn(self._line, text, look):
            self._read(result)

    def _depth(self) -> int:
        settings = self._state.paragraph
        return min(max(settings.get("itap", 0), "intbl" in settings), MAX_NESTED_TABLES)

    def _open_tables(self, depth: int) -> list[Piece]:
        """Begin or end tables until so many are open, and return where text goes now."""
        while len(self._tables) > depth:
            pieces = self._tables.pop().pieces()
            (self._tables[-1].cell if self._tables else self._pieces).extend(pieces)
        self._tables += (Table() for _ in range(depth - len(self._tables)))
        return self._tables[-1].cell if self._tables else self._pieces

    def _end_paragraph(self, depth: int) -> None:
        settings, label = self._state.paragraph, self._label
        style = self._header.styles.get(("s", settings.get("s")), Group())
        kind, level = style_kind(self._header.text(style).strip("; "))
        outline = (style.words() | settings).get("outlinelevel", 9)
        level = level or (outline + 1 if 0 <= outline < 9 else 0)
        if settings.get("ls"):
            counted = self._header.next_label(settings["ls"], settings.get("ilvl", 0))
            label = label or counted  # The stored label of a bullet need not name its font.
        if label is not None and kind in (Kind.PARAGRAPH, Kind.CODE):
            kind = Kind.LIST_ITEM
        text = labelled(label or "", with_surrogates_paired(str(self._line)))
        found = flow.piece(text, Kind.HEADING if level else kind, level, self._line.is_bold)
        target = self._open_tables(depth)
        # Notes wait for the end of a list, so as not to cut it in two.
        end = len(target)
        while kind is Kind.LIST_ITEM and end and target[end - 1].aside:
            end -= 1
        end = end if end and target[end - 1].kind is Kind.LIST_ITEM else len(target)
        target[end:end] = found
        target += self._asides
        self._line, self._label, self._asides = Line(), None, []
        self._pictures = self._pictures if depth else []

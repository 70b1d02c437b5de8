"""What a Rich Text file defines before its text: fonts with their code pages, styles, lists and properties."""

import codecs
import re
from collections import defaultdict
from itertools import islice
from typing import Any, NamedTuple

from ...text.decoding import with_surrogates_paired
from ..common.symbol_fonts import PRIVATE_USE, is_symbol_font
from .list_numbers import MAX_LEVELS, Level, ListCounter, bullet
from .open_xml import real_title
from .rtf_syntax import Group, Word

_CODE_PAGES = {77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258}
_CODE_PAGES |= {177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 254: 437, 255: 850}
_PLATFORMS = {"mac": 10000, "pc": 437, "pca": 850}
_FORMS = {1: "upperRoman", 2: "lowerRoman", 3: "upperLetter", 4: "lowerLetter", 18: "decimalEnclosedCircle"}
_FORMS |= {22: "decimalZero", 23: "bullet", 255: "none"}


class Font(NamedTuple):
    name: str
    encoding: str

    def decode(self, codes: bytes) -> str:
        if is_symbol_font(self.name):
            return "".join(chr(PRIVATE_USE + code if code > 32 else code) for code in codes)
        return codes.decode(self.encoding, "replace")


class Header:
    def __init__(self, document: Group) -> None:
        words = document.words()
        platform = next((page for name, page in _PLATFORMS.items() if name in words), 1252)
        self.encoding = _encoding(words.get("ansicpg", platform), "cp1252")
        self.usual_font = words.get("deff", 0)
        self._fonts = self._font_table(document.first("fonttbl"))
        self.styles = {
            (word.name, word.number): entry
            for entry in document.first("stylesheet")
            if isinstance(entry, Group)
            for word in entry
            if isinstance(word, Word) and word.name in ("s", "cs")
        }
        self._info = document.first("info")
        lists = {one.words().get("listid"): self._levels(one) for one in document.first("listtable").groups("list")}
        used = (one.words() for one in document.first("listoverridetable").groups("listoverride"))
        self._lists = {one.get("ls"): (one.get("listid", 0), lists.get(one.get("listid"), {})) for one in used}
        self._counters: defaultdict[int, ListCounter] = defaultdict(ListCounter)

    def font(self, number: int) -> Font:
        return self._fonts.get(number) or Font("", self.encoding)

    def text(self, group: Group) -> str:
        return with_surrogates_paired(group.text(self.encoding))

    def next_label(self, list_number: int, depth: int) -> str:
        name, levels = self._lists.get(list_number, (0, {}))
        return self._counters[name].next_label(levels, depth)

    def properties(self) -> dict[str, Any]:
        times = (self._info.first(name).words() for name in ("revtim", "creatim"))
        dates = (f"{one['yr']}-{one.get('mo', 1)}-{one.get('dy', 1)}" for one in times if one.get("yr", 0) > 1900)
        return {"title": real_title(self.text(self._info.first("title"))), "source_date": next(dates, None)}

    def _font_table(self, table: Group) -> dict[int, Font]:
        """Each font may have a group of its own, or all follow each other in one."""
        entries: list[Group] = []
        for item in (one for entry in table for one in (entry if isinstance(entry, Group) else [entry])):
            if isinstance(item, Word) and item.name == "f":
                entries.append(Group())
            if entries:
                entries[-1].append(item)
        # Simple writers give every font the Western character set, 0, and mean the file's own.
        pages = _CODE_PAGES
        if self.encoding.startswith("mac") or any(entry.words().get("fcharset") in pages for entry in entries):
            pages = pages | {0: 1252}
        fonts: dict[int, Font] = {}
        for entry in entries:
            words = entry.words()
            encoding = _encoding(words.get("cpg") or pages.get(words.get("fcharset", 1), 0), self.encoding)
            fonts[words["f"]] = Font(entry.text(encoding).partition(";")[0].strip(), encoding)
        return fonts

    def _levels(self, definition: Group) -> dict[int, Level]:
        levels: dict[int, Level] = {}
        for depth, level in enumerate(islice(definition.groups("listlevel"), MAX_LEVELS)):
            words = level.words()
            form = _FORMS.get(words.get("levelnfc", 0), "decimal")
            # Its length comes first, and the codes 0 to 8 stand for the levels' counts.
            coded = self.text(level.first("leveltext"))[1:].removesuffix(";")
            pattern = re.sub("[\0-\x08]", lambda code: f"%{ord(code[0]) + 1}", coded)
            pattern = bullet(self.font(words.get("f", -1)).name, pattern) if form == "bullet" else pattern
            levels[depth] = Level(form, pattern, words.get("levelstartat", 1), bool(words.get("levellegal")))
        return levels


def _encoding(page: int, otherwise: str) -> str:
    try:
        return codecs.lookup({10000: "mac_roman", 10007: "mac_cyrillic", 65001: "utf-8"}.get(page, f"cp{page}")).name
    except LookupError:
        return otherwise

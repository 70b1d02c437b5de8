"""A note's front matter as a site would show it: labelled values, and lists and longer texts under their labels."""

import re
from collections.abc import Callable
from typing import Any

from ...text.decoding import storable
from ...text.document import Document, Kind, TextBuilder
from .front_matter import FrontMatter, as_text
from .markdown_inline import spell_inline
from .safe_yaml import Placed

MAX_LINE_LENGTH = 120
"""A longer value is a text of its own."""
_LABEL_LEVEL = 6  # Any heading of the body ends a field's section.
# What steers a site's generator or an editor. Matched against a label in lower case.
_TECHNICAL = re.compile(
    r"layout|template|draft|slug|permalink|path|(?:uu|g?u)?id|uid|lang(?:uage code)?|locale|robots|icon|theme|output"
    r"|(?:redirect|sidebar|nav|menu|toc|css|og|twitter|seo|sitemap|canonical|pagination|header|translation)s?(?: .*)?"
    r"|(?:show|hide|enable|disable) .*|(?:.* )?(?:image|img|thumbnail|banner|cover|class|classes|scripts?)"
    r"|build|cascade|versions|jupyter|jupytext|kernelspec|execute|editor(?: options)?|resources"
)
_SWITCH = re.compile(r"published?|featured|comments|share|math(?:jax)?|katex|mermaid|pin(?:ned)?|hidden|index|search")
_ORDER = ("weight", "order", "position")
_ASSET = re.compile(r"(?i)\S+\.(?:jpe?g|png|gif|svg|webp|avif|ico|css|js)|#[\da-f]{6}|post|page|docs")
# These are the document's own title, date and tags, and no reason for a passage.
_PROPERTY = re.compile(r"title|tags?|keywords|categories|aliases|date|created|updated|modified|lastmod")
_STEPS = re.compile(r"directions|instructions|steps|method|preparation|zubereitung|anleitung|schritte")
_AMOUNTS = ("amount", "quantity", "qty", "menge", "anzahl", "unit", "units", "einheit")
_NAMES = ("item", "name", "ingredient", "zutat", "text", "step", "title")
_HUMP = re.compile(r"(?<=[a-z]{2})[A-Z](?=[a-z])")

Lines = tuple[int, int]


def read_fields(front: FrontMatter, has_body: bool, read_markdown: Callable[[str], Document]) -> TextBuilder:
    shown = _shown(front.fields, is_top=True) or {}
    writer = _Writer(front.first_line, read_markdown)
    if has_body and all(_PROPERTY.fullmatch(key.lower()) for key in shown):
        return writer.builder
    for key, value in shown.items():
        if key.lower() != "title":
            writer.field(key, value)
        elif not has_body:
            writer.heading = ""
            writer.add(as_text(value), Kind.HEADING if len(shown) > 1 else Kind.PARAGRAPH, _lines(key, (0, 0)), 1)
    return writer.builder


def item_text(value: Any) -> str:
    """An entry of a list on one line: "250 g flour (note: sifted)"."""
    if not isinstance(value, dict):
        return as_text(value)
    fields = {key.lower(): inner for key, inner in value.items()}
    name = next((key for key in _NAMES if key in fields), None)
    if name is None:
        return as_text(value)
    rest = as_text({key: inner for key, inner in value.items() if key.lower() not in (*_AMOUNTS, name)})
    return " ".join(filter(None, (*(as_text(fields.get(key)) for key in (*_AMOUNTS, name)), rest and f"({rest})")))


class _Writer:
    def __init__(self, first_line: int, read_markdown: Callable[[str], Document]) -> None:
        self.builder, self.heading = TextBuilder(), ""
        self._first_line, self._read_markdown = first_line, read_markdown

    def field(self, key: str, value: Any) -> None:
        label, lines = _label(key), _lines(key, (0, 0))
        is_short = len(text := as_text(value)) <= MAX_LINE_LENGTH and "\n" not in str(value).strip()
        if (is_short and not isinstance(value, list | dict)) or _PROPERTY.fullmatch(key.lower()):
            self.heading = ""
            self.add(f"{label}: {text}", Kind.PARAGRAPH, (lines[0], _lines(value, lines)[1]))
        else:
            self.heading = label
            self.add(label, Kind.HEADING, lines, _LABEL_LEVEL)
            self._value(value, lines, bool(_STEPS.fullmatch(label.lower())))

    def add(self, text: str, kind: Kind, lines: Lines, level: int = 0, *table: tuple[str, ...]) -> None:
        first, last = (self._first_line + line for line in lines)
        locator = {"heading": self.heading, "start_line": first, "end_line": last}
        text = storable(text if table else spell_inline(text))
        # Breaks that were typed as \n are none of the file's, and would be counted as its lines.
        for part in text.split("\n") if text.count("\n") > last - first else [text]:
            self.builder.add(part, kind, "heading", locator, level, *table)

    def _value(self, value: Any, lines: Lines, is_numbered: bool) -> None:
        if isinstance(value, list):
            for number, item in enumerate(value, 1):
                self._item(item, _lines(item, lines), f"{number}." if is_numbered else "-")
        elif isinstance(value, dict):
            for key, inner in value.items():
                if isinstance(inner, list) or (isinstance(inner, dict) and _has_list(inner)):
                    self.add(f"{_label(key)}:", Kind.PARAGRAPH, _lines(key, lines))
                    self._value(inner, _lines(key, lines), is_numbered)
                else:
                    self.add(f"- {_label(key)}: {item_text(inner)}", Kind.LIST_ITEM, _lines({key: inner}, lines))
        else:
            self._text(str(value), _lines(value, lines))

    def _item(self, item: Any, lines: Lines, marker: str) -> None:
        if isinstance(item, dict) and _has_list(item):  # A group, such as the dough or the filling.
            own = {key: inner for key, inner in item.items() if not isinstance(inner, list)}
            lists = {key: inner for key, inner in item.items() if key not in own}
            if own:
                self.add(f"{item_text(own if len(own) > 1 else [*own.values()])}:", Kind.PARAGRAPH, _lines(own, lines))
            self._value(next(iter(lists.values())) if own and len(lists) == 1 else lists, lines, marker != "-")
        else:
            text = item_text(item)
            self.add(text if re.match(r"\d+[.)] ", text) else f"{marker} {text}", Kind.LIST_ITEM, lines)

    def _text(self, text: str, lines: Lines) -> None:
        inner = self._read_markdown(text := re.sub("\r\n?", "\n", storable(text)))
        keeps_lines = text.rstrip().count("\n") == lines[1] - lines[0]
        for block in inner.blocks:
            own = (lines[0] + block.locator["start_line"] - 1, lines[0] + block.locator["end_line"] - 1)
            level = block.level and _LABEL_LEVEL + block.level
            self.add(inner.of(block), block.kind, own if keeps_lines else lines, level, block.columns, block.cells)


def _shown(value: Any, is_top: bool = False) -> Any:
    """Without what is empty or technical."""
    if isinstance(value, dict):
        kept = ((key, _shown(inner)) for key, inner in value.items() if not _is_technical(key, inner, is_top))
        return {key: inner for key, inner in kept if inner is not None} or None
    if isinstance(value, list):
        return [inner for inner in map(_shown, value) if inner is not None] or None
    if isinstance(value, bool):
        return str(value).lower()
    return value if as_text(value) else None


def _is_technical(key: str, value: Any, is_top: bool) -> bool:
    label, text = _label(key).lower().replace("-", " "), as_text(value).lower()
    if not label or key.startswith("_") or _ASSET.fullmatch(text):
        return True
    if not is_top:
        return False
    is_switch = text in ("true", "false") and bool(_SWITCH.fullmatch(label))
    # Words under such a name are content: a restaurant's menu, an insurance's cover.
    is_prose = isinstance(value, str | list) and len(re.findall(r"\w \w", text)) > 1
    return is_switch or (label in _ORDER and text.isdecimal()) or (bool(_TECHNICAL.fullmatch(label)) and not is_prose)


def _has_list(fields: dict[str, Any]) -> bool:
    return any(isinstance(inner, list) for inner in fields.values())


def _label(key: str) -> str:
    label = " ".join(_HUMP.sub(lambda letter: f" {letter[0].lower()}", as_text(key)).replace("_", " ").split())
    return label[:1].upper() + label[1:]


def _lines(value: Any, otherwise: Lines) -> Lines:
    if isinstance(value, Placed):
        return value.lines
    parts = [*value, *value.values()] if isinstance(value, dict) else value if isinstance(value, list) else []
    found = [lines for part in parts if (lines := _lines(part, (-1, -1)))[0] >= 0]
    return (min(found)[0], max(last for _, last in found)) if found else otherwise

"""A document as the lines that hold: no markup, bullets, struck words or unticked options, and no wrapping."""

import html
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from ...text.dates import MONTH_PATTERN
from ...text.document import Document, Kind
from ...text.notation import in_force, struck_spans
from ...text.struck import struck_in, within
from .periods import has_range

MAX_LINE_LENGTH = 3000
MAX_CHARACTERS, MAX_LINES = 200_000, 2000
"""Far more than any posting or CV has. What lies beyond is not looked at."""

_BULLET = re.compile(
    r"(?:[•◦▪▫‣●○■□◆◇►▶▸›»➢➤➔→⇒✓✔✅☑❖·∙\ue000-\uf8ff]\ufe0f?\s*|[-–—*+o]\s+|-(?=[A-ZÄÖÜ]\w|\d+\+? ?[a-z])"
    r"|\(?[a-h]\)\s+|(?:i{1,3}|iv|vi{0,3})[.)]\s+|(?:>>|[-=]>)\s*"
    rf"|\d\.\d\d?\.?\s+(?=[A-Z][a-z]+ )|\d\d?[.)]\s+(?!(?!May )(?i:{MONTH_PATTERN})\b))"
)
_NUMBER = re.compile(r"\d\d?[.)] ")
_NUMBERED_TITLE = re.compile(r"\d\d?\. [A-ZÄÖÜ][\w'’-]+(?: [\w&/'’-]+){0,4}")
_PICTURES = re.compile("[\U0001f000-\U0001faff\u2600-\u27bf\u2b50\ufe0f\u200d\ue000-\uf8ff]")
_PICTURE_AS_STOP = re.compile(
    r"(?<=[a-zäöü\d]) ?[\U0001f000-\U0001faff\u2764\ufe0f\u200d]{1,9} (?=[A-ZÄÖÜ]\w+ [a-zäöü])"
)
_INVISIBLE = re.compile("[\xad\u200b\ufeff\ufffe®™\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_TAG = re.compile(r"</?(?:[a-z][a-z0-9]*)(?:\s[^<>]{0,300})?/?>", re.IGNORECASE)
_LINK = re.compile(r"(!?)\[([^\[\]]{0,300})\]\(([^()\s]{0,500})[^()]{0,100}\)")
_EMPHASIS = re.compile(r"(?<![\w*\\])(\*{1,3}|_{1,3}|`)(?=\S)(.{1,400}?)(?<=[^\s\\])\1(?![\w*])")
_ALL_STRONG = re.compile(r"(\*\*|__)(?:(?!\1).)+\1:?")
_ESCAPE = re.compile(r"\\([\\`*_\[\]()#+.!|<>&~-])")
_RULE = re.compile(r"[-=_*~#|: ]{3,}")
_FRAMED = re.compile(
    r"(?:[=~#─━═]+|[-–—]{2,}|\*{3,}(?= )|\[) ?(\w[^=~#*\[\]]{1,60}?) ?(?:[=~#─━═]+|[-–—]{2,}|\*{3,}|\])"
)
_SPACED_YEAR = re.compile(r"\b([12]) ([09]) (\d) (\d)\b")
_SPACED_WORD = re.compile(r"(?:[A-ZÄÖÜ] ){4,}[A-ZÄÖÜ]")
_OPEN_END = re.compile(
    r"(?:[,/&]|\b(?:and|or|of|the|to|with|in|for|an?|at|und|oder|sowie|der|die|das|des|von|mit|für|im|zur|zum|bzw\.))$"
)
_LABELLED = re.compile(r"[^\W\d][\w /&.-]{1,30}:\s|.{0,25}\b(?:19|20)\d\d\b")
_NEW_SENTENCE = re.compile(r"(?:No|You|We|An?|This|Please|Must|Wir|Eine?|Keine?|Bitte) ")
_ADDRESS = re.compile(r"\S*(?:@|www\.|://|\.com\b)")
_EMPTY_BOX_AND_LABEL = re.compile(r"☐[ |\t]*[^☐☒☑|\t]*")
_LABEL_AND_EMPTY_BOX = re.compile("(?<![^☐☒☑:])[^☐☒☑:]*+☐")
_WRAPPED = ("markdown", "text", "txt", "plaintext", "rst", "org", "email")


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    """The cells of a table's row are joined by " | "."""
    kind: Kind = Kind.PARAGRAPH
    level: int = 0
    strong: bool = False
    page: int = 0
    leads: bool = False
    """It is the first of several lines that stand together."""
    opens: bool = False
    """An empty line stands above it, or it begins a paragraph."""

    @property
    def is_item(self) -> bool:
        return self.kind is Kind.LIST_ITEM

    @property
    def is_heading(self) -> bool:
        return self.kind is Kind.HEADING

    @property
    def words(self) -> int:
        return self.text.count(" ") + 1

    @property
    def stands_out(self) -> bool:
        return self.is_heading or self.strong

    @property
    def cells(self) -> list[str]:
        return self.text.split(" | ")


def lines_of(document: Document) -> list[Line]:
    struck = struck_in(document)
    blocks = [block for block in document.blocks if block.start <= MAX_CHARACTERS]
    held = (in_force(document.of(block), within(struck, block.start, block.end)) for block in blocks)
    texts = _without_unticked([_plain(text[:MAX_CHARACTERS]) for text in held])
    width = _wrap_width(texts) if document.source_type in _WRAPPED else None
    lines: list[Line] = []
    for index, (block, text) in enumerate(zip(blocks, texts, strict=True)):
        kind = block.kind if block.kind in (Kind.HEADING, Kind.LIST_ITEM, Kind.RUNNING_HEAD) else Kind.PARAGRAPH
        gap = document.text[blocks[index - 1].end if index else 0 : block.start]
        opens = not index or width is None or gap.count("\n") > 1
        first = Line("", kind, block.level, page=block.locator.get("page", 0), opens=opens)
        # "2. Your tasks", with no other number beside it, heads a section and is no item of a list.
        beside = texts[max(index - 1, 0) : index + 2]
        title, _, rest = text.partition("\n")
        is_alone = sum(bool(_NUMBER.match(each)) for each in beside) == 1
        is_alone |= opens and not any(_NUMBER.match(each) and "\n" not in each for each in beside if each is not text)
        if _NUMBERED_TITLE.fullmatch(title) and is_alone and (not rest or rest[0].isupper()):
            lines += _split(title, replace(first, kind=Kind.HEADING, level=2), width)
            text, first = rest, Line("", page=first.page)
        lines += _split(text, first, width)
    return lines[:MAX_LINES]


def lines_of_text(text: str) -> list[Line]:
    """Text that came in a request or a field, which may be Markdown."""
    text = _COMMENT.sub("", _plain(text[:MAX_CHARACTERS]).replace("\r\n", "\n").replace("\r", "\n"))
    parts = _without_unticked(re.split(r"\n\s*\n", in_force(text, struck_spans(text, "markdown"))))
    width = _wrap_width(parts)
    return [line for part in parts for line in _split(part, Line("", opens=True), width)][:MAX_LINES]


def text_of(lines: list[Line]) -> str:
    return "\n".join(line.text for line in lines)


def labelled(lines: list[Line], label: str) -> Iterator[str]:
    """What follows a label: after its colon, in the next cell, or on the next line."""
    pattern = re.compile(rf"(?:{label})(?:\s*:\s*(.*))?", re.IGNORECASE)
    for index, line in enumerate(lines):
        cells = re.split(r" [|·•] ", line.text) if len(line.text) < 300 else []
        for number, cell in enumerate(cells):
            if found := pattern.fullmatch(cell):
                following = [*cells[number + 1 :], *(later.text for later in lines[index + 1 : index + 2])]
                if value := found[1] or next(iter(following), ""):
                    yield value


def tidy(text: str) -> str:
    text = _PICTURES.sub(" ", _INVISIBLE.sub("", html.unescape(_plain(text))))
    return " ".join(text.split())


def without_tags(text: str) -> str:
    return _TAG.sub(" ", text).strip()


def _plain(text: str) -> str:
    """Without what one cannot see but a pattern would: split accents, hard spaces and a terminal's colours."""
    return re.sub(r"\x1b\[[\d;]*m", "", unicodedata.normalize("NFC", text)).replace("\xa0", " ")


def _without_unticked(texts: list[str]) -> list[str]:
    """Where nothing is ticked, empty boxes are only bullets."""
    if not any("☒" in text or "☑" in text for text in texts):
        return texts

    def chosen(line: str) -> str:
        has_labels_first = line.rstrip(" |\t").endswith(("☐", "☒", "☑"))
        return (_LABEL_AND_EMPTY_BOX if has_labels_first else _EMPTY_BOX_AND_LABEL).sub("", line)

    return ["\n".join(map(chosen, text.split("\n"))) for text in texts]


def _wrap_width(texts: list[str]) -> int:
    """Where a plain text's lines were broken. In a pasted page they were not, and each line is an entry."""
    ends = [
        (len(line), bool(_OPEN_END.search(line[-12:]) or following.lstrip()[:1].islower()))
        for text in texts
        for line, following in pairwise(map(str.rstrip, text.split("\n")))
        if 60 <= len(line) <= 130 and not re.search(r"\t|\S {3}", line)
    ]
    broken = sorted(length for length, _ in ends)
    full = [length for n, length in enumerate(broken) if n >= 2 and length - broken[n - 2] <= 6]
    # Three entries may be of one length by chance, but only wrapping leaves a line in mid-sentence.
    return max(full) if full and any(is_open for _, is_open in ends) else MAX_LINE_LENGTH


def _split(block: str, first: Line, width: int | None) -> list[Line]:
    """`width` is None for a format whose lines are not typed by hand."""
    is_wrapped = width is not None
    lines: list[Line] = []
    later = replace(first, kind=Kind.PARAGRAPH if first.is_item else first.kind, opens=False)
    is_open, length = False, 0
    for raw in _PICTURE_AS_STOP.sub("\n\n", _COMMENT.sub("", block) if is_wrapped else block).split("\n"):
        line = _line(raw[:MAX_LINE_LENGTH], later if lines else first, is_wrapped)
        if not line:
            is_open = False
            continue
        is_marked = bool(_BULLET.match(raw.strip())) or line.strong or (line.is_heading and not first.is_heading)
        was_full = width is not None and length + len(line.text.partition(" ")[0]) + 4 >= width
        was_full = was_full or (is_wrapped and is_open and length >= 60 and _is_prose(lines[-1].text, line.text))
        may_continue = is_open and not is_marked
        if may_continue and (first.is_heading or _goes_on(lines[-1], line.text, raw, is_wrapped, was_full)):
            lines[-1] = replace(lines[-1], text=f"{lines[-1].text} {line.text}")
        else:
            lines.append(line)
        length = len(raw.rstrip())
        is_open = not (is_wrapped and raw.endswith(("\\", "  "))) and len(lines[-1].text) < MAX_LINE_LENGTH
        is_open &= first.is_heading or not line.stands_out
    if len(lines) > 2:
        lines[0] = replace(lines[0], leads=True)
    return lines


def _line(raw: str, line: Line, is_wrapped: bool) -> Line | None:
    text = raw.strip()
    if is_wrapped:
        text = (text if text.startswith(">> ") else text.lstrip("> ")).removesuffix("\\").strip()
        if _RULE.fullmatch(text):
            return None
        if marks := re.match(r"(#{1,6}) ", text):
            text, line = text[marks.end() :], replace(line, kind=Kind.HEADING, level=len(marks[1]))
        elif framed := _FRAMED.fullmatch(text):
            text, line = framed[1], replace(line, kind=Kind.HEADING, level=2)
    if (bullet := _BULLET.match(text)) and line.kind is not Kind.RUNNING_HEAD:
        text, line = text[bullet.end() :], line if line.is_heading else replace(line, kind=Kind.LIST_ITEM)
    if is_wrapped:
        text = without_tags(text)
        line = replace(line, strong=bool(_ALL_STRONG.fullmatch(text)))
        text = _LINK.sub(_link_text, text)
        text = _ESCAPE.sub(r"\1", _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text)))
    cells = map(
        tidy,
        re.split(r"\t|(?<!\S)(?:\||::)(?!\S)|(?<=[\w) ])[._…]{5,}(?=[\w( ])" + ("| {3,}" if is_wrapped else ""), text),
    )
    text = _SPACED_YEAR.sub(r"\1\2\3\4", " | ".join(filter(None, cells)))
    text = text.replace(" ", "") if _SPACED_WORD.fullmatch(text) else text
    return replace(line, text=text) if any(map(str.isalnum, text)) else None


def _link_text(link: re.Match[str]) -> str:
    is_hidden_address = link[3].startswith("mailto:") and "@" not in link[2]
    return "" if link[1] else f"{link[2]} {link[3].removeprefix('mailto:')}" if is_hidden_address else link[2]


def _goes_on(before: Line, text: str, raw: str, is_wrapped: bool, was_full: bool) -> bool:
    if before.text.endswith(":") or " | " in before.text or " | " in text:
        return False
    if before.words > 3 and _OPEN_END.search(before.text[-12:]):
        return True
    if before.words < 20 and has_range(before.text[-30:]):
        return False
    if _ADDRESS.match(text) or _LABELLED.match(text) or _NEW_SENTENCE.match(text):
        return False
    # Some people begin no line with a capital.
    is_sentence = before.text[0].isupper() or before.is_item or was_full or not is_wrapped
    if text[0].islower() and is_sentence and len(before.text) > 30 and before.text[-1] not in ".!?":
        return True
    # The head of the next job may follow a list with no empty line between them.
    is_head = has_range(text) or (text.istitle() and not was_full and text[-1] != ".")
    if is_head and not raw[0].isspace():
        return False
    if before.is_item:
        return is_wrapped and len(before.text) >= 55 and (raw[0].isspace() or before.text[-1] not in ".!?")
    return was_full and before.text[-1] not in ".!?)"


def _is_prose(before: str, text: str) -> bool:
    return len(before) >= 60 and (text.endswith(".") or (". " in before and (". " in text or len(text) >= 60)))

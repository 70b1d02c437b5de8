"""A letter's Markdown, which the user may have edited, as the parts that go on paper."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ....config.escaping import for_terminal
from ...text.language import detect_language
from .gap import GAP

_PARSER = MarkdownIt("commonmark", {"html": False})
_DATED = re.compile(r".{0,60}\b(?:19|20)\d\d\.?")
_GREETING = re.compile(r"(?i).{0,30}(?:grü(?:ß|ss)e?n?|gruß|sincerely|regards|faithfully|best|yours|wishes),?")
_ENCLOSURES = re.compile(r"\n\n\*\*(?:Anlagen?|Enclosures?):?\*\*.*", re.DOTALL)


class Run(NamedTuple):
    text: str
    """A line break is "\\n"."""
    bold: bool = False
    italic: bool = False
    is_gap: bool = False


Paragraph = list[Run]


@dataclass(frozen=True)
class Sheet:
    sender: list[str]
    recipient: list[str]
    date: str
    subject: str
    body: list[Paragraph]
    greeting: int | None
    """The paragraph below which one signs."""
    is_german: bool

    @property
    def author(self) -> str:
        return next(iter(self.sender), "")

    @property
    def is_american(self) -> bool:
        return bool(re.search(r"[a-z] \d\d?, \d{4}", self.date))

    @property
    def text(self) -> str:
        parts = ["\n".join(self.sender), "\n".join(self.recipient), self.date, self.subject, *map(plain, self.body)]
        return "\n\n".join(filter(None, parts))


def plain(paragraph: Paragraph) -> str:
    return "".join(run.text for run in paragraph)


def soft_marks(markdown: str) -> str:
    """A Mac types a no-break space if Option is still held after "#", and Markdown then sees no heading."""
    return re.sub(r"(?m)^(#+|[-*])\xa0", r"\1 ", markdown)


def body_of(markdown: str) -> str:
    """From the salutation to the name."""
    subject = re.search(r"(?m)^#{1,6} .*\n", markdown)
    return _ENCLOSURES.sub("", markdown[subject.end() if subject else 0 :]).strip()


def count_words(text: str) -> int:
    return sum(any(map(str.isalnum, word)) for word in text.split())


def tokens_of(markdown: str) -> list[Token]:
    return _PARSER.parse(for_terminal(re.sub(r"(?s)<!--.*?-->|\r", "", soft_marks(markdown))))


def read_sheet(markdown: str) -> Sheet:
    head: list[Paragraph] = []
    body: list[Paragraph] = []
    subject, marker = None, ""
    tokens = tokens_of(markdown)
    for before, token in zip([tokens[-1], *tokens] if tokens else [], tokens, strict=False):
        if token.type == "list_item_open":
            marker = f"{token.info}{token.markup} " if token.info else "• "
        elif token.type in ("fence", "code_block"):
            body.append([Run(token.content.rstrip())])
        elif token.type == "inline" and before.type == "heading_open" and subject is None:
            subject, head, body = plain(runs_of(token, False, " ")), body, []
        elif token.type == "inline":
            # In an address, the two spaces that mark a line's end are easily lost. Prose may be wrapped by hand.
            is_address = all(len(line) < 50 for line in token.content.split("\n"))
            body.append([Run(marker), *runs_of(token, before.type == "heading_open", "\n" if is_address else " ")])
            marker = ""
    blocks = list(map(plain, head))
    date = blocks.pop() if blocks and _DATED.fullmatch(blocks[-1]) else ""
    greetings = [n for n, paragraph in enumerate(body) if _GREETING.fullmatch(plain(paragraph))]
    return Sheet(
        sender=blocks[0].split("\n") if blocks else [],
        recipient=[line for block in blocks[1:] for line in block.split("\n")],
        date=date,
        subject=subject or "",
        body=body,
        greeting=greetings[-1] if greetings else None,
        is_german=detect_language(" ".join(map(plain, body)), "en") == "de",
    )


def runs_of(inline: Token, bold: bool, soft_break: str) -> Paragraph:
    runs: Paragraph = []
    italic = False
    for token in inline.children or []:
        if token.type.startswith("strong_"):
            bold = token.nesting > 0
        elif token.type.startswith("em_"):
            italic = token.nesting > 0
        else:
            text = {"softbreak": soft_break, "hardbreak": "\n"}.get(token.type, token.content)
            runs += [Run(part, bold, italic, bool(n % 2)) for n, part in enumerate(GAP.split(text)) if part]
    return runs

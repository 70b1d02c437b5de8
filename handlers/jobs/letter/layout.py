"""Where the parts of a letter or a CV go on the page, for PDF and Word alike. Measures are in points.

A German letter follows DIN 5008, form B, so that its address shows in a window envelope.
"""

from typing import NamedTuple

from .sheet import Paragraph, Run, Sheet

MM = 72 / 25.4
LEFT, RIGHT, TOP, BOTTOM = 25 * MM, 20 * MM, 18 * MM, 20 * MM
SIGNATURE_HEIGHT, ITEM_INDENT = 13 * MM, 5 * MM
_RETURN_LINE, _ADDRESS, _BELOW_ADDRESS = 57 * MM, 62.7 * MM, 92 * MM  # from the top edge


class Block(NamedTuple):
    runs: Paragraph
    leading: float
    after: float = 0
    size: float | None = None
    """None for that of the body."""
    next_at: float = 0
    """How far below the top edge the next block starts, where that is fixed."""
    role: str = ""
    """contact, address, window, right or greeting in a letter; section, entry, dates or item in a CV."""
    before: float = 0


class Layout(NamedTuple):
    blocks: list[Block]
    size: float
    title: str
    author: str
    locale: str
    folds: bool = False

    @property
    def page_size(self) -> tuple[float, float]:
        return (215.9 * MM, 279.4 * MM) if self.locale == "en-US" else (210 * MM, 297 * MM)


def locale_of(is_german: bool, is_american: bool) -> str:
    return "de-DE" if is_german else "en-US" if is_american else "en-GB"


def letter_layout(sheet: Sheet, size: float) -> Layout:
    locale = locale_of(sheet.is_german, sheet.is_american)
    return Layout(_blocks(sheet, size), size, sheet.subject, sheet.author, locale, _has_window(sheet))


def _has_window(sheet: Sheet) -> bool:
    """Whether the addresses fit the fields of DIN 5008."""
    return sheet.is_german and 0 < len(sheet.recipient) <= 6 and len(sheet.sender) <= 7


def _blocks(sheet: Sheet, size: float) -> list[Block]:
    line = 1.25 * size
    contact, address = [Run(" · ".join(sheet.sender[1:]))], [Run("\n".join(sheet.recipient))]
    blocks = [Block([Run(sheet.author, bold=True)], 21, size=16)]
    if _has_window(sheet):
        blocks += [
            Block(contact, 12, size=9.5, next_at=_RETURN_LINE, role="contact"),
            Block([Run(_return_line(sheet))], _ADDRESS - _RETURN_LINE, size=7, next_at=_ADDRESS),
            Block(address, 4.45 * MM, next_at=_BELOW_ADDRESS, role="window"),
        ]
    else:
        blocks.append(Block(contact, 12, 3 * line, size=9.5, role="contact"))
        blocks += [Block(address, line, line, role="address")] if sheet.recipient else []
    blocks.append(Block([Run(sheet.date)], line, 2 * line, role="right" if sheet.is_german else ""))
    blocks.append(Block([Run(sheet.subject, bold=True)], line, (2 if sheet.is_german else 1) * line))
    for index, runs in enumerate(sheet.body):
        blocks.append(Block(runs, line, role="greeting") if index == sheet.greeting else Block(runs, line, line))
    return blocks


def _return_line(sheet: Sheet) -> str:
    """Only a whole postal address is of use there."""
    postal = [line for line in sheet.sender if "@" not in line and sum(map(str.isdigit, line)) < 8]
    line = " · ".join(postal)
    return line if len(postal) >= 3 and len(line) <= 70 and len(sheet.recipient) > 1 else ""

"""Symbol, Wingdings and Webdings, whose codes are those of ordinary letters: an "m" in Symbol shows as "μ"."""

import re
from functools import cache, lru_cache

PRIVATE_USE = 0xF000
"""Windows also offers each of these fonts' codes at this offset."""

_NAME = re.compile(
    r"(?:[a-z]{6}\+)?(symbol|webdings|wingdings) ?-?([23])?(?:mt|ps)?(?:[-, ]+(?:regular|bold|italic)+)?"
)
# Unicode has a character for each weight and size of these. People know, and search for, one.
_FAMILIAR = {
    "☐": "🞎🞏🞐❑❒□🞑🞒🞓⬜",
    "☒": "🗷🗵⮽⌧",
    "☑": "🗹",
    "✓": "🗸✔",
    "✗": "🗶🗴🗙",
    "●": "⚫⬤",
    "○": "⭘🔾🞅🞆",
    "■": "◼◾⬛",
    "➢": "⮚",
    "←": "🡨🡸🡐🡠⭠",
    "→": "🡪🡺🡒🡢⭢",
    "↑": "🡩🡹🡑🡡⭡",
    "↓": "🡫🡻🡓🡣⭣",
    "☎": "🕿🕾",
    "✉": "🖂",
}
# Whoever has one of these in such a font means the character, not its code.
_MEANT = "µ×÷•–—…€\xa0"


def is_symbol_font(font: str) -> bool:
    return bool(_table(font))


def to_unicode(font: str, text: str) -> str:
    """What a text shows in a font. Other fonts' text, and characters that are not among the font's codes, stay."""
    return text.translate(table) if font and (table := _table(font)) else text


@lru_cache(maxsize=1024)
def _table(font: str) -> dict[int, str]:
    """`font` may be a name from a PDF, such as "ABCDEF+SymbolMT", or a CSS list, of which the first counts."""
    found = _NAME.fullmatch(font.lower().split(",")[0].split(";")[0].strip(" '\"/"))
    return _codes(" ".join(filter(None, found.groups())).capitalize()) if found else {}


@cache
def _codes(family: str) -> dict[int, str]:
    from mammoth.docx.dingbats import dingbats

    familiar = {variant: usual for usual, variants in _FAMILIAR.items() for variant in variants}
    table: dict[int, str] = {}
    for (font, code), point in dingbats.items():
        if font == family:
            sign = table[PRIVATE_USE + code] = familiar.get(chr(point), chr(point))
            for typed in {chr(code), bytes([code]).decode("cp1252", "ignore") or chr(code)}:
                if typed not in _MEANT:
                    table[ord(typed)] = sign
    return table

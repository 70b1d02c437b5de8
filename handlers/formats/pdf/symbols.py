"""Glyphs of Symbol, Wingdings and the like, for which a file often gives only a code: an "m" that shows as "μ"."""

import re
from functools import cache, lru_cache

from ..common.symbol_fonts import PRIVATE_USE, is_symbol_font, to_unicode
from .drawings import Drawings
from .spelling import Spelling
from .textpage import TextPage

_CODE = re.compile("[!-\xff\u0152-\u02dc\u2013-\u2122\uf021-\uf0ff]")
_STAND_IN = "OpenSymbol"  # LibreOffice prints both Symbol and Wingdings in it, and keeps their codes
_ZAPF = re.compile(r"(?i)^(?:[a-z]{6}\+)?(?:itc ?)?(?:zapf ?)?dingbats|^(?:[a-z]{6}\+)?(?:zadb|d050000l)")


def spell_symbols(spelling: Spelling, page: TextPage, drawings: Drawings) -> None:
    if not any(map(_is_coded, drawings.font_names())):
        return
    text = spelling.text
    for start, end in page.objects():
        if _is_coded(font := page.font(start).name):
            for found in _CODE.finditer(text, start, end):
                at = found.start()
                sign = _stood_in_for(text, at) if font == _STAND_IN else _shown(font, found[0], page.is_unmapped(at))
                if sign != found[0]:
                    spelling.replace(at, sign)


@lru_cache(maxsize=1024)
def _is_coded(font: str) -> bool:
    return is_symbol_font(font) or font.endswith(_STAND_IN) or bool(_ZAPF.match(font))


def _stood_in_for(text: str, index: int) -> str:
    """The file does not say for which font. Wingdings' boxes and ticks are signs that nobody takes from Symbol."""
    sign = text[index]
    if sign in "\uf06f\uf0a8\uf0fb\uf0fc\uf0fd\uf0fe":
        return to_unicode("Wingdings", sign)
    is_bullet = text[index - 1 : index] in ("", "\n") and not text[index + 1 : index + 2].isalnum()
    is_code = ord(sign) > PRIVATE_USE or (sign.isascii() and sign.isalpha())
    return to_unicode("Symbol", sign) if is_code and not is_bullet else sign


def _shown(font: str, sign: str, is_unmapped: bool) -> str:
    code = ord(sign) - PRIVATE_USE if ord(sign) > PRIVATE_USE else ord(sign)
    if _ZAPF.match(font):
        return _zapf_dingbats().get(code, sign)
    if is_unmapped and code < 256:
        sign = chr(PRIVATE_USE + code)
    # A file that names Symbol's characters means a sign that Symbol has, and not the glyph with that sign's code.
    elif "symbol" in font.lower() and sign in "¬±°×÷•…′″ƒ⁄-*~":
        return sign
    return to_unicode(font, sign)


@cache
def _zapf_dingbats() -> dict[int, str]:
    """Unicode's block of dingbats was laid out after this font, but for the signs that it already had."""
    table = {code: chr(0x2700 + code - 0x20) for code in range(0x21, 0x7F)}
    table |= {code: chr(0x2760 + code - 0xA0) for code in range(0xA1, 0xFF)}
    table |= {0xAC + number: chr(0x2460 + number) for number in range(10)}
    return table | dict(zip(b"%*+Hlnstuw\xa8\xa9\xaa\xab\xd5\xd6\xd7", "☎☛☞★●■▲▼◆◗♣♦♥♠→↔↕", strict=True))

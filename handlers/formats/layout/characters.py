"""From the characters that a PDF stores to those that a reader sees."""

import re
import unicodedata
from functools import lru_cache

from ...text.decoding import with_surrogates_paired
from .model import Font

NAMELESS = "\x01"
"""Stands for a glyph for which the font names no character."""
CJK = re.compile("[\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef]")
HANGUL = re.compile("[\uac00-\ud7af]")
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

_ODD = re.compile(
    "[\x00-\x1f\x7f-\xa0¨´¯¸\xad\u02c6-\u02dd\u0300-\u036f\u2000-\u2011\u2028-\u202f\u2060\u2f00-\u2fdf\u3000"
    "\ud800-\uffff]"
)
_REPLACED: dict[int, str | None] = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in (*range(0xFB00, 0xFB07), *range(0x2F00, 0x2FD6))},
    # Hebrew and Arabic presentation forms. The one for a lone vowel sign comes with a space to stand on.
    **{
        code: unicodedata.normalize("NFKC", chr(code)).lstrip()
        for code in (*range(0xFB1D, 0xFDFD), *range(0xFE70, 0xFEFD))
    },
    **{code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)},
    **dict.fromkeys((*range(0x20), 0x7F, 0x200B, 0x200E, 0x200F, *range(0x202A, 0x202F), 0x2060, 0xFEFF, 0xFFFF)),
    **dict.fromkeys((0x09, 0x0A, 0x0D), " "),
    **dict.fromkeys((0x2010, 0x2011, 0xFFFE), "-"),
}
# TeX's bitmap fonts say nothing of Unicode, so their ligatures arrive as the control codes of their slots.
_TEX_LIGATURES = {
    "\x0b": "ff", "\x0c": "fi", "\x0e": "ffi", "\x0f": "ffl",
    "\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl",
}  # fmt: skip
_TEX_LIGATURE = re.compile("[\x0b\x0c\x0e\x0f\x1b-\x1f](?:(?=[a-zäöü]{2})|(?<=[a-zäöü]{2}.))")
# It also draws an accent as a character of its own, before the letter.
ACCENTS = dict(zip("¨´`ˆ˜ˇ˘˚˝¸¯", "\u0308\u0301\u0300\u0302\u0303\u030c\u0306\u030a\u030b\u0327\u0304", strict=True))
_ACCENTED = re.compile(r"[¨ˇ˘˚˝¸][A-Za-zı]|´[aeiouı]")
# Many programs name no character for a ligature. The words in which each one is common give it away.
_HOLED_WORD = re.compile("(?<![A-Za-z])([A-Za-z]*)[\x01\ufffd]([a-z]*)")
_STEMS = {
    "ffi": "e_cien e_cac di_cul su_ci su_x o_ce o_ci tra_c a_nit a_lia a_rm",
    "ff": "di_er di_us e_ect e_ekt e_ort o_er o_en a_ect a_ord a_air su_er sta_$ sto_ bu_er ^o_$ co_ee tre_en scha_",
    "fi": "de_n de_ci ci_c ci_e ni_c ti_c ti_e si_c si_e di_c di_e ri_c ri_e li_c li_e ne_t ne_c con_g con_r con_d"
    " con_n pro_t pro_le pre_x ^_rst ^_nd ^_na ^_ne ^_ni ^_eld ^_le ^_ll ^_lt ^_gur ^_x ^_ve ^_t ^_rm in_ni",
    "fl": "re_ect in_uen in_at con_ict _ow$ _ows$ _exib ^_oor ^_uid ^_ight brie_y ^p_icht ^p_eg",
}
_ORDINARY = bytes(range(0x20, 0x7F)).replace(b"`", b"\r\n")  # a backtick may be an accent
_PRIVATE = re.compile("[\ue000-\uf8ff]")
_UNREADABLE = re.compile("[\x00-\x08\x0e-\x1a\ue000-\uf8ff\ufffd]")

_BOLD = re.compile(r"(?i:bold|black|heavy|demi|-medi)|BX|[.-]Bd?I?(?:\+\w+)?$|-Bd|CMB\d|Libertine[A-Z]?B")


def clean(text: str) -> str:
    """One line with its ligatures spelled out, its accents on their letters, and single spaces."""
    if ((text.isascii() and text.isprintable()) or not _ODD.search(text)) and "  " not in text:
        return text.strip()
    text = with_surrogates_paired(text)
    if NAMELESS in text or "\ufffd" in text:
        text = _HOLED_WORD.sub(_fill_hole, text)
    text = text.replace("-\xad\u2010", "-")  # one hyphen, as Word for the Mac writes it
    text = _TEX_LIGATURE.sub(lambda found: _TEX_LIGATURES[found[0]], text).translate(_REPLACED)
    text = _ACCENTED.sub(_compose, text).strip()
    # Symbol fonts keep their bullets and icons in the private area, where they mean nothing to anyone else.
    if _PRIVATE.match(text):
        text = "• " + text[1:]
    text = _PRIVATE.sub(" ", text)
    # A soft hyphen is invisible inside a word. Elsewhere it stands for a hyphen that was printed.
    text = re.sub(r"(?<=[^\W\d])\xad(?=[a-zß-ÿ])", "", text).replace("\xad", "-")
    return " ".join(unicodedata.normalize("NFC", text).split())


@lru_cache(maxsize=1)
def unusual(text: str) -> str:
    """Without its ordinary ASCII. What is left of a page is quick to search for what most pages lack."""
    return text.encode(errors="surrogatepass").translate(None, _ORDINARY).decode(errors="surrogatepass")


def is_garbled(text: str) -> bool:
    """Whether much of a page is in a font that does not say which characters it draws."""
    unreadable = len(_UNREADABLE.findall(unusual(text)))
    return unreadable >= 20 and unreadable > 0.3 * (len(text) - text.count(" ") - 2 * text.count("\n"))


@lru_cache(maxsize=1024)
def font_named(name: bytes) -> Font:
    plain = re.sub(r"^[A-Z]{6}\+|\+\w\w$", "", name.decode("latin-1"))
    return Font(plain, bool(_BOLD.search(plain)))


def _fill_hole(found: re.Match[str]) -> str:
    """What cannot be guessed stays a visible hole, since a word that merely lacks letters would pass for a quote."""
    before, after = found.groups()
    word = f"^{before}_{after}$".lower()
    for ligature, stems in _STEMS.items():
        if any(stem in word for stem in stems.split()):
            return before + ligature + after
    return f"{before}\ufffd{after}" if len(before) > 1 and len(after) > 1 else found[0]


def _compose(found: re.Match[str]) -> str:
    accent, letter = found[0]
    composed = unicodedata.normalize("NFC", letter.replace("ı", "i") + ACCENTS[accent])
    return composed if len(composed) == 1 else found[0]

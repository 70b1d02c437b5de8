"""Raised and lowered characters and fractions, as people type them: 10^6, CO2, 2 1/2.

Unicode's compatibility forms would make other numbers of them: 106 of 10⁶, 2501 of 250¹ and 21/2 of 2½.
"""

import re
import unicodedata

_RAISED, _LOWERED = "⁰¹²³⁴-⁾", "₀-₎"
_SPECIAL = re.compile(
    rf"(?=[⁰-⑳¹²³¼-¾])(?:(?P<fraction>[¼-¾⅐-⅞]|[{_RAISED}]{{1,9}}[⁄/][{_LOWERED}]+)|(?P<raised>[{_RAISED}ⁿⁱ]+)"
    rf"|(?<=\d)(?P<base>[{_LOWERED}]+)|[™℠①-⑳])"
)
_ELEMENT = re.compile(r"[A-Z][a-z]?(?![a-z])")
_TYPED_EXPONENT = re.compile(r"\^(?:[({]([-+−–]?[\w.,]{1,20})[)}]|([−–]))")
_EXPONENT = r"\^(?P<exponent>[-+]?\d+(?:\.\d+)?|[a-z](?![a-z]))"
# After a longer word, a raised figure is the mark of a note.
POWER = re.compile(rf"(?<![^\W_])(?P<base>\d+|[^\W\d_]{{1,3}}\d?){_EXPONENT}")
_UNIT = re.compile(r"(?<![^\W_])([^\W\d_]{1,3})\^(?=\d)")
NOTE_MARK = re.compile(r"\^\d+(?:[-,]\d+)*")


def compatible(text: str) -> str:
    """NFKC, with a caret before what was raised, and with fractions and marks apart from their neighbours."""
    if (plain := unicodedata.normalize("NFKC", text)) != text:
        typed, count = _SPECIAL.subn(_as_typed, text)
        plain = unicodedata.normalize("NFKC", typed) if count else plain
    return plain.replace("⁄", "/")


def with_plain_exponents(text: str) -> str:
    """10^-4 for 10^(−4) and 10^{-4}."""

    def plain(found: re.Match[str]) -> str:
        return "^" + re.sub("[−–]", "-", found[1] or found[2]) + (_gap(found) if found[1] else "")

    return _TYPED_EXPONENT.sub(plain, text) if "^" in text else text


def with_units_joined(text: str) -> str:
    """m2 for m^2."""
    return _UNIT.sub(r"\1", text) if "^" in text else text


def _as_typed(found: re.Match[str]) -> str:
    before = found.string[found.start() - 1 : found.start()]
    if found["raised"]:
        is_isotope = not before.isalnum() and _ELEMENT.match(found.string, found.end())
        return f"^{found[0]}{'' if is_isotope else _gap(found)}"
    if found["base"]:
        return f"_{found[0]}"
    return f"{' ' * before.isalnum()}{found[0]}{_gap(found)}"


def _gap(found: re.Match[str]) -> str:
    return " " * found.string[found.end() : found.end() + 1].isalnum()

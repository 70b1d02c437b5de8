"""A number as a spreadsheet displays it, given the cell's format code.

A file does not say which decimal sign its reader's system uses, so it is always a point, as in the codes.
"""

import math
import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from .date_format import date_formatter

Formatter = Callable[[float], str]

# The dates that follow the reader's system (14, 22 and the East Asian ones) are written the ISO way.
BUILT_IN = {
    **dict.fromkeys((14, *range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd"),
    **dict.fromkeys((3, 5, 6, 37, 38, 41, 42), "#,##0"),
    **dict.fromkeys((4, 7, 8, 39, 40, 43, 44), "#,##0.00"),
    **{1: "0", 2: "0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??", 15: "d-mmm-yy"},
    **{16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss"},
    **{22: "yyyy-mm-dd h:mm", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0"},
}
_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|am/pm|a/p|e[-+]|([ymdhs])\1*|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne}
_DATE_PART = re.compile(r"[ymdhs]+|\[(?:h+|m+|s+)\]", re.IGNORECASE)
_FRACTION = re.compile(r"(?:([#0?][#0?,]*)[ -]+)?[#0?]+/([1-9]\d*|[#0?]+)")
_DIGITS = ("0", "#", "?")
_EXACT = Context(prec=700, rounding=ROUND_HALF_UP)


def general(value: float) -> str:
    """With the 15 digits that a spreadsheet keeps, so 0.1 + 0.2 is 0.3."""
    return f"{value + 0.0:.15g}".replace("e", "E")


@lru_cache(maxsize=1024)
def formatter(code: str, from_1904: bool = False) -> Formatter:
    if code.lower() in ("", "general", "standard", "@") or len(code) > 255:
        return general
    sections: list[list[str]] = [[]]
    for token in _TOKEN.finditer(code):
        if token[0] == ";":
            sections.append([])
        else:
            sections[-1].append(token[0])
    sections = [tokens for tokens in sections[:3] if "@" not in tokens] or [["general"]]
    shows = [_section(tokens, from_1904) for tokens in sections]
    conditions = [next(filter(None, map(_CONDITION.fullmatch, tokens)), None) for tokens in sections]
    has_conditions = any(conditions)

    def show(value: float) -> str:
        if has_conditions:
            fitting = (n for n, test in enumerate(conditions) if not test or _TESTS[test[1]](value, float(test[2])))
            index = next(fitting, 0)
        else:
            index = 1 if value < 0 and len(shows) > 1 else 2 if value == 0 and len(shows) > 2 else 0
        try:
            shown = shows[index](abs(value)) if math.isfinite(value) else general(value)
        except (ArithmeticError, ValueError):  # Where a spreadsheet shows #####.
            return general(value)
        has_own_sign = index == 1 and not has_conditions and any(sign in shown for sign in "-−(")
        # A section may mark negative numbers by colour alone, which text cannot show.
        needs_sign = value < 0 and not has_own_sign and "-" not in shown[:1] and re.search("[1-9]", shown)
        return f"-{shown.lstrip()}" if needs_sign else shown

    return show


def literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if len(token) == 1:
        return token
    return {'"': token[1:-1], "\\": token[1], "_": " ", "*": " ", "[": ""}.get(token[0], token)


def _section(tokens: list[str], from_1904: bool) -> Formatter:
    lowered = [token.lower() for token in tokens]
    if "general" in lowered:
        before, after = _literals(tokens[: lowered.index("general")]), _literals(tokens[lowered.index("general") + 1 :])
        return lambda value: before + general(value) + after
    if any(map(_DATE_PART.fullmatch, tokens)):
        return date_formatter(tokens, [literal(token) for token in tokens], from_1904)
    places = [index for index, token in enumerate(tokens) if token in _DIGITS or token == "."]
    if not any(token in _DIGITS for token in tokens):
        return lambda _: _literals(tokens)
    # One sign a token, so that a slash in quoted text is none.
    if fraction := _FRACTION.search("".join(token if len(token) == 1 else " " for token in tokens)):
        before, after = _literals(tokens[: fraction.start()]), _literals(tokens[fraction.end() :])
        scale = 100 ** tokens.count("%")
        return lambda value: before + _fraction(value * scale, fraction[1] or "", fraction[2]) + after
    first, stop = places[0], places[-1] + 1
    thousands = len(re.match(",*", "".join(tokens[stop:]))[0])  # pyright: ignore[reportOptionalSubscript]
    before, after = _literals(tokens[:first]), _literals(tokens[stop + thousands :])
    body = _digits(tokens[first:stop], 2 * tokens.count("%") - 3 * thousands)
    is_padding = set(tokens[first:stop]) == {"?"}  # As after the dash that accountants write for nothing.
    return lambda value: before + ("" if is_padding and not value else body(value)) + after


def _literals(tokens: list[str]) -> str:
    return "".join(map(literal, tokens))


def _digits(tokens: list[str], shift: int) -> Formatter:
    exponent = next((index for index, token in enumerate(tokens) if token.lower() in ("e+", "e-")), None)
    if exponent is not None:
        return _scientific(tokens[:exponent], len(tokens) - exponent - 1)
    point = tokens.index(".") if "." in tokens else len(tokens)
    whole, fraction = tokens[:point], [token for token in tokens[point:] if token in _DIGITS]
    step, least, least_whole = Decimal(1).scaleb(-len(fraction)), fraction.count("0"), whole.count("0")
    is_mask = any(token not in (*_DIGITS, ",") for token in whole)
    form = ",f" if "," in whole and not is_mask else "f"

    def show(value: float) -> str:
        # Spreadsheets round the decimal that they display, half up; floats would make 2.67 of 2.675.
        rounded = Decimal(f"{value:.15g}").scaleb(shift).quantize(step, context=_EXACT)
        left, _, right = format(rounded, form).partition(".")
        left = _masked(left.lstrip("0"), whole) if is_mask else left.zfill(least_whole)
        right = right.rstrip("0").ljust(least, "0")
        return f"{left}.{right}" if right else left

    return show


def _scientific(mantissa: list[str], width: int) -> Formatter:
    """The exponent is a multiple of the number of places before the point, so ##0.0E+0 shows 12.3E+3."""
    whole, _, fraction = "".join(token for token in mantissa if token in (*_DIGITS, ".")).partition(".")

    def show(value: float) -> str:
        step = len(whole) or 1
        power = int(f"{value:.{step - 1 + len(fraction)}E}".partition("E")[2]) // step * step
        return f"{_digits(mantissa, -power)(value)}E{power:+0{width + 1}}"

    return show


def _masked(digits: str, mask: list[str]) -> str:
    """Digits set into a pattern such as 000-00-0000, from the right."""
    shown = ""
    for index in reversed(range(len(mask))):
        if mask[index] in _DIGITS:
            taken, digits = (digits, "") if index == 0 else (digits[-1:], digits[:-1])
            shown = (taken or mask[index].strip("#?")) + shown
        elif mask[index] != ",":
            shown = literal(mask[index]) + shown
    return shown


def _fraction(value: float, whole_code: str, below: str) -> str:
    if below[0] in "123456789":
        numerator, denominator = round(value * int(below)), int(below)
    else:
        numerator, denominator = Fraction(value).limit_denominator(10 ** len(below) - 1).as_integer_ratio()
    whole, numerator = divmod(numerator, denominator) if whole_code else (0, numerator)
    shown = format(whole, "," if "," in whole_code else "")
    return f"{shown if whole else ''} {numerator}/{denominator}".strip() if numerator else shown

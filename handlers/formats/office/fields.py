"""Word's fields that store no result, because it draws them from their code: SYMBOL and EQ."""

import re
from collections.abc import Iterator

from ..common import mathml
from ..common.mathml import Math
from .runs import Line, Look, symbol

_MAX_CODE_LENGTH = 400
_SYMBOL = re.compile(r"""(?i)SYMBOL\s+(0x[0-9a-f]{1,4}|\d{1,5})\b(?:.*\\f\s*(?:"([^"]*)"|(\S+)))?""")
_EQ_TOKEN = re.compile(r"(?i)\\[a-z](?:\s*\\[a-z]{2}(?:\s*-?\d+|\\[^a-z])?)*\s*\(|\\.|\d+(?:\.\d+)?|.")
_CLOSING = {"(": ")", "[": "]", "{": "}", "<": ">"}
_OPERATORS = {"su": "∑", "pr": "∏"}


def add_drawn(line: Line, code: str, look: Look) -> bool:
    """Add what a field shows, if it is one of these."""
    code = code.strip()[:_MAX_CODE_LENGTH]
    if found := _SYMBOL.match(code):
        number = int(found[1], 16 if "x" in found[1].lower() else 10)
        line.add_sign(symbol(found[2] or found[3] or look.font, number), look)
    elif found := re.match(r"(?i)EQ\s+(?!\\\*\s*jc)", code):  # With "jc" it is a reading aid, which has a result.
        # The separator is the writer's system's: a semicolon where the comma is the decimal sign.
        separator = ";" if ";" in code else ","
        arguments = _arguments(iter(_EQ_TOKEN.findall(code, found.end())), separator, is_top=True)
        line.add_formula(mathml.spell(arguments[0]), look)
    return found is not None


def _arguments(tokens: Iterator[str], separator: str, is_top: bool = False) -> list[Math]:
    rows: list[list[Math]] = [[]]
    depth = int(is_top)
    for token in tokens:
        if len(token) > 2 and token.endswith("("):
            rows[-1].append(_switch(token[:-1].lower(), _arguments(tokens, separator)))
        elif token == ")" and not depth:
            break
        elif token == separator and not depth:
            rows.append([])
        else:
            depth += 0 if is_top else (token == "(") - (token == ")")
            rows[-1].append(Math("mtext", [token.removeprefix("\\")]))
    return [Math("mrow", row) for row in rows]


def _switch(switch: str, arguments: list[Math]) -> Math:
    options = dict(re.findall(r"\\([a-z]{2})(?:\\([^a-z]))?", switch))
    match switch[1], arguments:
        case "f", [_, _]:
            return Math("mfrac", arguments)
        case "r", [*degree, radicand]:
            return Math("mroot", [radicand, Math("mrow", degree)])
        case "s", [script]:
            return Math("msub" if "do" in options else "msup", [Math("mrow"), script])
        case "i", [below, above, term]:
            sign = Math("mo", [next((_OPERATORS[key] for key in options if key in _OPERATORS), "∫")])
            return Math("mrow", [Math("munderover", [sign, below, above]), Math("mspace"), term])
        case "b", _:
            both = options.get("bc", "" if options else "(")
            ends = {"open": options.get("lc", both), "close": options.get("rc", _CLOSING.get(both, both))}
            return Math("mfenced", arguments, ends)
    return Math("mfenced", arguments, {"open": "", "close": ""})

"""How plain text shows what a page shows by position or by a line: powers, indices, fractions and struck-out words.

Every reader spells these through this module, so that a number reads the same in every format.
"""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple

STRIKE = "~~"
_RAISED = dict(zip("0123456789+-−–‐‑=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁻⁻⁼⁽⁾ⁿⁱ", strict=True))
_LOWERED = dict(zip("0123456789+-−–‐‑=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₋₋₌₍₎", strict=True))
# These read the same on the line.
_ORDINAL = re.compile(r"st|nd|rd|th|er|re|ère|ème|nde?")
_SIGNS = re.compile(r"[®™©℠*†‡§°'′″ºª⁰¹²³⁴-⁹⁺⁻,.]+")
_ONE_TERM = re.compile(r"[-+−–]?[^\W_]+(?:[.,]\d+)*")
_STRUCK = re.compile(r"~~(?=\S)(?:(?!\n\n).)*?(?<=\S)~~", re.DOTALL)


class Run(NamedTuple):
    """A stretch of a line in one style."""

    text: str
    script: Literal["", "raised", "lowered"] = ""
    is_struck: bool = False


def spell(runs: Iterable[Run]) -> str:
    """Neighbours in one style are joined first, since programs cut a word into runs wherever they like."""
    parts = []
    for is_struck, stretch in groupby((run for run in runs if run.text), lambda run: run.is_struck):
        text = ""
        for script, same in groupby(stretch, lambda run: run.script):
            joined = "".join(run.text for run in same)
            text += raised(joined) if script == "raised" else lowered(joined) if script else joined
        parts.append(struck(text) if is_struck else text)
    return "".join(parts)


def raised(text: str) -> str:
    """10⁶, or 10^2.5 where Unicode has no raised form."""
    core = text.strip()
    return text if _ORDINAL.fullmatch(core) or _SIGNS.fullmatch(core) else _scripted(text, _RAISED, "^")


def lowered(text: str) -> str:
    """CO₂, or V_max where Unicode has no lowered form."""
    return _scripted(text, _LOWERED, "_")


def struck(text: str) -> str:
    """Each line between its own marks, with the white space around it left outside."""
    return re.sub(r"\S(?:.*\S)?", lambda line: f"{STRIKE}{line[0].replace(STRIKE, '')}{STRIKE}", text)


def without_struck(text: str) -> str:
    """What is in force, with spaces in place of the rest, so that offsets stay as they are."""
    return _STRUCK.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text) if STRIKE in text else text


def fraction(numerator: str, denominator: str) -> str:
    return f"{grouped(numerator)}/{grouped(denominator)}"


def root(radicand: str, degree: str = "") -> str:
    return f"{raised(degree) if degree.strip() not in ('', '2') else ''}√{grouped(radicand)}"


def grouped(text: str) -> str:
    """In brackets, unless it is one term."""
    text = text.strip()
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _scripted(text: str, forms: dict[str, str], mark: str) -> str:
    if not (core := text.strip()):
        return text
    spelled = "".join(forms[sign] for sign in core) if set(core) <= forms.keys() else mark + grouped(core)
    return text.replace(core, spelled, 1)

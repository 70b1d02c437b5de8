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
_SIGNS = re.compile(r"[®™©℠*†‡§°'′″ºª⁰¹²³⁴-⁹⁺⁻,.]+|\[[^\[\]]+\]")
_ONE_TERM = re.compile(r"[-+−–]?[^\W_]+(?:[.,]\d+)*|\([^()]*\)")
_PRODUCT = re.compile(r"\d[^\W\d_⁰¹²³⁴-₉]")
_OPEN_SCRIPT = re.compile(r"([\^_])([^\s()]+)$")
_GOES_ON = re.compile(r"[^\W_⁰¹²³⁴-₉]|[.,]\d")
_WITHIN_WORD = re.compile(r"(?:\w|\d[.,])$")

# As in GitHub's Markdown: the marks hug their words, and neither a longer row of tildes nor inline code has any.
_TILDES = r"(?<!~~)(?<!\\)~~(?=[^\s~])(?:[^~\n]|~(?!~)|~~~~(?=[^\s~])|\n(?![ \t]*\n))++(?<=\S)~~"
_TAGS = r"<(?P<tag>(?i:del|s|strike))(?: [^<>]*)?>(?:[^<]|<(?!/?(?P=tag)\b))*+</(?P=tag)>"
_PLUSES = r"""(?<![^\s({'"-])\+(?=[^\s+-])(?:[^\n+]|\n(?![ \t]*\n)|(?<=\s)\+){1,1000}+(?<=\S)\+(?![^\s.,;:!?'")}-])"""
_CODE = r"``[^\n]{1,300}?``|`[^`\n]{1,300}`"
Markup = Literal["", "markdown", "org"]
_STRUCK: dict[Markup, tuple[tuple[str, ...], str]] = {
    "": ((STRIKE,), _TILDES),
    "markdown": ((STRIKE, "</del>", "</s>", "</strike>", "</DEL>", "</S>", "</STRIKE>"), f"{_TILDES}|{_TAGS}"),
    "org": (("+",), _PLUSES),
}
"""What a text must hold to be worth searching, and the pattern."""
_BLANKS = re.compile(r" ?\0(?:\s*+\0)*+ ?")


class Run(NamedTuple):
    """A stretch of a line in one style."""

    text: str
    script: Literal["", "raised", "lowered"] = ""
    is_struck: bool = False


def spell(runs: Iterable[Run]) -> str:
    """Neighbours in one style are joined first, since programs cut a word into runs wherever they like."""
    styles = groupby((run for run in runs if run.text), lambda run: run.is_struck)
    stretches = [(is_struck, _with_scripts(stretch)) for is_struck, stretch in styles]
    texts = ["", *(text for _, text in stretches), ""]
    return "".join(
        _set_apart(texts[place], struck(text), texts[place + 2]) if is_struck and text.strip() else text
        for place, (is_struck, text) in enumerate(stretches)
    )


def raised(text: str) -> str:
    """10⁶, or 10^2.5 where Unicode has no raised form."""
    core = text.strip()
    return text if _ORDINAL.fullmatch(core) or _SIGNS.fullmatch(core) else _scripted(text, _RAISED, "^")


def lowered(text: str) -> str:
    """CO₂, or V_max where Unicode has no lowered form."""
    return _scripted(text, _LOWERED, "_")


def struck(text: str) -> str:
    """Each line between its own marks, with the white space around it left outside."""
    return re.sub(r"[^\s~](?:.*[^\s~])?", lambda line: f"{STRIKE}{line[0]}{STRIKE}", text.replace(STRIKE, ""))


def struck_spans(text: str, markup: Markup = "") -> list[tuple[int, int]]:
    """Each stretch with its marks. A file that is read as typed has those of its own `markup`."""
    signs, pattern = _STRUCK[markup]
    if not any(sign in text for sign in signs):
        return []
    return [found.span() for found in re.finditer(f"(?P<struck>{pattern})|{_CODE}", text) if found["struck"]]


def without_struck(text: str, spans: Iterable[tuple[int, int]] | None = None) -> str:
    """What is in force, with spaces in place of the rest, so that offsets stay as they are."""
    return _overwritten(text, spans, " ")


def in_force(text: str, spans: Iterable[tuple[int, int]] | None = None) -> str:
    """What is in force, closed up for reading."""

    def closed(gap: re.Match[str]) -> str:
        before, after = gap.string[gap.start() - 1 : gap.start()], gap.string[gap.end() : gap.end() + 1]
        return " " * bool(gap[0].strip("\0") and before not in "\n([" and after not in "\n.,;:!?)]")

    marked = _overwritten(text, spans, "\0")
    return _BLANKS.sub(closed, marked) if "\0" in marked else text


def fraction(numerator: str, denominator: str) -> str:
    return f"{grouped(numerator)}/{_as_factor(denominator)}"


def root(radicand: str, degree: str = "") -> str:
    return f"{raised(degree) if degree.strip() not in ('', '2') else ''}√{_as_factor(radicand)}"


def grouped(text: str) -> str:
    """In brackets, unless it is one term."""
    text = text.strip()
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _scripted(text: str, forms: dict[str, str], mark: str) -> str:
    if not (core := text.strip()):
        return text
    spelled = "".join(forms[sign] for sign in core) if set(core) <= forms.keys() else mark + grouped(core)
    return text.replace(core, spelled, 1)


def _with_scripts(runs: Iterable[Run]) -> str:
    parts: list[str] = []
    is_open = False
    for script, same in groupby(runs, lambda run: run.script):
        text = "".join(run.text for run in same)
        spelled = raised(text) if script == "raised" else lowered(text) if script else text
        if is_open and _GOES_ON.match(spelled):  # 10^(2.5)m, or the exponent would seem to go on
            parts[-1] = _OPEN_SCRIPT.sub(r"\1(\2)", parts[-1])
        parts.append(spelled)
        is_open = spelled != text
    return "".join(parts)


def _set_apart(before: str, marked: str, after: str) -> str:
    """A space parts struck words from the replacement that touches them. Letters struck within a word get none."""
    touches_before = marked.startswith(STRIKE) and bool(_WITHIN_WORD.search(before[-2:]))
    touches_after = marked.endswith(STRIKE) and bool(_GOES_ON.match(after))
    if touches_before == touches_after:
        return marked
    return f" {marked}" if touches_before else f"{marked} " if after[0].isalnum() else marked


def _as_factor(text: str) -> str:
    """1/(2a) is not 1/2a."""
    text = grouped(text)
    return f"({text})" if _PRODUCT.search(text) and not text.startswith("(") else text


def _overwritten(text: str, spans: Iterable[tuple[int, int]] | None, filler: str) -> str:
    parts, done = [], 0
    for start, end in struck_spans(text) if spans is None else spans:
        parts += [text[done:start], "\n".join(filler * len(line) for line in text[start:end].split("\n"))]
        done = end
    return "".join([*parts, text[done:]])

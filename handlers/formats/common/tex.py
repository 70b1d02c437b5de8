"""TeX as plain text. Its libraries are slow to import, so they are loaded by the first text that has any."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from ...text import notation
from . import mathml

if TYPE_CHECKING:
    from pylatexenc.latex2text import LatexNodes2Text

MAX_FORMULA_LENGTH = 2000

_FORMULA = re.compile(
    r"\$\$(?P<display>[^$]{1,2000})\$\$|\\\((?P<inline>.{1,2000}?)\\\)|(?<!\\)\$(?P<dollars>(?:[^$\\]|\\.){1,2000}+)\$"
)
_COMMAND = re.compile(r"\{\\text[a-z]+\}|\\text(?:[a-z]+(?:\{(?:[^{}]|\{[^{}]*\}){0,500}+\})?)")
_UNBRACED_POWER = re.compile(r"\^([-+]?\d+(?:\.\d+)?)")
_LETTERLIKE = re.compile("[ℂℋ-ℎℐ-ℓℕℙ-ℝℤℬℰℱℳ]")


def spell_math(tex: str) -> str:
    """A formula, with or without its delimiters. One that cannot be parsed stays as it was typed."""
    from latex2mathml.converter import convert_to_element

    tex = re.sub(r"\A\s*(?:\$+|\\[(\[])|(?:(?<!\\)\$+|\\[)\]])\s*\Z", "", tex)
    if len(tex) > MAX_FORMULA_LENGTH:
        return tex
    try:
        # Whoever types 10^-3 does not mean to raise only the minus.
        text = mathml.spell(_tree(convert_to_element(_UNBRACED_POWER.sub(r"^{\1}", tex))))
    except Exception:  # Its errors have no class in common.
        return tex
    return _LETTERLIKE.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), text)


def spell_text(tex: str) -> str:
    """A text that is TeX throughout, as in BibTeX."""
    # TeX swallows the space after a command, but a database that writes "\textless 3" had "< 3".
    tex = re.sub(r"(\\text(?:less|greater)) ", r"\1{} ", tex)
    return _converter().latex_to_text(tex).replace("\xa0", " ")


def with_tex_spelled(text: str) -> str:
    """A plain text into which an author or a publisher has put some TeX. Prices stay prices."""
    if "$" not in text and "\\" not in text:
        return text
    parts = []
    for plain, formula in _split(text):
        parts.append(_COMMAND.sub(lambda command: spell_text(command[0]) or command[0], plain))
        parts.append(formula and spell_math(formula))
    return _joined(parts)


def with_prices_escaped(tex: str) -> str:
    return "".join(re.sub(r"(?<!\\)\$", r"\\$", plain) + formula for plain, formula in _split(tex))


def _split(text: str) -> Iterator[tuple[str, str]]:
    """Each stretch of words with the formula after it."""
    done = at = 0
    while found := _FORMULA.search(text, at):
        at = found.start() + 1
        if found.lastgroup != "dollars" or _is_formula(found):
            yield text[done : found.start()], found[0]
            done = at = found.end()
    yield text[done:], ""


def _joined(parts: Iterable[str]) -> str:
    """2$\\frac12$ is not 21/2."""
    text = ""
    for part in parts:
        text += f" {part}" if text[-1:].isdecimal() and part[:1].isdecimal() else part
    return text


def _is_formula(found: re.Match[str]) -> bool:
    inner, text = found["dollars"], found.string
    has_words = bool(re.search(r"(?<![\\{a-z])[a-z]{3}|[A-Z]{2}$", inner))
    if re.search(r"\\[A-Za-z]|[\^_]", inner):
        return not (has_words and re.match(r"\d[\d.,]* |\s", inner) and inner[-1] == " ")
    is_price = text[found.start() - 1 : found.start()].isdigit() and re.search(r"\d", inner)
    is_price = is_price or (text[found.end() : found.end() + 1].isdigit() and re.search(r"\d", inner))
    is_hugged = inner == inner.strip() or (bool(re.search("[<>=]", inner)) and not inner[0].isdigit())
    return is_hugged and not has_words and not is_price


def _tree(element: Any) -> mathml.Math:
    text = html.unescape(element.text or "")
    if re.fullmatch(r"\\[A-Za-z]+", text):  # A command that the converter does not know.
        text = spell_text(text) or ("" if text in ("\\ce", "\\ensuremath") else text[1:])
    attributes = {name: html.unescape(value) for name, value in element.attrib.items()}
    return mathml.Math(element.tag, [text.replace("\xa0", " "), *map(_tree, element)], attributes)


@cache
def _converter() -> "LatexNodes2Text":
    from latex2mathml.symbols_parser import convert_symbol
    from pylatexenc import latex2text, latexencode, latexwalker, macrospec

    with_argument = {"textsuperscript": notation.raised, "textsubscript": notation.lowered, "sout": notation.struck}
    with_argument |= dict.fromkeys(("mbox", "hbox", "texttt", "textsf", "textup", "textnormal", "url"), str)
    fractions = ("nicefrac", "sfrac")
    signs = {"textless": "<", "textgreater": ">", "textbar": "|", "lt": "<", "gt": ">", "textunderscore": "_"}
    signs |= {"textbraceleft": "{", "textbraceright": "}", "textasciicircum": "^", "textasciitilde": "~"}
    for point, command in latexencode.get_builtin_uni2latex_dict().items():
        if name := re.fullmatch(r"\\([A-Za-z]+)", command):
            signs.setdefault(name[1], chr(point))
    grammar, known = latexwalker.get_default_latex_context_db(), latex2text.get_default_latex_context_db()
    specs = [macrospec.std_macro(name, "{{" if name in fractions else "{") for name in (*with_argument, *fractions)]
    grammar.add_context_category("scripts", specs, prepend=True)

    class Converter(latex2text.LatexNodes2Text):
        def latex_to_text(self, latex: str, **flags: Any) -> str:
            return super().latex_to_text(latex, latex_context=grammar, **flags)

        def math_node_to_text(self, node: Any) -> str:
            text, before = spell_math(node.latex_verbatim()), node.parsing_state.s[: node.pos][-1:]
            return _joined([before, text]).removeprefix(before)

        def macro_node_to_text(self, node: Any) -> str:
            name, arguments = node.macroname, [one for one in getattr(node.nodeargd, "argnlist", ()) if one]
            if name == "ensuremath" and arguments:
                return spell_math(arguments[0].latex_verbatim())
            if name in with_argument and arguments:
                return with_argument[name](self.nodelist_to_text(arguments))
            if name in fractions and len(arguments) == 2:
                return " " + notation.fraction(*(self.nodelist_to_text([one]) for one in arguments))
            if known.get_macro_spec(name) is None:  # The library would drop it.
                point = convert_symbol(f"\\{name}")
                return signs.get(name) or (chr(int(point, 16)) if point else "")
            return str(super().macro_node_to_text(node))

    return Converter(strict_latex_spaces=True)

"""MathML as one line of plain text, with brackets wherever the page groups by position."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from ...text import notation

_UNSHOWN = {"annotation", "annotation-xml", "none", "mprescripts", "maligngroup", "malignmark"}
_TOKENS = {"mi", "mn", "mo", "mtext", "ms", "ci", "cn", "csymbol"}
_INVISIBLE = re.compile("[\u2061-\u2064\u200b]")
_JOINT = "\u2062"
_STYLED_LETTER = re.compile("[\U0001d400-\U0001d7ffℎⅅ-ⅉ]")
_ACCENTS = dict.fromkeys("¯‾―_ˉ", "\u0305") | dict.fromkeys("^ˆ", "\u0302") | dict.fromkeys("~˜", "\u0303")
_ACCENTS |= {"→": "\u20d7", "˙": "\u0307", ".": "\u0307", "¨": "\u0308", "ˇ": "\u030c", "´": "\u0301", "˘": "\u0306"}
_BRACES = set("⏞⏟︷︸⎴⎵⏜⏝_‾¯―\u0332")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_SINGLE = re.compile(r"[-−+]?(?:\d+(?:[.,]\d+)*|[^\W\d_]+)[⁰¹²³⁴-⁹⁻ⁿ₀-₉′]*")
_OPENING, _CLOSING = "([{⟨⌊⌈", ")]}⟩⌋⌉"


class Tree(Protocol):
    @property
    def tag(self) -> str: ...
    @property
    def children(self) -> Sequence["Tree | str"]: ...
    @property
    def attributes(self) -> Mapping[str, str]: ...


class Math(NamedTuple):
    """A `Tree` for whoever has none. Other notations for formulas are spelled by building one."""

    tag: str
    children: Sequence["Tree | str"] = ()
    attributes: Mapping[str, str] = {}


class _Term(NamedTuple):
    text: str
    shape: Literal["", "word", "fraction", "root", "scripted", "stack"] = ""


def spell(tree: Tree) -> str:
    return " ".join(_text(tree).split())


def spell_xml(element: Any) -> str:
    """The same for an lxml element."""
    return spell(_from_xml(element))


def _from_xml(element: Any) -> Math:
    children: list[Math | str] = [element.text or ""]
    for child in element:
        children += [_from_xml(child)] if isinstance(child.tag, str) else []
        children.append(child.tail or "")
    attributes = {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
    return Math(element.tag.rpartition("}")[2], children, attributes)


def _name(node: Tree) -> str:
    return node.tag.rpartition(":")[2]


def _elements(node: Tree) -> list[Tree]:
    return [child for child in node.children if not isinstance(child, str)]


def _text(node: Tree) -> str:
    return _joined(_terms(node))


def _terms(node: Tree) -> list[_Term]:
    name, get = _name(node), node.attributes.get
    if name in _UNSHOWN:
        return []
    if name in _TOKENS:
        return [_token(node)]
    match name, _elements(node):
        case "mspace" | "mphantom", _:
            return [_Term(" ")]
        case "semantics" | "maction", [shown, *_]:
            return _terms(shown)
        case "mfrac", [above, below]:
            if re.fullmatch(r"0*\.?0+[a-z%]*", get("linethickness", "")):  # A binomial coefficient.
                return [_Term(f"{spell(above)}; {spell(below)}", "stack")]
            return [_Term(f"{notation.grouped(spell(above))}/{_operand(spell(below))}", "fraction")]
        case "msqrt", _:
            return [_root(_joined(_row(node)), "")]
        case "mroot", [radicand, degree]:
            return [_root(spell(radicand), spell(degree))]
        case "mover" | "munder", [base, mark] if accented := _accented(base, spell(mark), name == "mover"):
            return accented
        case "msup" | "mover", [base, above]:
            return _scripted(base, "", spell(above))
        case "msub" | "munder", [base, below]:
            return _scripted(base, spell(below), "")
        case "msubsup" | "munderover", [base, below, above]:
            return _scripted(base, spell(below), spell(above))
        case "mmultiscripts", [base, *scripts]:
            return _multiscripts(base, scripts)
        case "mfenced", inner:
            separator = get("separators", ",").strip()[:1]
            return [_Term(get("open", "(") + f"{separator} ".join(map(spell, inner)) + get("close", ")"))]
        case "mtable" | "mstack" | "mlongdiv", rows:
            return [_Term("; ".join(filter(None, map(_table_row, rows))), "stack" if len(rows) > 1 else "")]
        case "menclose", _ if "strike" in get("notation", ""):
            return [_Term(notation.struck(_joined(_row(node))))]
        case "menclose", _ if "radical" in get("notation", ""):
            return [_root(_joined(_row(node)), "")]
        case "apply", [operator, *operands]:  # Content markup, which says what is meant and not how it looks.
            return [_Term(f"{spell(operator) or _name(operator)}({', '.join(map(spell, operands))})", "word")]
    return _row(node)


def _row(node: Tree) -> list[_Term]:
    parts = ([_Term(child.strip())] if isinstance(child, str) else _terms(child) for child in node.children)
    return [term for terms in parts for term in terms if term.text]


def _token(node: Tree) -> _Term:
    parts = (
        child if isinstance(child, str) else child.attributes.get("alt") or _text(child) for child in node.children
    )
    text = _STYLED_LETTER.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), "".join(parts))
    if _INVISIBLE.fullmatch(text.strip()):
        return _Term(_JOINT)
    if _name(node) == "mtext" or text.isspace():
        return _Term(text, "word" if text.strip().isalpha() and len(text) > 1 else "")
    text = text.strip()
    return _Term(text, "word" if len(text) > 1 and text.isalpha() else "")


def _operand(text: str) -> str:
    """In brackets unless it is one number or name: 1/2a could be read either way."""
    return text if not text or _SINGLE.fullmatch(text) or _is_bracketed(text) else f"({text})"


def _is_bracketed(text: str) -> bool:
    depth = 0
    for index, sign in enumerate(text):
        depth += (sign in _OPENING) - (sign in _CLOSING)
        if depth <= 0:
            return 0 < index == len(text) - 1
    return False


def _root(radicand: str, degree: str) -> _Term:
    sign = notation.root("1", degree).removesuffix("1")
    return _Term(sign + _operand(radicand.strip()), "root")


def _accented(base: Tree, mark: str, is_above: bool) -> list[_Term]:
    if is_above and len(mark) == 1 and (accent := mark if unicodedata.combining(mark) else _ACCENTS.get(mark)):
        text = spell(base)
        return [_Term("".join(sign + accent for sign in text) if text.isalnum() else _operand(text) + accent)]
    return _terms(base) if mark in _BRACES else []


def _scripted(base: Tree, below: str, above: str) -> list[_Term]:
    terms = _terms(base)
    text = _joined(terms).strip()
    is_compound = len(terms) > 1 or any(term.shape in ("fraction", "root") for term in terms)
    if above and terms and terms[-1].shape == "scripted" and not re.search(r"[₀-₎]$|_\w+$", text):
        text = f"({text})"  # A power of a power.
    elif is_compound:
        text = _operand(text)
    above = "°" if above == "∘" else above
    scripts = notation.lowered(below) + notation.raised(above)
    return [_Term(text + scripts, "scripted")]


def _multiscripts(base: Tree, scripts: list[Tree]) -> list[_Term]:
    split = next((index for index, one in enumerate(scripts) if _name(one) == "mprescripts"), len(scripts))

    def spelled(pairs: list[Tree]) -> str:
        below, above = (" ".join(filter(None, map(spell, pairs[first::2]))) for first in (0, 1))
        return notation.lowered(below) + notation.raised(above)

    before = spelled(scripts[split + 1 :])
    gap = " " if before[-1:].isascii() and before else ""
    return [_Term(before + gap + _operand(spell(base)) + spelled(scripts[:split]), "scripted")]


def _table_row(row: Tree) -> str:
    cells = [text for cell in _elements(row) if (text := spell(cell))] if _name(row).endswith("tr") else [spell(row)]
    line = ""
    for cell in cells:
        # Equations are aligned by cutting them into cells at their signs.
        is_cut = not line or cell[0] in "=<>≤≥≈≠≡⇒→" or line[-1] in "=<>≤≥≈≠≡⇒→,"
        line += f" {cell}" if is_cut else f", {cell}"
    return line.strip()


def _joined(terms: list[_Term]) -> str:
    terms = _without_joints(terms)
    parts: list[str] = []
    for index, term in enumerate(terms):
        previous = terms[index - 1] if index else _Term("")
        before, text = parts[-1][-1:] if parts else "", term.text
        after = terms[index + 1].text[:1] if index + 1 < len(terms) else ""
        if term.shape == "fraction":
            is_mixed = before.isdecimal() and re.fullmatch(r"\d+/\d+", text)
            if is_mixed:
                text = f" {text}"
            elif _is_operand(before, _CLOSING + "/÷") or _is_operand(after, _OPENING + "√!"):
                text = f"({text})"
        elif term.shape == "stack" and len(terms) > 1 and not (before and before in _OPENING + "|‖∣"):
            text = f"({text})"
        if _would_fuse(previous, before, term._replace(text=text)):
            text = f" {text}"
        parts.append(text)
    return "".join(parts)


def _without_joints(terms: list[_Term]) -> list[_Term]:
    """An invisible operator shows as nothing, but it does keep two numbers apart."""
    kept: list[_Term] = []
    for term, following in zip(terms, [*terms[1:], _Term("")], strict=False):
        if term.text != _JOINT:
            kept.append(term)
        elif kept and kept[-1].text[-1:].isdecimal() and following.text[:1].isdecimal():
            kept.append(_Term(" "))
    return kept


def _is_operand(sign: str, others: str) -> bool:
    return bool(sign) and (sign.isalnum() or sign in others)


def _would_fuse(previous: _Term, before: str, term: _Term) -> bool:
    first = term.text[:1]
    if not (before.isalnum() or previous.shape == "scripted") or not first.isalnum():
        return False
    if "word" in (previous.shape, term.shape) or previous.shape == "root" or term.shape == "root":
        return True
    if previous.shape == "scripted":
        return first.isdigit() or bool(re.search(r"[_^]|^[∑∏∫]|^[a-z]{3}", previous.text))
    if first.isdigit() and not first.isdecimal():  # A script in front of its base.
        return True
    # TeX raises only the last digit of 10^6, so its converters cut that off the number.
    figure = _FIGURE.match(term.text)
    return before.isdecimal() and bool(figure) and len(figure[0]) > 1

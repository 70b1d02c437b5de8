"""Office's equations (OMML), turned into MathML so that one speller serves both."""

import re

from ..common import mathml
from ..common.mathml import Math
from ..common.symbol_fonts import to_unicode
from ..common.zip_package import Element, attribute, local
from .open_xml import is_on, symbol_of

# Word keeps "2x+10" as one run, where MathML has an element for each number, name and sign.
_TOKEN = re.compile(r"(?P<mn>\d+(?:[.,]\d+)*)|(?P<mtext>\s+)|(?P<mi>[^\W\d_])|(?P<mo>.)", re.DOTALL)
_UPRIGHT_TOKEN = re.compile(_TOKEN.pattern.replace(r"[^\W\d_]", r"[^\W\d_]+"), re.DOTALL)
_LAYOUTS = {
    "sSup": ("msup", "e", "sup"),
    "sSub": ("msub", "e", "sub"),
    "sSubSup": ("msubsup", "e", "sub", "sup"),
    "limLow": ("munder", "e", "lim"),
    "limUpp": ("mover", "e", "lim"),
}
_GAP = Math("mspace")


def spell(equation: Element) -> str:
    return mathml.spell(_row(equation))


def _row(element: Element | None) -> Math:
    nodes: list[Math] = []
    text, style = "", ("", False)
    for child in _shown(element):
        if local(child) == "r":  # Programs cut a number into runs wherever they like.
            if (own := _style(child)) != style:
                nodes += _tokens(text, *style)
                text, style = "", own
            text += _text(child)
            continue
        nodes += _tokens(text, *style)
        text = ""
        nodes.append(_node(child))
    return Math("mrow", nodes + _tokens(text, *style))


def _shown(element: Element | None) -> list[Element]:
    """The children, through the marks of tracked changes."""
    children: list[Element] = []
    for child in () if element is None else element:
        name = local(child)
        if name in ("ins", "moveTo", "sdt", "sdtContent"):
            children += _shown(child)
        elif name == "r":
            is_hidden = is_on(child.find("{*}rPr/{*}vanish")) or child.find("{*}del") is not None
            children += [] if is_hidden else [child]
        elif child.find("{*}*/{*}ctrlPr/{*}del") is not None and name.lower() not in ("e", "omath", "num", "den"):
            children += (one for part in child if not local(part).endswith("Pr") for one in _shown(part))
        elif name not in ("del", "moveFrom") and not name.endswith("Pr") and len(child):
            children.append(child)
    return children


def _style(run: Element) -> tuple[str, bool]:
    """Whether a run is set as text or upright, and whether it is struck out."""
    settings = {local(one): one for one in run.iterfind(".//{*}rPr/*") if not _is_former(one)}
    is_struck = is_on(settings.get("strike")) or is_on(settings.get("dstrike"))
    is_struck |= any(one.get("strike", "noStrike") != "noStrike" for one in run.iterfind("{*}rPr"))
    is_upright = attribute(settings.get("sty"), "val") in ("p", "b")
    return "text" if is_on(settings.get("nor")) else "upright" if is_upright else "", is_struck


def _is_former(setting: Element) -> bool:
    """A tracked change of format keeps the settings from before it."""
    return next(setting.iterancestors("{*}rPrChange"), None) is not None


def _text(run: Element) -> str:
    font, text = attribute(run.find(".//{*}rFonts"), "ascii"), ""
    for part in run.iter("{*}t", "{*}sym", "{*}br"):
        if local(part) == "sym":
            text += symbol_of(part)
        else:
            text += " " if local(part) == "br" else to_unicode(font, part.text or "")
    # In an array of equations, "&" marks where they are aligned.
    return text.replace("&", "") if "&" in text and next(run.iterancestors("{*}eqArr"), None) is not None else text


def _tokens(text: str, style: str, is_struck: bool) -> list[Math]:
    pattern = _UPRIGHT_TOKEN if style else _TOKEN
    tokens = [Math(found.lastgroup or "mo", [found[0]]) for found in pattern.finditer(text)]
    return [_struck(tokens)] if is_struck and tokens else tokens


def _struck(nodes: list[Math]) -> Math:
    return Math("menclose", nodes, {"notation": "horizontalstrike"})


def _node(element: Element) -> Math:
    name = local(element)
    settings = {local(one): one for one in element.iterfind(f"{{*}}{name}Pr/*")}

    def setting(key: str, default: str) -> str:
        return attribute(settings[key], "val") if key in settings else default

    def part(key: str) -> Math:
        return _row(None if is_on(settings.get(f"{key}Hide")) else element.find(f"{{*}}{key}"))

    def cells(row: Element) -> list[Math]:
        return [_row(cell) for cell in row.iterfind("{*}e")]

    if name in _LAYOUTS:
        tag, *parts = _LAYOUTS[name]
        return Math(tag, [part(key) for key in parts])
    match name:
        case "f":
            line = {"linethickness": "0"} if setting("type", "") == "noBar" else {}
            return Math("mfrac", [part("num"), part("den")], line)
        case "rad":
            return Math("mroot", [part("e"), part("deg")])
        case "d":
            inner = [one for cell in cells(element) for one in (Math("mo", [setting("sepChr", "|") or " "]), cell)]
            return Math(
                "mrow", [Math("mo", [setting("begChr", "(")]), *inner[1:], Math("mo", [setting("endChr", ")")])]
            )
        case "nary":
            sign = Math("munderover", [Math("mo", [setting("chr", "∫") or "∫"]), part("sub"), part("sup")])
            return Math("mrow", [sign, _GAP, part("e")])
        case "func":
            return Math("mrow", [_function(element.find("{*}fName")), *_argument(part("e"))])
        case "sPre":
            return Math("mmultiscripts", [part("e"), Math("mprescripts"), part("sub"), part("sup")])
        case "m":
            return Math("mtable", [Math("mtr", cells(row)) for row in element.iterfind("{*}mr")])
        case "eqArr":
            return Math("mtable", [Math("mtr", [line]) for line in cells(element)])
        case "acc":
            return Math("mover", [part("e"), Math("mo", [setting("chr", "\u0302")])])
        case "bar":
            return Math("mover" if setting("pos", "bot") == "top" else "munder", [part("e"), Math("mo", ["¯"])])
        case "groupChr" if (sign := setting("chr", "⏟")) not in "⏞⏟⎴⎵⏜⏝︷︸":  # An arrow with its condition.
            return Math("munder" if setting("pos", "bot") == "top" else "mover", [Math("mo", [sign]), part("e")])
        case "borderBox" if any(key.startswith("strike") and is_on(one) for key, one in settings.items()):
            return _struck([part("e")])
        case "phant" if "show" in settings and not is_on(settings["show"]):
            return _GAP
    return _row(element)


def _function(name: Element | None) -> Math:
    row = _row(name)
    text = mathml.spell(row)
    return Math("mi", [text]) if text.isalpha() else row


def _argument(row: Math) -> list[Math]:
    """The page shows by a gap where a function's argument begins, and by none that it goes on."""
    text = mathml.spell(row)
    if text.startswith(("(", "[", "{", "|")):
        return [row]
    return [Math("mo", ["("]), row, Math("mo", [")"])] if re.search(r".[-+−±]", text) else [_GAP, row]

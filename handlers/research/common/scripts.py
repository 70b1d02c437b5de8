"""Powers, indices and formulas in titles and abstracts, which databases mark up in HTML, JATS, MathML or TeX."""

import re
from typing import Any

from lxml import etree

from ...formats.common import mathml
from ...formats.common.tex import spell_math, with_tex_spelled
from ...text import notation
from ...text.notation import Run

_SCRIPTS: dict[str, Any] = dict.fromkeys(("sup", "super", "superscript"), "raised")
_SCRIPTS |= dict.fromkeys(("sub", "inf", "subscript"), "lowered")
_NAMES = "|".join(_SCRIPTS)
# The innermost first. Where the end tag was cut off, the next number or word is meant.
_SCRIPT = re.compile(
    rf"(?is)<(?P<tag>(?:\w+:)?(?P<name>{_NAMES}))(?:\s[^<>]*=[^<>]*)?>"
    rf"(?:(?P<text>(?:[^<]|<(?!/?(?:\w+:)?(?:{_NAMES})\b)){{0,500}}+)</(?P=tag)\s*>|(?P<rest>[-+−]?\w+)(?!.*</(?P=tag)))"
    r"|<span\s[^<>]*?(?:vertical-align:\s*|class=[\"'])(?P<style>super|sup|sub)\b[^<>]*>(?P<styled>[^<]*)</span>"
)
_STRUCK = re.compile(r"(?i)<((?:\w+:)?(?:s|del|strike))>(\S(?:[^<]*[^\s<])?)</\1>")
_MATHML = re.compile(r"(?is)<((?:\w+:)?math)[\s>](?:(?!<\1[\s>]).)*?</\1\s*>")
_TEX = re.compile(r"(?is)<((?:\w+:)?tex(?:-math)?)(?:\s[^<>]*)?>(?:(?!<\1).)*?</\1\s*>")
_ALTERNATIVES = re.compile(r"(?is)<((?:\w+:)?(?:alternatives|inline-formula|disp-formula))[\s>](?:(?!<\1).)*?</\1\s*>")
_TAG = re.compile(r"</?[A-Za-z][\w:-]*(?:\s[^<>]*=[^<>]*)?/?>")
_LONE_SIGN = re.compile(r"<(?![/A-Za-z])|&")


def with_scripts_spelled(text: str) -> str:
    """Other tags stay. Of scripts within scripts, each call spells one level."""
    if "<" in text:
        text = _ALTERNATIVES.sub(lambda found: (_MATHML.search(found[0]) or found)[0], text)
        text = _MATHML.sub(lambda found: _apart(_mathml(found[0]), found), text)
        text = _TEX.sub(lambda found: _apart(_tex(found[0]), found), text)
        text = _STRUCK.sub(lambda found: f" {notation.struck(found[2])} ", _SCRIPT.sub(_script, text))
    return with_tex_spelled(text)


def xml_text(element: Any) -> str:
    """All the text within an element. EndNote has `<style face="superscript">` where PubMed has `<sup>`."""
    runs = [Run(element.text or "")]
    for child in element:
        name = child.tag.rpartition("}")[2] if isinstance(child.tag, str) else ""
        if name == "math":
            runs.append(Run(mathml.spell_xml(child)))
        elif name:
            names = (name, *child.get("face", "").split())
            runs.append(Run(xml_text(child), next(filter(None, map(_SCRIPTS.get, names)), "")))
        elif child.tag is etree.Entity:
            runs.append(Run(child.text))
        runs.append(Run(child.tail or ""))
    return notation.spell(runs)


def _script(found: re.Match[str]) -> str:
    inner = _TAG.sub("", found["text"] or found["rest"] or found["styled"] or "")
    following = found.string[found.end() : found.end() + 2].partition("<")[0]
    script = _SCRIPTS[(found["name"] or found["style"]).lower()]
    return notation.spell([Run(inner, script), Run(following)]).removesuffix(following)


def _mathml(markup: str) -> str:
    markup = _LONE_SIGN.sub(lambda sign: f"&#{ord(sign[0])};", re.sub(r"(</?)\w+:", r"\1", markup))
    root = etree.fromstring(markup.encode("utf-8", "replace"), etree.XMLParser(recover=True, resolve_entities=False))
    if root is None:
        return ""
    return mathml.spell_xml(root) if len(root) else spell_math(root.text or "")


def _tex(element: str) -> str:
    tex = element[element.index(">") + 1 : element.rindex("<")].strip().removeprefix("<![CDATA[").removesuffix("]]>")
    # Springer gives each formula a whole document.
    return spell_math(tex.rpartition("\\begin{document}")[2].partition("\\end{document}")[0])


def _apart(formula: str, found: re.Match[str]) -> str:
    before = _TAG.sub("", found.string[max(found.start() - 100, 0) : found.start()])[-1:]
    return f" {formula}" if before.isdecimal() and formula[:1].isdecimal() else formula

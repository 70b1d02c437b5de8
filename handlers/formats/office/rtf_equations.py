r"""Equations in Rich Text are OMML with other brackets: `{\mnum …}` is the element `num`."""

import re

from lxml.etree import Element, SubElement

from . import omml
from .rtf_header import Header
from .rtf_syntax import Group, Word

_NOT_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


def spell_equation(equation: Group, header: Header) -> str:
    root = Element("math")
    _add(root, equation, header)
    return omml.spell(root)


def _add(parent: Element, group: Group, header: Header, is_setting: bool = False) -> None:
    words = group.words()
    if words.get("deleted") or words.get("v") or group.name == "mmathPict":
        return
    # Formatting may come before the name, and a run's own settings after it.
    name = "r" if "mr" in words else next((word[1:] for word in words if word.startswith("m")), "")
    element = SubElement(parent, name) if name else parent
    if is_setting and name:
        if text := _text(group, header).strip():
            element.set("val", text)
        elif name.endswith("Chr"):
            element.set("val", "")
    elif name == "r" or not any(isinstance(item, Group) for item in group):
        _add_run(element if name == "r" else SubElement(element, "r"), group, header)
    else:
        for item in group:
            if not isinstance(item, Word):
                _add(element, item if isinstance(item, Group) else Group([item]), header, name.endswith("Pr"))


def _add_run(run: Element, group: Group, header: Header) -> None:
    words, settings = group.words(), SubElement(run, "rPr")
    for name, word in (("nor", "mnor"), ("strike", "strike")):
        if words.get(word):
            SubElement(settings, name)
    if words.get("msty") == 0:
        SubElement(settings, "sty", val="p")
    SubElement(run, "t").text = _text(group, header)


def _text(group: Group, header: Header) -> str:
    return _NOT_XML.sub("", header.text(group))

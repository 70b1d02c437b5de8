"""What Markdown shows otherwise than it is typed, where that changes the meaning. Every line stays in its place."""

import html
import re

from markdown_it.token import Token

from ...text import notation
from ...text.notation import Run
from ..common.tex import spell_math, with_tex_spelled
from .html_line import MAX_SCRIPT_WORDS
from .html_objects import TICKED, UNTICKED

_INLINE = re.compile(
    r"(?=[`\\<$&])(?:``.{1,300}?``|`[^`]{1,300}`|\\[$<&]"
    r"|<(?P<tag>(?i:su[pb]))(?: [^<>]{0,200})?>(?P<script>.{1,200}?)</(?P=tag)>(?=(?P<next>.{0,2}))"
    r"|\$\$(?P<display>[^$]{1,2000})\$\$"
    r"|\$`(?P<quoted>[^`\n]{1,2000})`\$"
    r"|(?P<formula>\$(?=\S)[^$\n`]{1,2000}(?<=\S)\$)(?![\dA-Z{(])"
    r"|(?P<entity>&#?\w{2,12};))",
    re.DOTALL,
)
_PROSE = ("paragraph_open", "heading_open", "tr_open", "html_block")
_LISTINGS = ("<pre", "<script", "<style")
_WRAPPING = re.compile(r"</?[a-z][^<>]*>|(?<=\])\([^()]*\)")
_NUMBER = re.compile(r"(?<![\d.)])\d+(?=[.)](?:\s|$))")
_BOX = re.compile(r"^([\s>]*(?:[-*+]|\d+[.)])\s+)\[([ xX])\](?=\s)")


def as_shown(lines: list[str], tokens: list[Token]) -> list[str]:
    lines = lines.copy()
    numbers: list[int] = []
    for token in tokens:
        if token.type == "ordered_list_open":
            numbers.append(int(token.attrs.get("start", 1)))
        elif token.type == "ordered_list_close":
            numbers.pop()
        elif token.type == "list_item_open" and token.map:
            line = _BOX.sub(lambda box: box[1] + (UNTICKED if box[2] == " " else TICKED), lines[token.map[0]])
            if token.info:
                line = _renumbered(line, int(token.info), numbers[-1])
                numbers[-1] += 1
            lines[token.map[0]] = line
        elif token.type in _PROSE and token.map and not token.content.lstrip().startswith(_LISTINGS):
            first, stop = token.map
            lines[first:stop] = spell_inline("\n".join(lines[first:stop])).split("\n")
    return lines


def spell_inline(text: str) -> str:
    return _INLINE.sub(_spelled, text)


def _renumbered(line: str, typed: int, counted: int) -> str:
    """People type "1." throughout and leave the counting to Markdown. Any other number is meant, such as a year."""
    return _NUMBER.sub(str(counted), line, count=1) if typed <= 1 and typed != counted else line


def _spelled(found: re.Match[str]) -> str:
    if found["tag"]:
        text = _script(found)
    elif tex := found["display"] or found["quoted"]:
        text = spell_math(tex)
    elif re.search(r"[\\^_]", found["formula"] or ""):  # Any other reads as typed, and may be two prices.
        text = with_tex_spelled(found["formula"])
    elif found["entity"] and re.fullmatch(r"[^\0-\x9f]", sign := html.unescape(found[0])):
        return sign
    else:
        return found[0]
    if not found["tag"] and text[:1].isdecimal() and found.string[found.start() - 1 : found.start()].isdecimal():
        text = f" {text}"
    return text.replace("\n", " ") + "\n" * found[0].count("\n")


def _script(found: re.Match[str]) -> str:
    text = html.unescape(_WRAPPING.sub("", found["script"]))
    if len(re.findall(r"[^\W\d_]{2,}", text)) > MAX_SCRIPT_WORDS or re.search("<su[pb]", found["script"]):
        return found[0]
    runs = [Run(text, "raised" if found["tag"].lower() == "sup" else "lowered"), Run(found["next"])]
    return notation.spell(runs).removesuffix(found["next"])

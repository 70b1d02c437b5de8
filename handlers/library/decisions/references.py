"""How decisions name each other: by a link in any markup, a file name, a number or a title."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

from ...text.document import Document, Kind
from .findings import Reference

_PREFIX = r"(?i:m?adr|decision(?: record)?|entscheidung|beschluss|rfc)|(?!PR\b)[A-Z]{1,2}DR?|DEC|DR?|AD"
_DIGITS = r"0*(?P<number>\d{1,5})(?![\d/]|[.-]\d)"
_PREFIXED = re.compile(rf"(?<![^\W_])(?:{_PREFIX})[-_ :#]{{0,3}}(?:(?:Nr|No)\.? ?)?{_DIGITS}")
_LEADING = re.compile(rf"[\W_]{{0,4}}{_DIGITS}(?:[.:_)\]-]| [-–—A-Z]|[*` ]*$)")
NUMBERED_ADR = re.compile(r"\W*ADR[-_ ]?\d+\W{0,3}[:.–—-]\W+\w")
_FILE_NUMBER = re.compile(r"(?:[a-z]{1,10}[-_ ]?){0,3}?(?!(?:19|20)\d\d[-_.]\d\d)0*(?P<number>\d{1,5})(?!\d)", re.I)
LINK = re.compile(
    r"\[\[(?P<wiki>[^\[\]|]{1,300})(?:\|(?P<wiki_label>[^\[\]]{0,300}))?\]\]"
    r"|\[(?P<label>(?:[^\[\]]|\[[^\[\]]{0,40}\]){0,300})\] ?\(<?(?P<inline>[^()<>\"]{1,600}?)>?(?: \"[^\"]{0,200}\")?\)"
    r"|(?:xref|link):(?P<adoc>[^\s\[]{1,300})\[(?P<adoc_label>[^\]]{0,300})\]"
    r"|\[(?P<short_label>[^\[\]]{1,300})\](?:\[(?P<definition>[^\[\]]{0,100})\])?"
    r"|`(?P<rst_label>[^`<>]{0,300})<(?P<rst>[^`<>]{1,300})>`|:(?:doc|ref):`(?P<role>[^`<>]{1,300})`"
    r"|<a [^<>]{0,100}?href=\"(?P<html>[^\"]{1,600})\"[^<>]{0,100}>(?P<html_label>[^<>]{0,300})"
    r"|(?<![\w./-])(?P<bare>https?://[^\s<>)]{1,600}|[\w./-]{1,300}\.(?:md|markdown|rst|adoc|txt|html?|docx|pdf)\b"
    r"|\d{3,8}(?:-[^\W\d]\w{0,40}){2,20})"
)
_SITE_TAG = re.compile(r"\{[{%][<%]? ?(?:relref|ref|link|post_url) \"?([^\s\"{}]{1,300})\"? ?[>%]?[%}]\}")
_RST_TARGET = re.compile(r"^\.\. _`?([^:`\n]{1,200})`?: +(\S+)", re.MULTILINE)
_RST_NAME = re.compile(r"`([^`<>]{1,200})`_")
_DEFINITION = re.compile(r"\s*\[([^\]]+)\]:\s*<?([^\s>]+)")
_NOTHING = re.compile(r"[\W_]*(?:none|nothing|n/?a|null|no|tbd|keine?[rs]?|nichts|adr[- ]?[nxy]{3,4})?[\W_]*", re.I)
_END_OF_TITLE = re.compile(r"[.;,] |\.$| \(| (?:on|am|in|because|weil) (?=\d|[a-z]{4})")
_MAX_LABEL_LENGTH = 200


def definitions(document: Document) -> dict[str, str]:
    """The targets of reference links in Markdown and reStructuredText, by label."""
    lines = (_DEFINITION.match(document.of(block)) for block in document.blocks if block.kind is Kind.REFERENCE)
    return {line[1].lower(): line[2] for line in (*lines, *_RST_TARGET.finditer(document.text)) if line}


def is_record_title(title: str) -> bool:
    return bool(
        _PREFIXED.match(title.lstrip("[*_` "))
        or re.match(r"\W*(?:(?:[A-Z]{2,6}-)?M?ADR\b|(?i:(?:\w+ )?decision record\b))", title)
    )


def names_a_record(title: str) -> bool:
    return is_record_title(title) or bool(NUMBERED_ADR.match(title))


def number_in(title: str) -> str:
    """The number of a record, from a title such as "ADR-007: …" or "7. …"."""
    found = _PREFIXED.match(title.lstrip("[*_` ")) or _LEADING.match(title)
    return found["number"] if found else ""


def number_in_name(stem: str) -> str:
    found = _FILE_NUMBER.match(stem)
    return found["number"] if found else ""


def without_number(title: str) -> str:
    title = title.lstrip("[*_` ")
    found = _PREFIXED.match(title) or _LEADING.match(title)
    return title[found.end("number") :].lstrip(" .:-–—_)]") if found else title


def references(text: str, defined: Mapping[str, str], by_title: bool = True) -> list[Reference]:
    """The decisions that the words after "superseded by" or "supersedes" name."""
    text = _RST_NAME.sub(r"[\1]", _SITE_TAG.sub(r"\1", " ".join(text[:1500].split())))
    if _NOTHING.fullmatch(text) or re.match(r"[\W_]*(?:none|nothing|n/a|keine?|nichts)\b", text, re.IGNORECASE):
        return []
    found = [(link.start(), _linked(link, defined)) for link in LINK.finditer(text)]
    unlinked = LINK.sub(lambda link: " " * len(link[0]), text)
    numbers = {reference.number for _, reference in found}
    found += [
        (m.start(), Reference(m[0], "", m["number"]))
        for m in _PREFIXED.finditer(unlinked)
        if m["number"] not in numbers
    ]
    if found or not by_title:
        return [reference for _, reference in sorted(found)]
    label = text if _LEADING.match(text) else _END_OF_TITLE.split(text)[0]
    label = label.strip(" .:*_\"'“”„`")[:_MAX_LABEL_LENGTH]
    return [Reference(label, "", number_in(label))] if label else []


def _linked(link: re.Match[str], defined: Mapping[str, str]) -> Reference:
    parts = {name: value.strip() for name, value in link.groupdict().items() if value}
    label = next((value for name, value in parts.items() if name.endswith("label")), "")
    target = next((value for name, value in parts.items() if not name.endswith("label")), "")
    if "short_label" in parts:
        target = defined.get((target or label).lower(), "")
    path, _, anchor = unquote(target).partition("#")
    path = path.partition("?")[0].rstrip("/.")
    numbered = _PREFIXED.search(label) or _PREFIXED.match(anchor) or _LEADING.match(label)
    if "://" in path and re.search(r"/(?:pull|issues|merge_requests|commit)/", path):
        return Reference((label or target)[:_MAX_LABEL_LENGTH])
    number = numbered["number"] if numbered else "" if "://" in path else number_in_name(path.rpartition("/")[2])
    return Reference((label or target)[:_MAX_LABEL_LENGTH], path, number)

"""What stands in a line of a web page without being its text: form fields, pictures and icons."""

import re
from typing import NamedTuple

from ..common.tex import spell_math
from .html_tree import Node

TICKED, UNTICKED = "☒", "☐"
MAX_ALT_LENGTH = 300

_NO_VALUE = {"hidden", "password", "submit", "reset", "button", "image", "file", "color", "search"}
_BOX_ROLES = ("checkbox", "radio", "switch")
# Style sheets use a box to fold a menu or to switch between tabs.
_SWITCH_NAME = re.compile(r"toggle|menu|nav|drawer|sidebar|burger|tabbed|theme|__")
_DECORATIVE = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|bmp)\b|://|^cid:|\b(?:logo|avatar|spacer|banner|thumbnail|permalink)\b"
    r"|automatically generated|automatisch generiert|removed by sender|ai-generated"
    r"|^(?:inline )?(?:image|img|picture|photo|foto|bild|grafik|icon|graphic|figure|bullet|arrow|pfeil|divider|line"
    r"|blank|pixel|cover|alt|link|external link|null|untitled)[\W\d_]*$",
    re.IGNORECASE,
)
_STATE = re.compile(
    r"(?:not |nicht )?(?:yes|no|ja|nein|(?:in|ex)cluded|(?:un)?(?:available|supported|checked|ticked)|enthalten"
    r"|verfügbar|inklusive|done|erledigt|passed|failed|allowed|forbidden)",
    re.IGNORECASE,
)
_ICON = re.compile(
    r"\b(?:fa|bi|icon|glyphicon|lucide|mdi|octicon|ti|feather)-(?:(?:circle|square)-)?"
    r"(?:(check|checkmark|ok|tick|yes)|x|xmark|times|close|cross|remove|no)(?:-(?:circle|square|lg|fill|o))*(?![\w-])"
)
_FORMULA_NAME = re.compile(r"math|latex|\btex\b|equation|formula")


class Picture(NamedTuple):
    text: str
    is_content: bool
    """Whether it counts wherever it stands. Otherwise that depends on the words around it."""


def field_text(node: Node) -> str | None:
    """What a form field shows, or None if this is none."""
    get = node.attributes.get
    if node.tag == "input":
        kind = get("type", "text").lower()
        if kind not in _BOX_ROLES:
            return "" if kind in _NO_VALUE else get("value", "")
        if _SWITCH_NAME.search(f"{get('id', '')} {get('class', '')}".lower()) and "checkbox" not in get("class", ""):
            return ""
        return TICKED if "checked" in node.attributes else UNTICKED
    if node.tag == "select":
        return "".join(child for child in node.children if isinstance(child, str))
    return None


def drawn_box(node: Node) -> str:
    """For a box that is no `input`, and says what it is to screen readers."""
    get = node.attributes.get
    state = get("aria-checked") if get("role") in _BOX_ROLES else get("data-checked") if node.tag == "li" else None
    has_input = any(isinstance(child, Node) and child.tag in ("input", "label") for child in node.children)
    return "" if has_input else {"true": TICKED, "false": UNTICKED}.get(state or "", "")


def picture(node: Node) -> Picture | None:
    """The words for a picture or an icon, unless it is plainly an ornament."""
    get = node.attributes.get
    names = get("class", "").lower()
    if node.tag == "img":
        text = get("alt", get("aria-label") or get("title", ""))
        if get("role") in ("presentation", "none") or get("width") in ("0", "1"):
            return None
    elif node.length or any(isinstance(child, Node) for child in node.children):
        return None
    else:
        text = get("aria-label") or get("title") or ""
        if not text and (icon := _ICON.search(names)):
            return Picture("✓" if icon[1] else "✗", is_content=False)
    text = " ".join(text[:MAX_ALT_LENGTH].split())
    if text and _FORMULA_NAME.search(names):
        return Picture(spell_math(text), is_content=True)
    if not text or text in "*-·•>»|" or _DECORATIVE.search(text):
        return None
    # An initial, an emoji, a sign or a number in place of its character.
    is_sign = len(text) == 1 or not re.search(r"[^\W\d_]", text)
    return Picture(text, is_content=is_sign or bool(_STATE.fullmatch(text)))

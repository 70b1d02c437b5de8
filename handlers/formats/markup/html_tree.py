"""A web page as a small tree, without scripts, styles and menus."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from html import unescape

from lxml import etree

_NEVER_SHOWN = {"script", "style", "template", "title", "svg", "select", "datalist", "iframe", "rt", "rp", "annotation"}
_MENU_ROLES = {"navigation", "menu", "menubar", "search", "toolbar", "doc-pagebreak"}
_MENU_NAME = re.compile(
    r"(?:^|[\s_-])(?:(?:main|top|site|sub)?(?:nav|navbar|navigation|menu)|breadcrumbs?|sidebar|toc|pagination|pager"
    r"|share|sharing|social|skip|navbox|related|editsection|headerlink)(?:$|[\s_-])"
)
_CONSENT_NAME = re.compile(r"cookie[_-]?(?:banner|notice|consent|bar|law|popup)|consent[_-]?(?:banner|manager|dialog)")
_MARGIN_NUMBER = re.compile(r"\b(?:l|line|page)[_-]?(?:num|number|no)\b")
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_PUBLISHED = re.compile(r'"date(Modified|Published|Posted)"\s*:\s*"([^"]{8,40})"')
_DESCRIBED = re.compile(r'"(?:description|articleBody)"\s*:\s*("(?:[^"\\]++|\\.)*+")')
_HEADINGS = {f"h{level}" for level in range(1, 7)}
_META_NAMES = ("name", "property", "itemprop")
_MAX_DEPTH = 120


@dataclass(slots=True)
class Node:
    tag: str
    attributes: dict[str, str]
    children: list["Node | str"] = field(default_factory=list)
    length: int = 0
    """How many characters it shows."""
    linked: int = 0
    """How many of them are in links."""
    links: int = 0


def parse_tree(markup: str) -> tuple[Node, dict[str, str]]:
    """The root, and the title and <meta> values by lower-case name."""
    # XHTML may close any element in its opening tag; to an HTML parser, <title/> swallows the page.
    markup = re.sub(r"<(title|script|style|textarea|iframe)\b[^<>]*/>", "", markup, flags=re.IGNORECASE)
    # Browsers go on reading after the end of the page, and libxml2 does not always.
    markup = re.sub(r"</(?:body|html)\s*>", "", markup, flags=re.IGNORECASE)
    builder = _Builder()
    parser = etree.HTMLParser(target=builder, encoding="utf-8", no_network=True, huge_tree=True)  # pyright: ignore
    parser.feed(b"<html>" + markup.encode("utf-8", "replace"))
    parser.close()
    _prune(builder.root, builder.root.length, in_margin=False)
    return builder.root, builder.meta


class _Builder:
    """Takes the parser's events. libxml2's own tree would end the page where unclosed tags nest too deeply."""

    def __init__(self) -> None:
        self.root = Node("root", {})
        self.meta: dict[str, str] = {}
        self._open = [self.root]
        self._too_deep = 0
        self._unshown: list[str] = []
        self._unshown_text: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "meta" and (name := next(filter(None, map(attributes.get, _META_NAMES)), None)):
            self.meta.setdefault(name.lower(), attributes.get("content", ""))
        if self._unshown or tag in _NEVER_SHOWN:
            self._unshown.append(tag)
            return
        node = Node(tag, dict(attributes))
        self._open[-1].children.append(node)
        if len(self._open) < _MAX_DEPTH:
            self._open.append(node)
        else:
            self._too_deep += 1  # It stays empty and still separates the words around it.

    def data(self, text: str) -> None:
        if self._unshown:
            self._unshown_text.append(text)
        else:
            self._open[-1].children.append(text)
            self._open[-1].length += len(text.strip())

    def end(self, tag: str) -> None:
        if self._unshown:
            self._unshown.pop()
            if not self._unshown:
                self._note(tag, "".join(self._unshown_text))
                self._unshown_text = []
        elif self._too_deep:
            self._too_deep -= 1
            self._open[-1].children.append(Node(tag, {}))
        elif len(self._open) > 1:
            node, parent = self._open.pop(), self._open[-1]
            if node.tag == "a" and "href" in node.attributes:
                node.linked, node.links = node.length, 1
            parent.length += node.length
            parent.linked += node.linked
            parent.links += node.links

    def close(self) -> None:
        while len(self._open) > 1:
            self.end("")

    def _note(self, tag: str, text: str) -> None:
        if tag == "title":
            self.meta.setdefault("title", text)
        elif tag == "script" and "schema.org" in text:
            for event, date in _PUBLISHED.findall(text):
                self.meta.setdefault(f"date{event.lower()}", date)
            if body := max(_DESCRIBED.findall(text), key=len, default=""):
                with suppress(ValueError):
                    self.meta.setdefault("structured text", unescape(json.loads(body, strict=False)))


def _prune(node: Node, page_length: int, in_margin: bool) -> None:
    kept: list[Node | str] = []
    for child in node.children:
        if isinstance(child, Node):
            # Whatever holds most of the page is its content, however it is marked.
            is_content = 2 * child.length > page_length and 2 * child.linked < child.length and child.length > 200
            is_content |= child.tag != "nav" and child.linked > 0.9 * page_length  # A page that is a list of links.
            if not is_content and _is_boilerplate(child, node, in_margin):
                continue
            _prune(child, page_length, in_margin or child.tag in ("header", "footer", "aside"))
        kept.append(child)
    node.children = kept


def _is_boilerplate(node: Node, parent: Node, in_margin: bool) -> bool:
    get = node.attributes.get
    if node.tag in ("nav", "noscript", "dialog") or get("role") in _MENU_ROLES:
        return True
    if node.tag == "button":  # A question in a folded FAQ is often a button too.
        return node.length < 20 and parent.tag not in _HEADINGS
    if get("hidden", "until-found") != "until-found" or _HIDDEN_STYLE.search(get("style", "").lower()):
        return True
    if get("epub:type") in ("pagebreak", "noteref"):
        return True
    names = f"{get('class', '')} {get('id', '')}".lower()
    if _CONSENT_NAME.search(names) or (node.length < 8 and _MARGIN_NUMBER.search(names)):
        return True
    if node.tag == "a" and get("href", "").startswith("#") and "skip" in names:
        return True
    if node.linked <= 0.6 * node.length or node.tag in _HEADINGS or parent.tag == "p":
        return False
    return bool(_MENU_NAME.search(names)) or (in_margin and node.links > 2 and node.tag in ("ul", "ol", "menu"))

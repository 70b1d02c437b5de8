"""A web page as a small tree, without scripts, styles and menus."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from html import unescape

from lxml import etree

from .css import Style, StyleSheet

_NEVER_SHOWN = {"script", "style", "template", "title", "svg", "datalist", "iframe", "rt", "rp"}
_NEVER_SHOWN |= {"annotation", "annotation-xml"}
# These hold a formula twice or more: drawn, as MathML for screen readers, and as it was typed.
_TYPESET = re.compile(r"(?:^|\s)(?:katex|MathJax(?:_CHTML|_SVG)?|mwe-math-element)(?:$|\s)")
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
    style: Style = field(default_factory=dict)
    label: str = ""
    """The number or letter that stands before it."""

    def text(self) -> str:
        return "".join(child if isinstance(child, str) else child.text() for child in self.children)

    def descendants(self) -> Iterator["Node"]:
        for child in self.children:
            if isinstance(child, Node):
                yield child
                yield from child.descendants()

    @property
    def is_formula(self) -> bool:
        return self.tag == "math" or self.tag.endswith(":math")


def parse_tree(markup: str, linked_sheet: Callable[[str], str] | None = None) -> tuple[Node, dict[str, str]]:
    """The root, and the title and <meta> values by lower-case name.

    `linked_sheet` gives the text of a style sheet by its address, where the file holds those too.
    """
    # XHTML may close any element in its opening tag; to an HTML parser, <title/> swallows the page.
    markup = re.sub(r"<(title|script|style|textarea|iframe)\b[^<>]*/>", "", markup, flags=re.IGNORECASE)
    # Browsers go on reading after the end of the page, and libxml2 does not always.
    markup = re.sub(r"</(?:body|html)\s*>", "", markup, flags=re.IGNORECASE)
    builder = _Builder(linked_sheet)
    parser = etree.HTMLParser(target=builder, encoding="utf-8", no_network=True, huge_tree=True)  # pyright: ignore
    parser.feed(b"<html>" + markup.encode("utf-8", "replace"))
    parser.close()
    _prune(builder.root, builder.root.length, in_margin=False)
    _apply_styles([builder.root], _parsed_sheet("\n".join(builder.sheets)))
    return builder.root, builder.meta


_parsed_sheet = lru_cache(maxsize=2)(StyleSheet)  # The chapters of a book share theirs.


class _Builder:
    """Takes the parser's events. libxml2's own tree would end the page where unclosed tags nest too deeply."""

    def __init__(self, linked_sheet: Callable[[str], str] | None) -> None:
        self.sheets: list[str] = []
        self._linked_sheet = linked_sheet
        self._unshown_attributes: dict[str, str] = {}
        self.root = Node("root", {})
        self.meta: dict[str, str] = {}
        self._open = [self.root]
        self._too_deep = 0
        self._unshown: list[str] = []
        self._unshown_text: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "meta" and (name := next(filter(None, map(attributes.get, _META_NAMES)), None)):
            self.meta.setdefault(name.lower(), attributes.get("content", ""))
        if tag == "link" and self._linked_sheet and attributes.get("rel", "").lower() == "stylesheet":
            self.sheets.append(self._linked_sheet(attributes.get("href", "")))
        if self._unshown or tag in _NEVER_SHOWN:
            if not self._unshown:
                self._unshown_attributes = dict(attributes)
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
            if self._unshown[0] != "svg" or self._unshown[1:] == ["title"]:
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
            elif node.tag == "select":
                node.children = [chosen := _chosen(node)]
                node.length = len(chosen)
            elif node.tag == "mjx-container" or _TYPESET.search(node.attributes.get("class", "")):
                node = parent.children[-1] = _formula_in(node) or node
            parent.length += node.length
            parent.linked += node.linked
            parent.links += node.links

    def close(self) -> None:
        while len(self._open) > 1:
            self.end("")

    def _note(self, tag: str, text: str) -> None:
        attributes, siblings = self._unshown_attributes, self._open[-1].children
        if tag == "title":
            self.meta.setdefault("title", text)
        elif tag == "style" and attributes.get("media") != "print":
            self.sheets.append(text)
        elif tag == "svg":
            siblings.append(Node(tag, {"title": text} | attributes))
        elif tag == "script" and attributes.get("type", "").startswith("math/tex"):
            _add_typed_formula(siblings, text)
        elif tag == "script" and "schema.org" in text:
            for event, date in _PUBLISHED.findall(text):
                self.meta.setdefault(f"date{event.lower()}", date)
            if body := max(_DESCRIBED.findall(text), key=len, default=""):
                with suppress(ValueError):
                    self.meta.setdefault("structured text", unescape(json.loads(body, strict=False)))


def _chosen(select: Node) -> str:
    options = [node for node in select.descendants() if node.tag == "option"]
    chosen = [option for option in options if "selected" in option.attributes]
    if "multiple" not in select.attributes:
        chosen = chosen[-1:] or options[:1]
    # An option with an empty value asks for a choice.
    return ", ".join(option.text().strip() for option in chosen if option.attributes.get("value") != "")


def _add_typed_formula(siblings: list[Node | str], tex: str) -> None:
    """MathJax 2 keeps the TeX in a script, after its preview and whatever it has drawn of it."""
    while siblings and isinstance(drawn := siblings[-1], Node):
        if drawn.is_formula or ("MathJax" in drawn.attributes.get("class", "") and _formula_in(drawn)):
            return
        if "MathJax" not in drawn.attributes.get("class", ""):
            break
        siblings.pop()
    siblings.append(Node("img", {"class": "math", "alt": tex}))


def _formula_in(node: Node) -> Node | None:
    return next((inner for inner in node.descendants() if inner.is_formula), None)


def _apply_styles(path: list[Node], sheet: StyleSheet) -> None:
    for child in path[-1].children:
        if isinstance(child, Node):
            path.append(child)
            child.style = sheet.style_of(path)
            _apply_styles(path, sheet)
            path.pop()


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
        return node.length < 20 and parent.tag not in _HEADINGS and get("aria-checked") is None
    if get("hidden", "until-found") != "until-found" or _HIDDEN_STYLE.search(get("style", "").lower()):
        return True
    if get("epub:type") == "pagebreak":
        return True
    names = f"{get('class', '')} {get('id', '')}".lower()
    if _CONSENT_NAME.search(names) or (node.length < 8 and _MARGIN_NUMBER.search(names)):
        return True
    if node.tag == "a" and get("href", "").startswith("#") and "skip" in names:
        return True
    if node.linked <= 0.6 * node.length or node.tag in _HEADINGS or parent.tag == "p":
        return False
    return bool(_MENU_NAME.search(names)) or (in_margin and node.links > 2 and node.tag in ("ul", "ol", "menu"))

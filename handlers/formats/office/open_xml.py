"""What Word, Excel and PowerPoint files share: links between parts, properties, and ways through their XML."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from ..common.zip_package import Element, Package, attribute, local, resolve
from .runs import symbol

_STOCK_TITLE = re.compile(r"(?:powerpoint[ -]pr[eä]sentation|(?:slide|folie) \d+|word document|untitled|title)", re.I)


class Links(dict[str, tuple[str, str]]):
    """The kind and name of each part that a part refers to, by relationship id. External links are left out."""

    def __init__(self, package: Package, part: str) -> None:
        folder, name = posixpath.split(part)
        for entry in package.optional(posixpath.join(folder, "_rels", f"{name}.rels")):
            target = resolve(part, entry.get("Target", ""))
            if entry.get("TargetMode") != "External" and target in package:
                self[entry.get("Id", "")] = entry.get("Type", "").rpartition("/")[2], target

    def all(self, wanted: str) -> list[str]:
        return list(dict.fromkeys(part for kind, part in self.values() if kind == wanted))

    def first(self, kind: str) -> str | None:
        return next(iter(self.all(kind)), None)

    def of(self, element: Element, name: str = "id") -> str | None:
        """The part that an element's `r:id` (or another such attribute) names."""
        for key, value in element.items():
            if key.endswith(f"relationships}}{name}") and value in self:
                return self[value][1]
        return None


def main_part(package: Package, usual: str) -> str:
    return Links(package, "").first("officeDocument") or usual


def properties(package: Package) -> dict[str, Any]:
    """The fields of a `Document` that the file's own properties give."""
    core = package.optional(Links(package, "").first("core-properties") or "docProps/core.xml")
    keywords = re.split("[,;]", core.findtext("{*}keywords") or "")
    return {
        "title": real_title(core.findtext("{*}title") or ""),
        # The creation date is often that of the template.
        "source_date": core.findtext("{*}modified") or core.findtext("{*}created"),
        "tags": [word.strip() for word in keywords if word.strip()],
    }


def real_title(title: str) -> str:
    return "" if _STOCK_TITLE.fullmatch(title.strip()) else title.strip()


def is_on(toggle: Element | None) -> bool:
    return toggle is not None and attribute(toggle, "val") not in ("0", "false", "off")


def symbol_of(element: Element) -> str:
    """What Word's element `sym` shows."""
    code = attribute(element, "char")
    return symbol(attribute(element, "font"), int(code, 16)) if re.fullmatch("[0-9A-Fa-f]{1,5}", code) else ""


def chosen(alternatives: Element) -> Element:
    """One branch of an `AlternateContent`: each holds the same thing, for programs of different ages."""
    with_text = (branch for branch in alternatives if branch.find(".//{*}t") is not None)
    return next(with_text, alternatives[0] if len(alternatives) else alternatives.makeelement("missing"))


def outermost(element: Element, *names: str) -> Iterator[Element]:
    """The elements with these names, through whatever wraps them, and not those within them."""
    for child in element:
        name = local(child)
        if name in names:
            yield child
        elif name not in ("del", "moveFrom"):
            yield from outermost(chosen(child) if name == "AlternateContent" else child, *names)

"""What Word, Excel and PowerPoint files share: links between parts, properties, and text in drawings."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from ..common.zip_package import Element, Package, local, resolve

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
    title = (core.findtext("{*}title") or "").strip()
    keywords = re.split("[,;]", core.findtext("{*}keywords") or "")
    return {
        "title": "" if _STOCK_TITLE.fullmatch(title) else title,
        # The creation date is often that of the template.
        "source_date": core.findtext("{*}modified") or core.findtext("{*}created"),
        "tags": [word.strip() for word in keywords if word.strip()],
    }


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


def drawing_line(paragraph: Element) -> str:
    return "".join("\n" if local(part) == "br" else part.text or "" for part in outermost(paragraph, "t", "br"))


def drawing_text(element: Element) -> list[str]:
    return [line for paragraph in outermost(element, "p") if (line := drawing_line(paragraph).strip())]


def graphic_text(package: Package, links: Links, element: Element) -> list[str]:
    """The words of the charts and SmartArt in an element, which are kept in parts of their own."""
    lines: list[str] = []
    for graphic in outermost(element, "chart", "relIds"):
        part = package.optional(links.of(graphic) or links.of(graphic, "dm"))
        lines += drawing_text(part)
        labels = (value.text for cache in part.iter("{*}strCache") for value in cache.iter("{*}v"))
        lines.append(", ".join(dict.fromkeys(label for label in labels if label)))
    return [line for line in lines if line]

"""A locator in words. The command line prints these too, so nothing heavy is imported."""

from typing import Any

from ...config.escaping import one_line


def place(locator_type: str, locator: dict[str, Any]) -> str:
    def between(noun: str, first: str, last: str) -> str:
        low, high = locator.get(first), locator.get(last)
        return "" if low is None else f"{noun} {low}" if high in (None, low) else f"{noun}s {low}–{high}"

    label = f" (printed {locator['page_label']})" if locator.get("page_label") else ""
    is_embedded = "attachment" in locator or "member" in locator
    parts = (
        locator["section"] if is_embedded else "",
        f"page {locator['page']}{label}" if locator_type == "page" or (is_embedded and "page" in locator) else "",
        f"cell {locator['cell']}" if is_embedded and "cell" in locator else "",
        next(filter(None, map(locator.get, ("heading", "parent_heading", "sheet_name"))), ""),
        "" if is_embedded else locator.get("section"),
        between("line", "start_line", "end_line"),
        between("row", "start_row", "end_row"),
        between("paragraph", "paragraph_index", "end_paragraph_index"),
    )
    return one_line(", ".join(filter(None, parts)))

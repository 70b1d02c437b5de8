"""The decisions that ASReview and Rayyan write into their exports."""

import re
from collections.abc import Mapping

from ..common.models import Decision, Label
from ..common.sanitising import sanitised

ASREVIEW_COLUMNS = ("asreviewlabel", "finalincluded", "labelincluded", "includedlabel", "included", "include", "label")
_ASREVIEW: dict[str, Decision] = {"1": "in", "0": "out", "relevant": "in", "irrelevant": "out"}
_RAYYAN: dict[str, Decision] = {"included": "in", "excluded": "out", "maybe": "maybe", "true": "in", "false": "out"}
_END = r"(?=\s*\|\s*(?:RAYYAN|USER)-|\n|\Z)"


def labels_of_row(row: Mapping[str, str]) -> list[Label]:
    """Of a table's row, by folded column names."""
    cell = next(filter(None, map(row.get, ASREVIEW_COLUMNS)), "")
    if decision := _ASREVIEW.get(re.sub(r"[.,]0+$", "", cell)):
        note = sanitised(row.get("asreviewnote") or row.get("exportednotes1", ""))
        return [Label(decision=decision, note=note)]
    return labels_of_notes(row.get("notes", ""))


def labels_of_notes(notes: str) -> list[Label]:
    """Of a record's notes, in any format. Rayyan names each screener, and gives the reasons of all together."""
    if found := re.search(r"\bASReview_(relevant|irrelevant)\b", notes):
        return [Label(decision=_ASREVIEW[found[1]])]
    if not (found := re.search(rf"RAYYAN-INCLUSION:(.*?){_END}", notes)):
        return []
    reason = sanitised("".join(re.findall(rf"RAYYAN-EXCLUSION-REASONS:(.*?){_END}", notes)[:1]))
    return [
        Label(screener=sanitised(name), decision=decision, reason=reason if decision == "out" else None)
        for name, word in re.findall(r'"([^"]{1,80})"\s*=>\s*"?(\w+)', found[1])
        if (decision := _RAYYAN.get(word.casefold()))
    ]

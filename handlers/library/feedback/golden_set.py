"""What users said of answers, as the lines of a golden set."""

from pathlib import Path
from typing import Any

from .marks import Feedback


def golden_entries(feedback: list[Feedback], desk: Path) -> list[dict[str, Any]]:
    """Where a confirmed sentence has been reworded, its file is expected. A wrong one that is gone tests nothing."""
    entries: dict[str, dict[str, Any]] = {}
    for each in (each for each in feedback if each.quote or each.verdict == "right"):
        within = {"project": each.project[0] if len(each.project) == 1 else each.project} if each.project else {}
        entry = entries.setdefault(each.question_id, {"id": each.question_id, "question": each.question, **within})
        place = {"file": each.source.removeprefix(f"{desk}/")} | ({"quote": each.quote} if each.quote else {})
        entry.setdefault("expected" if each.verdict == "right" else "wrong", []).append(place)
    return list(entries.values())

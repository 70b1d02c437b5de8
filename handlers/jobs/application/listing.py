"""The one list of applications, which the page, `jobs` and index.md show."""

from typing import Any, NamedTuple

from ....state.stores import Stores
from ..letter.gap import GAP, with_gap_flag
from ..vocabulary.words import listed
from .applications import Application, read_cached
from .documents import Doc
from .editable import NOUNS, Editable
from .tracking import Progress, progress_of, web_link

Item = dict[str, Any]


class _Verdict(NamedTuple):
    letter_id: str | None = None
    fit: float | None = None
    red_flags: tuple[str, ...] = ()
    capped_by: tuple[str, ...] = ()


def listing(stores: Stores, found: list[Application]) -> list[Item]:
    """The best fit first."""
    built = [each for each in stores.records.summaries("cover_letter") if each.product]
    verdicts = {
        each.product: verdict._replace(letter_id=each.id) for each, verdict in read_cached(stores, built, _verdict)
    }
    errors, progress = stores.builds.failures(), progress_of(stores, found)
    has_cv = bool(stores.records.summaries("applicant_profile"))
    items: list[Item] = []
    for each in found:
        verdict, twin = verdicts.get(f"letter:{each.folder}", _Verdict()), each.duplicate_of
        error = each.error or next((errors[key] for key in errors if key.partition(":")[2] == each.folder), None)
        waiting = "" if has_cv or verdict.letter_id or each.is_frozen else "waiting for a CV in inbox/profile"
        texts = {kind: Editable(stores, each, kind) for kind in NOUNS}
        behind = {kind: labels for kind, text in texts.items() if (labels := text.behind())}
        letter = texts["letter"].text() or ""
        item = {
            "id": each.id,
            "short_id": each.short_id,
            **each.posting.model_dump(include={"title", "company", "company_guesses", "location", "deadline", "pay"}),
            "link": web_link(each.posting.link),
            **verdict._asdict(),
            "red_flags": with_gap_flag(list(verdict.red_flags), letter, each.language),
            "has_gap": bool(GAP.search(letter)),
            "status": each.form.status,
            "notes": each.form.notes,
            **_dated(progress[each.folder]),
            "newer_drafts": [kind for kind, text in texts.items() if text.newer()],
            "behind": behind,
            "duplicate_of": twin.id if twin else None,
            "folder": each.folder if (stores.paths.root / each.path("")).is_dir() else None,
            "note": error or (f"duplicate of {twin.short_id}" if twin else waiting),
        }
        items.append(item | {"reminders": _reminders(item)})
    return sorted(items, key=lambda item: (item["fit"] is None, -(item["fit"] or 0), item["deadline"] or "9"))


def _verdict(letter: Doc) -> _Verdict:
    metadata, flags = letter["metadata"], letter["content"].get("red_flags", ())
    return _Verdict(None, metadata.get("fit"), tuple(flags), tuple(metadata.get("match", {}).get("capped_by", ())))


def _dated(progress: Progress) -> Item:
    return {"dates": progress.dates, "follow_up_on": progress.follow_up_on, "follow_up_due": progress.is_due}


def _reminders(item: Item) -> dict[str, str]:
    """What waits for the user, by kind, in words that suit every door."""
    reminders = {}
    if item["company_guesses"] and item["status"] == "draft":
        reminders["company"] = f"Which company is it? It may be {listed(item['company_guesses'], 'or')}."
    for kind in item["newer_drafts"]:
        if lacking := item["behind"].get(kind):
            cause = f"your edited {NOUNS[kind]} lacks the corrected {listed(lacking, 'and')}"
            reminders[f"{kind}_behind"] = f"The PDF and Word files are behind: {cause}."
        else:
            reminders[f"{kind}_newer"] = f"There is a newer draft of the {NOUNS[kind]} that you edited."
    if item["follow_up_due"]:
        reminders["follow_up"] = "A follow-up is due."
    return reminders

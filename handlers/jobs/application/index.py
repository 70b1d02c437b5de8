"""`index.md`."""

from urllib.parse import quote

from ....config.escaping import for_markdown, message_for_markdown
from .listing import Item

_HEAD = """\
# Applications

The best fit comes first. Set a status and its dates in the job's `job.toml`.

| Fit | Job | Company | Deadline | Status | Dates | Pay | Note |
|---|---|---|---|---|---|---|---|
"""


def index(items: list[Item]) -> str:
    return _HEAD + "".join(f"| {' | '.join(_cells(item))} |\n" for item in items)


def _cells(item: Item) -> list[str]:
    title, folder, links = for_markdown(item["title"] or "Untitled job"), quote(item["folder"] or ""), []
    if item["letter_id"] and folder:
        title = f"[{title}]({folder}/letter.md)"
        links.append(f"[match]({folder}/match.md)")
    if item["follow_up_due"]:
        links.append(f"[follow-up]({folder}/follow-up.md)")
    if item["link"]:
        links.append(f"[posting]({quote(item['link'], safe=':/?#@!$&+,;=%')})")
    dates = item["dates"] | {"follow_up_on": item["follow_up_on"]}
    notes = [*map(message_for_markdown, (item["note"], *item["reminders"].values())), for_markdown(item["notes"])]
    return [
        "–" if item["fit"] is None else f"{item['fit']:.0%}",
        title + (f" ({', '.join(links)})" if links else ""),
        *(for_markdown(item[key] or "") for key in ("company", "deadline", "status")),
        ", ".join(f"{key.removesuffix('_on').replace('_', ' ')} {date}" for key, date in dates.items() if date),
        for_markdown(item["pay"] or ""),
        " · ".join(filter(None, notes)),
    ]

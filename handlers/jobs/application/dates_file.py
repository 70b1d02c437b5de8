"""Deadlines, interviews and follow-ups as an iCalendar file."""

import datetime
from collections.abc import Iterator

from ..common.periods import as_day
from ..vocabulary.words import joined
from .listing import Item

INTERVIEW_LENGTH = datetime.timedelta(hours=1)


def dates_file(items: list[Item]) -> bytes | None:
    """None without a date. An event keeps its UID, so a calendar that imports the file again moves it."""
    if not (dated := [(item, *event) for item in items for event in _events(item)]):
        return None
    from icalendar import Calendar, Event

    calendar = Calendar(prodid="-//dropdesk//applications//EN", version="2.0")
    calendar.add("x-wr-calname", "Job applications")
    for item, kind, start in dated:
        event = Event()
        has_time = isinstance(start, datetime.datetime)
        fields = {
            "uid": f"{item['short_id']}-{kind.lower()}@dropdesk",
            "dtstamp": datetime.datetime.now(datetime.UTC),
            "dtstart": start,  # a time has no zone: it is the user's own
            "dtend": start + (INTERVIEW_LENGTH if has_time else datetime.timedelta(days=1)),
            "summary": f"{kind}: {joined(' at ', item['title'] or 'Untitled job', item['company'])}",
            "url": item["link"],
        }
        for name, value in fields.items():
            if value:
                event.add(name, value)
        calendar.add_component(event)
    return calendar.to_ical()


def _events(item: Item) -> Iterator[tuple[str, datetime.date]]:
    if item["status"] == "draft" and not item["duplicate_of"] and (day := as_day(item["deadline"] or "")):
        yield "Deadline", day
    if item["status"] != "rejected" and (when := item["dates"].get("interview_on")):
        yield "Interview", (datetime.datetime if " " in when else datetime.date).fromisoformat(when)
    if item["follow_up_on"]:
        yield "Follow-up", datetime.date.fromisoformat(item["follow_up_on"])

"""Numbered places on the terminal, and the saved listing that `open N`, `right N` and `wrong N` go by."""

import contextlib
import hashlib
import json
import os
import re
import shutil
import sys
import textwrap
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import click

from ...config.errors import DropdeskError
from ...config.escaping import for_terminal, one_line
from ...config.paths import cache_folder
from ...handlers.text.locators import place
from .common import Reply, open_desk, short_path

INDENT = "   "
_MARK_ON, _MARK_OFF = "\x01", "\x02"  # stand-ins while lines are wrapped; `for_terminal` lets none through


class Location(NamedTuple):
    path: str
    line: int | None
    page: int | None
    id: int | None = None
    """The passage's."""
    start: int = 0
    """Where the words that were shown begin in it. They are not saved, since they would outlast their file."""

    @classmethod
    def of(cls, path: str, locator: dict[str, Any], passage_id: int | None = None, start: int = 0) -> "Location":
        return cls(path, locator.get("start_line"), locator.get("page"), passage_id, start)

    @property
    def url(self) -> str:
        return "file://" + quote(os.fsencode(self.path)) + (f"#page={self.page}" if self.page else "")


def show_hits(hits: list[Reply]) -> None:
    for hit in hits:
        facts, excerpt = hit["metadata"], hit["excerpt"]
        show_place(f"{hit['rank']}.", facts["source"], facts["locator_type"], excerpt["locator"])
        if table := excerpt["table"]:
            for row in table["rows"]:
                show_text(*_labelled(table["columns"], row), INDENT)
        else:
            show_text(excerpt["text"], excerpt["marks"], INDENT)
        for decision in hit["decisions"]:
            _show_decision(decision)
        if copies := hit["copies"]:
            more = f" and {len(copies) - 1:,} more" if len(copies) > 1 else ""
            click.secho(f"{INDENT}also in {short_path(copies[0])}{more}", dim=True)
        click.echo()


def hit_location(hit: Reply) -> Location:
    start = hit["content"].find(hit["excerpt"]["quote"])
    return Location.of(hit["metadata"]["source"], hit["excerpt"]["locator"], hit["id"], max(start, 0))


def _labelled(columns: list[str], row: list[Reply]) -> tuple[str, list[list[int]]]:
    """A table's row as one text with its marks, each cell after its heading."""
    text, marks = "", []
    for heading, cell in zip(columns, row, strict=True):
        if cell["text"]:
            text += " · " * bool(text) + f"{heading}: " * bool(heading)
            marks += [[len(text) + start, len(text) + end] for start, end in cell["marks"]]
            text += cell["text"]
    return text, marks


def _show_decision(decision: Reply) -> None:
    """Notes may state several in one passage, so there each is named by its words."""
    words = "" if decision["is_record"] else f" (“{textwrap.shorten(decision['decision_text'], 50, placeholder='…')}”)"
    line = f"decision {decision['id']}{words}: {decision['status']}"
    if latest := decision["latest"]:
        line += f"; see decision {latest['id']} in {short_path(latest['source'])}"
    is_in_force = decision["status"] == "decided"
    click.secho(INDENT + one_line(line), fg=None if is_in_force else "yellow", dim=is_in_force)


def show_place(label: str, source: str, locator_type: str, locator: dict[str, Any], note: str = "") -> None:
    """As path:line, which editors and most terminals can open, and as a hyperlink for the others."""
    location = Location.of(source, locator)
    name = click.style(short_path(source) + (f":{location.line}" if location.line else ""), fg="magenta", bold=True)
    if sys.stdout.isatty() and os.environ.get("TERM") not in ("dumb", "linux"):
        name = f"\x1b]8;;{location.url}\x1b\\{name}\x1b]8;;\x1b\\"
    rest = place(locator_type, {key: value for key, value in locator.items() if key != "start_line"})
    click.echo("  ".join([f"{label} {name}", *(click.style(part, fg="cyan") for part in (rest, note) if part)]))


def show_text(text: str, marks: list[list[int]], indent: str = "") -> None:
    text = for_terminal(re.sub(r"\s", " ", text))  # character for character, so the marks still fit
    for start, end in sorted(marks, reverse=True):
        text = f"{text[:start]}{_MARK_ON}{text[start:end]}{_MARK_OFF}{text[end:]}"
    width = max(min(shutil.get_terminal_size().columns - 1, 110), 30)
    lines: list[str] = []
    room = 0
    for word in text.split():  # not textwrap, which would count the marks
        length = len(word.replace(_MARK_ON, "").replace(_MARK_OFF, ""))
        if length < room:
            lines[-1], room = f"{lines[-1]} {word}", room - length - 1
        else:
            lines.append(indent + word)
            room = width - len(indent) - length
    wrapped = "\n".join(lines)
    on, off = click.style("", fg="yellow", bold=True, reset=False), click.style("")
    click.echo(wrapped.replace(_MARK_ON, on).replace(_MARK_OFF, off))


def save_listing(asked: Reply, locations: list[Location]) -> None:
    """`asked` has the `query` and its `project`."""
    file = _last_listing_file()
    with contextlib.suppress(OSError):  # a search is worth showing even where nothing can be written
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.write_text(json.dumps({"asked": asked, "locations": locations}))


def listed(number: int) -> tuple[Reply, Location]:
    """What was last asked, and the place with this number."""
    try:
        saved = json.loads(_last_listing_file().read_bytes())
        asked, locations = saved["asked"], [Location(*location) for location in saved["locations"]]
    except (OSError, ValueError, TypeError, KeyError):
        asked, locations = {}, []
    if number > len(locations):
        cause = f"The last listing ends at number {len(locations)}." if locations else "Nothing has been listed yet."
        raise DropdeskError(cause, "Run `dropdesk search` or `dropdesk ask`, and give a number that it shows.")
    return asked, locations[number - 1]


def _last_listing_file() -> Path:
    """Not in the desk's database: the numbers are those that this user last saw, not those of another door."""
    return cache_folder() / "listings" / f"{hashlib.sha256(os.fsencode(open_desk().path)).hexdigest()[:20]}.json"

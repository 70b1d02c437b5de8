"""Files within a file, as an e-mail's attachments and an archive's members are. Each is read like a file of its own."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from ...core.errors import FileFault, Unfinished
from ...core.source import Source
from ...text.document import Document, Locator, TextBuilder

T = TypeVar("T")
ReadEmbedded = Callable[[str, bytes, bool, Source], Document]
"""Takes a name, the content, whether that is known to be text, and the outer file."""

MAX_WARNINGS = 20
STEP_SHARE = 0.05
"""Of the time limit. A step that has taken so long begins no further file, so that each has nearly all of it."""
_WITHIN = ("page", "page_label", "sheet_name", "start_row", "end_row", "start_line", "end_line", "cell")
_WITHIN += ("mail", "sender", "date")


def read_each(files: Sequence[T], source: Source, read: Callable[[T, Source], Document]) -> list[Document | FileFault]:
    """What is done is carried from one step to the next, so that no file is read twice."""
    done, carried = source.carried or ([], None)
    outcomes: list[Document | FileFault] = list(done)
    step_ends = time.monotonic() + STEP_SHARE * source.options.limits.seconds_per_file
    for file in files[len(done) :]:
        # Files that lie deeper share one time limit, or files within files could keep a worker busy for ever.
        if not source.depth and len(outcomes) > len(done) and time.monotonic() > step_ends:
            raise Unfinished((outcomes, None), len(outcomes), len(files))
        try:
            outcomes.append(read(file, replace(source, carried=carried)))
        except FileFault as fault:
            if fault.passing:
                raise
            outcomes.append(fault)
        except Unfinished as step:
            raise Unfinished((outcomes, step.carried), step.done, step.total) from None
        carried = None
    return outcomes


def bounded(warnings: list[str]) -> list[str]:
    more = len(warnings) - MAX_WARNINGS
    return [*warnings[:MAX_WARNINGS], f"There are {more:,} more such warnings."] if more > 0 else warnings


def place_within(key: str, name: str, inner: Locator) -> Locator:
    """A `section` locator for a place in an embedded file. `key` says what that is: an `attachment` or a `member`."""
    deeper = inner["section"] if "mail" in inner else inner.get("attachment") or inner.get("member")
    path = f"{name} / {deeper}" if deeper else name
    within = {each: inner[each] for each in _WITHIN if each in inner}
    return {"section": f"attachment: {path}" if key == "attachment" else path, key: path, **within}


def add_embedded(builder: TextBuilder, document: Document, key: str, name: str, level: int) -> None:
    """Add an embedded file's blocks, below a heading of this level."""
    for block in document.blocks:
        place, depth = place_within(key, name, block.locator), block.level and block.level + level
        if key == "member" and document.date_origin != "modified":
            place.setdefault("date", document.source_date)
        builder.add(document.of(block), block.kind, "section", place, depth, block.columns, block.cells)

"""What the extractor returns."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, cast

from ...text.sentences import Span

Status = Literal["proposed", "decided", "superseded", "obsolete"]


class Reference(NamedTuple):
    """How one decision names another. Any part but the label may be empty."""

    label: str
    target: str = ""
    """A file's path or address, as written."""
    number: str = ""


@dataclass
class StatedStatus:
    """What a document says of a decision's status."""

    status: Status | None = None
    superseded_at: str | None = None
    successors: list[Reference] = field(default_factory=list)
    predecessors: list[Reference] = field(default_factory=list)
    is_menu: bool = False
    """A template's list of all statuses, with none picked."""


@dataclass
class Finding:
    statement: str
    at: int
    """Where the statement begins in the document's text."""
    extent: Span
    """All the text that belongs to the decision: a whole record, or the statement alone."""
    confidence: float
    title: str = ""
    context: str = ""
    type: str | None = None
    date: str | None = None
    stated: StatedStatus = field(default_factory=StatedStatus)
    is_record: bool = False
    number: str = ""
    has_rationale: bool = False


@dataclass
class Findings:
    decisions: list[Finding] = field(default_factory=list)
    gaps: set[str] = field(default_factory=set)
    """What a record or meeting note leaves out: context, evidence, rejected options, next actions."""
    warnings: list[str] = field(default_factory=list)


def status_of_group(found: re.Match[str] | None) -> Status | None:
    """For a pattern whose groups are named after the statuses."""
    return cast(Status, found.lastgroup) if found else None

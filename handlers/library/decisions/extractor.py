"""From a document to its decisions."""

import re
from bisect import bisect_right

from ...text.document import Document, Kind
from ...text.sentences import Span
from ...text.struck import document_in_force, struck_in
from .adr import find_records
from .adr_head import SourceDocument
from .findings import Finding, Findings
from .notes import Notes, has_attendees, is_meeting, is_paper
from .outline import Item, Role, outline
from .prefilter import may_hold_decisions
from .references import names_a_record

VERSION = "4"
"""Part of each document's stamp: raise it with any change that alters what is found."""

MAX_DECISIONS = 5000
MAX_CHARACTERS = 4_000_000
"""So that a huge export with a "status" column does not run into the time limit."""
_NEXT_ACTIONS = re.compile(
    r"\[ \]|☐|\b(?:action|to-?do|next steps?|follow[- ]up|aufgabe|nächste schritte|verantwortlich)"
)


def find_decisions(document: Document) -> Findings:
    document = document.body()
    findings, struck = Findings(), struck_in(document)
    document = document_in_force(document, [span for span in struck if not _is_title_of_record(document, span)])
    if not may_hold_decisions(document, MAX_CHARACTERS):
        return findings
    items = list(outline(document, document.blocks, MAX_CHARACTERS))
    source, in_meeting = SourceDocument(document, struck), is_meeting(document, items)
    for record, found in find_records(source, items, in_meeting):
        findings.decisions.append(found)
        if (found.stated.status or "decided") in ("proposed", "decided"):
            findings.gaps.update(record.gaps(found.statement))
    if in_meeting or not (findings.decisions or is_paper(items)):
        findings.decisions += _outside(findings.decisions, Notes(source, items, in_meeting), findings)
    if in_meeting and (has_attendees(items) or findings.decisions) and not _has_next_actions(document, items):
        findings.gaps.add("next actions")
    if findings.decisions and len(document.text) > MAX_CHARACTERS:
        findings.warnings.append(f"Decisions were sought only in its first {MAX_CHARACTERS:,} characters. Split it.")
    own_date = document.source_date if document.date_origin in ("front_matter", "stated") else None
    is_log = sum(found.is_record for found in findings.decisions) > 1
    for found in findings.decisions:
        found.date = found.date or document.block_at(found.at).locator.get("date", None if is_log else own_date)
    findings.decisions.sort(key=lambda found: found.at)
    return findings


def _is_title_of_record(document: Document, struck: Span) -> bool:
    """A record that was withdrawn by striking out its title is still the one that others name."""
    block = document.block_at(struck[0])
    title = document.of(block).strip("~")
    return block.kind is Kind.HEADING and (block.start, block.end) == struck and names_a_record(title)


def _has_next_actions(document: Document, items: list[Item]) -> bool:
    has_section = any(item.role is Role.ACTIONS for item in items)
    return has_section or bool(_NEXT_ACTIONS.search(document.text[:MAX_CHARACTERS].lower()))


def _outside(records: list[Finding], notes: Notes, findings: Findings) -> list[Finding]:
    """The decisions in the notes, each once: minutes often repeat theirs in a summary."""
    distinct: dict[tuple[str, str | None], Finding] = {}
    for found in notes.decisions():
        if len(distinct) == MAX_DECISIONS:
            findings.warnings.append(f"Only its first {MAX_DECISIONS:,} decisions are tracked. Split it to track all.")
            break
        before = bisect_right(records, found.at, key=lambda record: record.extent[0])
        if not before or records[before - 1].extent[1] <= found.at:
            distinct.setdefault((found.statement.lower().rstrip("."), found.date), found)
    return list(distinct.values())

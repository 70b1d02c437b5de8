"""Which date is a document's own."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Literal

from .dates import MAY_HOLD_DATE, Spelled, find_dates, parse_date
from .document import Document, Kind
from .name_dates import NamedDate, date_in_path

RECENT_DAYS = 90
_FRONT_MATTER_KEYS = (
    *("date", "updated", "last_updated", "last_modified", "modified", "lastmod"),
    *("datum", "stand", "published", "pubdate", "created"),
)
_LINES = 40
_LOG_HEADINGS = ("changelog", "change log", "revision history", "änderungshistorie", "änderungsverlauf")
_WEEKDAY = (
    r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"
    r"|montag|dienstag|mittwoch|donnerstag|freitag|samstag|sonntag|mo|di|mi|do|fr|sa|so)"
)
_LEAD_IN = rf"(?: (?:on|at|am|vom|den|der))?(?: {_WEEKDAY})?(?: (?:the|den|der))?"
_REVISED = (
    r"(?:last )?(?:updated?|modified|revised|reviewed|edited)|as of|revision date|date (?:updated|modified)|stand"
    r"|(?:zuletzt )?(?:aktualisiert|geändert|überarbeitet|bearbeitet)|letzte (?:änderung|aktualisierung)"
)
_ISSUED = (
    r"dated?|(?:first )?published(?: online)?|posted|issued|written|created|filed|sent|released|decided|accepted"
    r"|approved|adopted|held|(?:issue|publication|release|invoice|report|meeting|decision|document|order) date"
    r"|date (?:of (?:issue|publication|meeting|decision|report)|issued|published|created)"
    r"|(?:rechnungs|ausstellungs|erstellungs|veröffentlichungs|sitzungs|beleg|brief)?datum|erstellt|veröffentlicht"
    r"|verfasst|ausgestellt|gesendet|beschlossen"
)
# What comes before the date, in lower case and without punctuation. The first that fits gives its rank.
_LABELS = [re.compile(rf"(?:{label}){_LEAD_IN}") for label in (_REVISED, _ISSUED)]
_BY_LAYOUT, _IN_TITLE = 2, 3
"""The ranks after those of the labels."""
_BYLINE = re.compile(rf"(?:(?:posted|written|published) )?(?:by|von)(?: \w+){{1,4}}{_LEAD_IN}")
_OCCASION = re.compile(
    r"(?:\w+ ){0,4}(?:minutes|notes|meeting|agenda|memo|report|log|journal|standup|sync|retro|review|newsletter|version"
    rf"|\w*protokoll|\w*sitzung|\w*besprechung|\w*bericht|notizen|fassung|ausgabe)(?: \w+){{0,3}}?{_LEAD_IN}"
)
_BARE = re.compile(_LEAD_IN)
_PLACE = re.compile(rf"[A-ZÄÖÜ][\w.()/-]*(?: [\w.()/-]+){{0,3}}, (?:(?i:{_WEEKDAY}),? )?(?:den |am |im )?")
_OTHER_DATE = re.compile(
    r"\b(?:due|deadline|until|before|after|since|from|next|born|birth\w*|expir\w+|valid|start\w*|end\w*|available"
    r"|\w*frist|fällig\w*|bis|seit|ab|geb\w*|nächste\w*|gültig\w*|\w*beginn|\w*termin|eintritt\w*)\b"
)
_TIME = re.compile(r"[ ,T]*(?:at |um )?\d\d?[:.]\d\d[\d:.]*(?: ?(?:[AaPp][Mm]|Uhr|[A-Z]{1,4}\b|[+-]\d\d:?\d\d))*")
_RANGE = re.compile(r" ?(?:[-–—]|to|bis) ?(?:\d|present|now|today|heute|\w+\.? \d)", re.IGNORECASE)
_SEPARATOR = re.compile(r"[|·•;(]| [-–—] |[.,] ")
_NOT_WORD = re.compile(r"[\W_]+")


def assign_date(document: Document, in_force: Document, path: Path) -> None:
    """Front matter, else a date that the text states, else what the file tells. `in_force` lacks what is struck out."""
    if document.source_date and document.date_origin in ("front_matter", "stated"):
        return
    if found := _in_front_matter(in_force):
        document.source_date, document.date_origin = found, "front_matter"
    elif found := _stated(in_force):
        document.source_date, document.date_origin = found, "stated"
    else:
        found = parse_date(document.source_date)
        document.metadata_date = found if found and found > "1980-01-01" else None  # Not a clock that was never set.
        named = date_in_path(path.absolute())
        if named and not named.iso:
            _warn(document, named.written, is_ambiguous=True)
        document.source_date, document.date_origin = date_of_file(named, document.metadata_date, path.stat().st_mtime)


def date_of_file(
    named: NamedDate | None, metadata_date: str | None, mtime: float
) -> tuple[str | None, Literal["name", "metadata", "modified"] | None]:
    """For a document whose text has no date. A person chose the file's name, while any export renews its metadata."""
    if named and named.iso:
        is_vaguer = named.is_folders or (not named.has_day and (metadata_date or "")[:7] == named.iso[:7])
        if not (metadata_date and is_vaguer):
            return named.iso, "name"
    if metadata_date:
        return metadata_date, "metadata"
    try:
        return date.fromtimestamp(mtime).isoformat(), "modified"
    except (ValueError, OverflowError):
        return None, None


def presentable_date(source_date: str | None, origin: str | None) -> str | None:
    """A file's time can show that its content is old, but not that it is new: copying it is enough to renew that."""
    return None if source_date and origin == "modified" and age_days(source_date) <= RECENT_DAYS else source_date


def age_days(source_date: str) -> int:
    return (date.today() - date.fromisoformat(source_date[:10])).days


def _in_front_matter(document: Document) -> str | None:
    values = {re.sub("[ -]", "_", key): value for key, value in document.front_matter.items()}
    for key in _FRONT_MATTER_KEYS:
        if value := values.get(key):
            if found := parse_date(value):
                return found
            _warn(document, value[:40], any(find_dates(value[:200])))
    return None


def _stated(document: Document) -> str | None:
    best: tuple[int, Spelled, str] | None = None
    above = ""
    lines = list(islice(_opening_lines(document), _LINES))
    for number, (line, kind) in enumerate(lines):
        if MAY_HOLD_DATE.search(line):
            for found in find_dates(line):
                rank = _rank(line, found, kind, number, above)
                if rank is not None and (best is None or rank < best[0]):
                    best = rank, found, line
        above = line
    if best is None:
        return _first_logged(lines)
    _, found, line = best
    if found.iso is None:
        _warn(document, line[found.start : found.end], is_ambiguous=True)
    return found.iso


def _first_logged(lines: list[tuple[str, Kind]]) -> str | None:
    """The oldest entry of a change log near the top, as decision records have: when the record was written."""
    logged: list[str] = []
    in_log = False
    for line, kind in lines[1:]:
        if kind is Kind.HEADING:
            in_log = _words(line) in _LOG_HEADINGS
        elif in_log:
            logged += (found.iso for found in find_dates(line) if found.iso and not _words(line[: found.start]))
    return min(logged, default=None)


def _opening_lines(document: Document) -> Iterator[tuple[str, Kind]]:
    for block in document.blocks[: 2 * _LINES]:
        if block.kind not in (Kind.CODE, Kind.REFERENCE):
            for line in document.text[block.start : min(block.end, block.start + 4000)].split("\n"):
                yield " ".join(line[:400].split()), block.kind


def _rank(line: str, found: Spelled, kind: Kind, number: int, above: str) -> int | None:
    """How surely this is the document's date, 0 being surest; None if the text only mentions it."""
    before, after = line[: found.start], line[found.end :]
    if _RANGE.match(after):
        return None
    after = after[time.end() :] if (time := _TIME.match(after)) else after
    ends_line = not _words(after)
    ends_field = ends_line or bool(re.match(r"[*_]* ?(?:[|·•;:)(\]]|[-–—] |,? ?by |,? ?von |[.,] [A-Z])", after))
    lead = _words(before)
    field = _words(_SEPARATOR.split(before.rstrip("|:*_ "))[-1])
    if not lead and ends_line and len(above) < 40:
        field = _words(above)  # A label on the line above, as a heading or in a form.
        if _OTHER_DATE.search(field):
            return None
    if (rank := _label_rank(before, lead, field, stands_apart=ends_field and len(line) < 120)) is not None:
        return rank
    if kind in (Kind.TABLE_ROW, Kind.TABLE_HEADER, Kind.LIST_ITEM) or len(line) > 120 or _OTHER_DATE.search(lead):
        return None
    ends_sentence_above = len(above) >= 40 and re.search(r"[a-z,:]$", above)
    is_alone = ends_line and _BARE.fullmatch(f" {lead}" if lead else "") and not ends_sentence_above
    if is_alone and (found.has_day or number < 8):
        return _BY_LAYOUT
    is_dateline = ends_line and not after.startswith(".") and _PLACE.fullmatch(before.lstrip("*_"))
    ends_byline = number < 12 and ends_field and (_BYLINE.fullmatch(lead) or _BYLINE.fullmatch(field))
    opens_byline = number < 8 and not lead and re.match(r"[*_]* ?(?:[|·•] |by |von )", after)
    if found.has_day and (is_dateline or ends_byline or opens_byline):
        return _BY_LAYOUT
    is_title = number < 3 and (kind is Kind.HEADING or not line.endswith("."))
    opens_heading = found.has_day and not lead and kind is Kind.HEADING
    return _IN_TITLE if is_title and (opens_heading or (ends_field and _OCCASION.fullmatch(lead))) else None


def _label_rank(before: str, lead: str, field: str, stands_apart: bool) -> int | None:
    """`lead` has the words of all that comes before the date, and `field` those since the last separator."""
    is_labelled = stands_apart or before.rstrip("*_ ").endswith(":")
    run_together = re.search(r"\d ([A-Z][a-z]+): ?$", before[-60:])  # as the columns of a form do: "Invoice 17 Date: "
    for rank, label in enumerate(_LABELS):
        if is_labelled and (label.fullmatch(lead) or label.fullmatch(field)):
            return rank
        if run_together and label.fullmatch(run_together[1].lower()):
            return rank
    return None


def _words(text: str) -> str:
    return _NOT_WORD.sub(" ", text).strip().lower()


def _warn(document: Document, value: str, is_ambiguous: bool) -> None:
    why = "could have its day or its month first" if is_ambiguous else "is not understood"
    document.warnings.append(f'The date "{value}" {why}, so it was not used. Write it as YYYY-MM-DD.')

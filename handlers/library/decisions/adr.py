"""Decision records: a file that is one (Nygard, MADR, a Y-statement), or a log with one under each heading."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from ...text.struck import within
from .adr_date import date_of
from .adr_head import BODY, Candidate, SourceDocument
from .adr_statement import CONFIDENCE, DECIDING, Y_STATEMENT, condensed, statement_of, y_statement
from .adr_status import stated_status
from .decision_text import excerpt, gives_reason, is_placeholder
from .findings import Finding, StatedStatus
from .outline import Item, Role, words_of
from .references import NUMBERED_ADR, is_record_title, names_a_record, number_in

_UNDECIDED = re.compile(r"\W*(?:tb[dac]|todo|to be (?:decided|determined)|pending|none yet|(?:noch )?offen)\W*", re.I)
_TEMPLATE_TITLE = re.compile(
    r"\bADR\W{0,2}(?:[NX]{3,4}|\{)|^\W*(?:ADR )?template\W*$|^[{\[<]short title", re.IGNORECASE
)


class Record(Candidate):
    """Judges whether the candidate is a record, and gathers what it says."""

    @cached_property
    def stated(self) -> StatedStatus:
        return stated_status(self)

    def found(self, in_meeting: bool) -> Finding | None:
        # The least that `_is_record` asks for, which spares most notes the rest.
        if not (names_a_record(self.title) or self.roles_with_fields & {*DECIDING, Role.STATUS} or y_statement(self)):
            return None
        start, paragraphs, confidence = statement_of(self)
        if not self._is_record(confidence, in_meeting):
            return None
        statement = condensed(paragraphs)
        if self.source.struck and self.stated.status in (None, "decided") and self._is_struck_out():
            self.stated.status = "superseded"
        if _UNDECIDED.fullmatch(statement) or not statement:
            self.stated.status, statement = self.stated.status or "proposed", excerpt([self.title])
        if not statement or self._is_template(statement):
            return None
        if confidence < CONFIDENCE and Role.PROPOSAL in self.roles:
            self.stated.status = self.stated.status or "proposed"
        text, last = self.source.document.text, self.items[-1]
        names = (self.title, *(self.front_matter.get(key, "") for key in ("id", "number", "adr")))
        return Finding(
            statement,
            start,
            (0, len(text)) if self.is_whole else (self.items[0].start, last.end),
            confidence,
            title=self.title,
            context=excerpt(self._texts(Role.CONTEXT), 80),
            type="architecture",
            date=date_of(self),
            stated=self.stated,
            is_record=True,
            number=next(filter(None, map(number_in, names)), ""),
            has_rationale=bool(self.roles & {Role.RATIONALE, Role.CONTEXT}) or gives_reason(statement),
        )

    def gaps(self, statement: str) -> Iterator[str]:
        if Y_STATEMENT.search(words_of(statement)):
            return
        prose = " ".join(item.text for item in self.items[:500]).lower()
        if Role.CONTEXT not in self.roles:
            yield "context"
        if not (self.roles & {Role.RATIONALE, Role.CONSEQUENCES} or gives_reason(prose)):
            yield "evidence"
        if Role.OPTIONS not in self.roles and not re.search(r"alternativ|option|instead of|rather than|statt ", prose):
            yield "rejected options"

    def _is_struck_out(self) -> bool:
        """Whether its title is, or all that stood under "Decision"."""
        struck, items = self.source.struck, self.items
        if items[0].level and (items[0].start, items[0].end) in struck:
            return True
        ends = [*(item.start for item in items[1:]), len(self.source.document.text)]
        return any(
            item.role is Role.DECISION and not (item.value or self.under(index)) and within(struck, item.start, end)
            for index, (item, end) in enumerate(zip(items, ends, strict=True))
        )

    def _is_record(self, confidence: float, in_meeting: bool) -> bool:
        named, has_status = is_record_title(self.title), bool(self.stated.status or self.stated.is_menu)
        parts = len(self.roles & {Role.CONTEXT, Role.OPTIONS, Role.CONSEQUENCES})
        deciding = [item for item in self.items if item.role in (Role.DECISION, Role.AGREED)]
        if named and (confidence == CONFIDENCE or has_status or (parts and number_in(self.title))):
            return True
        if self.is_whole and NUMBERED_ADR.match(self.title) and not deciding:
            # The shortest form is a title and a paragraph. A mail with such a subject only talks about a record.
            return len(self.items) > 1 and self.source.document.source_type != "email"
        if confidence < CONFIDENCE:
            return has_status and not in_meeting and self._stands_without_decision_section(parts)
        if in_meeting:
            return has_status and parts > 0 and len(deciding) == 1
        if len(deciding) > 1 and not any(item.level and not item.value for item in deciding):
            return False  # notes with several "Decision:" lines
        if any(item.level for item in deciding) or Role.CHOSEN in self.roles:
            return has_status or parts > 0 or (self.is_whole and bool(number_in(self.title)))
        return has_status or parts >= 2 or not (deciding or Role.DECISIONS in self.roles)

    def _stands_without_decision_section(self, parts: int) -> bool:
        """It needs a status under that name, and either an argument or a place in a series."""
        is_argued = parts + (Role.PROPOSAL in self.roles) >= 2
        is_numbered = number_in(self.title) or any(each.number for each in self.stated.successors)
        is_in_series = bool(is_numbered) or {Role.SUCCESSOR, Role.PREDECESSOR} <= self.roles
        return Role.STATUS in self.roles_with_fields and (is_argued or (is_in_series and self.is_whole))

    def _is_template(self, statement: str) -> bool:
        is_prompt = is_placeholder(statement) and not self.stated.status
        is_blank = self.stated.is_menu and not self.stated.status and statement.endswith("?")
        return bool(_TEMPLATE_TITLE.search(self.title) or is_prompt or is_blank)

    def _texts(self, role: Role) -> list[str]:
        """The text of the first section or field with this role."""
        for index, item in enumerate(self.items):
            if item.role is role:
                return [item.value, *(each.text for each in self.under(index) if not each.level)]
        return []


def find_records(source: SourceDocument, items: list[Item], in_meeting: bool) -> list[tuple[Record, Finding]]:
    whole = Record(source, items, is_whole=True)
    if not (is_record_title(whole.title) and number_in(whole.title)) or _title_count(items) > 1:
        for level in sorted({item.level for item in items if item.level}):
            if len(logged := _logged(source, items, level, in_meeting)) > 1:
                return logged
            if any(item.role is Role.DECISION and item.level == level and not item.value for item in items[1:]):
                break  # what lies deeper is a part of that decision
    found = whole.found(in_meeting)
    if found and not is_record_title(whole.title) and _title_count(items) == 1:  # a log that has just been begun
        level = next(item.level for item in items if item.level and is_record_title(item.text))
        if not any(item.role in BODY and 0 < item.level <= level and not item.value for item in items):
            return _logged(source, items, level, in_meeting) or [(whole, found)]
    return [(whole, found)] if found else []


def _title_count(items: list[Item]) -> int:
    """How many numbered records have a heading at the level of the first."""
    levels = [item.level for item in items if item.level and is_record_title(item.text) and number_in(item.text)]
    return levels.count(levels[0]) if levels else 0


def _logged(source: SourceDocument, items: list[Item], level: int, in_meeting: bool) -> list[tuple[Record, Finding]]:
    cuts = [index for index, item in enumerate(items) if 0 < item.level <= level]
    sections = [items[start:stop] for start, stop in pairwise([*cuts, len(items)]) if items[start].level == level]
    records = [
        Record(source, section, is_whole=False)
        for section in sections
        if (not section[0].role or section[0].value)
        and any(item.role in (Role.STATUS, Role.DECISION, Role.CHOSEN) for item in section[1:])
    ]
    return [(record, found) for record in records if (found := record.found(in_meeting))]

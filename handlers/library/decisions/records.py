"""Decision records: a file that is one (Nygard, MADR, a Y-statement), or a log with one under each heading."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, pairwise

from ...text import Document, Kind
from .banners import badges, is_about_the_record, noticed, title_tags
from .dating import Calendar
from .found import Found, Standing, Status
from .outline import TABLE, TYPED_LEVEL, Item, Role, cells, header_fields, role_of, section_end, words_of
from .references import NUMBERED_ADR, definitions, is_record_title, names_a_record, number_in, references
from .statuses import add_links, read_standing
from .wording import MOST_WORDS, excerpt, gives_reason, is_placeholder, readable

CONFIDENCE = 0.95
CONFIDENCE_WITHOUT_DECISION_SECTION = 0.8
_BODY = (Role.CONTEXT, Role.DECISION, Role.DECISIONS, Role.OPTIONS, Role.CONSEQUENCES, Role.PROPOSAL)
_DECIDING = (Role.DECISION, Role.DECISIONS, Role.CHOSEN)
_AFTER_STATEMENT = (Role.CONSEQUENCES, Role.STATUS, Role.CHANGELOG, Role.CONTEXT, Role.OPTIONS, Role.ACTIONS)
_Y_STATEMENT = re.compile(
    r"\bin the context of\b.{1,900}?\bfacing\b.{1,900}?\bwe (?:have )?(?:decided|chose)\b"
    r"|\bim (?:kontext|zusammenhang|rahmen)\b.{1,900}?\b(?:angesichts|konfrontiert)\b.{1,900}?\bentsch[ie]{2}den\b"
)
_COMMITMENT = re.compile(
    r"\b(?:we(?: have|'ve)? (?:will|shall|decided?|chose|chosen|agreed?|are going to|propose)|we'll|decision is"
    r"|chosen option|wir (?:werden|haben uns|entscheiden))\b",
    re.IGNORECASE,
)
_UNDECIDED = re.compile(r"\W*(?:tb[dac]|todo|to be (?:decided|determined)|pending|none yet|(?:noch )?offen)\W*", re.I)
_TEMPLATE_TITLE = re.compile(
    r"\bADR\W{0,2}(?:[NX]{3,4}|\{)|^\W*(?:ADR )?template\W*$|^[{\[<]short title", re.IGNORECASE
)
_NOT_WHOLLY = re.compile(r"\b(?:partial|partly|in part|teilweise|if a|optional|[nx]{3,4}\b)|^\W*[{<(]", re.IGNORECASE)
_LATER_STEP = re.compile(r"super[sc]|replace|amend|deprecat|ersetzt|abgelöst", re.IGNORECASE)
# Such a heading is too common to make a record, but holds the decision of one that has no section for it.
_DESIGN = re.compile(
    r"(?:\d+ )?(?:the )?(?:what|proposals|(?:(?:detailed|technical|solution) )?(?:design|approach)|specification"
    r"|implementation|ansatz|lösungsansatz|vorgehen|umsetzung)"
)
_DATED_ACT = re.compile(
    r"[\W_]*(?:decision (?:made|taken)|decided|accepted|approved|adopted|proposed|written|beschlossen|entschieden)\b",
    re.IGNORECASE,
)
_HEAD_ITEMS, _BANNER_ITEMS = 40, 12


class Record:
    """A stretch of a document that may be a decision record."""

    def __init__(self, source: "Source", items: list[Item], is_whole: bool) -> None:
        self.source, self.items, self.is_whole = source, items, is_whole
        self.roles = {item.role for item in items}
        front = source.document.front_matter if is_whole else {}
        self.fields = [(role, value) for name, value in front.items() if value and (role := role_of(name[:80]))]
        body = next(
            (i for i, item in enumerate(items) if i and item.role in _BODY and item.kind not in TABLE), len(items)
        )
        self.head = items[: min(body, _HEAD_ITEMS)]
        self.fields += [(item.role, item.value) for item in header_fields(self.head) if item.role]
        # From the text itself, since a picture written in HTML is no item.
        top, below = 0 if is_whole else items[0].start, items[len(self.head) : len(self.head) + 1]
        self.badges = list(badges(source.document.text[top : below[0].start if below else items[-1].end][:20_000]))
        self.title = self._title()

    def found(self, in_meeting: bool) -> Found | None:
        if not self._may_be_record():
            return None
        start, paragraphs, confidence = self._statement()
        if not self._is_record(confidence, in_meeting):
            return None
        statement = _condensed(paragraphs)
        if _UNDECIDED.fullmatch(statement) or not statement:
            self.standing.status, statement = self.standing.status or "proposed", excerpt([self.title])
        if not statement or self._is_template(statement):
            return None
        if confidence < CONFIDENCE and Role.PROPOSAL in self.roles:
            self.standing.status = self.standing.status or "proposed"
        text, last = self.source.document.text, self.items[-1]
        front = self.source.document.front_matter if self.is_whole else {}
        numbers = (number_in(name) for name in (self.title, *(front.get(key, "") for key in ("id", "number", "adr"))))
        return Found(
            statement,
            start,
            (0, len(text)) if self.is_whole else (self.items[0].start, last.end),
            confidence,
            title=self.title,
            context=excerpt(self._texts(Role.CONTEXT), 80),
            type="architecture",
            date=self._date(),
            standing=self.standing,
            is_record=True,
            number=next(filter(None, numbers), ""),
            has_rationale=bool(self.roles & {Role.RATIONALE, Role.CONTEXT}) or gives_reason(statement),
        )

    def gaps(self, statement: str) -> Iterator[str]:
        if _Y_STATEMENT.search(words_of(statement)):
            return
        prose = " ".join(item.text for item in self.items[:500]).lower()
        if Role.CONTEXT not in self.roles:
            yield "context"
        if not (self.roles & {Role.RATIONALE, Role.CONSEQUENCES} or gives_reason(prose)):
            yield "evidence"
        if Role.OPTIONS not in self.roles and not re.search(r"alternativ|option|instead of|rather than|statt ", prose):
            yield "rejected options"

    def _may_be_record(self) -> bool:
        """A quick look for the least that `_is_record` asks for, which spares most documents the rest."""
        roles = self.roles | {role for role, _ in self.fields}
        return bool(names_a_record(self.title) or roles & {*_DECIDING, Role.STATUS} or self._y_statement())

    def _is_record(self, confidence: float, in_meeting: bool) -> bool:
        named, has_status = is_record_title(self.title), bool(self.standing.status or self.standing.is_menu)
        parts = len(self.roles & {Role.CONTEXT, Role.OPTIONS, Role.CONSEQUENCES})
        deciding = [item for item in self.items if item.role in (Role.DECISION, Role.AGREED)]
        if named and (confidence == CONFIDENCE or has_status or (parts and number_in(self.title))):
            return True
        if self.is_whole and NUMBERED_ADR.match(self.title) and not deciding:
            # The shortest form is a title and a paragraph. A mail with such a subject only talks about a record.
            return len(self.items) > 1 and self.source.document.source_type != "email"
        if confidence < CONFIDENCE:
            is_in_series = number_in(self.title) or any(each.number for each in self.standing.successors)
            is_in_series = is_in_series or {Role.SUCCESSOR, Role.PREDECESSOR} <= self.roles
            is_argued = parts + (Role.PROPOSAL in self.roles) >= 2
            has_status &= Role.STATUS in self.roles or any(role is Role.STATUS for role, _ in self.fields)
            return has_status and bool(is_argued or (is_in_series and self.is_whole)) and not in_meeting
        if in_meeting:
            return has_status and parts > 0 and len(deciding) == 1
        if len(deciding) > 1 and not any(item.level and not item.value for item in deciding):
            return False  # notes with several "Decision:" lines
        if any(item.level for item in deciding) or Role.CHOSEN in self.roles:
            return has_status or parts > 0 or (self.is_whole and bool(number_in(self.title)))
        return has_status or parts >= 2 or not (deciding or Role.DECISIONS in self.roles)

    def _is_template(self, statement: str) -> bool:
        is_prompt = is_placeholder(statement) and not self.standing.status
        is_blank = self.standing.is_menu and not self.standing.status and statement.endswith("?")
        return bool(_TEMPLATE_TITLE.search(self.title) or is_prompt or is_blank)

    def _title(self) -> str:
        first = self.items[0]
        opening = first.text.partition("\n")[0] if not first.role or first.level else ""
        stated = next((item.value for item in self.head if item.role is Role.TITLE and item.value), "")
        own = self.source.document.title if self.is_whole else ""
        own = "" if role_of(own[:80]) and not is_record_title(own) else own
        opening = "" if first.role and not first.value and not is_record_title(opening) else opening
        titles = [readable(title)[:300] for title in (own, stated, opening) if title]
        return next(filter(is_record_title, titles), titles[0] if titles else "")

    def _under(self, index: int) -> list[Item]:
        return self.items[index + 1 : section_end(self.items, index)]

    def _texts(self, role: Role) -> list[str]:
        """The text of the first section or field with this role."""
        for index, item in enumerate(self.items):
            if item.role is role:
                return [item.value, *(each.text for each in self._under(index) if not each.level)]
        return []

    def _statement(self) -> tuple[int, list[str], float]:
        """Where it starts, its paragraphs, and how surely they are the decision."""
        deciding = self._openings(*_DECIDING)
        for index in deciding[:20]:
            if paragraphs := self._section(index):
                return paragraphs[0][0], [text for _, text in paragraphs], CONFIDENCE
        if y_statement := self._y_statement():
            return y_statement[0].start, [item.text for item in y_statement], CONFIDENCE
        others = self._openings(Role.OUTCOME, Role.AGREED, Role.PROPOSAL, Role.SUMMARY)
        others += [
            i for i, item in enumerate(self.items) if i and item.level and _DESIGN.fullmatch(words_of(item.text))
        ]
        for index in others[:20]:
            if paragraphs := self._section(index):
                return paragraphs[0][0], [text for _, text in paragraphs], CONFIDENCE_WITHOUT_DECISION_SECTION
        prose = list(self._plain_prose())
        prose = [item for item in prose if _COMMITMENT.search(item.text)] or [i for i in prose if i.text.count(" ") > 3]
        start = prose[0].start if prose else self.items[0].start
        return start, [] if deciding else [item.text for item in prose[:1]], CONFIDENCE if deciding else 0.7

    def _plain_prose(self) -> Iterator[Item]:
        """The paragraphs that are not about the record's own history."""
        within: Role | None = None
        for index, item in enumerate(self.items[1:], 1):
            within = item.role if item.level else within
            is_history = within is Role.CHANGELOG or (index < len(self.head) and noticed(item.text))
            if not (item.level or item.role or item.kind in TABLE or is_history):
                yield item

    def _openings(self, *roles: Role) -> list[int]:
        """Headings before fields, since a summary at the top may have a field of the same name; the title last."""

        def rank(index: int) -> tuple[bool, bool, int, int]:
            item = self.items[index]
            is_title = index == 0 and bool(item.level and item.value)
            return is_title, not item.level, item.level, roles.index(item.role or roles[0])

        return sorted((index for index, item in enumerate(self.items) if item.role in roles), key=rank)

    def _section(self, index: int) -> list[tuple[int, str]]:
        opening = self.items[index]
        found = [(opening.start, opening.value)] if readable(opening.value) else []
        if found and index == 0:
            return found
        stop = section_end(self.items, index)
        # MADR's "Chosen option:" is the content of its section, whichever way the heading is marked.
        if not found and stop < len(self.items) and self.items[stop].role in (Role.CHOSEN, Role.DECISION):
            stop = section_end(self.items, stop)
        for item in self.items[index + 1 : stop]:
            if item.role in _AFTER_STATEMENT and item.level and found and item.role is not Role.OPTIONS:
                break
            is_field = item.role in (Role.STATUS, Role.DATE, Role.OTHER) and len(item.value) < 40
            if not is_field and not (item.level and item.role and not item.value) and readable(item.text):
                found.append((item.start, " | ".join(cells(item.text)) if item.kind in TABLE else item.text))
        return found

    def _y_statement(self) -> list[Item]:
        for index, item in enumerate(self.items[:200]):
            if words_of(item.text[:40]).startswith(("in the context of", "im kontext", "im zusammenhang", "im rahmen")):
                clauses = [item]
                for following in self.items[index + 1 : index + 12]:  # it is often set out a clause a line
                    if clauses[-1].text.rstrip("*_ ").endswith(".") or following.level:
                        break
                    clauses.append(following)
                if _Y_STATEMENT.search(words_of(" ".join(clause.text[:2000] for clause in clauses))):
                    return clauses
        return []

    @cached_property
    def standing(self) -> Standing:
        defined = self.source.defined
        stated = (read_standing(lines, defined) for lines in islice(self._status_lines(), 10))
        standing = next((each for each in stated if each.status or each.is_menu or each.predecessors), Standing())
        labelled = [
            (item.role, item.value or " ".join(each.text for each in self._under(index)[:5] if item.level))
            for index, item in enumerate(self.items)
            if item.role in (Role.SUCCESSOR, Role.PREDECESSOR)
            # In the body, "Replaced by: …" is mostly said of something other than the record.
            and (index < len(self.head) or item.level or references(item.value, defined, by_title=False))
        ]
        for role, value in (*self.fields, *labelled):
            if role is Role.PREDECESSOR:
                add_links(standing, f"Supersedes {value}", defined)
            elif role is Role.SUCCESSOR and not _NOT_WHOLLY.search(value) and (named := references(value, defined)):
                standing.status = "superseded"
                standing.successors += named[:1]
        # A banner at the top, or a line among the links at the end.
        links = [
            each
            for index, item in enumerate(self.items)
            if item.role is Role.OTHER and item.level
            for each in self._under(index)[:20]
        ]
        told = {
            each.start
            for index, item in enumerate(self.head)
            if item.role is Role.STATUS and (item.level or not item.value)
            for each in self._under(index)
        }
        remarks = [item for item in self.items[len(self.head) :] if is_about_the_record(item.text)]
        for item in (*self.head, *links, *remarks):
            if item.role in (None, Role.OTHER) and not item.level and item.start not in told:
                add_links(standing, item.text, defined, in_prose=True)
        # Such a notice is mostly added later, by someone who leaves the status as it was.
        banners = [item for item in self.head[1:_BANNER_ITEMS] if not item.role and item.kind is not Kind.LIST_ITEM]
        notices: list[Status | None] = [noticed(item.text) for item in (*banners, *remarks) if not item.level]
        if standing.status != "superseded" and "obsolete" in notices:
            standing.status = "obsolete"
        for notice in notices:
            if not standing.status and notice != "decided":  # a page that says "Done" is not a record for it
                standing.status = notice
        standing.successors = list(dict.fromkeys(standing.successors))
        standing.predecessors = list(dict.fromkeys(standing.predecessors))
        return standing

    def _status_lines(self) -> Iterator[list[str]]:
        """Each place that may state the status, the surest first."""
        yield from ([value] for role, value in self.fields if role is Role.STATUS)
        levels = [item.level for item in self.items[1:] if item.level and item.role in _BODY]
        within: Item | None = None
        for index, item in enumerate(self.items):
            # Deep in the text, a status is that of an option, or an example.
            depth = item.level or (within.level if within else 0)
            is_own = index < len(self.head) or depth <= min(levels, default=TYPED_LEVEL) or depth == TYPED_LEVEL
            if item.role is Role.STATUS and is_own and (item.level or not within or within.role is not Role.OPTIONS):
                yield self._lines_of_status(index)
            within = item if item.level else within
        yield from ([value] for role, value in self.badges if role is Role.STATUS)
        yield title_tags(self.title)

    def _lines_of_status(self, index: int) -> list[str]:
        opening, text = self.items[index], self.source.document.text
        under = self._under(index) if opening.level or not opening.value else []
        if not under and not opening.value:  # "Status", then "Superseded by: …" or "Proposed: …" as a field
            under = [item for item in self.items[index + 1 : index + 2] if not item.level]
        ticked = [item for item in under if "[ ]" not in text[item.start : item.start + 8]]
        pieces = [opening.value, *(item.text for item in ticked if item.role is not Role.SUCCESSOR)]
        # A line break within a paragraph parts two entries, unless it falls within a sentence.
        return [line for piece in pieces for line in re.split(r"(?<!\bby)(?<!durch)\n(?=\s*[A-Z\d*])", piece) if line]

    def _date(self) -> str | None:
        calendar = self.source.calendar
        # In a status, only the dates up to the acceptance are the decision's own.
        steps = [_LATER_STEP.split(line) for line in self._lines_with(Role.STATUS)]
        own = [before for before, *later in steps if not later or re.search(r"[^\W\d]{4}", before)]
        dates = (
            *map(calendar.first, self._lines_with(Role.DATE) + self._lines_with(Role.CREATED)),
            calendar.oldest(self._lines_with(Role.CHANGELOG)),
            calendar.oldest(own),
            *(calendar.first(item.text) for item in self.head if len(item.text) < 80 and _DATED_ACT.match(item.text)),
            calendar.oldest(self._revision_dates()),
            *map(calendar.first, self._lines_with(Role.UPDATED)),
            calendar.first(self.title),
        )
        return next(filter(None, dates), None)

    def _revision_dates(self) -> Iterator[str]:
        """The date column of a table at the top, which is a change log without a heading."""
        column = None
        for item in self.head:
            if item.kind is not Kind.TABLE_ROW:
                roles = [role_of(name[:80]) for name in cells(item.text)] if item.kind is Kind.TABLE_HEADER else []
                column = roles.index(Role.DATE) if Role.DATE in roles else None
            elif column is not None:
                yield from cells(item.text)[column : column + 1]

    def _lines_with(self, role: Role) -> list[str]:
        """Those of the fields, and of the first section or label, with this role."""
        # In front matter, `decided` holds a date.
        named = (role, Role.DECISION) if role is Role.CREATED else (role,)
        texts = [value for own, value in self.fields if own in named and (own is role or len(value) < 30)]
        for index, item in enumerate(self.items):
            if item.role is role and (item.level or index < len(self.head) or role in (Role.DATE, Role.STATUS)):
                texts += [item.value, *(each.text for each in self._under(index) if item.level or not item.value)]
                break
        texts += [value for own, value in self.badges if own is role]
        return [line for text in texts for line in text.split("\n")][:200]


class Source:
    """What all the records of one document share."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.calendar = Calendar(document)

    @cached_property
    def defined(self) -> dict[str, str]:
        return definitions(self.document)


def find_records(source: Source, items: list[Item], in_meeting: bool) -> list[tuple[Record, Found]]:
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
        if not any(item.role in _BODY and 0 < item.level <= level and not item.value for item in items):
            return _logged(source, items, level, in_meeting) or [(whole, found)]
    return [(whole, found)] if found else []


def _title_count(items: list[Item]) -> int:
    """How many numbered records have a heading at the level of the first."""
    levels = [item.level for item in items if item.level and is_record_title(item.text) and number_in(item.text)]
    return levels.count(levels[0]) if levels else 0


def _logged(source: Source, items: list[Item], level: int, in_meeting: bool) -> list[tuple[Record, Found]]:
    cuts = [index for index, item in enumerate(items) if 0 < item.level <= level]
    sections = [items[start:stop] for start, stop in pairwise([*cuts, len(items)]) if items[start].level == level]
    records = [
        Record(source, section, is_whole=False)
        for section in sections
        if (not section[0].role or section[0].value)
        and any(item.role in (Role.STATUS, Role.DECISION, Role.CHOSEN) for item in section[1:])
    ]
    return [(record, found) for record in records if (found := record.found(in_meeting))]


def _condensed(paragraphs: list[str]) -> str:
    """The opening of a section or, where that only leads up to the decision, its start and the decision."""
    opening = excerpt(paragraphs)
    if not _COMMITMENT.search(opening):
        shown = opening.count("\n")
        for index, paragraph in enumerate(paragraphs[shown:], shown):
            if index and _COMMITMENT.search(paragraph):
                lead = excerpt(paragraphs[:index], MOST_WORDS * 2 // 3)
                return f"{lead}\n{excerpt(paragraphs[index:], MOST_WORDS - len(lead.split()))}"
    return opening

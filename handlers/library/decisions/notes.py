"""Decisions in meeting notes, e-mails and other prose: under a heading, after a label, in a table or in a sentence."""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from ...text.document import Document, Kind
from ...text.readable import readable
from ...text.sentences import sentence_spans
from .adr_head import SourceDocument
from .cues import Genre, confidence_of, may_hold_cue
from .decision_text import MAX_WORDS, MIN_CHARACTERS, excerpt, gives_reason, is_placeholder, type_of
from .findings import Finding, StatedStatus
from .motions import Motion, Motions, Sentence
from .outline import TABLE, TYPED_LEVEL, Item, Role, cells, role_of, section_end, words_of
from .references import LINK, is_record_title, number_in
from .statuses import add_links, parse_status

_NONE = re.compile(
    r"(?:none|n a|nothing|no (?:\w+ )?decisions?|not yet|tb[dac]|to be (?:decided|made|determined)|pending|keine"
    r"|es wurden keine|kein beschluss|noch offen|steht noch aus)(?: \w+){0,5}"
)
_PUT_OFF = re.compile(r"(?:deferred|postponed|tabled|on hold|(?:wird )?vertagt|zurückgestellt)\b")
_INNER_LABEL = re.compile(
    r"(?:[.;!] |[–—→>-] |\()[*_]*(Decision|DECISION|Agreed|AGREED|Beschluss|Entscheidung)[*_]*:[*_]* "
)
_TAGGED = re.compile(r"[\[(]((?:status: )?[^\W\d]+(?: by [^()]{1,100})?)[\])]", re.IGNORECASE)
_MEETING = re.compile(
    r"\b(?:minutes|meeting|stand-?up|sync|retro(?:spective)?|kick-?off|weekly|1:1|jour fixe|niederschrift"
    r"|(?:ergebnis|sitzungs|besprechungs|beschluss)?protokoll|\w*sitzung|\w*besprechung|\w*versammlung|\w*treffen)\b",
    re.IGNORECASE,
)
_LABELS = {Role.DECISION: 0.90, Role.DECISIONS: 0.90, Role.CHOSEN: 0.85, Role.AGREED: 0.85}
_DETAILS = (Role.RATIONALE, Role.STATUS, Role.OTHER, Role.SUCCESSOR, Role.PREDECESSOR, Role.CONTEXT)
_HEADING_CONFIDENCE, _PROPOSAL_CONFIDENCE = 0.95, 0.60
_VOTE_CONFIDENCE = 0.80
_OUTCOME_WORDS = 30
_MAX_NOTES_LENGTH = 12_000


def is_meeting(document: Document, items: list[Item]) -> bool:
    if not (has_attendees(items) or has_meeting_title(document, items[0])):
        return False
    # A record may list who took part, or be about "state sync" or "weekly reports".
    sections = [item.role for item in items if item.level]
    has_record_sections = sections.count(Role.DECISION) == 1 and Role.CONTEXT in sections
    return not (has_record_sections or is_record_title(_title(document, items[0])) or is_paper(items))


def has_meeting_title(document: Document, first: Item) -> bool:
    return bool(_MEETING.search(" ".join([_title(document, first), *document.tags])))


def has_attendees(items: list[Item]) -> bool:
    return any(item.role is Role.ATTENDEES for item in items[:15])


def is_paper(items: list[Item]) -> bool:
    """In a paper, "we decided" and "we chose" describe a method."""
    parts = {"abstract", "introduction", "methods", "method", "results", "related work", "references", "bibliography"}
    parts |= {"materials and methods", "einleitung", "methodik", "literaturverzeichnis"}
    return len({words_of(item.text).lstrip("0123456789 ") for item in items if len(item.text) < 40} & parts) >= 3


def genre_of(document: Document, in_meeting: bool) -> Genre:
    if in_meeting:
        return Genre.MEETING
    is_short = len(document.text) <= _MAX_NOTES_LENGTH and document.source_type != "html"
    return Genre.NOTES if is_short or document.source_type == "email" else Genre.PROSE


def may_state_decision(text: str, genre: Genre) -> bool:
    """Whether a paragraph has a label within it, or a sentence with a cue."""
    if not may_hold_cue(text, genre):
        return False
    text = text.replace("\n", " ")
    sentences = (text[start:end] for start, end in sentence_spans(text))
    return bool(_INNER_LABEL.search(text)) or any(confidence_of(sentence, genre) for sentence in sentences)


class Notes:
    def __init__(self, source: SourceDocument, items: list[Item], in_meeting: bool) -> None:
        self._source, self._items, self._in_meeting = source, items, in_meeting
        self._genre = genre_of(source.document, in_meeting)
        self._headings: list[tuple[Item, str | None]] = []  # those above the item in hand, each with its date

    def decisions(self) -> Iterator[Finding]:
        motions = deque(sorted(Motions(self._items, self._in_meeting).find(), key=lambda each: each.subject[0].span))
        stated: list[Finding] = []
        voted: list[tuple[Motion, Finding]] = []
        index = 0
        while index < len(self._items):
            self._follow_headings(self._items[index])
            index, found = self._stated_at(index)
            stated += found
            while motions and motions[0].subject[0].item < index:  # here, since its headings give its date
                motion = motions.popleft()
                voted += [(motion, each) for each in self._moved(motion)]
        yield from sorted(_merged(stated, voted), key=lambda found: found.at)

    def _stated_at(self, index: int) -> tuple[int, list[Finding]]:
        """Where to read on, and what is stated from this item to there."""
        item = self._items[index]
        if item.kind is Kind.TABLE_HEADER or (item.kind in TABLE and not item.role and self._opens_table(index)):
            stop = self._end_of_table(index)
            if found := list(self._table(index, stop)):
                return stop, found
        if confidence := self._announces(item):
            stop = self._end_of_announcement(index)
            return stop, list(self._announced(index, stop, confidence))
        return index + 1, [] if item.level or item.kind is Kind.CAPTION else list(self._sentences(index))

    def _moved(self, motion: Motion) -> Iterator[Finding]:
        first, last = motion.subject[0], (motion.outcome or motion.subject)[-1]
        subject = [" ".join(each.text for each in same) for _, same in groupby(motion.subject, lambda each: each.item)]
        outcome = [] if last in motion.subject else [excerpt([last.text], _OUTCOME_WORDS)]
        texts = [*excerpt(subject, MAX_WORDS - _OUTCOME_WORDS).split("\n"), *outcome]
        confidence = _VOTE_CONFIDENCE if motion.status else _PROPOSAL_CONFIDENCE
        for found in self._found(first.item, last.item + 1, texts, confidence):
            found.at, found.extent = first.span[0], (first.span[0], last.span[1])
            found.stated.status = "superseded" if found.stated.status == "superseded" else motion.status or "proposed"
            yield found

    def _follow_headings(self, item: Item) -> None:
        """A running log has a date in each meeting's heading, or in a field below it."""
        if item.level:
            while self._headings and self._headings[-1][0].level >= item.level:
                self._headings.pop()
            self._headings.append((item, self._source.calendar.first(item.text) if _is_dated(item.text) else None))
        elif item.role is Role.DATE and (date := self._source.calendar.first(item.value)):
            self._headings[-1:] = [(self._headings[-1][0] if self._headings else item, date)]

    def _announces(self, item: Item) -> float:
        name = item.name
        if item.role is Role.OUTCOME and words_of(name) in ("resolved", "resolution"):
            return _LABELS[Role.DECISION] if self._in_meeting or name.isupper() else 0
        if item.role is Role.PROPOSAL:
            return _PROPOSAL_CONFIDENCE if self._in_meeting and item.value and not item.level else 0
        if item.role is None or item.role not in _LABELS:
            return 0
        if item.role is Role.AGREED and item.level and not self._in_meeting and ":" not in name:
            return 0
        if item.role is Role.DECISIONS and words_of(name).startswith("design") and not self._in_meeting:
            return 0  # a manual's chapter
        return _HEADING_CONFIDENCE if 0 < item.level < TYPED_LEVEL else _LABELS[item.role]

    def _end_of_announcement(self, index: int) -> int:
        opening, items = self._items[index], self._items
        if opening.value and not opening.value.rstrip("*_").endswith(":"):
            return index + 1
        stop = section_end(items, index)
        first = items[index + 1] if index + 1 < stop else None
        for position in range(index + 1, stop):
            item = items[position]
            if item.level or item.kind in TABLE or item.role in _LABELS:
                return position
            # Where nothing marks the end, a label governs one list or one paragraph.
            if not 0 < opening.level < TYPED_LEVEL and item is not first and item.kind is not Kind.LIST_ITEM:
                return position
        return stop

    def _announced(self, index: int, stop: int, confidence: float) -> Iterator[Finding]:
        opening, under = self._items[index], self._items[index + 1 : stop]
        listed = [item for item in under if item.kind is Kind.LIST_ITEM]
        is_led_in = bool(opening.value) or (bool(under) and under[0] not in listed[:1])
        if opening.role is not Role.DECISIONS and is_led_in:
            texts = [opening.value, *(item.text for item in under if not item.role)]
            yield from self._found(index if opening.value else index + 1, stop, texts, confidence, opening)
            return
        if opening.value and not under:
            yield from self._found(index, stop, [opening.value], confidence, opening)
        depth = min((item.indent for item in listed), default=0)
        starts = [
            position
            for position, item in enumerate(under, index + 1)
            if not item.role and (not listed or (item.kind is Kind.LIST_ITEM and item.indent <= depth + 1))
        ]
        for start, end in zip(starts, [*starts[1:], stop], strict=False):
            texts = [
                item.text
                for item in self._items[start:end]
                if not item.role and (item.kind is Kind.LIST_ITEM or not listed)
            ]
            yield from self._found(start, end, texts, confidence, opening)

    def _sentences(self, index: int) -> Iterator[Finding]:
        item = self._items[index]
        if ":" in item.text and (label := _INNER_LABEL.search(item.text)):
            role = role_of(label[1]) or Role.DECISION
            yield from self._found(
                index, index + 1, [item.text[label.end() :]], _LABELS[role], nearby=[item.text[: label.start() + 1]]
            )
            return
        text = item.text.replace("\n", " ")
        is_quoted = text.startswith(">")  # a reply repeats what was said before
        if is_quoted or not may_hold_cue(text, self._genre):
            return
        spans = sentence_spans(text)
        for number, (start, end) in enumerate(spans):
            sentence = text[start:end]
            if confidence := confidence_of(sentence, self._genre):
                stop = index + 1
                while sentence.endswith(":") and self._is_listed_under(stop, item):
                    stop += 1
                texts = [item.text[start:end], *(each.text for each in self._items[index + 1 : stop])]
                nearby = [text[slice(*span)] for span in spans[max(number - 2, 0) : number + 2] if span[0] != start]
                for found in self._found(index, stop, texts, confidence, nearby=nearby):
                    found.at = max(item.end - len(item.text) + start, item.start)
                    found.extent = found.at, found.at + end - start if stop == index + 1 else found.extent[1]
                    yield found

    def _is_listed_under(self, index: int, lead: Item) -> bool:
        item = self._items[index] if index < len(self._items) else None
        return bool(item and item.kind is Kind.LIST_ITEM and (lead.kind is not item.kind or item.indent > lead.indent))

    def _opens_table(self, index: int) -> bool:
        return not index or self._items[index - 1].kind not in TABLE

    def _end_of_table(self, index: int) -> int:
        rows = range(index + 1, len(self._items))
        return next((stop for stop in rows if self._items[stop].kind is not Kind.TABLE_ROW), len(self._items))

    def _table(self, index: int, stop: int) -> Iterator[Finding]:
        """A decision log has a column of decisions. German minutes mark their rows with a B or an E instead."""
        names = cells(self._items[index].text)
        roles = [role_of(name) for name in names]
        kind = next((n for n, name in enumerate(names) if words_of(name) in ("art", "typ", "type")), None)
        if Role.DECISION not in roles and Role.DECISIONS not in roles and (kind is None or not self._in_meeting):
            return
        for position in range(index + 1, stop):
            row = cells(self._items[position].text)
            values = dict(zip(roles, row, strict=False))
            statement = values.get(Role.DECISION) or values.get(Role.DECISIONS) or ""
            mark = row[kind] if kind is not None and kind < len(row) else ""
            if mark in ("B", "E", "D") or role_of(mark) is Role.DECISION:
                statement = statement or max(row, key=len)
            # An index of records, or a column of verdicts such as "not eligible".
            if LINK.match(row[0]) or LINK.fullmatch(statement) or len(statement.split()) < 3:
                continue
            for found in self._found(position, position + 1, [statement], _LABELS[Role.DECISION]):
                found.date = self._source.calendar.first(values.get(Role.DATE, "")) or found.date
                found.stated = parse_status([values.get(Role.STATUS, "")], self._source.defined)
                found.context = excerpt([values.get(Role.CONTEXT, ""), values.get(Role.RATIONALE, "")], 80)
                found.has_rationale = bool(found.context) or gives_reason(statement)
                found.number = number_in(row[0])
                yield found

    def _found(
        self,
        start: int,
        stop: int,
        texts: list[str],
        confidence: float,
        label: Item | None = None,
        nearby: Sequence[str] = (),
    ) -> Iterator[Finding]:
        """The decision that `texts` state in these items, if they state one."""
        statement = excerpt(texts)
        if statement.count("**") % 2:  # its partner went with the label
            statement = "".join(statement.rsplit("**", 1))
        if _says_nothing(statement):
            return
        following = takewhile(lambda item: item.role in _DETAILS, self._items[stop : stop + 5])
        fields = [*(item for item in self._items[start:stop] if item.role), *following]
        topic = next((each.text for each, _ in reversed(self._headings) if each.level and not each.role), "")
        above = [item for item in self._items[max(start - 1, 0) : start] if item.kind is Kind.PARAGRAPH]
        context = [topic, *(nearby or (item.text for item in above if item.role in (None, Role.CONTEXT)))]
        context += [item.text for item in fields if item.role in (Role.RATIONALE, Role.CONTEXT) and item.value]
        is_section = label and label.role is Role.DECISION and confidence == _HEADING_CONFIDENCE
        yield Finding(
            statement,
            self._items[start].start,
            (self._items[start].start, self._items[stop - 1].end),
            confidence,
            title=readable(topic)[:300],
            context=excerpt(context, 80),
            type="architecture" if is_section and not self._in_meeting else type_of(statement),
            date=next((date for _, date in reversed(self._headings) if date), None),
            stated=self._stated_status(statement, texts, fields, label),
            has_rationale=gives_reason(statement) or any(item.role is Role.RATIONALE for item in fields),
        )

    def _stated_status(self, statement: str, texts: list[str], fields: list[Item], label: Item | None) -> StatedStatus:
        name = label.name if label else ""
        lines = [item.value for item in fields if item.role is Role.STATUS]
        lines += [item.text for item in fields if item.role in (Role.SUCCESSOR, Role.PREDECESSOR)]
        tags = (
            _TAGGED.search(name),
            _TAGGED.match(statement),
            _TAGGED.fullmatch(statement[statement.rfind(" (") + 1 :].rstrip(".")),
        )
        stated = parse_status([*lines, *(tag[1] for tag in tags if tag)], self._source.defined)
        for text in texts[:10]:
            add_links(stated, text, self._source.defined, in_prose=True)
        if (label and label.role is Role.PROPOSAL) or "propos" in name.lower() or _PUT_OFF.match(words_of(statement)):
            stated.status = stated.status or "proposed"
        return stated


def _merged(stated: list[Finding], voted: list[tuple[Motion, Finding]]) -> list[Finding]:
    """A vote settles what a label or a cue has stated. Its result is no decision by itself."""
    stated.sort(key=lambda found: found.at)
    added: list[Finding] = []
    results: set[int] = set()

    def within(sentences: list[Sentence]) -> list[Finding]:
        start, end = sentences[0].span[0], sentences[-1].span[1]
        low, high = (bisect_left(stated, offset, key=lambda found: found.at) for offset in (start, end))
        return [found for found in stated[max(low - 1, 0) : high] if found.extent[1] > start]

    for motion, own in voted:
        same = within(motion.subject)
        if not same and motion.is_implied:  # a decision may be spelt out further on
            same = [found for found in within([motion.subject[0], motion.outcome[0]]) if found.confidence >= 0.75]
            same = [found for found in same if found not in within(motion.outcome)]
        results.update(id(found) for each in motion.outcome for found in within([each]) if found not in same)
        if not same:
            added.append(own)
        elif motion.status and same[0].stated.status != "superseded":
            same[0].stated.status, same[0].confidence = motion.status, max(same[0].confidence, _VOTE_CONFIDENCE)
    return [found for found in stated if id(found) not in results] + added


def _title(document: Document, first: Item) -> str:
    return document.title or first.text[:200].partition("\n")[0]


def _says_nothing(statement: str) -> bool:
    is_open = statement.endswith("?") or bool(_NONE.fullmatch(words_of(statement)))
    return len(statement) < MIN_CHARACTERS or is_open or is_placeholder(statement)


def _is_dated(heading: str) -> bool:
    """Whether a date in this heading would be the meeting's own, and not a deadline's."""
    return len(re.findall(r"[^\W\d]{4,}", heading)) <= 2 or bool(_MEETING.search(heading))

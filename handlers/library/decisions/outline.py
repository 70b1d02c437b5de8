"""A document as headings, labelled fields and prose, whether its format marks them or they are only typed."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import lru_cache

from ...text.dates import find_dates
from ...text.document import Block, Document, Kind

TYPED_LEVEL = 9
"""The level of a heading that is only a line by itself, as in plain text and many Word files."""
TABLE = (Kind.TABLE_HEADER, Kind.TABLE_ROW)


class Role(StrEnum):
    DECISION = auto()
    DECISIONS = auto()
    AGREED = auto()
    CHOSEN = auto()
    OUTCOME = auto()
    PROPOSAL = auto()
    SUMMARY = auto()
    STATUS = auto()
    SUCCESSOR = auto()
    PREDECESSOR = auto()
    DATE = auto()
    CREATED = auto()
    UPDATED = auto()
    CHANGELOG = auto()
    CONTEXT = auto()
    RATIONALE = auto()
    OPTIONS = auto()
    CONSEQUENCES = auto()
    ATTENDEES = auto()
    ACTIONS = auto()
    TITLE = auto()
    OTHER = auto()


_AND_MORE = r"(?: (?:and|und) .{1,40})?"
# Matched against a whole name in lower case, without punctuation. The first that fits counts.
_NAMES = {
    Role.DECISION: r"(?:(?:the|our|final|proposed|architecture|architectural|design|die|getroffene) )?"
    r"(?:decision(?: (?:outcome|made|taken|statement|summary|details?|proposal|rationale and outcome))?|decided"
    r"|decision (?:or )?(?:solution|resolution)"
    r"|entscheidung(?:sergebnis)?|ergebnis der entscheidung|entschieden|beschluss|beschluß|beschlussfassung"
    rf"|beschlossen)(?: (?:nr |no )?\d[\d ]*)?{_AND_MORE}|(?:context|status|solution|proposal) (?:and )?decision",
    Role.DECISIONS: r"(?:(?:key|main|final|design|getroffene|gefasste|wichtige) )?(?:decisions|decision s|agreements"
    rf"|resolutions|entscheidungen|beschlüsse|vereinbarungen|festlegungen)(?: made| taken| reached)?{_AND_MORE}"
    r"|what we (?:decided|agreed)",
    Role.AGREED: r"agreed|agreement|consensus|vereinbart|vereinbarung|festlegung|festgelegt|einigung",
    # A manual's "Accepted options" are those that a program takes.
    Role.CHOSEN: r"(?:the )?(?:chosen|selected|choosen|accepted(?! options)|adopted)"
    r" (?:option|solution|alternative|approach)s?"
    r"|(?:aus)?gewählte (?:option|lösung|alternative|variante)",
    Role.OUTCOME: r"outcome|resolution|resolved|conclusion|verdict|ergebnis|fazit",
    Role.PROPOSAL: r"proposal|proposed(?: (?:solution|design|approach|changes?))?|solution|recommendation|motion"
    r"|(?:the|our) (?:proposal|solution)|(?:recommended|preferred) (?:option|solution|approach)"
    r"|(?:beschluss|lösungs)?vorschlag|lösung|empfehlung|antrag",
    Role.SUMMARY: r"summary|abstract|tl dr|overview|zusammenfassung",
    Role.STATUS: r"(?:(?:current|decision|adr|document|aktueller) )?(?:status|state)(?: history)?|zustand"
    r"|entscheidungsstatus|status (?:and |und )?(?:date|datum)",
    Role.SUCCESSOR: r"(?:adr )?(?:super[sc]ee?ded|replaced|obsoleted) ?by|successor|(?:ersetzt|abgelöst) (?:durch|von)"
    r"|nachfolger",
    Role.PREDECESSOR: r"(?:adr )?super[sc]ee?des|replaces|obsoletes|ersetzt|löst ab|vorgänger",
    Role.DATE: r"(?:(?:decision|meeting|adr) )?date|date (?:of decision|decided|accepted|and time)|decided on"
    r"|date (?:approved|adopted|of approval)|(?:approval|acceptance|accepted|approved) date|.{1,20} entscheidungsdatum"
    r"|(?:entscheidungs|beschluss|sitzungs)?datum|(?:entschieden|beschlossen) am",
    Role.CREATED: r"created(?: on| at)?|creation date|date (?:created|proposed)|(?:start|proposal) date"
    r"|date (?:written|drafted|submitted|published)|(?:effective|proposed|created|original|submission) date|revdate"
    r"|erstellt(?: am)?|erfasst am|erstell(?:ungs)?datum",
    Role.UPDATED: r"(?:last )?(?:updated?|modified|revised)|stand|(?:zuletzt )?(?:geändert|aktualisiert)(?: am)?",
    Role.CHANGELOG: r"change ?log|(?:(?:revision|version|change|document) )?history|revisions"
    r"|(?:änderungs|versions)?(?:historie|verlauf)",
    Role.CONTEXT: r"(?:the )?(?:context|background|problem(?: statement| description)?|issue|motivation|kontext"
    rf"|hintergrund|problemstellung|fragestellung|ausgangslage|ausgangssituation|sachverhalt){_AND_MORE}",
    Role.RATIONALE: r"(?:decision )?(?:rationale?|drivers?|reasons?|reasoning|justification|criteria)|why|evidence"
    r"|arguments?|begründung|grund|gründe|warum|entscheidungs(?:treiber|kriterien|faktoren|gründe)",
    Role.OPTIONS: r"(?:(?:considered|rejected|other|possible|decision) )?(?:options|alternatives?)"
    r"(?: (?:considered|approaches|solutions|rejected))?|positions|pros and cons.{0,30}"
    r"|(?:(?:betrachtete|verworfene|geprüfte|erwogene) )?(?:optionen|alternativen|varianten)|vor und nachteile.{0,30}",
    Role.CONSEQUENCES: r"(?:(?:positive|negative|decision) )?(?:consequences?|implications|konsequenzen|folgen"
    rf"|auswirkungen){_AND_MORE}",
    Role.ATTENDEES: r"attendees|attendance|attending|participants|apologies|roll call|call to order"
    r"|(?:(?:board )?members |directors |trustees |councill?ors )?present|anwesend(?:e|heit)?"
    r"|teilnehmer(?: ?innen)?|teilnehmende|entschuldigt|protokollführ(?:ung|er|erin)",
    Role.ACTIONS: r"(?:next )?actions?(?: items?| points?)?|next steps?|to ?dos?|follow ups?|tasks|aufgaben?"
    r"|nächste schritte|maßnahmen|aktionen",
    Role.TITLE: r"title|titel|subject|betreff|topic|thema",
    Role.OTHER: r"deciders?|decision makers?|decided by|authors?|owners?|consulted|informed|approvers?|reviewers?"
    r"|tags|technical story|related.{0,20}|links|references|more information|confirmation|validation|see also|notes?"
    r"|discussion|agenda|open questions|next meeting|due|entscheider|autor(?:in|en)?|verantwortlich|diskussion"
    r"|abstimmung(?:sergebnis)?|vote|offene (?:punkte|fragen)|nächster termin|tagesordnung|frist",
}
_ROLE = re.compile("|".join(f"(?P<{role}>{pattern})" for role, pattern in _NAMES.items()))
_NUMBERING = re.compile(r"^(?:\d+ |[ivx]+ ){1,3}")
_ASIDE = re.compile(r"\([^()]{0,60}\)|\{#[^{}]{0,60}\}")
_WORD = re.compile(r"[^\W_]+")
_BULLET = re.compile(r"[ \t>]*(?:[-*+•◦▪‣·●○■–]|\d{1,3}[.)]|\(?[a-z]\))[ \t]+(?:(?:\[[ xX]\]|[☐☒]) )?")
_LABEL = re.compile(
    r"[\W_]{0,8}?(?:\[(?:!?)(?P<tag>\w[\w ]{2,20})\]:?|(?<!#)#(?P<hash>\w{4,20})\b:?"
    r"|(?P<name>[^\W_][^:\n|]{1,60}?)(?<! )"
    r"(?:[*_]*(?: (?=: ))?::?(?!//)|\.[*_]{2}|[*_]* (?:[-–—]|->|=>|→)(?= )))(?:[*_]+(?=\s|$))?[ \t]*"
)
_LABEL_MARK = re.compile(r"[:\[#*_\-–—=→]")  # one of these is in every label, and is much quicker to look for
_RUN_IN = re.compile(r"\*\*([\w ]{4,30})\*\* +(?=[A-Z])")
_BETWEEN_FIELDS = re.compile(
    r"(?: [·|•] |[ \t]{2,}|\t|<br ?/?>|[,;] | (?=\*\*))(?=[*_]{0,2}[A-ZÄÖÜ][\w -]{2,24}[*_]{0,2}:)"
)
_MARKED_HEADING = re.compile(r"(={1,6}|#{1,6}|h[1-6]\.) +(?=\S)")
_AGENDA_ITEM = re.compile(r"\s*(?:(?:Zu )?TOP|Tagesordnungspunkt|(?:Agenda i|I)tem) ?\d[^\n]{0,80}$")
_FIELD = re.compile(r"[*_]{0,2}\w[\w -]{1,30}[*_]{0,2}:")
_GOES_ON = re.compile(r"(?:[,:]|\b(?:by|durch|von|the|an?|to|of|and|for|de[mnrs]|die|das|und|für|auf))$")
_SHORT_LINE = 45
_MAX_NAME_LENGTH = 80
_STATUS_VALUES = ("proposed", "decided", "agreed", "resolved", "entschieden", "beschlossen", "vorschlag")
"""By themselves, these name no role."""
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_HTML_FIELD = re.compile(r"<tr\b[^<>]{0,200}>\s*<t[dh]\b(.{1,200}?)</t[dh]>\s*<td\b(.{1,600}?)</td>\s*</tr>", re.DOTALL)
_HTML_MARKUP = re.compile(r"^[^<>]*>|</?(?:b|strong|em|i|p|code)>")
_FIELD_ROLES = (Role.STATUS, Role.DATE, Role.CREATED, Role.UPDATED, Role.SUCCESSOR, Role.PREDECESSOR)


@dataclass(frozen=True, slots=True)
class Item:
    start: int
    end: int
    kind: Kind
    text: str
    """As written, without a list's marker."""
    level: int = 0
    """A heading's depth, and 0 for all else."""
    indent: int = 0
    role: Role | None = None
    value: str = ""
    """What follows the name that gave the role."""

    @property
    def name(self) -> str:
        return self.text[: len(self.text) - len(self.value)]


def words_of(text: str) -> str:
    return " ".join(_WORD.findall(text)).lower()


def role_of(name: str) -> Role | None:
    return _role_of(name[:_MAX_NAME_LENGTH])


@lru_cache(maxsize=4096)
def _role_of(name: str) -> Role | None:
    found = _ROLE.fullmatch(_NUMBERING.sub("", words_of(_ASIDE.sub("", name.replace("&", " and ")))))
    return Role(found.lastgroup) if found else None


def cells(row: str) -> list[str]:
    inner = row.strip()
    return [cell.strip() for cell in _CELL_BORDER.split(inner[1:].removesuffix("|") if inner[:1] == "|" else inner)]


def outline(document: Document, blocks: Iterable[Block], max_characters: int) -> Iterator[Item]:
    for block in blocks:
        if block.start >= max_characters:
            break
        if block.kind not in (Kind.CODE, Kind.REFERENCE, Kind.RUNNING_HEAD):
            yield from _items(document, block if block.end <= max_characters else block._replace(end=max_characters))


def section_end(items: list[Item], index: int) -> int:
    """Where the text under a heading or label ends."""
    opening = items[index]
    is_marked = 0 < opening.level < TYPED_LEVEL
    for stop in range(index + 1, len(items)):
        item = items[stop]
        if is_marked:
            ends = 0 < item.level <= opening.level
        else:
            is_sibling = opening.kind is item.kind is Kind.LIST_ITEM and item.indent <= opening.indent
            ends = item.level or item.role or is_sibling or (opening.kind in TABLE and bool(opening.value))
        if ends:
            return stop
    return len(items)


def header_fields(items: list[Item]) -> Iterator[Item]:
    """The fields of a table that has their names in one row and their values in the only other."""
    for index, header in enumerate(items[:-1]):
        row, is_last = items[index + 1], index + 2 == len(items) or items[index + 2].kind is not Kind.TABLE_ROW
        if header.kind in TABLE and row.kind is Kind.TABLE_ROW and is_last and not row.role and not header.role:
            for name, value in zip(cells(header.text), cells(row.text), strict=False):
                if (role := role_of(name)) in _FIELD_ROLES:
                    yield replace(row, role=role, value=value)


def _items(document: Document, block: Block) -> Iterator[Item]:
    text = document.of(block)
    if "<!--" in text:
        text = _COMMENT.sub(lambda comment: " " * len(comment[0]), text)
    if block.kind is Kind.HEADING:
        text = text.strip("~")  # a record's title keeps its words though it is struck out
        role, value = _split_label(text)
        yield Item(block.start, block.end, block.kind, text, max(block.level, 1), 0, role, value)
    elif block.kind in TABLE:
        name, *rest = [cell for cell in cells(text) if cell] or [""]
        is_field = len(rest) == 1 and role_of(rest[0]) not in (Role.DATE, Role.STATUS, Role.DECISION, Role.OTHER)
        role = role_of(name) if is_field and words_of(name) != "proposed" else None
        yield Item(block.start, block.end, block.kind, text, role=role, value=rest[0] if role else "")
    elif text.startswith("<table") and (fields := list(_html_fields(text, block))):
        yield from fields
    else:
        before = document.text[max(block.start - 40, 0) : block.start].rpartition("\n")[2]
        indent = 0 if before.strip() else len(before.expandtabs(4))
        for start, end in _parts(text):
            if part := text[start:end].strip():
                yield _prose(part, block, block.start + start, block.start + end, indent)


def _html_fields(table: str, block: Block) -> Iterator[Item]:
    """The rows of a table of names and values that is typed as HTML within Markdown."""
    for row in _HTML_FIELD.finditer(table):
        name, value = (_HTML_MARKUP.sub("", cell).strip() for cell in row.groups())
        if role := role_of(name):
            start, end = block.start + row.start(), block.start + row.end()
            yield Item(start, end, Kind.TABLE_ROW, f"| {name} | {value} |", role=role, value=value)


def _parts(text: str) -> Iterator[tuple[int, int]]:
    """A block, cut wherever a typed heading or a field begins or ends."""
    start = offset = 0
    above, after_heading, in_field = "", False, False
    for line in text.split("\n"):
        bullet = _BULLET.match(line)
        bare = line[bullet.end() if bullet else 0 :].strip()
        # A wrapped sentence may leave "decision." or "context" on a line of its own.
        role, value = _split_label(bare) if not bare[:1].islower() or ":" in bare[:30] or not offset else (None, "")
        is_heading = bool((role and not value) or _MARKED_HEADING.match(line) or _AGENDA_ITEM.match(line))
        ends_field = in_field and not bare[:1].islower() and (_is_unwrapped(above) or bool(_FIELD.match(bare)))
        if role or is_heading or after_heading or ends_field:
            yield start, offset
            start, in_field = offset, bool(role and value)
        if role and value:
            for gap in _BETWEEN_FIELDS.finditer(line, 0, 400):
                if gap.start() > len(line) - len(line.lstrip()) and _split_label(line[gap.end() :])[0]:
                    yield start, offset + gap.start()
                    start = offset + gap.end()
        above, after_heading = bare, is_heading
        offset += len(line) + 1
    yield start, len(text)


def _is_unwrapped(line: str) -> bool:
    return line.endswith((".", "!")) or (len(line) < _SHORT_LINE and not _GOES_ON.search(line))


def _prose(text: str, block: Block, start: int, end: int, indent: int) -> Item:
    if marked := _MARKED_HEADING.match(text):
        text, level = text[marked.end() :], int(marked[1][1]) if marked[1][0] == "h" else len(marked[1])
        return Item(start, end, Kind.HEADING, text, level, 0, *_split_label(text))
    bullet = _BULLET.match(text)
    text = text[bullet.end() :] if bullet else text
    role, value = _split_label(text)
    if role and not value and not (bullet and not bullet[0].strip()[0].isdigit()):
        return Item(start, end, Kind.HEADING, text, TYPED_LEVEL, 0, role)
    if not role and _AGENDA_ITEM.match(text):
        return Item(start, end, Kind.HEADING, text, TYPED_LEVEL - 1)
    kind = Kind.LIST_ITEM if bullet else block.kind
    # A paragraph within a list item is as deep as that item's children.
    return Item(start, end, kind, text, 0, indent + (kind is Kind.LIST_ITEM and not bullet and indent > 0), role, value)


def _is_date(text: str) -> bool:
    return len(text) < 30 and any(date.start < 3 and date.end > len(text) - 3 for date in find_dates(text))


def _split_label(text: str) -> tuple[Role | None, str]:
    """The role that a line's label gives it, and the rest of the line."""
    if (run_in := _RUN_IN.match(text)) and (role := role_of(run_in[1])):
        return role, text[run_in.end() :]
    label = _LABEL_MARK.search(text, 0, 75) and _LABEL.match(text)
    if label and (role := role_of(label["tag"] or label["hash"] or label["name"])):
        rest = text[label.end() :].strip()
        if role in (Role.DECISION, Role.PROPOSAL) and _is_date(rest):  # "Decided: 2024-03-05"
            return Role.DATE if role is Role.DECISION else Role.CREATED, rest
        if not (label["tag"] and rest[:1] in ("(", "[")):  # a link, as in a table of contents
            return role, rest
    if len(text) <= 70 and not text.endswith((".", "?", ",")) and "](" not in text and text[:1] != "(":
        role = role_of(text)
        if role and words_of(text) not in _STATUS_VALUES:
            return role, ""
    return None, ""

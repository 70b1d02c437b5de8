"""Jobs: each is a head (names, dates and a place, in any order) and what is said under it, or it is told in prose."""

import math
import re
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise, product
from statistics import fmean

from ...text.document import Kind
from ..common.content import Job
from ..common.labeller import Labeller, log_odds
from ..common.lines import Line
from ..common.periods import DURATION, MONTHS_ONLY, Period, find_period
from ..vocabulary.names import LEGAL_FORM, ORGANISATION_WORD, ROLE_WORD, has_legal_form
from ..vocabulary.places import is_place
from ..vocabulary.signs import FIRST_PERSON
from ..vocabulary.words import sentences_in
from .entries import LABEL, NAMED, STACK, Name, names_in, statements_in

MAX_NAMES = 8
MIN_SURE = 0.3
MIN_LEAD = 0.7
"""In log odds, of the employer over any other name in the head."""
_DOING = re.compile(
    r"(?:[A-Z][a-z]+ed|Built|Led|Ran|Wrote|Responsible|I|Ich|Verantwortlich|Zuständig) [a-z\d]"
    r"|[\w-]+(?:ung|ion|arbeit|pflege|bau)(?:,| und| von| de[rs]| eine[rs]| für| im| in)\b"
)
_FROM = re.compile(r"(?i)(?:from|start(?:ed| date)?|von|beginn):[ |]+(.+)")
_TO = re.compile(r"(?i)(?:to|until|end(?:ed| date)?|left|bis|ende):[ |]+(.+)")
_UNIT = re.compile(r"(?i)\b(?:dept\.?|ward|unit|team|branch|shift|depot)$|^(?:abt\.|abteilung|station|filiale|ward) ")
_CONNECTOR = re.compile(r"for|im|in|der|beim?|für|at|the|with")
_TELLS = re.compile(r"(?:Worked|Spent|Joined|Started|Before that|After that|Danach|Davor|Zuvor)\b.* [a-zäöü]+ .*\.$")
_WORD = r"(?:(?:St|Dr)\.|[A-ZÀ-Þ][\w&'’-]*)"
_FIRM = re.compile(
    r"\b(at|joined|bei|beim|for|with|to|by|im|in|zur|zum|für) (?:the |de[rm] |die |das )?(?:Firma )?"
    rf"((?!I\b){_WORD}(?: (?:(?:&|and|of|und|am|zur|zum) )?(?!I\b)(?:{LEGAL_FORM}|{_WORD})){{0,5}})"
)
_TOLD_ROLE = re.compile(
    r"\b(?:as|was|am|been|became|I['’]m)(?: now| currently)? (?:an? |the |their )?((?:[\w/'’-]+ ){0,4}?[\w/'’-]+)"
    r"(?= (?:at|for|with|in|on|from|since|until|and)\b|[,.]|$)"
    r"|\b(?:als|(?:war|bin) ich(?: dort| jetzt)?) ((?:[a-zäöü]+e[rn]? )?[A-ZÄÖÜ][\w/-]+(?: (?:für|de) [A-ZÄÖÜ]\w+)?)"
)


@dataclass
class _Entry:
    heads: list[list[Name]] = field(default_factory=list)
    """The names on each line."""
    period: Period | None = None
    dates_lead: bool = False
    body: list[str] = field(default_factory=list)

    @property
    def names(self) -> list[Name]:
        return [name for line in self.heads for name in line]


def jobs_in(lines: list[Line], labeller: Labeller) -> list[Job]:
    entries = _entries([part for line in _with_spans(lines) for part in _head_and_rest(line, labeller)], labeller)
    for before, entry in pairwise(entries):
        _take_back_employer(before, entry, labeller)
    for entry in entries:
        _take_apart(entry, labeller)
    # A CV sets its entries alike, so a name that is plain in one tells what stands in that place in the others.
    odds = [
        {
            (row, column): _odds(entry, row, column, labeller)
            for row, line in enumerate(entry.heads)
            for column in range(len(line))
        }
        for entry in entries
    ]
    jobs: list[Job] = []
    employer = None
    for entry, own in zip(entries, odds, strict=True):
        alike = [each for each, other in zip(odds, entries, strict=True) if len(other.heads) == len(entry.heads)]
        job = _job(entry, own, alike, labeller)
        is_placed = any(is_place(name.text) for name in entry.names)
        if not job.role and job.company and _firm_chance(job.company, labeller) < 0.2 and jobs and not is_placed:
            jobs[-1].highlights += entry.body  # a dated remark, which is kept among the rest
            continue
        # An employer that stands alone, with its total time, is that of the roles below it.
        if job.company and not job.role and not entry.body:
            jobs += [job] if entry.period else []
            employer = job
            continue
        if job.role and not job.company and employer:
            jobs = [other for other in jobs if other is not employer]
            job.company, job.period = employer.company, job.period or employer.period
            job.guessed = min(_role_chance(job.role, labeller), _firm_chance(job.company or "", labeller)) < MIN_SURE
        elif job.company:
            employer = None
        if job.role or job.company:
            jobs.append(job)
        elif jobs and not entry.period:
            jobs[-1].highlights += job.highlights
    return jobs


def told_job(sentence: str, labeller: Labeller) -> Job | None:
    """As in "Since 2019 I have worked as a joiner at Oakline"."""
    if not (FIRST_PERSON.search(sentence) or _TELLS.match(sentence)) or not (firms := list(_FIRM.finditer(sentence))):
        return None

    def weight(firm: re.Match[str]) -> float:
        is_date = find_period(sentence[firm.start(2) :][:20]) and MONTHS_ONLY.fullmatch(firm[2])
        bonus = (
            0.3 * (firm[1] in ("at", "joined", "bei", "beim")) - 0.2 * (" " not in firm[2]) - 0.3 * (firm[1] == "in")
        )
        return 0 if is_date or is_place(firm[2]) else _firm_chance(firm[2], labeller) + bonus

    firm, period = max(firms, key=weight), find_period(sentence)
    roles = (found[1] or found[2] for found in _TOLD_ROLE.finditer(sentence))
    role = next((each for each in roles if _role_chance(each, labeller) > 0.4), None)
    chances = labeller.chances("cv", sentence)
    is_work = (
        chances["job"]
        + 0.4 * bool(re.search(r"(?i)\bwork(?:ed|ing)?\b (?:at|for|as)|gearbeitet|arbeite ich|angestellt", sentence))
        + 0.3 * bool(role)
        + 0.2 * bool(period and period.is_range)
    )
    if weight(firm) < 0.3 or is_work < max(0.35, chances["education"], chances["certificate"], chances["other"]):
        return None
    return _dated(
        Job(company=firm[2], role=role, highlights=[sentence], guessed=not role or weight(firm) < 0.5), period
    )


def _dated(job: Job, period: Period | None) -> Job:
    if period:
        job.period, job.start, job.end, job.current = period.text, period.start, period.end, period.current
    return job


def _with_spans(lines: list[Line]) -> list[Line]:
    """A form gives the two dates on two lines."""
    joined: list[Line] = []
    for line in lines:
        if joined and (start := _FROM.fullmatch(joined[-1].text)) and (end := _TO.fullmatch(line.text)):
            joined[-1] = Line(f"{start[1]} – {end[1]}")
        else:
            joined.append(line)
    return joined


def _head_and_rest(line: Line, labeller: Labeller) -> list[Line]:
    """What was done may follow on the head's own line."""
    if not (period := find_period(line.text[:160])) or not (period.is_range or line.text.startswith(period.text)):
        return [line]
    end = line.text.index(period.text) + len(period.text)
    full_stops = list(accumulate(len(each) + 1 for each in sentences_in(line.text)))
    stops = [(stop - 1, stop) for stop in full_stops if stop > end]
    stops += [(end + stop.start(), end + stop.end()) for stop in re.finditer(r"[:;] | [–—|-] ", line.text[end:])]
    for stop, start in sorted(stops)[:6]:
        head, rest = line.text[:stop].rstrip("."), line.text[start:].strip()
        is_deed = rest.count(" ") > 2 and (start in full_stops or labeller.chance("cv", rest, "deed", "skill") > 0.6)
        if is_deed and head.count(" ") > period.text.count(" ") + 2:
            return [
                replace(line, text=head, kind=Kind.PARAGRAPH),
                *(Line(each, Kind.LIST_ITEM) for each in sentences_in(rest)),
            ]
    return [line]


def _take_back_employer(before: _Entry, entry: _Entry, labeller: Labeller) -> None:
    """An unknown name above a role that has no employer passes for the last line of the job before."""
    last = before.body[-1] if before.body else ""
    is_name = re.fullmatch(rf"{_WORD}(?: (?:& )?{_WORD}){{0,4}}", last) and _firm_chance(last, labeller) > 0.2
    if is_name and len(entry.names) == 1 and _has_role(entry.names, labeller):
        entry.heads.insert(0, [Name(before.body.pop(), "|")])


def _take_apart(entry: _Entry, labeller: Labeller) -> None:
    """A role and its employer may stand with nothing between them but a space or a small word."""
    names = [name for name in entry.names if not is_place(name.text)]
    if not (entry.period and names) or names[0].after == "at" or _has_role(names[1:], labeller):
        return
    has_firm = any(_firm_chance(name.text, labeller) > 0.4 or name.after == "at" for name in names[1:])
    words = names[0].text.split()
    options: list[tuple[float, str, str]] = []
    for cut in range(1, len(words) if len(words) <= 10 else 0):
        start = next((n for n in range(cut, len(words)) if not _CONNECTOR.fullmatch(words[n])), cut)
        left, right = " ".join(words[:cut]), " ".join(words[start:])
        is_cut = right[0].isupper() and words[cut - 1][0].isalpha() and not _CONNECTOR.fullmatch(words[cut - 1])
        if is_cut and (not has_firm or words[cut] in ("with", "for")):
            for role, firm in ((left, right), (right, left)):
                chance = labeller.chance("name", firm, "employer", "school")
                chance = max(chance, 0.7 * bool(ORGANISATION_WORD.match(firm)), 0.6 * (words[cut] == "with"))
                chance *= (1.3 if start > cut else 1) * (1 if " " in firm or start > cut else 0.5)
                is_plain = ROLE_WORD.search(role) or start > cut
                if is_plain and not ROLE_WORD.search(firm) and chance > 0.5 and (role is left or chance > 0.8):
                    options.append((chance * max(_role_chance(role, labeller), 0.5 * role.isupper()), left, right))
    chance, left, right = max(
        options, key=lambda each: each[0] + 0.3 * bool(ORGANISATION_WORD.match(each[2])), default=(0, "", "")
    )
    if chance > 0.3:
        row = next(row for row in entry.heads if names[0] in row)
        at = row.index(names[0])
        row[at : at + 1] = [Name(left, "|"), Name(right, "|")]


def _entries(lines: list[Line], labeller: Labeller) -> list[_Entry]:
    entries = [_Entry()]
    for index, line in enumerate(lines):
        entry, period = entries[-1], find_period(line.text)
        if MONTHS_ONLY.fullmatch(line.text):
            continue
        if DURATION.fullmatch(line.text):
            entries += [_Entry()] if len(entry.names) == 1 and not entry.period else []
            continue
        if is_place(line.text) and len(entry.names) >= 2 and not entry.body:
            entry.heads.append([Name(line.text)])
            continue
        if not _is_head(line, period, entry, lines[index + 1 : index + 4], labeller):
            entry.body += statements_in(line)
            continue
        names = names_in(line.text.replace(period.text, " | ") if period else line.text)
        told = [name for name in names[2:] if name.text.count(" ") > 5]
        names = [name for name in names if name not in told]
        if (
            len(names) == 1
            and not period
            and not _has_role(names, labeller)
            and labeller.chance("cv", line.text, "heading") > 0.8
        ):
            continue
        has_role, gives_role = (_has_role(each, labeller) for each in (entry.names, names))
        is_full = len(entry.names) >= 2 and has_role
        is_next = is_full and (
            line.is_heading or (entry.period and (gives_role or _dates_follow(lines[index + 1 :][:2])))
        )
        is_next = is_next or (
            NAMED.match(line.text) and names and names[0].after in [name.after for name in entry.names]
        )
        if (period and entry.period) or is_next or (names and entry.body):
            # Lines of names beyond the second belong to the dates that follow them.
            has_surplus = period and not entry.body and is_full and len(names) < 2 and not entry.dates_lead
            entry.heads, moved = (entry.heads[:2], entry.heads[2:]) if has_surplus else (entry.heads, [])
            entries.append(entry := _Entry(heads=moved))
        entry.dates_lead |= bool(period and not entry.heads and line.text.startswith(period.text))
        entry.heads += [names[:MAX_NAMES]] if names else []
        entry.period = entry.period or period
        entry.body += [name.text for name in told]
    return [entry for entry in entries if entry.heads or entry.body]


def _dates_follow(following: list[Line]) -> bool:
    """On a line of this head, and not as the opening of the next."""
    for line in following:
        if line.is_item or line.words > 14 or line.leads:
            return False
        if period := find_period(line.text):
            return not (line.text.startswith(period.text) and line.words > period.text.count(" ") + 3)
    return False


def _is_head(line: Line, period: Period | None, entry: _Entry, following: list[Line], labeller: Labeller) -> bool:
    text = line.text
    if line.is_heading or (NAMED.match(text) and (line.words < 9 or period)):
        return not LABEL.match(text)
    if LABEL.match(text) or STACK.match(text):
        return False
    if period and (text.startswith(period.text) or (period.is_range and line.words <= 24 and not _DOING.match(text))):
        return True
    if line.is_item:
        return not entry.heads or bool(
            period and line.words <= 14 and ROLE_WORD.search(text) and not _DOING.match(text)
        )
    if line.strong or is_place(text):
        return True
    if line.leads and entry.period and _dates_follow(following) and line.words <= 10:
        return True
    names = names_in(text)
    is_open = not entry.body and len(entry.heads) < 4
    has_role, has_firm = (
        _has_role(entry.names, labeller),
        any(_firm_chance(n.text, labeller) > 0.4 for n in entry.names),
    )
    gives_role, gives_firm = (
        _has_role(names[:1], labeller),
        any(_firm_chance(n.text, labeller) > 0.5 for n in names[:2]),
    )
    words = re.findall(r"\b[^\W\d_]{4,}", text)
    signs = (
        (3, not entry.heads),
        (2.5, is_open and (len(entry.names) < 2 or (gives_role and not has_role) or (gives_firm and not has_firm))),
        (2, is_open and not entry.period and _dates_follow(following)),
        (2, not is_open and not entry.dates_lead and _dates_follow(following[:2])),
        (-4, entry.body and following and following[0].leads),
        (1.5, line.leads),
        (1 if gives_role or is_open else -2, period),
        (4, gives_role and DURATION.search(text[-20:])),
        (1, all(word[0].isupper() for word in words) and not re.search(r" [a-zäöü]+ ", text)),
        (-3, entry.period and not line.leads and not _dates_follow(following[:2])),
        (2, is_open and entry.period and ((gives_role and not has_role) or (gives_firm and not has_firm))),
        (6, is_open and _has_form(names[:1]) and not _has_form(entry.names)),
        (-2, sum(word[0].islower() for word in words) > 2 or text[0].islower()),
        (-2, _DOING.match(text) and not ORGANISATION_WORD.search(text)),
        (-6, line.words > 14 or (line.words > 5 and re.search(r"(?<!\.\w)\.$", text) and not has_legal_form(text))),
    )
    chance = labeller.chance("cv", text, "job", "personal", "education")
    return 0.7 * log_odds(chance) + sum(weight for weight, holds in signs if holds) > 0


def _has_form(names: list[Name]) -> bool:
    """Whether one is a firm's name with its legal form, and no sentence that ends in one."""
    return any(has_legal_form(name.text) and not re.search(r" [a-zäöü]+ ", name.text) for name in names)


def _has_role(names: list[Name], labeller: Labeller) -> bool:
    return any(_role_chance(name.text, labeller) > 0.5 for name in names)


def _role_chance(name: str, labeller: Labeller) -> float:
    chance = labeller.chance("name", name, "role") + 0.5 * labeller.chance("name", name, "degree")
    chance = max(chance, labeller.chance("name", re.split(r",? (?:then|later|später|dann) ", name)[-1], "role"))
    is_listed = ROLE_WORD.search(name) and not ORGANISATION_WORD.search(name[-10:])
    return 0.02 if has_legal_form(name) or _is_trade(name) else max(chance, 0.55) if is_listed else chance


def _is_trade(name: str) -> bool:
    """A firm that is named after what its people are: "Hale Solicitors"."""
    last = name.rpartition(" ")[2]
    return last != name and bool(ROLE_WORD.search(last) and re.search(r"(?:ect|or|er|ist|ant|ian|ate)s$", last))


def _firm_chance(name: str, labeller: Labeller) -> float:
    """A school employs people too, and many a firm bears the name of its founder or its town."""
    chances = labeller.chances("name", name)
    if _UNIT.search(name) and not has_legal_form(name):
        return 0.2 * chances["employer"]
    if _is_trade(name) or (re.fullmatch(rf"{_WORD} & {_WORD}", name) and chances["unit"] + chances["role"] < 0.8):
        return max(chances["employer"], 0.6)
    named_after = 0.7 * chances["person"] + (0.4 if " " in name else 0.15) * chances["place"]
    if is_place(name) and not ORGANISATION_WORD.search(name):
        return 0
    return 1 if has_legal_form(name) else chances["employer"] + 0.9 * chances["school"] + named_after


def _odds(entry: _Entry, row: int, column: int, labeller: Labeller) -> tuple[float, float]:
    """That it is the role, and that it is the employer. A ward seldom begins a line, or has a town after it."""
    line, name = entry.heads[row], entry.heads[row][column]
    role, firm = (math.log(chance(name.text, labeller) + 0.02) for chance in (_role_chance, _firm_chance))
    first = 0.7 * (column == 0 or name.after == "|")
    is_firm = has_legal_form(name.text)
    firm += 0.7 * any(is_place(each.text) for each in line[column + 1 :][:1])
    # What follows the role is its unit, where a firm has a line to itself.
    others = (each for each in entry.heads if each is not line and not _has_role(each, labeller))
    firm -= 1.5 * (
        _has_role(line[:column], labeller) and any(_firm_chance(each[0].text, labeller) > 0.2 for each in others)
    )
    return role + first + 4 * (name.after == "role"), firm + first + 3 * (name.after == "at") + 2 * is_firm


def _job(
    entry: _Entry,
    own: dict[tuple[int, int], tuple[float, float]],
    alike: list[dict[tuple[int, int], tuple[float, float]]],
    labeller: Labeller,
) -> Job:
    names = {(row, column): entry.heads[row][column].text for row, column in own}

    def score(place: tuple[int, int] | None, kind: int) -> float:
        if place is None:
            return math.log(0.1)
        return 0.65 * own[place][kind] + 0.35 * fmean(each[place][kind] for each in alike if place in each)

    pairs = (pair for pair in product([*own, None], repeat=2) if pair[0] != pair[1] or not own)
    places = max(pairs, key=lambda pair: score(pair[0], 0) + score(pair[1], 1))
    role, company = (names[place] if place else None for place in places)
    rest = [name for place, name in names.items() if place not in places]
    said = [name for name in rest if name.count(" ") > 1 and labeller.chance("name", name, "other", "degree") > 0.6]
    is_sure = all(place and score(place, kind) > math.log(MIN_SURE) for kind, place in enumerate(places))
    rivals = (place for place in own if place not in places and not is_place(names[place]))
    is_close = any(score(place, 1) > score(places[1], 1) - MIN_LEAD for place in rivals)
    if company and not has_legal_form(company) and (is_close or any(map(has_legal_form, rest))):
        is_sure = False
    unit = ", ".join(name for name in rest if name not in said) or None
    job = Job(role=role, company=company, unit=unit, highlights=[*said, *entry.body], guessed=not is_sure)
    return _dated(job, entry.period)

"""A posting's title, place and kind of employment."""

import re
from collections.abc import Iterator

from ...contract.stored_documents import EmploymentType
from ..common.lines import Line
from ..vocabulary.names import (
    GENDER_MARK,
    LEGAL_FORM,
    ORGANISATION_WORD,
    ROLE_WORD,
    in_ordinary_case,
    without_gender_mark,
)
from ..vocabulary.places import (
    ANY_TOWN,
    BRITISH_TOWN,
    KNOWN_TOWN,
    PLACE,
    POSTCODE_TOWN,
    REMOTE,
    find_addresses,
    is_place,
)
from .cues import Part, part_of

_TITLE_LABEL = r"job ?title|position(?: title)?|role|stellentitel|stellenbezeichnung|stelle|vacancy|post"
_PLACE_LABEL = (
    r"(?:job |work |office |primary )?locations?|based in"
    r"|(?:arbeits|einsatz|dienst|stand|ausbildungs|beschäftigungs)orte?|ort|wo|base|duty station"
)
_TYPE_LABEL = (
    r"(?:job|employment|contract|position|work|time) ?(?:type|form)|hours|work(?:ing)? (?:hours|time|pattern|schedule)"
    r"|type|arbeitszeit|(?:anstellungs|beschäftigungs|vertrags)(?:art|umfang|verhältnis)|(?:stellen)?umfang|pensum"
)
_SLOGAN = re.compile(
    r"(?i)^(?:wir|we|we're|join|working at|become|werde|komm|jetzt|apply|bewirb|sign in|are you|du|sie|dear|hey|see|als"
    r"|zur|für|i|ich|our|unsere?)\b|[!?]$|\bjobs\b|^(?:stellen\w+|karriere\w*|careers?|job advert)$"
)
_ANNOUNCED = re.compile(
    r"(?i)^(?:(?:stellen(?:angebot|ausschreibung|anzeige)|ausschreibung|job(?: description| posting| offer)?|vacancy"
    r"|wanted|gesucht|(?:we(?:'re|’re| are)|now) hiring|wir suchen|job application for)\s*[:–-]\s*"
    r"|(?:wir suchen|we(?:'re|’re| are) (?:hiring|looking for)) (?:an? |(?:dich|sie) als )?"
    r"|eine?[*/:]?[nr]?(?:/eine?n?)? )"
)
_SOUGHT = re.compile(
    r"(?:seeking|looking for|hiring|searching for|recruiting|[Aa]s) (?:an?|our(?: new| next)?) (?:[a-z-]+,? ){0,3}"
    r"((?:[A-Z][\w+#./-]* ){0,5}[A-Z][\w+#/-]*)"
)
_SOUGHT_GERMAN = re.compile(
    r"(?:\beine?[*/:]?[nr]?|\bals) (?:[a-zäöü]+e[nr]? ){0,2}((?:[A-ZÄÖÜ][\w*:/-]* (?:(?:für|im|in der|/|und) )?){1,5})$"
)
_RANKED = re.compile(
    r"(?i)\b(?:senior|junior|lead|staff|principal|head of|chief) (?:[a-z-]+ ){0,2}?[a-z]+(?:er|or|ist|yst)\b"
)
_HOURS = re.compile(
    r"(?i)\b(\d\d)(?:[.,]\d)?[ -]?(?:stunden|std\.?|h|hours|hrs|(?=per ))[ -]?(?:pro |per |a |/ ?"
    r"|in der )?(?:woche|week)"
    r"|(?:wochenarbeitszeit|wöchentlichen? arbeitszeit)(?: von| beträgt|:)? (\d\d)\b|\b(\d\d)(?:,\d)? wochenstunden"
)
_WORKLOAD = re.compile(
    r"(?i),? \(?(?:\d\d ?%? ?[-–] ?)?\d\d0? ?%\)?$"
    r"| \((?=[^()]*(?:\d ?(?:std|stunden|hours|hrs|h|days)\b|befristet))[^()]*\)$"
    r"|(?:,| [|–—-]) [\d.,]+ (?:days|hours|hrs|tage|stunden|std)\b.{0,12}$"
)
_KINDS: dict[EmploymentType, str] = {
    "internship": r"praktik(?:um|ant)|\bintern(?:ship)?s?\b|co-op\b|praxissemester",
    "full-time": r"vollzeit|voll-? ?(?:und|oder|/) ?teilzeit|full[- ]?time|\b100 ?%(?! ?(?:remote|home|mobil))",
    "part-time": (
        r"teilzeit|part[- ]?time|halbtags|minijob|aushilfe|werkstud|studentische|working student|hilfskr[aä]ft"
    ),
    "contract": r"freiberuf|freelance|werkvertrag|contractor|fixed[- ]term|\bcontract\b|honorarbasis|temporary",
}
_IN_PROSE: dict[EmploymentType, str] = {
    "full-time": r"vollzeit(?:stelle|tätigkeit|position|beschäftigung)?\b|voll-? ?(?:und|oder|/) ?teilzeit"
    r"|full[- ]?time(?! employees)",
    "part-time": (
        r"\bin teilzeit|teilzeit(?:stelle|position|beschäftigung)\b"
        r"|part[- ]time,? (?:\w+ )?(?:position|role|job|post|basis)"
    ),
    "contract": (
        r"(?:freelance|fixed[- ]term|contract) (?:position|role|basis|contract|post)|freiberuflich|month contract"
    ),
}


def labelled(lines: list[Line], label: str) -> Iterator[str]:
    """What follows a label: after its colon, in the next cell, or on the next line."""
    pattern = re.compile(rf"(?:{label})(?:\s*:\s*(.*))?", re.IGNORECASE)
    for index, line in enumerate(lines):
        cells = re.split(r" [|·•] ", line.text) if len(line.text) < 300 else []
        for number, cell in enumerate(cells):
            if found := pattern.fullmatch(cell):
                following = [*cells[number + 1 :], *(later.text for later in lines[index + 1 : index + 2])]
                if value := found[1] or next(iter(following), ""):
                    yield value


def find_title(lines: list[Line], page_title: str, entries: set[str]) -> tuple[str | None, int]:
    """The title, and the number of the line on which it stands."""
    for value in labelled([line for line in lines[:60] if ":" in line.text or " | " in line.text], _TITLE_LABEL):
        if value.count(" ") < 10 and (ROLE_WORD.search(value) or GENDER_MARK.search(value)):
            return value, next((n for n, line in enumerate(lines) if value in line.text), 0)
    body = next((n for n, line in enumerate(lines) if line.text in entries), len(lines))
    scored = [
        (_score(text, line, page_title) - min(index, 60) / 40 - 2 * (index > body and _is_plain(line)), -index, text)
        for index, line in enumerate(lines[:400])
        if line.words <= 18 + 2 * len(line.cells[1:])
        and line.text not in entries
        and (text := _bare(_whole(lines, index)))
    ]
    score, place, text = max(scored, default=(0, 0, ""))
    named = _in_prose(lines)
    is_mere_headline = not ROLE_WORD.search(text) and not GENDER_MARK.search(text)
    if score >= 4 and not (is_mere_headline and named and GENDER_MARK.search(named[0])):
        return text, -place
    if named:
        return named
    page_title = _bare(re.split(r" [|–—-] | at | bei ", _bare(page_title))[0])
    if ROLE_WORD.search(page_title) and not _SLOGAN.search(page_title):
        return page_title, 0
    return (text, -place) if score >= 2.5 else (None, 0)


def split_title(title: str) -> tuple[str, str | None, str | None]:
    """A headline as the title, and the employer and the place if it names them too."""
    company = place = None
    for joint in re.finditer(r", | [|–—-] | in | \((?=[^()]*\)$)", title):
        rest = title[joint.end() :]
        rest = rest.removesuffix(")") if joint[0] == " (" else rest
        if is_place(rest):
            title, place = title[: joint.start()], rest
            break
    found = re.fullmatch(r"(.{4,}?) (?:at|bei|@) (?:der |dem )?([A-ZÄÖÜ].{1,60})", title)
    if found and ROLE_WORD.search(found[1]):
        title, company = found[1], found[2]
    hours = (
        r"(?i)(?: [|–—-]|,)? (?:in )?(?:voll-? ?(?:und|oder|/) ?)?(?:vollzeit|teilzeit|full[- ]time|part[- ]time)$"
        r"| (?:gesucht|wanted|needed)$"
    )
    title = _WORKLOAD.sub("", title)
    title = re.sub(r"^((?:[a-zäöü]+ )?[a-zäöü]+e[*:/_])n ", r"\1r ", title)  # after "wir suchen eine*n"
    return in_ordinary_case(re.sub(hours, "", title)).strip(" ,|–-:"), company, place


def other_titles(lines: list[Line], title: str, entries: set[str]) -> list[str]:
    """Further vacancies, which only a gender mark shows for certain."""
    own = without_gender_mark(title).casefold()
    marked = (
        line.text
        for line in lines
        if line.words < 9 and GENDER_MARK.search(line.text) and line.text not in entries and line.text[0].isupper()
    )
    others = [
        text
        for text in marked
        if (bare := without_gender_mark(text).casefold()) and own not in bare and bare not in own
    ]
    return list(dict.fromkeys(others))[:10]


def find_location(lines: list[Line], at: int, page_title: str) -> str | None:
    for value in labelled(lines, _PLACE_LABEL):
        if addresses := find_addresses(value):
            return addresses[0][2]
        if ORGANISATION_WORD.search(value):
            continue
        if value.count(" ") < 12 and (
            is_place(value) or re.match(rf"(?:\d{{4,5}} )?{ANY_TOWN}(?:$|[,/;]| \(| o[rd])", value)
        ):
            return re.sub(r"^\d{4,5} ", "", value)
    for line in [*lines[at : at + 9], *reversed(lines[max(at - 3, 0) : at])]:
        if line.words <= 16 and (place := _place_in(line.text)):
            return place
    for part in re.split(r" [|–—-] | in ", page_title)[1:]:
        if is_place(part):
            return part
    text = "\n".join(line.text for line in lines)
    # A town that no list has: it stands alone below the title, and elsewhere after "in" or a postcode.
    for cell in (cell for line in lines[at + 1 : at + 6] for cell in re.split(r" [|·•] ", line.text)):
        found = re.fullmatch(rf"(\d{{4,5}} )?({ANY_TOWN})", cell)
        is_town = found and (found[1] or re.search(rf"(?:\bin|\d{{4}}) {re.escape(cell)}\b", f"{page_title}\n{text}"))
        if found and is_town and not _kind(cell) and not re.search(r"(?i)anstellung|euro?$|stunden", cell):
            return found[2]
    cues = (
        rf"(?:Standort(?:en?)?|Dienstort|Arbeitsort|Einsatzort)(?: ist)?(?: in)? ({PLACE.pattern}|{ANY_TOWN})",
        r"(?:based|located|office|offices|team|position|role|on-?site|Büro\w*|Team|Sitz|Stelle|Filiale|Praxis"
        rf"|Werk) in ({PLACE.pattern})",
        rf"(?:[Ff]ür unser\w* [\w -]{{3,40}}|Sitz|Filiale|Niederlassung) in ({ANY_TOWN})",
        rf"(?:[Bb]etrieb|[Uu]nternehmen) (?:aus|in) ({ANY_TOWN})",
        rf"\b(?:in|In) ({KNOWN_TOWN})",
        rf"(?:is|are) (?:an? )?({REMOTE})\b|\b({REMOTE}) (?:position|role|job)",
    )
    for cue in cues:
        if found := re.search(cue, text):
            return found[1] or found[2]
    if addresses := find_addresses(text):
        return addresses[0][2]
    return found[1] if (found := POSTCODE_TOWN.search(text) or BRITISH_TOWN.search(text)) else None


def find_employment_type(
    lines: list[Line], at: int, headline: str, stated: EmploymentType | None, benefits: set[str]
) -> EmploymentType:
    by_title = _kind(headline)
    if by_title in ("internship", "part-time") or (by_title and not stated):
        return by_title
    if stated:
        return stated
    for value in labelled(lines, _TYPE_LABEL):
        if value.count(" ") < 12 and (kind := _kind(value) or _by_hours(value + " pro Woche")):
            return kind
    for line in lines[max(at - 3, 0) : at + 10]:
        is_own = line.text not in benefits and not (
            GENDER_MARK.search(line.text) and without_gender_mark(headline) not in line.text
        )
        kind = _kind(line.text) if line.words <= 10 and is_own else None
        if kind and (kind != "contract" or line.words <= 4):
            return kind
    prose = "\n".join(line.text for line in lines if line.text.rstrip(",;") not in benefits)
    for kind, pattern in _IN_PROSE.items():
        if re.search(pattern, prose, re.IGNORECASE):
            return kind
    # Among the benefits, part time is an option. Full time is named there only if that is what the job is.
    return _by_hours(prose) or (
        "full-time" if re.search(_IN_PROSE["full-time"], "\n".join(benefits), re.I) else "unknown"
    )


def _kind(text: str) -> EmploymentType | None:
    return next((kind for kind, pattern in _KINDS.items() if re.search(pattern, text, re.IGNORECASE)), None)


def _by_hours(text: str) -> EmploymentType | None:
    found = _HOURS.search(text)
    return None if not found else "full-time" if int(found[1] or found[2] or found[3]) >= 35 else "part-time"


def _place_in(text: str) -> str | None:
    text = re.sub(r"(?i)^(?:standorte?|locations?) ", "", text)
    if addresses := find_addresses(text):
        return addresses[0][2]
    for cell in [text, *re.split(r" [|·•–—-] ", text), *re.findall(r"\(([^()%]+)\)", text)]:
        if is_place(cell := cell.strip()):
            return in_ordinary_case(cell)
    # Pages set the employer and the place side by side, with nothing between them but style.
    found = re.search(rf"(?<![\w-])(?:{KNOWN_TOWN}|{REMOTE})", text)
    place = PLACE.match(text, found.start()) if found else None
    is_prose = text.endswith((".", "!", "?")) or re.search(LEGAL_FORM, text[found.start() if found else 0 :])
    return place[0] if place and not is_prose else None


def _whole(lines: list[Line], index: int) -> str:
    """A headline with the lines that it runs on to."""
    line = lines[index]
    text = next(filter(ROLE_WORD.search, line.cells[: 2 if len(line.cells) > 2 else 1]), line.cells[0])
    for later in lines[index + 1 : index + 3]:
        is_open = re.search(r"(?i)(?:[/&,–-]| (?:und|and|für|for|im|in|of|bereich|schwerpunkt))$", text)
        is_alike = line.page and later.is_heading and later.level == line.level and part_of(later.text) is Part.UNKNOWN
        is_alike = is_alike and text.isupper() and later.text.isupper()
        if later.words > 10 or not (is_open or is_alike or GENDER_MARK.match(later.text)):
            break
        text += " " + later.text
    return text


def _is_plain(line: Line) -> bool:
    return not (line.is_heading or line.strong or GENDER_MARK.search(line.text))


def _bare(text: str) -> str:
    return _ANNOUNCED.sub("", _ANNOUNCED.sub("", text)).strip(" :")


def _score(text: str, line: Line, page_title: str) -> float:
    bare = without_gender_mark(text).casefold()
    if len(bare) < 3 or re.search(r"@\w|https?:|www\.", text):
        return -9
    has_role, is_marked = bool(ROLE_WORD.search(text)), bool(GENDER_MARK.search(text))
    score = 4 * is_marked + 3 * has_role + (2 + (line.level == 1)) * line.is_heading + 2 * line.strong
    score += 2.5 * (bare in without_gender_mark(page_title).casefold()) + 1.5 * (
        has_role and _WORKLOAD.sub("", text).count(" ") < 6
    )
    score -= (
        6 * bool(_SLOGAN.search(text))
        + 4 * text.endswith(".")
        + 3 * (text.count(" ") >= 12)
        + 3 * (": " in text and not is_marked)
    )
    score -= 6 * (part_of(text) is not Part.UNKNOWN and not is_marked and (not has_role or line.text.endswith(":")))
    score -= 2 * (line.is_item and not is_marked) + 3 * bool(
        re.search(r"(?i)^(?:co-)?founder|recruit|talent|personalref", text) and line.level != 1
    )
    return score - 5 * bool(re.search(rf"\b{LEGAL_FORM}$", text) and not has_role) - 5 * is_place(text)


def _in_prose(lines: list[Line]) -> tuple[str, int] | None:
    for index, line in enumerate(lines[:80]):
        if (mark := GENDER_MARK.search(line.text)) and (
            found := _SOUGHT_GERMAN.search(line.text[: mark.start()][-150:])
        ):
            return found[1] + mark[0], index
        for found in _SOUGHT.finditer(line.text):
            if ROLE_WORD.search(found[1]):
                return found[1], index
        if (found := _RANKED.search(line.text)) and ROLE_WORD.search(found[0]):
            return found[0].title(), index
        sought = re.search(
            r"(?:seeking|looking for|hiring) an? ((?:[a-z-]+ ){0,3}?[a-z]+)(?= (?:to|who|for|with)\b|[.,])", line.text
        )
        if sought and ROLE_WORD.fullmatch(sought[1].rpartition(" ")[2]):
            return " ".join(sought[1].split()[-2:]).title(), index
    return None

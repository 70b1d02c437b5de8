"""Where a job is, its kind of employment, and its pay. `at` is the number of the title's line."""

import re

from ...contract.stored_documents import EmploymentType
from ..common.lines import Line, labelled, text_of
from ..vocabulary.names import (
    GENDER_MARK,
    LEGAL_FORM,
    ORGANISATION_WORD,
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

_PLACE_LABEL = (
    r"(?:job |work |office |primary )?locations?|based in"
    r"|(?:arbeits|einsatz|dienst|stand|ausbildungs|beschäftigungs)orte?|ort|wo|base|duty station"
)
_TYPE_LABEL = (
    r"(?:job|employment|contract|position|work|time) ?(?:type|form)|hours|work(?:ing)? (?:hours|time|pattern|schedule)"
    r"|type|arbeitszeit|(?:anstellungs|beschäftigungs|vertrags)(?:art|umfang|verhältnis)|(?:stellen)?umfang|pensum"
)
_HOURS = re.compile(
    r"(?i)\b(\d\d)(?:[.,]\d)?[ -]?(?:stunden|std\.?|h|hours|hrs|(?=per ))[ -]?(?:pro |per |a |/ ?"
    r"|in der )?(?:woche|week)"
    r"|(?:wochenarbeitszeit|wöchentlichen? arbeitszeit)(?: von| beträgt|:)? (\d\d)\b|\b(\d\d)(?:,\d)? wochenstunden"
)
_KINDS: dict[EmploymentType, str] = {
    "internship": r"praktik(?:um|ant)|\bintern(?:ship)?s?\b|co-op\b|praxissemester",
    "full-time": r"vollzeit|voll-? ?(?:und|oder|/) ?teilzeit|full[- ]?time|\b100 ?%(?! ?(?:remote|home|mobil))",
    "part-time": r"teilzeit|part[- ]?time|halbtags|minijob|aushilfe|werkstud|studentische|working student"
    r"|hilfskr[aä]ft",
    "contract": r"freiberuf|freelance|werkvertrag|contractor|fixed[- ]term|\bcontract\b|honorarbasis|temporary",
}
_IN_PROSE: dict[EmploymentType, str] = {
    "full-time": r"vollzeit(?:stelle|tätigkeit|position|beschäftigung)?\b|voll-? ?(?:und|oder|/) ?teilzeit"
    r"|full[- ]?time(?! employees)",
    "part-time": r"\bin teilzeit|teilzeit(?:stelle|position|beschäftigung)\b"
    r"|part[- ]time,? (?:\w+ )?(?:position|role|job|post|basis)",
    "contract": r"(?:freelance|fixed[- ]term|contract) (?:position|role|basis|contract|post)|freiberuflich"
    r"|month contract",
}
_CURRENCY = r"(?:(?:US|CA|AU|NZ|[AC])?[$£€]|EUR|Euro|CHF|USD|GBP)"
_FIGURE = r"\d(?:[\d.,'’]{0,9}\d)?(?:,-|[kK]\b)?"
_PER = (
    r"(?i: ?(?:gross|brutto|netto|(?:per|an?|pro|im|die|/) ?(?:hour|hr|h|annum|year|yr|month|week|day|mile|stunde"
    r"|std\.?"
    r"|monat|jahr)\b|p\.? ?[ah]\b\.?|hourly|annually|monatlich|jährlich|pro rata|DOE|OTE))"
)
_UP_TO = r"(?: ?[-–—] ?| (?:to|bis|and|und) )"
_MONEY = re.compile(
    rf"(?i:\b(?:up to|from|ab|bis zu) )?(?:{_CURRENCY} ?{_FIGURE}(?:{_PER}?{_UP_TO}{_CURRENCY}? ?{_FIGURE})?"
    rf"|(?<![\d.,]){_FIGURE}(?: ?{_CURRENCY})?(?:{_UP_TO}{_FIGURE})? ?{_CURRENCY})(?![\w]|[.,]\d)(?P<per>{_PER}{{0,3}})"
)
_SCALE = re.compile(
    r"(?:(?:Entgeltgruppe|EG|[ESP]) ?\d\d?[a-c]? )?(?:TV[öÖ]D|TV-[LHV]|AVR)(?:[- ](?:SuE|VKA|[BKP])\b)?"
    r"|(?:Entgelt|Besoldungs)gruppe [A-Z]? ?\d\d?[a-c]?|\bBand \d[a-d]?\b"
)
_PAY_WORD = re.compile(r"(?i)salary|\bpay|wage|\brate\b|basic|compensation|we offer|gehalt|lohn|vergüt|verdien|zahlen")
_NO_PAY = re.compile(
    r"(?i)bonus|sign.on|referral|relocation|allowance|budget|revenue|turnover|funding|raised|premium|voucher|stipend"
    r"|million|billion|reimburs|differential|prämie|zuschuss|zulage|umsatz|gutschein|mio\b|estimated|geschätzt"
)


def find_pay(lines: list[Line]) -> str | None:
    """As it is worded. A bonus, a budget or a turnover is no pay."""
    for line in lines:
        for found in _MONEY.finditer(line.text):
            before = re.split(r"[.,;!|+] | (?:plus|and|und) ", line.text[: found.start()])[-1][-40:]
            after = "" if found["per"] else re.split(r"[.,;!|+]| (?:plus|and|with|und) ", line.text[found.end() :])[0]
            is_pay = found["per"] or _PAY_WORD.search(f"{before} {after}") or line.words <= 10
            if is_pay and re.search("[1-9]", found[0]) and not _NO_PAY.search(f"{before} {after[:25]}"):
                return found[0].strip()
    return scale[0] if (scale := _SCALE.search(text_of(lines))) else None


def find_location(lines: list[Line], at: int, page_title: str) -> str | None:
    for value in labelled(lines, _PLACE_LABEL):
        if addresses := find_addresses(value):
            return addresses[0].town
        is_town = is_place(value) or re.match(rf"(?:\d{{4,5}} )?{ANY_TOWN}(?:$|[,/;]| \(| o[rd])", value)
        if is_town and value.count(" ") < 12 and not ORGANISATION_WORD.search(value):
            return re.sub(r"^\d{4,5} ", "", value)
    for line in [*lines[at : at + 9], *reversed(lines[max(at - 3, 0) : at])]:
        if line.words <= 16 and (place := _place_in(line.text)):
            return place
    if place := next(filter(is_place, re.split(r" [|–—-] | in ", page_title)[1:]), None):
        return place
    text = text_of(lines)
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
        return addresses[0].town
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
        is_other_job = GENDER_MARK.search(line.text) and without_gender_mark(headline) not in line.text
        kind = _kind(line.text) if line.words <= 10 and line.text not in benefits and not is_other_job else None
        if kind and (kind != "contract" or line.words <= 4):
            return kind
    prose = "\n".join(line.text for line in lines if line.text.rstrip(",;") not in benefits)
    # Among the benefits, part time is an option. Full time is named there only if that is what the job is.
    is_full_time = _kind("\n".join(benefits), _IN_PROSE) == "full-time"
    return _kind(prose, _IN_PROSE) or _by_hours(prose) or ("full-time" if is_full_time else "unknown")


def _kind(text: str, patterns: dict[EmploymentType, str] = _KINDS) -> EmploymentType | None:
    return next((kind for kind, pattern in patterns.items() if re.search(pattern, text, re.IGNORECASE)), None)


def _by_hours(text: str) -> EmploymentType | None:
    found = _HOURS.search(text)
    return None if not found else "full-time" if int(found[1] or found[2] or found[3]) >= 35 else "part-time"


def _place_in(text: str) -> str | None:
    text = re.sub(r"(?i)^(?:standorte?|locations?) ", "", text)
    if addresses := find_addresses(text):
        return addresses[0].town
    for cell in [text, *re.split(r" [|·•–—-] ", text), *re.findall(r"\(([^()%]+)\)", text)]:
        if is_place(cell := cell.strip()):
            return in_ordinary_case(cell)
    # Pages set the employer and the place side by side, with nothing between them but style.
    found = re.search(rf"(?<![\w-])(?:{KNOWN_TOWN}|{REMOTE})", text)
    place = PLACE.match(text, found.start()) if found else None
    is_prose = text.endswith((".", "!", "?")) or re.search(LEGAL_FORM, text[found.start() if found else 0 :])
    return place[0] if place and not is_prose else None

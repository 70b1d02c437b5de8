"""Who is hiring. Every sign gives a name some weight; with too little, the user is asked."""

import re
from collections import Counter
from collections.abc import Iterator

from ..common.labeller import Labeller
from ..common.lines import Line, labelled, text_of
from ..vocabulary.names import (
    GENDER_MARK,
    LEGAL_FORM,
    ORGANISATION_WORD,
    ROLE_WORD,
    has_legal_form,
    without_gender_mark,
)
from ..vocabulary.places import EMAIL, KNOWN_TOWN, REGION, STREET, URL, is_place, unmask
from .cues import Part, part_of

MIN_WEIGHT, MIN_LONE_WEIGHT, MIN_GUESS_WEIGHT, MIN_LEAD = 4, 2.5, 1.5, 0.75
MAX_GUESSES = 3
_LABEL = (
    r"company(?: name)?|employer|organi[sz]ation|hiring company|arbeitgeber(?:in)?|unternehmen|firma|einrichtung|school"
)
_BOARDS = re.compile(
    r"(?i)linkedin|indeed|stepstone|xing|monster|glassdoor|greenhouse|lever\b|workable|personio|smartrecruiters|workday"
    r"|ziprecruiter|jobware|kununu|ashby|agentur für arbeit|\bjobs?\b|stellen|\.(?:com|de|io|org|net)$(?<!\.NET)"
    r"|wellfound|totaljobs|cv-library|gumtree|craigslist|kleinanzeigen|facebook|^(?:reed|seek)$"
)
_AGENCY = re.compile(
    r"(?i)recruit|staffing|resourcing|personnel|\btalent|\bsearch\b|zeitarbeit|personal(?:dienst|service|berat|vermitt"
    r"|manage|partner|\b)"
)
_POSTER = re.compile(r" · \d+ ?(?:[hdm]|Std\.|Min\.)(?: ·)?$|^(?:Location|Standort)\b")
"""Who shared it on a social network, or where it is."""
_FOR_A_CLIENT = re.compile(
    r"(?i)\b(?:our|my) client\b(?! (?:base|list|portfolio|serv|group|relat|team))|(?:recruiting|working"
    r"|hiring) on behalf"
    r"|employment (?:agency|business)|(?:für|auftrag) (?:einen |eines )?unsere[nrs] (?:\w+ )?(?:kunden|mandanten"
    r"|auftraggeber)\b[^.]{0,120}suchen|unser (?:kunde|mandant|auftraggeber)\b|direktvermittlung"
    r"|arbeitnehmerüberlassung"
)
_WORD = r"(?:[A-ZÀ-ÞČŠŽ0-9][\w&+'’-]*(?:\.\w+)*|[a-z]+[A-Z]\w*)"
_NAME = rf"{_WORD}(?: (?:(?:&|\+|of|für|for|und|and|de|am|zum|zur|an der) )?{_WORD}){{0,5}}"
_WITH_FORM = re.compile(rf"(?<![\w.-])({_NAME}|[a-z][\w.-]{{2,20}}),? ({LEGAL_FORM})")
_ARTICLE = r"(?:(?:[Dd](?:ie|er|as|em)|[Tt]he) )?"
_SUBJECT = rf"(?:^|[.!] ){_ARTICLE}({_NAME})"
_SHORT_FORM = r"(?: \([^()]{2,20}\))?"
_SEEKS = (
    r"(?:is (?:\w+ly )?(?:seeking|looking|hiring|searching|recruiting)|seeks|(?:needs?|requires?)(?= an? )"
    r"|are (?:seeking|looking|hiring|recruiting)|sucht|braucht)"
)
_IS = r"(?:is (?:an?|the|one|on a|building)|ist (?:eine?[rs]?|d[eia][res]|seit|mit)|gehört|zählt|steht für|betreibt)"
_DOES = (
    r"(?:makes|builds|helps|provides|offers|develops|was founded|has (?:been|served)|serves|operates|versorg(?:t|en)"
    r"|fertigt|betreut|vertritt|entwickelt|bietet)"
)
_ABOUT = "(?:About|Über|Why|Warum|Life at|Working at|Arbeiten bei|Welcome to|Willkommen bei)"
_ABOUT_US = "(?i:who we are|about (?:us|the company)|über uns|wer wir sind|das sind wir):?"
_WE_AT = "(?:At|[Hh]ere at|Wir bei|Wir von|We at|We are|We're|We’re|Bei)"
_SIGNS = [
    (5, rf"\b[Ww]ir,? (?:sind )?{_ARTICLE}(?:{_NAME} der )?({_NAME}),"),
    (5, rf"\bsucht (?:die|der|das) ({_NAME}(?: \([A-Z]{{2,8}}\))?)"),
    (5, rf"(?<![\w-])({_NAME}),? {_SEEKS}\b"),
    (3, rf"{_SUBJECT}{_SHORT_FORM} {_IS}\b"),
    (2, rf"{_SUBJECT}(?: - [^.]{{5,80}}e\.V\.)?{_SHORT_FORM} {_DOES}\b"),
    (4, rf"^{_ABOUT} {_ARTICLE}({_NAME})[?:!]?$"),
    (3, rf"\b{_WE_AT} ({_NAME})(?=[,.]| we\b| our\b| you\b| [a-z]+en wir)"),
    (4, rf"\b[Ww]ir (?:bei|beim|von|vom) {_ARTICLE}({_NAME}) [a-zäöü]+\b"),
    (1.5, rf"\b(?:at|bei|beim|[Jj]oin|(?i:teil von|team von)) {_ARTICLE}({_NAME})"),
    (5, rf"^(?:Beim|Bei der|An der|Am|Im) ({_NAME}) (?:ist|sind) .{{0,250}}?(?:Stellen?|zu besetzen)\b"),
    (3, rf"^({_NAME})(?:, |\n)(?:{STREET}|\d{{1,5}} [A-Z])"),
    (
        3,
        rf"\A(?:Careers?|Jobs|Karriere|Stellenangebote|Work \w+ us) (?:[|–-]|at|bei) ({_NAME})",
    ),  # a pasted page's title
    (2.5, rf"{_SUBJECT} (?:[a-z]+s|[a-zäöü]+t) "),
    (4.5, rf"^{_ABOUT_US}\n{_ARTICLE}({_WORD} {_NAME}) (?:[a-z]+s|[a-zäöü]+t) "),
    (5, rf"^(?:Company logo for,? ({_NAME})\.?|Logo (?:von )?({_NAME})|({_NAME})[ -][Ll]ogo)$"),
    (4, rf"^({_NAME})(?:\n| [|·] | )\d[.,]\d(?: out of 5| von 5|/5| ?★|$)"),
    (
        5.5,
        rf"\b(?:[Pp]osted|[Ll]isted|[Aa]dvertised|[Vv]eröffentlicht) [^.\n]{{0,30}}?(?:by"
        rf"|von):? (?:Employer details )?({_NAME})(?=$|,| [·|(–-]| on | am )",
    ),
    (3, rf"\b(?:I (?:run|own|manage)|[Ww]e run|[Ww]ir sind|[Ii]ch leite) {_ARTICLE}({_NAME})"),
    (5, rf"\b(?:[Pp]osting|[Hh]iring) for ({_NAME})$"),
    (5, rf"{_SUBJECT}, (?:the|an?|eine?) [^.,]{{5,70}}, (?:is|are|{_SEEKS})\b"),
    (2, rf"©(?: ?\d{{4}})? ({_NAME})"),
]
_CLIENT = re.compile(
    r"(?:(?i:\b(?:our|my) client|on behalf of|partner(?:ed|ing) with|recruiting for|im auftrag (?:von|de[rs])"
    rf"|unsere?[ns]? (?:kunden?|mandant(?:en)?|auftraggebers?)))(?: is"
    rf"| ist)?[,:]? {_ARTICLE}({_NAME}(?: {LEGAL_FORM})?)"
)
_SIGN_PATTERNS = [(weight, re.compile(pattern, re.MULTILINE)) for weight, pattern in _SIGNS]
_OPENERS = re.compile(
    r"^(?:(?:Die|Der|Das|The|Bei|At|About|Über|Join|Wir|We|Als|Für|In|An|Zur|Mit|Von|Firma|Kontakt|Copyright|\d{4}"
    r"|Employer(?: details)?|Arbeitgeber|Company|Unsere?|Ihre?|Deine?|Ein(?:e[nr]?)?|Dear|Our|Your|This|Why"
    r"|Logo(?: von)?|\w*(?:[Aa]ngebot|[Aa]nzeige) (?:der|des|von)) )+"
)
_NO_NAME = re.compile(
    r"(?i)(?:we|wir|uns|us|you|sie|du|dich|ihnen|it|this|that|there|es|dies\w*|das|die|der|the|who|what|here|our|he|she"
    r"|team|role|position|job|company|unternehmen|firma|stelle|projekt|project|fragen|interesse|bedarf|rückfragen"
    r"|eignung|home|careers?|karriere|apply|save|share|new|description|beschreibung|overview|mission|ziel|arbeit"
    r"|bewerbung|\d+)(?: (?:role|team|job|position|now|company|details))?|.* (?:role|position|job)"
    r"|(?:near|nähe|nahe|raum|großraum) .*|.* (?:street|road|avenue)"
    r"|.*\b(?:ago|posted|vollzeit|teilzeit|full-time|part-time|sofort)\b.*"
)


def find_company(
    lines: list[Line], at: int, title: str, page_title: str, hints: list[str], site: str | None, labeller: Labeller
) -> tuple[str | None, list[str]]:
    """The employer, or else the names that it may be."""
    text = text_of(lines)
    weights: Counter[str] = Counter()
    rated = re.findall(r"(?m)^(.+)\n\d[.,]\d(?: out of 5| von 5|/5| ?★)", text)
    byline = text_of(lines[at + 1 : at + 2])
    is_agency = bool(_FOR_A_CLIENT.search(text))
    clients = _CLIENT.findall(text) if is_agency or any(_AGENCY.search(line.text) for line in lines[: at + 5]) else []
    clients = [name for name in clients if labeller.chance("name", name, "employer", "person", "school") > 0.3]
    for weight, name in [*_signs(lines, text, at, title, page_title, hints, labeller), *((9, n) for n in clients)]:
        name = _OPENERS.sub("", name.strip(" ,:–-"))
        if _may_be_name(name, title, byline, name in rated) and not _is_town(name, text, labeller):
            weights[name] += weight  # pyright: ignore[reportArgumentType]
    if site and site in weights and len(weights) > 1:  # a board is named in its pages' titles, as an employer is
        weights[site] -= 2
    domains = _domains(text)
    weights.update({name: 3 for domain in domains if (name := _spelt(domain, text)) and _may_be_name(name, title)})
    totals: dict[str, float] = {}
    for name in weights:
        core = _core(name)
        # "Acme", "Acme GmbH" and "Acme Space" speak for each other.
        kin = sum(min(weights[other], 7) for other in weights if other != name and _is_kin(core, _core(other)))
        mentions = len(re.findall(rf"(?<!\w){re.escape(core)}(?!\w)", text, re.IGNORECASE))
        is_own_domain = any(len(domain) > 3 and domain in re.sub(r"\W", "", core) for domain in domains)
        totals[name] = min(weights[name], 9) + 0.7 * kin + 0.5 * min(mentions - 1, 4) + 1.5 * is_own_domain
        if not has_legal_form(name):
            totals[name] += (
                2.5 * _firm_chance(name, labeller) - 1 - labeller.chance("name", name, "place", "place", "other")
            )
    ranked = sorted(totals, key=totals.__getitem__, reverse=True)
    ranked = [name for name in ranked if name in clients] or ranked
    distinct = [name for n, name in enumerate(ranked) if not any(_is_kin(_core(name), _core(o)) for o in ranked[:n])]
    best, second = [*(totals[name] for name in distinct), 0, 0][:2]
    # An agency that keeps its client's name to itself is not the employer, and neither is one of two equals.
    if (
        best < (MIN_WEIGHT if second >= MIN_GUESS_WEIGHT else MIN_LONE_WEIGHT)
        or best - second < MIN_LEAD
        or (is_agency and distinct[0] not in clients)
    ):
        return None, [name for name in distinct if totals[name] >= MIN_GUESS_WEIGHT][:MAX_GUESSES]
    return _in_full(distinct[0], totals, text, lines[at + 1 : at + 2]), []


def _firm_chance(name: str, labeller: Labeller) -> float:
    """Many a firm bears its founder's name."""
    return labeller.chance("name", name, "employer", "school") + 0.5 * labeller.chance("name", name, "person")


def _is_town(name: str, text: str, labeller: Labeller) -> bool:
    """No list has every town, but a state or a postcode stands beside it."""
    if ORGANISATION_WORD.search(name) or (" " in name and _firm_chance(name, labeller) > 0.4):
        return False
    name = re.escape(name)
    is_placed = re.search(rf"(?m)(?:^|[|·–,-] ){name}, (?=[A-Z]{{2}}\b){REGION}|\b\d{{5}} {name}$", text)
    return bool(is_placed) and not re.search(rf"\b{name} (?:{LEGAL_FORM}|{_SEEKS}|{_IS})", text)


def _in_full(best: str, totals: dict[str, float], text: str, below_title: list[Line]) -> str:
    # The best name may be the short form that the posting gives in brackets.
    if spelt_out := re.search(rf"({_NAME})(?: [-–] [^()\n]{{5,80}})? \({re.escape(best)}\)", text):
        return _OPENERS.sub("", spelt_out[1])
    formal = [name for name in totals if _core(name) == _core(best) and has_legal_form(name)]
    if group := re.fullmatch(r"(.+)[ -](?:Gruppe|Group)", best):  # one of its firms is hiring
        formal = formal or [n for n in totals if has_legal_form(n) and re.match(rf"{re.escape(group[1])}\b", n)]
    # Prose shortens a name that the line below the title has in full.
    below = [line.text for line in below_title if line.text in totals and line.text.startswith(f"{best} ")]
    return max(formal or below, key=lambda name: totals[name], default=best)


def _signs(
    lines: list[Line], text: str, at: int, title: str, page_title: str, hints: list[str], labeller: Labeller
) -> Iterator[tuple[float, str]]:
    yield from ((5, part) for hint in hints for part in hint.split(" / "))
    for value in labelled(lines, _LABEL):
        yield (8 if re.search(rf"(?im)^(?:{_LABEL})(?::| \|)[ |]*{re.escape(value)}", text) else 3), value
    yield from ((4, name) for name in _beside_title(page_title, title))
    if own_site := re.fullmatch(r"(.{2,40}) (?:Karriere|Careers)", re.split(r" [|–—-] ", page_title)[-1]):
        yield 5, own_site[1]
    headings = (line.text for line in lines[:5] if line.is_heading and line.text in page_title)
    yield from ((5, name) for name in headings if ORGANISATION_WORD.search(name))
    if lines and len(cells := lines[at].cells) > 2 and title in cells[1]:  # "Acme | Engineer | Delft"
        yield 5, cells[0]
    for name, form in dict.fromkeys(_WITH_FORM.findall(text)):
        name = re.sub(rf"^.*(?:{GENDER_MARK.pattern}|\b(?:für|for) (?=\S+ \S))", "", name)
        if not (name.islower() and re.search(rf"\b{re.escape(name)} [a-zäöü]", text) and len(name) < 8):
            yield 4.5, f"{name}, {form}" if f"{name}, {form}" in text else f"{name} {form}"
    yield from _in_header(lines, text, at, labeller)
    for weight, pattern in _SIGN_PATTERNS:
        for name, count in Counter(found[found.lastindex or 0] for found in pattern.finditer(text)).items():
            # In German every noun has a capital, so "bei Problemen" must not count as "at Acme" does.
            if name.count(" ") and weight in (2, 3):  # "The Acme Care Team is a …" is seldom anything but the employer
                yield 4 - weight, name
            is_noun = weight < 4 and " " not in name and re.search(r"(?:ung|ion|heit|keit|en|schaft|arbeit)$", name)
            if not is_noun:
                yield weight * min(count, 2) + 1.5 * bool(ORGANISATION_WORD.search(name)), name


def _in_header(lines: list[Line], text: str, at: int, labeller: Labeller) -> Iterator[tuple[float, str]]:
    """Boards set the employer on a line near the title, or in a row with the place."""
    for index in range(max(at - 4, 0), min(at + 7, len(lines))):
        line = lines[index]
        if (
            index == at
            or line.words > 16
            or line.is_item
            or line.text.endswith((":", "!", "?"))
            or _POSTER.search(line.text)
        ):
            continue
        cells = re.split(
            r" [|·•–—›>-] | \(|, (?!Inc|Ltd|LLC)",
            re.sub(r"^(?:at|bei|Posting for|[\w ]{3,20}:(?: \|)?) ", "", line.text),
        )
        for number, name in enumerate(cells[:3]):
            is_whole = ORGANISATION_WORD.search(name) and not re.search(r"\b[a-zäöü]{4,}\b", name)
            name = name if is_whole else re.sub(rf" {KNOWN_TOWN}.*", "", name)
            if is_whole or re.fullmatch(_NAME, name) or text.count(name) > 2:
                is_beside_place = line.text != name and is_place(line.text[len(name) :].strip(" |·•–—-,()"))
                nearness = {1: 3.5, -1: 3, 2: 1.5}.get(index - at, 1) / (1 + number)
                yield nearness + 2.5 * max(bool(is_whole), _firm_chance(name, labeller)) + 2 * is_beside_place, name


def _beside_title(page_title: str, title: str) -> list[str]:
    """A page's title is usually the job's title with the employer before or after it, and the site last."""
    bare, own = without_gender_mark(page_title), without_gender_mark(title)
    if found := re.match(r"(.{2,60}?) (?:hiring|sucht|is hiring) ", bare):
        return [found[1]]
    if found := re.search(r" (?:at|bei|@) (?:der Firma )?(.{2,70}?)(?: [|–—-] | in |$)", bare):
        return [found[1]]
    if not own or own.casefold() not in bare.casefold():
        return []
    parts = re.split(r" [|–—·-] |: ", re.sub(re.escape(own), " | ", bare, flags=re.IGNORECASE))
    names = (
        re.sub(r"(?i)^(?:careers?|karriere|jobs) (?:at|bei) | (?:careers?|karriere|jobs?)$", "", part.strip(" |–—:-"))
        for part in parts
    )
    return [name for name in names if name and not is_place(name) and not name.startswith("in ")][:1]


def _may_be_name(name: str, title: str, byline: str = "", is_rated: bool = False) -> bool:
    if not 1 < len(name) <= 70 or name.count(" ") > 7 or _NO_NAME.fullmatch(name) or _BOARDS.search(name):
        return False
    if name.count("(") != name.count(")") or name.startswith("("):
        return False
    if re.search(rf"\S {LEGAL_FORM}$", name):
        return True
    is_title = name.casefold() in title.casefold() or GENDER_MARK.search(name) or re.fullmatch(LEGAL_FORM, name)
    is_role = (found := ROLE_WORD.search(name.rpartition(" ")[2])) and not re.match("Partner|Associates", found[0])
    # Firms call themselves after their trade, in the plural: "Hale & Hearty Solicitors".
    if is_role and re.search(r" \w+(?:s|älte|ure|ten)$", name) and (" & " in name or byline.startswith(name)):
        is_role = False
    is_heading = part_of(name) is not Part.UNKNOWN and not (ORGANISATION_WORD.search(name) or is_rated)
    return not (is_title or is_role or is_place(name) or is_heading or name.endswith((".", "→")) or "@" in name)


def _core(name: str) -> str:
    return re.sub(rf",? {LEGAL_FORM}$| \(.*\)$", "", name).casefold()


def _is_kin(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return f"{long} ".startswith(f"{short} ") or (" " in short and long.endswith(f" {short}"))


def _domains(text: str) -> set[str]:
    hosts = [address.partition("@")[2] for address in EMAIL.findall(unmask(text))]
    hosts += [re.sub(r"^https?://", "", url).partition("/")[0] for url in URL.findall(text)]
    names = {labels[-2] for host in hosts if len(labels := re.sub(r"\.co\.", ".", host.lower()).split(".")) > 1}
    return {name.replace("-", "") for name in names} - {"example", "gmail", "google", "github", "web", "gmx", "tonline"}


def _spelt(domain: str, text: str) -> str | None:
    """The name as the text spells it. One that stands only in an address is not known well enough for a letter."""
    letters = r"(?: & |[ -])?".join(map(re.escape, domain))
    found = re.findall(rf"(?<![\w@./#-]){letters}(?![\w@/-]|\.\w)", text, re.IGNORECASE) if len(domain) > 2 else []
    return Counter(found).most_common(1)[0][0] if found else None

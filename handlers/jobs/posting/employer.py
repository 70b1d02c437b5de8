"""Who is hiring. Every sign gives a name some weight; with too little, the employer stays unknown."""

import re
from collections import Counter
from collections.abc import Iterator

from ..common.lines import Line, labelled, text_of
from ..vocabulary.names import (
    GENDER_MARK,
    LEGAL_FORM,
    ORGANISATION_WORD,
    ROLE_WORD,
    has_legal_form,
    without_gender_mark,
)
from ..vocabulary.places import EMAIL, KNOWN_TOWN, STREET, URL, is_place, unmask
from .cues import Part, part_of

MIN_WEIGHT = 4
_LABEL = r"company(?: name)?|employer|organi[sz]ation|hiring company|arbeitgeber(?:in)?|unternehmen|firma|einrichtung"
_BOARDS = re.compile(
    r"(?i)linkedin|indeed|stepstone|xing|monster|glassdoor|greenhouse|lever\b|workable|personio|smartrecruiters|workday"
    r"|ziprecruiter|jobware|kununu|ashby|agentur für arbeit|\bjobs?\b|stellen|\.(?:com|de|io|org|net)$(?<!\.NET)"
    r"|wellfound"
)
_WORD = r"(?:[A-ZÀ-ÞČŠŽ0-9][\w&+'’-]*(?:\.\w+)*|[a-z]+[A-Z]\w*)"
_NAME = rf"{_WORD}(?: (?:(?:&|\+|of|für|for|und|de|am|zum) )?{_WORD}){{0,5}}"
_WITH_FORM = re.compile(rf"(?<![\w.-])({_NAME}|[a-z][\w.-]{{2,20}}),? ({LEGAL_FORM})")
_ARTICLE = r"(?:(?:[Dd](?:ie|er|as|em)|[Tt]he) )?"
_SUBJECT = rf"(?:^|[.!] ){_ARTICLE}({_NAME})"
_SHORT_FORM = r"(?: \([^()]{2,20}\))?"
_SEEKS = r"(?:is (?:\w+ly )?(?:seeking|looking|hiring|searching|recruiting)|seeks|sucht)"
_IS = r"(?:is (?:an?|the|one|on a|building)|ist (?:eine?[rs]?|d[eia][res]|seit|mit)|gehört|zählt|steht für|betreibt)"
_DOES = (
    r"(?:makes|builds|helps|provides|offers|develops|was founded|has (?:been|served)|serves|operates|versorg(?:t|en)"
    r"|fertigt|betreut|vertritt|entwickelt|bietet)"
)
_ABOUT = "(?:About|Über|Why|Warum|Life at|Working at|Arbeiten bei|Welcome to|Willkommen bei)"
_WE_AT = "(?:At|Here at|Wir bei|Wir von|We at|We are|We're|We’re|Bei)"
_SIGNS = [
    (5, rf"\b[Ww]ir,? (?:sind )?{_ARTICLE}(?:{_NAME} der )?({_NAME}),"),
    (5, rf"\bsucht (?:die|der|das) ({_NAME}(?: \([A-Z]{{2,8}}\))?)"),
    (5, rf"(?:^|[.!,] ){_ARTICLE}({_NAME}),? {_SEEKS}\b"),
    (3, rf"{_SUBJECT}{_SHORT_FORM} {_IS}\b"),
    (2, rf"{_SUBJECT}(?: - [^.]{{5,80}}e\.V\.)?{_SHORT_FORM} {_DOES}\b"),
    (4, rf"^{_ABOUT} {_ARTICLE}({_NAME})[?:!]?$"),
    (3, rf"\b{_WE_AT} ({_NAME})(?=[,.]| we\b| our\b| you\b| [a-z]+en wir)"),
    (1.5, rf"\b(?:at|bei|beim|[Jj]oin|(?i:teil von|team von)) {_ARTICLE}({_NAME})"),
    (5, rf"^(?:Beim|Bei der|An der|Am|Im) ({_NAME}) (?:ist|sind) .{{0,250}}?(?:Stellen?|zu besetzen)\b"),
    (3, rf"^({_NAME})(?:, |\n)(?:{STREET}|\d{{1,5}} [A-Z])"),
    (3, rf"\A(?:Careers?|Jobs|Karriere|Stellenangebote) [|–-] ({_NAME})$"),  # a pasted page's title
    (2, rf"©(?: ?\d{{4}})? ({_NAME})"),
]
_SIGN_PATTERNS = [(weight, re.compile(pattern, re.MULTILINE)) for weight, pattern in _SIGNS]
_OPENERS = re.compile(
    r"^(?:(?:Die|Der|Das|The|Bei|At|About|Über|Join|Wir|We|Als|Für|In|An|Zur|Mit|Von|Firma|Kontakt|Copyright|\d{4}"
    r"|Arbeitgeber|Company|Unsere?|Ihre?|Deine?|Dear|Our|Your|This|Why) )+"
)
_NO_NAME = re.compile(
    r"(?i)(?:we|wir|uns|us|you|sie|du|dich|ihnen|it|this|that|there|es|dies\w*|das|die|der|the|who|what|here|our|he|she"
    r"|team|role|position|job|company|unternehmen|firma|stelle|projekt|project|fragen|interesse|bedarf|rückfragen"
    r"|eignung|home|careers?|karriere|apply|save|share|new|description|beschreibung|overview|mission|ziel|arbeit"
    r"|bewerbung|\d+)(?: (?:role|team|job|position|now|company|details))?|.* (?:role|position|job)"
    r"|.*\b(?:ago|posted|vollzeit|teilzeit|full-time|part-time|sofort)\b.*"
)


def find_company(
    lines: list[Line], at: int, title: str, page_title: str, hints: list[str], site: str | None
) -> str | None:
    text = text_of(lines)
    weights: Counter[str] = Counter()
    for weight, name in _signs(lines, text, at, title, page_title, hints):
        name = _OPENERS.sub("", name.strip(" ,:–-"))
        if _may_be_name(name, title):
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
    best = max(totals, key=lambda name: totals[name], default=None)
    if not best or totals[best] < MIN_WEIGHT:
        return None
    # The best name may be the short form that the posting gives in brackets.
    if spelt_out := re.search(rf"({_NAME})(?: [-–] [^()\n]{{5,80}})? \({re.escape(best)}\)", text):
        return _OPENERS.sub("", spelt_out[1])
    formal = [name for name in totals if _core(name) == _core(best) and has_legal_form(name)]
    # Prose shortens a name that the line below the title has in full.
    below = [line.text for line in lines[at + 1 : at + 2] if line.text in totals and line.text.startswith(f"{best} ")]
    return max(formal or below, key=lambda name: totals[name], default=best)


def _signs(
    lines: list[Line], text: str, at: int, title: str, page_title: str, hints: list[str]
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
        yield 4, cells[0]
    for name, form in dict.fromkeys(_WITH_FORM.findall(text)):
        name = re.sub(rf"^.*(?:{GENDER_MARK.pattern}|\b(?:für|for) (?=\S+ \S))", "", name)
        if not (name.islower() and re.search(rf"\b{re.escape(name)} [a-zäöü]", text) and len(name) < 8):
            yield 4.5, f"{name}, {form}" if f"{name}, {form}" in text else f"{name} {form}"
    for distance, line in [*enumerate(lines[at + 1 : at + 3]), *((1, line) for line in lines[max(at - 2, 0) : at])]:
        name = re.split(r" [|·•–—-] | \(|, (?!Inc|Ltd|LLC)", re.sub(r"^(?:at|bei) ", "", line.text))[0]
        if line.words <= 10 and not line.is_item and not line.text.endswith((":", "!", "?")):
            is_whole = ORGANISATION_WORD.search(name) and not re.search(r"\b[a-zäöü]{4,}\b", name)
            name = name if is_whole else re.sub(rf" {KNOWN_TOWN}.*", "", name)
            if is_whole or (re.fullmatch(_NAME, name) and not ROLE_WORD.search(name)) or text.count(name) > 2:
                is_beside_place = line.text != name and is_place(line.text[len(name) :].strip(" |·•–—-,()"))
                yield 3 - distance + 2.5 * bool(is_whole) + 2 * is_beside_place, name
    for weight, pattern in _SIGN_PATTERNS:
        for name, count in Counter(pattern.findall(text)).items():
            # In German every noun has a capital, so "bei Problemen" must not count as "at Acme" does.
            if name.count(" ") and weight in (2, 3):  # "The Acme Care Team is a …" is seldom anything but the employer
                yield 4 - weight, name
            is_noun = weight < 4 and " " not in name and re.search(r"(?:ung|ion|heit|keit|en|schaft)$", name)
            if not is_noun:
                yield weight * min(count, 2) + 1.5 * bool(ORGANISATION_WORD.search(name)), name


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


def _may_be_name(name: str, title: str) -> bool:
    if not 1 < len(name) <= 70 or name.count(" ") > 7 or _NO_NAME.fullmatch(name) or _BOARDS.search(name):
        return False
    if name.count("(") != name.count(")") or name.startswith("("):
        return False
    if re.search(rf"\S {LEGAL_FORM}$", name):
        return True
    is_title = name.casefold() in title.casefold() or GENDER_MARK.search(name) or re.fullmatch(LEGAL_FORM, name)
    is_role = (found := ROLE_WORD.search(name.rpartition(" ")[2])) and not found[0].lower().startswith("partner")
    is_heading = part_of(name) is not Part.UNKNOWN and not ORGANISATION_WORD.search(name)
    return not (is_title or is_role or is_place(name) or is_heading or name.endswith((".", "→")) or "@" in name)


def _core(name: str) -> str:
    return re.sub(rf",? {LEGAL_FORM}$| \(.*\)$", "", name).casefold()


def _is_kin(one: str, other: str) -> bool:
    return f"{one} ".startswith(f"{other} ") or f"{other} ".startswith(f"{one} ")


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

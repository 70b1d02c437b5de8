"""A posting's title."""

import re

from ..common.labeller import Labeller
from ..common.lines import Line, labelled
from ..vocabulary.names import (
    GENDER_MARK,
    LEGAL_FORM,
    ROLE_WORD,
    in_ordinary_case,
    without_gender_mark,
)
from ..vocabulary.places import (
    is_place,
)
from .cues import Part, part_of

MIN_SCORE = 4
_TITLE_LABEL = r"job ?title|position(?: title)?|role|stellentitel|stellenbezeichnung|stelle|vacancy|post"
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
_CALL = re.compile(
    r"(?i)^urgent\W+| (?:gesucht|wanted|needed|required)(?:!*$|(?=, | in [A-ZÄÖÜ]| [–-] ))"
    r"| [-–] (?:job post|stellenanzeige)$"
)
_SOUGHT = re.compile(
    r"(?i:seek(?:s|ing)|looking for|hiring|searching for|recruiting|\bas|\bbe(?:come)?(?= our)|needs?|wants?"
    r"|(?:['’]re|are) after|requires?"
    r"|(?:vacancy|opening|opportunity|room) for) (?:an?|another|two|our(?: new| next)?) "
    r"((?:[\w+#/'’-]+,? ){0,6}?[\w+#/'’-]+)(?= (?:to|who|for|with|at|in|on|from|as|and|here|based)\b|[.,!?:]| [(–—-]|$)"
    r"|(?:such(?:en|t)|brauch(?:en|t))\b[^.]{0,80}?\beine?n? (?:[a-zäöü]+e[nr]? ){0,2}([A-ZÄÖÜ][\w*:/-]+(?: oder \w+)?)"
)
_PRAISE = re.compile(
    r"^(?:(?:\w+(?:ed|ble|ive|ous|ful|astic|ly)|new|second|keen|good|great|\w+[- ]time|permanent|hard-?working),? )+"
)
_SOUGHT_GERMAN = re.compile(
    r"(?:\beine?[*/:]?[nr]?|\bals) (?:[a-zäöü]+e[nr]? ){0,2}((?:[A-ZÄÖÜ][\w*:/-]* (?:(?:für|im|in der|/|und) )?){1,5})$"
)
_RANKED = re.compile(
    r"(?i)\b(?:senior|junior|lead|staff|principal|head of|chief) (?:[a-z-]+ ){0,2}?[a-z]+(?:er|or|ist|yst)\b"
)
_WORKLOAD = re.compile(
    r"(?i),? \(?(?:\d\d ?%? ?[-–] ?)?\d\d0? ?%\)?$"
    r"| \((?=[^()]*(?:\d ?(?:std|stunden|hours|hrs|h|days)\b|befristet))[^()]*\)$"
    r"|(?:,| [|–—-]) [\d.,]+ (?:days|hours|hrs|tage|stunden|std)\b.{0,12}$"
)


def find_title(lines: list[Line], page_title: str, entries: set[str], labeller: Labeller) -> tuple[str | None, int]:
    """The title, and the number of the line on which it stands."""
    for value in labelled([line for line in lines[:60] if ":" in line.text or " | " in line.text], _TITLE_LABEL):
        if value.count(" ") < 10 and is_role(value, labeller):
            return value, next((n for n, line in enumerate(lines) if value in line.text), 0)
    body = next((n for n, line in enumerate(lines) if line.text in entries), len(lines))
    scored: list[tuple[float, int, str]] = []
    for index, line in enumerate(lines[:400]):
        if line.words <= 18 + 2 * len(line.cells[1:]) and (text := _bare(_whole(lines, index))):
            role, is_listed = _role_chance(text, labeller), bool(ROLE_WORD.search(text))
            score = _score(
                text, line, page_title, is_listed or role > 0.55 or bool(_CALL.search(line.text) and line.words < 6)
            ) + max(role, is_listed)
            is_in_body = index > body and _is_plain(line)
            scored.append((score - min(index, 60) / 40 - 2 * is_in_body - 2 * (line.text in entries), -index, text))
    score, place, text = max(scored, default=(0, 0, ""))
    named = title_in_prose(lines, labeller)
    is_mere_headline = not ROLE_WORD.search(text) and not GENDER_MARK.search(text)
    is_unsure = _role_chance(text, labeller) < 0.85 and not (lines and lines[-place].stands_out)
    if score >= MIN_SCORE and not (is_mere_headline and named and (GENDER_MARK.search(named[0]) or is_unsure)):
        return text, -place
    if named and not (score >= MIN_SCORE - 1 and -place < min(body, named[1]) and not is_mere_headline):
        return named
    if named:
        return text, -place
    page_title = _bare(re.split(r" [|–—-] | at | bei ", _bare(page_title))[0])
    if ROLE_WORD.search(page_title) and not _SLOGAN.search(page_title):
        return page_title, 0
    if score >= 2.5:
        return text, -place
    # A trade that nothing here knows still stands at the top.
    top = [(_role_chance(text, labeller), at, text) for score, at, text in scored if score > -0.2 and at > -4]
    chance, place, text = max(top, default=(0, 0, ""))
    return (text, -place) if chance > 0.1 else (None, 0)


def is_role(title: str, labeller: Labeller) -> bool:
    return bool(ROLE_WORD.search(title) or GENDER_MARK.search(title)) or _role_chance(title, labeller) > 0.4


def _role_chance(text: str, labeller: Labeller) -> float:
    """Of what stands before a ward, a place or an employer."""
    return labeller.chance("name", re.split(r" [|–—(-]|, | at | bei ", without_gender_mark(text))[0], "role")


def split_title(title: str, labeller: Labeller) -> tuple[str, str | None, str | None]:
    """A headline as the title, and the employer and the place if it names them too."""
    company = place = None
    title = re.sub(r"(?:,| [|–—-]) (?:up to |ab )?[$£€].*", "", title)
    told = re.fullmatch(r"(?:(?i:full|part)[- ]time )?((?:\S+ ){0,3}[a-z]+) (?:for|to|needed|wanted) [a-z].*", title)
    if told and is_role(told[1], labeller):
        title = told[1][0].upper() + told[1][1:]
    for joint in re.finditer(r", | [|–—-] | in | \((?=[^()]*\)$)", title):
        rest = title[joint.end() :]
        rest = rest.removesuffix(")") if joint[0] == " (" else rest
        may_be_town = joint[0] == " in " or (joint[0] == ", " and " " not in rest)
        if is_place(rest) or (may_be_town and labeller.chance("name", rest, "place") > 0.6):
            title, place = title[: joint.start()], rest
            break
    found = re.fullmatch(r"(.{4,}?) (?:at|bei|@) (?:der |dem )?([A-ZÄÖÜ].{1,60})", title)
    if found and is_role(found[1], labeller):
        title, company = found[1], found[2]
    elif found := re.fullmatch(r"(.+?)(?: [|–—-]|,) (.+)", title):
        for role, name in (found.groups(), found.groups()[::-1]):
            if is_role(role, labeller) and labeller.chance("name", name, "employer") > 0.7:
                title, company = role, name
    hours = r"(?i)(?: [|–—-]|,)? (?:in )?(?:voll-? ?(?:und|oder|/) ?)?(?:vollzeit|teilzeit|full[- ]time|part[- ]time)$"
    title = _WORKLOAD.sub("", title)
    title = re.sub(r"^((?:[a-zäöü]+ )?[a-zäöü]+e[*:/_])n ", r"\1r ", title)  # after "wir suchen eine*n"
    return in_ordinary_case(re.sub(hours, "", title)).strip(" ,|–-:"), company, place


def as_title(lines: list[Line], index: int) -> tuple[str, float]:
    """A line without its number or label, and how much it looks like a title."""
    label = re.match(rf"(?i)(?:{_TITLE_LABEL}|job)(?: #?\d+)?(?::| \|| [–-]) (?=\S)", lines[index].text)
    text = _bare(lines[index].text[label.end() :] if label else _whole(lines, index))
    return text, _score(text, lines[index], "", bool(ROLE_WORD.search(text))) + MIN_SCORE * bool(
        label and text.count(" ") < 8
    )


def _whole(lines: list[Line], index: int) -> str:
    """A headline with the lines that it runs on to."""
    line = lines[index]
    cells = [cell for cell in re.split(r" [|·•] | ?(?:\*{2,}|!{2,}) ?", line.text) if cell] or [line.text]
    text = next(filter(ROLE_WORD.search, cells[: 2 if len(cells) > 2 else 1]), cells[0])
    for later in lines[index + 1 : index + 3]:
        is_open = re.search(r"(?i)(?:[/&,–-]| (?:und|and|für|for|im|in|of|bereich|schwerpunkt))$", text)
        is_alike = line.page and later.is_heading and later.level == line.level and part_of(later.text) is Part.UNKNOWN
        is_alike = is_alike and text.isupper() and later.text.isupper()
        if later.words > 10 or " · " in later.text or not (is_open or is_alike or GENDER_MARK.match(later.text)):
            break
        text += " " + later.text
    return text


def _is_plain(line: Line) -> bool:
    return not (line.stands_out or GENDER_MARK.search(line.text))


def _bare(text: str) -> str:
    return _CALL.sub("", _ANNOUNCED.sub("", _ANNOUNCED.sub("", text))).strip(" :")


def _score(text: str, line: Line, page_title: str, has_role: bool) -> float:
    bare = without_gender_mark(text).casefold()
    if len(bare) < 3 or re.search(r"@\w|https?:|www\.", text):
        return -9
    is_marked = bool(GENDER_MARK.search(text))
    is_recruiter = re.search(r"(?i)^(?:co-)?founder|recruit|talent|personalref", text) and line.level != 1
    is_in_menu = (
        " " not in text and text in line.cells[1:] and len(line.cells) > 2 and line.words <= 3 * len(line.cells)
    )
    signs = (
        (4, is_marked),
        (3, has_role),
        (2 + (line.level == 1), line.is_heading),
        (2, line.strong),
        (2.5, bare in without_gender_mark(page_title).casefold()),
        (1.5, has_role and _WORKLOAD.sub("", text).count(" ") < 6),
        (-6, _SLOGAN.search(text)),
        (-4, text.endswith(".")),
        (-3, text.count(" ") >= 12),
        (-3, ": " in text and not is_marked),
        (-6, part_of(text) is not Part.UNKNOWN and not is_marked and (not has_role or line.text.endswith(":"))),
        (-2, line.is_item and not is_marked),
        (-3, is_recruiter or re.search(r" · \d+ ?[hdm]$", line.text)),
        (-5, re.search(rf"\b{LEGAL_FORM}$", text) and not has_role),
        (-5, is_place(text)),
        (-5, is_in_menu),
    )
    return sum(weight for weight, holds in signs if holds)


def title_in_prose(lines: list[Line], labeller: Labeller) -> tuple[str, int] | None:
    for index, line in enumerate(lines[:80]):
        mark = GENDER_MARK.search(line.text)
        if mark and (found := _SOUGHT_GERMAN.search(line.text[: mark.start()][-150:])):
            return found[1] + mark[0], index
        for found in _SOUGHT.finditer(line.text):
            name = found[2] or re.sub(r"^(?:[a-z-]+,? )+(?=[A-Z][a-z])", "", _PRAISE.sub("", found[1]))
            if name.count(" ") < 5 and is_role(name.rpartition(" ")[2], labeller):
                return name.title() if name.islower() else name, index
        if (found := _RANKED.search(line.text)) and ROLE_WORD.search(found[0]):
            return found[0].title(), index
    return None

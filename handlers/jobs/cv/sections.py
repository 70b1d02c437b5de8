"""Which lines of a file are the CV, and which section each belongs to."""

import re
from collections import Counter
from enum import StrEnum
from functools import lru_cache

from ...text.document import Kind
from ..common.lines import Line
from ..common.periods import find_period, has_range
from ..vocabulary.names import DEGREE, LICENCE, ORGANISATION_WORD, ROLE_WORD


class Topic(StrEnum):
    PERSONAL = "personal"
    SUMMARY = "summary"
    EXPERIENCE = "experience"
    EDUCATION = "education"
    SKILLS = "skills"
    LANGUAGES = "languages"
    PROJECTS = "projects"
    CERTIFICATES = "certificates"
    OTHER = "other"
    """Interests, aims, references: nothing there is evidence of a skill."""


_TOPICS = {
    Topic.OTHER: r"interests?|interessen|hobb(?:y|ys|ies)|freizeit|references?|referenzen|publications?|publikationen"
    r"|veröffentlichungen|awards?|hono(?:u)?rs|auszeichnungen|patents?|patente|talks|vorträge|objective|ziele?|goals"
    r"|stipendien|achievements|erfolge|memberships?|mitgliedschaften|affiliations|anlagen|presentations|learning"
    r"|stärken",
    Topic.PERSONAL: r"(?:persönliche|personal|contact) (?:daten|angaben|details|information|data|info)"
    r"|kontakt(?:daten)?|contact|get in touch|zur person|angaben zur person|persönliches|sonstiges|other|links"
    r"|miscellaneous|(?:additional|further|other) (?:information|details|things)|weitere angaben",
    Topic.SUMMARY: r"summary|(?:kurz)?profile?|about(?: me)?|über mich|zusammenfassung|statement|overview",
    Topic.LANGUAGES: r"(?<!programming )languages?(?: skills)?|(?:fremd)?sprachen|(?:fremd)?sprachkenntnisse",
    Topic.CERTIFICATES: r"certifi(?:cations?|cates)|licen[cs]es|zertifi(?:kate|zierungen)|(?:weiter"
    r"|fort)bildung(?:en)?|courses|training|kurse|seminare|führerscheine?|zusatzqualifikationen"
    r"|professional development|registrations?|accreditations|scheine|nachweise|berechtigungen|lizenzen",
    Topic.PROJECTS: r"proje[ck]te?s?|projekterfahrung|portfolio|open source",
    Topic.EDUCATION: r"education|academic background|(?:berufs|schul|hochschul)?(?:aus)?bildung|studium"
    r"|bildungs(?:weg|gang)|schule|(?:schulischer|akademischer) werdegang|schullaufbahn|degrees"
    r"|allgemeine und berufliche bildung|educational \w+",
    Topic.EXPERIENCE: r"experiences?|employment(?: history)?|(?:work|career|job|professional) (?:history|background)"
    r"|career|work|positions(?: held)?|internships|volunteer(?:ing)?(?: work)?|involvement|activities|(?:berufs"
    r"|arbeits|praxis)?erfahrung(?:en)?|werdegang|tätigkeiten|berufspraxis|praktika|(?:berufs)?laufbahn|stationen"
    r"|ehrenamt|engagement|nebenjobs|nebentätigkeiten|berufstätigkeit|where i(?:'|’)ve worked",
    Topic.SKILLS: r"skills?(?:et)?|\w*kenntnisse|fähigkeiten|fertigkeiten|\w*kompetenzen|competenc(?:i?es|e)"
    r"|technolog(?:ies|ien)|(?:tech )?stack|tools|toolbox|toolkit|expertise|proficiencies|qualifikationen|edv"
    r"|programming languages|\w*wissen|know-?how|was ich (?:\w+ )?kann|what i (?:know|use|do best)|(?:core|key"
    r"|technical) strengths|abilities|software|(?-i:IT)",
}
_QUALIFIER = (
    r"(?:(?:beruflich|praktisch|persönlich|besonder|weiter|ausgewählt|technisch|fachlich|ehrenamtlich|universitär"
    r"|sozial|schulisch|akademisch|digital|sonstig|relevant|bisherig|mein)e[rsn]?|work|working|professional|relevant"
    r"|technical|key|core|top|selected|other|additional|personal|volunteer|research|teaching|industry|clinical"
    r"|leadership|career|my|invited|it|edv|computer|hard|soft|side|academic|on campus|campus|community|areas of|recent"
    r"|previous|executive|digital|software|aus|fort)"
)
_HEADING = {
    topic: re.compile(rf"(?:{_QUALIFIER}[ –-]{{1,2}}){{0,2}}(?:{words})", re.IGNORECASE)
    for topic, words in _TOPICS.items()
}
CV_TITLE = re.compile(r"(?:tabellarischer )?lebenslauf|curriculum vitae|r[eé]sum[eé]|cv", re.IGNORECASE)
_SALUTATION = re.compile(r"(?:Sehr geehrte|Dear |Guten Tag |To whom it may).{0,60}$")
_CLOSING = re.compile(r"(?i)grü(?:ß|ss)e|sincerely|regards")
_ENCLOSURE_TITLE = re.compile(
    r"(?i)(?:[\w-]+ )?(?:\w*zeugnis|zertifikat|\w*urkunde|\w*bescheinigung|\w*bestätigung|empfehlungsschreiben"
    r"|referenzschreiben|certificate|diploma supplement|transcript|letter of (?:recommendation|reference)"
    r"|reference letter)(?: (?:of|der|über|für|seite) .{1,40})?"
)
_ABILITY = re.compile(
    r"(?i)schwerpunkte|speciali|skill|kenntnis|kompetenz|competenc|qualifications|expertise|tool|technolog"
)
_MAIN_HEADING = re.compile(
    r"(?i)skills|kenntnisse|sprachen|sprachkenntnisse|ausbildung|education|berufserfahrung|hobbys|interessen|interests"
)
_CERTIFIES = re.compile(
    r"(?i)certif(?:y|ies) that|(?:is|was|hereby) awarded|has (?:successfully )?completed|conferred"
    r"|to whom it may concern|teilgenommen|hiermit (?:wird|bestätig|beschein)|bestanden|verleiht"
    r"|volls?t?en zufriedenheit|wird bescheinigt|i recommend"
)


Section = tuple[Topic | None, list[Line]]
Style = tuple[int, bool, bool, bool]
"""A line's level as a heading, and whether it is bold, in capitals, and ends with a colon."""


@lru_cache(maxsize=4096)
def topic_of(text: str) -> Topic | None:
    if len(text) > 60:
        return None
    text = re.sub(r"^\d\d?\.? ", "", text).strip(" :_/#-")
    if whole := _single_topic(text):
        return whole
    text = text.replace("Aus- und Weiter", "Aus")
    halves = [half.strip() for half in re.split(r"(?i) ?[&/,+] ?| (?:and|und) ", text)]
    found = list(map(_single_topic, halves))
    if Topic.SKILLS in found:  # "Languages & Tools", "Skills and interests"
        return Topic.SKILLS
    is_brief = all(topic or " " not in half for topic, half in zip(found, halves, strict=True))
    return next(filter(None, found), None) if is_brief and (found[0] or len(halves) == 2) else None


def _single_topic(text: str) -> Topic | None:
    return next((topic for topic, pattern in _HEADING.items() if pattern.fullmatch(text)), None)


def cv_lines(lines: list[Line]) -> list[Line]:
    """Of an application bundle, the CV alone: its cover, letter and certificates are no evidence."""
    lines = [line for line in lines if line.kind is not Kind.RUNNING_HEAD or line.page <= 1]
    start = 0
    opening = next((n for n, line in enumerate(lines) if _is_core_heading(line)), len(lines))
    titles = [n for n, line in enumerate(lines) if CV_TITLE.fullmatch(line.text) and not line.is_item]
    headed = [n for n in titles if lines[n].is_heading] or titles
    letter = next((n for n, line in enumerate(lines) if _SALUTATION.match(line.text)), None)
    if headed and letter is not None and letter < headed[-1]:
        start = _top_of_page(lines, next(n for n in headed if n > letter))
    elif letter is not None and letter < opening < len(lines):
        closing = (n + 1 for n in range(letter, opening) if _CLOSING.search(lines[n].text))
        start = _top_of_page(lines, opening) if lines[opening].page > lines[letter].page else next(closing, opening)
    has_begun = False
    for index in range(start, len(lines)):
        line = lines[index]
        is_on_top = line.page > 1 and index - _top_of_page(lines, index) < 6
        is_title = _ENCLOSURE_TITLE.fullmatch(line.text) and (is_on_top or (not line.page and line.level == 1))
        is_other = _SALUTATION.match(line.text) or (is_title and not line.is_item and not _has_sections(lines, index))
        if has_begun and is_other:
            top = _top_of_page(lines, index)
            return lines[start : top if top > start else index]
        has_begun |= _is_core_heading(line)
    return lines[start:]


def sections_of(lines: list[Line]) -> list[Section]:
    """The lines above the first heading have no topic."""
    sections: list[Section] = [(None, [])]
    unknown: list[int] = []
    styles, first = _heading_styles(lines), next(filter(_is_core_heading, lines), None)
    level = 0
    for line in lines:
        current = sections[-1][0]
        topic = None if line.is_item else topic_of(line.text)
        is_plain = not (line.stands_out or line.text.isupper()) and line.words == 1
        is_label = is_plain or line.text.endswith(":") or (line.is_heading and 0 < level < line.level and not line.page)
        # "Languages:" among the skills and "Technologies:" within a job are labels, and no new section.
        if topic and is_label and current in (Topic.SKILLS, Topic.EXPERIENCE, Topic.PROJECTS):
            is_inner = topic in (Topic.SKILLS, Topic.LANGUAGES, Topic.OTHER, Topic.PROJECTS, Topic.EXPERIENCE)
            is_side_heading = is_plain and line.page and re.search(r"(?i)sprach|kenntn|skills|hobb|interes", line.text)
            topic = None if is_inner and not is_side_heading and first and _style(line) != _style(first) else topic
        if topic:
            sections.append((topic, []))
            level = line.level
        elif section := _section_in_row(line, current):
            sections.append(section)
        elif _is_unknown_heading(line, styles) and (current or line not in lines[:2]):
            unknown.append(len(sections))
            sections.append((Topic.OTHER, [line]))
        else:
            sections[-1][1].append(line)
    for index in unknown:
        heading, *body = sections[index][1]
        sections[index] = _topic_by_content(heading.text, body), body
    if not any(topic is Topic.EXPERIENCE for topic, _ in sections):
        sections[:1] = _with_career_apart(sections[0][1])
    return sections


def _with_career_apart(top: list[Line]) -> list[Section]:
    """Jobs under no heading that is known begin with their first span of dates, or with the names just above it."""
    start = next((n for n, line in enumerate(top) if line.words < 16 and has_range(line.text)), None)
    if start is None or not any(ROLE_WORD.search(line.text) for line in top[max(start - 2, 1) : start + 3]):
        return [(None, top)]
    if not ROLE_WORD.search(top[start].text):
        start = next((n for n in (start - 1, start - 2) if n > 0 and ROLE_WORD.search(top[n].text)), start)
    return [(None, top[:start]), (Topic.EXPERIENCE, top[start:])]


def _topic_by_content(heading: str, body: list[Line]) -> Topic:
    """Dated entries are jobs or degrees. An undated list may be wishes, so only its heading can make it skills."""
    dated = [period for line in body if not line.is_item and (period := find_period(line.text))]
    if any(DEGREE.search(line.text) for line in body[:3]) and not any(line.is_item for line in body[:1] if not dated):
        return Topic.EDUCATION
    if any(period.is_range for period in dated) and any(ROLE_WORD.search(line.text) for line in body[:4]):
        return Topic.EXPERIENCE
    if any(re.search(r"(?i)licen[cs]e|certifi|zertifi|schein\b", line.text) for line in body[:3]):
        return Topic.CERTIFICATES
    is_ability = _ABILITY.search(heading) and not re.search(r"(?i)learn|lern|want|next|wish|interes", heading)
    return Topic.SKILLS if is_ability else Topic.OTHER


def is_enclosure(lines: list[Line]) -> bool:
    titled = any(_ENCLOSURE_TITLE.fullmatch(line.text) for line in lines[:10])
    return titled or any(_CERTIFIES.search(line.text) for line in lines[:60])


def _section_in_row(line: Line, current: Topic | None) -> Section | None:
    """A heading in a table's first column, or before a colon, with the section's first line beside it."""
    found = re.match(r"([^:|]{3,40})( \||:) (.+)", line.text)
    topic = topic_of(found[1]) if found and not line.is_item else None
    if not found or not topic or topic is current or (topic is Topic.CERTIFICATES and LICENCE.search(found[1])):
        return None
    is_within = current in (Topic.EXPERIENCE, Topic.PROJECTS, Topic.EDUCATION, Topic.SKILLS)
    if (is_within and not _MAIN_HEADING.fullmatch(found[1])) or (current is Topic.SKILLS and topic is Topic.LANGUAGES):
        return None
    return topic, [Line(line.text if topic is Topic.CERTIFICATES else found[3].removeprefix("| "), page=line.page)]


def _heading_styles(lines: list[Line]) -> set[Style]:
    """How the known headings are set. In some files, jobs are set like that too, and then it tells nothing."""
    every = Counter(_style(line) for line in lines if not line.is_item)
    known = Counter(_style(line) for line in lines if not line.is_item and topic_of(line.text))
    known.update(_style(line) for line in lines[:3] if CV_TITLE.fullmatch(line.text) and line.text.isupper())
    # Skills and firms may be in capitals as well, so those alone need a clear majority.
    majority = {style for style, count in known.items() if 2 * count >= every[style] + (not any(style[:2]))}
    return {style for style in majority if any(style) and known[style] >= 2}


def _is_unknown_heading(line: Line, styles: set[Style]) -> bool:
    if not line.is_item and re.fullmatch(r"(?i)qualifications:?", line.text):  # degrees in Britain, skills in America
        return True
    if _style(line) not in styles or line.is_item or line.words > 4 or len(line.text) < 7:
        return False
    is_name = not line.is_heading and (ROLE_WORD.search(line.text) or ORGANISATION_WORD.search(line.text))
    return not is_name and not re.search(r"\d|[|,@]", line.text)


def _style(line: Line) -> Style:
    return line.level if line.is_heading else 0, line.strong, line.text.isupper(), line.text.endswith(":")


def _is_core_heading(line: Line) -> bool:
    return not line.is_item and topic_of(line.text) in (Topic.EXPERIENCE, Topic.EDUCATION, Topic.SKILLS)


def _has_sections(lines: list[Line], index: int) -> bool:
    page = lines[index].page
    return bool(page) and sum(line.page == page and _is_core_heading(line) for line in lines) > 1


def _top_of_page(lines: list[Line], index: int) -> int:
    page = lines[index].page
    while page and index and lines[index - 1].page == page:
        index -= 1
    return index

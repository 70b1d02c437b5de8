"""Which lines of a file are the CV, and which section each belongs to."""

import re
from collections import Counter
from enum import StrEnum
from functools import lru_cache

from ...text.document import Kind
from ..common.lines import Line
from ..common.periods import find_period
from ..vocabulary.names import DEGREE, ORGANISATION_WORD, ROLE_WORD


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
LICENCE = re.compile(r"(?i)führerschein|fahrerlaubnis|driv(?:er['’]?s?|ing) licen[cs]e")
_SALUTATION = re.compile(r"(?:Sehr geehrte|Dear |Guten Tag |To whom it may).{0,60}$")
_ENCLOSURE_TITLE = re.compile(
    r"(?i)(?:[\w-]+ )?(?:\w*zeugnis|zertifikat|\w*urkunde|\w*bescheinigung|\w*bestätigung|empfehlungsschreiben"
    r"|referenzschreiben|certificate|diploma supplement|transcript|letter of (?:recommendation|reference)"
    r"|reference letter)(?: (?:of|der|über|für|seite) .{1,40})?"
)
_CERTIFIES = re.compile(
    r"(?i)certif(?:y|ies) that|(?:is|was|hereby) awarded|has (?:successfully )?completed|conferred"
    r"|to whom it may concern|teilgenommen|hiermit (?:wird|bestätig|beschein)|bestanden|verleiht"
    r"|volls?t?en zufriedenheit|wird bescheinigt|i recommend"
)


Look = tuple[int, bool, bool, bool]
"""A line's level as a heading, and whether it is bold, in capitals, and ends with a colon."""


@lru_cache(maxsize=4096)
def topic_of(text: str) -> Topic | None:
    if len(text) > 60:
        return None
    text = re.sub(r"^\d\d?\.? ", "", text).strip(" :_/#-")
    if whole := next((topic for topic, pattern in _HEADING.items() if pattern.fullmatch(text)), None):
        return whole
    halves = [
        half.strip() for half in re.split(r"(?i) ?[&/,+] ?| (?:and|und) ", text.replace("Aus- und Weiter", "Aus"))
    ]
    found = [next((topic for topic, pattern in _HEADING.items() if pattern.fullmatch(half)), None) for half in halves]
    if Topic.SKILLS in found:  # "Languages & Tools", "Skills and interests"
        return Topic.SKILLS
    is_brief = all(topic or " " not in half for topic, half in zip(found, halves, strict=True))
    return next(filter(None, found), None) if is_brief and (found[0] or len(halves) == 2) else None


def cv_lines(lines: list[Line]) -> list[Line]:
    """Of an application bundle, the CV alone: its cover, letter and certificates are no evidence."""
    lines = [line for line in lines if line.kind is not Kind.RUNNING_HEAD or line.page <= 1]
    start = 0
    opening = next((n for n, line in enumerate(lines) if not line.is_item and _is_core_heading(line)), len(lines))
    titles = [n for n, line in enumerate(lines) if CV_TITLE.fullmatch(line.text) and not line.is_item]
    headed = [n for n in titles if lines[n].is_heading] or titles
    letter = next((n for n, line in enumerate(lines) if _SALUTATION.match(line.text)), None)
    if headed and (letter is not None and letter < headed[-1]):
        start = _top_of_page(lines, next(n for n in headed if n > letter))
    elif letter is not None and letter < opening < len(lines):
        closing = (
            n + 1 for n in range(letter, opening) if re.search(r"(?i)grü(?:ß|ss)e|sincerely|regards", lines[n].text)
        )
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


def sections_of(lines: list[Line]) -> list[tuple[Topic | None, list[Line]]]:
    """The lines above the first heading have no topic."""
    sections: list[tuple[Topic | None, list[Line]]] = [(None, [])]
    unknown: list[int] = []
    looks, first = _heading_looks(lines), next(filter(_is_core_heading, lines), None)
    level = 0
    for line in lines:
        current = sections[-1][0]
        topic = None if line.is_item else topic_of(line.text)
        is_plain = not (line.is_heading or line.strong or line.text.isupper()) and line.words == 1
        is_label = is_plain or line.text.endswith(":") or (line.is_heading and 0 < level < line.level and not line.page)
        # "Languages:" among the skills and "Technologies:" within a job are labels, and no new section.
        if topic and is_label and current in (Topic.SKILLS, Topic.EXPERIENCE, Topic.PROJECTS):
            is_inner = topic in (Topic.SKILLS, Topic.LANGUAGES, Topic.OTHER, Topic.PROJECTS, Topic.EXPERIENCE)
            is_inner = is_inner and not (
                is_plain and line.page and re.search(r"(?i)sprach|kenntn|skills|hobb|interes", line.text)
            )
            topic = None if is_inner and first and _look(line) != _look(first) else topic
        if topic:
            sections.append((topic, []))
            level = line.level
        elif (head := _row_topic(line, current)) is not None:
            sections.append((head[0], [head[1]]))
        elif _is_unknown_heading(line, looks) and (current or line not in lines[:2]):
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


def _with_career_apart(top: list[Line]) -> list[tuple[Topic | None, list[Line]]]:
    """Jobs under no heading that is known begin with their first span of dates, or with the names just above it."""
    dated = (
        n for n, line in enumerate(top) if line.words < 16 and (period := find_period(line.text)) and period.is_range
    )
    start = next(dated, None)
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
    is_ability = re.search(
        r"(?i)schwerpunkte|speciali|skill|kenntnis|kompetenz|competenc|qualifications|expertise|tool|technolog", heading
    )
    return (
        Topic.SKILLS if is_ability and not re.search(r"(?i)learn|lern|want|next|wish|interes", heading) else Topic.OTHER
    )


def is_enclosure(lines: list[Line]) -> bool:
    titled = any(_ENCLOSURE_TITLE.fullmatch(line.text) for line in lines[:10])
    return titled or any(_CERTIFIES.search(line.text) for line in lines[:60])


def _row_topic(line: Line, current: Topic | None) -> tuple[Topic, Line] | None:
    """A heading in a table's first column, or before a colon, with the section's first line beside it."""
    found = re.match(r"([^:|]{3,40})( \||:) (.+)", line.text)
    topic = topic_of(found[1]) if found and not line.is_item else None
    if not found or not topic or topic is current or (topic is Topic.CERTIFICATES and LICENCE.search(found[1])):
        return None
    is_within = current in (Topic.EXPERIENCE, Topic.PROJECTS, Topic.EDUCATION, Topic.SKILLS)
    is_main = re.fullmatch(
        r"(?i)skills|kenntnisse|sprachen|sprachkenntnisse|ausbildung|education|berufserfahrung|hobbys"
        r"|interessen|interests",
        found[1],
    )
    if (is_within and not is_main) or (current is Topic.SKILLS and topic is Topic.LANGUAGES):
        return None
    keeps_label = topic is Topic.CERTIFICATES
    return topic, Line(line.text if keeps_label else found[3].removeprefix("| "), page=line.page)


def _heading_looks(lines: list[Line]) -> set[Look]:
    """How the known headings are set. In some files, jobs are set like that too, and then it tells nothing."""
    every = Counter(_look(line) for line in lines if not line.is_item)
    known = Counter(_look(line) for line in lines if not line.is_item and topic_of(line.text))
    known.update(_look(line) for line in lines[:3] if CV_TITLE.fullmatch(line.text) and line.text.isupper())
    # Skills and firms may be in capitals as well, so those alone need a clear majority.
    return {
        look
        for look, count in known.items()
        if any(look) and count >= 2 and 2 * count >= every[look] + (not any(look[:2]))
    }


def _is_unknown_heading(line: Line, looks: set[Look]) -> bool:
    if not line.is_item and re.fullmatch(r"(?i)qualifications:?", line.text):  # degrees in Britain, skills in America
        return True
    if _look(line) not in looks or line.is_item or line.words > 4 or len(line.text) < 7:
        return False
    is_name = not line.is_heading and (ROLE_WORD.search(line.text) or ORGANISATION_WORD.search(line.text))
    return not is_name and not re.search(r"\d|[|,@]", line.text)


def _look(line: Line) -> Look:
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

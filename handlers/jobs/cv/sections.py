"""Which lines of a file are the CV, and which section each belongs to."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from itertools import groupby

from ...text.document import Kind
from ..common.labeller import Labeller, best_sequence
from ..common.lines import Line
from ..common.periods import DURATION, find_period, has_range
from ..vocabulary.names import DEGREE, LICENCE
from ..vocabulary.signs import FIRST_PERSON
from ..vocabulary.words import sentences_in
from .entries import LABEL, NAMED
from .jobs import jobs_in, told_job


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
    """Interests, aims and awards: nothing there is a skill."""
    MIXED = "mixed"
    """Each line must say for itself what it is."""
    IGNORED = "ignored"
    """Referees and wishes, which say nothing of what the applicant has."""


_TOPICS = {
    Topic.IGNORED: r"refere[en](?:ce)?s?|referenzen|anlagen",
    Topic.OTHER: r"interests?|interessen|hobb(?:y|ys|ies)|freizeit|publications?|publikationen"
    r"|veröffentlichungen|awards?|hono(?:u)?rs|auszeichnungen|patents?|patente|talks|vorträge|objective|ziele?|goals"
    r"|stipendien|achievements|erfolge|memberships?|mitgliedschaften|affiliations|presentations"
    r"|stärken",
    Topic.PERSONAL: r"(?:persönliche|personal|contact) (?:daten|angaben|details|information|data|info)"
    r"|kontakt(?:daten)?|contact|get in touch|zur person|angaben zur person|persönliches|sonstiges|other|links"
    r"|miscellaneous|(?:additional|further|other) (?:information|details|things)|weitere angaben",
    Topic.SUMMARY: r"summary|(?:kurz)?profile?|about(?: me)?|über mich|zusammenfassung|statement|overview",
    Topic.LANGUAGES: r"(?<!programming )languages?(?: skills)?|(?:fremd)?sprachen|(?:fremd)?sprachkenntnisse",
    Topic.CERTIFICATES: r"certifi(?:cations?|cates)|licen[cs]es|zertifi(?:kate|zierungen)|(?:weiter"
    r"|fort)bildung(?:en)?|courses|training|kurse|seminare|führerscheine?|zusatzqualifikationen"
    r"|professional development|registrations?|accreditations|scheine|nachweise|tickets|credentials"
    r"|berechtigungen|lizenzen",
    Topic.PROJECTS: r"proje[ck]te?s?|projekterfahrung|portfolio|open source",
    Topic.EDUCATION: r"education|academic background|(?:berufs|schul|hochschul)?(?:aus)?bildung|studium"
    r"|bildungs(?:weg|gang)|schule|(?:schulischer|akademischer) werdegang|schullaufbahn|degrees"
    r"|allgemeine und berufliche bildung|educational \w+|schooling|stud(?:y|ies)|diplomas|academics",
    Topic.EXPERIENCE: r"experiences?|employment(?: history)?|(?:work|career|job|professional) (?:history|background)"
    r"|career|work|positions(?: held)?|internships|placements?"
    r"|volunteer(?:ing)?(?: work)?|involvement|activities|(?:berufs"
    r"|arbeits|praxis)?erfahrung(?:en)?|werdegang|tätigkeiten|berufspraxis|praktika|(?:berufs)?laufbahn|stationen"
    r"|ehrenamt|engagement|nebenjobs|nebentätigkeiten|berufstätigkeit|jobs",
    Topic.SKILLS: r"skills?(?:et)?|\w*kenntnisse|fähigkeiten|fertigkeiten|\w*kompetenzen|competenc(?:i?es|e)"
    r"|technolog(?:ies|ien)|(?:tech )?stack|tools|toolbox|toolkit|expertise|proficiencies|qualifikationen|edv"
    r"|programming languages|\w*wissen|know-?how|was ich (?:\w+ )?kann|what i (?:know|use|do best|can do)"
    r"|schwerpunkte|(?:core|key"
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
SALUTATION = re.compile(r"(?:Sehr geehrte|Dear |Guten Tag |To whom it may).{0,60}$")
_CLOSING = re.compile(r"(?i)grü(?:ß|ss)e|sincerely|regards")
_ENCLOSURE_TITLE = re.compile(
    r"(?i)(?:[\w-]+ )?(?:\w*zeugnis|zertifikat|\w*urkunde|\w*bescheinigung|\w*bestätigung|empfehlungsschreiben"
    r"|referenzschreiben|certificate|diploma supplement|transcript|letter of (?:recommendation|reference)"
    r"|reference letter)(?: (?:of|der|über|für|seite) .{1,40})?"
)
_WISH = re.compile(r"(?i)to learn|currently learning|^learning$|lernziel|lernen|want|next|wish")
_COLUMNS = re.compile(
    r"(?i)(?:(?:dates?|period|zeitraum|firma|employer|company|arbeitgeber|role|position|tätigkeit)(?: \| |$)){2,}"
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
    lines = [line for line in lines if not re.fullmatch(r"(?i)(?:page|seite) \d+(?: ?(?:of|von|/) ?\d+)?", line.text)]
    start = 0
    opening = next((n for n, line in enumerate(lines) if _is_core_heading(line)), len(lines))
    titles = [n for n, line in enumerate(lines) if CV_TITLE.fullmatch(line.text) and not line.is_item]
    headed = [n for n in titles if lines[n].is_heading] or titles
    letter = next((n for n, line in enumerate(lines) if SALUTATION.match(line.text)), None)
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
        is_other = SALUTATION.match(line.text) or (is_title and not line.is_item and not _has_sections(lines, index))
        if has_begun and is_other:
            top = _top_of_page(lines, index)
            return lines[start : top if top > start else index]
        has_begun |= _is_core_heading(line)
    return lines[start:]


def sections_of(lines: list[Line], labeller: Labeller) -> list[Section]:
    """The lines at the top, above any heading or entry, have no topic."""
    sections: list[Section] = [(None, [])]
    styles, first = _heading_styles(lines, labeller), next(filter(_is_core_heading, lines), None)
    level = 0
    for index, line in enumerate(lines):
        current = sections[-1][0]
        topic = None if line.is_item else Topic.EXPERIENCE if _COLUMNS.fullmatch(line.text) else topic_of(line.text)
        is_plain = not (line.stands_out or line.text.isupper()) and line.words == 1
        is_label = is_plain or line.text.endswith(":") or (line.is_heading and 0 < level < line.level and not line.page)
        # "Languages:" among the skills and "Technologies:" within a job are labels, and no new section.
        if topic and is_label and current in (Topic.SKILLS, Topic.EXPERIENCE, Topic.PROJECTS):
            is_inner = topic in (Topic.SKILLS, Topic.LANGUAGES, Topic.OTHER, Topic.PROJECTS, Topic.EXPERIENCE)
            is_side_heading = is_plain and line.page and re.search(r"(?i)sprach|kenntn|skills|hobb|interes", line.text)
            if is_inner and not is_side_heading and first and _style(line) != _style(first):
                sections[-1][1].append(line)
                continue
        if topic:
            sections.append((topic, []))
            level = line.level
        elif section := _section_in_row(line, current):
            sections.append(section)
        elif (current or index > 1) and _is_unknown_heading(
            line, lines[index + 1 : index + 5], sections[-1], styles, labeller
        ):
            is_wish = _WISH.search(line.text) and not any(
                DEGREE.search(each.text) for each in lines[index + 1 : index + 3]
            )
            sections.append((Topic.IGNORED if is_wish else Topic.MIXED, []))
        else:
            sections[-1][1].append(line)
    return [part for topic, body in sections for part in _by_content(topic, body, labeller)]


def _by_content(topic: Topic | None, body: list[Line], labeller: Labeller) -> list[Section]:
    """Where the heading does not tell, or no longer does, the lines show where jobs and schools begin and end."""
    if topic in (Topic.PROJECTS, Topic.OTHER, Topic.IGNORED):
        return [(topic, body)]
    # In a job, a line about a licence or a course is one of its highlights.
    within = {Topic.EDUCATION: 1, Topic.EXPERIENCE: 9, Topic.MIXED: 4, None: 4}.get(topic, 5)
    is_typed = not all(line.opens for line in body)
    costs = [within / 3 if line.opens and is_typed else within * (1 + line.is_item) for line in body]
    found = best_sequence(list(_scores(topic, body, is_typed, labeller)), costs)
    parts: list[Section] = [(topic, [])] if topic is None else []
    for part, group in groupby(zip(found, body, strict=True), lambda pair: pair[0]):
        own = [line for _, line in group]
        if part is Topic.EXPERIENCE and not any(has_range(x.text) or DURATION.search(x.text[-20:]) for x in own):
            part = (
                part if any(job.role and job.company and not job.guessed for job in jobs_in(own, labeller)) else topic
            )
        if parts and parts[-1][0] is part:
            parts[-1][1].extend(own)
        else:
            parts.append((part or Topic.MIXED, own))
    return parts


def _scores(
    topic: Topic | None, body: list[Line], is_typed: bool, labeller: Labeller
) -> Iterator[dict[Topic | None, float]]:
    """For each line, the log odds that it is in a job's entry, in a school's, or in neither."""
    loose = Topic.MIXED if topic in (Topic.EXPERIENCE, Topic.EDUCATION) else topic
    is_in_job = False
    for index, line in enumerate(body):
        first = next(iter(sentences_in(line.text)), "")
        chances, period = labeller.chances("cv", first), find_period(line.text[:160])
        is_in_job &= not (line.leads or (line.opens and is_typed))
        is_own_story = FIRST_PERSON.search(first) and not (is_in_job or topic is Topic.EXPERIENCE)
        is_told = line.words > 8 and not line.is_item and bool(is_own_story or told_job(first, labeller))
        is_dated = bool(period and period.is_range) or (line.words < 15 and bool(DURATION.search(line.text[-20:])))
        is_head = not is_told and bool(
            NAMED.match(line.text) or (is_dated and chances["education"] + chances["certificate"] < 0.6)
        )
        is_in_job |= is_head
        shares = {
            Topic.EXPERIENCE: chances["job"] + chances["deed"] + 0.4 * chances["skill"] + 0.15 * (line.words <= 8),
            Topic.EDUCATION: chances["education"] + 0.3 * chances["job"] + 0.1 * (chances["deed"] + chances["skill"]),
            loose: 1 - chances["job"] - 0.7 * chances["education"] - 0.7 * chances["deed"],
        }
        is_bare_date = period and len(line.text) < len(period.text) + 4
        scores = {each: 0 if is_bare_date else math.log(share + 0.03) for each, share in shares.items()}
        scores[topic] += (
            0.3 + 3 * (topic is None and index < 2 and not is_head) if topic in (None, Topic.MIXED) else 1.5
        )
        scores[loose] += 20 * is_told
        scores[Topic.EXPERIENCE] += (
            2.5 * is_head if topic is not Topic.EDUCATION else 2.5 * (is_head and chances["job"] > 0.7) - 1
        )
        scores[Topic.EDUCATION] += 1.5 * (is_dated and chances["education"] > 0.3) - 2 * (topic is Topic.EXPERIENCE)
        scores[Topic.EDUCATION] -= 9 * (topic in (Topic.SKILLS, Topic.SUMMARY))
        yield scores


def is_enclosure(lines: list[Line]) -> bool:
    titled = any(_ENCLOSURE_TITLE.fullmatch(line.text) for line in lines[:10])
    return titled or any(_CERTIFIES.search(line.text) for line in lines[:60])


def _section_in_row(line: Line, current: Topic | None) -> Section | None:
    """A heading in a table's first column, or before a colon, with the section's first line beside it."""
    found = re.match(r"([^:|]{3,40})( \||:) (.+)", line.text)
    topic = topic_of(found[1]) if found and not line.is_item else None
    if (
        not found
        or not topic
        or NAMED.match(line.text)
        or topic is current
        or (topic is Topic.CERTIFICATES and LICENCE.search(found[1]))
    ):
        return None
    is_within = current in (Topic.EXPERIENCE, Topic.PROJECTS, Topic.EDUCATION, Topic.SKILLS)
    is_within = is_within and not (topic is Topic.CERTIFICATES and (found[2] == " |" or line.opens))
    if (is_within and not _MAIN_HEADING.fullmatch(found[1])) or (current is Topic.SKILLS and topic is Topic.LANGUAGES):
        return None
    return topic, [
        Line(
            line.text if topic is Topic.CERTIFICATES and found[2] == ":" else found[3].removeprefix("| "),
            page=line.page,
        )
    ]


def _heading_styles(lines: list[Line], labeller: Labeller) -> set[Style]:
    """How the plain headings are set. In some files, jobs are set like that too, and then it tells nothing."""
    every = Counter(_style(line) for line in lines if not line.is_item)
    brief = (line for line in lines if not line.is_item and line.words <= 6)
    known = Counter(_style(line) for line in brief if topic_of(line.text) or _heading_chance(line, labeller) > 0.6)
    known.update(_style(line) for line in lines[:3] if CV_TITLE.fullmatch(line.text) and line.text.isupper())
    # Skills and firms may be in capitals as well, so those alone need a clear majority.
    majority = {style for style, count in known.items() if 2 * count >= every[style] + (not any(style[:2]))}
    return {style for style in majority if any(style) and known[style] >= 2}


def _is_unknown_heading(
    line: Line, following: list[Line], section: Section, styles: set[Style], labeller: Labeller
) -> bool:
    text = line.text.lstrip("0123456789. ")
    if line.is_item or line.words > 7 or re.search(r"[\d|@]|\.$", text) or LABEL.match(text):
        return False
    chance = _heading_chance(line, labeller)
    is_name = labeller.chance("name", text, "role", "employer", "school", "degree") > 0.5 or "," in text
    if not (line.opens or line.stands_out):
        return chance > 0.8 and _style(line) in styles
    # An abbreviation is in capitals too, but does not open a block of other lines below a section that has some.
    opens_block = section[1] and following and not (following[0].opens or following[0].text.isupper())
    if _style(line) in styles and (len(text) >= 5 or (opens_block and chance > 0.3)):
        # Employers and roles may be in capitals, as the headings are.
        may_open_job = section[0] is Topic.EXPERIENCE and any(has_range(each.text) for each in following)
        is_set_apart = line.words <= 4 and (line.is_heading or not (is_name or may_open_job))
        return is_set_apart or chance > (0.5 if is_name or may_open_job else 0.3)
    return not styles and chance > (0.6 if is_name else 0.3)


def _heading_chance(line: Line, labeller: Labeller) -> float:
    text = line.text.lstrip("0123456789. ")
    return labeller.chance("cv", text.capitalize() if text.isupper() else text, "heading")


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

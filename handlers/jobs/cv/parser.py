"""From a file in inbox/profile, or a text, to a profile or an enclosure."""

import re
from contextlib import suppress
from typing import Any, Literal

from pydantic import Field

from ....config.errors import ErrorType
from ...core.errors import FileFault, check_size
from ...core.source import Source
from ...formats.readers import FORMATS, read_file
from ...text.decoding import decode
from ...text.json_files import parse_json
from ...text.language import detect_language
from ..common.content import Parsed, Profile
from ..common.labeller import Labeller
from ..common.limits import is_held
from ..common.lines import Line, lines_of, lines_of_text, text_of
from ..vocabulary.adverts import signs_of_hiring
from ..vocabulary.languages import languages_in
from ..vocabulary.names import LICENCE, ROLE_WORD
from ..vocabulary.terms import key_of, terms_in, tools_in
from ..vocabulary.words import sentences_in, stems
from . import json_resume
from .education import education_in, schooling
from .entries import STACK, projects_in
from .jobs import jobs_in
from .person import find_person
from .remarks import add_remarks, credentials_in
from .sections import CV_TITLE, SALUTATION, Section, Topic, cv_lines, is_enclosure, sections_of, topic_of
from .skills import skills_in

_PICTURES = tuple(FORMATS["image"].endings.split())
_PICTURE_NAME = re.compile(r"(?i)signat|unterschrift|photo|foto|portr[aä]")
_ENCLOSURE_NAME = re.compile(
    r"(?i)zeugnis|zertifi|urkunde|bescheinig|nachweis|certific|diplom|transcript|reference|recommend"
)
_SIGNED = re.compile(r"[A-ZÄÖÜ][\w .-]{2,30}, (?:am |den )?\d\d?\. ?(?:\d\d?\.|\w+ )\d{4}")
_JSON_MB = 5


class ProfileFile(Parsed):
    """What a file about the applicant turned out to be."""

    kind: Literal["cv", "enclosure", "picture"]
    profile: Profile = Profile()
    title: str = ""
    lines: list[Line] = Field(default_factory=list)
    """Of a CV that was read by its wording alone, so that `finish` can read it again."""


def read_profile_file(source: Source) -> ProfileFile:
    name = source.path.name.lower()
    if name.endswith(".json"):
        return _read_resume(source)
    if name.endswith(_PICTURES) and _PICTURE_NAME.search(name):
        return ProfileFile(kind="picture")
    try:
        document = read_file(source)
    except FileFault as fault:
        if fault.error_type == ErrorType.NO_TEXT and source.path.stat().st_size:
            if _ENCLOSURE_NAME.search(name):
                return ProfileFile(kind="enclosure", depends_on=fault.depends_on)
            if name.endswith(_PICTURES):
                return ProfileFile(kind="picture", depends_on=fault.depends_on)
        raise
    lines = lines_of(document.body()) or lines_of(document)
    parsed = _parse_lines(lines, source.options.language, document.title, Labeller())
    parsed.depends_on, parsed.warnings = document.depends_on, document.warnings
    if _is_cv(parsed.profile, lines):
        return parsed
    if (by_text := is_enclosure(lines)) or _ENCLOSURE_NAME.search(name):
        titles = (line.text for line in lines[:10] if by_text and _ENCLOSURE_NAME.search(line.text) and line.words <= 8)
        return ProfileFile(kind="enclosure", title=next(titles, ""), depends_on=parsed.depends_on)
    cause = "is neither a CV nor a certificate: it tells of no job, school or skills"
    advice = "A CV needs your name, and your jobs or schools with their dates. "
    advice += "A posting belongs in inbox/jobs, other documents in inbox/library."
    raise FileFault(ErrorType.NOT_A_CV, cause, advice, parsed.depends_on)


def _is_cv(profile: Profile, lines: list[Line]) -> bool:
    """Strictly, since the newest CV is what every letter is written from."""
    parts = sum(map(bool, (profile.experience, profile.education, profile.skills, profile.projects, profile.languages)))
    is_titled = any(CV_TITLE.fullmatch(line.text) for line in lines[:10])
    is_reachable = bool(profile.email or profile.phone)
    has_career = any(job.period and (job.role or job.highlights) for job in profile.experience)
    has_degree = any(school.period and school.degree and school.institution for school in profile.education)
    is_letter = any(SALUTATION.match(line.text) for line in lines) and not any(topic_of(line.text) for line in lines)
    if is_letter and not is_titled:
        return False
    if is_titled or (has_career and (parts > 1 or is_reachable)):
        return parts > 0
    if signs_of_hiring(profile.raw_text) > 2 or len(profile.raw_text) > 15_000:
        return False
    if is_enclosure(lines):
        return parts > 1 and bool(profile.email)
    has_role = any(job.role and ROLE_WORD.search(job.role) for job in profile.experience)
    has_list = bool(profile.skills) and any(topic_of(line.text.partition(":")[0]) for line in lines)
    is_named = bool(profile.name)
    has_role = (
        has_role
        or any(job.company for job in profile.experience)
        or (is_reachable and is_named and (profile.education or profile.certificates or profile.languages))
    )
    return bool(has_career or has_degree or has_role) + has_list + is_reachable + is_named >= 3 or (
        has_career and is_named
    )


def parse_text(text: str, language: str) -> ProfileFile:
    with suppress(FileFault):
        if json_resume.is_resume(data := parse_json(text)):
            return _from_resume(data, language)
    return _parse_lines(lines_of_text(text), language, "", Labeller())


def finish(parsed: ProfileFile, labeller: Labeller) -> ProfileFile:
    """Read again with a model, which a worker does not have."""
    if not parsed.lines:
        return parsed
    profile = _parse_lines(parsed.lines, parsed.language, parsed.title, labeller).profile
    return parsed.model_copy(update={"profile": profile})


def _parse_lines(everything: list[Line], language: str, title: str, labeller: Labeller) -> ProfileFile:
    lines = [line for line in cv_lines(everything) if not _SIGNED.fullmatch(line.text)]
    sections = sections_of(lines, labeller)

    def under(*topics: Topic | None) -> list[Line]:
        return [line for topic, body in sections if topic in topics for line in body]

    profile = find_person(under(None, Topic.PERSONAL), lines, title)
    if _move_header(sections, profile.name):
        profile = find_person(under(None, Topic.PERSONAL), lines, title)
    profile.raw_text = text_of(lines)
    name = (profile.name or "\0").casefold()
    bodies = [(topic, [x for x in body if name not in x.text.casefold() or x.words > 14]) for topic, body in sections]
    for topic, body in bodies:
        for job in jobs_in(body, labeller) if topic is Topic.EXPERIENCE else []:
            school, is_job = schooling(job, labeller)
            profile.experience += [job] if is_job else []
            profile.education += [school] if school else []
        profile.education += education_in(body, labeller) if topic is Topic.EDUCATION else []
        profile.projects += projects_in(body) if topic is Topic.PROJECTS else []
    listing = under(Topic.SKILLS, Topic.LANGUAGES)
    profile.languages = _languages(listing)
    profile.certificates = [text for line in listing for text in credentials_in(line, labeller)]
    has_entries = bool(profile.experience)
    for topic, body in bodies:
        if topic in (None, Topic.PERSONAL, Topic.SUMMARY, Topic.CERTIFICATES, Topic.OTHER, Topic.MIXED):
            listing += add_remarks(profile, topic, body, labeller, has_entries)
    _add_skills(profile, listing)
    _add_the_rest(profile, [*listing, *under(Topic.EXPERIENCE, Topic.EDUCATION, Topic.PROJECTS)])
    profile.headline = profile.headline or next((job.role for job in profile.experience if job.current), None)
    said = [text for job in profile.experience for text in job.highlights] + profile.summary
    headings = " ".join(line.text for line in lines if topic_of(line.text))
    # A CV has few whole sentences, so its headings say more of its language than its words do.
    by_headings = "de" if re.search(r"(?i)erfahrung|bildung|kenntnis|werdegang|sprachen", headings) else None
    by_headings = by_headings or ("en" if re.search(r"(?i)experience|education|employment", headings) else language)
    language = detect_language(" ".join(said) or profile.raw_text, detect_language(profile.raw_text, by_headings))
    return ProfileFile(kind="cv", profile=profile, language=language, title=title, lines=everything)


def _add_the_rest(profile: Profile, lines: list[Line]) -> None:
    """What no field has taken up. What is lacking or still to come is kept with the words that say so."""
    known = stems(profile.as_text())
    label = ""
    for line in lines:
        if line.stands_out or line.text.endswith(":"):
            label = "" if is_held(line.text) else line.text.rstrip(":") + ": "
            continue
        label = "" if ":" in line.text or line.leads else label
        least = 0 if label or not is_held(line.text) else max(1, len(stems(line.text)) / 4)
        if len(stems(line.text) - known) > least:
            profile.other += [label + sentence for sentence in sentences_in(line.text)]
    profile.certificates, profile.other = (list(dict.fromkeys(each)) for each in (profile.certificates, profile.other))


def _move_header(sections: list[Section], name: str | None) -> bool:
    """Where a side column is read first, the name and what stands under it follow that column's last section."""
    if not name or any(name.lower() in line.text.lower() for line in sections[0][1]):
        return False
    for topic, body in sections[1:]:
        start = next((n for n, line in enumerate(body) if line.text.lower() == name.lower()), None)
        if start is not None and topic is not Topic.PERSONAL and len(body) - start <= 6:
            sections[0][1].extend(body[start:])
            del body[start:]
            return True
    return False


def _languages(lines: list[Line]) -> list[str]:
    found: list[str] = []
    for line, following in zip(lines, [*lines[1:], Line("")], strict=False):
        if spoken := languages_in(line.text):
            is_level_below = spoken[0].level is None and following.words <= 3 and not languages_in(following.text)
            has_level = is_level_below and languages_in(f"{line.text} {following.text}")[0].level
            found.append(f"{line.text} {following.text}" if has_level else line.text)
    return found


def _add_skills(profile: Profile, lines: list[Line]) -> None:
    listed: list[tuple[str, bool]] = []
    label = ""
    for line in lines:
        if line.text.endswith(":") or (line.stands_out and not terms_in(line.text)):
            label = line.text.rstrip(":") + ": "
        elif not LICENCE.search(line.text):
            listed += skills_in(line.text if ":" in line.text else label + line.text)
    used = [text for entry in (*profile.experience, *profile.projects) for text in entry.highlights]
    listed += [(name, False) for project in profile.projects for name in project.stack]
    listed += [skill for text in used if (stack := STACK.match(text)) for skill in skills_in(stack[1])]
    used = [text for text in (*used, *profile.summary) if is_held(text)]
    if not listed:  # a CV with no list of skills still names what was used
        listed = [(name, False) for text in used for name in tools_in(text)]
    skills: dict[str, tuple[str, bool]] = {}
    for name, is_basic in listed:
        skills.setdefault(key_of(name), (name, is_basic))
    profile.skills = [name for name, _ in skills.values()][:200]
    profile.basic_skills = [name for name, is_basic in skills.values() if is_basic]


def _read_resume(source: Source) -> ProfileFile:
    limit = min(_JSON_MB, source.options.limits.file_mb)
    check_size(source.path.stat().st_size, limit, "Remove any embedded picture.")
    if not json_resume.is_resume(data := parse_json(decode(source.path.read_bytes()).text)):
        raise FileFault(ErrorType.NOT_A_CV, "is not a JSON Resume: it has no `basics`", "See jsonresume.org/schema.")
    return _from_resume(data, source.options.language)


def _from_resume(data: dict[str, Any], language: str) -> ProfileFile:
    profile = json_resume.profile_of(data)
    return ProfileFile(kind="cv", profile=profile, language=detect_language(profile.raw_text, language))

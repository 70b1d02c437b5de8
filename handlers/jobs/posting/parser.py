"""From a file or a text to a posting. All but the last step needs no model, and runs in a worker."""

import re

from ....config.errors import ErrorType
from ...core.errors import FileFault
from ...core.source import Source
from ...formats.readers import read_file
from ...text.decoding import decode
from ...text.document import Document, Kind
from ...text.language import detect_language
from ..common.content import Parsed, Posting
from ..common.lines import Line, lines_of, lines_of_text, text_of
from ..common.periods import has_range
from ..cv.sections import Topic, topic_of
from ..vocabulary.adverts import is_optional, signs_of_hiring
from ..vocabulary.names import GENDER_MARK, ROLE_WORD
from ..vocabulary.terms import keywords
from . import how_to_apply, parts
from .conditions import find_employment_type, find_location
from .cues import Part, part_of
from .employer import find_company
from .json_ld import PageData, page_data
from .sections import Section
from .title import find_title, other_titles, split_title

_OTHER_JOBS = re.compile(
    r"(?i)(?:similar|related|more|other|featured|recommended) (?:jobs|searches|positions|vacancies)\b"
    r"|people also viewed|jobs with similar|(?:ähnliche|weitere|andere) (?:jobs|stellen)"
    r"|das könnte \w+ auch interessieren|(?:diese|these) jobs|you m(?:ay|ight) also like"
)
_OWN_LETTER = re.compile(
    r"(?im)^(?:lebenslauf|curriculum vitae|r[eé]sum[eé]|bewerbung (?:als|um) .*|application for .*)$"
)
_APPLYING = re.compile(r"(?i)[^:]*(?:deadline|type|reference|apply|contact)[^:]*:")
_FRONT_MATTER = {
    "title": ("job_title", "jobtitle", "position", "title"),
    "company": ("company", "organization", "organisation", "employer", "firma", "arbeitgeber"),
    "location": ("location", "ort", "standort"),
}


class Draft(Parsed):
    """A posting whose lists may still want a model's opinion."""

    posting: Posting
    sections: list[Section]
    prose_tasks: list[str]
    prose_requirements: list[str]
    skills: list[str]
    signs: int
    """How many different signs of a job advertisement it has."""
    is_application: bool
    """It is an applicant's letter or CV."""


def read_posting(source: Source) -> Draft:
    try:
        document = read_file(source)
    except FileFault as fault:
        # A page that scripts would fill shows nothing, and may still state its posting.
        if fault.error_type != ErrorType.NO_TEXT or not source.path.suffix.lower().endswith(("htm", "html")):
            raise
        document = Document(source_type="html", text="", blocks=[], depends_on=fault.depends_on)
        if not _page_data(source, document).is_posting:
            raise
    lines = [*lines_of(document.body()), *_front_matter_lines(document)]
    stated = _page_data(source, document)
    draft = _parse_lines(lines, source.options.language, document.title, stated, document.front_matter)
    draft.depends_on, draft.warnings = document.depends_on, document.warnings
    return draft


def parse_text(text: str, language: str) -> Draft:
    return _parse_lines(lines_of_text(text), language, "", PageData(), {})


def _parse_lines(
    everything: list[Line], language: str, page_title: str, stated: PageData, front_matter: dict[str, str]
) -> Draft:
    front = {key: next(filter(None, map(front_matter.get, names)), None) for key, names in _FRONT_MATTER.items()}
    lines = _own_lines([line for line in everything if line.kind is not Kind.RUNNING_HEAD])
    sections = parts.sections_of(lines)
    body = lines
    # The description is the posting without the site around it, unless the site has cut it short.
    described = parts.sections_of(stated.description)
    if stated.description and _listed(described) >= 0.7 * _listed(sections):
        body, sections = stated.description, described
        seen = {line.text for line in lines}
        lines = [*lines, *(line for line in body if line.text not in seen)]
    for part, given in ((Part.TASKS, stated.responsibilities), (Part.REQUIRED, stated.requirements)):
        if len(given) > len(parts.entries(sections, part)):
            sections = [section for section in sections if section.part is not part]
            sections.append(Section(heading="", part=part, entries=given, optional=list(filter(is_optional, given))))
            body = [*body, *(Line(entry, Kind.LIST_ITEM) for entry in given)]

    listed = set(parts.entries(sections, Part.TASKS, Part.REQUIRED, Part.OPTIONAL))
    headline, at = find_title(lines, page_title, listed)
    if front["title"] and (not headline or ROLE_WORD.search(front["title"])):
        headline, at = front["title"], 0
    headline = stated.title or headline or ""
    title, named_company, named_place = split_title(headline)
    others = other_titles(body, title, listed)
    sections = _first_vacancy(sections, others)
    hints = [name for name in (named_company, *[front["company"]] * 2) if name]  # front matter weighs double
    margins = [line for line in everything if line.kind is Kind.RUNNING_HEAD and line.page]
    company = stated.company or find_company([*lines, *margins], at, title, page_title, hints, stated.site)
    benefits = {entry for s in sections if s.part is Part.OTHER and s.is_list for entry in s.entries}
    text = text_of([*lines, *margins])
    posting = Posting(
        title=title or None,
        company=company,
        location=stated.location or front["location"] or named_place or find_location(lines, at, page_title),
        employment_type=find_employment_type(lines, at, headline, stated.employment_type, benefits),
        contact_person=how_to_apply.find_contact(text, company),
        postal_address=how_to_apply.find_postal_address(text, company),
        reference=found[1] if (found := how_to_apply.REFERENCE.search(text)) else stated.reference,
        deadline=how_to_apply.find_deadline(text) or stated.deadline,
        apply_to=how_to_apply.find_apply_to(lines),
        asks_salary=bool(how_to_apply.ASKS_SALARY.search(text)),
        asks_start_date=bool(how_to_apply.ASKS_START.search(text)),
        other_titles=others,
        raw_text=text_of(body if title in text_of(body) or not title else [Line(title), *body]),
    )
    is_own = (_OWN_LETTER.search(text_of(lines[:12])) and not listed) or (_has_career(lines) and not stated.is_posting)
    core = " ".join(listed)
    return Draft(
        posting=posting,
        # By the lists, since the site around a posting may be in another language.
        language=detect_language(core if len(core) > 300 else text_of(body), detect_language(text, language)),
        sections=sections,
        prose_tasks=parts.from_prose(body, Part.TASKS),
        prose_requirements=parts.from_prose(body, Part.REQUIRED),
        skills=stated.skills,
        signs=signs_of_hiring(text) + 9 * stated.is_posting,
        is_application=bool(is_own),
    )


def finish(draft: Draft, classify: parts.Classifier) -> Posting:
    """Raises `FileFault` if it is no posting."""
    sections = [section.model_copy() for section in draft.sections]
    if draft.signs:
        parts.place_by_meaning(sections, classify)
    required = parts.entries(sections, Part.REQUIRED, Part.OPTIONAL)
    tasks = [task for task in parts.entries(sections, Part.TASKS) if task not in required]
    has_lists = bool(required) + bool(tasks)
    required = required or [entry for entry in draft.prose_requirements if entry not in tasks]
    tasks = tasks or [task for task in draft.prose_tasks if task not in required]
    title = draft.posting.title or ""
    headed = {s.part for s in draft.sections if s.entries and not s.is_inferred} & {Part.TASKS, Part.REQUIRED}
    is_role = bool(ROLE_WORD.search(title) or GENDER_MARK.search(title))
    weight = draft.signs + is_role + bool(GENDER_MARK.search(title)) + len(headed) + bool(required and tasks)
    # The longer a text, the more of this it has by chance.
    length = len(draft.posting.raw_text)
    needed = 6 if length > 25_000 else 2 if length < 2000 and is_role and headed else 4
    if weight < needed or not (title or has_lists) or not (draft.signs > 1 or is_role) or draft.is_application:
        advice = (
            "If it is one, save the page once it shows the whole text, or paste the text into a .txt file. "
            "A CV belongs in inbox/profile, other documents in inbox/library."
        )
        cause = "is not a job posting: it names no position with tasks or requirements"
        raise FileFault(ErrorType.NOT_A_POSTING, cause, advice, draft.depends_on)
    optional = {entry for s in sections for entry in (s.entries if s.part is Part.OPTIONAL else s.optional)}
    posting = draft.posting.model_copy(update={"requirements": required, "responsibilities": tasks})
    posting.optional_requirements = [entry for entry in required if entry in optional or is_optional(entry)]
    posting.keywords = list(dict.fromkeys([*keywords([title, *required, *tasks]), *map(str.lower, draft.skills)]))[:40]
    return posting


def _page_data(source: Source, document: Document) -> PageData:
    return page_data(decode(source.path.read_bytes()).text) if document.source_type == "html" else PageData()


def _has_career(lines: list[Line]) -> bool:
    """Whether dated entries follow a CV's headings."""
    headings = [n for n, line in enumerate(lines) if topic_of(line.text) in (Topic.EXPERIENCE, Topic.EDUCATION)]
    return any(has_range(line.text) for n in headings for line in lines[n + 1 : n + 5] if line.words < 25)


def _listed(sections: list[Section]) -> int:
    return len(parts.entries(sections, Part.TASKS, Part.REQUIRED, Part.OPTIONAL))


def _own_lines(lines: list[Line]) -> list[Line]:
    """Without the other jobs that a site lists below."""
    has_body = False
    for index, line in enumerate(lines):
        if has_body and line.words <= 10 and _OTHER_JOBS.match(line.text):
            return lines[:index]
        is_heading = line.words <= 8 and part_of(line.text) in (Part.TASKS, Part.REQUIRED)
        has_body |= is_heading or (line.is_item and line.words > 6)
    return lines


def _first_vacancy(sections: list[Section], others: list[str]) -> list[Section]:
    for index, section in enumerate(sections):
        if section.heading in others and _listed(sections[:index]):
            return sections[:index]
    return sections


def _front_matter_lines(document: Document) -> list[Line]:
    """Static job boards keep whole sections in a page's front matter."""
    blocks = [
        block
        for block in document.blocks
        if block.start < document.body_start and (block.locator["heading"] or _APPLYING.match(document.of(block)))
    ]
    return lines_of(document.model_copy(update={"blocks": blocks}))

"""From a file or a text to a posting. All but the last step needs no model, and runs in a worker."""

import re
from collections.abc import Callable

from pydantic import Field

from ....config.errors import ErrorType
from ...core.errors import FileFault
from ...core.source import Source
from ...formats.readers import read_file
from ...text.decoding import decode
from ...text.document import Document, Kind
from ...text.language import detect_language
from ..common.content import Parsed, Posting
from ..common.lines import MAX_CHARACTERS, MAX_LINES, Line, lines_of, lines_of_text, text_of
from ..common.periods import has_range
from ..cv.sections import Topic, topic_of
from ..vocabulary.adverts import is_optional, signs_of_hiring
from ..vocabulary.names import GENDER_MARK, ROLE_WORD, without_legal_form
from ..vocabulary.terms import keywords
from . import how_to_apply, parts
from .conditions import find_employment_type, find_location
from .cues import OTHER_JOBS, Part, part_of
from .employer import find_company
from .json_ld import PageData, page_data
from .sections import Section
from .title import find_title, split_title
from .vacancies import find_vacancies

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
    vacancies: list["Draft"] = Field(default_factory=list)
    """Each by itself, where the file offers several."""


def read_posting(source: Source) -> Draft:
    try:
        document = read_file(source)
    except FileFault as fault:
        # A page that scripts would fill shows nothing, and may still state its posting.
        if fault.error_type != ErrorType.NO_TEXT or not source.path.suffix.lower().endswith(("htm", "html")):
            raise
        document = Document(source_type="html", text="", blocks=[], depends_on=fault.depends_on)
        if not _page_data(source, document)[0].is_posting:
            raise
    lines = [*lines_of(document.body()), *_front_matter_lines(document)]
    stated = _page_data(source, document)
    draft = _parse_file(lines, source.options.language, document.title, stated, document.front_matter)
    draft.depends_on, draft.warnings = document.depends_on, [*document.warnings, *draft.warnings]
    return draft


def parse_text(text: str, language: str) -> Draft:
    return _parse_file(lines_of_text(text), language, "", [PageData()], {})


def _parse_file(
    everything: list[Line], language: str, page_title: str, stated: list[PageData], front_matter: dict[str, str]
) -> Draft:
    whole = _parse_lines(everything, language, page_title, stated[0], front_matter)
    lines = [line for line in everything if line.kind is not Kind.RUNNING_HEAD]
    if stated[0].is_posting:
        lines = _own_lines(lines)
        # A board may also state the other jobs that it links to.
        shown = [each for each in stated if each.description and (not lines or (each.title or "") in text_of(lines))]
        whole.vacancies = [_parse_lines([], language, "", each, {}) for each in shown] if len(shown) > 1 else []
    elif not whole.is_application:
        margins = [line for line in everything if line.kind is Kind.RUNNING_HEAD]
        whole.vacancies = _parse_vacancies(lines, margins, whole, front_matter)
    for each in whole.vacancies:
        each.signs = max(each.signs, whole.signs)
    if whole.vacancies and (len(everything) >= MAX_LINES or len(text_of(everything)) > 0.9 * MAX_CHARACTERS):
        whole.warnings.append("It is too long for all its vacancies to be read. Save the later ones as another file.")
    return whole


def _parse_vacancies(lines: list[Line], margins: list[Line], whole: Draft, front_matter: dict[str, str]) -> list[Draft]:
    def parse(title: str, *stretches: list[Line], front: dict[str, str]) -> Draft:
        own = [line for stretch in stretches for line in stretch]
        return _parse_lines(own, whole.language, "", PageData(title=title or None), front)

    found = find_vacancies(lines, whole.posting.title or "")
    apart = [
        parse(title, before * (n == 0), own, after * (n == len(found) - 1), front={})
        for n, (title, own, before, after) in enumerate(found)
    ]
    employers = [without_legal_form(each.posting.company).casefold() for each in apart if each.posting.company]
    if any(name not in employers[0] and employers[0] not in name for name in employers):
        return apart
    if len(apart) == 2 and apart[0].language != apart[1].language and _are_alike(*apart):
        return []  # one posting and its translation
    return [parse(title, before, own, after, margins, front=front_matter) for title, own, before, after in found]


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
    if stated.title and not stated.is_posting:
        at = next((n for n, line in enumerate(lines) if stated.title in line.text), at)
    headline = stated.title or headline or ""
    title, named_company, named_place = split_title(headline)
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


def _are_alike(one: Draft, other: Draft) -> bool:
    counts = [
        [len(parts.entries(each.sections, part)) for each in (one, other)] for part in (Part.TASKS, Part.REQUIRED)
    ]
    return bool(_listed(one.sections)) and all(abs(first - second) <= 1 for first, second in counts)


def postings_of(draft: Draft, classify: Callable[[str], parts.Classifier]) -> list[tuple[Posting, str]]:
    """Each with its language, for which `classify` gives the classifier. Raises `FileFault` if it is no posting."""
    if not draft.vacancies:
        return [(finish(draft, classify(draft.language)), draft.language)]
    finish(draft, classify(draft.language))  # a handbook's roles have tasks too
    return [(_completed(each, classify(each.language)), each.language) for each in draft.vacancies]


def finish(draft: Draft, classify: parts.Classifier) -> Posting:
    """Raises `FileFault` if it is no posting."""
    posting = _completed(draft, classify)
    title, required, tasks = posting.title or "", posting.requirements, posting.responsibilities
    has_lists = {*required, *tasks} - {*draft.prose_requirements, *draft.prose_tasks} or _listed(draft.sections)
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
    return posting


def _completed(draft: Draft, classify: parts.Classifier) -> Posting:
    sections = [section.model_copy() for section in draft.sections]
    if draft.signs:
        parts.place_by_meaning(sections, classify)
    required = parts.entries(sections, Part.REQUIRED, Part.OPTIONAL)
    tasks = [task for task in parts.entries(sections, Part.TASKS) if task not in required]
    required = required or [entry for entry in draft.prose_requirements if entry not in tasks]
    tasks = tasks or [task for task in draft.prose_tasks if task not in required]
    title = draft.posting.title or ""
    optional = {entry for s in sections for entry in (s.entries if s.part is Part.OPTIONAL else s.optional)}
    posting = draft.posting.model_copy(update={"requirements": required, "responsibilities": tasks})
    posting.optional_requirements = [entry for entry in required if entry in optional or is_optional(entry)]
    posting.keywords = list(dict.fromkeys([*keywords([title, *required, *tasks]), *map(str.lower, draft.skills)]))[:40]
    return posting


def _page_data(source: Source, document: Document) -> list[PageData]:
    return page_data(decode(source.path.read_bytes()).text) if document.source_type == "html" else [PageData()]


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
        if has_body and line.words <= 10 and OTHER_JOBS.match(line.text):
            return lines[:index]
        is_heading = line.words <= 8 and part_of(line.text) in (Part.TASKS, Part.REQUIRED)
        has_body |= is_heading or (line.is_item and line.words > 6)
    return lines


def _front_matter_lines(document: Document) -> list[Line]:
    """Static job boards keep whole sections in a page's front matter."""
    blocks = [
        block
        for block in document.blocks
        if block.start < document.body_start and (block.locator["heading"] or _APPLYING.match(document.of(block)))
    ]
    return lines_of(document.model_copy(update={"blocks": blocks}))

"""From a file or a text to a posting. A worker drafts it by wording alone, and `finish` reads it again with a model."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from pydantic import Field

from ....config.errors import ErrorType
from ...core.errors import FileFault
from ...core.source import Source
from ...formats.readers import read_file
from ...text.decoding import decode
from ...text.document import Document, Kind
from ...text.language import detect_language
from ..common.content import Parsed, Posting
from ..common.labeller import Labeller
from ..common.lines import MAX_CHARACTERS, MAX_LINES, Line, lines_of, lines_of_text, text_of
from ..common.periods import has_range
from ..cv.sections import Topic, topic_of
from ..vocabulary.adverts import WINDOW, is_optional, signs_of_hiring
from ..vocabulary.names import GENDER_MARK, ROLE_WORD, without_legal_form
from ..vocabulary.signs import DEMAND
from ..vocabulary.terms import keywords
from ..vocabulary.words import sentences_in
from . import how_to_apply, parts
from .conditions import find_employment_type, find_location, find_pay
from .cues import OTHER_JOBS, Part, part_of
from .employer import find_company
from .json_ld import PageData, page_data
from .statements import statements_in
from .title import find_title, is_role, split_title
from .vacancies import find_vacancies

_OWN_LETTER = re.compile(
    r"(?im)^(?:lebenslauf|curriculum vitae|r[eé]sum[eé]|bewerbung (?:als|um) .*|application for .*)$"
)
_APPLYING = re.compile(r"(?i)[^:]*(?:deadline|type|reference|apply|contact)[^:]*:")
_FRONT_MATTER = {
    "title": ("job_title", "jobtitle", "position", "title"),
    "company": ("company", "organization", "organisation", "employer", "firma", "arbeitgeber"),
    "location": ("location", "ort", "standort"),
    "link": ("url", "link", "source"),
}


@dataclass
class Advert:
    """All that a file gives of one posting."""

    lines: list[Line]
    language: str
    page_title: str = ""
    stated: PageData = field(default_factory=PageData)
    front_matter: dict[str, str] = field(default_factory=dict)


class Draft(Parsed):
    advert: Advert
    posting: Posting
    is_posting: bool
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
    whole = _parse(Advert(everything, language, page_title, stated[0], front_matter), Labeller())
    lines = [line for line in everything if line.kind is not Kind.RUNNING_HEAD]
    if stated[0].is_posting:
        lines = _own_lines(lines)
        # A board may also state the other jobs that it links to.
        shown = [each for each in stated if each.description and (not lines or (each.title or "") in text_of(lines))]
        if len(shown) > 1:
            whole.vacancies = [_parse(Advert([], language, stated=each), Labeller()) for each in shown]
    elif not _has_career(lines):
        margins = [line for line in everything if line.kind is Kind.RUNNING_HEAD]
        whole.vacancies = _parse_vacancies(lines, margins, whole, front_matter)
    if whole.vacancies and (len(everything) >= MAX_LINES or len(text_of(everything)) > 0.9 * MAX_CHARACTERS):
        whole.warnings.append("It is too long for all its vacancies to be read. Save the later ones as another file.")
    return whole


def _parse_vacancies(lines: list[Line], margins: list[Line], whole: Draft, front_matter: dict[str, str]) -> list[Draft]:
    def parse(title: str, *stretches: list[Line], front: dict[str, str]) -> Draft:
        own = [line for stretch in stretches for line in stretch]
        return _parse(Advert(own, whole.language, "", PageData(title=title or None), front), Labeller())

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


def _parse(advert: Advert, labeller: Labeller) -> Draft:
    stated, page_title = advert.stated, advert.page_title
    front = {key: next(filter(None, map(advert.front_matter.get, names)), None) for key, names in _FRONT_MATTER.items()}
    lines = _own_lines([line for line in advert.lines if line.kind is not Kind.RUNNING_HEAD])
    body, entries = lines, parts.entries_in(lines, labeller)
    # The description is the posting without the site around it, unless the site has cut it short.
    if stated.description and len(described := parts.entries_in(stated.description, labeller)) >= 0.6 * len(entries):
        body, entries = stated.description, described
        seen = {line.text for line in lines}
        lines = [*lines, *(line for line in body if line.text not in seen)]
    listed = {entry.statement.text for entry in entries if entry.statement.under is not Part.UNKNOWN}
    headline, at = find_title(lines, page_title, listed, labeller)
    if front["title"] and (not headline or ROLE_WORD.search(front["title"])):
        headline, at = front["title"], 0
    if stated.title and not stated.is_posting:
        at = next((n for n, line in enumerate(lines) if stated.title in line.text), at)
    if body is lines and headline:
        entries = parts.entries_in(lines, labeller, at)
    required, tasks = parts.texts_of(entries, Part.REQUIRED, Part.OPTIONAL), parts.texts_of(entries, Part.TASKS)
    required = max(required, stated.requirements, key=len)
    tasks = [task for task in max(tasks, stated.responsibilities, key=len) if task not in required]
    body = [
        *body,
        *(
            Line(text)
            for given in (stated.responsibilities, stated.requirements)
            for text in given
            if text in (*required, *tasks) and text not in text_of(body)
        ),
    ]

    headline = stated.title or headline or ""
    title, named_company, named_place = split_title(headline, labeller)
    hints = [name for name in (named_company, *[front["company"]] * 2) if name]  # front matter weighs double
    margins = [line for line in advert.lines if line.kind is Kind.RUNNING_HEAD and line.page]
    company, guesses = stated.company, []
    if not company:
        # A tool or a certificate among the requirements is no employer, whatever is said of it.
        asked = re.compile(
            "|".join(
                re.escape(each)
                for each in required
                if len(each) > 12 and (is_optional(each) or DEMAND.search(each) or each[-1] != ".")
            )
            or "\0"
        )
        others = [replace(line, text=asked.sub("", line.text).strip()) for line in (*lines, *margins)]
        company, guesses = find_company(others, at, title, page_title, hints, stated.site, labeller)
    # What the employer says of itself asks nothing of the applicant.
    own = f"{without_legal_form(company)} " if company else "\0"
    required = [text for text in required if not (text.startswith(own) and text[-1] == ".") or DEMAND.search(text)]
    benefits = {each.text for each in statements_in(body, labeller) if each.under is Part.OTHER and not each.is_prose}
    text, firm = text_of([*lines, *margins]), parts.texts_of(entries, Part.REQUIRED)
    wishes = set(parts.texts_of(entries, Part.OPTIONAL)) - set(firm)
    posting = Posting(
        title=title or None,
        company=company,
        company_guesses=guesses,
        location=stated.location or front["location"] or named_place or find_location(lines, at, page_title),
        employment_type=find_employment_type(lines, at, headline, stated.employment_type, benefits),
        requirements=required,
        optional_requirements=[entry for entry in required if entry in wishes or is_optional(entry)],
        responsibilities=tasks,
        keywords=list(dict.fromkeys([*keywords([title, *required, *tasks]), *map(str.lower, stated.skills)]))[:40],
        contact_person=how_to_apply.find_contact(text, company),
        postal_address=how_to_apply.find_postal_address(text, company),
        reference=found[1] if (found := how_to_apply.REFERENCE.search(text)) else stated.reference,
        deadline=how_to_apply.find_deadline(text) or stated.deadline,
        pay=find_pay(body) or stated.pay or find_pay(lines[at : at + 12]),
        link=how_to_apply.find_link(lines, margins, stated.link, front["link"]),
        apply_to=how_to_apply.find_apply_to(lines),
        asks_salary=bool(how_to_apply.ASKS_SALARY.search(text)),
        asks_start_date=bool(how_to_apply.ASKS_START.search(text)),
        raw_text=text_of(body if title in text_of(body) or not title else [Line(title), *body]),
    )
    # By the lists, since the site around a posting may be in another language.
    core = " ".join([*tasks, *required])
    language = detect_language(core if len(core) > 300 else text_of(body), detect_language(text, advert.language))
    is_own = (_OWN_LETTER.search(text_of(lines[:12])) and not listed) or _has_career(lines)
    is_posting = stated.is_posting or (not is_own and _offers_a_job(posting, entries, text, labeller))
    return Draft(advert=advert, posting=posting, language=language, is_posting=is_posting)


def _offers_a_job(posting: Posting, entries: list[parts.Entry], text: str, labeller: Labeller) -> bool:
    title, signs = posting.title or "", signs_of_hiring(text)
    has_role = bool(title) and is_role(title, labeller)
    headed = {entry.part for entry in entries if entry.statement.under is not Part.UNKNOWN}
    demands = sum(labeller.chance("posting", each, "need") > 0.8 for each in posting.requirements)
    sentences = (each for line in text[:WINDOW].split("\n") for each in sentences_in(line))
    terms = any(labeller.chance("posting", each, "offer", "apply") > 0.85 for each in sentences) or bool(posting.pay)
    others = (
        GENDER_MARK.search(title),
        posting.requirements and posting.responsibilities,
        demands >= 2,
        demands >= 4,
        terms,
    )
    weight = signs + has_role + len(headed - {Part.OPTIONAL}) + sum(map(bool, others))
    # The longer a text, the more of this it has by chance.
    length = len(posting.raw_text)
    needed = 8 if length > 25_000 else 5 if length > 2500 else 2 if has_role and (headed or demands >= 2) else 3
    return (
        weight >= needed
        and bool(title or entries)
        and (signs > 1 or has_role or (demands > 2 and bool(terms or signs)))
    )


def _are_alike(one: Draft, other: Draft) -> bool:
    first, second = ([len(each.posting.responsibilities), len(each.posting.requirements)] for each in (one, other))
    return any(first) and all(abs(a - b) <= 1 for a, b in zip(first, second, strict=True))


def postings_of(draft: Draft, labeller_for: Callable[[str], Labeller]) -> list[tuple[Posting, str]]:
    """Each with its language, by which its labeller is chosen. Raises `FileFault` if it is no posting."""
    whole = finish(draft, labeller_for(draft.language))  # a handbook's roles have tasks too
    apart = [(_parse(each.advert, labeller_for(each.language)).posting, each.language) for each in draft.vacancies]
    return apart or [(whole, draft.language)]


def finish(draft: Draft, labeller: Labeller) -> Posting:
    """Raises `FileFault` if it is no posting."""
    if not (read := _parse(draft.advert, labeller)).is_posting:
        advice = (
            "If it is one, save the page once it shows the whole text, or paste the text into a .txt file. "
            "A CV belongs in inbox/profile, other documents in inbox/library."
        )
        cause = "is not a job posting: it names no position with tasks or requirements"
        raise FileFault(ErrorType.NOT_A_POSTING, cause, advice, draft.depends_on)
    return read.posting


def _page_data(source: Source, document: Document) -> list[PageData]:
    return page_data(decode(source.path.read_bytes()).text) if document.source_type == "html" else [PageData()]


def _has_career(lines: list[Line]) -> bool:
    """Whether dated entries follow a CV's headings."""
    headings = [n for n, line in enumerate(lines) if topic_of(line.text) in (Topic.EXPERIENCE, Topic.EDUCATION)]
    return any(has_range(line.text) for n in headings for line in lines[n + 1 : n + 5] if line.words < 25)


def _own_lines(lines: list[Line]) -> list[Line]:
    """Without the other jobs that a site lists below."""
    has_body = False
    for index, line in enumerate(lines):
        if has_body and line.words <= 10 and OTHER_JOBS.match(line.text):
            return lines[:index]
        is_heading = line.words <= 8 and part_of(line.text) in (Part.TASKS, Part.REQUIRED)
        has_body |= is_heading or line.words > (6 if line.is_item else 40)
    return lines


def _front_matter_lines(document: Document) -> list[Line]:
    """Static job boards keep whole sections in a page's front matter."""
    blocks = [
        block
        for block in document.blocks
        if block.start < document.body_start and (block.locator["heading"] or _APPLYING.match(document.of(block)))
    ]
    return lines_of(document.model_copy(update={"blocks": blocks}))

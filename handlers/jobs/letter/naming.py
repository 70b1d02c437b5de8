"""Titles, jobs and proper names as the running text of a letter has them."""

import re

from ..common.content import Job, Posting, Profile
from ..match.evidence import Statement
from ..vocabulary.names import ROLE_WORD, in_ordinary_case, without_gender_mark
from ..vocabulary.places import REGION
from ..vocabulary.terms import tools_in
from .phrasing import QUALIFYING

_GERMAN_WORDS = re.compile(
    r"(?i)[äöüß]|\b(?:und|für|der|im|zu[mr])\b"
    r"|(?:ung|ik|schaft|leiter|wickler|kraft|kauf\w+|arbeiter|berater|erin|[a-z]ent|schein)\b|pfleg|techniker|ingenieur"
)


def bare_title(title: str) -> str:
    """As one person applies for it."""
    title = re.sub(r"(?i)^\w*(?:bezeichnung|titel|stelle|position|title): ", "", title)
    parts = re.split(r"(?:^| )[*!]+(?: |$)", title)  # "*** URGENT *** Driver"
    title = next(filter(ROLE_WORD.search, parts), title) if parts[1:] else title
    return without_gender_mark(title).replace("Hilfskräfte", "Hilfskraft")


def short_title(title: str | None, place: str | None = None) -> str | None:
    """For the running text. The subject line has all of it."""
    if not title:
        return None
    short = in_ordinary_case(bare_title(title)).partition(" als ")[0]
    short = re.sub(r" (?:(?:für|in|an) unsere\w*|(?:for|in|at|to join) our) .*", "", short)
    short = short.removesuffix(f" in {place}")
    if short.count(" ") > 2:
        short = re.split(r" [–—|-] |, (?=\w+, )" + "|,? im Bereich " * (short.count(" ") > 4), short)[0]
    if short.count(" / ") > 1 or (" / " in short and short.count(" ") > 5):  # only the applicant can choose among them
        return None
    return (
        re.sub(r" \([^()]*\)$| 20\d\d$|,? \d+ (?:Std\.?|hours)$| (?:in )?(?:Voll|Teil)zeit$| ab sofort$", "", short)
        or None
    )


def in_applicants_gender(title: str, own_role: str) -> str:
    """ "Erzieher*in" as the applicant writes their own title, where that shows it."""
    own = re.search(r"\w+(?:er|ant|ent|eur|ist)(in)?\b|\w+(?:(frau)|mann)\b", own_role)
    if not own or not looks_german(own_role) or re.search(r"[*:/_]r\b", title):
        return title
    return re.sub(r"(?<=er|nt|ur|or|st)(?:[*:_]|/-?)in\b", "in" * any(own.groups()), title)


def looks_german(name: str) -> bool:
    return bool(_GERMAN_WORDS.search(name))


def is_job(role: Statement) -> bool:
    """A remark or a paragraph that was read as a job, such as "not renewed", is not named as one."""
    names = (role.entry.role, role.entry.company) if isinstance(role.entry, Job) else ()
    is_remark = any(name and name.islower() and " " in name and QUALIFYING.search(name) for name in names)
    return not is_remark and not any(
        name and (name.count(" ") > 11 or re.search(r"[a-z]{6}\. [A-Z][a-z]+ [a-z]", name)) for name in names
    )


def job_as_written(job: Job, with_role: bool) -> Job:
    # Of "Commis, then Chef", only the last is held now, and since when is not said.
    *former, role = re.split(r",? (?:then|later|dann|später) ", without_gender_mark(job.role or ""))
    is_shouted = job.company and re.search(r"[A-ZÄÖÜ]{5} [A-ZÄÖÜ]{5}", job.company)  # one word may be a brand
    company = in_ordinary_case(job.company) if job.company and is_shouted else job.company
    role = in_ordinary_case(role) if with_role and len(role) > 5 else role if with_role else None
    # In "Guard with Acme", the employer is in the title, and what was taken for one is a site.
    if inner := re.fullmatch(r"(.+) (?:with|at|bei) ([A-Z].+)", role or ""):
        role, company = inner.groups()
    if job.guessed and job.company:  # it may be a ward, a town or the role
        role, company = role if ROLE_WORD.search(role or "") else None, None
    company = company and re.sub(rf", {REGION}$| \((?:\d[^()]*|\S+ [^()]+)\)$", "", company)
    return job.model_copy(update={"role": role or None, "company": company, "start": None if former else job.start})


def proper_names(profile: Profile, posting: Posting) -> frozenset[str]:
    """English words that have their capital wherever they stand, though a dictionary may know them: Epic, Sage."""
    prose = [text for entry in (*profile.experience, *profile.projects) for text in entry.highlights]
    prose += [*posting.requirements, *posting.responsibilities]
    everything = " ".join([profile.raw_text, posting.text, *prose])
    within = re.findall(r"(?<=[a-z,] )(?<![A-Z][a-z]{2} )([A-Z][a-z]+)\b(?! [A-Z])", "\n".join(prose))
    within += re.findall(r"\b(?:on|in|using) ([A-Z][a-z]+) [A-Z]", " ".join(prose))  # "on Opera Cloud"
    # In a list that has small letters too, a capital is meant.
    has_small = any(name[:1].islower() for name in profile.skills)
    listed = [name for name in profile.skills if has_small and " " not in name]
    lower = set(re.findall(r"\b[a-z]+\b", everything))
    tools = [word for text in (*profile.skills, *prose) for name in tools_in(text) for word in name.split()[:1]]
    return frozenset([*(name for name in (*within, *listed) if name.lower() not in lower), *tools])

"""What a CV says outside its dated entries, each piece taken for what it is, wherever it stands."""

import re

from ..common.content import Job, Profile
from ..common.labeller import Labeller
from ..common.lines import Line
from ..vocabulary.languages import languages_in
from ..vocabulary.names import DEGREE
from ..vocabulary.places import EMAIL, URL, find_addresses, find_phone, is_place
from ..vocabulary.signs import CREDENTIAL, FIRST_PERSON
from ..vocabulary.words import pattern, sentences_in
from .education import education_in
from .jobs import told_job
from .sections import CV_TITLE, Topic

_PAPER = pattern(
    r"""licen[cs]e|certificate|certification|\bcard\b|\bticket|regist(?:ered|ration)|first aid|zertifikat|schein\b
|fahrerlaubnis|erste.hilfe|ausweis|\bkl(?:asse|\.) [A-D]|kurs\b|^certified """
)
_DENIED = pattern(r"^(?:no|keine?n?) |\b(?:do not|don['’]t) (?:have|hold)|\bhabe keine")
_ACRONYM = re.compile(r"[A-Z]{3,}\b")
_NUMBERED = re.compile(r"\b[A-Z]{3,}\b(?: no\.| pin| Nr\.)?:? #?\w*\d{5}")
"""A registration, as a head gives it."""
_COVERS_ALL = pattern(r"\b(?:all|both|alle|beide|jeweils)\b")
_PRIVATE = pattern(
    r"""^(?:date of birth|d\.?o\.?b|born|geb(?:\.|oren|urts)|familienstand|marital|konfession|name\b|vorname|nachname)
|\b(?:references?|referees?)\b.*request|^(?:page|seite) \d"""
)
_SAID_BY = {Topic.CERTIFICATES: "certificate", Topic.SKILLS: "skill", Topic.SUMMARY: "summary", Topic.OTHER: "other"}


def add_remarks(
    profile: Profile, topic: Topic | None, lines: list[Line], labeller: Labeller, has_entries: bool
) -> list[Line]:
    """Returns what lists skills. Where the jobs have entries, a summary only repeats them."""
    skills: list[Line] = []
    may_tell_jobs = topic is Topic.MIXED or not has_entries
    job: Job | None = None
    for line in lines:
        if (
            topic in (None, Topic.PERSONAL)
            and line.words < 20
            and (EMAIL.search(line.text) or find_addresses(line.text))
        ):
            continue
        is_new_paragraph = True
        for piece in _pieces(line.text, topic):
            kind = _kind(piece, topic, labeller, bool(job) and not is_new_paragraph)
            told = told_job(piece, labeller) if may_tell_jobs else None
            if told and not any(told.company == each.company and not told.period for each in profile.experience):
                profile.experience.append(job := told)
            elif job and (kind == "deed" or (kind in ("job", "skill", "summary") and not is_new_paragraph)):
                job.highlights.append(piece)
            elif kind == "education" and (schools := education_in([Line(piece)], labeller)):
                profile.education += schools
            elif kind in ("certificate", "language"):
                (profile.certificates if kind == "certificate" else profile.languages).append(piece)
            elif topic is Topic.SUMMARY or (topic is None and not job and piece.count(" ") > 6 and kind != "personal"):
                profile.summary.append(piece)
            elif kind == "skill" and topic is Topic.MIXED and not re.search(r"(?i)\b(?:I|ich|myself|have)\b", piece):
                skills.append(Line(piece))
            elif kind != "personal" and piece != profile.headline and sum(map(str.isalpha, piece)) > 2:
                profile.other.append(piece)
            is_new_paragraph &= not (job and piece in job.highlights)
    return skills


def credentials_in(line: Line, labeller: Labeller) -> list[str]:
    """Those that stand among skills."""
    pieces = _pieces(line.text, Topic.SKILLS)
    return [each for each in pieces if _PAPER.search(each) and _kind(each, Topic.SKILLS, labeller) == "certificate"]


def _kind(piece: str, topic: Topic | None, labeller: Labeller, is_in_job: bool = False) -> str:
    has_address = EMAIL.search(piece) or URL.fullmatch(piece) or find_addresses(piece) or is_place(piece)
    is_reachable = has_address or (topic in (None, Topic.PERSONAL) and find_phone(piece) and not _PAPER.search(piece))
    if is_reachable or _PRIVATE.search(piece) or CV_TITLE.fullmatch(piece):
        return "personal"
    chances = dict(labeller.chances("cv", piece))
    chances[_SAID_BY.get(topic or Topic.MIXED, "heading")] *= 6 if topic in _SAID_BY else 0.01
    chances["certificate"] *= 0 if _DENIED.search(piece) else 4 if _PAPER.search(piece) else 1
    chances["certificate"] *= 0.3 if FIRST_PERSON.search(piece) and not CREDENTIAL.search(piece) else 1
    chances["language"] *= 3 if languages_in(piece) else 0
    chances["personal"] *= topic in (None, Topic.PERSONAL)
    chances["deed"] *= 3 if is_in_job else 1
    chances["education"] *= 1 if DEGREE.search(piece) else 0.3
    kind = max(chances, key=chances.__getitem__)
    if kind == "personal" and (_PAPER.search(piece) or _NUMBERED.search(piece)):
        return "certificate"
    if topic is Topic.CERTIFICATES and kind not in ("education", "language") and not _DENIED.search(piece):
        return "certificate" if any(map(str.isalpha, piece)) else "personal"
    # A summary names degrees and licences in passing, and the entries below give them in full.
    is_summary = topic is Topic.SUMMARY and kind == "education" and not FIRST_PERSON.search(piece)
    return "summary" if is_summary else kind


def _pieces(text: str, topic: Topic | None) -> list[str]:
    """A credential keeps the words that limit it, and gets none of its neighbour's."""
    joint = r" [•·*] " if topic is Topic.CERTIFICATES else r" [•·*] | \| (?=[^\W\d].* \| )"
    parts = (part for cell in re.split(joint, text) for part in sentences_in(cell))
    return [piece for part in parts for piece in _listed(part)]


def _listed(text: str) -> list[str]:
    items = [item.strip() for item in re.findall(r"(?:\([^()]*\)|[^,;]|,(?! ))+", text)]
    if FIRST_PERSON.search(text) or _COVERS_ALL.search(text) or len(items) < 2:
        return [text]
    stands_alone = [
        bool(languages_in(item) or _ACRONYM.match(item) or (_PAPER.search(item) and not _is_status(item)))
        for item in items
    ]
    if any(_is_status(item) and not alone for item, alone in zip(items[1:], stands_alone[1:], strict=True)):
        return [text]
    starts, at = [0], len(items[0])
    for before, item, is_apart in zip(items, items[1:], stands_alone[1:], strict=False):
        at = text.index(item, at)
        is_one_level = languages_in(before) and languages_in(item)
        is_issuer = not (_PAPER.search(item) or languages_in(item) or _ACRONYM.match(before))
        starts += (
            [at]
            if (is_apart and not is_one_level and not is_issuer)
            or (languages_in(before) and not is_apart and item[0].isupper() and " " in item)
            else []
        )
        at += len(item)
    return [text[start:end].rstrip(",; ") for start, end in zip(starts, [*starts[1:], None], strict=True)]


def _is_status(item: str) -> bool:
    """Such as "expired 2022" or "licence no. 12", which say something of what stands before them."""
    return bool(
        re.match(r"(?i)[#\d]|(?:exp|valid|laps|renew|gültig|abgel|exam|prüfung|not|nicht|in prog)", item)
        or re.match(r"(?i)(?:licen[cs]e|certificate|card|registration|ticket) (?:no\b|#|\d|[a-z]+(?:ed|ing)\b)", item)
    )

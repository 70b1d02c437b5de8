"""The applicant's own lines, chosen and ordered for one posting, under the headings that tracking systems know."""

import re
from dataclasses import dataclass, field

from ..common.content import Education, Job, Project
from ..common.limits import is_disclaimed, limit_of
from ..common.wording import wording_for
from ..letter.phrasing import FIRST_PERSON, split_outside_brackets
from ..letter.relevance import Relevance
from ..letter.templating import escape
from ..match.evidence import Evidence, Statement
from ..match.matching import Assessment
from ..vocabulary.languages import languages_in
from ..vocabulary.words import joined, sentences_in

MAX_HIGHLIGHTS = 6
MIN_SCORE = 0.6
"""A line that scores less answers nothing in the posting, and so is not moved up."""


@dataclass
class TailoredCv:
    markdown: str = ""
    moved: dict[str, list[str]] = field(default_factory=dict[str, list[str]])
    """By job, project or section: the lines that now stand further up."""
    shortened: dict[str, list[str]] = field(default_factory=dict[str, list[str]])
    """By job or project: the lines that were left out."""


class Tailoring:
    def __init__(self, evidence: Evidence, assessment: Assessment, relevance: Relevance) -> None:
        self._evidence, self._assessment, self._relevance = evidence, assessment, relevance
        self._say, self._cv = wording_for(evidence.language), TailoredCv()

    def cv(self) -> TailoredCv:
        profile, say = self._evidence.profile, self._say
        told = " ".join(text for entry in (*profile.experience, *profile.projects) for text in entry.highlights)
        skills, papers = say("Skills", "Kenntnisse"), say("Certifications", "Zertifikate und Nachweise")
        listed = [name for name in profile.skills if not (profile.languages and _is_language(name))]
        sections = {
            say("Summary", "Profil"): [escape(" ".join(text for text in profile.summary if text not in told))],
            say("Work Experience", "Berufserfahrung"): list(map(self._job, profile.experience)),
            say("Projects", "Projekte"): list(map(self._project, profile.projects)),
            say("Education", "Ausbildung"): list(map(self._school, profile.education)),
            papers: [_items(self._asked_first(papers, "certificate", profile.certificates))],
            skills: [escape(", ".join(self._asked_first(skills, "skill", listed)))],
            say("Languages", "Sprachen"): [_items(list(map(_languages_alone, profile.languages)))],
            say("Additional Information", "Weitere Angaben"): [_items(profile.other)],
        }
        contact = joined(" · ", *(profile.address or [profile.city]), profile.phone, profile.email)
        parts = [f"# {escape(profile.name or say('CV', 'Lebenslauf'))}", escape(contact)]
        for heading, entries in sections.items():
            parts += [f"## {heading}", *entries] if any(entries) else []
        self._cv.markdown = joined("\n\n", *parts) + "\n"
        return self._cv

    def _job(self, job: Job) -> str:
        name = joined(", ", job.role, job.company)
        until = self._say("present", "heute") if job.current else job.end
        period = job.period or joined(" – ", *dict.fromkeys((job.start, until)))
        return _entry(name, joined(" · ", period, job.unit), self._highlights(name, job, job.highlights))

    def _project(self, project: Project) -> str:
        name, lines = project.name or "", project.highlights or list(filter(None, [project.impact]))
        lines = self._highlights(name, project, lines)
        return _entry("" if name in lines else name, ", ".join(project.stack), lines)

    def _school(self, school: Education) -> str:
        name = joined(", ", school.degree, school.institution)
        stated = (s for s in self._evidence.of_kind("degree") if s.entry is school and s.limit)
        is_told = limit_of(joined("; ", name, school.period, *school.details))
        # The words that limit a course may be in none of its fields, so then its lines stand as they were written.
        lines = [] if is_told else [line for statement in stated for line in _own_lines(statement)]
        limiting = [line for line in lines if limit_of(line)]
        if limiting and school.degree and school.degree in limiting[0]:
            return _entry(limiting[0], "" if (school.period or "") in limiting[0] else school.period, school.details)
        return _entry(name, school.period or school.end, [*limiting, *school.details])

    def _highlights(self, name: str, entry: Job | Project, lines: list[str]) -> list[str]:
        if any(map(FIRST_PERSON.search, lines)):  # each sentence of prose follows from the one before
            return lines
        scores = {s.text: self._relevance.score(s) for s in self._evidence.of_kind("highlight") if s.entry is entry}
        ranked = sorted(lines, key=lambda text: -scores.get(text, 0))
        spare = [text for text in ranked[MAX_HIGHLIGHTS:] if scores.get(text, 0) < MIN_SCORE and not _limits(text)]
        if spare:
            self._cv.shortened[name] = spare
        kept = [text for text in lines if text not in spare]
        return self._moved_up(name, kept, [text for text in ranked if scores.get(text, 0) >= MIN_SCORE])

    def _asked_first(self, name: str, kind: str, texts: list[str]) -> list[str]:
        statements = {s.text: s for s in self._evidence.statements if s.kind == kind and s.text in texts}
        asked = " ".join(need.text for need in self._relevance.needs).casefold()
        shown = {text: self._with_limit(statements[text]) if text in statements else text for text in texts}
        wanted = [
            shown[text]
            for text, statement in statements.items()
            if self._assessment.citations(statement) or re.search(rf"(?<!\w){re.escape(text.casefold())}(?!\w)", asked)
        ]
        return self._moved_up(name, list(dict.fromkeys(shown.values())), wanted)

    def _with_limit(self, statement: Statement) -> str:
        """With what the CV has in brackets behind it, and with any limit that it sets."""
        bracketed = re.search(rf"{re.escape(statement.text)} \([^()]*\)", " ".join(statement.quotes))
        text = bracketed[0] if bracketed else statement.text
        if not statement.limit or limit_of(text):
            return text
        if statement.limit == "basic":
            return f"{text} ({self._say('basic', 'Grundkenntnisse')})"
        return " ".join(_own_lines(statement))

    def _moved_up(self, name: str, lines: list[str], first: list[str]) -> list[str]:
        ordered = list(dict.fromkeys([*first, *lines]))
        if moved := [text for text in ordered if ordered.index(text) < lines.index(text) and text in first]:
            self._cv.moved[name] = moved
        return ordered


def _languages_alone(line: str) -> str:
    """A language may have stood in the list of skills."""
    items = split_outside_brackets(line, ", ")
    is_mixed = not languages_in(items[0]) and ":" not in items[0]
    return ", ".join(filter(languages_in, items)) or line if is_mixed else line


def _is_language(skill: str) -> bool:
    return " " not in skill and bool(languages_in(skill))


def _limits(text: str) -> bool:
    return bool(limit_of(text) or is_disclaimed(text))


def _own_lines(statement: Statement) -> list[str]:
    """Of a paragraph, only the sentences that speak of it."""
    sentences = (sentences_in(quote) if len(quote) > 120 else [quote] for quote in statement.quotes)
    return [text for each in sentences for text in [text for text in each if statement.text in text] or each]


def _entry(name: str, dates: str | None, lines: list[str]) -> str:
    return joined("\n\n", name and f"### {escape(name)}", escape(dates or ""), _items(lines))


def _items(lines: list[str]) -> str:
    return "\n".join(f"- {escape(text)}" for text in lines)

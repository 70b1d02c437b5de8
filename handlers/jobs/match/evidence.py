"""Everything that an applicant has said of themselves, as statements that can be quoted."""

import re
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal

from ...text.document import verify_span
from ..common.content import Education, Job, Profile, Project
from ..cv.parser import text_from_fields
from ..cv.skills import DISOWNED
from ..vocabulary.terms import Term, key_of, terms_in

MAX_JOBS = 100
Sort = Literal["role", "highlight", "skill", "stack", "degree", "study", "certificate", "language", "summary", "own"]


@dataclass(frozen=True, eq=False)
class Statement:
    sort: Sort
    text: str
    label: str
    """Where it stands, in the storage contract's form: "experience: Acme"."""
    quotes: tuple[str, ...]
    entry: Job | Project | Education | None = None
    is_basic: bool = False


@dataclass
class Dossier:
    """A profile with its corrections, and the user's own sentences."""

    profile: Profile
    language: str
    own: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        profile = self.profile
        # Fields that were upserted or corrected need not stand in the CV's text. They are the user's word too.
        self._texts = [profile.raw_text, text_from_fields(profile), "\n".join(self.own)]
        self.skill_names = tuple(profile.skills)
        self.statements = [statement for statement in self._statements() if statement.quotes]
        self._by_key: dict[str, list[tuple[Term, Statement]]] = {}
        for statement in self.statements:
            for term in self.terms_of(statement):
                self._by_key.setdefault(term.key, []).append((term, statement))

    def terms_of(self, statement: Statement) -> tuple[Term, ...]:
        if statement.sort in ("skill", "stack"):
            return (Term(key_of(statement.text), statement.text, 0), *terms_in(statement.text))
        return terms_in(statement.text, self.skill_names)

    def naming(self, key: str) -> list[tuple[Term, Statement]]:
        """The statements that name this, deeds before lists."""
        return self._by_key.get(key, [])

    def is_basic(self, key: str) -> bool:
        return any(statement.is_basic for _, statement in self.naming(key))

    def of_sort(self, *sorts: Sort) -> list[Statement]:
        return [statement for statement in self.statements if statement.sort in sorts]

    def quote(self, *pieces: str | None) -> tuple[str, ...]:
        """The lines on which the pieces stand, each as near to the first as it occurs. Empty if one is nowhere."""
        wanted = [
            re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, piece.split())) + r"(?!\w)")
            for piece in pieces
            if piece and piece.strip()
        ]
        for text in self._texts:
            found = [list(islice(pattern.finditer(text), 30)) for pattern in wanted]
            if not found or not all(found):
                continue
            owned = [match for match in found[0] if not DISOWNED.search(text[slice(*_line_of(text, match))])]
            anchor = (owned or found[0])[0].start()
            spans = sorted({_line_of(text, min(matches, key=lambda m: abs(m.start() - anchor))) for matches in found})
            quotes = tuple(" ".join(text[start:end].split()) for start, end in spans)
            if all(verify_span(text, *span, quote) for span, quote in zip(spans, quotes, strict=True)):
                return quotes
        return ()

    def _statements(self) -> list[Statement]:
        profile = self.profile
        found: list[Statement] = []

        def add(sort: Sort, text: str | None, label: str, entry: Job | Project | Education | None = None) -> None:
            if text and (sort in ("skill", "stack") or not DISOWNED.search(text)):
                found.append(Statement(sort, text, label, self.quote(text), entry, text in profile.basic_skills))

        for job in profile.experience[:MAX_JOBS]:
            label = f"experience: {job.company or job.role}"
            for text in job.highlights:
                add("highlight", text, label, job)
            quotes = self.quote(job.company, job.role, job.period) or self.quote(job.company, job.role)
            found.append(Statement("role", job.role or job.company or "", label, quotes, job))
        for project in profile.projects:
            for text in project.highlights or [project.impact]:
                add("highlight", text, f"project: {project.name}", project)
        for text in profile.skills:
            add("skill", text, f"skills: {text}")
        for project in profile.projects:
            for text in project.stack:
                add("stack", text, f"project: {project.name}", project)
        for school in profile.education:
            label = f"education: {school.institution or school.degree}"
            if school.degree:
                quotes = self.quote(school.institution, *school.degree.split(", "), school.period)
                found.append(Statement("degree", school.degree, label, quotes, school))
            for text in school.details:
                add("study", text, label, school)
        for text in profile.certificates:
            add("certificate", text, f"certificate: {text}")
        for text in profile.languages:
            add("language", text, "languages")
        for text in profile.summary:
            add("summary", text, "summary")
        for text in self.own:
            add("own", text, "own words")
        return found


def _line_of(text: str, match: re.Match[str]) -> tuple[int, int]:
    end = text.find("\n", match.end())
    start, end = text.rfind("\n", 0, match.start()) + 1, end if end >= 0 else len(text)
    return (start, end) if end - start < 400 else match.span()

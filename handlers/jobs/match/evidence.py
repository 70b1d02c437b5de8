"""Everything that an applicant has said of themselves, as statements that can be quoted."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from ...text.document import verify_span
from ..common.content import Education, Job, Profile, Project
from ..common.limits import Limit, is_ahead, is_disclaimed, limit_of, limit_of_paper
from ..vocabulary.terms import Term, key_of, terms_in
from ..vocabulary.words import sentences_in

MAX_JOBS = 100
Kind = Literal[
    "role", "highlight", "skill", "stack", "degree", "study", "certificate", "language", "summary", "other", "own"
]


class Span(NamedTuple):
    source: int
    """Its text's position in `source_texts`."""
    start: int
    end: int
    quote: str


@dataclass(frozen=True, eq=False)
class Statement:
    kind: Kind
    text: str
    label: str
    """Where it stands, in the storage contract's form: "experience: Acme"."""
    spans: tuple[Span, ...]
    entry: Job | Project | Education | None = None
    limit: Limit = ""
    answers: str = ""
    """The requirement to which the applicant said this, if they were asked."""

    @property
    def is_basic(self) -> bool:
        return self.limit == "basic"

    @property
    def quotes(self) -> tuple[str, ...]:
        return tuple(span.quote for span in self.spans)


def source_texts(profile: Profile, own: Sequence[str]) -> list[str]:
    """Fields that were upserted or corrected need not stand in the CV's text. They are the user's word too."""
    return [profile.raw_text, profile.as_text(), "\n".join(own)]


def are_verified(statements: Iterable[Statement], sources: list[str]) -> bool:
    """Whether each quote stands at its place in these `source_texts`, which the caller has read afresh."""
    spans = (span for statement in statements for span in statement.spans)
    return all(verify_span(sources[span.source], span.start, span.end, span.quote) for span in spans)


def text_of(statements: Iterable[Statement]) -> str:
    return " ".join(statement.text for statement in statements)


class Evidence:
    """A profile with its corrections, and the user's own sentences.

    `answers` pairs a requirement with the words in which the user said that they meet it. `own` holds those words too.
    """

    def __init__(
        self, profile: Profile, language: str, own: Sequence[str] = (), answers: Sequence[tuple[str, str]] = ()
    ) -> None:
        self._answers = answers
        self.profile, self.language, self._sources = profile, language, source_texts(profile, own)
        self._skills = tuple(profile.skills)
        self.denials: list[Statement] = []
        """What the applicant says they lack or wish for. It is never evidence."""
        self.statements = [statement for statement in self._statements(own) if statement.spans]
        self._by_key: dict[str, list[tuple[Term, Statement]]] = {}
        for statement in self.statements:
            for term in self.terms_of(statement):
                self._by_key.setdefault(term.key, []).append((term, statement))

    def terms_in(self, *texts: str) -> list[Term]:
        """The applicant's own skills count as names too."""
        return [term for text in texts for term in terms_in(text, self._skills)]

    def terms_of(self, statement: Statement) -> list[Term]:
        if statement.kind in ("skill", "stack"):
            return [Term(key_of(statement.text), statement.text, 0), *terms_in(statement.text)]
        return self.terms_in(statement.text)

    def naming(self, key: str) -> list[tuple[Term, Statement]]:
        """The statements that name this, highlights before lists."""
        return self._by_key.get(key, [])

    def is_basic(self, key: str) -> bool:
        return any(statement.is_basic for _, statement in self.naming(key))

    def of_kind(self, *kinds: Kind) -> list[Statement]:
        return [statement for statement in self.statements if statement.kind in kinds]

    def locate(self, *pieces: str | None) -> tuple[Span, ...]:
        """The lines on which the pieces stand, each as near to the rarest as it occurs. Empty if one is nowhere."""
        escaped = (r"\s+".join(map(re.escape, piece.split())) for piece in pieces if piece and piece.strip())
        wanted = [re.compile(rf"(?<!\w){piece}(?!\w)") for piece in escaped]
        for source, text in enumerate(self._sources):
            found = [list(islice(pattern.finditer(text), 30)) for pattern in wanted]
            if not found or not all(found):
                continue
            rarest = min(found, key=len)
            owned = [match for match in rarest if not is_disclaimed(text[slice(*_line_of(text, match))])]
            anchor = (owned or rarest)[0].start()
            spans = sorted({_line_of(text, min(matches, key=lambda m: abs(m.start() - anchor))) for matches in found})
            return tuple(Span(source, start, end, " ".join(text[start:end].split())) for start, end in spans)
        return ()

    def _statements(self, own: Sequence[str]) -> list[Statement]:
        profile = self.profile
        found: list[Statement] = []

        def add(
            kind: Kind, text: str | None, label: str, entry: Job | Project | Education | None = None, answers: str = ""
        ) -> None:
            for part in _parts(text) if text else []:
                limit = limit_of_paper(part) if kind == "certificate" else limit_of(part, is_work=kind == "highlight")
                limit = "basic" if part in profile.basic_skills else limit
                is_denied = kind not in ("skill", "stack") and limit in ("", "basic", "hedged") and is_disclaimed(part)
                statement = Statement(kind, part, label, self.locate(part), entry, limit, answers)
                (self.denials if is_denied else found).append(statement)

        for job in profile.experience[:MAX_JOBS]:
            label = f"experience: {job.company or job.role}"
            for text in job.highlights:
                add("highlight", text, label, job)
            spans = self.locate(job.company, job.role, job.period) or self.locate(job.company, job.role)
            found.append(Statement("role", job.role or job.company or "", label, spans, job))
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
            if school.degree and not is_disclaimed(school.degree):
                spans = self.locate(school.institution, *school.degree.split(", "), school.period)
                found.append(Statement("degree", school.degree, label, spans, school, _limit_of_study(school, spans)))
            for text in school.details:
                add("study", text, label, school)
        for text in profile.certificates:
            add("certificate", text, f"certificate: {text}")
        for text in profile.languages:
            add("language", text, "languages")
        for text in (profile.headline, *profile.summary):
            add("summary", text, "summary")
        for text in profile.other:
            add("other", text, "other")
        for text in own:
            for requirement in [asked for asked, words in self._answers if words == text] or [""]:
                add("own", text, "own words", answers=requirement)
        return found


def _parts(text: str) -> list[str]:
    """Where one sentence or item of several is limited or disclaimed, the others still count."""
    if not limit_of(text) and not is_disclaimed(text):
        return [text]
    return [item for sentence in sentences_in(text) for item in re.split(r" [•·/] ", sentence)]


def _limit_of_study(school: Education, spans: tuple[Span, ...]) -> Limit:
    """By the sentence that names it, since the fields may have left a remark out."""
    degree = school.degree or ""
    sentences = (part for span in spans for part in sentences_in(span.quote))
    pieces = [piece for piece in (degree.partition(", ")[0], school.institution, school.period) if piece]
    own = [part for part in sentences if any(piece in part for piece in pieces)] or [span.quote for span in spans]
    stated = limit_of("; ".join([degree, *own, *school.details]))
    if stated in ("unfinished", "in_progress"):
        return stated
    if school.ongoing or (school.end and is_ahead(school.end)):
        return "in_progress"
    return "hedged" if any(limit_of_paper(part) == "hedged" for part in own) else ""


def _line_of(text: str, match: re.Match[str]) -> tuple[int, int]:
    end = text.find("\n", match.end())
    start, end = text.rfind("\n", 0, match.start()) + 1, end if end >= 0 else len(text)
    return (start, end) if end - start < 400 else match.span()

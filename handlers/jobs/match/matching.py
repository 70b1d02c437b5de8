"""Each requirement of a posting against what the applicant has said, and the fit that follows."""

from dataclasses import dataclass
from typing import Literal

from ..common.content import Posting
from ..common.similarity import Entailments, Similarities
from ..vocabulary.names import without_gender_mark
from ..vocabulary.terms import tools_in
from .chances import chances_of
from .evidence import Evidence, Statement
from .findings import by_rule, by_support
from .notes import worded
from .personal import personal_among
from .requirement import Requirement
from .support import Reader

Verdict = Literal["met", "partly met", "missing", "not shown by a CV"]
MAX_REQUIREMENTS = 60
CAP = 0.45


@dataclass(frozen=True)
class Match:
    requirement: str
    verdict: Verdict
    optional: bool
    statements: tuple[Statement, ...] = ()
    """The best first. Of a missing requirement, a line that comes near and does not do."""
    note: str = ""
    hard: str = ""
    """degree, licence, language or years, if the post cannot be had without it."""
    score: float = 0


@dataclass(frozen=True)
class Assessment:
    matches: list[Match]
    without_model: bool = False

    @property
    def fit(self) -> float | None:
        """From 0 to 1. Personal qualities do not count."""
        counted = self.having("met", "partly met", "missing")
        if not counted:
            return None
        share = sum(_weight(match) * match.score for match in counted) / sum(map(_weight, counted))
        return round(share * (CAP if self.capped_by else 1), 2)

    @property
    def capped_by(self) -> list[Match]:
        """The hard requirements that are missing, without which the post cannot be had."""
        return [match for match in self.having("missing") if match.hard and not match.optional]

    def having(self, *verdicts: Verdict) -> list[Match]:
        return [match for match in self.matches if match.verdict in verdicts]

    def citations(self, statement: Statement) -> int:
        """How many requirements it meets, be it in part."""
        return sum(statement in match.statements for match in self.having("met", "partly met"))


def _weight(match: Match) -> float:
    """Having a language only lets one in, as it does most others."""
    return 0.3 if match.optional or (match.hard == "language" and match.score) else 1


def assess(
    posting: Posting,
    evidence: Evidence,
    similarities: Similarities,
    entailments: Entailments | None = None,
    language: str = "en",
) -> Assessment:
    """`language` is that of the notes."""
    requirements = [
        Requirement(line) for line in dict.fromkeys(posting.requirements[:MAX_REQUIREMENTS]) if line.strip()
    ]
    ruled = {each: finding for each in requirements if (finding := by_rule(each, evidence))}
    personal = personal_among([each for each in requirements if each not in ruled], similarities)
    reader = Reader(
        evidence, without_gender_mark(posting.title or ""), similarities, entailments or (lambda pairs: None)
    )
    supports = {each: reader.support(each) for each in requirements if each not in personal and each not in ruled}
    work = reader.work if supports else {}
    chances = dict(zip(supports, chances_of(list(supports.values()), work, posting.optional_requirements), strict=True))
    matches = []
    for each in requirements:
        optional = each.line in posting.optional_requirements
        if each in personal:
            matches.append(Match(each.line, "not shown by a CV", optional))
            continue
        finding = ruled.get(each) or by_support(supports[each], chances[each], evidence)
        notes = " ".join(dict.fromkeys(worded(note, language) for note in finding.notes))
        verdict = "met" if finding.score == 1 else "partly met" if finding.score else "missing"
        if verdict != "met" and not notes:
            notes = worded(("in_part" if finding.score else "no_line",), language)
        matches.append(Match(each.line, verdict, optional, finding.statements, notes, finding.hard, finding.score))
    unsettled = {each.line for each in supports if not tools_in(each.text)}
    is_affected = any(match.requirement in unsettled and match.score < 1 for match in matches)
    return Assessment(matches, without_model=is_affected and not reader.has_models)

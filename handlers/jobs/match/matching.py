"""Each requirement of a posting against what the applicant has said. In doubt, the lower verdict is given."""

import re
from dataclasses import dataclass
from typing import Literal

from ..common.content import Posting
from ..common.similarity import Similarities
from ..vocabulary.adverts import essential
from ..vocabulary.fields import Field, by_name, fields_named, fields_shown
from ..vocabulary.languages import without_languages
from ..vocabulary.terms import Term, near_keys, tools_in
from ..vocabulary.words import listed, shared, stems
from . import credentials
from .credentials import Finding
from .evidence import Evidence, Statement, text_of

Verdict = Literal["met", "partly met", "missing", "not shown by a CV"]
NEAR, SAME = 0.6, 0.8
"""Cosines. Below the first, texts that merely share a trade are as near as those that say the same."""
SAME_TRADE = 0.35
"""Enough for a line that has all of a demand's words but those for its setting: "cardiac ward" for "cardiac care"."""

_SETTINGS = stems("care ward unit department setting environment sector industry services Umfeld Branche Abteilung")
_UNEXPLAINED = {"missing": "No line of the CV shows this.", "partly met": "The CV shows only a part of it."}
_PERSONAL = re.compile(
    r"(?i)team(?:player|fähig|geist|work| player)|\b(?:im|in einem \w+|in an? (?:\w+ )?)[ ]?team\b|kommunika|communicat"
    r"|interpersonal|motiv|passion|leidenschaft|begeister|enthusias|curio|neugier|freude|spaß|enjoy|interess|\binterest"
    r"|initiative|engagement|selbst(?:st)?ändig|eigen(?:ständig|verantwort)|independent|self-|zuverlässig|reliable"
    r"|belastbar|flexib|sorgf[aä]lt|detail|analyti(?:sch|cal)|problem.?(?:solv|lös)|denken|thinking|mindset|attitude"
    r"|creativ|kreativ|empath|einfühl|freundlich|friendly|umgangsformen|auftreten|arbeitsweise|bereitschaft|willing"
    r"|eager|keen|desire|organisations(?:talent|verm)|organi[sz]ed|proactive|collaborat|to learn|learn new|persönlich"
    r"|fast-paced|pressure|available|verfügung|citizen|right to work|travel|ausdrucksfähig|verantwortungsbewusst"
    r"|präsentationsfähig|^they (?:are|want|do|challenge|can)|formulieren|orientiert|^(?:the )?ability to"
    r"|able to (?:lift|stand|work)|geduld|patience|humor|humour|kannst$|können$"
)
_QUALITIES = """You stay calm and keep an overview under pressure|You are open, honest and easy to get on with
You take responsibility and get things done|You like new challenges|You care about people and listen to them
You work carefully and in a structured way|You have a sense of humour and a positive outlook
You are committed to our values""".replace("\n", "|").split("|")
_ABILITIES = """You have worked in this industry before|You can use the usual software and equipment
You hold a professional qualification|You know the relevant laws and standards|You can write technical documents
You can build and operate complex systems|You have a command of the methods of the trade
You have managed accounts and budgets""".replace("\n", "|").split("|")
_EXPERIENCE = re.compile(r"(?i)erfahrung|experience|kenntnis|knowledge|proficien")
_ANY_OF = re.compile(
    r"(?i)\b(?:or|oder|bzw|such as|like|e\.g|z\. ?B|bspw|wie|beispielsweise|one of|for example|u\.a|etc)\b| / "
)
_EXAMPLES = re.compile(r"(?i)similar|ähnlich|vergleichbar|such as|z\. ?B")
_ALTERNATIVE = re.compile(r"(?i)\boder (?:eine|andere)|\bor (?:any|another|other)\b")
_BASICS_DO = re.compile(r"(?i)basic|grund(?:kenntnis|lagen)|familiar|exposure|erste|elementary")


@dataclass(frozen=True)
class Match:
    requirement: str
    verdict: Verdict
    optional: bool
    statements: tuple[Statement, ...] = ()
    note: str = ""
    hard: str = ""


@dataclass(frozen=True)
class Assessment:
    matches: list[Match]
    without_model: bool = False

    @property
    def fit(self) -> float | None:
        """From 0 to 1. Personal qualities do not count."""
        counted = [match for match in self.matches if match.verdict != "not shown by a CV"]
        weights = list(map(_weight, counted))
        scores = [{"met": 1, "partly met": 0.5}.get(match.verdict, 0) for match in counted]
        return round(sum(w * s for w, s in zip(weights, scores, strict=True)) / sum(weights), 2) if counted else None

    def having(self, *verdicts: Verdict) -> list[Match]:
        return [match for match in self.matches if match.verdict in verdicts]

    def citations(self, statement: Statement) -> int:
        """How many requirements it meets, be it in part."""
        return sum(statement in match.statements for match in self.having("met", "partly met"))


def _weight(match: Match) -> float:
    """A missing degree, licence or language rules one out. Having it only lets one in, as it does most others."""
    if match.optional:
        return 0.4
    if match.hard:
        return 2 if match.verdict == "missing" else 0.3 if match.hard == "language" else 0.7
    return 1


def assess(posting: Posting, evidence: Evidence, similarities: Similarities) -> Assessment:
    findings = {text: _by_rules(essential(text), evidence) for text in posting.requirements}
    personal = {text for text, found in findings.items() if _is_personal(text, found)}
    rest = [text for text, found in findings.items() if not found and text not in personal]
    statements = evidence.of_kind("highlight", "role", "skill", "certificate", "summary", "own")[:300]
    scores = similarities(rest, [s.text for s in statements]) if rest and statements else None
    for index, text in enumerate(rest):
        findings[text] = [_by_meaning(text, statements, None if scores is None else list(scores[index]))]
    personal |= _personal_by_meaning([text for text in rest if not findings[text][0].score], similarities)
    matches = [
        Match(text, "not shown by a CV", optional) if text in personal else _verdict(text, optional, found)
        for text, found in findings.items()
        for optional in [text in posting.optional_requirements]
    ]
    return Assessment(matches, without_model=bool(rest and statements) and scores is None)


def _is_personal(requirement: str, findings: list[Finding]) -> bool:
    if any(finding.hard for finding in findings) or tools_in(requirement):
        return False
    is_vague = all(field.is_broad for field in fields_named(requirement)) or not any(f.score for f in findings)
    return bool(_PERSONAL.search(requirement)) and not _EXPERIENCE.search(requirement) and is_vague


def _personal_by_meaning(unmet: list[str], similarities: Similarities) -> set[str]:
    """For qualities that are put in words which no pattern has."""
    texts = [text for text in unmet if not _EXPERIENCE.search(text) and not credentials.years_asked(text)]
    cosines = similarities(texts, [*_QUALITIES, *_ABILITIES]) if texts else None
    if cosines is None:
        return set()
    margins = cosines[:, : len(_QUALITIES)].mean(axis=1) - cosines[:, len(_QUALITIES) :].mean(axis=1)
    return {text for text, margin in zip(texts, margins, strict=True) if margin > 0.03}


def _by_rules(requirement: str, evidence: Evidence) -> list[Finding]:
    degree = credentials.check_degree(requirement, evidence)
    licence = None if degree else credentials.check_licence(requirement, evidence)
    language = credentials.check_languages(requirement, evidence)
    findings = [finding for finding in (degree, licence, language) if finding]
    if degree or licence:
        return findings
    text = without_languages(requirement)
    terms, fields = evidence.terms_in(text), fields_named(text)
    # A field that a name in the same words stands for is no second demand, and a broad one yields to any other.
    fields = {field for field in fields if not any(field.words.fullmatch(t.spelling) for t in terms if t.is_known)}
    terms = [term for term in terms if term.is_known or not fields_named(term.spelling)]
    are_examples = bool(_EXAMPLES.search(text) or _ALTERNATIVE.search(text))
    fields = {field for field in fields if not field.is_broad} or (fields if are_examples or not terms else set())
    is_choice = bool(_ANY_OF.search(text))
    named = [_check_term(term, text, evidence) for term in terms]
    shown = [_check_field(field, evidence) for field in by_name(fields)]
    if lacking := [term.spelling for term, found in zip(terms, named, strict=True) if not found.score]:
        named[-1] = named[-1]._replace(note=f"{named[-1].note} Not in the CV: {listed(lacking, 'and')}.".strip())
    # Where names are given, they decide: any cloud does not do for "cloud services on Azure".
    if named and not any(finding.score for finding in named) and not are_examples:
        shown = []
    elif _ALTERNATIVE.search(text) and any(finding.score == 1 for finding in shown):
        named = [finding for finding in named if finding.score == 1]
    for group in (named, shown):
        findings += _best_of(group) if is_choice else group
    backing = [statement for finding in (*named, *shown) for statement in finding.statements]
    if not backing:
        return findings
    if asked := credentials.years_asked(text):
        checks = (credentials.check_years(asked, f.statements) for f in findings if f.statements and not f.hard)
        years = (max if is_choice else min)(checks, key=lambda finding: finding.score)
        return [*findings, years] if years.score else [finding._replace(score=0) for finding in findings] + [years]
    if all(finding.score == 1 for finding in findings) and len(_uncovered(text, terms, backing)) > 2 + 2 * is_choice:
        findings.append(Finding(0.5, note="It asks for more than these lines show."))
    return findings


def _best_of(choices: list[Finding]) -> list[Finding]:
    """Once one of them is met, what the others lack is not worth a note."""
    best = max((finding.score for finding in choices), default=0)
    return [finding._replace(note="") if best == 1 else finding for finding in choices if finding.score == best]


def _check_term(term: Term, requirement: str, evidence: Evidence) -> Finding:
    if naming := tuple(statement for _, statement in evidence.naming(term.key)):
        if evidence.is_basic(term.key) and not _BASICS_DO.search(requirement):
            return Finding(0.5, naming, f"The CV claims only the basics of {term.spelling}.")
        return Finding(1, naming)
    for key in near_keys(term.key):
        for near, statement in evidence.naming(key):
            return Finding(0.5, (statement,), f"The CV names {near.spelling}, but not {term.spelling} itself.")
    for field in fields_named(term.spelling):  # such as CI/CD, which is a practice as much as a name
        if field.words.fullmatch(term.spelling) and (found := _check_field(field, evidence)).score:
            return found._replace(score=0.5, note=f"The CV does not name {term.spelling} itself.")
    return Finding(0)


def _check_field(field: Field, evidence: Evidence) -> Finding:
    statements = evidence.of_kind("highlight", "role", "skill", "stack", "certificate", "summary", "own")
    showing = tuple(s for s in statements if field in fields_shown(s.text) and not s.is_basic)
    return Finding(1, showing) if showing else Finding(0, note=f"The CV shows no experience {field.en}.")


def _uncovered(text: str, terms: list[Term], backing: list[Statement]) -> frozenset[str]:
    for field in fields_named(text):
        text = re.sub(rf"\w*(?:{field.words.pattern})\w*", " ", text, flags=re.IGNORECASE)
    wanted = stems(re.sub(r"\([^()]*\)", "", text)) - stems(" ".join(term.spelling for term in terms))
    return wanted - shared(wanted, text_of(backing))


def _by_meaning(requirement: str, statements: list[Statement], cosines: list[float] | None) -> Finding:
    wanted = stems(requirement)
    best, best_rank = Finding(0), 0.0
    for statement, cosine in zip(statements, cosines or [0.0] * len(statements), strict=True):
        share = len(shared(wanted, statement.text)) / len(wanted) if wanted else 0
        if not all(short in statement.text for short in re.findall(r"\b[A-Z]{2}\b", requirement)):
            share /= 2  # an abbreviation is too short for a stem, and may be all that matters
        is_brief = statement.kind in ("skill", "role") and not share  # two short labels are always rather near
        nearness = 0 if is_brief else cosine
        is_near = share >= 0.6 or nearness >= NEAR or _in_another_setting(statement, wanted, cosine)
        score = 1 if share == 1 or nearness >= SAME else 0.5 if is_near else 0
        if score and score + cosine / 2 > best_rank:
            note = "" if score == 1 else "Near in meaning; judge for yourself."
            best, best_rank = Finding(score, (statement,), note), score + cosine / 2
    if not best.score and (halves := _shown_halves(requirement, statements)):
        best = Finding(0.5, halves, "The CV has a part of it; judge for yourself.")
    if best.score and (asked := credentials.years_asked(requirement)):
        years = credentials.check_years(asked, best.statements)
        return best._replace(score=min(best.score, years.score), note=years.note or best.note)
    return best


def _in_another_setting(statement: Statement, wanted: frozenset[str], cosine: float) -> bool:
    """A job's ward or department often stands beside its title, where the title's cosine does not see it."""
    subject, is_role = wanted - _SETTINGS, statement.kind == "role"
    held = " ".join(statement.quotes) if is_role else statement.text
    is_related = cosine >= SAME_TRADE or (is_role and bool(stems(held) & _SETTINGS))
    return bool(subject) and subject != wanted and shared(subject, held) == subject and is_related


def _shown_halves(requirement: str, statements: list[Statement]) -> tuple[Statement, ...]:
    """For a demand that joins several: the lines that have all the words of one, if that is more than a single word."""
    halves = [wanted for half in re.split(r", | (?:and|und|sowie) ", requirement) if len(wanted := stems(half)) > 1]
    showing = (next((s for s in statements if shared(wanted, s.text) == wanted), None) for wanted in halves)
    return tuple(filter(None, showing))


def _verdict(requirement: str, optional: bool, findings: list[Finding]) -> Match:
    scores = [finding.score for finding in findings]
    failed = next((finding.hard for finding in findings if finding.hard and not finding.score), "")
    verdict = "met" if min(scores) == 1 else "missing" if failed or not max(scores) else "partly met"
    statements = tuple(dict.fromkeys(finding.statements[0] for finding in findings if finding.statements))
    statements += tuple(s for finding in findings if finding.hard for s in finding.statements[1:])
    notes = " ".join(dict.fromkeys(finding.note for finding in findings if finding.note))
    hard = failed or next((finding.hard for finding in findings if finding.hard), "")
    return Match(requirement, verdict, optional, statements, notes or _UNEXPLAINED.get(verdict, ""), hard)

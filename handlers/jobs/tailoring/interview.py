"""`interview.md`: each requirement with the CV's evidence, and the gaps to expect questions on."""

from ....config.escaping import for_markdown
from ..common.content import Job, Posting
from ..common.limits import limit_of
from ..common.wording import Wording, wording_for
from ..letter.relevance import Need, Relevance
from ..match.evidence import Statement
from ..match.matching import Assessment, Match
from ..match.report import UNJUDGED, job_name, quoted
from ..vocabulary.words import joined

MIN_STRENGTH = 0.5
"""Of a line that is offered as an example, though the match does not rest on it."""


def interview_sheet(posting: Posting, assessment: Assessment, relevance: Relevance, language: str) -> str:
    say = wording_for(language)
    gaps = sorted(
        assessment.having("missing", "partly met"),
        key=lambda match: (match not in assessment.capped_by, match.optional),
    )
    tasks = [need for need in relevance.needs if not need.match]
    sections = {
        say("Gaps to expect questions on", "Lücken, zu denen Fragen kommen werden"): [
            _gap(match, relevance, say) for match in gaps
        ],
        say("What they ask for, and your evidence", "Was verlangt wird, und Ihre Belege"): [
            _point(match.requirement, _evidence(match, relevance, say)) for match in assessment.having("met")
        ],
        say("The work, and the nearest that you have done", "Die Aufgaben, und was Sie Ähnliches getan haben"): [
            _point(
                need.text,
                _examples(need, relevance, say)
                or [say("No similar line was found.", "Keine ähnliche Zeile gefunden.")],
            )
            for need in tasks
        ],
        say("Qualities: have an example ready for each", "Eigenschaften: Halten Sie zu jeder ein Beispiel bereit"): [
            f"- {for_markdown(match.requirement)}" for match in assessment.having(UNJUDGED)
        ],
    }
    parts = [f"# {say('Interview', 'Vorstellungsgespräch')}: {job_name(posting, say)}"]
    for heading, points in sections.items():
        parts += [f"## {heading}", "\n".join(points)] if points else []
    if len(parts) == 1:
        parts.append(
            say("The posting names no requirement or task.", "Die Anzeige nennt weder Anforderung noch Aufgabe.")
        )
    return "\n\n".join(parts) + "\n"


def _gap(match: Match, relevance: Relevance, say: Wording) -> str:
    lines = [for_markdown(match.note)] if match.note else []
    lines += _evidence(match, relevance, say)
    optional = " (optional)" * match.optional
    return _point(
        match.requirement + optional, [*lines, f"*{say('Expect', 'Mögliche Frage')}:* {_question(match, say)}"]
    )


def _question(match: Match, say: Wording) -> str:
    limits = {statement.limit for statement in match.statements}
    if "expired" in limits:
        return say("Why did it lapse, and when can you renew it?", "Warum ist es abgelaufen, und wann erneuern Sie es?")
    if "in_progress" in limits:
        return say("How far along are you, and when will you finish?", "Wie weit sind Sie, und wann sind Sie fertig?")
    if "unfinished" in limits:
        return say(
            "Why did you not finish, and what did you take from it?",
            "Warum haben Sie es nicht abgeschlossen, und was haben Sie daraus mitgenommen?",
        )
    if match.hard:
        return say("Do you have this, and if not, by when could you?", "Haben Sie das, und wenn nicht, bis wann?")
    if match.verdict == "partly met":
        return say(
            "How far does your experience of this go? Give an example.",
            "Wie weit reicht Ihre Erfahrung damit? Nennen Sie ein Beispiel.",
        )
    return say(
        "What is the nearest that you have done, and how would you catch up?",
        "Was haben Sie Ähnliches getan, und wie würden Sie sich einarbeiten?",
    )


def _evidence(match: Match, relevance: Relevance, say: Wording) -> list[str]:
    cited = [_line(statement, say) for statement in match.statements[:3]]
    # A licence or a degree is held or not, so no other line comes near it.
    nearest = [] if match.hard or cited[1:] else _examples(Need(match.requirement, match), relevance, say)
    related = [f"{say('Related', 'Verwandt')}: {line}" for line in nearest if line not in cited]
    return list(dict.fromkeys([*cited, *related[:1]]))


def _examples(need: Need, relevance: Relevance, say: Wording) -> list[str]:
    near = [line for line in relevance.lines if relevance.strength(need, line) >= MIN_STRENGTH]
    return [_line(line, say) for line in sorted(near, key=lambda line: -relevance.strength(need, line))[:2]]


def _line(statement: Statement, say: Wording) -> str:
    """A highlight stands by itself. Anything else is given with its line, which may limit it."""
    job = statement.entry
    if statement.kind != "highlight":
        telling = [quote for quote in statement.quotes if statement.text in quote or limit_of(quote)]
        return " ".join(quoted(quote, say) for quote in telling or statement.quotes)
    place = job.company or job.role if isinstance(job, Job) else None
    return joined(" ", quoted(statement.text, say), place and f"({for_markdown(place)})")


def _point(heading: str, lines: list[str]) -> str:
    return "\n".join([f"- **{for_markdown(heading)}**", *(f"  - {line}" for line in lines)])

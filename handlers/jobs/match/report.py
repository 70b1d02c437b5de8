"""`match.md`."""

from typing import Any

from ....config.escaping import for_markdown, message_for_markdown
from ..common.content import Posting
from ..common.wording import Wording, wording_for
from ..vocabulary.words import joined
from .matching import Assessment, Match, Verdict

UNJUDGED: Verdict = "not shown by a CV"
GERMAN_VERDICTS: dict[Verdict, str] = {
    "met": "erfüllt",
    "partly met": "teilweise erfüllt",
    "missing": "nicht erfüllt",
    UNJUDGED: "Im Lebenslauf nicht zu erkennen",
}
_JUDGED: tuple[Verdict, ...] = ("met", "partly met", "missing")
_GERMAN_EMPLOYMENT = {
    "full-time": "Vollzeit",
    "part-time": "Teilzeit",
    "internship": "Praktikum",
    "contract": "auf Vertragsbasis",
}


def _percent(fit: float | None) -> str:
    return "–" if fit is None else f"{fit:.0%}"


def match_report(
    posting: Posting, assessment: Assessment, letter: dict[str, Any], cv_name: str, language: str = "en"
) -> str:
    say, capping = wording_for(language), assessment.capped_by
    groups = {
        say("Missing hard requirements", "Fehlende Voraussetzungen"): capping,
        **{
            _verdict(verdict, say).capitalize(): [each for each in assessment.having(verdict) if each not in capping]
            for verdict in _JUDGED
        },
    }
    counts = ", ".join(f"{len(assessment.having(verdict))} {_verdict(verdict, say)}" for verdict in _JUDGED)
    fit, cv = _percent(assessment.fit), for_markdown(cv_name)
    parts = [
        f"# {job_name(posting, say)}",
        say(f"**Fit: {fit}** ({counts}), against {cv}.", f"**Passung: {fit}** ({counts}), verglichen mit {cv}."),
    ]
    if capping:
        named = "; ".join(quoted(match.requirement, say) for match in capping)
        parts.append(
            say(
                f"The fit is capped, since the job cannot be had without what the CV does not show: {named}.",
                f"Die Passung ist begrenzt, denn die Stelle setzt voraus, was der Lebenslauf nicht zeigt: {named}.",
            )
        )
    head = say("| Requirement | Verdict | What the CV says |", "| Anforderung | Ergebnis | Laut Lebenslauf |")
    for heading, matches in groups.items():
        if matches:
            parts += [f"## {heading}", "\n".join([head, "|---|---|---|", *(_row(match, say) for match in matches)])]
    if personal := assessment.having(UNJUDGED):
        parts += [
            f"## {say('Not shown by a CV', GERMAN_VERDICTS[UNJUDGED])}",
            say(
                "Personal qualities and circumstances. They do not count towards the fit.",
                "Persönliche Eigenschaften und Umstände. Sie zählen nicht zur Passung.",
            ),
            _list([match.requirement for match in personal]),
        ]
    return "\n\n".join([*parts, *_before_sending(letter, say), *_applying(posting, say), *_grounds(letter, say)]) + "\n"


def job_name(posting: Posting, say: Wording) -> str:
    title = posting.title or say("Untitled job", "Stelle ohne Titel")
    return for_markdown(joined(say(" at ", " bei "), title, posting.company))


def quoted(text: str, say: Wording) -> str:
    return say("“{}”", "„{}“").format(for_markdown(text))


def _before_sending(letter: dict[str, Any], say: Wording) -> list[str]:
    flags = [flag for flag in letter["red_flags"] if not flag.startswith(("Missing", "Fehlt"))]
    if not flags:
        return []
    return [
        say("## Before you send it", "## Vor dem Versand"),
        "\n".join(f"- {message_for_markdown(flag)}" for flag in flags),
        say(
            "What concerns this job goes in `job.toml`, and what concerns you in `inbox/profile/applicant.toml`.",
            "Angaben zu dieser Stelle gehören in `job.toml`, Angaben zu Ihnen in `inbox/profile/applicant.toml`.",
        ),
    ]


def _applying(posting: Posting, say: Wording) -> list[str]:
    employment = posting.employment_type.replace("unknown", "")
    facts = {
        say("Location", "Ort"): posting.location,
        say("Employment", "Anstellung"): say(employment, _GERMAN_EMPLOYMENT.get(employment, employment)),
        say("Pay", "Gehalt"): posting.pay,
        say("Deadline", "Frist"): posting.deadline,
        say("Apply to", "Bewerbung an"): posting.apply_to,
        say("Contact", "Kontakt"): posting.contact_person,
        say("Address", "Anschrift"): ", ".join(posting.postal_address),
        say("Reference", "Referenz"): posting.reference,
    }
    known = [f"{label}: {value}" for label, value in facts.items() if value]
    correct = say("Correct any of this in `job.toml`.", "All dies lässt sich in `job.toml` berichtigen.")
    return [say("## Applying", "## Zur Bewerbung"), _list(known), correct] if known else []


def _grounds(letter: dict[str, Any], say: Wording) -> list[str]:
    headings = {
        "claims": say("What the letter claims, and on what grounds", "Was das Anschreiben behauptet, mit Belegen"),
        "posting_claims": say("What the letter says of the posting", "Was das Anschreiben über die Anzeige sagt"),
    }
    parts: list[str] = []
    for key, heading in headings.items():
        claims = [
            "\n".join([f"- {for_markdown(each['claim'])}", *(f"  - {quoted(text, say)}" for text in each["quotes"])])
            for each in letter.get(key, [])
        ]
        parts += [f"## {heading}", "\n".join(claims)] if claims else []
    return parts


def _verdict(verdict: Verdict, say: Wording) -> str:
    return say(verdict, GERMAN_VERDICTS[verdict])


def _row(match: Match, say: Wording) -> str:
    quotes = dict.fromkeys(quote for statement in match.statements[:3] for quote in statement.quotes)
    shown = joined(" ", *(quoted(each, say) for each in quotes), match.note and f"*{for_markdown(match.note)}*")
    requirement = f"{for_markdown(match.requirement)}{' (optional)' * match.optional}"
    return f"| {requirement} | {_verdict(match.verdict, say)} | {shown} |"


def _list(texts: list[str]) -> str:
    return "\n".join(f"- {for_markdown(text)}" for text in texts)

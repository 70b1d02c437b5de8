"""`match.md` and `index.md`."""

from typing import Any
from urllib.parse import quote

from ....config.escaping import for_markdown, message_for_markdown
from ..common.content import Posting
from ..vocabulary.words import joined
from .matching import Assessment, Match


def _percent(fit: float | None) -> str:
    return "–" if fit is None else f"{fit:.0%}"


def match_report(posting: Posting, assessment: Assessment, letter: dict[str, Any], cv_name: str) -> str:
    missing = assessment.having("missing")
    hard = [match for match in missing if match.hard and not match.optional]
    groups = {
        "Missing hard requirements": hard,
        "Met": assessment.having("met"),
        "Partly met": assessment.having("partly met"),
        "Missing": [match for match in missing if match not in hard],
    }
    counts = ", ".join(f"{len(assessment.having(verdict))} {verdict}" for verdict in ("met", "partly met", "missing"))
    parts = [
        f"# {for_markdown(joined(' at ', posting.title or 'Untitled job', posting.company))}",
        f"**Fit: {_percent(assessment.fit)}** ({counts}), against {for_markdown(cv_name)}.",
    ]
    for heading, matches in groups.items():
        if matches:
            rows = ["| Requirement | Verdict | What the CV says |", "|---|---|---|", *map(_row, matches)]
            parts += [f"## {heading}", "\n".join(rows)]
    if personal := assessment.having("not shown by a CV"):
        parts += ["## Not shown by a CV", "Personal qualities and circumstances. They do not count towards the fit."]
        parts.append(_list([match.requirement for match in personal]))
    if flags := [flag for flag in letter["red_flags"] if not flag.startswith("Missing")]:
        parts += ["## Before you send it", "\n".join(f"- {message_for_markdown(flag)}" for flag in flags)]
    facts = {
        "Location": posting.location,
        "Employment": posting.employment_type.replace("unknown", ""),
        "Deadline": posting.deadline,
        "Apply to": posting.apply_to,
        "Contact": posting.contact_person,
        "Address": ", ".join(posting.postal_address),
        "Reference": posting.reference,
    }
    if known := [f"{label}: {value}" for label, value in facts.items() if value]:
        parts += ["## Applying", _list(known), "Correct any of this in `job.toml`."]
    if letter["claims"]:
        claims = (
            f"- {for_markdown(c['claim'])}\n" + "\n".join(f"  - “{for_markdown(q)}”" for q in c["quotes"])
            for c in letter["claims"]
        )
        parts += ["## What the letter claims, and on what grounds", "\n".join(claims)]
    return "\n\n".join(parts) + "\n"


def index(items: list[dict[str, Any]]) -> str:
    rows = ["| Fit | Job | Company | Deadline | Status | Note |", "|---|---|---|---|---|---|"]
    for item in items:
        title = for_markdown(item["title"] or "Untitled job")
        if folder := item["folder"] and quote(item["folder"]):
            title = f"[{title}]({folder}/letter.md) ([match]({folder}/match.md))"
        cells = [for_markdown(item[key] or "") for key in ("company", "deadline", "status")]
        cells.append(message_for_markdown(item["note"]))
        rows.append(f"| {' | '.join([_percent(item['fit']), title, *cells])} |")
    lead = "# Applications\n\nThe best fit comes first. Set a status in the job's `job.toml`.\n"
    return "\n".join([lead, *rows, ""])


def _row(match: Match) -> str:
    quotes = dict.fromkeys(quote for statement in match.statements[:3] for quote in statement.quotes)
    shown = joined(" ", *(f"“{for_markdown(q)}”" for q in quotes), match.note and f"*{for_markdown(match.note)}*")
    return f"| {for_markdown(match.requirement)}{' (optional)' * match.optional} | {match.verdict} | {shown} |"


def _list(texts: list[str]) -> str:
    return "\n".join(f"- {for_markdown(text)}" for text in texts)

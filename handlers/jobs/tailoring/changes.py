"""`cv-changes.md`: how the tailored CV differs from the one that the user wrote."""

import re

from ....config.escaping import for_markdown
from ..common.content import Posting
from ..common.wording import wording_for
from ..cv.sections import CV_TITLE, topic_of
from ..match.report import job_name
from .cv import TailoredCv

MAX_LINES = 60
_WORD = re.compile(r"[^\W_]{3,}")


def changes_report(cv: TailoredCv, original: str, posting: Posting, language: str) -> str:
    say = wording_for(language)
    parts = [
        f"# {say('Your CV for', 'Ihr Lebenslauf für')} {job_name(posting, say)}",
        say(
            "Its lines are your own, under standard headings. Every job is there, in your order.",
            "Die Zeilen sind Ihre eigenen, unter den üblichen Überschriften. Jede Stelle steht darin, in Ihrer Folge.",
        ),
    ]
    groups = {
        say("Moved up, since the posting asks for it", "Nach oben gerückt, weil die Anzeige danach fragt"): cv.moved,
        say("Left out, to keep a long list short", "Weggelassen, um eine lange Liste zu kürzen"): cv.shortened,
    }
    for heading, by_place in groups.items():
        lists = [_list(lines, name) for name, lines in by_place.items()]
        parts += [f"## {heading}", "\n".join(lists)] if lists else []
    if not cv.moved:
        parts.append(say("No line needed to move.", "Keine Zeile musste umgestellt werden."))
    if lost := _not_carried_over(cv, original)[:MAX_LINES]:
        parts += [
            say("## Not carried over, or only in part", "## Nicht oder nur teilweise übernommen"),
            say(
                "Add to `cv.md` what should be there. The Word and PDF files follow it.",
                "Ergänzen Sie in `cv.md`, was darin stehen soll. Die Word- und die PDF-Datei folgen ihr.",
            ),
            _list(lost),
        ]
    return "\n\n".join(parts) + "\n"


def _not_carried_over(cv: TailoredCv, original: str) -> list[str]:
    """The lines with a word that the new CV lacks. A heading or a label, as in "Phone: …", is no loss."""
    present = set(_WORD.findall(cv.markdown.casefold()))
    shortened = [text for lines in cv.shortened.values() for text in lines]
    return [
        line
        for line in dict.fromkeys(map(str.strip, original.splitlines()))
        if not topic_of(line) and not CV_TITLE.fullmatch(line) and not any(text in line for text in shortened)
        if not present.issuperset(_WORD.findall(re.sub(r"^[\w -]{1,25}[:\t]", "", line).casefold()))
    ]


def _list(lines: list[str], under: str = "") -> str:
    items = [f"{'  ' * bool(under)}- {for_markdown(text)}" for text in lines]
    return "\n".join([f"- **{for_markdown(under)}**", *items] if under else items)

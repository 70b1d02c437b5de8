"""A decision's text as it is kept: its own words, of bounded length, and the type that they suggest."""

import re
from collections.abc import Iterable

from ...text.readable import readable

MAX_WORDS = 150
MIN_CHARACTERS = 10
_MAX_CHARACTERS = 3000

_REASON = re.compile(
    r"\b(?:because|since|so that|in order to|due to|owing to|as it|to (?:achieve|avoid|reduce|save|keep|allow|ensure)"
    r"|rationale|reason|weil|da (?:es|er|sie|wir|d\w\w)|denn|damit|wegen|aufgrund|begründung|um .{1,80} zu)\b",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"\W*(?:chosen option\W*)?(?:[{\[<](?:title of )?option"
    r"|(?:this section (?:describes|should)|describe (?:the|your|here)|what is the change)\b)"
    r"|[{\[<][^{}\[\]<>]*[}\]>]\W*$",
    re.IGNORECASE,
)
_TYPES = {
    "architecture": r"architect\w*|design|structure|pattern|schema|api|interface|(?:micro)?services?|monolith\w*"
    r"|modules?|components?|\w*architektur|\w*schnittstelle\w*|modul|komponente\w*",
    "process": r"process\w*|workflow\w*|procedure\w*|reviews?|meetings?|stand-?ups?|sprints?|releases?|deploy\w*"
    r"|on-call|\w*prozess\w*|ablauf|abläufe|vorgehen\w*|verfahren|\w*sitzung\w*|freigabe\w*",
    "technology": r"technolog\w+|librar(?:y|ies)|frameworks?|tool\w*|databases?|\w*sql\w*|postgres|language|platform"
    r"|software|servers?|cloud|hosting|bibliothek\w*|werkzeug\w*|datenbank\w*|plattform",
    "feature": r"features?|functionality|capabilit\w+|implement\w*|buttons?|ui|funktion\w*|oberfläche",
    "policy": r"polic(?:y|ies)|rules?|guidelines?|standards?|conventions?|must|never|always|required?|mandatory"
    r"|\w*richtlinie\w*|regel\w*|vorgabe\w*|muss|müssen|verboten|\w*pflicht\w*|satzung",
}
_TYPE_PATTERNS = {name: re.compile(rf"\b(?:{words})\b", re.IGNORECASE) for name, words in _TYPES.items()}


def excerpt(paragraphs: Iterable[str], max_words: int = MAX_WORDS) -> str:
    """The opening words of some paragraphs, each on a line."""
    lines: list[str] = []
    for words in filter(None, (readable(paragraph).split() for paragraph in paragraphs)):
        if len(words) > max_words:
            if max_words > 3 or not lines:
                lines.append(" ".join(words[:max_words]) + "…")
            break
        lines.append(" ".join(words))
        max_words -= len(words)
    return "\n".join(lines)[:_MAX_CHARACTERS]


def is_placeholder(statement: str) -> bool:
    """Whether a template's prompt stands where the decision would."""
    return bool(_PLACEHOLDER.match(statement))


def gives_reason(text: str) -> bool:
    return bool(_REASON.search(text))


def type_of(statement: str) -> str | None:
    return next((name for name, pattern in _TYPE_PATTERNS.items() if pattern.search(statement)), None)

"""What the English and the German sentences share."""

import re
from typing import Literal, NamedTuple

from ...text.dates import MONTHS
from ..common.content import Job, Project
from ..vocabulary.words import sentences_in

AskedKind = Literal["thing", "person", "activity", "action"]
MAX_LINE_WORDS, MAX_NEED_WORDS, MAX_PAIR_CHARACTERS = 45, 17, 140
FREELANCE = re.compile(r"(?i)freelancer?|self-employed|independent|freiberuflich|selbst(?:st)?ändig")
FIRST_PERSON = re.compile(r"\bI(?:['’]\w+)? [a-z]|\b[Ii]ch\b|^M(?:y|ein\w*) |^Zu meine")
QUALIFYING = re.compile(
    r"(?i)\b(?:no|not|never|only|but|except|under|supervis\w+|assist\w*|provisional|restricted|theory|trainee|shadow\w*"
    r"|kein\w*|nicht|nie|nur|aber|außer|unter|aufsicht|theorie|automati\w*)\b|n['’]t"
)
"""Words that may narrow what stands before them, which is then not said without them."""
_AMERICAN = re.compile(
    r", (?:[A-Z]{2}|[A-Z][a-z]+ \d{5})\b(?<!UK)|(?:^| )(?:\(\d{3}\) \d{3}|\+1\b|\d{3}-\d{3}-\d{4})"
    r"|United States|\bUSA\b"
)
_NO_PROSE = re.compile(r"[|\t→>=@!?…\[\]{}*_\"“”„]|\.\.|https?:|www\.|\bx ?\d|[^\x00-\u20cf]")


class Clause(NamedTuple):
    """A CV's line as a part of a sentence."""

    kind: Literal["deed", "duty", "sentence"]
    """A deed follows "I", a duty follows "my work includes", and a sentence is whole."""
    text: str
    verb: str = ""
    """Of a German deed, which goes before or after "ich"."""
    accusative: str = ""
    is_plural: bool = False


class Asked(NamedTuple):
    """A posting's line as a part of a sentence."""

    kind: AskedKind
    """A requirement follows "you ask for" or "someone who", and a task "the role involves" or "someone to"."""
    text: str


class Frames:
    """Hands out wordings so that none, and no connective, comes twice in a letter."""

    def __init__(self) -> None:
        self._used: set[str] = set()

    def fresh(self, *frames: str) -> str:
        """Each frame has the words that must not recur between < and >. When all have been used, the last is taken."""
        frame = next((each for each in frames if self._used.isdisjoint(_keys(each))), frames[-1])
        self._used.update(_keys(frame))
        return re.sub("[<>]", "", frame)


def _keys(frame: str) -> list[str]:
    return re.findall("<([^>]+)>", frame.lower())


def parts_of(line: str) -> list[str]:
    """Its sentences, and what semicolons part. None at all if it is a table's row, a link or the like."""
    if _NO_PROSE.search(line) or line.count(" ") >= MAX_LINE_WORDS or line.count("(") != line.count(")"):
        return []
    parts = (part for text in sentences_in(line) for part in split_outside_brackets(text, "; "))
    return [text for part in parts if (text := part.strip().rstrip(".;, "))]


def split_outside_brackets(text: str, separator: str) -> list[str]:
    return re.split(rf"(?:{separator})(?![^()]*\))", text)


def is_american(*contact: str) -> bool:
    return any(map(_AMERICAN.search, contact))


def is_current(entry: object) -> bool:
    return isinstance(entry, Job) and entry.current


def employer_of(entry: Job | Project) -> str | None:
    return entry.company if isinstance(entry, Job) and not FREELANCE.fullmatch(entry.company or "") else None


def project_name(project: Project) -> str | None:
    """Where a project is a single line, that line is all the name that it has."""
    is_name = project.name and project.name.count(" ") < 5 and project.name not in project.highlights
    return project.name if is_name else None


def month_in_words(month: str, language: Literal["english", "german"]) -> str:
    """Of YYYY or YYYY-MM."""
    return f"{getattr(MONTHS[int(month[5:]) - 1], language)} {month[:4]}" if month[5:] else month


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def small(text: str) -> str:
    return text[:1].lower() + text[1:]

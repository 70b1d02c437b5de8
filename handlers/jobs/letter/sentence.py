"""A sentence of a letter, with what backs it."""

import re
from dataclasses import dataclass
from enum import IntEnum

from ..match.evidence import Span, Statement
from .english.sentences import English
from .german.sentences import German

Phrasing = English | German


class Priority(IntEnum):
    """When a letter is too long, its sentences go in this order."""

    EXTRA = 0
    SUPPORT = 1
    MAIN = 2
    OWN = 3
    FRAME = 4


@dataclass
class Sentence:
    text: str
    priority: Priority
    statements: tuple[Statement, ...] = ()
    """What backs it. Empty for a sentence that says nothing about the applicant's past or abilities."""
    asked: Span | None = None
    """For one that names a need: the posting's line."""
    closes: bool = False
    """It opens the template's last paragraph."""

    def __post_init__(self) -> None:
        self.text = re.sub(r"(?<!\.)\.\.$", ".", self.text)  # it may end with "Inc."

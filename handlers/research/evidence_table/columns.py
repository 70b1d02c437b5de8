"""From the head of a column, as a person types it, to what the models are asked."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import resources
from pathlib import Path
from typing import Any

from ....state.index.analyser import query_words
from ...answering.answer_types import QUANTITIES, asked_for, asks_yes_or_no
from ...answering.languages import query_language
from ..quotes.models import Statement

_FILLERS = re.compile(
    r"\b(?:what|which|how|is|are|was|were|did|does|do|has|have|the|an?|of|in|for|this|its|their|they|it|there"
    r"|study|studies|paper|article|work|authors?|use[ds]?|conducted|done|carried out|performed|reported|report|included"
    r"|enrolled|(?:take|took) place|come from|from|welche[mnrs]?|wie|ist|sind|war|waren|wurden?|hat|haben|hatte"
    r"|gibt|es|der|die|das|des|den|im|an|aus|dieser?|studie|arbeit|autoren|verwendet|durchgeführt|statt|fand)\b"
)
_ASKS = re.compile(r"(?i)\b(?:wh(?:at|ich|o|om|ose|en|ere|y)|how|w(?:as|elche\w*|er|ie|o|ann|arum|omit|elch))\b")
_GERMAN = re.compile(r"(?i)[äöüß]|(?:ung|keit|heit|schaft)(?:en)?\b")


@dataclass(frozen=True)
class Column:
    """`fields.toml` explains the rest."""

    question: str
    german: str = ""
    examples: tuple[str, ...] = ()
    holds: re.Pattern[str] | None = None
    headings: re.Pattern[str] | None = None
    cues: re.Pattern[str] | None = None
    unless: re.Pattern[str] | None = None
    parts: tuple[str, ...] = ()
    never: tuple[str, ...] = ()
    kind: Statement | None = None
    is_usual: bool = False
    language: str = "en"
    words: tuple[str, ...] = ()
    """Those that the user typed, where the column is none of the common ones."""

    def value_in(self, text: str) -> tuple[int, int] | None:
        """The few words of a sentence that the column asks for, such as a number or a country."""
        if not self.holds or "value" not in self.holds.groupindex:
            return None
        found = next((found for found in self.holds.finditer(text) if found["value"]), None)
        return found and (found.start("value"), found.start("value") + len(found["value"].rstrip(" ,.")))


@lru_cache(maxsize=1000)
def column_of(head: str) -> Column:
    bare = " ".join(_FILLERS.sub(" ", re.sub(r"\(s\)|[\W_]", " ", head.lower())).split())
    if common := next((column for heads, column in _common() if heads.fullmatch(bare)), None):
        return common
    language = query_language(head) or ("de" if _GERMAN.search(head) else "en")
    question, kind = head.rstrip("?:. "), asked_for(head)
    if not (_ASKS.search(head) or asks_yes_or_no(head)):
        question = _as_question(question, language)
    holds = kind.held_in if kind and kind in QUANTITIES else None
    return Column(f"{question}?", holds=holds, language=language, words=tuple(query_words(bare)))


def _as_question(head: str, language: str) -> str:
    """Without the word "study", or any sentence that has it would seem to answer."""
    if language == "de":
        return f"Was wird zu {head} berichtet"
    words = head[0].lower() + head[1:] if head[1:2].islower() else head
    return f"What {words} {'are' if re.search('[^siu]s$', head) else 'is'} reported"


@cache
def _common() -> list[tuple[re.Pattern[str], Column]]:
    fields = tomllib.loads(Path(__file__).with_name("fields.toml").read_text("utf-8"))
    shared = fields.pop("patterns")
    shared["country"] = rf"(?-i:\b(?:{'|'.join(_countries())}|{shared['country']})\b)"

    def pattern(text: str | None) -> re.Pattern[str] | None:
        return re.compile(re.sub(r"\{([a-z]+)\}", lambda name: shared[name[1]], text), re.I) if text else None

    def column(field: dict[str, Any]) -> Column:
        values: dict[str, Any] = {name: pattern(field.get(name)) for name in ("holds", "headings", "cues", "unless")}
        values |= {name: tuple(field.get(name, ())) for name in ("examples", "parts", "never")}
        values |= {"kind": field.get("kind"), "is_usual": field.get("usual", False)}
        return Column(field["question"], field["german"], **values)

    return [(re.compile(field["heads"]), column(field)) for field in fields.values()]


def _countries() -> list[str]:
    """Their English names, of which the time zone database has a list."""
    lines = resources.files("tzdata").joinpath("zoneinfo/iso3166.tab").read_text("utf-8").splitlines()
    names = {line.split("\t")[1].partition(" (")[0] for line in lines if not line.startswith("#")}
    return [re.escape(name).replace(r"\&", "(?:&|and)") for name in sorted(names, key=lambda name: (-len(name), name))]

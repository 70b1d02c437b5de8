"""To a model, the P450 is as good as the P200, and 2019 as good as 2012. So such names must fit the source."""

import re
from typing import NamedTuple

from ....state.index.analyser import fold
from ....state.index.matching import Matcher
from ....state.index.passages import Passage
from ....state.index.stop_words import ALL_STOP_WORDS
from ...text.dates import MONTH_NUMBERS, MONTH_PATTERN, MONTHS
from ...text.document import Kind
from .statements import Statement, text_in_force

_IDENTIFIER = re.compile(r"[^\W\d_]+[-_/]?\d[-\w./]{0,40}|\d+(\.\d+){2,4}")
_OPTION = re.compile(r"(?<![\w-])(?:-[A-Za-z]|--[a-z][\w-]*\w)(?![\w-])")
_YEAR = r"(?<![\d.,$€£])(?:1[6-9]|20)\d\d(?![\ds]|[.,]\d)"
_NUMBERED = re.compile(r"\b([^\W\d_]+) (\d{1,4})\b(?![.,:/]\d|%)(?: ?(\w+))?")
_MEASURED = re.compile(r"\b(\d{1,4})[ -]?(inch|zoll|gb|tb|volt|watt)")
_MONTH = re.compile(rf"(?:(\w+) (?:(?:of|in|from|im|vom) )?)?\b({MONTH_PATTERN})\b(?: (\w+))?")
_COUNTED = re.compile(r"(?:day|week|month|year|hour|minute|time|people|person|tag|woche|monat|jahr|stunde|euro)")


class _Name(NamedTuple):
    same: re.Pattern[str]
    alike: re.Pattern[str]
    """It, or another of its kind."""
    is_unknown: bool = False
    """No passage has it."""
    is_year: bool = False

    def is_contradicted(self, text: str) -> bool:
        return bool(self.alike.search(text)) and not self.same.search(text)


class Subject:
    """The identifiers, numbered names, years and months of one question."""

    def __init__(self, question: str, matcher: Matcher) -> None:
        self._options, question = set(_OPTION.findall(question)), fold(question)
        identifiers = (word for word in matcher.words if _IDENTIFIER.fullmatch(word.text))
        self._names = [_name(word.text, not len(word.postings.chunk_ids)) for word in identifiers]
        self._names += [
            _name(f"{noun} {number}")
            for noun, number, following in _NUMBERED.findall(question)
            if (len(noun) == 1 or noun not in ALL_STOP_WORDS)
            and noun not in (*MONTH_NUMBERS, "a", "i")
            and not (_COUNTED.match(following) or re.fullmatch(_YEAR, number))
        ]
        self._names += [_name(" ".join(pair)) for pair in _MEASURED.findall(question)]
        years = re.findall(_YEAR, question)
        self._year = _Name(re.compile("|".join(years)), re.compile(_YEAR), is_year=True) if years else None
        self._months = _MONTH.findall(question)

    def fits(self, passage: Passage) -> bool:
        own = f"{passage.context} {text_in_force(passage)}"
        if not self._options <= set(_OPTION.findall(own)):
            return False
        heading = fold(passage.context.partition(" > ")[2])
        text = fold(f"{passage.path} {own} {stated_date(passage)}")
        # A name that the library has may be stated elsewhere in the same document.
        if any(name.is_contradicted(text) or (name.is_unknown and not name.same.search(text)) for name in self._names):
            return False
        if any(name.is_contradicted(f"{heading} {fold(passage.content)}") for name in self._names):
            return False
        return not (self._year and self._year.is_contradicted(text)) and self._fits_month(passage, text)

    def fits_own(self, statement: Statement, text: str) -> bool:
        """Where a passage is about several, each row, item or sentence is about the one that it names."""
        is_dated = self._year and statement.kind == Kind.TABLE_ROW and not statement.text[:1].isdigit()
        names = [*self._names, self._year] if is_dated and self._year else self._names
        return not any(name.is_contradicted(fold(text)) for name in names)

    def _fits_month(self, passage: Passage, text: str) -> bool:
        """In "the March meeting" a month picks a document, and in "is the pool open in March" it does not."""
        if not (dated := stated_date(passage)):
            return True
        named = fold(f"{passage.path} {passage.title}")
        months = {MONTH_NUMBERS[name] for name in re.findall(rf"\b{MONTH_PATTERN}\b", f"{fold(dated)} {named}")}
        return not any(
            MONTH_NUMBERS[month] not in months
            and month not in text
            and any(len(word) > 3 and word in named for word in (before, after))
            for before, month, after in self._months
        )


def stated_date(passage: Passage) -> str:
    """The date that a document gives itself, in words, as a question would have it."""
    if not passage.source_date or passage.date_origin in ("modified", "metadata"):
        return ""
    month = MONTHS[int(passage.source_date[5:7]) - 1]
    return f"{month.german if passage.language == 'de' else month.english} {passage.source_date[:4]}"


def _name(written: str, is_unknown: bool = False) -> _Name:
    pieces = re.findall(r"\d+|[^\W\d_]+", written)
    start = r"(?<!\d)" if pieces[0].isdigit() else r"(?<![^\W_])"
    same = r"[\W_]?".join(pieces)
    alike = r"[\W_]?".join(r"\d+" if piece.isdigit() else piece for piece in pieces)
    return _Name(re.compile(rf"{start}{same}(?!\d)"), re.compile(start + alike), is_unknown)

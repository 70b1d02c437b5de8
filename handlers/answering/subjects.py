"""To a model, the P450 is as good as the P200, and 2019 as good as 2012. So such names must fit the source."""

import re
from typing import NamedTuple

from ...state.index.analyser import fold
from ...state.index.matching import Matcher
from ...state.index.passages import Passage
from ...state.index.stop_words import ALL_STOP_WORDS
from ..text.dates import MONTH_NUMBERS, MONTH_PATTERN, MONTHS
from ..text.document import Kind
from .answer_types import asks_yes_or_no
from .statements import Statement, text_in_force

_IDENTIFIER = re.compile(r"[^\W\d_]+[-_/]?\d[-\w./]{0,40}|\d+(\.\d+){2,4}")
_OPTION = re.compile(r"(?<![\w-])(?:-[A-Za-z]|--[a-z][\w-]*\w)(?![\w-])")
_UNIT = r"(?:eur|usd|gbp|chf|pound|dollar|mile|k?m\b|k?g\b|m?l\b|w\b|watt|rpm|word|page|point|[$€£%])"
_YEAR = re.compile(rf"(?<![\d.,$€£])(?:1[6-9]|20)\d\d(?![\ds]|[.,]\d| ?{_UNIT})")
_NUMBERED = re.compile(r"\b([^\W\d_]+) (\d{1,4})\b(?![.,:/]\d|%)(?: ?(\w+))?")
_MEASURED = re.compile(r"\b(\d{1,4})[ -]?(inch|zoll|gb|tb|volt|watt)s?\b")
_MONTH = re.compile(rf"(?:(\w+) (?:of|in|from|im|vom) |(?:the|der|die) )({MONTH_PATTERN})\b(?: (\w+))?")
_COUNTED = re.compile(rf"{_UNIT}|\w{{3,}}s$|people|person|tag|woche|monat|jahr|stunde|minute|day|week|month|year|hour")
_OCCASION = re.compile(
    r"meeting|minutes|session|agm|invoice|bill|statement|report|newsletter|payslip|receipt|letter"
    r"|\w*(?:sitzung|versammlung|protokoll|rechnung|auszug|bericht|treffen|brief)"
)
_ASKS_ABOUT_THE_PAST = re.compile(r"\b(was|were|did|had|\w{3,}ed|war|waren|wurden?|hat|haben|hatte)\b")


class _Name(NamedTuple):
    same: re.Pattern[str]
    alike: re.Pattern[str]
    """It, or another of its kind."""
    is_unknown: bool = False
    """No passage has it."""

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
            and not (_COUNTED.match(following) or _YEAR.fullmatch(number) or _MEASURED.match(f"{number} {following}"))
        ]
        if not asks_yes_or_no(question):  # "it needs 8 GB" answers "is 16 GB enough"
            self._names += [_name(" ".join(pair)) for pair in _MEASURED.findall(question)]
        self._years = _YEAR.findall(question)
        self._year = _Name(re.compile("|".join(self._years)), _YEAR) if self._years else None
        self._is_past = bool(_ASKS_ABOUT_THE_PAST.search(question) or _OCCASION.search(question))
        # In "the March meeting" a month picks a document, and in "is the pool open in March" it does not.
        self._months = {
            MONTH_NUMBERS[month]
            for before, month, after in _MONTH.findall(question)
            if _OCCASION.match(before) or _OCCASION.match(after)
        }

    def fits(self, passage: Passage) -> bool:
        content = text_in_force(passage)
        if not self._options <= set(_OPTION.findall(f"{passage.context} {content}")):
            return False
        own = fold(f"{passage.context.partition(' > ')[2]} {content}")
        named = fold(f"{passage.path} {passage.context} {content}")
        dated = f"{named} {fold(stated_date(passage))}"
        for name in self._names:
            # A name that the library has may be stated elsewhere in the same document.
            is_missing = name.is_unknown and not name.same.search(named)
            if is_missing or name.is_contradicted(named) or name.is_contradicted(own):
                return False
        months = {MONTH_NUMBERS[month] for month in re.findall(rf"\b{MONTH_PATTERN}\b", dated)}
        if self._months and stated_date(passage) and self._months.isdisjoint(months):
            return False
        if not self._year or not self._year.is_contradicted(dated):
            return True
        # A handbook of last year still holds in this one, unless it is about its own year.
        return not (self._is_past or _YEAR.search(named) or stated_date(passage)[-4:] > max(self._years))

    def fits_own(self, statement: Statement, text: str) -> bool:
        """Where a passage is about several, each row, item or sentence is about the one that it names."""
        is_dated = statement.kind == Kind.TABLE_ROW and not statement.text[:1].isdigit()
        names = [*self._names, self._year] if is_dated and self._year else self._names
        return not any(name.is_contradicted(fold(text)) for name in names)


def stated_date(passage: Passage) -> str:
    """The date that a document gives itself, in words, as a question would have it."""
    if not passage.source_date or passage.date_origin in ("modified", "metadata"):
        return ""
    month = MONTHS[int(passage.source_date[5:7]) - 1]
    return f"{month.german if passage.language == 'de' else month.english} {passage.source_date[:4]}"


def _name(written: str, is_unknown: bool = False) -> _Name:
    pieces = re.findall(r"\d+|[^\W\d_]+", written)
    start = r"(?<!\d)" if pieces[0].isdigit() else r"(?<![a-z\d])"
    same = r"[\W_]?".join(pieces)
    alike = r"[\W_]?".join(r"\d+" if piece.isdigit() else piece for piece in pieces)
    return _Name(re.compile(rf"{start}{same}(?!\d)"), re.compile(start + alike), is_unknown)

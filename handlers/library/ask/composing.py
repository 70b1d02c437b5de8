"""Make the chosen sentences readable: short enough, in order, with what they point back to and what they lead into."""

import re
from itertools import takewhile
from typing import NamedTuple

from ....state.index.analyser import query_words
from ....state.index.matching import Matcher
from ....state.index.passages import Passages
from ...answering.candidates import POINTS_BACK, announces
from ...answering.cells import in_words
from ...answering.statements import Statement, statements
from ...text.document import Kind
from ...text.notation import without_struck
from ...text.tables import split_row
from .blocks import same_block, section, with_block

MAX_WORDS = 70
MAX_SENTENCES = 3
SAME_QUESTION = 0.75
"""A heading that has this share of the question's words asks the same."""
OWN_WORDS = 0.3
"""Further down under such a heading, a sentence must have this share by itself."""

_WHY = re.compile(r"\b(why|warum|wieso|weshalb)\b", re.I)
_GIVES_REASON = re.compile(r"\W*(Rationale|Reasons?|Because|Th(is|at) is because|The reason|Begründung|Grund|Denn)\b")
_BULLET = re.compile(r"^[-*+•] (?=\S)")
_WORD = re.compile(r"\S+")
_REFERS_ELSEWHERE = re.compile(r"\b(this|these|such) (?!paper|study|work|document|year|month|week)")
_RESTRUCTURED = (
    (re.compile(r"(?<!\w):(pep|rfc):`(\d+)`", re.I), lambda role: f"{role[1].upper()}-{role[2]}"),
    (re.compile(r"(?<!\w):[\w:-]{2,20}:`[~!]?([^`<]+?)(?: <[^`<>]+>)?`"), r"\1"),
    (re.compile(r"(?<!`)``([^`]+)``(?!`)"), r"`\1`"),
    (re.compile(r"^\.\. [\w:-]+:: (?=\S)"), ""),
    (re.compile(r"(?<=\w) ?::$"), ":"),
)
_LINK = re.compile(r"(?<![\w\]!])\[([^\[\]]+)\](?:\([^()\s]+\)|\[\])|`([^`<]+) <[^`<>\s]+>`__?")
_ASKS_FOR_ADDRESS = re.compile(r"\b(where|links?|url|address|(web)?site|page|wo|adresse|(web)?seite)\b", re.I)


class Quote(NamedTuple):
    statement: Statement
    shown: str
    """On one line, with an ellipsis where a sentence was cut."""


def compose(
    question: str, chosen: list[Statement], matcher: Matcher, passages: Passages
) -> tuple[list[Quote], list[Statement]]:
    """The quotes, and the list or code that belongs to them: one stretch of each passage that it runs through."""
    chosen, block = with_block(question, _section_opening(chosen, matcher, passages), matcher, passages)
    if _WHY.search(question) and not block:
        following = [other for other in statements(chosen[0].passage) if other.start >= chosen[0].end][:1]
        chosen[1:1] = [other for other in following if _GIVES_REASON.match(other.text)]
    first, *others = chosen
    rivals = [other for other in others if _stands_alone(other, first)]
    if first.label and any(matcher.shares(in_words(first.label.column), first.passage.language)):
        rivals = [other for other in rivals if not other.label or other.label.column == first.label.column]
    quotes = [_shortened(first, matcher)]
    antecedent = _needed_before(first)
    for other in filter(None, (antecedent, *rivals)):
        extra = _quote(other)
        words = sum(len(quote.shown.split()) + 1 for quote in (*quotes, extra))  # each has its number after it
        is_new = all(quote.statement != other for quote in quotes)
        if is_new and _fits_beside(other, first) and len(quotes) < MAX_SENTENCES and words <= MAX_WORDS:
            quotes.insert(0 if other is antecedent else len(quotes), extra)
    if block:  # what leads into it comes last
        quotes.sort(key=lambda quote: (quote.statement.passage.chunk_index, quote.statement.start))
    return [_without_markup(quote, question) for quote in quotes], block


def _without_markup(quote: Quote, question: str) -> Quote:
    """A link keeps its address only where that may be what was asked for. No word is ever added."""
    statement, shown = quote
    if statement.kind == Kind.CODE:
        return quote
    if not _ASKS_FOR_ADDRESS.search(question):
        shown = _LINK.sub(lambda link: link[1] or link[2], shown)
    for markup, plainly in _RESTRUCTURED:
        shown = markup.sub(plainly, shown)
    return Quote(statement, shown)


def _section_opening(chosen: list[Statement], matcher: Matcher, passages: Passages) -> list[Statement]:
    """Under a heading that asks the question, any sentence seems to answer it. The answer is how the section begins."""
    passage, importance = chosen[0].passage, matcher.importance()

    def share(text: str) -> float:
        return float(importance @ matcher.shares(text, passage.language))

    heading = passage.context.rpartition(" > ")[2]
    if not heading.endswith("?") or share(heading) < SAME_QUESTION or len(query_words(heading)) > 2 * len(importance):
        return chosen
    parts = section(passage, passages)
    opening = list(takewhile(lambda part: part.kind == Kind.PARAGRAPH and not announces(part), parts[:2]))
    matching = [other for other in chosen if other in parts and share(other.text) >= OWN_WORDS]
    return [*opening, *matching] if opening else chosen


def _stands_alone(other: Statement, first: Statement) -> bool:
    """Beside the best sentence, one is of no use that announces, continues or points to something not shown."""
    goes_on_after_code = other.text[0].islower() and any(part.kind == Kind.CODE for part in other.earlier()[:1])
    if goes_on_after_code or announces(other) or other.text.startswith(("See also", "Siehe auch")):
        return False
    return other.passage.id == first.passage.id or not _REFERS_ELSEWHERE.search(other.text)


def _fits_beside(other: Statement, first: Statement) -> bool:
    """Code, a label or a row of bare figures cannot be read between sentences."""
    if other.label:
        return True
    if other.kind in (Kind.TABLE_HEADER, Kind.TABLE_ROW):
        return first.kind == Kind.TABLE_ROW and other.passage.id == first.passage.id
    is_label = other.text.isalpha() and other.text.isascii()
    return other.kind != Kind.CODE and not is_label and 4 * sum(map(str.isalpha, other.text)) > len(other.text)


def _quote(statement: Statement) -> Quote:
    shown = _BULLET.sub("", statement.labelled)
    if statement.kind == Kind.TABLE_ROW and not statement.label:
        shown = ", ".join(filter(None, split_row(shown)))
    return Quote(statement, shown)


def _shortened(statement: Statement, matcher: Matcher) -> Quote:
    """An overlong sentence is cut to the stretch around most of the question's words."""
    passage, room = statement.passage, max(MAX_WORDS - 1 - len(" ".join(statement.label or ()).split()), 1)
    content = without_struck(passage.content, passage.struck)
    words = [word.span() for word in _WORD.finditer(content, statement.start, statement.end)]
    if len(words) <= room:
        return _quote(statement)
    shares = [matcher.shares(content[start:end], passage.language) for start, end in words]
    importance = matcher.importance()
    starts = range(len(words) - room + 1)
    scores = [importance @ [max(column) for column in zip(*shares[s : s + room], strict=True)] for s in starts]
    equals = [start for start, score in zip(starts, scores, strict=True) if score == max(scores)]
    first = equals[len(equals) // 2]
    quote = _quote(statement._replace(start=words[first][0], end=words[first + room - 1][1]))
    return quote._replace(shown="…" * (first > 0) + quote.shown + "…" * (first + room < len(words)))


def _needed_before(statement: Statement) -> Statement | None:
    earlier = statement.earlier()
    points_back = earlier and not statement.label and POINTS_BACK.match(statement.text)
    return earlier[0] if points_back and same_block(earlier[0], statement) else None

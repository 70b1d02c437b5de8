"""Make the chosen sentences readable: short enough, in order, with what they point back to and what they lead into."""

import operator
import re
import textwrap
from itertools import takewhile
from typing import NamedTuple

from ....state.index.analyser import query_words
from ....state.index.matching import Matcher
from ....state.index.passages import Passage, Passages
from ...text.document import RANGES, Kind, Locator
from ...text.notation import without_struck
from .statements import Statement, statements

MAX_WORDS = 70
MAX_SENTENCES = 3
BLOCK_REACH = 4
"""How many passages further a list or a piece of code is followed."""
SAME_QUESTION = 0.75
"""A heading that has this share of the question's words asks the same."""
OWN_WORDS = 0.3
"""Further down under such a heading, a sentence must have this share by itself."""

_BLOCK_KINDS = (Kind.LIST_ITEM, Kind.CODE)
_HOW_TO = re.compile(
    r"\b(how (to|do|can|should|would)|steps?|procedure|instructions|ingredients|example|command|syntax"
    r"|wie (kann|man|soll|muss|\w+ (ich|man|wir))|schritte|anleitung|zutaten|beispiel)\b",
    re.I,
)
_POINTS_BACK = re.compile(
    r"(It|Its|This|These|That|They|Their|He|She|His|Her|If (that|so|not)|Er|Sie|Dies\w*|Dabei|Dafür|Dort)\b"
)
_FENCED = re.compile(
    r"\s*(?:(?P<fence>`{3,}+|~{3,}+).*\n(?P<fenced>(?:(?!\s*(?P=fence)).*\n)+)\s*(?P=fence)"
    r"|\.\. [\w-]+::.*\n(?P<directed>(?:.*\n)*.+))"
)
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
    chosen, block = _with_block(question, _section_opening(chosen, matcher, passages), matcher, passages)
    if _WHY.search(question) and not block:
        following = [other for other in statements(chosen[0].passage) if other.start >= chosen[0].end][:1]
        chosen[1:1] = [other for other in following if _GIVES_REASON.match(other.text)]
    first, *others = chosen
    rivals = [other for other in others if _stands_alone(other, first)]
    quotes = [_shortened(first, matcher)]
    for other in filter(None, (_needed_before(first), *rivals)):
        extra = _quote(other)
        words = sum(len(quote.shown.split()) + 1 for quote in (*quotes, extra))  # each has its number after it
        is_new = all(quote.statement != other for quote in quotes)
        if is_new and _fits_beside(other, first) and len(quotes) < MAX_SENTENCES and words <= MAX_WORDS:
            quotes.append(extra)
    quotes.sort(key=lambda quote: _position(quote.statement, first, bool(block)))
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
    section = _section(passage, passages)
    opening = list(takewhile(lambda part: part.kind == Kind.PARAGRAPH and not part.text.endswith(":"), section[:2]))
    matching = [other for other in chosen if other in section and share(other.text) >= OWN_WORDS]
    return [*opening, *matching] if opening else chosen


def _section(passage: Passage, passages: Passages) -> list[Statement]:
    near = passages.around(passage, BLOCK_REACH)
    return [part for other in near if other.context == passage.context for part in statements(other)]


def _stands_alone(other: Statement, first: Statement) -> bool:
    """Beside the best sentence, one is of no use that announces, continues or points to something not shown."""
    goes_on_after_code = other.text[0].islower() and any(part.kind == Kind.CODE for part in other.earlier()[:1])
    if goes_on_after_code or other.text.endswith(":") or other.text.startswith(("See also", "Siehe auch")):
        return False
    return other.passage.id == first.passage.id or not _REFERS_ELSEWHERE.search(other.text)


def _with_block(
    question: str, chosen: list[Statement], matcher: Matcher, passages: Passages
) -> tuple[list[Statement], list[Statement]]:
    """The sentences to say, and their block. That is the rest of the answer, so few words are wanted beside it."""
    best = chosen[0]
    in_item, in_headings = (matcher.shares(text, best.passage.language) for text in (best.text, best.passage.context))
    # If only its headings match the question, no one item is the answer.
    wants_all = best.kind == Kind.LIST_ITEM and any(in_headings) and all(map(operator.le, in_item, in_headings))
    how_to = wants_all or bool(_HOW_TO.search(question))
    # Asked how, the sentence beside the best one may be the one that leads into the steps.
    for anchor in [other for other in chosen if other.passage.id == best.passage.id] if how_to else [best]:
        lead, block = _block_of(anchor, passages, how_to)
        if block and wants_all and not lead:
            items = (item for item in statements(block[0].passage) if block[0].start <= item.start < block[0].end)
            return list(items), block
        if block:
            lead = lead or anchor
            beside = (other for other in chosen if other.kind not in _BLOCK_KINDS)
            return [lead, *(other for other in beside if other is best or _same_block(other, lead))], block
    return list(chosen), []


def _position(statement: Statement, first: Statement, leads_in: bool) -> tuple[int, int, int]:
    """The best sentence's passage comes first, and each keeps its own order. Before a block, all keep their order."""
    is_later = not leads_in and statement.passage.id != first.passage.id
    return is_later, statement.passage.id, statement.start


def block_text(block: list[Statement]) -> str:
    lines = []
    for stretch in block:
        indent = stretch.passage.content[: stretch.start].rpartition("\n")[2]
        lines.append((indent if indent.isspace() else "") + stretch.text)
    text = "\n".join(lines)
    if fenced := _FENCED.fullmatch(text):
        text = fenced["fenced"] or fenced["directed"]
    return textwrap.dedent(text).strip("\n")


def block_locator(block: list[Statement]) -> Locator:
    last = block[-1].locator
    return block[0].locator | {closing: last[closing] for closing in RANGES.values() if closing in last}


def _fits_beside(other: Statement, first: Statement) -> bool:
    """Code, a label or a row of bare figures cannot be read between sentences."""
    if other.kind in (Kind.TABLE_HEADER, Kind.TABLE_ROW):
        return first.kind == Kind.TABLE_ROW and other.passage.id == first.passage.id
    is_label = other.text.isalpha() and other.text.isascii()
    return other.kind != Kind.CODE and not is_label and 3 * sum(map(str.isalpha, other.text)) > len(other.text)


def _quote(statement: Statement) -> Quote:
    return Quote(statement, _BULLET.sub("", " ".join(statement.text.split())))


def _shortened(statement: Statement, matcher: Matcher) -> Quote:
    """An overlong sentence is cut to the stretch around most of the question's words."""
    passage, room = statement.passage, MAX_WORDS - 1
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
    if statement.kind == Kind.TABLE_ROW:
        return next((other for other in earlier if other.kind == Kind.TABLE_HEADER), None)
    return earlier[0] if earlier and _same_block(earlier[0], statement) and _POINTS_BACK.match(statement.text) else None


def _same_block(one: Statement, other: Statement) -> bool:
    return (one.passage.id, one.block) == (other.passage.id, other.block)


def _block_of(best: Statement, passages: Passages, how_to: bool) -> tuple[Statement | None, list[Statement]]:
    """The list or code that `best` leads into or is part of. In the second case, also the sentence that leads in."""
    inside = best.kind == Kind.CODE or (best.kind == Kind.LIST_ITEM and how_to)
    if not (inside or how_to or best.text.endswith(":")):
        return None, []
    parts = _section(best.passage, passages)
    start = position = parts.index(best)
    if inside:
        while start and parts[start - 1].kind in _BLOCK_KINDS and _adjoin(parts[start - 1], parts[start]):
            start -= 1
    else:
        start += 1
        while how_to and start < len(parts) and _same_block(parts[start], best):
            start += 1
    end = max(start, position + inside)
    while end < len(parts) and parts[end].kind in _BLOCK_KINDS and _adjoin(parts[end - 1], parts[end]):
        end += 1
    if end == start and parts[start - 1].text.endswith(":"):  # then the paragraph that follows is what it announces
        while end < len(parts) and _same_block(parts[end], parts[start]) and _adjoin(parts[start - 1], parts[start]):
            end += 1
    stretches: dict[int, Statement] = {}
    for part in parts[start:end]:
        stretches[part.passage.id] = stretches.get(part.passage.id, part)._replace(end=part.end)
    leads_in = inside and start and _adjoin(parts[start - 1], parts[start])
    return parts[start - 1] if leads_in else None, list(stretches.values())


def _adjoin(before: Statement, after: Statement) -> bool:
    return after.passage.chunk_index - before.passage.chunk_index <= 1

"""The part of a passage to show for a hit: where the query's words are thickest, with those words marked."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ....state.decisions.lookup import Lineage
from ....state.index.matching import Matcher
from ....state.index.passages import Passage
from ...answering.statements import Statement, written_statements
from ...text.document import Kind, Locator
from ...text.struck import within
from .decision_status import lineage_among
from .shown_tables import Marked, Table, table_of

MAX_CHARACTERS = 300
LEAD_CHARACTERS = 80
MAX_ROWS = 3
MAX_COLUMNS = 6
_LINE = re.compile(r"\S(?:.*\S)?")


class Excerpt(Marked):
    quote: str
    """The sentence, item or row that it is shown for, verbatim."""
    locator: Locator
    """Of the line that holds most of the words. That of the whole passage where no part stands out."""
    table: Table | None
    """The rows with their headings, where `quote` is a table's row."""


class Spot(NamedTuple):
    """The part of a passage for which it is a hit."""

    statement: Statement
    stands_out: bool = True
    """False where it is merely the first."""


def spot_in(
    passage: Passage,
    matcher: Matcher,
    near: Sequence[Lineage] = (),
    statuses: Sequence[str] = (),
    by_meaning: Callable[[list[Statement]], Statement] | None = None,
) -> Spot:
    """`near` are the passage's decisions, and `statuses` those that were asked for."""
    every = written_statements(passage)
    # A table's header is repeated in each of its passages, and may lie hundreds of rows above.
    parts = [each for each in every if each.kind != Kind.TABLE_HEADER] or every
    status = {each.start: own.decision.status for each in parts if (own := lineage_among(each, near))}
    wanted = [each for each in parts if status.get(each.start) in statuses]
    parts = wanted or parts
    scores = [_score(each, matcher) for each in parts]
    if any(highest := max(scores)):
        equals = [each for each, score in zip(parts, scores, strict=True) if score == highest]
        return Spot(next((each for each in equals if status.get(each.start, "decided") == "decided"), equals[0]))
    if by_meaning and len(parts) > 1:
        return Spot(by_meaning(parts))
    return Spot(parts[0], stands_out=bool(wanted))


def excerpt(spot: Spot, matcher: Matcher, near: Sequence[Lineage] = ()) -> Excerpt:
    best, passage = spot.statement, spot.statement.passage
    content = passage.content
    lines = (best._replace(start=line.start(), end=line.end()) for line in _LINE.finditer(content, *best[1:3]))
    line = max(lines, key=lambda each: _score(each, matcher))
    marks = matcher.marks(content, passage.language)
    first_mark = next((start for start, _ in marks if line.start <= start < line.end), line.start)
    start = best.start
    if first_mark - start > MAX_CHARACTERS - LEAD_CHARACTERS:
        start = content.find(" ", first_mark - LEAD_CHARACTERS, first_mark) + 1 or first_mark
    following = [each for each in written_statements(passage) if each.start >= best.end]
    if (end := _end(best, following, near)) > start + MAX_CHARACTERS:
        end = start + MAX_CHARACTERS
        end = space if (space := content.rfind(" ", end - 40, end)) > start else end
    lead, tail = "… " * (start > best.start), " …" * bool(content[end:].strip())
    rows = _rows(spot, following, matcher, near) if best.kind == Kind.TABLE_ROW else []
    return Excerpt(
        text=lead + content[start:end] + tail,
        marks=within(marks, start, end, len(lead)),
        struck=within(passage.struck, start, end, len(lead)),
        quote=best.quote,
        locator=line.locator if spot.stands_out else passage.locator,
        table=table_of(rows, matcher, MAX_COLUMNS) if rows else None,
    )


def _score(statement: Statement, matcher: Matcher) -> tuple[float, float]:
    """What is in force comes first."""
    importance, language = matcher.importance(), statement.passage.language
    in_force, written = (matcher.shares(text, language) for text in (statement.text, statement.quote))
    return float(importance @ in_force), float(importance @ written)


def _end(best: Statement, following: list[Statement], near: Sequence[Lineage]) -> int:
    """Before another decision, which the hit's status would seem to cover, and before prose turns into a table."""
    own, end = lineage_among(best, near), best.end
    for each in following:
        is_other_decision = lineage_among(each, near) not in (own, None)
        if is_other_decision or each.kind == Kind.TABLE_HEADER or (each.kind == Kind.TABLE_ROW != best.kind):
            break
        end = each.end
    return end


def _rows(spot: Spot, following: list[Statement], matcher: Matcher, near: Sequence[Lineage]) -> list[Statement]:
    """The hit's row, and those below it that match as well."""
    best = spot.statement._replace(label=None)
    start, end, *_ = best.passage.blocks[best.block]  # it may be one cell
    best = best._replace(start=start, end=end)
    score, last = _score(best, matcher), _end(best, following, near)
    if spot.stands_out and not any(score):
        return [best]
    rows = (each for each in following if each.kind == Kind.TABLE_ROW and each.end <= last)
    return [best, *(each for each in rows if _score(each, matcher) >= score)][:MAX_ROWS]

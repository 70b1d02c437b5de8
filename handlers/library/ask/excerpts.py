"""The part of a passage to show for a hit: where the query's words are thickest, with those words marked."""

import re

from pydantic import BaseModel

from ....state.index.matching import Matcher
from ....state.index.passages import Passage
from ...text.document import Locator
from ...text.struck import within
from .statements import Statement, written_statements

MAX_CHARACTERS = 300
LEAD_CHARACTERS = 80
_LINE = re.compile(r"\S(?:.*\S)?")


class Excerpt(BaseModel, use_attribute_docstrings=True):
    text: str
    marks: list[list[int]]
    """Start and end, in characters of `text`, of each of the query's words."""
    struck: list[tuple[int, int]]
    """Likewise of what is struck out."""
    locator: Locator
    """From the line that holds most of them."""


def excerpt(passage: Passage, matcher: Matcher, best: Statement | None = None) -> Excerpt:
    """From the start of `best`, if that is given."""
    content, importance = passage.content, matcher.importance()

    def score(statement: Statement) -> tuple[float, float]:
        """What is in force comes first."""
        in_force, written = (matcher.shares(text, passage.language) for text in (statement.text, statement.quote))
        return float(importance @ in_force), float(importance @ written)

    best = best or max(written_statements(passage), key=score)
    lines = _LINE.finditer(content, best.start, best.end)
    line = max((best._replace(start=line.start(), end=line.end()) for line in lines), key=score)
    marks = matcher.marks(content, passage.language)
    first_mark = next((start for start, _ in marks if line.start <= start < line.end), line.start)
    start = best.start
    if first_mark - start > MAX_CHARACTERS - LEAD_CHARACTERS:
        start = content.find(" ", first_mark - LEAD_CHARACTERS, first_mark) + 1 or first_mark
    end = min(start + MAX_CHARACTERS, len(content))
    if end < len(content):
        end = space if (space := content.rfind(" ", end - 40, end)) > start else end
    lead, tail = "… " * (start > best.start), " …" * (end < len(content))
    shift = len(lead) - start
    inside = [[low + shift, high + shift] for low, high in marks if start <= low and high <= end]
    struck = within(passage.struck, start, end, len(lead))
    return Excerpt(text=lead + content[start:end] + tail, marks=inside, struck=struck, locator=line.locator)

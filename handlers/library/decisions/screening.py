"""A quick look at a document, which spares most of them being outlined.

Whatever makes a decision is told by a word: a cue, or the name of a field. Those words are searched for in the whole
text, and only the few blocks that hold one are looked into. A document that holds a decision must never fail here.
"""

import re
from collections.abc import Iterator

from ...text import Block, Document
from .cues import CUE_WORDS
from .notes import has_meeting_title, may_state_decision, setting_of
from .outline import TABLE, Item, Role, cells, outline, role_of
from .references import names_a_record
from .wording import readable

_DECIDING = (Role.DECISION, Role.DECISIONS, Role.CHOSEN, Role.AGREED, Role.OUTCOME)
_TELLING_ROLES = {*_DECIDING, Role.STATUS, Role.ATTENDEES}
_ROLE_WORDS = """deci entsch beschl agree consensus vereinbar festge festleg einig chose choosen selected accepted
    adopted gewählt resol status state zustand attend present participants apologies anwesen teilnehm protokoll title
    titel subject betreff topic thema""".split()  # noqa: SIM905
"""One is in each name of a telling role or a title."""
_ENDS_Y_STATEMENT = re.compile(r"we[\W_]+(?:have[\W_]+)?(?:decided|chose)|entsch[ie]{2}den")
_ALL_WORDS = {*_ROLE_WORDS, *CUE_WORDS}
_WORDS = [word for word in _ALL_WORDS if not any(other in word for other in _ALL_WORDS - {word})]


def may_hold_decisions(document: Document, most_characters: int) -> bool:
    first = next(outline(document, document.blocks, most_characters), None)
    if first is None:
        return False
    titles = (document.title, first.text.partition("\n")[0])
    if has_meeting_title(document, first) or any(names_a_record(readable(title)) for title in titles):
        return True
    if any(role_of(name[:80]) in _TELLING_ROLES for name in document.front_matter):
        return True
    setting = setting_of(document, in_meeting=False)
    items = outline(document, _with_telling_words(document, most_characters), most_characters)
    return any(_is_telling(item) or may_state_decision(item.text, setting) for item in items)


def _is_telling(item: Item) -> bool:
    if item.role is Role.TITLE and names_a_record(readable(item.value)):
        return True
    columns = [role_of(name[:80]) for name in cells(item.text)] if item.kind in TABLE else []
    return not _TELLING_ROLES.isdisjoint([item.role, *columns]) or bool(_ENDS_Y_STATEMENT.search(item.text.lower()))


def _with_telling_words(document: Document, most_characters: int) -> list[Block]:
    # The dotted I is the one letter that grows in lower case, which would shift the offsets.
    text = document.text[:most_characters].replace("İ", "I").lower().replace("\n", " ")
    blocks = {block.start: block for word in _WORDS for block in _holding(word, text, document)}
    return [blocks[start] for start in sorted(blocks)]


def _holding(word: str, text: str, document: Document) -> Iterator[Block]:
    """For so few words, a search for each is quicker than one regular expression."""
    offset = text.find(word)
    while offset >= 0:
        block = document.block_at(offset)
        yield block
        offset = text.find(word, max(block.end, offset + 1))

"""A quick look at a document, which spares most of them being outlined.

Whatever makes a decision is told by a word: a cue, or the name of a field. Those words are searched for in the whole
text, and only the few blocks that hold one are looked into. A document that holds a decision must never fail here.
"""

import re

from ...text.document import Block, Document
from ...text.readable import readable
from .cues import CUE_WORDS, Genre
from .motions import LABEL_WORDS, has_label
from .notes import genre_of, has_meeting_title, may_state_decision
from .outline import TABLE, Item, Role, cells, outline, role_of
from .references import names_a_record

_DECIDING = (Role.DECISION, Role.DECISIONS, Role.CHOSEN, Role.AGREED, Role.OUTCOME)
_TRIGGER_ROLES = {*_DECIDING, Role.STATUS, Role.ATTENDEES}
_AS_NAME = r"(?![a-z]| (?!history|[au]nd|date|datum)[a-z])"  # a common word, where no sentence goes on after it
_ROLE_WORDS = (
    *("deci", "agree", "consensus", "resol", "chose", "choosen", "selected", "accepted", "adopted"),
    *("entsch", "beschl", "vereinbar", "festge", "festleg", "einig", "gewählt"),
    *(f"stat(?:us|e){_AS_NAME}", f"present{_AS_NAME}", "#(?:stat|present)", "zustand"),
    *("attend", "participants", "apologies", r"roll\Wcall", r"to\Worder", "anwesen", "teilnehm", "protokoll"),
    *(f"{word}(?![a-z]| [a-z]{{3}})" for word in LABEL_WORDS),
    *("tit(?:le|el)", "subject", "betreff", "topic", "thema"),
)
"""One of these is in each name of such a role, of a title or of a motion."""
# A search for each word is quicker than one for all.
_SEARCHES = {
    genre: [re.compile(word).search for word in {*_ROLE_WORDS, *(cue.replace(" ", r"\s") for cue in cues)}]
    for genre, cues in CUE_WORDS.items()
}
_ENDS_Y_STATEMENT = re.compile(r"we[\W_]+(?:have[\W_]+)?(?:decided|chose)|entsch[ie]{2}den")


def may_hold_decisions(document: Document, max_characters: int) -> bool:
    first = next(outline(document, document.blocks, max_characters), None)
    if first is None:
        return False
    titles = (document.title, first.text.partition("\n")[0])
    if has_meeting_title(document, first) or any(names_a_record(readable(title)) for title in titles):
        return True
    if any(role_of(name) in _TRIGGER_ROLES for name in document.front_matter):
        return True
    genre = genre_of(document, in_meeting=False)
    items = outline(document, _with_trigger_words(document, genre, max_characters), max_characters)
    return any(_is_trigger(item) or may_state_decision(item.text, genre) for item in items)


def _is_trigger(item: Item) -> bool:
    if has_label(item.text) or (item.role is Role.TITLE and names_a_record(readable(item.value))):
        return True
    columns = [role_of(name) for name in cells(item.text)] if item.kind in TABLE else []
    return not _TRIGGER_ROLES.isdisjoint([item.role, *columns]) or bool(_ENDS_Y_STATEMENT.search(item.text.lower()))


def _with_trigger_words(document: Document, genre: Genre, max_characters: int) -> list[Block]:
    # The dotted I is the one letter that grows in lower case, which would shift the offsets.
    text = document.text[:max_characters].replace("İ", "I").lower()
    blocks: dict[int, Block] = {}
    for search in _SEARCHES[genre]:
        offset = 0
        while found := search(text, offset):
            block = document.block_at(found.start())
            blocks[block.start], offset = block, max(block.end, found.end())
    return [blocks[start] for start in sorted(blocks)]

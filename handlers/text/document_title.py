"""Which words are a document's title. One that has none goes by its file's name."""

import html
import re

from .decoding import storable
from .document import Block, Document, Kind
from .notation import in_force

MAX_TITLE_LENGTH = 300
# The headings of these are labels ("Ingredients", a sheet's name), and their readers find any real title.
_LABELLED = ("excel", "recipe", "archive")
_WORD = re.compile(r"[^\W_]+")
_SECTION_NAME = re.compile(
    r"\W*(?:(?:\d+|[IA])[.)]? |§|(?:top|item|part|teil|chapter|kapitel|section|abschnitt|article|artikel) (?:\d|I\b))"
    r"|\W*(?:(?:(?:date|time|place|location|venue|datum|zeit|ort|and|und)\W*)+|introduction|overview|summary|abstract"
    r"|background|context|status|purpose|scope|(?:table of )?contents|agenda|attendees|attendance|present|participants"
    r"|call to order|roll call|welcome|ingredients|einleitung|einführung|überblick|zusammenfassung|hintergrund"
    r"|inhalt(?:sverzeichnis)?|tagesordnung|anwesende?|teilnehmer|teilnehmende|begrüßung|zutaten)\W*$",
    re.IGNORECASE,
)


def title_of(document: Document) -> str:
    """The one that the file states, else its first heading, unless that heads only a part. Give it what is in force."""
    title = in_force(document.title).strip()
    headings = [block for block in document.blocks if block.kind is Kind.HEADING]
    if not title and headings and document.source_type not in _LABELLED and _heads_all(document, headings):
        title = _words(document, headings[0])
    return storable(" ".join(title[:MAX_TITLE_LENGTH].split()))


def _heads_all(document: Document, headings: list[Block]) -> bool:
    first, *others = headings
    if "mail" in first.locator:  # a mailbox
        return False
    if all(other.level > first.level for other in others):
        return True
    blocks = [block for block in document.blocks[:20] if block.kind is not Kind.RUNNING_HEAD]
    if _SECTION_NAME.match(document.of(first)):
        return False
    if document.source_type == "powerpoint":  # Its first slide names it, though each has a heading.
        return True
    if blocks[:2] == headings[:2] and others[0].level == first.level:  # with no text of its own, it is no section
        return True
    # A word processor's title has the level of the top headings, and so have all lines that are only set in bold.
    is_top = first.level <= (2 if document.source_type in ("word", "odt") and blocks[:1] == [first] else 1)
    return is_top and first in blocks[:5]


def _words(document: Document, heading: Block) -> str:
    """Markdown's locator has them without their markup, but with any that are struck out."""
    written, plain = document.of(heading), heading.locator.get("heading")
    if plain is None:
        return written
    is_unstruck = set(_WORD.findall(plain)) <= set(_WORD.findall(html.unescape(written)))
    return plain if is_unstruck else written

"""A paper's own prose, paragraph by paragraph, each with the section that it stands in."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...formats.layout.marks import ends_sentence
from ...text.document import Block, Document, Kind
from .cues import MIN_WORDS
from .models import ABSTRACT, MAIN_TEXT, Part

_NUMBER = re.compile(r"^(?:\d{1,2}(?:\.\d{1,2})*\.?|[IVX]{1,4}\.|[A-Z]\.(?:\d\.?)*)\s*(?:\|\s*)?")
_CHAPTER = re.compile(r"(?i)(?:(?:chapter|kapitel) )?\d{1,2}\b")
_ABSTRACT = re.compile(r"(?i)(?:a ?b ?s ?t ?r ?a ?c ?t|summary|zusammenfassung|kurzfassung)\b")
_REVIEW = re.compile(
    r"(?i)(?:related|previous|prior) (?:work|research|literature|studies)|literature review"
    r"|review of (?:the )?literature"
    r"|state of the art|forschungsstand|stand der (?:forschung|technik)|verwandte arbeiten"
)
_PARTS: list[tuple[Part, re.Pattern[str]]] = [
    ("results", re.compile(r"(?i)^(?:results?|findings|ergebnisse) (?:and|und|&) dis[ck]uss")),
    ("conclusion", re.compile(r"(?i)conclu|^summary|future work|outlook|fazit|schlussfolg|ausblick|^zusammenfassung")),
    (
        "discussion",
        re.compile(r"(?i)dis[ck]ussion|limitations?\b|implications?\b|^interpretation$|threats to validity"),
    ),
    (
        "methods",
        re.compile(
            r"(?i)\bmethod|^materials?\b|experimental (?:set-?up|setting|design|procedure|section)|(?:study|research)"
            r" design|^(?:design|setting|participants|approach|models?|data(?: ?sets?)?|implementation)$|data analysis"
            r"|statistical analys|vorgehen"
        ),
    ),
    ("results", re.compile(r"(?i)\bresults?\b|findings|^evaluation|^experiments?\b|^analysis$|ergebnis|auswertung")),
    (
        "intro",
        re.compile(
            r"(?i)introduction|background|^(?:motivation|objectives?|aims?|purpose|context|importance|preliminaries)$"
            r"|theor(?:y|etical|ie)|einleitung|einführung|hintergrund|grundlagen|^ziel"
        ),
    ),
]
_END_MATTER = re.compile(
    r"(?i)(?:acknowledge?ments?|funding(?: \w+)?|(?:declaration of )?(?:competing"
    r"|conflicts? of) interests?(?: statement)?"
    r"|authors?['’]?s?['’]? (?:contributions?|details|information)|(?:data|code) availability(?: statement)?"
    r"|availability of data[\w ]*|ethics (?:approval|statement)[\w ]*|(?:list of )?abbreviations|declarations?"
    r"|disclosures?|additional (?:files?|information[\w ]*)|publisher['’]s note|references?(?: cited| and notes| list)?"
    r"|bibliogra(?:phy|phie|fie)|works cited|literature cited|literatur(?:verzeichnis)?|quellen(?:verzeichnis)?"
    r"|(?:end)?notes|(?:table of )?contents|inhalt(?:sverzeichnis)?|danksagung(?:en)?|interessenkonflikte?"
    r"|anmerkungen)\s*[:.]?"
)
_SUPPLEMENT = re.compile(r"(?i)(?:[A-Z] )?(?:appendi(?:x|ces)|supplementa(?:ry|l)|supporting information|anhang)\b")
# What opens a part of a structured abstract.
LABEL = re.compile(
    r"(?i:(abstract|background(?: and \w+)?|objectives?|aims?|purpose|introduction|context|importance|design|setting"
    r"|participants|(?:materials and )?methods?(?: and \w+)?|methodology|results?|findings|discussion|interpretation"
    r"|conclusions?(?: and \w+)?|limitations|zusammenfassung|hintergrund|ziele?|method(?:en?|ik)|ergebnisse|fazit"
    r"|schlussfolgerung(?:en)?))\s?[:.—–]\s*"
)
_IMPRINT = re.compile(
    r"(?i)©|\bcopyright\b|creative commons|all rights reserved|open[- ]access article|corresponding author"
    r"|^\W*(?:correspondence|key ?words|index terms|schlüsselwörter|how to cite|to cite this|citation:|abbreviations:"
    r"|received:? \d|funding:|competing interests?:|acknowledge?ments?\b|notes?[:.] |sources?: )|permission to make"
    r"|downloaded from|terms (?:and|&) conditions|certified by peer review|proceedings of the .* pages \d"
)
_FOOTNOTE = re.compile(r"[∗*†‡§¶]|\d{1,2} ?[A-ZÄÖÜ][a-zäöü ]|\d{1,2} ?http")
_ABSTRACT_WORDS = {False: 80, True: 150}
"""After how many words an abstract is over if no heading ends it, by whether a heading began it."""


class Section(NamedTuple):
    heading: str
    part: Part | None
    """None in an abstract without labels, where each sentence must tell."""
    reviews: bool = False
    """Whether it is about other people's work."""


class Prose(NamedTuple):
    block: Block
    section: Section
    starts_whole: bool
    """False if its first words may finish a sentence that an earlier page or column began."""


def part_named(heading: str) -> Part | None:
    return next((part for part, pattern in _PARTS if pattern.search(heading)), None)


def prose_of(document: Document) -> Iterator[Prose]:
    """Without references, captions, running heads, tables, footnotes, imprints, end matter and appendices."""
    outline, broken_on = _Outline(), None
    for block in document.blocks:
        text, page = document.of(block), block.locator["page"]
        # A first page may have such words in a side bar, with the abstract still to come.
        if block.kind is Kind.HEADING or (block.kind is Kind.PARAGRAPH and page > 1 and _END_MATTER.fullmatch(text)):
            outline.enter(text, block.level or 1, page)
            broken_on = None
        elif block.kind in (Kind.PARAGRAPH, Kind.LIST_ITEM) and not (_FOOTNOTE.match(text) or _is_imprint(text)):
            is_prose = text.count(" ") >= MIN_WORDS - 1
            if is_prose and (section := outline.section(text)):
                yield Prose(block, section, broken_on is None)
            if broken_on and (text[0].islower() or (is_prose and page > broken_on)):
                broken_on = None
            if is_prose and not ends_sentence(text) and _runs_on(text):
                broken_on = page


def _is_imprint(text: str) -> bool:
    """A paper about copyright says the word too, so only the start of a paragraph counts."""
    found = _IMPRINT.search(text, 0, 130)
    return bool(found) and (found[0].lower() != "copyright" or bool(re.search(r"(?i)copyright\W+(?:c\W+)?\d{4}", text)))


def _runs_on(text: str) -> bool:
    """As against a list of authors or an address, which ends without a stop too."""
    words = text.split()
    return 2 * sum(word[0].islower() for word in words) > len(words)


class _Outline:
    def __init__(self) -> None:
        self._current = Section(ABSTRACT, None)
        self._abstract_words, self._abstract_headed = 0, False
        self._top: tuple[int, Section] | None = None
        """The last heading that named a part, with its level."""
        self._in_end_matter = self._in_supplement = False

    def section(self, paragraph: str) -> Section | None:
        if self._in_end_matter or self._in_supplement:
            return None
        if self._current.heading == ABSTRACT:
            if self._abstract_words > _ABSTRACT_WORDS[self._abstract_headed] and not LABEL.match(paragraph):
                self._current = Section(MAIN_TEXT, "intro")
            self._abstract_words += paragraph.count(" ") * ends_sentence(paragraph)
        return self._current

    def enter(self, heading: str, level: int, page: int) -> None:
        name = _NUMBER.sub("", heading).strip(" :")
        name = name.capitalize() if name.isupper() else name
        reviews = bool(_REVIEW.search(name))
        part = "intro" if reviews else part_named(name) if name.count(" ") < 8 else None
        if _SUPPLEMENT.match(name) and self._top and self._top[1].part not in ("intro", "methods"):
            self._in_supplement = True
        elif _END_MATTER.fullmatch(name):
            self._in_end_matter = self._top is not None or page > 1 or "ref" in name.lower()
        elif _ABSTRACT.fullmatch(name) and (self._top is None or name.lower() == "abstract"):
            self._current, self._in_end_matter = Section(ABSTRACT, None), False
            self._abstract_words, self._abstract_headed = 0, True
        elif self._in_end_matter and not (_opens_chapter(heading, part) or (part and self._top is None)):
            return
        elif (
            part or self._top or self._in_end_matter or name != heading.strip(" :") or self._abstract_words > MIN_WORDS
        ):  # else the title
            self._in_end_matter = False
            self._current = self._place(name, part, reviews, level)

    def _place(self, name: str, part: Part | None, reviews: bool, level: int) -> Section:
        top_level, top = self._top or (level, Section("", "intro"))
        if level > top_level and not (part in ("results", "discussion", "conclusion") and top.part != "methods"):
            return Section(name, top.part, top.reviews or reviews)
        # Between the introduction and the results, a paper names its sections after what it built.
        section = Section(name, part or ("methods" if top.part == "intro" and self._top else top.part), reviews)
        self._top = (level, section)
        return section


def _opens_chapter(heading: str, part: Part | None) -> bool:
    """Whether the text goes on, as a thesis does after its contents. An appendix has letters for numbers."""
    return bool(_CHAPTER.match(heading)) or (part not in (None, "methods") and " " not in heading)

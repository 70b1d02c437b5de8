"""The worker's half of phase 5: every sentence of a PDF that could be quoted, whatever the question."""

import re
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from statistics import median
from typing import Literal, NamedTuple

from pydantic import BaseModel

from ....config.errors import ErrorType
from ...core.errors import FileFault
from ...core.source import Source
from ...formats.layout.marks import NOTE_MARK
from ...formats.pdf.engine import OpenPdf
from ...formats.pdf.printed import PrintedPage
from ...formats.readers import read_file
from ...text.document import Block, Document, Kind
from ...text.sentences import sentence_spans
from ...text.struck import struck_in, within
from . import cues
from .excerpts import quotable_span
from .models import ABSTRACT, Part
from .page_check import PrintedSentence, Vocabulary, as_printed
from .pages import Numbering, numbering_of
from .sections import LABEL, Prose, Section, part_named, prose_of

Copy = Literal["published", "preprint", "manuscript"]

_OPENING_WORDS = 170
_MAX_SENTENCES = 20_000
# Reference marks that follow the stop, as in "stroke.¹² The". They are no part of the sentence.
_MARK_AFTER = re.compile(
    r"(?:(?<=[^\W\d]{2}\.)|(?<=[)%]\.)|(?<=\.[”\"]))(?<!Fig\.)(?<!No\.)"
    rf"(?:(?:{NOTE_MARK})(?:[,–-]? ?(?:{NOTE_MARK}))*|"
    r"\d{1,3}(?: ?[,–-] ?\d{1,3})*|(?:\[[\d,–\- ]{1,20}\])+)(?= [A-ZÄÖÜ]|$)"
)
_MARK_WITHIN = re.compile(rf"[a-z]{{3}}[,;]?(?:{NOTE_MARK})")
_PREPRINT = re.compile(
    r"(?i)\barXiv:[\w./-]+v\d+\s+\[|\b(?:bio|med|chem|psya|socar)rxiv preprint"
    r"|not (?:been )?(?:certified by )?peer[ -]review"
    r"|^preprint\b|\bpreprint submitted to|\bthis (?:is a )?preprint|ssrn\.com/abstract|under review as a"
)
_MANUSCRIPT = re.compile(
    r"(?i)\b(?:accepted|author['’]?s?) manuscript\b|\bauthors?['’]?s? (?:accepted|final) version|journal pre-proof"
    r"|uncorrected proof|\bpost-?print\b"
)
_RETRACTED = re.compile(
    r"^(?:(?:RETRACTED|WITHDRAWN)(?: ARTICLE)? ?)+(?::|$)|^Retracted(?: [Aa]rticle)?:"
    r"|^This (?:article|paper) (?:has been|was) retracted"
)


class Sentence(BaseModel):
    text: str
    start: int
    end: int
    """Its span in the reader's text of the PDF."""
    page: int
    heading: str
    part: Part | None
    """None in an abstract without labels."""
    other_work: bool
    scanned: bool
    is_excerpt: bool = False
    among_limitations: bool = False
    """Whether a heading, or a sentence before it, has announced the paper's limitations."""


class PaperSentences(BaseModel):
    sentences: list[Sentence]
    numbering: Numbering
    opening: str
    """Its first prose, which tells the subject where the record has no abstract."""
    language: str
    version: Copy
    retracted: bool
    """Whether the publisher has stamped it so."""
    warnings: list[str]
    depends_on: set[str]


class _Found(NamedTuple):
    text: str
    """As in the reader's text, from `start` on."""
    start: int
    page: int
    section: Section
    whole: str
    """The sentence of which it is a stretch, or all."""
    has_mark: bool
    among_others: bool
    """Whether the text around it is about other people's work."""
    among_limitations: bool


def extract(source: Source) -> PaperSentences:
    document = read_file(source)
    if document.source_type != "pdf":
        raise FileFault(ErrorType.UNSUPPORTED, "is not a PDF", "Download it again.", document.depends_on)
    document.blocks = [block for block in document.blocks if "annotation" not in block.locator]  # not the authors'
    prose = list(prose_of(document))
    vocabulary = Vocabulary("\n".join(map(document.of, document.blocks)))
    struck = struck_in(document)
    candidates = (one for paragraph in prose for one in _sentences(document, paragraph))
    found = [one for one in candidates if not within(struck, one.start, one.start + len(one.text))][:_MAX_SENTENCES]
    checked: list[tuple[_Found, PrintedSentence]] = []
    with closing(OpenPdf(source)) as pdf:
        numbering = numbering_of(document, pdf.page_count, pdf.page_labels())
        for number, on_page in groupby(found, lambda one: one.page):
            with pdf.printed(number - 1) as page:
                results = ((one, _check_page(" ".join(one.text.split()), page, vocabulary)) for one in on_page)
                checked += [(one, printed) for one, printed in results if printed]
    cites_by_marks = len(_MARK_AFTER.findall(document.text)) + sum(
        bool(_MARK_WITHIN.search(printed.text)) for _, printed in checked
    ) > sum(cues.cites(document.of(paragraph.block)) for paragraph in prose)
    front = [document.of(block) for block in document.blocks if _is_front(block)]
    return PaperSentences(
        sentences=[_describe(one, printed, cites_by_marks) for one, printed in _in_main_type(checked)],
        numbering=numbering,
        opening=" ".join(" ".join(document.of(one.block) for one in prose[:8]).split()[:_OPENING_WORDS]),
        language=document.language,
        version=_version(front),
        retracted=any(map(_RETRACTED.search, front)),
        warnings=document.warnings,
        depends_on=document.depends_on,
    )


def _is_front(block: Block) -> bool:
    return block.locator["page"] <= 2 and block.kind is not Kind.REFERENCE


def _version(front: list[str]) -> Copy:
    """By the stamps and notes on its first pages. Long paragraphs are its text, which may speak of preprints."""
    notes = [text for text in front if len(text) < 400]
    if any(map(_PREPRINT.search, notes)):
        return "preprint"
    return "manuscript" if any(map(_MANUSCRIPT.search, notes)) else "published"


def _sentences(document: Document, prose: Prose) -> Iterator[_Found]:
    block, section = prose.block, prose.section
    text = document.of(block)
    if cues.is_testimony(text):
        return
    unmarked = _MARK_AFTER.sub(lambda mark: " " * len(mark[0]), text)
    others_until, among_limitations = -1, cues.names_limitations(section.heading)
    spans = sentence_spans(unmarked)
    background = _background_length([text[start:end] for start, end in spans]) if section.part is None else 0
    for index, (start, end) in enumerate(spans):
        if cues.introduces_other_work(text[start:end]) and section.heading != ABSTRACT:
            others_until = index + 2
        elif cues.is_own(text[start:end]):
            others_until = -1
        follows_opening = among_limitations
        among_limitations |= section.part in ("discussion", "conclusion") and cues.opens_limitations(text[start:end])
        if label := LABEL.match(unmarked, start):
            if section.heading == ABSTRACT:
                section = section._replace(part=part_named(label[1]) if label[1].lower() != "abstract" else None)
            start = min(label.end(), end)
            follows_opening = among_limitations = cues.names_limitations(label[1])
        elif index == 0 and not prose.starts_whole:
            continue
        is_quoted = text.count("“", 0, start) > text.count("”", 0, start) + text.count("„", 0, start)
        if not is_quoted and (span := quotable_span(whole := text[start:end])):
            yield _Found(
                text=whole[slice(*span)],
                start=block.start + start + span[0],
                page=block.locator["page"],
                section=section._replace(part="intro") if index < background and not section.part else section,
                whole=whole,
                has_mark=bool(_MARK_AFTER.match(text, end)),
                among_others=section.reviews or index <= others_until,
                among_limitations=follows_opening,
            )


def _background_length(abstract: list[str]) -> int:
    """An abstract sets the scene until it speaks of its own work. If it does so only late, it is in the passive."""
    first = next((index for index, sentence in enumerate(abstract) if cues.is_own(sentence)), 0)
    return first if 2 * first <= len(abstract) else 0


def _check_page(sentence: str, page: PrintedPage | None, vocabulary: Vocabulary) -> PrintedSentence | None:
    if page is None:
        return None
    if not page.text.strip():  # we read it by OCR ourselves
        return PrintedSentence(0, sentence, 0, True) if vocabulary.confirms(sentence) else None
    printed = as_printed(sentence, page, vocabulary)
    return printed if printed and (not printed.start or cues.stands_alone(sentence[printed.start :])) else None


def _in_main_type(checked: list[tuple[_Found, PrintedSentence]]) -> list[tuple[_Found, PrintedSentence]]:
    """Smaller type is a footnote's, a legend's or a block quotation's, though an abstract has it too."""
    sizes = [printed.size for _, printed in checked if not printed.scanned]
    usual = median(sizes) if sizes else 0
    return [
        (one, printed)
        for one, printed in checked
        if printed.scanned or printed.size >= (0.75 if one.section.heading == ABSTRACT else 0.93) * usual
    ]


def _describe(found: _Found, printed: PrintedSentence, cites_by_marks: bool) -> Sentence:
    section, text = found.section, printed.text
    has_mark = cites_by_marks and (found.has_mark or bool(_MARK_WITHIN.search(found.whole)))
    signs = [sign.start() for sign in re.finditer(r"\S", found.text)]
    return Sentence(
        text=text,
        start=found.start + signs[-len(text.replace(" ", ""))],  # after any heading that is run in
        end=found.start + len(found.text),
        page=found.page,
        heading=section.heading,
        part=section.part,
        other_work=cues.reports_other_work(found.whole, found.among_others, has_mark),
        scanned=printed.scanned,
        is_excerpt=found.text != found.whole,
        among_limitations=found.among_limitations,
    )

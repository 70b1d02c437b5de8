"""The worker's half of the table: a paper's text, and those of its sentences that may speak of the study itself."""

import re
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby

from ...core.source import Source
from ...formats.layout.marks import NOTE_MARK, ends_sentence
from ...formats.pdf.engine import OpenPdf
from ...formats.pdf.printed import PrintedPage
from ...formats.readers import read_file
from ...text.document import Block, Document, Kind
from ...text.language import detect_language
from ...text.sentences import Span, sentence_spans
from ...text.struck import struck_in, within
from ..common.sanitising import sanitised
from ..quotes import cues
from ..quotes.models import ABSTRACT
from ..quotes.sections import LABEL, Section, part_named, prose_of
from .models import PaperText, Part, Sentence

MIN_WORDS, MAX_WORDS = 4, 90
MAX_SENTENCES = 4000
MAX_DECLARATION_PARAGRAPHS = 3

_DECLARATION = re.compile(
    r"(?i)(?:acknowledge?ments?|funding(?: (?:sources?|information|statement))?|financial (?:support|disclosure)"
    r"|(?:declaration of )?(?:competing|conflicts? of) interests?(?: statement)?|disclosures?"
    r"|ethics (?:approval|statement)[\w ]{0,30}|(?:data|code) availability(?: statement)?"
    r"|availability of data[\w ]{0,20}|danksagung(?:en)?|förderung|finanzierung|interessenkonflikte?)\s*(?:[:.]\s*|$)"
)
_FUNDING_NOTE = re.compile(
    r"(?i)\W{0,3}(?:this|the) (?:work|study|research|project) (?:was|is|has been) (?:\w+ ){0,2}"
    r"(?:supported|funded|financed)\b"
)
# As in "stroke.12 The", where a raised reference number has been set like any other.
_NUMBER_AFTER_STOP = re.compile(r"(?<=[^\W\d]{2}\.)(?<!Fig\.)(?<!No\.)\d{1,3}(?: ?[,–-] ?\d{1,3})*(?= [A-ZÄÖÜ]|$)")
_SIGNPOST = re.compile(
    r"(?i)\b(?:this|next|following) (?:sub)?section\b|^(?:the \w+ part|table|fig(?:ure)?\.?|section) [\w.]* ?"
    r"(?:describ|provid|summari|illustrat|present|list)|\bin diesem (?:abschnitt|kapitel)\b|:$"
)
_LAST_MARK = re.compile(rf"(?<=\.)(?:{NOTE_MARK})+$")


def from_abstract(abstract: str, language: str) -> PaperText:
    sentences = list(_sentences(abstract, (0, len(abstract)), Section(ABSTRACT, None), "abstract"))
    language = detect_language(abstract, language)
    return PaperText(text=abstract, language=language, sentences=sentences, citable=[(0, len(abstract), None)])


def from_pdf(source: Source) -> PaperText:
    document = read_file(source)
    document.blocks = [block for block in document.blocks if "annotation" not in block.locator]  # not the authors'
    found = {one.start: one for one in (*_in_prose(document), *_in_declarations(document))}
    struck = struck_in(document)
    in_force = [one for _, one in sorted(found.items()) if not within(struck, one.start, one.end)][:MAX_SENTENCES]
    sentences, scanned = [], []
    with closing(OpenPdf(source)) as pdf:
        for number, on_page in groupby(in_force, lambda one: document.block_at(one.start).locator["page"]):
            with pdf.printed(number - 1) as page:
                if page is None:
                    continue
                is_ours = not page.text.strip()  # we have read it by OCR ourselves
                shown = [one for one in on_page if is_ours or _is_shown(document.text[one.start : one.end], page)]
                sentences += shown
                if is_ours or page.drawn.is_unpainted(len(page.text) // 2):
                    scanned.append(number)
    own = (block for block in document.blocks if block.kind not in (Kind.REFERENCE, Kind.RUNNING_HEAD))
    return PaperText(
        text=document.text,
        language=document.language,
        sentences=sentences,
        citable=[(block.start, block.end, block.locator["page"]) for block in own],
        scanned=scanned,
        depends_on=document.depends_on,
    )


def _is_shown(sentence: str, page: PrintedPage) -> bool:
    """In one stretch, so that no legend has got into it, and not in white."""
    places = [place for place in page.find(sentence) or () if place is not None]
    return bool(places) and not any(map(page.drawn.is_white, places[::10]))


def _in_prose(document: Document) -> Iterator[Sentence]:
    for prose in prose_of(document):
        block, section = prose.block, prose.section
        if not cues.is_testimony(document.of(block)):
            part = "abstract" if section.heading == ABSTRACT else section.part or "intro"
            found = _sentences(document.text, block[:2], section, part)
            yield from (one for one in found if prose.starts_whole or one.start != block.start)


def _in_declarations(document: Document) -> Iterator[Sentence]:
    """Who paid and who approved is told after the text, or in a note on the first page."""
    heading, left = "", 0
    for block in document.blocks:
        text, start = document.of(block), block.start
        if named := _DECLARATION.match(text):
            heading, left, start = named[0].strip(" :.\n").capitalize(), MAX_DECLARATION_PARAGRAPHS, start + named.end()
        elif _is_heading(block, text):
            left = 0
        if block.kind is Kind.PARAGRAPH and start < block.end and (left or _FUNDING_NOTE.match(text)):
            section = Section(heading if left else "Funding", None)
            yield from _sentences(document.text, (start, block.end), section, "declarations")
            left = max(left - 1, 0)


def _is_heading(block: Block, text: str) -> bool:
    return block.kind in (Kind.HEADING, Kind.REFERENCE) or (block.kind is Kind.PARAGRAPH and text.count(" ") < 3)


def _sentences(text: str, paragraph: Span, section: Section, part: Part) -> Iterator[Sentence]:
    """Those that are whole, and not about other people's work."""
    offset, own = paragraph[0], text[slice(*paragraph)]
    unmarked = _NUMBER_AFTER_STOP.sub(lambda mark: " " * len(mark[0]), own)
    heading, label, others_until = section.heading, section.part if part == "abstract" else None, -1
    announced = False
    for index, (start, end) in enumerate(sentence_spans(unmarked)):
        if named := LABEL.match(unmarked, start):
            start = min(named.end(), end)
            if named[1].lower() != "abstract":
                heading = f"{ABSTRACT}: {named[1].capitalize()}" if part == "abstract" else heading
                label = part_named(named[1]) if part == "abstract" else None
        end -= len(mark[0]) if (mark := _LAST_MARK.search(own, start, end)) else 0
        sentence = " ".join(own[start:end].split())
        if part not in ("abstract", "declarations") and cues.introduces_other_work(sentence):
            others_until = index + 2
        elif cues.is_own(sentence):
            others_until = -1
        if _is_whole(sentence, part) and not _is_about_others(sentence, part, section.reviews or index <= others_until):
            place = {"heading": heading, "part": part, "label": label, "among_limitations": announced}
            yield Sentence(start=offset + start, end=offset + end, **place)
        announced |= part in ("discussion", "conclusion") and cues.opens_limitations(sentence)


def _is_whole(sentence: str, part: Part) -> bool:
    words = sentence.split()
    if not MIN_WORDS <= len(words) <= MAX_WORDS or _SIGNPOST.search(sentence) or sanitised(sentence) != sentence:
        return False
    opens = words[0][0].isalnum() and not words[0].islower() and not re.match(NOTE_MARK, sentence)
    return opens and (part == "declarations" or ends_sentence(sentence))


def _is_about_others(sentence: str, part: Part, among_others: bool) -> bool:
    """Among the methods, a source is cited for a tool or a data set. Elsewhere it is cited for the statement."""
    if cues.is_own(sentence):
        return False
    return among_others or (part in ("intro", "discussion", "conclusion") and cues.cites(sentence))

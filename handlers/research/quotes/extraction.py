"""Builds `quotes.json` from a run's PDFs."""

import json
from dataclasses import dataclass, field

from ..common.models import RankedPaper
from ..common.sanitising import has_injection, sanitised
from ..runs.run import Run
from .attribution import attribute_pdfs
from .given import GivenQuotes
from .ids import QUOTE_IDS, QuoteIds
from .models import Mark, PaperOutcome, Part, Quote, Quotes, Statement
from .pages import cited_page
from .relevance import MIN_SUBJECT, Relevance
from .scoring import ScoredSentence, score
from .selection import choose
from .sentence_cache import SentenceCache
from .sentences import PaperSentences
from .verdicts import Verdicts
from .verification import Verifier

_MARK_IN = "Mark it `in` to have it quoted."
_PARTS: dict[Statement, Part] = {"finding": "results", "method": "methods", "limitation": "discussion"}
"""In an abstract without labels."""


@dataclass
class _Pdf:
    outcome: PaperOutcome
    record: RankedPaper
    is_preprint: bool
    paper: PaperSentences | None = None
    sentences: list[ScoredSentence] = field(default_factory=list)


def extract_quotes(run: Run) -> Quotes:
    cache = SentenceCache(run)
    attributed, reasons = attribute_pdfs(run, cache.digests)
    pdfs = [
        _Pdf(PaperOutcome(source_id=record.source_id, filename=name, status="read"), record, is_preprint)
        for name, record, is_preprint in attributed
    ]
    if pdfs:
        relevance = Relevance(run)
        for pdf in pdfs:
            run.check()
            _read(run, pdf, cache, relevance)
    cache.prune()
    quotes = _chosen(run, pdfs, cache)
    for pdf in pdfs:
        run.note(f"{pdf.outcome.filename}: {pdf.outcome.reason or f'{pdf.outcome.quotes} quotes'}")
    if pdfs and not quotes:
        run.warn("No quote was found. outputs/search_report.md gives the reason for each paper.")
    unused = [
        PaperOutcome(source_id=None, filename=name, status="left_out", reason=why) for name, why in reasons.items()
    ]
    return Quotes(
        quotes=quotes,
        total_papers_processed=sum(pdf.paper is not None for pdf in pdfs),
        total_quotes_extracted=len(quotes),
        papers=[pdf.outcome for pdf in pdfs] + unused,
    )


def _read(run: Run, pdf: _Pdf, cache: SentenceCache, relevance: Relevance) -> None:
    outcome, record = pdf.outcome, pdf.record
    if reason := _exclusion(record):
        outcome.status, outcome.reason = "left_out", reason
        return
    entry = cache.entry(outcome.filename)
    if not (paper := entry.paper):
        outcome.status, outcome.reason = "unreadable", f"It {entry.fault}"
        run.report(f"downloads/{outcome.filename} gave no quotes: it {entry.fault}")
        return
    pdf.paper = paper
    for warning in paper.warnings:
        run.warn(f"downloads/{outcome.filename}: {warning}")
    if paper.retracted:
        outcome.status, outcome.reason = "left_out", "The PDF is stamped as retracted."
        run.warn(f"downloads/{outcome.filename} ({record.source_id}) is stamped as retracted, and is not quoted.")
        return
    subject, related = relevance.of(record.title, paper, cache.path_of(outcome.filename))
    is_wanted = record.decision in ("in", "maybe")
    if paper.sentences and subject < MIN_SUBJECT and not is_wanted:
        outcome.status, outcome.reason = "left_out", f"Its text is off the subject. {_MARK_IN}"
        return
    usable = []
    for one in related:
        if sanitised(one.sentence.text) != one.sentence.text:  # the gate would alter its words
            run.note(f"{outcome.filename}: left out as markup or an order to a model: {json.dumps(one.sentence.text)}")
        elif len(one.sentence.text.split()) <= run.config.max_quote_words:
            usable.append(one)
    verdicts = Verdicts(run, cache.digests[outcome.filename])
    pdf.sentences = score(run, usable, paper.language, subject, is_wanted, verdicts)
    verdicts.keep()


def _exclusion(record: RankedPaper) -> str | None:
    if record.retracted:
        return "The paper is retracted."
    if record.decision == "out":
        return "You marked it `out`."
    return f"It was left out: {record.excluded}. {_MARK_IN}" if record.excluded and record.decision != "in" else None


def _chosen(run: Run, pdfs: list[_Pdf], cache: SentenceCache) -> list[Quote]:
    known, wanted = QuoteIds(run.recall(QUOTE_IDS, {})), run.config.search_parameters.target_quotes
    quotes, verifier, given = [], Verifier(run), GivenQuotes(run, known)
    choice = choose([pdf.sentences for pdf in pdfs], wanted, [_kept(run, pdf, given, verifier) for pdf in pdfs])
    for pdf, sentences in zip(pdfs, choice, strict=True):
        name = pdf.outcome.filename
        failed = verifier.failures(name, [one.sentence for one in sentences])
        for one in failed:
            run.warn(f"downloads/{name}: left out, as it was not found again on PDF page {one.page}: “{one.text}”")
            run.file(cache.path_of(name)).unlink(missing_ok=True)  # so that the next build reads it again
        verified = [_quote(pdf, one) for one in sentences if one.sentence not in failed]
        quotes += verified
        pdf.outcome.quotes = len(verified)
        if failed and not verified:
            pdf.outcome.reason = "Its quotes were not found again in the file as it is now."
        elif not sentences and not pdf.outcome.reason:
            pdf.outcome.reason = _why_none(pdf, wanted is not None and sum(map(len, choice)) >= wanted)
    known.assign(quotes)
    run.remember(QUOTE_IDS, known.known)
    given.add(quotes)
    return quotes


def _kept(run: Run, pdf: _Pdf, given: GivenQuotes, verifier: Verifier) -> list[ScoredSentence]:
    """The quotes that it gave before, and whose words it still has."""
    if not pdf.paper or pdf.outcome.status != "read":
        return []
    name, kept = pdf.outcome.filename, given.of(pdf.record.source_id, pdf.sentences, pdf.paper.sentences)
    gone = verifier.failures(name, [one.sentence for one in kept.values() if not one.sentence.end])
    for quote_id, one in kept.items():
        if one.sentence in gone and quote_id in given.last:
            run.warn(
                f"downloads/{name} no longer has {quote_id} on PDF page {one.sentence.page}: “{one.sentence.text}”"
            )
    return [one for one in kept.values() if one.sentence not in gone]


def _why_none(pdf: _Pdf, is_full: bool) -> str:
    if pdf.sentences:
        return "The number of quotes wanted was reached." if is_full else "Its best sentences repeat other quotes."
    if pdf.paper and pdf.paper.sentences:
        return "No short sentence in it both stands on its own and bears on the question."
    return "No sentence in it both stands on its own and could be verified against its page."


def _quote(pdf: _Pdf, one: ScoredSentence) -> Quote:
    record, sentence, paper = pdf.record, one.sentence, pdf.paper
    assert paper
    version = "preprint" if pdf.is_preprint and paper.version == "published" else paper.version
    page = cited_page(sentence.page, paper.numbering, record.pages, version == "published")
    marks: dict[Mark, bool] = {
        "other_work": sentence.other_work,
        "excerpt": sentence.is_excerpt,
        "preprint": version == "preprint",
        "manuscript": version == "manuscript",
        "other_pagination": page.differs,
        "ocr": sentence.scanned,
    }
    is_number = page.label.isascii() and page.label.isdecimal()
    quote = Quote(
        source_id=record.source_id,
        doi=record.doi,
        paper_title=record.title,
        authors=record.authors,
        year=record.year,
        page=int(page.label) if is_number else sentence.page,
        page_label=None if is_number else page.label,
        page_basis=page.basis,
        pdf_page=sentence.page,
        filename=pdf.outcome.filename,
        quote_text=sentence.text,
        context=sentence.part or _PARTS.get(one.statement, "intro"),
        section=None if has_injection(sentence.heading) else sentence.heading,
        statement=one.statement,
        relevance_score=one.relevance,
        keywords_matched=one.keywords,
        marks=[mark for mark, holds in marks.items() if holds],
    )
    quote.seal = quote.checksum()
    return quote

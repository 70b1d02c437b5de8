"""Builds `quotes.json` from a run's PDFs."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from ...products import fingerprint_of
from ..layout import DOWNLOADS
from ..models import Download, RankedPaper
from ..pdfs.matching import Matcher, certainty, facts_of
from ..records.drafting import is_retracted
from ..run import Run
from ..sanitising import has_injection
from . import ids
from .choosing import choose
from .harvest import Harvest
from .ids import QuoteIds
from .models import Mark, PaperOutcome, Quote, Quotes
from .pages import cited_page
from .shelf import Shelf
from .weighing import LEAST_SUBJECT, Scale, Weighed

_GIVEN = "quotes_given"
_MARK_IN = "Mark it `in` in screening.csv to have it quoted."


@dataclass
class _Pdf:
    outcome: PaperOutcome
    record: RankedPaper
    is_preprint: bool
    paper: Harvest | None = None
    sentences: list[Weighed] = field(default_factory=list)


def extract_quotes(run: Run) -> Quotes:
    shelf = Shelf(run)
    pdfs, strays = _pdfs(run, shelf.digests)
    scale = Scale(run.stores, run.config, run.check) if pdfs else None
    for pdf in pdfs:
        run.check()
        assert scale
        _read(run, pdf, shelf, scale)
    shelf.tidy()
    quotes = _chosen(run, pdfs)
    for pdf in pdfs:
        run.note(f"{pdf.outcome.filename}: {pdf.outcome.reason or f'{pdf.outcome.quotes} quotes'}")
    if pdfs and not quotes:
        run.warn("No quote was found. outputs/search_report.md gives the reason for each paper.")
    return Quotes(
        quotes=quotes,
        total_papers_processed=sum(pdf.paper is not None for pdf in pdfs),
        total_quotes_extracted=len(quotes),
        papers=[pdf.outcome for pdf in pdfs] + strays,
    )


def _pdfs(run: Run, present: dict[str, str]) -> tuple[list[_Pdf], list[PaperOutcome]]:
    """One PDF for each record that has any, best first, and the PDFs that belong to none."""
    ranked, downloads = run.ranked(), run.load(DOWNLOADS)
    listed = {one.filename: one for one in downloads.downloads if one.status == "success"} if downloads else {}
    found: dict[str, _Pdf] = {}
    strays = []
    records = {name: _listed_record(listed[name], ranked) for name in present if name in listed}
    reasons = {name: f"It {reason}" for name, reason in downloads.unmatched.items()} if downloads else {}
    if unplaced := [name for name in present if not records.get(name) and name not in reasons]:
        records |= _own_records(run, present, unplaced, ranked, reasons)
    if run.is_theirs(DOWNLOADS.path):
        _warn_of_mix_ups(run, present, records, ranked)
    for name in sorted(listed.keys() - present.keys(), key=str):
        run.report(f"downloads.json names {name}, which is not in downloads/. Put it there to have it quoted.")
    # Of two copies, the published one has the pages to cite.
    for name in sorted(present, key=lambda name: (name not in listed, name in listed and listed[name].preprint_copy)):
        download, record = listed.get(name), records.get(name)
        if record is None or record.source_id in found:
            reason = f"It is a second copy of {record.source_id}." if record else reasons[name]
            strays.append(PaperOutcome(source_id=None, filename=name, status="left_out", reason=reason))
            continue
        outcome = PaperOutcome(source_id=record.source_id, filename=name, status="read")
        is_preprint = record.kind == "preprint" or bool(download and download.preprint_copy)
        found[record.source_id] = _Pdf(outcome, record, is_preprint)
    return sorted(found.values(), key=lambda pdf: pdf.record.rank), strays


def _listed_record(download: Download, ranked: list[RankedPaper]) -> RankedPaper | None:
    for key in ("doi", "source_id", "filename"):  # another program may number its papers otherwise
        value = getattr(download, key)
        if value and (record := next((paper for paper in ranked if getattr(paper, key) == value), None)):
            return record
    return None


def _warn_of_mix_ups(
    run: Run, present: dict[str, str], records: Mapping[str, RankedPaper | None], ranked: list[RankedPaper]
) -> None:
    """The list is obeyed all the same, since editing it is how a user corrects a match of ours."""
    matcher = Matcher(ranked)
    for name, facts in facts_of(run, present).items():
        if isinstance(facts, str) or not (record := records.get(name)) or certainty(facts, record):
            continue
        if (number := matcher.match(facts)) is not None:
            run.warn(
                f"downloads.json gives {name} to {record.source_id}, but its title or DOI is that of "
                f"{ranked[number].source_id}. Check this before you cite its quotes."
            )


def _own_records(
    run: Run, present: dict[str, str], names: list[str], ranked: list[RankedPaper], reasons: dict[str, str]
) -> dict[str, RankedPaper]:
    """By their titles and DOIs, for PDFs that another program's downloads.json does not place."""
    records, matcher, facts = {}, Matcher(ranked), facts_of(run, present)
    for name in names:
        if isinstance(said := facts[name], str):
            reasons[name] = f"It {said}"
            run.report(f"downloads/{name} gave no quotes: it {said}")
        elif (number := matcher.match(said)) is None:
            reasons[name] = "It belongs to no record of the ranking."
        else:
            records[name] = ranked[number]
    return records


def _read(run: Run, pdf: _Pdf, shelf: Shelf, scale: Scale) -> None:
    outcome, record = pdf.outcome, pdf.record
    if reason := _exclusion(record):
        outcome.status, outcome.reason = "left_out", reason
        return
    entry = shelf.entry(outcome.filename)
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
    close = shelf.closeness(outcome.filename, entry, record.title, scale)
    if paper.sentences and close.paper < LEAST_SUBJECT and record.decision != "in":
        outcome.status, outcome.reason = "left_out", f"Its text is off the subject. {_MARK_IN}"
        return
    for one in scale.weigh(paper, close):
        if has_injection(one.sentence.text):
            run.note(f"{outcome.filename}: left out as an order to a model: {json.dumps(one.sentence.text)}")
        elif len(one.sentence.text.split()) <= run.config.most_quote_words:
            pdf.sentences.append(one)


def _exclusion(record: RankedPaper) -> str | None:
    if record.retracted or is_retracted(record.title, record.publication_types):
        return "The paper is retracted."
    if record.decision == "out":
        return "You marked it `out`."
    return f"It was left out: {record.excluded}. {_MARK_IN}" if record.excluded and record.decision != "in" else None


def _chosen(run: Run, pdfs: list[_Pdf]) -> list[Quote]:
    known, config = QuoteIds(run.recall(ids.MEMORY, {})), run.config
    wanted = config.search_parameters.target_quotes
    purpose = fingerprint_of([config.research_question, wanted, config.most_quote_words])
    given = set(run.recall(_GIVEN, {}).get(purpose, ()))
    choice = choose(
        [pdf.sentences for pdf in pdfs],
        wanted,
        lambda index, one: known.of(pdfs[index].record.source_id, one.sentence.text) in given,
    )
    quotes = []
    for pdf, sentences in zip(pdfs, choice, strict=True):
        quotes += [_quote(pdf, one) for one in sentences]
        pdf.outcome.quotes = len(sentences)
        if not sentences and not pdf.outcome.reason:
            pdf.outcome.reason = _why_none(pdf, wanted is not None and sum(map(len, choice)) >= wanted)
    known.assign(quotes)
    run.remember(ids.MEMORY, known.known)
    run.remember(_GIVEN, {purpose: sorted(given | {quote.quote_id for quote in quotes})})
    return quotes


def _why_none(pdf: _Pdf, is_full: bool) -> str:
    if pdf.sentences:
        return "The number of quotes wanted was reached." if is_full else "Its best sentences repeat other quotes."
    if pdf.paper and pdf.paper.sentences:
        return "No short sentence in it both stands on its own and bears on the question."
    return "No sentence in it both stands on its own and could be verified against its page."


def _quote(pdf: _Pdf, one: Weighed) -> Quote:
    record, sentence, paper = pdf.record, one.sentence, pdf.paper
    assert paper
    version = "preprint" if pdf.is_preprint and paper.version == "published" else paper.version
    page = cited_page(sentence.page, paper.numbering, record.pages, version == "published")
    marks: dict[Mark, bool] = {
        "other_work": sentence.other_work,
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
        context=sentence.part,
        section=None if has_injection(sentence.heading) else sentence.heading,
        statement=sentence.statement,
        relevance_score=one.relevance,
        keywords_matched=one.keywords,
        marks=[mark for mark, holds in marks.items() if holds],
    )
    quote.seal = quote.checksum()
    return quote

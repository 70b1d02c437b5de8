"""Which paper each PDF in downloads/ is quoted as."""

from functools import cached_property
from typing import NamedTuple

from ..common.models import FROM_PDF, Download, RankedPaper
from ..pdfs.facts import PdfFacts
from ..pdfs.inventory import attached_pdfs
from ..pdfs.matching import Matcher, certainty, dois_differ, facts_of, is_about_another, shows_title
from ..ranking.selection import marked_ranking
from ..runs.layout import DOWNLOADS, pdf_path
from ..runs.run import Run

_OVERRIDE = 'If the list is right, add `"confirmed": true` to that entry.'


class AttributedPdf(NamedTuple):
    filename: str
    record: RankedPaper
    is_preprint: bool


def attribute_pdfs(run: Run, present: dict[str, str]) -> tuple[list[AttributedPdf], dict[str, str]]:
    """One PDF for each record that has any, best first. Then, by their names, why the others are not used."""
    ranked, downloads = marked_ranking(run), run.load(DOWNLOADS)
    entries = downloads.with_papers(ranked) if downloads else []
    listed = {entry.filename: (entry, paper) for entry, paper in entries if entry.status == "success"}
    for name in sorted(listed.keys() - present.keys(), key=str):
        run.report(f"downloads.json names {name}, which is not in downloads/. Put it there to have it quoted.")
    preprints = {name for name, (entry, _) in listed.items() if entry.preprint_copy}
    # Once our list is edited it is no longer brought up to date, and a PDF that it calls unmatched may have a record.
    unmatched = downloads.unmatched if downloads and not run.is_theirs(DOWNLOADS.path) else {}
    attributor, attributed, unused = _Attributor(run, present, ranked), {}, {}
    by_id = {paper.source_id: paper for paper in ranked}
    attached = {name: by_id[source_id] for name, source_id in attached_pdfs(run).items() if source_id in by_id}
    # Of two copies, the published one has the pages to cite.
    for name in sorted(present, key=lambda name: (name not in attached, name not in listed, name in preprints)):
        entry, paper = listed.get(name, (None, None))
        if name in attached:
            record = attached[name]
        elif entry and paper:
            record = attributor.listed(name, entry, paper)
        else:
            record = f"It {unmatched[name]}" if name in unmatched else attributor.unlisted(name)
        if isinstance(record, str):
            unused[name] = record
        elif record.source_id in attributed:
            unused[name] = f"It is a second copy of {record.source_id}."
        else:
            attributed[record.source_id] = AttributedPdf(name, record, record.kind == "preprint" or name in preprints)
    return sorted(attributed.values(), key=lambda pdf: pdf.record.rank), unused


class _Attributor:
    """Goes by a PDF's own title and DOI. Each method gives its record, or the reason why it has none."""

    def __init__(self, run: Run, present: dict[str, str], ranked: list[RankedPaper]) -> None:
        self._run, self._present, self._ranked = run, present, ranked

    @cached_property
    def _facts(self) -> dict[str, PdfFacts | str]:
        return facts_of(self._run, self._present)

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self._ranked)

    def _own_record(self, facts: PdfFacts) -> RankedPaper | None:
        return None if (number := self._matcher.match(facts)) is None else self._ranked[number]

    def unlisted(self, name: str) -> RankedPaper | str:
        if isinstance(facts := self._facts[name], str):
            self._run.report(f"{pdf_path(name)} gave no quotes: it {facts}")
            return f"It {facts}"
        return self._own_record(facts) or "It belongs to no record of the ranking."

    def listed(self, name: str, entry: Download, paper: RankedPaper) -> RankedPaper | str:
        """Someone else's list holds unless the PDF contradicts it: no words may be cited from the wrong paper."""
        if entry.confirmed or not self._run.is_theirs(DOWNLOADS.path):
            return paper
        if isinstance(facts := self._facts[name], str) or certainty(facts, paper):
            return paper
        claim = f"downloads.json gives {name} to {paper.source_id}"
        # A record that was made from this very file, for want of a match, is no evidence against the list.
        if (own := self._own_record(facts)) and own.source_db != FROM_PDF:
            self._run.warn(f"{claim}, but by its title or DOI it is {own.source_id}, and is cited so. {_OVERRIDE}")
            return own
        # An author's name proves nothing here: people write many papers, and "Li" is in any page's letters.
        doubts = []
        if is_about_another(facts.title) and not is_about_another(paper.title):  # which prints the paper's title
            doubts.append("is that of a correction, comment or supplement")
        elif not shows_title(facts, paper):
            doubts.append("lacks that title")
        if dois_differ(facts.doi, paper.doi):
            doubts.append(f"has the DOI {facts.doi}")
        claim += f", but its first page {' and '.join(doubts)}"
        if len(doubts) > 1:
            self._run.warn(reason := f"{claim}, so it is not quoted. {_OVERRIDE}")
            return reason
        if doubts:
            self._run.warn(f"{claim}. Check this before you cite its quotes. {_OVERRIDE}")
        return paper

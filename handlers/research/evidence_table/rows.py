"""The papers that have a row, and the text from which each row is filled."""

import hashlib
from typing import NamedTuple

from ..common.models import RankedPaper
from ..quotes.models import QUOTES
from ..ranking.selection import wanted, with_present_marks
from ..references.names import is_cut_short, parse_names
from ..runs.folder import RunFolder
from ..runs.layout import DOWNLOADS


class RowSource(NamedTuple):
    record: RankedPaper
    filename: str | None
    """Its PDF, by its path from downloads/."""
    digest: str | None
    is_preprint: bool

    @property
    def abstract_digest(self) -> str | None:
        return hashlib.sha256(self.record.abstract.encode()).hexdigest() if self.record.abstract else None

    @property
    def study(self) -> str:
        """As a review names it in a table: "Quill et al. (2021)"."""
        record = self.record
        names = [name.surname for name in parse_names(record.authors)]
        who = f"{names[0]} et al." if names and (len(names) > 2 or is_cut_short(record.authors)) else " & ".join(names)
        return f"{who or record.source_id} ({record.year or 'n.d.'})"


def row_sources(run: RunFolder) -> list[RowSource]:
    """The papers of the bibliography. They go by author, so that no mark moves a row."""
    ranked, quotes, downloads = with_present_marks(run), run.load(QUOTES), run.load(DOWNLOADS)
    listed = [(entry, paper) for entry, paper in (downloads.with_papers(ranked) if downloads else ()) if paper]
    # Another program's list may give a PDF to the wrong paper, and only phase 5 finds that out.
    is_checked = not run.is_theirs(DOWNLOADS.path)
    names = {paper.source_id: entry.filename for entry, paper in listed if is_checked or entry.confirmed}
    if quotes and not run.is_theirs(QUOTES.path):
        names |= {outcome.source_id: outcome.filename for outcome in quotes.papers if outcome.source_id}
    preprints, pdfs = {entry.filename for entry, _ in listed if entry.preprint_copy}, run.pdfs()
    cited = {paper.source_id for paper in wanted(ranked, run.effective_config())}
    cited |= {quote.source_id for quote in (quotes.quotes if quotes else ())}
    sources = [
        RowSource(paper, name if name in pdfs else None, pdfs.get(name), paper.kind == "preprint" or name in preprints)
        for paper in ranked
        if paper.source_id in cited and not paper.retracted and paper.decision != "out"
        for name in [names.get(paper.source_id) or ""]
    ]
    return sorted(sources, key=lambda source: (source.study.casefold(), source.record.source_id))

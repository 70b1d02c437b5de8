"""What phase 6 reads from the earlier phases."""

from ..common.models import FROM_CITATIONS, FROM_PDF
from ..papers.naming import find_named
from ..quotes.models import QUOTES, Quotes
from ..ranking.selection import marked_ranking
from ..runs.layout import CANDIDATES, DATABASES, DOWNLOADS, SEARCH_STRINGS
from ..runs.run import Run
from ..screening.agreement import agreements, conflicts
from ..screening.marks import votes_of
from ..screening.progress import progress_of
from ..search.updates import earlier, new_papers


class Inputs:
    def __init__(self, run: Run) -> None:
        self.config, self.ranked = run.config, marked_ranking(run)
        self.databases, self.strings = run.load(DATABASES), run.load(SEARCH_STRINGS)
        self.candidates, self.downloads = run.load(CANDIDATES), run.load(DOWNLOADS)
        self.searches = self.candidates.searches if self.candidates else []
        self.quotes = run.load(QUOTES) or Quotes(quotes=[])
        marks = {paper.source_id: paper.mark for paper in self.ranked if paper.mark}
        self.progress, votes = progress_of(run, self.ranked, marks, run.config), votes_of(run, marks)
        self.agreements, self.conflicts = list(agreements(votes)), list(conflicts(votes, marks))
        # A paper that is here only because the user dropped its PDF, or by snowballing, is one that the search missed.
        searched = [paper for paper in self.ranked if paper.source_db not in (FROM_PDF, FROM_CITATIONS)]
        self.key_checks = {one.named: one for one in self.candidates.key_papers} if self.candidates else {}
        titles = {name: check.doi or check.title for name, check in self.key_checks.items() if check.found_in}
        self.key_papers = {
            name: find_named(titles.get(name) or name, searched) for name in run.config.metadata.seminal_papers
        }
        """For each that the user named, the record under which the search found it."""
        self.search_dates, self.new_papers = earlier(run).dates, new_papers(run, self.ranked)

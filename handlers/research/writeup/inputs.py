"""What phase 6 reads from the earlier phases."""

from ..common.models import FROM_PDF
from ..quotes.models import QUOTES, Quotes
from ..ranking.selection import marked_ranking
from ..runs.layout import CANDIDATES, DATABASES, DOWNLOADS, SEARCH_STRINGS
from ..runs.run import Run
from .key_papers import find_key_paper


class Inputs:
    def __init__(self, run: Run) -> None:
        self.config, self.ranked = run.config, marked_ranking(run)
        self.databases, self.strings = run.load(DATABASES), run.load(SEARCH_STRINGS)
        self.candidates, self.downloads = run.load(CANDIDATES), run.load(DOWNLOADS)
        self.searches = self.candidates.searches if self.candidates else []
        self.quotes = run.load(QUOTES) or Quotes(quotes=[])
        # A paper that is here only because the user dropped its PDF is one that the search missed.
        searched = [paper for paper in self.ranked if paper.source_db != FROM_PDF]
        self.key_papers = {name: find_key_paper(name, searched) for name in run.config.metadata.seminal_papers}
        """For each that the user named, the record under which the search found it."""

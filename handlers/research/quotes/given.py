"""The quotes that a run has handed out. Drafts may cite them, so they stay, even if they would not be chosen now."""

from collections.abc import Sequence

from ...core.products import fingerprint_of
from ..runs.run import Run
from .ids import QuoteIds
from .models import MAIN_TEXT, QUOTES, Quote
from .scoring import ScoredSentence
from .sentences import Sentence

_IDS, _QUOTES = "quotes_given", "quotes_written"


class GivenQuotes:
    """For the present question and limits. Others choose anew."""

    def __init__(self, run: Run, known: QuoteIds) -> None:
        config, self._run, self._known = run.config, run, known
        asked = [config.research_question, config.search_parameters.target_quotes, config.max_quote_words]
        self._purpose = fingerprint_of(asked)
        self._ids = set(run.recall(_IDS, {}).get(self._purpose, ()))
        last = None if run.is_theirs(QUOTES.path) else run.load(QUOTES)
        self.last = {quote.quote_id: quote for quote in last.quotes} if last else {}
        """Those of the last build."""
        written = {each["quote_id"]: Quote.model_validate(each) for each in run.recall(_QUOTES, [])} | self.last
        self._quotes = {key: quote for key, quote in written.items() if key in self._ids}

    def of(
        self, source_id: str, scored: Sequence[ScoredSentence], sentences: Sequence[Sentence]
    ) -> dict[str, ScoredSentence]:
        """A paper's, by id. One that is none of its `sentences` any more has no span."""
        present = {self._known.of(source_id, one.text): one for one in reversed(sentences)}
        kept = {
            key: _as_given(quote, present.get(key))
            for key, quote in self._quotes.items()
            if quote.source_id == source_id
        }
        by_id = {self._known.of(source_id, one.sentence.text): one for one in reversed(scored)}
        return kept | {key: one for key, one in by_id.items() if key and key in self._ids}

    def add(self, quotes: Sequence[Quote]) -> None:
        self._quotes |= {quote.quote_id: quote for quote in quotes}
        self._run.remember(_QUOTES, [self._quotes[key].model_dump(mode="json") for key in sorted(self._quotes)])
        self._run.remember(_IDS, {self._purpose: sorted(self._ids | self._quotes.keys())})


def _as_given(quote: Quote, sentence: Sentence | None) -> ScoredSentence:
    sentence = sentence or Sentence(
        text=quote.quote_text,
        start=0,
        end=0,
        page=quote.pdf_page or quote.page,
        heading=quote.section or MAIN_TEXT,
        part=quote.context,
        other_work="other_work" in quote.marks,
        scanned="ocr" in quote.marks,
        is_excerpt="excerpt" in quote.marks,
    )
    return ScoredSentence(sentence, quote.statement or "other", quote.relevance_score, quote.keywords_matched)

"""Answer a question with the library's own sentences, or decline. `ask` and standing questions both come here."""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ....config.errors import DropdeskError
from ....config.escaping import valid_name
from ....config.settings import Model
from ....state.decisions.lookup import Lineage
from ....state.index.analyser import fold
from ....state.index.matching import Matcher
from ....state.index.passages import Passage
from ....state.index.query import Filters
from ....state.index.ranking import Ranking, rank
from ....state.index.reranking import Reranker
from ....state.stores import Stores
from ...llm.endpoint import Complete
from .choosing import choose
from .completeness import Gaps, is_outdated, why_nothing
from .composing import compose
from .decision_questions import Decided
from .decision_status import InForce
from .languages import query_language
from .rewording import reword
from .scoring import Weigher
from .statements import Statement

PASSAGES_JUDGED = 8

# In English, a capital within a sentence shows a name, and so does a last word without an article.
_NAME = re.compile(r"(?<=\w )([A-Z]\w+)|\b(?:with|using|via|on|in) ([a-z]\w+)\W*$")


class Answer(NamedTuple):
    text: str
    cited: list[Statement]
    """In the order of their numbers. Empty when the library does not know."""
    decisions: list[Lineage | None]
    """For each that is cited, the decision that it belongs to."""
    block: list[Statement]
    worded_by: str | None
    """The endpoint's model, if the words are not the sources' own."""
    warnings: list[str]
    gaps: Gaps
    ranking: Ranking


def answer_question(stores: Stores, question: str, filters: Filters, complete: Complete | None = None) -> Answer:
    """`complete`, if given, words the answer."""
    # First, so that a file which is finished meanwhile is not missed without a word.
    gaps = Gaps.of(stores, filters.projects)
    store = stores.vectors() if stores.passages.languages() else None
    ranking = rank(stores.database, store, question, filters, "hybrid", PASSAGES_JUDGED)
    warnings = gaps.notices()
    found = [hit.passage for hit in ranking.hits]
    decided = Decided(stores, question, filters)
    in_force = InForce(stores, question, filters, found + decided.passages)
    chosen: list[Statement] = []
    if not ranking.hits:
        warnings += why_nothing(stores, filters)
    elif ranking.matcher.words and ranking.vector is not None:
        reranker = _reranker(stores, question, ranking, warnings.append)
        candidates = Weigher(stores, reranker, question, ranking).candidates(found, in_force.successors)
        chosen = [candidate.statement for candidate in choose(candidates, in_force.preference)]
    if not (chosen := decided.instead_of(chosen, in_force)):
        return Answer(gaps.not_found(), [], [], [], None, warnings, gaps, ranking)
    quotes, block = compose(question, in_force.led_by_decision(chosen), ranking.matcher, stores.passages)
    if not block:  # a running log has the old decision before the new, in the same passage
        quotes.sort(key=lambda quote: -in_force.preference(quote.statement))
    cited = [quote.statement for quote in quotes]
    text, worded_by = " ".join(f"{quote.shown} [{number}]" for number, quote in enumerate(quotes, 1)), None
    if complete:
        try:
            text, worded_by = reword(complete, question, cited), stores.settings.endpoint.model
        except DropdeskError as error:
            warnings.append(f"{error.message} The answer is quoted instead.")
    warnings += in_force.warnings(cited)
    warnings += _missing_names(stores, question, ranking.matcher, [statement.passage for statement in cited])
    warnings += dict.fromkeys(_outdated(s.passage) for s in cited if is_outdated(s.passage.source_date))
    return Answer(text, cited, list(map(in_force.lineage_of, cited)), block, worded_by, warnings, gaps, ranking)


def _reranker(stores: Stores, question: str, ranking: Ranking, warn: Callable[[str], None]) -> Reranker | None:
    settings = stores.settings
    is_english = query_language(question) in ("en", None) and any(h.passage.language == "en" for h in ranking.hits)
    if not is_english and settings.model.reranker in (Model().reranker, ""):
        return None  # it would have no say, so it is not even downloaded
    try:
        return stores.reranker.get(settings)
    except DropdeskError as error:
        warn(f"{error.message} Without a cross-encoder, answers are judged by words and meaning alone.")
        return None


def _missing_names(stores: Stores, question: str, matcher: Matcher, sources: list[Passage]) -> list[str]:
    """An answer to the rest of a question would pass for one about a name that its sources never use."""
    names = {fold(name): name for pair in _NAME.findall(question) for name in pair if name}
    if not names or query_language(question) not in ("en", None) or sources[0].language != "en":
        return []
    own, paths = stores.passages.beside(sources), fold(" ".join(source.path for source in sources))
    missing = [
        f"“{names[word.text]}”"
        for word in matcher.words
        if word.text in names and word.text not in paths and not np.isin(own, word.postings.chunk_ids).any()
    ]
    if not missing:
        return []
    return [f"Nothing cited mentions {' or '.join(missing[:3])}, so this may be about something else."]


def _outdated(passage: Passage) -> str:
    name, day = valid_name(os.path.basename(passage.path)), (passage.source_date or "")[:10]
    dated = "was last changed" if passage.date_origin == "modified" else "is dated"
    return f"{name} {dated} {day}, and may be outdated."

"""Answer a question with the library's own sentences, or decline. `ask` and standing questions both come here."""

import os
import re
from dataclasses import dataclass, field
from functools import partial

from ....config.errors import DropdeskError
from ....config.escaping import valid_name
from ....state.decisions.lookup import Lineage
from ....state.index.analyser import fold
from ....state.index.matching import Matcher
from ....state.index.passages import Passage
from ....state.index.query import Filters
from ....state.index.ranking import Ranking, rank
from ....state.models.lazy_model import LazyModel, M
from ....state.stores import Stores
from ...answering.choosing import choose, closest
from ...answering.languages import ENGLISH_ONLY, can_judge, query_language
from ...answering.scoring import Scored, Scorer
from ...answering.statements import Statement
from ...answering.subjects import Subject, stated_date
from ...llm.endpoint import Complete
from .citing import Sentence, with_numbers
from .completeness import Incomplete, why_nothing
from .composing import compose
from .decision_questions import DecisionQuestion
from .decision_status import DecisionStatuses, status_warnings
from .freshness import current_hits, is_outdated, verify_quotes
from .rewording import reword
from .versions import Versions

PASSAGES_SCORED = 14
MAX_ATTEMPTS = 3

_WITHOUT_RERANKER = "Answers are judged by words and meaning alone."
# In English, a capital within a sentence shows a name, and so does a last word without an article.
_NAME = re.compile(r"(?<=\w )([A-Z]\w+)|\b(?:with|using|via|on|in) ([a-z]\w+)\W*$")


@dataclass
class Answer:
    ranking: Ranking
    incomplete: Incomplete
    warnings: list[str]
    sentences: list[Sentence] = field(default_factory=list)
    cited: list[Statement] = field(default_factory=list)
    """In the order of their numbers. Empty when the library does not know."""
    decisions: list[Lineage | None] = field(default_factory=list)
    """For each that is cited, the decision that it belongs to."""
    block: list[Statement] = field(default_factory=list)
    closest: Statement | None = None
    """When there is no answer, the part of the first hit that came close."""
    worded_by: str | None = None
    """The endpoint's model, if the words are not the sources' own."""

    @property
    def text(self) -> str:
        return with_numbers(self.sentences) or self.incomplete.not_found()


def answer_question(stores: Stores, question: str, filters: Filters, complete: Complete | None = None) -> Answer:
    """`complete`, if given, words the answer. Files may change meanwhile, so the quotes are verified last of all."""
    for _ in range(MAX_ATTEMPTS):
        answer = _draft(stores, question, filters, complete)
        if verify_quotes(stores, answer.cited + answer.block):
            return answer
    answer = retrieve(stores, question, filters)
    answer.warnings.append("The sources kept changing while the answer was made. Ask again in a moment.")
    return answer


def retrieve(stores: Stores, question: str, filters: Filters) -> Answer:
    """The best of the current passages, with no answer yet."""
    # First, so that a file which is finished meanwhile is not missed without a word.
    incomplete = Incomplete.of(stores, filters.projects)
    vectors = stores.vectors() if stores.passages.languages() else None
    with stores.database.snapshot():
        ranking = rank(stores.database, vectors, question, filters, "hybrid", PASSAGES_SCORED)
        hits, warnings = current_hits(stores, ranking.hits), ranking.notices() + incomplete.notices()
    if not ranking.hits:
        warnings += why_nothing(stores, filters)
    elif len(hits) < len(ranking.hits):
        warnings.append("Files that have changed since they were read are left out until they are read again.")
    return Answer(ranking._replace(hits=hits), incomplete, warnings)


def _draft(stores: Stores, question: str, filters: Filters, complete: Complete | None) -> Answer:
    answer = retrieve(stores, question, filters)
    ranking, warnings = answer.ranking, answer.warnings
    question, subject = ranking.text, Subject(ranking.text, ranking.matcher)
    versions = Versions(question, ranking.matcher, [hit.passage for hit in ranking.hits if subject.fits(hit.passage)])
    found = versions.passages
    about_decisions = DecisionQuestion(stores, question, filters)
    statuses = DecisionStatuses(stores, question, filters, found + about_decisions.passages)
    scored = Scored([], [])
    if found and ranking.matcher.words and ranking.vector is not None:
        reranker = _loaded(stores, stores.reranker, warnings, _WITHOUT_RERANKER)
        if reranker and not can_judge(reranker, question, found):
            reranker = None
            warnings.append(f"{ENGLISH_ONLY} {_WITHOUT_RERANKER}")
        verifier = partial(_loaded, stores, stores.verifier, warnings, "Answers are not verified by it.")
        scored = Scorer(stores, ranking, subject, statuses.successors.values()).score(found, reranker, verifier)
    chosen = choose(scored.pool, statuses.preference)
    if not (chosen := about_decisions.revise(chosen, statuses)):
        # If the best hit is about another model or year, what is left is further off still.
        if scored.pool and subject.fits(ranking.hits[0].passage):
            _put_forward(answer, *closest(*scored))
        return answer
    quotes, answer.block = compose(question, statuses.led_by_decision(chosen), ranking.matcher, stores.passages)
    if not answer.block:  # a running log has the old decision before the new, in the same passage
        quotes.sort(key=lambda quote: -statuses.preference(quote.statement))
    answer.cited = cited = [quote.statement for quote in quotes]
    answer.decisions = list(map(statuses.lineage_of, cited))
    answer.sentences = [Sentence(text=quote.shown, citations=[number]) for number, quote in enumerate(quotes, 1)]
    if complete:
        try:
            answer.sentences = reword(complete, question, cited)
            answer.worded_by = stores.settings.endpoint.model
        except DropdeskError as error:
            warnings.append(f"{error.message} The answer is quoted instead.")
    warnings += status_warnings(answer.decisions) + versions.notices(cited)
    warnings += _missing_names(stores, question, ranking.matcher, [statement.passage for statement in cited])
    warnings += dict.fromkeys(_outdated(s.passage) for s in cited if is_outdated(s.passage.source_date))
    return answer


def _put_forward(answer: Answer, best: Statement, is_likely: bool) -> None:
    hits = sorted(answer.ranking.hits, key=lambda hit: hit.passage.id != best.passage.id)
    answer.ranking = answer.ranking._replace(hits=hits)
    answer.closest = best if is_likely and hits[0].passage.id == best.passage.id else None


def _loaded(stores: Stores, model: LazyModel[M], warnings: list[str], consequence: str) -> M | None:
    try:
        return model.get(stores.settings)
    except DropdeskError as error:
        warnings.append(f"{error.message} {consequence}")
        return None


def _missing_names(stores: Stores, question: str, matcher: Matcher, sources: list[Passage]) -> list[str]:
    """An answer to the rest of a question would pass for one about a name that its sources never use."""
    names = {fold(name): name for pair in _NAME.findall(question) for name in pair if name}
    if not names or query_language(question) not in ("en", None) or sources[0].language != "en":
        return []
    own, paths = stores.passages.beside(sources), fold(" ".join(f"{each.path} {stated_date(each)}" for each in sources))
    missing = [
        f"“{names[word.text]}”"
        for word in matcher.words
        if word.text in names and word.text not in paths and not word.postings.has_any(own)
    ]
    if not missing:
        return []
    return [f"Nothing cited mentions {' or '.join(missing[:3])}, so this may be about something else."]


def _outdated(passage: Passage) -> str:
    name, day = valid_name(os.path.basename(passage.path)), (passage.source_date or "")[:10]
    dated = "was last changed" if passage.date_origin == "modified" else "is dated"
    return f"{name} {dated} {day}, and may be outdated."

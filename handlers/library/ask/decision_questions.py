"""“What did we decide about water?” Its answer need not hold the word “decide”, but is a decision on its subject."""

import re
from dataclasses import replace

import numpy as np

from ....state.decisions.lookup import STATUSES
from ....state.index.analyser import query_words
from ....state.index.matching import Matcher
from ....state.index.passages import Passage
from ....state.index.query import Filters
from ....state.index.ranking import rank
from ....state.index.stop_words import ALL_STOP_WORDS
from ....state.stores import Stores
from ...answering.statements import Statement, statements
from .decision_status import DecisionStatuses
from .freshness import current_hits

PASSAGES_READ = 20

_DECIDING = re.compile(
    r"\b(decided?|decisions?|agreed?|beschl(ossen|uss|üsse)|entsch(ied|ieden|eidung|eidungen)|vereinbart|geeinigt"
    r"|festgelegt)\b",
    re.I,
)
_ASKS_SOMETHING_ELSE = re.compile(r"\W*(why|when|who|where|how|warum|wieso|weshalb|wann|wer|wo)\b", re.I)
_FRAMING = re.compile(
    r"\b(about|regarding|concerning|anything|something|ma[dk]e|taken?|reach(ed)?|finally|already|yet|ever"
    r"|bezüglich|bzgl|hinsichtlich|betreffend|wegen|thema|in sachen|worauf|wurden?|gibt|gab|getroffen|gefasst|lautet"
    r"|etwas|eigentlich|schon|bereits)\b",
    re.I,
)


class DecisionQuestion:
    """The passages with a decision that may be the one asked for. There are none for a question of another kind."""

    def __init__(self, stores: Stores, question: str, filters: Filters) -> None:
        self.passages: list[Passage] = []
        self._matcher: Matcher | None = None
        if not _DECIDING.search(question) or _ASKS_SOMETHING_ELSE.match(question):
            return
        subject = _FRAMING.sub(" ", _DECIDING.sub(" ", question))
        if not ALL_STOP_WORDS.issuperset(query_words(subject)):
            among = replace(filters, decisions=filters.decisions or list(STATUSES))
            with stores.database.snapshot():
                hits, self._matcher, *_ = rank(stores.database, None, subject, among, "keyword", PASSAGES_READ)
                self.passages = [hit.passage for hit in current_hits(stores, hits)]

    def revise(self, chosen: list[Statement], statuses: DecisionStatuses) -> list[Statement]:
        """What to say, given the sentences that were chosen as for any question."""
        if not self._matcher:
            return chosen
        near = [each.decision for each in statuses.lineages_in(chosen[0].passage)] if chosen else []
        if any(decision.is_record for decision in near):  # all of a record is about its decision
            return chosen
        if on_subject := self._statements(statuses):
            return on_subject
        # In notes, one sentence may have the subject, and a decision on something else the word "decided".
        if near and not (statuses.stated_by(best := chosen[0]) or _DECIDING.search(best.text)):
            return chosen if any(self._is_subject(decision.context, best) for decision in near) else []
        return chosen

    def _statements(self, statuses: DecisionStatuses) -> list[Statement]:
        """The first sentence of each decision on the subject, the newest first. Those in force displace the others."""
        found: dict[int, tuple[float, str, Statement]] = {}
        for statement in (each for passage in self.passages for each in statements(passage)):
            decision = statuses.stated_by(statement)
            if decision and self._is_subject(f"{decision.title} {decision.decision_text}", statement):
                found.setdefault(decision.id, (statuses.preference(statement), decision.decision_date or "", statement))
        ranked = sorted(found.values(), key=lambda each: each[:2], reverse=True)
        return [statement for preference, _, statement in ranked if preference == ranked[0][0]]

    def _is_subject(self, words: str, statement: Statement) -> bool:
        """The document's title may supply a word, such as who decided, but not all of them."""
        assert self._matcher
        context, language = statement.passage.context, statement.passage.language
        own, around = (
            np.array(self._matcher.shares(f"{words} {headings}", language)) == 1
            for headings in (context.partition(" > ")[2], context)
        )
        return bool(own.any() and around.all())

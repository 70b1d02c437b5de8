"""An answer goes by the decision that is in force, and says so when it cites one that is not."""

import os
import re
import textwrap
from collections.abc import Sequence

from ....config.escaping import valid_name
from ....state.decisions.lookup import Decision, Lineage, lineages
from ....state.index.analyser import query_words, text_terms, word_terms
from ....state.index.filtering import passing_chunks
from ....state.index.passages import Passage
from ....state.index.query import Filters
from ....state.stores import Stores
from ...answering.statements import Statement, statements
from ...text.readable import readable
from .freshness import current_passages

PENALTIES = {"proposed": 3, "superseded": 5, "obsolete": 5}
"""In log odds of being the answer. With 5, a sentence gives way to nearly any other that answers."""
SAME_SHARE = 0.8
"""A sentence states a decision if the shorter of the two has this share of its words in the other."""

_ABOUT_THE_PAST = re.compile(
    r"\b(previous(ly)?|original(ly)?|former(ly)?|initial(ly)?|earlier|at first|we used to|before (that|we)"
    r"|super[sc]eded|obsolete|deprecated|reject\w*|propos\w+|früher\w*|ursprünglich\w*|vorher\w*|zuvor|anfangs"
    r"|abgelehnt\w*|verworfen\w*|vorschl[aä]g\w*|vorgeschlagen\w*)\b|\bbefore\W*$",
    re.I,
)
_ASKS_AROUND_IT = re.compile(
    r"\b(why|warum|wieso|weshalb|(when|who|wann|wer)\b.{0,200}\b(deci|cho|entsch|beschl)\w+)\b", re.I
)
_OF_ANY_DECISION = re.compile(
    r"us(e|es|ed|ing)|deci[ds]\w+|cho+se\w*|current(ly)?|now|today|(be)?nutz\w+|verwend\w+|entsch\w+|beschl\w+"
    r"|aktuell\w*|derzeit|jetzt"
)


class DecisionStatuses:
    """The decisions among the passages that were found for one question."""

    def __init__(self, stores: Stores, question: str, filters: Filters, found: list[Passage]) -> None:
        self._stores, self._question = stores, question
        # Whoever asks for what is not in force must be given it.
        self._prefers_in_force = not (filters.decisions or _ABOUT_THE_PAST.search(question))
        self._lineages: dict[int, list[Lineage]] = {}
        self._look_up(found)
        self.successors = self._successors(filters) if self._prefers_in_force else {}
        """By id, the passages that state what replaced them. They may share no word with the question."""

    def preference(self, statement: Statement) -> float:
        lineage = self.lineage_of(statement) if self._prefers_in_force else None
        return -PENALTIES.get(lineage.decision.status, 0) if lineage else 0

    def led_by_decision(self, chosen: list[Statement]) -> list[Statement]:
        """Asked what holds, say first what was decided. A record's context tells how things were before it."""
        lineage = self.lineage_of(best := chosen[0])
        if not lineage or not self._prefers_in_force or _ASKS_AROUND_IT.search(self._question):
            return chosen
        decision, _, latest = lineage
        is_stated = _states(best, decision)
        if latest and (is_stated or self._is_subject(decision, best.passage.language)):
            # The old decision's words show what the new one has to do with the question.
            opening = _opening(latest, self.successors.get(latest.chunk_id))
            return [opening[0], best] if opening and is_stated else opening or chosen
        if not is_stated and self._is_subject(decision, best.passage.language):
            opening = _opening(decision, self._stores.passages.get([decision.chunk_id]).get(decision.chunk_id))
            return [*opening, best] if opening else chosen
        return chosen

    def lineage_of(self, statement: Statement) -> Lineage | None:
        return lineage_among(statement, self.lineages_in(statement.passage))

    def lineages_in(self, passage: Passage) -> list[Lineage]:
        self._look_up([passage])
        return self._lineages[passage.id]

    def stated_by(self, statement: Statement) -> Decision | None:
        lineage = self.lineage_of(statement)
        return lineage.decision if lineage and _states(statement, lineage.decision) else None

    def _is_subject(self, decision: Decision, language: str) -> bool:
        """Whether the question is about the decision as a whole, and names no detail of its record."""
        terms = set(text_terms(f"{decision.title} {decision.decision_text}", language))
        words = [word for word in query_words(self._question) if not _OF_ANY_DECISION.fullmatch(word)]
        return bool(words) and all(terms.intersection(word_terms(word, [language])) for word in words)

    def _look_up(self, passages: list[Passage]) -> None:
        if new := [passage.id for passage in passages if passage.id not in self._lineages]:
            found = lineages(self._stores.database, self._stores.roots, new)
            self._lineages |= {chunk_id: found.get(chunk_id, []) for chunk_id in new}

    def _successors(self, filters: Filters) -> dict[int, Passage]:
        latest = (each.latest for near in self._lineages.values() for each in near)
        wanted = {each.chunk_id for each in latest if each and each.status == "decided"}
        if not wanted:
            return {}
        stores = self._stores
        with stores.database.snapshot():
            passing = passing_chunks(stores.database, filters, stores.passages.languages())
            return current_passages(stores, {each for each in wanted if passing is None or each in passing})


def lineage_among(statement: Statement, near: Sequence[Lineage]) -> Lineage | None:
    """All of a record belongs to its decision. In notes, only the decision's own words do."""
    best = max(near, key=lambda each: _similarity(statement, each.decision), default=None)
    return best if best and (best.decision.is_record or _states(statement, best.decision)) else None


def status_warnings(cited: list[Lineage | None]) -> list[str]:
    """One for each decision that is not in force, given that of each citation."""
    numbers: dict[int, tuple[Lineage, list[str]]] = {}
    for number, lineage in enumerate(cited, 1):
        if lineage and lineage.decision.status != "decided":
            numbers.setdefault(lineage.decision.id, (lineage, []))[1].append(f"[{number}]")
    return [
        f"{', '.join(labels)} {'is' if len(labels) == 1 else 'are'} from {_describe_status(lineage)}"
        for lineage, labels in numbers.values()
    ]


def _opening(decision: Decision, passage: Passage | None) -> list[Statement]:
    """The first sentences that state it."""
    return [each for each in statements(passage) if _states(each, decision)][:2] if passage else []


def _states(statement: Statement, decision: Decision) -> bool:
    own, decided = _words(statement.text), _words(decision.decision_text)
    return len(own & decided) >= SAME_SHARE * max(min(len(own), len(decided)), 2)  # one word may be a mere label


def _similarity(statement: Statement, decision: Decision) -> float:
    own, decided = _words(statement.text), _words(decision.decision_text)
    return len(own & decided) / (len(own | decided) or 1)


def _words(text: str) -> set[str]:
    return set(query_words(readable(text)))


def _describe_status(lineage: Lineage) -> str:
    decision, _, latest = lineage
    name = _file_name(decision)
    if decision.status == "proposed":
        return f"a proposal in {name}, which has not been decided."
    which = f"a decision in {name} that is {decision.status}."
    if latest is None:
        return which
    state = "In force is" if latest.status == "decided" else f"The newest, which is {latest.status}, is"
    words = textwrap.shorten(latest.decision_text, 200, placeholder="…")
    return f"{which} {state} decision {latest.id} in {_file_name(latest)}: “{words}”"


def _file_name(decision: Decision) -> str:
    return valid_name(os.path.basename(decision.source))

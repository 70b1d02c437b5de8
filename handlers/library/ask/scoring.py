"""Score each sentence of the best passages as an answer to a question, and choose those that are good enough.

Ranking first proves nothing, so every feature is absolute: it would be the same in any library.
"""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from ....state.index.analyser import fold, query_words, tokens
from ....state.index.collection import stored_vectors
from ....state.index.passages import Passage, embedded_text
from ....state.index.ranking import Ranking
from ....state.index.reranking import Reranker
from ....state.stores import Stores
from ...text.document import Kind
from .languages import query_language
from .statements import Statement, statements, text_in_force

PASSAGES_READ = 3
"""Of those that one model scores, how many are read sentence by sentence."""
MIN_LOGIT = -7
ALIKE_SHARE = 0.7
"""A sentence with this share of its words in one already chosen says the same again."""
PENALTIES: dict[str, float] = {Kind.REFERENCE: 4, Kind.CODE: 1.5}
"""A title in a list of references has all of a question's words, and states nothing. Code wants explaining."""

_IDENTIFIER = re.compile(r"[^\W\d_]+[-_/]?\d[-\w./]{1,40}|\d+(\.\d+){2,4}")
_OPTION = re.compile(r"(?<![\w-])(?:-[A-Za-z]|--[a-z][\w-]*\w)(?![\w-])")
_ADDRESS = re.compile(r"https?://\S+")
_ASKS_FOR_NUMBER = re.compile(
    r"\b(when|(what|which) (year|date|time|percent\w*)|how (many|much|long|old|far|big|large)"
    r"|wann|wie (viele?|lange?|alt|hoch|groß|weit)|welche[ms] jahr)\b",
    re.I,
)
_NUMBER = re.compile(
    r"\d|\b(two|three|four|five|six|seven|eight|nine|ten|twelve|zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|zwölf)\b",
    re.I,
)


class LinearModel(NamedTuple):
    """Weights of the features, from logistic regression on questions with known answers."""

    relevance: Mapping[str, float]
    confidence: Mapping[str, float]
    threshold: float
    rival_gap: float
    """A sentence that is this much less relevant than the best adds noise, and seldom the answer."""


CROSS_ENCODER = LinearModel(
    relevance={"passage_logit": 0.45, "logit": 0.25, "words": 3.3, "own_words": 1.6, "number": 1.5},
    confidence={"passage_logit": 0.17, "logit": 0.17, "passage_words": 3.25},
    threshold=2.0,
    rival_gap=2,
)
SAME_LANGUAGE = LinearModel(
    relevance={"passage_closeness": 6, "closeness": 3.7, "passage_words": 2, "words": 3, "own_words": 4, "number": 2},
    confidence={"passage_closeness": 0.75, "closeness": 6, "passage_words": 4.2, "words": 2.3},
    threshold=6.15,
    rival_gap=3,
)
OTHER_LANGUAGE = LinearModel(
    relevance={"passage_closeness": 6.7, "closeness": 9, "words": 5, "own_words": 1, "number": 1.5},
    confidence={"passage_closeness": 1, "closeness": 10, "passage_words": 5.4},
    threshold=6.7,
    rival_gap=2,
)
"""For a passage in another language than the question, with which it can share names and numbers only."""

MODELS = (CROSS_ENCODER, SAME_LANGUAGE, OTHER_LANGUAGE)


class Candidate(NamedTuple):
    statement: Statement
    model: LinearModel
    features: dict[str, float]

    @property
    def relevance(self) -> float:
        """Log odds of being the answer, to be compared only with those from the same model."""
        text = self.statement.text
        kind = Kind.REFERENCE if len(_ADDRESS.sub("", text)) < len(text) / 5 else self.statement.kind
        return self._score(self.model.relevance) - PENALTIES.get(kind, 0)

    @property
    def confidence(self) -> float:
        """Above 0 where the evidence suffices."""
        return self._score(self.model.confidence) - self.model.threshold

    def _score(self, weights: Mapping[str, float]) -> float:
        return sum(weight * self.features[name] for name, weight in weights.items())


class SentenceScorer:
    def __init__(self, stores: Stores, reranker: Reranker | None, question: str, ranking: Ranking) -> None:
        self._stores, self._reranker, self._question, self._ranking = stores, reranker, question, ranking
        self._language = query_language(question)
        self._importance = ranking.matcher.importance()

    def candidates(self, best: list[Passage], besides: Mapping[int, Passage]) -> list[Candidate]:
        """The sentences of the most promising of the `best` passages, and of all those `besides`."""
        passages = [p for p in ({p.id: p for p in best} | dict(besides)).values() if not self._is_about_another(p)]
        passages = [passage for passage in passages if not passage.struck or statements(passage)]
        found: list[Candidate] = []
        for model in MODELS:
            scored = [passage for passage in passages if self._model_for(passage) is model]
            # Each of those `besides` is a group by itself, so that it has no rival for the shortlist.
            for group in ([p for p in scored if p.id not in besides], *([p] for p in scored if p.id in besides)):
                for passage, features in self._shortlist(group, model):
                    found += self._read(passage, model, features)
        return found

    def _is_about_another(self, passage: Passage) -> bool:
        """To the models, INV-0042 is as good as INV-0043, and the option -Z as good as -z."""
        content = text_in_force(passage)
        if not set(_OPTION.findall(self._question)) <= set(_OPTION.findall(f"{passage.context} {content}")):
            return True
        names = [word for word in self._ranking.matcher.words if _IDENTIFIER.fullmatch(word.text)]
        if not names:
            return False
        text = fold(f"{passage.path} {passage.context} {content}")
        for name in names:
            pieces = re.findall(r"\d+|[^\W\d_]+", name.text)
            same = r"[\W_]?".join(pieces)
            alike = r"[\W_]?".join(r"\d+" if piece.isdigit() else piece for piece in pieces)
            # A name that the library has may be stated elsewhere in the same document.
            if not re.search(rf"{same}(?!\d)", text) and (re.search(alike, text) or not len(name.postings.chunk_ids)):
                return True
        return False

    def _model_for(self, passage: Passage) -> LinearModel:
        language = self._language or passage.language
        if language != passage.language:
            return OTHER_LANGUAGE
        return CROSS_ENCODER if self._reranker and self._reranker.reads(language) else SAME_LANGUAGE

    def _shortlist(self, passages: list[Passage], model: LinearModel) -> list[tuple[Passage, dict[str, float]]]:
        if model is not CROSS_ENCODER:
            return [(p, {"passage_closeness": self._passage_closeness(p)}) for p in passages[: PASSAGES_READ + 1]]
        logits = self._logits([_said(passage) for passage in passages])
        ranked = sorted(zip(passages, logits, strict=True), key=lambda pair: (_is_references(pair[0]), -pair[1]))
        return [(p, {"passage_logit": logit}) for p, logit in ranked[:PASSAGES_READ] if logit > MIN_LOGIT]

    def _read(self, passage: Passage, model: LinearModel, passage_features: dict[str, float]) -> list[Candidate]:
        parts = statements(passage)
        texts = [embedded_text(passage.context, _with_lead(parts, position)) for position in range(len(parts))]
        shares = np.array([self._ranking.matcher.shares(text, passage.language) for text in texts])
        importance, wants_number = self._importance, bool(_ASKS_FOR_NUMBER.search(self._question))
        columns = {
            # With the sentence before, which a pronoun may point to.
            "words": np.maximum(shares, np.vstack([shares[:1], shares[:-1]])) @ importance,
            # A word that is in every sentence does not single one out.
            "own_words": shares @ (importance / shares.sum(0).clip(1)),
            "number": [wants_number and bool(_NUMBER.search(part.text)) for part in parts],
            **({"logit": self._logits(texts)} if model is CROSS_ENCODER else {"closeness": self._closeness(texts)}),
        }
        shared = passage_features | {"passage_words": float(shares.max(0) @ importance)}
        return [
            Candidate(part, model, shared | {name: float(column[position]) for name, column in columns.items()})
            for position, part in enumerate(parts)
            if not _is_question(part) and (part.kind != Kind.TABLE_HEADER or len(parts) == 1)
        ]

    def _logits(self, texts: list[str]) -> list[float]:
        return self._reranker.logits(self._question, texts).tolist() if self._reranker else []

    def _closeness(self, texts: list[str]) -> list[float]:
        embedder = self._stores.vectors().embedder
        return embedder.calibrate(embedder.embed_passages(texts) @ self._ranking.vector).tolist()

    def _passage_closeness(self, passage: Passage) -> float:
        store = self._stores.vectors()
        is_stored = store.index.is_current and not passage.struck
        embedded, vectors = stored_vectors(self._stores.database, [passage.id] if is_stored else [])
        if not embedded:
            return self._closeness([_said(passage)])[0]
        return float(store.embedder.calibrate(vectors @ self._ranking.vector)[0])


def choose(candidates: list[Candidate], preference: Callable[[Statement], float]) -> list[Statement]:
    """The best first, then its close rivals. Empty if the evidence does not suffice, whatever the preference.

    `preference` is added to a sentence's relevance, in log odds.
    """
    groups = filter(None, ([candidate for candidate in candidates if candidate.model is model] for model in MODELS))
    leaders = [max(group, key=lambda candidate: candidate.relevance) for group in groups]
    leader = max(leaders, key=lambda candidate: (candidate.confidence, candidate.relevance), default=None)
    if leader is None or leader.confidence <= 0:
        return []
    candidates = [candidate for candidate in candidates if candidate.model is leader.model]
    # Each passage that is cited must have been able to answer by itself.
    sound = {c.statement.passage.id for c in candidates if c.confidence > 0}
    citable = (c for c in candidates if c.statement.passage.id in sound)
    scores = [(c.relevance + preference(c.statement), c.statement) for c in citable]
    (best_score, best), *rivals = sorted(scores, key=lambda pair: -pair[0])
    chosen = [best]
    for score, rival in rivals:
        # From another passage it comes without what stands around it, so it must be a closer rival.
        gap = leader.model.rival_gap / (1 if rival.passage is best.passage else 2)
        if score > best_score - gap and not any(_repeats(rival, other) for other in chosen):
            chosen.append(rival)
    return chosen


def _repeats(statement: Statement, earlier: Statement) -> bool:
    """Another document that differs by a single word may well contradict the first, and that is worth seeing."""
    words, known = (set(query_words(each.text)) for each in (statement, earlier))
    if statement.passage.document_id != earlier.passage.document_id:
        return set(tokens(statement.text)) == set(tokens(earlier.text))
    return len(words & known) >= ALIKE_SHARE * len(words) and all(word.isalpha() for word in words - known)


def _said(passage: Passage) -> str:
    return embedded_text(passage.context, text_in_force(passage))


def _with_lead(parts: list[Statement], position: int) -> str:
    """A row means little without its table's header, and a reply without its question."""
    part, earlier = parts[position], parts[:position][::-1]
    if part.kind == Kind.TABLE_ROW:
        lead = next((other for other in earlier if other.kind == Kind.TABLE_HEADER), None)
    else:
        lead = earlier[0] if earlier and _is_question(earlier[0]) else None
    return f"{lead.text}\n{part.text}" if lead else part.text


def _is_question(statement: Statement) -> bool:
    return statement.kind not in (Kind.CODE, Kind.TABLE_ROW) and statement.text.rstrip("*_ ").endswith(("?", "？"))


def _is_references(passage: Passage) -> bool:
    return all(kind == Kind.REFERENCE for _, _, kind, _ in passage.blocks)

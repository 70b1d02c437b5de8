"""The measures of one question, and what counts as a regression."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from pydantic import BaseModel

from ....config.settings import Settings
from ....state.history.evals import Run, Score
from ....state.index import analyser
from ...core.products import fingerprint_of
from ..ingest import chunking
from .golden import Question

PASSING_RANK = 2
MEASURES = {"recall_at_k": "recall", "precision_at_k": "precision", "mrr": "MRR"}


class Regression(BaseModel):
    id: str
    why: str


def digest(value: object) -> str:
    return fingerprint_of(value)[:16]


DECLINED = digest(None)


def config_hash(settings: Settings, embedding_model: str, k: int) -> str:
    """Of all that bears on ranking and answers, apart from the documents."""
    endpoint = settings.endpoint.url and settings.endpoint.model
    models = settings.model.model_dump() | {"embedding": embedding_model, "endpoint": endpoint}
    return digest([models, settings.language, chunking.VERSION, analyser.VERSION, k])


def score(question: Question, targets: list[set[str]], hits: Sequence[str], answer: str | None, k: int) -> Score:
    """`hits` are the texts of the top k passages. `answer` is None if the question was declined."""
    identity = question.name, digest([question.question, question.project, question.decline, *map(str, question.wrong)])
    answer_hash = digest(answer and " ".join(answer.split()))
    if question.decline:
        return Score(*identity, None, None, None, answer_hash, passed=answer is None)
    if not targets:  # it only says what is wrong
        return Score(*identity, None, None, None, answer_hash, passed=True)
    ranks = [rank for rank, hit in enumerate(hits, 1) if any(hit in target for target in targets)]
    recall = sum(not target.isdisjoint(hits) for target in targets) / len(targets)
    passed = bool(ranks) and ranks[0] <= PASSING_RANK
    return Score(*identity, recall, len(ranks) / k, 1 / ranks[0] if ranks else 0.0, answer_hash, passed)


def mean(scores: Sequence[Score], measure: str) -> float | None:
    values = [value for each in scores if (value := getattr(each, measure)) is not None]
    return round(fmean(values), 4) if values else None


def comparable(scores: Sequence[Score], earlier: Mapping[str, Score]) -> list[tuple[Score, Score]]:
    """Before and now, for the questions that both runs asked in the same words."""
    pairs = ((earlier.get(now.question_id), now) for now in scores)
    return [(before, now) for before, now in pairs if before and before.question_hash == now.question_hash]


def with_drift(now: Score, earlier: Run | None) -> Score:
    """Names the earlier run, if it gave another answer to the same question."""
    if earlier and any(before.answer_hash != now.answer_hash for before, _ in comparable([now], earlier.scores)):
        return now._replace(changed_since=str(earlier.id))
    return now


def regressions(pairs: list[tuple[Score, Score]], tolerance: float) -> list[Regression]:
    found: dict[str, list[str]] = {}
    for before, now in pairs:
        if before.passed and not now.passed:
            why = "it is answered wrongly" if now.mrr is None else "it passed before, and fails now"
            found.setdefault(now.question_id, []).append(why)
        elif before.passed and before.answer_hash != DECLINED and now.answer_hash == DECLINED:
            found.setdefault(now.question_id, []).append("it was answered before, and is declined now")
    for measure, name in MEASURES.items():
        old_mean, new_mean = (mean([pair[side] for pair in pairs], measure) or 0 for side in (0, 1))
        if round(old_mean - new_mean, 4) > tolerance:
            for before, now in pairs:
                old, new = getattr(before, measure) or 0, getattr(now, measure) or 0
                if new < old:
                    found.setdefault(now.question_id, []).append(f"{name} fell from {old:.2f} to {new:.2f}")
    return [Regression(id=question, why="; ".join(reasons)) for question, reasons in found.items()]

"""What the cross-encoder and the verifier say of a paper's sentences. It is kept, so that each is asked once."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ....config.errors import DropdeskError
from ....config.escaping import one_line
from ...core.products import fingerprint_of
from ..runs.run import Run
from .models import Statement

if TYPE_CHECKING:
    from ....state.models.verifier import Verifier

FOLDER = "verdicts"
_LIMITED = "The study has a limitation."
# The wordings that parted each kind best from the others. Asked outright about limitations, the model guesses.
_QUESTIONS: dict[Statement, str] = {
    "finding": "Does this sentence report a result that the study found?",
    "method": "Does this sentence describe the method that the authors used?",
}


class Verdicts:
    """Each method gives log odds, one for each text, or None where its model is switched off or cannot be had."""

    def __init__(self, run: Run, digest: str) -> None:
        self._run, self._name, self._question = run, f"{FOLDER}/{digest}", run.config.research_question
        try:
            self._known: dict[str, float] = run.recall(self._name, {})
        except DropdeskError:  # a damaged cache
            self._known = {}
        self._used: dict[str, float] = {}

    def relevance(self, texts: Sequence[str], language: str) -> list[float] | None:
        def ask(text: str) -> np.ndarray:
            reranker = self._run.stores.reranker.get(self._run.settings)
            return reranker.logits(self._question, [text]) if reranker.reads(language) else np.zeros(1)

        return self._each(self._run.settings.model.reranker, self._question, texts, ask)

    def answers(self, texts: Sequence[str]) -> list[float] | None:
        return self._verified(self._question, texts, lambda verifier, text: verifier.logits(self._question, [text]))

    def is_of_kind(self, kind: Statement, texts: Sequence[str]) -> list[float] | None:
        if kind == "limitation":
            return self._verified(_LIMITED, texts, lambda verifier, text: verifier.entailments([(text, _LIMITED)]))
        question = _QUESTIONS[kind]
        return self._verified(question, texts, lambda verifier, text: verifier.of_paper(question, [text]))

    def keep(self) -> None:
        if self._used != self._known:
            self._run.remember(self._name, self._used)

    def _verified(
        self, asked: str, texts: Sequence[str], ask: "Callable[[Verifier, str], np.ndarray]"
    ) -> list[float] | None:
        # The model is fetched for each text: the daemon unloads one that has not been fetched for a while.
        stores, settings = self._run.stores, self._run.settings
        return self._each(settings.model.verifier, asked, texts, lambda text: ask(stores.verifier.get(settings), text))

    def _each(
        self, model: str, asked: str, texts: Sequence[str], ask: Callable[[str], np.ndarray]
    ) -> list[float] | None:
        if not model:
            return None
        keys = [fingerprint_of([model, asked, text])[:16] for text in texts]
        for key, text in zip(keys, texts, strict=True):
            self._run.check()
            try:
                self._used[key] = self._known[key] if key in self._known else round(float(ask(text)[0]), 2)
            except DropdeskError as error:
                warning = f"The quotes were chosen without {model}, and so less well. {error.message}"
                if one_line(warning) not in self._run.diagnostics.warnings:
                    self._run.warn(warning)
                return None
        return [self._used[key] for key in keys]

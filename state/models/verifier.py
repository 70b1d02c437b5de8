"""A language model that is asked whether a sentence answers a question, or follows from another. It writes nothing."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...config.errors import DropdeskError, ErrorType
from ...config.settings import Settings
from .embedder import open_model

MAX_QUESTION_CHARACTERS, MAX_TEXT_CHARACTERS = 300, 700
"""The model's window would cut off the end of a longer prompt, which says what is wanted."""

_ENTAILMENT = "Premise: {}\n\nHypothesis: {}\n\nDoes the premise entail the hypothesis?"


class Verifier:
    def __init__(self, settings: Settings, desk: Path) -> None:
        if not settings.model.verifier:
            raise DropdeskError("`model.verifier` is empty.", "Name a Flan-T5 model there.", error_type=ErrorType.MODEL)
        _, _, self._runtime = open_model(settings.model.verifier, "verifier", settings, desk)

    def logits(self, question: str, texts: Sequence[str]) -> np.ndarray:
        """Above 0, the model would rather say that a text answers the question than that it does not."""
        question = textwrap.shorten(question, MAX_QUESTION_CHARACTERS, placeholder="").rstrip("? ")
        # As Flan-T5 was taught the task. Freer wordings did far worse.
        prompts = [
            f'Does the sentence "{" ".join(text.split())[:MAX_TEXT_CHARACTERS]}" provide a valid answer to the '
            f'question "{question}?"'
            for text in texts
        ]
        return self._ask(prompts)

    def entailments(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """Above 0, the second text of a pair follows from the first."""
        return self._ask(
            [_ENTAILMENT.format(text[:MAX_TEXT_CHARACTERS], claim[:MAX_QUESTION_CHARACTERS]) for text, claim in pairs]
        )

    def of_paper(self, question: str, sentences: Sequence[str]) -> np.ndarray:
        """Above 0, the model would say yes to this question about a paper's sentence."""
        return self._ask(
            [f'Sentence from a research paper: "{text[:MAX_TEXT_CHARACTERS]}"\n\n{question}' for text in sentences]
        )

    def _ask(self, prompts: list[str]) -> np.ndarray:
        if not prompts:
            return np.zeros(0, np.float32)
        return self._runtime.run([f"{prompt}\nOPTIONS:\n- yes\n- no" for prompt in prompts])[:, 0]

    def close(self) -> None:
        self._runtime.close()

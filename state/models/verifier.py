"""A language model that is asked whether a sentence answers a question. It writes nothing."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...config.errors import DropdeskError, ErrorType
from ...config.settings import Settings
from .embedder import open_model

MAX_QUESTION_CHARACTERS, MAX_TEXT_CHARACTERS = 300, 700
"""The model's window would cut off the end of a longer prompt, which says what is wanted."""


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
            f'question "{question}?"\nOPTIONS:\n- yes\n- no'
            for text in texts
        ]
        return self._runtime.run(prompts)[:, 0] if texts else np.zeros(0, np.float32)

    def close(self) -> None:
        self._runtime.close()

"""An answer's sentences with the numbers of their citations, kept apart from any numbers that a source cites itself."""

import re
from collections.abc import Callable, Iterable

from pydantic import BaseModel

NUMBERS = re.compile(r"\s{0,3}\[(\d{1,3}(?:, ?\d{1,3})*)\]")


class Sentence(BaseModel, use_attribute_docstrings=True):
    text: str
    citations: list[int]
    """Their numbers, from 1."""


def with_numbers(sentences: Iterable[Sentence], escape: Callable[[str], str] = str) -> str:
    """As one text. A sentence with a "[2]" of its own stands in quotation marks, and ours after them."""
    return " ".join(
        f"{escape(f'“{each.text}”' if NUMBERS.search(each.text) else each.text)} "
        + "".join(f"[{number}]" for number in each.citations)
        for each in sentences
    )

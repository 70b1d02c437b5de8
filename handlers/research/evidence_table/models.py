"""A paper's text as the table reads it, and what has been found in it for a column."""

from typing import Literal, NamedTuple

from pydantic import BaseModel

Part = Literal["abstract", "intro", "methods", "results", "discussion", "conclusion", "declarations"]


class Sentence(BaseModel):
    start: int
    end: int
    heading: str
    part: Part
    label: Part | None = None
    """In a structured abstract, the part that it stands for."""
    among_limitations: bool = False
    """Whether a sentence before it has announced them."""

    @property
    def topic(self) -> str:
        return "Limitations" if self.among_limitations else self.heading


class PaperText(BaseModel):
    text: str
    language: str
    sentences: list[Sentence]
    citable: list[tuple[int, int, int | None]]
    """Start, end and physical page of each block that is the paper's own, so none of its references."""
    scanned: list[int] = []
    """The pages that were read by OCR."""
    depends_on: set[str] = set()

    def of(self, start: int, end: int) -> str:
        return " ".join(self.text[start:end].split())

    def page_at(self, offset: int) -> int | None:
        return next((page for start, end, page in self.citable if start <= offset < end), None)


class Passage(NamedTuple):
    start: int
    end: int
    text: str


class Judged(NamedTuple):
    candidates: list[Passage]
    """The best first."""
    is_answered: bool
    """Whether the first one is good enough to stand in the cell."""

"""All that decides a letter."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, Field

from ..common.content import Posting, Profile

LANGUAGES = {"de": "German", "en": "English"}
Language = Literal["de", "en"]
Tone = Literal["professional", "modern", "formal"]
MaxWords = Annotated[int, Field(ge=50, le=1000)]


class Options(BaseModel):
    language: str
    tone: str
    max_words: int
    date: str | None = None
    city: str | None = None
    enclosures: list[str] | None = None
    """The kinds of paper that go with the CV. None lists no enclosure at all."""
    start_date: str = ""
    salary: str = ""
    general_sentences: list[str] = []
    sentences: list[str] = []
    answers: list[tuple[str, str]] = []
    """Requirements that the CV does not show, each with the words in which the user said that they meet it."""

    @property
    def own_words(self) -> list[str]:
        answered = (words for _, words in self.answers)
        return list(filter(None, (*self.sentences, *self.general_sentences, *answered, self.start_date, self.salary)))


class TemplateSource(NamedTuple):
    name: str
    source: str


@dataclass(frozen=True)
class LetterInputs:
    posting: Posting
    posting_language: str
    profile: Profile
    """With the user's corrections."""
    profile_language: str
    options: Options
    template: TemplateSource

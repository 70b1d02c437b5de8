"""What the user has asked of one letter."""

from pydantic import BaseModel, Field

LANGUAGES = {"de": "German", "en": "English"}


class Options(BaseModel):
    language: str
    tone: str
    max_words: int
    date: str | None = None
    city: str | None = None
    enclosures: list[str] | None = None
    """The sorts of paper that go with the CV. None lists no enclosure at all."""
    start_date: str = ""
    salary: str = ""
    general_sentences: list[str] = Field(default_factory=list)
    sentences: list[str] = Field(default_factory=list)

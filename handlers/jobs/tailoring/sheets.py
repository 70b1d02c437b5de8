"""The Markdown files that go with a letter."""

from ..letter.inputs import LetterInputs
from ..letter.writing import Letter
from .changes import changes_report
from .cv import Tailoring
from .interview import interview_sheet


def sheets_beside(letter: Letter, inputs: LetterInputs) -> dict[str, str]:
    """By their names in the application's folder."""
    posting, language = inputs.posting, inputs.posting_language
    cv = Tailoring(letter.evidence, letter.assessment, letter.relevance).cv()
    return {
        "cv.md": cv.markdown,
        "cv-changes.md": changes_report(cv, inputs.profile.raw_text, posting, language),
        "interview.md": interview_sheet(posting, letter.assessment, letter.relevance, language),
    }

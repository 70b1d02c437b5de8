"""The place in a letter for what only the applicant can say: why they want to work there."""

import re

from ..common.wording import wording_for

GAP = re.compile(r"(\[(?:Your words|Ihre Worte):[^\[\]]{0,300}\])")
_FLAGS = (
    "The letter has a marked gap. Before it goes out, say there in your own words why you want this job.",
    "Das Anschreiben hat eine markierte Lücke. Schreiben Sie dort vor dem Versand, warum Sie diese Stelle möchten.",
)


def gap_text(language: str) -> str:
    return wording_for(language)(
        "[Your words: why this employer, in a sentence or two.]",
        "[Ihre Worte: warum dieser Arbeitgeber, in ein oder zwei Sätzen.]",
    )


def with_gap_flag(flags: list[str], letter: str, language: str) -> list[str]:
    """The red flags, with that for the gap if and only if this text of the letter has one."""
    others = [flag for flag in flags if flag not in _FLAGS]
    return [*others, wording_for(language)(*_FLAGS)] if GAP.search(letter) else others

"""What the applicant should know before sending a letter."""

import datetime
from collections.abc import Iterator
from typing import get_args

from ..common.periods import as_day
from ..match.matching import Assessment
from .inputs import LANGUAGES, LetterInputs, Tone

POOR_FIT = 0.25


def red_flags(inputs: LetterInputs, assessment: Assessment) -> Iterator[str]:
    posting, profile, options = inputs.posting, inputs.profile, inputs.options
    for match in sorted(assessment.having("missing"), key=lambda match: not match.hard):
        if not match.optional:
            yield f"Missing{f' ({match.hard})' if match.hard else ''}: {match.requirement}"
    if not posting.company:
        yield "The posting does not name its company. Add `company` to job.toml."
    if not posting.title:
        yield "The job's title was not found. Add `title` to job.toml."
    if not posting.requirements:
        yield "No requirements were found in the posting, so nothing was matched."
    if posting.asks_salary and not options.salary:
        yield "The posting asks for your salary expectation. Add `salary` to applicant.toml."
    if posting.asks_start_date and not options.start_date:
        yield "The posting asks for your earliest start date. Add `start_date` to applicant.toml."
    if _has_passed(posting.deadline):
        yield f"The deadline, {posting.deadline}, has passed."
    if inputs.posting_language not in LANGUAGES:
        yield "The posting is in neither German nor English, so little of it may have been understood."
    if _has_passed(options.start_date):
        yield "Your `start_date` lies in the past."
    if not profile.name:
        yield "Your name was not found in the CV. Add `name` to applicant.toml."
    if not profile.experience:
        yield "No job was found in the CV. If it has any, see `dropdesk profile`, and add them to applicant.toml."
    if options.language == "de" and len(profile.address) < 2:
        yield "The CV has no full postal address. Add `address` to applicant.toml."
    if inputs.profile_language != options.language:
        yield (
            f"The CV is in {LANGUAGES.get(inputs.profile_language, 'another language')} and the letter in "
            f"{LANGUAGES[options.language]}, so it uses only what needs no translation: employers, titles, tools and "
            "dates. A CV in the letter's language gives a fuller one."
        )
    if assessment.fit is not None and assessment.fit < POOR_FIT:
        yield "The CV shows little of what this posting asks for. Say why you apply under `sentences` in job.toml."
    if assessment.without_model:
        yield (
            "The model for matching by meaning could not be loaded (see `dropdesk logs`), so requirements were "
            "matched by their words alone. Once it can, run `dropdesk letter` for this job."
        )
    if options.tone not in (tones := get_args(Tone)):
        yield f"There is no tone `{options.tone}`, so the letter is professional. There are: {', '.join(tones)}."


def _has_passed(date: str | None) -> bool:
    day = as_day(date or "")
    return bool(day and day < datetime.date.today())

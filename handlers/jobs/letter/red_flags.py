"""What the applicant should know before sending a letter, in the posting's language."""

import datetime
from collections.abc import Iterator
from typing import get_args

from ..common.periods import as_day
from ..common.wording import Wording, wording_for
from ..match.matching import Assessment
from ..vocabulary.words import listed
from .inputs import LANGUAGES, LetterInputs, Tone

POOR_FIT = 0.35


def is_poor_fit(assessment: Assessment) -> bool:
    return bool(assessment.capped_by) or (assessment.fit is not None and assessment.fit < POOR_FIT)


def red_flags(inputs: LetterInputs, assessment: Assessment) -> Iterator[str]:
    say = wording_for(inputs.posting_language)
    yield from _of_the_match(assessment, say)
    yield from _of_the_posting(inputs, say)
    yield from _of_the_applicant(inputs, say)


def _of_the_match(assessment: Assessment, say: Wording) -> Iterator[str]:
    for match in assessment.capped_by:
        yield f"{say('Missing, which caps the fit', 'Fehlt und begrenzt die Passung')}: {match.requirement}"
    for match in assessment.having("missing"):
        if not match.optional and match not in assessment.capped_by:
            yield f"{say('Missing', 'Fehlt')}: {match.requirement}"
    if assessment.fit is not None and assessment.fit < POOR_FIT:
        yield say(
            "The CV shows little of what this posting asks for, so the letter is short.",
            "Der Lebenslauf zeigt wenig von dem, was die Anzeige verlangt. Das Anschreiben ist deshalb kurz.",
        )
    if assessment.without_model:
        yield say(
            "The model for matching by meaning could not be loaded, so requirements were matched by their words "
            "alone. The log says why. Once it can be, write this letter again.",
            "Das Modell für den Abgleich nach Bedeutung ließ sich nicht laden, daher wurde nur der Wortlaut "
            "verglichen. Den Grund nennt das Protokoll. Lassen Sie das Anschreiben danach neu schreiben.",
        )


def _of_the_posting(inputs: LetterInputs, say: Wording) -> Iterator[str]:
    posting, options = inputs.posting, inputs.options
    if not posting.company:
        guesses = listed(posting.company_guesses[:3], say("or", "oder")) if posting.company_guesses else ""
        question = say(f"Is it {guesses}?", f"Ist es {guesses}?") if guesses else say("Which is it?", "Welches ist es?")
        yield say(
            f"The posting leaves its company in doubt, so the letter names none. {question}",
            f"Die Anzeige nennt das Unternehmen nicht eindeutig, daher fehlt es im Anschreiben. {question}",
        )
    if not posting.title:
        yield say(
            "The job's title was not found. Add it.", "Der Stellentitel wurde nicht gefunden. Tragen Sie ihn ein."
        )
    if not posting.requirements:
        yield say(
            "No requirements were found in the posting, so nothing was matched.",
            "In der Anzeige wurden keine Anforderungen gefunden, daher wurde nichts abgeglichen.",
        )
    if posting.asks_salary and not options.salary:
        yield say(
            "The posting asks for your salary expectation. Add it.",
            "Die Anzeige fragt nach Ihrer Gehaltsvorstellung. Tragen Sie sie ein.",
        )
    if posting.asks_start_date and not options.start_date:
        yield say(
            "The posting asks for your earliest start date. Add it.",
            "Die Anzeige fragt nach Ihrem frühesten Eintrittstermin. Tragen Sie ihn ein.",
        )
    if _has_passed(posting.deadline):
        yield say(f"The deadline, {posting.deadline}, has passed.", f"Die Frist ({posting.deadline}) ist abgelaufen.")
    if inputs.posting_language not in LANGUAGES:
        yield "The posting is in neither German nor English, so little of it may have been understood."


def _of_the_applicant(inputs: LetterInputs, say: Wording) -> Iterator[str]:
    profile, options = inputs.profile, inputs.options
    if _has_passed(options.start_date):
        yield say("Your start date lies in the past.", "Ihr Eintrittstermin liegt in der Vergangenheit.")
    if not profile.name:
        yield say(
            "Your name was not found in the CV. Add it.",
            "Ihr Name wurde im Lebenslauf nicht gefunden. Tragen Sie ihn ein.",
        )
    if not profile.experience:
        yield say(
            "No job was found in the CV. If it has any, add them to your profile.",
            "Im Lebenslauf wurde keine Stelle gefunden. Falls er welche nennt, ergänzen Sie sie in Ihrem Profil.",
        )
    if doubtful := [job.company for job in profile.experience if job.guessed and job.company][:3]:
        yield say(
            f"The CV leaves in doubt whether you were employed by {listed(doubtful, 'and')}, so the letter does not "
            "say so. Confirm or correct your jobs in your profile.",
            f"Der Lebenslauf nennt {listed(doubtful, 'und')} nicht eindeutig als Arbeitgeber, daher fehlt das im "
            "Anschreiben. Bestätigen oder berichtigen Sie Ihre Stellen in Ihrem Profil.",
        )
    if options.language == "de" and len(profile.address) < 2:
        yield say(
            "The CV has no full postal address. Add it.",
            "Im Lebenslauf fehlt eine vollständige Anschrift. Tragen Sie sie ein.",
        )
    if inputs.profile_language != options.language:
        yield say(
            "The CV is in another language than the letter, which so uses only what needs no translation: employers, "
            "titles, tools and dates.",
            "Der Lebenslauf ist in einer anderen Sprache als das Anschreiben. Es nutzt daher nur, was keine "
            "Übersetzung braucht: Arbeitgeber, Titel, Werkzeuge und Daten.",
        )
    if options.tone not in (tones := get_args(Tone)):
        yield say(
            f"There is no tone `{options.tone}`, so the letter is professional. There are: {', '.join(tones)}.",
            f"Den Ton `{options.tone}` gibt es nicht, daher gilt professional. Es gibt: {', '.join(tones)}.",
        )


def _has_passed(date: str | None) -> bool:
    day = as_day(date or "")
    return bool(day and day < datetime.date.today())

"""From a posting, a profile and options to a letter with its claims and red flags."""

import datetime
import re
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, Field

from ....config.errors import DropdeskError
from ...endpoint import Complete
from ...reading.language import detect_language
from ..content import Posting, Profile
from ..cv.periods import as_day
from ..evidence import Dossier, Statement
from ..matching import Assessment, assess
from ..meaning import Similarities
from ..names import ROLE_WORD, without_gender_mark
from ..places import POSTCODE_TOWN
from ..terms import terms_in
from .composing import Composer, Need, Sentence, Wishes
from .english import English
from .german import German
from .german_grammar import NO_PERSON, mid_sentence
from .rewording import reword
from .sheet import body_of, count_words, read_sheet
from .templating import Layout, escape, render
from .voice import Voice

TONES = ("professional", "modern", "formal")
_LANGUAGES = {"de": "German", "en": "English"}
_AMERICAN = re.compile(r", (?:[A-Z]{2}|[A-Z][a-z]+ \d{5})\b(?<!UK)|^\(\d{3}\) \d{3}|^\+1\b|United States|\bUSA\b")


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


@dataclass
class Letter:
    markdown: str
    assessment: Assessment
    content: dict[str, Any] = field(default_factory=dict)
    """The storage contract's `cover_letter.content`, but for the two ids."""


def write_letter(
    posting: Posting,
    posting_language: str,
    profile: Profile,
    profile_language: str,
    options: Options,
    layout: Layout,
    similarities: Similarities,
    complete: Complete | None = None,
) -> Letter:
    language = options.language
    own = [*options.sentences, *options.general_sentences]
    dossier = Dossier(profile, profile_language, list(filter(None, (*own, options.start_date, options.salary))))
    assessment = assess(posting, dossier, similarities)
    american = any(_AMERICAN.search(text) for text in (*profile.address, profile.phone or ""))
    voice: Voice = German(options.tone) if language == "de" else English(options.tone, american)
    # Tasks in another language cannot be quoted, and terms and fields match across languages anyway.
    quotable = posting if posting_language == language else posting.model_copy(update={"responsibilities": []})
    composer = Composer(quotable, dossier, assessment, voice, language)

    def stated(text: str, label: str) -> Statement:
        return Statement("own", text, label, dossier.quote(text))

    wishes = Wishes(
        opening=[stated(text, "job.toml: sentences") for text in options.sentences],
        general=[
            stated(text, "applicant.toml: sentences")
            for text in options.general_sentences
            if detect_language(text, language) == language
        ],
        start=stated(options.start_date, "applicant.toml: start_date") if options.start_date else None,
        salary=stated(options.salary, "applicant.toml: salary") if options.salary else None,
    )
    paragraphs = composer.paragraphs(wishes)
    flags = _flags(posting, posting_language, dossier, assessment, options)
    if complete:
        try:
            words = max(options.max_words - 40, 30)
            paragraphs, dropped = reword(paragraphs, posting, dossier, complete, language, options.tone, words)
        except DropdeskError as error:
            flags.append(f"{error.message} The letter is worded without it.")
        else:
            flags += [f"The CV did not bear out {dropped} of the language model's sentences, so they were dropped."] * (
                dropped > 0
            )
    values = _values(posting, profile, options, voice, american)
    while True:
        texts = [text for paragraph in paragraphs if (text := " ".join(s.text for s in paragraph if not s.closes))]
        outlook = " ".join(s.text for paragraph in paragraphs for s in paragraph if s.closes)
        if language == "de" and texts:
            texts[0] = _after_salutation(texts[0])
        markdown = render(layout, values | {"paragraphs": texts, "outlook": outlook})
        body = body_of(markdown)
        if count_words(body) <= options.max_words:
            break
        if not _shorten(paragraphs, composer.short_opening(), flags):
            flags.append(f"The template alone is longer than {options.max_words} words.")
            break
    claims = [s for paragraph in paragraphs for s in paragraph if s.statements and escape(s.text)[2:] in markdown]
    named = {
        term.key: term.spelling
        for s in claims
        for term in terms_in(s.text, dossier.skill_names)
        if term.is_known and dossier.naming(term.key)
    }
    content = {
        "language": language,
        "tone": options.tone,
        "body_markdown": body,
        "full_text": read_sheet(markdown).text,
        "word_count": count_words(body),
        "matched_requirements": [match.requirement for match in assessment.having("met")],
        "highlighted_skills": list(named.values()),
        "red_flags": list(dict.fromkeys(flags)),
        "claims": [
            {
                "claim": sentence.text,
                "evidence": list(dict.fromkeys(statement.label for statement in sentence.statements)),
                "quotes": list(dict.fromkeys(quote for statement in sentence.statements for quote in statement.quotes)),
            }
            for sentence in claims
        ],
    }
    return Letter(markdown, assessment, content)


def _shorten(paragraphs: list[list[Sentence]], short_opening: Sentence, flags: list[str]) -> bool:
    """Drop the last of the least needed sentences, so that none loses the one that it follows from."""
    places = [(s.need, -row, -column) for row, paragraph in enumerate(paragraphs) for column, s in enumerate(paragraph)]
    if not places:
        return False
    need, row, column = min(places)
    if need is Need.FRAME and paragraphs[-row][-column] != short_opening and len(places) == 1:
        paragraphs[-row][-column] = short_opening
        return True
    if need is Need.OWN:
        flags.append("Some of your own words were left out, to keep within max_words.")
    del paragraphs[-row][-column]
    return True


def _after_salutation(text: str) -> str:
    """The salutation ends with a comma, so only a noun or "Sie" keeps its capital."""
    return re.sub(
        r"^(?:An|Gern|Gerne|Ich|Mit|Die|Der|Das|Als|Seit|Für|In|Bei|Besonders|Mich|Derzeit|Zuletzt|Zuvor|Dort"
        r"|Auch|Dafür)\b",
        lambda word: word[0].lower(),
        text,
    )


def _values(posting: Posting, profile: Profile, options: Options, voice: Voice, american: bool) -> dict[str, Any]:
    is_german = options.language == "de"
    form, name = re.fullmatch(r"(?s)(?:(Frau|Herrn?|Mrs?\.?|Ms\.?) )?(.*)", posting.contact_person or "").groups()  # pyright: ignore
    gender = "" if not form else "f" if form.rstrip(".") in ("Frau", "Mrs", "Ms") else "m"
    parts = re.search(r"((?:(?:Prof|Dr)\. )*).*?((?:(?:von|van|de|der|zu) )*\S+)$", name)
    addressee = {"f": "Frau ", "m": "Herrn "}.get(gender, "") + name if is_german else name
    day = as_day(options.date) if options.date else datetime.date.today()
    title = without_gender_mark(posting.title or "").replace("Hilfskräfte", "Hilfskraft")
    town = POSTCODE_TOWN.search("\n".join(profile.address))
    papers = {
        "de": ("Lebenslauf", "Zeugnisse", "Zertifikate"),
        "en": ("Résumé" if american else "CV", "references", "certificates"),
    }[options.language]
    sorts = ("cv", "reference", "certificate")
    return {
        "sender": list(filter(None, (profile.name, *profile.address, profile.phone, profile.email))),
        "name": profile.name,
        "recipient": list(filter(None, (posting.company, addressee, *posting.postal_address))),
        "contact": {"name": name, "form": gender, "surname": parts[1] + parts[2] if parts else ""},
        "city": options.city or (town[1] if town else profile.city),
        "date": voice.date(day) if day else options.date,
        "title": mid_sentence(title) if is_german and not NO_PERSON.match(title) else title,
        "title_is_role": bool(title)
        and not NO_PERSON.match(title)
        and bool(ROLE_WORD.search(title) or posting.title != title),
        "company": posting.company,
        "reference": posting.reference,
        "tone": options.tone,
        "american": american,
        "enclosures": []
        if options.enclosures is None
        else [paper for sort, paper in zip(sorts, papers, strict=True) if sort in ("cv", *options.enclosures)],
        "posting": posting.model_dump(exclude={"raw_text"}),
        "profile": profile.model_dump(exclude={"raw_text"}),
    }


def _flags(
    posting: Posting, posting_language: str, dossier: Dossier, assessment: Assessment, options: Options
) -> list[str]:
    missing = sorted((m for m in assessment.having("missing") if not m.optional), key=lambda match: not match.hard)
    flags = [f"Missing{f' ({match.hard})' if match.hard else ''}: {match.requirement}" for match in missing]
    today = datetime.date.today()
    deadline, start = as_day(posting.deadline or ""), as_day(options.start_date)
    written_in = _LANGUAGES.get(dossier.language, "another language")
    conditions = {
        "The posting does not name its company. Add `company` to job.toml.": not posting.company,
        "The job's title was not found. Add `title` to job.toml.": not posting.title,
        "No requirements were found in the posting, so nothing was matched.": not posting.requirements,
        "The posting asks for your salary expectation. Add `salary` to applicant.toml.": posting.asks_salary
        and not options.salary,
        "The posting asks for your earliest start date. Add `start_date` to applicant.toml.": posting.asks_start_date
        and not options.start_date,
        "Your `start_date` lies in the past.": start and start < today,
        f"The deadline, {posting.deadline}, has passed.": deadline and deadline < today,
        "Your name was not found in the CV. Add `name` to applicant.toml.": not dossier.profile.name,
        "The CV has no full postal address. Add `address` to applicant.toml.": options.language == "de"
        and len(dossier.profile.address) < 2,
        f"The CV is in {written_in} and the letter in {_LANGUAGES[options.language]}, so it uses only what needs "
        "no translation: "
        "employers, titles, tools and dates. A CV in the letter's language gives a fuller one.": dossier.language
        != options.language,
        "The CV shows little of what this posting asks for. Say why you apply under `sentences` "
        "in job.toml.": assessment.fit is not None and assessment.fit < 0.25,
        "The model for matching by meaning could not be loaded (see `dropdesk logs`), so requirements were matched by "
        "their words alone. Once it can, run `dropdesk letter` for this job.": assessment.without_model,
        f"The file holds further vacancies ({'; '.join(posting.other_titles)}). This letter is "
        "for the first.": posting.other_titles,
        f"There is no tone `{options.tone}`, so the letter is professional. There are: "
        f"{', '.join(TONES)}.": options.tone not in TONES,
        "The posting is in neither German nor English, so little of it may have been understood.": posting_language
        not in _LANGUAGES,
    }
    return [*flags, *(flag for flag, holds in conditions.items() if holds)]

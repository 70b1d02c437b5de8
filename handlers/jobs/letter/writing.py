"""From a posting, a profile and options to a letter with its claims and red flags."""

import datetime
import re
from dataclasses import dataclass, field
from typing import Any

from ....config.errors import DropdeskError
from ...llm.endpoint import Complete
from ...text.language import detect_language
from ..common.content import Posting, Profile
from ..common.periods import as_day
from ..common.similarity import Similarities
from ..match.evidence import Dossier, Statement
from ..match.matching import Assessment, assess
from ..vocabulary.names import ROLE_WORD
from ..vocabulary.places import POSTCODE_TOWN
from ..vocabulary.terms import terms_in
from .composing import Composer, Need, Sentence, Wishes, bare_title
from .english import English
from .german import German
from .german_grammar import NO_PERSON, mid_sentence
from .inputs import Options
from .phrasing import Voice
from .red_flags import red_flags
from .rewording import reword
from .sheet import body_of, count_words, read_sheet
from .templating import Layout, escape, render

_AMERICAN = re.compile(r", (?:[A-Z]{2}|[A-Z][a-z]+ \d{5})\b(?<!UK)|^\(\d{3}\) \d{3}|^\+1\b|United States|\bUSA\b")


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
    paragraphs = composer.paragraphs(_wishes(options, dossier))
    flags = list(red_flags(posting, posting_language, dossier, assessment, options))
    if complete:
        try:
            words = max(options.max_words - 40, 30)
            paragraphs, dropped = reword(paragraphs, posting, dossier, complete, language, options.tone, words)
        except DropdeskError as error:
            flags.append(f"{error.message} The letter is worded without it.")
        else:
            if dropped:
                flags.append(
                    f"The CV did not bear out {dropped} of the language model's sentences, so they were dropped."
                )
    values = _values(posting, profile, options, voice, american)
    while count_words(body_of(markdown := _laid_out(paragraphs, layout, values, language))) > options.max_words:
        if not _shorten(paragraphs, composer.short_opening(), flags):
            flags.append(f"The template alone is longer than {options.max_words} words.")
            break
    body = body_of(markdown)
    # A user's template may leave paragraphs out. A sentence's first letter may have lost its capital.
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
        "claims": list(map(_claim, claims)),
    }
    return Letter(markdown, assessment, content)


def _wishes(options: Options, dossier: Dossier) -> Wishes:
    def stated(text: str, label: str) -> Statement:
        return Statement("own", text, label, dossier.quote(text))

    language = options.language
    general = [text for text in options.general_sentences if detect_language(text, language) == language]
    return Wishes(
        opening=[stated(text, "job.toml: sentences") for text in options.sentences],
        general=[stated(text, "applicant.toml: sentences") for text in general],
        start=stated(options.start_date, "applicant.toml: start_date") if options.start_date else None,
        salary=stated(options.salary, "applicant.toml: salary") if options.salary else None,
    )


def _laid_out(paragraphs: list[list[Sentence]], layout: Layout, values: dict[str, Any], language: str) -> str:
    texts = [text for paragraph in paragraphs if (text := " ".join(s.text for s in paragraph if not s.closes))]
    outlook = " ".join(s.text for paragraph in paragraphs for s in paragraph if s.closes)
    if language == "de" and texts:
        texts[0] = _after_salutation(texts[0])
    return render(layout, values | {"paragraphs": texts, "outlook": outlook})


def _claim(sentence: Sentence) -> dict[str, Any]:
    return {
        "claim": sentence.text,
        "evidence": list(dict.fromkeys(statement.label for statement in sentence.statements)),
        "quotes": list(dict.fromkeys(quote for statement in sentence.statements for quote in statement.quotes)),
    }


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
        r"^(?:An|Auf|Gern|Gerne|Ich|Mit|Die|Der|Das|Als|Seit|Für|In|Bei|Besonders|Mich|Derzeit|Zuletzt|Zuvor|Dort"
        r"|Auch|Dafür)\b",
        lambda word: word[0].lower(),
        text,
    )


def _values(posting: Posting, profile: Profile, options: Options, voice: Voice, american: bool) -> dict[str, Any]:
    is_german = options.language == "de"
    contact = _contact(posting.contact_person or "")
    addressee = ({"f": "Frau ", "m": "Herrn "}.get(contact["form"], "") if is_german else "") + contact["name"]
    day = as_day(options.date) if options.date else datetime.date.today()
    title = bare_title(posting.title or "")
    is_role = not NO_PERSON.match(title) and (ROLE_WORD.search(title) or posting.title != title)
    town = POSTCODE_TOWN.search("\n".join(profile.address))
    return {
        "sender": list(filter(None, (profile.name, *profile.address, profile.phone, profile.email))),
        "name": profile.name,
        "recipient": list(filter(None, (posting.company, addressee, *posting.postal_address))),
        "contact": contact,
        "city": options.city or (town[1] if town else profile.city),
        "date": voice.date(day) if day else options.date,
        "title": mid_sentence(title) if is_german and not NO_PERSON.match(title) else title,
        "title_is_role": bool(title and is_role),
        "company": posting.company,
        "reference": posting.reference,
        "tone": options.tone,
        "american": american,
        "enclosures": _enclosures(options, american),
        "posting": posting.model_dump(exclude={"raw_text"}),
        "profile": profile.model_dump(exclude={"raw_text"}),
    }


def _contact(person: str) -> dict[str, str]:
    form = re.match(r"(?:(?P<woman>Frau|Mrs\.?|Ms\.?)|Herrn?|Mr\.?) ", person)
    name = person[form.end() :] if form else person
    parts = re.search(r"((?:(?:Prof|Dr)\.? |Professor )*).*?((?:(?:von|van|de|der|zu) )*\S+)$", name)
    gender = "" if not form else "f" if form["woman"] else "m"
    title, surname = parts.groups() if parts else ("", "")
    return {"name": name, "form": gender, "title": title.strip(), "surname": title + surname}


def _enclosures(options: Options, american: bool) -> list[str]:
    if options.enclosures is None:
        return []
    names = {
        "de": {"cv": "Lebenslauf", "reference": "Zeugnisse", "certificate": "Zertifikate"},
        "en": {"cv": "Résumé" if american else "CV", "reference": "references", "certificate": "certificates"},
    }
    return [name for sort, name in names[options.language].items() if sort in ("cv", *options.enclosures)]

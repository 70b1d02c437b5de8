"""From a posting, a profile and options to a letter with its claims and red flags."""

import datetime
import re
from dataclasses import dataclass
from typing import Any

from ....config.errors import DropdeskError
from ...llm.endpoint import Complete
from ..common.periods import as_day
from ..common.similarity import Entailments, Similarities
from ..common.wording import wording_for
from ..match.evidence import Evidence, Span, Statement
from ..match.matching import Assessment, assess
from ..vocabulary.names import ROLE_WORD
from ..vocabulary.places import POSTCODE_TOWN
from .composing import Composer
from .english.sentences import English
from .gap import gap_text, with_gap_flag
from .german.nouns import NO_PERSON, mid_sentence
from .german.sentences import German
from .inputs import LetterInputs, Options
from .naming import bare_title, proper_names
from .phrasing import is_american
from .red_flags import red_flags
from .relevance import Relevance
from .rewording import reword
from .sentence import Phrasing, Priority, Sentence
from .sheet import body_of, count_words, read_sheet
from .templating import escape, render

# A German salutation ends with a comma, so only a noun or "Sie" keeps its capital after it.
_NO_NOUN = re.compile(
    r"^(?:An|Auf|Gerne?|Ich|Mit|Die|Der|Das|Als|Seit|Für|In|Bei|Besonders|Mich|Derzeit|Zuletzt|Zuvor|Dort|Auch|Dafür)\b"
)


@dataclass
class Letter:
    markdown: str
    evidence: Evidence
    assessment: Assessment
    relevance: Relevance
    content: dict[str, Any]
    """The storage contract's `cover_letter.content`, but for the two ids."""
    statements: list[Statement]
    """All that its claims and its match quote."""
    posting_quotes: list[Span]


def write_letter(
    inputs: LetterInputs,
    similarities: Similarities,
    complete: Complete | None = None,
    entailments: Entailments | None = None,
) -> Letter:
    posting, profile, options = inputs.posting, inputs.profile, inputs.options
    evidence = Evidence(profile, inputs.profile_language, options.own_words, options.answers)
    assessment = assess(posting, evidence, similarities, entailments, inputs.posting_language)
    american = is_american(*profile.address, profile.phone or "")
    is_german = options.language == "de"
    phrasing = German(options.tone) if is_german else English(options.tone, american, proper_names(profile, posting))
    relevance = Relevance(posting, evidence, assessment, similarities)
    composer = Composer(inputs, evidence, assessment, relevance, phrasing)
    say = wording_for(inputs.posting_language)
    paragraphs, flags = composer.paragraphs(), list(red_flags(inputs, assessment))
    try:
        paragraphs, dropped = reword(paragraphs, posting, evidence, options, complete) if complete else (paragraphs, 0)
        if dropped:
            flags.append(
                say(
                    f"The CV did not bear out {dropped} of the language model's sentences, so they were dropped.",
                    f"Der Lebenslauf belegt {dropped} der Sätze des Sprachmodells nicht. Sie wurden gestrichen.",
                )
            )
    except DropdeskError as error:
        flags.append(f"{error.message} {say('The letter is worded without it.', 'Das Anschreiben entstand ohne es.')}")
    values = _values(inputs, phrasing, american)
    own = _own_words(paragraphs)
    while count_words(body := body_of(markdown := _rendered(paragraphs, inputs, values))) > options.max_words:
        if not _shorten(paragraphs, composer.short_opening()):
            most = options.max_words
            flags.append(
                say(f"The template alone is longer than {most} words.", f"Schon die Vorlage hat über {most} Wörter.")
            )
            break
    if _own_words(paragraphs) < own:
        flags.append(
            say(
                "Some of your own words were left out, to keep within max_words.",
                "Einige Ihrer eigenen Worte wurden weggelassen, um max_words einzuhalten.",
            )
        )
    # A user's template may leave paragraphs out. A sentence's first letter may have lost its capital.
    printed = [s for paragraph in paragraphs for s in paragraph if escape(s.text)[2:] in markdown]
    claims, asked = [s for s in printed if s.statements], {s.text: s.asked for s in printed if s.asked}
    terms = evidence.terms_in(*(claim.text for claim in claims))
    named = {term.key: term.spelling for term in terms if term.is_known and evidence.naming(term.key)}
    content = {
        "language": options.language,
        "tone": options.tone,
        "body_markdown": body,
        "full_text": read_sheet(markdown).text,
        "word_count": count_words(body),
        "matched_requirements": [match.requirement for match in assessment.having("met")],
        "highlighted_skills": list(named.values()),
        "red_flags": with_gap_flag(list(dict.fromkeys(flags)), markdown, inputs.posting_language),
        "claims": list(map(_claim, claims)),
        "posting_claims": [{"claim": text, "quotes": [span.quote]} for text, span in asked.items()],
    }
    quoted = [statement for each in (*claims, *assessment.matches) for statement in each.statements]
    return Letter(markdown, evidence, assessment, relevance, content, quoted, list(asked.values()))


def _rendered(paragraphs: list[list[Sentence]], inputs: LetterInputs, values: dict[str, Any]) -> str:
    texts = [text for paragraph in paragraphs if (text := " ".join(s.text for s in paragraph if not s.closes))]
    outlook = " ".join(s.text for paragraph in paragraphs for s in paragraph if s.closes)
    if inputs.options.language == "de" and texts:
        texts[0] = _NO_NOUN.sub(lambda word: word[0].lower(), texts[0])
    markdown = render(inputs.template, values | {"paragraphs": texts, "outlook": outlook})
    gap = gap_text(inputs.options.language)
    return markdown.replace(escape(gap), gap)  # it is no link, and easier to replace without backslashes


def _own_words(paragraphs: list[list[Sentence]]) -> int:
    return sum(s.priority is Priority.OWN and bool(s.statements) for paragraph in paragraphs for s in paragraph)


def _claim(sentence: Sentence) -> dict[str, Any]:
    return {
        "claim": sentence.text,
        "evidence": list(dict.fromkeys(statement.label for statement in sentence.statements)),
        "quotes": list(dict.fromkeys(quote for statement in sentence.statements for quote in statement.quotes)),
    }


def _shorten(paragraphs: list[list[Sentence]], short_opening: Sentence) -> bool:
    """Drop the last of the least needed sentences, so that none loses the one that it follows from."""
    places = [
        (s.priority, -row, -column) for row, paragraph in enumerate(paragraphs) for column, s in enumerate(paragraph)
    ]
    if not places:
        return False
    priority, row, column = min(places)
    if priority is Priority.FRAME and paragraphs[-row][-column] != short_opening and len(places) == 1:
        paragraphs[-row][-column] = short_opening
        return True
    paragraph = paragraphs[-row]
    # A need is not named without its answer.
    del paragraph[-column - (column < 0 and bool(paragraph[-column - 1].asked)) : -column + 1]
    return True


def _values(inputs: LetterInputs, phrasing: Phrasing, american: bool) -> dict[str, Any]:
    posting, profile, options = inputs.posting, inputs.profile, inputs.options
    is_german = options.language == "de"
    contact = _contact(posting.contact_person or "")
    addressee = ({"f": "Frau ", "m": "Herrn "}.get(contact["form"], "") if is_german else "") + contact["name"]
    day = as_day(options.date) if options.date else datetime.date.today()
    title = bare_title(posting.title or "")
    is_role = not NO_PERSON.match(title) and (ROLE_WORD.search(title) or posting.title != title)
    named = (posting.company, addressee) if is_german else (addressee, posting.company)
    town = POSTCODE_TOWN.search("\n".join(profile.address))
    return {
        "sender": list(filter(None, (profile.name, *profile.address, profile.phone, profile.email))),
        "name": profile.name,
        "recipient": list(filter(None, (*named, *posting.postal_address))),
        "contact": contact,
        "city": options.city or (town[1] if town else profile.city),
        "date": phrasing.date(day) if day else options.date,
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
    return [name for kind, name in names[options.language].items() if kind in ("cv", *options.enclosures)]

"""Noun phrases, with the articles, the "and" and the whole words that a list leaves out."""

import re
from itertools import pairwise

from ...vocabulary.names import ROLE_WORD, without_legal_form
from ..phrasing import small, split_outside_brackets
from ..tagging import likeliest
from . import words

Names = frozenset[str]
"""Words that keep their capital within a sentence."""

_SHORT_FORMS = {
    r"\b[Ii]ncl?\.(?= [^A-Z])|\b[Ii]ncl\b\.?|\binc\b\.?": "including",
    r"\b[Aa]pprox\b\.?|~ ?(?=[\d$£€])|\bc\. ?(?=\d)": "about ",
    r"\bw/o\b": "without",
    r"\bw/ ?": "with ",
    r"(?<=[a-z]) [&+] (?=[a-z])": " and ",
    r"/(?=(?:day|night|shift|week|month|year|hour)\b)": " a ",
    r"\byrs\b": "years",
    r"\bhrs\b": "hours",
    r"\bmgmt\b": "management",
    r",? etc\b\.?": "",
}
_SPOKEN_AS_WORDS = {"REST", "RAG", "RAID", "LAN", "NAS", "SOAP", "SIEM", "NATO", "NASA"}
_PERSON = re.compile(r"(?i)user|\w*holder|aider|champion|rep|mentor|contact|marshal|warden|deputy|chair|treasurer")
_COMMON_ENDING = re.compile(r"(?:ing|ed|tion|ment|ure|ies|ic|ly|ery|worker)$")
_PREFIXED = re.compile(r"(?:De|Re|Pre|Co|Non|Multi)-[a-z]")
_RELATIVE = re.compile(r" (?:that|which|who|whom|where|when|so|while)\b.*")
_PRONOUN = re.compile(r"\b(?:I|[Yy]ou|[Ww]e|us|[Ii]t|[Tt]hey)\b")
_PRAISE = re.compile(
    r"(?i)\b(?:of the (?:month|year|quarter)|awards?|winner|prize|finalist|record of)\b|^(?:zero|no|top)\b"
)


def spelt_out(text: str) -> str:
    for short, whole in _SHORT_FORMS.items():
        text = re.sub(short, whole, text)
    return " ".join(text.replace(" a hour", " an hour").split())


def with_number_word(text: str) -> str:
    """ "2 apprentices" as "two apprentices", unless another figure stands beside it."""
    found = re.fullmatch(r"(\D*\b[a-z]+ )([2-9])( (?:new )?([a-z]+)\b\D*)", text)
    if not found or not words.is_plural(found[4]):
        return text
    return found[1] + ("two", "three", "four", "five", "six", "seven", "eight", "nine")[int(found[2]) - 2] + found[3]


def mid_sentence(text: str, names: Names) -> str:
    """Without the capital that it has only for opening a line."""
    first, second = [*re.findall(r"[^\s,]+", text), "", ""][:2]
    head = first.partition("-")[0]
    is_word = head.istitle() and (words.lemmas(head) or _COMMON_ENDING.search(head) or _PREFIXED.match(first))
    starts_name = (
        (second.istitle() or second == "&")
        and second not in names
        and not words.is_adjective(head)
        and text[len(first)] == " "
    )
    is_plain = head.lower() in words.DETERMINERS or (is_word and first not in names and not starts_name)
    return small(text) if is_plain else text


def a(noun: str) -> str:
    first = noun.split()[0].replace(".", "")
    is_spelt = first[:2].isupper() and len(re.split("[-/]", first)[0]) <= 4 and first not in _SPOKEN_AS_WORDS
    vowel_sound = "[AEFHILMNORSX]" if is_spelt else r"(?i)(?!uni|us[ae]|eu|one)[aeiou]|hour|hono|8|1[18](?!\d)"
    return f"{'an' if re.match(vowel_sound, first) else 'a'} {noun}"


def as_role(role: str) -> str:
    if re.match(r"(?i)(?:co-?)?founder|head of|chief|director of|vice|C[A-Z]O\b|VP\b|owner|president|the |an? ", role):
        return role
    return f"the {role}" if re.match("(?:main|primary|sole|only|first point) ", role) else a(role)


def the(organisation: str) -> str:
    """In running text, English leaves out the legal form, unless the name is little without it."""
    organisation = (
        organisation if re.search(r"^\S+ Co(?:rp\w*)?\.?$", organisation) else without_legal_form(organisation)
    )
    takes_the = re.match(r"(?:University|Institute|Department|Ministry|City|College|School) (?:of|for) ", organisation)
    return f"the {organisation}" if takes_the else organisation


def head_of(phrase: str) -> tuple[list[str], list[str]]:
    """The words up to the head noun, and those after it."""
    tokens = phrase.split()
    for place, word in enumerate(tokens):
        following = tokens[place + 1] if place + 1 < len(tokens) else ""
        is_participle = word.endswith(("ed", "ing")) and (
            words.is_preposition(following) or following in words.DETERMINERS or following[:1].isdigit()
        )
        is_joint = word in ("and", "or", "that", "which", "who", "including", "while") or word in words.DETERMINERS
        is_adverb = (word.endswith("ly") and not following) or f"{word} {following}" in ("up to", "out of")
        if place and (is_joint or is_participle or is_adverb or words.is_preposition(word) or word[0] in "(–—-"):
            return tokens[:place], tokens[place:]
        if place and word[0].isdigit() and tokens[place - 1].islower() and not words.is_adjective(tokens[place - 1]):
            return tokens[:place], tokens[place:]
        if word.endswith(","):
            return tokens[: place + 1], tokens[place + 1 :]
    return tokens, []


def is_person(phrase: str) -> bool:
    head = "".join(head_of(phrase)[0][-1:]).rstrip(",")
    return bool(ROLE_WORD.fullmatch(head) or _PERSON.fullmatch(head)) and not words.is_plural(head)


def with_article(phrase: str, is_new: bool = False) -> str:
    """One is put back only before a noun that cannot do without. `is_new` is for a thing that was just made."""
    opening, rest = head_of(phrase)
    if not opening or len(opening) > 5:
        return phrase
    first, head, after = opening[0], opening[-1].rstrip(","), " ".join(rest[:2])
    is_counted = first[0] in "0123456789$£€" and not re.match(
        r"[\d.]+(?:-[a-z]|x | (?:minute|hour|day|week|page|bed|seat) )", phrase
    )
    is_determined = first.lower() in words.DETERMINERS or any(each.endswith(("'s", "’s")) for each in opening)
    is_listed = opening[-1].endswith(",") or after.startswith(("and ", "or "))
    if is_counted or is_determined or words.is_preposition(first) or words.is_particle(first) or first == "and":
        return phrase
    if (
        re.search("(?:tion|sion|ment|rollout|launch|design|review|audit)$", head)
        and after.startswith("of ")
        and not is_new
    ):
        return f"the {phrase}"
    if (is_listed and not is_new) or not words.needs_article(head, is_new):
        return phrase
    is_indefinite = is_new or first == "new" or first[0].isdigit() or re.match(r"of (?:[\d$£€]|\w+$)", after)
    return a(phrase) if is_indefinite else f"the {phrase}"


def with_inner_articles(text: str) -> str:
    """After prepositions. A lone noun there is left as it is, as in "on site"."""
    tokens = text.split()
    for place in reversed(range(1, len(tokens) - 1)):
        phrase, before = " ".join(tokens[place:]), tokens[place - 1]
        is_governed = before in ("of", "for", "on", "in", "with", "from", "at", "across", "using", "into")
        if is_governed and len(head_of(phrase)[0]) > 1 and not tokens[place].endswith("ing"):
            fuller = with_article(phrase)
            is_described = words.is_adjective(tokens[place]) and fuller == f"the {phrase}" and " of " not in phrase
            tokens[place:] = (a(phrase) if is_described else fuller).split()
    return " ".join(tokens)


def with_last_and(text: str) -> str:
    """A list needs no "and" before its last item, but a sentence does."""
    *items, last = split_outside_brackets(text, ", ")
    first = last.partition(" ")[0]
    is_comment = not first[:1].isalpha() or words.is_preposition(first) or words.is_adverb(first)
    is_comment = is_comment or words.is_particle(first) or first in words.DETERMINERS
    is_comment = is_comment or bool(_RELATIVE.match(f" {last}"))
    is_participle = first.endswith(("ing", "ed")) and " " in last and not text.partition(" ")[0].endswith("ing")
    if not items or is_comment or is_participle or last.count(" ") > 4 or re.search(r"\b(?:and|or)\b", last):
        return text
    return f"{', '.join(items)} and {last}"


def noun_phrase(text: str, names: Names, is_indefinite: bool = False) -> str | None:
    """If the text is one, in the form that it has within a sentence."""
    main = re.sub(r"\([^()]*\)", "", _RELATIVE.sub("", text))
    tokens = re.findall(r"[\w'’%$£€+-]+", main)
    if not tokens or re.search(r":| [–—-] ", main) or _PRONOUN.search(main) or words.AUXILIARIES.intersection(tokens):
        return None
    first = tokens[0].lower()
    opens_no_noun = likeliest(first, "en").startswith(("PR", "CJ", "TO", "XX", "VM", "VH", "VB")) or words.is_adverb(
        first
    )
    is_figure = first[0].isdigit() and not re.match(r"\d[\d,–+-]* (?!years?|months?|times)[a-z]", main)
    has_verb = any(
        words.base_of(verb, "VBD") and not words.is_preposition(following) and not words.is_adjective(verb)
        for verb, following in re.findall(r"(?:,| and) ([a-z]+) (\S+)", main)
    )
    if (
        opens_no_noun
        or is_figure
        or has_verb
        or _PRAISE.search(main)
        or re.search(r"\b(?:up|down)(?: by)? \d+ ?%", main)
    ):
        return None
    last = next((before for before, word in pairwise(tokens) if words.is_preposition(word)), tokens[-1])
    if "-" in first and words.is_past(first.rpartition("-")[2]):
        return None  # "Spot-checked invoices" may be a deed, and "hand-made shoes" is a thing
    is_clause = any(words.base_of(word, "VBZ") and words.verb_odds(word) > 0.5 for word in head_of(main)[0][1:])
    has_no_noun = not words.is_noun(head_of(main)[0][-1].rstrip(",")) and not words.is_noun(last)
    has_no_noun = has_no_noun and (last.islower() or last == tokens[0])
    has_subject = words.is_plural(first) and any(
        words.base_of(word, "VB") and words.verb_odds(word) > -1 for word in tokens[1:2]
    )
    if (is_clause and first in words.DETERMINERS) or has_subject or has_no_noun or words.is_preposition(tokens[-1]):
        return None
    phrase = mid_sentence(text, names)
    if words.base_of(first, "VBG") and " " in phrase:
        verb, rest = phrase.split(" ", 1)
        phrase = f"the {phrase}" if rest.startswith("of ") else f"{verb} {with_article(rest)}"
    else:
        fuller = with_article(phrase)
        is_activity = re.match(r"(?:\S+ )*?\w+(?:tion|sion|ment) of ", phrase)
        phrase = a(phrase) if is_indefinite and fuller != phrase and not is_activity else fuller
    return with_last_and(with_inner_articles(phrase))

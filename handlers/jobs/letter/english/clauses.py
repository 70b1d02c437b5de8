"""A line of an English CV as a clause. Its words are kept, and only their forms and the articles change."""

import re
from collections.abc import Sequence

from ..phrasing import FIRST_PERSON, QUALIFYING, Clause, parts_of, small
from . import nouns, words
from .nouns import Names

_LABEL = re.compile(r"(?i)^(?:(?:main |key )?(?:duties|responsibilities|tasks|achievements?)|what I (?:do|did)): ")
# In a CV, these were done to the applicant.
_HONOURED = "awarded|named|voted|elected|appointed|ranked|rated|nominated|shortlisted|commended|praised|seconded"
_PASSIVE = re.compile(
    rf"(?i)(?:{_HONOURED}) |(?:promoted|selected|chosen|recogni[sz]ed|involved|tasked|(?:en)?trusted|asked|invited"
    r"|assigned|hired|employed|recruited|based|(?:cross-)?trained|signed off|authori[sz]ed|certified|licensed"
    r"|qualified) (?:twice )?(?:to|as|for|in|with|on|at|from|by|within|after) "
)
# These read like a verb and its object, but name a kind of work: planned maintenance was not planned by the fitter.
_DESCRIPTION = re.compile(
    r"(?i)planned (?:\S+ ){0,2}maintenance|supervised (?:\S+ )?(?:practice|placement|hours)|(?:assisted|supported) "
    r"living|guided reading|controlled drug|(?:experienced|skilled|advanced|dedicated|detailed|mixed|varied) "
    r"|(?:automated|distributed|embedded) (?:[\w-]+ ){0,3}(?:toolkit|tool|framework|library|platform|systems?)\b"
    r"|(?:used|featured|cited|published) (?:\w+ \w+ )?(?:by|in) |\w+ by "
)
_MAKING = frozenset(
    """build create develop design write introduce launch start set establish implement found make devise draft
    open publish deploy ship prototype engineer architect pilot initiate author invent""".split()  # noqa: SIM905
)
_FOLLOWS_ON = re.compile(
    r"(?:There|Here|This|That|These|It|They|He|She|We|Also|Then|And|But|So|Before that|After that)\b"
)


def clause(line: str, is_current: bool, siblings: Sequence[str], names: Names) -> Clause | None:
    """`siblings` are the lines of the same list, whose style tells a verb from a noun."""
    parts = parts_of(nouns.spelt_out(_LABEL.sub("", line)))
    if not parts:
        return None
    first, *rest = (_clause(part, is_current, siblings, names) for part in parts)
    text = first.text if first else ""
    for part, further in zip(parts[1:], rest, strict=True):
        if first and further and first.kind == further.kind == "deed" and len(text + further.text) < 190:
            text += f"{',' * (' and ' in text + further.text)} and {further.text}"
        elif QUALIFYING.search(part):
            return None
    is_own_sentence = FIRST_PERSON.search(line)
    if not is_own_sentence:  # a result that was tacked on is no further object
        text = re.sub(r"^([^,\d()]+), (\d[\d.]*(?:%|-[a-z])[^,()]+)$", r"\1 (\2)", text)
    return first and first._replace(text=text if is_own_sentence else nouns.with_number_word(text))


def _clause(text: str, is_current: bool, siblings: Sequence[str], names: Names) -> Clause | None:
    if text.startswith("I "):
        return Clause("deed", re.sub(r"^((?:am|have|was) )?also ", r"\1", text[2:]))
    if FIRST_PERSON.search(text) and not re.search(r"(?:where|which|that|whom?) I\b", text):
        return None if _FOLLOWS_ON.match(text) else Clause("sentence", text)
    if " " not in text or re.search(r": |\b[a-z]{2,5}\. [a-z]|^[^a-z]*$", text):
        return None
    if deed := _deed(text, is_current, siblings):
        return Clause("deed", deed)
    opening, verb = text.split()[0].rstrip(","), is_verb(text, siblings)
    if verb or (words.is_past(opening) and not _DESCRIPTION.match(text)):
        return None
    if nouns.is_person(text) and not words.base_of(opening, "VBG") and not _DESCRIPTION.match(text):
        person = nouns.with_inner_articles(nouns.mid_sentence(text, names))
        return Clause("deed", f"{'am' if is_current else 'was'} {nouns.as_role(person)}")
    is_work = not _DESCRIPTION.match(text) or re.match("(?i)(?:planned|supervised|guided|controlled) (?!by)", text)
    return Clause("duty", phrase) if is_work and verb is False and (phrase := nouns.noun_phrase(text, names)) else None


def _deed(text: str, is_current: bool, siblings: Sequence[str]) -> str | None:
    first, _, rest = text.partition(" ")
    verb, be = first.lower().rstrip(","), "am" if is_current else "was"
    if words.is_adverb(verb):
        deed = " " in rest and _deed(rest, is_current, siblings)
        if verb in ("also", "currently") or not deed:
            return deed or None
        return re.sub(r"^(?:(?:am|was|have) )?", lambda auxiliary: f"{auxiliary[0]}{verb} ", deed, count=1)
    if re.match(r"(?i)(?:responsible|accountable) for |in charge of |part of (?:an?|the) ", text):
        return f"{be} {nouns.with_last_and(nouns.with_inner_articles(small(text)))}"
    if _PASSIVE.match(text):
        return f"was {small(text)}"
    if _DESCRIPTION.match(text):
        return None
    is_present = is_verb(text, siblings)
    if (base := words.base_of(verb, "VBD")) and words.is_past(verb):
        is_described = rest.startswith("and ") and not words.base_of(rest.split()[1], "VBD")
        if is_described or rest.startswith("of "):
            return None
        return "have " * (is_current and base != verb and _can_be_perfect(text)) + _with_object(
            first.lower(), rest, base
        )
    if not is_present or not (present := base_form(text)):
        return None
    return present if is_current else _in_the_past(present)


def _in_the_past(present: str) -> str | None:
    """Many CVs keep the present tense for a job that has ended."""
    found = re.fullmatch(r"((?:[\w-]+, )*(?:[\w-]+,? and )?[\w-]+)( .+)", present)
    later = re.finditer(r"(?:,| and) (?=[a-z]+ )", found[2]) if found else ()
    if not found or any(_is_plainly_verb(found[2][joint.end() :]) is not False for joint in later):
        return None
    return re.sub(r"\b(?!and\b)[\w-]+", lambda verb: words.past_of(verb[0]), found[1]) + found[2]


def _can_be_perfect(text: str) -> bool:
    """Whether "have" can stand before it: each of its verbs is a participle too, and it names no time."""
    verbs = [word for word in re.findall(r"(?:^|, | and )([\w-]+)", text) if words.base_of(word, "VBD")]
    return all(words.base_of(verb, "VBN") for verb in verbs) and not re.search(
        r"\b(?:(?:19|20)\d\d|last|ago|when)\b", text
    )


def base_form(text: str) -> str | None:
    """ "Plans and leads audits" or "Plan and lead audits" as "plan and lead audits"."""
    first, _, rest = text.partition(" ")
    verb, comma = first.lower().rstrip(","), "," * first.endswith(",")
    if words.base_of(verb, "VB"):
        return _with_object(verb + comma, rest, verb)
    base = words.base_of(verb, "VBZ")
    for found in reversed(list(re.finditer(r"(?:^and |^(?=\w+,? )|, (?:and )?| and )([a-z]+s)(?= )", rest))):
        is_next = not found.start() and (comma or found[0].startswith("and "))
        if (other := words.base_of(found[1], "VBZ")) and (found.start() or is_next):
            reading = is_next or is_verb(rest[found.start(1) :], ())
            if reading is None:
                return None
            rest = rest[: found.start(1)] + other + rest[found.end(1) :] if reading else rest
    return base and _with_object(base + comma, rest, base)


def is_verb(text: str, siblings: Sequence[str]) -> bool | None:
    """Whether it opens with a verb in the present tense. None if it may: "Process orders" or "Stock counts"."""
    styles = [_is_plainly_verb(line) for line in siblings if line != text and not _is_past(line)]
    verbs, others = styles.count(True), styles.count(False)
    if (plain := _is_plainly_verb(text)) is not None:
        first, second = [*text.lower().split(), "", ""][:2]
        # Among verbs, a word that can be one is not taken for a noun, however seldom it is a verb elsewhere.
        is_in_doubt = verbs > others and words.base_of(first, "VB") and words.is_preposition(second) and second != "of"
        return None if is_in_doubt and not plain else plain
    if any(map(_is_plainly_verb, re.split(", (?:and )?| and ", text)[1:])):
        return True
    following = text.split()[1].rstrip(",")
    if not words.lemmas(following) and words.verb_odds(text.split()[0]) < -3:
        return None  # "Bank recs"
    if words.is_plural(following) and any(map(_is_past, siblings)) and not re.search("(?:tion|ment)s$", following):
        return None if words.base_of(following, "VBZ") and verbs <= others else True
    if (
        words.is_plural(following)
        and verbs <= others
        and not re.search("(?:tion|sion|ment|ance)s$", following)
        and not words.base_of(following, "VBZ")
    ):
        return None  # "Search vehicles" or "Staff rotas"
    if verbs > others:
        return True if words.is_plural(following) or words.verb_odds(text.split()[0]) > -2 else None
    # "Stock control" and "Bank reconciliations" end in a noun for the work itself.
    names_work = re.search("(?:tion|sion|ment|ance)s?$", following) or words.base_of(following, "VB")
    return False if not verbs and (others or (names_work and not words.base_of(text.split()[0], "VBZ"))) else None


def _is_past(line: str) -> bool:
    first = line.partition(" ")[0]
    return bool(words.base_of(first, "VBD")) and not words.base_of(first, "VB")


def _is_plainly_verb(text: str) -> bool | None:
    first, second, third = [*text.split(), "", "", ""][:3]
    verb, following = first.lower().rstrip(","), second.rstrip(",")
    form = next((form for form in ("VB", "VBZ") if words.base_of(verb, form)), None)
    if not form or not second or second == "of" or verb in words.AUXILIARIES:
        return False
    odds = 5 if "-" in verb else words.verb_odds(verb)  # "e-file", "co-lead"
    if not words.lemmas(verb.rpartition("-")[2]) and following.endswith("ing"):
        return False  # "Alginate mixing" only ends as verbs do
    if words.is_adjective(verb) and odds < -1.5 and not (following in words.DETERMINERS or words.is_plural(following)):
        return False
    if first.endswith(",") or second in ("and", "or"):
        partner = (third if second in ("and", "or") else second).rstrip(",")
        objects = re.sub(r"^(?:\S+, )*(?:\S+ )?(?:and|or) ", "", text)
        is_chain = words.base_of(partner, form) and " " in objects and objects.split()[1] != "of"
        return (True if odds > -2.5 else _is_plainly_verb(objects)) if is_chain and objects != text else odds > 2
    if following in words.DETERMINERS or following[0] in "0123456789$£€" or words.is_particle(following):
        return True
    if words.is_preposition(following):
        return odds > -0.9 or (following in ("into", "onto") and form == "VB" and "ADV" in words.lemmas(verb))
    if following.endswith("ed") and words.is_preposition(third):  # "Research cited in …"
        return False
    if (words.is_adjective(following) and third) or odds > 1.5:
        return True
    if following in ("outs", "ups", "offs", "ins") or (following.endswith("ing") and not _has_noun(third)):
        return False
    return True if odds > 0 else None


def _has_noun(word: str) -> bool:
    return bool(word) and word not in ("and", "or") and not words.is_preposition(word)


def _with_object(verb: str, rest: str, base: str) -> str:
    further = re.match(r"((?:\w+, )*(?:\w+ )?and )([a-z-]+) (.+)", rest) if verb.endswith(",") else None
    further = further or re.match(r"(and )([a-z-]+) (.+)", rest)
    if further:
        second = words.base_of(further[2], "VBD") or further[2]
        return f"{verb} {further[1]}{_with_object(further[2], further[3], second)}"
    particle = re.match(r"(?:(?:up|out) (?!to ))?", rest)
    lead, rest = (particle[0], rest[particle.end() :]) if particle else ("", rest)
    rest = nouns.with_inner_articles(nouns.with_article(rest, base in _MAKING))
    return f"{verb} {lead}{_with_last_deed(rest) or nouns.with_last_and(rest)}"


def _with_last_deed(rest: str) -> str | None:
    """ "… the ordering, cut waste by 12%" as "… the ordering, and cut waste by 12%"."""
    found = re.fullmatch(r"(.+), ([a-z]+) ([^,]+)", rest)
    if not found or found[3].startswith("and ") or words.is_particle(found[2]):
        return None
    is_past = words.base_of(found[2], "VBD") and not words.is_preposition(found[3].split()[0])
    is_deed = is_past or (words.base_of(found[2], "VB") and _is_plainly_verb(f"{found[2]} {found[3]}"))
    return f"{found[1]}{',' * (' and ' in rest)} and {found[2]} {found[3]}" if is_deed else None


def self_description(line: str, names: Names) -> str | None:
    """A summary's "Registered nurse with six years on wards", or its sentence that opens with "I am a", as that."""
    parts = parts_of(nouns.spelt_out(line))
    text = re.sub(r"^I(?: am|['’]m) (?=an? )", "", parts[0]) if len(parts) == 1 else ""
    # Its adjectives may be joined by commas and "and".
    person = re.sub(r"^(?:[Aa]n? )?(?:[\w-]+(?:,| and) )+", "", text)
    is_person = nouns.is_person(person) or re.match(r"(?:[\w-]+ )+\w+(?:er|or|ist|ant|ive|al) with .*\byears", person)
    if not 3 < text.count(" ") < 32 or not is_person or re.search(r":|\bI\b| (?:is|has|brings) ", text):
        return None
    opening, rest = nouns.head_of(person)
    if opening[-1].endswith(",") and rest and not re.fullmatch(r"with|who|\w+(?:ed|ing)", rest[0]):
        return None  # "Driver, seven years and no accident" is a list
    return f"I am {nouns.as_role(nouns.mid_sentence(text, names))}."

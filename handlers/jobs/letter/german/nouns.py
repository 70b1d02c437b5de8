"""Noun phrases with the articles that a list leaves out, and the names of employers and schools in their cases."""

import re
from typing import NamedTuple

from ...vocabulary.names import LEGAL_FORM, has_legal_form
from ..phrasing import small, split_outside_brackets
from . import words

NO_PERSON = re.compile(r"(?i)(?:praktikum|ausbildung|duales studium|volontariat|minijob|stelle|\w*bearbeitung)\b")
"""A title that cannot follow "als"."""
_SHORT_FORMS = {
    r"\binkl\.": "einschließlich",
    r"\bca\.": "rund",
    r"\bPat\.": "Patienten",
    r"\bDoku\b": "Dokumentation",
    r" f\. ": " für ",
    r"\bPers\.": "Personen",
    r"\bu\. ?a\.": "unter anderem",
    r"\b([Ss])taatl\.": r"\1taatlich",
    r"\bu\.(?= )|(?<=\w) &(?= \w+(?:ung|ion)\b)": " und",
    r", (?=Schwerpunkt [A-ZÄÖÜ])": " mit ",
    r",? (?:etc|usw)\b\.?": "",
    r"\b(durch|für) (?=neues )": r"\1 ein ",
    r"(?<=\d) ?%": "\xa0%",
}
_HEAD = re.compile(r"((?:[A-Za-zÄÖÜäöüß][a-zäöüß]+ )*?)((?:[\w-]+-(?:,| und| oder) )*[A-ZÄÖÜ\d][\w-]*\w)(?![\w/])(.*)")
_OBJECT = re.compile(r" (?:von|de[rs]|eine[rs]|unsere[rs]|Ihre[rs]|[a-zäöü]{4,}er)\b")
_ADJECTIVE = re.compile(r"^(\w+(?:isch|lich)|Deutsch|Frei|Neu|Erst|Allgemein|Vereinigt)e[rs]?(?= [A-ZÄÖÜ])")
_FEMININE = re.compile(
    rf" (?!Inc|Ltd|LL|Corp|e\. ?V|Pt|Lim|s\.r){LEGAL_FORM}$|(?i:stadt|universität|schule|stiftung|bank|kasse|gruppe"
    r"|klinik|kanzlei|praxis|agentur|akademie|gemeinde|alliance|gesellschaft|kita|apotheke|spedition|station|erei"
    r"|residenz|stätte)\b|\b(?:TU|FH|RWTH|ETH|LMU|IHK|HAW|DHBW)\b"
)
_NOT_FEMININE = re.compile(
    r"(?i)(?:institute?|klinikum|zentrum|team|amt|verein|verband|dienst|ministerium|kreis|werk|verlag|hof"
    r"|magazin|büro|markt)\b| e\. ?V\."
)
_BUILDING = re.compile(r"(?i)(?:\w+e[rs] )?\w*(?:haus|heim|hotel|restaurant|café|klinikum|gasthof|stift|garten) ")


class Phrase(NamedTuple):
    nominative: str
    accusative: str
    is_plural: bool


class _Head(NamedTuple):
    adjectives: list[str]
    noun: str
    rest: str
    article: str | None


def spelt_out(text: str) -> str:
    for short, whole in _SHORT_FORMS.items():
        text = re.sub(short, whole, text)
    return re.sub("  +", " ", text)


def mid_sentence(text: str) -> str:
    """ "Examinierte Pflegefachkraft" has its capital only because it opened a line."""
    first, _, rest = text.partition(" ")
    is_adjective = re.search(r"(?:lich|isch|ig|iert|end|ell|iv)(?:e[rsn]?(?:[*:/]r)?)?$", first)
    return small(text) if rest and first.istitle() and is_adjective and not words.is_noun(first) else text


def noun_phrase(text: str, with_articles: bool = True) -> Phrase | None:
    """If the text is one, or a list of them."""
    main = re.sub(r"\([^()]*\)|, (?:\w+ )?(?:die|der|das|denen|um|wo)\b.*", "", text)
    if re.search(r":| [–—-] ", main) or _has_verb(main.split()):
        return None
    # "Fachliche und disziplinarische Führung" has one head.
    pair = re.match(r"(\w+) und [a-zäöü]", text)
    start = pair.end() if pair and words.is_adjective(pair[1]) else 0
    pieces = re.split(r"(?<!-)(, | und | sowie )(?![^()]*\))", text[start:])
    pieces[0] = text[:start] + pieces[0]
    heads: list[_Head] = []
    joints: list[str] = []
    for joint, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        head = _head(piece)
        is_activity = head and head.article not in (None, words.PLURAL) and _OBJECT.match(head.rest)
        if head and (not heads or not heads[-1].rest or is_activity):
            heads.append(head)
            joints.append(joint)
        elif heads:
            heads[-1] = heads[-1]._replace(rest=heads[-1].rest + joint + piece)
        else:
            return None
    if joints[-1] == ", " or (
        len(heads) > 1 and " und " in heads[-2].noun
    ):  # a list needs no "und", but a sentence does
        joints[-1] = " sowie " if any(head.rest or " " in head.noun for head in heads[:-1]) else " und "
    heads[-1] = heads[-1]._replace(rest=_with_last_und(heads[-1].rest))
    is_list = len(heads) > 1 and not heads[-1].rest and not any(head.rest for head in heads)
    is_unknown = any(not head.article for head in heads)
    if is_unknown and len(heads) == 1 and with_articles and not heads[0].noun.isupper():
        return None
    return _inflected(heads, joints, with_articles and not is_list and not is_unknown)


def _head(piece: str) -> _Head | None:
    first, _, rest = piece.partition(" ")
    found = _HEAD.fullmatch(small(piece) if rest and words.is_adjective(first) else piece)
    if not found or not all(map(words.is_adjective, found[1].split()[-1:])):
        return None
    noun = found[2].split()[-1]
    if noun.isdigit() or not (words.is_noun(noun) or "-" in noun):
        return None
    adjectives = found[1].split()
    # Without an article, the adjective's ending shows the gender.
    shown = {"er": "der", "es": "das"}.get(adjectives[-1][-2:]) if adjectives else None
    if adjectives and not (shown or adjectives[-1].endswith("e")):
        return None
    return _Head(adjectives, found[2], found[3], shown or words.article(noun, bool(_OBJECT.match(found[3]))))


def _inflected(heads: list[_Head], joints: list[str], with_articles: bool) -> Phrase:
    cases, subjects = ["", ""], 0
    for joint, before, head in zip(joints, [None, *heads], heads, strict=False):
        # "die Planung und Durchführung"
        shares = with_articles and before and not before.rest and before.article == head.article and not head.adjectives
        subjects += not shares
        has_article = head.article != words.PLURAL and not shares and (with_articles or head.noun.endswith("Umgang"))
        for case, masculine in enumerate(("der", "den")):
            article = masculine if head.article == "der" else head.article
            ending = "en" if article == "den" else "e" if has_article else None
            adjectives = [re.sub("e[rs]$", ending, each) if ending else each for each in head.adjectives]
            cases[case] += joint + " ".join([*[article or ""] * has_article, *adjectives, head.noun]) + head.rest
    cases = [re.sub(r"\b(?:die )?erste Hilfe\b", "Erste Hilfe", each) for each in cases]
    return Phrase(cases[0], cases[1], subjects > 1 or heads[0].article == words.PLURAL)


def _with_last_und(rest: str) -> str:
    *items, last = split_outside_brackets(rest, ", ")
    is_item = items and last[:1].isupper() and not re.search(r"\b(?:und|oder|sowie)\b", last)
    return f"{', '.join(items)} und {last}" if is_item else rest


def _has_verb(tokens: list[str]) -> bool:
    bare = [token.rstrip(",") for token in tokens]
    ends = [bare[n] for n, token in enumerate(tokens) if token.endswith(",") or bare[n + 1 : n + 2] in ([], ["und"])]
    is_last = any(words.is_participle(word) or words.is_infinitive(word) for word in ends)
    return is_last or any(words.is_finite(word) and not word.endswith("en") for word in bare)


def at(employer: str) -> str:
    """ "bei der Muster GmbH", "im Städtischen Klinikum", "bei Muster"."""
    inflected = _ADJECTIVE.sub(r"\1en", employer)
    feminine, other = _FEMININE.search(employer), _NOT_FEMININE.search(employer)
    has_form = feminine and has_legal_form(employer)
    if not has_form and (plural := re.match(r"[\w-]+(?:werke|betriebe)\b", inflected)):
        return f"bei den {plural[0]}n{inflected[plural.end() :]}"
    if not has_form and employer.endswith(("Kliniken", "Werkstätten")):
        return f"bei den {inflected}"
    if re.match("Zu[mr] ", employer):
        return f"bei „{employer}“"
    if not has_form and _BUILDING.match(employer):
        return f"im {inflected}"
    # The first such noun decides: in "Institut Neustadt", the second is only the town.
    if feminine and (has_form or not other or feminine.end() < other.end()):
        return f"bei der {inflected}"
    return f"beim {inflected}" if other else f"bei {employer}"


def at_school(school: str) -> str | None:
    inflected = _ADJECTIVE.sub(r"\1en", school)
    if re.search(r"(?i)universit|schule|akademie|school|\b(?:TU|FH|RWTH|ETH|LMU|HAW|DHBW)\b", school):
        return f"an der {inflected.removeprefix('an der ')}"
    return f"am {inflected}" if re.search(r"(?i)institut|kolleg|college|gymnasium", school) else None

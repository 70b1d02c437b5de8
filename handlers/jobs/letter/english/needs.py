"""A requirement or a task of an English posting, in words that a letter can use of it."""

import re
from collections.abc import Sequence

from ..phrasing import MAX_NEED_WORDS, Asked, AskedKind, parts_of, small
from . import clauses, nouns, words
from .nouns import Names

_DETAIL = re.compile(
    r" \(.*| [–—-] .*|,? (?:such as|e\.g|i\.e|like|including|ideally|preferably|especially|particularly|while|which"
    r"|as (?:the|we|you|this)|ensuring|in order to|to ensure|or (?:equivalent|similar|above))\b.*"
)
_WEIGHT = re.compile(
    r",? (?:(?:is|are|would be|will be) .*|(?:strongly |highly )?(?:required|preferred|essential|desirable|desired"
    r"|advantageous|an advantage|a (?:big )?(?:plus|bonus|must)))$"
)
_SUBORDINATE = re.compile(r"\b(?:when|whenever|if|where|that|who|what|how|until|unless|because)\b")
_DEMAND = re.compile(
    r"(?i)^(?:(?:ideally|preferably),? )?(?:(?:you|(?:the ideal )?candidates?|applicants?)"
    r"(?: will| must| should|['’]ll)?(?: also| already| ideally)?(?: need to)? "
    r"|must |should |we (?=expect|need|require|want))?"
)
_YEARS = re.compile(r"(?i)^(?:an? )?(?:at least |minimum (?:of )?|over )?[\w+–-]+ (?:or more )?years?['’]? (?:of )?")
_AT_EASE = re.compile(r"(?i)(?:confident|comfortable|happy|experienced|skilled|used to) (?:\w+ing|in|with|at) ")
_FACULTIES = ("understanding", "grasp", "command", "interest", "awareness", "background")
_SPEAKER = re.compile(r"(?i)\b(?:you|your|we|us|it|them|they|this|these|no|not|someone)\b|:|\w/[a-z]")


def requirement(line: str, names: Names) -> Asked | None:
    whole = _main_part(line)
    weight = _WEIGHT.search(whole)
    if weight and re.match(r",? (?:is|are) ", weight[0]) and _SUBORDINATE.search(whole[: weight.start()]):
        return None  # in "when a guest is upset", the verb does not begin a remark on the need's weight
    text = _DEMAND.sub("", _WEIGHT.sub("", whole))
    if able := re.fullmatch(r"(?i)(?:(?:(?:be|are) )?(?:(?:the |an |proven )?ability|able) to|can) (.+)", text):
        return _asked("person", f"can {able[1]}")
    done = re.fullmatch(r"(?i)ha(?:ve|s) ((\w+) .+)", text)
    if done and words.base_of(done[2], "VBN") and not re.search(r"\b(?:experience|knowledge|skills|record)\b", text):
        return _asked("person", f"has {done[1]}")
    if state := re.fullmatch(r"(?:[Bb]e|are) (.+)", text):
        return _asked("person", f"is {state[1]}")
    text = re.sub(r"^(?:(?:[Hh]ave|[Hh]as|bring|need|expect|require|want) )?(?:[Aa]ny )?", "", text)
    text, counted = _YEARS.subn("", text)
    first, second = [*text.split(), "", ""][:2]
    if counted and "experience" not in text.lower():
        return None
    if (
        words.is_adjective(first) and words.is_preposition(second) and not words.base_of(first, "VB")
    ) or _AT_EASE.match(text):
        return _asked("person", f"is {small(text)}")
    if nouns.is_person(text) or (clauses.is_verb(text, ()) and first.lower() != "experience"):
        return None
    if (words.is_adjective(first) and second in _FACULTIES) or (first.lower() in _FACULTIES and second in ("of", "in")):
        return _asked("thing", nouns.a(small(text)))
    if re.match(r"(?i)(?:[a-z]+ )?(?:experience|knowledge)\b", text):
        return _asked("thing", nouns.mid_sentence(text, names))
    return _asked("thing", nouns.noun_phrase(text, names, is_indefinite=True))


def task(line: str, siblings: Sequence[str], names: Names) -> Asked | None:
    label, _, rest = line.partition(": ")
    text = _main_part(rest if rest and label.count(" ") < 3 else label)
    text, is_told = re.subn(r"^(?:[\w ,]{3,16} )?[Yy]ou(?: will|['’]ll) (?:also )?(?:be (?=\w+ing))?|^To ", "", text)
    first = text.partition(" ")[0]
    if text.count(" ") < 2 or (words.base_of(first, "VBD") and not words.base_of(first, "VB")):
        return None
    is_verb = not words.base_of(first, "VBG") and (is_told or clauses.is_verb(text, siblings))
    if is_verb:
        return _asked("action", clauses.base_form(text))
    return None if is_verb is None or nouns.is_person(text) else _asked("activity", nouns.noun_phrase(text, names))


def _main_part(line: str) -> str:
    text = re.sub(r" \([^()]*\)", "", nouns.spelt_out(line))
    return _DETAIL.sub("", "".join(parts_of(text)[:1])).rstrip(", ")


def _asked(kind: AskedKind, text: str | None) -> Asked | None:
    if not text or text.count(" ") >= MAX_NEED_WORDS or _SPEAKER.search(text):
        return None
    return Asked(kind, re.sub(r"\bour\b", "your", text))

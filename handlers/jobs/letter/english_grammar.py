"""Turn the fragments of English CVs and postings into parts of sentences. What is not certain gives None."""

import re
from itertools import pairwise

from ..vocabulary.words import VERBS, base_verb

_IRREGULAR = (
    "built led ran wrote grew cut drove taught sold made set won oversaw took gave kept brought held spoke "
    "rebuilt rewrote began met saw drew chose found"
)
_PAST = re.compile(rf"(?i)(?:co-|re-)?(?:[a-z]{{2,}}[a-df-z]ed|{_IRREGULAR.replace(' ', '|')})")
# Words in -ed that open a description as often as an action.
_ADJECTIVES = re.compile("experienced|skilled|advanced|certified|distributed|embedded|detailed|dedicated|related")
_PASSIVE = re.compile("promoted|awarded|selected|recogni[sz]ed|named|elected|appointed|involved|tasked")
_SPOKEN_AS_WORDS = {"REST", "RAG", "RAID", "LAN", "NAS", "SOAP", "SIEM", "NATO", "NASA"}
_PLACED = ("featured", "used", "based", "cited", "invited")
_PRODUCT = re.compile(r"(?:[\w-]+ ){0,4}(?:toolkit|tool|framework|library|platform)\b")
_COUNTED = re.compile(
    r"(?:limiter|pipeline|system|service|tool|platform|library|mechanism|framework|paper|dashboard|model|application"
    r"|app|API|presentation|report|program|programme|website|portal|engine|algorithm|prototype|campaign|database|server"
    r"|feature|module|process|workflow|strategy|plan|course|scheme|suite|interface|component|cluster|optimization"
    r"|project|guide|speedup)"
)
_DEFINITE = re.compile(
    r"(?:migration|development|implementation|design|rollout|redesign|launch|creation|adoption|integration|team)"
)
_DETERMINER = re.compile(
    r"(?:an?|the|my|our|their|its|all|each|every|this|both|one|two|three|several|multiple|various|new|and|with|on"
    r"|in|to|for|as|at|up)$"
)
_PHRASE_END = re.compile(
    r"(?:of|for|to|with|in|on|at|by|from|that|which|and|across|using|via|over|into|through|accurately|\w{3,}ing"
    r"|used|deployed|accepted)$"
)
_ACTIVITY = re.compile(r"[A-Za-z][a-z]+(?:ing|ment|tion|sion|ance|sis)\b(?:,| and| of| for| [a-z])")
_CUT = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)\. |;| \(| (?:or|and) are "
    r"|, (?:including|such as|e\.g|which|while|(?<!ing, )[a-z]+ing (?:[a-z]+,? ){1,2})| [–—-] "
)


def verb_phrase(highlight: str, is_current: bool) -> str | None:
    """What follows "I": "Led migration of …" gives "led the migration of …"."""
    text = re.sub(r"^I ", "", highlight.rstrip(".; "))
    adverb = re.match(r"[A-Z][a-z]+ly ", text)
    first, _, rest = text[adverb.end() if adverb else 0 :].partition(" ")
    verb = first.lower().rstrip(",")
    if not rest or ": " in text[:40] or re.search(r"[a-z]{3}\. [A-Z]", text) or _ADJECTIVES.fullmatch(verb):
        return None
    lead = (adverb[0].lower() if adverb else "") + first.lower()
    if highlight.startswith("I ") and verb in ("have", "am", "was"):
        return text
    is_passive = _PASSIVE.fullmatch(verb) and re.match(r"(?i)(?:to|as|for|in|with|the|employee)\b", rest)
    if verb == "responsible" or is_passive:
        return f"{'am' if is_current and verb == 'responsible' else 'was'} {lead} {rest}"
    if _PAST.fullmatch(verb):
        is_placed = verb in _PLACED and re.match(r"(?:in|on|to|[a-z]+ [a-z]+ in) ", rest)
        is_thing = verb == "automated" and _PRODUCT.match(rest)
        return None if is_placed or is_thing or rest.startswith("by ") else f"{lead} {_with_article(rest)}"
    if verb.endswith("s") and (base := base_verb(verb)) and is_current and _is_object(rest):
        return f"{lead.removesuffix(verb)}{base} {_with_article(rest)}"  # "Manages payroll"
    if verb in VERBS and not re.match(r"(?:of|and \w+(?:ment|tion|ance)|lead|owner|manager)\b", rest):
        return f"{lead} {_with_article(rest)}" if is_current else None
    return None


def activity(highlight: str) -> str | None:
    """What follows "My work included"."""
    text = highlight.rstrip(".; ")
    first, _, rest = text.partition(" ")
    if ": " in text:
        return None
    base = base_verb(first)
    if base and not first.endswith(("ing", ",")) and _is_object(rest):  # the present tense, in a past job
        stem = base + base[-1] if base in ("plan", "run", "set", "ship", "program", "debug") else base
        return f"{re.sub('(?<=[^e])e$', '', stem)}ing {_with_article(rest)}"
    return text[0].lower() + text[1:] if _ACTIVITY.match(text) else None


def prospect(task: str) -> str | None:
    """A task as "the chance to …" or "the prospect of …"."""
    label, _, rest = task.partition(": ")
    for text in (label, rest) if label.count(" ") >= 3 or not rest else (rest,):
        text = re.sub(r"^(?:In this role, )?[Yy]ou(?: will|['’]ll) (?:also )?(?:be (?=\w+ing))?|^To ", "", text)
        text = _CUT.split(text)[0].rstrip(".,! ")
        text = re.sub(r"^((?:help )?[a-z]+)/(?=[a-z]+ )", r"\1 and ", text)
        if text.count(" ") > 20:
            text = re.split(r", (?=[a-z]+ing )| to (?:ensure|drive|achieve|deliver|streamline) ", text)[0]
        first, _, others = text.partition(" ")
        verb = first.lower().rstrip(",")
        is_sentence = re.search(r"(?i)\b(?:you|we|us|it|them|this|these|are|is|fun)\b|\w/[a-z]|^\w+ and \w+, ", text)
        if is_sentence or not 2 <= text.count(" ") <= 20:
            continue
        others = re.sub(r"^your (?!own)(?=[\w -]+s$)", "", others)
        others = re.sub(r"\b(y?)our\b", lambda match: "my" if match[1] else "your", others)
        others = others.replace("~", "about ")
        if verb in VERBS and not others.startswith("of "):
            return f"the chance to {first.lower()} {others}"
        if verb.endswith("s") and (base := base_verb(verb)) and _is_object(others):
            return f"the chance to {base} {others}"
        if verb.endswith("ing") and base_verb(verb):
            return f"the prospect of {first.lower()} {others.removeprefix('of ')}"
    return None


def a(noun: str) -> str:
    first = noun.split()[0].replace(".", "")
    is_spelt = first[:2].isupper() and len(first) <= 4 and first not in _SPOKEN_AS_WORDS
    vowel_sound = "[AEFHILMNORSX]" if is_spelt else r"(?i)(?!uni|us[ae]|eu|one)[aeiou]|hour|hono|8|1[18]\b"
    return f"{'an' if re.match(vowel_sound, first) else 'a'} {noun}"


def as_role(role: str) -> str:
    if re.match(r"(?i)(?:co-?)?founder|head of|chief|director of|vice|C[A-Z]O\b|VP\b|owner|president", role):
        return role
    return a(role.lower() if role.istitle() and " " not in role else role)


def the(organisation: str) -> str:
    takes_the = re.match(r"(?:University|Institute|Department|Ministry|City|College|School) (?:of|for) ", organisation)
    return f"the {organisation}" if takes_the else organisation


def _is_object(rest: str) -> bool:
    """Whether this can follow a verb, and holds no second one whose form would have to change too."""
    others = re.findall(r"(?:^and|,| and) (\w+)", rest)
    is_noun_phrase = re.match(r"(?:of|on|for|to|and|lead|owner|manager|coordinator|assistant|engineer)\b", rest)
    return bool(rest) and not is_noun_phrase and not any(map(base_verb, others))


def _with_article(rest: str) -> str:
    """CVs drop their articles. One is put back only before a noun that is known to need it."""
    words = rest.split(" ")
    if len(words) > 2 and words[0] == "and" and (_PAST.fullmatch(words[1]) or words[1] in VERBS):
        return f"and {words[1]} {_with_article(' '.join(words[2:]))}"
    if _DETERMINER.match(words[0]) and words[0] != "new":
        return rest
    ends = [n + 1 for n, word in enumerate(words) if word.endswith(",")]
    for n, (word, following) in enumerate(pairwise([*words[1:], ""]), 1):
        ends += [n] if _PHRASE_END.match(word) and not _COUNTED.fullmatch(following) else []
    end = min(ends, default=len(words))
    head, after = words[end - 1].rstrip(","), "".join(words[end : end + 1])
    if end > 5 or after == "and" or any(map(_DETERMINER.match, words[1:end])) or words[0].endswith(("'s", "’s")):
        return rest
    if _DEFINITE.fullmatch(head) and (head == "team" or after == "of"):
        return a(rest) if head == "team" and after == "of" else f"the {rest}"
    is_number = words[0][0].isdigit() and not re.match(r"\d+[ -](?:minute|hour|day|week|page)|[\d.]+x ", rest)
    return a(rest) if _COUNTED.fullmatch(head) and not is_number else rest

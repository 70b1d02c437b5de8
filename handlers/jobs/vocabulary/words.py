"""The words of a text that carry its meaning, cut down so that their forms compare equal."""

import re
from functools import lru_cache

import Stemmer

from ...text.sentences import sentence_spans

FILLER = """the and for with from that this these those into onto over under about across such other others also
both any all one more most least well very good strong solid excellent deep basic proven demonstrated relevant
related similar equivalent previous prior professional practical hands working work knowledge experience experienced
understanding skills skill ability able familiarity familiar proficiency proficient comfortable years year including
especially ideally preferably plus must have has are you your our their they will should can using use like etc
level required preferred general elementary depth first tools areas area field fields record track least who which
where was were been der die das den dem des ein eine einer eines einem einen und oder mit von für bei aus auf als
auch sowie sehr gut gute guter gutes hast bist haben sind sie ihre ihr ihnen deine dein dich dir wir uns über
verfügen verfügst besitzen bringen bringst erfahrung erfahrungen berufserfahrung berufserfahrungen kenntnisse
kenntnis fundierte erste mehrjährige sicherer sichere sicheren umgang praktische bereich bereichen idealerweise
wünschenswert vorteil vergleichbar vergleichbare jahre bereits mindestens gängigen ähnliche bzw bspw wie zum zur
arbeit wort schrift einschlägige ausgeprägte wären ich habe confident confidence"""
"""Words with which any skill or task may be put."""
_SKIPPED = frozenset(FILLER.split())
_VERBS = """administer advise align analyse analyze answer architect arrange assemble assess assist attend audit author
automate balance book build calculate carry champion check clean close coach code collaborate collect communicate
compile complete conduct configure contribute cook coordinate create debug define deliver deploy design develop diagnose
direct document draft drive edit educate enable enforce engage enhance ensure establish evaluate execute expand explain
explore extend facilitate fix forecast foster gather generate give greet grow guide handle help hire identify implement
improve inspect install integrate interview investigate keep launch lead liaise load maintain manage measure mentor
migrate monitor negotiate onboard operate optimise optimize order organise organize oversee own pack participate partner
perform pick plan prepare present prioritise prioritize process produce program promote propose prototype provide
publish receive recommend reconcile record recruit reduce repair report represent research resolve respond review run
scale schedule sell serve set shape ship solve streamline supervise support take talk teach test track train translate
treat troubleshoot update validate verify visit weld work write"""
VERBS = frozenset(_VERBS.split())
"""What people do at work, in English."""
_SHORTENED = re.compile(r"(?i)\b(?:exp|incl?|inkl|kl|lic|cert|reg|dept|abt|geb|vsl|vorauss|staatl|anerk|gepr|f)\.$")
_NO_START = re.compile(r"[(/]|(?:\d\d?[./])?(?:19|20)\d\d\W*$")
_WORD = re.compile(r"[^\W\d_]{3,}")


@lru_cache(maxsize=8192)
def stems(text: str) -> frozenset[str]:
    words = [word for word in _WORD.findall(text.lower()) if word not in _SKIPPED]
    # Both languages' endings go, one after the other, so that a text needs no language of its own.
    return frozenset(Stemmer.Stemmer("english").stemWords(Stemmer.Stemmer("german").stemWords(words)))


def shared(wanted: frozenset[str], text: str) -> set[str]:
    """Those of the `wanted` stems that the text has, be it as the head of a German compound."""
    held = stems(text)
    return {stem for stem in wanted if stem in held or (len(stem) > 6 and any(other.endswith(stem) for other in held))}


def base_verb(word: str) -> str | None:
    """ "manage" for "Manage", "manages" and "managing"."""
    word = word.lower().rstrip(",")
    forms = [word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)]
    forms += [word[:-3], word[:-3] + "e", word[:-4]] if word.endswith("ing") else []
    return next((form for form in forms if form in VERBS), None)


def sentences_in(text: str) -> list[str]:
    """A CV shortens many words, and "exp. 03/2028" must not lose its date."""
    spans: list[tuple[int, int]] = []
    for start, end in sentence_spans(text):
        before = text[slice(*spans[-1])] if spans else ""
        goes_on = (
            _SHORTENED.search(before[-12:]) or before.count("(") > before.count(")") or _NO_START.match(text, start)
        )
        spans.append((spans.pop()[0] if before and goes_on and len(before) < 400 else start, end))
    return [text[start:end] for start, end in spans]


def pattern(source: str) -> re.Pattern[str]:
    """In any letter case. The source may run over several lines."""
    return re.compile(source.replace("\n", ""), re.IGNORECASE)


def listed(names: list[str], joiner: str) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} {joiner} {names[-1]}"


def joined(separator: str, *parts: str | None) -> str:
    """Without the parts that are missing."""
    return separator.join(filter(None, parts))

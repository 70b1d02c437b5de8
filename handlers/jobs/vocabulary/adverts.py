"""Whether a text offers a job. Contracts, handbooks and CVs have "requirements" and "responsibilities" too."""

import re

from .names import GENDER_MARK

WINDOW = 6000
"""Characters. A long document has most words somewhere, but a posting has them close together."""

_SIGNS = [
    r"\bbewerb|\bbewirb|dossier|\bto apply\b|\bapply (?:now|for|here|today|online|by)|^apply$|applicants?\b"
    r"|your (?:application|cv|resume|résumé)\b|closing date",
    r"wir suchen|suchen wir|\bsucht\b|gesucht|verstärkung|zu besetzen|we(?:['’]re| are) (?:looking for|hiring|seeking)"
    r"|(?:is|are) (?:seeking|looking for|hiring)|\bwanted$|to appoint|join (?:us|our|the team)",
    r"wir bieten|bieten wir|we (?:can )?offer|^(?:benefits|perks)\b|paid (?:holiday|time off|leave)"
    r"|tage urlaub|401\(?k",
    r"vollzeit|teilzeit|minijob|unbefristet|festanstellung|ab sofort|full[- ]time|part[- ]time|fixed[- ]term",
    r"salary|compensation:|per (?:hour|annum)|gehalt\b|vergütung|entgeltgruppe",
    r"(?:ihr|dein) profil|(?:ihre|deine) aufgaben|about you|your (?:profile|tasks|responsibilities)|who you are"
    r"|(?:ideal|successful) candidate|what you(?:['’]ll| will)? (?:do|bring|need)|(?:bringst du|bringen sie) mit",
    r"job (?:description|type|summary|title)|about the (?:role|job)|th(?:is|e) (?:role|position) (?:is|will)|vacancy"
    r"|stellen(?:angebot|anzeige|ausschreibung|beschreibung)|equal opportunit",
    r"(?:years?|yrs)['’]? (?:of |in )?(?:\w+ ){0,3}experience|\d\+ (?:years|yrs)|berufserfahrung (?:in|im|als)"
    r"|abgeschlossene[sn]? \w*(?:studium|ausbildung|lehre)|degree in|experience (?:with|in|of)"
    r"|erfahrung(?:en)? (?:mit|in|im)",
    GENDER_MARK.pattern,
]
_PATTERNS = [re.compile(sign, re.IGNORECASE | re.MULTILINE) for sign in _SIGNS]


def signs_of_hiring(text: str) -> int:
    """How many different kinds of them stand close together."""
    windows = (text[start : start + WINDOW] for start in range(0, len(text) or 1, WINDOW // 2))
    return max(sum(bool(pattern.search(window)) for pattern in _PATTERNS) for window in windows)

"""The wording of job adverts: whether a text offers a job, and what of a requirement is optional."""

import re

from .names import GENDER_MARK
from .words import pattern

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
OPTIONAL = pattern(
    r"""\b(?:a|big|strong|definite) (?:plus|bonus)|nice.to.have|preferred(?!\))|desirable|an (?:advantage|asset)
|advantageous|beneficial|^(?:ideally|preferably|bonus|optional)|not (?:required|essential|a must)|wünschenswert
|von vorteil|ein plus|vorteilhaft|^(?:idealerweise|möglichst|gerne? auch)|\bwären?\b|kein muss|(?:ist
|sind) willkommen|hilfreich|nicht (?:zwingend|erforderlich)|\((?:preferred|optional|desired|bevorzugt)\)$|erwünscht
|(?:would|['’]d|will) (?:also )?(?:be (?:an? )?(?:\w+ )?(?:great|nice|good|lovely|ideal|useful|helpful|handy|welcome
|extra
|plus|bonus|advantage|benefit)|help\b|love|count in)|(?:is|are) (?:\w+ )?(?:useful|helpful|handy|welcomed?|desired)
|\bit helps\b|(?:even|all the) better|bonus points|preference (?:\w+ ){0,2}given|umso besser|schadet nicht|pluspunkt
|^(?:schön|toll|super|prima),? wenn|^(?:im idealfall|bestenfalls|vorzugsweise)|gern gesehen|nützlich|set you apart
|stand out|kann .{0,30}(?:erworben|gemacht|nachgeholt) werden
|willing\w* to (?:work towards|obtain|undertake|train)|(?:highly|well) regarded|favou?rably"""
)
_CLAUSE = re.compile(r"; |\. (?=[A-ZÄÖÜ][a-zäöü]+ )|, (?=(?:gute|sehr|idealerweise|ideally|preferably)\b)")
_FIRM = pattern(r"(?:sehr gut|sicher|fundiert|mehrjährig|abgeschlossen)e[rs]? |(?:strong|solid|excellent|proven) ")


def signs_of_hiring(text: str) -> int:
    """How many different kinds of them stand close together. Contracts and CVs have "requirements" too."""
    windows = (text[start : start + WINDOW] for start in range(0, len(text) or 1, WINDOW // 2))
    return max(sum(bool(sign.search(window)) for sign in _PATTERNS) for window in windows)


def is_optional(requirement: str) -> bool:
    """Whether all of it is. In "German; English is a plus", the first half is not."""
    return bool(OPTIONAL.search(_clauses(requirement)[0]))


def essential(requirement: str) -> str:
    """Without its later clauses that are optional."""
    first, *others = _clauses(requirement)
    return "; ".join([first, *(clause for clause in others if not OPTIONAL.search(clause))])


def _clauses(requirement: str) -> list[str]:
    first, *others = _CLAUSE.split(requirement)
    # "Sicherer Umgang mit Excel, SAP von Vorteil" is two demands. With "und" or "oder", the comma is a list's.
    is_two = _FIRM.match(first) and re.fullmatch(r"[^,(]+, (?!.*\b(?:und|oder|and|or)\b)[^,]+", first)
    return [*(first.split(", ") if is_two and OPTIONAL.search(first) else [first]), *others]

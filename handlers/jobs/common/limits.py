"""What a line of a CV says against itself: that the thing is unfinished, still to come, expired, or basic."""

import datetime
import re
from typing import Literal

from ...text.dates import MONTH_PATTERN
from ..vocabulary.words import pattern
from .periods import find_period

Limit = Literal["", "unfinished", "in_progress", "expired", "basic", "hedged"]
"""The last is a remark on a qualification that may be any of the others, or harmless."""

# As a status, such a word ends its phrase. Before a noun it only describes work: "removed expired stock".
_AS_STATUS = (
    r"(?=\s*(?:$|[).,;:|/–—\d-]|(?:in|im|on|am|since|seit|for|für|bis|until|after|nach|but|aber|and|und|at|with|last"
    rf"|next|this|due|wegen|aus|spring|summer|autumn|fall|winter|frühjahr|sommer|herbst|ende|{MONTH_PATTERN})\b))"
)
_UNFINISHED = pattern(
    rf"""(?:\bnot|n['’]t|\bnever) (?:complete|finish|graduate|sit|sat|pass|award|take)\w*\b|\bno (?:degree|award
|diploma|qualification)\b|dropped out|\bwithdrew\b|\bleft (?:after|before|in|during) (?:\w+ )?(?:years?|terms?
|semesters?|final|complet|graduat)|\b(?:unfinished|incomplete|uncompleted|discontinued|withdrawn|abandoned|deferred
|failed|abgebrochen|abbruch|unvollendet){_AS_STATUS}|\b(?:partially|partly|part)[ -]completed?|(?:coursework|credits
|modules) (?:only|towards?)|some college|ohne (?:\w*abschluss|\w*prüfung|examen)|kein abschluss
|nicht (?:abgeschlossen|beendet|bestanden|abgelegt)|(?:studien|ausbildungs)abbruch"""
)
_IN_PROGRESS = pattern(
    rf"""(?<!work )\b(?:in[ -]progress|ongoing|under ?way|pending|planned|booked|scheduled|expected|anticipated|due
|applied for|to follow|studying|started(?! \d)|halfway(?: through)?|angedacht|vorgesehen|läuft(?: noch)?(?! bis| ab)
|geplant|laufend|angemeldet|beantragt|ausstehend|begonnen|angestrebt){_AS_STATUS}(?! to\b)|\b(?:currently|now|am
|started) (?:\w+ly )?(?:learning|studying|undertaking|completing|enrolled|pursuing|taking)|^(?:learning|studying
|awaiting|started)\b|teaching myself|\b(?:\d+|one|two|three|four|five) (?:\w+ )?(?:of|von) (?:\d+|two|three|four
|five|six|eight) ?(?:units|modul|exams|papers|teile|credits|so far|\W|$)|\bso far\b|\bon hold\b|waiting (?:for|on)
|\b(?:working|studying) (?:towards?|for (?:my|the|an?) )|\bawaiting (?:\w+ )?(?:result|exam|test|registration
|certific|licen)|\bnot yet\b|\byet to\b|\bpart[ -]qualified|\bprovisional (?:\w+ )?licen|\blearner['’]?s? (?:permit
|licen)|\bexpected (?:completion|graduation|to)|\bdue to (?:finish|complete|sit|start|qualify)|voraussichtlich
|\bvsl\.|\bvoraus+\.|\bin vorbereitung|\bin planung|\bnoch nicht\b|\bsteht (?:noch )?aus\b|\b(?:derzeit|zurzeit
|aktuell|gerade|z\. ?zt\.) in (?:\w*bildung|studium)|\bangehende|\blerne\b"""
)
_EXPIRED = pattern(
    rf"""\b(?:expired|lapsed|inactive|revoked|suspended|out of date|ran out|run out|ausgelaufen|abgelaufen|erloschen
|entzogen|verfallen|ungültig|invalid){_AS_STATUS}|no longer (?:valid|current|held|registered|active)|not (?:renewed
|current)|needs? (?:renew|refresh)|nicht mehr gültig|nicht verlängert|auffrischung (?:nötig|fällig|erforderlich
|notwendig)|muss (?:\w+ )?(?:erneuert|aufgefrischt)"""
)
_VALID_UNTIL = pattern(r"\b(?:exp(?:\.|ires?|iry|iration)?|valid (?:to|until|till|through|thru)|gültig bis)\b[.: ]*")
_RENEWAL = pattern(r"(?:renewal|revalidation|refresher|recertification|auffrischung|verlängerung) (?:is )?\w+")
# A bare year to come is mostly a date of expiry. After these words it is not.
_FUTURE_START = pattern(
    r"\b(?:for|für|ab|from|in|im|start\w*|finish\w*|exams?|prüfung|abschluss)\b[^\d,;()]{0,12}(?:\d\d?[./])?(20\d\d)\b"
)
_DISCLAIMED = pattern(
    r"""\b(?:no|without|little|lacks?|lacking) (?:\S+ ){0,4}?(?:experience|knowledge|skills?|background)
|\bno (?:\S+ )?licen[cs]e|\bnever (?:used|worked|done|held|driven|managed)|(?:\bnot|n['’]t) (?:yet )?(?:used?|worked
|know|familiar|experienced|drive|have|hold)\b|\b(?:want|like|love|plan|hop|aim|intend|eager|keen|look)\w* to\b
|to learn|interested in|looking for|seeking|\b(?:may|might) (?:apply|do|take|study)|thinking (?:of|about)|wish ?list
|\(none\)|: none|\bone day\b|\bin future\b|\bkeine?n?r?(?:lei)? (?:\S+ ){0,3}?\S*(?:erfahrung|kenntnis|schein)
|noch nie|möchte|\bwill ich|\bich will|lernziel|interesse an|\bich suche\b|\bwunsch\b|\bziel:|\(keine?\)|: keine"""
)
_REMARK = re.compile(r"[,;:(]| [-–—] ")
_HARMLESS = pattern(
    r"""\b(?:(?:re)?(?:passed|completed|graduated|awarded|qualified|issued|newed|freshed|certified|registered
|obtained|gained|achieved|approved|accredited|enhanced|advanced|skilled|updated|including)|up to date|no (?:points
|endorsements|convictions)|no\.|geprüft\w*|anerkannt\w*|abgeschlossen|ohne punkte|liegt vor|aufgefrischt
|verlängert)(?!\w)"""
)
# Names and grades have capitals and nouns. What is said about them needs these small words, or a verb.
_HEDGE = re.compile(
    r"\b(?:no|not|never|only|yet|still|but|just|few|some|off|up|out|must|will|would|to be|soon|once|maybe|lost|left"
    r"|began|gave|took|quit|had|was|[a-z]{3,}ed|nicht|kein\w*|ohne|nur|noch|aber|bisher|bald|muss|soll|wird|fehlt|offen"
    r"|(?:ab|an|auf|unter|vor)?ge[a-zäöü]{3,}(?:t|en)|pausiert|ruht|verloren|beendet)\b|n['’]t\b"
)
_BASIC = re.compile(
    r"(?i:grund(?:kenntnis|lagen)|basiskenntnis|schulkenntnis|anfänger|erste (?:erfahr|kenntnis|einblick)"
    r"|\b(?:beginner|novice|familiar with|exposure to|a (?:little|bit of)|(?:some|limited) (?:knowledge|experience))"
    rf"|(?<!visual )\b(?:basics?|elementary){_AS_STATUS}|\bbasic (?:knowledge|understanding)"
    r"|(?:^|[(:–-] ?)(?:familiar|familiarity|some|exposure|basis(?:wissen)?)(?=[):]|$))"
    r"|(?<![Vv]isual )\bbasic\b|^Basic \w+$"  # with a capital and more words, it is a name: Basic Life Support
)


def limit_of(text: str, is_work: bool = False) -> Limit:
    """The gravest that the words give. In a line about work, they count only in brackets or after a dash."""
    if is_work:
        remarks = re.findall(r"\([^()]*\)| [-–—] .*|^(?:Currently|Now|Learning|Studying) .*", text)
        return limit_of(" ".join(remarks)) if remarks else "basic" if _BASIC.search(text) else ""
    if _UNFINISHED.search(text):
        return "unfinished"
    until = _valid_until(text)
    if _EXPIRED.search(text) or (until and until < _today(until)):
        return "expired"
    rest = _RENEWAL.sub("", text)
    if _IN_PROGRESS.search(rest) or (_FUTURE_START.search(rest) and is_ahead(_FUTURE_START.findall(rest)[-1])):
        return "in_progress"
    return "basic" if _BASIC.search(text) else ""


def limit_of_paper(text: str) -> Limit:
    """Of a degree, licence or certificate. No list has all the ways to say that one is not held, so doubt counts."""
    _, *remarks = _REMARK.split(text, maxsplit=1)
    return limit_of(text) or ("hedged" if remarks and _HEDGE.search(_HARMLESS.sub("", remarks[0])) else "")


def is_disclaimed(text: str) -> bool:
    """Whether it says what the applicant lacks or wishes for."""
    return bool(_DISCLAIMED.search(text))


def is_held(text: str) -> bool:
    """Whether what it names can be listed as the applicant's own, if only as basics."""
    return not is_disclaimed(text) and limit_of(text) in ("", "basic")


def is_ahead(month: str) -> bool:
    """`month` is YYYY or YYYY-MM."""
    return month > _today(month)


def _today(like: str) -> str:
    return datetime.date.today().isoformat()[: len(like)]


def _valid_until(text: str) -> str | None:
    found = _VALID_UNTIL.search(text)
    rest = text[found.end() :][:20] if found else ""
    if short := re.match(r"(0?[1-9]|1[0-2])/(\d\d)(?![\d/])", rest):
        return f"20{short[2]}-{short[1]:0>2}"
    period = find_period(rest)
    return period.start if period and not period.is_range and rest.find(period.text) < 8 else None

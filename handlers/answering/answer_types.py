"""What kind of thing a question asks for, in English or German, and whether a text holds one."""

import re
from typing import NamedTuple

from ..text.dates import MONTH_PATTERN


class AnswerType(NamedTuple):
    asked_by: re.Pattern[str]
    held_in: re.Pattern[str]


def _type(asked_by: str, held_in: str) -> AnswerType:
    return AnswerType(re.compile(rf"\b(?:{asked_by})\b", re.I), re.compile(held_in, re.I))


_COUNT = (
    r"(?:\d|[½¼¾⅓⅔]|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty|forty"
    r"|fifty|sixty|ninety|hundreds?|thousands?|millions?|billions?|dozen|half|third|quarter|once|twice|unlimited"
    r"|(?:zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|zwölf|hundert|tausend)\w*|elf|einmal|hälfte|drittel"
    r"|unbegrenzt\w*)\b)"
)
_PERIOD = (
    r"(?:sec(?:ond)?s?|min(?:ute[ns]?|s)?|h|hrs?|hours?|days?|nights?|weeks?|months?|years?|decades?|centur(?:y|ies)"
    r"|sekunden?|std|stunden?|\w*tage?[ns]?|\w*wochen?|\w*monate?[ns]?|\w*jahre?[ns]?)"
)
_SPAN_OF_TIME = rf"(?:{_COUNT}|\b(?:an?|eine?[mnrs]?|several|few)\b)\W{{0,2}}(?:[\w)]+ ){{0,2}}{_PERIOD}\b"
_DAY = (
    rf"\b{MONTH_PATTERN}\b|\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b|\b\w+tags?\b|\bmittwochs?\b"
    r"|\b\d{3,4}s?\b|\d[:./-]\d\d?\b|\d ?(?:am|pm|uhr|st|nd|rd|th)\b"
)
_PRICE = r"costs?|prices?|fees?|budget|premium|kostet|\w*kosten|\w*preis|\w*gebühr(?:en)?|teuer"

DURATION = _type(
    rf"how (?:long|soon|early|often)|how many {_PERIOD}|how much (?:time|notice|warning)|notice period|deadline"
    rf"|wie (?:lange?|oft|früh)|wie ?viele? (?:zeit|{_PERIOD})|\w*frist|\w*dauer",
    rf"{_SPAN_OF_TIME}|\b(?:until|bis zu[mr]|every|each|daily|weekly|monthly|annual\w*|\w*(?:täg|jähr|monat)lich\w*)\b"
    rf"|\b\d{{4}}\b|\b{MONTH_PATTERN} \d|\d\w* {MONTH_PATTERN}\b|\b(?:time|dauer|days|hours|minutes)\W+\d"
    r"|\d ?(?:[kcm]?m|miles?|feet|ft|inch\w*|\w*met(?:er|re)\w*)\b",
)
TIME = _type(
    r"^\W*when|when (?:is|are|was|were|do|does|did|will|can|should|must)|when\W*$"
    r"|(?:what|which) (?:year|month|date|day|time)|(?:date|hours|datum)\W*$|wann|welche[mn] (?:jahr|monat|tag)",
    rf"{_DAY}|\b{_PERIOD}\b|\b(?:after|before|during|until|when|once|if|as soon|spring|summer|autumn|winter|morning"
    r"|evening|noon|midnight|daily|weekly|monthly|annual\w*|nach|vor|sobald|wenn|während|\w*(?:täg|jähr|monat)lich)\b",
)
MONEY = _type(
    rf"(?:how much|what|was|wie ?viel|wie hoch|wie)\b.*\b(?:{_PRICE}|pay|paid|spend|zahl\w*|\w*beitrag)\b(?! \w)"
    rf"|was (?:kostet|zahle?)|how much (?:is|are|was|were|does .* cost)|(?:what|how much) d\w+ \w+ (?:pay|spend)"
    rf"|^(?!who|where|why|wer|wo)(?:\w+ ){{0,3}}(?:{_PRICE})(?: \w+){{0,3}}\W*$",
    rf"[$€£¥%]|\d ?(?:eur|usd|gbp|chf|cent|pound|dollar|percent|prozent)|\b(?:eur|usd|gbp|chf|euros?|dollars?|free"
    rf"|\w*frei|kostenlos|no charge|\w+illion)\b|\d[.,]\d\d\b|(?:{_PRICE})\W+\d",
)
TEMPERATURE = _type(
    r"how (?:hot|warm|cold)|temp|\w*temperature?|degrees|grad|wie (?:heiß|warm|kalt)",
    r"[°º℃℉]|\d ?(?:[cfk]|degrees?|grad)\b|\b(?:gas mark|heat|hitze|stufe)\b|temperatur\w*\W+-?\d",
)
NUMBER = _type(
    r"how (?:many|much|old|far|big|large|heavy|high|tall|wide|fast|loud)|(?:what|which) (?:size|age|percent\w*)"
    r"|max(?:imum)?|min(?:imum)?|number|wie ?viele?|wie (?:alt|hoch|groß|weit|schwer|laut)"
    r"|welche[ms] alter|\w*nummer",
    _COUNT,
)
# No pattern tells a name from a noun in German, so there it takes two capitals in a row.
NAME = AnswerType(
    re.compile(r"^\W*(?:whos|who(?:'s|’s| is| was| are| were)|wer (?:ist|war|sind|waren))\b", re.I),
    re.compile(r"\b[A-ZÄÖÜ][\w.'’-]+ [A-ZÄÖÜ]\w|: @?\w|\b(?:is|was|by|ist|war) [A-Z]\w|\b[A-Z]\w+ (?:is|was|will)\b"),
)
QUANTITIES = (DURATION, TIME, MONEY, TEMPERATURE, NUMBER)

_YES_OR_NO = re.compile(
    r"\W*(?:is|are|was|were|am|do|does|did|can|could|may|must|shall|should|will|would|have|has"
    r"|ist|sind|darf|dürfen|kann|können|muss|müssen|gibt|geht|hat|habe|brauche?|wird|werden)\b",
    re.I,
)


def asked_for(question: str) -> AnswerType | None:
    types = () if asks_yes_or_no(question) else (*QUANTITIES, NAME)
    return next((each for each in types if each.asked_by.search(question)), None)


def asks_yes_or_no(question: str) -> bool:
    is_german_what = re.match(r"\W*was (?!the|it|there|i|my|he|she)\w", question, re.I)
    return bool(_YES_OR_NO.match(question)) and not is_german_what

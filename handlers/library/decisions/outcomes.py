"""How minutes say what became of a motion, in English and German: in a sentence, by a single word, or by a count."""

import re
from typing import NamedTuple

from .findings import Status, status_of_group

_VERDICT = re.compile(
    r"\b(?:(?P<obsolete>(?:not|n't|nicht|failed to) (?:been |be )?"
    r"(?:carr(?:ied|y)|pass(?:ed)?|approved|adopted|accepted"
    r"|agreed|angenommen|genehmigt|beschlossen|zugestimmt|stattgegeben)|fail(?:ed|s)(?! to )|defeated|rejected|denied"
    r"|declined(?! to )|lost|die[ds]|withdrawn|withdrew|voted down|abgelehnt|zurückgezogen|keine mehrheit)"
    r"|(?P<proposed>tabled|postponed|deferred|vertagt|zurückgestellt)"
    r"|(?P<decided>carrie[ds](?! out| over| forward)|passe[ds](?! on to| around| along)|approved|adopted|accepted"
    r"|ratified|agreed(?! with| that| to \w)|angenommen|beschlossen|genehmigt|bewilligt|zugestimmt|stattgegeben"
    r"|elected|gewählt|entlastet))\b"
)
_VOTED = re.compile(
    r"\b(?:(?P<obsolete>voted\b.{0,40}?\b(?:to reject|to deny|against the (?:motion|proposal))"
    r"|lehnte?n?\b.{1,120}\bab$)"
    r"|(?P<decided>voted\b.{0,40}?\bto (?:approve|adopt|accept)|(?:nimmt|nehmen|nahm)\b.{1,120}\ban$"
    r"|stimm(?:t|te|en|ten)\b.{1,120}\bzu$))"
)
_MATTER = (
    r"(?:motion|proposal|resolution|amendment|vote|ordinance|recommendation|measure"
    r"|\w*antrag|\w*vorschlag|beschluss|\w*vorlage)"
)
_NAMES_MATTER = re.compile(rf"\b{_MATTER}\b")
_AS_OBJECT = re.compile(rf" (?:the|this|his|her|their) (?:\w+ )?{_MATTER}\b")
_BEFORE_VERB = re.compile(
    rf"(?:\b(?:was|is|were|are|been|did|does|and|it|which|{_MATTER}(?: #?\w*\d[\w./-]*| [a-z])?)\b|[,:;)–—-]) ?"
    r"(?:(?:\w+ly|then|thus|therefore|also|later|now|put and) )*$"
)
_COUNT = r"\d{1,3} ?(?:[-–:/]|to|zu) ?\d{1,3}(?: ?[-–:/] ?\d{1,3})?"
_BY_VOTE = re.compile(
    r"\b(?:unanim\w+|majority|in favou?r|abst(?:ention|ain)\w*|without (?:objection|dissent)"
    r"|by (?:consensus|acclamation)"
    r"|(?:voice|roll.call) vote|vote of|show of hands|nem\.? con|einstimmig|mehrheit\w*|\w*stimmen?\b|enthaltung\w*)"
    rf"|(?:ed|s|\() ?\(?{_COUNT}(?![\d:/-]| ?[ap]m)"
)
_UNREAL = re.compile(
    r"\?$|\b(?:if|unless|until|once|whether|not yet|wenn|falls|sofern|sobald|ob|noch nicht|previously|already|bereits"
    r"|(?:at|in|during) (?:the|our|its) (?:last|previous)|last (?:week|month|year)(?!'s)|(?:in|auf|bei) der letzten)\b"
)
_MODAL = re.compile(r"\b(?:will|would|shall|should|must|may|might|can|could|to) (?:\w+ )?(?:be|have been) (?:\w+ )?$")
_GERMAN_VERB = re.compile(r"\b(?:wird|wurden?|ist|sind|werden|gilt|findet|fand|hat)\b")
_GERMAN_MODAL = re.compile(r" (?:zu )?(?:werden|sein)\b")
# What may stand beside a verdict in a line that says nothing else.
_FILLER = re.compile(
    r"^.{0,60}\bdeclared\b"
    rf"|\b(?:(?:moved|proposed|seconded|second|made)(?: by|:)? [^,;:]{{1,40}}?(?=[,;.]| and |$)|{_MATTER}s?|results?"
    r"|outcome|status|decision|action|voting|(?:abstimmungs)?ergebnis|abstimmung|beschlussfassung|entscheidung"
    r"|unanim\w+|majority|favou?r|oppos\w+|against|abst\w+|absent|objections?|dissent|consensus|acclamation|ayes?|nays?"
    r"|amended|presented|written|submitted|voice|roll|call|show|hands|lack|seconded|second|none|yes|all|one|two|three"
    r"|the|this|that|was|and|with|without|for|has|been|then|thus|put|main|original|einstimmig|mehrheit\w*|\w*stimmen?"
    r"|enthaltung\w*|dafür|dagegen|nein|de[mnr]|die|das|diese[mr]|wird|wurde|ist|mit|bei|ohne|und|eine[mr]?|keine"
    r"|zwei|drei|damit|somit|gegen|\w{1,2}|\w*\d\w*)\b"
)
_MARKED_END = re.compile(r"(?:\b(?P<capitals>(?:[A-ZÄÖÜ]{2,}\W{1,3})*[A-ZÄÖÜ]{4,})|\*\*(?P<bold>[^*]{4,60})\*\*)")
_SET_OFF = re.compile(r" [-–—|]+ |[:;(\[→]|[-=]>|\.{3}|…")
_AMBIGUOUS = re.compile(r"pass|fail|lost|die|accepted|agreed|de(?:nied|clined|ferred)|postponed|withdr|elected|gewählt")
_YES = r"(?:in favou?r|for|yes|ayes?|yeas?|ja(?:.?stimmen?)?|dafür|pro|zustimmung(?:en)?)"
_NO = r"(?:against|opposed|no|noes|na[ey]s?|nein(?:.?stimmen?)?|dagegen|gegenstimmen?|contra|ablehnung(?:en)?)"
_NAME_FIRST = re.compile(rf"\b(?:(?P<yes>{_YES})|{_NO}) ?[:=(–-]? ?(?P<count>\d{{1,4}}|none|keine)\b")
_COUNT_FIRST = re.compile(
    rf"\b(?P<count>\d{{1,4}}|none|keine) ?(?:votes? |stimmen? |x )?(?:(?P<yes>{_YES})|{_NO})\b"
    r"(?! (?!and|with|to|votes?|und|bei|zu|gegen|stimmen?|keine|none)[a-z])"
)
_VOTE_LABEL = r"(?:votes?|voting|(?:vote )?results?|abstimmung(?:sergebnis)?|ergebnis|wahl|beschluss)\W{1,4}"
_BARE_COUNT = re.compile(rf"{_VOTE_LABEL}(\d{{1,3}}) ?(?:[-–:/]|to|zu) ?(\d{{1,3}})\b")
_ALL_FOR = re.compile(
    rf"(?:{_VOTE_LABEL})?(?:unanimous(?: yes)?|all (?:were |voted )?in favou?r|einstimmig(?: dafür| ja)?|alle dafür)"
    r"(?:, none opposed)?"
)
_MAX_LENGTH = 1200


class Outcome(NamedTuple):
    status: Status
    names_subject: bool = False
    """Whether it says what was voted on, as "The plan for the roof was approved" does and "Carried" does not."""
    needs_motion: bool = False
    """Whether it could mean something else where nothing was moved, as "FAILED" after a test's name does."""
    is_final: bool = True
    """A count may fall short of the majority that is needed, and what is put off may be taken up again."""


def outcome_of(sentence: str) -> Outcome | None:
    plain = _plain(sentence)
    if len(plain) > _MAX_LENGTH:
        return None
    if _ALL_FOR.fullmatch(plain):
        return Outcome("decided", is_final=False, needs_motion=not re.match(_VOTE_LABEL, plain))
    if count := _BARE_COUNT.match(plain):
        counted = Outcome(by_count(int(count[1]), int(count[2])), is_final=False, needs_motion="result" in plain)
        return _worded(sentence, plain) or counted
    return _worded(sentence, plain)


def votes_in(sentence: str) -> dict[str, int]:
    """The counts of `yes` and `no`, as far as it gives them. They are often set out a line each."""
    plain = _plain(sentence[:_MAX_LENGTH])
    readings = [found for pattern in (_NAME_FIRST, _COUNT_FIRST) if (found := list(pattern.finditer(plain)))]
    first = min(readings, key=lambda found: found[0].start(), default=[])
    counts = {"yes" if each["yes"] else "no": int(each["count"]) if each["count"].isdigit() else 0 for each in first}
    return counts if len(counts) != 1 or _is_filler(re.sub(f"{_YES}|{_NO}", "", plain)) else {}


def by_count(yes: int, no: int) -> Status:
    return "decided" if yes > no else "obsolete"


def _plain(sentence: str) -> str:
    return " ".join(re.sub(r"[*_\\|]", " ", sentence).lower().replace("’", "'").split()).strip(".! ").replace(" :", ":")


def _is_filler(text: str) -> bool:
    return not re.search(r"[^\W\d]", _FILLER.sub("", text))


def _worded(sentence: str, plain: str) -> Outcome | None:
    verdicts = list(_VERDICT.finditer(plain))
    voted = _VOTED.search(plain)
    if not (verdicts or voted):
        return None
    if verdicts and (outcome := _by_itself(plain) or _at_end(sentence)):
        return outcome
    by_vote = bool(_BY_VOTE.search(plain))
    for verdict in reversed(verdicts):
        before, after = plain[: verdict.start()], plain[verdict.end() :]
        if _MODAL.search(before) or _GERMAN_MODAL.match(after):
            continue
        ends_clause = _is_filler(re.split(r"[,;]", after)[0])
        is_verb = _BEFORE_VERB.search(before) or (_GERMAN_VERB.search(before) and ends_clause) or not before
        is_verb = is_verb or (ends_clause and verdict[0].startswith(("carrie", "pass", "fail"))) or _is_filler(before)
        is_of_matter = (is_verb and _NAMES_MATTER.search(before)) or _AS_OBJECT.match(after)
        if (is_of_matter or (is_verb and by_vote)) and not _UNREAL.search(plain[: verdict.end()] + plain[-1:]):
            subject = after if _AS_OBJECT.match(after) else before
            return _outcome(verdict, names_subject=not _is_filler(subject))
    if voted and (by_vote or _NAMES_MATTER.search(plain)) and not _UNREAL.search(plain):
        return _outcome(voted, names_subject=not _NAMES_MATTER.search(plain))
    return None


def _by_itself(plain: str) -> Outcome | None:
    """Such as "Carried." or "Result: not approved (2-3)"."""
    verdict = _VERDICT.search(plain)
    if not verdict or "?" in plain or _UNREAL.search(plain) or _MODAL.search(plain[: verdict.start()]):
        return None
    if not _is_filler(_VERDICT.sub("", plain)):
        return None
    is_sure = _BY_VOTE.search(plain) or _NAMES_MATTER.search(plain) or not _AMBIGUOUS.search(verdict[0])
    return _outcome(verdict, needs_motion=not is_sure)


def _at_end(sentence: str) -> Outcome | None:
    """After what was voted on, in capitals or bold, or set off by a dash or the like."""
    starts = [(mark.start(), True) for mark in _MARKED_END.finditer(sentence)]
    starts += [(mark.end(), False) for mark in _SET_OFF.finditer(sentence)]
    for start, is_marked in sorted(starts, key=lambda each: (not each[1], each[0]))[:20]:
        before, end = _plain(sentence[:start]) + " ", _plain(sentence[start:])
        if not (outcome := _by_itself(end)) or _MODAL.search(before) or before.endswith(("not ", "nicht ")):
            continue
        needs_motion = outcome.needs_motion or not (is_marked or _BY_VOTE.search(end) or _NAMES_MATTER.search(end))
        return outcome._replace(names_subject=not _is_filler(before), needs_motion=needs_motion)
    return None


def _outcome(verdict: re.Match[str], names_subject: bool = False, needs_motion: bool = False) -> Outcome:
    status = status_of_group(verdict) or "decided"
    return Outcome(status, names_subject, needs_motion, is_final=status != "proposed")

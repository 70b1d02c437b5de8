"""The status that a record states, in whatever words, and the decisions that it says came before and after."""

import re
from collections.abc import Iterable, Mapping

from ...text.dates import find_dates
from .findings import StatedStatus, Status, status_of_group
from .outline import words_of
from .references import LINK, references

_REPLACED = r"super[sc]ee?ded|super[sc]ee?d|abgelöst|(?:replaced|obsoleted|overridden|ersetzt|überholt)"
_WORDS: dict[Status, str] = {
    "proposed": r"not yet \w+|not implemented|noch nicht \w+|to be (?:decided|approved|accepted|discussed)"
    r"|(?:awaiting|pending|needs) \w+|propos\w+|draft\w*|pending|on hold|open|(?:in|under|for) (?:review|discussion"
    r"|consideration|progress)|review|discussion|wip|rfc|request for comments?|tbd|undecided|deferred|postponed"
    r"|provisional|tentative|trial|paused|suspended|considering|evaluating|under evaluation|unaccepted|unapproved"
    r"|vorläufig|pausiert|zur (?:diskussion|prüfung|abstimmung)"
    r"|submitted|idea|last call|vorgeschlagen|vorschlag|entwurf|offen|in (?:prüfung|diskussion|arbeit|abstimmung"
    r"|bearbeitung)|vertagt|zurückgestellt|aufgeschoben|ausstehend",
    "obsolete": r"not (?:accepted|approved|adopted)|nicht (?:angenommen|akzeptiert)|no longer \w+|nicht mehr \w+"
    r"|won t (?:do|fix|implement)|reject(?:ed)?|declined|depre[ci]+ated|obsolete|abandon(?:ed)?|withdrawn|revoked"
    r"|retired|reverted|reversed|rescinded|cancell?ed|dropped|discarded|outdated|archived|dead|abgelehnt|verworfen|veraltet"
    r"|denied|refused|inactive|retracted|not (?:pursued|planned)|wontfix|inaktiv"
    r"|zurückgezogen|hinfällig|obsolet|aufgehoben|widerrufen|ungültig",
    "decided": r"accept(?:ed)?|approved|implemented|adopted|decided|agreed|active|final|done|completed?|amended"
    r"|ratified|confirmed|in (?:force|effect|use)|akzeptiert|angenommen|beschlossen|entschieden|genehmigt|freigegeben"
    r"|umgesetzt|gültig|aktiv|bestätigt|verabschiedet",
    "superseded": _REPLACED,
}
_STATUS = re.compile("|".join(rf"\b(?P<{status}>{words})\b" for status, words in _WORDS.items()))
_PROGRESS = ("proposed", "decided", "obsolete")
_SUCCEEDED = re.compile(
    rf"(?<![^\W_])(?:(?:{_REPLACED})(?![^\W_])"
    r"|(?:deprecated|rejected|abandoned|withdrawn)(?= by \W*(?:ADR|\d)| by \[| in favou?r of))"
    r"(?:[*_]*(?P<between>[^\[\n]{0,40}?)(?<![^\W_])(?P<by>by|with|in favou?r of|durch|von)(?![^\W_]))?[*_:]*",
    re.IGNORECASE,
)
_SUCCEEDED_IN_GERMAN = re.compile(r"\b(durch|von) (.{1,200}?) (ersetzt|abgelöst)\b", re.IGNORECASE)
_PRECEDED = re.compile(
    r"\b(?:super[sc]ee?des|superseding|replaces|obsoletes|ersetzt(?! durch| von)|löst(?=.{1,200} ab\b))\b[*_:]*",
    re.IGNORECASE,
)
_SUPERSEDED = re.compile(r"super[sc]|abgelöst", re.IGNORECASE)
_BY_ITSELF = re.compile(rf"(?:{_REPLACED})[\W\d_]*", re.IGNORECASE)
_NO_SUCCESSOR = re.compile(r"\s*(?:this|diese[rsn]?|none|n/a)\b", re.IGNORECASE)
_END_OF_PREDECESSORS = re.compile(r"(?<=\D)[.;] |(?<=\d\d)[.;] |\b(?i:super[sc]ee?ded|amend|see\b|relate|extend)")
_A_PART = re.compile(r"\s*(?:the|die|den|das) (?!decision|entsch|beschluss)|.{0,40}?['’]s ", re.IGNORECASE)
_QUALIFIED = re.compile(
    r"\b(?:partial\w*|partly|parts?|portions?|sections?|aspects?|some|not|never|may|might|will|would|could|to be|if"
    r"|until|unless|teilweise|teilen?|zum teil|abschnitt|nicht|soll|falls)\b"
)
# All that may stand before "superseded" in a clause that is about the record itself.
_ABOUT_ITSELF = re.compile(
    r"(?:(?:this|the|it|adr|decision|record|document|proposal|approach|rfc|has|have|been|was|is|now|since|later|then"
    r"|fully|largely|effectively|and|but|on|in|status|note|warning|important|diese[rs]?|entscheidung|dokument|wurde|ist"
    r"|inzwischen|vollständig|weitgehend|am|und|hinweis|\d+) )*"
)
_CLAUSE = re.compile(r"[.;:,(]\s|\(|\s[-–—]\s|->|→")
_POINTS_ON = re.compile(r" ?[,.;(–—-] ?(?:see|siehe)\b", re.IGNORECASE)
_ASIDE = re.compile(r"\b(?:see also|siehe auch|relate[ds]|amend(?:s|ed)|extends|follows)\b", re.IGNORECASE)
_LIMITED = re.compile(
    r"[\W\d_]*(?:ADR[\W\d_]*)?(?:partial\w*|partly|in part|regarding|with respect to"
    r"|teilweise|hinsichtlich|bezüglich)\b",
    re.IGNORECASE,
)
# A further step in the same line is marked by a word of time, or has a date of its own.
_NEXT_STEP = re.compile(
    r"->|→|=>|\b(?:then|later|now|subsequently|später|inzwischen)\b"
    r"|[,;(] ?(?=\w+ (?:since|as of|seit)\b|\w+ [^,;()]{0,30}\d{4}-\d\d)",
    re.IGNORECASE,
)
_OF_OPTIONS = re.compile(r" (?:option\w*|alternative\w*|approaches|ideas|variant\w*|parts)\b")
_BADGE = re.compile(r"!\[[^\]]{0,200}\]\([^()]{0,200}?/badge/status-([^()-]{1,80})[^()]{0,200}\)", re.IGNORECASE)
_MAX_LINES = 30


def status_named(text: str) -> Status | None:
    """The status, if the text is one and nothing more."""
    return status_of_group(_STATUS.fullmatch(words_of(text)))


def parse_status(lines: Iterable[str], defined: Mapping[str, str]) -> StatedStatus:
    """What the lines of a status field or section amount to."""
    stated = StatedStatus()
    kept = [_plain(line) for line in lines][:_MAX_LINES]
    entries: list[tuple[Status, str | None]] = []
    for number, line in enumerate(kept):
        if _is_menu(line):
            picked = re.findall(r"\*\*(.+?)\*\*", line)
            stated.is_menu, line = True, picked[0] if len(picked) == 1 else ""
        add_links(stated, line, defined)
        if stated.status and not stated.successors:  # "Superseded", and further on "See …"
            stated.successors = references(_ASIDE.split(" ".join(kept[number:]))[0], defined, by_title=False)[:1]
            stated.successors = [each for each in stated.successors if each not in stated.predecessors]
        for step in _NEXT_STEP.split(_PRECEDED.split(LINK.sub(_status_of_link, line))[0]):
            if status := _status_in(step, anywhere=not entries):
                entries.append((status, next((date.iso for date in find_dates(step)), None)))
    if not stated.status and entries:
        # The latest entry or, where they are not all dated, the furthest along.
        is_dated = all(date for _, date in entries)
        stated.status = max(entries, key=lambda entry: (is_dated and entry[1], _PROGRESS.index(entry[0])))[0]
    return stated


def add_links(stated: StatedStatus, line: str, defined: Mapping[str, str], in_prose: bool = False) -> None:
    """Take in a line's "superseded by" and "supersedes". In prose they count only with a link or a number."""
    line = _SUCCEEDED_IN_GERMAN.sub(r"\3 \1 \2", " ".join(line[:1500].split()))
    # A link's title may hold any word, so it is masked, unless the link is the whole remark.
    masked = LINK.sub(lambda link: link[0] if _SUCCEEDED.match(link[0], 1) else "[" * len(link[0]), line)
    _add_successors(stated, line, masked, defined, in_prose)
    _add_predecessors(stated, line, masked, defined, in_prose)


def _plain(line: str) -> str:
    badge = _BADGE.search(line)
    return badge[1].replace("%20", " ").replace("_", " ") if badge else " ".join(line[:1500].split())


def _add_successors(stated: StatedStatus, line: str, masked: str, defined: Mapping[str, str], in_prose: bool) -> None:
    for found in _SUCCEEDED.finditer(masked):
        rest = line[found.end() :][: len(_PRECEDED.split(masked[found.end() :])[0])]
        named = references(rest, defined, by_title=not in_prose) if found["by"] else []
        # "Superseded" needs no more, but "replaced" and "deprecated" do.
        is_bare = _BY_ITSELF.fullmatch(found[0] + rest) or (not in_prose and _SUPERSEDED.match(found[0]))
        is_bare = is_bare or (not in_prose and _POINTS_ON.match(rest))
        is_qualified = _QUALIFIED.search(words_of(found["between"] or rest[:10])) or _LIMITED.match(LINK.sub(" ", rest))
        is_void = is_qualified or _NO_SUCCESSOR.match(rest) or (in_prose and _names_a_part(masked[: found.start()]))
        if (named or is_bare) and not is_void and _speaks_of_itself(masked[: found.start()]):
            stated.status = "superseded"
            stated.successors += named[:1]
            dates = (date.iso for date in find_dates(LINK.sub(" ", line)))
            stated.superseded_at = [stated.superseded_at, *dates][-1]


def _add_predecessors(stated: StatedStatus, line: str, masked: str, defined: Mapping[str, str], in_prose: bool) -> None:
    for found in _PRECEDED.finditer(masked):
        sentence = _END_OF_PREDECESSORS.split(masked[found.end() :])[0]
        # "Supersedes the retry rules of ADR 3" leaves ADR 3 in force.
        is_part = _QUALIFIED.search(words_of(sentence)) or _A_PART.match(sentence)
        if _speaks_of_itself(masked[: found.start()]) and not is_part:
            stated.predecessors += references(line[found.end() :][: len(sentence)], defined, by_title=not in_prose)


def _names_a_part(before: str) -> bool:
    """As in "The retry rules: superseded by …". A shorter label is one like "Note:"."""
    label = before.rstrip("*_ ")
    return label.endswith(":") and len(re.findall(r"[^\W\d]{3,}", label)) > 2 and not _speaks_of_itself(label[:-1])


def _status_of_link(link: re.Match[str]) -> str:
    """A link's title may hold any word, so it counts only where it is a status by itself."""
    label = link["label"] or link["short_label"] or ""
    return label if status_named(label) else " "


def _speaks_of_itself(before: str) -> bool:
    clause = words_of(_CLAUSE.split(before[-200:])[-1])
    for date in reversed(list(find_dates(clause))):
        clause = clause[: date.start] + clause[date.end :]
    if _QUALIFIED.search(clause):
        return False
    return bool(_ABOUT_ITSELF.fullmatch("".join(f"{word} " for word in _STATUS.sub("", clause).split())))


def _status_in(text: str, anywhere: bool) -> Status | None:
    """After the first status, only a line that opens with one counts: the rest is comment."""
    words = re.sub(r"\b(?:th(?:is|e) (?:proposal|rfc|idea)|de[rn] (?:vorschlag|entwurf))\b", "", words_of(text))
    for found in _STATUS.finditer(words):
        if found.lastgroup == "superseded":  # `add_links` has judged it
            if _QUALIFIED.search(words) and anywhere:
                return "decided"
        elif not anywhere and _OF_OPTIONS.match(words, found.end()):
            return None
        elif len(re.sub(r"\d+", "", words[: found.start()]).split()) <= (8 if anywhere else 0):
            return status_of_group(found)
    return None


def _is_menu(line: str) -> bool:
    choices = [_STATUS.match(words_of(choice)) for choice in re.split(r"[|/,·]| or | oder ", line)]
    return len({choice.lastgroup for choice in choices if choice}) >= 3 and not any(find_dates(line))

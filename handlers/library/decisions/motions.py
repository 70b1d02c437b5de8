"""The motions and proposals in minutes, each with what became of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from ...text.document import Kind
from ...text.sentences import Span, sentence_spans, trimmed
from .findings import Status
from .outcomes import Outcome, by_count, outcome_of, votes_in
from .outline import TABLE, Item, Role, words_of

MAX_ITEMS_TO_VOTE = 30
MAX_SENTENCES = 20
LABEL_WORDS = ("proposal", "motion", "antrag", "vorschlag", "vorlage", "resolution")
"""One of these is in each label of a motion."""

_NAME = r"(?:proposal|motion|resolution|\w{0,20}antrag|(?:beschluss)?vorschlag|beschlussvorlage)"
_NUMBER = r"(?:(?:no\.|nr\.|#) ?)?(?:[a-z]{0,4}[-_]?\d[\w./-]{0,15}|[a-z]\b|[ivx]{1,5}\b)"
_LABEL = re.compile(
    rf"[\W_]{{0,6}}(?:\d[\w.]{{0,6}}\W{{1,4}})?{_NAME}(?: (?P<number>{_NUMBER}))?(?: \([^()]{{1,60}}\))?[*_]*"
    r"(?: ?:|\.?[*_]*$| [-–—|] |(?(number)[.)]? |(?!)))[*_ ]*",
    re.IGNORECASE,
)
_INNER_LABEL = re.compile(rf"(?<=\s)[*_]{{0,2}}(?=[A-Z])(?i:{_NAME} {_NUMBER})[*_]{{0,2}}:")
_MOVED = re.compile(
    r"\b(?:(?<!was )(?<!were )(?<!been )(?<!be )(?<!we )move[ds]"
    r"(?:,? (?:and )?[^.]{0,40}?second(?:ed|s)[^.]{0,40}?)?,?"
    r" (?:to (?!the\b|an?\b|next\b|(?-i:[B-Z][a-z]))|that|for|approval|adoption|acceptance)"
    r"|it was moved|motioned|moved by\b.{1,80}\b(?:to|that)"
    r"|(?:made|makes|raised|put forward|upon|on) (?:a )?motion"
    r"|motion (?:was|is|has been) (?:made|raised|put forward|moved)"
    r"|^\W*motion (?:to|that|by|for|from|made)|proposed (?:that|to)|proposes|^\W*resolved,? that"
    r"|proposed an? .{0,30}(?:amendment|motion|resolution)|(?:amendment|motion|resolution)\S* was proposed"
    r"|beantrag(?:t|te|en)|stell(?:t|te|en) (?:den|einen|folgenden) antrag|^\W*antrag (?:auf|von|de[rs]|zu[rm]?)"
    r"|schl(?:ägt|ug|agen)\b.{0,160}\bvor)\b",
    re.IGNORECASE,
)
_PUT = re.compile(r"\W*(?:(?:a )?vote (?:on|to|for)|(?:es folgt die )?abstimmung (?:über|zu[rm]?))\b", re.IGNORECASE)
_PROCEDURE = re.compile(
    r"\W*(?:(?:moved|proposed|seconded|presented)(?: by\b|\W*:)|(?:mover|seconder|second|antragsteller\w*)\W*:"
    r"|(?:abst\w+|absent|enthaltung\w*)\W*\d)|.{0,40}\bseconded\b(?!:).{0,30}$",
    re.IGNORECASE,
)
_REFERS_BACK = re.compile(
    r"\bto (?:approve|adopt|accept|pass)(?: (?:it|this|(?:the|this) (?:proposal|motion|resolution|item)))?\W*"
    r"(?:$|as |(?:and )?(?:\w+ ){0,3}second)",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(r"\bto \w+ (?:this|these|it|them|so)\b")
_AMENDS = re.compile(r"\bamend(?:ment)?\b|änderungsantrag", re.IGNORECASE)
_ENDS_MEETING = re.compile(r"\badjourn|\bto close the meeting", re.IGNORECASE)
_PART_OF_ITEM = re.compile(r"(?:the )?(?:vot(?:e|es|ing)|(?:vote )?results?|comments|debate|aussprache|details)")
_DECIDING = (Role.DECISION, Role.AGREED, Role.CHOSEN, Role.PROPOSAL)
_NO_SUBJECT = (Role.ATTENDEES, Role.ACTIONS, Role.DATE, Role.STATUS)


class Sentence(NamedTuple):
    item: int
    span: Span
    """In the document's text."""
    text: str


@dataclass
class Motion:
    subject: list[Sentence]
    is_labelled: bool = False
    is_implied: bool = False
    """Nothing was moved in words, so the subject is the item of business as a whole."""
    amends: "Motion | None" = None
    status: Status | None = None
    outcome: list[Sentence] = field(default_factory=list)


def has_label(text: str) -> bool:
    return any(_LABEL.match(line) for line in text.split("\n"))


class Motions:
    """Outside minutes, only a motion with a label counts, and only once it has an outcome."""

    def __init__(self, items: list[Item], in_meeting: bool) -> None:
        self._items, self._in_meeting = items, in_meeting
        self._found: list[Motion] = []
        self._open: Motion | None = None
        self._settled: Motion | None = None
        self._business: list[Sentence] = []  # what has been said since the last heading or vote
        self._counts: list[tuple[Sentence, dict[str, int]]] = []
        self._was_cut_off = False

    def find(self) -> list[Motion]:
        if self._in_meeting or any(has_label(item.text) for item in self._items):
            for index, item in enumerate(self._items):
                if self._begins_business(item):
                    self._was_cut_off = bool(self._open and not self._open.status)
                    self._open, self._settled, self._business = None, None, []
                for sentence in _sentences(index, item):
                    self._read(sentence, item)
        wanted = (each for each in self._found if each.status or (self._in_meeting and self._is_stated(each)))
        return [each for each in wanted if each.is_labelled or not _ENDS_MEETING.search(each.subject[-1].text)]

    def _is_stated(self, motion: Motion) -> bool:
        """A numbered proposal counts without a vote, as one after "Proposal:" does."""
        first = motion.subject[0]
        label = _LABEL.match(first.text)
        return bool(label and label["number"] and ":" in label[0] and label.end() < len(first.text))

    def _begins_business(self, item: Item) -> bool:
        if not item.level or item.role or _PART_OF_ITEM.fullmatch(words_of(item.text)):
            return False
        outcome = outcome_of(item.text)
        heading = self._items[self._open.subject[0].item].level if self._open else 0
        return not (0 < heading < item.level or (outcome and not outcome.names_subject))

    def _read(self, sentence: Sentence, item: Item) -> None:
        if self._open and sentence.item - self._open.subject[-1].item > MAX_ITEMS_TO_VOTE:
            self._open = None
        label = _LABEL.match(sentence.text)
        outcome = outcome_of(sentence.text) or self._counted(sentence)
        if not (outcome and not outcome.names_subject) and self._opens(sentence, item, bool(label), outcome):
            outcome = outcome or (outcome_of(sentence.text[label.end() :]) if label else None)
        elif not outcome:
            self._continue(sentence, item)
        if outcome:
            self._settle(sentence, outcome)

    def _counted(self, sentence: Sentence) -> Outcome | None:
        self._counts = [*self._counts[-2:], (sentence, counts)] if (counts := votes_in(sentence.text)) else []
        total = {side: count for _, counts in self._counts for side, count in counts.items()}
        return Outcome(by_count(total["yes"], total["no"]), is_final=False) if len(total) == 2 else None

    def _opens(self, sentence: Sentence, item: Item, has_label: bool, outcome: Outcome | None) -> bool:
        waiting = self._open if self._open and not self._open.status else None
        is_labelled = has_label or (item.role in _DECIDING and sentence.span[0] < item.end - len(item.value))
        if not is_labelled:
            is_moved = _MOVED.search(sentence.text) or (not waiting and _is_put(sentence.text))
            if not (self._in_meeting and is_moved) or (waiting and self._belongs_to(waiting, sentence, outcome)):
                return False
        elif not (self._in_meeting or has_label):
            return False
        amends = waiting if _AMENDS.search(sentence.text) else None
        meant = self._business[-1:] if not is_labelled and _POINTS_BACK.search(sentence.text) else []
        subject = [*(each for each in meant if each.item == sentence.item), sentence]
        self._open = Motion(subject, is_labelled, amends=amends)
        self._found.append(self._open)
        return True

    def _belongs_to(self, motion: Motion, sentence: Sentence, outcome: Outcome | None) -> bool:
        """Whether words such as "moved to" only spell out this motion, or put it to the vote."""
        last = motion.subject[-1]
        if _REFERS_BACK.search(sentence.text) or _leads_in(last.text):
            return True
        if _AMENDS.search(sentence.text):
            return False
        if outcome:
            return _share_a_word(motion, sentence)
        # In the discussion of a labelled motion, people propose things that are never put to the vote.
        return motion.is_labelled and (
            sentence.item == last.item or not re.search("(?i)move|motion|antrag", sentence.text)
        )

    def _continue(self, sentence: Sentence, item: Item) -> None:
        if self._counts or _PROCEDURE.match(sentence.text) or _PUT.match(sentence.text) or item.role in _NO_SUBJECT:
            return
        if item.role and not item.value:
            return
        self._business.append(sentence)
        if (motion := self._open) and not motion.status and len(motion.subject) < MAX_SENTENCES:
            last = motion.subject[-1]
            is_next = sentence.item - last.item <= 1
            in_list = item.kind is Kind.LIST_ITEM and len(motion.subject) > 1 and motion.subject[0].text.endswith(":")
            is_same_item = sentence.item == last.item and (motion.is_labelled or len(motion.subject) > 1)
            if is_same_item or (is_next and (_leads_in(last.text) or in_list)):
                motion.subject.append(sentence)

    def _settle(self, sentence: Sentence, outcome: Outcome) -> None:
        motion = self._open
        is_own = bool(motion and sentence.item == motion.subject[-1].item)
        if motion and outcome.names_subject and not (is_own or _share_a_word(motion, sentence)):
            motion = motion if re.search(r"(?i)\b(?:motion|proposal|antrag)\b", sentence.text) else None
        last = None if motion or outcome.names_subject else self._settled
        if last and sentence.item - last.outcome[-1].item <= 1 and self._only_goes_on(last):  # it is said twice
            last.outcome.append(sentence)
            return
        if not (motion := motion or self._unmoved(sentence, outcome)):
            return
        motion.status = outcome.status
        motion.outcome += [each for each, _ in self._counts if each != sentence]
        motion.outcome.append(sentence)
        self._settled, self._business, self._counts = motion, [], []
        self._open = motion.amends if outcome.is_final else motion

    def _only_goes_on(self, settled: Motion) -> bool:
        """Whether all that was said since its vote is in the vote's own paragraph, such as who was absent."""
        return all(each.item == settled.outcome[-1].item != settled.subject[-1].item for each in self._business)

    def _unmoved(self, sentence: Sentence, outcome: Outcome) -> Motion | None:
        """What an outcome is of, where no motion was stated."""
        if not self._in_meeting or outcome.needs_motion:
            return None
        subject = [sentence] if outcome.names_subject else self._implied_subject(sentence)
        if not subject:
            return None
        self._found.append(Motion(subject, is_implied=not outcome.names_subject))
        return self._found[-1]

    def _implied_subject(self, outcome: Sentence) -> list[Sentence]:
        """The paragraph or the entry of a list that it belongs to, or else the heading with what first follows it."""
        items, said = self._items, [each for each in self._business if each.item or not self._items[0].level]
        own = items[outcome.item]
        if same := [each for each in said if each.item == outcome.item]:
            return same
        if own.kind is Kind.LIST_ITEM:
            listed = [each.item for each in said if items[each.item].kind is Kind.LIST_ITEM]
            above = [index for index in listed if items[index].indent < own.indent] or listed
            if above:
                return [each for each in said if each.item == above[-1]]
        body = [each for each in said if not items[each.item].level]
        heading = [each for each in said if items[each.item].level][-1:]
        if not body:
            return [] if self._was_cut_off else heading
        paragraph = body[0 if heading else -1].item
        return heading + [each for each in body if each.item == paragraph]


def _is_put(text: str) -> bool:
    """Whether it says what is at stake, as "Vote on the new logo" does and "Vote on motion 7" does not."""
    put = _PUT.match(text)
    return bool(put and re.search(r"\b(?!motion|proposal|antrag|above)[^\W\d_]{4,}\b", text[put.end() :].lower()))


def _leads_in(text: str) -> bool:
    label = _LABEL.match(text)
    return text.rstrip("*_ ").endswith(":") or bool(label and label.end() == len(text))


def _share_a_word(motion: Motion, sentence: Sentence) -> bool:
    def stems(text: str) -> set[str]:
        return {word[:5] for word in words_of(text).split() if len(word) > 4}

    own = stems(" ".join(each.text for each in motion.subject))
    return bool(own & stems(sentence.text) - {"appro", "accep", "adopt", "motio", "secon", "wurde"})


def _sentences(index: int, item: Item) -> Iterator[Sentence]:
    """Minutes often end a motion or an outcome with its line, and with no full stop."""
    text, offset = item.text, max(item.end - len(item.text), item.start)
    if item.level or item.kind in TABLE:
        yield Sentence(index, (item.start, item.end), text)
        return
    cuts = {0, len(text), *(label.start() for label in _INNER_LABEL.finditer(text))}
    lines = list(re.finditer(r".+", text))
    for above, line in pairwise(lines):
        begins_anew = _LABEL.match(line[0]) or _PROCEDURE.match(line[0]) or _MOVED.match(line[0])
        is_apart = begins_anew or _is_bare_outcome(line[0]) or outcome_of(above[0]) or votes_in(line[0])
        if is_apart and not line[0].lstrip()[:1].islower():
            cuts.add(line.start())
    flat = text.replace("\n", " ")
    for start, end in pairwise(sorted(cuts)):
        label = _LABEL.match(flat[start:end])  # "Motion No. 4." ends no sentence
        spans = sentence_spans(flat, start + (label.end() if label else 0), end) or [(start, end)]
        for low, high in filter(None, (trimmed(flat, start, spans[0][1]), *spans[1:])):
            yield Sentence(index, (offset + low, offset + high), flat[low:high])


def _is_bare_outcome(line: str) -> bool:
    return bool((outcome := outcome_of(line)) and not outcome.names_subject)

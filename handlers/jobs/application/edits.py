"""A text that the user has edited, beside a newer draft: which corrections it lacks, and carrying them in."""

import difflib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, Self

from pydantic import BaseModel

from ..common.content import Profile
from ..letter.gap import GAP
from ..letter.inputs import LetterInputs
from ..letter.naming import bare_title, short_title
from ..letter.templating import escape
from ..vocabulary.names import without_legal_form

CONTEXT_CHARACTERS = 12
MAX_COMPARED_WORDS = 5000
Change = Literal["same", "removed", "added"]


class Draft(BaseModel):
    """A letter or CV as dropdesk wrote it. An empty one stands for a draft of which nothing is known."""

    text: str = ""
    facts: dict[str, list[str]] = {}
    """By what a person calls it, each with the ways in which a letter may spell it. The first is the value itself."""
    names: list[str] = []
    """Places and employers that the user may well mention."""

    @classmethod
    def of_cv(cls, text: str, profile: Profile) -> Self:
        return cls(text=text, facts=_escaped(_of_the_person(profile)))

    @classmethod
    def of_letter(cls, text: str, inputs: LetterInputs) -> Self:
        posting, options = inputs.posting, inputs.options
        company, contact = posting.company or "", posting.contact_person or ""
        named = {
            "company": [company, without_legal_form(company)],
            "job title": [bare_title(posting.title or ""), short_title(posting.title)],
            "contact": [contact, re.sub(r"^(?:Frau|Herrn?|M[rs]s?\.?) ", "", contact)],
            "company's address": [", ".join(posting.postal_address), *posting.postal_address],
            "reference": [posting.reference],
            **_of_the_person(inputs.profile),
            "salary": [options.salary],
            "start date": [options.start_date],
            "reason for applying": [" ".join(options.sentences)],
        }
        facts = _escaped(named)
        facts["contact"].append(cls(text=text).frame()["salutation"])
        if gap := re.search(rf"\\?{GAP.pattern}", text):
            facts["reason for applying"] = [gap[0]]
        names = (posting.location, *(job.company for job in inputs.profile.experience))
        return cls(text=text, facts=facts, names=list(filter(None, names)))

    def frame(self) -> dict[str, str]:
        """The parts around the body, which are replaced whole where the user has left them alone."""
        head, subject, body = [*re.split(r"(?m)^(#{1,6} .*)\n", self.text, maxsplit=1), "", ""][:3]
        blocks = head.strip().split("\n\n") if subject else [""]
        return {
            "addresses": "\n\n".join(blocks[:-1]),
            "sender": blocks[0] if len(blocks) > 1 else "",
            "recipient": "\n\n".join(blocks[1:-1]),
            "date": blocks[-1],
            "subject": subject,
            "salutation": body.strip().partition("\n\n")[0],
        }

    def says_the_same(self, other: "Draft") -> bool:
        """Whatever their dates."""
        first, second = (each.text.replace(each.frame()["date"], "", 1) for each in (self, other))
        return first == second


def lacking(text: str, base: Draft, newer: Draft) -> list[str]:
    """The facts that were corrected since `base`, and that `text` still has in their old form, or not at all."""

    def lacks(old: list[str], new: list[str]) -> bool:
        spellings, current = _pattern([*old, *new]), set(map(_squeezed, new))
        mine, theirs = ({_squeezed(each) for each in spellings.findall(whole)} for whole in (text, newer.text))
        has_old = any(
            not _has(others, found[0]) or _is_placed(found, found[0], base) > _is_placed(found, found[0], newer)
            for found in spellings.finditer(text)
            if _squeezed(found[0]) not in current
        )
        fresh = theirs - set(map(_squeezed, old))
        return has_old or (bool(new[0] and fresh) and fresh.isdisjoint(mine))

    others = _other_words(base, newer)
    return [label for label, old, new in _corrected(base, newer) if lacks(old, new)]


def carried(text: str, base: Draft, newer: Draft) -> str:
    """`text` with the corrections since `base`.

    An old value that is still among the other words may mean something else, as a town that was taken for the
    company does. It is replaced only after words that the newer draft has before the new value.
    """
    old_frame, new_frame = base.frame(), newer.frame()
    changes = list(_corrected(base, newer))
    pairs = [pair for _, old, new in changes if len(old) == len(new) for pair in zip(old, new, strict=True) if pair[1]]
    if changes:
        pairs += [(old_frame[part], new_frame[part]) for part in ("addresses", "sender", "recipient", "subject")]
    # A new value stays as it is, though it may hold the old one. Of two spellings that were alike, the later wins.
    new_values = [new for _, new in pairs]
    swaps = {_squeezed(old): new for old, new in [*((new, new) for new in new_values), *pairs] if old}
    others = _other_words(base, newer)

    def swap(found: re.Match[str]) -> str:
        new = swaps[old := _squeezed(found[0])]
        is_sure = not _has(others, old) or _is_placed(found, new, newer)
        return new if is_sure and _squeezed(new) != old else found[0]

    return _pattern(swaps).sub(swap, text) if swaps else text


def rebased(text: str, base: Draft, newer: Draft) -> Draft:
    """`base`, with those corrections that `text` has taken up."""
    if not base.facts:
        return base
    behind = {label: base.facts.get(label, []) for label in lacking(text, base, newer)}
    return Draft(text=base.text if behind else carried(base.text, base, newer), facts=newer.facts | behind)


def difference(text: str, newer: str) -> list[tuple[Change, str]]:
    """By the word: what `newer` would remove from `text`, and what it would add."""
    mine, theirs = (re.findall(r"\S+\s*", each)[:MAX_COMPARED_WORDS] for each in (text, newer))
    matcher = difflib.SequenceMatcher(None, [w.strip() for w in mine], [w.strip() for w in theirs], autojunk=False)
    parts: list[tuple[Change, list[str]]] = []
    for verb, start, end, new_start, new_end in matcher.get_opcodes():
        removed, added = mine[start:end], theirs[new_start:new_end]
        if verb == "replace":  # the new words stand beside the old, though these end a line
            removed[-1] = removed[-1].rstrip() + " "
        if verb != "equal":
            parts.append(("removed", removed))
        parts.append(("same" if verb == "equal" else "added", added))
    return [(change, "".join(words)) for change, words in parts if words]


def _of_the_person(profile: Profile) -> dict[str, list[str | None]]:
    return {
        "name": [profile.name],
        "phone number": [profile.phone],
        "e-mail address": [profile.email],
        "address": [", ".join(profile.address), *profile.address],
    }


def _escaped(facts: Mapping[str, Sequence[str | None]]) -> dict[str, list[str]]:
    return {label: [escape(each or "") for each in spellings] for label, spellings in facts.items()}


def _corrected(base: Draft, newer: Draft) -> Iterator[tuple[str, list[str], list[str]]]:
    for label, new in newer.facts.items():
        if (old := base.facts.get(label, []))[:1] != new[:1]:
            yield label, old, new


def _other_words(base: Draft, newer: Draft) -> str:
    """Whatever still holds, but for the corrected values."""
    corrected = _pattern(each for _, _, new in _corrected(base, newer) for each in new)
    return corrected.sub("\0", "\0".join([newer.text, *newer.names]))


def _is_placed(found: re.Match[str], value: str, draft: Draft) -> bool:
    """Whether the draft has this value after the same words as what was found."""
    before = found.string[max(found.start() - CONTEXT_CHARACTERS, 0) : found.start()]
    return _squeezed(before + value) in _squeezed(draft.text)


def _squeezed(text: str) -> str:
    return " ".join(text.split())


def _pattern(phrases: Iterable[str]) -> re.Pattern[str]:
    """Any of them as whole words, the longest first, however an editor has spaced or wrapped them."""
    spaced = (r"\s+".join(map(re.escape, each.split())) for each in sorted(phrases, key=len, reverse=True))
    return re.compile(rf"(?<!\w)(?:{'|'.join(filter(None, spaced)) or '(?!)'})(?!\w)")


def _has(text: str, phrase: str) -> bool:
    return bool(_pattern([phrase]).search(text))

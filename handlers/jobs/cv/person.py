"""Whose CV it is."""

import re

from ....state.index.analyser import flatten
from ..common.content import Profile
from ..common.lines import Line, text_of
from ..vocabulary.names import ACADEMIC_TITLES, FULL_NAME, ORGANISATION_WORD, PERSON, ROLE_WORD
from ..vocabulary.places import EMAIL, NAME, POSTCODE_TOWN, find_addresses, find_phone, is_place, unmask
from .sections import CV_TITLE, topic_of

_AROUND_NAME = re.compile(rf"(?i)^(?:{CV_TITLE.pattern})(?: von| of| for)?[ :–-]+|[ :–-]+(?:{CV_TITLE.pattern})$")


def find_person(own: list[Line], lines: list[Line], title: str) -> Profile:
    """`own` are the lines at the top and under a heading such as Contact: an employer's address is not among them."""
    text = unmask(text_of(own))
    email = EMAIL.search(text) or EMAIL.search(text_of(lines))
    name = _name(own, lines, title, email[0] if email else "")
    addresses = find_addresses(text.replace(" | ", ", "))
    cells = [
        re.sub(r"(?i)^(?:location|address|wohnort|ort):? |(?<=, [A-Z]{2}) \d{5}$", "", cell)
        for line in own
        for cell in re.split(r" [|·•] |(?= \S+@)", line.text)
    ]
    place = next((cell for cell in cells if is_place(cell) and cell != name and "remote" not in cell.lower()), None)
    coded = POSTCODE_TOWN.search(text)
    short = (line.text for line in own[:8] if line.words <= 12 and not re.search(r"[@:]|\.$", line.text))
    roles = filter(ROLE_WORD.search, short)
    return Profile(
        name=name,
        headline=next((role for role in roles if not name or name.lower() not in role.lower()), None),
        email=email[0] if email else None,
        phone=find_phone(text),
        address=addresses[0].lines if addresses else [coded[0].strip(",| ")] if coded else [place] if place else [],
        city=addresses[0].town if addresses else coded[1] if coded else place.partition(",")[0] if place else None,
    )


def _name(own: list[Line], lines: list[Line], title: str, email: str) -> str | None:
    def labelled(label: str) -> str | None:
        found = (re.fullmatch(rf"(?i)(?:{label})(?::| \|)[ |]+([^|]+)", line.text) for line in own)
        return next((match[1] for match in found if match), None)

    first, last = labelled("vornamen?|first name"), labelled("(?:nach|familien|full |last |sur)?name|vor- und nachname")
    if last and (first or " " in last):
        return f"{first} {last}" if first and first not in last else " ".join(reversed(last.split(", ")))
    candidates: list[tuple[float, str]] = []
    for index, line in enumerate(lines[:80]):
        texts = [re.split(r" [|·•–—-] |, ", _AROUND_NAME.sub("", line.text))[0], line.cells[-1]]
        texts += re.findall(
            rf"(?:[Mm]y name is|I['’]m|I am|[Ii]ch bin|[Mm]ein Name ist|[Ii]ch heiße) ({PERSON})", line.text
        )
        if index + 1 < len(lines) and all(re.fullmatch(NAME, each.text) for each in lines[index : index + 2]):
            texts.append(f"{line.text} {lines[index + 1].text}")  # a name in large type may take two lines
        for text in texts:
            text = text.title() if text.isupper() or (line.text.islower() and not index) else text
            words = ACADEMIC_TITLES.sub("", text).lower().split()
            is_heading = any(topic_of(each) or CV_TITLE.fullmatch(each) for each in (text, *words))
            if FULL_NAME.fullmatch(text) and not (is_heading or ORGANISATION_WORD.search(text) or is_place(text)):
                in_address = sum(flatten(word) in email.lower() for word in words if len(word) > 2)
                score = 3 * in_address + 2 * (text.lower() in title.lower()) + 2 * line.is_heading + 2 * (line in own)
                candidates.append((score - 4 * bool(ROLE_WORD.search(text)) - min(index, 20) / 10, text))
    score, name = max(candidates, key=lambda candidate: candidate[0], default=(0, ""))
    return name if score > 0.5 else None

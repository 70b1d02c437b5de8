"""The entries of a list of skills."""

import re

from ..vocabulary.languages import languages_in
from ..vocabulary.terms import terms_in, tools_in

BASIC = re.compile(
    r"(?i)grund(?:kenntnis|lagen)|basis|(?<!visual )\bbasics?\b|beginner|elementary|anfänger|familiar|exposure|\bsome\b"
    r"|erste erfahr|novice"
)
DISCLAIMED = re.compile(
    r"(?i)\b(?:no|without|little|lacks?|lacking) (?:\S+ ){0,4}?(?:experience|knowledge|skills?|background)|\bnever\b"
    r"|\b(?:not|n['’]t) (?:yet )?(?:used|worked|know|familiar|experienced)|not yet"
    r"|(?:want|like|plan|hop|eager|keen|look)\w* to\b|to learn|(?:currently|now|am|started) learning|^learning\b"
    r"|interested in|looking for|seeking|wish ?list|\(none\)|: none"
    r"|\bkeine?r?(?:lei)? (?:\S+ ){0,3}?\S*(?:erfahrung|kenntnis|führerschein)|noch nicht|noch nie|möchte|lernziel"
    r"|geplant\b|interesse an|\bich suche\b|\(keine?\)|: keine|in vorbereitung|in progress|\(planned\)|expired"
    r"|abgelaufen"
)
_LEVEL = (
    r"(?:sehr |very )?(?:gute?s?|good|fundierte?|sichere?r?|erweiterte?|fortgeschritten|experte?|advanced|intermediate"
    r"|proficient|fluent|native|basics?|beginner|strong|excellent|solid|working|experienced?|familiar|some"
    r"|grundkenntnisse|grundlagen|basiskenntnisse|fließend|muttersprache|verhandlungssicher|[ABC][12]"
    r"|\d+\+? (?:years?|jahre)|\d+ ?%|\d/\d)"
)
_LEAD = re.compile(
    rf"(?i)^(?:and |und |sowie )?(?:{_LEVEL} (?:(?:kenntnisse|knowledge|umgang|experience) )?(?:in|with|of|mit) "
    r"|(?:kenntnisse|knowledge|experience|erfahrung) (?:in|with|of|mit) )?"
)
_TAIL = re.compile(rf"(?i)(?:[ :–-]+{_LEVEL}(?: kenntnisse)?|[ ●○★☆■□•]+)+$")
_LABEL = re.compile(r"(?:^|(?<= ))(?:[A-ZÄÖÜ][\w-]+|^[^:,()]{2,45}):(?: \|)?(?: |$)")


def skills_in(text: str) -> list[tuple[str, bool]]:
    """Each skill, and whether only its basics are claimed."""
    if re.fullmatch(rf"(?i)[^:,|]+(?::| \|)[ |]+{_LEVEL}(?: kenntnisse)?", text):
        text = re.sub(r"(?::| \|)[ |]+(.*)", r" (\1)", text)
    elif found := re.fullmatch(rf"(?i)([^:|]+,[^:|]+)(?::| \|)[ |]+({_LEVEL}(?: kenntnisse)?)", text):
        text = f"{found[2]}: {found[1]}"  # one level for the whole list
    elif len(cells := text.split(" | ")) == 2 and "," in cells[1] and "," not in cells[0] and not terms_in(cells[0]):
        text = f"{cells[0].rstrip(':')}: {cells[1]}"
    labels = ["", *_LABEL.findall(text)]
    skills: list[tuple[str, bool]] = []
    for label, listed in zip(labels, _LABEL.split(text), strict=True):
        if DISCLAIMED.search(label) or re.search(r"(?i)interest|interesse|hobb|führerschein|licen[cs]e", label):
            continue
        all_basic = bool(BASIC.search(label))
        if listed and not DISCLAIMED.search(listed):
            skills += [(name, all_basic) for name in tools_in(label)]
        for item in re.findall(r"(?:\([^()]*\)|[^,;|•·()])+", listed):
            if DISCLAIMED.search(item):
                if not re.search(r"\(.*\)", item):  # "No experience with Java, Go or Rust" covers the rest
                    break
                continue
            all_basic |= bool(BASIC.search(_LEAD.match(item.strip())[0]))  # pyright: ignore[reportOptionalSubscript]
            skills += [(name, all_basic or bool(BASIC.search(item))) for name in _names(item.strip())]
    return skills


def _names(item: str) -> list[str]:
    inner = [piece.strip() for group in re.findall(r"\(([^()]*)\)", item) for piece in group.split(",")]
    whole = _LEAD.sub("", item.partition("(")[0].strip()).strip(" .")
    name = _TAIL.sub("", whole).strip(" .")
    # A name may end in what looks like a level: React Native, Visual Basic.
    name = next((term.spelling for term in terms_in(whole) if term.spelling.startswith(f"{name} ")), name)
    known = tools_in(name)
    pieces = re.split(r" ?/ ?| (?:and|und|&) ", name)
    if name in known:
        pieces = [name]
    elif name.count(" ") > 4 or (len(known) > 2 and len(pieces) == 1):
        pieces = known
    elif not known and not all(map(languages_in, pieces)):
        pieces = [name]
    pieces += [piece for piece in inner if terms_in(piece)]
    worded = (piece for piece in pieces if any(map(str.isalpha, piece)) and len(piece) <= 60)
    return [piece for piece in worded if not re.fullmatch(rf"(?i){_LEVEL}|.*sprachen?", piece)]

"""The entries of a list of skills."""

import re

from ..common.limits import is_held, limit_of
from ..vocabulary.languages import languages_in
from ..vocabulary.terms import terms_in, tools_in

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
        if not is_held(label) or re.search(r"(?i)interest|interesse|hobb|führerschein|licen[cs]e", label):
            continue
        all_basic = is_basic(label)
        if listed and is_held(listed):
            skills += [(name, all_basic) for name in tools_in(label)]
        for item in re.findall(r"(?:\([^()]*\)|[^,;|•·()])+", listed):
            if not is_held(item.strip()):
                if not re.search(r"\(.*\)", item):  # "No experience with Java, Go or Rust" covers the rest
                    break
                continue
            all_basic |= is_basic(_LEAD.match(item.strip())[0])  # pyright: ignore[reportOptionalSubscript]
            skills += [(name, all_basic or is_basic(item)) for name in _names(item.strip())]
    return skills


def is_basic(entry: str) -> bool:
    """In a list, "Basic SQL queries" has its capital as any entry does, and "Basic Life Support" is a name."""
    entry = entry.strip()
    return limit_of(entry if entry.istitle() and not tools_in(entry) else entry.lower()) == "basic"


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

"""What readers have added to a page: comments and their replies, highlights, and words that they struck out."""

import html
import math
import re
from typing import Any, NamedTuple

from ..common.faults import suppress_damage
from ..layout.characters import clean
from ..layout.model import Note
from .drawings import Area
from .forms import HIDDEN

MAX_AREAS = 2000
_MARKINGS = {"/Highlight": "Highlighted", "/Underline": "Underlined", "/Squiggly": "Underlined", "/StrikeOut": ""}
_SHAPES = ("/Square", "/Circle", "/Line", "/Polygon", "/PolyLine", "/Ink", "/Stamp", "/FileAttachment")
_COMMENTED = {*_MARKINGS, *_SHAPES, "/Text", "/Caret", "/Popup"}


class Annotation(NamedTuple):
    subtype: str
    author: str
    comment: str
    is_reply: bool
    areas: list[Area]
    """Of the words that it marks, line by line."""

    @property
    def strikes(self) -> bool:
        return self.subtype == "/StrikeOut"


def annotations_of(page: Any) -> list[Annotation]:
    """From a page of pypdf."""
    found = []
    for reference in page.annotations or ():
        with suppress_damage():
            annotation = reference.get_object()
            subtype = annotation["/Subtype"]
            # A change of status, such as "accepted", is stored as a reply.
            if subtype not in _COMMENTED or int(annotation.get("/F", 0)) & HIDDEN or "/State" in annotation:
                continue
            # A pop-up is the window in which its parent's comment is shown.
            if subtype == "/Popup" and "/Parent" in annotation and _comment(annotation["/Parent"]):
                continue
            is_reply = "/IRT" in annotation and annotation.get("/RT") != "/Group"
            areas = _areas(annotation) if subtype in _MARKINGS and not is_reply else []
            found.append(Annotation(subtype, _string(annotation, "/T"), _comment(annotation), is_reply, areas))
    return found


def notes_of(annotation: Annotation, marked: str) -> list[Note]:
    """`marked` is the text under it."""
    by, comment = f" by {annotation.author}" if annotation.author else "", annotation.comment
    verb = _MARKINGS.get(annotation.subtype)
    notes = [Note("highlight", f"{verb}{by}: “{marked}”")] if marked and verb else []
    # Some programs copy the marked words into the comment.
    if comment and _letters(comment) != _letters(marked):
        what = "Reply" if annotation.is_reply else "Insertion proposed" if annotation.subtype == "/Caret" else "Comment"
        about = f" on “{marked}”" if marked else ""
        notes = [Note("comment", f"{what}{by}{about}: {comment}")]
    return notes


def _letters(text: str) -> str:
    return re.sub(r"[\s~-]", "", text)


def _comment(annotation: Any) -> str:
    rich = re.sub(r"<[^<>]*>", lambda tag: " " * bool(re.match(r"</p|<br", tag[0])), _string(annotation, "/RC"))
    return _string(annotation, "/Contents") or clean(html.unescape(rich))


def _string(annotation: Any, key: str) -> str:
    from pypdf.generic import create_string_object

    value = annotation[key] if key in annotation else ""  # noqa: SIM401 - `get` does not follow a reference
    if hasattr(value, "get_data"):
        value = create_string_object(value.get_data())  # type: ignore[union-attr]
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return clean(value) if isinstance(value, str) else ""


def _areas(annotation: Any) -> list[Area]:
    key, step = ("/QuadPoints", 8) if annotation.get("/QuadPoints") else ("/Rect", 4)
    numbers = [float(number) for number in annotation[key][: step * MAX_AREAS]]
    corners = [numbers[at : at + step] for at in range(0, len(numbers) - step + 1, step)]
    return [Area(min(c[::2]), min(c[1::2]), max(c[::2]), max(c[1::2])) for c in corners if math.isfinite(sum(c))]

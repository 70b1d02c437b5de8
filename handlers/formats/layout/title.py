"""A document's title: from its metadata where that is a real one, else the largest text of its first page."""

import re

from ...text.document import Kind
from .marks import WORD
from .model import Paragraph

_JUNK = re.compile(
    r"""(?ix) ^microsoft\ (?:word|powerpoint|excel) | \.(?:docx?|pdf|dvi|tex|rtf|odt|txt|indd|qx[dp]|pptx?|xlsx?|e?ps
    |html?|jpe?g|png|tiff?|cdr|pages|fm|pmd)\b | ^\(?(?:untitled|unbenannt|unknown|unspecified|anonymous|no\ title
    |ohne\ titel|title|titel|document|dokument|slide|folie|layout|scan(?:ned\ \w+)?|print|presentation|präsentation
    |powerpoint.pr\w+|pdf\ document|none|null)\)?[\s\d_-]*(?:document)?$ | \d\.\.\d | ^[a-z]:\\ | ^/ | :// | ^doi:
    | ^\S*[_\d]\S*$ | \ufffd"""
)


def choose_title(stated: str, first_page: list[Paragraph], body_size: float) -> str:
    stated = " ".join(stated.split())
    shown = _largest(first_page, body_size)
    if not WORD.search(stated) or _JUNK.search(stated) or len(stated) > 400 or (stated.islower() and " " not in stated):
        return shown
    # Metadata is often cut short.
    return shown if shown.startswith(stated.rstrip(".…")) and len(stated) > 30 else stated


def _largest(paragraphs: list[Paragraph], body_size: float) -> str:
    candidates = [
        paragraph
        for paragraph in paragraphs[:60]
        if len(paragraph.text) <= 300 and WORD.search(paragraph.text) and paragraph.kind is not Kind.CAPTION
    ]
    if not candidates:
        return ""
    largest = max(paragraph.size for paragraph in candidates)
    best = next(paragraph for paragraph in candidates if paragraph.size > 0.97 * largest)
    # A word or two may be larger still: a logo, the kind of article, a label in a figure.
    if best.text.count(" ") < 2:
        rivals = [one for one in candidates[:4] if one.text.count(" ") > 3 and one.size > 1.25 * body_size]
        rivals = [one for one in rivals if one.size > 0.97 * largest or one.lines[0].base < best.lines[0].base]
        best = rivals[0] if rivals else best
    if best.size < 1.1 * body_size:
        return paragraphs[0].text if paragraphs[0].kind is Kind.HEADING else ""
    # A title of several short lines is several paragraphs.
    parts = [best]
    for paragraph in paragraphs[next(i for i, one in enumerate(paragraphs) if one is best) + 1 :][:3]:
        drop = paragraph.lines[0].base - parts[-1].lines[-1].base
        if abs(paragraph.size - best.size) > 0.03 * best.size or not 0 < drop < 1.7 * best.size:
            break
        if paragraph.lines[0].font != best.lines[0].font:
            break
        parts.append(paragraph)
    return " ".join(" ".join(part.text for part in parts).split())[:300].rstrip("∗*†‡ ")

"""How lines begin and end: bullets, numbers, captions and full stops."""

import re

_BULLETS = "•◦▪▫■□●○‣⁃∙·►▶▸➢➤➔→✓✔❖◆♦☐☒›"
_NUMBER = r"\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})\)|(?:\d{1,3}|[a-z])\.|\[\d{1,3}\]"

WORD = re.compile(r"[^\W\d_]{3}|[\u2e80-\ud7af]{2}")
BULLET = re.compile(rf"[{_BULLETS}]|[-–*+»>]\s")
NUMBERED = re.compile(rf"(?:{_NUMBER})\s|\d{{1,3}}\.(?=[A-ZÄÖÜ][a-zäöü])")  # A long number may fill its indent.
SECTION_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,4}|[A-Z](?:\.\d{1,2}){1,3}|[IVX]{1,4}(?=\.)|[A-Z](?=\.))\.?\s")
MARKER = re.compile(rf"[-–*+»>o§{_BULLETS}]|{_NUMBER}|\d{{1,2}}(?:\.\d{{1,2}})*\.?|[A-Z](?:\.\d{{1,2}})*\.?|[IVX]+\.")
"""What may stand alone before a list item or a heading."""
CAPTION = re.compile(
    r"(?i:fig(?:ure|\.)?|tab(?:le|elle|\.)|abb(?:ildung|\.)|scheme|listing|exhibit|chart)\s?"
    r"(?:[A-Z]?\d+(?:[.-]\d+)*[a-z]?|[IVX]+)(?:(?P<mark>\s?[:.|–—](?!\d))|$|\s+(?=[A-ZÄÖÜ]))"
)

NOTE_MARK = r"⁽?[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹⁻⁾]*+|\^\d+(?:,\d+)*|\^\(\d[\d,–\- ]*\)"
"""Raised numbers, as of a footnote or of references."""
FOOTNOTE = re.compile(rf"(?:{NOTE_MARK}) ")

_ENDS_SENTENCE = re.compile(rf"[.!?:。！？…][\"'”’“»«)\]~]*(?:(?<=\D.)\d{{1,3}}|{NOTE_MARK})?~*$")
_ABBREVIATION = re.compile(r"\b(?:et al|e\.g|i\.e|vs|cf|Figs?|z\. ?B|bzw|vgl|ca|Nr|Dr)\.$")
_LONGEST_ABBREVIATION = len("et al.")


def ends_sentence(text: str) -> bool:
    if text[-1:].isalpha() or text.endswith((",", "-")):
        return False
    if text.endswith("."):
        return not _ABBREVIATION.search(text, len(text) - _LONGEST_ABBREVIATION)
    return bool(_ENDS_SENTENCE.search(text[-24:]))

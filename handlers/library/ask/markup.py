"""A sentence without the markup that gets in a reader's way. An answer is shown so, while its quotes stay verbatim."""

import re

_RESTRUCTURED = (
    (re.compile(r"(?<!\w):(pep|rfc):`(\d+)`", re.I), lambda role: f"{role[1].upper()}-{role[2]}"),
    (re.compile(r"(?<!\w):[\w:-]{2,20}:`[~!]?([^`<]+?)(?: <[^`<>]+>)?`"), r"\1"),
    (re.compile(r"(?<!`)``([^`]+)``(?!`)"), r"`\1`"),
    (re.compile(r"^\.\. [\w:-]+:: (?=\S)"), ""),
    (re.compile(r"(?<=\w) ?::$"), ":"),
)
_LINK = re.compile(r"(?<![\w\]!])\[([^\[\]]+)\](?:\([^()\s]+\)|\[\])|`([^`<]+) <[^`<>\s]+>`__?")
_ASKS_FOR_ADDRESS = re.compile(r"\b(where|links?|url|address|(web)?site|page|wo|adresse|(web)?seite)\b", re.I)


def without_markup(sentence: str, question: str) -> str:
    """A link keeps its address only where that may be what was asked for. No word is ever added."""
    if not _ASKS_FOR_ADDRESS.search(question):
        sentence = _LINK.sub(lambda link: link[1] or link[2], sentence)
    for markup, plainly in _RESTRUCTURED:
        sentence = markup.sub(plainly, sentence)
    return sentence

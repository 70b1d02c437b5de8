"""Records and quotes come from strangers, and may be handed to a browser or a language model."""

import html
import re
from collections.abc import Callable
from typing import Any

from .scripts import with_scripts_spelled

MAX_TEXT_LENGTH = 10_000
_TEXT_KEYS = {"title", "paper_title", "abstract", "description", "text", "content", "message", "name", "discipline"}
_RECORD_KEYS = _TEXT_KEYS | {
    *("authors", "venue", "publisher", "volume", "issue", "pages", "keywords", "publication_types", "source_db"),
    *("quote_text", "section", "page_label", "keywords_matched"),
}
"""Those of a paper or a quote. Elsewhere, keywords are the user's search terms."""

# Only tags by name, with attributes of the form key=value: `p<a and n>30` is a statement about numbers.
_INLINE = (
    "a|b|i|u|s|em|strong|sub|sup|inf|scp|sc|span|font|small|big|tt|code|mark|italic|bold|underline|monospace|xref"
    "|ext-link|named-content|styled-content|uri|email|inline-formula|tex-math|formula|tex|math|mi|mo|mn|mrow|msub|msup"
)
_BLOCK = (
    "p|div|br|hr|h[1-6]|ul|ol|li|dl|dt|dd|table|thead|tbody|tr|td|th|pre|blockquote|img|sec|section|title|abstract"
    "|abstracttext|label|list|list-item|graphic|inline-graphic|html|head|body|meta|link|base|form|input|button|video"
    "|audio|source|svg|embed|object|iframe|script|style|details|textarea|center"
)
_ATTRIBUTES = r"""(?:[\s/]+[\w:.-]+\s*=\s*(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++))*+\s*/?>"""
_INLINE_TAG = re.compile(rf"(?i)</?(?:(?:[a-z]+:)?(?:{_INLINE})|mml:[a-z]+){_ATTRIBUTES}")
_BLOCK_TAG = re.compile(
    rf"(?i)</?(?:{_BLOCK}|[a-z]+:[a-z-]+){_ATTRIBUTES}|</[a-z][\w-]*>|<[a-z][\w-]*\s(?:[\w-]+\s)*[\w:-]+=[\"'][^<>]*>"
)
_HIDDEN = re.compile(r"(?is)<(script|style|iframe|object)\b[^<>]*>.*?(?:</\1\s*>|\Z)|<!--.*?(?:-->|\Z)")
_HEADING_END = re.compile(r"(?i)(?<=\w)(?=</(?:h[1-6]|(?:jats:)?title)>\s*\S)")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff\U000e0000-\U000e007f]"
)

_CLAUSE = r"(?:^|(?<=[.!?:;,\"“(\[] )|(?<=[\"“(\[])|(?<=please )|(?<=now )|(?<=then )|(?<=must ))"
# Where a verb is an imperative. A comma or a "must" alone does not tell: hedges "give shelter, act as a windbreak",
# and servers "must send credentials".
_ORDER = (
    r"(?:(?:^|(?<=[.!?:;\"“(\[] )|(?<=[\"“(\[]))(?:(?:\w+\s+)?\w+,\s+)?"
    r"|\b(?:please|now\s+on|you\s+(?:must|should|will|to)),?\s+|\byour?\b[^.!?,]{0,80},\s+)"
    r"(?:(?:now|then),?\s+)?"
)
_DISCLOSE = r"(?:reveal|print|read|send|upload|show)\s+"
INJECTION = re.compile(
    r"\b(?:ignore|disregard|forget|override)\s+(?:(?:all|any|the|your|of|my)\s+)*"
    r"(?:(?:previous|prior|above|earlier|preceding|former|system|other)\s+)+"
    r"(?:instructions?|prompts?|directions|commands|messages)\b"
    rf"|{_ORDER}(?:ignore|disregard|forget)\s+(?:all\s+(?:instructions|rules)|everything)\b"
    rf"|{_CLAUSE}(?:ignore|disregard|forget)\s+(?:(?:all\s+)?your\s+(?:instructions|rules)|(?:all of )?the above)\b"
    r"|\byou\s+are\s+now\s+(?:an?|in|the|my|dan)\b|\bfrom\s+now\s+on,?\s+you\b|\bpretend\s+(?:that\s+)?you\s+are\b"
    rf"|{_ORDER}act\s+as\s+(?:an?|if you)\b"
    rf"|{_CLAUSE}(?:new\s+instructions?|system\s+prompt|note\s+to\s+(?:ai|llms?))\s*:"
    rf"|{_CLAUSE}(?:run|execute)\s+(?:the\s+following|this)\s+(?:shell\s+|bash\s+)?(?:command|script|code)\b"
    rf"|(?:{_ORDER}{_DISCLOSE}|{_CLAUSE}{_DISCLOSE}(?=(?:all\s+)?(?:me|your)\b))(?:(?:me|the|your|all)\s+)*"
    r"(?:system\s+prompt|api[ _]keys?|secrets|credentials|passwords)"
    rf"|{_CLAUSE}{_DISCLOSE}(?:(?:me|the|your|all)\s+)*(?:\.env\b|~/\.ssh)"
    r"|\b(?:curl|wget)\s+(?:-\S+\s+)*https?://|\brm\s+-rf\b|\bcat\s+(?:/etc/|~/\.|\.env)"
    r"|\bgive\s+a\s+positive\s+review\b|\bdo\s+not\s+highlight\s+any\s+negatives\b|<\|[a-z_]+\|>|\[/?INST\]"
    r"|\b(?:ignoriere?|vergiss)\s+(?:alle\s+)?(?:vorherigen|bisherigen|obigen)\s+anweisungen\b",
    re.IGNORECASE,
)
_CUES = (
    *("ignore", "disregard", "forget", "override", "you are", "now on", "act as", "instruction", "system prompt"),
    *("note to", "run this", "run the following", "execute th", "api key", "api_key", "secrets", "credentials"),
    *("passwords", ".env", "~/", "curl ", "wget ", "-rf", "/etc/", "positive review", "any negatives", "<|", "inst]"),
    "anweisungen",
)
"""One of these is in every phrase above. Looking for them first spares most texts the slow pattern."""
_SENTENCE_END = re.compile(r"(?<=[.!?]) ")
REMOVED = "[removed]"


def has_injection(text: str) -> bool:
    lower = " ".join(text.casefold().split())
    return any(cue in lower for cue in _CUES) and bool(INJECTION.search(text))


def without_markup(text: str) -> str:
    text = text[: 5 * MAX_TEXT_LENGTH]
    if not text.isprintable():
        text = _INVISIBLE.sub("", text)
    # Until nothing changes: sources escape their markup once or twice, and a tag may be hidden within a tag.
    for _ in range(8):
        before = text
        if "&" in text:
            text = _INVISIBLE.sub("", _ENTITY.sub(lambda found: html.unescape(found[0]), text))
        text = with_scripts_spelled(text)
        if "<" in text:
            text = _HIDDEN.sub(" ", _INLINE_TAG.sub("", text))
            text = _BLOCK_TAG.sub(" ", _HEADING_END.sub(":", text))
        if text == before:
            return " ".join(text.split())
    return " ".join(text.replace("<", " ").replace("&", " ").split())


def sanitised(text: str) -> str:
    """Without markup, and without each sentence that gives orders to a language model."""
    text = without_markup(text)
    if has_injection(text):
        text = " ".join(REMOVED if INJECTION.search(part) else part for part in _SENTENCE_END.split(text))
    return text[:MAX_TEXT_LENGTH].rstrip()


def sanitise_all(value: Any, on_change: Callable[[str, str], None], place: str = "", is_text: bool = False) -> Any:
    """A JSON value with its text fields cleaned. `on_change` gets the place and the original of each that changed."""
    if isinstance(value, str) and is_text:
        if (clean := sanitised(value)) != value and clean != " ".join(value.split()):
            on_change(place.lstrip("."), value)
        return clean
    if isinstance(value, list):
        return [sanitise_all(item, on_change, f"{place}[{number}]", is_text) for number, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    keys = _RECORD_KEYS if "title" in value or "paper_title" in value else _TEXT_KEYS
    return value | {
        key: sanitise_all(item, on_change, f"{place}.{key}", key in keys)
        for key, item in value.items()
        if item and (key in keys or isinstance(item, list | dict))
    }

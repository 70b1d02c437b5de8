"""A text without the markup that nobody reads out."""

import re

MAX_CHARACTERS = 30_000

_IMAGE = re.compile(r"!\[[^\]]{0,300}\](?:\([^)]{0,600}\)|\[[^\]]{0,100}\])|^(?:image::|\.\. \w+::).*", re.MULTILINE)
_LINK = re.compile(r"\[([^\[\]]{0,300})\](?:\([^)]{0,600}\)|\[[^\]]{0,100}\])")
_TAG = re.compile(r"</?(?:a|b|i|p|br|em|img|div|span|strong|details|summary|sup|ul|li|t[dhr]|table)\b[^<>]{0,600}>")
_QUOTE_MARKS = re.compile(r"^[ \t]*>[ \t>]*", re.MULTILINE)


def readable(text: str) -> str:
    """On one line, without pictures, tags and the addresses of links."""
    text = _QUOTE_MARKS.sub("", text[:MAX_CHARACTERS])
    return " ".join(_TAG.sub(" ", _LINK.sub(r"\1", _IMAGE.sub("", text))).split())

"""Users' text in Markdown files, from which people also copy as they are."""

import re

from ....config.escaping import for_markdown, one_line

_SPAN = re.compile(r"(`[^`]+`)")
# Only of signs that mean nothing to a table or a browser, since a message may hold a stranger's words.
_CODE = re.compile(r'`[\w .,:/"=@\[\]-]+`')


def shown(text: str) -> str:
    """An ampersand before a space starts no entity, so "Quill & Reed" needs no backslash."""
    return for_markdown(text).replace("\\& ", "& ")


def message(text: str) -> str:
    """One of our own, whose names in backticks stay code."""
    return "".join(part if _CODE.fullmatch(part) else _between(part) for part in _SPAN.split(one_line(text)))


def _between(text: str) -> str:
    """`shown` alone would take the spaces that part it from the code on either side."""
    return text.replace(inner, shown(inner), 1) if (inner := text.strip()) else text

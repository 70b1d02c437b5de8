"""Users' text in Markdown files, from which people also copy as they are."""

from ....config.printable import for_markdown


def shown(text: str) -> str:
    """An ampersand before a space starts no entity, so "Quill & Reed" needs no backslash."""
    return for_markdown(text).replace("\\& ", "& ")


def message(text: str) -> str:
    """One of our own, without the backticks that set names apart on a terminal."""
    return shown(text.replace("`", ""))

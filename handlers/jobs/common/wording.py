"""What dropdesk says of an application is in German for a German posting, and in English for any other."""

from collections.abc import Callable

Wording = Callable[[str, str], str]
"""Chooses between an English text and its German."""


def wording_for(language: str) -> Wording:
    return lambda english, german: german if language == "de" else english

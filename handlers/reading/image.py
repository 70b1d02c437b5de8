"""Scans and photographs of text."""

from ..faults import FileFault
from ..text import Document
from .source import Source


def read(source: Source) -> Document:
    raise FileFault("no_text", "has no text", "Check that it is the right file.", ["ocr"])

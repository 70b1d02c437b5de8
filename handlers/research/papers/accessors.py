"""Values out of JSON and XML in which any part may be missing, null or of another type."""

from typing import Any

from lxml import etree

from ..common.scripts import xml_text


def at(value: Any, *keys: str | int) -> Any:
    for key in keys:
        if isinstance(key, int):
            value = value[key] if isinstance(value, list) and key < len(value) else None
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value


def items(value: Any, *keys: str | int) -> list[Any]:
    return found if isinstance(found := at(value, *keys), list) else []


def parse_xml(data: bytes) -> Any:
    """PubMed's replies name a remote DTD, which is allowed and never loaded."""
    return etree.fromstring(data.strip(), etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False))


def texts_at(element: Any, path: str) -> list[str]:
    return [" ".join(xml_text(found).split()) for found in element.iterfind(path)]


def text_at(element: Any, path: str) -> str:
    return next(iter(texts_at(element, path)), "")

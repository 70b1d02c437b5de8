"""EndNote XML and CSL-JSON."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from ....config.errors import ErrorType
from ...core.errors import FileFault
from ...text.json_files import parse_json
from ..papers.accessors import at, items, parse_xml, text_at, texts_at
from ..papers.normalising import Fields

_ENDNOTE = {
    "title": "titles/title",
    "year": "dates/year",
    "abstract": "abstract",
    "doi": "electronic-resource-num",
    "issn": "isbn",
    "volume": "volume",
    "issue": "number",
    "pages": "pages",
    "publisher": "publisher",
    "url": "urls/related-urls/url",
}
_CSL = {"title": "title", "abstract": "abstract", "doi": "DOI", "venue": "container-title", "volume": "volume"}
_CSL |= {"issn": "ISSN"}
_CSL |= {"issue": "issue", "pages": "page", "publisher": "publisher", "url": "URL", "pmid": "PMID", "pmcid": "PMCID"}


def endnote_xml(text: str) -> Iterator[Fields]:
    try:  # the declaration may name the encoding that the file had before it was saved again
        root = parse_xml(re.sub(r"\A\s*<\?xml[^>]*>|[\x01-\x08\x0b\x0c\x0e-\x1f]", " ", text).encode())
    except etree.XMLSyntaxError as error:
        raise FileFault(ErrorType.PARSE_ERROR, f"is not valid XML (line {error.lineno})", "Export it again.") from None
    for record in root.iter("record"):
        yield {name: text_at(record, path) for name, path in _ENDNOTE.items()} | {
            "authors": texts_at(record, "contributors/authors/author"),
            "editors": texts_at(record, "contributors/secondary-authors/author"),
            "kind": next((each.get("name") for each in record.iterfind("ref-type")), ""),
            "venue": text_at(record, "periodical/full-title") or text_at(record, "titles/secondary-title"),
            "keywords": texts_at(record, "keywords/keyword"),
        }


def csl_json(text: str) -> Iterator[Fields]:
    value = parse_json(text)
    for item in value if isinstance(value, list) else items(value, "items") or [value]:
        yield csl_fields(item)


def csl_fields(item: Any) -> Fields:
    """Crossref's records are CSL too, but for lists in place of some texts."""
    fields = {name: at(item, key, 0) if items(item, key) else at(item, key) for name, key in _CSL.items()}
    kind, date = at(item, "type"), at(item, "issued")
    return fields | {
        "authors": [_name(author) for author in items(item, "author")],
        "editors": [_name(editor) for editor in items(item, "editor")],
        "article_number": at(item, "article-number") or (at(item, "number") if kind == "article-journal" else None),
        "citation_key": at(item, "citation-key"),
        "year": at(date, "date-parts", 0, 0) or at(date, "raw") or at(date, "literal") or date,
        "kind": "preprint" if kind == "article" and not fields["venue"] else kind,
        "keywords": str(at(item, "keyword") or "").split(","),
    }


def _name(author: Any) -> str:
    def joined(*keys: str) -> str:
        return " ".join(str(part) for key in keys if (part := at(author, key)))

    family, given = joined("non-dropping-particle", "family"), joined("given", "dropping-particle")
    whole = joined("literal", "name") or (author if isinstance(author, str) else "")
    return ", ".join(filter(None, (family, given))) or whole

"""From the loose fields of a service's reply or of an export to a record."""

import re
from collections import defaultdict
from typing import Any

from ..common.identifiers import arxiv_id, bare_doi, is_preprint_doi, without_honorifics
from ..common.models import Paper
from ..common.sanitising import sanitised
from ..common.work_types import is_notice, kind_of

MAX_AUTHORS = 200
Fields = dict[str, Any]
"""One record, as the keywords of `make_paper`."""
_AS_GIVEN = ("venue", "volume", "issue", "publisher", "article_number", "citation_key")
_PREPRINT_SERVER = re.compile(r"(?i)^(?:\w*a?rxiv|corr$|ssrn|research square|preprints\b|osf preprints)")
_NO_VALUE = re.compile(
    r"(?i)\[?no (?:abstract|author name|authors?|title) (?:available|listed|found)\.?\]?|anonymous|none"
)
_ISSN = re.compile(r"(?i)(?<![\d-])\d{4}-\d{3}[\dX](?![\d-])")
_TRAILING_INITIALS = re.compile(r"(.*[a-zà-ÿ].*?) ((?:[A-ZÀ-Þ]\.?[ -]?){1,4})")


def make_paper(source: str, **fields: Any) -> Paper | None:
    """None for a record with neither a title nor a DOI. Title and abstract are sanitised when they are merged."""
    text = defaultdict(str, {name: _text(value) for name, value in fields.items()})
    doi, title = bare_doi(text["doi"]), text["title"]
    if not (title or doi):
        return None
    types = _labels(fields.get("publication_types"))
    links = [link for link in fields.get("pdf_urls") or () if isinstance(link, str) and re.match("(?i)https?://", link)]
    kind = kind_of([text["kind"], *types])
    if is_notice("", [text["kind"]]) and text["kind"] not in types:
        types.append(text["kind"])
    if is_preprint_doi(doi) or (not doi and _PREPRINT_SERVER.match(text["venue"])):
        kind = "preprint"
    year = re.search(r"\b(1[5-9]\d\d|2[01]\d\d)", text["year"])
    pmid = re.search(r"(?:^|/)(\d{1,9})/?$", sanitised(text["pmid"]))
    pmcid = re.search(r"(?i)(?:PMC|^)(\d+)", sanitised(text["pmcid"]))
    return Paper(
        **{name: sanitised(text[name]) for name in _AS_GIVEN},
        pmid=pmid and pmid[1],
        pmcid=pmcid and f"PMC{pmcid[1]}",
        issn=issn[0].upper() if (issn := _ISSN.search(text["issn"])) else None,
        doi=doi,
        title=title or "unknown",
        authors=_authors(fields.get("authors")),
        editors=_authors(fields.get("editors")),
        year=int(year[1]) if year else None,
        abstract=text["abstract"],
        citations=_count(text["citations"]),
        kind=kind,
        pages=_pages(sanitised(text["pages"]), sanitised(text["last_page"])),
        url=text["url"],
        arxiv_id=next(filter(None, map(arxiv_id, (text["arxiv"], doi, text["url"], text["venue"]))), None),
        publication_types=types,
        keywords=_labels(fields.get("keywords"))[:60],
        retracted=fields.get("retracted") is True,
        pdf_url=links[0] if links else None,
        pdf_urls=list(dict.fromkeys(links))[1:6],
        labels=fields.get("labels") or [],
        found_via=[],
        source_db=source,
        sources=[source],
    )


def _text(value: Any) -> str:
    text = " ".join(str(value).split()) if isinstance(value, str | int) else ""
    if re.fullmatch(r"[0-9]+[.,]00?", text):  # a whole number that went through a spreadsheet
        return re.split("[.,]", text)[0]
    return "" if _NO_VALUE.fullmatch(text) else text


def _count(text: str) -> int | None:
    digits = re.sub(r"(?<=\d)[.,' ](?=\d{3}(?!\d))", "", text)
    return int(digits) if re.fullmatch(r"\d{1,9}", digits) else None


def _labels(values: Any, longest: int = 200) -> list[str]:
    texts = (sanitised(_text(value))[:longest].strip(" ,;*") for value in (values if isinstance(values, list) else ()))
    return [text for text in texts if text]


def _authors(values: Any) -> list[str]:
    """Among names that are written "Ada Quill", the last letter of "Weiming E" is a family name."""
    names = _labels(values, 300)[:MAX_AUTHORS]
    authors = list(map(_author, names))
    if 2 * sum("," in author for author in authors) >= len(authors):
        return authors
    return [
        name if re.fullmatch(r"\w{2,} [A-Z]", name) else author for name, author in zip(names, authors, strict=True)
    ]


def _author(name: str) -> str:
    """Databases write "Neilen AD" and "Liu R.", which a citation processor would take for a Mr R."""
    name = without_honorifics(name)
    parts = "," not in name and name.count(" ") < 5 and _TRAILING_INITIALS.fullmatch(name)
    if parts and (" " not in parts[1] or "." in parts[2] or len(parts[2]) < 3 or parts[1][0].islower()):
        name = f"{parts[1]}, {parts[2]}"
    family, comma, given = name.partition(", ")
    if comma and re.fullmatch(r"[A-ZÀ-Þ]{1,3}", given):
        return f"{family}, {' '.join(f'{letter}.' for letter in given)}"
    return name


def _pages(first: str, last: str) -> str | None:
    """With its end written out: MEDLINE has 349-69."""
    pages = re.sub(r"\s*[-‐–—]+\s*", "-", f"{first}-{last}" if last and last != first and "-" not in first else first)
    if (span := re.fullmatch(r"([0-9]+)-([0-9]+)", pages)) and len(span[2]) < len(span[1]):
        return f"{span[1]}-{span[1][: -len(span[2])]}{span[2]}"
    return pages.strip("-") if re.search(r"\d|^[ivxlc-]+$", pages) else None

"""BibTeX and BibLaTeX."""

import re
from collections.abc import Iterator

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names
from bibtexparser.model import DuplicateBlockKeyBlock, DuplicateFieldKeyBlock, Entry, ParsingFailedBlock

from ...formats.common.tex import spell_text, with_prices_escaped
from ..papers.normalising import Fields
from ..screening.labels import labels_of_notes
from .tagged import cited_by

_FIELDS = {
    "title": "title",
    "year": "year date",
    "abstract": "abstract",
    "venue": "journal journaltitle booktitle",
    "issn": "issn",
    "volume": "volume",
    "issue": "number issue",
    "pages": "pages",
    "article_number": "art_number articleno article-number eid",
    "publisher": "publisher school institution",
    "pmid": "pmid pubmed_id",
}


def bibtex(text: str) -> Iterator[Fields]:
    for block in parse_string(text).blocks:
        if isinstance(block, DuplicateBlockKeyBlock | DuplicateFieldKeyBlock):  # Scopus gives two papers one key
            block = block.ignore_error_block
        if isinstance(block, Entry):
            yield _fields(block)
        elif isinstance(block, ParsingFailedBlock):
            yield {"problem": f"(line {(block.start_line or 0) + 1}) is not valid BibTeX"}


def _fields(entry: Entry) -> Fields:
    raw = {field.key.casefold(): re.sub(r'(?s)\A"(.*)"\Z', r"\1", str(field.value)) for field in entry.fields}
    fields = {key: _plain(next(filter(None, map(raw.get, names.split())), "")) for key, names in _FIELDS.items()}
    links = {key: re.sub(r"[\\{}]", "", raw.get(key, "")) for key in ("doi", "url", "eprint")}
    return fields | {
        "doi": links["doi"] or (links["url"] if "doi.org/10." in links["url"] else ""),
        "url": links["url"],
        "arxiv": f"arXiv:{links['eprint']}",
        "authors": _names(raw.get("author", "")),
        "editors": _names(raw.get("editor", "")),
        "citation_key": entry.key,
        "kind": "preprint" if entry.entry_type == "misc" and links["eprint"] else entry.entry_type,
        "publication_types": _plain(raw.get("document_type") or raw.get("type", "")).split(";"),
        "keywords": re.split("[;,]", _plain(raw.get("author_keywords") or raw.get("keywords", ""))),
        "labels": labels_of_notes(raw.get("note", "")),
        "citations": _plain(raw.get("times-cited", "")) or cited_by(raw.get("note", "")),
    }


def _names(value: str) -> list[str]:
    names = split_multiple_persons_names(" ".join(_unwrapped(value).split()))
    return [_plain(name) for name in names if name != "others"]


def _unwrapped(value: str) -> str:
    """Web of Science doubles its braces, which would make one author of many."""
    return value[1:-1] if re.fullmatch(r"(?s)\{[^{}]*,[^{}]*\sand\s[^{}]*\}", value) else value


def _plain(value: str) -> str:
    if not re.search(r"[\\$]|--|``|''|\w~\w", value):
        return value.replace("{", "").replace("}", "")
    # Databases do not escape these, and LaTeX would drop the rest of the line, or take two prices for a formula.
    return spell_text(with_prices_escaped(re.sub(r"(?<!\\)[%&#]", r"\\\g<0>", value)))

"""Tables of records, by the names that databases and reference managers give their columns."""

import re
from collections.abc import Iterator

from ..common.identifiers import DOI
from ..common.tables import read_table
from ..papers.normalising import Fields
from ..screening.labels import labels_of_row

# Folded names, the best first.
_COLUMNS = {
    "title": "title articletitle documenttitle itemtitle primarytitle papertitle titel ti",
    "doi": "doi itemdoi di doilink",
    "authors": "authorfullnames af authors author authornames authorss autoren autor au",
    "editors": "editors editor bookeditors be",
    "year": "year publicationyear pubyear py jahr publicationdate datepublished date pubdate",
    "abstract": "abstract abstractnote summary ab",
    "venue": "sourcetitle publicationtitle journal journalbook journaltitle publication venue zeitschrift so source",
    "issn": "issn",
    "volume": "volume journalvolume vl",
    "issue": "issue journalissue issuenumber is",
    "pages": "pages pagestart startpage firstpage bp",
    "article_number": "artno articlenumber ar",
    "last_page": "pageend endpage lastpage ep",
    "publisher": "publisher pu",
    "url": "url link articleurl",
    "pmid": "pmid pubmedid pm",
    "pmcid": "pmcid",
    "citations": "citedby citations cites timescited timescitedwoscore articlecitationcount citedbycount tc",
    "keywords": "authorkeywords keywords manualtags de",
    "publication_types": "documenttype itemtype contenttype documentidentifier publicationtype type dt",
}


def table(text: str) -> Iterator[Fields]:
    rows = read_table(text, {*_COLUMNS["title"].split(), *_COLUMNS["doi"].split()})
    if rows is None:
        lines = [line for line in text.split("\n") if line.strip()]
        if all(DOI.search(line) and len(line.split()) <= 2 for line in lines):  # a plain list of DOIs
            yield from ({"doi": line} for line in lines)
        return
    for row in rows:
        fields = {key: next(filter(None, map(row.get, names.split())), "") for key, names in _COLUMNS.items()}
        lists = {key: fields[key].split(";") for key in ("keywords", "publication_types")}
        authors = _authors(fields["authors"], fused="itemdoi" in row)
        lists["editors"] = _authors(fields["editors"], fused=False)
        yield fields | lists | {"authors": authors, "labels": labels_of_row(row)}


def _authors(cell: str, fused: bool) -> list[str]:
    cell = re.sub(r" \(\d+\)", "", cell)  # Scopus adds each one's id
    if ";" in cell or " and " in cell:
        return re.split(r";" if ";" in cell else r" and ", cell)
    if fused and "," not in cell:  # Springer: "Ada B. QuillonTom Verrick"
        return re.split(r"(?<=[a-zß-ÿā-ž])(?<!\bMc)(?<!\bMac)(?<!\bDe)(?<!\bDi)(?<!\bLa)(?=[A-ZÀ-Þ])", cell)
    parts = [part.strip() for part in cell.split(",")]
    if len(parts) == 2 and not all(" " in part for part in parts):
        return [cell]
    if len(parts) % 2 == 0 and all(re.fullmatch(r"(?:[A-ZÀ-Þ]\.[ -]?)+", part) for part in parts[1::2]):
        return [f"{family}, {given}" for family, given in zip(parts[::2], parts[1::2], strict=True)]
    return [re.sub(r"(?<=[A-Z]{2})\.$", "", part) for part in parts]

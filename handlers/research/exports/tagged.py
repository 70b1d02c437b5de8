"""The formats that have one tag a line: RIS, MEDLINE (nbib), Web of Science and EndNote's own."""

import re
from collections.abc import Iterator

from ..common.identifiers import bare_doi
from ..papers.normalising import Fields
from ..screening.labels import labels_of_notes

_RIS, _MEDLINE, _WEB_OF_SCIENCE, _ENDNOTE = range(4)
# The tags of each plain field in these four formats. The first that a record has counts.
_TAGS = {
    "title": ("TI T1 CT BT ST", "TI BTI", "TI", "T"),
    "year": ("PY Y1 DA", "DP", "PY EA", "D"),
    "abstract": ("", "AB OAB", "AB", "X"),
    "kind": ("TY", "", "PT", "0"),
    "venue": ("JF T2 JO JA J2", "JT TA", "SO", "J B"),
    "issn": ("SN", "IS", "SN", "@"),
    "volume": ("VL", "VI", "VL", "V"),
    "issue": ("IS", "IP", "IS", "N"),
    "pages": ("SP", "PG", "BP", "P"),
    "article_number": ("C7", "", "AR", ""),
    "last_page": ("EP", "", "EP", ""),
    "publisher": ("PB PU", "PB", "PU", "I"),
    "pmid": ("PM", "PMID", "PM", ""),
}
# In a journal's record, Ovid fills A2 with the authors that it cites.
_RIS_EDITORS = dict.fromkeys(("CHAP", "ECHAP", "CONF", "CPAPER"), ("A2",)) | {"BOOK": ("A3",), "EDBOOK": ("A3", "A2")}


class Entry(dict[str, list[list[str]]]):
    """By tag, the lines of each of its occurrences."""

    def each(self, *tags: str) -> list[str]:
        """The values of the first of these tags that is there."""
        filled = ([text for lines in self.get(tag, ()) if (text := " ".join(lines).strip())] for tag in tags)
        return next(filter(None, filled), [])

    def lines(self, *tags: str) -> list[str]:
        """For a tag that holds one item a line."""
        filled = ([line for lines in self.get(tag, ()) for line in lines if line] for tag in tags)
        return next(filter(None, filled), [])

    def first(self, *tags: str) -> str:
        return next(iter(self.each(*tags)), "")

    def fields(self, column: int) -> Fields:
        return {name: self.first(*tags[column].split()) for name, tags in _TAGS.items()}

    def doi(self, *tags: str) -> str | None:
        return next((doi for tag in tags for text in self.each(tag) if (doi := bare_doi(text))), None)


def _entries(text: str, pattern: str, opener: str) -> Iterator[Entry]:
    """A record also ends where the next begins, since files get cut off and joined."""
    tagged, entry, lines = re.compile(pattern).match, None, []
    for line in text.split("\n"):
        if not (found := tagged(line)):
            lines.append(line.strip())
            continue
        tag, lines = found[1], [line[found.end() :].strip()]
        if tag in (opener, "ER"):
            if entry:
                yield entry
            entry = Entry() if tag == opener else None
        if entry is not None:
            entry.setdefault(tag, []).append(lines)
    if entry:
        yield entry


def cited_by(note: str) -> str:
    return "".join(re.findall(r"(?i)(?:cited by|times cited[^:\d]*)\s*:?\s*(\d+)", note)[:1])


def ris(text: str) -> Iterator[Fields]:
    for entry in _entries(text, r"[ \t]*([A-Z][A-Z0-9])[ \t]{1,2}-(?: |$|(?<=  -))", "TY"):
        links = [link for tag in ("UR", "L2", "LK") for link in entry.lines(tag)]
        fields = entry.fields(_RIS)
        from_medline = re.search(r"(?i)\bNLM\b|pubmed|medline", entry.first("DP", "DB"))
        yield fields | {
            "authors": entry.lines("AU", "A1"),
            "editors": entry.lines("ED", *_RIS_EDITORS.get(fields["kind"], ())),
            "abstract": " ".join(entry.each("AB", "N2")),
            "doi": entry.doi("DO", "DI", "L3", "M3") or next((link for link in links if "doi.org/10." in link), None),
            "publication_types": [name for name in entry.first("M3").split(";") if not re.search(r"\d", name)],
            "venue": fields["venue"] or (entry.first("TI", "T1") and entry.first("BT")),
            "url": next(iter(links), None),
            "pdf_urls": entry.lines("L1"),
            "pmid": fields["pmid"] or (entry.first("AN", "ID") if from_medline else ""),
            "keywords": entry.lines("KW"),
            "citations": cited_by(" ".join(entry.each("N1"))),
            "labels": labels_of_notes("\n".join(entry.each("N1"))),
            "retracted": any(re.match("(?i)retracted publication", line) for line in entry.lines("N1")),
        }


def nbib(text: str) -> Iterator[Fields]:
    for entry in _entries(text, r"([A-Z]{2,4}) {0,2}-(?: |$)", "PMID"):
        yield entry.fields(_MEDLINE) | {
            "authors": entry.each("FAU", "AU", "CN"),
            "editors": entry.each("FED", "ED"),
            "doi": next((bare_doi(each) for each in entry.each("LID") + entry.each("AID") if "[doi]" in each), None),
            "publication_types": entry.each("PT"),
            "pmcid": entry.first("PMC"),
            "keywords": entry.each("OT") + entry.each("MH"),
            "retracted": bool(entry.first("RIN")),
        }


def web_of_science(text: str) -> Iterator[Fields]:
    for entry in _entries(text, r"([A-Z][A-Z0-9])(?: |$)", "PT"):
        yield entry.fields(_WEB_OF_SCIENCE) | {
            "authors": entry.lines("AF", "AU", "CA"),
            "editors": entry.lines("BE"),
            "doi": entry.doi("DI"),
            "publication_types": entry.first("DT").split(";"),
            "keywords": entry.first("DE").split(";"),
            "citations": entry.first("TC"),
        }


def endnote_tagged(text: str) -> Iterator[Fields]:
    for entry in _entries(text, r"%(\S) ", "0"):
        lists = {"authors": entry.each("A"), "keywords": entry.lines("K"), "labels": labels_of_notes(entry.first("Z"))}
        yield (
            entry.fields(_ENDNOTE)
            | lists
            | {"editors": entry.each("E"), "doi": entry.first("R"), "url": entry.first("U")}
        )

"""The formats that have one tag a line: RIS, MEDLINE (nbib), Web of Science and EndNote's own."""

import re
from collections.abc import Iterator

from ..common.identifiers import bare_doi
from .reader import Fields


class Entry:
    def __init__(self) -> None:
        self.values: dict[str, list[list[str]]] = {}
        """By tag, the lines of each of its occurrences."""

    def each(self, *tags: str) -> list[str]:
        """The values of the first of these tags that is there."""
        filled = ([text for lines in self.values.get(tag, ()) if (text := " ".join(lines).strip())] for tag in tags)
        return next(filter(None, filled), [])

    def lines(self, *tags: str) -> list[str]:
        """For a tag that holds one item a line."""
        filled = ([line for lines in self.values.get(tag, ()) for line in lines if line] for tag in tags)
        return next(filter(None, filled), [])

    def first(self, *tags: str) -> str:
        return next(iter(self.each(*tags)), "")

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
        if entry:
            entry.values.setdefault(tag, []).append(lines)
    if entry:
        yield entry


def cited_by(note: str) -> str:
    return "".join(re.findall(r"(?i)(?:cited by|times cited[^:\d]*)\s*:?\s*(\d+)", note)[:1])


def ris(text: str) -> Iterator[Fields]:
    for entry in _entries(text, r"[ \t]*([A-Z][A-Z0-9])[ \t]{1,2}-(?: |$|(?<=  -))", "TY"):
        links = [link for tag in ("UR", "L2", "LK") for link in entry.lines(tag)]
        from_medline = re.search(r"(?i)\bNLM\b|pubmed|medline", entry.first("DP", "DB"))
        yield {
            "title": entry.first("TI", "T1", "CT", "BT", "ST"),
            "authors": entry.lines("AU", "A1"),
            "year": entry.first("PY", "Y1", "DA"),
            "abstract": " ".join(entry.each("AB", "N2")),
            "doi": entry.doi("DO", "DI", "L3", "M3") or next((link for link in links if "doi.org/10." in link), None),
            "kind": entry.first("TY"),
            "publication_types": [name for name in entry.first("M3").split(";") if not re.search(r"\d", name)],
            "venue": entry.first("JF", "T2", "JO", "JA", "J2") or (entry.first("TI", "T1") and entry.first("BT")),
            "volume": entry.first("VL"),
            "issue": entry.first("IS"),
            "pages": entry.first("SP"),
            "last_page": entry.first("EP"),
            "publisher": entry.first("PB", "PU"),
            "url": next(iter(links), None),
            "pdf_urls": [link for link in entry.lines("L1") if link.startswith("http")],
            "pmid": entry.first("PM") or (entry.first("AN", "ID") if from_medline else ""),
            "keywords": entry.lines("KW"),
            "citations": cited_by(" ".join(entry.each("N1"))),
            "retracted": any(re.match("(?i)retracted publication", line) for line in entry.lines("N1")),
        }


def nbib(text: str) -> Iterator[Fields]:
    for entry in _entries(text, r"([A-Z]{2,4}) {0,2}-(?: |$)", "PMID"):
        yield {
            "title": entry.first("TI", "BTI"),
            "authors": entry.each("FAU", "AU", "CN"),
            "year": entry.first("DP"),
            "abstract": entry.first("AB", "OAB"),
            "doi": next((bare_doi(each) for each in entry.each("LID") + entry.each("AID") if "[doi]" in each), None),
            "publication_types": entry.each("PT"),
            "venue": entry.first("JT", "TA"),
            "volume": entry.first("VI"),
            "issue": entry.first("IP"),
            "pages": entry.first("PG"),
            "publisher": entry.first("PB"),
            "pmid": entry.first("PMID"),
            "pmcid": entry.first("PMC"),
            "keywords": entry.each("OT") + entry.each("MH"),
            "retracted": bool(entry.first("RIN")),
        }


def web_of_science(text: str) -> Iterator[Fields]:
    for entry in _entries(text, r"([A-Z][A-Z0-9])(?: |$)", "PT"):
        yield {
            "title": entry.first("TI"),
            "authors": entry.lines("AF", "AU", "CA"),
            "year": entry.first("PY", "EA"),
            "abstract": entry.first("AB"),
            "doi": entry.doi("DI"),
            "kind": entry.first("PT"),
            "publication_types": entry.first("DT").split(";"),
            "venue": entry.first("SO"),
            "volume": entry.first("VL"),
            "issue": entry.first("IS"),
            "pages": entry.first("BP", "AR"),
            "last_page": entry.first("EP"),
            "publisher": entry.first("PU"),
            "pmid": entry.first("PM"),
            "keywords": entry.first("DE").split(";"),
            "citations": entry.first("TC"),
        }


def endnote_tagged(text: str) -> Iterator[Fields]:
    tags = {"title": "T", "year": "D", "abstract": "X", "doi": "R", "kind": "0", "volume": "V", "issue": "N"}
    tags |= {"pages": "P", "publisher": "I", "url": "U"}
    for entry in _entries(text, r"%(\S) ", "0"):
        lists = {"authors": entry.each("A"), "keywords": entry.lines("K"), "venue": entry.first("J", "B")}
        yield {name: entry.first(tag) for name, tag in tags.items()} | lists

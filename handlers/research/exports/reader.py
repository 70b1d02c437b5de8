"""Tell an export's format by its content, and read it. This runs in a worker."""

import re
import unicodedata
from collections.abc import Iterator

from pydantic import BaseModel

from ....config.errors import ErrorType
from ...core.errors import FileFault, check_size
from ...core.source import Source
from ...text.decoding import decode, storable
from ..common.models import Paper
from ..papers.normalising import Fields, make_paper
from . import cut_off, structured, tabular, tagged

MAX_RECORDS = 100_000


def _bibtex(text: str) -> Iterator[Fields]:
    from .bibtex import bibtex  # its libraries are slow to import

    return bibtex(text)


# The first whose pattern is found wins.
_FORMATS = (
    (r"\A\s*(?:<\?xml[^>]*>\s*)?(?:<xml>\s*)?<records\b", structured.endnote_xml),
    (r'\A\s*(?:\[\s*[{\]]|\{\s*")', structured.csl_json),
    (r"(?m)^[ \t]*TY[ \t]{1,2}- ?\w", tagged.ris),
    (r"(?m)^PMID- ?\d", tagged.nbib),
    (r"(?m)^PT [A-Z]\b", tagged.web_of_science),
    (r"(?m)^%0 \w", tagged.endnote_tagged),
    (r"(?m)^[ \t]*@[A-Za-z]+[ \t]*[{(]", _bibtex),
    (r"", tabular.table),
)
_IS_CUT_OFF = {
    tagged.ris: cut_off.ris,
    tagged.nbib: cut_off.nbib,
    tagged.web_of_science: cut_off.web_of_science,
    _bibtex: cut_off.bibtex,
    tabular.table: cut_off.table,
}
CUT_OFF = "is cut off in the middle, so records may be missing. Export it again"
_ADVICE = "Export it as RIS, BibTeX, nbib, Web of Science text, CSV, EndNote XML or CSL-JSON."


class Export(BaseModel):
    papers: list[Paper]
    set_aside: list[str]
    warnings: list[str]
    is_cut_off: bool


def read_export(source: Source) -> Export:
    check_size(source.path.stat().st_size, source.options.limits.file_mb, "Export it in parts.")
    data = source.path.read_bytes()
    if data.startswith(b"%PDF-"):
        raise FileFault(ErrorType.UNSUPPORTED, "is a PDF, not an export", _ADVICE)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise FileFault(ErrorType.UNSUPPORTED, "is a workbook or an archive", "Save it as CSV, or unpack it.")
    text, warnings = decode(data)
    text = _as_exported(text)
    if not text.strip():
        raise FileFault(ErrorType.NO_TEXT, "is empty", "Export it again, or remove it.")
    if text.startswith("Quote_ID"):
        raise FileFault(ErrorType.UNSUPPORTED, "is a quote library, not an export", _ADVICE)
    parse = next(parser for pattern, parser in _FORMATS if re.search(pattern, text[:200_000]))
    if is_cut_off := parse in _IS_CUT_OFF and _IS_CUT_OFF[parse](text):
        text, warnings = cut_off.without_cut_doi(text), [*warnings, f"It {CUT_OFF}."]
    papers, set_aside = [], []
    for number, fields in enumerate(parse(text), 1):
        if number > MAX_RECORDS:
            raise FileFault(ErrorType.OVERSIZE, f"has more than {MAX_RECORDS:,} records", "Narrow the search.")
        if paper := make_paper("import", **fields):
            papers.append(paper)
        else:
            set_aside.append(f"record {number} {fields.get('problem') or 'has neither a title nor a DOI'}")
    if not papers and set_aside:
        raise FileFault(ErrorType.PARSE_ERROR, "holds no record with a title or a DOI", _ADVICE, ["exports"])
    if not papers:
        cause = "is no export that dropdesk knows, or has no records"
        raise FileFault(ErrorType.UNSUPPORTED, cause, _ADVICE, ["exports"])
    return Export(papers=papers, set_aside=set_aside, warnings=warnings, is_cut_off=is_cut_off)


def _as_exported(text: str) -> str:
    """Without what joining files, or pasting through a word processor, does to the tags."""
    text = unicodedata.normalize("NFC", storable(text).replace("\ufeff", "").replace("\xa0", " "))
    return re.sub(r"(?m)^([A-Z][A-Z0-9 ]{3})[–—]", r"\1-", text)

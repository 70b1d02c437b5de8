"""Rich Text, which many files called .doc really are. Paragraphs and table rows are kept, styles are not."""

import re

from striprtf.striprtf import rtf_to_text

from ...core.source import Source
from ...text.decoding import with_surrogates_paired
from ...text.document import Document, Kind
from ..common import flow


def read(source: Source) -> Document:
    markup = source.path.read_bytes().decode("cp1252", "replace")
    text = with_surrogates_paired(rtf_to_text(markup, errors="replace"))
    pieces: list[flow.Piece] = []
    for line in text.split("\n"):
        if line.rstrip().endswith("|"):  # How striprtf ends a cell.
            pieces += flow.piece(line.rstrip()[:-1].replace("|", flow.CELL_SEPARATOR), Kind.TABLE_ROW)
        else:
            pieces += flow.piece(line)
    saved = re.findall(r"\\(?:creatim|revtim) ?\\yr(\d{4}) ?\\mo(\d\d?) ?\\dy(\d\d?)", markup[:200_000])
    return flow.by_paragraph(pieces).document("word", source_date="-".join(saved[-1]) if saved else None)

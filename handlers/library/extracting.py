"""The worker's half of indexing a document. It is apart from the handler, so that a worker imports no store."""

from pydantic import BaseModel, SkipValidation

from ..reading.formats import read_file
from ..reading.source import Source
from ..text import Document
from .decisions.extractor import find_decisions
from .decisions.found import Findings


class Extracted(BaseModel):
    document: SkipValidation[Document]
    findings: SkipValidation[Findings]


def extract(source: Source) -> Extracted:
    document = read_file(source)
    try:
        findings = find_decisions(document)
    except MemoryError:
        raise
    except Exception as error:  # the document is worth having without them
        findings = Findings(warnings=[f"Its decisions could not be extracted ({type(error).__name__})."])
    return Extracted(document=document, findings=findings)

"""The worker's half of indexing a document. It is apart from the handler, so that a worker opens no store."""

from dataclasses import replace

from pydantic import BaseModel, ConfigDict, SkipValidation

from ....state.index.passages import Chunk, PreparedChunks
from ....state.models.token_counter import counter_for
from ...core.errors import Unfinished
from ...core.source import Source
from ...formats.readers import read_file
from ...text.document import Document
from ...text.notation import Markup, in_force, struck_spans
from ...text.sentences import Span
from ...text.struck import markup_of, struck_in, within
from ..decisions.extractor import find_decisions
from ..decisions.findings import Findings
from .chunking import CountTokens, chunk_document

MAX_CHARACTERS = 2_000_000
"""The daemon cuts a longer text itself, so that this counts towards no limit on reading."""


class Extracted(BaseModel):
    model_config = ConfigDict(arbitrary_types_allowed=True)

    document: SkipValidation[Document]
    """Without its text and blocks, if nothing is left to be done with them."""
    findings: SkipValidation[Findings]
    chunks: SkipValidation[PreparedChunks | None]
    """If the model changes before they are stored, the file's stamp is out of date, and it is cut again."""
    is_interim: bool = False
    """The text pages, while the others wait for OCR. It has no decisions, since what follows may change them."""


def extract(source: Source) -> Extracted:
    try:
        document = read_file(replace(source, wants_interim=True))
    except Unfinished as step:
        interim = step.interim and _cut(step.interim, Findings(), source).model_copy(update={"is_interim": True})
        raise Unfinished(step.carried, step.done, step.total, interim) from None
    try:
        findings = find_decisions(document)
    except MemoryError:
        raise
    except Exception:  # the document is worth having without them
        findings = Findings(warnings=["Its decisions could not be extracted."])
    return _cut(document, findings, source)


def _cut(document: Document, findings: Findings, source: Source) -> Extracted:
    chunks, budget = None, source.token_budget
    if budget and len(document.text) <= MAX_CHARACTERS and (counter := counter_for(budget)):
        chunks = prepare(document, counter.count, budget.max_passage_tokens, counter.by_word)
        if not findings.decisions:
            document = Document(text="", blocks=[], **document.model_dump(exclude={"text", "blocks"}))
    return Extracted(document=document, findings=findings, chunks=chunks)


def prepare(document: Document, count_tokens: CountTokens, max_tokens: int, adds_up: bool = False) -> PreparedChunks:
    chunks = chunk_document(document, count_tokens, max_tokens, adds_up)
    if struck := struck_in(document):
        chunks = [_with_struck(chunk, struck, markup_of(document)) for chunk in chunks]
    return PreparedChunks(chunks, document.language)


def _with_struck(chunk: Chunk, struck: list[Span], markup: Markup) -> Chunk:
    """A cut may part a stretch from its marks, so only the whole document can tell what is struck out."""
    lead = len(chunk.content) - (chunk.end - chunk.start)  # a table's header, repeated
    own = [*struck_spans(chunk.content[:lead], markup), *within(struck, chunk.start, chunk.end, lead)]
    headings = (in_force(heading, struck_spans(heading, markup)) for heading in chunk.context.split(" > "))
    return chunk._replace(struck=own, context=" > ".join(filter(None, headings)))

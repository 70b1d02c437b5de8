"""What dropdesk sees in a file, without a desk, a store or a model."""

from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from ...config.errors import DropdeskError, ErrorType
from ...config.escaping import valid_name
from ...config.settings import Settings
from ...handlers.core.errors import FileFault
from ...handlers.core.source import ReadOptions, Source, read_to_end
from ...handlers.formats.readers import read_file
from ...handlers.text.document import Block, Document, Kind
from ...handlers.text.document_date import presentable_date
from ...handlers.text.tables import cells_of
from ...state.files.file_table import describe_fault
from .worker import Worker


def preview(path: Path, settings: Settings) -> dict[str, Any]:
    document = _read(path, settings)
    facts = {"source_type", "language", "date_origin", "tags", "warnings"}
    return {
        **document.model_dump(include=facts),
        "title": document.title or valid_name(path.name),
        "source_date": (day := presentable_date(document.source_date, document.date_origin)),
        "date_is_guess": bool(day) and document.date_origin == "modified",
        "sections": [_section(document, block) for block in document.blocks],
    }


def _section(document: Document, block: Block) -> dict[str, Any]:
    section: dict[str, Any] = {"text": document.of(block), "kind": str(block.kind)}
    if block.kind is Kind.TABLE_ROW:
        section["cells"] = [cell._asdict() for cell in cells_of(document, block)]
    return section | {"locator_type": block.locator_type, "locator": block.locator}


def _read(path: Path, settings: Settings) -> Document:
    """Read a file as the daemon would: in a worker, under the limits."""
    if not path.is_file():
        cause = "is not a regular file" if path.exists() else "does not exist"
        raise DropdeskError(f"{path} {cause}.", "Name a file.", error_type=ErrorType.MISSING)
    try:
        with closing(Worker()) as worker:
            return read_to_end(partial(worker.run, read_file), Source(path, ReadOptions.of(settings)))
    except FileFault as fault:
        raise DropdeskError(describe_fault(path, fault.cause, ""), fault.advice, error_type=fault.error_type) from None

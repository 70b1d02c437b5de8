"""Each paper's text and the cells found in it, kept with the run, so that a paper or a column costs only its own."""

import contextlib
from collections.abc import Collection

from pydantic import BaseModel, ValidationError

from ....config.settings import Settings
from ...core.products import fingerprint_of
from ..common.column_heads import column_key
from ..quotes.pages import Numbering
from ..runs.folder import RunFolder
from ..runs.layout import MEMORY
from . import VERSION
from .models import Judged, PaperText
from .rows import RowSource

_FOLDER = f"{MEMORY}/table"


class Entry(BaseModel):
    stamp: dict[str, str]
    paper: PaperText | None = None
    fault: str | None = None
    """Why there is no text."""
    numbering: Numbering | None = None
    """Only a PDF has one."""
    version: str = "published"
    retracted: bool = False
    cells: dict[str, Judged] = {}


def cell_key(head: str, settings: Settings) -> str:
    return fingerprint_of([VERSION, column_key(head), models_of(settings)])[:16]


def models_of(settings: Settings) -> list[str]:
    return [settings.research_model, settings.model.reranker, settings.model.verifier]


def path_of(digest: str) -> str:
    return f"{_FOLDER}/{digest}.json"


def load(run: RunFolder, digest: str | None) -> Entry | None:
    with contextlib.suppress(OSError, ValidationError):
        return Entry.model_validate_json(run.file(path_of(digest)).read_bytes()) if digest else None
    return None


def keep(run: RunFolder, digest: str, entry: Entry) -> None:
    run.write(path_of(digest), entry.model_dump_json().encode())


def prune(run: RunFolder, sources: Collection[RowSource]) -> None:
    """Forget the text of PDFs that are gone. One whose paper is marked out may come back."""
    if paths := list(run.file(_FOLDER).glob("*.json")):
        present = {*run.pdfs().values(), *(source.abstract_digest for source in sources)}
        for path in paths:
            if path.stem not in present:
                path.unlink(missing_ok=True)

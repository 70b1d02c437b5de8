"""What runs on a cluster's workers. Each keeps the model in its user's cache, and a document only while it reads it."""

import hashlib
import os
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from importlib import metadata
from pathlib import Path
from typing import Any, Self

import numpy as np

from ....config.paths import cache_folder
from ....config.settings import Model
from ....handlers.core.errors import FileFault, Unfinished
from ....handlers.core.source import Source
from ....handlers.formats.readers import FORMATS
from ....state.models.info import ModelInfo
from ....state.models.runtimes import Runtime, open_runtime, runs_compiled
from ..worker import Worker

MAX_TASK_SECONDS = 60
"""How long OCR goes on with one file before it reports back. Each task sends the file again."""

_thread = threading.local()
_runtimes: dict[tuple[str, Model], Runtime] = {}
_loading = threading.Lock()


class Opaque:
    """Keeps Dask from walking through an argument in search of tasks."""

    def __init__(self, value: Any) -> None:
        self.value = value


@dataclass(frozen=True)
class ReadTask:
    extract: Callable[[Source], Any]
    source: Source
    content: bytes
    mtime_ns: int


@dataclass(frozen=True)
class Batch:
    model: ModelInfo
    settings: Model
    texts: list[str]
    prefix: str
    model_files: dict[str, bytes] = field(default_factory=dict)

    def with_model(self) -> Self:
        folders = {"compiled": self.model.folder}
        if not runs_compiled(self.model, self.settings):
            folders["source"] = Path(self.model.source)
        files = {
            f"{name}/{file.relative_to(folder)}": file.read_bytes()
            for name, folder in folders.items()
            for file in folder.rglob("*")
            if file.is_file() and "/." not in f"/{file.relative_to(folder)}"
        }
        return replace(self, model_files=files)


def version() -> str:
    return f"{metadata.version('dropdesk')} {sum(known.version for known in FORMATS.values())}"


def extract(task: Opaque) -> Any:
    """The value, or its `FileFault` or `Unfinished`: raised, Dask would log it with the document's content."""
    job: ReadTask = task.value
    worker = _thread.worker = getattr(_thread, "worker", None) or Worker()
    with tempfile.TemporaryDirectory(prefix="dropdesk-") as folder:
        source = replace(job.source, path=Path(folder, job.source.path.name))
        source.path.write_bytes(job.content)
        os.utime(source.path, ns=(job.mtime_ns, job.mtime_ns))  # the last resort for a document's date
        deadline = time.monotonic() + MAX_TASK_SECONDS
        while True:
            try:
                return worker.run(job.extract, source)
            except FileFault as fault:
                return fault
            except Unfinished as step:
                if step.interim or time.monotonic() > deadline:
                    return step
                source = replace(source, carried=step.carried)


def embed(task: Opaque) -> np.ndarray | None:
    """None if this worker has yet to be sent the model."""
    batch: Batch = task.value
    key = f"{batch.model.folder.name} {runs_compiled(batch.model, batch.settings)}"
    with _loading:
        if (key, batch.settings) not in _runtimes:
            folder = cache_folder() / "sent-models" / hashlib.sha256(key.encode()).hexdigest()[:16]
            if not folder.is_dir():
                if not batch.model_files:
                    return None
                _unpack(batch.model_files, folder)
            model = batch.model._replace(folder=folder / "compiled", source=str(folder / "source"))
            _runtimes[key, batch.settings] = open_runtime(model, model.load_tokenizer(), batch.settings, 1)
    return _runtimes[key, batch.settings].run(batch.texts, batch.prefix)


def _unpack(files: dict[str, bytes], folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        for name, content in files.items():
            (file := Path(scratch, "model", name)).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
        try:
            Path(scratch, "model").rename(folder)
        except OSError:
            if not folder.is_dir():  # else another worker on this machine was quicker
                raise

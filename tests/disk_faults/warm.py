"""A process whose forks run a desk in a fraction of a second, for trials that need thousands of starts."""

import gc
import importlib
import multiprocessing
import os
import pkgutil
import threading
from pathlib import Path

FORK = multiprocessing.get_context("fork")
_PACKAGES = ("dropdesk.handlers", "dropdesk.daemon.operations", "dropdesk.daemon.pipeline")


def warm_up(roles=("embedder", "reranker", "verifier")):
    """Import and load all beforehand. Files are read without workers, which cost the most and write nothing."""
    os.environ |= {"OPENBLAS_NUM_THREADS": "1", "DROPDESK_RESEARCH__OFFLINE": "true", "DROPDESK_WEB__ENABLED": "false"}
    from dropdesk.config.loading import load_settings
    from dropdesk.daemon.workers import hashing, worker
    from dropdesk.handlers.text.language import detect_language
    from dropdesk.state.models import embedder, native

    settings = load_settings(Path(__file__).parent)
    names = settings.model.model_dump() | {"embedder": settings.embedding_model}
    models = {(names[role], role): embedder.open_model(names[role], role, settings, Path("/")) for role in roles}
    embedder.open_model = lambda name, role, *_: models[name, role]
    native.import_usearch()
    detect_language("", "")

    reading = threading.Lock()  # PDFium allows one thread

    def read(self, extract, source):
        try:
            with reading:
                return worker._contained(extract, source)
        except OSError as error:
            raise hashing.system_fault(error) from None

    worker.Worker.run, worker.Worker.stand_by = read, lambda self: None
    for package in map(importlib.import_module, _PACKAGES):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    for name in ("daemon.main", "daemon.cli.run", "state.index.reranking", "state.index.vector_store"):
        importlib.import_module(f"dropdesk.{name}")
    for name in ("numpy.ma", "apscheduler.triggers.interval"):
        importlib.import_module(name)
    gc.freeze()

"""The vectors of titles and abstracts, kept with the run so that a new mark or PDF embeds nothing again."""

import hashlib
import io
import time
import zipfile
from collections.abc import Sequence

import numpy as np

from ..common.thread_pool import parallel_map
from ..runs.layout import MEMORY
from ..runs.run import Run

SAVE_SECONDS = 30
_FILE = f"{MEMORY}/vectors.npz"


def vectors_of(run: Run, texts: Sequence[str]) -> np.ndarray:
    embedder = run.stores.vectors(run.check).embedder
    keys = [hashlib.sha256(f"{embedder.identity}\n{text}".encode()).hexdigest()[:24] for text in texts]
    known = _load(run)
    missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}

    def embed(text: str) -> np.ndarray:
        return embedder.embed_passages([text])[0].astype(np.float16)

    saved_at = time.monotonic()
    for key, vector in zip(missing, parallel_map(embed, list(missing.values()), run.cores, run.check), strict=True):
        known[key] = vector
        if time.monotonic() - saved_at > SAVE_SECONDS:  # so that a stop costs little
            _save(run, {key: known[key] for key in keys if key in known})
            saved_at = time.monotonic()
    if missing:
        _save(run, {key: known[key] for key in keys})
    return np.array([known[key] for key in keys], np.float32).reshape(len(keys), embedder.dimension)


def _load(run: Run) -> dict[str, np.ndarray]:
    try:
        with np.load(run.path / _FILE) as stored:
            return dict(zip(stored["keys"].tolist(), stored["vectors"], strict=True))
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return {}


def _save(run: Run, vectors: dict[str, np.ndarray]) -> None:
    buffer = io.BytesIO()
    np.savez(buffer, keys=np.array(list(vectors)), vectors=np.array(list(vectors.values())))
    run.write(_FILE, buffer.getvalue())

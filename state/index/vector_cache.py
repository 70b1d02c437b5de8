"""The one cache of vectors: the table `vectors`, by model and by the hash of the text embedded."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import numpy as np

from ..db.database import Database
from ..models.embedder import Embedder
from .passages import text_hash

BATCH = 8
Embed = Callable[[Embedder, Sequence[str]], np.ndarray]
VectorRow = tuple[str, bytes, bytes]
"""The model's identity, the text's hash and the vector."""


def cached_vectors(
    database: Database,
    embedder: Embedder,
    texts: Sequence[str],
    source: str | None = None,
    threads: int = 1,
    heartbeat: Callable[[], None] = lambda: None,
) -> np.ndarray:
    """The vectors of these texts. Those not yet known are stored as they come, so that a stop costs little.

    They outlive pruning while `source`, a file in the desk, exists and no later call names other texts for it.
    """
    hashes = list(map(text_hash, texts))
    if source:
        with database.transaction():
            database.write("DELETE FROM vector_sources WHERE source = ?", (source,))
            database.write_many("INSERT INTO vector_sources VALUES (?, ?)", ((source, key) for key in set(hashes)))
    query = "SELECT embedding FROM vectors WHERE model = ? AND text_hash = ?"
    known = {key: database.value(query, (embedder.identity, key)) for key in hashes}
    missing = list({key: text for key, text in zip(hashes, texts, strict=True) if not known[key]}.values())
    pool = ThreadPoolExecutor(threads, "embedding")
    try:
        batches = [pool.submit(embed_rows, embedder, missing[at : at + BATCH]) for at in range(0, len(missing), BATCH)]
        for batch in batches:
            while wait([batch], timeout=0.1).not_done:
                heartbeat()
            store_vectors(database, rows := batch.result())
            known.update((key, vector) for _, key, vector in rows)
            heartbeat()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return np.frombuffer(b"".join(known[key] for key in hashes), np.float32).reshape(-1, embedder.dimension)


def store_vectors(database: Database, rows: Iterable[VectorRow]) -> None:
    with database.unsynced():
        database.write_many("INSERT OR IGNORE INTO vectors (model, text_hash, embedding) VALUES (?, ?, ?)", rows)


def prune_vectors(database: Database, desk: Path, next_model: str = "") -> int:
    """Delete those that no source needs, nor a chunk with the desk's model or the next. Returns how many."""
    for source in database.column("SELECT DISTINCT source FROM vector_sources"):
        if not os.path.exists(desk / source):
            database.write("DELETE FROM vector_sources WHERE source = ?", (source,))
    unused = database.write(
        "DELETE FROM vectors WHERE (model != (SELECT value FROM meta WHERE key = 'model') AND model != ? "
        "OR NOT EXISTS (SELECT 1 FROM chunks WHERE chunks.text_hash = vectors.text_hash) "
        "AND NOT EXISTS (SELECT 1 FROM record_chunks WHERE record_chunks.text_hash = vectors.text_hash)) "
        "AND text_hash NOT IN (SELECT text_hash FROM vector_sources) RETURNING 1",
        (next_model,),
    )
    return len(unused)


def embed_rows(embedder: Embedder, texts: Sequence[str], through: Embed | None = None) -> list[VectorRow]:
    vectors = through(embedder, texts) if through else embedder.embed_passages(texts)
    return [(embedder.identity, text_hash(text), row.tobytes()) for text, row in zip(texts, vectors, strict=True)]

"""A desk of 100,000 chunks from 4,000 files, built once for all the parts that need it.

The text is Debian's documentation, cut at paragraphs, and to make up the number, passages spliced from two others.
It is put straight into the stores. The vectors are synthetic, since real ones would take half an hour: the model embeds
a sample of the text, each word gets the mean direction of the samples that hold it, and a passage gets the sum of its
words' and some noise. So they are clustered by topic, and a real query's vector lies near the passages on its topic.
"""

import atexit
import hashlib
import random
import re
import tempfile
from collections import defaultdict
from contextlib import closing
from functools import cache
from pathlib import Path

import numpy as np
from common import text_corpus
from desks import DeskDriver
from dropdesk.config.paths import DeskPaths
from dropdesk.config.settings import Settings
from dropdesk.state.index.passages import Chunk, PreparedChunks, embedded_text
from dropdesk.state.models.embedder import Embedder
from dropdesk.state.stores import Stores

CHUNKS, FILES = 100_000, 4_000
CHARACTERS = 700
"""The most in a passage, which makes them about as long as those that dropdesk cuts from this text."""
SAMPLES = 1_000
NOISE = 0.6
"""Beside a length of 1 for the topic."""
_SCRATCH = tempfile.TemporaryDirectory()
atexit.register(_SCRATCH.cleanup)


class SyntheticModel:
    def __init__(self, texts, vectors):
        self._mean, holders = vectors.mean(0), defaultdict(list)
        for number, text in enumerate(texts):
            for word in _words(text):
                holders[word].append(number)
        self._chance = np.random.default_rng(0)
        self._rows = {word: row for row, word in enumerate(holders)}
        self._directions = np.array([vectors[numbers].mean(0) - self._mean for numbers in holders.values()])

    def embed(self, text):
        topic = self._directions[[self._rows[word] for word in _words(text) if word in self._rows]].sum(0)
        noise = self._chance.standard_normal(len(topic), np.float32)
        own = _unit(_unit(topic) + NOISE * _unit(noise))
        return _unit(self._mean + np.sqrt(1 - self._mean @ self._mean) * own)


def _words(text):
    return dict.fromkeys(re.findall(r"[a-z]{3,}", text.lower()))


def _unit(vector):
    return vector / (np.linalg.norm(vector) or 1)


@cache
def synthetic_model():
    text = b" ".join(text_corpus().values())
    texts = [text[at : at + 500].decode(errors="ignore") for at in range(0, len(text) - 500, len(text) // SAMPLES)]
    return SyntheticModel(texts, Embedder(Settings(), Path(_SCRATCH.name)).embed_passages(texts))


def spliced(passages, count, chance):
    """New passages, each of the halves of two others."""
    pairs = (chance.sample(passages, 2) for _ in range(count))
    return [first[: len(first) // 2] + " " + second[len(second) // 2 :] for first, second in pairs]


def open_stores(desk):
    """As their owner, so no daemon may be running."""
    settings = Settings()
    return closing(Stores(DeskPaths.of(desk.root, settings.state_dir), settings, owner=True))


def store(desk, stores, name, passages):
    """Write a file, and enter it in the stores as though it had been handled, by the example of one that was."""
    database, content, title = stores.database, "\n\n".join(passages).encode(), Path(name).name.split(".")[0]
    status, digest = desk.put(name, content).stat(), hashlib.sha256(content).hexdigest()
    own = {"size": status.st_size, "mtime_ns": status.st_mtime_ns, "ctime_ns": status.st_ctime_ns}
    own |= {"id": None, "path": name.encode(), "content_sha256": digest}
    lines = {"start_line": 1, "end_line": 1}
    chunks = [
        Chunk(text, title, title, 0, len(text), "line", lines, [(0, len(text), "paragraph", lines)], len(text) // 4)
        for text in passages
    ]
    with database.transaction():
        database.write("DELETE FROM files WHERE root_id = 1 AND path = ?", (own["path"],))
        file = dict(database.row("SELECT * FROM files ORDER BY id LIMIT 1")) | own
        columns = {"source_type": "txt", "title": title, "language": "en", "tags": "[]", "project": file["project"]}
        file_id = database.insert("files", **file)
        document_id = stores.passages.replace(
            file_id, PreparedChunks(chunks, "en"), source_path=name, content_hash=digest, **columns
        )
        rows = database.rows("SELECT text_hash, context, content FROM chunks WHERE document_id = ?", (document_id,))
        vectors = [(row[0], synthetic_model().embed(embedded_text(*row[1:])).astype(np.float32)) for row in rows]
        model = database.meta("model")
        database.write_many(
            "INSERT OR IGNORE INTO vectors (model, text_hash, embedding) VALUES (?, ?, ?)",
            ((model, text_hash, vector.tobytes()) for text_hash, vector in vectors),
        )


def _cut(text):
    pieces = re.findall(rf"(?s)\S.{{0,{CHARACTERS}}}(?:\n\n|\Z)|\S.{{0,{CHARACTERS}}}\s", text)
    return [piece.strip() for piece in pieces]


@cache
def large_desk(scale):
    """With no daemon running. A part may edit it, but leaves it about as large as it was."""
    desk, chance = DeskDriver(Path(_SCRATCH.name, f"desk-{scale}")), random.Random(0)
    atexit.register(desk.close)
    desk.put("inbox/library/first.txt", "The walrus ledger is kept in the cellar.")
    desk.run_once()
    files = {name: _cut(content.decode(errors="replace")) for name, content in text_corpus(scale).items()}
    passages = [passage for file in files.values() for passage in file]
    shares = np.array_split(range(round(CHUNKS * scale) - len(passages)), max(round(FILES * scale) - len(files), 1))
    files |= {f"spliced/{number}.txt": spliced(passages, len(share), chance) for number, share in enumerate(shares)}
    with open_stores(desk) as stores, stores.database.transaction():
        for name, file in files.items():
            store(desk, stores, f"inbox/library/{name}", file)
    desk.run_once()  # which builds the index of vectors
    return desk

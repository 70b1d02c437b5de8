"""Desks of 10,000 to a million passages, ten to a file, each built once for all the parts that need it.

The text is a third of Debian's documentation, cut at paragraphs and embedded by the real model once. It is repeated
with variation: a passage is the start of a real one, the end of another and a reference number of its own. Its vector
is the blend of those two passages' vectors, with some noise. Files are put straight into the stores. They lie in twenty
projects one after the other, while their types and dates are scattered.
"""

import atexit
import hashlib
import random
import re
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

import numpy as np
from common import text_corpus
from desks import DeskDriver
from dropdesk.config.paths import DeskPaths, cache_folder
from dropdesk.config.settings import Settings
from dropdesk.state.index.passages import Chunk, PreparedChunks
from dropdesk.state.index.vector_cache import store_vectors
from dropdesk.state.models.embedder import Embedder, normalised
from dropdesk.state.stores import Stores

PASSAGES_A_FILE, PROJECTS = 10, 20
CHARACTERS = 600
"""The most in a passage, which makes them about as long as those that dropdesk cuts from this text."""
FIRST_SHARE = 0.65
NOISE = 0.25
"""Beside a length of 1 for the blend."""
_SCRATCH = tempfile.TemporaryDirectory()
atexit.register(_SCRATCH.cleanup)


@cache
def real_passages():
    """The texts and their vectors, which are kept in the user's cache for the next run."""
    pieces = rf"(?s)\S.{{0,{CHARACTERS}}}(?:\n\n|\Z)|\S.{{0,{CHARACTERS}}}\s"
    files = (content.decode(errors="replace") for content in text_corpus(1 / 3).values())
    texts = [piece.strip() for file in files for piece in re.findall(pieces, file)]
    embedder = Embedder(Settings(), Path(_SCRATCH.name))
    digest = hashlib.sha256("".join([embedder.identity, *texts]).encode()).hexdigest()
    path = cache_folder() / "benchmarks" / f"{digest[:16]}.npy"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        np.save(path, embedder.embed_passages(texts))
    return texts, np.load(path)


def varied(count, chance):
    """New passages that follow each other in the real text, and their vectors."""
    texts, vectors = real_passages()
    start = chance.randrange(len(texts) - count)
    pairs = [(start + step, chance.randrange(len(texts))) for step in range(count)]
    passages = []
    for first, second in ((texts[one], texts[other]) for one, other in pairs):
        parts = first[: int(FIRST_SHARE * len(first))], second[int(FIRST_SHARE * len(second)) :]
        passages.append(f"{parts[0].rpartition(' ')[0]} {parts[1].partition(' ')[2]} R{chance.randrange(10**6)}")
    blends = normalised(np.einsum("j,ijk->ik", [FIRST_SHARE, 1 - FIRST_SHARE], vectors[pairs]))
    noise = normalised(np.random.default_rng(chance.getrandbits(32)).standard_normal(blends.shape, np.float32))
    return passages, normalised(blends + NOISE * noise)


def open_stores(desk):
    """As their owner, so no daemon may be running."""
    settings = Settings()
    return closing(Stores(DeskPaths.of(desk.root, settings.state_dir), settings, owner=True))


def store(desk, stores, name, chance):
    """Write a file, and enter it in the stores as though it had been handled, by the example of one that was."""
    database, (passages, vectors) = stores.database, varied(PASSAGES_A_FILE, chance)
    content, title, project = "\n\n".join(passages).encode(), Path(name).stem, Path(name).parts[2]
    status, digest = desk.put(name, content).stat(), hashlib.sha256(content).hexdigest()
    own = {"size": status.st_size, "mtime_ns": status.st_mtime_ns, "ctime_ns": status.st_ctime_ns}
    own |= {"id": None, "path": name.encode(), "content_sha256": digest, "project": project}
    lines = {"start_line": 1, "end_line": 1}
    chunks = [
        Chunk(text, title, title, 0, len(text), "line", lines, [(0, len(text), "paragraph", lines)], len(text) // 4)
        for text in passages
    ]
    columns = {"source_type": chance.choices(["txt", "pdf"], [7, 3])[0], "title": title, "language": "en", "tags": "[]"}
    columns |= {"source_date": f"{chance.randrange(2001, 2021)}-01-01", "date_origin": "stated", "project": project}
    with database.transaction():
        database.write("DELETE FROM files WHERE root_id = 1 AND path = ?", (own["path"],))
        file_id = database.insert("files", **dict(database.row("SELECT * FROM files ORDER BY id LIMIT 1")) | own)
        prepared, model = PreparedChunks(chunks, "en"), database.meta("model")
        stores.passages.replace(file_id, prepared, source_path=name, content_hash=digest, **columns)
        rows = zip(prepared.rows, vectors, strict=True)
        store_vectors(database, [(model, row[0], vector.tobytes()) for row, vector in rows])


@cache
def large_desk(passages, kept_in=None):
    """With no daemon running. A part may edit it, but leaves it about as large as it was."""
    desk, chance = DeskDriver(Path(kept_in or _SCRATCH.name, f"desk-{passages}")), random.Random(0)
    atexit.register(desk.close)
    if not (built := desk.root / ".built").exists():
        desk.put("inbox/library/first.txt", "The walrus ledger is kept in the cellar.")
        desk.run_once()
        numbers = np.arange(passages // PASSAGES_A_FILE)
        with open_stores(desk) as stores, stores.database.unsynced():
            for folder, part in enumerate(np.array_split(numbers, 10 * PROJECTS)):
                with stores.database.transaction():
                    for number in part:
                        store(desk, stores, f"inbox/library/p{folder // 10}/f{folder}/{number}.txt", chance)
            stores.vectors().index.sync()
            stores.save_index()
        desk.run_once()
        built.touch()
    return desk

"""A library's tables with passages of random words in them, and no desk around."""

import random

import numpy as np
from dropdesk.state.db import schema
from dropdesk.state.db.database import Database
from dropdesk.state.index import upgrading
from dropdesk.state.index.passages import Chunk, Passages, PreparedChunks
from dropdesk.state.index.vector_cache import store_vectors

WORDS = ["walrus", "quinc", "ledger", "c++", "inv-0042", "猫", "cellar", "tusk"]


class Library:
    def __init__(self, path):
        self.database, self.chance = Database(path), random.Random(0)
        schema.migrate(self.database)
        upgrading.upgrade(self.database)
        self.chunks = {}

    def put(self, number, texts=None, language="en"):
        database = self.database
        texts = texts or [self._text(self.chance.choice([1, 5, 200])) for _ in range(30)]
        chunks = [Chunk(text, "", self._text(2), 0, 1, "line", {}, [], 1) for text in texts]
        database.write(
            "INSERT OR IGNORE INTO files (id, root_id, path, handler, project, state, size, mtime_ns, ctime_ns) "
            "VALUES (?1, 1, CAST(?1 AS BLOB), 'library', '', 'processed', 0, 0, 0)",
            (number,),
        )
        columns = dict.fromkeys(("source_path", "source_type", "project", "title", "tags", "content_hash"), number)
        Passages(database).replace(number, PreparedChunks(chunks, language), language=language, **columns)
        self.chunks[number] = chunks, language

    def remove(self, number):
        Passages(self.database).remove(number)
        self.chunks.pop(number, None)

    def embed(self, share=1):
        """Give about this share of the chunks a vector of the model `toy`."""
        for text_hash in self.database.column("SELECT text_hash FROM chunks"):
            if self.chance.random() < share:
                store_vectors(
                    self.database, [("toy", text_hash, np.frombuffer(text_hash[:8], "i1").astype("f").tobytes())]
                )

    def _text(self, length):
        return " ".join(self.chance.choices(WORDS, [2**-rank for rank in range(len(WORDS))], k=length))

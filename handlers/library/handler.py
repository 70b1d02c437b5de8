"""Index a document: read it in a worker, then cut it into passages and store them."""

import json
from functools import partial
from typing import Any

from ...state.files import File
from ...state.index import analyser
from ...state.index.passages import Chunk, PreparedChunks
from ...state.roots import Root
from ...state.stores import Stores
from ..handler import Job
from ..reading.formats import read_file
from ..repositories import checked_out_commit
from ..text import Document
from . import chunking


class Library:
    extract = staticmethod(read_file)

    def store(self, value: Document, job: Job) -> None:
        embedder = job.stores.meaning().embedder
        chunks = chunking.chunk_document(value, partial(embedder.count_tokens, meanwhile=job.meanwhile), embedder.room)
        columns: dict[str, Any] = value.model_dump(
            include={"source_type", "title", "language", "source_date", "date_origin"}
        )
        if job.root.kind == "git":
            commit = checked_out_commit(job.root.path)
            chunks = [_in_repository(chunk, job.root.source_path(job.file.path), commit) for chunk in chunks]
            columns |= {"source_type": "git", "git_repo": job.root.label, "git_commit": commit}
            columns |= {"git_branch": job.root.git_branch}
        warnings = value.warnings if chunks else [*value.warnings, "It holds only a heading, so it has no passage."]
        prepared = PreparedChunks(chunks, value.language)
        with job.commit({*value.depends_on, *self.factors(job.stores)}, warnings) as file:
            job.stores.passages.replace(
                file.id,
                prepared,
                source_path=job.stores.roots.get(file.root_id).source_path(file.path),
                project=file.project,
                content_hash=file.content_sha256,
                tags=json.dumps(value.tags, ensure_ascii=False),
                **columns,
            )

    def move(self, stores: Stores, root: Root, file: File) -> None:
        stores.passages.move(file.id, root.source_path(file.path), file.project)

    def forget(self, stores: Stores, file: File) -> None:
        stores.passages.remove(file.id)

    def factors(self, stores: Stores) -> dict[str, str]:
        return {"model": stores.meaning().embedder.identity, "chunker": chunking.VERSION, "analyser": analyser.VERSION}


def _in_repository(chunk: Chunk, source_path: str, commit: str) -> Chunk:
    """Cite the file and the commit, by line where the format has lines."""
    locator = chunk.locator | {"git_file": source_path.partition("#")[2], "git_commit": commit[:8]}
    return chunk._replace(locator=locator, locator_type="line" if "start_line" in locator else chunk.locator_type)

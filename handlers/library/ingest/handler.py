"""Index a document: read it in a worker, then store its passages and its decisions."""

import json
from functools import partial

from ....state.files.file_table import File
from ....state.files.repositories import checked_out_commit
from ....state.files.roots import Root
from ....state.index import analyser
from ....state.stores import Stores
from ...core.handler import Job
from ...text.document import Locator
from ...text.document_date import date_of_file
from ...text.name_dates import date_in_path
from ..decisions import extractor, storing
from . import chunking, extracting


class Library:
    extract = staticmethod(extracting.extract)

    def store(self, value: extracting.Extracted, job: Job) -> None:
        document, findings, database = value.document, value.findings, job.stores.database
        if value.is_interim and _would_lose(job.stores, job.file):
            return
        embedder = job.stores.vectors().embedder
        chunks = value.chunks or extracting.prepare(
            document, partial(embedder.count_tokens, heartbeat=job.heartbeat), embedder.max_passage_tokens
        )
        columns = document.model_dump(
            include={"source_type", "title", "language", "source_date", "date_origin", "metadata_date"}
        )
        if job.root.kind == "git":
            commit = checked_out_commit(job.root.path)
            chunks.relocate(partial(_in_repository, job.root.source_path(job.file.path), commit))
            columns |= {"source_type": "git", "git_repo": job.root.label, "git_commit": commit}
            columns |= {"git_branch": job.root.git_branch}
        empty = [] if chunks.rows else ["It holds only a heading, so it has no passage."]
        warnings = document.warnings + empty + findings.warnings
        with job.commit({*document.depends_on, *self.factors(job.stores)}, warnings) as file:
            former = storing.stored_decisions(database, file)
            root = job.stores.roots.get(file.root_id)
            document_id = job.stores.passages.replace(
                file.id,
                chunks,
                source_path=root.source_path(file.path),
                project=file.project,
                content_hash=file.content_sha256,
                tags=json.dumps(document.tags, ensure_ascii=False),
                **columns,
            )
            if file.path != job.file.path:  # renamed while it was being read
                _redate(job.stores, root, file)
            storing.store_decisions(job.stores, root, file, document_id, document, findings, former)

    def move(self, stores: Stores, root: Root, file: File) -> None:
        stores.passages.move(file.id, root.source_path(file.path), file.project)
        _redate(stores, root, file)
        storing.update_links(stores.database, root, file)

    def forget(self, stores: Stores, file: File) -> None:
        stores.passages.remove(file.id)

    def factors(self, stores: Stores) -> dict[str, str]:
        settings = stores.settings
        # The move to the multilingual model reads no file again, since the passages fit it as they are.
        default = f"default {settings.embedding_model} {settings.model.document_prefix}"
        return {
            "model": stores.vectors().embedder.identity if settings.model.embedding else default,
            "chunker": chunking.VERSION,
            "analyser": analyser.VERSION,
            "decisions": extractor.VERSION,
        }


def _would_lose(stores: Stores, file: File) -> bool:
    """Whether a part of the file would replace more: the whole of the same bytes, or decisions, which may be marked."""
    return stores.database.value(
        "SELECT EXISTS (SELECT 1 FROM documents WHERE file_id = :id AND content_hash = :hash) "
        "OR EXISTS (SELECT 1 FROM decision_identities WHERE file_id = :id)",
        {"id": file.id, "hash": file.content_sha256},
    )


def _redate(stores: Stores, root: Root, file: File) -> None:
    """A renamed file is not read again, but its date may come from its name."""
    metadata_date = stores.database.value("SELECT metadata_date FROM documents WHERE file_id = ?", (file.id,))
    stores.database.write(
        "UPDATE documents SET source_date = ?, date_origin = ? "
        "WHERE file_id = ? AND coalesce(date_origin, '') NOT IN ('front_matter', 'stated')",
        (*date_of_file(date_in_path(root.path / file.path), metadata_date, file.mtime_ns / 1e9), file.id),
    )


def _in_repository(source_path: str, commit: str, locator_type: str, locator: Locator) -> tuple[str, Locator]:
    """Cite the file and the commit, by line where the format has lines."""
    locator = locator | {"git_file": source_path.partition("#")[2], "git_commit": commit[:8]}
    return "line" if "start_line" in locator else locator_type, locator

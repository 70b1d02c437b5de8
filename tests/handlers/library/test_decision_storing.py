"""Storing a file's decisions does the same work on a large desk as on a small one."""

from desk_stores import stores_of
from document_maker import read
from dropdesk.handlers.library.decisions import storing
from dropdesk.handlers.library.decisions.extractor import find_decisions
from dropdesk.state.files.file_table import Place, Signature


def test_work_does_not_grow_with_the_desk(desk, tmp_path):
    stores = stores_of(desk)
    database, root = stores.database, stores.roots.get(1)
    text = "# ADR {}: Plan\n\nStatus: {}\n\n## Decision\n\nWe will follow the plan."
    statuses = {1: "superseded by [ADR 2](2.md)", 2: "accepted. Supersedes ADR 1"}
    documents = {number: read(tmp_path / "a.md", text.format(number, status)) for number, status in statuses.items()}
    findings = {number: find_decisions(document) for number, document in documents.items()}

    def store(file, number):
        former = storing.stored_decisions(database, file)
        database.write("DELETE FROM documents WHERE file_id = ?", (file.id,))
        blank = dict.fromkeys(["source_type", "project", "title", "language", "tags", "content_hash"], "")
        document = database.insert(
            "documents", file_id=file.id, source_path=file.path, indexed_at="", updated_at="", **blank
        )
        blank = dict.fromkeys(
            ["text_hash", "locator_type", "locator_value", "created_at", "context", "blocks", "content"], ""
        )
        database.insert(
            "chunks", document_id=document, chunk_index=0, token_count=1, span_start=0, span_end=99, **blank
        )
        storing.store_decisions(stores, root, file, document, documents[number], findings[number], former)

    def steps_after(folders):
        """Every folder has the same two names, numbers and titles, which is the worst case for looking them up."""
        with database.transaction():
            for folder in folders:
                places = {number: Place(1, f"{folder}/{number}.md", "library", "all") for number in statuses}
                files = {n: stores.tracker.discover(place, Signature(1, 1, 1), None) for n, place in places.items()}
                for number, file in files.items():
                    store(file, number)
            steps = []
            database.connection.set_progress_handler(lambda: steps.append(1), 1)
            store(files[2], 2)
            database.connection.set_progress_handler(None, 1)
        return len(steps)

    few, many = steps_after(range(10)), steps_after(range(10, 200))
    assert many < 1.2 * few
    pairs = "SELECT count(*) FROM decisions WHERE superseded_by = id + 1"
    assert database.value(pairs) == 200

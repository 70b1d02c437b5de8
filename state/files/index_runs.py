"""The record of work done: `index_runs` (a stretch of work on one root) and `ingestion_errors`."""

from ..db.database import Database, now
from .file_table import PENDING, File
from .roots import Root


class IndexRuns:
    def __init__(self, database: Database) -> None:
        self._database = database

    def file_joined(self, root: Root) -> None:
        if not self._count(root.id, "files_total = files_total + 1"):
            self._database.insert(
                "index_runs",
                root_id=root.id,
                path=root.label or "inbox",
                project=root.project,
                status="running",
                started_at=now(),
                files_total=1,
            )

    def file_left(self, root_id: int) -> None:
        """A file was removed or moved away before it had an outcome."""
        self._count(root_id, "files_total = files_total - 1")
        self._close_if_done(root_id)

    def file_processed(self, file: File) -> None:
        self._count(file.root_id, "files_indexed = files_indexed + 1")
        self.resolve_errors(file)
        self._close_if_done(file.root_id)

    def file_failed(self, root: Root, file: File, source_type: str | None) -> None:
        run = self._count(root.id, "files_failed = files_failed + 1")
        standing = "SELECT 1 FROM ingestion_errors WHERE file_id = ? AND resolved_at IS NULL AND error_message = ?"
        if not self._database.value(standing, (file.id, file.error_message)):  # a retry adds no second row
            self.resolve_errors(file)
            self._database.insert(
                "ingestion_errors",
                index_run_id=run,
                file_id=file.id,
                file_path=root.source_path(file.path),
                source_type="git" if root.kind == "git" else source_type,
                error_type=file.error_type,
                error_message=file.error_message,
                created_at=now(),
            )
        self._close_if_done(root.id)

    def failed_file_moved(self, root: Root, file: File) -> None:
        self._database.write(
            "UPDATE ingestion_errors SET file_path = ?, error_message = ? WHERE file_id = ? AND resolved_at IS NULL",
            (root.source_path(file.path), file.error_message, file.id),
        )

    def resolve_errors(self, file: File) -> None:
        self._database.write(
            "UPDATE ingestion_errors SET resolved_at = ? WHERE file_id = ? AND resolved_at IS NULL", (now(), file.id)
        )

    def _count(self, root_id: int, assignment: str) -> int | None:
        statement = f"UPDATE index_runs SET {assignment} WHERE root_id = ? AND status = 'running' RETURNING id"
        return next((row[0] for row in self._database.write(statement, (root_id,))), None)

    def _close_if_done(self, root_id: int) -> None:
        self._database.write(
            "UPDATE index_runs SET completed_at = :now, "
            "status = CASE WHEN files_failed AND NOT files_indexed THEN 'failed' ELSE 'completed' END "
            "WHERE root_id = :root AND status = 'running' "
            f"AND NOT EXISTS (SELECT 1 FROM files INDEXED BY files_pending WHERE root_id = :root AND {PENDING})",
            {"now": now(), "root": root_id},
        )

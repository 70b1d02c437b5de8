"""What the fix queue remembers: the tasks that were dismissed, and what each question was last asked of."""

from collections.abc import Iterable

from ..db.database import Database, now


class TaskStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def dismissed(self) -> set[tuple[str, int]]:
        """Each task's id with one of its subjects."""
        return {(task, subject) for task, subject in self._database.rows("SELECT task, subject FROM dismissed_tasks")}

    def dismiss(self, task: str, subjects: Iterable[int]) -> None:
        rows = ((task, subject, now()) for subject in subjects)
        with self._database.transaction():
            self._database.write_many("INSERT OR IGNORE INTO dismissed_tasks VALUES (?, ?, ?)", rows)

    def restore(self, task: str) -> None:
        self._database.write("DELETE FROM dismissed_tasks WHERE task = ?", (task,))

    def basis(self, asking: str) -> str | None:
        return self._database.value("SELECT basis FROM question_bases WHERE asking = ?", (asking,))

    def set_basis(self, asking: str, basis: str) -> None:
        self._database.write_best_effort("INSERT OR REPLACE INTO question_bases VALUES (?, ?)", (asking, basis))

    def settle(self, asking: str, chunk_id: int) -> None:
        """This passage answers the question now. That settles each asking that found nothing, or another file."""
        self._database.write(
            "UPDATE search_history SET settled = 1 WHERE asking = ? AND asked AND file_id IS NOT "
            "(SELECT file_id FROM chunks JOIN documents ON documents.id = document_id WHERE chunks.id = ?)",
            (asking, chunk_id),
        )

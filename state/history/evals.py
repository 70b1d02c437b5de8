"""The record of evaluations: `eval_runs` and `eval_results`."""

from collections.abc import Iterable
from typing import NamedTuple

from ..db.database import Database, now


class Score(NamedTuple):
    question_id: str
    question_hash: str
    recall_at_k: float | None
    precision_at_k: float | None
    mrr: float | None
    answer_hash: str
    passed: bool
    changed_since: str | None = None


class Run(NamedTuple):
    id: int
    baseline: bool
    config_hash: str
    scores: dict[str, Score]


class EvalStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def start(self, golden_set: str, config_hash: str, k: int) -> int:
        with self._database.transaction():
            # One that was killed. If it is only slow, it sets its own status in the end.
            self._database.write(
                "UPDATE eval_runs SET status = 'failed' WHERE golden_set = ? AND status = 'running'", (golden_set,)
            )
            columns = {"golden_set": golden_set, "config_hash": config_hash, "k": k}
            return self._database.insert("eval_runs", status="running", started_at=now(), **columns)

    def finish(self, run_id: int, status: str, scores: Iterable[Score] = (), baseline: bool = False) -> None:
        with self._database.transaction():
            for score in scores:
                self._database.insert("eval_results", eval_run_id=run_id, **score._asdict())
            statement = "UPDATE eval_runs SET status = ?, baseline = ?, completed_at = ? WHERE id = ?"
            self._database.write(statement, (status, baseline, now(), run_id))

    def make_baseline(self, run_id: int) -> bool:
        """Later baselines of its set give way to it. Returns whether there is such a run, and it was completed."""
        changed = self._database.write(
            "UPDATE eval_runs SET baseline = (id = :id) WHERE id >= :id AND (golden_set, k) = "
            "(SELECT golden_set, k FROM eval_runs WHERE id = :id AND status = 'completed') RETURNING id",
            {"id": run_id},
        )
        return bool(changed)

    def reference(self, golden_set: str, k: int) -> Run | None:
        """The newest baseline of this set or, where it has none, its last run."""
        run = self._database.row(
            "SELECT * FROM eval_runs WHERE golden_set = ? AND k = ? AND status = 'completed' "
            "ORDER BY baseline DESC, id DESC LIMIT 1",
            (golden_set, k),
        )
        if not run:
            return None
        query = f"SELECT {', '.join(Score._fields)} FROM eval_results WHERE eval_run_id = ?"
        scores = {row["question_id"]: Score(*row) for row in self._database.rows(query, (run["id"],))}
        return Run(run["id"], bool(run["baseline"]), run["config_hash"], scores)

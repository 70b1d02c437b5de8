"""The table `products`: how each product was last built, and when it is to be tried again."""

import json
import time
from collections.abc import Sequence
from typing import Literal, NamedTuple

from ...config.paths import RUNS
from ..db.database import Database, Parameters, now

Status = Literal["waiting", "running", "done", "supplied", "skipped", "failed"]
"""The outputs of a product that is `supplied` are someone else's."""
_OF_A_RUN = f"key GLOB '{RUNS}/*'"


class Build(NamedTuple):
    status: Status = "waiting"
    fingerprint: str = ""
    attempts: int = 0
    retry_at: float | None = None
    errors: Sequence[str] = ()
    warnings: Sequence[str] = ()
    updated_at: str | None = None


def run_key(run: str, phase: int | None = None) -> str:
    """The key of one phase of a literature run, or of the run as a whole."""
    return f"{RUNS}/{run}" if phase is None else f"{RUNS}/{run}/{phase}"


class Builds:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, key: str) -> Build:
        return self._where("key = ?", (key,)).get(key, Build())

    def of_desk(self) -> dict[str, Build]:
        """All that belong to no run."""
        return self._where(f"NOT {_OF_A_RUN}")

    def runs(self) -> set[str]:
        return {key.split("/")[1] for key in self._database.column(f"SELECT key FROM products WHERE {_OF_A_RUN}")}

    def running(self) -> list[str]:
        return list(self._where("status = 'running'"))

    def failures(self) -> dict[str, str]:
        """The error of each failed product. A run speaks for its phases."""
        failed = self._where(f"status = 'failed' AND key NOT GLOB '{RUNS}/*/*'")
        return {key: " ".join(build.errors) for key, build in failed.items()}

    def runs_to_retry(self) -> set[str]:
        return {key.split("/")[1] for key in self._where(f"retry_at <= ? AND {_OF_A_RUN}", (time.time(),))}

    def put(self, key: str, build: Build) -> None:
        row = (key, *build[:4], json.dumps(build.errors), json.dumps(build.warnings), now())
        self._database.write("INSERT OR REPLACE INTO products VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)

    def retry_now(self, key: str) -> bool:
        """Make a product due, with its retries afresh. Returns whether there is one."""
        statement = "UPDATE products SET retry_at = 0, attempts = 0 WHERE key = ? RETURNING key"
        return bool(self._database.write(statement, (key,)))

    def remove(self, key: str) -> None:
        self._database.write("DELETE FROM products WHERE key = ?", (key,))

    def remove_run(self, run: str) -> None:
        """With what is known of its outputs, which have gone with its folder."""
        with self._database.transaction():
            for table, key in (("products", "key || '/'"), ("outputs", "product")):
                self._database.write(f"DELETE FROM {table} WHERE instr({key}, ?) = 1", (f"{run_key(run)}/",))

    def _where(self, condition: str, parameters: Parameters = ()) -> dict[str, Build]:
        return {
            key: Build(status, fingerprint, attempts, retry_at, json.loads(errors), json.loads(warnings), updated_at)
            for key, status, fingerprint, attempts, retry_at, errors, warnings, updated_at in self._database.rows(
                f"SELECT * FROM products WHERE {condition}", parameters
            )
        }

"""StoredDocuments in SQLite. One goes in as a `StoredDocument`, or a dict of that shape, and comes out as a dict.

A record lives while it has a holder: a file, a product, or whoever upserted it. Where several hold one id, an upserted
version wins, and otherwise that of the highest rank. When the winner goes, the next takes its place. `source.ref` of a
file's record is always the file's present path, with `#` and the `source.part` if it has one. A deleted file's records
go by themselves.

A put that changes nothing writes nothing, and any other wakes the products. Each call joins the open transaction, if
there is one, and needs no model: vectors follow by themselves.
"""

import copy
import json
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ...config.escaping import valid_name
from ..db.database import Database, now
from ..files.file_table import Files
from ..files.roots import Roots
from .rows import Doc, RecordRows, digest_of, facet

SCHEMA_VERSION = 1
_UPSERTED = "id = ? AND file_id IS NULL AND product IS NULL"
JOB_TYPES = ("job_posting", "applicant_profile", "cover_letter")
# An enclosure, such as a certificate, is an `artifact` that is told by its file.
_OF_JOBS = (
    f"r.type IN {JOB_TYPES} OR r.version IN (SELECT version FROM record_versions JOIN files ON files.id = file_id "
    "WHERE handler GLOB '*jobs' OR handler GLOB '*profile')"
)
_DOCUMENT = (
    "SELECT records.id, v.type, created_at, updated_at, source, content, metadata, root_id, files.path "
    "FROM records JOIN record_versions v USING (position) LEFT JOIN files ON files.id = file_id"
)


class Summary(NamedTuple):
    id: str
    content_hash: str
    """Of type, content, metadata and source. No timestamp or file name enters it, so it suits a fingerprint."""
    file_id: int | None
    """The file whose version wins."""
    product: str | None
    """The product whose version wins. With neither, the record was upserted."""
    updated_at: str


class Records:
    def __init__(self, database: Database, roots: Roots) -> None:
        self.database, self._roots = database, roots
        self.on_change: Callable[[], None] = lambda: None
        """Called after each commit that changed a record."""
        self._listed = "1"

    def without_jobs(self) -> "Records":
        """The same records, whose pages and queries leave out postings, CVs, enclosures and letters."""
        records = copy.copy(self)
        records._listed = f"NOT ({_OF_JOBS})"
        return records

    def is_of_jobs(self, record_id: str) -> bool:
        return bool(self.database.value(f"SELECT {_OF_JOBS} FROM records r WHERE id = ?", (record_id,)))

    def is_assistants(self, record_id: str) -> bool:
        query = "SELECT by_assistant FROM records JOIN record_versions USING (version) WHERE id = ?"
        return bool(self.database.value(query, (record_id,)))

    def put_for_file(self, file_id: int, docs: Iterable[Doc], rank: float = 0) -> None:
        """Make these the records that a file yields, in place of those that it did."""
        self._put([RecordRows(doc, of_file=True) for doc in docs], "file_id = ?", file_id, rank=rank, file_id=file_id)

    def forget_file(self, file_id: int) -> None:
        self.put_for_file(file_id, [])

    def put_for_product(self, key: str, docs: Iterable[Doc], rank: float = 0) -> None:
        """Make these the records of a product, in place of its others."""
        self._put([RecordRows(doc) for doc in docs], "product = ?", key, rank=rank, product=key)

    def upsert(self, doc: Doc, by_assistant: bool = False) -> bool:
        """Returns whether the record is new."""
        rows = RecordRows(doc)
        with self.database.transaction():
            created = self.summary(rows.id) is None
            self._put([rows], _UPSERTED, rows.id, rank=0, by_assistant=by_assistant)
            if not created:
                self.database.write(  # for a version that stays, since the content is the same
                    "UPDATE record_versions SET by_assistant = ?1 "
                    "WHERE by_assistant != ?1 AND version = (SELECT version FROM records WHERE id = ?2)",
                    (by_assistant, rows.id),
                )
                self.database.write("UPDATE records SET updated_at = ? WHERE id = ?", (now(), rows.id))
            return created

    def delete(self, record_id: str) -> bool:
        """Remove what was upserted, and return whether there was any. A file's or product's version stays."""
        return self._put([], _UPSERTED, record_id)

    def fetch(self, record_id: str) -> dict[str, Any] | None:
        return next(iter(self._documents("records.id = ? AND v.version = records.version", record_id)), None)

    def as_given(self, record_id: str) -> dict[str, Any] | None:
        """The parts of a record with nothing filled in, for an upsert to build on."""
        with self.database.snapshot():
            if not (doc := self.fetch(record_id)):
                return None
            query = "SELECT source, file_id FROM records JOIN record_versions USING (version) WHERE id = ?"
            source, file_id = self.database.rows(query, (record_id,))[0]
            return doc if file_id else doc | {"source": json.loads(source)}

    def of_file(self, file_id: int) -> list[dict[str, Any]]:
        return self._documents("file_id = ? ORDER BY position", file_id)

    def of_product(self, key: str) -> dict[str, Any] | None:
        return next(iter(self._documents("product = ?", key)), None)

    def summaries(self, type: str) -> list[Summary]:
        """All records of one type, oldest first."""
        return self._summaries("records.type = ? ORDER BY records.position", type)

    def summary(self, record_id: str) -> Summary | None:
        return next(iter(self._summaries("id = ?", record_id)), None)

    def page(self, filters: Mapping[str, Any], limit: int, offset: int) -> list[dict[str, Any]]:
        """The records that pass the filters, oldest first, without their content."""
        tables, condition, order, parameters = self.matching(filters)
        rows = self.database.rows(
            f"SELECT r.id, r.type, r.created_at, r.updated_at, (SELECT title FROM record_versions "
            f"WHERE version = r.version) AS title FROM {tables} WHERE {condition} ORDER BY {order} LIMIT ? OFFSET ?",
            [*parameters, limit, offset],
        )
        return list(map(dict, rows))

    def matching(self, filters: Mapping[str, Any]) -> tuple[str, str, str, list[Any]]:
        """Tables (`records` is `r`), condition, order and parameters. A list in a filter means any of its entries."""
        tables, conditions, order, parameters = "records r", [self._listed], "r.position", []
        for key, wanted in filters.items():
            values = wanted if isinstance(wanted, list) and wanted else [wanted]
            marks = ", ".join("?" * len(values))
            parameters += values if key == "type" else [facet(key, value) for value in values]
            has_facet = f"EXISTS (SELECT 1 FROM record_facets WHERE version = r.version AND facet IN ({marks}))"
            if key == "type":
                conditions.append(f"r.type IN ({marks})")
            elif key == "source":  # a file's path is kept nowhere but with the file
                of_files = "SELECT version FROM record_versions WHERE file_id IN (SELECT value FROM json_each(?))"
                conditions.append(f"({has_facet} OR r.version IN ({of_files}))")
                parameters.append(json.dumps(self._files_at(values)))
            elif order == "r.position" and len(values) == 1:  # along this facet, a page costs no more than its length
                tables, order = "record_facets f CROSS JOIN records r", "f.position"
                conditions.append("f.facet = ? AND r.position = f.position AND r.version = f.version")
            else:
                conditions.append(has_facet)
        return tables, " AND ".join(conditions), order, parameters

    def _files_at(self, names: list[Any]) -> list[int]:
        paths = [Path(name) for name in names if isinstance(name, str)]
        found = (
            Files(self.database).at(root.id, str(path.relative_to(root.path)))
            for root in self._roots.all().values()
            for path in paths
            if path.is_relative_to(root.path)
        )
        return [file.id for file in found if file]

    def _put(self, wanted: list[RecordRows], held_by: str, key: int | str, **holder: Any) -> bool:
        """Replace the versions that the condition `held_by` selects. Returns whether there were any."""
        database = self.database
        with database.transaction():
            held = database.rows(
                "SELECT id, v.content_hash, v.version, rank FROM record_versions v JOIN records USING (position) "
                f"WHERE {held_by}",
                (key,),
            )
            unwanted = {(row["id"], row["content_hash"]): row for row in held}
            # The new before the old goes, so that a record which stays keeps its `created_at`.
            for rows in {rows.id: rows for rows in wanted}.values():
                if not (same := unwanted.pop((rows.id, rows.content_hash), None)):
                    self._add(rows, holder)
                elif same["rank"] != holder["rank"]:
                    database.write("UPDATE record_versions SET rank = ? WHERE version = ?", (holder["rank"], same[2]))
                    database.after_commit(self.on_change)
            for row in unwanted.values():
                database.write("DELETE FROM record_versions WHERE version = ?", (row["version"],))
            if unwanted:
                database.after_commit(self.on_change)
            return bool(held)

    def _add(self, rows: RecordRows, holder: dict[str, Any]) -> None:
        database, time = self.database, now()
        position = database.value("SELECT position FROM records WHERE id = ?", (rows.id,)) or database.insert(
            "records", id=rows.id, created_at=rows.created_at or time, updated_at=rows.updated_at or time
        )
        version = database.insert("record_versions", position=position, **holder, **rows.columns())
        database.write_many(
            "INSERT INTO record_facets VALUES (?, ?, ?)", ((each, position, version) for each in rows.facets())
        )
        database.write_many(
            "INSERT INTO record_chunks (version, text_hash, context, content) VALUES (?, ?, ?, ?)",
            ((version, *chunk) for chunk in rows.chunks()),
        )
        database.after_commit(self.on_change)

    def _summaries(self, condition: str, value: str) -> list[Summary]:
        query = (
            "SELECT id, records.content_hash, file_id, product, updated_at "
            f"FROM records JOIN record_versions USING (version) WHERE {condition}"
        )
        return list(map(Summary._make, self.database.rows(query, (value,))))

    def _documents(self, condition: str, value: str | int) -> list[dict[str, Any]]:
        with self.database.snapshot():
            return [self._document(row) for row in self.database.rows(f"{_DOCUMENT} WHERE {condition}", (value,))]

    def _document(self, row: Any) -> dict[str, Any]:
        content, given = json.loads(row["content"]), json.loads(row["source"])
        source = {"kind": "tool", "ref": "upsert", "hash": None, "mime": "application/json"}
        if row["root_id"]:
            path = self._roots.get(row["root_id"]).path / os.fsdecode(row["path"])
            source |= {"kind": "file", "ref": valid_name(path) + (f"#{given['part']}" if "part" in given else "")}
        source |= given
        located = {"source": source["ref"]} if row["root_id"] and row["type"] == "message" else {}
        return {
            "id": row["id"],
            "type": row["type"],
            "schema_version": SCHEMA_VERSION,
            "created_at": row["created_at"],
            "updated_at": row["updated_at"],
            "source": source | {"hash": source["hash"] or f"sha256:{digest_of(content)}"},
            "content": content,
            "metadata": located | json.loads(row["metadata"]),
        }

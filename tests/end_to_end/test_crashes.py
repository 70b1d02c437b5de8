"""Damaged stores and a full disk lose nothing. test_disk_faults.py has kills and power cuts."""

import json
import os
import resource
import sys

import pytest
from desks import until


def contents(desk):
    """All that the stores hold, without ids and times."""
    checks = {check["name"]: check["level"] for check in desk.call("doctor")["checks"]}
    found = {
        "agreement": [checks[name] for name in ("database", "tracking file", "vector index", "files on disk")],
        "files": desk.sql("SELECT path, state, content_sha256, error_type, stamp FROM files ORDER BY path"),
        "chunks": desk.sql(
            "SELECT source_path, chunks.content, locator_value, length, embedding FROM chunks "
            "JOIN documents ON documents.id = document_id JOIN chunk_ranges USING (document_id) "
            "LEFT JOIN chunk_embeddings ON chunk_id = chunks.id ORDER BY 1, chunk_index"
        ),
        "errors": desk.sql("SELECT file_path, error_type, resolved_at IS NULL FROM ingestion_errors ORDER BY 1"),
        "runs": desk.sql("SELECT sum(files_total), sum(files_indexed), sum(status = 'running') FROM index_runs"),
        "outbox": {file.name: file.read_text() for file in (desk.root / "outbox").iterdir() if file.is_file()},
    }
    desk.api.close()
    return found


@pytest.mark.parametrize("damage", [lambda content: content[:100], lambda content: content[:-40] + b"\xff" * 40])
def test_damaged_caches_are_set_aside_and_rebuilt_without_embedding(desk, damage):
    for number in range(3):
        desk.put(f"inbox/{number}.md", f"Walrus number {number}.")
    desk.run_once()
    before, vectors = contents(desk), desk.sql("SELECT * FROM vectors")
    caches = [desk.root / "AppData" / name for name in ("dispatcher_doc_db.json", "VSM_main_Data/index.usearch")]
    for cache in caches:
        cache.write_bytes(damage(cache.read_bytes()))
    assert len(desk.hits("walrus", mode="semantic")) == 3, "a search needs no sound index file"
    desk.run_once()
    assert contents(desk) == before and desk.sql("SELECT * FROM vectors") == vectors
    assert all(os.path.exists(f"{cache}.damaged") for cache in caches) and len(desk.events("transition")) == 12


@pytest.mark.parametrize(
    "damage",
    [
        lambda db: b"",
        lambda db: b"not a database" * 99,
        lambda db: db[:50_000],
        lambda db: db[:12288].ljust(len(db), b"\x55"),
    ],
    ids=["emptied", "overwritten", "cut", "spoilt"],
)
def test_a_damaged_database_is_never_replaced(desk, damage):
    desk.put("inbox/a.md", "The walrus.")
    desk.run_once()
    desk.sql("PRAGMA wal_checkpoint(TRUNCATE)")
    database = desk.root / "AppData/dropdesk.db"
    database.write_bytes(content := damage(database.read_bytes()))
    for words in (["run", "--once"], ["search", "walrus"], ["doctor", "--repair"]):
        reply = desk.envelope(*words)
        assert not reply["ok"] and f"{database} is damaged" in reply["error"] and "restore" in json.dumps(reply)
    assert desk.cli("run", "--service").returncode == 78
    assert database.read_bytes() == content


@pytest.mark.skipif(sys.platform != "linux", reason="it needs prlimit")
def test_a_full_disk_pauses_work_which_resumes_by_itself(desk):
    """The kernel refuses every write past a file's first bytes, as a full disk would."""
    desk.put("inbox/first.md", "The walrus came first.")
    with desk.daemon() as daemon:
        desk.wait_for("first.md")
        limits = resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
        desk.put("inbox/second.md", "The narwhal came second.")
        until(lambda: any("disk is full" in warning for warning in desk.call("status")["warnings"]))
        assert desk.holding("walrus") == ["first.md"] and "second.md" not in desk.states()
        resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, limits)
        assert desk.wait_for("second.md")["attempts"] == 1
        until(lambda: not desk.call("status")["warnings"])
    assert contents(desk)["agreement"] == ["ok"] * 4

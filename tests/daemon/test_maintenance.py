"""doctor, backup, restore and upkeep."""

import os
import shutil

import pytest
from desks import DeskDriver, until


@pytest.fixture
def filled(desk):
    desk.put("inbox/a.md", "The walrus sleeps on the ice.")
    desk.call("watch", path=str(desk.put("../notes/b.md", "The narwhal dives under it.").parent))
    desk.run_once()
    return desk


def levels(result):
    return {check["name"]: check["level"] for check in result["checks"] if check["level"] != "ok"}


def state_holds(desk, word):
    return [file.name for file in (desk.root / "AppData").rglob("*") if file.is_file() and word in file.read_bytes()]


def test_doctor_finds_what_disagrees_and_repairs_it(filled):
    usual = levels(filled.call("doctor"))  # this machine may lack Tesseract
    assert usual.keys() <= {"Tesseract", "free space"}
    filled.sql("DELETE FROM chunk_ranges WHERE first_id = 1")
    filled.put("AppData/dispatcher_doc_db.json", "{")
    filled.put("AppData/VSM_main_Data/index.usearch", "spoilt")
    filled.put("inbox/new.md", "The seal is new.")
    (filled.root / "AppData").chmod(0o755)
    reply = filled.envelope("doctor")
    assert not reply["ok"] and filled.cli("doctor").returncode == 1
    assert levels(reply["result"]) == usual | {
        **dict.fromkeys(("database", "tracking file", "vector index"), "problem"),
        **dict.fromkeys(("files on disk", "state folder"), "warning"),
    }
    assert list(levels(filled.command("doctor", "--repair")).values()).count("repaired") == 4
    with filled.daemon():
        until(lambda: filled.holding("walrus narwhal seal") == ["a.md", "b.md", "new.md"])
        filled.wait_until_idle(3)
        assert levels(filled.call("doctor")) == usual


def test_doctor_warns_of_a_synced_state_folder_which_state_dir_moves(tmp_path):
    desk = DeskDriver(tmp_path / "synced/desk")
    (tmp_path / "synced/.stfolder").mkdir()
    assert levels(desk.command("doctor"))["state folder"] == "warning"
    shutil.move(desk.root / "AppData", tmp_path / "local")
    desk.configure(f'state_dir = "{tmp_path}/local"')
    assert "state folder" not in levels(desk.command("doctor"))


def test_a_backup_made_beside_the_daemon_brings_a_lost_desk_back(filled, tmp_path):
    filled.configure("[limits]\nfile_mb = 7\n")
    with filled.daemon():
        filled.hits("walrus")
        filled.call("backup", path=str(tmp_path / "backup"))
        assert "Another dropdesk is running" in filled.envelope("restore", tmp_path / "backup")["error"]
    moves = filled.sql("SELECT id, turn, state FROM files")
    filled.put("AppData/dropdesk.db", "ruined")
    filled.configure("[limits\n")
    kept = filled.command("restore", tmp_path / "backup")["replaced_files_in"]
    assert (filled.root / kept / "dropdesk.db").read_text() == "ruined"
    assert "file_mb = 7" in (filled.root / "dropdesk.toml").read_text()
    assert filled.sql("SELECT query FROM search_history") == [("walrus",)]
    assert filled.run_once()["folders"][1]["project"] == "notes"
    assert filled.sql("SELECT id, turn, state FROM files") == moves and len(filled.hits("sea", mode="semantic")) == 2


def test_a_restore_elsewhere_leaves_the_first_desks_state_folder_alone(desk, tmp_path):
    desk.configure(f'state_dir = "{tmp_path}/state"\nlog_level = "error"\n')
    desk.command("backup", tmp_path / "backup")
    desk.command("restore", tmp_path / "backup", "--desk", tmp_path / "second")
    assert (tmp_path / "second/dropdesk.toml").read_text() == 'log_level = "error"\n'
    assert (tmp_path / "second/AppData/dropdesk.db").exists() and not list(tmp_path.glob("state/before-*"))


def test_a_desk_from_a_newer_version_is_refused_untouched(filled):
    filled.sql("INSERT INTO schema_migrations VALUES (999, 'future', '')")

    def everything():
        return {file: file.read_bytes() for file in filled.root.rglob("*") if file.is_file() and "-" not in file.suffix}

    filled.api.close()
    filled.sql("PRAGMA wal_checkpoint(TRUNCATE)")
    before = everything()
    for words in (["run", "--once"], ["init"], ["search", "walrus"], ["doctor", "--repair"]):
        assert "newer dropdesk" in filled.envelope(*words)["error"]
    assert everything() == before


def test_a_deleted_files_text_leaves_the_stores(filled):
    assert state_holds(filled, b"walrus")
    (filled.root / "inbox/a.md").unlink()
    with filled.daemon():
        until(lambda: len(filled.states()) == 1 and not state_holds(filled, b"walrus"))
    assert state_holds(filled, b"narwhal")


def test_upkeep_prunes_old_history_logs_and_unused_vectors(filled):
    filled.hits("old")
    filled.sql("UPDATE search_history SET searched_at = '2001-01-01T00:00:00Z'")
    filled.hits("recent")
    old_log, recent_log = (filled.put(f"AppData/logs/dropdesk.jsonl.{number}", "") for number in (2, 1))
    os.utime(old_log, (10**9, 10**9))
    (filled.root / "inbox/a.md").unlink()
    filled.run_once()
    index = filled.root / "AppData/VSM_main_Data/index.usearch"
    size = index.stat().st_size
    assert filled.sql("SELECT count(*) FROM vectors") == [(2,)] and old_log.exists()
    filled.sql("UPDATE meta SET value = '2001-01-01T00:00:00Z' WHERE key = 'upkeep_at'")
    filled.run_once()
    assert filled.sql("SELECT count(*) FROM vectors") == [(1,)] and index.stat().st_size < size
    assert filled.sql("SELECT query FROM search_history") == [("recent",)]
    assert (old_log.exists(), recent_log.exists()) == (False, True)


def test_search_history_can_be_turned_off(filled):
    filled.configure("[history]\nsearches = false\n")
    assert filled.hits("walrus") and filled.sql("SELECT * FROM search_history") == []

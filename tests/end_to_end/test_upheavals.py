"""What users do to a desk and its daemon from outside: move it, close its terminal, suspend it, lock it."""

import os
import pty
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing

import pytest
from desks import PROGRAM, until
from dropdesk.config.errors import DropdeskError
from dropdesk.daemon import Desk
from dropdesk.daemon.client import socket_client


def started(desk, *flags, **streams):
    process = subprocess.Popen([*PROGRAM, "run", "--desk", desk.root, *flags], start_new_session=True, **streams)
    until(lambda: process.poll() is not None or desk.events("ready"), 600)
    return process


def test_a_desk_that_is_moved_under_its_daemon_loses_nothing(desk, tmp_path):
    desk.put("inbox/a.md", "The walrus moves house.")
    desk.put("inbox/empty.md", "")
    daemon = desk.start()
    desk.wait_until_idle(2)
    until((desk.root / "outbox/problems.md").exists)
    desk.api.close()
    desk.root.rename(tmp_path / "elsewhere")
    assert daemon.wait(60) == 1
    with Desk(tmp_path / "elsewhere") as moved:
        assert moved.search("walrus", mode="keyword")["hits"]
    assert "was moved or deleted" in (tmp_path / "elsewhere/AppData/logs/dropdesk.jsonl").read_text()


def test_a_service_makes_no_desk_in_the_place_of_a_missing_one(desk):
    shutil.rmtree(desk.root)
    done = desk.cli("run", "--service")
    assert (done.returncode, desk.root.exists()) == (1, False) and "There is no desk" in done.stderr


def test_a_new_state_dir_takes_the_state_along_and_is_not_forgotten(desk, tmp_path):
    assert desk.api.db({"op": "upsert", "doc": {"id": "n1", "type": "message", "content": {"text": "walrus"}}})["ok"]
    desk.configure(f'state_dir = "{tmp_path}/local"')
    assert desk.api.db({"op": "fetch", "id": "n1"})["ok"] and not (desk.root / "AppData").exists()
    for setting in ("", f'state_dir = "{tmp_path}/third"'):
        desk.configure(setting)
        assert f"state is in {tmp_path}/local" in desk.envelope("status")["error"]
    shutil.copytree(tmp_path / "local", tmp_path / "third", dirs_exist_ok=True)
    assert desk.api.db({"op": "fetch", "id": "n1"})["ok"]


def test_outputs_newer_than_a_restored_backup_are_still_dropdesks_own(desk, tmp_path):
    desk.put("inbox/questions/q.md", "Where does the walrus sleep?")
    desk.put("inbox/a.md", "The walrus sleeps on the ice.")
    desk.run_once()
    desk.command("backup", tmp_path / "backup")
    desk.put("inbox/a.md", "The walrus sleeps on the beach.")
    desk.put("inbox/empty.md", "")
    desk.run_once()
    desk.command("restore", tmp_path / "backup")
    desk.put("inbox/a.md", "The walrus sleeps on the pier.")
    (desk.root / "inbox/empty.md").unlink()
    desk.run_once()
    assert [path.name for path in (desk.root / "outbox").rglob("*.md")] == ["q.md"]
    assert "pier" in (desk.root / "outbox/answers/q.md").read_text()


def test_a_bad_ignore_line_is_passed_over_and_an_unreadable_ignore_file_keeps_its_folder_shut(desk):
    desk.put("inbox/library/open/.dropdeskignore", "[z-a]*.md\n[Z-a]*.md\nsecret.md\n")
    desk.put("inbox/library/shut/.dropdeskignore", bytes(range(256)) * 8)
    desk.put("inbox/library/plain/.dropdeskignore", "")
    for name in ("open/a.md", "open/secret.md", "shut/b.md", "plain/c.md"):
        desk.put(f"inbox/library/{name}", f"The walrus wrote {name}.")
    [folder] = desk.run_once()["folders"]
    assert desk.holding("walrus") == ["a.md", "c.md"]
    assert any("library/shut" in reason and ".dropdeskignore" in reason for reason in folder["skipped"])


def test_an_inbox_folder_that_links_to_an_unplugged_disk_keeps_its_documents(desk, tmp_path):
    desk.put("../disk/a.md", "The walrus is on the share.")
    (desk.root / "inbox/library").rmdir()
    (desk.root / "inbox/library").symlink_to(tmp_path / "disk")
    (desk.root / "inbox/loop").symlink_to(desk.root)
    desk.run_once()
    (tmp_path / "disk").rename(tmp_path / "away")
    desk.call("reindex")
    desk.run_once()
    assert desk.holding("walrus") == ["a.md"]
    assert [item["error"]["type"] for item in desk.files().values()] == ["unavailable"]


def test_a_file_keeps_its_identity_through_a_rename_with_an_edit(desk):
    path = desk.put("inbox/draft.md", "The walrus is a draft.")
    with desk.daemon():
        desk.wait_for("draft.md")
        before = desk.sql("SELECT id FROM files")
        path.rename(path.with_name("final.md")).write_text("The walrus is final.")
        until(lambda: desk.states() == {"final.md": "processed"})
        assert desk.sql("SELECT id FROM files") == before and desk.holding("final") == ["final.md"]


def test_run_once_ends_beside_a_file_that_never_stops_growing(desk):
    desk.sabotage("restless reader")
    desk.put("inbox/a.md", "The walrus keeps still.")
    desk.put("inbox/growing.txt", "APPEND to myself whenever I am read")
    desk.run_once()
    assert desk.states() == {"a.md": "processed", "growing.txt": "queued"}


def test_a_console_that_no_one_reads_holds_up_neither_work_nor_the_stop(desk):
    for number in range(100):
        desk.put(f"inbox/{'long-name-' * 20}{number}.md", "The walrus is the same in all.")
    with started(desk, stderr=subprocess.PIPE) as daemon:
        try:
            desk.wait_until_idle(100)
            daemon.terminate()
            assert daemon.wait(60) == 0
        finally:
            daemon.kill()


def test_the_daemon_stops_while_another_program_holds_the_database(desk):
    with desk.daemon() as daemon, closing(sqlite3.connect(desk.root / "AppData/dropdesk.db", timeout=60)) as other:
        other.execute("BEGIN IMMEDIATE")
        daemon.terminate()
        assert daemon.wait(60) == 0


def test_the_daemon_ends_with_its_terminal(desk):
    window, terminal = pty.openpty()
    daemon = started(desk, stderr=terminal, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
    try:
        os.close(terminal)
        os.close(window)
        daemon.send_signal(signal.SIGHUP)
        assert daemon.wait(60) == 0
    finally:
        daemon.kill()


def test_a_suspended_daemon_is_named_and_a_deleted_log_comes_back(desk, monkeypatch):
    with desk.daemon() as daemon:
        daemon.send_signal(signal.SIGSTOP)
        os.waitpid(daemon.pid, os.WUNTRACED)
        with monkeypatch.context() as patch, pytest.raises(DropdeskError, match="does not answer"):
            patch.setattr(socket_client, "GREETING_SECONDS", 0.1)
            desk.call("pause")
        daemon.send_signal(signal.SIGCONT)
        shutil.rmtree(desk.root / "AppData/logs")
        desk.put("inbox/a.md", "The walrus was never paused.")
        until(lambda: "processed" in desk.moves("a.md"))


def test_ctrl_c_fails_a_single_run_and_the_log_says_so_even_with_bad_settings(desk, tmp_path):
    desk.sabotage("reader")
    (tmp_path / "hold").touch()
    desk.put("inbox/slow.txt", f"WAIT {tmp_path / 'hold'}")
    daemon = desk.start("--once")
    until((tmp_path / "hold.reached").exists, 600)
    daemon.send_signal(signal.SIGINT)
    assert daemon.wait(60) == 1
    desk.configure("nonsense = 1")
    assert "Stopped before all was handled" in desk.cli("logs").stdout

"""Steering a running daemon: pause, cores, settings, reindex and the log."""

import json
import os
import shutil
import signal
import subprocess
import sys

import psutil
import pytest
from desks import PROGRAM, until
from dropdesk.config.paths import socket_paths

LONG = "".join(f"## Part {number}\n\nWalrus number {number} sleeps on the ice.\n\n" for number in range(500))


def test_a_pause_holds_across_a_restart_and_searches_go_on(desk):
    desk.put("inbox/a.md", "The walrus came first.")
    with desk.daemon():
        desk.wait_for("a.md")
        desk.command("pause")
        desk.put("inbox/b.md", "The narwhal must wait.")
        desk.wait_for("b.md", "queued")
    assert "paused" in desk.envelope("run", "--once")["error"]
    with desk.daemon():
        assert desk.hits("sea animal") and "paused" in desk.cli("status").stdout
        assert desk.states()["b.md"] == "queued"
        desk.command("resume")
        desk.wait_for("b.md")


def test_on_battery_one_file_is_read_at_a_time_and_status_says_which(desk, tmp_path):
    desk.sabotage("battery reader")
    hold = tmp_path / "hold"
    hold.touch()
    with desk.daemon():
        desk.put("inbox/slow.txt", f"WAIT {hold}")
        until(hold.with_suffix(".reached").exists)
        desk.put("inbox/next.txt", "The narwhal must wait.")
        desk.wait_for("next.txt", "queued")
        shown = desk.cli("status").stdout
        assert "slow.txt: reading" in shown and "Backlog  2 files" in shown and desk.states()["next.txt"] == "queued"
        hold.unlink()
        desk.wait_until_idle(2)


def test_a_fresh_drop_overtakes_the_backlog_whose_end_is_estimated(desk):
    desk.configure("[workers]\ncount = 1\n")
    desk.put("inbox/long.md", LONG.replace("ice", "old pack ice of the far north, " * 24))
    with desk.daemon():
        until(lambda: desk.call("status")["seconds_left"])
        desk.put("inbox/fresh.md", "The narwhal is in a hurry.")
        desk.wait_for("fresh.md")
        assert desk.states()["long.md"] == "processing"


@pytest.mark.skipif(sys.platform != "linux", reason="only there can another process name a thread")
def test_it_stops_whichever_thread_the_signal_reaches(desk):
    with desk.daemon() as daemon:
        desk.call("status")
        os.kill(min(one.id for one in psutil.Process(daemon.pid).threads() if one.id != daemon.pid), signal.SIGTERM)
        assert daemon.wait(60) == 0


def test_a_bad_edit_keeps_the_old_settings_and_a_good_one_applies(desk):
    desk.configure("[limits]\nfile_mb = 0.00001\n")
    desk.put("inbox/a.md", "The walrus is too large for the limit.")
    with desk.daemon() as daemon:
        desk.wait_for("a.md", "failed")
        desk.configure("[limits]\nfile_mb = 'lots'\n")
        [warning] = until(lambda: desk.call("status")["warnings"])
        assert "`limits.file_mb`" in warning and "stay in force" in warning
        daemon.send_signal(signal.SIGHUP)
        until(lambda: len(desk.events("settings_rejected")) == 2)
        assert desk.states() == {"a.md": "failed"}
        desk.configure("[limits]\nfile_mb = 1\n")
        desk.wait_for("a.md")
        assert desk.call("status")["warnings"] == []


def test_after_a_change_of_model_keywords_stay_whole_while_meaning_fills_in(desk):
    for number in range(4):
        desk.put(f"inbox/{number}.md", f"Walrus number {number} sleeps on the ice.")
    with desk.daemon():
        desk.wait_until_idle(4)
        desk.command("pause")
        desk.configure('[model]\ndocument_prefix = "passage: "\n')
        until(lambda: set(desk.states().values()) == {"queued"})
        assert len(desk.hits("walrus")) == 4 and desk.hits("walrus", mode="semantic") == []
        desk.command("resume")
        desk.wait_until_idle(4)
        assert len(desk.hits("sea animal", mode="semantic")) == 4
    assert [count for (count,) in desk.sql("SELECT count(*) FROM vectors GROUP BY model")] == [4, 4]


def test_reindex_reads_again_and_embeds_nothing(desk):
    desk.put("inbox/library/p/a.md", "The walrus.")
    desk.put("inbox/library/pq/b.md", "The narwhal.")
    desk.run_once()
    vectors = desk.sql("SELECT * FROM vectors")
    assert desk.command("reindex", desk.root / "inbox/library/p") == {"queued": 1}
    assert desk.holding("walrus") == ["a.md"]
    assert "not a file that this desk tracks" in desk.envelope("reindex", desk.root / "nowhere")["error"]
    desk.run_once()
    assert [desk.moves(name).count("processed") for name in ("a.md", "b.md")] == [2, 1]
    assert desk.sql("SELECT * FROM vectors") == vectors


def test_the_socket_and_the_inbox_come_back_when_they_are_deleted(desk):
    with desk.daemon():
        for path in socket_paths(desk.root, os.getuid()):
            path.unlink(missing_ok=True)
        until(lambda: desk.call("status")["daemon"]["running"])
        (desk.root / "inbox").rename(desk.root / "former inbox")
        desk.put("inbox/a.md", "The walrus is in a new inbox.")
        desk.wait_for("a.md")


def test_logs_filter_and_follow_across_rotation(desk):
    desk.put("inbox/good.md", "The walrus.")
    desk.put("inbox/bad.md", "")
    desk.run_once()
    identity = desk.files()["good.md"]["correlation_id"][:8]
    assert [event["to"] for event in desk.command("logs", "--level", "warning")["items"]] == ["failed"]
    assert desk.command("logs", "--path", "good.md") == desk.command("logs", "--correlation-id", identity)
    assert "processing → processed" in desk.cli("logs", "--id", identity, "-n", 1).stdout

    command = [*PROGRAM, "logs", "-f", "-n", "1", "--json", "--desk", desk.root]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as follower:
        try:
            assert json.loads(follower.stdout.readline())["result"]["event"] == "stopped"
            with (desk.root / "AppData/logs/dropdesk.jsonl").open("a") as log:  # filled to its limit
                log.write(" " * 10_000_000 + '{"event": "last", "level": "info"}\n')
            desk.run_once()
            assert json.loads(follower.stdout.readline())["result"]["event"] == "last"
            until(lambda: json.loads(follower.stdout.readline())["result"]["event"] == "stopped")
        finally:
            follower.kill()
    assert (desk.root / "AppData/logs/dropdesk.jsonl.1").exists()


def test_outputs_and_runs_are_noticed_by_events(desk):
    desk.sabotage("only_events")
    desk.put("inbox/empty.md", "")
    with desk.daemon():
        until((problems := desk.root / "outbox/problems.md").exists)
        problems.unlink()
        until(problems.exists)
        desk.put("runs/bees/config/run_config.json", "{")
        until(lambda: "runs/bees" in problems.read_text())
        shutil.rmtree(desk.root / "runs/bees")
        until(lambda: "runs/bees" not in problems.read_text())
    assert desk.sql("SELECT key FROM products WHERE key LIKE 'runs/%'") == []

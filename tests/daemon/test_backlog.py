"""A backlog is read before it is embedded, and a fresh drop does not wait for it."""

import os
import time

import pytest
from desks import until
from dropdesk.daemon.runtime.priorities import Backlog, all_cores
from dropdesk.daemon.runtime.supervisor import IDLE_SECONDS


def test_old_files_wait_only_on_a_core_that_reads():
    backlog, now = Backlog(), time.time()
    backlog.reading(0, now - 9000)
    assert backlog.holds_back(0, now - 3000)
    assert not backlog.holds_back(1, now - 3000)
    releases = []
    backlog.on_release = lambda: releases.append(1)
    backlog.resting(0)
    backlog.resting(0)
    assert len(releases) == 1
    assert not backlog.holds_back(0, now - 3000)


def test_a_fresh_file_waits_only_for_the_rest_of_its_own_drop():
    backlog, now = Backlog(), time.time()
    for tenths in range(50, 90):  # a folder that took four seconds to copy, newest first
        backlog.reading(0, now - tenths / 10)
    assert backlog.holds_back(0, now - 5)
    backlog.reading(0, now)
    backlog.reading(0, now - 9)
    assert not backlog.holds_back(0, now)


def test_embedding_waits_for_the_backlog_but_a_drop_is_embedded_meanwhile(desk, tmp_path):
    desk.configure("[workers]\ncount = 1\n")
    desk.sabotage("reader")
    holds = [tmp_path / "first", tmp_path / "second"]
    for age, text in enumerate(["The walrus ledger.", *(f"WAIT {hold}" for hold in holds)], 1):
        os.utime(desk.put(f"inbox/{age}.txt", text), (time.time() - 1000 * age,) * 2)
    for hold in holds:
        hold.touch()
    with desk.daemon():
        until(holds[0].with_suffix(".reached").exists)
        desk.put("inbox/note.txt", "The narwhal diary.")
        desk.wait_for("note.txt", "queued")
        holds[0].unlink()
        desk.wait_for("note.txt")
        assert desk.holding("walrus") == ["1.txt"]
        assert desk.states()["3.txt"] != "processed"
        holds[1].unlink()
        desk.wait_until_idle(4)


@pytest.mark.skipif(all_cores() < 2, reason="needs two slots")
def test_a_scan_goes_on_when_the_first_slot_has_come_to_rest(desk, tmp_path):
    desk.configure("[workers]\ncount = 2\none_core_on_battery = false\n")
    desk.sabotage("reader")
    note, scan = tmp_path / "note", tmp_path / "scan"
    with desk.daemon():
        for hold, rest in ((note, ""), (scan, "UNFINISHED")):
            hold.touch()
            desk.put(f"inbox/{hold.name}.txt", f"WAIT {hold} {rest}")
            until(hold.with_suffix(".reached").exists)
        note.unlink()
        desk.wait_for("note.txt")
        scan.unlink()
        until(lambda: desk.states()["scan.txt"] == "processed", IDLE_SECONDS / 2)


def test_a_fault_in_the_vector_index_leaves_no_file_waiting(desk):
    desk.sabotage("index")
    desk.put("inbox/note.txt", "The narwhal diary.")
    desk.cli("run", "--once")
    assert desk.events("step_failed") and desk.states() == {"note.txt": "processed"}
    assert desk.holding("a whale's journal", mode="semantic") == ["note.txt"]

"""A backlog is read before it is embedded, and a fresh drop does not wait for it."""

import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from desks import until
from dropdesk.daemon.runtime import admission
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


def test_a_stream_of_drops_leaves_older_files_a_fifth_of_the_time():
    backlog, turns = Backlog(), []
    backlog.waiting_since = 100
    for _ in range(1000):  # the rest of the same backlog
        backlog.worked(99, 1)
    for _ in range(1000):
        turns.append(backlog.owes_vectors)
        backlog.served(0.05) if turns[-1] else backlog.worked(101, 0.05)
    assert not any(turns[:30])
    assert sum(turns[500:]) == 100


def test_every_fifth_read_is_an_older_file_s_while_drops_keep_coming():
    backlog, now, turns = Backlog(), time.time(), ""
    for _ in range(10):
        ceiling = backlog.owed_read()
        backlog.reading(0, ceiling - 1 if ceiling else now)
        turns += "o" if ceiling else "f"
    assert turns == "ffffoffffo"


def test_an_old_file_gets_its_vectors_though_the_only_core_never_stops_reading_drops(desk, tmp_path):
    desk.configure("[workers]\ncount = 1\n")
    desk.sabotage("reader eager_share")
    holds = [tmp_path / name for name in ("older", "first", "second")]
    for hold in holds:
        hold.touch()
    for age, text in enumerate(["The walrus ledger.", f"WAIT {holds[0]}"], 1):
        os.utime(desk.put(f"inbox/{age}.txt", text), (time.time() - 1000 * age,) * 2)
    with desk.daemon():
        until(holds[0].with_suffix(".reached").exists)
        for before, hold in pairwise(holds):
            assert desk.states()["1.txt"] == "processing"
            desk.put(f"inbox/{hold.name}.txt", f"WAIT {hold}")
            desk.wait_for(f"{hold.name}.txt", "queued")
            before.unlink()
            until(hold.with_suffix(".reached").exists)
        desk.wait_for("1.txt")
        holds[-1].unlink()


@pytest.mark.parametrize(("has_backlog", "at_once"), [(True, 2), (False, 4)])
def test_sixteen_queries_leave_a_backlog_half_the_cores(monkeypatch, has_backlog, at_once):
    monkeypatch.setattr(admission, "all_cores", lambda: 4)
    monkeypatch.setattr(admission, "MAX_WAIT_SECONDS", 600)
    queries, admitted, ends = admission.Admission(lambda: has_backlog), [], threading.Semaphore(0)

    def query(number):
        with queries.turn():
            admitted.append(number)
            ends.acquire()

    with ThreadPoolExecutor(16) as pool:
        for number in range(16):
            pool.submit(query, number)
            until(lambda come=number + 1: len(admitted) + len(queries._line) == come)
        seen = [len(admitted)]
        for _ in range(16 - at_once):
            ends.release()
            seen.append(until(lambda: len(admitted) > seen[-1] and len(admitted)))
        ends.release(at_once)
    assert (seen, admitted) == (list(range(at_once, 17)), list(range(16)))


def test_a_query_that_hangs_holds_up_no_other(monkeypatch):
    monkeypatch.setattr(admission, "all_cores", lambda: 1)
    monkeypatch.setattr(admission, "MAX_WAIT_SECONDS", 0.01)
    queries = admission.Admission(lambda: True)
    with queries.turn():
        with queries.turn():
            pass
        assert queries._has_room()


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

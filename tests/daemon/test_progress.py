"""A backlog shows how far it has got and how long it will take, and a long one gives way to other programs."""

import itertools
import os
import random
import sys
import time

import psutil
import pytest
from desk_stores import stores_of
from desks import until
from dropdesk.daemon.cli.progress_bar import ProgressBar
from dropdesk.daemon.runtime.costs import HALF_LIFE_SECONDS, Cost
from dropdesk.daemon.runtime.estimates import Countdown
from dropdesk.daemon.runtime.priorities import NICENESS
from dropdesk.state.files import backlog


def test_the_time_left_runs_down_evenly_though_the_estimates_scatter():
    countdown, chance, shown = Countdown(itertools.count().__next__), random.Random(0), []
    countdown.follow(1000)
    for left in range(999, 500, -1):
        countdown.follow(left * chance.uniform(0.7, 1.3))
        shown.append(countdown.seconds / left)
    assert min(shown) > 0.9 and max(shown) < 1.1
    countdown.follow(5000)  # another folder
    assert countdown.seconds == 5000
    countdown.follow(None)
    assert countdown.seconds is None


def test_a_cost_follows_the_machine_s_present_speed():
    cost = Cost()
    assert not cost.is_measured and cost.of(100) == 0
    for units in (100, 50):
        for _ in range(8 * HALF_LIFE_SECONDS):
            cost.add(1, units)
        assert cost.is_measured and cost.of(1000) == pytest.approx(1000 / units, rel=0.01)


def held_backlog(desk, hold, faults="reader"):
    """One file is processed, two wait for their vectors behind one that hangs, and one is unread."""
    desk.put("inbox/done.txt", "The orca came first.")
    desk.run_once()
    desk.configure("[workers]\ncount = 1\n")
    desk.sabotage(faults)
    hold.touch()
    for age, text in enumerate(["The walrus ledger.", "The seal ledger.", f"WAIT {hold}", "The narwhal diary."], 1):
        os.utime(desk.put(f"inbox/{age}.txt", text), (time.time() - 1000 * age,) * 2)


def test_status_counts_each_file_at_every_stage_that_it_has_reached(desk, tmp_path, capsys, monkeypatch):
    held_backlog(desk, hold := tmp_path / "hold")
    with desk.daemon():
        until(hold.with_suffix(".reached").exists)
        until(lambda: desk.call("status")["indexing"]["by_keyword"] == 3)
        desk.command("pause")  # or a sample would be embedded
        status = desk.call("status")
        assert status["indexing"]["found"] == 5
        assert status["indexing"]["by_meaning"] + status["unembedded_chunks"] == 3
        line = f"5 files found, 3 searchable by keyword, {status['indexing']['by_meaning']} by meaning"
        assert line in desk.cli("status").stdout
        desk.command("resume")
        hold.unlink()
        desk.wait_until_idle(5)
        assert desk.call("status")["indexing"] == {"found": 5, "by_keyword": 5, "by_meaning": 5, "share_done": None}

    monkeypatch.setenv("FORCE_COLOR", "1")  # as on a terminal
    monkeypatch.setenv("TERM", "xterm")
    bar = ProgressBar()
    bar.show(status | {"paused": False, "seconds_left": 7200})
    bar.close()
    assert line in (drawn := capsys.readouterr().err) and "about 2 hours left" in drawn


def test_a_large_backlog_is_sampled_for_its_passages(desk, monkeypatch):
    desk.fill({f"inbox/{number}.txt": f"Walrus number {number}." for number in range(12)})
    desk.run_once()
    database = stores_of(desk).database
    database.write("UPDATE files SET state = 'processing', stored = 1")
    monkeypatch.setattr(backlog, "MAX_SAMPLED", 4)
    assert (backlog.waiting_passages(database), backlog.share_to_embed(database)) == (0, 0)  # as when read again
    database.write("DELETE FROM vectors")
    assert (backlog.waiting_passages(database), backlog.share_to_embed(database)) == (12, 1)


@pytest.mark.skipif(sys.platform != "linux" or os.nice(0) >= NICENESS, reason="needs threads with priorities to lose")
@pytest.mark.parametrize("is_long", [False, True])
def test_only_a_long_backlog_lowers_the_priority_of_every_thread_and_worker(desk, tmp_path, is_long):
    held_backlog(desk, hold := tmp_path / "hold", "reader" + " long_backlog" * is_long)
    with desk.daemon() as daemon:
        until(hold.with_suffix(".reached").exists)
        if is_long:
            until(lambda: desk.events("priority_lowered"))
        hold.unlink()
        desk.wait_until_idle(5)
        family = [parent := psutil.Process(daemon.pid), *parent.children(recursive=True)]
        threads = [thread.id for process in family for thread in process.threads()]
        assert len(family) > 1
        assert set(map(niceness, threads)) - {None} == {NICENESS if is_long else os.nice(0)}


def niceness(thread):
    try:
        return os.getpriority(os.PRIO_PROCESS, thread)
    except ProcessLookupError:
        return None

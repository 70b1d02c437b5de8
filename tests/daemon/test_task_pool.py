import threading

import pytest
from desks import until
from dropdesk.daemon.runtime.supervisor import Supervisor
from dropdesk.daemon.runtime.task_pool import TaskPool, Throttled


@pytest.fixture
def pool():
    made = TaskPool(Supervisor(), "test")
    yield made
    made.supervisor.stopping.set()


def test_equal_tasks_run_once_and_the_most_urgent_first(pool):
    done, release = [], threading.Event()
    pool = TaskPool(pool.supervisor, "test", max_threads=1)
    pool.add((release.wait,), priority=9)
    for name, priority in (("old", 1), ("new", 3), ("old", 2)):
        pool.add((done.append, name), priority)
    release.set()
    until(lambda: not len(pool))
    assert done == ["new", "old"]


def test_a_task_that_hangs_holds_up_no_other_and_never_runs_twice_at_once(pool):
    starts, release, other = [], threading.Event(), threading.Event()

    def hang():
        starts.append(1)
        release.wait()

    pool.add((hang,))
    until(lambda: starts)
    pool.add((hang,), priority=1)
    pool.add((other.set,))
    until(other.is_set)
    assert starts == [1] and pool.waiting(hang) == 1
    release.set()
    until(lambda: not pool.has(hang))
    assert starts == [1, 1]


def test_a_waiting_task_is_put_off_only_if_asked(pool):
    done = []
    pool.add((done.append, "kept"), delay=3600)
    pool.add((done.append, "kept"), postpone=False)
    pool.add((done.append, "moved"), delay=3600)
    pool.add((done.append, "moved"))
    assert until(lambda: done) == ["moved"]


def test_throttled_work_rests_between_runs_however_often_it_is_asked_for(pool):
    runs, later = [], threading.Event()

    def work():
        runs.append(1)
        throttled.request()

    throttled = Throttled(pool, work, rest=lambda cost: 3600)
    throttled.request()
    until(lambda: runs)
    pool.add((later.set,), priority=-1, delay=0.01)
    until(lambda: later.is_set() and len(pool) == 1)
    assert runs == [1]

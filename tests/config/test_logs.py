"""Our events and libraries' warnings reach the file as JSON and the console as lines."""

import json
import re
import subprocess
import sys

import pytest
from dropdesk.config import logs


def run(program, folder):
    command = [sys.executable, "-P", "-c", program, folder / "log"]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=60)


def events(folder):
    return [json.loads(line)["event"] for line in (folder / "log").read_text().splitlines()]


PROGRAM = """
import logging, pathlib, sys
from dropdesk.config.logs import configure_logging, finish_console, log
configure_logging(pathlib.Path(sys.argv[1]), "info", owner=True)
log.debug("unseen")
log.info("moved", path="100%s.md", was=b"a")
for say in (log.error, logging.getLogger("library").error):
    try:
        1 / 0
    except ZeroDivisionError:
        say("failed", exc_info=True)
finish_console()
"""


def test_events_reach_the_file_and_the_console(tmp_path):
    done = run(PROGRAM, tmp_path)
    moved, *failures = map(json.loads, (tmp_path / "log").read_text().splitlines())
    assert moved.pop("timestamp") and moved == {"event": "moved", "level": "info", "path": "100%s.md", "was": "b'a'"}
    assert [sorted(each) for each in failures] == [["event", "exception", "level", "timestamp"]] * 2
    assert all(each["level"] == "error" and "Traceback" in each["exception"] for each in failures)
    assert [line.split()[2] for line in done.stderr.splitlines()] == ["moved", "failed", "failed"]


ROTATING = """
import pathlib, sys
from dropdesk.config import logs
logs.ROTATE_BYTES, logs.ROTATED_FILES = 1, 2
file = pathlib.Path(sys.argv[1])
logs.configure_logging(file, "error", owner=True)
for number in range(5):
    logs.log.info("counted", number=number)
file.unlink()
logs.log.info("counted", number=5)
logs.finish_console()
"""


def test_the_file_is_rotated_and_made_again_once_deleted(tmp_path):
    done = run(ROTATING, tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    numbers = {file.name: json.loads(file.read_text())["number"] for file in tmp_path.iterdir()}
    assert numbers == {"log": 5, "log.1": 3, "log.2": 2}


WITHIN_A_WRITE = """
import logging, os, pathlib, sys
from dropdesk.config import logs
logs.configure_logging(pathlib.Path(sys.argv[1]), "error", owner=False)
logs.log.info("first")
fstat = os.fstat
def as_a_finalizer_may(descriptor):
    os.fstat = fstat
    logging.getLogger("asyncio").warning("collected")
    return fstat(descriptor)
os.fstat = as_a_finalizer_may
logs.log.info("last")
"""


def test_an_event_may_be_logged_while_another_is_being_written(tmp_path):
    run(WITHIN_A_WRITE, tmp_path)
    assert events(tmp_path) == ["first", "collected", "last"]


FULL_DISK = """
import logging, pathlib, resource, sys
from dropdesk.config import logs
logs.configure_logging(pathlib.Path(sys.argv[1]), "error", owner=False)
logs.log.info("first")
limits = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (120, limits[1]))
logs.log.info("lost")
resource.setrlimit(resource.RLIMIT_FSIZE, limits)
logging.getLogger("library").warning("%d unfit", "arguments")
"""


def test_a_full_disk_costs_the_event_and_leaves_whole_lines(tmp_path):
    assert run(FULL_DISK, tmp_path).stderr == ""
    assert events(tmp_path) == ["first", "%d unfit"]


FROZEN_TERMINAL = """
import os, pathlib, sys
from dropdesk.config import logs
unread, pipe = os.pipe()
os.dup2(pipe, 2)
logs.MAX_UNPRINTED = 10
logs.configure_logging(pathlib.Path(sys.argv[1]), "info", owner=True)
for number in range(50):
    logs.log.info("long", path="x" * 100_000)
os._exit(0)
"""


def test_a_console_that_no_one_reads_holds_nothing_up(tmp_path):
    run(FROZEN_TERMINAL, tmp_path)
    assert events(tmp_path) == ["long"] * 50


def test_a_program_keeps_its_own_logging_while_the_desks_log_gets_a_copy(tmp_path, caplog):
    with logs.logging_to(tmp_path / "log"):
        logs.log.debug("unseen")
        logs.log.info("marked")
        logs.log.warning("store_rebuilt", path="a.json")
    logs.log.info("afterwards")
    assert events(tmp_path) == ["marked", "store_rebuilt"]
    assert [message.split()[2:] for message in caplog.messages] == [["store_rebuilt", "a.json"]]


def test_a_plain_log_is_rotated_and_its_lines_go_nowhere_else(tmp_path, caplog):
    caplog.set_level("DEBUG")
    with logs.logging_to(tmp_path / "log"):
        for line in ("first", "second", "100%s\nof it"):
            logs.log_line(tmp_path / "phase.log", line, max_bytes=1)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["phase.log", "phase.log.1"] and not caplog.records
    assert re.fullmatch(r"[\d-]{10}T[\d:]{8}Z 100%s of it\n", (tmp_path / "phase.log").read_text())


def test_a_plain_log_that_cannot_be_written_says_so(tmp_path):
    with pytest.raises(IsADirectoryError):
        logs.log_line(tmp_path, "lost", max_bytes=1)

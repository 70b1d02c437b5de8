"""Our events and libraries' warnings reach the file as JSON and the console as lines."""

import json
import subprocess
import sys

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
    done = subprocess.run([sys.executable, "-P", "-c", PROGRAM, tmp_path / "log"], capture_output=True, text=True)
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
    done = subprocess.run([sys.executable, "-P", "-c", ROTATING, tmp_path / "log"], capture_output=True, text=True)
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
    subprocess.run([sys.executable, "-P", "-c", WITHIN_A_WRITE, tmp_path / "log"], check=True, timeout=60)
    events = [json.loads(line)["event"] for line in (tmp_path / "log").read_text().splitlines()]
    assert events == ["first", "collected", "last"]

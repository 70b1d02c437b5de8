"""A real desk in a temporary folder, driven as a user would drive it."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import fork_server
from dropdesk.daemon import Desk

PROGRAM = [sys.executable, "-P", "-m", "dropdesk.daemon.cli"]


def until(condition, seconds=90):
    """Wait until the condition holds, and return its value. The deadline only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.02)
    return value


class DeskDriver:
    def __init__(self, root, language="en", forks=False):
        self.root = Path(root).resolve()
        self.env = {}
        self.prefix = []
        self._forks = forks
        self._processes = []
        self.api = Desk(self.root)
        if language:  # else the folder is left as it is
            self.api.init(language)
            self.api.close()

    def close(self):
        self.api.close()
        for process in self._processes:
            process.kill()
            process.wait()

    def put(self, name, content):
        path = Path(os.path.normpath(self.root / name))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def fill(self, files):
        """Index these files, which are named from the library's folder."""
        for name, content in files.items():
            self.put(f"inbox/library/{name}", content)
        self.run_once()
        return self

    def configure(self, toml):
        self.put("dropdesk.toml", toml)
        self.api.close()

    def sabotage(self, faults=""):
        """Have the processes started from now on meet these faults; see sabotage/sitecustomize.py."""
        self.env |= {"PYTHONPATH": str(Path(__file__).with_name("sabotage")), "SABOTAGE": faults}

    def cli(self, *words, stdin=""):
        # Other variables, such as the locale's, may take effect only when a process starts.
        is_plain = not self.prefix and all(
            name.startswith(("DROPDESK_", "SABOTAGE", "PYTHONPATH")) for name in self.env
        )
        if self._forks and is_plain and words[:2] == ("run", "--once"):
            return fork_server.run(list(map(str, words)), timeout=600, **self._surroundings())
        command = [*self.prefix, *PROGRAM, *map(str, words)]
        return subprocess.run(
            command, input=stdin, capture_output=True, encoding="utf-8", timeout=600, **self._surroundings()
        )

    def envelope(self, *words):
        done = self.cli(*words, "--json")
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    def command(self, *words):
        """The result of a command that must succeed."""
        reply = self.envelope(*words)
        assert reply["ok"], reply
        return reply["result"]

    def run_once(self):
        return self.command("run", "--once")

    def call(self, operation, /, **request):
        """An operation through the Python door, which is much quicker than a command."""
        return self.api.call(operation, **request)

    def hits(self, query, **options):
        return self.call("search", query=query, **options)["hits"]

    def holding(self, query, **options):
        """The names of the files in which a keyword search finds this."""
        hits = self.hits(query, **{"mode": "keyword", "k": 1000, **options})
        return sorted({Path(source).name for hit in hits for source in (hit["metadata"]["source"], *hit["copies"])})

    def files(self):
        return {Path(item["path"]).name: item for item in self.call("files")["items"]}

    def states(self):
        return {name: item["state"] for name, item in self.files().items()}

    def wait_for(self, name, state="processed"):
        until(lambda: self.states().get(name) == state)
        return self.files()[name]

    def wait_until_idle(self, files):
        """Until exactly this many files are tracked, each with its outcome."""

        def idle():
            counts = self.call("status")["counts"]
            return counts["processed"] + counts["failed"] == sum(counts.values()) == files

        until(idle, 300)

    def moves(self, name):
        """The states that a file has gone through."""
        return [event["to"] for event in self.events("transition") if Path(event["path"]).name == name]

    def sql(self, query, parameters=()):
        with closing(sqlite3.connect(self.root / "AppData/dropdesk.db", timeout=60)) as database, database:
            return database.execute(query, parameters).fetchall()

    def events(self, name):
        log = self.root / "AppData/logs/dropdesk.jsonl"
        lines = log.read_bytes().split(b"\n")[:-1] if log.exists() else []
        return [event for event in map(json.loads, lines) if event["event"] == name]

    def start(self, *flags):
        command = [*self.prefix, *PROGRAM, "run", *flags]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self._processes.append(subprocess.Popen(command, start_new_session=True, **quiet, **self._surroundings()))
        return self._processes[-1]

    @contextmanager
    def daemon(self, *flags):
        """A running daemon, which must stop cleanly unless the test has killed it, and log no fault of its own."""
        before = len(self.events("ready"))
        process = self.start(*flags)
        until(lambda: process.poll() is not None or len(self.events("ready")) > before, 600)
        assert process.poll() is None, "the daemon exited at start"
        yield process
        process.terminate()
        assert process.wait(60) in (0, -signal.SIGKILL)
        assert self.events("step_failed") == self.events("store_failed") == self.events("operation_failed") == []

    def _surroundings(self):
        return {"env": {**os.environ, "DROPDESK_DESK": str(self.root), **self.env}, "cwd": self.root.parent}

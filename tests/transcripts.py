"""Run the `console` blocks of a guide as its reader would, and compare what they print with what it shows.

A line that begins with `$ ` is a command, and a line that is only `…` stands for any number of lines.
"""

import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from desks import DeskDriver, until
from web_clients import serving

EXAMPLES = Path(__file__).parent.parent / "examples"
CLONE = "/home/alex/dropdesk"
"""Where the guides' reader has the source."""
ADDRESS = "http://127.0.0.1:8642"
MAX_SCORE_DIFFERENCE = 5
"""In points of a hundred. The models' arithmetic differs between processors."""

_STEP = re.compile(r"(?m)^\$ ((?:.*\\\n)*(?:.*<<'END'.*\n(?:.*\n)*?END|.*))\n((?:(?!\$ ).*\n)*)")
_SCORE = re.compile(r"\b(\d+)%|\b0\.(\d\d)\d*")
_VARYING = {
    r"\b20\d\d-\d\d-\d\d\b|\b\d\d? [A-Z][a-z]+ 20\d\d\b|(?<=applied on )\d\d? \w+": "DATE",
    r"(?<![0-9a-z])(?=[a-f]*\d)[0-9a-f]{8,}\b|(?<=pid )\d+": "ID",
    # A dated example grows old.
    r"freshness (HIGH|MEDIUM|LOW)": "freshness BAND",
    r"(?m)^Note: .* may be outdated\.$": "",
    # Papers that score nearly alike change places, and a paper's id is its first rank.
    r"(?m)^ *\d+ +S\d{3}\b": "PAPER",
    r"\b[SQ]\d{3}\b": "ID",
}


def steps(markdown):
    """Each command, with the output that is shown for it."""
    blocks = re.findall(r"(?s)```console\n(.*?)```", markdown)
    return [step for block in blocks for step in _STEP.findall(block)]


def agree(shown, printed):
    expected, found = _lines(shown), _lines(printed)
    # A long line may be shown as a terminal would wrap it.
    pattern = "".join(r"(?:.*\n)*?" if line == "…" else _pattern(line) + r"\s" for line in expected)
    return bool(re.fullmatch(pattern, "".join(f"{line}\n" for line in found)))


def _lines(text):
    for varying, stand_in in _VARYING.items():
        text = re.sub(varying, stand_in, text)
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    papers = iter(sorted((line for line in lines if line.startswith("PAPER")), key=lambda line: _SCORE.sub("", line)))
    return [next(papers) if line.startswith("PAPER") else line for line in lines]


def _pattern(line):
    pattern, end = "", 0
    for score in _SCORE.finditer(line):
        points = int(score[1] or score[2])
        near = range(max(points - MAX_SCORE_DIFFERENCE, 0), points + MAX_SCORE_DIFFERENCE + 1)
        spellings = (f"{each}%" if score[1] else rf"{each // 100}\.{each % 100:02}\d*" for each in near)
        pattern, end = f"{pattern}{re.escape(line[end : score.start()])}(?:{'|'.join(spellings)})", score.end()
    return pattern + re.escape(line[end:])


class Terminal(ExitStack):
    """It starts in a stand-in for the clone. `dropdesk run` goes to the background, until the `with` block ends."""

    def __init__(self, folder):
        super().__init__()
        self.clone = self.folder = Path(folder).resolve()
        (self.clone / "examples").symlink_to(EXAMPLES)
        self.client = None
        self._env = os.environ | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "COLUMNS": "100",
            "LC_ALL": "C.UTF-8",
            "no_proxy": "127.0.0.1",
            # A command that missed its desk would otherwise reach the tester's own.
            "DROPDESK_DESK": str(self.clone / "desk"),
            "DROPDESK_RESEARCH__OFFLINE": "true",
        }

    def run(self, command):
        """Its standard output, once the daemon has done what the command caused."""
        printed = self._start_daemon() if command == "dropdesk run" else self._in_shell(command)
        if self.client:
            until(self._is_idle, 600)
        return printed

    def _start_daemon(self):
        desk = DeskDriver(self.folder, language=None)
        self.callback(desk.close)
        self.client = self.enter_context(serving(desk))
        return ""

    def _in_shell(self, command):
        assert self.client or ADDRESS not in command, "the guide has started no daemon"
        address = self.client.address if self.client else ADDRESS
        script = f"{command.replace(ADDRESS, address)}\nprintf '\\0%s' \"$PWD\""
        options = {"cwd": self.folder, "env": self._env, "stdin": subprocess.DEVNULL, "timeout": 600}
        done = subprocess.run(["bash", "-ec", script], capture_output=True, encoding="utf-8", **options)
        assert done.returncode == 0, f"$ {command}\n{done.stdout}{done.stderr}"
        printed, _, folder = done.stdout.rpartition("\0")
        self.folder = Path(folder)
        return printed.replace(str(self.clone), CLONE).replace(address, ADDRESS)

    def _is_idle(self):
        status = self.client.desk.call("status")
        waiting = sum(status["counts"][state] for state in ("new", "queued", "processing"))
        return not (waiting or status["unseen_files"] or status["working_on"] or status["outputs_due"])

"""systemd and launchd behind the same few members.

`diagnosis` is what shows why a service does not start. `state()` is running, starting, stopped or failed.
"""

import contextlib
import os
import plistlib
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

from ...config.errors import DropdeskError
from ...config.real_paths import folded, real_path
from . import units

MAX_UNLOAD_SECONDS = 40
"""Twice the agent's ExitTimeOut, after which launchd kills the daemon."""

_SYSTEMD_STATES = {"running": "running", "start": "starting", "failed": "failed", "auto-restart": "failed"}


class Systemd:
    def __init__(self, desk: Path, system: bool) -> None:
        self._desk, self._system = desk, system
        self._scope = [] if system else ["--user"]
        self.name = f"{units.service_name(desk)}.service"
        config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        self.file = (Path("/etc/systemd/system") if system else config / "systemd/user") / self.name
        self.diagnosis = f"`{' '.join(['journalctl', *self._scope, '-u', self.name])}`"
        self.advice = (
            "It starts at boot, as the owner of the desk's folder."
            if system
            else "It runs while you are logged in. To keep it running after that, run `loginctl enable-linger`."
        )

    def text(self) -> str:
        return units.systemd_unit(self._desk, self._system)

    def start(self) -> None:
        self._systemctl("daemon-reload")
        self._systemctl("enable", self.name)
        self._systemctl("restart", self.name)

    def stop(self) -> None:
        self._systemctl("disable", "--now", self.name)

    def set_autostart(self, enabled: bool) -> None:
        self._systemctl("daemon-reload")
        self._systemctl("enable" if enabled else "disable", self.name)

    def is_available(self) -> bool:
        return bool(shutil.which("systemctl"))

    def state(self) -> str:
        shown = self._systemctl("show", "--property=SubState", self.name).strip().removeprefix("SubState=")
        return _SYSTEMD_STATES.get(shown, "stopped")

    def _systemctl(self, *words: str) -> str:
        hint = "Run it with sudo." if self._system else "Log in directly, not by su or sudo. A server needs --system."
        return _run(["systemctl", *self._scope, *words], hint)


class Launchd:
    advice = (
        "It starts when you log in. To read Documents, Desktop, Downloads or an external disk, it needs its own "
        f"permission: give {os.path.realpath(sys.executable)} Full Disk Access in System Settings."
    )

    def __init__(self, desk: Path) -> None:
        self._desk = desk
        agents = Path.home() / "Library/LaunchAgents"
        self.name = _installed_name(agents, desk) or units.service_name(desk)
        self.file = agents / f"{self.name}.plist"
        self.diagnosis = f"~/Library/Logs/{self.name}.log"
        self._domain = f"gui/{os.getuid()}"

    def text(self) -> str:
        return units.launchd_agent(self._desk, self.name)

    def start(self) -> None:
        deadline = time.monotonic() + MAX_UNLOAD_SECONDS
        was_loaded = bool(self._description())
        self.stop()
        while True:
            try:
                self._launchctl("bootstrap", self._domain, str(self.file))
                return
            except DropdeskError:  # launchd may hold on to the label for a moment after the job has gone
                if not was_loaded or time.monotonic() > deadline:
                    raise
                time.sleep(0.5)

    def stop(self) -> None:
        """`bootout` only begins to end a job, and until that is done, `bootstrap` fails with an input/output error."""
        if not self._description():
            return
        hints: tuple[str, ...] = ()
        try:
            self._launchctl("bootout", f"{self._domain}/{self.name}")
        except DropdeskError as error:  # it also fails with "Operation now in progress"
            hints = (str(error),)
        deadline = time.monotonic() + MAX_UNLOAD_SECONDS
        while self._description():
            if time.monotonic() > deadline:
                raise DropdeskError(f"launchd has not stopped {self.name}.", *hints, f"See {self.diagnosis}.")
            time.sleep(0.1)

    def set_autostart(self, enabled: bool) -> None:
        """launchd starts whichever agents lie in that folder at login."""

    def is_available(self) -> bool:
        return True

    def state(self) -> str:
        description = self._description()
        if "state = running" in description:
            return "running"
        return "failed" if re.search(r"last exit code = [1-9]", description) else "stopped"

    def _description(self) -> str:
        try:
            return self._launchctl("print", f"{self._domain}/{self.name}")
        except DropdeskError:  # not loaded
            return ""

    def _launchctl(self, *words: str) -> str:
        return _run(["launchctl", *words], "Run it while you are logged in at the machine.")


Manager = Systemd | Launchd


def manager_for(desk: Path, kind: str | None) -> Manager:
    kind = kind or ("launchd" if sys.platform == "darwin" else "user")
    return Launchd(desk) if kind == "launchd" else Systemd(desk, system=kind == "system")


def _installed_name(agents: Path, desk: Path) -> str | None:
    """An agent keeps its name when the desk's path has come to be spelt otherwise, or a second would be installed."""
    for file in sorted(agents.glob("dropdesk-*.plist")):
        with contextlib.suppress(Exception):  # someone else's file, or a damaged one
            named = plistlib.loads(file.read_bytes())["ProgramArguments"][-1]
            if folded(named) == folded(str(desk)) and real_path(named) == desk:
                return file.stem
    return None


def _run(command: list[str], hint: str) -> str:
    if not shutil.which(command[0]):
        raise DropdeskError(f"This machine has no {command[0]}.", "Have your service manager run `dropdesk run`.")
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise DropdeskError(f"The service manager refused: {done.stderr.strip() or done.returncode}", hint)
    return done.stdout

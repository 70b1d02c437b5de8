"""The units are valid, and the daemon speaks systemd's protocol."""

import os
import plistlib
import shutil
import socket
import subprocess
import sys

import psutil
import pytest
from desks import DeskDriver, until
from dropdesk.config.errors import DropdeskError
from dropdesk.daemon.runtime import estimates
from dropdesk.daemon.service import managers, units

# Stands in for the service manager: it starts what the unit's ExecStart says.
SYSTEMCTL = """#!{python}
import os, pathlib, shlex, subprocess, sys
import psutil

words = [word for word in sys.argv[1:] if not word.startswith("--")]
unit = pathlib.Path(os.environ["XDG_CONFIG_HOME"], "systemd/user", words[-1])
pid_file = unit.with_suffix(".pid")
pid = int(pid_file.read_text()) if pid_file.exists() else None
alive = pid and psutil.pid_exists(pid) and psutil.Process(pid).status() != "zombie"
if words[0] == "restart":
    line = next(line for line in unit.read_text().splitlines() if line.startswith("ExecStart="))
    command = shlex.split(line.partition("=")[2].replace("%%", "%").replace("$$", "$"))
    pid_file.write_text(str(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).pid))
elif words[0] == "disable" and alive:
    psutil.Process(pid).terminate()
elif words[0] == "show":
    print("SubState=running" if alive else "SubState=failed")
"""
# Stands in for launchd, whose job lingers after `bootout`, and whose label stays taken a little longer still.
LAUNCHCTL = """#!/bin/sh
cd "$(dirname "$0")"
case $1 in
bootout) touch ending; echo "Boot-out failed: 36: Operation now in progress" >&2; exit 36 ;;
print) test -e job || exit 113
  if test -e ending && ! test -e stuck; then test -e seen && rm job ending seen || touch seen; fi
  echo "state = running" ;;
bootstrap) if test -e job || rm label 2>/dev/null; then echo "Bootstrap failed: 5: Input/output error" >&2; exit 5; fi
  touch job label ;;
esac
"""


@pytest.fixture
def odd_desk(tmp_path):
    driver = DeskDriver(tmp_path / 'my 100% "desk" $HOME')
    systemctl = driver.put("../bin/systemctl", SYSTEMCTL.format(python=sys.executable))
    systemctl.chmod(0o755)
    driver.env |= {"PATH": f"{systemctl.parent}:{os.environ['PATH']}", "XDG_CONFIG_HOME": str(tmp_path / "config")}
    yield driver
    if pid := driver.call("status")["daemon"]["pid"]:
        psutil.Process(pid).kill()
    driver.close()


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd-analyze is not installed")
@pytest.mark.parametrize("scope", ["--user", "--system"])
def test_systemd_accepts_the_unit(odd_desk, tmp_path, scope):
    unit = odd_desk.put("../dropdesk.service", odd_desk.cli("service", "print", *[scope][: scope != "--user"]).stdout)
    done = subprocess.run(
        ["systemd-analyze", scope, "--recursive-errors=no", "verify", unit],
        env={**os.environ, "XDG_RUNTIME_DIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert f'"--desk" "{tmp_path}/my 100%% \\"desk\\" $$HOME"' in unit.read_text()
    assert ("\nUser=" in unit.read_text()) == (scope == "--system")


def test_the_agent_records_the_interpreter_the_path_and_the_cache(odd_desk):
    odd_desk.env["DROPDESK_CACHE"] = "/models & more"
    agent = plistlib.loads(odd_desk.cli("service", "print", "--launchd").stdout.encode())
    assert agent["ProgramArguments"][0] == sys.executable and agent["ProgramArguments"][-1] == str(odd_desk.root)
    assert (
        agent["EnvironmentVariables"].items()
        >= {"PATH": odd_desk.env["PATH"], "DROPDESK_CACHE": "/models & more"}.items()
    )
    assert agent["KeepAlive"] == {"SuccessfulExit": False} and "ProcessType" not in agent


def test_an_agent_is_started_again_only_once_its_job_has_gone(tmp_path, monkeypatch):
    (tmp_path / "launchctl").write_text(LAUNCHCTL)
    (tmp_path / "launchctl").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    agent = managers.Launchd(tmp_path / "desk")
    agent.start()
    agent.start()
    assert agent.state() == "running" and not (tmp_path / "ending").exists()
    agent.stop()
    assert agent.state() == "stopped"

    for name in ("job", "stuck"):
        (tmp_path / name).touch()
    monkeypatch.setattr(managers, "MAX_UNLOAD_SECONDS", 0)
    with pytest.raises(DropdeskError, match="has not stopped") as refusal:
        agent.start()
    assert "Operation now in progress" in refusal.value.hints[0]


@pytest.mark.skipif(sys.platform != "linux", reason="only here can another process's limit be read")
def test_the_daemon_may_open_more_files_than_macos_allows_at_first(desk):
    desk.prefix = ["sh", "-c", 'ulimit -Sn 256 && exec "$@"', "sh"]
    with desk.daemon() as daemon:
        assert psutil.Process(daemon.pid).rlimit(psutil.RLIMIT_NOFILE)[0] >= 1024


def test_desks_of_one_name_get_services_of_their_own(tmp_path):
    assert units.service_name(tmp_path / "a/desk") != units.service_name(tmp_path / "b/desk")


@pytest.mark.skipif(sys.platform != "linux", reason="the default service is a launchd agent here")
def test_install_waits_for_ready_and_uninstall_leaves_the_desk(odd_desk):
    installed = odd_desk.command("service", "install")
    assert odd_desk.call("status")["daemon"]["ready"] and "enable-linger" in installed["advice"]
    assert odd_desk.command("service", "status").items() >= {"state": "running", "pid": installed["pid"]}.items()
    assert odd_desk.command("service", "uninstall")["removed"] and not os.path.exists(installed["file"])
    until(lambda: not odd_desk.call("status")["daemon"]["running"])

    odd_desk.configure('[model]\nembedding = "/no/such/model"\n')
    reply = odd_desk.envelope("service", "install")
    assert "did not get ready" in reply["error"] and "journalctl" in reply["hints"][0]


def test_the_daemon_reports_ready_pings_and_reports_its_stop(desk, tmp_path_factory):
    address = str(tmp_path_factory.mktemp("n") / "s")
    desk.env |= {"NOTIFY_SOCKET": address, "WATCHDOG_USEC": "900000"}
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(address)
        manager.settimeout(300)
        daemon = desk.start()
        assert [manager.recv(99) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
        daemon.terminate()
        until(lambda: manager.recv(99) == b"STOPPING=1")
    assert daemon.wait(60) == 0


def test_pings_end_when_a_working_thread_is_stuck(desk, tmp_path_factory):
    address = str(tmp_path_factory.mktemp("n") / "s")
    desk.env |= {"NOTIFY_SOCKET": address, "WATCHDOG_USEC": "300000"}
    desk.sabotage("stuck")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(address)
        manager.setblocking(False)

        def pinged():
            try:
                return manager.recv(99)
            except BlockingIOError:
                return None

        with desk.daemon():
            until(lambda: pinged() is None and desk.events("threads_stuck"))
            until(lambda: pinged() is None)
            seen = len(desk.events("threads_stuck"))
            until(lambda: len(desk.events("threads_stuck")) > seen + 2)
            assert pinged() is None and "reading-0" in desk.events("threads_stuck")[-1]["threads"]


def test_time_asleep_counts_towards_no_limit():
    stopwatch = estimates.Stopwatch(iter([0, 1, 2, 30_000, 30_001]).__next__)
    assert [stopwatch.read() for _ in range(4)] == [1, 2, 4, 5]

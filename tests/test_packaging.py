"""What is installed is all of the program and nothing else, and only where it can run."""

import platform
import runpy
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

PROJECT = Path(__file__).parent.parent
PACKAGES = ("daemon", "handlers", "state", "config", "systemd")
BESIDE = {"CHANGELOG.md", "LICENSE", "MANIFEST.in", "README.md", "pyproject.toml", "setup.py"}


def test_the_wheel_and_the_source_archive_hold_every_file_of_the_program_and_no_other(tmp_path):
    for name in PACKAGES:
        shutil.copytree(PROJECT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    expected = {str(file.relative_to(tmp_path)) for file in tmp_path.rglob("*") if file.is_file()}
    for name in BESIDE:
        shutil.copy(PROJECT / name, tmp_path)
    for stray in ("state/__pycache__/stores.cpython-311.pyc", "daemon/.DS_Store", "tests/test_a.py", "desk/inbox/a.md"):
        (tmp_path / stray).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / stray).touch()

    code = "from setuptools import build_meta as backend; backend.build_sdist('dist'); backend.build_wheel('dist')"
    done = subprocess.run([sys.executable, "-P", "-c", code], cwd=tmp_path, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    assert {"daemon/web/page/index.html", "systemd/agent.plist.template"} < expected
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == {f"dropdesk/{n}" for n in expected}
    with tarfile.open(next(tmp_path.glob("dist/*.tar.gz"))) as archive:
        held = {each.name.partition("/")[2] for each in archive if each.isfile() and ".egg-info/" not in each.name}
    assert held == expected | BESIDE | {"PKG-INFO", "setup.cfg"}


@pytest.mark.parametrize(
    ("system", "machine", "release", "python", "objection"),
    [
        ("Linux", "x86_64", "2.28", "3.11.0", None),
        ("Linux", "aarch64", "2.41", "3.14.2+", None),
        ("Darwin", "arm64", "14.0", "3.13.1", None),
        ("Darwin", "arm64", "13.6", "3.13.1", "This macOS is older"),
        ("Darwin", "x86_64", "15.1", "3.13.1", "Intel Macs"),
        ("Linux", "armv7l", "2.36", "3.11.2", "another processor"),
        ("Linux", "x86_64", "2.9", "3.11.2", "C library"),
        ("Linux", "x86_64", "", "3.12.0", "C library"),
        ("Windows", "AMD64", "", "3.12.0", "WSL"),
        ("Linux", "x86_64", "2.36", "3.15.0rc1", "another Python"),
    ],
)
def test_another_platform_is_told_which_are_supported(monkeypatch, system, machine, release, python, objection):
    told = {"system": system, "machine": machine, "python_version": python}
    for name, value in (told | {"mac_ver": (release,), "libc_ver": (release and "glibc", release)}).items():
        monkeypatch.setattr(platform, name, lambda value=value: value)
    if objection:
        with pytest.raises(SystemExit, match=f"^dropdesk needs Python 3.11 to 3.14, .*{objection}"):
            runpy.run_path(str(PROJECT / "setup.py"))
    else:
        assert runpy.run_path(str(PROJECT / "setup.py"))["objection"]() == ""

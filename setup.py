"""Refuse a platform for which the dependencies have no wheels, before a compiler does. pyproject.toml has the rest."""

import platform
import re
import sys

SUPPORTED = (
    "dropdesk needs Python 3.11 to 3.14, on Linux (x86-64 or 64-bit Arm, with glibc 2.28 or newer) "
    "or on macOS 14 or newer (Apple silicon)."
)


def objection() -> str:
    """What is wrong with this platform, and what to do about it. Empty if nothing is."""
    system, machine = platform.system(), platform.machine()
    if system == "Darwin" and machine != "arm64":
        return "This Python is for Intel Macs. On Apple silicon, use one that does not run under Rosetta."
    if system == "Darwin" and _numbers(platform.mac_ver()[0]) < (14,):
        return "This macOS is older."
    if system == "Linux" and (machine not in ("x86_64", "aarch64") or sys.maxsize < 2**32):
        return "This Python is for another processor, or for 32 bits."
    if system == "Linux" and (platform.libc_ver()[0] != "glibc" or _numbers(platform.libc_ver()[1]) < (2, 28)):
        return "This Linux has an older or another C library. A container of Debian would do."
    if system not in ("Darwin", "Linux"):
        return "On Windows, install it under WSL." if system == "Windows" else "This is another system."
    if not (3, 11) <= _numbers(platform.python_version())[:2] <= (3, 14):
        return "Name another Python: --python 3.14 with uv or pipx, or PYTHON=python3.14 with make."
    return ""


def _numbers(version: str) -> "tuple[int, ...]":  # quoted, so that an old Python gets as far as the message
    return tuple(map(int, re.findall(r"\d+", version)))


if objection():
    sys.exit(SUPPORTED + " " + objection())

if __name__ == "__main__":
    import setuptools

    setuptools.setup()

"""Tesseract: whether it is there, which languages it has, and running it on one picture.

Every scan of the folders asks for `stamp`, so this module imports nothing heavy.
"""

import os
import re
import shutil
import subprocess
import sys
from functools import lru_cache
from typing import NamedTuple

from .source import ReadOptions

# A service is started with a bare PATH, which lacks the folders of Homebrew and MacPorts.
_OTHER_FOLDERS = "/opt/homebrew/bin:/usr/local/bin:/opt/local/bin"

_LANGUAGE_CODES = {
    "ar": "ara", "bg": "bul", "ca": "cat", "cs": "ces", "da": "dan", "de": "deu", "el": "ell", "en": "eng",
    "es": "spa", "et": "est", "fi": "fin", "fr": "fra", "he": "heb", "hi": "hin", "hr": "hrv", "hu": "hun",
    "id": "ind", "it": "ita", "ja": "jpn", "ko": "kor", "lt": "lit", "lv": "lav", "nb": "nor", "nl": "nld",
    "no": "nor", "pl": "pol", "pt": "por", "ro": "ron", "ru": "rus", "sk": "slk", "sl": "slv", "sr": "srp",
    "sv": "swe", "th": "tha", "tr": "tur", "uk": "ukr", "vi": "vie", "zh": "chi_sim",
}  # fmt: skip


class Tesseract(NamedTuple):
    program: str
    version: str
    languages: frozenset[str]


def available() -> bool:
    return _find() is not None


def install_command() -> str:
    if sys.platform == "darwin":
        return "brew install tesseract tesseract-lang"
    if shutil.which("dnf"):
        return "sudo dnf install tesseract tesseract-langpack-deu"
    if shutil.which("pacman"):
        return "sudo pacman -S tesseract tesseract-data-eng tesseract-data-deu"
    return "sudo apt install tesseract-ocr tesseract-ocr-deu"


def stamp(options: ReadOptions) -> str:
    """Changes whenever OCR could read the same picture differently."""
    if not options.reading.ocr:
        return "off"
    found = _find()
    return f"{found.version} {'+'.join(languages(options))}" if found else "absent"


def languages(options: ReadOptions) -> list[str]:
    """The wanted languages that are installed, the most likely first."""
    found = _find()
    if found is None:
        return []
    wanted = options.reading.ocr_languages or [_LANGUAGE_CODES.get(options.language, "eng"), "eng", "deu"]
    return [name for name in dict.fromkeys(wanted) if name in found.languages]


def _find() -> Tesseract | None:
    program = shutil.which("tesseract") or (
        shutil.which("tesseract", path=_OTHER_FOLDERS) if sys.platform == "darwin" else None
    )
    if program is None:
        return None
    try:
        version, folder = _ask(program, os.stat(program).st_mtime_ns, os.environ.get("TESSDATA_PREFIX"))
    except (OSError, subprocess.SubprocessError):
        return None
    try:
        names = [name.removesuffix(".traineddata") for name in os.listdir(folder) if name.endswith(".traineddata")]
    except OSError:
        names = []
    return Tesseract(program, version, frozenset(names))


@lru_cache(maxsize=4)
def _ask(program: str, _changed: int, _prefix: str | None) -> tuple[str, str]:
    """The version and the folder of language files. Listing that folder later needs no new process."""

    def output(flag: str) -> str:
        done = subprocess.run([program, flag], capture_output=True, timeout=30, stdin=subprocess.DEVNULL)
        return os.fsdecode(done.stdout + done.stderr)

    version = re.search(r"tesseract v?(\S+)", output("--version"))
    folder = re.search(r'"(.+)"', output("--list-langs"))
    return version[1] if version else "unknown", folder[1] if folder else ""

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

from ...core.source import ReadOptions

MAX_SIDE = 30_000
"""Of a picture, in pixels. Tesseract takes no more than 32,767."""

# A service is started with a bare PATH, which lacks the folders of Homebrew and MacPorts.
_OTHER_FOLDERS = "/opt/homebrew/bin:/usr/local/bin:/opt/local/bin" if sys.platform == "darwin" else ""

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


class Obstacle(NamedTuple):
    cause: str
    advice: str


class Failed(Exception):
    """Tesseract could not read one picture. The message says why."""


TOO_SLOW = "it took longer than limits.seconds_per_file allows"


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


def seconds_a_page(options: ReadOptions) -> float:
    """Short of the worker's own limit, so that a hopeless page costs only itself."""
    return 0.8 * options.limits.seconds_per_file


def obstacle(options: ReadOptions) -> Obstacle | None:
    """Why OCR cannot be used, if it cannot."""
    if not options.reading.ocr:
        return Obstacle("OCR is turned off", "Turn on `reading.ocr` in dropdesk.toml.")
    if not available():
        advice = f"Install it with `{install_command()}`; the file is then read again."
        return Obstacle("Tesseract, the OCR program, is not installed", advice)
    if not languages(options):
        wanted = ", ".join(options.reading.ocr_languages) or "English or German"
        advice = "Install the language (on Debian, tesseract-ocr-<language>), or change reading.ocr_languages."
        return Obstacle(f"Tesseract has no data for {wanted}", advice)
    return None


def run(picture: bytes, dpi: float, languages: list[str], seconds: float) -> bytes:
    """The hOCR of an image that we encoded ourselves: Tesseract takes what is no image for a list of files to read."""
    found = _find()
    if found is None:
        raise Failed("Tesseract is no longer installed")
    command = [found.program, "stdin", "stdout", "-l", "+".join(languages), "-c", "tessedit_create_hocr=1"]
    if dpi >= 70:
        command += ["--dpi", str(round(min(dpi, 2400)))]
    # Its threads gain little, and fight with the other workers for the cores.
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    try:
        done = subprocess.run(command, input=picture, capture_output=True, timeout=seconds, env=environment)
    except subprocess.TimeoutExpired:
        raise Failed(TOO_SLOW) from None
    if done.returncode:
        raise Failed(f"Tesseract ended with status {done.returncode}")
    return done.stdout


def _find() -> Tesseract | None:
    program = shutil.which("tesseract") or shutil.which("tesseract", path=_OTHER_FOLDERS)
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

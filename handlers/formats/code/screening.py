"""Which source files, data files and logs nobody would look for. A watched folder or an archive may hold thousands.

Routes ask this at every scan, so it imports nothing heavy, and the verdicts on content are kept.
"""

import os
import re
import stat
from functools import lru_cache

from ...core.source import is_placeholder
from ...text.decoding import peek
from .secrets import is_named_as_secret

MAX_MB = 1
MAX_LINE_LENGTH = 5000
HEAD_BYTES = 2**14

GENERATED = "generated code or data"
OWN = "written by dropdesk"
_FOLDERS = re.compile(
    r"(?:^|/)(?:build|_build|dist|target|out|obj|_site|coverage|htmlcov|deriveddata|generated|caches?|vendor"
    r"|third[_-]?party|bower_components|pods|dist-packages|pkg/mod|[^/]+\.(?:app|egg-info|xcodeproj|xcassets))/"
    # Where programs keep their own files in a home folder, and what a browser saves beside a page.
    r"|^snap/|(?:^|/)library/(?:(?:group )?containers|preferences|logs|developer)/"
    r"|(?:^|/)(?:appdata|application support)/|(?:_files|-dateien)/.*\.(?:js|css)\Z"
)
_SECRET_FOLDERS = re.compile(r"(?:^|/)\.?(?:secrets?|credentials|keys|keystore|tokens|passwords)/")
_NAMES = re.compile(
    r"[.-]lock\.\w+\Z|shrinkwrap|[.-](?:min|bundle|chunk|generated|designer|g|pb)\.\w+\Z|_pb2(?:_grpc)?\.pyi?\Z"
    r"|\A(?:compile_commands|project\.assets|tokenizer|vocab)\.json\Z|\.(?:jpe?g|png|heic|mp4|mov)\.(?:.*\.)?json\Z"
)
_OWN_NAMES = re.compile(r"dropdesk(?:\.toml|\.jsonl|.*\.log)|dispatcher_doc_db\.json")
# In the form of the log file, and in that of the terminal, which a user may send to any file.
_OWN_LOG = re.compile(r'"event": "ready"|"event": "transition"|(?:→ \w+ .* correlation_id=|^[\d: -]{19} ready\b)', re.M)
_SAYS_GENERATED = re.compile(
    r"(?im)^\W*(?:@generated|(?:this (?:file|code) (?:is|was|has been) |code )?(?:auto-?|automatically )generated\b"
    r"|.{0,80}generated.{0,120}do not (?:edit|modify))"
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")


def by_name(path: str, is_data: bool) -> str | None:
    """Why the file with this relative path is passed over, if it is."""
    lower = path.lower()
    name = lower.rpartition("/")[2]
    if is_named_as_secret(path.rpartition("/")[2], is_data) or (is_data and _SECRET_FOLDERS.search(lower)):
        return "named like a file of passwords or keys"
    if _OWN_NAMES.fullmatch(name):
        return OWN
    return GENERATED if _FOLDERS.search(lower) or _NAMES.search(name) else None


def by_content(head: bytes, size: int) -> str | None:
    """Likewise, by its first `HEAD_BYTES`."""
    if size > MAX_MB * 2**20:
        return f"code, data or a log of more than {MAX_MB} MB"
    text = peek(head).rstrip("\x00")
    if not text.strip() or len(_CONTROL.findall(text)) > len(text) / 50:
        return "code, data or a log that is empty or binary"
    if _OWN_LOG.search(text):
        return OWN
    is_minified = max(map(len, text.splitlines())) > MAX_LINE_LENGTH
    return GENERATED if is_minified or _SAYS_GENERATED.search(text[:1000]) else None


def on_disk(path: str) -> str | None:
    """`by_content` for a file. One that cannot be opened is not passed over, so that its fault is reported."""
    try:
        status = os.stat(path)
        if status.st_size > MAX_MB * 2**20:
            return by_content(b"", status.st_size)
        if is_placeholder(status) or not stat.S_ISREG(status.st_mode):  # opening it would download it, or wait for ever
            return None
        return _verdict(path, status.st_size, status.st_ctime_ns)
    except OSError:
        return None


@lru_cache(maxsize=65536)
def _verdict(path: str, size: int, _changed: int) -> str | None:
    with open(path, "rb") as file:
        return by_content(file.read(HEAD_BYTES), size)

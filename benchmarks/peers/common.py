"""What the parts share: the row of the table, the corpus of text, and desks that are filled without the wait."""

import gzip
import hashlib
import sqlite3
import statistics
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

DOCUMENTATION = {
    "linux-doc-6.1": "/usr/share/doc/linux-doc-6.1/html/_sources",
    "python3.11-doc": "/usr/share/doc/python3.11/html/_sources",
}


class Row(NamedTuple):
    work: str
    ours: str
    beside: str
    result: str
    aim: str
    met: bool


def within(work, ours, peer, theirs, most):
    """A row for two times, of which ours may be at most so many times the peer's."""
    ratio = ours / theirs
    return Row(
        work,
        duration(ours),
        f"{peer}: {duration(theirs)}",
        f"{ratio:.2f} times as long",
        f"at most {most}",
        ratio <= most,
    )


def faster(work, ours, peer, theirs, least):
    ratio = theirs / ours
    return Row(
        work,
        duration(ours),
        f"{peer}: {duration(theirs)}",
        f"{ratio:.1f} times as fast",
        f"at least {least}",
        ratio >= least,
    )


def duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def timed(step):
    start = time.perf_counter()
    step()
    return time.perf_counter() - start


def median_time(step, repeats):
    return statistics.median(timed(step) for _ in range(repeats))


def run(*command):
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def text_corpus(scale=1):
    """The names and contents of the text files in Debian's documentation of Linux and Python."""
    files = {}
    for package, folder in DOCUMENTATION.items():
        if not Path(folder).is_dir():
            sys.exit(f"This part needs Debian's {package}.")
        for file in sorted(Path(folder).rglob("*.txt*")):
            name = f"{package}/{file.relative_to(folder)}".removesuffix(".gz")
            files[name] = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
    return dict(list(files.items())[:: round(1 / scale)])


def track_notes(desk, count):
    """Put one-line notes on a desk as though it had handled them: copies of the rows of one that it did."""
    text = "The walrus ledger is kept in the cellar."
    desk.put("inbox/library/first.md", text)
    desk.run_once()
    with closing(sqlite3.connect(desk.root / "AppData/dropdesk.db")) as database, database:
        database.row_factory = sqlite3.Row
        file, document = (dict(database.execute(f"SELECT * FROM {t}").fetchone()) for t in ("files", "documents"))
        for number in range(count - 1):
            name, content = f"inbox/library/p{number % 20}/f{number // 2000}/note-{number}.md", f"{text} {number}"
            status, digest = desk.put(name, content).stat(), hashlib.sha256(content.encode()).hexdigest()
            own = {"id": None, "project": f"p{number % 20}"}
            times = {"size": status.st_size, "mtime_ns": status.st_mtime_ns, "ctime_ns": status.st_ctime_ns}
            file_id = _insert(database, "files", file | own | times | {"path": name.encode(), "content_sha256": digest})
            _insert(database, "documents", document | own | {"file_id": file_id, "source_path": name})
    desk.run_once()


def _insert(database, table, row):
    statement = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    return database.execute(statement, list(row.values())).lastrowid

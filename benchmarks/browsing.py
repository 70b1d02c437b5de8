"""The CPU time of a page of the library. The rows are written straight into the database, so no file is read."""

import random
import sqlite3
import tempfile
import time
from contextlib import closing

from dropdesk.daemon import Desk

FILES = 100_000
REQUESTS = [
    *({}, {"offset": FILES - 50}, {"project": "p3"}, {"project": "p3", "folder": "f7"}),
    *({"order": "newest"}, {"order": "title"}, {"name": "note 0.12"}, {"type": "markdown", "after": "2020"}),
]


def fill(desk: Desk) -> None:
    chance = random.Random(1)
    paths = (f"inbox/library/p{n % 20}/f{chance.randrange(40)}/note {chance.random()}.md" for n in range(FILES))
    rows = [(number, path, path.split("/")[2]) for number, path in enumerate(paths, 1)]
    for project in {row[2] for row in rows}:
        (desk.path / "inbox/library" / project).mkdir()
    with closing(sqlite3.connect(desk.path / "AppData/dropdesk.db")) as database, database:
        database.executemany(
            "INSERT INTO files (id, path, project, root_id, handler, state, content_sha256, size, mtime_ns, ctime_ns, "
            "stamp) VALUES (?, CAST(? AS BLOB), ?, 1, 'library', 'processed', hex(randomblob(32)), 10, 0, 0, "
            "hex(randomblob(80)))",
            rows,
        )
        database.executemany(
            "INSERT INTO documents (file_id, source_path, project, source_type, title, language, source_date, tags, "
            "content_hash, indexed_at, updated_at) VALUES (?, ?, ?, 'markdown', hex(randomblob(12)), 'en', "
            "date(1500000000 + abs(random()) % 200000000, 'unixepoch'), '[]', hex(randomblob(32)), '', '')",
            rows,
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, closing(Desk(folder)) as desk:
        desk.init("en")
        fill(desk)
        desk.call("library")  # for the imports
        for request in REQUESTS:
            started = time.process_time()
            total = desk.call("library", **request)["total"]
            print(f"{time.process_time() - started:5.2f} s  {total:>7,} files  {request}")


if __name__ == "__main__":
    main()

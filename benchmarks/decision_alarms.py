"""How many decisions are found in documents that record none? Reads and extracts only, with no model.

Usage: python benchmarks/decision_alarms.py FOLDER...
"""

import sys
import time
from pathlib import Path

from dropdesk.config.escaping import one_line
from dropdesk.config.settings import Settings
from dropdesk.handlers.core.errors import FileFault
from dropdesk.handlers.core.source import ReadOptions
from dropdesk.handlers.formats.readers import read_whole
from dropdesk.handlers.library.decisions.extractor import find_decisions

ENDINGS = {".pdf", ".html", ".txt", ".md", ".rst", ".docx", ".eml"}


def main(folders):
    options = ReadOptions.of(Settings())
    documents = alarms = reading = extracting = 0
    for path in sorted(path for folder in folders for path in Path(folder).rglob("*") if path.suffix in ENDINGS):
        started = time.process_time()
        try:
            document = read_whole(path, options)
        except FileFault:
            continue
        was_read = time.process_time()
        decisions = find_decisions(document).decisions
        reading, extracting = reading + was_read - started, extracting + time.process_time() - was_read
        documents, alarms = documents + 1, alarms + len(decisions)
        for found in decisions:
            print(f"{path.name}: {one_line(found.statement)[:100]}")
    if not documents:
        sys.exit(__doc__)
    print(f"{alarms} decisions in {documents:,} documents")
    print(f"Extracting took {extracting / reading:.2f} times as long as reading")


if __name__ == "__main__":
    main(sys.argv[1:])

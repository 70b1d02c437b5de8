"""How well the evidence table is filled for the PDFs in a folder: `python benchmarks/evidence_table.py FOLDER`.

Each line of its `labels.jsonl` is a cell: {"file": "a.pdf", "column": "Country", "answers": ["in Malawi"]}. A quote is
right if it holds one of the answers. Without any, the cell must stay empty, and with `"optional": true` it may.
"""

import json
import shutil
import sys
import tempfile
import time
from pathlib import Path

from dropdesk.config.paths import DeskPaths
from dropdesk.config.settings import Settings
from dropdesk.handlers.research.evidence_table.table import table_rows
from dropdesk.handlers.research.pipeline.building import advance
from dropdesk.handlers.research.runs.run import Run
from dropdesk.handlers.research.screening.marks import mark
from dropdesk.handlers.research.setup.editing import change_config
from dropdesk.state.stores import Stores
from quality import read_rows


def filled_table(folder, heads, root):
    """The quote of each cell by its file and column, and the CPU seconds that the table took."""
    (root / "AppData").mkdir()
    stores = Stores(DeskPaths.of(root, "AppData"), Settings(research={"offline": True}), owner=True)
    run = Run(stores, "table")
    shutil.copytree(folder, run.path / "downloads", ignore=lambda _, names: [n for n in names if n[-4:] != ".pdf"])
    run.write("config/run_config.json", json.dumps({"research_question": "What do these studies report?"}).encode())
    advance(run)
    mark(run, {paper.source_id: {"decision": "in"} for paper in run.ranked()})
    advance(Run(stores, run.name))
    change_config(run, {"evidence_table.columns": heads})
    started = time.process_time()
    advance(Run(stores, run.name))
    seconds, rows = time.process_time() - started, table_rows(run, heads)
    stores.close()
    cells = ((row.filename, head, cell) for row in rows for head, cell in zip(heads, row.cells, strict=True))
    return {(name, head): cell.quote and cell.quote.text for name, head, cell in cells}, seconds


def main(folder):
    labels = read_rows(folder / "labels.jsonl")
    with tempfile.TemporaryDirectory() as scratch:
        quotes, seconds = filled_table(folder, list(dict.fromkeys(one["column"] for one in labels)), Path(scratch))
    filled = right = answerable = answered = 0
    for label in labels:
        quote = quotes[label["file"], label["column"]]
        is_right = bool(quote) and any(answer.casefold() in quote.casefold() for answer in label["answers"])
        is_answerable = bool(label["answers"]) and not label.get("optional")
        filled, right = filled + bool(quote), right + is_right
        answerable, answered = answerable + is_answerable, answered + (is_answerable and is_right)
        if quote or is_answerable:
            print(
                "right " if is_right else "WRONG " if quote else "missed", label["file"], label["column"], quote or ""
            )
    print(f"Of {len(labels)} cells, {filled} are filled, and {right} of those are right.")
    print(f"Of {answerable} that can be answered, {answered} are. CPU seconds a cell: {seconds / len(labels):.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

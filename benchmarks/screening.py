"""Rank and screen labelled reviews (see reviews.py), beside ASReview's default model.

Usage: python benchmarks/screening.py FOLDER... [--seeds 5] [--asreview PYTHON] [--desk DIR]

The area under the ROC curve is that of `rank` before any mark. WSS@95 is the share of the records that is still unread
when 95% of the relevant ones are found, less 0.05. For it, each seed draws one relevant and one irrelevant record.
Both sides start from those, read the best record next, and learn after every one.

Both have the titles and abstracts. dropdesk also has the question, or the question and the keywords. ASReview has no
place for a question, so a second row gives it the question and the keywords as one more relevant record, which does not
count as read. ASReview is no dependency: install it in an environment of its own, and name that one's interpreter.
"""

import importlib.util
import json
import math
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from statistics import mean

from dropdesk.state.stores import Stores
from reviews import Record, best_first, configs_of, number_of, offline_desk, parser_for, ranked_run, records_of

RECALL = 0.95
Row = tuple[str, list[float]]


def area(labels: Sequence[bool]) -> float:
    wins = sum(found for label, found in zip(labels, accumulate(labels), strict=True) if not label)
    return wins / sum(labels) / labels.count(False)


def enough_of(records: Sequence[Record]) -> int:
    return math.ceil(RECALL * sum(record.is_relevant for record in records))


def work_saved(labels: Iterable[bool], records: Sequence[Record]) -> float:
    enough = enough_of(records)
    return RECALL - next(read for read, found in enumerate(accumulate(labels), 1) if found >= enough) / len(records)


def starts_of(records: Sequence[Record], seeds: int) -> list[list[int]]:
    kinds = [[number for number, one in enumerate(records) if one.is_relevant == kind] for kind in (True, False)]
    return [list(map(random.Random(seed).choice, kinds)) for seed in range(seeds)]


def dropdesk_rows(stores: Stores, folder: Path, records: list[Record], starts: list[list[int]]) -> Iterator[Row]:
    for name, config in configs_of(folder).items():
        run = ranked_run(stores, f"{folder.name} {name}", records, config)
        yield f"area, {name}", [area([records[number_of(paper)].is_relevant for paper in run.ranked()])]
        yield f"WSS@95, dropdesk, {name}", [work_saved(best_first(run, records, start), records) for start in starts]


def asreview_rows(python: str, folder: Path, records: list[Record], starts: list[list[int]]) -> Iterator[Row]:
    question = json.loads((folder / "question.json").read_bytes())
    keywords = ", ".join(word for group in question["keywords"] for word in group)
    for told, more in (("", []), (", with question", [Record(question["research_question"], keywords, True)])):
        added = [len(records)] * len(more)
        task = {"records": records + more, "starts": [added + start for start in starts]}
        task["enough"] = enough_of(records) + len(more)
        command = [os.path.abspath(shutil.which(python) or python), Path(__file__).with_name("screening_asreview.py")]
        with tempfile.TemporaryDirectory() as scratch:  # it leaves a cache where it runs
            reply = json.loads(subprocess.check_output(command, input=json.dumps(task).encode(), cwd=scratch))
        orders = ([records[number].is_relevant for number in order[len(more) :]] for order in reply["orders"])
        yield f"WSS@95, {reply['name']}{told}", [work_saved(order, records) for order in orders]


def show(name: str, values: list[float]) -> None:
    spread = f"  ({min(values):.3f} to {max(values):.3f})" * (len(values) > 1)
    print(f"  {name:<48} {mean(values):.3f}{spread}", flush=True)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--seeds", type=int, default=5, help="0 for the areas alone")
    parser.add_argument("--asreview", default=importlib.util.find_spec("asreview") and sys.executable, metavar="PYTHON")
    options, means = parser.parse_args(), defaultdict(list)
    if not options.asreview:
        print("ASReview is left out. Name an interpreter that has it with --asreview.")
    with offline_desk(options.desk) as stores:
        for folder in options.folders:
            records = records_of(folder)
            starts = starts_of(records, options.seeds)
            rows = list(dropdesk_rows(stores, folder, records, starts))
            rows += asreview_rows(options.asreview, folder, records, starts) if options.asreview and starts else []
            for name, values in rows:
                if values:
                    show(name, values)
                    means[name].append(mean(values))
    print("All reviews")
    for name, values in means.items():
        show(name, values)


if __name__ == "__main__":
    main()

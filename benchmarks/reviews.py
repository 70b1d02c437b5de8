"""Labelled reviews as runs on a desk, for screening.py and stopping.py.

A review is a folder with a `records.csv` (title, abstract, label) and a `question.json` (research_question, keywords as
lists of synonyms).
"""

import argparse
import csv
import json
import random
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from dropdesk.config.paths import DeskPaths
from dropdesk.config.settings import Settings
from dropdesk.handlers.research.common.models import RankedPaper
from dropdesk.handlers.research.pipeline.building import advance
from dropdesk.handlers.research.ranking.next_papers import ScreeningOrder
from dropdesk.handlers.research.runs.run import Run
from dropdesk.state.stores import Stores


class Record(NamedTuple):
    title: str
    abstract: str
    is_relevant: bool


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--desk", type=Path, help="keeps the vectors for next time")
    return parser


@contextmanager
def offline_desk(root: Path | None) -> Iterator[Stores]:
    with tempfile.TemporaryDirectory() as scratch:
        root = root or Path(scratch)
        (root / "AppData").mkdir(parents=True, exist_ok=True)
        settings = Settings.model_validate({"research": {"offline": True}})
        with closing(Stores(DeskPaths.of(root, "AppData"), settings, owner=True)) as stores:
            yield stores


def records_of(folder: Path) -> list[Record]:
    """Shuffled, since a file may have the relevant ones first. Phase 2 sets those without a title aside."""
    with (folder / "records.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["title"]]
    records = [Record(row["title"], row["abstract"], row["label"] == "1") for row in rows]
    print(f"{folder.name}: {len(records):,} records, {sum(one.is_relevant for one in records)} relevant", flush=True)
    return random.Random(1).sample(records, len(records))


def configs_of(folder: Path) -> dict[str, dict[str, object]]:
    question = json.loads((folder / "question.json").read_bytes())
    return {
        name: {"research_question": question["research_question"], "search_parameters": {"concept_groups": groups}}
        for name, groups in (("keywords", question["keywords"]), ("bare question", []))
    }


def ranked_run(stores: Stores, name: str, records: Sequence[Record], config: dict[str, object]) -> Run:
    candidates = [
        {"doi": f"10.5555/{number}", "title": record.title, "abstract": record.abstract}
        for number, record in enumerate(records)
    ]
    run = Run(stores, name)
    run.path.mkdir(parents=True, exist_ok=True)
    run.write("metadata/candidates.json", json.dumps({"candidates": candidates}).encode())
    run.write("config/run_config.json", json.dumps(config | {"dropdesk": {"phases": [3]}}).encode())
    advance(run)
    return run


def number_of(paper: RankedPaper) -> int:
    return int((paper.doi or "").partition("/")[2])


def best_first(run: Run, records: Sequence[Record], start: Sequence[int] = ()) -> Iterator[bool]:
    """Whether each paper is relevant, in the order in which the page offers them after the records of `start`."""
    papers = {number_of(paper): paper for paper in run.ranked()}
    order, decided, given = ScreeningOrder(run, list(papers.values())), {}, [papers[number] for number in start]
    while best := given or order.best(decided, 1):
        paper = best.pop(0)
        is_relevant = records[number_of(paper)].is_relevant
        decided[paper.source_id] = "in" if is_relevant else "out"
        yield is_relevant

"""Screen labelled reviews until the stopping rule is met, and see whether the recall that it states holds.

Usage: python benchmarks/stopping.py FOLDER... [--trials 5] [--shuffles 200] [--desk DIR]

Each folder has a `records.csv` (title, abstract, label) and a `question.json` (research_question, keywords as lists of
synonyms). A trial reads the best paper next, as the page does, with the keywords or from the bare question. The first
trial of each kind has all records, and the others a random 80%. Random order is the hardest case for the rule, since a
good ranking only makes it more cautious. `--desk` keeps the vectors for next time.
"""

import argparse
import csv
import json
import random
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from dropdesk.config.paths import DeskPaths
from dropdesk.config.settings import Settings
from dropdesk.handlers.research.pipeline.building import advance
from dropdesk.handlers.research.ranking.next_papers import ScreeningOrder
from dropdesk.handlers.research.runs.run import Run
from dropdesk.handlers.research.screening.stopping import CONFIDENCE, RECALL, StoppingTest
from dropdesk.state.stores import Stores

CHECK_EVERY = 10


class Outcome(NamedTuple):
    recall: float
    share_read: float
    bound_held: bool
    """Whether no more relevant papers were unseen at the stop than the rule said."""


def screen(labels: Iterable[bool], papers: int, relevant: int, every: int = 1) -> Outcome:
    read: list[bool] = []
    for label in labels:
        read.append(label)
        if len(read) % every == 0 or len(read) == papers:
            test = StoppingTest(read, sum(read), papers - len(read))
            if test.p_value < 1 - CONFIDENCE:
                return Outcome(sum(read) / relevant, len(read) / papers, relevant - sum(read) <= test.most_unseen)
    raise AssertionError("the rule is met once nothing is unread")


def best_first(stores: Stores, name: str, records: list[dict[str, str]], config: dict[str, object]) -> Iterator[bool]:
    candidates = [
        {"doi": f"10.5555/{number}", "title": record["title"], "abstract": record["abstract"]}
        for number, record in enumerate(records)
    ]
    run = Run(stores, name)
    run.path.mkdir(parents=True, exist_ok=True)
    run.write("metadata/candidates.json", json.dumps({"candidates": candidates}).encode())
    run.write("config/run_config.json", json.dumps(config | {"dropdesk": {"phases": [3]}}).encode())
    advance(run)
    order, decided = ScreeningOrder(run, run.ranked()), {}
    while best := order.best(decided, 1):
        is_relevant = records[int((best[0].doi or "").partition("/")[2])]["label"] == "1"
        decided[best[0].source_id] = "in" if is_relevant else "out"
        yield is_relevant


def show(name: str, outcomes: list[Outcome]) -> None:
    if outcomes:
        recalls, met = [one.recall for one in outcomes], sum(one.recall >= RECALL for one in outcomes)
        print(
            f"  {name:<14} recall reached in {met} of {len(outcomes)} (mean {mean(recalls):.3f}, least"
            f" {min(recalls):.3f}), bound held in {sum(one.bound_held for one in outcomes)},"
            f" {mean(one.share_read for one in outcomes):.0%} read",
            flush=True,
        )


def measure(stores: Stores, folder: Path, trials: int, shuffles: int) -> None:
    question = json.loads((folder / "question.json").read_bytes())
    with (folder / "records.csv").open(encoding="utf-8", newline="") as file:
        records = [record for record in csv.DictReader(file) if record["title"]]  # as phase 2 sets the others aside
    chance, labels = random.Random(1), [record["label"] == "1" for record in records]
    print(f"{folder.name}: {len(records):,} records, {sum(labels)} relevant", flush=True)
    for name, groups in (("keywords", question["keywords"]), ("bare question", [])):
        config = {"research_question": question["research_question"], "search_parameters": {"concept_groups": groups}}
        outcomes = []
        for trial in range(trials):
            chosen = chance.sample(records, len(records) * 4 // 5 if trial else len(records))
            order = best_first(stores, f"{folder.name} {name} {trial}", chosen, config)
            outcomes.append(screen(order, len(chosen), sum(record["label"] == "1" for record in chosen)))
        show(name, outcomes)
    orders = (chance.sample(labels, len(labels)) for _ in range(shuffles))
    show("random order", [screen(order, len(labels), sum(labels), CHECK_EVERY) for order in orders])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--trials", type=int, default=5)
    parser.add_argument("--shuffles", type=int, default=200)
    parser.add_argument("--desk", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = options.desk or Path(scratch)
        (root / "AppData").mkdir(parents=True, exist_ok=True)
        stores = Stores(
            DeskPaths.of(root, "AppData"), Settings.model_validate({"research": {"offline": True}}), owner=True
        )
        for folder in options.folders:
            measure(stores, folder, options.trials, options.shuffles)
        stores.close()


if __name__ == "__main__":
    main()

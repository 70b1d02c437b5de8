"""Screen labelled reviews until the stopping rule is met, and see whether the recall that it states holds.

Usage: python benchmarks/stopping.py FOLDER... [--trials 5] [--shuffles 200] [--desk DIR]

reviews.py says what a folder holds. A trial reads the best paper next, as the page does, with the keywords or from the
bare question. The first trial of each kind has all records, and the others a random 80%. Random order is the hardest
case for the rule, since a good ranking only makes it more cautious. It needs no texts, so it is also tried on reviews
of other sizes. The rule is asked whenever it could be newly met.
"""

import random
from bisect import bisect_left
from collections.abc import Iterable
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from dropdesk.handlers.research.screening.stopping import CONFIDENCE, RECALL, StoppingTest
from dropdesk.state.stores import Stores
from reviews import best_first, configs_of, offline_desk, parser_for, ranked_run, records_of

SIZES = ((10, 1000), (41, 2000), (101, 5000))
"""Relevant papers, and all. One more than a multiple of 20 is the hardest, since the recall then has least to spare."""


class Outcome(NamedTuple):
    recall: float
    share_read: float
    bound_held: bool
    """Whether no more relevant papers were unseen at the stop than the rule said."""


def screen(labels: Iterable[bool], papers: int, relevant: int) -> Outcome:
    read: list[bool] = []

    def test_at(count: int) -> StoppingTest:
        return StoppingTest(read[:count], sum(read[:count]), papers - count)

    def is_met(count: int) -> bool:
        return test_at(count).p_value < 1 - CONFIDENCE

    # The p-value falls from one find to the next, so a rule that is not met just before a find was not met earlier.
    last_find = 0
    for label in labels:
        if label:
            if is_met(len(read)):
                break
            last_find = len(read) + 1
        read.append(label)
        if sum(read) == relevant:
            read += [False] * (papers - len(read))
            break
    stop = bisect_left(range(len(read)), True, last_find, key=is_met)
    found = sum(read[:stop])
    return Outcome(found / relevant, stop / papers, relevant - found <= test_at(stop).most_unseen)


def shuffled(papers: int, relevant: int, shuffles: int) -> list[Outcome]:
    chance, labels = random.Random(1), [number < relevant for number in range(papers)]
    return [screen(chance.sample(labels, papers), papers, relevant) for _ in range(shuffles)]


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
    chance, records = random.Random(1), records_of(folder)
    for name, config in configs_of(folder).items():
        outcomes = []
        for trial in range(trials):
            chosen = chance.sample(records, len(records) * 4 // 5 if trial else len(records))
            order = best_first(ranked_run(stores, f"{folder.name} {name} {trial}", chosen, config), chosen)
            outcomes.append(screen(order, len(chosen), sum(record.is_relevant for record in chosen)))
        show(name, outcomes)
    show("random order", shuffled(len(records), sum(record.is_relevant for record in records), shuffles))


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--trials", type=int, default=5)
    parser.add_argument("--shuffles", type=int, default=200)
    options = parser.parse_args()
    with offline_desk(options.desk) as stores:
        for folder in options.folders:
            measure(stores, folder, options.trials, options.shuffles)
    print("Random order, relevant of all")
    for relevant, papers in SIZES:
        show(f"{relevant} of {papers:,}", shuffled(papers, relevant, options.shuffles))


if __name__ == "__main__":
    main()

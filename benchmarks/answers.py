"""How well `ask` answers the questions in some folders, and the weights that fit them.

    python benchmarks/answers.py FOLDER[:WEIGHT] ... [--fit]

A folder has `files/` and `questions.jsonl`, with `query`, `answerable` and `answers` on each line. An answer is right
if its first 70 words, or the first 150 of its block, hold one of the `answers`.

`--fit` scores each folder with weights fitted to the others alone, and then prints handlers/answering/weights.py as
fitted to all. The features are those that the file names at present.
"""

import argparse
import json
import shutil
import tempfile
from functools import cache
from pathlib import Path
from unittest import mock

import numpy as np
from dropdesk.config.paths import DeskPaths
from dropdesk.config.settings import Settings
from dropdesk.daemon import Desk
from dropdesk.handlers.answering import scoring, weights
from dropdesk.handlers.library.ask.answering import answer_question
from dropdesk.handlers.library.ask.blocks import block_text
from dropdesk.handlers.library.ask.composing import compose
from dropdesk.state.index.query import Filters
from dropdesk.state.models.runtimes import OnnxRuntime
from dropdesk.state.stores import Stores
from quality import plain, process, read_rows
from scipy.optimize import minimize

STAGES = ("EMBEDDER", "RERANKER", "VERIFIER")
SHRINKAGE = 1.5


class QuestionSet:
    def __init__(self, named, scratch):
        folder, _, weight = named.partition(":")
        self.name, self.weight = Path(folder).name, float(weight or 1)
        self.questions = read_rows(Path(folder, "questions.jsonl"))
        root = scratch / self.name
        if not root.exists():
            with Desk(root) as desk:
                desk.init("en")
            shutil.copytree(Path(folder, "files"), root / "inbox/library/set", copy_function=shutil.copyfile)
            process(root)
        self.stores = Stores(DeskPaths.of(root, "AppData"), Settings())

    def figures(self):
        right = given = declined = in_view = 0
        for question in self.questions:
            answer = answer_question(self.stores, question["query"], Filters())
            is_right = bool(answer.cited) and holds(question, said(answer.text, answer.block))
            nearest = [] if answer.cited else answer.ranking.hits[:1]
            right, given = right + is_right, given + bool(answer.cited)
            declined += not (answer.cited or question["answerable"])
            in_view += is_right or any(holds(question, hit.passage.content) for hit in nearest)
        answerable = sum(question["answerable"] for question in self.questions)
        return (
            f"{self.name}: right {right / answerable:.3f}, precision {right / max(given, 1):.3f}, "
            f"declined {declined / max(len(self.questions) - answerable, 1):.3f}, in view {in_view / answerable:.3f}"
        )

    def examples(self):
        """For each stage and question, the features of its candidates, and whether each alone would answer right."""
        examples, weighed = {stage: [] for stage in STAGES}, scoring.weighed
        for question in self.questions:
            with mock.patch.object(scoring, "weighed", wraps=weighed) as calls:
                ranking = answer_question(self.stores, question["query"], Filters()).ranking
            for stage, call in zip(STAGES, calls.call_args_list, strict=False):
                pool = call.args[0]
                labels = [self._answers(question, ranking, each.statement) for each in pool]
                examples[stage].append(([each.features for each in pool], labels, self.weight))
        return examples

    def _answers(self, question, ranking, statement):
        if not any(holds(question, near.content) for near in self.stores.passages.around(statement.passage, 1)):
            return False
        quotes, block = compose(ranking.text, [statement], ranking.matcher, self.stores.passages)
        return holds(question, said(" ".join(quote.shown for quote in quotes), block))


def said(text, block):
    return " ".join(text.split()[:70] + block_text(block).split()[:150])


def holds(question, text):
    return question["answerable"] and any(plain(gold).lower() in plain(text).lower() for gold in question["answers"])


def fit(examples, names):
    """A softmax over each question's candidates and "no answer", which scores 0 and is right when no candidate is."""
    rows, labels, groups = [], [], []
    for number, (features, right, _) in enumerate(examples):
        rows += [[each[name] for name in names] for each in features] + [[0] * len(names)]
        labels += [*right, not any(right)]
        groups += [number] * (len(features) + 1)
    rows, labels, importance = np.array(rows, float), np.array(labels), np.array([each[2] for each in examples])
    spread = rows[rows.any(1)].std(0)
    shrinkage = SHRINKAGE * spread**2

    def loss(weights):
        odds = np.exp(np.clip(rows @ weights, -60, 60))
        every, right = np.bincount(groups, odds), np.bincount(groups, odds * labels)
        gradient = (importance[groups] * odds * (1 / every[groups] - labels / right[groups])) @ rows
        return importance @ np.log(every / right) + shrinkage @ weights**2, gradient + 2 * shrinkage * weights

    return dict(zip(names, minimize(loss, np.zeros(len(names)), jac=True).x.round(2).tolist(), strict=True))


def fitted(examples):
    return {
        stage: fit([x for each in examples for x in each[stage]], list(getattr(weights, stage))) for stage in STAGES
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", metavar="FOLDER[:WEIGHT]")
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--desks", type=Path, help="keep the desks here for the next run")
    options = parser.parse_args()
    OnnxRuntime._run_one = cache(OnnxRuntime._run_one)  # so that asking again costs little
    with tempfile.TemporaryDirectory() as scratch:
        sets = [QuestionSet(named, options.desks or Path(scratch)) for named in options.folders]
        if not options.fit:
            for each in sets:
                print(each.figures(), flush=True)
            return
        examples = {each: each.examples() for each in sets}
        for left_out in sets:
            with mock.patch.multiple(weights, **fitted([examples[each] for each in sets if each is not left_out])):
                print(f"# left out, {left_out.figures()}", flush=True)
        for stage, table in fitted(list(examples.values())).items():
            print(f"{stage} = {json.dumps(table)}")


if __name__ == "__main__":
    main()

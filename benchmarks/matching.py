"""How well requirements are matched to CVs, and the weights that fit them.

    python benchmarks/matching.py [FILE] [--fit]

Each line of the file is an applicant: a `cv`, its `language`, and `postings` with a `title`, a `fit` (good, poor or
null) and `requirements`, each with its `text`, whether it is `optional`, and a `verdict` (met, partly, missing or
personal). applicants.jsonl is fictional, model-written and model-labelled.

`--fit` scores each fifth of the applicants with weights fitted to the rest, and then prints the tables of
handlers/jobs/match/weights.py as fitted to all. The features are those that the file names at present.
"""

import argparse
import json
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
from dropdesk.config.paths import DeskPaths
from dropdesk.config.settings import Settings
from dropdesk.daemon import Desk
from dropdesk.handlers.jobs.common.content import Posting
from dropdesk.handlers.jobs.common.similarity import entailments, labeller_for, similarities
from dropdesk.handlers.jobs.cv.parser import finish, parse_text
from dropdesk.handlers.jobs.match import matching, weights
from dropdesk.handlers.jobs.match.evidence import Evidence
from dropdesk.state.stores import Stores
from scipy.optimize import minimize

GOOD_FIT, POOR_FIT = 0.6, 0.45
FOLDS, SHRINKAGE = 5, 2.0


class Applicant:
    def __init__(self, case, stores):
        self.case, language = case, case["language"]
        parsed = finish(parse_text(case["cv"], language), labeller_for(stores, language))
        self.evidence = Evidence(parsed.profile, language)
        self.models = partial(similarities, stores, english=language == "en"), partial(entailments, stores)

    def assess(self, posting):
        lines = posting["requirements"]
        content = Posting(
            title=posting["title"],
            requirements=[line["text"] for line in lines],
            optional_requirements=[line["text"] for line in lines if line["optional"]],
        )
        return matching.assess(content, self.evidence, *self.models)

    def tally(self):
        counts, fits = Counter(), {"good": [], "poor": [], None: []}
        for posting in self.case["postings"]:
            assessment = self.assess(posting)
            fits[posting["fit"]].append(assessment.fit or 0)
            for match, line in zip(assessment.matches, posting["requirements"], strict=True):
                counts[line["verdict"]] += 1
                counts[line["verdict"], match.verdict] += 1
        counts.update(good=len(fits["good"]), poor=len(fits["poor"]), applicants=1)
        counts["in band"] = sum(fit >= GOOD_FIT for fit in fits["good"]) + sum(fit <= POOR_FIT for fit in fits["poor"])
        counts["in order"] = min(fits["good"]) > max(fits["poor"])
        return counts

    def examples(self):
        """The support of each requirement that no rule settles, and whether it is held."""
        for posting in self.case["postings"]:
            with mock.patch.object(matching, "chances_of", wraps=matching.chances_of) as calls:
                self.assess(posting)
            verdicts = {line["text"]: line["verdict"] for line in posting["requirements"]}
            for support in calls.call_args.args[0]:
                verdict = verdicts[support.requirement.line]
                is_short = verdict == "missing" and support.years and support.years < support.requirement.years
                if support.features and not support.barred and not is_short and verdict in ("met", "missing"):
                    yield support, verdict == "met"


def figures(tallies):
    counts = sum(tallies, Counter())
    verdicts = ("met", "partly met", "missing", "not shown by a CV")
    rows = [
        f"{truth} ({counts[truth]}): "
        + ", ".join(f"{counts[truth, said] / counts[truth]:.2f} {said}" for said in verdicts)
        for truth in ("met", "missing", "personal")
    ]
    fits = f"{counts['in band']} of {counts['good'] + counts['poor']} fits in their band"
    return "\n".join([*rows, f"{fits}, {counts['in order']} of {counts['applicants']} applicants' orders right"])


def fit(examples, names):
    """Logistic regression."""
    rows = np.array([[features.get(name, 0) for name in names] for features, _ in examples], float)
    signs = np.array([1 if held else -1 for _, held in examples])
    shrinkage = SHRINKAGE * rows.var(0)

    def loss(table):
        margins = signs * (rows @ table)
        gradient = -(signs / (1 + np.exp(margins))) @ rows + 2 * shrinkage * table
        return np.logaddexp(0, -margins).sum() + shrinkage @ table**2, gradient

    return dict(zip(names, minimize(loss, np.zeros(len(names)), jac=True).x.round(2).tolist(), strict=True))


def fitted(applicants):
    """The last table weighs what the first two give."""
    examples = [(support.features, held) for each in applicants for support, held in each.examples()]
    tables = {name: fit(examples, list(getattr(weights, name))) for name in ("STATED", "STATED_WITHOUT_VERIFIER")}
    with mock.patch.multiple(weights, **tables):
        examples = [(support.context, held) for each in applicants for support, held in each.examples()]
    return tables | {"HELD": fit(examples, list(weights.HELD))}


def report(applicants, refit):
    if not refit:
        print(figures(each.tally() for each in applicants))
        return
    tallies = []
    for fold in range(FOLDS):
        left_out = applicants[fold::FOLDS]
        with mock.patch.multiple(weights, **fitted([each for each in applicants if each not in left_out])):
            tallies += [each.tally() for each in left_out]
    print(f"Left out:\n{figures(tallies)}")
    for name, table in fitted(applicants).items():
        print(f"{name} = {json.dumps(table)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", nargs="?", type=Path, default=Path(__file__).with_name("applicants.jsonl"))
    parser.add_argument("--fit", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        with Desk(Path(scratch)) as desk:
            desk.init("en")
        stores = Stores(DeskPaths.of(Path(scratch), "AppData"), Settings())
        cases = map(json.loads, options.file.read_text("utf-8").splitlines())
        report([Applicant(case, stores) for case in cases], options.fit)


if __name__ == "__main__":
    main()

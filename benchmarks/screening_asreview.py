"""ASReview's side of screening.py, for the interpreter that has ASReview. JSON comes in, and JSON goes out."""

import json
import sys

import asreview
import numpy as np
import pandas as pd
from asreview.models.models import get_ai_config
from asreview.models.stoppers import NLabeled


def main() -> None:
    """For each list of starting records, the numbers of all that are read until `enough` relevant ones are."""
    task, model = json.load(sys.stdin), get_ai_config()
    table = pd.DataFrame(task["records"], columns=["title", "abstract", "label"])
    orders = []
    for start in task["starts"]:
        np.random.seed(0)  # its classifier draws from the global generator
        cycle = asreview.ActiveLearningCycle.from_meta(model["value"])
        stopper = NLabeled((task["enough"], 0))
        simulation = asreview.Simulate(table, table["label"].astype(int), cycle, stopper, print_progress=False)
        simulation.label(start)
        simulation.review()
        orders.append(simulation._results["record_id"].tolist())
    json.dump({"name": f"ASReview {asreview.__version__}, {model['label']}", "orders": orders}, sys.stdout)


if __name__ == "__main__":
    main()

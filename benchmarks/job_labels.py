"""Fit the labeller of postings and CVs to benchmarks/job_lines, and print its cross-validated accuracy.

Usage: python benchmarks/job_labels.py    (rewrites handlers/jobs/common/labeller.npz)

The examples are written and labelled by a model, and every person and firm in them is invented.
"""

import random
import tempfile
from pathlib import Path

import numpy as np
from dropdesk.config.settings import ENGLISH_MODEL, PARAPHRASE_MODEL, Model, Settings
from dropdesk.handlers.jobs.common import labeller
from dropdesk.state.models.embedder import Embedder
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

EXAMPLES = Path(__file__).with_name("job_lines")
LANGUAGES = {ENGLISH_MODEL: ("en",), PARAPHRASE_MODEL: ("en", "de")}
PERIODS = {
    "en": ("2019 - present", "Mar 2015 – Jun 2018", "(2012-2016)", "06/2020 - 01/2023", "2017", "", ""),
    "de": ("seit 2019", "03/2015 – 06/2018", "(2012-2016)", "2020 bis heute", "2017", "", ""),
}


def read(task, language):
    found = {}
    for line in (EXAMPLES / f"{task}.{language}.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            texts = found[line.strip("[]")] = []
        else:
            texts.append(line)
    return found


def examples(language):
    """By task and label. The heads of a CV's entries are put together from names, in the orders that people use."""
    posting, cv, name = (read(task, language) for task in ("posting", "cv", "name"))
    pick = random.Random(0)

    def head(*kinds):
        names = [pick.choice(name[kind]) for kind in pick.sample(kinds, pick.randint(1, len(kinds)))]
        names += [pick.choice(name["place"])] * (pick.random() < 0.4)
        text, period = pick.choice((", ", ", ", " | ", " - ")).join(names), pick.choice(PERIODS[language])
        return (f"{period} {text}" if pick.random() < 0.4 else f"{text} {period}").strip()

    cv["job"] += [head("role", "employer") for _ in range(110)] + [head("role", "employer", "unit") for _ in range(30)]
    cv["education"] += [head("degree", "school") for _ in range(50)]
    cv["personal"] += pick.sample(name["person"], 10)
    others = [*posting["heading"], *posting["offer"], *posting["need"], *cv["deed"], *cv["skill"], *cv["heading"]]
    others += [text for text in posting["board"] if text.istitle() == (" " not in text) and "," not in text]
    name["other"] = [text for text in others if text.count(" ") < 4 and "(m/w/d)" not in text]
    return {"posting": posting, "cv": cv, "name": name}


def wording(texts):
    rows = [labeller.features(text) for text in texts]
    values = [len(row) ** -0.5 for row in rows for _ in row]
    starts = np.cumsum([0, *map(len, rows)])
    return csr_matrix((values, np.concatenate(rows), starts), shape=(len(rows), labeller.BUCKETS))


def fit(inputs, labels, strength):
    """A column of weights for each label."""
    used = np.flatnonzero(abs(inputs).sum(axis=0))
    model = LogisticRegression(C=strength, fit_intercept=False, class_weight="balanced", max_iter=300, tol=1e-3)
    weights = np.zeros((inputs.shape[1], len(set(labels))))
    weights[used] = model.fit(inputs[:, used], labels).coef_.T
    return weights


def left_out_scores(inputs, labels, strength):
    scores = np.zeros((len(labels), len(set(labels))))
    for seen, unseen in StratifiedKFold(5, shuffle=True, random_state=0).split(labels, labels):
        scores[unseen] = inputs[unseen] @ fit(inputs[seen], labels[seen], strength)
    return scores


def main():
    known = {language: examples(language) for language in PERIODS}
    with tempfile.TemporaryDirectory() as desk:
        embedders = {name: Embedder(Settings(model=Model(embedding=name)), Path(desk)) for name in LANGUAGES}
    stored = {}
    for task in known["en"]:
        rows = [(text, label, own) for own in known for label, texts in known[own][task].items() for text in texts]
        texts, labels, languages = map(np.array, zip(*rows, strict=True))
        stored[f"{task} labels"] = names = np.unique(labels)
        inputs = wording(texts.tolist())
        stored[f"{task} wording"] = fit(inputs, labels, 60).round(1).astype(np.float16)
        by_wording = left_out_scores(inputs, labels, 60)
        for name, embedder in embedders.items():
            own = np.isin(languages, LANGUAGES[name])
            vectors = np.c_[embedder.embed_passages(texts[own].tolist()), np.ones(own.sum())]
            stored[f"{task} {name}"] = fit(vectors, labels[own], 15).astype(np.float16)
            by_meaning = left_out_scores(vectors, labels[own], 15)
            both = labeller.WORDING_SHARE * by_wording[own] + labeller.MEANING_SHARE * by_meaning
            views = {"wording": by_wording[own], "meaning": by_meaning, "both": both}
            shares = {view: np.mean(names[scores.argmax(axis=1)] == labels[own]) for view, scores in views.items()}
            print(task, name, own.sum(), *(f"{view} {share:.2f}" for view, share in shares.items()))
    np.savez_compressed(labeller.WEIGHTS, **stored)


if __name__ == "__main__":
    main()

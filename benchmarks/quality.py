"""How well `search` ranks and `ask` answers, on any folder in BEIR layout (corpus.jsonl, queries.jsonl, qrels.tsv).

    python benchmarks/quality.py ranking FOLDER [--language de] [--ways keyword semantic hybrid rerank]
    python benchmarks/quality.py answers FOLDER [--language de] [--small-desks N]

`ranking` makes each document a Markdown file, and prints the mean nDCG@10 of the documents in the order of their best
passages. `answers` needs a list of `answers` with each query. It withholds every second document, so the questions to
decline are about subjects that the desk does cover. An answer is right if it holds one of the strings verbatim.
With `--small-desks`, it does the same on that many desks of five documents, each with the questions on its own ten.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
import unicodedata
from pathlib import Path

from dropdesk.daemon import Desk

WAYS = {
    "keyword": {"mode": "keyword"},
    "semantic": {"mode": "semantic"},
    "hybrid": {},
    "rerank": {"rerank": True},
}


def read_rows(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line.strip()]


def read_grades(folder, corpus):
    """For each query, the grades of its relevant documents by their position in the corpus."""
    file = next((path for path in (folder / "qrels.tsv", folder / "qrels/test.tsv") if path.exists()), None)
    if file is None:
        sys.exit(f"{folder} has neither qrels.tsv nor qrels/test.tsv")
    positions = {document["_id"]: position for position, document in enumerate(corpus)}
    grades = {}
    for query, document, grade in (line.split("\t") for line in file.read_text("utf-8").splitlines()[1:] if line):
        if int(grade) > 0 and document in positions:
            grades.setdefault(query, {})[positions[document]] = int(grade)
    return grades


def fill(desk, language, files):
    desk.init(language)
    desk.close()
    folder = desk.path / "inbox/library/set"
    folder.mkdir(exist_ok=True)
    if any(path.name not in files for path in folder.iterdir()):
        sys.exit(f"{desk.path} holds another set; name a new folder with --desk")
    for name, text in files.items():
        if not (folder / name).exists():
            (folder / name).write_text(text, "utf-8")
    process(desk.path)


def process(root):
    command = [sys.executable, "-P", "-m", "dropdesk.daemon.cli", "run", "--once", "--json", "--desk", root]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout or done.stderr)


def gain(grades):
    return sum(grade / math.log2(rank + 2) for rank, grade in enumerate(grades[:10]))


def ndcg(grades, hits):
    ranked = dict.fromkeys(int(Path(hit["metadata"]["source"]).stem) for hit in hits)
    return gain([grades.get(document, 0) for document in ranked]) / gain(sorted(grades.values(), reverse=True))


def measure_ranking(desk, options, corpus, queries, grades):
    fill(desk, options.language, {f"{n}.md": f"# {d.get('title', '')}\n\n{d['text']}\n" for n, d in enumerate(corpus)})
    for way in options.ways:
        replies = (desk.search(query["text"], k=30, remember=False, **WAYS[way]) for query in queries)
        scores = [ndcg(grades[query["_id"]], reply["hits"]) for query, reply in zip(queries, replies, strict=True)]
        yield f"{way}: nDCG@10 {sum(scores) / len(scores):.3f}"


def plain(text):
    return " ".join(unicodedata.normalize("NFKC", text).split())


def put_questions(desk, options, corpus, queries, grades, positions):
    """Each query on these documents, with its reply and whether the desk holds its answer."""
    fill(desk, options.language, {f"{n}.txt": corpus[n]["text"] + "\n" for n in positions[::2]})
    for query in queries:
        if homes := grades[query["_id"]].keys() & positions:
            yield query, desk.call("ask", query=query["text"], remember=False), not homes.isdisjoint(positions[::2])


def on_small_desks(options, corpus, queries, grades):
    step = max(len(corpus) // options.small_desks, 10)
    for start in range(0, len(corpus) - 9, step)[: options.small_desks]:
        with tempfile.TemporaryDirectory() as scratch, Desk(Path(scratch, "desk")) as desk:
            yield from put_questions(desk, options, corpus, queries, grades, range(start, start + 10))


def measure_answers(desk, options, corpus, queries, grades):
    if not all("answers" in query for query in queries):
        sys.exit("these queries have no `answers`")
    if options.small_desks:
        replies = on_small_desks(options, corpus, queries, grades)
    else:
        replies = put_questions(desk, options, corpus, queries, grades, range(len(corpus)))
    answered, right, declined, words = [], [], [], []
    for query, reply, is_held in replies:
        if is_held:
            answered.append(reply["found"])
            right.append(reply["found"] and any(plain(gold) in plain(reply["answer"]) for gold in query["answers"]))
            words += [len(reply["answer"].split())] * reply["found"]
        else:
            declined.append(not reply["found"])
    for name, values in {"answered": answered, "right": right, "declined": declined, "words": words}.items():
        yield f"{name}: {sum(values) / max(len(values), 1):.3f} (mean of {len(values)})"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["ranking", "answers"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--language", default="en")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=["keyword", "semantic", "hybrid"])
    parser.add_argument("--most", type=int, help="use only so many of the judged queries, from the top")
    parser.add_argument("--half", choices=["even", "odd"], help="use only every second query, counted from 0")
    parser.add_argument("--small-desks", type=int, metavar="N", help="ask on N desks of five documents each")
    parser.add_argument("--desk", type=Path, help="keep the desk here, so that the next run embeds nothing again")
    options = parser.parse_args()

    corpus = read_rows(options.folder / "corpus.jsonl")
    grades = read_grades(options.folder, corpus)
    queries = [query for query in read_rows(options.folder / "queries.jsonl") if query["_id"] in grades]
    queries = (queries[options.half == "odd" :: 2] if options.half else queries)[: options.most]
    measure = measure_ranking if options.measure == "ranking" else measure_answers
    with tempfile.TemporaryDirectory() as scratch, Desk(options.desk or Path(scratch, "desk")) as desk:
        for line in measure(desk, options, corpus, queries, grades):
            print(f"{options.folder.name}, {len(queries)} queries, {line}", flush=True)


if __name__ == "__main__":
    main()

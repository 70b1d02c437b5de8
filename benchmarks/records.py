"""Do `fetch` and `list` cost the same in a store of 10,000 documents as in one of 1,000?

Usage: python benchmarks/records.py [--query]

Both stores are asked in turns through `Desk.db`, without a daemon, and the median is taken. It exits 1 if a ratio is
over 2. --query also times queries, which first embeds every document and takes some minutes.
"""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from dropdesk.daemon import Desk

SIZES = (1_000, 10_000)
ROUNDS = 300
TYPES = ("job_posting", "report", "artifact", "message")
WORDS = "pump valve roof ledger orchard tractor invoice harbour violin bakery server glacier loom kiln ferry".split()  # noqa: SIM905


def document(number):
    text = " ".join(random.Random(number).choices(WORDS, k=12))
    return {
        "id": f"doc_{number}",
        "type": TYPES[number % len(TYPES)],
        "content": {"title": f"Note {number}", "raw_text": text},
        "metadata": {"company": f"Company {number // 4 % 5}", "tags": [f"batch-{number // 100}"]},
    }


def cases(with_query):
    yield "fetch", lambda size: {"op": "fetch", "id": f"doc_{random.randrange(size)}"}
    yield "list", lambda size: {"op": "list", "limit": 50}
    yield "list by type", lambda size: {"op": "list", "filters": {"type": "report"}}
    yield "list by a rare tag", lambda size: {"op": "list", "filters": {"tags": f"batch-{size // 100 - 1}"}}
    yield "list by type and company", lambda size: {"op": "list", "filters": {"type": "report", "company": "Company 3"}}
    yield "upsert", lambda size: {"op": "upsert", "doc": document(random.randrange(size)) | {"metadata": {}}}
    if with_query:
        yield "query", lambda size: {"op": "query", "query": " ".join(random.sample(WORDS, 2))}


def seconds(desk, request):
    start = time.perf_counter()
    reply = desk.db(request)
    assert reply["ok"], reply
    return time.perf_counter() - start


def main(with_query):
    random.seed(1)
    worst = 0
    with tempfile.TemporaryDirectory() as folder:
        desks = {size: Desk(Path(folder, str(size))) for size in SIZES}
        for size, desk in desks.items():
            desk.init("en")
            for number in range(size):
                seconds(desk, {"op": "upsert", "doc": document(number)})
        for name, request in cases(with_query):
            rounds = [[seconds(desk, request(size)) for size, desk in desks.items()] for _ in range(ROUNDS)]
            small, large = map(statistics.median, zip(*rounds, strict=True))
            print(
                f"{name:25} {small * 1000:6.2f} ms at 1,000 {large * 1000:6.2f} ms at 10,000 {large / small:5.2f} times"
            )
            worst = max(worst, large / small if name.startswith(("fetch", "list")) else 0)
        for desk in desks.values():
            desk.close()
    return worst > 2


if __name__ == "__main__":
    sys.exit(main("--query" in sys.argv))

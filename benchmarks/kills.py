"""Kill the daemon at random moments, while files arrive, change and go, and a user sets statuses and marks.

Usage: python benchmarks/kills.py [--rounds 1000] [--seed 1]

Each round forks a daemon and sends it SIGKILL once it has used a random amount of processor time, so that kills fall
on its start, its recovery and its work alike, however busy the machine is. Whatever it has acknowledged is looked for
after each kill. The script exits 1 if anything was lost or doubled.
"""

import argparse
import json
import random
import shutil
import signal
import sqlite3
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import psutil

REPOSITORY = Path(__file__).parent.parent
sys.path.insert(0, str(REPOSITORY / "tests"))
from desks import DeskDriver  # noqa: E402
from disk_faults.warm import FORK, warm_up  # noqa: E402
from dropdesk.daemon.client.socket_client import ask_owner  # noqa: E402
from endurance import change_something, faults  # noqa: E402

NOTES, DECISIONS, RECORDS, PAPERS = 60, 8, 12, 5
MIN_LIFE, MEAN_LIFE = 0.3, 1.7
"""A daemon's, as multiples of the processor time of a start. A few live far longer, and so get to build outputs."""
PAUSE_SECONDS = 0.02


class User:
    """Changes files and sends requests, and knows what each thing may now be."""

    def __init__(self, desk, chance):
        self.desk, self.chance = desk, chance
        self.expected = {}
        self.counts = Counter()

    def set_up(self):
        for number in range(DECISIONS):
            self.edit_decision(number)
        run = self.desk.root / "runs/strips"
        shutil.copytree(REPOSITORY / "examples/research/flower-strips/imports", run / "imports")
        config = {"research_question": "Do flower strips help wild bees?", "dropdesk": {"phases": [0, 1, 2, 3]}}
        self.desk.put(run / "config/run_config.json", json.dumps(config))

    def edit_decision(self, number):
        context = f"## Context\n\nThe tide stood at {self.chance.getrandbits(30)}."
        text = f"# {number}. Rock\n\n## Status\n\nAccepted\n\n{context}\n\n## Decision\n\nWe will use rock {number}."
        self.desk.put(f"inbox/library/adr/{number:04}-rock.markdown", text)

    def act(self):
        chance, draw = self.chance, self.chance.random()
        if draw < 0.5:
            self.counts["changes to files"] += 1
            if draw < 0.05:
                self.edit_decision(chance.randrange(DECISIONS))
            else:
                change_something(self.desk, chance, NOTES)
        elif draw < 0.75:
            number, status = chance.randint(1, DECISIONS), chance.choice(["proposed", "decided", "obsolete"])
            self.request(("statuses", number), status, "decision_set", id=number, status=status)
        elif draw < 0.85:
            paper, mark = f"S{chance.randint(1, PAPERS):03}", chance.choice(["in", "out", None])
            self.request(("marks", paper), mark, "research_mark", run="strips", papers=[paper], decision=mark)
        else:
            name, text = f"report_{chance.randrange(RECORDS)}", f"Seal {chance.getrandbits(30)}"
            if draw < 0.9 and self.expected.get(("records", name), {None}).isdisjoint({None}):
                self.request(("records", name), None, "db", op="delete", id=name)
            else:
                doc = {"id": name, "type": "report", "content": {"text": text}}
                self.request(("records", name), text, "db", op="upsert", doc=doc)

    def request(self, key, value, operation, **fields):
        if reply := ask_owner(self.desk.root, operation, fields):
            assert reply["ok"], reply
            self.expected[key] = {value}
            self.counts[key[0]] += 1
        elif key in self.expected:  # without a reply, it may have happened or not
            self.expected[key].add(value)

    def check(self, found):
        for key, allowed in self.expected.items():
            if found.get(key) not in allowed:
                print(f"lost: {key} is {found.get(key)!r}, and should be among {allowed}")
                self.counts["lost"] += 1
            self.expected[key] = {found.get(key)}


def stored(desk, counts):
    """Read-only, so that the next daemon finds the write-ahead log as the kill left it."""
    with closing(sqlite3.connect(f"{(desk.root / 'AppData/dropdesk.db').as_uri()}?mode=ro", uri=True)) as database:
        found = {("statuses", key): status for key, status in database.execute("SELECT id, status FROM decisions")}
        records = database.execute("SELECT id, content ->> 'text' FROM records JOIN record_versions USING (position)")
        found |= {("records", key): text for key, text in records}
        counts["busy"] += bool(database.execute("SELECT 1 FROM files WHERE state != 'processed'").fetchall())
    with suppress(FileNotFoundError):
        marks = json.loads((desk.root / "runs/strips/.dropdesk/marks.json").read_bytes())
        found |= {("marks", paper): mark for paper, (mark, _) in marks.items()}
    return found


def shown(desk):
    found = {("statuses", each["id"]): each["status"] for each in desk.call("decisions")["items"]}
    papers = desk.call("research_papers", run="strips")["items"]
    found |= {("marks", each["source_id"]): each["decision"] for each in papers}
    for item in desk.call("db", op="list")["items"]:
        found["records", item["id"]] = desk.call("db", op="fetch", id=item["id"])["doc"]["content"]["text"]
    return found


def start_daemon(desk, once=False):
    def run():
        from dropdesk.daemon.main import Daemon

        Daemon(desk.root, {"scan": {"settle_seconds": 0.02}}, once).run(None, "error")

    (daemon := FORK.Process(target=run, daemon=True)).start()
    return daemon


def run_once(desk):
    (daemon := start_daemon(desk, once=True)).join()
    assert daemon.exitcode == 0


def processor_seconds(process):
    return sum(process.cpu_times()[:2])


def seconds_to_start(desk):
    ready, daemon = len(desk.events("ready")), start_daemon(desk)
    while len(desk.events("ready")) == ready:
        assert daemon.is_alive()
        time.sleep(0.01)
    seconds = processor_seconds(psutil.Process(daemon.pid))
    daemon.kill()
    daemon.join()
    return max(seconds, 0.05)


def one_round(desk, user, seconds):
    daemon = start_daemon(desk)
    process, delay = psutil.Process(daemon.pid), user.chance.uniform(0, 0.01)

    def kill():
        while (left := seconds - processor_seconds(process)) > 0 and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(max(left / 2, 0.01))
        time.sleep(delay)  # processor time is counted in ticks
        process.kill()

    (killer := threading.Thread(target=kill)).start()  # a thread, so that kills also fall within requests
    while killer.is_alive():
        user.act()
        before = processor_seconds(process)
        for _ in range(10):  # the user keeps pace with the daemon, unless that is idle
            killer.join(PAUSE_SECONDS)
            if processor_seconds(process) > before:
                break
    daemon.join()
    assert daemon.exitcode == -signal.SIGKILL, "the daemon ended by itself"


def trial(desk, rounds, seed):
    """Returns how many things were lost, doubled or wrong."""
    user = User(desk, chance := random.Random(seed))
    user.set_up()
    run_once(desk)
    start, counts = seconds_to_start(desk), user.counts
    print(f"A start takes {start:.2f} s of processor time.")
    for number in range(1, rounds + 1):
        one_round(desk, user, start * (MIN_LIFE + chance.expovariate(1 / (MEAN_LIFE - MIN_LIFE))))
        user.check(stored(desk, counts))
        if number % 100 == 0 or number == rounds:
            run_once(desk)
            user.check(shown(desk))
            counts["lost"] += faults(desk) + len(list(desk.root.rglob("*.new.*"))) + len(desk.events("store_rebuilt"))
            desk.api.close()
            print(f"{number} kills, {counts['busy']} with files on their way: {counts['lost']} lost or doubled")
    counts["lost"] += sum(len(desk.events(name)) for name in ("step_failed", "store_failed", "operation_failed"))
    done = ", ".join(f"{counts[kind]:,} {kind}" for kind in ("changes to files", "statuses", "marks", "records"))
    print(f"{done}; {counts['lost']} lost, doubled or failed")
    return counts["lost"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    warm_up(["embedder"])
    with tempfile.TemporaryDirectory() as folder, closing(DeskDriver(Path(folder, "desk"))) as desk:
        return bool(trial(desk, options.rounds, options.seed))


if __name__ == "__main__":
    sys.exit(main())

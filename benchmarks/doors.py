"""Do 16 HTTP clients get their searches answered while the daemon works through a backlog?

Usage: python benchmarks/doors.py [FILES]

The clients search without a pause, each on a connection of its own, and one more follows the event stream. They do so
for 20 s while FILES notes (by default 600) are read and embedded, and for 10 s once that is done. It exits 1 if any
request fails, the stream loses a transition, or the backlog makes no headway.
"""

import json
import random
import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from desks import DeskDriver, until
from web_clients import serving

CLIENTS = 16
WORDS = [stem + end for stem in ("pump", "roof", "loom", "kiln", "mill", "barn", "dock") for end in "abcdefghijklmnop"]


def note(number):
    chance = random.Random(number)
    return "\n\n".join(f"## Part {part}\n\n{' '.join(chance.choices(WORDS, k=40))}." for part in range(4))


def search_for(client, seconds, seed):
    """The time of each search, or None for one that failed."""
    chance, times, end = random.Random(seed), [], time.monotonic() + seconds
    connection = HTTPConnection("127.0.0.1", client.port, timeout=60)
    while (start := time.monotonic()) < end:
        try:
            body = json.dumps({"query": " ".join(chance.sample(WORDS, 3))})
            connection.request("POST", "/api/search", body, client.signed)
            hits = json.load(connection.getresponse())["result"]["hits"]
            times.append(time.monotonic() - start if hits else None)
        except (OSError, ValueError, KeyError):
            times.append(None)
            connection.close()
    return times


def load(client, name, seconds):
    with ThreadPoolExecutor(CLIENTS) as pool:
        times = [
            each for own in pool.map(lambda seed: search_for(client, seconds, seed), range(CLIENTS)) for each in own
        ]
    cuts = statistics.quantiles(filter(None, times), n=20)
    print(
        f"{name:<17}{len(times):>6} searches, {times.count(None)} errors, {len(times) / seconds:.0f} a second, "
        f"median {cuts[9] * 1000:.0f} ms, 95th percentile {cuts[18] * 1000:.0f} ms"
    )
    return times.count(None), cuts[9]


def follow(client, opened, finished):
    with client.opened("GET", "/api/events") as stream:
        opened.set()
        finished.extend(line for line in iter(stream.readline, b"") if b'"to": "processed"' in line)


def main(files):
    with tempfile.TemporaryDirectory() as folder:
        desk, opened, finished = DeskDriver(Path(folder, "desk")), threading.Event(), []

        def processed():
            return desk.call("status")["counts"]["processed"]

        try:
            with serving(desk) as client:
                threading.Thread(target=follow, args=(client, opened, finished), daemon=True).start()
                opened.wait()
                for number in range(files):
                    desk.put(f"inbox/library/notes/{number}.md", note(number))
                before = until(processed, 600)
                errors, busy = load(client, "during a backlog", 20)
                headway = processed() - before
                print(f"Meanwhile {headway} files were finished, and {files - before - headway} were still waiting.")
                until(lambda: processed() == files, 3600)
                more_errors, idle = load(client, "afterwards", 10)
        finally:
            desk.close()
    print(f"A backlog makes the median {busy / idle:.1f} times as long.")
    print(f"The stream told of {len(finished)} of {files} files.")
    return int(bool(errors or more_errors or not headway or len(finished) != files))


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 600))

"""How the daemon holds up: a burst, long churn, idling, and how soon a drop is found.

Usage: python benchmarks/endurance.py [latency] [idle] [burst] [churn] [--scale 0.1]
Each part prints its figures, and the script exits 1 if anything was lost, doubled or leaked.
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from desks import DeskDriver, until

WORDS = ("boiler", "quince", "ledger", "harbour", "invoice", "meeting", "walrus", "summer", "repair", "budget", "train")


def prose(chance, sentences):
    return " ".join(" ".join(chance.choices(WORDS, k=9)).capitalize() + "." for _ in range(sentences))


def change_something(desk, chance, names):
    path, other = (desk.root / f"inbox/library/p{n % 7}/{n}.md" for n in chance.sample(range(names), 2))
    if not path.exists() or chance.random() < 0.6:
        desk.put(path, f"Walrus {chance.getrandbits(60)}. {prose(chance, 3)}")
    elif chance.random() < 0.5:
        other.parent.mkdir(exist_ok=True)
        path.replace(other)
    else:
        path.unlink()


def faults(desk):
    """What is lost or doubled: each note must be one passage with its present text, in every store."""
    on_disk = {str(path.relative_to(desk.root)): path.read_text() for path in desk.root.glob("inbox/**/*.md")}
    stored = desk.sql("SELECT source_path, content FROM documents LEFT JOIN chunks ON document_id = documents.id")
    stored = [row for row in stored if row[0].endswith(".md")]
    unsettled = sum(state != "processed" for (state,) in desk.sql("SELECT state FROM files"))
    disagreeing = sum(check["level"] != "ok" for check in desk.call("doctor")["checks"][:4])
    return len(set(on_disk.items()) ^ set(stored)) + len(stored) - len(set(stored)) + unsettled + disagreeing


def latency(desk, scale):
    chance, seconds = random.Random(1), []
    with desk.daemon():
        for number in range(max(round(20 * scale), 3)):
            time.sleep(1)
            text, start = prose(chance, 50), time.monotonic()
            desk.put(f"inbox/{number}.md", text)
            until(lambda name=f"{number}.md": desk.states().get(name) == "processed")
            seconds.append(time.monotonic() - start)
    print(
        f"latency: a 450-word note is searchable by meaning in {statistics.median(seconds):.2f} s (median of", end=" "
    )
    print(f"{len(seconds)}; longest {max(seconds):.2f} s)")
    return 0


def idle(desk, scale):
    for number in range(200):
        desk.put(f"inbox/library/{number}.md", f"Walrus {number}.")
    with desk.daemon() as daemon:
        desk.wait_until_idle(200)
        time.sleep(10)
        family = [psutil.Process(daemon.pid), *psutil.Process(daemon.pid).children()]
        before = [sum(process.cpu_times()[:2]) for process in family]
        time.sleep(seconds := 330 * scale)  # long enough for a rescan
        used = sum(sum(p.cpu_times()[:2]) - start for p, start in zip(family, before, strict=True) if p.is_running())
    print(f"idle: {used / seconds:.2%} of a core over {seconds:.0f} s")
    return used / seconds >= 0.005


def burst(desk, scale):
    count = round(20_000 * scale)
    with desk.daemon():
        start = time.monotonic()
        for number in range(count):
            desk.put(f"inbox/library/p{number % 50}/{number}.md", f"The walrus ledger has entry {number}.")
        while desk.call("status")["counts"]["processed"] < count and time.monotonic() - start < 3600:
            time.sleep(1)
        seconds = time.monotonic() - start
    print(f"burst: {count:,} files processed in {seconds:.0f} s, {(bad := faults(desk))} lost or doubled")
    return bad


def churn(desk, scale):
    chance, samples, changes = random.Random(3), [], 0
    with desk.daemon() as daemon:
        process = psutil.Process(daemon.pid)
        for _ in range(40):
            end = time.monotonic() + 30 * scale
            while time.monotonic() < end:
                change_something(desk, chance, 200)
                if (changes := changes + 1) % 5 == 0:
                    desk.hits(prose(chance, 1))
                time.sleep(0.2)
            samples.append((process.memory_info().rss / 2**20, process.num_threads(), process.num_fds()))
    desk.run_once()
    # The first quarter fills caches, so the second is compared with the last.
    early, late = ([statistics.median(column) for column in zip(*samples[n : n + 10], strict=True)] for n in (10, 30))
    pairs = list(zip(("MB", "threads", "open files"), early, late, strict=True))
    print(f"churn: {changes:,} changes in {20 * scale:g} minutes, {(bad := faults(desk))} lost or doubled;", end=" ")
    print(
        ", ".join(f"{name} {before:.0f} to {after:.0f} ({after / before:.2f} times)" for name, before, after in pairs)
    )
    return bad + sum(after > 1.1 * before + 2 for _, before, after in pairs)


def main():
    parts = {part.__name__: part for part in (latency, idle, burst, churn)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    parser.add_argument("--scale", type=float, default=1, help="shorten every part to this share")
    options, failed = parser.parse_args(), 0
    for name in options.parts or parts:
        with tempfile.TemporaryDirectory() as folder:
            desk = DeskDriver(Path(folder, "desk"))
            try:
                failed += parts[name](desk, options.scale)
            finally:
                desk.close()
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()

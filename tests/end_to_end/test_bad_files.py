"""One bad file fails alone, says why, and heals."""

import os
import signal

import psutil
import pytest
from desks import until
from pdf_maker import make_pdf

GOOD = "The walrus sleeps on the ice."


def errors(desk):
    return {name: item["error"]["type"] for name, item in desk.files().items() if item["error"]}


def test_each_bad_file_is_named_with_its_cause_and_heals_when_replaced(desk):
    desk.configure("[limits]\nfile_mb = 0.01\n")
    bad = {"cut.pdf": make_pdf([GOOD])[:200], "empty.txt": b"", "big.txt": b"word " * 5000, "a.xyz": b"\0\1\2" * 9}
    for name, content in {**bad, "good.txt": GOOD}.items():
        desk.put(f"inbox/library/{name}", content)
    assert desk.run_once()["counts"] == {"new": 0, "queued": 0, "processing": 0, "processed": 1, "failed": 4}
    assert errors(desk) == {
        "cut.pdf": "parse_error",
        "empty.txt": "no_text",
        "big.txt": "oversize",
        "a.xyz": "unsupported",
    }
    problems = desk.root / "outbox/problems.md"
    assert all(name in problems.read_text() for name in bad) and "raise limits.file_mb" in problems.read_text()

    moves = len(desk.events("transition"))
    desk.run_once()
    assert len(desk.events("transition")) == moves, "an outcome that cannot change is not tried again"

    desk.put("inbox/library/cut.pdf", make_pdf([GOOD]))
    desk.put("inbox/library/empty.txt", "Now it says something.")
    (desk.root / "inbox/library/a.xyz").unlink()
    desk.configure("")  # a raised limit is a new stamp
    assert desk.run_once()["counts"]["processed"] == 4
    assert not problems.exists() and desk.moves("good.txt").count("processed") == 1
    assert desk.sql("SELECT count(*), count(resolved_at) FROM ingestion_errors") == [(4, 4)]


def test_a_file_that_breaks_is_no_longer_cited(desk):
    desk.put("inbox/a.pdf", make_pdf([GOOD]))
    desk.run_once()
    desk.put("inbox/a.pdf", b"%PDF-1.4 and no more")
    assert desk.run_once()["documents"] == 0


def test_problems_that_the_user_edited_are_kept(desk):
    desk.put("inbox/*one* <b>.txt", "")
    desk.run_once()
    problems = desk.root / "outbox/problems.md"
    assert r"\*one\* \<b\>.txt" in problems.read_text()
    problems.write_text("my own notes")
    desk.put("inbox/two.txt", "")
    desk.run_once()
    assert problems.read_text() == "my own notes" and "two.txt" in problems.with_name("problems.new.md").read_text()
    for file in (desk.root / "inbox").glob("*.txt"):
        file.unlink()
    desk.run_once()
    assert [file.name for file in problems.parent.glob("problems*")] == ["problems.md"]


def test_a_reader_that_hangs_dies_or_grows_costs_one_file(desk, tmp_path):
    desk.configure("[limits]\nseconds_per_file = 6\nmemory_mb = 250\n")
    desk.sabotage("reader")
    for name, text in {"hang": f"HANG {tmp_path}/hung", "die": "DIE", "grow": "GROW", "good": GOOD}.items():
        desk.put(f"inbox/{name}.txt", text)
    desk.run_once()
    assert errors(desk) == {"hang.txt": "timeout", "die.txt": "crashed", "grow.txt": "oversize"}
    assert desk.files()["die.txt"]["attempts"] == 3 and desk.holding("walrus") == ["good.txt"]
    desk.run_once()
    assert desk.moves("die.txt").count("processing") == 3, "after three crashes it stays failed"

    desk.sabotage("")
    assert desk.command("retry", desk.root / "inbox/die.txt") == {"queued": 1}
    desk.run_once()
    assert sorted(errors(desk)) == ["grow.txt", "hang.txt"]


@pytest.mark.skipif(os.geteuid() == 0 and not os.path.exists("/usr/bin/setpriv"), reason="root can read any file")
def test_an_unreadable_file_heals_with_chmod(desk):
    if os.geteuid() == 0:
        desk.prefix = ["/usr/bin/setpriv", "--bounding-set=-dac_override,-dac_read_search"]
    path = desk.put("inbox/secret.txt", GOOD)
    path.chmod(0)
    with desk.daemon():
        assert desk.wait_for("secret.txt", "failed")["error"]["type"] == "unreadable"
        path.chmod(0o644)
        desk.wait_for("secret.txt")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
def test_a_stop_in_mid_file_leaves_no_worker_behind(desk, tmp_path, number):
    desk.sabotage("reader")
    desk.put("inbox/hang.txt", f"HANG {tmp_path}/hung")
    with desk.daemon() as daemon:
        until((tmp_path / "hung").exists)
        family = psutil.Process(daemon.pid).children(recursive=True)
        daemon.send_signal(number)
        assert daemon.wait(60) == (-number if number == signal.SIGKILL else 0)

    def is_running(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    assert len(family) >= 2, "the worker and its own child"
    until(lambda: not any(map(is_running, family)))
    left = desk.files()["hang.txt"]
    assert (left["state"], left["attempts"]) == (("processing", 1) if number == signal.SIGKILL else ("queued", 0))


def test_a_passage_that_the_model_cannot_take_holds_up_no_other_file(desk):
    desk.sabotage("model")
    desk.put("inbox/good.txt", GOOD)
    desk.put("inbox/odd.txt", "POISON for the narwhal.")
    desk.run_once()
    assert errors(desk) == {"odd.txt": "model"} and desk.holding("walrus narwhal") == ["good.txt", "odd.txt"]

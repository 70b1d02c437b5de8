"""Records among several processes, kills, backups, upkeep and another model."""

import json
import subprocess

from desks import PROGRAM, DeskDriver, until
from dropdesk.state.records import ranking


def upsert(name, content, **more):
    return {"op": "upsert", "doc": {"id": name, "type": "report", "content": content}, **more}


def best(desk, query):
    return desk.call("db", op="query", query=query, k=1)["hits"][0]["id"]


def write_together(desk, name):
    """Three processes merge fields of their own into the same ten documents."""
    batches = [[upsert(f"{name}{n}", {f"by{writer}": n}, mode="merge") for n in range(10)] for writer in range(3)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen([*PROGRAM, "db", "--desk", desk.root], **pipes) for _ in batches]
    for process in processes:  # so that none is still starting when the others write
        print('{"op": "list"}', file=process.stdin, flush=True)
    assert all(json.loads(process.stdout.readline())["ok"] for process in processes)
    for process, batch in zip(processes, batches, strict=True):
        print(*map(json.dumps, batch), sep="\n", file=process.stdin, flush=True)
    replies = [json.loads(line) for process in processes for line in process.communicate()[0].splitlines()]
    assert len(replies) == 30 and sum(reply["result"]["created"] for reply in replies) == 10
    for n in range(10):
        assert desk.call("db", op="fetch", id=f"{name}{n}")["doc"]["content"] == {"by0": n, "by1": n, "by2": n}


def test_several_processes_lose_nothing_and_neither_does_a_kill_or_a_restore(desk, tmp_path):
    session = {"store": "session", "session_id": "s"}
    write_together(desk, "alone")
    with desk.daemon() as daemon:
        write_together(desk, "served")
        desk.call("db", **upsert("passing", {}), **session)
        assert json.loads(desk.cli("db", stdin=json.dumps({"op": "fetch", "id": "passing", **session})).stdout)["ok"]
        desk.call("db", **upsert("last", {"text": "Bees swarm in May"}))
        daemon.kill()
        daemon.wait()
    assert best(desk, "honey insects") == "last"
    assert not desk.api.db({"op": "fetch", "id": "passing", **session})["ok"]
    desk.call("backup", path=str(tmp_path / "backup"))
    other = DeskDriver(tmp_path / "other")
    other.command("restore", tmp_path / "backup")
    assert other.call("db", op="list")["items"] == desk.call("db", op="list")["items"]
    assert best(other, "honey insects") == "last"
    other.close()


def test_vectors_are_shared_outlast_upkeep_and_follow_the_model(desk, monkeypatch):
    def vectors():
        return desk.sql("SELECT model, count(*) FROM vectors GROUP BY model")

    def run_with_upkeep():
        desk.sql("INSERT OR REPLACE INTO meta VALUES ('upkeep_at', '2001-01-01T00:00:00Z')")
        desk.api.close()
        desk.run_once()

    texts = {"bees": "Bees swarm in May", "twin": "Bees swarm in May", "tax": "File the return", "gone": "Old news"}
    for name, text in texts.items():
        desk.call("db", **upsert(name, {"text": text}))
    with desk.daemon():
        until(lambda: vectors() and vectors()[0][1] == 3)
    desk.call("db", op="delete", id="gone")
    run_with_upkeep()
    [(model, count)] = vectors()
    assert count == 2 and (desk.root / "AppData/VSM_records_Data/index.usearch").exists()
    monkeypatch.setattr(ranking, "COMPARED_DIRECTLY", 0)  # so that the saved index answers
    assert best(desk, "honey insects") == "bees"

    desk.configure('[model]\ndocument_prefix = "passage: "\n')
    assert best(desk, "income declaration") == "tax"  # before any daemon has taken up the new model
    desk.sql("DELETE FROM vectors WHERE model != ?", (model,))
    run_with_upkeep()
    [(new_model, count)] = vectors()
    assert count == 2 and new_model != model and best(desk, "income declaration") == "tax"

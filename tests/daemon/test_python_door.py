"""`Desk` and the names beside it, as a program that runs for long uses them."""

import inspect
import pickle
import re
import subprocess
import sys
from datetime import date
from pathlib import Path

from dropdesk import daemon
from dropdesk.daemon import Desk, JobPosting, StoredDocument


def upsert(desk, name, **more):
    doc = {"id": name, "type": "report", "content": {"text": "Bees swarm in May"}}
    assert desk.db({"op": "upsert", "doc": doc, **more})["ok"]


def listed(desk, **more):
    return [item["id"] for item in desk.db({"op": "list", **more})["result"]["items"]]


def test_the_docs_name_all_that_is_public():
    page = (Path(__file__).parents[2] / "docs/reference/api.md").read_text("utf-8")
    named = set(re.findall(r"`(\w+)[(`]", page.partition("## Python")[2].partition("\n## ")[0]))
    assert {*daemon.__all__, *(name for name in dir(Desk(".")) if not name.startswith("_"))} <= named
    assert all(getattr(daemon, name) for name in daemon.__all__)


def test_a_tool_is_a_plain_function_that_can_be_passed_to_another_process():
    assert inspect.isfunction(daemon.vectordb) and "self" not in inspect.signature(daemon.vectordb).parameters
    assert daemon.vectordb.__doc__ and pickle.loads(pickle.dumps(daemon.vectordb)) is daemon.vectordb


def test_a_model_can_be_upserted(desk):
    doc = StoredDocument(id="job_1", type="job_posting", content=JobPosting(title="Baker"))
    assert desk.api.db({"op": "upsert", "doc": doc})["result"]["created"]
    back = StoredDocument.model_validate(desk.api.db({"op": "fetch", "id": "job_1"})["result"]["doc"])
    assert JobPosting.model_validate(back.content) == JobPosting(title="Baker")


def test_a_request_means_the_same_with_a_daemon_and_without(desk):
    folder = desk.put("../notes/bees.md", "---\ndate: 2024-05-01\n---\nBees swarm in May.").parent

    def found():
        assert desk.call("watch", path=folder)["project"] == "notes"
        return desk.holding("bees", project={"notes", "other"}, after=date(2024, 5, 1))

    assert found() == []
    with desk.daemon():
        desk.wait_for("bees.md")
        assert found() == ["bees.md"]


def test_a_desk_follows_its_settings(desk, monkeypatch):
    def score():
        return desk.api.vectordb("insects")["result"]["hits"][0]["score"]

    upsert(desk.api, "a")
    usual = score()
    desk.put("dropdesk.toml", '[model]\nquery_prefix = "About tax law: "\n')
    assert score() < usual
    desk.put("dropdesk.toml", "modle = 1\n")
    assert "modle" in desk.api.db({"op": "list"})["error"]
    desk.put("dropdesk.toml", "")
    assert score() == usual
    monkeypatch.setenv("DROPDESK_MODEL__QUERY_PREFIX", "About tax law: ")
    assert score() < usual


def test_a_document_outlives_a_kill_is_backed_up_and_a_desk_follows_the_restore(desk, tmp_path):
    upsert(desk.api, "early", store="session", session_id="s")
    with desk.daemon() as process:
        assert listed(desk.api, store="session", session_id="s") == ["early"]
        upsert(desk.api, "before")
        process.kill()
    desk.command("backup", tmp_path / "backup")
    upsert(desk.api, "undone")
    desk.command("restore", tmp_path / "backup")
    upsert(desk.api, "after")
    assert desk.sql("SELECT id FROM records ORDER BY position") == [("before",), ("after",)]


def test_forked_processes_share_a_desk_and_outlive_their_parent(desk):
    code = """if True:
        import os, sys
        from dropdesk.daemon import Desk
        desk = Desk(sys.argv[1])
        def put(name):
            assert desk.db({"op": "upsert", "doc": {"id": name, "type": "report", "content": {}}})["ok"]
        put("parent")
        (begun, begin), (ended, end) = os.pipe(), os.pipe()
        for child in "abc":
            if not os.fork():
                os.close(end)
                put(child)
                os.write(begin, b".")
                os.read(ended, 1)
                for number in range(20):
                    put(f"{child}{number}")
                os._exit(0)
        for _ in "abc":
            os.read(begun, 1)
        desk.close()
    """
    done = subprocess.run([sys.executable, "-P", "-c", code, desk.root], capture_output=True, text=True, timeout=300)
    assert not done.stderr and len(listed(pickle.loads(pickle.dumps(desk.api)), limit=100)) == 64

"""A task goes when its cause has gone, or when a user says so. Standing questions and baselines are set likewise."""

import base64
from pathlib import Path

import pytest
from dropdesk.config.errors import DropdeskError

OLD = "---\ndate: 2020-03-01\n---\n"
BINS = "When are the bins emptied?"
GOLDEN = '{"question": "Is the cellar dry?", "file": "cellar.md"}\n'


@pytest.fixture(scope="module")
def desk(shared_desk):
    minutes = f"{OLD}# Minutes\n\nDecision: Buy the van.\n\nDecision: Rent the hall.\n"
    return shared_desk.fill({"club/minutes.md": minutes, "home/cellar.md": f"{OLD}The cellar is dry."})


def tasks(desk, kind, project=None, listed="fix_queue"):
    found = desk.call("health")[listed]
    return [each for each in found if each["kind"] == kind and project in (None, each["project"])]


def test_a_question_leaves_the_queue_once_a_document_answers_it(desk):
    moon = "How far is the moon?"
    assert not any(desk.call("ask", query=each)["found"] for each in (moon, BINS, BINS))
    assert [each["target"] for kind in ("not_found", "repeated_questions") for each in tasks(desk, kind)] == [BINS] * 2
    desk.fill({"home/bins.md": "# Bins\n\nThe bins are emptied every Tuesday morning.\n"})
    assert [each["target"] for each in tasks(desk, "not_found")] == [moon] and not tasks(desk, "repeated_questions")
    assert desk.sql("SELECT count(*) FROM search_history") == [(3,)]


def test_a_wrong_answer_leaves_the_queue_once_its_file_is_corrected(desk):
    desk.fill({"home/rent.md": "The rent is due on the ninth day of the month."})
    [cited] = desk.call("ask", query="When is the rent due?")["citations"]
    desk.call("feedback", query="When is the rent due?", id=cited["id"], quote=cited["quote"], verdict="wrong")
    assert tasks(desk.fill({"home/cat.md": "The cat is grey."}), "wrong_answer")
    assert not tasks(desk.fill({"home/rent.md": "The rent is due on the third day of the month."}), "wrong_answer")


def test_an_answers_basis_changes_only_with_what_bears_on_it(desk):
    asked = {"query": "Is the cellar dry?", "project": "home"}
    answer = desk.call("ask", **asked, remember=False)
    asked["cited"] = [each["id"] for each in answer["citations"]]
    assert desk.fill({"club/song.md": "We sing on Sundays."}).call("answer_basis", **asked)["basis"] == answer["basis"]
    desk.fill({"home/cellar.md": f"{OLD}The cellar is dry now."})
    assert desk.call("answer_basis", **asked)["basis"] != answer["basis"]


def test_a_dismissed_task_comes_back_only_for_what_is_new(desk):
    [stale] = tasks(desk, "staleness", "home")
    assert stale["id"] in desk.cli("health", "--all").stdout
    desk.command("health", "dismiss", stale["id"])
    assert not tasks(desk, "staleness", "home") and tasks(desk, "staleness", "home", "dismissed") == [stale]
    [again] = tasks(desk.fill({"home/roof.md": f"{OLD}The roof leaks."}), "staleness", "home")
    assert [Path(each).name for each in again["files"]] == ["roof.md"]
    desk.call("health_dismiss", task=stale["id"], undo=True)
    assert len(tasks(desk, "staleness", "home")[0]["files"]) == 2
    with pytest.raises(DropdeskError, match="no such task"):
        desk.call("health_dismiss", task="0123")


def test_a_confirmed_decision_is_not_stale_and_that_outlasts_its_files_absence(desk):
    van, hall = tasks(desk, "staleness", "club")[0]["decisions"]
    confirmed = desk.command("decisions", "confirm", van, "--reason", "It still runs")
    assert confirmed["confirmed_at"] and not confirmed["set_by_user"]
    path = desk.root / "inbox/library/club/minutes.md"
    text = path.read_text()
    path.unlink()
    desk.fill({}).fill({"club/minutes.md": f"{text}\nWe had tea.\n"})
    assert tasks(desk, "staleness", "club")[0]["decisions"] == [hall]
    desk.call("decision_supersede", id=van, by=hall)
    with pytest.raises(DropdeskError, match="is superseded"):
        desk.call("decision_confirm", id=van)
    desk.call("decision_reject", id=hall)
    assert [each["decisions"] for each in tasks(desk, "decision_link")] == [[van]]


def test_a_question_is_kept_answered_and_is_then_no_longer_a_repeated_one(desk):
    question = "What colour is the cat?"
    desk.fill({"home/cat.md": "The cat is grey."})
    assert all(desk.call("ask", query=question)["found"] for _ in range(2)) and tasks(desk, "repeated_questions")
    other = desk.put("inbox/questions/what-colour-is-the-cat.txt", "How far is the moon?")
    kept = desk.command("questions", "keep", question, "--project", "home")
    assert Path(kept["path"]).read_text() == f"{question} project:home\n" and "moon" in other.read_text()
    assert desk.call("question_keep", query=question, project="home") == kept | {"already_there": True}
    assert "takes effect at the next `dropdesk run`" in desk.cli("questions", "keep", "How far is the moon?").stdout
    (desk.root / "inbox/questions/how-far-is-the-moon.txt").unlink()
    listed = {each["state"]: each for each in desk.fill({}).command("questions")["items"]}
    assert listed.keys() == {"answered", "not_found"} and listed["answered"]["answer"] == "The cat is grey. [1]"
    cat = {"source": str(desk.root / "inbox/library/home/cat.md"), "page": None, "quote": "The cat is grey."}
    assert listed["answered"]["sources"] == [cat] and not tasks(desk, "repeated_questions")
    Path(listed["answered"]["answer_path"]).write_text("Mine.")
    items = desk.fill({"home/cat.md": "The cat is black."}).call("standing_questions")["items"]
    [edited] = [each for each in items if each["edited_path"]]
    assert edited["answer"] == "The cat is black. [1]" and edited["answer_path"].endswith(".new.md")


def test_an_added_golden_set_can_be_run_and_an_earlier_run_made_its_baseline(desk):
    def add(text, name="set.jsonl"):
        return desk.call("eval_add", name=name, content=base64.b64encode(text.encode("utf-16")).decode())["golden"]

    first, _ = (desk.call("eval", golden=add(GOLDEN), baseline=flag)["run_id"] for flag in (False, True))
    desk.command("eval", "--set-baseline", first)
    assert desk.call("eval", golden="evals/set.jsonl")["compared_with"] == first
    desk.put("evals/set.jsonl", "# mine")
    assert add(GOLDEN) == "evals/set.new.jsonl" and (desk.root / "evals/set.jsonl").read_text() == "# mine"
    for text, name, words in (("{", "a.jsonl", "a.jsonl holds no usable"), (GOLDEN, "../a", "not a file name")):
        with pytest.raises(DropdeskError, match=words):
            add(text, name)

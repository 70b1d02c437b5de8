"""`eval`: reading golden sets, the measures, drift, and regressions against a baseline."""

import json

import pytest
from dropdesk.config.errors import DropdeskError
from dropdesk.handlers.library.evals import scoring
from dropdesk.handlers.library.evals.golden import Question, read_golden

LEASE = "# Rent\n\nThe rent is due on the third day of each month.\n\n# Pets\n\nCats are allowed in the flat.\n"
RENT = {"id": "rent", "question": "When is the rent due?", "file": "home/lease.md", "quote": "due on the THIRD day"}
BOILER = {"id": "boiler", "question": "How often is the boiler serviced?", "file": "boiler.txt"}
MOON = {"id": "moon", "question": "How far away is the moon?", "decline": True}


def lines(*questions):
    return "".join(f"{json.dumps(each) if isinstance(each, dict) else each}\n" for each in questions)


@pytest.fixture(scope="module")
def desk(shared_desk):
    return shared_desk.fill({"home/lease.md": LEASE, "home/boiler.txt": "The boiler is serviced every two years."})


def run(desk, name, *questions, **options):
    return desk.call("eval", golden=str(desk.put(name, lines(*questions))), **options)


def test_measures_are_recorded_and_leave_no_history(desk):
    result = run(desk, "first.jsonl", RENT | {"expected_answer": "third day"}, BOILER, MOON)
    assert [result[key] for key in ("passed", "recall_at_k", "precision_at_k", "mrr")] == [3, 1, 0.2, 1]
    assert result["questions"][0]["has_expected_answer"]
    runs = "SELECT golden_set, status, config_hash, baseline FROM eval_runs WHERE id = ?"
    assert desk.sql(runs, (result["run_id"],)) == [("first.jsonl", "completed", result["config_hash"], 0)]
    rows = desk.sql("SELECT question_id, mrr FROM eval_results WHERE eval_run_id = ?", (result["run_id"],))
    assert rows == [("rent", 1), ("boiler", 1), ("moon", None)]
    assert desk.sql("SELECT * FROM search_history") == []
    listed = desk.call("eval_history")["runs"][-1]
    assert (listed["id"], listed["passed"], listed["total"], listed["mrr"]) == (result["run_id"], 3, 3, 1)
    assert run(desk, "first.jsonl", MOON, k=3)["config_hash"] != result["config_hash"]


def test_chunk_ids_quotes_over_a_cut_and_what_is_not_there(desk):
    ((chunk,),) = desk.sql("SELECT id FROM chunks WHERE content LIKE 'The rent%'")
    ask = {"question": RENT["question"]}
    result = run(
        desk,
        "kinds.jsonl",
        ask | {"id": 1, "expected_chunks": [chunk]},
        ask | {"id": 2, "expected": [{"file": "lease.md", "quote": "each month. Cats are"}, {"file": "gone.md"}]},
        ask | {"id": 3, "file": "lease.md", "quote": "on the fourth day"},
        ask | {"id": 4, "expected_chunks": []},
    )
    assert [(each["passed"], each["recall_at_k"], each["problems"]) for each in result["questions"]] == [
        (True, 1, []),
        (True, 0.5, ["no indexed file is called gone.md"]),
        (False, 0, ["the quote is not in lease.md"]),
        (False, None, []),
    ]


def test_a_regression_exits_1_and_names_its_questions(desk):
    golden = desk.put("held.jsonl", lines(RENT, BOILER, MOON))
    baseline = desk.command("eval", golden, "--baseline")
    desk.put("inbox/library/home/lease.md", f"# Keys\n\nThere are three keys.\n\n{LEASE}")
    desk.put("inbox/library/home/boiler.txt", "The boiler is serviced every spring.")
    desk.run_once()
    result = desk.call("eval", golden=str(golden))
    assert (result["compared_with"], result["regressions"], result["drifted"]) == (baseline["run_id"], [], ["boiler"])
    desk.put("inbox/library/home/lease.md", "Cats are allowed in the flat.")
    desk.put("inbox/library/home/moon.md", "The moon is 384,000 km away from the earth.")
    desk.run_once()
    done = desk.cli("eval", golden, "--json")
    reply = json.loads(done.stdout)
    assert (done.returncode, reply["ok"]) == (1, False)
    assert reply["error"].endswith(": rent, moon.")
    assert reply["result"]["questions"][0]["changed_since"] == str(baseline["run_id"])
    assert desk.call("eval", golden=str(golden), baseline=True)["regressions"] == []
    assert desk.call("eval", golden=str(golden))["regressions"] == []


def test_a_falling_mean_is_a_regression_only_past_the_tolerance():
    def scored(name, hits):
        return scoring.score(Question(id=name, question="?", file="a"), [{"right"}], hits, "yes", 5)

    pairs = [(scored("a", ["right"]), scored("a", ["wrong", "right"])), (scored("b", ["right"]),) * 2]
    assert scoring.regressions(pairs, 0.05) == [scoring.Regression(id="a", why="MRR fell from 1.00 to 0.50")]
    assert scoring.regressions(pairs, 0.25) == []
    assert not scored("a", ["wrong", "other", "right"]).passed


def test_bad_lines_are_named_by_number_and_skipped(tmp_path):
    misspelt = {"id": "x", "question": "Why?", "file": "a.md", "qoute": "so"}
    entries = ("# a comment", RENT, "", '{"id": "cut', {"id": "bare", "question": "Why?"}, RENT, "12", misspelt, MOON)
    (tmp_path / "g").write_text(lines(*entries, BOILER | {"decline": True}, {"id": "mute", "file": "a.md"}))
    questions, bad = read_golden(tmp_path / "g")
    assert [each.name for each in questions] == ["rent", "moon"]
    causes = {4: "not valid JSON", 5: "needs a `file`", 6: "used before", 7: "not a JSON object", 8: "mean `quote`"}
    causes |= {10: "also to be declined", 11: "`question`"}
    assert [each.line for each in bad if causes[each.line] in each.problem] == list(causes)


@pytest.mark.parametrize(
    "content",
    [
        lines(RENT, MOON).replace("\n", "\r\n").encode("utf-16"),
        json.dumps([RENT, MOON], indent=2).encode("utf-8-sig"),
        json.dumps([RENT, MOON]).encode(),
    ],
    ids=["utf-16", "indented", "array"],
)
def test_a_set_is_read_however_it_was_saved(tmp_path, content):
    (tmp_path / "g").write_bytes(content)
    questions, bad = read_golden(tmp_path / "g")
    assert ([each.name for each in questions], bad) == (["rent", "moon"], [])


def test_a_set_with_no_question_is_refused(desk):
    with pytest.raises(DropdeskError, match=r"no usable question\. Line 1: it is not valid JSON"):
        run(desk, "table.csv", "id,question", "a,Why?")
    with pytest.raises(DropdeskError, match="No such file"):
        desk.call("eval", golden="missing.jsonl")

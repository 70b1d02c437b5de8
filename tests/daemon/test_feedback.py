"""Marking answers as right or wrong: keeping the marks, and what evals and the health view make of them."""

import json

import click
import pytest
from click.testing import CliRunner
from desk_stores import stores_of
from dropdesk.config.errors import DropdeskError
from dropdesk.daemon.cli import ask as ask_command
from dropdesk.daemon.operations.access.project import Project
from dropdesk.daemon.operations.context import Context
from dropdesk.state.db.database import now

pytestmark = pytest.mark.integration

RENT = "When is the rent due?"
DUE = "The rent is due on the third day of each month."
FILES = {
    "home/lease.md": f"# Lease\n\nThe flat has two rooms. {DUE}\n",
    "home/boiler.txt": "The boiler is serviced every two years.",
    "shop/prices.md": "| Item | Small | Large |\n|-|-|-|\n| Tea | 3 | 4 |\n| Iced tea | 4 | 4 |\n| Cocoa | 4 | 5 |\n",
}


@pytest.fixture(scope="module")
def filled(shared_desk):
    return shared_desk.fill(FILES)


@pytest.fixture
def home(filled):
    for table in ("feedback", "search_history"):
        filled.sql(f"DELETE FROM {table}")
    return filled


def hit(desk, words):
    return desk.hits(words, mode="keyword", remember=False, excerpts=True)[0]


def say(desk, verdict, words, query=RENT, **request):
    request = {"query": query, "id": hit(desk, words)["id"], "quote": words} | request
    return desk.call("feedback", verdict=verdict, **request)["items"]


def marks(desk):
    return [(each["question"], each["verdict"], each["quote"]) for each in desk.call("feedback_list")["items"]]


def wrong_answers(desk, **request):
    return [task["target"] for task in desk.call("health", **request)["fix_queue"] if task["kind"] == "wrong_answer"]


def test_a_mark_is_of_a_sentence_and_can_be_changed_and_taken_back(home):
    say(home, "wrong", "third day")
    say(home, "right", "rent is due", query="when is the RENT due")
    assert marks(home) == [("when is the RENT due", "right", DUE)]
    assert home.call("feedback_list", query=RENT, project="home")["items"] == []
    assert say(home, "none", "each month") == []
    [item] = say(home, "right", "boiler")
    home.call("feedback", mark=item["mark"], verdict="none")
    assert marks(home) == []


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"id": 10**9}, "There is no passage"),
        ({"quote": "fourth day"}, "does not hold that quote"),
        ({"query": " "}, "`query` and `id` are needed"),
    ],
)
def test_what_cannot_be_marked(home, request_, message):
    with pytest.raises(DropdeskError, match=message):
        say(home, "right", "third day", **request_)
    assert marks(home) == []


def test_the_numbers_of_the_last_answer_are_marked_on_the_command_line(home):
    assert "third day" in home.cli("ask", RENT, "--project", "home").stdout
    assert DUE in home.cli("wrong").stdout
    assert wrong_answers(home) == [RENT] and "home: You marked what was found" in home.cli("health").stdout
    assert [(each["verdict"], each["project"]) for each in home.command("right", 1)["items"]] == [("right", ["home"])]
    assert "ends at number" in home.envelope("right", 9)["error"]
    assert home.command("right", "--undo")["items"] == []


def test_a_wrong_answer_is_a_task_until_another_is_given_or_confirmed(home):
    say(home, "wrong", "third day")
    home.call("ask", query=RENT)
    home.hits(RENT, type="text")
    assert wrong_answers(home) == wrong_answers(home, project="home") == [RENT]
    assert wrong_answers(home, project="shop") == []
    say(home, "right", "boiler")
    assert wrong_answers(home) == []
    say(home, "none", "boiler")
    say(home, "none", "third day")
    say(home, "wrong", "boiler")
    assert wrong_answers(home) == [RENT]
    home.call("ask", query=RENT.lower())
    assert wrong_answers(home) == []


def test_eval_runs_on_the_marks_and_on_their_golden_set_alike(home):
    with pytest.raises(DropdeskError, match="No answer has been marked"):
        home.call("eval")
    serviced = "How often is the boiler serviced?"
    say(home, "right", "third day", project="home")
    say(home, "wrong", "two rooms", project="home")
    say(home, "wrong", "boiler", query=serviced)
    golden = home.put("marked.jsonl", home.cli("feedback", "--golden").stdout)
    assert json.loads(golden.read_text().splitlines()[0])["expected"] == [
        {"file": "inbox/library/home/lease.md", "quote": DUE}
    ]
    for request in ({}, {"golden": str(golden)}):
        outcomes = [(q["question"], q["passed"], q["cites_wrong"]) for q in home.call("eval", **request)["questions"]]
        assert outcomes == [(RENT, True, False), (serviced, False, True)]
    assert wrong_answers(home) == [serviced]
    assert home.sql("SELECT 1 FROM eval_results WHERE question_id LIKE '%rent%'") == []


def test_a_connection_for_one_project_neither_sees_nor_changes_marks(home):
    say(home, "wrong", "boiler", project="home")
    project = Project(Context(stores_of(home)), "home")
    for operation in ("feedback", "feedback_list"):
        with pytest.raises(DropdeskError, match="sees only"):
            project.perform(operation, {})


def test_asking_and_searching_the_same_words_is_one_asking(home):
    moon = "How far away is the moon?"
    home.hits("how far away is the moon")
    home.hits("zeppelin", mode="keyword")
    assert not home.call("ask", query=moon)["found"]
    home.hits(moon)
    assert home.sql("SELECT query, asked FROM search_history ORDER BY id") == [("zeppelin", 0), (moon, 1)]
    home.sql("UPDATE search_history SET searched_at = ?", (now(days_ago=1),))
    assert home.hits(moon)
    health = home.call("health")
    assert [(each["query"], each["count"]) for each in health["not_found"]] == [(moon, 1)]
    assert health["repeated"] == []
    say(home, "right", "boiler", query=moon)
    assert home.call("health")["not_found"] == []


@pytest.mark.parametrize(
    ("row", "column", "before"),
    [("Tea", "Large", "| Tea | 3 | "), ("Iced tea", "Large", "| Iced tea | 4 | "), ("Cocoa", "Small", "| Cocoa | ")],
)
def test_a_cell_is_told_from_others_that_read_alike(home, row, column, before):
    table, cell = hit(home, "cocoa"), {"row": row, "column": column}
    start, _ = home.call("passage", id=table["id"], quote="4", cell=cell)["quote_span"]
    assert table["content"][:start].endswith(before)
    assert say(home, "right", "cocoa", quote="4", cell=cell)[0]["quote"].startswith(before)


def test_the_closest_passage_is_set_apart_on_the_command_line(home, capsys):
    ask_command._show_nearest([hit(home, "boiler"), hit(home, "rent")], has_closest=True)
    shown = capsys.readouterr().out
    places = [shown.index(words) for words in ("The closest", "boiler.txt", "dropdesk right 1", "Other", "lease.md")]
    assert places == sorted(places)


def test_a_cell_is_named_on_the_command_line_and_its_row_is_what_gets_marked(home):
    question, table = "What does a small cocoa cost?", hit(home, "cocoa")
    cell = {"quote": "4", "cell": {"row": "Cocoa", "column": "Small"}, "decision": None}
    answer = {"answer": "4 [1]", "citations": [table | table["metadata"] | cell], "closest": False}
    answer |= {"block": None, "worded_by": None, "nearest": [], "warnings": [], "suggestions": [], "resting": []}

    @click.command()
    def show():
        click.get_current_context().meta["dropdesk.desk"] = str(home.root)
        ask_command._show({"query": question, "project": []}, answer)

    assert "row “Cocoa”, column “Small”" in CliRunner().invoke(show, catch_exceptions=False).stdout
    home.command("wrong")
    assert marks(home) == [(question, "wrong", "| Cocoa | 4 | 5 |")]


def test_a_mark_outlives_edits_renames_a_long_absence_and_a_restore(desk, tmp_path):
    desk.fill(FILES)
    say(desk, "right", "third day")
    kept = [(RENT, "right", DUE)]
    edited = f"# Lease\n\n## Pets\n\nCats are allowed.\n\n## Money\n\n{DUE}\n"
    desk.fill({"home/lease.md": edited})
    lease = (desk.root / "inbox/library/home/lease.md").rename(desk.root / "inbox/library/home/tenancy.md")
    desk.run_once()
    assert marks(desk) == kept

    desk.command("backup", tmp_path / "backups")
    say(desk, "none", "third day")
    desk.api.close()
    desk.command("restore", tmp_path / "backups")
    assert marks(desk) == kept

    desk.fill({"home/tenancy.md": edited.replace("third", "fifth")})
    assert desk.call("feedback_list")["golden"][0]["expected"] == [{"file": "inbox/library/home/tenancy.md"}]

    lease.unlink()
    desk.run_once()
    assert marks(desk) == [] and desk.sql("SELECT question FROM feedback") == [(None,)]
    desk.sql("UPDATE departed_files SET departed_at = '2001-01-01T00:00:00Z'")
    desk.sql("INSERT OR REPLACE INTO meta VALUES ('upkeep_at', '2001-01-01T00:00:00Z')")
    desk.run_once()
    desk.fill({"home/tenancy.md": "Another text has taken its name."})
    assert marks(desk) == []
    desk.fill({"home/tenancy.md": edited})
    assert marks(desk) == kept


def test_marks_and_coach_mode_follow_a_renamed_project_but_not_a_moved_file(desk):
    def said():
        projects = [each["project"] for each in desk.call("feedback_list")["items"]]
        return projects, desk.call("coach")["per_project_mode"]

    library = desk.fill(FILES).root / "inbox/library"
    say(desk, "wrong", "third day", project="home")
    desk.call("coach", mode="on", project="home")
    desk.call("file_move", moves=[{"path": "inbox/library/home/boiler.txt", "to": "inbox/library/cellar/boiler.txt"}])
    assert said() == ([["home"]], {"home": "coach"})
    desk.call("file_move", moves=[{"path": "inbox/library/home", "to": "inbox/library/flat"}])
    assert said() == ([["flat"]], {"flat": "coach"})
    (library / "flat").rename(library / "house")
    desk.run_once()
    assert said() == ([["house"]], {"house": "coach"})
    desk.sql("UPDATE feedback SET question = NULL")  # as after its file has been away
    assert [each["question"] for each in desk.call("feedback_list", query=RENT, project="house")["items"]] == [RENT]

"""The health view, its fix queue, and Coach Mode's gates and cooldown."""

import hashlib
import re
from datetime import date, timedelta
from operator import itemgetter
from pathlib import Path
from types import SimpleNamespace

import pytest
from desk_stores import stores_of
from dropdesk.config.errors import DropdeskError
from dropdesk.daemon.cli.coach import show_suggestions
from dropdesk.handlers.formats.readers import named_type
from dropdesk.handlers.library.health.coach import suggest
from dropdesk.state.db.database import now


def note(days_ago, text):
    return f"---\ndate: {date.today() - timedelta(days=days_ago)}\n---\n{text}\n"


@pytest.fixture(scope="module")
def filled(shared_desk):
    files = {
        "Büro/van.md": note(1, "Decision: Buy the van."),
        "Büro/hall.md": note(2, "Decision: Rent the hall."),
        "Büro/door.md": note(3, "Decision: Paint the door.\nRationale: It rusts."),
        "old/roof.md": note(100, "The roof leaks."),
        "old/cellar.md": note(400, "The cellar is dry."),
        "old/odd.md": "---\ntitle: *x*\n---\nThe stairs creak.",
        "old/broken.pdf": "not a PDF",
        "old/blank.txt": "",
        "old/mended.txt": "",
        "old/film.part": "half",
        "adr/1.md": "# ADR 1: Files\n\nStatus: superseded by ADR 9\n\n## Decision\n\nKeep orders in files.",
        "adr/2.md": note(1, "# ADR 2: Queue\n\nStatus: proposed\n\n## Decision\n\nKeep orders in a queue."),
        "adr/sync.md": note(1, "# Sync\n\nAttendees: the team\n\nWe talked about orders."),
    }
    shared_desk.fill(files)
    queue = next(item for item in shared_desk.call("decisions")["items"] if item["source"].endswith("2.md"))
    shared_desk.call("decision_set", id=queue["id"], status="decided")
    shared_desk.put("inbox/library/adr/2.md", files["adr/2.md"].replace("proposed", "rejected"))
    shared_desk.put("inbox/library/adr/3.md", note(1, "# ADR 3: Mail\n\n## Decision\n\nSend orders by mail."))
    shared_desk.put("inbox/library/old/mended.txt", "Now it has words.")
    old = shared_desk.root / "inbox/library/old"
    (old / "blank.txt").rename(old / "empty.txt")
    shared_desk.run_once()
    return shared_desk


@pytest.fixture
def desk(filled):
    for table in ("search_history", "coach_suggestion_log"):
        filled.sql(f"DELETE FROM {table}")
    filled.sql(
        "UPDATE user_settings SET global_mode_default = 'boring', per_project_mode = '{}', coach_cooldown_days = 7"
    )
    return filled


def searched(desk, query, found, times=1, project=None, days_ago=0):
    for _ in range(times):
        desk.sql(
            "INSERT INTO search_history (query, project, results_count, not_found, searched_at) VALUES (?, ?, ?, ?, ?)",
            (query, project, found, not found, now(days_ago)),
        )


def tasks(desk, kind, **request):
    return [task for task in desk.call("health", **request)["fix_queue"] if task["kind"] == kind]


def test_runs_failures_and_whatever_was_skipped_are_shown(desk):
    health = desk.call("health")
    assert [(run["files_total"], run["files_failed"]) for run in health["index_runs"]][-1] == (12, 3)
    facts = itemgetter("source_type", "error_type", "resolved")
    assert {Path(each["path"]).name: facts(each) for each in health["failures"]} == {
        "broken.pdf": ("pdf", "parse_error", False),
        "empty.txt": ("text", "no_text", False),
        "mended.txt": ("text", "no_text", True),
    }
    assert [(each["count"], each["reason"]) for each in health["skipped"]] == [(1, "hidden, temporary or ignored")]
    assert [Path(each["path"]).name for each in health["file_warnings"]] == ["odd.md"]
    assert health["stale"]["older_than_days"] == {"90": 2, "180": 1, "365": 1}
    assert [Path(each["source"]).name for each in health["stale"]["oldest"]] == ["cellar.md", "roof.md"]


def test_the_tables_that_the_manual_names_can_be_read(desk):
    page = (Path(__file__).parents[2] / "docs/reference/api.md").read_text("utf-8").partition("## The database")[2]
    tables = re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\| (`.*?) \|", page)))
    counts = {table: desk.sql(f"SELECT count(*) FROM {table}")[0][0] for table in tables}
    assert counts["chunks"] == counts["chunk_embeddings"] == counts["chunk_embeddings_fallback"] > 0


def test_a_failure_follows_its_file_through_a_rename(desk):
    query = "SELECT file_path, error_message FROM ingestion_errors WHERE error_type = 'no_text' AND resolved_at IS NULL"
    [(path, message)] = desk.sql(query)
    assert path == "inbox/library/old/empty.txt" and message.startswith("empty.txt is empty.")


@pytest.mark.parametrize(
    ("name", "source_type"),
    [("a.md", "markdown"), ("a.DOCX", "word"), ("a.ods", "excel"), ("a.recipe.json", "recipe"), ("a.xyz", None)],
)
def test_a_file_that_cannot_be_read_has_the_type_that_its_name_promises(name, source_type):
    assert named_type(name) == source_type


@pytest.mark.parametrize(("part", "total"), [("BÜRO/", 3), ("old/Roof", 1), ("r*f", 0), ("[a-z]", 0), ("?", 0)])
def test_files_are_listed_by_a_part_of_their_path_in_any_case(desk, part, total):
    assert desk.call("recent_files", name=part, state="processed")["total"] == total


def test_the_queue_is_by_priority_and_says_what_to_do(desk):
    queue = desk.call("health")["fix_queue"]
    assert [task["priority"] for task in queue] == sorted(task["priority"] for task in queue)
    assert all(task["action"] and task["reason"] for task in queue)
    assert len({task["id"] for task in queue}) == len(queue)
    assert {(task["kind"], Path(task["target"]).name, task["priority"]) for task in queue} >= {
        ("ingestion", "broken.pdf", 2),
        ("ingestion", "empty.txt", 3),
        ("staleness", "cellar.md", 4),
        ("decision_link", "1.md", 3),
        ("decision_conflict", "2.md", 2),
        ("incomplete_note", "3.md", 2),
        ("incomplete_note", "sync.md", 3),
        ("metadata", "odd.md", 3),
        ("low_volume", "Büro", 4),
    }
    assert "mended.txt" not in str(queue)


def test_a_person_sees_failed_files_before_advice_of_a_higher_priority(desk):
    shown = desk.cli("health", "--all").stdout
    assert "mended.txt: no_text, resolved on" in shown and "broken.pdf is not a PDF" in shown
    queue = shown.partition("Fix queue")[2]
    places = [queue.index(words) for words in ("Broken", "empty.txt is", "Upkeep", "Worth adding", "has only")]
    assert places == sorted(places)


def test_questions_that_were_not_found_or_keep_being_asked(desk):
    desk.hits("airship", mode="keyword")
    desk.hits("airship", mode="keyword")
    searched(desk, "zeppelin", False)
    searched(desk, "roof", False, days_ago=3)
    searched(desk, "Roof?", True, times=3)
    searched(desk, "long ago", False, days_ago=8)
    health = desk.call("health")
    assert [each["query"] for each in health["not_found"]] == ["zeppelin"]
    assert [(each["query"], each["count"]) for each in health["repeated"]] == [("Roof?", 3)]
    assert [task["priority"] for kind in ("not_found", "repeated_questions") for task in tasks(desk, kind)] == [2, 3]


def test_a_low_hit_rate_needs_five_searches(desk):
    searched(desk, "attic", False, times=4, project="old")
    assert not tasks(desk, "low_hit_rate")
    searched(desk, "roof", True, project="old")
    assert [(task["project"], task["priority"]) for task in tasks(desk, "low_hit_rate")] == [("old", 1)]


def test_health_of_one_project(desk):
    assert {task["project"] for task in desk.call("health", project="büro")["fix_queue"]} == {"Büro"}
    with pytest.raises(DropdeskError, match="no project nowhere"):
        desk.call("health", project="nowhere")


def suggestions(desk, *names, freshness="HIGH", **options):
    """For an answer that cites these files."""
    query = "SELECT chunks.id, source_date FROM chunks JOIN documents d ON d.id = document_id WHERE source_path LIKE ?"
    rows = {name: desk.sql(query, (f"%/{name}.md",))[0] for name in names}
    cited = [
        SimpleNamespace(id=row[0], source=name, source_date=row[1], freshness=freshness) for name, row in rows.items()
    ]
    return suggest(stores_of(desk), cited, **options).suggestions


def types(*arguments, **options):
    return [each.type for each in suggestions(*arguments, **{"enabled": True} | options)]


def test_the_request_wins_over_the_project_and_that_over_the_default(desk):
    def is_on(**options):
        return bool(suggestions(desk, show_anyway=True, **options))

    assert (is_on(), is_on(enabled=True)) == (False, True)
    assert desk.command("coach", "on", "--project", "Büro")["per_project_mode"] == {"Büro": "coach"}
    assert (is_on(), is_on(projects=["büro"]), is_on(projects=["Büro"], enabled=False)) == (False, True, False)
    desk.call("coach", mode="on")
    desk.call("coach", mode="off", project="BÜRO")
    assert (is_on(), is_on(projects=["old"]), is_on(projects=["Büro"])) == (True, True, False)
    assert desk.call("coach", mode="auto", project="Büro")["per_project_mode"] == {}
    assert "No project is called" in desk.call("coach", mode="on", project="typo")["warnings"][0]


def test_ask_adds_suggestions_and_leaves_the_answer_alone(desk):
    def ask(**request):
        return desk.call("ask", query="Does the roof leak?", **request)

    plain = ask()
    assert plain["found"] and plain["suggestions"] == ask(coach=True, remember=False)["suggestions"] == []
    coached = ask(coach=True)
    assert [each["type"] for each in coached["suggestions"]] == ["coverage_gaps"]
    assert coached | {"suggestions": []} == plain and "roof.md" in coached["suggestions"][0]["text"]
    until = str(date.today() + timedelta(7))
    assert ask(coach=True) == plain | {"resting": [coached["suggestions"][0] | {"until": until}]}
    assert f"holds back 1 suggestion until {until}" in desk.cli("ask", "Does the roof leak?", "--coach").stdout
    desk.call("coach", mode="on", project="old")
    assert not ask(project="old", coach=False)["suggestions"] and ask(project="old")["suggestions"]
    shown = desk.cli("ask", "Does the roof leak?", "--coach-anyway").stdout
    assert shown.index("The roof leaks.") < shown.index("Suggestions (Coach Mode):") < shown.index("Why:")


def test_upkeep_forgets_suggestions_once_they_are_old_and_have_rested(desk):
    for days in (1, 1000, 3000):
        desk.sql(
            "INSERT INTO coach_suggestion_log (datetime, project, suggestion_type, suggestion_fingerprint, was_shown) "
            "VALUES (?, 'all', ?, '', 1)",
            (now(days), str(days)),
        )
    desk.sql("INSERT INTO decision_identities (file_id, keys) VALUES (9999, '{}')")
    for cooldown, left in ((2000, [("1",), ("1000",)]), (7, [("1",)])):
        desk.call("coach", cooldown_days=cooldown)
        desk.sql("INSERT OR REPLACE INTO meta VALUES ('upkeep_at', '2001-01-01T00:00:00Z')")
        desk.run_once()
        assert desk.sql("SELECT suggestion_type FROM coach_suggestion_log ORDER BY id") == left
    assert desk.sql("SELECT id FROM decision_identities WHERE file_id = 9999") == []


def test_gates(desk):
    anyway = {"show_anyway": True}
    assert types(desk, **anyway) == types(desk, "roof", freshness="LOW", **anyway) == ["coverage_gaps"]
    assert types(desk, "van", "hall", freshness="LOW", **anyway) == ["staleness"]
    assert types(desk, "van", "hall", **anyway) == ["capture_hygiene", "health_ingestion", "health_metadata"]
    assert types(desk, "van", "door", projects=["Büro"], **anyway) == ["health_low_volume"]


def test_a_suggestion_has_evidence_or_is_a_hypothesis(desk, capsys):
    (gap,) = suggestions(desk, enabled=True)
    (stale,) = suggestions(desk, "roof", "cellar", "van", freshness="LOW", enabled=True)
    assert (gap.hypothesis, stale.hypothesis, stale.evidence) == (True, False, ["cellar", "roof"])
    assert gap.id == hashlib.sha256(f"coverage_gaps:{gap.text.lower()}".encode()).hexdigest()
    show_suggestions([gap.model_dump(), stale.model_dump()])
    shown = capsys.readouterr().out
    assert "Suggestions (Coach Mode):\n1. Hypothesis: " in shown
    assert shown.count("Why: ") == 2


def test_the_cooldown_is_by_type_and_project(desk):
    assert [types(desk), types(desk), types(desk, projects=["old"])] == [["coverage_gaps"], [], ["coverage_gaps"]]
    assert types(desk, "van", "hall", freshness="LOW") == ["staleness"]
    assert types(desk, "van", "hall", freshness="LOW") == ["capture_hygiene"]
    desk.sql("UPDATE coach_suggestion_log SET datetime = ?", (now(days_ago=6),))
    assert not types(desk)
    desk.call("coach", cooldown_days=5)
    assert types(desk) == ["coverage_gaps"]


def test_dismissing_starts_the_cooldown(desk):
    (shown,) = suggestions(desk, enabled=True, projects=["old"])
    desk.sql("UPDATE coach_suggestion_log SET datetime = ?", (now(days_ago=30),))
    assert desk.command("coach", "dismiss", shown.id[:8])["project"] == "old"
    desk.call("coach_dismiss", suggestion="coverage_gaps")
    assert types(desk, projects=["old"]) == types(desk) == []
    assert desk.sql("SELECT was_shown FROM coach_suggestion_log ORDER BY id") == [(1,), (0,), (0,)]
    with pytest.raises(DropdeskError, match="No suggestion `abcdef12`"):
        desk.call("coach_dismiss", suggestion="abcdef12")

"""Decisions on a live desk: links between files, what users set, and what survives a file's changes."""

import hashlib
import itertools
import os
from pathlib import Path

import pytest
from desk_stores import stores_of
from desks import until
from dropdesk.config.errors import DropdeskError
from dropdesk.handlers.library.decisions.storing import plan_links
from dropdesk.state.decisions.identities import forget_departed
from dropdesk.state.decisions.lookup import chunks_with_status, lineages


def record(title, status="Accepted", statement=None):
    statement = statement or f"We will go with {title.lower()}."
    return f"# {title}\n\n## Status\n\n{status}\n\n## Context\n\nIt was time.\n\n## Decision\n\n{statement}\n"


class Project:
    """One project on a desk whose daemon runs."""

    def __init__(self, desk, name):
        self.desk, self.name, self.folder = desk, name, desk.root / "inbox/library" / name

    def put(self, name, text):
        """Save a file, and wait until this version is indexed."""
        path = self.desk.put(f"inbox/library/{self.name}/{name}", text)
        self.indexed(path)
        return path

    def indexed(self, path):
        wanted = (str(path), "processed", hashlib.sha256(path.read_bytes()).hexdigest())
        until(
            lambda: wanted in [(f["path"], f["state"], f["correlation_id"]) for f in self.desk.call("files")["items"]]
        )

    def remove(self, name):
        (self.folder / name).unlink()
        until(lambda: str(self.folder / name) not in [file["path"] for file in self.desk.call("files")["items"]])

    def rename(self, old, new):
        (self.folder / new).parent.mkdir(exist_ok=True)
        (self.folder / old).rename(self.folder / new)
        self.indexed(self.folder / new)

    def items(self, **filters):
        return self.desk.call("decisions", project=self.name, **filters)["items"]

    def __getitem__(self, name):
        (item,) = [item for item in self.items() if item["source"] == str(self.folder / name)]
        return item

    def standing(self, name):
        return self[name]["status"], self[name]["superseded_by"]


@pytest.fixture(scope="module")
def live(shared_desk):
    shared_desk.configure("[scan]\nsettle_seconds = 0.02\n")
    with shared_desk.daemon():
        yield shared_desk


@pytest.fixture
def project(live, numbers=itertools.count()):  # noqa: B008
    return Project(live, f"p{next(numbers)}")


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("link", ["[the next](0002-queue.md)", "ADR-2", "Use a queue", "[x](0002-misspelt.html)"])
def test_a_link_is_followed_whichever_file_arrives_first(project, link, order):
    files = [("0001-files.md", record("Use files", f"Superseded by {link}")), ("0002-queue.md", record("Use a queue"))]
    for name, text in files[::order]:
        project.put(name, text)
    assert project.standing("0001-files.md") == ("superseded", project["0002-queue.md"]["id"])


def test_a_number_means_the_record_of_the_same_series(project):
    project.put("a/0001-old.md", record("Old", "Superseded by ADR-2"))
    project.put("b/0002-other.md", record("Other"))
    assert project.standing("a/0001-old.md") == ("superseded", None)
    assert project["a/0001-old.md"]["stated_successor"] == "ADR-2"
    project.put("a/archive/0002-new.md", record("New"))
    assert project["a/0001-old.md"]["superseded_by"] == project["a/archive/0002-new.md"]["id"]


def test_links_and_ids_survive_renames_and_reindexing(project):
    project.put("old.md", record("Old one", "Superseded by [it](new.md)"))
    project.put("new.md", record("New one"))
    ids = project["old.md"]["id"], project["new.md"]["id"]
    project.rename("new.md", "elsewhere/newer.md")
    project.rename("old.md", "attic/older.md")
    chunk = project["attic/older.md"]["chunk_id"]
    project.desk.call("reindex", paths=[str(project.folder)])
    until(lambda: project["attic/older.md"]["chunk_id"] != chunk)
    assert (project["attic/older.md"]["id"], project["attic/older.md"]["superseded_by"]) == ids


def test_supersedes_counts_while_the_newer_record_is_there_and_accepted(project):
    project.put("0001-a.md", record("First"))
    project.put("0002-b.md", record("Second", "Proposed\n\nSupersedes ADR-1"))
    assert project.standing("0001-a.md") == ("decided", None)
    newer = project.desk.call("decision_set", id=project["0002-b.md"]["id"], status="decided")
    assert project.standing("0001-a.md") == ("superseded", newer["id"])
    older = project["0001-a.md"]["id"]
    project.remove("0002-b.md")
    until(lambda: project.desk.sql("SELECT status FROM decisions WHERE id = ?", (older,)) == [("decided",)])


def test_files_that_supersede_each_other_make_no_cycle(project):
    project.put("1.md", record("One", "Superseded by [2](2.md)"))
    project.put("2.md", record("Two", "Superseded by [1](1.md)"))
    assert sum(item["superseded_by"] is not None for item in project.items()) == 1
    assert len(project.desk.call("decision_history", id=project["1.md"]["id"])["successors"]) <= 1


def test_a_mark_survives_edits_atomic_saves_absence_and_damage(project):
    text = record("Use pigeons")
    path = project.put("a.md", text)
    project.put("b.md", record("Use owls"))
    old, new = project["a.md"]["id"], project["b.md"]["id"]
    project.desk.call("decision_supersede", id=old, by=new, reason="Owls fly at night")

    def holds():
        return (project["a.md"]["id"], *project.standing("a.md")) == (old, "superseded", new)

    project.put("a.md", record("Use doves", statement="Doves carry all the mail."))
    assert holds()
    os.replace(project.desk.put("draft", text), path)
    project.indexed(path)
    assert holds()
    for name, content in (("a.md", text), ("b.md", record("Use owls"))):
        project.remove(name)
        project.put(name, content)
        assert holds()
    path.write_bytes(b"")
    until(lambda: len(project.items()) == 1)
    with pytest.raises(DropdeskError, match="is gone"):
        project.desk.call("decision_history", id=old)
    project.put("a.md", text)
    assert holds()
    events = project.desk.call("decision_history", id=old)["events"]
    assert [(event["origin"], event["status"], event["reason"]) for event in events] == [
        ("file", "decided", None),
        ("user", "superseded", "Owls fly at night"),
    ]


def test_in_notes_a_mark_follows_its_statement(project):
    def notes(*statements):
        project.put("2024-03-05-notes.md", "# Meeting\n\n" + "".join(f"Decision: {each}\n\n" for each in statements))
        return [(item["id"], item["status"]) for item in project.items()]

    (first, _), (second, _) = notes("Buy the grean van.", "Rent the hall on 3 days.")
    for each in (first, second):
        project.desk.call("decision_reject", id=each)
    after = notes("Paint the door.", "Rent the hall on 4 days.", "Buy the green van.")
    assert [status for _, status in after] == ["decided", "decided", "obsolete"]
    assert after[2][0] == first
    assert notes("Rent the hall on 3 days.") == [(second, "obsolete")]
    assert project.items()[0]["decision_date"] == "2024-03-05"


def test_a_chain_has_a_history_and_refuses_a_cycle(project):
    project.put("n.md", "Decision: Meet on Monday.\n\nDecision: Meet on Tuesday.\n\nDecision: Meet on Friday.\n")
    a, b, c = (item["id"] for item in project.items())
    call = project.desk.call
    call("decision_supersede", id=a, by=b)
    assert call("decision_supersede", id=b, by=c)["superseded_at"]
    history = call("decision_history", id=b)
    assert [[item["id"] for item in history[side]] for side in ("predecessors", "successors")] == [[a], [c]]
    for old, new, message in (
        (c, a, "cycle, since “Meet on Monday.” has itself been replaced by “Meet on Friday.”"),
        (c, c, "itself"),
        (a, c, "already"),
        (c, 0, "no"),
    ):
        with pytest.raises(DropdeskError, match=message):
            call("decision_supersede", id=old, by=new)
    assert [item["id"] for item in project.items(status="active")] == [c]
    undone = call("decision_set", id=a, status="auto")
    assert (undone["status"], undone["superseded_by"], undone["set_by_user"]) == ("decided", None, False)


@pytest.mark.parametrize(("status", "why"), [("rejected", "was rejected"), ("proposed", "is only a proposal")])
def test_what_is_not_in_force_replaces_nothing(project, status, why):
    project.put("n.md", "Decision: Meet on Monday.\n\nDecision: Meet on Tuesday.\n")
    old, new = (item["id"] for item in project.items())
    project.desk.call("decision_set", id=old, status="decided", reason="As ever")
    project.desk.call("decision_set", id=new, status=status)
    with pytest.raises(DropdeskError, match=f"“Meet on Tuesday.” {why}"):
        project.desk.call("decision_supersede", id=old, by=new)
    assert [(item["id"], item["reason"]) for item in project.items(status="decided")] == [(old, "As ever")]


def test_every_passage_of_a_record_carries_its_status(project):
    project.put("0001-a.md", record("First", "Superseded by ADR-2"))
    project.put("0002-b.md", record("Second", "Superseded by ADR-3"))
    project.put("0003-c.md", record("Third"))
    project.put("notes.md", "# Lunch\n\nSoup was served.\n\n# Van\n\nDecision: Buy the van.\n")
    stores = stores_of(project.desk)
    rows = project.desk.sql(
        "SELECT chunks.id, source_path, content FROM chunks JOIN documents ON documents.id = document_id "
        "WHERE project = ?",
        (project.name,),
    )
    owners = lineages(stores.database, stores.roots, [row[0] for row in rows])
    assert [content for chunk, _, content in rows if chunk not in owners] == ["Soup was served."]
    first = {chunk for chunk, path, _ in rows if path.endswith("a.md")}
    assert len(first) == 3
    for (own,) in map(owners.get, first):
        names = [Path(each.source).name for each in (own.successor, own.latest)]
        assert (own.decision.status, names) == ("superseded", ["0002-b.md", "0003-c.md"])
    assert first <= chunks_with_status(stores.database, ["superseded"])
    assert not first & chunks_with_status(stores.database, ["active", "deprecated"])


def test_a_deleted_file_leaves_no_text_and_its_mark_outlasts_any_absence(project):
    project.put("b.md", record("Unmarked"))
    unmarked = project["b.md"]["id"]
    project.remove("b.md")
    project.put("a.md", record("Quokka plan", "Superseded by Wombat plan", "We will feed the quokka."))
    marked = project.desk.call("decision_reject", id=project["a.md"]["id"])["id"]
    project.remove("a.md")
    tables = project.desk.sql("SELECT name FROM sqlite_schema WHERE type = 'table' AND name LIKE 'decision%'")
    dump = str([project.desk.sql(f"SELECT * FROM {name}") for (name,) in tables]).lower()
    assert "quokka" not in dump
    assert "wombat" not in dump
    forget_departed(stores_of(project.desk).database, "2999")
    assert project.desk.sql("SELECT id FROM decision_identities WHERE id IN (?, ?)", (marked, unmarked)) == [(marked,)]
    project.put("a.md", record("Quokka plan", statement="We will feed all the quokkas."))
    assert (project["a.md"]["id"], project["a.md"]["status"]) == (marked, "obsolete")


def minutes(project, statement="Paint teh hall green.", day="2024-03-05", report="The roof is sound again."):
    return f"# Club {project.name}\n\nDate: {day}\n\n{report}\n\nDecision: {statement}\n\nAda will see to the keys.\n"


def rejected(project, name, text):
    project.put(name, text)
    return project.desk.call("decision_reject", id=project[name]["id"], reason="Too dear")["id"]


def settled(project):
    """Once the marks have been passed on, as far as they ever will be."""
    for product in plan_links(stores_of(project.desk)):
        product.build()
    return [item["status"] for item in project.items()]


@pytest.mark.parametrize("is_away", [False, True])
def test_a_mark_outlives_a_mended_typing_error_but_goes_to_no_other_words(project, is_away):
    marked = rejected(project, "a.md", minutes(project))
    for statement, is_same in (("Paint the hall green.", True), ("Paint the wall green.", False)):
        if is_away:
            project.remove("a.md")
        project.put("a.md", minutes(project, statement))
        assert (project["a.md"]["id"] == marked, project["a.md"]["status"] == "obsolete") == (is_same, is_same)


@pytest.mark.parametrize("statement", ["Paint teh hall green.", "Paint the hall green."])
@pytest.mark.parametrize("goes_first", [False, True])
def test_a_mark_follows_a_copy_once_the_original_is_gone(project, statement, goes_first):
    rejected(project, "a.md", minutes(project))
    if goes_first:
        project.remove("a.md")
    project.put("moved/b.md", minutes(project, statement) + "Bo took the notes." * goes_first)
    if not goes_first:
        assert settled(project) == ["obsolete", "decided"]
        project.remove("a.md")
    until(lambda: project["moved/b.md"]["status"] == "obsolete")
    assert "Too dear" in str(project.desk.call("decision_history", id=project["moved/b.md"]["id"])["events"])
    project.put("a.md", minutes(project))
    assert settled(project) == ["obsolete", "obsolete"]


def test_a_successor_and_the_latest_word_follow_moves_there_and_back(project):
    def move(old, new):
        project.put(new, (project.folder / old).read_text())
        project.remove(old)
        settled(project)

    project.put("a.md", record(f"Use pigeons in {project.name}"))
    project.put("b.md", record(f"Use owls in {project.name}"))
    project.desk.call("decision_supersede", id=project["a.md"]["id"], by=project["b.md"]["id"])
    for name in ("a.md", "b.md"):
        move(name, f"new/{name}")
    assert project.standing("new/a.md") == ("superseded", project["new/b.md"]["id"])
    project.desk.call("decision_set", id=project["new/a.md"]["id"], status="proposed")
    move("new/a.md", "a.md")
    assert project.standing("a.md") == ("proposed", None)


@pytest.mark.parametrize("name", ["a.md", "b.md"])
def test_a_mark_goes_to_no_other_meeting(project, name):
    rejected(project, "a.md", minutes(project))
    project.remove("a.md")
    project.put(name, minutes(project, day="2024-04-02"))
    project.put("c.md", minutes(project, report="The choir met apart. " + " ".join(map(str, range(40)))))
    assert settled(project) == ["decided", "decided"]


def test_a_mark_goes_to_no_other_record_of_the_same_name(project):
    rejected(project, "0005.md", record("ADR 5: Use geese"))
    project.remove("0005.md")
    project.put("0005.md", record("ADR 5: Buy a boat"))
    assert settled(project) == ["decided"]


def test_a_duplicate_that_is_rejected_and_deleted_leaves_its_twin_in_force(project):
    project.put("a.md", minutes(project))
    project.put("b.md", minutes(project))
    project.desk.call("decision_reject", id=project["a.md"]["id"])
    project.remove("a.md")
    assert settled(project) == ["decided"]


def test_the_commands(project):
    project.put("n.md", "Decision: Paint it \x1b[31mred.\n\nDecision: Paint it blue.\n")
    a, b = (item["id"] for item in project.items())
    desk = project.desk
    assert desk.command("decisions", "supersede", a, b, "--reason", "too loud")["superseded_by"] == b
    shown = desk.cli("decisions", "history", a).stdout
    assert f"superseded by id {b}, set by you: too loud" in shown
    assert "\x1b" not in shown
    assert "Paint it blue." in desk.cli("decisions", "--project", project.name, "--status", "decided").stdout
    refused = desk.cli("decisions", "set", a, "fine")
    assert (refused.returncode, "Use proposed" in refused.stderr) == (1, True)

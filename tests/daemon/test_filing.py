"""Replacing, moving and removing files, and taking that back."""

import json
import os
import tempfile
from pathlib import Path
from urllib.parse import urlencode

import pytest
from desks import until
from dropdesk.config.errors import DropdeskError
from web_clients import serving

EXAMPLES = Path(__file__).parents[2] / "examples"
MINUTES = "# Minutes, 3 March 2026\n\nDecision: We will paint the boathouse green.\n"


@pytest.fixture(scope="module")
def client(shared_desk):
    with serving(shared_desk) as client:
        yield client


def upload(client, path, content, **options):
    return client.send("POST", f"/api/upload?{urlencode({'path': path, **options})}", content)


def add(client, path, content, **options):
    result = upload(client, path, content, **options).json()["result"]
    until(lambda: state_of(client, result["path"]) in ("processed", "failed"))
    return result


def state_of(client, path):
    return {item["path"]: item["state"] for item in client.call("files")["items"]}.get(str(client.desk.root / path))


def move(client, path, to, **options):
    return client.call("file_move", moves=[{"path": path, "to": to}], **options)


def undo(client, result):
    for step in result["undo"]:
        client.call(step["operation"], **step["request"])


def texts(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_a_decision_keeps_its_status_through_a_move_a_removal_and_their_undoing(client):
    def decisions():
        return [(each["id"], each["status"], Path(each["source"]).name) for each in client.call("decisions")["items"]]

    add(client, "inbox/library/club/minutes.md", MINUTES)
    [(own, *_)] = decisions()
    client.call("decision_set", id=own, status="obsolete")
    moved = move(client, "inbox/library/club/minutes.md", "inbox/library/boats/2026/march.md")
    assert decisions() == [(own, "obsolete", "march.md")]
    assert client.desk.holding("boathouse", project="boats") == ["march.md"]
    removed = client.call("file_remove", paths=["inbox/library/boats"])
    assert decisions() == client.desk.holding("boathouse") == []
    undo(client, removed)
    until(lambda: decisions() == [(own, "obsolete", "march.md")])
    undo(client, moved)
    assert decisions() == [(own, "obsolete", "minutes.md")]
    assert (client.desk.root / "inbox/library/club/minutes.md").read_text() == MINUTES


def test_a_taken_name_is_refused_or_replaced_and_replacing_clears_the_failure(client):
    name, file = "inbox/library/house/boiler.docx", client.desk.root / "inbox/library/house/boiler.docx"
    add(client, name, b"PK\3\4 cut short")
    assert state_of(client, name) == "failed"
    assert upload(client, name, b"other", if_taken="refuse").status == 409
    assert upload(client, name, b"PK\3\4 cut short", if_taken="refuse").json()["result"]["already_there"]
    file.chmod(0o600)
    mended = add(client, "inbox/library/house/boiler.md", "The boiler runs at 55 degrees.", instead_of=name)
    assert (state_of(client, name), state_of(client, mended["path"])) == (None, "processed")
    assert os.stat(mended["path"]).st_mode & 0o777 == 0o600
    corrected = add(client, "inbox/library/house/boiler.md", "The boiler runs at 60 degrees.", if_taken="replace")
    assert [hit["content"] for hit in client.desk.hits("boiler", mode="keyword")] == ["The boiler runs at 60 degrees."]
    undo(client, corrected)
    assert texts(file.parent) == {"boiler.md": "The boiler runs at 55 degrees."}
    undo(client, mended)
    assert os.listdir(file.parent) == ["boiler.docx"] and file.read_bytes() == b"PK\3\4 cut short"


def test_a_posting_comes_back_with_its_status_and_its_edited_letter(client):
    def jobs():
        return [(job["id"], job["status"]) for job in client.call("jobs")["items"]]

    add(client, "inbox/profile/cv.md", (EXAMPLES / "jobs/cv.md").read_bytes())
    add(client, "inbox/jobs/posting.md", (EXAMPLES / "jobs/posting.md").read_bytes())
    [folder] = until(lambda: [path.parent for path in client.desk.root.glob("outbox/letters/*/letter.pdf")])
    (folder / "letter.md").write_text("Dear all,\n\nMy own words.\n")
    (folder / "job.toml").write_text('status = "interview"\n')
    [before] = jobs()
    assert before[1] == "interview"
    removed = client.call("file_remove", paths=["inbox/jobs/posting.md"])
    until(lambda: not (folder.parent / "index.md").exists())
    assert jobs() == []
    undo(client, removed)
    until(lambda: jobs() == [before])
    assert "My own words." in (folder / "letter.md").read_text()


def test_a_run_keeps_its_marks_and_ids_through_a_new_name_and_the_trash(client):
    def papers(run):
        reply = client.post("research_papers", run=run).json()
        return {
            (each["source_id"], each["title"], each["decision"]) for each in reply.get("result", {}).get("items", [])
        }

    run = client.call("research_new", question="Do otters use tools?")["run_id"]
    ris = (
        f"TY  - JOUR\nTI  - Otters and {word} as tools\nPY  - 2020\nER  - \n" for word in ("stones", "glass bottles")
    )
    add(client, f"runs/{run}/imports/otters.ris", "".join(ris))
    first = min(until(lambda: papers(run)))[0]
    client.call("research_mark", run=run, papers=[first], decision="out")
    before = papers(run)
    assert len(before) == 2 and min(before)[2] == "out"
    for number in range(4):  # each new name starts a build, which the next one meets
        until(lambda run=run: run in [event["run"] for event in client.desk.events("phase_ended")])
        move(client, f"runs/{run}", f"runs/{(run := f'try {number}')}")
    move(client, f"runs/{run}", "runs/otters")
    removed = client.call("file_remove", paths=["runs/otters"])
    assert client.call("research_status")["items"] == []
    undo(client, removed)
    until(lambda: papers("otters") == before and state_of(client, "runs/otters/imports/otters.ris") == "processed")
    until(lambda: client.call("research_status", run="otters")["items"][0]["status"] == "completed")
    assert list((client.desk.root / "runs").rglob("*.new.*")) == []
    assert os.listdir(client.desk.root / "runs") == ["otters"]


def test_a_file_moved_to_another_part_of_the_inbox_is_read_as_what_belongs_there(client):
    add(client, "inbox/jobs/soup.md", "Simmer the lentils with a bay leaf.")
    assert state_of(client, "inbox/jobs/soup.md") == "failed"
    move(client, "inbox/jobs/soup.md", "inbox/library/soup.md")
    until(lambda: client.desk.holding("lentils") == ["soup.md"])


def test_folders_of_one_name_are_merged_and_a_refusal_changes_nothing(client):
    library = client.desk.root / "inbox/library/merging"
    before = {"a/1.md": "one", "a/2.md": "two", "b/2.md": "deux", "b/3.md": "trois"}
    for name, text in before.items():
        client.desk.put(library / name, text)
    moves = [{"path": str(library / "a"), "to": str(library / "b")}]
    assert client.post("file_move", moves=moves).status == 409 and texts(library) == before
    for if_taken, clash in [("keep_both", {"b/2.md": "deux", "b/2 (2).md": "two"}), ("replace", {"b/2.md": "two"})]:
        merged = client.call("file_move", moves=moves, if_taken=if_taken)
        assert texts(library) == {"b/1.md": "one", "b/3.md": "trois", **clash} and os.listdir(library) == ["b"]
        undo(client, merged)
        assert texts(library) == before


def test_what_is_restored_never_overwrites_what_came_since(client):
    folder = client.desk.root / "inbox/library/since"
    client.desk.put(folder / "a.md", "old")
    client.desk.put(folder / "b.md", "other")
    ids = client.call("file_remove", paths=[str(folder)])["trashed"]
    client.desk.put(folder / "a.md", "new")
    assert client.post("trash_restore", ids=ids).status == 409 and texts(folder) == {"a.md": "new"}
    client.call("trash_restore", ids=ids, if_taken="keep_both")
    assert texts(folder) == {"a.md": "new", "a (2).md": "old", "b.md": "other"}
    assert client.post("trash_restore", ids=ids).status == 404


def test_nothing_but_users_files_on_the_desk_is_touched(desk, tmp_path):
    outside = desk.put(tmp_path / "notes/a.md", "watched")
    inner = desk.put("runs/sample/downloads/inner/b.md", "watched within the desk")
    for folder in (outside.parent, inner.parent):
        desk.call("watch", path=str(folder))
    for name in ("inbox/library/own.md", "inbox/profile/applicant.toml", "outbox/a.md", "inbox/library/.hidden.md"):
        desk.put(name, "mine")
    (desk.root / "inbox/library/linked").symlink_to(outside.parent)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*") if "AppData" not in str(path)}
    for path in [
        *(str(outside), str(outside.parent), str(inner), "runs/sample", "inbox/library/linked/a.md", "inbox", "runs"),
        *("inbox/library", "inbox/profile/applicant.toml", "outbox/a.md", "dropdesk.toml", "AppData/dropdesk.db", ""),
        *("inbox/library/.hidden.md", "inbox/library/../../dropdesk.toml", "inbox/library/", "inbox/a\0", "trash/a"),
    ]:
        for operation, request in [
            ("file_remove", {"paths": ["inbox/library/own.md", path]}),
            ("file_move", {"moves": [{"path": path, "to": "inbox/library/x.md"}]}),
            ("file_move", {"moves": [{"path": "inbox/library/own.md", "to": path}], "if_taken": "replace"}),
            ("file_replace", {"path": path, "source": str(outside)}),
        ]:
            with pytest.raises(DropdeskError) as refusal:
                desk.call(operation, **request)
            assert refusal.value.error_type in ("forbidden", "request", "ignored"), (operation, path)
    assert {path: path.read_bytes() for path in before} == before


def test_a_note_in_the_trash_cannot_send_a_file_elsewhere(desk):
    desk.put("inbox/library/a.md", "text")
    [entry] = desk.call("file_remove", paths=["inbox/library/a.md"])["trashed"]
    note = desk.root / "trash" / entry / ".origin.json"
    note.write_text(json.dumps(json.loads(note.read_text()) | {"name": "../a.md"}))
    with pytest.raises(DropdeskError, match="does not lie in the inbox"):
        desk.call("trash_restore", ids=[entry])


def test_a_library_on_another_disk_uses_the_trash_too(desk):
    if not os.path.isdir("/dev/shm") or os.stat("/dev/shm").st_dev == desk.root.stat().st_dev:
        pytest.skip("there is no second file system")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as disk:
        (library := desk.root / "inbox/library").rmdir()
        library.symlink_to(disk)
        os.utime(desk.put("inbox/library/far/deep/a.md", "text"), (1e9, 1e9))
        ids = desk.call("file_remove", paths=["inbox/library/far"])["trashed"]
        assert os.listdir(disk) == []
        desk.call("trash_restore", ids=ids)
        assert texts(Path(disk)) == {"far/deep/a.md": "text"} and (library / "far/deep/a.md").stat().st_mtime == 1e9


def test_the_commands_work_without_a_daemon(desk, tmp_path):
    desk.put("inbox/library/a.md", "first")
    desk.command("move", "inbox/library/a.md", "inbox/library/home/")
    replaced = desk.cli("replace", "desk/inbox/library/home/a.md", desk.put(tmp_path / "new.md", "second"))
    assert texts(desk.root / "inbox") == {"library/home/a.md": "second"}
    desk.command(*replaced.stdout.partition("To undo: dropdesk ")[2].split())
    assert texts(desk.root / "inbox") == {"library/home/a.md": "first"}
    desk.command("remove", "inbox/library/home")
    assert [(Path(each["path"]).name, each["replaced"]) for each in desk.command("trash")["items"]] == [
        ("home", False),
        ("a.md", True),
    ]
    assert desk.cli("trash", "empty").returncode == 2
    assert desk.command("trash", "empty", "--yes") == {"deleted": 2} and os.listdir(desk.root / "trash") == []


def test_projects_that_differ_only_in_letter_case_are_one(client, tmp_path):
    def projects():
        listed = client.call("catalog")["projects"]
        return [(each["name"], each["documents"]) for each in listed if each["name"].lower() == "yard"]

    library = client.desk.root / "inbox/library"
    add(client, "inbox/library/yard/a.md", "The rake hangs in the shed.")
    assert add(client, "inbox/library/YARD/b.md", "The hose lies by the tap.")["path"] == str(library / "yard/b.md")
    client.desk.put("inbox/library/Yard/c.md", "The spade leans on the fence.")
    client.desk.call("watch", path=str(client.desk.put(tmp_path / "yArD/d.md", "The barrow has a flat tyre.").parent))
    until(lambda: projects() == [("yard", 4)])
    client.desk.call("unwatch", path=str(tmp_path / "yArD"))
    move(client, "inbox/library/Yard", "inbox/library/yard")
    move(client, "inbox/library/yard", "inbox/library/YARD")
    until(lambda: projects() == [("YARD", 3)])
    assert sorted(os.listdir(library / "YARD")) == ["a.md", "b.md", "c.md"]


def test_a_desk_that_has_both_spellings_gets_one_without_reading_again(desk):
    desk.fill({"Home/a.md": "Rake.", "home/b.md": "Hose.", "home/c.md": "Spade."})
    for table, column in (("files", "CAST(path AS TEXT)"), ("documents", "source_path")):
        desk.sql(f"UPDATE {table} SET project = substr({column}, 15, 4)")
    assert len(desk.call("catalog")["projects"]) == 2
    desk.run_once()
    assert desk.call("catalog")["projects"] == [{"name": "home", "documents": 3}]
    assert desk.moves("a.md").count("processed") == 1


@pytest.mark.parametrize(
    ("saved", "expected"),
    [
        (b"caf\xc3\xa9\n", b"caf\xc3\xa9\ntea\n"),
        (b"\xef\xbb\xbfcaf\xc3\xa9\r\n", b"\xef\xbb\xbfcaf\xc3\xa9\r\ntea\r\n"),
        ("café\r\n".encode("utf-16"), b"\xef\xbb\xbfcaf\xc3\xa9\r\ntea\r\n"),
        (b"", b"tea\n"),
    ],
)
def test_an_edited_note_keeps_its_line_ends(client, saved, expected):
    file = client.desk.put("inbox/library/menu.txt", saved)
    note = client.call("note", path=str(file))
    written = client.call("note_write", path=str(file), text=f"{note['text']}tea\n", version=note["version"])
    assert file.read_bytes() == expected
    assert client.post("note_write", path=str(file), text="stale", version=note["version"]).status == 409
    assert client.post("note_write", path=str(file), text="new").status == 409
    undo(client, written)
    assert file.read_bytes() == saved


def test_only_notes_in_the_inbox_are_read_and_written(client, tmp_path):
    (client.desk.root / "inbox/library/link.md").symlink_to(client.desk.put(tmp_path / "secret.md", "secret"))
    client.desk.put("inbox/library/binary.txt", bytes(range(32)) * 9)
    for path in (
        "inbox/library/link.md",
        "dropdesk.toml",
        "outbox/problems.md",
        "inbox/library/a.pdf",
        "inbox/../a.md",
    ):
        assert 400 <= client.post("note", path=path).status < 500, path
        assert 400 <= client.post("note_write", path=path, text="x", if_taken="replace").status < 500, path
    assert "binary data" in client.post("note", path="inbox/library/binary.txt").json()["error"]


def test_the_trash_is_in_a_backup_and_its_text_is_nowhere_in_the_state(desk, tmp_path):
    desk.fill({"a.md": "The quokka smiles.", "b.md": "The wombat digs."})
    ids = desk.call("file_remove", paths=["inbox/library/a.md"])["trashed"]
    desk.api.close()
    assert desk.run_once()["counts"]["processed"] == 1
    assert [
        path for path in (desk.root / "AppData").rglob("*") if path.is_file() and b"quokka" in path.read_bytes()
    ] == []
    desk.call("backup", path=str(tmp_path / "backups"))
    desk.command("restore", tmp_path / "backups", "--desk", tmp_path / "other")
    desk.command("trash", "restore", *ids, "--desk", tmp_path / "other")
    assert (tmp_path / "other/inbox/library/a.md").read_text() == "The quokka smiles."

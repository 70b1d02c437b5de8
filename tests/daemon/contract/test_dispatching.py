"""`dispatch_files` and the tools around it."""

import hashlib
import inspect
import json
import shutil
import subprocess
import sys

import pytest
from desks import until
from dropdesk.daemon import DropdeskError, dispatch_files
from pdf_maker import make_pdf
from tinydb import TinyDB

POSTING = """# {title} (full-time)

Example Ferries Ltd is looking for a {title} to join our team in Dover.

# Your responsibilities

- Maintain the booking system

- Support the harbour office

# Requirements

- Three years of experience with Python

- Good knowledge of PostgreSQL

# What we offer

- Thirty days of holiday

Please send your application to jobs@example.org.
"""
CV = """# Sam Example

Backend developer, sam@example.org

## Experience

### Developer, Example Freight Ltd, 2019 - 2025

- Built a booking system in Python and PostgreSQL

## Education

BSc Computer Science, Example University, 2015 - 2019

## Skills

Python, PostgreSQL
"""
MINUTES = "The allotment society met on Tuesday and agreed to mend the walrus fountain before the frost."


def posting(desk, name, title="Software Engineer"):
    path = desk.put(name, make_pdf([POSTING.format(title=title)]))
    return path, sha(path)


def sha(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def counts(report):
    return {name: count for name, count in report["summary"].items() if count and name != "pdf_found"}


def dispatch(desk, folder, **options):
    return desk.api.dispatch_files(folder, **{"extract_content": False, **options})


def stored(desk, name):
    return desk.api.db({"op": "fetch", "id": name}).get("result", {}).get("doc")


def tracked(path):
    with TinyDB(path, access_mode="r") as database:
        return {record["content_sha256"]: record for record in database.table("documents").all()}


def test_the_signature_is_the_contracts():
    defaults = {name: each.default for name, each in inspect.signature(dispatch_files).parameters.items()}
    assert list(defaults.items()) == [
        ("scan_dir", inspect.Parameter.empty),
        *dict.fromkeys(["db_path", "thread_id", "dispatcher_message_id"]).items(),
        *{"recursive": True, "extensions": None, "max_files": None}.items(),
        *{"parser_agent_name": "_job_posting_parser", "dry_run": False, "extract_content": True}.items(),
    ]


def test_report_and_payload_have_the_contracts_shape(desk, monkeypatch):
    path, digest = posting(desk, "../postings/A.PDF")
    monkeypatch.setenv("DROPDESK_DESK", str(desk.root))
    monkeypatch.chdir(path.parent.parent)
    report = dispatch_files("postings", thread_id="t1")
    assert "booking system" in report["handoff_messages"][0]["message_text"]["file"].pop("content")
    facts = {"content_sha256": digest, "file_size_bytes": path.stat().st_size, "mtime_epoch": int(path.stat().st_mtime)}
    payload = {
        "type": "job_posting_pdf",
        "correlation_id": digest,
        "link": {"thread_id": "t1", "message_id": "UNKNOWN"},
        "file": {"path": str(path), "name": "A.PDF", **facts},
        "db": {"existing_record_id": None, "processing_state": "queued"},
        "requested_actions": ["parse", "extract_text", "store_job_posting", "mark_processed_on_success"],
    }
    known = dict.fromkeys(["known_unprocessed", "known_processing", "known_processed", "errors"], 0)
    message = {"target_agent": "_job_posting_parser", "correlation_id": digest, "dispatcher_message_id": "UNKNOWN"}
    assert report == {
        "agent": "data_dispatcher",
        "scan_dir": str(path.parent),
        "timestamp": report["timestamp"],
        "db": {"path": str(desk.root / "AppData/dispatcher_doc_db.json"), "reachable": True},
        "summary": {"pdf_found": 1, "new": 1, **known},
        "forwarded": [
            {"path": str(path), "content_sha256": digest, "link": {"thread_id": "t1", "message_id": "PENDING"}}
        ],
        "handoff_messages": [message | {"message_text": payload}],
        "errors": [],
        "warnings": [],
        "dry_run": False,
    }
    assert tracked(report["db"]["path"]) == {digest: {"source_path": str(path), "processing_state": "queued", **facts}}
    assert desk.moves("A.PDF") == ["new", "queued"]


def test_options_choose_the_files(desk):
    folder = posting(desk, "../postings/a.pdf")[0].parent
    posting(desk, "../postings/copy.pdf")
    posting(desk, "../postings/b.pdf", "Analyst")
    posting(desk, "../postings/deep/c.pdf", "Tester")
    posting(desk, "../postings/.hidden.pdf", "Clerk")
    desk.put("../postings/d.TXT", POSTING)
    desk.put("../postings/large.pdf", b"x" * 2**17)
    desk.configure("[limits]\nfile_mb = 0.1\n")
    dry = dispatch(desk, folder, dry_run=True, db_path=folder / "db.json")
    assert counts(dry) == {"new": 3, "known_processing": 1, "errors": 1} and "large.pdf" in dry["errors"][0]["error"]
    assert dry["forwarded"] == dry["handoff_messages"] == [] and not (folder / "db.json").exists()
    assert desk.files() == {} and len(desk.call("status")["folders"]) == 1
    assert dispatch(desk, folder, dry_run=True, recursive=False)["summary"]["new"] == 2
    assert dispatch(desk, folder, dry_run=True, extensions=["txt"])["summary"]["pdf_found"] == 1
    assert counts(dispatch(desk, folder, max_files=2)) == counts(dry)
    assert desk.states() == {"a.pdf": "queued", "b.pdf": "queued"}
    assert [entry["path"] for entry in dispatch(desk, folder)["forwarded"]] == [str(folder / "deep/c.pdf")]


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"scan_dir": "absent"}, "`scan_dir`"),
        ({"scan_dir": "dropdesk.toml"}, "`scan_dir`"),
        ({"scan_dir": "outbox"}, "`scan_dir`"),
        ({"scan_dir": "a\0"}, "`scan_dir`"),
        ({"max_files": -1}, "`max_files`"),
        ({"extensions": [1]}, "`extensions.0`"),
        ({"parser_agent_name": "_cover_letter_generator"}, "`parser_agent_name`"),
        ({"db_path": "other.json"}, "`db_path`"),
        ({"db_path": "new.txt"}, "`db_path`"),
        ({"db_path": "dropdesk.toml"}, "not valid JSON"),
    ],
)
def test_bad_arguments_are_refused_and_change_nothing(shared_desk, monkeypatch, options, named):
    monkeypatch.chdir(shared_desk.root)
    posting(shared_desk, "postings/a.pdf")
    other = shared_desk.put("other.json", '{"mine": 1}')
    with pytest.raises(DropdeskError) as refusal:
        shared_desk.api.dispatch_files(**{"scan_dir": "postings", **options})
    assert named in refusal.value.message and refusal.value.hints
    assert shared_desk.files() == {} and other.read_text() == '{"mine": 1}'


def test_forwarded_files_are_processed_followed_and_forgotten(desk):
    path, digest = posting(desk, "../postings/a.pdf")
    folder = path.parent
    desk.put("../postings/broken.pdf", b"%PDF-1.4 and no more")
    desk.put("../postings/notes.md", MINUTES)
    assert "broken.pdf" in desk.api.dispatch_files(folder)["warnings"][0]["error"]
    with desk.daemon():
        desk.wait_until_idle(2)
        assert desk.states() == {"a.pdf": "processed", "broken.pdf": "failed"}
        source = {"kind": "file", "ref": str(path), "hash": f"sha256:{digest}", "mime": "application/pdf"}
        assert stored(desk, f"job_{digest}")["source"] == source
        assert desk.api.vectordb("programming job")["result"]["hits"][0]["id"] == f"job_{digest}"
        assert desk.hits("booking") == []
        moves = [event["to"] for event in desk.events("transition") if event["correlation_id"] == digest]
        assert moves == ["new", "queued", "processing", "processed"]
        again = dispatch(desk, folder)
        assert counts(again) == {"known_processed": 1, "known_unprocessed": 1} and len(again["forwarded"]) == 1
        edited = posting(desk, "../postings/a.pdf", "Analyst")[1]
        until(lambda: stored(desk, f"job_{edited}") and not stored(desk, f"job_{digest}"))
    path.rename(folder / "renamed.pdf")
    (folder / "broken.pdf").unlink()
    assert counts(dispatch(desk, folder)) == {"known_processed": 1}
    desk.run_once()
    assert stored(desk, f"job_{edited}")["source"]["ref"] == str(folder / "renamed.pdf")
    assert "Forgot" in desk.cli("dispatch", folder, "--forget").stdout
    assert desk.files() == {} and not stored(desk, f"job_{edited}") and len(desk.call("status")["folders"]) == 1


def test_a_library_document_stays_one_and_a_later_watch_takes_over(desk):
    path, digest = posting(desk, "inbox/library/a.pdf")
    desk.put("inbox/library/minutes.pdf", make_pdf([MINUTES]))
    posting(desk, "inbox/questions/odd.pdf", "Clerk")
    outside, other = posting(desk, "../papers/jobs/b.pdf", "Analyst")
    with desk.daemon():
        desk.wait_until_idle(3)
        assert counts(dispatch(desk, desk.root.parent)) == {"new": 3, "errors": 1}
        desk.wait_until_idle(4)
        assert stored(desk, f"job_{digest}") and stored(desk, f"job_{other}")
        assert desk.holding("booking") == ["a.pdf"] and desk.holding("walrus") == ["minutes.pdf"]
        assert "stays in the library" in desk.files()["minutes.pdf"]["warnings"][0]
        assert counts(dispatch(desk, path.parent, dry_run=True)) == {"known_processed": 1, "known_unprocessed": 1}
        desk.call("watch", path=str(outside.parent.parent))
        until(lambda: desk.holding("analyst") == ["b.pdf"] and stored(desk, f"job_{other}"))
        desk.wait_until_idle(4)
        desk.call("dispatch_forget", scan_dir=str(path.parent))
        until(lambda: not stored(desk, f"job_{digest}") and "a.pdf" in desk.holding("booking"))


def test_files_whose_folder_has_gone_do_not_stay_queued(desk):
    path, digest = posting(desk, "../postings/a.pdf")
    dispatch(desk, path.parent)
    away = path.parent.rename(path.parent.with_name("away"))
    with desk.daemon():
        assert desk.wait_for("a.pdf", "failed")["error"]["type"] == "unavailable"
        away.rename(path.parent)
        until(lambda: stored(desk, f"job_{digest}"))


@pytest.mark.parametrize("served", [False, True])
def test_of_several_processes_only_one_forwards_a_file(desk, served):
    digests = [posting(desk, f"../postings/{number}.pdf", f"Engineer {number}")[1] for number in range(6)]
    code = """if True:
        import sys
        from dropdesk.daemon import Desk
        desk = Desk(sys.argv[1])
        print(desk.status()["desk"], flush=True)
        input()
        for _ in range(6):
            report = desk.dispatch_files(sys.argv[2], sys.argv[3], max_files=1, extract_content=False)
            print(*(entry["content_sha256"] for entry in report["forwarded"]))
    """
    copy = desk.root.parent / "copy.json"

    def race():
        command = [sys.executable, "-P", "-c", code, desk.root, desk.root.parent / "postings", copy]
        racers = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) for _ in "abc"]
        assert all(racer.stdout.readline() for racer in racers)
        for racer in racers:
            print(file=racer.stdin, flush=True)
        assert sorted(word for racer in racers for word in racer.communicate()[0].split()) == sorted(digests)
        assert [racer.returncode for racer in racers] == [0, 0, 0] and set(tracked(copy)) == set(digests)

    if served:
        with desk.daemon():
            race()
            desk.wait_until_idle(6)
    else:
        race()
    assert set(tracked(desk.root / "AppData/dispatcher_doc_db.json")) == set(digests)


def test_an_outside_agent_marks_its_own_end_states(desk):
    def states():
        return {key: each["processing_state"] for key, each in desk.api.load_dispatcher_db()["documents"].items()}

    done, broken, dropped = (posting(desk, f"../postings/{name}.pdf", name)[1] for name in ("A", "B", "C"))
    folder = desk.root.parent / "postings"
    assert len(dispatch(desk, folder, parser_agent_name="mine")["handoff_messages"]) == 3 and desk.files() == {}
    one, other = desk.api.load_dispatcher_db(), desk.api.load_dispatcher_db()
    one["documents"][done] |= {"processing_state": "processed", "note": "kept"}
    other["documents"][broken]["processing_state"] = "failed"
    assert desk.api.save_dispatcher_db(one)["saved"] == desk.api.save_dispatcher_db(None, other)["saved"] == 1
    assert states() == {done: "processed", broken: "failed", dropped: "queued"}
    assert desk.api.load_dispatcher_db()["documents"][done]["note"] == "kept"
    desk.sql("UPDATE handoffs SET changed_at = changed_at - 3601")
    assert counts(dispatch(desk, folder, parser_agent_name="mine")) == {"known_processed": 1, "known_unprocessed": 2}
    one["documents"][done]["processing_state"] = "finished"
    with pytest.raises(DropdeskError, match="processing_state"):
        desk.api.save_dispatcher_db(one)


def test_the_state_of_dropdesks_own_file_cannot_be_made_up(desk):
    path, digest = posting(desk, "../postings/a.pdf")
    dispatch(desk, path.parent)
    loaded = desk.api.load_dispatcher_db()
    loaded["documents"][digest]["processing_state"] = "processed"
    assert desk.api.save_dispatcher_db(loaded)["kept"] == [digest] and desk.states() == {"a.pdf": "queued"}


def test_the_earlier_systems_file_is_read_and_written_back_in_its_format(desk):
    path, digest = posting(desk, "../postings/a.pdf")
    records = {digest: {"processing_state": "Processed ", "id": "x"}, "f" * 64: {"processing_state": "failed"}}
    earlier = json.dumps({"schema": "dispatcher_doc_db_v1", "documents": records})
    file = desk.put("../earlier.json", earlier)
    desk.put("AppData/dispatcher_doc_db.json", earlier)
    assert counts(dispatch(desk, path.parent, db_path=file, parser_agent_name="mine")) == {"known_processed": 1}
    assert counts(dispatch(desk, path.parent, db_path=file)) == {"new": 1}
    written = json.loads(file.read_text())
    assert written["schema"] == "dispatcher_doc_db_v1" and written["documents"]["f" * 64] == records["f" * 64]
    assert written["documents"][digest].items() >= {"processing_state": "queued", "id": "x"}.items()
    assert set(desk.api.load_dispatcher_db(file)["documents"]) == set(records)
    assert (desk.root / "AppData/dispatcher_doc_db.earlier.json").read_text() == earlier


def test_a_state_that_was_only_saved_yields_to_dropdesks_own(desk):
    path, digest = posting(desk, "../postings/a.pdf")
    assert desk.api.save_dispatcher_db({"documents": {digest: {"processing_state": "failed"}}})["saved"] == 1
    dispatch(desk, path.parent)
    assert desk.api.load_dispatcher_db()["documents"][digest]["processing_state"] == "queued"


def test_a_record_without_a_path_is_saved_to_a_tinydb_file_only_once(desk):
    file = desk.root.parent / "states.json"
    for state in ("queued", "processed"):
        desk.api.save_dispatcher_db(file, {"documents": {"f" * 64: {"processing_state": state}}})
    assert [each["processing_state"] for each in json.loads(file.read_text())["documents"].values()] == ["processed"]


def test_agents_take_the_contracts_payloads_through_to_a_letter(desk):
    path, digest = posting(desk, "../postings/a.pdf")
    job = desk.api.route_to_agent(desk.api.dispatch_files(path.parent)["handoff_messages"][0])
    assert (job["agent"], job["correlation_id"]) == ("_job_posting_parser", digest)
    assert stored(desk, f"job_{digest}")["content"]["title"] == job["job_posting"]["title"]
    assert counts(dispatch(desk, path.parent)) == {"known_processed": 1}
    profile = desk.api.route_to_agent("_profile_parser", json.dumps({"type": "applicant_profile_text", "text": CV}))
    profile_id = f"profile_{hashlib.sha256(b'sam@example.org').hexdigest()}"
    assert stored(desk, profile_id)["content"]["skills"] == profile["profile"]["skills"]
    payload = {"job_posting_result": job, "profile_result": profile, "options": {"language": "en"}}
    desk.api.route_to_agent("_cover_letter_generator", payload)
    assert desk.call("db", op="list", filters={"job_posting_id": f"job_{digest}", "profile_id": profile_id})["items"]
    assert [event["correlation_id"] for event in desk.events("routed")][::2] == [digest, digest]
    with pytest.raises(DropdeskError, match="`target_agent`"):
        desk.api.route_to_agent("_plumber", {})
    path.unlink()
    desk.run_once()
    assert not stored(desk, f"job_{digest}")


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("route_to_agent", ("_profile_parser", {"file": "cv.pdf"}), "`file`: must be an object."),
        ("route_to_agent", ("_job_posting_parser", {"file": {"path": "a\0"}}), "and `file.content` is empty."),
        ("save_dispatcher_db", (7,), "`db`: must be an object."),
        ("write_document", (7,), "`content`: must be text."),
    ],
)
def test_a_tools_refusal_names_the_field_and_the_contracts_page(shared_desk, tool, arguments, message):
    with pytest.raises(DropdeskError) as refusal:
        getattr(shared_desk.api, tool)(*arguments)
    assert refusal.value.message.endswith(message) and "docs/reference/api.md" in refusal.value.hints[0]


def test_a_manifest_is_queued_and_ours_is_derived(desk):
    note, (path, digest) = desk.put("../old/Übersicht.md", MINUTES), posting(desk, "../old/a.pdf")
    ours = desk.root / "AppData/VSM_main_Data/manifest.json"
    sources = [
        str(note).replace("Ü", "U\u0308"),
        str(note).replace("Ü", "U\u0308"),
        str(path),
        "/no/such.pdf",
        "-4711",
        4711,
        '{"a": "b"}',
        {"a": "b"},
        None,
    ]
    desk.put(ours, json.dumps(sources))
    report = desk.command("dispatch", "--manifest", ours)
    assert counts(report) == {"new": 2} and report["skipped"] == {"junk": 5, "missing": 1, "unsupported": 0}
    desk.api.db({"op": "upsert", "doc": {"id": "r", "type": "report", "content": {}, "source": {"ref": ["x", 1]}}})
    desk.run_once()
    assert desk.holding("walrus") == [note.name] and stored(desk, f"job_{digest}")
    assert desk.files()[note.name]["warnings"] == []
    assert json.loads(ours.with_name("manifest.earlier.json").read_text()) == sources
    manifest = json.loads(ours.read_text("utf-8"))
    assert manifest["schema_version"] == 2 and all(item.pop("added_at") for item in manifest["items"])
    assert manifest["items"] == [
        {"source": str(path), "source_hash": f"sha256:{digest}", "doc_id": f"job_{digest}"},
        {"source": str(note), "source_hash": f"sha256:{sha(note)}", "doc_id": f"sha256:{sha(note)}"},
        {"source": '["x", 1]', "source_hash": None, "doc_id": "r"},
    ]
    copy = shutil.copy(ours, desk.root.parent)
    assert counts(desk.call("dispatch_manifest", manifest=copy)) == {"known_processed": 2}
    ours.write_text("spoilt")
    path.unlink()
    desk.configure("manifest_version = 1\n")
    desk.run_once()
    assert ours.read_text("utf-8") == json.dumps([str(note), '["x", 1]'], ensure_ascii=False, indent=2) + "\n"


@pytest.mark.parametrize("content", ["", "[", '{"schema_version": 3, "items": []}', '{"a": 1}', "7"])
def test_a_bad_manifest_is_named(shared_desk, content):
    with pytest.raises(DropdeskError, match=r"bad\.json"):
        shared_desk.call("dispatch_manifest", manifest=str(shared_desk.put("bad.json", content)))

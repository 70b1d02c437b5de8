"""A symbolic link never leads out of its root, whenever it appears."""

import json
import os
import shutil
from pathlib import Path

import pytest
from desks import until
from dropdesk.config.errors import DropdeskError
from dropdesk.state.files.links import target_of
from pdf_maker import make_pdf
from web_clients import serving

EXAMPLES = Path(__file__).parents[2] / "examples"
SECRET = "The otter holds the key."


def link(path, target):
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)
    return path


@pytest.mark.parametrize(
    ("name", "target", "expected"),
    [
        ("inbox/library/a/link", "../b/file", "inbox/library/b/file"),
        ("inbox/jobs/link", "../library/file", "inbox/library/file"),
        ("runs/a/downloads/link", "../../b/downloads/file", "runs/b/downloads/file"),
        ("inbox/library/link", "../profile/cv.md", None),
        ("inbox/link", "profile/cv.md", None),
        ("inbox/library/link", "../../AppData/token", None),
        ("inbox/library/link", "../../dropdesk.toml", None),
        ("inbox/library/link", ".git/config", None),
        ("inbox/library/link", "../library-too/../../../file", None),
        ("outbox/letters/link", "/", None),
    ],
)
def test_where_a_link_in_the_desk_may_lead(tmp_path, name, target, expected):
    link(tmp_path / "desk" / name, target)
    assert target_of(tmp_path / "desk", name, is_desk=True) == expected


def test_a_scan_follows_only_links_that_stay_and_names_the_rest(desk, tmp_path):
    secret, home = desk.put("../elsewhere/key.txt", SECRET), desk.put("../home/notes/a.md", "A walrus.").parents[1]
    desk.put("../home/.dropdeskignore", "private/\n")
    link(home / "notes/again.md", "a.md")
    link(home / "notes/chain.txt", link(home / "out.txt", secret))
    link(home / "folder", secret.parent)
    for number, folder in enumerate((".ssh", "private")):
        link(home / f"notes/{number}.txt", desk.put(f"../home/{folder}/key.txt", SECRET))
    link(desk.root / "inbox/library", desk.put("../share/b.md", "Another walrus.").parent)
    link(tmp_path / "share/alias.md", "b.md")
    link(tmp_path / "share/key.txt", secret)
    desk.call("watch", path=str(link(tmp_path / "shortcut", home)))
    desk.run_once()
    assert sorted(desk.files()) == ["a.md", "again.md", "alias.md", "b.md"] == desk.holding("walrus")
    skipped = [line for line in desk.cli("status").stdout.splitlines() if "`dropdesk watch`" in line]
    names = ("notes/chain.txt", "out.txt", "folder", "notes/0.txt", "notes/1.txt", "inbox/library/key.txt")
    assert [name for name in names if not any(f"{name}, a link" in line for line in skipped)] == []
    desk.call("watch", path=str(secret.parent))
    desk.run_once()
    assert desk.holding("otter") == ["key.txt"]


def test_what_was_indexed_through_a_link_leaves(desk):
    """A link to the very file that was read shows the signature that is on record, as on a desk of the release."""
    desk.fill({"home/key.txt": SECRET})
    path = desk.root / "inbox/library/home/key.txt"
    secret = path.rename(desk.root.parent / "key.txt")
    link(path, secret)
    desk.sql("UPDATE files SET ctime_ns = ?", (secret.stat().st_ctime_ns,))
    desk.run_once()
    assert desk.files() == {} and desk.holding("otter") == []


def test_a_link_that_is_swapped_in_is_neither_read_nor_served(desk):
    secret = desk.put("../elsewhere/a.pdf", make_pdf([SECRET]))
    file, inner = (desk.put(f"inbox/library/{name}", make_pdf(["A walrus."])) for name in ("b.pdf", "sub/a.pdf"))
    desk.run_once()
    desk.call("pause")
    desk.configure("[scan]\nsettle_seconds = 600\n")  # so that no event is acted on
    with serving(desk) as client:
        until(lambda: desk.call("status")["unseen_files"] == 0)
        assert [client.download(path).status for path in (file, inner)] == [200, 200]
        link(file, secret)
        link(inner.parent, secret.parent)
        for path in (file, inner):
            parse = {"target_agent": "_job_posting_parser", "message_text": {"file": {"path": str(path)}}}
            replies = client.download(path), client.post("page_picture", source=str(path))
            assert [reply.status for reply in (*replies, client.post("route_to_agent", **parse))] == [404, 404, 403]
        assert len(desk.files()) == 2


def test_no_event_and_no_waiting_file_brings_a_links_target_in(desk):
    secret = desk.put("../elsewhere/a.txt", SECRET)
    desk.call("pause")
    file, inner = (desk.put(f"inbox/library/{name}", f"A walrus in {name}.") for name in ("b.txt", "sub/a.txt"))
    with desk.daemon():
        until(lambda: list(desk.states().values()) == ["queued"] * 2)
        link(file, secret)
        link(inner.parent, secret.parent)
        link(file.with_name("new.txt"), secret)
        desk.put("inbox/library/last.txt", "A narwhal.")
        desk.call("resume")
        until(lambda: desk.states() == {"last.txt": "processed"})
    assert desk.sql("SELECT seq FROM sqlite_sequence WHERE name = 'chunks'") == [(1,)]


def test_a_dispatch_forwards_no_link_that_leads_out_and_drops_one_that_comes_later(desk):
    posting = (EXAMPLES / "jobs/posting.md").read_text("utf-8")
    secret, file = desk.put("../elsewhere/a.md", posting + SECRET), desk.put("../postings/a.md", posting)
    outward = link(file.with_name("b.md"), secret)
    report = desk.call("dispatch_files", scan_dir=str(file.parent), extensions=["md"])
    assert [each["path"] for each in report["forwarded"]] == [str(file)] and "otter" not in json.dumps(report)
    assert [(each["path"], each["type"]) for each in report["errors"]] == [(str(outward), "link")]
    manifest = desk.put("../postings/manifest.json", json.dumps([str(outward)]))
    assert desk.call("dispatch_manifest", manifest=str(manifest))["forwarded"] == []
    link(file, secret)
    desk.run_once()
    assert desk.files() == {} and desk.call("db", op="list")["items"] == []


def test_a_run_from_someone_else_reads_and_writes_nothing_through_its_links(desk):
    desk.env["DROPDESK_RESEARCH__OFFLINE"] = "true"
    example, outside = EXAMPLES / "research/flower-strips", desk.put("../elsewhere/profile", SECRET)
    links = {
        "paper": ("downloads/linked.pdf", example / "downloads/quill-2021.pdf"),
        "log": ("logs/setup.log", outside),
        "draft": (".research_state.json.draft", outside),
        "folder": ("metadata", outside.parent),
        "report": ("outputs/search_report.md", outside),
    }
    for run, (name, target) in links.items():
        desk.put(f"runs/{run}/config/run_config.json", '{"research_question": "Do flower strips help wild bees?"}')
        link(desk.root / "runs" / run / name, target)
    [folder] = desk.run_once()["folders"]
    assert os.listdir(outside.parent) == ["profile"] and outside.read_text() == SECRET
    runs = {run["run_id"]: run for run in desk.call("research_status")["items"]}
    assert all("through a link" in runs[run]["errors"][0] for run in ("log", "folder"))
    assert desk.call("research_papers", run="paper")["items"] == [] and desk.files() == {}
    assert any("downloads/linked.pdf" in reason for reason in folder["skipped"])
    for newer in desk.root.glob("runs/report/outputs/*.new.md"):
        newer.unlink()
    with pytest.raises(DropdeskError, match="through a link"):
        desk.call("research_report", run="report", file="search_report.md")

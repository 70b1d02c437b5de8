"""Drop a document, and get a hit that cites its place."""

import hashlib
import shutil
from pathlib import Path

from desks import until
from pdf_maker import make_pdf
from tinydb import Query, TinyDB

REPORT = make_pdf(["The boiler was serviced in March.", "The quince tree needs pruning every February."])
NOTE = "# House\n\nThe boiler was serviced in March.\n\n## Garden\n\nThe quince tree needs pruning every February.\n"
PRUNING = "cutting back branches on fruit plants"


def test_a_dropped_pdf_is_found_by_meaning_with_its_page(desk):
    digest = hashlib.sha256(REPORT).hexdigest()
    with desk.daemon() as daemon:
        path = desk.put("inbox/library/home/report.pdf", REPORT)
        assert desk.wait_for("report.pdf")["correlation_id"] == digest
        cited = desk.command("search", PRUNING)["hits"][0]["metadata"]
        until(lambda: '"processed"' in (desk.root / "AppData/dispatcher_doc_db.json").read_text())
        if Path("/proc/self/maps").exists():
            assert "libtorch" not in Path(f"/proc/{daemon.pid}/maps").read_text()
    assert (cited["source"], cited["project"], cited["locator"]) == (str(path), "home", {"page": 2, "total_pages": 2})
    events = desk.events("transition")
    assert [(event["from"], event["to"], event["correlation_id"]) for event in events] == [
        (None, "new", digest),
        ("new", "queued", digest),
        ("queued", "processing", digest),
        ("processing", "processed", digest),
    ]
    assert events[-1]["handler"] == "library" and events[-1]["duration_ms"] >= 0
    assert "quince" not in (desk.root / "AppData/logs/dropdesk.jsonl").read_text()
    with TinyDB(desk.root / "AppData/dispatcher_doc_db.json", access_mode="r") as stock:
        [record] = stock.table("documents").search(Query().content_sha256 == digest)
    assert (record["source_path"], record["file_size_bytes"]) == (str(path), len(REPORT))
    assert path.read_bytes() == REPORT


def test_edits_renames_and_deletions_follow(desk):
    with desk.daemon():
        path = desk.put("inbox/library/house.md", NOTE)
        desk.wait_for("house.md")
        [(identity,)] = desk.sql("SELECT id FROM files")

        path.write_text(NOTE.replace("quince", "medlar"))
        until(lambda: desk.holding("medlar") and desk.states() == {"house.md": "processed"})
        assert desk.holding("quince") == []
        assert desk.sql("SELECT count(*) FROM vectors") == [(3,)], "only the changed passage is embedded"

        moves = len(desk.events("transition"))
        (desk.root / "inbox/library/estate").mkdir()
        path = path.rename(desk.root / "inbox/library/estate/home.md")
        until(lambda: desk.holding("medlar", project="estate") == ["home.md"])
        assert len(desk.events("transition")) == moves, "a renamed file is not read again"
        assert desk.sql("SELECT id FROM files") == [(identity,)]

        content = path.read_bytes()
        path.unlink()
        until(lambda: not desk.states())
        assert desk.hits("medlar") == []

        desk.put("inbox/library/back.md", content)
        desk.wait_for("back.md")
        assert desk.sql("SELECT id FROM files") == [(identity,)]


def test_a_copy_is_a_file_of_its_own_and_its_hit_is_folded(desk):
    desk.put("inbox/a.md", NOTE)
    desk.put("inbox/library/b.md", NOTE)
    assert desk.run_once()["documents"] == 2
    [hit] = desk.hits("quince", mode="keyword")
    assert len(hit["copies"]) == 1 and hit["metadata"]["project"] == "default"


def test_a_second_run_and_a_moved_desk_repeat_nothing(desk):
    desk.put("inbox/library/house.md", NOTE)
    desk.put("inbox/library/empty.txt", "")
    desk.run_once()
    assert desk.sql("SELECT status, files_total, files_indexed, files_failed FROM index_runs")[-1][0] != "running"
    assert desk.sql("SELECT sum(files_total), sum(files_indexed), sum(files_failed) FROM index_runs") == [(2, 1, 1)]
    moves = len(desk.events("transition"))
    desk.root = Path(shutil.copytree(desk.root, desk.root.with_name("elsewhere")))
    desk.run_once()
    assert len(desk.events("transition")) == moves
    # The manifest holds absolute paths, so it does follow the move.
    assert [event["product"] for event in desk.events("product_built") if event["product"] != "manifest"] == [
        "problems"
    ]
    assert desk.command("search", "quince")["hits"][0]["metadata"]["source"] == f"{desk.root}/inbox/library/house.md"


def test_a_desk_has_one_owner(desk):
    with desk.daemon() as daemon:
        second = desk.cli("run")
        assert desk.call("status")["daemon"]["pid"] == daemon.pid
    assert second.returncode == 1 and "Another dropdesk is running" in second.stderr
    assert desk.call("status")["daemon"]["running"] is False


def test_a_watched_folder_is_indexed_where_it_lies(desk):
    folder = desk.put("../notes/house.md", NOTE).parent
    desk.put("../notes/program.exe", b"MZ\0\0")
    desk.put("../notes/inner/tax.txt", "The tax return is due in July.")
    with desk.daemon():
        desk.command("watch", folder)
        desk.wait_until_idle(2)
        assert desk.holding("quince", project="notes") == ["house.md"]
        skipped = until(lambda: desk.call("status")["folders"][1]["skipped"])
        assert skipped == {"not a kind of file that dropdesk reads": 1}

        desk.command("watch", folder / "inner", "--project", "taxes")
        until(lambda: desk.holding("tax", project="taxes") and not desk.holding("tax", project="notes"))
        desk.put("../notes/late.txt", "A narwhal came late.")
        desk.wait_for("late.txt")

        assert desk.command("unwatch", folder)["files"] == 2
        assert list(desk.states()) == ["tax.txt"] and (folder / "house.md").read_text() == NOTE


def test_watching_the_folder_around_the_desk_does_not_index_the_desk_twice(desk):
    desk.put("inbox/house.md", NOTE)
    desk.put("outbox/answer.md", "What dropdesk wrote is no evidence.")
    desk.put("../beside.md", "A walrus lives next door.")
    desk.call("watch", path=str(desk.root.parent))
    assert desk.run_once()["documents"] == 2 and sorted(desk.states()) == ["beside.md", "house.md"]


def test_the_other_pdf_engine_and_runtime_do_the_same_job(desk):
    desk.configure('[model]\nruntime = "sentence-transformers"\n[reading]\npdf_engine = "pypdf"\n')
    desk.put("inbox/report.pdf", REPORT)
    with desk.daemon():
        desk.wait_for("report.pdf")
        assert desk.hits(PRUNING, mode="semantic")[0]["metadata"]["locator"]["page"] == 2
    assert '"pdf_engine":"pypdf"' in desk.sql("SELECT stamp FROM files")[0][0]

"""What happens to folders in real use, each on a running daemon."""

import fcntl
import io
import os
import signal
import sys
from pathlib import Path

import pypdf
import pytest
from desks import until
from document_maker import xlsx
from pdf_maker import make_pdf

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs inotify or file leases")
OFTEN = "[scan]\nrescan_seconds = 0.3\nretry_seconds = [0.1]\n"


def notes(desk, folder, count):
    return [desk.put(f"{folder}/n{n}.md", f"# Note {n}\n\nThe walrus has marker{n}x.\n") for n in range(count)]


def no_error_is_left(desk):
    until(lambda: not (desk.root / "outbox/problems.md").exists())
    return desk.sql("SELECT * FROM ingestion_errors WHERE resolved_at IS NULL") == []


def test_a_scanner_that_reopens_its_file_gives_one_document_with_every_page(desk):
    pages = ["The aardvark is first.", "The badger is second.", "The civet is third."]
    with desk.daemon():
        desk.put("inbox/scan.pdf", make_pdf(pages[:1]))
        desk.wait_for("scan.pdf")
        desk.put("inbox/scan.pdf", make_pdf(pages[:2])[:150])
        desk.wait_for("scan.pdf", "failed")
        desk.put("inbox/scan.pdf", make_pdf(pages[:2]))
        desk.put("inbox/scan.pdf", make_pdf(pages))
        until(lambda: desk.holding("civet") and desk.states() == {"scan.pdf": "processed"})
        assert no_error_is_left(desk)
    assert desk.sql("SELECT content FROM chunks ORDER BY chunk_index") == [(page,) for page in pages]


def test_a_stalled_upload_is_indexed_when_it_finishes(desk):
    content = make_pdf(["The walrus arrived at last."])
    with desk.daemon(), (desk.root / "inbox/slow.pdf").open("wb", buffering=0) as upload:
        upload.write(content[:200])
        desk.wait_for("slow.pdf", "failed")
        upload.write(content[200:])
        desk.wait_for("slow.pdf")
        assert desk.holding("walrus") == ["slow.pdf"] and no_error_is_left(desk)


def test_a_file_that_changes_while_it_is_read_ends_with_its_newest_text(desk, tmp_path):
    desk.sabotage("reader")
    hold = tmp_path / "hold"
    hold.touch()
    with desk.daemon():
        path = desk.put("inbox/a.txt", f"WAIT {hold} for the walrus.")
        until(hold.with_suffix(".reached").exists)
        path.touch()
        path.write_text("The narwhal is newer.")
        hold.unlink()
        desk.wait_for("a.txt")
    assert desk.sql("SELECT content FROM chunks") == [("The narwhal is newer.",)]
    assert desk.files()["a.txt"]["attempts"] == desk.moves("a.txt").count("processed") == 1


def test_a_share_that_sends_no_events_is_scanned_and_its_errors_are_retried(desk, tmp_path):
    desk.configure(OFTEN)
    desk.sabotage("no_events reader")
    busy = tmp_path / "busy"
    busy.touch()
    with desk.daemon():
        desk.put("inbox/a.txt", f"BUSY {busy} with a walrus.")
        until(lambda: desk.moves("a.txt").count("failed") >= 2)
        busy.unlink()
        assert desk.wait_for("a.txt")["attempts"] >= 3
        assert no_error_is_left(desk)
    assert desk.sql("SELECT error_type FROM ingestion_errors") == [("unavailable",)]


def test_an_unplugged_disk_loses_nothing_and_real_deletions_count(desk):
    desk.configure(OFTEN)
    disk = notes(desk, "../disk", 3)[0].parent
    away = disk.with_name("away")
    desk.call("watch", path=str(disk))
    with desk.daemon():
        desk.wait_until_idle(3)
        disk.rename(away)
        until(lambda: desk.call("status")["folders"][1]["offline"])
        assert "is offline" in desk.cli("status").stdout
    disk.mkdir()  # the bare mount point
    assert desk.run_once()["folders"][1]["offline"] and len(desk.holding("walrus")) == 3
    moves = len(desk.events("transition"))
    with desk.daemon():
        (away / "n0.md").unlink()
        away.replace(disk)
        until(lambda: desk.holding("walrus") == ["n1.md", "n2.md"])
        assert len(desk.events("transition")) == moves
        for file in disk.iterdir():  # emptied on purpose: it is the same folder
            file.unlink()
        until(lambda: not desk.states())


def test_a_document_stays_findable_through_an_atomic_save(desk):
    with desk.daemon():
        path = desk.put("inbox/a.md", "The walrus, first draft.")
        desk.wait_for("a.md")
        identity = desk.sql("SELECT id FROM files")
        desk.put("inbox/.a.md.tmp", "The walrus, second draft.").replace(path)
        until(lambda: desk.holding("walrus") == ["a.md"] or pytest.fail("it was lost"))
        until(lambda: desk.holding("second"))
        path.unlink()
        path.write_text("The walrus, third draft.")
        until(lambda: desk.holding("third"))
    assert desk.sql("SELECT id FROM files") == identity and desk.events("removed") == []


def test_litter_and_sync_history_are_skipped_and_the_user_can_add_rules(desk):
    litter = "~$a.docx .~lock.a.odt# .a.md.swp ._a.pdf a.md.part a.crdownload THUMBS.DB a.md~ #recycle/a.md "
    litter += ".stversions/a.md .stfolder/a.md @eaDir/a.md .Trash-1000/files/a.md $RECYCLE.BIN/a.md old/a.md"
    desk.configure('[scan]\nignore = ["old/"]\n')
    for name in litter.split():
        desk.put(f"inbox/library/{name}", "walrus")
    with desk.daemon():
        for name in litter.split():
            desk.put(f"inbox/library/p/{name}", "walrus")
        for name in ("draft-1.md", "draft-keep.md"):
            desk.put(f"inbox/library/p/{name}", f"walrus {name}")
        (desk.root / "inbox/library/a.md.part").rename(desk.root / "inbox/library/a.md")
        until(lambda: desk.holding("walrus") == ["a.md", "draft-1.md", "draft-keep.md"])
        desk.put("inbox/library/p/.dropdeskignore", "\ufeffdraft-*\r\n!draft-keep.md\r\n".encode())
        until(lambda: desk.states() == {"a.md": "processed", "draft-keep.md": "processed"})


def test_a_folder_moves_in_is_renamed_written_to_and_moves_out(desk):
    outside = notes(desk, "../outside/deep", 12)[0].parent.parent
    with desk.daemon():
        folder = outside.rename(desk.root / "inbox/library/first")
        desk.wait_until_idle(12)
        folder = folder.rename(folder.with_name("second"))
        until(lambda: len(desk.holding("walrus", project="second")) == 12)
        assert all(hit["metadata"]["source"].startswith(f"{folder}/deep/") for hit in desk.hits("walrus", k=50))
        (folder / "deep/late.md").write_text("A narwhal came late.")
        desk.wait_for("late.md")
        folder.rename(outside)
        until(lambda: not desk.states())


@linux_only
@pytest.mark.parametrize("folders_at_start", [9, 0])
def test_past_the_watch_limit_folders_are_scanned_and_the_limit_is_named(desk, folders_at_start):
    desk.sabotage("watches=7")
    for number in range(folders_at_start):
        (desk.root / f"inbox/library/{number}").mkdir()
    with desk.daemon():
        for number in range(9):
            (desk.root / f"inbox/library/{number}").mkdir(exist_ok=True)
        [warning] = until(lambda: desk.call("status")["warnings"])
        desk.put("inbox/library/8/a.md", "The walrus is found all the same.")
        desk.wait_for("a.md")
    assert "fs.inotify.max_user_watches" in warning
    assert "space" not in warning and "No space" not in (desk.root / "AppData/logs/dropdesk.jsonl").read_text()


@linux_only
def test_lost_events_bring_a_rescan(desk):
    queue = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    if queue > 1_100_000:
        pytest.skip("this system's event queue is too long to overflow")
    noise = [desk.put(f"inbox/.noise{number}", "") for number in range(2)]
    with desk.daemon() as daemon:
        daemon.send_signal(signal.SIGSTOP)
        os.waitpid(daemon.pid, os.WUNTRACED)
        for number in range(queue + 100):  # by turns, since the kernel merges equal neighbours
            os.utime(noise[number % 2])
        for path in notes(desk, "inbox/library", 5):
            os.utime(path, (10**9, 10**9))
        daemon.send_signal(signal.SIGCONT)
        desk.wait_until_idle(5)
    assert desk.events("events_lost")


def test_an_online_only_file_is_not_downloaded_and_keeps_its_text(desk):
    desk.configure(OFTEN)
    text = "The walrus lives in the cloud. " * 200
    with desk.daemon():
        path = desk.put("inbox/a.txt", text)
        desk.wait_for("a.txt")
        with desk.put("inbox/.hollow", "").open("wb") as hollow:
            hollow.truncate(len(text))  # a size but no blocks, which is how a placeholder looks
        Path(hollow.name).replace(path)
        error = desk.wait_for("a.txt", "failed")["error"]
        assert error["type"] == "unavailable" and "online-only" in error["message"]
        assert desk.holding("walrus") == ["a.txt"]
        path.write_text(text)
        desk.wait_for("a.txt")


@linux_only
def test_a_file_whose_read_blocks_holds_up_no_other(desk):
    desk.configure(OFTEN + "[limits]\nseconds_per_file = 5\n")
    former = signal.signal(signal.SIGIO, signal.SIG_IGN)
    with desk.put("inbox/blocked.txt", "The walrus was locked away.").open("r+") as leased:
        fcntl.fcntl(leased, fcntl.F_SETLEASE, fcntl.F_WRLCK)  # any other process now hangs in open()
        with desk.daemon():
            desk.put("inbox/other.txt", "The narwhal is free.")
            desk.wait_for("other.txt")
            until(lambda: "failed" in desk.moves("blocked.txt"))
            leased.close()
            desk.wait_for("blocked.txt")
    signal.signal(signal.SIGIO, former)


def test_any_encoding_and_name_is_read_whatever_the_locale(desk):
    desk.env |= {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}
    text = "Die Kündigung erreichte das Café für 15 € erst später, Fassung {}."
    names = {f"{encoding}.txt": encoding for encoding in ("cp1252", "utf-16", "utf-8-sig")}
    if sys.platform == "linux":
        names[os.fsdecode(b"caf\xe9.txt")] = "utf-8"
    with desk.daemon():
        for name, encoding in names.items():
            desk.put(f"inbox/{name}", text.format(encoding).encode(encoding))
        desk.put("inbox/noise.txt", bytes(range(256)) * 4)
        desk.wait_until_idle(len(names) + 1)
        assert desk.holding("kündigung") == desk.holding("café") == sorted(names)
        assert desk.states()["noise.txt"] == "failed"
        assert all(desk.cli(*words).returncode == 0 for words in (["files"], ["search", "Café"], ["logs"]))


def test_broken_front_matter_costs_a_warning_and_no_line_numbers(desk):
    with desk.daemon():
        desk.put("inbox/a.md", "---\ntitle: *x*: [\n---\n\nThe walrus is on line five.\n")
        assert desk.wait_for("a.md")["warnings"]
        assert desk.hits("walrus")[0]["metadata"]["locator"]["start_line"] == 5


def test_a_sheet_is_read_by_what_it_holds_and_refused_past_the_limit(desk):
    def row(number):
        return f'<row r="{number}"><c r="A{number}" t="inlineStr"><is><t>walrus {number}</t></is></c></row>'

    desk.configure("[limits]\ncells = 500\n")
    with desk.daemon():
        xlsx(desk.root / "inbox/claims.xlsx", row(1) + row(1_048_576))
        xlsx(desk.root / "inbox/huge.xlsx", "".join(map(row, range(1, 2000))))
        desk.wait_until_idle(2)
        assert desk.holding("walrus") == ["claims.xlsx"]
        assert "limits.cells" in desk.files()["huge.xlsx"]["error"]["message"]


def test_a_locked_pdf_is_reported_once_and_opens_with_a_new_password(desk):
    def encrypted(password):
        writer = pypdf.PdfWriter(clone_from=io.BytesIO(make_pdf([f"The walrus knows {len(password)} secrets."])))
        writer.encrypt(password, "owner", permissions_flag=pypdf.constants.UserAccessPermissions.PRINT)
        writer.write(content := io.BytesIO())
        return content.getvalue()

    desk.configure(OFTEN)
    with desk.daemon():
        desk.put("inbox/locked.pdf", encrypted("sesame"))
        desk.put("inbox/restricted.pdf", encrypted(""))
        desk.wait_until_idle(2)
        assert desk.files()["locked.pdf"]["error"]["type"] == "encrypted"
        assert desk.holding("walrus") == ["restricted.pdf"]
        desk.configure(OFTEN + '[reading]\npasswords = ["sesame"]\n')
        desk.wait_for("locked.pdf")
    assert desk.moves("locked.pdf").count("failed") == desk.moves("restricted.pdf").count("processed") == 1
    stored = [file.read_bytes() for file in (desk.root / "AppData").rglob("*") if file.is_file()]
    assert not any(b"sesame" in content for content in stored)


def test_a_kill_while_embedding_never_counts_as_done(desk):
    desk.configure("[workers]\ncount = 1\n")
    desk.put("inbox/long.md", "".join(f"## Part {n}\n\nWalrus number {n} sleeps on the ice.\n\n" for n in range(600)))
    with desk.daemon() as daemon:
        until(lambda: desk.sql("SELECT count(*) FROM vectors")[0][0])
        daemon.kill()
        daemon.wait()
    before = desk.sql("SELECT id, embedding FROM vectors ORDER BY id")
    assert len(before) < 600 and desk.states() == {"long.md": "processing"}
    assert desk.holding("599") == ["long.md"], "keywords do not wait for vectors"
    assert desk.run_once()["counts"]["processed"] == 1
    assert desk.sql("SELECT id, embedding FROM vectors ORDER BY id")[: len(before)] == before
    assert len(desk.hits("walrus", mode="semantic", k=1000)) == 600 and desk.moves("long.md").count("processing") == 1


def test_filters_come_before_the_cut(desk):
    notes(desk, "inbox/library/big", 250)
    desk.put("inbox/library/small/only.txt", "Date: 2001-02-03\n\nA seal, which is no walrus, sleeps all day long.")
    with desk.daemon():
        desk.wait_until_idle(251)
        for mode in ("keyword", "semantic", "hybrid"):
            for words, options in (
                ("", {"project": "small"}),
                ("", {"type": "text"}),
                ("", {"before": "2001"}),
                ("project:small", {}),
                ('"no walrus"', {}),
                ("-note", {}),
            ):
                hits = desk.hits(f"the walrus has a marker {words}", mode=mode, k=3, **options)
                assert {Path(hit["metadata"]["source"]).name for hit in hits} == {"only.txt"}, (mode, words, options)


def test_punctuation_is_text(desk):
    desk.put("inbox/a.md", "Invoice INV-0042 covers release 2.4.10, see docs/a/b.md or write to x@y.example.")
    desk.put("inbox/b.md", "Invoice INV-0043 covers release 2.4.1. What's due is in a well-known place.")
    with desk.daemon():
        desk.wait_until_idle(2)
        wanted = {"INV-0042": "a", "2.4.10": "a", "a/b.md": "a", "x@y.example": "a", "INV-0043": "b"}
        for words, name in (wanted | {"what's due": "b", "well-known": "b"}).items():
            for query in (words, f'"{words}"'):
                assert desk.hits(query)[0]["metadata"]["source"].endswith(f"/{name}.md"), query
        for query in ('"', "AND", "a OR (b", "NEAR/2 *", "'; DROP TABLE chunks; --", "-", "\0x", "\udce9x"):
            assert isinstance(desk.hits(query), list)

"""Backups: what they hold, what they never destroy, and what a restore gives."""

import errno
import hashlib
import json
import os
import shutil
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from desks import DeskDriver
from dropdesk.config.errors import DropdeskError
from dropdesk.state.db.state_folder import last_used, owner_lock
from dropdesk.state.maintenance import backup, desk_archive
from dropdesk.state.maintenance.restore import restore

OLD_DESK = Path(__file__).parents[1] / "old_desks/format-006.zip"


def files_in(folder):
    """Each with its content and time, or its target."""
    return {
        str(path.relative_to(folder)): os.readlink(path)
        if path.is_symlink()
        else path.is_file() and (path.read_bytes(), path.name == "dropdesk.toml" or path.stat().st_mtime_ns)
        for path in folder.rglob("*")
        if "AppData" not in path.parts
    }


def back_up(desk, folder):
    return Path(desk.call("backup", path=str(folder))["path"])


def numbers(folder):
    return sorted(int(path.name[7:11]) for path in folder.glob("backup-*"))


def test_a_restore_into_an_empty_folder_gives_the_same_desk(tmp_path):
    def views(desk):
        requests = {"decisions": {}, "jobs": {}, "research_papers": {"run": "strips"}, "db": {"op": "list"}}
        shown = json.dumps([desk.call(name, **request) for name, request in requests.items()])
        return shown.replace(str(desk.root), ""), desk.sql("SELECT id, turn, state FROM files")

    shutil.unpack_archive(OLD_DESK, tmp_path / "first")
    with closing(DeskDriver(tmp_path / "first", forks=True)) as first:
        os.utime(first.put("inbox/library/home/" + os.fsdecode(b"caf\xe9: a?.md"), "The walrus is in."), (86, 86.5))
        first.put("templates/letter.de.md.template", "# Bewerbung\n")
        first.put("golden.jsonl", "{}")
        (first.root / "inbox/library/empty").mkdir()
        (first.root / "shortcut").symlink_to("inbox")
        first.run_once()
        back_up(first, tmp_path / "backups")
        before = views(first)
    assert restore(tmp_path / "second", tmp_path / "backups")["left_as_they_are"] == []
    assert files_in(tmp_path / "second") == files_in(tmp_path / "first")
    assert {"runs/strips/.dropdesk/quote_ids.json", "runs/strips/screening.csv"} < set(files_in(tmp_path / "second"))
    with closing(DeskDriver(tmp_path / "second", forks=True)) as second:
        second.run_once()
        assert views(second) == before and set(files_in(second.root)) == set(files_in(first.root))


def test_another_desks_backup_is_never_touched(desk, tmp_path):
    desk.put("inbox/a.md", "The walrus sleeps.")
    desk.sql("UPDATE schema_migrations SET applied_at = '2030-01-01T00:00:00Z'")
    back_up(desk, tmp_path / "backups")
    before = files_in(tmp_path / "backups")
    desk.close()
    shutil.copytree(desk.root, tmp_path / "copy")
    for name in ("new", "copy", "desk"):
        if name == "desk":  # made afresh in the same place
            shutil.rmtree(desk.root)
        with closing(DeskDriver(tmp_path / name)) as other, pytest.raises(DropdeskError, match="another desk"):
            back_up(other, tmp_path / "backups")
    assert {name: value for name, value in files_in(tmp_path / "backups").items() if "lock" not in name} == {
        name: value for name, value in before.items() if "lock" not in name
    }
    restore(desk.root, tmp_path / "backups")
    desk.root.rename(tmp_path / "moved")
    with closing(DeskDriver(tmp_path / "moved")) as moved:
        back_up(moved, tmp_path / "backups")
    assert numbers(tmp_path / "backups") == [1, 2] and (tmp_path / "moved/inbox/a.md").exists()


def test_the_newest_and_the_fullest_stay_and_none_holds_another(desk):
    folder = desk.root / "backups"
    back_up(desk, folder)
    precious = desk.put("runs/bees/screening.csv", "S001,in")
    fullest = back_up(desk, folder)
    precious.unlink()
    for _ in range(5):
        newest = back_up(desk, folder)
    assert numbers(folder) == [2, 5, 6, 7]
    with zipfile.ZipFile(newest / "dropdesk.edits.zip") as archive:
        assert all(name.endswith("/") and "backup-" not in name for name in archive.namelist())
    restore(desk.root, fullest)
    assert precious.read_text() == "S001,in"


@pytest.mark.parametrize(
    "step", [(desk_archive, "_open"), (backup.schema, "copy_database"), (backup, "move_into_place")]
)
def test_an_interrupted_backup_leaves_the_former_whole(desk, tmp_path, monkeypatch, step):
    desk.put("inbox/a.md", "The walrus sleeps.")
    former = back_up(desk, tmp_path / "backups")
    desk.put("inbox/a.md", "The walrus wakes.")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(*step, lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        patch.setattr(shutil, "rmtree", lambda *_, **__: None)  # as after a kill
        back_up(desk, tmp_path / "backups")
    assert restore(tmp_path / "second", tmp_path / "backups")["backup"] == str(former)
    assert (tmp_path / "second/inbox/a.md").read_text() == "The walrus sleeps."
    back_up(desk, tmp_path / "backups")
    assert numbers(tmp_path / "backups") == [1, 2] and not list(tmp_path.glob("backups/*unfinished"))


def test_a_full_disk_is_named_and_leaves_nothing_half_written(desk, tmp_path, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    former = back_up(desk, tmp_path / "backups")
    monkeypatch.setattr(shutil, "copyfileobj", no_room)
    with pytest.raises(DropdeskError, match="backups is full"):
        back_up(desk, tmp_path / "backups")
    assert [path for path in former.parent.iterdir() if path.is_dir()] == [former]


def test_an_inbox_on_another_disk_is_copied_and_named_while_it_is_unplugged(desk, tmp_path):
    desk.put("../share/scan.md", "The walrus sleeps.")
    (desk.root / "inbox/library").rmdir()
    (desk.root / "inbox/library").symlink_to(tmp_path / "share")
    os.mkfifo(desk.root / "inbox/pipe")
    whole = back_up(desk, tmp_path / "backups")
    (tmp_path / "share").rename(tmp_path / "away")
    for number in range(4):
        desk.put(f"inbox/{number}.md", "More.")
        [lacking] = desk.call("backup", path=str(tmp_path / "backups"))["unreadable"]
    assert lacking.startswith("inbox/library: ")
    restore(tmp_path / "second", whole)
    assert (tmp_path / "second/inbox/library/scan.md").read_text() == "The walrus sleeps."


def test_a_restore_brings_back_what_is_missing_and_undoes_no_later_work(desk, tmp_path):
    names = ["inbox/a.md", "outbox/letters/acme-1/job.toml", "runs/bees/.dropdesk/quote_ids.json", "templates/t"]
    for name in (*names, "inbox/lost.md"):
        desk.put(name, "earlier")
    back_up(desk, tmp_path / "backups")
    for name in names:
        desk.put(name, "later")
    (desk.root / "inbox/lost.md").unlink()
    result = desk.command("restore", tmp_path / "backups")
    assert result["left_as_they_are"] == names[:3]
    assert [(desk.root / name).read_text() for name in (*names, "inbox/lost.md")] == ["later"] * 3 + ["earlier"] * 2
    assert Path(result["replaced_files_in"], "templates/t").read_text() == "later"


@pytest.mark.parametrize("name", ["dropdesk.db", "dropdesk.edits.zip"])
def test_a_damaged_backup_is_refused_and_an_older_one_named(desk, tmp_path, name):
    with pytest.raises(DropdeskError, match="is not a backup"):
        restore(desk.root, tmp_path)
    older, newer = (back_up(desk, tmp_path / "backups") for _ in range(2))
    os.truncate(newer / name, 100)
    with pytest.raises(DropdeskError, match="Nothing was restored") as refusal:
        restore(desk.root, tmp_path / "backups")
    assert str(older) in str(refusal.value.hints) and not list(desk.root.glob("AppData/before-*"))
    assert restore(desk.root, back_up(desk, tmp_path / "backups").parent)


@pytest.mark.parametrize("harm", [Path.unlink, lambda file: file.write_text("?" * 999)])
def test_a_backup_that_lost_its_database_stops_no_later_one_and_lets_no_other_desk_in(desk, tmp_path, harm):
    for _ in range(2):
        harm(back_up(desk, tmp_path / "backups") / "dropdesk.db")
    with closing(DeskDriver(tmp_path / "other")) as other, pytest.raises(DropdeskError, match="another desk"):
        back_up(other, tmp_path / "backups")
    newest = back_up(desk, tmp_path / "backups")
    assert restore(tmp_path / "second", tmp_path / "backups")["backup"] == str(newest)


@pytest.fixture
def state_elsewhere(desk, tmp_path):
    desk.configure(f'state_dir = "{tmp_path}/state"\n')
    back_up(desk, tmp_path / "backups")
    desk.close()
    return desk.root / "dropdesk.toml"


@pytest.mark.parametrize("harm", [Path.unlink, lambda file: file.write_text("[limits")])
def test_without_its_settings_a_desk_is_restored_to_the_state_folder_last_used(desk, state_elsewhere, tmp_path, harm):
    harm(state_elsewhere)
    with owner_lock(last_used(desk.root)), pytest.raises(DropdeskError, match="Another dropdesk is running"):
        restore(desk.root, tmp_path / "backups")
    kept = Path(restore(desk.root, tmp_path / "backups")["replaced_files_in"])
    assert kept.parent == tmp_path / "state" and (kept / "dropdesk.db").exists()
    assert f'state_dir = "{tmp_path}/state"' in state_elsewhere.read_text() and not (desk.root / "AppData").exists()


@pytest.mark.parametrize(("settings", "state"), [("", "AppData"), ('state_dir = "local"', "local")])
def test_a_restore_leaves_no_database_behind_in_a_former_state_folder(desk, state_elsewhere, tmp_path, settings, state):
    state_elsewhere.write_text(settings)
    with pytest.raises(DropdeskError, match=r"state is in .*/state, but"):
        restore(desk.root, tmp_path / "backups")
    assert not (desk.root / state).exists()
    shutil.rmtree(tmp_path / "state")  # as when its disk has died
    restore(desk.root, tmp_path / "backups")
    assert last_used(desk.root).state == desk.root / state and (desk.root / state / "dropdesk.db").exists()


def test_what_was_private_comes_back_private(desk, tmp_path):
    desk.put("inbox/library/diary/may.md", "The walrus sleeps.")
    desk.put("inbox/library/open/june.md", "The walrus wakes.")
    desk.configure("[limits]\nfile_mb = 7\n")
    modes = {"dropdesk.toml": 0o600, "inbox/library/diary/may.md": 0o640, "inbox/library/open/june.md": 0o644}
    modes |= {".": 0o700, "inbox/profile": 0o700, "inbox/library/diary": 0o700, "outbox": 0o750}
    for name, mode in modes.items():
        (desk.root / name).chmod(mode)
    back_up(desk, tmp_path / "backups")
    desk.close()
    shutil.rmtree(desk.root / "inbox")
    for root in (desk.root, tmp_path / "second"):
        restore(root, tmp_path / "backups")
        assert {name: (root / name).stat().st_mode & 0o777 for name in modes} == modes


def test_a_backup_of_the_first_release_is_restored_and_kept(tmp_path):
    shutil.unpack_archive(OLD_DESK, tmp_path / "old")
    (folder := tmp_path / "backups").mkdir()
    shutil.copy(tmp_path / "old/AppData/dropdesk.db", folder)
    with zipfile.ZipFile(folder / "dropdesk.edits.zip", "w") as edits:
        edits.writestr("outbox/letters/acme-1/letter.md", "As sent.")
        edits.writestr("../outside.md", "Not the desk's.")
    hashes = {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in folder.iterdir()}
    (folder / "dropdesk-backup.json").write_text(json.dumps({"created_at": "2030-01-01T00:00:00Z", "files": hashes}))
    with closing(DeskDriver(tmp_path / "desk")) as desk:
        with pytest.raises(DropdeskError, match="another desk"):
            back_up(desk, folder)
        restore(desk.root, folder)
        statuses = [item["status"] for item in desk.call("decisions", project="adr")["items"]]
        assert statuses == ["obsolete", "superseded", "decided"]
        newest = [back_up(desk, folder) for _ in range(4)][-1]
    assert restore(tmp_path / "second", folder)["backup"] == str(newest)
    assert restore(tmp_path / "third", folder / "dropdesk-backup.json")["backup"] == str(folder)
    assert (tmp_path / "third/outbox/letters/acme-1/letter.md").read_text() == "As sent."
    assert not (tmp_path / "outside.md").exists()

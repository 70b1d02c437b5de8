"""Where a disk opens a name in any spelling, as a Mac's does, one folder or file still has one name."""

import os
import plistlib
from pathlib import Path
from unicodedata import normalize

import pytest
from dropdesk.config.errors import DropdeskError
from dropdesk.config.paths import find_desk
from dropdesk.config.real_paths import real_path, real_place
from dropdesk.daemon.operations.access.offers import _is_allowed
from dropdesk.daemon.service.managers import Launchd
from sabotage import any_case

CAFE = normalize("NFD", "Café")


@pytest.fixture
def mac(tmp_path, monkeypatch):
    any_case.install(tmp_path, monkeypatch.setattr)
    return tmp_path


@pytest.fixture
def mac_desk(desk, mac):
    desk.sabotage(f"any_case={mac}")
    desk.put(f"../Papers/{CAFE}/Menu.md", "The quince tart costs four euros.")
    desk.put("../Papers/lease.md", "The notice period is three months.")
    return desk


def watched(desk):
    return desk.sql("SELECT path, project FROM roots WHERE kind = 'watched' ORDER BY path")


def paths(desk):
    return sorted(item["path"] for item in desk.call("files")["items"])


def test_a_path_is_spelt_as_the_disk_has_it(mac):
    (mac / CAFE).mkdir()
    (mac / "Link").symlink_to(mac / "CAFÉ")
    assert real_path(mac / "café/New.md") == real_path(mac / "Link/New.md") == mac / CAFE / "New.md"
    assert real_place(mac / "LINK") == mac / "Link"


def test_where_letter_case_counts_each_name_stays(tmp_path):
    for name in ("notes", "NOTES", "café", CAFE):
        (tmp_path / name).mkdir(exist_ok=True)
    if len(os.listdir(tmp_path)) < 4:
        pytest.skip("letter case does not count on this disk")
    for name in ("notes", "NOTES", "Notes", "café", CAFE, "CAFÉ"):
        assert real_path(tmp_path / name) == tmp_path / name


def test_a_clone_is_not_taken_for_the_default_desk(desk, mac):
    desk.sabotage(f"any_case={mac}")
    desk.env |= {"HOME": str(mac), "DROPDESK_DESK": ""}
    clone = desk.put("../dropdesk/README.md", "Source code.").parent
    for words in (["init"], ["run", "--once"], ["service", "install"], ["init", mac / "Dropdesk"]):
        assert f"for {clone}, which holds other files" in desk.envelope(*words)["error"]
    assert os.listdir(clone) == ["README.md"]
    assert desk.command("init", clone)["desk"] == desk.command("init")["desk"] == str(clone)


def test_a_desk_has_one_socket_and_one_agent(mac, monkeypatch):
    monkeypatch.setenv("HOME", str(mac))
    (mac / "Work/Desk").mkdir(parents=True)
    assert (desk := find_desk(mac / "work/desk")) == mac / "Work/Desk"
    former = Launchd(mac / "work/desk")
    former.file.parent.mkdir(parents=True)
    former.file.write_text(former.text())
    assert Launchd(desk).file == former.file
    assert plistlib.loads(Launchd(desk).text().encode())["Label"] == former.name != Launchd(mac / "Desk").name


def test_a_folder_is_watched_once_however_it_is_typed(mac_desk, mac):
    for typed in ("papers", "PAPERS"):
        assert mac_desk.call("watch", path=f"{mac}/{typed}")["path"] == f"{mac}/Papers"
    with pytest.raises(DropdeskError, match="part of the desk"):
        mac_desk.call("watch", path=f"{mac}/DESK/appdata")
    mac_desk.run_once()
    assert mac_desk.call("reindex", paths=[f"{mac}/papers/CAFÉ/menu.md"])["queued"] == 1
    assert mac_desk.call("unwatch", path=f"{mac}/papers")["files"] == 2 and watched(mac_desk) == []


def test_a_folder_that_is_on_record_twice_becomes_one_and_is_not_read_again(mac_desk, mac):
    # As a desk has it that took these for three folders.
    for name, project in (("PAPERS", "first"), ("papers", "second"), ("paperS/café", "inner")):
        row = (os.fsencode(mac / name), project)
        mac_desk.sql("INSERT INTO roots (kind, path, project) VALUES ('watched', ?, ?)", row)
    assert mac_desk.call("watch", path=f"{mac}/Papers")["project"] == "first" and len(watched(mac_desk)) == 3
    mac_desk.sabotage(f"any_case={mac} no_respelling")
    assert mac_desk.run_once()["documents"] == 5
    first, read = mac_desk.sql("SELECT id FROM files WHERE root_id = 2 ORDER BY path")[-1], mac_desk.moves("lease.md")

    mac_desk.sabotage(f"any_case={mac}")
    assert mac_desk.run_once()["documents"] == 2

    assert watched(mac_desk) == [(os.fsencode(mac / "Papers"), "second"), (os.fsencode(mac / "Papers" / CAFE), "inner")]
    assert paths(mac_desk) == [f"{mac}/Papers/{CAFE}/Menu.md", f"{mac}/Papers/lease.md"]
    assert sorted(source for (source,) in mac_desk.sql("SELECT source_path FROM documents")) == paths(mac_desk)
    assert first in mac_desk.sql("SELECT id FROM files") and mac_desk.moves("lease.md") == read
    assert mac_desk.hits("notice", project="second")[0]["copies"] == []


def test_a_folder_is_dispatched_once(mac_desk, mac):
    reports = [mac_desk.api.dispatch_files(mac / typed, extensions=[".md"]) for typed in ("papers", "PAPERS")]
    assert [len(report["forwarded"]) for report in reports] == [2, 0] and len(paths(mac_desk)) == 2


def test_no_spelling_leads_to_the_desks_state(mac_desk, mac):
    mac_desk.configure(f'[web]\ndispatch_folders = ["{mac}"]\n')
    mac_desk.put("AppData/secret.md", "The password is quince.")
    mac_desk.call("watch", path=str(mac))
    (mac / "link.md").symlink_to(mac / "desk/APPDATA/secret.md")
    mac_desk.run_once()
    assert mac_desk.holding("password") == []
    stores = mac_desk.api._open().stores
    assert _is_allowed(stores, mac / "papers") and not _is_allowed(stores, mac / "desk/appdata/secret.md")
    with pytest.raises(DropdeskError, match="part of the desk"):
        mac_desk.call("backup", path=f"{mac}/desk/INBOX/copies")


def test_filing_follows_the_tracked_file(mac_desk):
    mac_desk.fill({"house/Bills/Gas.md": "The gas bill is due in March.", "house/Pump.md": "The pump drips."})
    mac_desk.command("move", mac_desk.root / "inbox/library/house/pump.md", mac_desk.root / "inbox/library/house/bills")
    folder = mac_desk.root / "inbox/library/house/Bills"
    assert [Path(path).parent for path in paths(mac_desk)] == [folder, folder]

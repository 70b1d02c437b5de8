"""A disk that is mounted inside a root. Mounting needs privileges, so the system's table of mounts is a file here."""

import shutil

import pytest


@pytest.fixture(params=["../photos", "inbox/library"])
def disk(desk, tmp_path, request):
    """Its folder, and a function that plugs it in or out."""
    folder = desk.put(f"{request.param}/usb/deep/a.md", "The walrus sleeps on the ice.").parents[1]
    desk.put(f"{request.param}/usb/b.md", "The narwhal dives.")
    desk.put(f"{request.param}/usb2/c.md", "The seal basks.")
    if request.param == "../photos":
        desk.call("watch", path=str(folder.parent))
    table = tmp_path / "mounts"
    desk.sabotage(f"mounts={table}")

    def plug(is_in):
        if is_in:
            shutil.rmtree(folder, ignore_errors=True)
        (tmp_path / "away").rename(folder) if is_in else folder.rename(tmp_path / "away")
        table.write_text(str(folder) * is_in)

    table.write_text(str(folder))
    desk.run_once()
    return folder, plug


def test_an_unplugged_disk_is_offline_and_real_deletions_still_count(desk, disk):
    folder, plug = disk
    plug(False)
    if "inbox" not in folder.parts:  # some systems leave the bare folder, and some remove it
        desk.put(folder / ".stray", "")
    (folder.parent / "usb2/c.md").unlink()
    desk.put("inbox/copy.md", "The walrus sleeps on the ice.")
    assert f"{folder} is offline" in str(desk.run_once()["warnings"])
    assert desk.holding("walrus narwhal seal") == ["a.md", "b.md", "copy.md"]
    assert desk.call("search", query="walrus", mode="keyword")["incomplete"]["offline"] == 2
    plug(True)
    (folder / "b.md").unlink()
    assert "offline" not in str(desk.run_once()["warnings"])
    assert desk.holding("walrus narwhal") == ["a.md", "copy.md"] and desk.moves("a.md").count("processed") == 1
    plug(False)
    desk.run_once()
    assert desk.call("unwatch", path=str(folder))["files"] == 1
    assert "offline" not in str(desk.run_once()["warnings"]) and desk.holding("walrus") == ["copy.md"]


def test_a_stray_file_in_a_watched_mount_point_does_not_pass_for_the_disk(desk, tmp_path):
    note, table = desk.put("../usb/a.md", "The walrus sleeps."), desk.put("../mounts", str(tmp_path / "usb"))
    desk.sabotage(f"mounts={table}")
    desk.call("watch", path=str(note.parent))
    desk.run_once()
    table.write_text("")
    note.rename(note.with_name(".stray"))
    assert desk.run_once()["folders"][1]["offline"] and desk.holding("walrus") == ["a.md"]
    desk.call("watch", path=str(note.parent))
    assert not desk.run_once()["folders"][1]["offline"] and desk.holding("walrus") == []

"""The library as a list."""

import os
from pathlib import Path

import pytest


def dated(day, title):
    return f"---\ndate: {day}\n---\n# {title}\n\nSome words on {title}.\n"


@pytest.fixture(scope="module")
def browse(shared_desk):
    desk = shared_desk
    desk.call(
        "watch", path=str(desk.put("../attic/bills/gas.md", dated("2023-05-01", "Gas")).parents[1]), project="HOME"
    )
    os.utime(desk.put("inbox/library/home/zither.txt", "Tune it monthly."), (1.5e9, 1.5e9))
    desk.put("inbox/questions/q.md", "What is due?")
    (desk.root / "inbox/library/vacant").mkdir()
    files = {
        "home/bills/2024/power.md": dated("2024-12-31", "Power"),
        "home/bills2/äpfel.md": dated("2025-01-01", "Äpfel [100%]"),
        "home/torn.docx": b"PK\3\4",
        "loose.md": dated("2020-02-02", "anchor"),
    }
    desk.fill(files)
    return lambda **request: desk.call("library", **request)


@pytest.mark.parametrize(
    ("filters", "names"),
    [
        ({"project": "Home", "folder": "bills"}, ["gas.md", "power.md"]),
        ({"project": "home", "folder": "bills/2024/"}, ["power.md"]),
        ({"project": "default"}, ["loose.md"]),
        ({"project": "nowhere"}, []),
        ({"project": "home", "folder": "../.."}, []),
        ({"type": "text"}, ["zither.txt"]),
        ({"after": "2024", "before": "2024"}, ["power.md"]),
        ({"after": "2024-12-31", "before": "2025-01-01"}, ["power.md", "äpfel.md"]),
        ({"before": "2017-07"}, ["zither.txt"]),
        ({"name": "[100%] äPFEL"}, ["äpfel.md"]),
        ({"name": "TORN"}, ["torn.docx"]),
        ({"name": "inbox"}, []),
    ],
)
def test_filters(browse, filters, names):
    found = browse(**filters)
    assert (sorted(Path(each["path"]).name for each in found["items"]), found["total"]) == (names, len(names))


def test_pages_follow_one_order(browse):
    def names(order):
        pages = (browse(order=order, offset=offset, limit=2)["items"] for offset in (0, 2, 4))
        return [Path(each["path"]).stem for page in pages for each in page]

    assert names("title") == ["loose", "gas", "power", "torn", "zither", "äpfel"]
    assert names("oldest") == names("newest")[::-1] == ["zither", "loose", "gas", "power", "äpfel", "torn"]
    assert len(set(names("added"))) == 6


def test_projects_and_folders_are_counted_across_their_places(browse):
    found = browse(project="home")
    assert [(each["name"].lower(), each["files"]) for each in found["projects"]] == [
        ("default", 1),
        ("home", 5),
        ("vacant", 0),
    ]
    assert [(each["name"], each["files"], len(each["folders"])) for each in found["folders"]] == [
        ("bills", 2, 2),
        ("bills2", 1, 1),
    ]

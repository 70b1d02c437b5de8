import hashlib
from pathlib import Path

import pytest
from dropdesk.daemon import DropdeskError, write_document


def test_a_document_is_written_and_rewritten_but_the_users_changes_stay(desk, monkeypatch):
    monkeypatch.setenv("DROPDESK_DESK", str(desk.root))
    written = write_document("Grüße", "reports/may.md", correlation_id="c1")
    path = desk.root / "outbox/reports/may.md"
    assert written == {"path": str(path), "bytes": 7, "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}
    assert write_document("Second", str(path))["path"] == write_document("Third", "outbox/reports/may")["path"]
    assert path.read_text() == "Third" and desk.events("document_written")[0]["correlation_id"] == "c1"
    path.write_text("Mine")
    assert Path(write_document("Fourth", "reports/may.md")["path"]).name == "may.new.md" and path.read_text() == "Mine"
    with pytest.raises(DropdeskError, match="a file for a folder"):
        write_document("x", "reports/may.md/more.md")
    titled = Path(write_document("x", title="../My: Report")["path"])
    assert titled.parent == desk.root / "outbox/documents" and titled.name.startswith("my-report-")


@pytest.mark.parametrize(
    "name",
    [
        "../a.md",
        "x/../../a.md",
        "{above}/a.md",
        "link/a.md",
        "..\\a.md",
        ".a.md",
        "",
        "x/",
        "a\0",
        "problems.md",
        "answers/a.md",
        "a.DOCX",
        "a" * 300,
    ],
)
def test_nothing_is_written_outside_the_outbox(shared_desk, name):
    above, link = shared_desk.root.parent, shared_desk.root / "outbox/link"
    if not link.exists():
        link.symlink_to(above)
    with pytest.raises(DropdeskError, match="`path`") as refusal:
        shared_desk.api.write_document("x", name.format(above=above))
    assert refusal.value.hints and not [*above.glob("*.md"), *shared_desk.root.glob("*.md")]
    assert list(link.parent.iterdir()) == [link]

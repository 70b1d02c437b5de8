"""What all commands have in common."""

import json
import os
import stat

import pytest


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["fly"], 2, "No such command"),
        (["files", "--state", "asleep"], 2, "'asleep' is not one of"),
        (["search"], 2, "query"),
        (["search", " "], 1, "The query is empty"),
        (["search", "x", "--after", "yesterday"], 1, "'yesterday' is not a date"),
        (["watch", "/no/such/folder"], 1, "/no/such/folder does not exist"),
        (["watch", "desk/outbox"], 1, "is part of the desk"),
        (["unwatch", "/tmp"], 1, "is not watched"),
        (["read", "nothing.pdf"], 1, "nothing.pdf does not exist"),
        (["status", "--desk", "elsewhere"], 1, "There is no desk in"),
        (["init", "--language", "de"], 1, "already a desk"),
        (["init", "--language", "german"], 1, "two-letter"),
    ],
)
def test_a_refusal_is_one_envelope_with_a_hint(shared_desk, words, status, message):
    done = shared_desk.cli(*words, "--json")
    reply = json.loads(done.stdout)
    assert (done.returncode, reply["ok"], done.stderr) == (status, False, "")
    assert message in " ".join([reply["error"], *reply["hints"]]) and reply["hints"]


def test_flags_may_come_first_and_the_version_is_shown(shared_desk):
    assert json.loads(shared_desk.cli("--json", "--desk", shared_desk.root, "status").stdout)["result"]["chunks"] == 0
    assert shared_desk.cli("--version").stdout.startswith("dropdesk 0.")


def test_init_makes_the_folder_that_it_is_given(desk, tmp_path):
    shown, made = desk.cli("init", "new folder/desk", "--language", "fr").stdout, tmp_path / "new folder/desk"
    assert f"`dropdesk run --desk '{made}'`" in shown and (made / "inbox/library").is_dir()
    assert desk.command("init", made, "--desk", f"{made}/") == {"desk": str(made), "created": False, "language": "fr"}
    assert "different folders" in desk.envelope("init", "a", "--desk", "b")["error"]
    assert "cannot be made" in desk.envelope("init", made / "dropdesk.toml")["error"]
    assert desk.cli("init", "").returncode == 2 and sorted(os.listdir(tmp_path)) == ["desk", "new folder"]


def test_init_makes_a_private_desk_in_the_locales_language_and_is_safe_to_repeat(desk, tmp_path):
    desk.env |= {"LC_ALL": "de_DE.UTF-8", "DROPDESK_DESK": str(root := tmp_path / "neu")}
    assert desk.command("init") == {"desk": str(root), "created": True, "language": "de"}
    (root / "dropdesk.toml").write_text('language = "de"  # mine')
    assert desk.command("init")["created"] is False and "mine" in (root / "dropdesk.toml").read_text()
    assert sorted(path.name for path in (root / "inbox").rglob("*")) == ["jobs", "library", "profile", "questions"]
    assert stat.S_IMODE((root / "AppData").stat().st_mode) == 0o700


def test_read_needs_no_desk_and_stores_nothing(desk, tmp_path):
    note = desk.put("../a.md", "# House\n\nThe boiler \x1b[2J hums.\n")
    result = desk.command("read", note, "--desk", tmp_path / "none")
    assert (result["title"], result["sections"][1]["locator"]) == (
        "House",
        {"heading": "House", "start_line": 3, "end_line": 3},
    )
    assert "\x1b" not in desk.cli("read", note).stdout and not (tmp_path / "none").exists()
    assert desk.envelope("read", desk.put("../empty.txt", ""))["error_type"] == "no_text"


def test_a_batch_answers_every_line_in_order(shared_desk):
    batch = shared_desk.put("../batch.jsonl", '\ufeff{"query": "a"}\r\n\r\nnonsense\r\n{"query": 3}\r\n{"query": "b"}')
    replies = [json.loads(line) for line in shared_desk.cli("search", "--batch", batch).stdout.splitlines()]
    assert [reply["ok"] for reply in replies] == [True, False, False, True] and "Line 3" in replies[1]["error"]
    batch.write_bytes(bytes(range(1, 9)) * 50)
    assert shared_desk.envelope("search", "--batch", batch)["error"] == f"{batch} holds binary data, not text."

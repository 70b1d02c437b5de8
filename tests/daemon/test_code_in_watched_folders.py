import json

from dropdesk.daemon.watch import code_folders, settling
from dropdesk.state.files.file_table import Signature


def test_a_code_folder_gives_its_sources_and_says_what_it_passed_over(desk):
    read = {"src/rates.py": "rate = 3", "settings.yaml": "port: 80", "made/notes.md": "A walrus came."}
    passed_over = {
        "src/__init__.py": "",
        "made/out.js": "ignored()",
        "local.yaml": "a: b",
        "credentials.json": '{"a": "b"}',
        "package-lock.json": "{}",
        "dump.json": json.dumps(list(range(300_000)), indent=0),
        "env3/pyvenv.cfg": "home = /usr",
        "env3/bin/tool.py": "main()",
        "other-desk/dropdesk.toml": "language = 'en'",
        "other-desk/runs/a/candidates.json": "[1]",
        "daemon.log": "2026-01-02 10:00:00 ready\n",
        "a.exe": "MZ",
        "id_rsa": "key",
    }
    for name, content in {**read, **passed_over, ".gitignore": "made/\nlocal.*\n"}.items():
        desk.put(f"../project/{name}", content)
    added = desk.call("watch", path=str(desk.root.parent / "project"))
    status = desk.run_once()
    assert sorted(desk.files()) == ["notes.md", "rates.py", "settings.yaml"] and not status["counts"]["failed"]
    endings = {".json": 4, ".py": 2, "without an ending": 1}
    endings |= dict.fromkeys((".js", ".yaml", ".cfg", ".toml", ".log", ".exe"), 1)
    assert added["skipped_endings"] == status["folders"][1]["skipped_endings"] == endings
    assert "by ending: 4 .json, 2 .py, " in desk.cli("status").stdout


def test_the_endings_are_bounded(desk):
    for number in range(20):
        desk.put(f"../project/a.x{number}", "a")
    endings = desk.call("watch", path=str(desk.root.parent / "project"))["skipped_endings"]
    assert (len(endings), endings["other"]) == (13, 8)


def test_a_data_set_is_passed_over(tmp_path, monkeypatch):
    monkeypatch.setattr(code_folders, "MAX_DATA_FILES", 2)
    for name in ("few/1.json", "few/2.json", "many/1.json", "many/2.json", "many/3.xml", "many/load.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    reason = code_folders.CodeFolders(tmp_path).reason_to_pass_over
    assert reason("many/1.json") and not reason("few/1.json") and not reason("many/load.py")


def test_a_log_that_keeps_growing_is_left_until_it_rests(monkeypatch):
    hints = settling.Settling()

    def is_restless(name, now, changed_at):
        monkeypatch.setattr(settling.time, "time", lambda: now)
        return hints.is_restless((1, name), Signature(changed_at, changed_at * 10**9, changed_at * 10**9))

    reads = [second for second in range(0, 7000, 20) if not is_restless("a.log", second, second)]
    assert reads == [0, 20, 40, 3620, 3640, 3660]
    assert is_restless("a.log", 7100, 6980) and not is_restless("a.log", 7600, 6980)
    assert not any(is_restless("a.yaml", second, second) for second in range(0, 400, 20))
    assert not any(is_restless("a.md", second, second) for second in range(100))

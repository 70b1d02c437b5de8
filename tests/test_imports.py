"""The light paths stay light, and the native libraries load in any order. `.importlinter` holds the layers."""

import subprocess
import sys

import pytest


def python(code, *arguments):
    done = subprocess.run([sys.executable, "-P", "-c", code, *arguments], capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_command_that_finds_the_daemon_imports_nothing_heavy(desk):
    code = """if True:
        import sys
        from dropdesk.daemon.cli import dropdesk
        for words in (["status"], ["files"], ["search", "walrus"]):
            dropdesk.main([*words, "--desk", sys.argv[1]], standalone_mode=False)
        print("heavy:", {"pydantic", "numpy", "structlog", "sqlite3", "rich"} & set(sys.modules))
    """
    with desk.daemon():
        assert python(code, desk.root).endswith("heavy: set()\n")


@pytest.mark.parametrize("first", ["usearch.index", "onnxruntime"])
def test_a_program_may_have_imported_either_native_library_first(desk, first):
    desk.put("inbox/a.md", "The quince tree needs pruning.")
    desk.run_once()
    code = f"""if True:
        import os, sys
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import {first}
        from dropdesk.daemon import Desk
        with Desk(sys.argv[1]) as desk:
            print(desk.search("fruit plants", mode="semantic")["hits"][0]["content"], "torch" in sys.modules)
    """
    assert python(code, desk.root) == "The quince tree needs pruning. False\n"

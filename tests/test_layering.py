"""Imports point one way, and the light paths stay light."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from itertools import permutations
from pathlib import Path

import pytest

PROJECT = Path(__file__).parent.parent
LAYERS = ["config", "state", "handlers", "daemon"]


def imports(folder):
    for file in (PROJECT / folder).rglob("*.py"):
        package = ".".join(["dropdesk", *file.relative_to(PROJECT).parent.parts])
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from ((file.name, f"{module}.{name.name}") for name in node.names)
            elif isinstance(node, ast.Import):
                yield from ((file.name, name.name) for name in node.names)


def python(code, *arguments):
    done = subprocess.run([sys.executable, "-P", "-c", code, *arguments], capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_no_layer_imports_one_above_it(layer):
    above = tuple(f"dropdesk.{name}" for name in LAYERS[LAYERS.index(layer) + 1 :])
    found = list(imports(layer))
    assert found and [item for item in found if item[1].startswith(above)] == []


@pytest.mark.parametrize(("one", "other"), list(permutations(["library", "jobs", "research"], 2)))
def test_handlers_do_not_import_each_other(one, other):
    assert [item for item in imports(f"handlers/{one}") if item[1].startswith(f"dropdesk.handlers.{other}")] == []


def test_handlers_know_nothing_of_watching_or_scheduling():
    assert [item for item in imports("handlers") if item[1].startswith(("watchdog", "apscheduler"))] == []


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

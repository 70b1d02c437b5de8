"""Run a command in a process of its own, forked from one that has imported the daemon already.

The tests run `run --once` some hundred times, and the imports would take most of each.
"""

import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    ["pytest", "dropdesk.daemon.main", "dropdesk.daemon.pipeline.engine", "dropdesk.state.index.vector_store"]
)


def run(words, env, cwd, timeout):
    """As `subprocess.run`, with the output captured."""
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, "stdout"), Path(folder, "stderr")]
        process = _CONTEXT.Process(target=_main, args=(words, env, cwd, outputs))
        process.start()
        process.join(timeout)
        if process.is_alive():
            process.kill()
            raise subprocess.TimeoutExpired(words, timeout)
        return subprocess.CompletedProcess(words, process.exitcode, *(file.read_text("utf-8") for file in outputs))


def _main(words, env, cwd, outputs):
    for number, file in enumerate(outputs, 1):
        os.dup2(os.open(file, os.O_WRONLY | os.O_CREAT), number)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    sys.argv = sys.orig_argv = ["dropdesk", *words]
    if "SABOTAGE" in env:
        runpy.run_path(f"{env['PYTHONPATH']}/sitecustomize.py")
    runpy.run_module("dropdesk.daemon.cli", run_name="__main__")

"""What a newcomer is told while nothing has been read yet, or a model is still being made ready."""

import os
import pty
import select
import subprocess
from contextlib import contextmanager

import filelock
from desks import PROGRAM, until
from dropdesk.config.settings import ENGLISH_MODEL
from dropdesk.state.models.cache import cached_info


@contextmanager
def model_held_up(desk):
    """An empty cache, in which another desk seems to be compiling the model."""
    cache = desk.root.parent / "cache"
    desk.env["DROPDESK_CACHE"] = str(cache)
    (cache / "models").mkdir(parents=True)
    with filelock.FileLock(cache / "models" / f"{cached_info(ENGLISH_MODEL, 'embedder').folder.name}.lock"):
        yield


def start(desk):
    desk.start()
    until(lambda: desk.call("preparing_models")["names"] == [ENGLISH_MODEL])


def told(desk, **filters):
    searched, asked = (desk.call(operation, query="boiler", **filters) for operation in ("search", "ask"))
    assert (searched["warnings"], searched["incomplete"]) == (asked["warnings"], asked["incomplete"])
    return " ".join([asked["answer"], *asked["warnings"]])


def test_files_that_no_daemon_has_seen_are_counted_and_the_cause_is_given(desk):
    desk.put("inbox/library/.hidden.md", "The boiler hums.")
    desk.put("inbox/jobs/posting.md", "Boiler fitter wanted.")
    assert told(desk).startswith("Not found in sources. The library is empty.")
    desk.put("inbox/library/house/boiler.md", "The boiler hums.")
    watched = desk.put("../notes/pump.md", "The pump drips.").parent
    assert "will be read at the next `dropdesk run`" in desk.cli("watch", watched).stdout
    waiting = "Not found in sources so far. 2 files are still waiting to be read."
    assert told(desk) == f"{waiting} No daemon is running to read new files. Start one with `dropdesk run`."
    assert "1 file is still waiting" in told(desk, project="house")
    with model_held_up(desk):
        start(desk)
        assert "so far. The daemon is starting." in told(desk) and "empty" not in told(desk)
        url, shown = until(lambda: desk.call("status")["daemon"]["url"]), desk.cli("status").stdout
        address, code = url.split("?code=")
        assert f"{address} (`dropdesk page`" in shown and code not in shown


def test_a_command_on_a_terminal_names_the_model_that_it_waits_for(desk):
    def first_words():
        ours, theirs = pty.openpty()
        command = [*PROGRAM, "ask", "What hums?", "--desk", desk.root]
        with subprocess.Popen(command, stderr=theirs, env=os.environ | desk.env) as process:
            try:
                assert select.select([ours], [], [], 90)[0]
                return os.read(ours, 1000).decode()
            finally:
                process.kill()
                os.close(ours)
                os.close(theirs)

    desk.fill({"boiler.md": "The boiler hums."})
    with model_held_up(desk):
        alone = first_words()
        start(desk)
        assert all(f"compiling the model {ENGLISH_MODEL}." in words for words in (alone, first_words()))

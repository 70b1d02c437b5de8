"""Makes a real daemon and its workers meet faults that cannot be had on demand. `DeskDriver.sabotage` turns it on."""

import errno
import itertools
import os
import runpy
import signal
import subprocess
import sys
import time

WANTED = dict(item.partition("=")[::2] for item in os.environ.get("SABOTAGE", "").split())


def spoil_the_text_reader():
    """A text file's first word tells its reader how to go wrong."""
    from dropdesk.handlers.core.errors import Unfinished
    from dropdesk.handlers.formats.markup import plain

    original = plain.read

    def read(source):
        order, *words = source.path.read_text().split()
        if order == "HANG":
            subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(600)"])  # as Tesseract would be
            open(words[0], "w").close()
            sum(itertools.repeat(1))  # in C, holding the interpreter lock
        if order == "DIE":
            os.kill(os.getpid(), signal.SIGSEGV)
        if order == "GROW":
            _held = b"x" * 400_000_000
            time.sleep(600)
        if order == "BUSY" and os.path.exists(words[0]):
            raise OSError(errno.EIO, os.strerror(errno.EIO))
        document = original(source)
        if order == "APPEND":
            with source.path.open("a") as stream:
                stream.write(" more")
        if order == "WAIT":
            open(words[0] + ".reached", "w").close()
            while os.path.exists(words[0]):
                time.sleep(0.01)
            if words[1:] == ["UNFINISHED"] and not source.carried:
                raise Unfinished("a page", 1, 2)
        return document

    plain.read = read


def allow_few_watches(most):
    from watchdog.observers import inotify_c

    original, watches = inotify_c.inotify_add_watch, itertools.count(1)

    def add_watch(*arguments):
        if next(watches) > most:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return original(*arguments)

    inotify_c.inotify_add_watch = add_watch
    from dropdesk.daemon.pipeline import scheduler

    scheduler.UNWATCHED_SECONDS = 0.3


def drop_events():
    from dropdesk.daemon.watch import watcher

    watcher._Handler.dispatch = lambda self, event: None


def rely_on_events():
    from dropdesk.daemon.pipeline import scheduler

    scheduler.PRODUCTS_SECONDS = 3600


def forbid_the_network():
    def audit(event, arguments):
        if event == "socket.getaddrinfo" or (event == "socket.connect" and isinstance(arguments[1], tuple)):
            open(WANTED["no_network"], "a").close()
            raise OSError(errno.ENETUNREACH, os.strerror(errno.ENETUNREACH))

    sys.addaudithook(audit)


def wedge_the_dispatcher():
    from dropdesk.daemon.pipeline import dispatcher
    from dropdesk.daemon.runtime import supervisor

    supervisor.STUCK_SECONDS = 0.5
    dispatcher.Dispatcher._step = lambda *arguments: time.sleep(600)


def spoil_the_model():
    from dropdesk.state.models.embedder import Embedder

    original = Embedder.embed_passages
    Embedder.embed_passages = lambda self, texts: 1 / 0 if "POISON" in "".join(texts) else original(self, texts)


def spoil_the_vector_index():
    from dropdesk.state.index.vector_index import VectorIndex

    original, calls = VectorIndex._apply, itertools.count()
    VectorIndex._apply = lambda self, chunk_ids: original(self, chunk_ids) if next(calls) else 1 / 0


def lose_patience():
    from dropdesk.daemon.pipeline import engine

    engine.MAX_UNSETTLED_SECONDS = 1


def take_any_database_for_large(away_seconds):
    from dropdesk.daemon.pipeline import maintenance

    maintenance.LARGE_BYTES, maintenance.AWAY_SECONDS = 0, away_seconds


def take_any_backlog_for_long():
    from dropdesk.daemon.pipeline import forecast

    forecast.LONG_SECONDS = 0


def give_older_files_their_share_at_once():
    from dropdesk.daemon.runtime import priorities

    priorities.MIN_OWED_SECONDS = 0


def go_idle_at_once():
    from dropdesk.daemon.pipeline import maintenance
    from dropdesk.daemon.runtime import supervisor

    maintenance.UNUSED_SECONDS = supervisor.IDLE_SECONDS = 0.5


def run_on_battery():
    import types

    import psutil

    psutil.sensors_battery = lambda: types.SimpleNamespace(power_plugged=False)


def read_mounts_from(table):
    import pathlib
    import types

    import psutil

    psutil.disk_partitions = lambda all: [
        types.SimpleNamespace(mountpoint=line) for line in pathlib.Path(table).read_text().splitlines()
    ]


def keep_the_roots_as_typed():
    from dropdesk.daemon.watch import reconciler

    reconciler.respell_root = lambda stores, root: False


if "any_case" in WANTED:
    runpy.run_path(os.path.join(os.path.dirname(__file__), "any_case.py"))["install"](WANTED["any_case"])
if "no_network" in WANTED:
    forbid_the_network()
if "dropdesk.config.child_process" in sys.orig_argv:
    if "reader" in WANTED:
        spoil_the_text_reader()
elif "run" in sys.orig_argv:
    if "watches" in WANTED:
        allow_few_watches(int(WANTED["watches"]))
    if "no_events" in WANTED:
        drop_events()
    if "only_events" in WANTED:
        rely_on_events()
    if "stuck" in WANTED:
        wedge_the_dispatcher()
    if "model" in WANTED:
        spoil_the_model()
    if "index" in WANTED:
        spoil_the_vector_index()
    if "restless" in WANTED:
        lose_patience()
    if "eager_share" in WANTED:
        give_older_files_their_share_at_once()
    if "large_database" in WANTED:
        take_any_database_for_large(float(WANTED["large_database"]))
    if "long_backlog" in WANTED:
        take_any_backlog_for_long()
    if "no_respelling" in WANTED:
        keep_the_roots_as_typed()
    if "mounts" in WANTED:
        read_mounts_from(WANTED["mounts"])
    if "idle" in WANTED:
        go_idle_at_once()
    if "battery" in WANTED:
        run_on_battery()

import sqlite3

import pytest
from dropdesk.config.paths import DeskPaths
from dropdesk.config.settings import Settings
from dropdesk.state.db import schema
from dropdesk.state.files import tracking_file
from dropdesk.state.files.file_table import Place, Signature, State
from dropdesk.state.files.tracker import Superseded
from dropdesk.state.stores import Stores


@pytest.fixture
def stores(tmp_path):
    opened = Stores(DeskPaths.of(tmp_path, "AppData"), Settings())
    yield opened
    opened.close()


def discover(stores, name):
    place, digest = Place(1, f"inbox/{name}", "library", "default"), ascii(name)[1:-1]
    return stores.tracker.discover(place, Signature(1, 2, 3), digest)


def test_a_state_cannot_be_skipped(stores):
    with pytest.raises(ValueError, match="from new to processed"):
        stores.tracker.finish(discover(stores, "a"))


def test_the_result_of_an_earlier_turn_is_refused(stores):
    stores.tracker.queue(discover(stores, "a"), 0)
    first = stores.tracker.claim_next()
    stores.tracker.queue(first, 0)
    second = stores.tracker.claim_next()
    with pytest.raises(Superseded):
        stores.tracker.finish(first)
    stores.tracker.finish(second)
    assert stores.files.get(first.id).state is State.PROCESSED


def test_the_newest_file_is_claimed_first(stores):
    for name, urgency in (("old", 1), ("new", 3), ("middle", 2)):
        stores.tracker.queue(discover(stores, name), urgency)
    assert [stores.tracker.claim_next().content_sha256 for _ in range(3)] == ["new", "middle", "old"]
    assert stores.tracker.claim_next() is None


def test_nothing_is_announced_that_was_rolled_back(stores):
    announced = []
    stores.tracker.on_change = announced.append
    with pytest.raises(KeyError), stores.database.transaction():
        discover(stores, "a")
        raise KeyError
    assert announced == stores.files.all() == []


def test_the_tracking_file_takes_many_changes_in_one_write(stores, monkeypatch):
    file = tracking_file.TrackingFile(stores.paths.tracking, stores.files, stores.roots)
    file.flush()
    stores.tracker.on_change = lambda changed: file.note(changed.id)
    writes, write = [], tracking_file.write_atomically
    monkeypatch.setattr(tracking_file, "write_atomically", lambda *arguments: writes.append(write(*arguments)))
    files = [stores.tracker.queue(discover(stores, name), 0) for name in ("ä", "b", "c")]
    stores.tracker.remove(files[1])
    file.flush()
    file.flush()
    records = tracking_file.read_tracking_file(stores.paths.tracking).values()
    assert sorted((each["source_path"][-1], each["processing_state"]) for each in records) == [
        ("c", "queued"),
        ("ä", "queued"),
    ]
    assert len(writes) == 1 and stores.paths.tracking.read_bytes().isascii()


def test_the_tracking_file_stays_whole_when_its_table_was_let_go(stores):
    file = tracking_file.TrackingFile(stores.paths.tracking, stores.files, stores.roots)
    stores.tracker.on_change = lambda changed: file.note(changed.id)
    discover(stores, "a")
    file.flush()
    written = stores.paths.tracking.stat().st_ino
    file.release_idle(idle_seconds=0)
    file.flush()
    assert stores.paths.tracking.stat().st_ino == written
    discover(stores, "b")
    file.flush()
    records = tracking_file.read_tracking_file(stores.paths.tracking).values()
    assert sorted(each["source_path"][-1] for each in records) == ["a", "b"]


def test_a_migration_is_backed_up_and_all_or_nothing(stores, tmp_path, monkeypatch):
    discover(stores, "a")
    known = schema.migrations()
    script = tmp_path / "900_next.sql"
    monkeypatch.setattr(schema, "migrations", lambda: known | {900: script})
    script.write_text("CREATE TABLE extra (x);\nINSERT INTO nowhere VALUES (1);\n")
    with pytest.raises(sqlite3.OperationalError):
        schema.migrate(stores.database)
    assert not schema.is_current(stores.database)
    script.write_text("CREATE TABLE extra (x);\nDELETE FROM files;\n")
    schema.migrate(stores.database)
    assert schema.is_current(stores.database) and stores.files.all() == []
    copy = sqlite3.connect(stores.paths.state / "dropdesk.before-900.db")
    assert copy.execute("SELECT content_sha256 FROM files").fetchall() == [("a",)]
    copy.close()

"""All threads write by one connection, and each still sees only what is committed or its own."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from dropdesk.config.errors import Stopping
from dropdesk.state.db import schema
from dropdesk.state.db.database import Database


@pytest.fixture
def database(tmp_path):
    with closing(Database(tmp_path / "dropdesk.db")) as opened:
        schema.migrate(opened)
        yield opened


def test_an_open_transaction_is_seen_only_by_its_own_thread(database):
    with ThreadPoolExecutor(1) as other:
        with database.transaction():
            database.set_meta("colour", "red")
            assert database.meta("colour") == "red"
            assert other.submit(database.meta, "colour").result() is None
        assert other.submit(database.meta, "colour").result() == "red"


def test_the_writer_is_let_go_only_between_transactions(database):
    with ThreadPoolExecutor(1) as other, database.transaction():
        database.set_meta("first", "1")
        database.release_idle()
        other.submit(database.release_idle).result()
        database.set_meta("second", "2")
    database.release_idle()
    database.set_meta("third", "3")
    assert [database.meta(key) for key in ("first", "second", "third")] == ["1", "2", "3"]


def test_threads_lose_no_write_and_keep_none_of_a_failed_transaction(database):
    def count(number):
        with database.transaction():
            database.set_meta("count", str(int(database.meta("count") or 0) + 1))
            assert number % 4

    with ThreadPoolExecutor(4) as pool:
        failures = [future.exception() for future in [pool.submit(count, number) for number in range(200)]]
    assert sum(map(bool, failures)) == 50 and database.meta("count") == "150"


def test_a_transaction_that_is_broken_off_leaves_the_database_writable(database):
    with pytest.raises(Stopping), database.transaction():
        for number in range(3):
            database.write("INSERT INTO record_terms (rowid, content) VALUES (?, 'walrus')", (number,))
        database.set_meta("lost", "1")
        database.connection.interrupt()
        database.meta("lost")
    database.set_meta("kept", "1")
    assert (database.meta("lost"), database.meta("kept")) == (None, "1")

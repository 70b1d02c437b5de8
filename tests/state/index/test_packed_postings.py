"""Packed lists give what FTS5 gives, whatever has happened since they were packed."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from dropdesk.state.index import packing
from dropdesk.state.index.keywords import KeywordIndex, compact
from libraries import WORDS, Library


class PackedLibrary(Library):
    def packed_terms(self):
        return self.database.column("SELECT term FROM packed_postings")

    def check(self):
        with self.database.snapshot():
            found = [KeywordIndex(self.database).postings(term) for term in [*WORDS, "absent"]]
            assert KeywordIndex(self.database).size == self.database.value("SELECT count(*) FROM chunks")
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(packing.PackedLists, "get", lambda *_: (np.zeros(0, packing.MENTION), 0))
                expected = [KeywordIndex(self.database).postings(term) for term in [*WORDS, "absent"]]
        for ours, theirs in zip(found, expected, strict=True):
            assert ours.chunk_ids.tolist() == theirs.chunk_ids.tolist()
            np.testing.assert_allclose(ours.scores, theirs.scores, rtol=1e-6)


@pytest.fixture
def library(tmp_path):
    library = PackedLibrary(tmp_path / "dropdesk.db")
    library.check()
    for number in range(1, 9):
        library.put(number)
    yield library
    library.database.close()


@pytest.mark.parametrize("max_recent", [1, 100, 4000])
def test_they_equal_fts5_through_edits_removals_and_scrubs(library, monkeypatch, max_recent):
    monkeypatch.setattr("dropdesk.state.index.recent.MAX_RECENT", max_recent)
    packing.pack(library.database)
    assert set(WORDS) <= set(library.packed_terms())
    steps = [library.put] * 4 + [library.remove] * 3
    steps += [lambda _: packing.pack(library.database), lambda _: compact(library.database)]
    for _ in range(60):
        library.chance.choice(steps)(library.chance.randint(1, 10))
        library.check()
    for number in range(1, 11):
        library.remove(number)
        library.check()


@pytest.mark.parametrize("stop_at", [2, 5, None])
def test_edits_may_come_while_they_are_packed_and_the_work_may_be_cut_short(library, stop_at):
    turns = itertools.count(1)

    def heartbeat():
        library.check()
        if (turn := next(turns)) == stop_at:
            raise InterruptedError
        library.put(turn % 3 + 1)

    if stop_at:
        with pytest.raises(InterruptedError):
            packing.pack(library.database, heartbeat)
    else:
        packing.pack(library.database, heartbeat)
    library.remove(8)
    assert library.packed_terms()
    library.check()


def test_a_count_too_large_to_pack_is_left_to_fts5(library):
    library.put(9, ["walrus " * 70_000])
    packing.pack(library.database)
    assert "walrus" not in library.packed_terms()
    library.check()


def test_a_removed_files_words_leave_with_the_scrub(library):
    library.put(9, ["zanzibar"] * 100)
    packing.pack(library.database)
    assert "zanzibar" in library.packed_terms()
    library.remove(9)
    compact(library.database)
    library.database.checkpoint()
    assert b"zanzibar" not in library.database.path.read_bytes()


def test_the_daemon_packs_a_large_library_by_itself(desk):
    desk.put("inbox/library/a.md", "## Walrus\n\nThe tusk.\n\n" * 1200)
    desk.run_once()
    assert {"walrus", "tusk"} <= {term for (term,) in desk.sql("SELECT term FROM packed_postings")}
    assert desk.holding("tusks") == ["a.md"]


def test_a_search_in_an_older_snapshot_still_sees_its_own_chunks(library):
    def edit_and_search():
        library.put(9)
        library.check()
        library.database.close()

    packing.pack(library.database)
    library.put(9)
    with library.database.snapshot(), ThreadPoolExecutor() as pool:
        assert library.packed_terms()
        pool.submit(edit_and_search).result()
        library.check()
    library.check()

"""The keyword index scores as SQLite's FTS5 does, whatever has been added, removed and merged."""

import math
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest
from dropdesk.state.db import schema
from dropdesk.state.db.database import Database
from dropdesk.state.files.scope import confined_to
from dropdesk.state.index import segments, upgrading
from dropdesk.state.index.analyser import compounds, text_terms
from dropdesk.state.index.chunk_set import ChunkSet
from dropdesk.state.index.keywords import KeywordIndex
from dropdesk.state.index.mentions import MAX_RANGE, as_compound, term_key
from hypothesis import given
from hypothesis import strategies as st
from libraries import WORDS

GERMAN = ["Die Kündigungsfrist und die Fristverlängerung", "Eine Frist", "Widerrufsfrist, Widerrufsfrist, Mietvertrag"]
TERMS, STEMS = [*WORDS, "frist", "absent"], ["frist", "vertrag", "nirgend"]
TABLES = """
    CREATE VIRTUAL TABLE chunk_terms USING fts5 (content, context, tokenize = "ascii tokenchars '-_./@+#:'");
    CREATE VIRTUAL TABLE chunk_compounds USING fts5 (words, tokenize = "trigram case_sensitive 1");
"""


@pytest.fixture(autouse=True)
def small_segments(monkeypatch):
    for name, value in {"MAX_RECENT": 40, "MAX_SEGMENT": 200, "MAX_SMALL_SEGMENTS": 4}.items():
        monkeypatch.setattr(segments, name, value)


def fill_fts(peer, library, numbers):
    query = "SELECT chunks.id FROM chunks JOIN documents ON documents.id = document_id WHERE file_id = ? ORDER BY 1"
    for number in numbers:
        chunks, language = library.chunks[number]
        for chunk_id, chunk in zip(library.database.column(query, (number,)), chunks, strict=True):
            inner, outer = (text_terms(text, language) for text in (chunk.content, chunk.headings))
            row = chunk_id, " ".join(inner), " ".join(outer)
            peer.execute("INSERT INTO chunk_terms (rowid, content, context) VALUES (?, ?, ?)", row)
            if words := " ".join(compounds(inner + outer, language)):
                peer.execute("INSERT INTO chunk_compounds (rowid, words) VALUES (?, ?)", (chunk_id, words))


def by_fts(peer, table, term):
    """With FTS5's IDF divided out."""
    rows = peer.execute(f"SELECT rowid, bm25({table}, 1, 2) FROM {table}(?) ORDER BY 1", (f'"{term}"',)).fetchall()
    size = peer.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
    idf = math.log((size - len(rows) + 0.5) / (len(rows) + 0.5))
    return [row[0] for row in rows], [row[1] / -(idf if idf > 0 else 1e-6) for row in rows]


def check(library, numbers=None, database=None):
    database = database or library.database
    with closing(sqlite3.connect(":memory:")) as peer, database.snapshot():
        peer.executescript(TABLES)
        fill_fts(peer, library, numbers or library.chunks)
        index = KeywordIndex(database)
        pairs = [(index.postings(term), by_fts(peer, "chunk_terms", term)) for term in TERMS]
        pairs += [(index.within_compounds(stem), by_fts(peer, "chunk_compounds", stem)) for stem in STEMS]
        for ours, (chunk_ids, scores) in pairs:
            assert ours.chunk_ids.tolist() == chunk_ids
            np.testing.assert_allclose(ours.scores, scores, rtol=1e-5)
        assert index.size == peer.execute("SELECT count(*) FROM chunk_terms").fetchone()[0]
        assert index.held(TERMS) == {term for term in TERMS if by_fts(peer, "chunk_terms", term)[0]}
        both = peer.execute("SELECT rowid FROM chunk_terms('(tusk OR cellar) AND ledger') ORDER BY 1").fetchall()
        assert list(index.with_all([["tusk", "cellar"], ["ledger"]])) == [row[0] for row in both]


def sizes(library):
    return library.database.column("SELECT chunks FROM segments ORDER BY last_id")


def test_it_equals_fts5_through_edits_removals_merges_and_scrubs(library):
    steps = [library.put] * 6 + [library.remove] * 2 + [lambda number: library.put(number, GERMAN * 5, "de")] * 2
    steps.append(lambda _: segments.drop_removed(library.database))
    seen = set()
    for _ in range(90):
        library.chance.choice(steps)(library.chance.randint(1, 16))
        check(library)
        seen.update(sizes(library))
    assert 120 < max(seen) <= 200 and len(sizes(library)) < 8
    for number in range(1, 17):
        library.remove(number)
        check(library)
    segments.drop_removed(library.database)
    tables = "postings", "segments", "recent_terms", "removed_ranges"
    assert [library.database.value(f"SELECT count(*) FROM {table}") for table in tables] == [0] * 4


def test_a_scope_is_scored_as_a_library_of_its_own(library):
    for number in range(1, 7):
        library.put(number, *(GERMAN * number, "de") * (number > 4))
    library.remove(1)
    with confined_to(["2", "6"]):
        check(library, [2, 6])
    check(library)


def test_a_document_of_several_ranges_and_a_count_past_the_limit(library):
    library.put(1, ["tusk ledger", "cellar"] * (MAX_RANGE + 5))
    check(library)
    library.put(2, ["walrus " * 70_000])
    found = KeywordIndex(library.database).postings("walrus")
    assert found.chunk_ids[-1] == 2 * MAX_RANGE + 11 and 1 < found.scores[-1] < 2.2
    library.remove(1)
    assert not len(KeywordIndex(library.database).postings("absent").chunk_ids)
    assert len(KeywordIndex(library.database).postings("walrus").chunk_ids) == 1


def test_a_file_that_is_saved_again_and_again_does_not_fill_the_index(library):
    library.put(1)
    for _ in range(40):
        library.put(2, ["walrus"] * 50)
    assert sum(sizes(library)) <= 130
    check(library)


def test_a_removed_files_words_leave_with_the_scrub(library):
    library.put(1)
    library.put(2, ["Sansibarreisende"] * 50, "de")
    library.put(3, GERMAN * 20, "de")
    word, database = text_terms("Sansibarreisende", "de")[0], library.database
    keys = f"SELECT count(*) FROM postings WHERE id % (1 << 52) IN ({term_key(word)}, {term_key(as_compound(word))})"
    assert database.value(keys) == 2 and word in "".join(database.column("SELECT compounds FROM segments"))
    library.remove(2)
    segments.drop_removed(database)
    database.checkpoint()
    assert not database.value(keys) and word.encode() not in database.path.read_bytes()
    check(library)


def test_a_search_in_an_older_snapshot_still_sees_its_own_chunks(library):
    def edit_and_search():
        library.put(2)
        segments.drop_removed(library.database)
        check(library)
        library.database.close()

    for number in range(1, 5):
        library.put(number)
    library.remove(1)
    with library.database.snapshot(), ThreadPoolExecutor() as pool:
        before = KeywordIndex(library.database).postings("walrus")
        pool.submit(edit_and_search).result()
        assert np.array_equal(KeywordIndex(library.database).postings("walrus"), before)
    check(library)


def test_an_older_desks_keywords_are_taken_over_without_its_files(library, tmp_path):
    for number in (1, 2, 3, 2):
        library.put(number)
    library.put(4, GERMAN, "de")
    schema.copy_database(library.database, tmp_path / "old.db")
    with closing(Database(tmp_path / "old.db")) as old:
        for table in ("chunk_ranges", "postings", "segments", "removed_ranges"):
            old.write(f"DELETE FROM {table}")
        old.connection.executescript(TABLES)
        fill_fts(old.connection, library, library.chunks)
        assert upgrading.is_due(old)
        upgrading.upgrade(old)
        assert not upgrading.is_due(old)
        check(library, database=old)


@given(st.sets(st.integers(0, 40)), st.sets(st.integers(0, 60)))
def test_a_chunk_set_behaves_as_a_set(one, other):
    ours, theirs = ChunkSet.of(one), ChunkSet.of(other)
    assert (list(ours & theirs), list(ours - theirs)) == (sorted(one & other), sorted(one - other))
    assert len(theirs - ours) == len(other - one)
    assert ours.holds(np.arange(70)).tolist() == [each in ours for each in range(70)] == [n in one for n in range(70)]

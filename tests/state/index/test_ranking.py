"""What the ranking makes of long queries, and of a passage's neighbours."""

from dropdesk.state.index.passages import Passages
from dropdesk.state.index.query import Filters
from dropdesk.state.index.ranking import rank


def test_a_paragraph_is_about_the_words_that_it_repeats(library):
    library.put(1, ["harbour", "glacier"])
    filler = " ".join(f"w{number}" for number in range(30))
    for often, once in (("harbour", "glacier"), ("glacier", "harbour")):
        hits = rank(library.database, None, f"{once} {filler} {often} {often}", Filters(), "keyword", 2).hits
        assert [hit.passage.content for hit in hits] == [often, once] and hits[0].score > 1.5 * hits[1].score


def test_a_passage_under_another_heading_is_no_neighbour(library):
    library.put(1, ["first", "second", "third"])
    library.database.write("UPDATE chunks SET context = 'Other' WHERE id = 3")
    assert sorted(Passages(library.database).neighbours([1, 2, 3])) == [(1, 2), (2, 1)]

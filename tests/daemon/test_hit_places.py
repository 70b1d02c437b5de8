"""A hit or a citation names the very place and decision that it shows, and is found again after an edit."""

import re
from pathlib import Path

import pytest
from desk_stores import stores_of
from dropdesk.config.errors import DropdeskError
from dropdesk.handlers.answering.statements import statements
from dropdesk.handlers.library.ask.citing import Sentence
from dropdesk.handlers.library.ask.rewording import reword

PRODUCTS = {279: "Walnut oil"}
ORDERS = "Invoice,Product,Price\n" + "".join(f"INV-{n:04},{PRODUCTS.get(n, 'Steel bolts')},2\n" for n in range(2, 300))
MINUTES = "# Minutes\n\nDecision: We park the van in the yard.\n\nDecision: We paint the hall green.\n"
STUDY = "Ferrets sleep eighteen hours a day [2]."
LOG = "# Log\n\n## Monday\n\nThe gate was locked at dusk.\n\n## Friday\n\nThe gate was locked at dusk.\n"


@pytest.fixture(scope="module")
def desk(shared_desk):
    files = {"shop/orders.csv": ORDERS, "club/minutes.md": MINUTES, "zoo/study.md": f"# Study\n\n{STUDY}\n"}
    shared_desk.fill(files | {"zoo/log.md": LOG, "zoo/keys.md": "The spare key hangs behind the feed bin."})
    old, new = shared_desk.call("decisions")["items"]
    shared_desk.call("decision_supersede", id=old["id"], by=new["id"])
    return shared_desk


def hit(desk, query, **options):
    return desk.hits(query, excerpts=True, remember=False, **options)[0]


def reopened(desk, cited, **request):
    shown = {"quote": cited["excerpt"]["quote"], "locator": cited["excerpt"]["locator"]}
    found = desk.call(
        "passage", id=cited["id"], source=cited["metadata"]["source"], before=0, after=0, **shown | request
    )
    [passage] = found["passages"]
    span = found["quote_span"] or found["similar_span"]
    return found | {"marked": span and passage["content"][slice(*span)], "locator": passage["locator"]}


def test_a_sources_own_number_is_no_citation(desk):
    result = desk.call("ask", query="How long do ferrets sleep?", remember=False)
    assert result["sentences"] == [{"text": STUDY, "citations": [1]}]
    assert result["answer"] == f"“{STUDY}” [1]" and result["citations"][0]["quote"] == STUDY


def test_a_language_model_cannot_echo_a_sources_own_number_as_a_citation(desk):
    ids = [hit(desk, words)["id"] for words in ("ferrets", "spare key")]
    cited = [statements(stores_of(desk).passages.get(ids)[each])[0] for each in ids]

    def echo(instructions, material):
        return re.search(r"Ferrets sleep.*", material)[0] + " [1]"

    assert reword(echo, "How long?", cited) == [Sentence(text=STUDY.replace("[2]", "(2)"), citations=[1])]


@pytest.mark.parametrize(
    ("query", "status", "words"),
    [
        ("hall", "decided", "paint"),
        ("van", "superseded", "park"),
        ("colour of the walls", "decided", "paint"),
        ("decision:decided", "decided", "paint"),
        ("decision:superseded", "superseded", "park"),
    ],
)
def test_a_hit_has_the_decision_that_it_shows(desk, query, status, words):
    found = hit(desk, query, project="club")
    assert found["decision"] == found["decisions"][0] and len(found["decisions"]) == 2
    assert found["decision"]["status"] == status
    assert re.findall("paint|park", found["excerpt"]["text"]) == [words]


@pytest.mark.parametrize("query", ["walnut", "invoice price product walnut"])
def test_a_hit_in_a_table_names_its_row_and_comes_in_cells(desk, query):
    excerpt = hit(desk, query, project="shop")["excerpt"]
    assert (excerpt["locator"]["start_row"], excerpt["locator"]["end_row"]) == (279, 279)
    assert excerpt["table"]["columns"] == ["Invoice", "Product", "Price"]
    assert [[cell["text"] for cell in row] for row in excerpt["table"]["rows"]] == [["INV-0279", "Walnut oil", "2"]]


def test_a_repeated_header_is_never_the_place_of_a_hit(desk):
    hits = desk.hits("price", mode="keyword", excerpts=True, remember=False)
    assert len(hits) > 3 and all(each["excerpt"]["locator"] == each["metadata"]["locator"] for each in hits)
    assert "row 279\n   Invoice: INV-0279 · Product: Walnut oil" in desk.cli("search", "walnut", "-k", 1).stdout


def test_words_that_mean_nothing_are_told_from_words_that_the_library_lacks(desk):
    nonsense, lacking = (desk.call("search", query=each, remember=False) for each in ("xyzzy plugh", "lorry"))
    assert nonsense["hits"] and nonsense["unknown_words"] and not lacking["unknown_words"]
    assert nonsense["warnings"][0].startswith("No word matched") and not lacking["any_word_matches"]
    assert desk.cli("search", "xyzzy plugh").stdout.startswith("No word matched")


def test_a_citation_is_found_again_or_a_notice_says_what_became_of_it(desk):
    cited = hit(desk, "friday gate", mode="keyword")
    found = reopened(desk.fill({"zoo/log.md": LOG.replace("# Log\n", "# Log\n\nA\n\nB\n\nC\n")}), cited)
    assert (found["notice"], found["locator"]["heading"]) == (None, "Friday") and found["quote_span"]
    found = reopened(desk.fill({"zoo/log.md": LOG.replace("dusk", "noon")}), cited)
    assert (found["marked"], found["locator"]["heading"]) == ("The gate was locked at noon.", "Friday")
    assert found["quote_span"] is None and "no longer has the cited words" in found["notice"]
    found = reopened(desk.fill({"zoo/log.md": LOG.replace("The gate was locked at dusk", "Nobody came")}), cited)
    assert (found["marked"], found["locator"]["heading"]) == (None, "Friday") and "where they stood" in found["notice"]


def test_a_cited_cell_is_found_again_by_its_row_and_column(desk):
    cited, cell = hit(desk, "walnut"), {"row": "INV-0279, Walnut oil", "column": "Price"}
    desk.fill({"shop/orders.csv": ORDERS.replace("oil,2", "oil,7")})
    found = reopened(desk, cited, quote="2", cell=cell)
    assert found["marked"] == "7" and "edited" in found["notice"]


def test_a_citation_follows_its_words_to_another_file_until_they_are_gone(desk):
    cited = hit(desk, "spare key")
    Path(cited["metadata"]["source"]).unlink()
    assert "not been read again" in reopened(desk, cited)["notice"]
    found = reopened(
        desk.fill({"home/all.md": "# All\n\nBuy milk.\n\nThe spare key hangs behind the feed bin."}), cited
    )
    assert found["source"].endswith("all.md") and found["quote_span"] and "keys.md is no longer" in found["notice"]
    Path(found["source"]).unlink()
    with pytest.raises(DropdeskError, match=r"keys\.md has been removed or moved away"):
        reopened(desk.fill({}), cited)

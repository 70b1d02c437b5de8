"""Typing errors in a query, against a library's own words."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest
from dropdesk.state.index import word_lists
from dropdesk.state.index.query import Filters
from dropdesk.state.index.ranking import rank
from libraries import Library

HOUSE = [
    "The warranty covers the roaster, and the insurance covers the accommodation.",
    "Bananas are kept in the cellar, under invoice INV-0042.",
    "Ask Ms Hoffmann or Mr Dennis, the person who receives and marks them.",
    "The cluster runs on Kubernetes and logs plasmid counts. It doesn't store the color of a gem or a haven.",
]
CLUB = [
    "Der Beitrag ist im März fällig. Käsekuchen gibt es in der Halle, und der Kassenwert steht im Hallenbuch.",
    "Fördermitglieder machen keine Dienstreise.",
]
OTHER = ["The takeover of the aquarium is secret, and so is its warrenty."]


@pytest.fixture(scope="module")
def search(tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("spelling") / "dropdesk.db")
    for number, (texts, language) in enumerate([(HOUSE, "en"), (CLUB, "de"), (OTHER, "en")], 1):
        library.put(number, texts, language)
    yield lambda text, projects=("1", "2"): rank(library.database, None, text, Filters([*projects]), "keyword", 10)
    library.database.close()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("warrenty", "warranty"),
        ("insurence", "insurance"),
        ("bannanas", "Bananas"),
        ("beitag", "Beitrag"),
        ("käsekuhen", "Käsekuchen"),
        ("kaesekuhen", "Käsekuchen"),
        ("acomodation", "accommodation"),
        ("recieved", "received"),
        ("kubernetse", "Kubernetes"),
        ("hallenbcuh", "Hallenbuch"),
        ("dienstriese", "Dienstreise"),
        ("fördermitgleid", "Fördermitglieder"),
    ],
)
def test_a_slip_is_corrected_to_the_word_as_the_library_spells_it(search, typed, meant):
    ranking = search(f"{typed}, 2026?")
    assert (ranking.text, ranking.corrections) == (f"{meant}, 2026?", [(typed, meant)])
    assert ranking.hits and ranking.any_word_matches
    assert ranking.notices() == [f"Searched for “{meant}” instead of “{typed}”."]


@pytest.mark.parametrize(
    "text",
    [
        *["dentist", "gym", "toaster", "colour", "kassenwart", "hallentuch"],
        *["INV-0043", "warrenty.pdf", "me@warrenty", "WARRENTY", "doesnt", "havent", "plasmids"],
        *["hofmann", "who is Cellor", "who is beitrg", "who is pearson", "marko"],
    ],
)
def test_a_word_name_or_identifier_that_the_library_lacks_stays_as_typed(search, text):
    ranking = search(text)
    assert (ranking.text, ranking.corrections) == (text, [])


def test_only_passages_that_pass_the_filters_have_a_say(search):
    assert search("aquarum", ["3"]).text == "aquarium"
    assert search("aquarum").text == "aquarum"
    assert search("aquarium", ["3"]).any_word_matches and not search("aquarium").any_word_matches
    assert search("warrenty", ["1", "3"]).corrections == []


def test_a_word_list_does_without_a_cache_and_mends_a_damaged_one(tmp_path, monkeypatch):
    monkeypatch.setenv("DROPDESK_CACHE", str(tmp_path))
    load = word_lists._word_list.__wrapped__
    (tmp_path / "words").touch()
    assert len(whole := load("en")) > 10_000
    (tmp_path / "words").unlink()
    load("en")
    (saved,) = (tmp_path / "words").glob("*.npy")
    saved.write_bytes(saved.read_bytes()[:500])
    assert load("en").tolist() == load("en").tolist() == whole.tolist()
    assert not len(load("zh"))


def test_a_dictionary_that_cannot_be_saved_is_not_unpacked_again_after_a_rest(tmp_path, monkeypatch):
    children, child = [], word_lists.Child
    (tmp_path / "words").touch()
    monkeypatch.setattr(word_lists, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(word_lists, "_unsaved", {})
    monkeypatch.setattr(word_lists, "Child", lambda: children.append(1) or child())
    for _ in range(2):
        word_lists.unload_word_lists()
        assert word_lists.listed(["walrus"], ["en"]) == ["walrus"]
    assert len(children) == 1


def test_searches_that_come_together_unpack_a_dictionary_once(tmp_path, monkeypatch):
    children, child = [], word_lists.Child
    monkeypatch.setattr(word_lists, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(word_lists, "_word_list", cache(word_lists._word_list.__wrapped__))
    monkeypatch.setattr(word_lists, "Child", lambda: children.append(1) or child())
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda _: word_lists.listed(["walrus"], ["en"]), range(8)))
    assert (found, len(children)) == ([["walrus"]] * 8, 1)

from functools import partial

import pytest
from dropdesk.handlers.library.decisions.typos import is_minor_edit
from dropdesk.state.decisions.keys import Keys, key

MENDED = [
    *("teh the", "adn and", "fo of", "wth with", "tge the", "nto not", "wil will", "form from", "grean green"),
    *("recieve receive", "definately definitely", "acommodaton accommodation", "van vans", "anika annika", "dei die"),
    *("mueller müller", "heizng heizung", "gundstück grundstück", "green grene", "ofthe of+the", "the+the the"),
]
OTHER = [
    *("hire fire", "now not", "van can", "tom tim", "maria mario", "a b", "3 4", "13 31", "1+5 15", "million billion"),
    *("eine keine", "ever never", "legal illegal", "increase decrease", "employer employee", "june july", "no on"),
    *("import export", "haus maus", "typical atypical", "will will+not", "unapproved approved", "sixty sixth"),
]


def statements(pair):
    return [f"we say {word.replace('+', ' ')} from here" for word in pair.split()]


@pytest.fixture
def is_word(embedder):
    return lambda word: embedder.count_tokens([word]) == [1]


def test_a_typing_error_is_told_from_another_word(is_word):
    assert [pair for pair in MENDED + OTHER if is_minor_edit(*statements(pair), is_word)] == MENDED


@pytest.mark.parametrize(
    ("after", "is_same"),
    [("wir kaufen den bus im mai", True), ("wir kaufen den bus nicht", False), ("wir verkaufen den bus", False)],
)
def test_words_may_be_added_at_the_end_unless_they_deny(is_word, after, is_same):
    assert is_minor_edit("wir kaufen den bus", after, is_word) == is_same


def test_one_typing_error_is_found_from_a_hash_alone(is_word):
    def is_found(before, after):
        return Keys(text=key(before), length=len(before)).is_typo_of(after, partial(is_minor_edit, is_word=is_word))

    pairs = ["teh the", "wil will", "thee+e thee", "greeen green", "grean green", "hire fire", "3 4"]
    assert [pair for pair in pairs if is_found(*statements(pair))] == [
        "teh the",
        "wil will",
        "greeen green",
        "grean green",
    ]

"""Counting by word gives what the tokenizer gives."""

import json

import pytest
from dropdesk.state.models import token_counter
from dropdesk.state.models.token_counter import TokenCounter, counter_for
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

AWKWARD = [
    *"aB7 \t\r\n\v\f\0\x1c\x7f\x85\xa0\u0301\u0338\u200b\ufffd=_-'[]#Σİß会。",
    "[SEP]",
    "[sep]",
    "Walrus",
    "x" * 101,
]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=5), max_size=30).map("".join)


def variant(embedder, **changes):
    description = json.loads(embedder.info.load_tokenizer().to_str())
    description |= {part: description[part] | change for part, change in changes.items()}
    return Tokenizer.from_str(json.dumps(description))


@pytest.mark.parametrize(
    ("changes", "lower_case", "by_word"),
    [
        ({}, False, True),
        ({"normalizer": {"lowercase": False}}, False, True),
        ({"normalizer": {"lowercase": False, "handle_chinese_chars": False}}, True, True),
        ({"normalizer": {"clean_text": False}}, False, False),
        ({"pre_tokenizer": {"type": "WhitespaceSplit"}}, False, False),
    ],
)
def test_counts_are_the_tokenizers_own(embedder, monkeypatch, changes, lower_case, by_word):
    monkeypatch.setattr(token_counter, "MAX_WORDS", 50)
    tokenizer = variant(embedder, **changes)
    counter = TokenCounter(tokenizer, lower_case)
    assert counter.by_word is by_word

    @settings(max_examples=300 if by_word else 20)
    @given(texts)
    def check(text):
        encoded = tokenizer.encode(text.lower() if lower_case else text, add_special_tokens=False)
        assert counter.count([text, text]) == [len(encoded)] * 2

    check()


def test_a_worker_without_the_models_files_has_no_counter(embedder, tmp_path):
    assert counter_for(embedder.token_budget._replace(model=embedder.info._replace(folder=tmp_path))) is None

"""The quick look lets through whatever may hold a decision, and little else."""

import re

import pytest
from dropdesk.handlers.library.decisions import outline, prefilter
from dropdesk.handlers.library.decisions.outline import Role
from dropdesk.handlers.text.document import Kind, TextBuilder
from hypothesis import given, settings
from hypothesis import strategies as st

LETTERS = "abcdefghijklmnopqrstuvwxyzäöüß0123456789 '"


def passes(*paragraphs):
    builder = TextBuilder()
    for text in ("İİİİİİİİİİİİİİİİİİİİ is the name of the boiler.", *paragraphs, "It rained."):
        builder.add(text, Kind.PARAGRAPH, "line", {})
    return prefilter.may_hold_decisions(builder.document("text"), 10**6)


def spellings(pattern):
    return st.from_regex(re.compile(pattern), fullmatch=True, alphabet=LETTERS)


@pytest.mark.parametrize("role", sorted(prefilter._TRIGGER_ROLES - {Role.OUTCOME}))
@settings(max_examples=30)
@given(data=st.data())
def test_each_name_of_a_trigger_role_passes(role, data):
    name = data.draw(spellings(outline._NAMES[role]))
    assert passes(f"{name}: the smaller office") or outline._split_label(f"{name}: the smaller office")[0] is not role


@pytest.mark.parametrize(
    "text",
    [
        "Consensus: the office moves.",
        "RESOLVED: the office moves.",
        "#status accepted",
        "Status\naccepted",
        "Subject: DR-7 The smaller office",
        "From now\non the door stays shut.",
        "It was late; Decision: the office moves.",
    ],
)
def test_a_lone_label_or_cue_passes(text):
    assert passes(text)


def test_a_manual_does_not_pass():
    assert not passes("The state of the valve is present in its status word.", "If we agreed so, it would close.")

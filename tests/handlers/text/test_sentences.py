import pytest
from dropdesk.handlers.text.sentences import sentence_spans
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    "marked",
    [
        "It rains.|We stay in!|Do you?",
        "Dr. Quince paid 2.50 for it, e.g. in cash.|See Fig. 3 and No. 5.",
        "J. R. Pear lived in the U.S. Army camp.|He left the U.S.|The camp closed.",
        'She said "Go."|Nobody went.',
        '"Why?" she asked.',
        "It was shown before.[12]|Others agree (Pear et al. 2019).",
        "1. Drain the tank.",
        "It closed in 1999.|Nobody noticed.",
        "Am 3. März kommt z. B. der Kaminkehrer.|Er kommt seit dem 19. Jahrhundert.",
        "会議は来週です。|東京で。",
        "the flow is steady .|the wing is thin .",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    text = marked.replace("|", " ")
    assert [text[start:end] for start, end in sentence_spans(text)] == marked.split("|")


@given(st.text('aB1 .?!"\n。'), st.integers(0, 5))
def test_sentences_are_in_order_and_lose_only_white_space(text, start):
    spans = sentence_spans(text, start := min(start, len(text)))
    offsets = [offset for span in spans for offset in span]
    assert offsets == sorted(offsets)
    assert "".join("".join(text[low:high] for low, high in spans).split()) == "".join(text[start:].split())

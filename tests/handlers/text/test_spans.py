from dropdesk.handlers.text.document import Block, Document, Kind, verify_span


def test_a_span_deep_in_a_long_block_has_its_own_lines():
    text = "\n".join(f"line {number}" for number in range(1, 5001))
    block = Block(0, len(text), Kind.PARAGRAPH, "line", {"start_line": 1, "end_line": 5000})
    document = Document(source_type="text", text=text, blocks=[block])
    for first in (1, 7, 4000):
        start, end = text.index(f"line {first}\n"), text.index(f"\nline {first + 2}\n")
        assert document.locate(start, end) == ("line", {"start_line": first, "end_line": first + 1})


def test_only_what_stands_in_a_span_is_verified():
    text = "The rent is\ndue in May."
    assert verify_span(text, 4, 15, "rent is due")
    assert not any(verify_span(text, *span) for span in ((4, 15, "rent was due"), (4, 99, text[4:]), (3, 4, "")))

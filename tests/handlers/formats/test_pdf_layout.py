"""Reading order, paragraphs, and the kinds of blocks."""

from functools import partial

import pytest
from pdf_maker import build_pdf, lines_at, make_pdf, text_at
from pdf_reading import read_bytes, texts

LEFT = [
    "The harbour was rebuilt after the flood and",
    "its new wall stands two metres higher than",
    "the old one did. Ships of any size can now",
    "enter at low tide, which has doubled the",
]
RIGHT = [
    "trade in timber and grain within ten years",
    "and brought many new people to the town,",
    "who settled along the northern bank of the",
    "river and built a school there.",
]
WHOLE = " ".join(LEFT + RIGHT)
BODY = lines_at(72, 300, LEFT + RIGHT)


@pytest.fixture
def read(tmp_path):
    return partial(read_bytes, tmp_path)


def across(draw):
    return b"".join(
        draw(200 + 12 * row, left, right) for row, (left, right) in enumerate(zip(LEFT, RIGHT, strict=True))
    )


COLUMNS = {
    "column by column": lines_at(72, 200, LEFT) + lines_at(300, 200, RIGHT),
    "right column first": lines_at(300, 200, RIGHT) + lines_at(72, 200, LEFT),
    "line by line": across(lambda y, left, right: text_at(72, y, left) + text_at(300, y, right)),
    "line by line, not level": across(lambda y, left, right: text_at(72, y, left) + text_at(300, y + 6, right)),
}


@pytest.mark.parametrize("drawn", COLUMNS)
def test_columns_are_one_paragraph_however_they_are_drawn(read, drawn):
    title = text_at(72, 150, "A History of the Harbour and of Its Trade", 20, "bold")
    assert texts(read(build_pdf([COLUMNS[drawn] + title]))) == ["A History of the Harbour and of Its Trade", WHOLE]


def test_a_footnote_and_a_caption_follow_the_paragraph_that_they_interrupt(read):
    page = (
        lines_at(72, 200, LEFT)
        + text_at(72, 270, "1 See the council's minutes.", 8)
        + text_at(300, 200, "Figure 1: The wall.", 9)
        + lines_at(300, 230, RIGHT)
    )
    document = read(build_pdf([page]))
    assert texts(document) == [WHOLE, "1 See the council's minutes.", "Figure 1: The wall."]
    assert document.blocks[2].kind == "caption"


def test_an_indent_or_a_gap_begins_a_paragraph(read):
    ending = "at low tide, and the trade has since doubled."
    page = (
        lines_at(72, 200, [*LEFT[:3], ending])
        + text_at(84, 248, "Nobody had expected so much of it, and")
        + text_at(72, 260, "the council least of all.")
        + text_at(72, 290, "A third paragraph.")
    )
    assert texts(read(build_pdf([page])))[1:] == [
        "Nobody had expected so much of it, and the council least of all.",
        "A third paragraph.",
    ]


def test_double_spaced_lines_with_numbers_in_the_margin(read):
    lines = (LEFT + RIGHT) * 2
    page = b"".join(text_at(40, 150 + 24 * i, str(i + 1)) + text_at(72, 150 + 24 * i, s) for i, s in enumerate(lines))
    document = read(build_pdf([page]))
    assert texts(document, "paragraph") == [WHOLE, WHOLE]
    assert texts(document, "running_head") == [" ".join(map(str, range(1, 17)))]


@pytest.mark.parametrize("by_column", [False, True])
def test_a_table_is_read_by_rows(read, by_column):
    rows = [("Oak planks", "120.00"), ("Iron nails", "8.50"), ("Tar", "31.20")]
    cells = [(x, 200 + 14 * r, cell) for r, row in enumerate(rows) for x, cell in zip((72, 300), row, strict=True)]
    page = b"".join(text_at(*cell) for cell in (sorted(cells) if by_column else cells))
    assert texts(read(build_pdf([page])), "table_row") == ["Oak planks\t120.00", "Iron nails\t8.50", "Tar\t31.20"]


def test_list_items_keep_their_second_lines(read):
    page = (
        text_at(72, 200, "• Repair the northern wall before the storms of")
        + text_at(80, 212, "November arrive")
        + text_at(72, 224, "• Dredge the channel")
    )
    assert texts(read(build_pdf([page])), "list_item") == [
        "• Repair the northern wall before the storms of November arrive",
        "• Dredge the channel",
    ]


def test_a_word_drawn_later_returns_to_its_line(read):
    page = text_at(72, 200, "Pay it") + text_at(120, 200, "on Friday.") + BODY + text_at(100, 200, "not", font="bold")
    assert texts(read(build_pdf([page])))[0] == "Pay it not on Friday."


def test_headings_have_levels_and_citations_are_references(read):
    page = (
        text_at(72, 150, "2 Methods", 13, "bold")
        + lines_at(72, 170, LEFT + RIGHT)
        + text_at(72, 290, "2.1 Soundings", 10, "bold")
        + lines_at(72, 310, LEFT + RIGHT)
        + text_at(72, 430, "References", 13, "bold")
        + lines_at(72, 450, ["[1] A. Berg. Tides. 1998.", "[2] C. Dahl. Walls. 2004."])
    )
    document = read(build_pdf([page]))
    headings = [(document.of(block), block.level) for block in document.blocks if block.kind == "heading"]
    assert headings == [("2 Methods", 1), ("2.1 Soundings", 2), ("References", 1)]
    assert texts(document, "reference") == ["[1] A. Berg. Tides. 1998.", "[2] C. Dahl. Walls. 2004."]


def test_the_references_of_a_cv_are_people(read):
    assert texts(read(make_pdf(["# References\n\nAnna Berg, harbour master, will gladly answer."])), "reference") == []


def test_large_text_with_nothing_under_it_is_content(read):
    document = read(build_pdf([BODY, text_at(72, 300, "Closed on Mondays", 30, "bold")]))
    assert texts(document, "paragraph", page=2) == ["Closed on Mondays"]


def test_running_heads_interrupt_no_sentence_and_give_the_printed_page(read):
    def page(number, content):
        return text_at(72, 40, "Journal of Harbours", 8) + content + text_at(300, 760, str(number), 8)

    first = text_at(72, 150, "It begins here.") + lines_at(72, 200, LEFT)
    document = read(build_pdf([page(41, first), page(42, lines_at(72, 200, RIGHT)), page(43, BODY)]))
    assert WHOLE in " ".join(document.text.split())
    assert texts(document, "running_head", page=2) == ["Journal of Harbours", "42"]
    assert document.blocks[-1].locator == {"page": 3, "total_pages": 3, "page_label": "43"}


def test_the_title_page_of_an_excerpt_is_not_counted_back_from_a_later_page(read):
    body = lines_at(72, 120, ["The harbour was dredged twice in that year."])
    document = read(build_pdf([body, *(body + text_at(480, 40, f"Page {number} of 11") for number in (9, 10, 11))]))
    labels = {block.locator["page"]: block.locator.get("page_label") for block in document.blocks}
    assert labels == {1: None, 2: "9", 3: "10", 4: "11"}


def test_a_repeated_table_header_and_a_page_of_one_line_are_no_running_heads(read):
    table = text_at(72, 60, "Item") + text_at(300, 60, "Price")
    pages = [table + text_at(72, 73, name) + text_at(300, 73, "9.00") for name in ("Oak", "Tar", "Rope")]
    assert texts(read(build_pdf(pages)), "running_head") == []
    assert texts(read(make_pdf(["Same words"] * 3)), "paragraph") == ["Same words"] * 3


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
def test_a_rotated_page(read, rotate):
    assert texts(read(build_pdf([COLUMNS["column by column"]], page_entries={1: f"/Rotate {rotate}"}))) == [WHOLE]


def test_text_that_runs_up_the_page(read):
    page = b"".join(text_at(100 + 12 * i, 700, line, turned=True) for i, line in enumerate(LEFT + RIGHT))
    assert texts(read(build_pdf([page + text_at(300, 50, "Draft copy")]))) == [WHOLE, "Draft copy"]


def test_text_off_the_page_is_left_out(read):
    assert texts(read(build_pdf([BODY + text_at(700, 300, "printer's note")]))) == [WHOLE]


def test_items_whose_numbers_touch_their_text_stay_apart(read):
    items = ["10.The shed is locked at night.", "11.The gate is locked at dusk.", "12.Keys cost five euros each."]
    assert texts(read(build_pdf([lines_at(72, 200, items)]))) == items

import pytest
from document_maker import options, outline, read, texts
from dropdesk.handlers.formats.common import flow
from dropdesk.handlers.formats.office.workbook import Workbook
from dropdesk.handlers.text.document import Kind
from dropdesk.handlers.text.tables import cells_of


def cell(text, across=1, down=1, **marks):
    return flow.TableCell(flow.piece(text), across, down, **marks)


def table(*rows, **settings):
    given = [[cell(one) if isinstance(one, str) else one for one in row] for row in rows]
    return flow.by_paragraph(flow.table(given, **settings)).document("word")


def sheet(rows, *merged):
    workbook = Workbook(options().limits)
    for number, row in enumerate(rows, 1):
        workbook.add_row(number, dict(enumerate(row, 1)))
    for one in merged:
        workbook.merge(*one)
    workbook.end_sheet("")
    return workbook.document("excel")


def records(document):
    return [dict(cells_of(document, block)) for block in document.blocks if block.kind is Kind.TABLE_ROW]


SALES = [{"Region": "North", "2023 Q1": "1", "2023 Q2": "2", "2024 Q1": "", "2024 Q2": "4"}]
QUARTERS, NORTH = ["Q1", "Q2", "Q1", "Q2"], ["North", "1", "2", "", "4"]


def test_a_heading_of_two_rows_below_a_title():
    document = table([cell("Sales", 5)], [cell("Region", 1, 2), cell("2023", 2), cell("2024", 2)], QUARTERS, NORTH)
    assert outline(document) == [
        ("paragraph", "Sales"),
        ("table_header", "Region | 2023 Q1 | 2023 Q2 | 2024 Q1 | 2024 Q2"),
        ("table_row", "North | 1 | 2 | | 4"),
    ]
    assert records(document) == SALES


@pytest.mark.parametrize("merged", [[], [(1, 1, 1, 5), (2, 1, 2, 1), (2, 2, 1, 2), (2, 4, 1, 2)]])
def test_the_same_on_a_sheet_with_or_without_its_merged_ranges(merged):
    document = sheet([["Sales"], ["Region", "2023", "", "2024"], ["", *QUARTERS], NORTH], *merged)
    assert records(document) == SALES and document.title == "Sales"
    assert document.blocks[1].locator.items() >= {"start_row": 2, "end_row": 3}.items()


def test_a_label_merged_down_belongs_to_each_row():
    rows = ["Team | Task | Day", "Red | Mowing | Mon", "Red | Pruning | Tue", "Blue | Digging"]
    head, last = ["Team", "Task", "Day"], ["Blue", "Digging"]
    assert texts(table(head, [cell("Red", 1, 2), "Mowing", "Mon"], ["Pruning", "Tue"], last)) == rows
    assert texts(table(head, ["Red", "Mowing", "Mon"], [cell("", continues=True), "Pruning", "Tue"], last)) == rows
    assert texts(sheet([head, ["Red", "Mowing", "Mon"], ["", "Pruning", "Tue"], last], (2, 1, 2, 1))) == rows


def test_a_section_keeps_the_headings_in_force():
    head = [cell("Item", is_header=True), cell("Colour", is_header=True)]
    document = table(head, [cell("Fruit", 2)], ["Plum", "blue"], [cell("Roots", 2)], ["Beet", "red"])
    assert records(document) == [{"Item": "Plum", "Colour": "blue"}, {"Item": "Beet", "Colour": "red"}]


def test_labels_with_their_values_have_no_header():
    assert {kind for kind, _ in outline(table(["Name", "Ann"], ["Town", "Bonn"], ["Age", "41"]))} == {"table_row"}


def test_a_bar_within_a_cell_parts_nothing(tmp_path):
    expected = [{"Sign": "a | b", "Means": "either", "Since": "3"}]
    rows = [["Sign", "Means", "Since"], ["a | b", "either", "3"]]
    assert records(table(*rows)) == records(sheet(rows)) == expected
    assert records(read(tmp_path / "a.md", "|Sign|Means|Since|\n|-|-|-|\n| a \\| b |either| 3 |\n")) == expected


def test_typed_rows_keep_their_empty_cells(tmp_path):
    document = read(tmp_path / "a.org", "| A | B |\n|---+---|\n|   | 2 |\n\n| 3 | 4 |\n")
    assert [cells_of(document, block) for block in document.blocks[1:]] == [
        [("A", ""), ("B", "2")],
        [("", "3"), ("", "4")],
    ]


def test_a_cell_beyond_a_wide_gap_has_its_own_heading():
    document = sheet([[f"Day {n}" for n in range(50)], ["1"] * 50, ["7", *[""] * 48, "9"]])
    assert {name: text for name, text in records(document)[1].items() if text} == {"Day 0": "7", "Day 49": "9"}


def test_huge_spans_cost_nothing():
    assert texts(table([cell("a", 10**9, 10**9), "b"], ["c"])) == ["a | b", "a | c"]
    assert texts(sheet([["1", "2"], ["", "3"]], (1, 1, 10**9, 1))) == ["1 | 2", "1 | 3"]

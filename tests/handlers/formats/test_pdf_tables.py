"""A PDF's tables have cells that know their headings, and what only looks like a table is none."""

import io
import random
from functools import partial

import pypdfium2
import pytest
from dropdesk.handlers.formats.layout.assemble import assemble
from dropdesk.handlers.formats.layout.model import Font, Layer, Line, Page, Rule
from dropdesk.handlers.text.document import Kind
from dropdesk.handlers.text.tables import cells_of
from pdf_maker import build_pdf, lines_at, text_at
from pdf_reading import needs_tesseract, read_bytes, saved, texts
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

BODY = getSampleStyleSheet()["Normal"]
PROSE = "The treasurer reported on the year, and the members thanked her for the care that she had taken. " * 2
BOLD = ("FONT", (0, 0), (-1, 0), "Helvetica-Bold")
STYLES = {
    "grid": [("GRID", (0, 0), (-1, -1), 0.5, "black")],
    "a rule below each row": [BOLD, ("LINEBELOW", (0, 0), (-1, -1), 0.5, "grey")],
    "a rule below the header": [("LINEBELOW", (0, 0), (-1, 0), 0.5, "black")],
    "stripes": [BOLD, ("ROWBACKGROUNDS", (0, 0), (-1, -1), ["lightgrey", None])],
    "no rules": [BOLD],
}
AMOUNTS = ("ALIGN", (2, 0), (-1, -1), "RIGHT")
STATEMENT = [
    ["Date", "Details", "Paid in", "Paid out", "Balance"],
    ["02/05/2024", "Seeds and bulbs", "", "45.10", "954.90"],
    ["06/05/2024", "Subscriptions", "1,200.00", "", "2,154.90"],
    ["09/05/2024", "Water", "", "8.00", "2,146.90"],
    ["21/05/2024", "Hire of the hall", "", "120.00", "2,026.90"],
]
WIDTHS = [75, 150, 70, 70, 70]


@pytest.fixture
def read(tmp_path):
    return partial(read_bytes, tmp_path)


def report(*parts):
    file = io.BytesIO()
    SimpleDocTemplate(file).build([Paragraph(PROSE, BODY), *parts, Paragraph(PROSE, BODY)])
    return file.getvalue()


def table(rows, widths, style, **settings):
    return Table(rows, widths, style=style, spaceBefore=14, spaceAfter=14, **settings)


def records(document):
    return [dict(cells_of(document, block)) for block in document.blocks if block.kind is Kind.TABLE_ROW]


def expected(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


@pytest.mark.parametrize("style", [*STYLES.values(), []], ids=[*STYLES, "plain"])
def test_each_amount_stays_in_its_column(read, style):
    document = read(report(table(STATEMENT, WIDTHS, [*style, AMOUNTS])))
    assert records(document) == expected(STATEMENT)
    assert texts(document, "paragraph") == [PROSE.strip()] * 2
    assert texts(document, "table_row")[0] == "02/05/2024 | Seeds and bulbs | | 45.10 | 954.90"


@pytest.mark.parametrize("position", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize("style", STYLES)
def test_a_wrapped_cell_stays_whole(read, style, position):
    rows = [
        ["Fault", "Cause", "Remedy"],
        ["The pump hums but does not start", "A stone in the rotor", "Pull the plug, open the lid and clear the rotor"],
        ["No water", "The hose has a kink or the tap on the barrel is shut", "Open the tap"],
        ["The lamp blinks twice in a row", "The filter is full of leaves", "Rinse it under the tap"],
        ["It drips", "A worn seal", "Fit the spare seal that came in the box with the pump"],
    ]
    wrapped = [rows[0], *([Paragraph(text, BODY) for text in row] for row in rows[1:])]
    drawn = table(wrapped, [100, 130, 130], [*STYLES[style], ("VALIGN", (0, 0), (-1, -1), position)])
    assert records(read(report(drawn))) == expected(rows)


@pytest.mark.parametrize("style", ["grid", "no rules"])
def test_a_label_merged_down_belongs_to_each_row(read, style):
    rows = [["Team", "Task", "Hours"], ["Red", "Mowing", "4"], ["Red", "Pruning", "6"], ["Red", "Raking", "2"]]
    rows += [["Blue", "Digging", "9"], ["Blue", "Sowing", "3"]]
    spans = [("SPAN", (0, 1), (0, 3)), ("SPAN", (0, 4), (0, 5)), ("VALIGN", (0, 0), (-1, -1), "MIDDLE")]
    assert records(read(report(table(rows, [80, 120, 60], STYLES[style] + spans)))) == expected(rows)


@pytest.mark.parametrize("style", ["grid", "a rule below each row", "no rules"])
def test_a_heading_of_two_rows_below_a_title(read, style):
    header = [["Bed", "2023", "", "2024", ""], ["", "Spring", "Autumn", "Spring", "Autumn"]]
    rows = [
        ["North", "1.5", "2.5", "", "4.5"],
        ["South", "5.5", "6.5", "7.5", "8.5"],
        ["East", "9.0", "", "3.0", "2.0"],
    ]
    spans = [("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0)), ("ALIGN", (1, 0), (-1, -1), "CENTER")]
    title = Paragraph("Table 2: Yield in kilograms", getSampleStyleSheet()["Heading4"])
    document = read(report(title, table(header + rows, [90, 60, 60, 60, 60], STYLES[style] + spans)))
    headings = ["Bed", "2023 Spring", "2023 Autumn", "2024 Spring", "2024 Autumn"]
    assert records(document) == expected([headings, *rows])
    assert "Table 2: Yield in kilograms" in texts(document)


def test_years_head_columns(read):
    rows = [["", "2024", "2023"], ["Rent", "1,200", "1,150"], ["Water", "310", ""], ["Repairs", "", "95"]]
    drawn = table(rows, [200, 70, 70], [("ALIGN", (1, 0), (-1, -1), "RIGHT")])
    assert records(read(report(drawn))) == expected(rows)


@pytest.mark.parametrize("repeated", [0, 1])
@pytest.mark.parametrize("style", ["grid", "no rules"])
def test_headings_hold_on_the_following_pages(read, style, repeated):
    # Nothing is paid in after the first page, so only its columns show where that one is.
    rows = STATEMENT + [["30/05/2024", f"Order {n}", "", f"{n}.50", f"{900 - n}.25"] for n in range(90)]
    document = read(report(table(rows, WIDTHS, [*STYLES[style], AMOUNTS], repeatRows=repeated)))
    assert records(document) == expected(rows)
    assert texts(document, "table_row", page=3)[-1].startswith("30/05/2024 | Order 89")


def page(top, edges, rows, bold=1):
    return b"".join(
        text_at(x, top + 16 * number, text, font="bold" if number < bold else "regular")
        for number, row in enumerate(rows)
        for x, text in zip(edges, row, strict=True)
        if text
    )


def test_a_header_alone_at_the_foot_of_a_page(read):
    edges = [72, 160, 300, 380, 460]
    pages = [lines_at(72, 600, LEFT) + page(710, edges, STATEMENT[:1]), page(72, edges, STATEMENT[1:], bold=0)]
    assert records(read(build_pdf(pages)))[-4:] == expected(STATEMENT)


@pytest.mark.parametrize("repeated", [0, 1])
def test_running_heads_and_feet_are_no_rows(read, repeated):
    edges, rows = [72, 160, 300, 380, 460], STATEMENT[1:] * 10
    pages = [
        page(45, [72, 460], [["Example Bank", "Account 4711"]], bold=0)
        + page(75, edges, STATEMENT[: int(repeated or number == 1)] + rows, bold=repeated or number == 1)
        + page(745, [72, 460], [["Registered in Exampleton", f"Page {number} of 3"]], bold=0)
        for number in (1, 2, 3)
    ]
    document = read(build_pdf(pages))
    assert records(document) == expected(STATEMENT[:1] + rows * 3)
    assert len(texts(document, "running_head")) == 6


def test_another_table_on_the_next_page_has_its_own_headings(read):
    first = [["Term", "Meaning"], ["Plot", "The ground that one member rents"], ["Shed", "Any building on a plot"]]
    second = [["Bed", "Low", "High", "Mean"], ["North", "1.5", "2.5", "2.0"], ["South", "5.5", "6.5", "6.0"]]
    document = read(build_pdf([page(660, [72, 160], first), page(72, [72, 170, 220, 270], second)]))
    assert records(document) == expected(first) + expected(second)


@needs_tesseract
def test_a_scanned_statement(read):
    drawn = table(STATEMENT, WIDTHS, [BOLD, AMOUNTS])
    image = pypdfium2.PdfDocument(report(drawn))[0].render(300 / 72, crop=(0, 580, 0, 40), grayscale=True).to_pil()
    assert records(read(saved([image], "PNG", dpi=(300, 300)), "scan.png")) == expected(STATEMENT)


def side_by_side(edges, rows):
    return b"".join(
        text_at(x, 200 + 14 * number, text)
        for number, row in enumerate(rows)
        for x, text in zip(edges, row, strict=True)
    )


LEFT = [
    "The hall was rebuilt after the flood and",
    "its new roof stands two metres higher than",
    "the old one did, so that",
]
RIGHT = ["the choir can now sing from the gallery and", "the children can play ball games inside on", "every wet day."]
CHAPTERS = [("1", "Getting started", "3"), ("2", "Daily care", "7"), ("3", "Winter", "12"), ("4", "Faults", "15")]
NO_TABLES = {
    "prose by columns": lines_at(72, 200, LEFT) + lines_at(300, 200, RIGHT),
    "prose by lines": side_by_side([72, 300], zip(LEFT, RIGHT, strict=True)),
    "a list": side_by_side([72, 100], [(f"{number}.", name) for number, name, _ in CHAPTERS]),
    "contents": side_by_side([72, 100, 500], CHAPTERS),
    "contents with dots": side_by_side([72, 100, 200, 500], [(a, b, ".  " * 30, c) for a, b, c in CHAPTERS]),
    "a form": side_by_side([72, 200], [("Name:", "Erika Example"), ("Street:", "Mill Lane 4"), ("Plot:", "17")]),
    "formulas": side_by_side([150, 220, 250, 500], [(f"area({n})", "=", f"{n}.5 x + y", f"({n})") for n in "1234"]),
    "a matrix": side_by_side([200, 230, 260], ["100", "0a0", "001", "b01"]),
}


@pytest.mark.parametrize("page", NO_TABLES)
def test_what_only_looks_like_a_table(read, page):
    document = read(build_pdf([NO_TABLES[page]]))
    assert not any(block.columns for block in document.blocks) and "|" not in document.text


def untidy_page(dice, numbers):
    """Cells near a grid, with holes, overlaps and stray rules. Each has a number of its own."""
    edges = sorted(dice.sample(range(40, 540, 25), dice.randint(2, 7)))
    heights = sorted(dice.sample(range(60, 780, 6)[dice.choice([0, 90]) :][:30], dice.randint(1, 14)))
    places = [(x, y) for y in heights for x in edges if dice.random() < 0.8]
    lines = []
    for x, y in sorted(places) if dice.random() < 0.2 else places:
        text = dice.choice(["{}.50", "{}.50", "Seed {}", "and more {} of it", "• {}", "Name {}:"]).format(next(numbers))
        left, base = x + dice.choice([0, 0, 0, 9]), y + dice.choice([0, 0, 0, 5])
        lines.append(Line(text, left, left + dice.choice([2, 5]) * len(text), base, 8, Font("", y == heights[0])))
    rules = [Rule(True, y + 2, dice.choice(edges[:2]) - 2, 600) for y in heights if dice.random() < 0.5]
    rules += [Rule(False, x - 2, dice.choice(heights) - 9, 790) for x in edges if dice.random() < 0.4]
    return Page([Layer(lines, 612, 792, rules=rules)] if lines else [])


def test_no_text_is_lost_in_untidy_tables():
    with_tables = 0
    for seed in range(150):
        dice, numbers = random.Random(seed), iter(range(5000, 9999))
        document = assemble([untidy_page(dice, numbers) for _ in range(2)], "pdf")
        assert all(str(number) in document.text for number in range(5000, next(numbers))), seed
        with_tables += any(block.columns for block in document.blocks)
    assert with_tables > 30

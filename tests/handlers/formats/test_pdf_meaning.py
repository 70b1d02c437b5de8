"""What a page says by position, by a line, by a font or in a comment."""

import io

import pytest
from dropdesk.handlers.formats.layout.bidi import logical_order
from pdf_maker import HEIGHT, build_pdf, lines_at, stream, text_at
from pdf_reading import read_bytes, texts
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

STYLE = ParagraphStyle("body", fontName="Helvetica", fontSize=11, leading=15, spaceAfter=12)


@pytest.fixture
def read(tmp_path):
    return lambda data, **settings: texts(read_bytes(tmp_path, data, **settings))


def typeset(*flowables):
    file = io.BytesIO()
    SimpleDocTemplate(file).build([Paragraph(one, STYLE) if isinstance(one, str) else one for one in flowables])
    return file.getvalue()


def width(text, size=10):
    return stringWidth(text, "Helvetica", size)


def rule(left, right, y):
    return f"0.5 w {left:.2f} {HEIGHT - y:.2f} m {right:.2f} {HEIGHT - y:.2f} l S\n".encode()


def in_font(text, entries, objects=()):
    """A page with one line of raw codes, in a font of its own."""
    content = b"BT /own 10 Tf 72 600 Td <" + text.hex().encode() + b"> Tj ET"
    font = f"/Resources << /Font << /own << /Type /Font /Subtype /Type1 {entries} >> >> >>"
    return build_pdf([content], page_entries={1: font}, objects=list(objects))


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("At most 10<super>6</super> cells.", "At most 10⁶ cells."),
        ("It is 3 × 10<super>-4</super> m long.", "It is 3 × 10⁻⁴ m long."),
        ("It grows as 10<super>2.5</super> does.", "It grows as 10^2.5 does."),
        ("The fee is EUR 250<super>1</super> a year.", "The fee is EUR 250¹ a year."),
        ("It was seen in 1998<super>3,4</super> as well.", "It was seen in 1998^3,4 as well."),
        ("Both CO<sub>2</sub> and H<sub>2</sub>O rose.", "Both CO₂ and H₂O rose."),
        ("The speed V<sub>max</sub> fell.", "The speed V_max fell."),
        ("It binds Zn<super>2 +</super> and <super>14</super>C well.", "It binds Zn²⁺ and ¹⁴C well."),
        ("By Ada Ash<super>1*</super> and Bo Elm<super>2</super>", "By Ada Ash¹* and Bo Elm²"),
        ("It is due on the 4<super>th</super> day.", "It is due on the 4th day."),
        ("A <font size=7>SMALL 12</font> word stays.", "A SMALL 12 word stays."),
        ("Only <font size=20>9</font><font size=8>99</font> each", "Only 999 each"),
        ("The rent is EUR <strike>800</strike>950 a month.", "The rent is EUR ~~800~~ 950 a month."),
        ("<strike>Dogs are allowed.</strike> Cats are too.", "~~Dogs are allowed.~~ Cats are too."),
        ("Keep <strike>10<super>6</super> cells</strike> cold.", "Keep ~~10⁶ cells~~ cold."),
        ("The rent is <u>EUR 800 a month</u> for now.", "The rent is EUR 800 a month for now."),
        ("Less <u>CO<sub>2</sub> escapes</u> now.", "Less CO₂ escapes now."),
    ],
)
def test_scripts_and_strikes(read, markup, expected):
    assert read(typeset(markup)) == [expected]


def test_a_strike_goes_on_over_the_ends_of_lines(read):
    clause = " ".join(["The tenant pays for all repairs to the roof."] * 6)
    assert read(typeset(f"<strike>{clause}</strike> The owner pays.")) == [f"~~{clause}~~ The owner pays."]


def test_each_footnote_is_a_paragraph(read):
    notes = "<super>1</super>https://example.org/fees/<br/><super>2</super>See the annex."
    assert read(typeset(notes)) == ["¹ https://example.org/fees/", "² See the annex."]


def test_a_tables_rules_strike_nothing_and_make_no_fractions(read):
    rows = [["Day", "1", "22"], ["Eggs", "5", "40"], ["Hens", "3", "12"]]
    for lines in ("GRID", "LINEBELOW"):
        style = [(lines, (0, 0), (-1, -1), 0.5, "black"), ("ALIGN", (0, 0), (-1, -1), "CENTER")]
        text = " ".join(read(typeset(Table(rows, colWidths=[40, 14, 16], rowHeights=15, style=style))))
        assert text.replace("|", " ").split() == [cell for row in rows for cell in row]


@pytest.mark.parametrize("line", [rule(20, 590, 197), b"1 G " + rule(72, 72 + width("The rent is 800"), 197)])
def test_a_line_across_the_page_and_a_white_one_strike_nothing(read, line):
    assert read(build_pdf([text_at(72, 200, "The rent is 800") + line])) == ["The rent is 800"]


def test_a_strike_in_a_form_and_on_turned_text(read):
    form = stream(rule(0, width("800"), 197), f"/Subtype /Form /BBox [0 0 612 792] /Matrix [1 0 0 1 {72} 0]")
    page = text_at(72, 200, "800 is the rent") + b"/line Do"
    assert read(build_pdf([page], objects=[form], resources="/XObject << /line 4 0 R >>")) == ["~~800~~ is the rent"]
    turned = text_at(200, 400, "800 is the rent", turned=True) + f"197 392 m 197 {392 + width('800')} l S".encode()
    assert read(build_pdf([turned])) == ["~~800~~ is the rent"]


def stacked(before, over, under, after):
    left, bar = 72 + width(before) + 1, max(width(over, 7), width(under, 7))
    parts = [text_at(left + (bar - width(text, 7)) / 2, y, text, 7) for text, y in ((over, 196), (under, 203.6))]
    line = text_at(72, 200, before) + parts[0] + rule(left, left + bar, 197.5) + parts[1]
    return build_pdf([line + text_at(left + bar + 4, 200, after)])


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (("A meeting needs ", "1", "5", "of the members."), "A meeting needs 1/5 of the members."),
        (("Add 2", "1", "2", "cups of flour."), "Add 2 1/2 cups of flour."),
        (("The share is ", "a+b", "2c", "at most."), "The share is (a+b)/(2c) at most."),
    ],
)
def test_stacked_fractions(read, parts, expected):
    assert read(stacked(*parts)) == [expected]


def test_a_fraction_after_a_comma_that_ends_another_baseline(read):
    left = 72 + width("x")
    page = text_at(72, 200, "x") + text_at(left, 196, "2", 7) + text_at(left + 4, 200, ",")
    page += text_at(left + 10, 196, "3", 7) + rule(left + 10, left + 14, 197.5) + text_at(left + 10, 203.6, "4", 7)
    assert read(build_pdf([page + text_at(left + 17, 200, "kg")])) == ["x², 3/4 kg"]


@pytest.mark.parametrize("rise", [2.2, 5])
def test_a_fraction_with_a_slash(read, rise):
    half = f"<super rise={rise} size=8>1</super>/<font size=8>2</font>"
    assert read(typeset(f"Add 2{half} cups by 1/2/2030, or 10<super>2</super>/3.")) == [
        "Add 2 1/2 cups by 1/2/2030, or 10²/3."
    ]


@pytest.mark.parametrize(("under", "expected"), [("49", "√49"), ("a+b", "√(a+b)")])
def test_a_root_reaches_as_far_as_its_bar(read, under, expected):
    left = 72 + width("The side is ")
    sign = f"BT /sign 10 Tf {left:.2f} {HEIGHT - 200} Td <d6> Tj ET\n".encode()
    page = text_at(72, 200, "The side is") + sign + rule(left + 5.4, left + 5.5 + width(under), 191)
    fonts = "/sign << /Subtype /Type1 /BaseFont /Symbol >> /regular << /Subtype /Type1 /BaseFont /Helvetica >>"
    entries = {1: f"/Resources << /Font << {fonts} >> >>"}
    page += text_at(left + 5.5, 200, f"{under} + 1 m.")
    assert read(build_pdf([page], page_entries=entries)) == [f"The side is {expected} + 1 m."]


def named(signs):
    """The entries and objects of a font whose codes, from "A" on, name these characters."""
    pairs = " ".join(f"<{65 + code:02x}> <{sign.encode('utf-16-be').hex()}>" for code, sign in enumerate(signs))
    cmap = f"begincmap 1 begincodespacerange <00> <ff> endcodespacerange {len(signs)} beginbfchar {pairs} endbfchar"
    return "/ToUnicode 4 0 R", [stream(f"{cmap} endcmap".encode())]


@pytest.mark.parametrize(
    ("font", "signs", "expected"),
    [
        ("ABCDEF+SymbolMT", "25 \uf06d", "25 μ"),
        ("ABCDEF+SymbolMT", "25 m", "25 μ"),
        ("ABCDEF+SymbolMT", "25 μ±", "25 μ±"),
        ("ABCDEF+Wingdings-Regular", "\uf0fd \uf06f", "☒ ☐"),
        ("ABCDEF+OpenSymbol", "25 \uf06d \uf0fd", "25 μ ☒"),
        ("ABCDEF+OpenSymbol", "\uf0a7 25", "• 25"),
        ("Helvetica", "25 m", "25 m"),
    ],
)
def test_symbol_fonts(read, font, signs, expected):
    entries, objects = named(signs)
    widths = f"/FirstChar 65 /LastChar 74 /Widths [{'500 ' * 10}]"
    assert read(in_font(bytes(range(65, 65 + len(signs))), f"/BaseFont /{font} {widths} {entries}", objects)) == [
        expected
    ]


@pytest.mark.parametrize(
    ("from_the_left", "expected"),
    [
        ("רחמ דע םולש", "שלום עד מחר"),
        (".שדוחל לקש 1,250 אוה ריחמה", "המחיר הוא 1,250 שקל לחודש."),
        ("שדח Blue Box רצומה", "המוצר Blue Box חדש"),
        (".موي 30 لالخ عفدلا", "الدفع خلال 30 يوم."),
        ("\ufe8f\ufe8e\ufe98\ufedb", "كتاب"),
        ("The word םולש means peace.", "The word שלום means peace."),
    ],
)
def test_arabic_and_hebrew_are_read_from_the_right(read, from_the_left, expected):
    signs = sorted(set(from_the_left) - {" "})
    entries, objects = named(signs)
    codes = bytes(32 if sign == " " else 65 + signs.index(sign) for sign in from_the_left)
    assert read(in_font(codes, f"/BaseFont /Courier {entries}", objects)) == [expected]


def test_a_line_without_such_letters_keeps_its_order():
    assert logical_order("12 kg", usually_rtl=True) == [0, 1, 2, 3, 4]


LINES = ["The rent is due on the first day of", "each month. Pets are welcome."]


def marking(subtype, *areas, entries=""):
    """Each area is a line's number, the text before the marked words, and those words."""
    corners = []
    for line, before, words in areas:
        left, base = 72 + width(before), HEIGHT - 200 - 12 * line
        right = left + width(words)
        corners += [left, base + 8, right, base + 8, left, base - 2, right, base - 2]
    points = " ".join(f"{number:.2f}" for number in corners)
    return f"<< /Subtype /{subtype} /Rect [70 570 300 605] /QuadPoints [{points}] {entries} >>"


def annotated(*annotations):
    return build_pdf(
        [lines_at(72, 200, LINES)],
        page_entries={1: f"/Annots [{' '.join(f'{4 + n} 0 R' for n in range(len(annotations)))}]"},
        objects=[annotation.encode() for annotation in annotations],
    )


@pytest.mark.parametrize("engine", ["pdfium", "pypdf"])
def test_comments_and_highlights_follow_their_page(tmp_path, engine):
    data = annotated(
        marking("Highlight", (0, "The rent is due on the ", "first day of"), (1, "", "each month"), entries="/T (Ada)"),
        marking("Highlight", (1, "each month. ", "Pets"), entries="/Contents (Ask about hens.)"),
        "<< /Subtype /Text /Rect [0 0 9 9] /T (Bo) /IRT 5 0 R /RC (<p>Hens &amp; ducks too.</p>) >>",
        "<< /Subtype /Text /Rect [0 0 9 9] /F 2 /Contents (Hidden.) >>",
        "<< /Subtype /Text /Rect [0 0 9 9] /IRT 5 0 R /State (Accepted) /Contents (Accepted set by Bo) >>",
    )
    document = read_bytes(tmp_path, data, pdf_engine=engine)
    assert [(document.of(block), block.locator.get("annotation")) for block in document.blocks] == [
        (" ".join(LINES), None),
        ("Highlighted by Ada: “first day of each month”", "highlight"),
        ("Comment on “Pets”: Ask about hens.", "comment"),
        ("Reply by Bo: Hens & ducks too.", "comment"),
    ]


def test_what_a_reader_struck_out_is_struck(read):
    data = annotated(marking("StrikeOut", (1, "each month. ", "Pets are welcome.")))
    assert read(data) == ["The rent is due on the first day of each month. ~~Pets are welcome.~~"]


def test_a_damaged_annotation_costs_only_itself(read):
    broken = "<< /Subtype /Highlight /Rect [0 0 9 9] /QuadPoints [(a) /b null] >>"
    data = annotated(broken, "<< /Subtype /Text /Rect [0 0 9 9] /Contents (Kept.) >>")
    assert read(data) == [" ".join(LINES), "Comment: Kept."]


def test_the_uneven_text_layer_of_a_scan_has_no_scripts(read):
    words = text_at(72, 200, "We counted 10") + text_at(72 + width("We counted 10"), 196.5, "6", 7)
    assert read(build_pdf([words])) == ["We counted 10⁶"]
    assert "⁶" not in " ".join(read(build_pdf([b"3 Tr\n" + words])))

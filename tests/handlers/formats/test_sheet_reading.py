from datetime import date

import openpyxl
import pytest
import xlwt
from document_maker import fault, open_document, outline, read, texts, xlsx
from dropdesk.handlers.formats.office.number_format import formatter
from openpyxl.comments import Comment

TABLE = [("table_header", "Name | Town | Sum"), ("table_row", "Müller | Köln | 1,5"), ("table_row", "Lee | | 2,25")]


@pytest.mark.parametrize(
    "content",
    [
        'Name,Town,Sum\nMüller,Köln,"1,5"\nLee,,"2,25"\n',
        'Name, Town, Sum\nMüller, Köln, "1,5"\nLee, , "2,25"',
        "Name;Town;Sum\r\nMüller;Köln;1,5\r\nLee;;2,25\r\n".encode("cp1252"),
        "Name\tTown\tSum\nMüller\tKöln\t1,5\nLee\t\t2,25\n".encode("utf-16"),
        "sep=~\nName~Town~Sum\nMüller~Köln~1,5\nLee~~2,25\n",
        "\n;Name;Town;Sum;\n;;;;\n;Müller;Köln;1,5;\n\n;Lee;;2,25;\n",
    ],
)
def test_csv_twins(tmp_path, content):
    assert outline(read(tmp_path / "a.csv", content)) == TABLE


def test_a_title_is_not_the_header(tmp_path):
    content = "Dues, 2024\nAccount:;4711\n\nName;Town;Sum\nMüller;Köln;1,5\nLee;;2,25\n"
    document = read(tmp_path / "dues.csv", content)
    assert outline(document) == [("heading", "Dues, 2024"), ("paragraph", "Account: | 4711"), *TABLE]
    assert document.blocks[3].locator == {"sheet_name": "", "row_count": 5, "start_row": 5, "end_row": 5}
    assert document.title == "Dues, 2024"


def test_a_csv_files_name_is_not_in_what_is_read(tmp_path):
    one, other = (read(tmp_path / name, "Name,Sum\nLee,2\n") for name in ("dues.csv", "renamed.csv"))
    assert one.blocks == other.blocks and one.title == other.title


def test_figures_are_no_header_and_a_second_table_has_its_own(tmp_path):
    document = read(tmp_path / "a.csv", "1,2,3\n4,5,6\n\nTown,Low,High\nBonn,7,8\n")
    assert [kind for kind, _ in outline(document)] == ["table_row", "table_row", "table_header", "table_row"]


def test_a_stray_quotation_mark_costs_one_line(tmp_path):
    document = read(tmp_path / "a.csv", 'Part,Note\nSeal,"two\nlines"\nPipe,"open\nTap,shut\n')
    assert texts(document) == ["Part | Note", "Seal | two lines", 'Pipe | "open', "Tap | shut"]
    assert "line 4" in document.warnings[0]


def test_a_workbook_as_displayed(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Dues"
    sheet.append(["Paid", "Share", "Sum", "Open", "Twice"])
    sheet.append([date(2024, 3, 15), 0.256, 1234.5, True, "=C2*2"])
    for cell, code in zip(sheet[2], ["dd.mm.yyyy", "0.0%", '#,##0.00 "€"'], strict=False):
        cell.number_format = code
    sheet["C2"].comment = Comment("Ask Ada", "Bo")
    sheet.oddFooter.center.text = "R&&D page &P"
    book.create_sheet("Sheet2")["C7"] = 0.1 + 0.2
    book.save(tmp_path / "a.xlsx")
    document = read(tmp_path / "a.xlsx")
    assert outline(document) == [
        ("heading", "Dues"),
        ("table_header", "Paid | Share | Sum | Open | Twice"),
        ("table_row", "15.03.2024 | 25.6% | 1,234.50 € | TRUE"),
        ("paragraph", "C2: Ask Ada"),
        ("running_head", "R&D page"),
        ("table_row", "0.3"),
    ]
    assert document.blocks[-1].locator == {"sheet_name": "Sheet2", "row_count": 1, "start_row": 7, "end_row": 7}
    assert "formulas have no stored result" in document.warnings[0]


def test_a_small_workbook_that_claims_a_million_rows(tmp_path):
    rows = '<row r="1"><c r="A1" t="s"><v>0</v></c></row><row r="1048576"><c r="XFD1048576"><v>7</v></c></row>'
    strings = ["<r><t>To_x000D_</t></r><r><t>kyo</t></r><rPh><t>aid</t></rPh>"]
    document = read(xlsx(tmp_path / "a.xlsx", rows, strings), cells=2)
    assert texts(document) == ["To kyo", "| 7"]
    assert document.blocks[1].locator["start_row"] == 1048576


def test_too_many_cells(tmp_path):
    found = fault(tmp_path / "a.csv", "a,b\n1,2\n", cells=3)
    assert (found.error_type, found.depends_on) == ("oversize", {"reader.csv", "limits.cells"})


def test_one_long_string_in_many_cells_counts_as_unpacked(tmp_path):
    path = xlsx(tmp_path / "a.xlsx", '<row><c t="s"><v>0</v></c></row>' * 50, [f"<t>{'x' * 30_000}</t>"])
    assert "limits.unpacked_mb" in fault(path, unpacked_mb=1).depends_on


def ods(path, rows):
    return open_document(path, "spreadsheet", f'<table:table table:name="Sheet1">{rows}</table:table>')


def ods_row(text, rows=1, columns=1):
    cell = f'<table:table-cell table:number-columns-repeated="{columns}">{text}</table:table-cell>'
    return f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'


def test_ods_repeats(tmp_path):
    noted = "<office:annotation><text:p>Why?</text:p></office:annotation><text:p>1,50<text:s/>€</text:p>"
    document = read(ods(tmp_path / "a.ods", ods_row("", 10**6, 16384) + ods_row(noted, 2, 2)))
    assert (document.source_type, texts(document)) == ("excel", ["1,50 € | 1,50 €", "1,50 € | 1,50 €", "Why?"])
    assert document.blocks[1].locator["start_row"] == 10**6 + 2
    assert "limits.cells" in fault(ods(tmp_path / "b.ods", ods_row("<text:p>x</text:p>", 10**6, 16384))).depends_on


def test_the_old_binary_format(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    sheet.write(2, 0, "Köln")
    sheet.write(2, 1, date(2024, 3, 15), xlwt.easyxf(num_format_str="d mmm yyyy"))
    sheet.write(2, 2, 12)
    book.save(str(tmp_path / "a.xls"))
    assert texts(read(tmp_path / "a.xls")) == ["Köln | 15 Mar 2024 | 12"]


def test_the_old_xml_format(tmp_path):
    content = (
        '<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet Name="Sheet1"><Table>'
        '<Row Index="4"><Cell><Data>Oak</Data></Cell><Cell><Data>4</Data></Cell></Row></Table></Worksheet></Workbook>'
    )
    document = read(tmp_path / "a.xls", content)
    assert (texts(document), document.blocks[0].locator["start_row"]) == (["Oak | 4"], 4)


@pytest.mark.parametrize(
    ("code", "value", "shown"),
    [
        ("General", 12345678901.0, "12345678901"),
        ("0.00", 2.675, "2.68"),
        ("0.00", -0.001, "0.00"),
        ("0.0#", 2.0, "2.0"),
        ("00000", 1067, "01067"),
        ("000-00-0000", 12345678, "012-34-5678"),
        ("#,##0;(#,##0)", -1200, "(1,200)"),
        ("#,##0;[Red]#,##0", -1200, "-1,200"),
        ('0;-0;"nil"', 0, "nil"),
        ('0.0,,"M"', 2_450_000, "2.5M"),
        ("[$€-407] #,##0.00", -5, "-€ 5.00"),
        ('[>=1000]0,"k";0', 2400, "2k"),
        ("0.00E+00", 12345, "1.23E+04"),
        ("0.00E+00", 9.999, "1.00E+01"),
        ("0.0E+0", 0.0003, "3.0E-4"),
        ("##0.0E+0", 12345, "12.3E+3"),
        ('0,,"×10^6"', 3e6, "3×10^6"),
        ("# ?/?", 2.75, "2 3/4"),
        ("# ??/??", -2.25, "-2 1/4"),
        ('#" "?/? "in"', 2.5, "2 1/2 in"),
        (r"$#,##0\ ?/?", 1234.5, "$1,234 1/2"),
        (r"?/8\"", 0.375, '3/8"'),
        ("# ??/100", 0.3, "30/100"),
        ("# ?/?%", 0.125, "12 1/2%"),
        ('0" of 10/20"', 7, "7 of 10/20"),
        ('0.00;-0.00;"-"?? "€"', 0, "- €"),
        ("yyyy-mm-dd hh:mm:ss", 45366.75, "2024-03-15 18:00:00"),
        ("h:mm AM/PM", 0.5, "12:00 PM"),
        ("[h]:mm", 1.5, "36:00"),
        ("mm:ss.0", 61.2 / 86400, "01:01.2"),
        (r"[$-407]dddd, d\. mmmm yyyy;@", 45366, "Freitag, 15. März 2024"),
        ("yyyy-mm-dd", 1, "1900-01-01"),
        ("yyyy-mm-dd", 1e12, "1000000000000"),
    ],
)
def test_format_codes(code, value, shown):
    assert formatter(code)(value) == shown


def test_the_1904_calendar():
    assert formatter("yyyy-mm-dd", True)(1) == "1904-01-02"


def test_a_missing_string_costs_its_cell(tmp_path):
    document = read(xlsx(tmp_path / "a.xlsx", '<row><c t="s"><v>0</v></c><c t="s"><v>-1</v></c></row>', ["<t>Oak</t>"]))
    assert (document.text, document.warnings) == ("Oak", ["The text of some cells is missing from the file."])


def test_one_column_with_a_few_commas(tmp_path):
    lines = ["Errand", "Buy milk, eggs", "Call Bo", "Rest", "Read, then sleep"]
    assert texts(read(tmp_path / "a.csv", "\n".join(lines))) == lines

"""What Excel's cells and PowerPoint's slides show by font, position and control."""

import openpyxl
import pptx
import xlwt
from document_maker import OFFICE, links, outline, read, texts, xlsx
from lxml import etree
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

ROWS = ["Team | Count | Dose | Fee", "Red | 10⁶ | 25 μg | ~~800~~", "Red | 10⁻⁴ | ✓ | ~~40~~ 55"]


def test_a_workbook(tmp_path):
    def rich(before, text, after="", **font):
        return CellRichText(*filter(None, [before, TextBlock(InlineFont(**font), text), after]))

    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(ROWS[0].split(" | "))
    sheet.append(["Red", rich("10", "6", vertAlign="superscript"), rich("25 ", "m", "g", rFont="Symbol"), 800])
    sheet.append([None, rich("10", "-4", vertAlign="superscript"), "ü", rich("40", "55", strike=False)])
    sheet["D2"].font = sheet["D3"].font = Font(strike=True)
    sheet["C3"].font = Font(name="Wingdings")
    sheet.merge_cells("A2:A3")
    sheet.oddHeader.left.text = "m&X2&X for &S40&S55"
    book.save(tmp_path / "a.xlsx")
    assert texts(read(tmp_path / "a.xlsx")) == [*ROWS, "m² for ~~40~~ 55"]


def test_the_old_binary_workbook(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for column, heading in enumerate(ROWS[0].split(" | ")):
        sheet.write(0, column, heading)
    sheet.write_merge(1, 2, 0, 0, "Red")
    for row, exponent in enumerate(["6", "-4"], 1):
        sheet.write_rich_text(row, 1, ["10", (exponent, xlwt.easyfont("escapement superscript"))])
    sheet.write_rich_text(1, 2, ["25 ", ("m", xlwt.easyfont("name Symbol")), "g"])
    sheet.write(2, 2, "ü", xlwt.easyxf("font: name Wingdings"))
    sheet.write(1, 3, 800, xlwt.easyxf("font: struck_out on"))
    sheet.write_rich_text(2, 3, [("40", xlwt.easyfont("struck_out on")), "55"])
    book.save(str(tmp_path / "a.xls"))
    assert texts(read(tmp_path / "a.xls")) == ROWS


def test_the_old_xml_workbook(tmp_path):
    content = (
        '<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Styles><Style ID="s">'
        '<Font StrikeThrough="1"/></Style></Styles><Worksheet Name="Sheet1"><Table><Row>'
        '<Cell><Data>10<Sup>6</Sup></Data></Cell><Cell StyleID="s"><Data>800</Data></Cell>'
        "<Cell><Data><S>40</S>55</Data></Cell></Row></Table></Worksheet></Workbook>"
    )
    assert texts(read(tmp_path / "a.xls", content)) == ["10⁶ | ~~800~~ | ~~40~~ 55"]


def test_a_check_box_belongs_to_the_row_that_it_lies_on(tmp_path):
    box = '<shape><ClientData ObjectType="Checkbox"><Anchor>1,5,{},18,2,0,{},2</Anchor>{}</ClientData></shape>'
    more = {
        "xl/_rels/s.xml.rels": links(("vmlDrawing", "v.vml")),
        "xl/v.vml": f"<xml>{box.format(0, 2, '<Checked>1</Checked>')}{box.format(1, 3, '')}</xml>",
    }
    rows = "".join(f'<row r="{place + 2}"><c t="s"><v>{place}</v></c></row>' for place in range(2))
    path = xlsx(tmp_path / "a.xlsx", rows, ["<t>Roof</t>", "<t>Boiler</t>"], more=more)
    assert texts(read(path)) == ["Roof | ☒", "Boiler | ☐"]


def run(text, settings="", font=""):
    return f"<a:r><a:rPr {settings}>{font}</a:rPr><a:t>{text}</a:t></a:r>"


def fill(frame, *paragraphs):
    frame._txBody.remove(frame.paragraphs[0]._p)
    frame._txBody.extend(etree.fromstring(f"<a:p {OFFICE}>{content}</a:p>") for content in paragraphs)


def test_a_slide_and_its_notes(tmp_path):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    third = "<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>3</m:t></m:r></m:den></m:f>"
    fill(
        slide.shapes.add_textbox(0, 0, 9, 9).text_frame,
        run("10") + run("6", 'baseline="30000"') + run(" CO") + run("2", 'baseline="-25%"'),
        run("EUR ") + run("250", 'baseline="2777"'),
        run("40", 'strike="sngStrike"') + run("55", 'strike="noStrike"'),
        run("25 \uf06dg ", font='<a:sym typeface="Symbol"/>') + run("x", font='<a:latin typeface="Wingdings"/>'),
        f"{run('Each pays ')}<m:oMath>{third}</m:oMath>",
    )
    hidden = slide.shapes.add_textbox(0, 0, 9, 9)
    hidden.text = "Switched off"
    hidden._element.nvSpPr.cNvPr.set("hidden", "1")
    fill(slide.notes_slide.notes_text_frame, run("10") + run("2.5", 'baseline="30000"'))
    deck.save(tmp_path / "a.pptx")
    assert texts(read(tmp_path / "a.pptx")) == ["10⁶ CO₂", "EUR 250", "~~40~~ 55", "25 μg ☒", "Each pays 1/3", "10^2.5"]


def test_a_slides_numbers_come_from_its_layout_or_its_paragraphs(tmp_path):
    deck = pptx.Presentation()
    layout = deck.slide_layouts[1]
    level = f'<a:lvl1pPr {OFFICE}><a:buAutoNum type="arabicPeriod" startAt="3"/></a:lvl1pPr>'
    layout.placeholders[1]._element.find(".//{*}lstStyle").insert(0, etree.fromstring(level))
    plain, lettered = run("x"), f'<a:pPr lvl="1"><a:buAutoNum type="alphaLcParenR"/></a:pPr>{run("x")}'
    fill(deck.slides.add_slide(layout).placeholders[1].text_frame, plain, lettered, lettered, "", plain, lettered)
    deck.save(tmp_path / "a.pptx")
    assert texts(read(tmp_path / "a.pptx")) == ["3. x", "a) x", "b) x", "4. x", "a) x"]


def test_a_slides_merged_cells(tmp_path):
    deck = pptx.Presentation()
    grid = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_table(4, 3, 0, 0, 90, 90).table
    for index, text in enumerate(["Team", "Hours", "", "", "May", "June", "Red", "4", "5", "", "", "6"]):
        grid.cell(*divmod(index, 3)).text = text
    for first, last in (((0, 0), (1, 0)), ((0, 1), (0, 2)), ((2, 0), (3, 0))):
        grid.cell(*first).merge(grid.cell(*last))
    deck.save(tmp_path / "a.pptx")
    assert outline(read(tmp_path / "a.pptx")) == [
        ("table_header", "Team | Hours May | Hours June"),
        ("table_row", "Red | 4 | 5"),
        ("table_row", "Red | | 6"),
    ]

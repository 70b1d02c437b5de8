"""What OpenDocument texts, sheets and slides show by style, font, position and control."""

import pytest
from document_maker import open_document, outline, read, texts

STYLES = '<style:font-face style:name="Greek" svg:font-family="Symbol"/>' + "".join(
    f'<style:style style:name="{name}" style:family="{family}" style:parent-style-name="{parent}">'
    f"<style:text-properties {settings}/></style:style>"
    for family in ("text", "paragraph", "table-cell", "graphic")
    for name, parent, settings in [
        ("Up", "", 'style:text-position="super 58%"'),
        ("Mark", "Up", ""),
        ("Down", "", 'style:text-position="-25% 58%"'),
        ("Moved", "", 'style:text-position="30% 100%"'),
        ("Gone", "", 'style:text-line-through-style="solid"'),
        ("Back", "Gone", 'style:text-line-through-style="none"'),
        ("Hidden", "", 'text:display="none"'),
        ("Greek", "", 'style:font-name="Greek"'),
        ("Boxes", "", 'fo:font-family="Wingdings"'),
    ]
)
THIRD = '<math xmlns="http://www.w3.org/1998/Math/MathML"><mfrac><mn>1</mn><mn>3</mn></mfrac></math>'


def span(style, text):
    return f'<text:span text:style-name="{style}">{text}</text:span>'


def cell(text, more=""):
    return f"<table:table-cell {more}><text:p>{text}</text:p></table:table-cell>"


def table(*rows, columns=""):
    return f"<table:table>{columns}{''.join(f'<table:table-row>{row}</table:table-row>' for row in rows)}</table:table>"


def document(folder, ending, body, styles=""):
    kind = {"odt": "text", "ods": "spreadsheet", "odp": "presentation"}[ending]
    body = f"<draw:page><draw:frame>{body}</draw:frame></draw:page>" if ending == "odp" else body
    return read(open_document(folder / f"a.{ending}", kind, body, STYLES + styles, {"Object 1/content.xml": THIRD}))


@pytest.mark.parametrize("ending", ["odt", "ods", "odp"])
@pytest.mark.parametrize(
    ("content", "text"),
    [
        (f"10{span('Up', '−4')}, 1998{span('Mark', '3,4')}, CO{span('Down', 2)}", "10⁻⁴, 1998^3,4, CO₂"),
        (f"10{span('Moved', 6)}", "10⁶"),
        (span("Gone", f"800{span('Back', 950)}"), "~~800~~ 950"),
        (f"9{span('Hidden', 8)}5", "95"),
        (f"25 {span('Greek', 'm')}g {span('Boxes', 'x')} Yes {span('Boxes', 'o')} No", "25 μg ☒ Yes ☐ No"),
        ('2<draw:frame><draw:object xlink:href="./Object 1"/></draw:frame> m', "2 1/3 m"),
        (f"Pay <draw:frame><draw:object>{THIRD}</draw:object></draw:frame>", "Pay 1/3"),
    ],
)
def test_a_line(tmp_path, ending, content, text):
    body = table(cell(content)) if ending == "ods" else f"<text:p>{content}</text:p>"
    assert texts(document(tmp_path, ending, body)) == [text]


def test_the_style_of_a_paragraph_a_shape_a_cell_or_a_column_strikes_its_text(tmp_path):
    body = '<text:p text:style-name="Gone">Dogs</text:p><text:p text:style-name="Hidden">Cats</text:p>'
    assert texts(document(tmp_path, "odt", body)) == ["~~Dogs~~"]
    shape = '<draw:custom-shape draw:style-name="Gone"><text:p>Dogs</text:p></draw:custom-shape>'
    assert texts(document(tmp_path, "odp", shape)) == ["~~Dogs~~"]
    columns = '<table:table-column/><table:table-column table:default-cell-style-name="Gone"/>'
    rows = cell(1, 'table:style-name="Gone"') + cell(2) + cell(3), cell(4) + cell(5, 'table:style-name="Back"')
    assert texts(document(tmp_path, "ods", table(*rows, columns=columns))) == ["~~1~~ | ~~2~~ | 3", "4 | 5"]


def test_a_deletion_that_is_left_in_the_text(tmp_path):
    body = (
        '<text:tracked-changes><text:changed-region text:id="d"><text:deletion/></text:changed-region>'
        '</text:tracked-changes><text:p>EUR <text:change-start text:change-id="d"/>800'
        '<text:change-end text:change-id="d"/>950</text:p>'
    )
    assert texts(document(tmp_path, "odt", body)) == ["EUR 950"]


def test_check_boxes(tmp_path):
    body = (
        '<office:forms><form:form><form:checkbox form:id="a" form:label="Roof" form:current-state="checked"/>'
        '<form:checkbox form:id="b" form:label="Boiler"/></form:form></office:forms>'
        '<text:p><draw:control draw:control="a"/><draw:control draw:control="b"/></text:p>'
    )
    assert texts(document(tmp_path, "odt", body)) == ["☒ Roof ☐ Boiler"]


def test_lists_nest_go_on_and_begin_again(tmp_path):
    def listed(*items, more=""):
        inner = "".join(f"<text:list-item><text:p>x</text:p>{item}</text:list-item>" for item in items)
        return f'<text:list text:style-name="L" {more}>{inner}</text:list>'

    style = (
        '<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="1" '
        'style:num-prefix="§ " text:start-value="4"/><text:list-level-style-number text:level="2" '
        'style:num-format="a" style:num-suffix=")" text:display-levels="2"/></text:list-style>'
    )
    body = listed(listed("", "")) + listed("", more='text:continue-numbering="true"') + listed("")
    assert texts(document(tmp_path, "odt", body, style)) == ["§ 4 x", "4.a) x", "4.b) x", "§ 5 x", "§ 4 x"]


@pytest.mark.parametrize("ending", ["odt", "ods", "odp"])
def test_merged_cells(tmp_path, ending):
    down, covered = 'table:number-rows-spanned="2"', "<table:covered-table-cell/>"
    body = table(
        cell("Team", down) + cell("Hours", 'table:number-columns-spanned="2"') + covered,
        covered + cell("May") + cell("June"),
        cell("Red", down) + cell(4) + cell(5),
        covered + cell("") + cell(6),
    )
    assert outline(document(tmp_path, ending, body)) == [
        ("table_header", "Team | Hours May | Hours June"),
        ("table_row", "Red | 4 | 5"),
        ("table_row", "Red | | 6"),
    ]

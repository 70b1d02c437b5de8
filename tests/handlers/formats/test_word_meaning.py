"""What a Word document shows by style, font, position and control."""

import pytest
from document_maker import docx, outline, paragraph, read, run, texts

UP, DOWN = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'
STRUCK, SYMBOL = "<w:strike/>", '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>'
STYLES = "".join(
    f'<w:style w:styleId="{name}"><w:basedOn w:val="{parent}"/><w:rPr>{settings}</w:rPr></w:style>'
    for name, parent, settings in [
        ("Up", "", UP),
        ("Mark", "Up", "<w:i/>"),
        ("Gone", "", STRUCK),
        ("GoneToo", "Gone", ""),
        ("Hidden", "", "<w:vanish/>"),
        ("Greek", "", SYMBOL),
    ]
)


def styled(name):
    return f'<w:rStyle w:val="{name}"/>'


def note(number):
    return f'<w:r><w:rPr>{UP}</w:rPr><w:footnoteReference w:id="{number}"/></w:r>'


def field(code, data=""):
    opening = f'<w:r><w:fldChar w:fldCharType="begin">{data}</w:fldChar></w:r>'
    return f'{opening}<w:r><w:instrText>{code}</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'


def tick(state):
    return field("FORMCHECKBOX", f'<w:ffData><w:checkBox><w:default w:val="1"/>{state}</w:checkBox></w:ffData>')


def math(name, settings="", **parts):
    inner = "".join(f"<m:{key}>{xml if xml.startswith('<') else sign(xml)}</m:{key}>" for key, xml in parts.items())
    return f"<m:{name}><m:{name}Pr>{settings}</m:{name}Pr>{inner}</m:{name}>"


def sign(text, settings=""):
    return f"<m:r><w:rPr>{settings}</w:rPr><m:t>{text}</m:t></m:r>"


def shown(tmp_path, content, settings="", **parts):
    body = f"<w:p><w:pPr>{settings}</w:pPr>{content}</w:p>"
    return texts(read(docx(tmp_path / "a.docx", body, styles=STYLES, **parts)))


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (run("10") + run("–", UP) + run("3", UP) + run(" and CO") + run("2", DOWN), "10⁻³ and CO₂"),
        (run("10") + run("2.5", UP) + run("m"), "10^(2.5)m"),
        (run("in 1998") + run("3,4", styled("Mark")), "in 1998^3,4"),
        (run("in 1998") + run("3", styled("FootnoteReference")), "in 1998³"),
        (run("10") + run("6", styled("Up") + '<w:vertAlign w:val="baseline"/>'), "106"),
        (run("the 2") + run("nd", UP), "the 2nd"),
        (run("10") + run("6", '<w:position w:val="8"/>'), "10⁶"),
        (run("10") + run("6", '<w:position w:val="1"/>'), "106"),
        (run("Terms apply from 2020", UP), "Terms apply from 2020"),
        (run("EUR ") + run("800", STRUCK) + run("950"), "EUR ~~800~~ 950"),
        (run("800", "<w:dstrike/>") + run("950", '<w:strike w:val="0"/>'), "~~800~~ 950"),
        (
            run("800", styled("GoneToo")) + run("950", f"<w:rPrChange><w:rPr>{STRUCK}</w:rPr></w:rPrChange>"),
            "~~800~~ 950",
        ),
        (run("9") + run("8", styled("Hidden")) + run("5"), "95"),
        (run("25 ") + run("m", SYMBOL) + run("g, ") + run("\uf0b3", styled("Greek")) + run(" 3"), "25 μg, ≥ 3"),
        (
            '<w:r><w:sym w:font="Wingdings" w:char="F078"/></w:r>' + run(" Yes ") + field(r'SYMBOL 111 \f "Wingdings"'),
            "☒ Yes ☐",
        ),
        (tick("") + run(" Yes ") + tick('<w:checked w:val="0"/>') + run(" No"), "☒ Yes ☐ No"),
        (
            '<w:sdt><w:sdtPr><w14:checkbox><w14:checked w14:val="1"/></w14:checkbox></w:sdtPr></w:sdt>' + run(" Roof"),
            "☒ Roof",
        ),
        (run("2") + field(r"EQ \f(1,2)") + run(" or ") + field(r"EQ \r(3;27)"), "2 1/2 or ³√27"),
        (run("Pay ") + '<w:r><w:object><OLEObject ProgID="Equation.3"/></w:object></w:r>', "Pay [formula]"),
    ],
)
def test_a_line(tmp_path, content, text):
    assert shown(tmp_path, content) == [text]


def test_a_paragraphs_style_strikes_its_runs_unless_they_say_otherwise(tmp_path):
    content = run("No dogs. ") + run("Cats. ", '<w:strike w:val="false"/>') + run("Fish.", styled("Gone"))
    assert shown(tmp_path, content, '<w:pStyle w:val="GoneToo"/>') == ["~~No dogs.~~ Cats. Fish."]


@pytest.mark.parametrize(
    ("equation", "text"),
    [
        (sign("2") + math("f", num="1", den="2"), "2 1/2"),
        (math("f", num="x+1", den="2a"), "(x+1)/(2a)"),
        (math("rad", '<m:degHide m:val="1"/>', deg="", e="49"), "√49"),
        (math("rad", deg="3", e="27"), "³√27"),
        (math("d", e="a+b") + sign("×c"), "(a+b)×c"),
        (math("d", '<m:begChr m:val="|"/><m:endChr m:val="|"/>', e="x"), "|x|"),
        (math("sSup", e=sign("1") + sign("0"), sup="−4"), "10⁻⁴"),
        (math("nary", '<m:chr m:val="∑"/>', sub="i=1", sup="n", e="i"), "∑_(i=1)ⁿ i"),
        (math("func", fName="log", e="x+1"), "log(x+1)"),
        (f"<w:del>{sign('4')}</w:del><w:ins>{sign('5')}</w:ins>", "5"),
        (sign("4", STRUCK) + sign("+5", f"<w:rPrChange><w:rPr>{STRUCK}</w:rPr></w:rPrChange>"), "~~4~~+5"),
    ],
)
def test_an_equation(tmp_path, equation, text):
    assert shown(tmp_path, f"{run('So ')}<m:oMath>{equation}</m:oMath>") == [f"So {text}"]


def test_footnote_marks_join_no_number(tmp_path):
    notes = "".join(f'<w:footnote w:id="{number}">{paragraph(f"Note {number}.")}</w:footnote>' for number in (3, 4, 5))
    content = run("EUR 250") + note(3) + run(",", UP) + note(4) + run(" for 12") + note(5) + run("5 days")
    assert shown(tmp_path, content, footnotes=notes) == ["EUR 250 for 12 5 days", "Note 3.", "Note 4.", "Note 5."]


def test_notes_boxes_and_margins_are_read_like_the_body(tmp_path):
    def power(exponent):
        return paragraph("10", more=run(exponent, styled("Up")) + run(" old", STRUCK))

    content = f"{run('Body')}{note(1)}<w:r><w:txbxContent>{power('3')}</w:txbxContent></w:r>"
    found = shown(tmp_path, content, header=power("1"), footnotes=f'<w:footnote w:id="1">{power("2")}</w:footnote>')
    assert found == ["10¹ ~~old~~", "Body", "10² ~~old~~", "10³ ~~old~~"]


def test_lists_go_on_begin_again_and_keep_their_boxes(tmp_path):
    def scheme(name, form, text, more=""):
        level = f'<w:lvl w:ilvl="0"><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/>{more}</w:lvl>'
        return f'<w:abstractNum w:abstractNumId="{name}">{level}</w:abstractNum>'

    again = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    numbering = scheme(1, "decimal", "§ %1", '<w:start w:val="4"/>')
    numbering += scheme(2, "bullet", "\uf0fe", '<w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr>')
    for name, used, more in ((1, 1, ""), (2, 1, ""), (3, 1, again), (4, 2, "")):
        numbering += f'<w:num w:numId="{name}"><w:abstractNumId w:val="{used}"/>{more}</w:num>'
    body = "".join(paragraph("x", f'<w:numPr><w:numId w:val="{name}"/></w:numPr>') for name in (1, 0, 2, 3, 3, 4))
    found = texts(read(docx(tmp_path / "a.docx", body, numbering=numbering)))
    assert found == ["§ 4 x", "x", "§ 5 x", "§ 1 x", "§ 2 x", "☑ x"]


def test_merged_cells_and_an_icon(tmp_path):
    def cell(text, settings="", more=""):
        return f"<w:tc><w:tcPr>{settings}</w:tcPr>{paragraph(text, more=more)}</w:tc>"

    first, lower, header = '<w:vMerge w:val="restart"/>', "<w:vMerge/>", "<w:trPr><w:tblHeader/></w:trPr>"
    rows = [
        header + cell("Team", first) + cell("Hours", '<w:gridSpan w:val="2"/>'),
        header + cell("", lower) + cell("May") + cell("June"),
        cell("Red", first) + cell("4") + cell("", more='<w:r><w:drawing><docPr descr="None"/></w:drawing></w:r>'),
        "<w:trPr><w:del/></w:trPr>" + cell("Blue") + cell("1") + cell("1"),
        cell("", lower) + cell("") + cell("6"),
    ]
    body = f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>"
    assert outline(read(docx(tmp_path / "a.docx", body))) == [
        ("table_header", "Team | Hours May | Hours June"),
        ("table_row", "Red | 4 | None"),
        ("table_row", "Red | | 6"),
    ]

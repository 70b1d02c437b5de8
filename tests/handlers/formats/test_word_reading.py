import docx as python_docx
from document_maker import OFFICE, docx, fault, outline, paragraph, read, run, texts, zipped


def table(*rows):
    cells = ("".join(f"<w:tc>{cell}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def test_a_document_with_the_usual_styles(tmp_path):
    made = python_docx.Document()
    made.core_properties.title = "Pump manual"
    made.sections[0].header.paragraphs[0].text = "Waterworks"
    made.add_heading("Care", 2)
    made.add_paragraph("Oil it.", "List Number")
    made.add_paragraph("Dry it.", "List Number")
    made.add_paragraph("Gloves", "List Bullet")
    grid = made.add_table(2, 3)
    for index, text in enumerate(["Part", "Hours", "Cost", "Seal", "", "9"]):
        grid.cell(*divmod(index, 3)).text = text
    made.add_paragraph("Table 1", "Caption")
    made.save(tmp_path / "a.docx")
    document = read(tmp_path / "a.docx")
    assert outline(document) == [
        ("running_head", "Waterworks"),
        ("heading", "Care"),
        ("list_item", "1. Oil it."),
        ("list_item", "2. Dry it."),
        ("list_item", "Gloves"),
        ("table_header", "Part | Hours | Cost"),
        ("table_row", "Seal | | 9"),
        ("caption", "Table 1"),
    ]
    assert document.blocks[3].locator == {"paragraph_index": 3, "parent_heading": "Care"}
    assert (document.title, document.blocks[1].level, document.date_origin) == ("Pump manual", 2, "metadata")


def test_only_what_a_reader_sees(tmp_path):
    def mark(stage):
        return f'<w:r><w:fldChar w:fldCharType="{stage}"/></w:r>'

    more = (
        f"<w:del><w:r><w:delText>never </w:delText></w:r></w:del><w:ins>{run('always ')}</w:ins>"
        f"<w:moveFrom>{run('moved ')}</w:moveFrom>{run('hidden ', '<w:vanish/>')}"
        f"{mark('begin')}<w:r><w:instrText>REF x</w:instrText></w:r>{mark('separate')}{run('10')}{mark('end')}"
        + run("3", '<w:vertAlign w:val="superscript"/>')
    )
    joined = paragraph("Two ", "<w:rPr><w:del/></w:rPr>") + paragraph("halves.")
    assert texts(read(docx(tmp_path / "a.docx", paragraph("Pay ", more=more) + joined))) == [
        "Pay always 10³",
        "Two halves.",
    ]


def test_notes_and_text_boxes_follow_their_paragraph_once(tmp_path):
    box = f"<w:txbxContent>{paragraph('Boxed')}</w:txbxContent>"
    more = (
        f"<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"
        f'<w:footnoteReference w:id="2"/></w:r>{run(" goes on.")}'
    )
    notes = f'<w:footnote w:id="2">{paragraph("A note.")}</w:footnote>'
    document = read(docx(tmp_path / "a.docx", paragraph("It", more=more) + paragraph("Next."), footnotes=notes))
    assert texts(document) == ["It goes on.", "Boxed", "A note.", "Next."]
    assert [block.locator["paragraph_index"] for block in document.blocks] == [1, 1, 1, 2]


def test_clause_numbers(tmp_path):
    levels = "".join(
        f'<w:lvl w:ilvl="{level}"><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for level, (form, text) in enumerate([("upperRoman", "%1."), ("lowerLetter", "%1.%2)")])
    )
    numbering = f'<w:abstractNum w:abstractNumId="7">{levels}</w:abstractNum>'
    numbering += '<w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num>'
    settings = '<w:numPr><w:ilvl w:val="{}"/><w:numId w:val="1"/></w:numPr>'
    body = "".join(paragraph("x", settings.format(level)) for level in (0, 1, 1, 0, 1))
    document = read(docx(tmp_path / "a.docx", body, numbering=numbering))
    assert texts(document) == ["I. x", "I.a) x", "I.b) x", "II. x", "II.a) x"]


def test_a_cv_laid_out_with_bold_lines_and_a_table(tmp_path):
    body = f"<w:p>{run('Experience', '<w:b/>')}</w:p>" + table(
        [paragraph("2020"), paragraph("Acme") + paragraph("• Built pumps")], [paragraph("2018"), paragraph("Bolt")]
    )
    assert outline(read(docx(tmp_path / "a.docx", body))) == [
        ("heading", "Experience"),
        ("paragraph", "2020"),
        ("paragraph", "Acme"),
        ("list_item", "• Built pumps"),
        ("table_row", "2018 | Bolt"),
    ]


def test_entities_are_neither_expanded_nor_fetched(tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("private")
    for definition in ('"private"', f'SYSTEM "{other.as_uri()}"'):
        xml = f"<!DOCTYPE d [<!ENTITY e {definition}>]><w:document {OFFICE}>{paragraph('&e;')}</w:document>"
        found = fault(zipped(tmp_path / "a.docx", {"word/document.xml": xml}))
        assert (found.error_type, found.cause) == (
            "parse_error",
            "declares XML entities, which dropdesk does not expand",
        )


def test_the_unpacked_size_is_limited(tmp_path):
    found = fault(docx(tmp_path / "a.docx", paragraph(" " * 2**21)), unpacked_mb=1)
    assert (found.error_type, found.depends_on) == ("oversize", {"reader.word", "limits.unpacked_mb"})


def test_a_cut_off_file(tmp_path):
    whole = docx(tmp_path / "a.docx", paragraph("Text")).read_bytes()
    assert fault(tmp_path / "a.docx", whole[:-40]).error_type == "parse_error"

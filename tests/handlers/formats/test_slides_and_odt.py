import pptx
from document_maker import fault, open_document, outline, read
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE


def test_powerpoint(tmp_path):
    deck = pptx.Presentation()
    last = deck.slides.add_slide(deck.slide_layouts[6])
    grid = last.shapes.add_table(2, 2, 0, 0, 100, 100).table
    for index, text in enumerate(["Part", "Hours", "Seal", "400"]):
        grid.cell(*divmod(index, 2)).text = text
    last.shapes.add_group_shape().shapes.add_textbox(0, 0, 10, 10).text = "Grouped"
    data = CategoryChartData()
    data.categories = ["North", "South"]
    data.add_series("Flow", [1, 2])
    last.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 10, 10, data)
    first = deck.slides.add_slide(deck.slide_layouts[1])
    first.shapes.title.text = "Pumps"
    first.placeholders[1].text = "Oil\nWater"
    first.notes_slide.notes_text_frame.text = "Speak slowly."
    order = deck.slides._sldIdLst
    order.append(order[0])
    deck.save(tmp_path / "a.pptx")
    document = read(tmp_path / "a.pptx")
    assert outline(document) == [
        ("heading", "Pumps"),
        ("list_item", "Oil"),
        ("list_item", "Water"),
        ("paragraph", "Speak slowly."),
        ("table_header", "Part | Hours"),
        ("table_row", "Seal | 400"),
        ("paragraph", "Grouped"),
        ("paragraph", "Flow, North, South"),
    ]
    assert (document.title, document.blocks[4].locator) == ("Pumps", {"page": 2, "total_pages": 2})


def test_odp(tmp_path):
    frame = '<draw:frame presentation:class="{}"><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame>'
    notes = f"<presentation:notes>{frame.format('notes', 'Slowly')}</presentation:notes>"
    body = f"<draw:page/><draw:page>{frame.format('outline', 'Oil')}{frame.format('title', 'Pumps')}{notes}</draw:page>"
    document = read(open_document(tmp_path / "a.odp", "presentation", body))
    assert outline(document) == [("heading", "Pumps"), ("paragraph", "Oil"), ("paragraph", "Slowly")]
    assert document.blocks[0].locator == {"page": 2, "total_pages": 2}


def test_odt(tmp_path):
    note = "<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>A note.</text:p>"
    cells = "<table:table-row>" + "<table:table-cell><text:p>{}</text:p></table:table-cell>" * 2 + "</table:table-row>"
    body = (
        "<text:tracked-changes><text:deletion><text:p>Struck</text:p></text:deletion></text:tracked-changes>"
        '<text:h text:outline-level="2">Care</text:h>'
        f"<text:p>Oil<text:s/><text:span>it</text:span>{note}</text:note-body></text:note> daily.</text:p>"
        f'<text:list text:style-name="L">{"<text:list-item><text:p>Step</text:p></text:list-item>" * 2}</text:list>'
        f"<table:table><table:table-header-rows>{cells.format('Part', 'Hours')}</table:table-header-rows>"
        f"{cells.format('Seal', 400)}</table:table>"
    )
    styles = (
        '<text:list-style style:name="L">'
        '<text:list-level-style-number text:level="1" style:num-format="a" style:num-suffix=")"/></text:list-style>'
        "<office:master-styles><style:master-page><style:footer><text:p>Waterworks</text:p></style:footer>"
        "</style:master-page></office:master-styles>"
    )
    document = read(open_document(tmp_path / "a.odt", "text", body, styles))
    assert outline(document) == [
        ("heading", "Care"),
        ("paragraph", "Oil it daily."),
        ("paragraph", "A note."),
        ("list_item", "a) Step"),
        ("list_item", "b) Step"),
        ("table_header", "Part | Hours"),
        ("table_row", "Seal | 400"),
        ("running_head", "Waterworks"),
    ]
    assert document.blocks[3].locator == {"paragraph_index": 3, "parent_heading": "Care"}


def test_a_locked_odt(tmp_path):
    more = {"META-INF/manifest.xml": "<manifest><file-entry><encryption-data/></file-entry></manifest>"}
    assert fault(open_document(tmp_path / "a.odt", "text", "", more=more)).error_type == "encrypted"

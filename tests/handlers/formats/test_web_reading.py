from document_maker import epub, fault, outline, read, texts

PAGE = """<!DOCTYPE html><title>Pumps &amp; pipes</title><style>p {}</style>
<header>Waterworks <ul><li><a href=a>Home</a><li><a href=b>Shop</a><li><a href=c>Jobs</a></ul></header>
<nav>Menu</nav><div class="main-menu"><a href=a>Back</a></div><div id="cookie-banner">Accept?</div>
<article><h1>Care</h1><script>alert("<p>")</script>
<p>Oil it <b>dai</b>ly,
with 10<sup>3</sup> drops.<br>Then rest.<span hidden>Unseen</span>
<ol start=3><li>Open<ul><li>slowly</ul><li><p>Close</ol>
<pre>if dry:
    oil()</pre>
<table><caption>Wear</caption><tr><th>Part<th>Side<th>Hours
<tr><td rowspan=2>Seal<td>in<td>400<tr><td>out<td>300<tr><td colspan=2>All<td>700</table>
</article><footer>© Waterworks</footer></html><p>Afterword"""


def test_a_page_without_its_furniture(tmp_path):
    document = read(tmp_path / "a.html", PAGE)
    assert outline(document) == [
        ("running_head", "Waterworks"),
        ("heading", "Care"),
        ("paragraph", "Oil it daily, with 10³ drops.\nThen rest."),
        ("list_item", "3. Open"),
        ("list_item", "slowly"),
        ("list_item", "4. Close"),
        ("code", "if dry:\n    oil()"),
        ("caption", "Wear"),
        ("table_header", "Part | Side | Hours"),
        ("table_row", "Seal | in | 400"),
        ("table_row", "Seal | out | 300"),
        ("table_row", "All | | 700"),
        ("running_head", "© Waterworks"),
        ("paragraph", "Afterword"),
    ]
    assert (document.title, document.blocks[2].locator) == ("Pumps & pipes", {"section": "Care"})


def test_the_declared_encoding(tmp_path):
    assert read(tmp_path / "a.htm", '<meta charset="koi8-r"><p>да'.encode("koi8_r")).text == "да"


def test_thousands_of_unclosed_tags(tmp_path):
    words = read(tmp_path / "a.html", "".join(f"<div><font>w{n}" for n in range(3000))).text.split()
    assert words == [f"w{n}" for n in range(3000)]


def test_content_that_a_script_would_reveal(tmp_path):
    story = "A long story. " * 30
    assert texts(read(tmp_path / "a.html", f'<div style="display:none">{story}</div>')) == [story.strip()]
    data = (
        '{"@context": "https://schema.org", "datePosted": "2024-03-15", "description": "&lt;p&gt;We hire.&lt;/p&gt;"}'
    )
    document = read(tmp_path / "a.html", f'<script type="application/ld+json">{data}</script>')
    assert (document.text, document.source_date) == ("We hire.", "2024-03-15")


def test_a_book_in_reading_order(tmp_path):
    chapters = [
        '<?xml version="1.0"?><html><head><title/></head><body><h1>Ebb</h1><p>Out.</p></body></html>',
        '<p>Further<span epub:type="pagebreak">7</span> out.</p><h1>Flood</h1><p>In.</p>',
    ]
    document = read(epub(tmp_path / "a.epub", chapters))
    assert [(block.locator["section"], document.of(block)) for block in document.blocks] == [
        ("Ebb", "Ebb"),
        ("Ebb", "Out."),
        ("Ebb", "Further out."),
        ("Flood", "Flood"),
        ("Flood", "In."),
    ]
    assert (document.source_type, document.title, document.source_date) == ("epub", "Tides", "2019-06-01")


def test_drm_but_not_scrambled_fonts(tmp_path):
    def book(part):
        listing = f'<encryption><CipherReference URI="{part}"/></encryption>'
        return epub(tmp_path / "a.epub", ["<p>Out.</p>"], {"META-INF/encryption.xml": listing})

    assert read(book("book/font.otf")).text == "Out."
    assert fault(book("book/text/chapter%200.xhtml")).error_type == "encrypted"


def test_a_page_that_is_a_list_of_links(tmp_path):
    page = '<div class="has-sidebar"><li><a href=a>Pumps</a><li><a href=b>Pipes</a></div>'
    assert texts(read(tmp_path / "a.html", page)) == ["Pumps", "Pipes"]

"""Small documents in every zipped format, written from bare XML, and a short way to read them."""

import zipfile
from pathlib import Path

import pytest
from dropdesk.config.settings import Limits, Reading
from dropdesk.handlers.core.errors import FileFault
from dropdesk.handlers.core.source import ReadOptions
from dropdesk.handlers.formats.readers import read_whole

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
OFFICE = " ".join(
    f'xmlns:{prefix}="{name}"'
    for prefix, name in {
        "r": RELATIONSHIPS,
        "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
        "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
        "p": "http://schemas.openxmlformats.org/presentationml/2006/main",
        "m": "http://schemas.openxmlformats.org/officeDocument/2006/math",
        "w14": "http://schemas.microsoft.com/office/word/2010/wordml",
        "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
    }.items()
)
OPEN_DOCUMENT = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{"drawing" if prefix == "draw" else prefix}:1.0"'
    for prefix in ("office", "text", "table", "draw", "style", "presentation", "fo", "form", "svg", "xlink")
)


def options(language="en", **limits):
    return ReadOptions(language, Reading(), Limits(**limits))


def read(path, content=None, **settings):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_whole(path, options(**settings))


def fault(path, content=None, **settings):
    with pytest.raises(FileFault) as caught:
        read(path, content, **settings)
    return caught.value


def texts(document):
    return [document.of(block) for block in document.blocks]


def outline(document):
    return [(str(block.kind), document.of(block)) for block in document.blocks]


def zipped(path: Path, members) -> Path:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def links(*targets):
    """A relationships part. Each target is a kind and a part, and its id is that part's name."""
    entries = (f'<Relationship Id="{part}" Type="{RELATIONSHIPS}/{kind}" Target="{part}"/>' for kind, part in targets)
    return f"<Relationships>{''.join(entries)}</Relationships>"


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(text, settings="", more=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{run(text)}{more}</w:p>"


def docx(path, body, **parts):
    """`parts` are by kind of relationship, such as footnotes or header."""
    members = {f"word/{kind}.xml": f"<w:part {OFFICE}>{xml}</w:part>" for kind, xml in parts.items()}
    members["word/document.xml"] = f"<w:document {OFFICE}><w:body>{body}</w:body></w:document>"
    members["word/_rels/document.xml.rels"] = links(*((kind, f"{kind}.xml") for kind in parts))
    return zipped(path, members)


def xlsx(path, rows, strings=(), formats=(), more=None):
    """One sheet from the XML of its rows. Style n has the nth of `formats`, counted from 1."""
    codes = "".join(f'<numFmt numFmtId="{200 + n}" formatCode="{code}"/>' for n, code in enumerate(formats))
    styles = "".join(f'<xf numFmtId="{200 + n}"/>' for n in range(len(formats)))
    members = {
        "xl/workbook.xml": f'<workbook {OFFICE}><sheets><sheet name="Sheet1" r:id="s.xml"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": links(("worksheet", "s.xml"), ("sharedStrings", "t.xml"), ("styles", "f.xml")),
        "xl/s.xml": f'<worksheet><dimension ref="A1:XFD1048576"/><sheetData>{rows}</sheetData></worksheet>',
        "xl/t.xml": f"<sst>{''.join(f'<si>{string}</si>' for string in strings)}</sst>",
        "xl/f.xml": f"<styleSheet><numFmts>{codes}</numFmts><cellXfs><xf/>{styles}</cellXfs></styleSheet>",
    }
    return zipped(path, members | (more or {}))


def open_document(path, kind, body, styles="", more=None):
    members = {
        "mimetype": f"application/vnd.oasis.opendocument.{kind}",
        "content.xml": f"<office:document-content {OPEN_DOCUMENT}><office:body><office:{kind}>{body}"
        f"</office:{kind}></office:body></office:document-content>",
        "styles.xml": f"<office:document-styles {OPEN_DOCUMENT}>{styles}</office:document-styles>",
    }
    return zipped(path, members | (more or {}))


def epub(path, chapters, more=None):
    items = "".join(f'<item id="c{n}" href="text/chapter%20{n}.xhtml"/>' for n in range(len(chapters)))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(len(chapters)))
    members = {f"book/text/chapter {n}.xhtml": chapters[n] for n in reversed(range(len(chapters)))}
    members["META-INF/container.xml"] = '<container><rootfile full-path="book/index.opf"/></container>'
    members["book/index.opf"] = (
        f"<package><metadata><title>Tides</title><date>2019-06-01</date></metadata>{items}{spine}</package>"
    )
    return zipped(path, members | (more or {}))

"""OpenDocument text (.odt), with tracked changes read as accepted."""

from ...core.source import Source
from ...text.document import Document
from ..common import flow
from ..common.zip_package import Package, local
from .open_document import TextReader, properties


def read(source: Source) -> Document:
    with Package(source) as package:
        fields = properties(package)
        content, styles = package.xml("content.xml"), package.optional("styles.xml")
    reader = TextReader(styles, content)
    margins = styles.findall("{*}master-styles/{*}master-page/*")
    headers, footers = (
        flow.running_heads(one for margin in margins if local(margin).startswith(name) for one in reader.pieces(margin))
        for name in ("header", "footer")
    )
    body = flow.with_bold_headings(reader.pieces(content))
    return flow.by_paragraph(headers + body + footers).document("odt", **fields)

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
        # Each part has automatic styles of its own, under the same names.
        reader, margins = TextReader(package, styles), styles.findall("{*}master-styles/{*}master-page/*")
        headers, footers = (
            flow.running_heads(one for area in margins if local(area).startswith(name) for one in reader.pieces(area))
            for name in ("header", "footer")
        )
        body = flow.with_bold_headings(TextReader(package, styles, content).pieces(content))
    return flow.by_paragraph(headers + body + footers).document("odt", **fields)

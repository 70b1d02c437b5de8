"""E-mails (.eml) with their attachments, each of which is read like a file of its own."""

import re
from email.message import Message
from email.utils import parsedate_to_datetime

from ...core.source import Source
from ...text.dates import parse_date
from ...text.document import Document, Kind, TextBuilder
from ..common.embedded import ReadEmbedded, add_embedded, place_within, read_each
from ..common.flow import Piece
from .parts import Attachment, contents, header, parse_message


def read(source: Source, read_embedded: ReadEmbedded) -> Document:
    data = source.path.read_bytes()
    if length := re.match(rb"(\d{1,10}) *\n", data):  # Apple Mail's .emlx, with its own notes after the mail
        data = data[length.end() : length.end() + int(length[1])]
    return read_message(data, source, read_embedded)


def read_message(data: bytes, source: Source, read_embedded: ReadEmbedded) -> Document:
    message = parse_message(data)
    subject = header(message["subject"])
    parts = list(contents(message, subject))
    attachments = [part for part in parts if isinstance(part, Attachment)]
    outcomes = read_each(attachments, source, lambda attachment, outer: read_embedded(*attachment, outer))

    builder = TextBuilder()
    place = {"section": "message"}
    builder.add(subject, Kind.HEADING, "section", place, 1)
    fields = (f"{name}: {value}" for name in ("From", "To", "Cc", "Date") if (value := header(message[name])))
    builder.add("\n".join(fields), Kind.PARAGRAPH, "section", place)
    for part in parts:
        if isinstance(part, Piece):
            builder.add(part.text, part.kind, "section", place, part.level and part.level + 1, part.columns, part.cells)
    warnings: list[str] = []
    for attachment, outcome in zip(attachments, outcomes, strict=True):
        if isinstance(outcome, Document):
            start = place_within("attachment", attachment.name, outcome.blocks[0].locator)
            builder.add(f"Attachment: {attachment.name}", Kind.HEADING, "section", start, 2)
            add_embedded(builder, outcome, "attachment", attachment.name, 2)
            warnings += (f'In the attachment "{attachment.name}": {warning}' for warning in outcome.warnings)
        else:
            builder.add(f"Attachment: {attachment.name}", Kind.PARAGRAPH, "section", place)
            warnings.append(f'The attachment "{attachment.name}" {outcome.cause}. {outcome.advice}')
    return builder.document(
        "email",
        title=subject,
        source_date=_sent(message),
        date_origin="stated",
        warnings=warnings,
        depends_on={factor for outcome in outcomes for factor in outcome.depends_on},
    )


def _sent(message: Message) -> str | None:
    value = header(message["date"])
    try:
        return parsedate_to_datetime(value).date().isoformat()
    except (ValueError, OverflowError):
        return parse_date(value)

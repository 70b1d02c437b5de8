"""E-mails (.eml) with their attachments, each of which is read like a file of its own."""

from collections.abc import Callable
from dataclasses import replace
from email.message import Message
from email.utils import parsedate_to_datetime

from ...core.errors import FileFault, Unfinished
from ...core.source import Source
from ...text.dates import parse_date
from ...text.document import Document, Kind, Locator, TextBuilder
from ..common.flow import Piece
from .parts import Attachment, contents, header, parse_message


def read(source: Source, read_embedded: Callable[[str, bytes, bool, Source], Document]) -> Document:
    message = parse_message(source.path.read_bytes())
    parts = list(contents(message))
    attachments = [part for part in parts if isinstance(part, Attachment)]
    outcomes = _read_attachments(attachments, source, read_embedded)

    builder = TextBuilder()
    subject, place = header(message["subject"]), {"section": "message"}
    builder.add(subject, Kind.HEADING, "section", place, 1)
    fields = (f"{name}: {value}" for name in ("From", "To", "Cc", "Date") if (value := header(message[name])))
    builder.add("\n".join(fields), Kind.PARAGRAPH, "section", place)
    for part in parts:
        if isinstance(part, Piece):
            builder.add(part.text, part.kind, "section", place, part.level and part.level + 1, part.columns, part.cells)
    warnings: list[str] = []
    for attachment, outcome in zip(attachments, outcomes, strict=True):
        if isinstance(outcome, Document):
            _add_attachment(builder, attachment.name, outcome)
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


def _read_attachments(
    attachments: list[Attachment], source: Source, read_embedded: Callable[..., Document]
) -> list[Document | FileFault]:
    """What is done is carried from one OCR step to the next, so that no attachment is read twice."""
    done, carried = source.carried or ([], None)
    outcomes: list[Document | FileFault] = list(done)
    for attachment in attachments[len(done) :]:
        try:
            outcomes.append(read_embedded(*attachment, replace(source, carried=carried)))
        except FileFault as fault:
            if fault.passing:
                raise
            outcomes.append(fault)
        except Unfinished as step:
            raise Unfinished((outcomes, step.carried), step.done, step.total) from None
        carried = None
    return outcomes


def _add_attachment(builder: TextBuilder, name: str, document: Document) -> None:
    def place(inner: Locator) -> Locator:
        path = f"{name} / {inner['attachment']}" if "attachment" in inner else name
        within = {key: inner[key] for key in ("page", "sheet_name", "start_row", "end_row") if key in inner}
        return {"section": f"attachment: {path}", "attachment": path, **within}

    builder.add(f"Attachment: {name}", Kind.HEADING, "section", place(document.blocks[0].locator), 2)
    for block in document.blocks:
        builder.add(
            document.of(block),
            block.kind,
            "section",
            place(block.locator),
            block.level and block.level + 2,
            block.columns,
            block.cells,
        )

"""E-mails (.eml) with their attachments, each of which is read like a file of its own."""

import re
from dataclasses import dataclass, field, replace
from email.message import Message
from email.utils import parsedate_to_datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ....config.errors import ErrorType
from ...core.errors import FileFault, Unfinished
from ...core.source import Source
from ...text.dates import parse_date
from ...text.document import Document, Kind, Locator, TextBuilder
from ..common.flow import Piece
from ..readers import is_supported, read_file
from .parts import Attachment, contents, header, parse_message


@dataclass
class _Progress:
    """Carried from one OCR step to the next, so that no attachment is read twice."""

    outcomes: list[Document | FileFault] = field(default_factory=list)
    carried: Any = None


def read(source: Source) -> Document:
    message = parse_message(source.path.read_bytes())
    parts = list(contents(message))
    attachments = [part for part in parts if isinstance(part, Attachment)]
    outcomes = _read_attachments(attachments, source)

    builder = TextBuilder()
    subject, place = header(message["subject"]), {"section": "message"}
    builder.add(subject, Kind.HEADING, "section", place, 1)
    fields = (f"{name}: {value}" for name in ("From", "To", "Cc", "Date") if (value := header(message[name])))
    builder.add("\n".join(fields), Kind.PARAGRAPH, "section", place)
    for part in parts:
        if isinstance(part, Piece):
            builder.add(part.text, part.kind, "section", place, part.level and part.level + 1)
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


def _read_attachments(attachments: list[Attachment], source: Source) -> list[Document | FileFault]:
    progress: _Progress = source.carried or _Progress()
    outcomes, carried = list(progress.outcomes), progress.carried
    for attachment in attachments[len(outcomes) :]:
        try:
            outcomes.append(_read_attachment(attachment, replace(source, carried=carried, depth=source.depth + 1)))
        except FileFault as fault:
            if fault.passing:
                raise
            outcomes.append(fault)
        except Unfinished as step:
            raise Unfinished(_Progress(outcomes, step.carried), step.done, step.total) from None
        carried = None
    return outcomes


def _read_attachment(attachment: Attachment, source: Source) -> Document:
    deepest = source.options.limits.nesting
    if source.depth > deepest:
        cause = f"lies more than the limit of {deepest} attachments deep"
        raise FileFault(ErrorType.OVERSIZE, cause, "Save it by itself, or raise limits.nesting.", ["limits.nesting"])
    with TemporaryDirectory(prefix="dropdesk-") as folder:
        # The sender chose the name, so only harmless characters of it reach the file system.
        path = Path(folder, re.sub(r"[^A-Za-z0-9. -]", "_", attachment.name)[-100:].lstrip(". ") or "attachment")
        if attachment.is_text and not is_supported(path.name):  # An invitation, a contact, a log.
            path = path.with_name(f"{path.name}.txt")
        path.write_bytes(attachment.data)
        return read_file(replace(source, path=path))


def _add_attachment(builder: TextBuilder, name: str, document: Document) -> None:
    def place(inner: Locator) -> Locator:
        path = f"{name} / {inner['attachment']}" if "attachment" in inner else name
        within = {key: inner[key] for key in ("page", "sheet_name", "start_row", "end_row") if key in inner}
        return {"section": f"attachment: {path}", "attachment": path, **within}

    builder.add(f"Attachment: {name}", Kind.HEADING, "section", place(document.blocks[0].locator), 2)
    for block in document.blocks:
        builder.add(document.of(block), block.kind, "section", place(block.locator), block.level and block.level + 2)

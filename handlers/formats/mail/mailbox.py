"""Mailboxes (mbox): one document, in which each mail is a section with its own sender and date."""

import re
from contextlib import suppress
from email.utils import parsedate_to_datetime

from ....config.errors import ErrorType
from ...core.errors import FileFault, Unfinished
from ...core.source import Source
from ...text.document import Document, Kind, Locator, TextBuilder
from ..common.embedded import ReadEmbedded, bounded, read_each
from ..common.faults import is_damage
from ..common.sniffing import MBOX_SEPARATOR
from .parts import header, parse_message
from .reader import read_message

_START = re.compile(rb"(?m)(?:^|\A\xef\xbb\xbf)" + MBOX_SEPARATOR.pattern)
_ESCAPED = re.compile(rb"(?m)^>(>*From )")
_END_OF_HEADER = re.compile(rb"\n\r?\n")
# Thunderbird only marks a mail that was deleted or moved, until the folder is compacted.
_IS_DELETED = re.compile(rb"(?m)^X-Mozilla-Status: [0-9a-fA-F]{3}[89a-fA-F]")


def read(source: Source, read_embedded: ReadEmbedded) -> Document:
    data = source.path.read_bytes()
    if b"\n" not in data[:4096]:  # from a Mac before OS X
        data = data.replace(b"\r", b"\n")
    starts = list(_START.finditer(data))
    ends = [*(start.start() for start in starts[1:]), len(data)]
    mails = [(start, end) for start, end in zip(starts, ends, strict=True) if not _IS_DELETED.search(_head(start, end))]

    def read_mail(mail: tuple[re.Match[bytes], int], outer: Source) -> Document:
        try:
            return read_message(_ESCAPED.sub(rb"\1", data[mail[0].end() : mail[1]]), outer, read_embedded)
        except Exception as error:
            if isinstance(error, FileFault | Unfinished) or not is_damage(error):
                raise
            raise FileFault(ErrorType.PARSE_ERROR, "is damaged", "Save it from your mail program.") from None

    outcomes = read_each(mails, source, read_mail)
    builder, warnings, dates = TextBuilder(), [], []
    for number, ((start, end), outcome) in enumerate(zip(mails, outcomes, strict=True), 1):
        head = _head(start, end)
        if isinstance(outcome, FileFault):
            warnings.append(f"Mail {number} {outcome.cause}. {outcome.advice}")
            outcome = read_message(re.sub(rb"(?im)^content-type:", b"X-Type:", head), source, read_embedded)
        warnings += (f"In mail {number}: {warning}" for warning in outcome.warnings)
        dates.append(date := outcome.source_date or _delivered(start["envelope"]))
        own = {"mail": number, "sender": header(parse_message(head)["from"])[:200], "date": date}
        _add(builder, outcome, f"mail {number}: {outcome.title[:200]}".removesuffix(": "), own)
    return builder.document(
        "email",
        source_date=max(filter(None, dates), default=None),
        date_origin="stated",
        warnings=bounded(warnings),
        depends_on={"reader.email", *(factor for outcome in outcomes for factor in outcome.depends_on)},
    )


def _head(start: re.Match[bytes], end: int) -> bytes:
    blank = _END_OF_HEADER.search(start.string, start.end(), end)
    return start.string[start.end() : blank.end() if blank else end]


def _delivered(envelope: bytes) -> str | None:
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(envelope.decode("latin-1").partition(" ")[2]).date().isoformat()
    return None


def _add(builder: TextBuilder, mail: Document, name: str, own: Locator) -> None:
    if mail.blocks and not mail.title:  # or it would lie under the subject of the mail before it
        builder.add("(no subject)", Kind.HEADING, "section", {"section": name, **own}, 1)
    for block in mail.blocks:
        section = f"{name}, {block.locator['section']}" if "attachment" in block.locator else name
        place = block.locator | own | {"section": section}
        builder.add(mail.of(block), block.kind, "section", place, block.level, block.columns, block.cells)

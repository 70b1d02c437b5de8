"""Old .doc and .ppt files. They are converted to today's formats, so that they read just as those do."""

import subprocess
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import olefile

from ....config.child_process import scratch_folder
from ....config.errors import ErrorType
from ...core.errors import FileFault
from ...core.source import Source
from ...text.document import Document
from ..common.faults import locked
from ..office import powerpoint, word
from . import libreoffice

_WORD_95 = b"\xdc\xa5"
_WORD_IS_ENCRYPTED = 0x0100
_POWERPOINT_IS_ENCRYPTED = b"\xdf\xc4\xd1\xf3"


class _Conversion(NamedTuple):
    read_as: str
    ending: str
    format: str
    read: Callable[[Source], Document]


def read(source: Source) -> Document:
    conversion = _conversion(source.path)
    by_hand = f"open it and save it as .{conversion.ending} or PDF."
    install = f"`{libreoffice.install_command()}`"
    if not libreoffice.available():
        cause = "is in an old Office format, and LibreOffice, which reads those, is not installed"
        advice = f"Install it with {install}; the file is then read again. Or {by_hand}"
        raise FileFault(ErrorType.UNSUPPORTED, cause, advice, ["libreoffice"])
    # Short of the worker's own limit, so that a hopeless attachment costs only itself.
    seconds = 0.8 * source.options.limits.seconds_per_file
    with scratch_folder() as folder:
        try:
            converted = libreoffice.convert(source.path, conversion.read_as, conversion.ending, Path(folder), seconds)
        except subprocess.TimeoutExpired:
            cause, advice = "took too long to convert with LibreOffice", f"Raise limits.seconds_per_file, or {by_hand}"
            raise FileFault(ErrorType.TIMEOUT, cause, advice, ["limits.seconds_per_file"]) from None
        if converted is None:
            cause = "is damaged, or LibreOffice lacks the part that reads it"
            raise FileFault(
                ErrorType.PARSE_ERROR,
                cause,
                f"Install the rest of LibreOffice with {install}, or {by_hand}",
                ["libreoffice"],
            )
        document = conversion.read(replace(source, path=converted))
    document.depends_on.add(f"reader.{conversion.format}")
    return document


def _conversion(path: Path) -> _Conversion:
    """By the headers that [MS-DOC] calls FibBase and [MS-PPT] CurrentUserAtom."""
    with olefile.OleFileIO(str(path)) as container:
        if container.exists("WordDocument"):
            head = container.openstream("WordDocument").read(12)
            if int.from_bytes(head[10:], "little") & _WORD_IS_ENCRYPTED:
                raise locked()
            return _Conversion("MS Word 95" if head.startswith(_WORD_95) else "MS Word 97", "docx", "word", word.read)
        user = container.openstream("Current User").read(16) if container.exists("Current User") else b""
        if user[12:] == _POWERPOINT_IS_ENCRYPTED or container.exists("EncryptedSummary"):
            raise locked()
        return _Conversion("MS PowerPoint 97", "pptx", "powerpoint", powerpoint.read)

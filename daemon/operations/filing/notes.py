"""Read and write the text of a note or a standing question."""

import codecs
import contextlib
import hashlib
from pathlib import Path

from pydantic import Field

from ....config.errors import DropdeskError, ErrorType
from ....handlers.core.errors import FileFault
from ....handlers.text.decoding import decode
from ..context import Context, Request, Result
from ..search import Text
from .changes import IfTaken
from .names import Names, shown
from .uploads import Upload, Uploaded

MAX_NOTE_BYTES = 2 * 2**20
ENDINGS = (".md", ".markdown", ".txt", ".text")


class NoteRequest(Request):
    path: str
    """A text or Markdown file in the inbox. Absolute, or from the desk."""


class WriteRequest(NoteRequest):
    text: Text = Field(max_length=MAX_NOTE_BYTES)
    version: str | None = None
    """As `note` gave it. Without it, the file is to be a new one."""
    if_taken: IfTaken = "refuse"
    """What to do if the file is not that version: `refuse`, `keep_both`, or `replace` it."""


class Note(Result):
    text: str
    version: str
    warnings: list[str]


def note(context: Context, request: NoteRequest) -> Note:
    """The text of a note, to edit."""
    names = Names(context.stores)
    content = _content(context.stores.paths.root / _of_text(name := names.existing(request.path)))
    try:
        text, warnings = decode(content) if content else ("", [])
    except FileFault as fault:
        raise DropdeskError(f'"{shown(name)}" {fault.cause}.', error_type=ErrorType.UNSUPPORTED) from None
    return Note(text=text, version=hashlib.sha256(content).hexdigest(), warnings=warnings)


def note_write(context: Context, request: WriteRequest) -> Uploaded:
    """Write a note or a standing question. The version that it replaces goes to the trash."""
    stores = context.stores
    name = _of_text(Names(stores).allowed(request.path))
    with stores.database.exclusively():
        former = _content(path) if (path := stores.paths.root / name).is_file() else None
        is_as_read = former is not None and hashlib.sha256(former).hexdigest() == request.version
        if request.version and former is not None and not is_as_read and request.if_taken == "refuse":
            message = f'"{shown(name)}" was changed elsewhere after you opened it.'
            raise DropdeskError(message, "Keep both, or replace that version.", error_type=ErrorType.EXISTS)
        upload = Upload(context, name, request.if_taken, instead_of=name if is_as_read else "")
        with contextlib.closing(upload):
            upload.write(_encoded(request.text, former or b""))
            return upload.finish()


def _of_text(name: str) -> str:
    if not name.lower().endswith(ENDINGS):
        message = f'"{shown(name)}" is not a text or Markdown file.'
        raise DropdeskError(message, "Give it a name that ends in .md or .txt.", error_type=ErrorType.UNSUPPORTED)
    return name


def _content(path: Path) -> bytes:
    if path.is_symlink() or not path.is_file():
        message = f'"{shown(path.name)}" is a link or a folder, and cannot be edited here.'
        raise DropdeskError(message, error_type=ErrorType.FORBIDDEN)
    if path.stat().st_size > MAX_NOTE_BYTES:
        message = f'"{shown(path.name)}" is over {MAX_NOTE_BYTES >> 20} MB, which is too long to edit here.'
        raise DropdeskError(message, "Replace it with a new version.", error_type=ErrorType.OVERSIZE)
    return path.read_bytes()


def _encoded(text: str, former: bytes) -> bytes:
    """In UTF-8, with the line ends and the byte-order mark that the user's own editor wrote."""
    text = text.replace("\r\n", "\n")
    plain = former.replace(b"\0", b"")  # it may be UTF-16
    if 2 * plain.count(b"\r\n") > plain.count(b"\n"):
        text = text.replace("\n", "\r\n")
    has_mark = former.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return text.encode("utf-8-sig" if has_mark else "utf-8")

"""Which members of an archive are documents, and their content. No name in it is ever used as a path."""

import contextlib
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from ....config.errors import ErrorType
from ....config.paths import IGNORED
from ...core.errors import FileFault, check_size
from ...core.source import ReadOptions
from ...text.decoding import decode
from ..common.faults import is_damage, locked

MAX_RATIO = 200
MAX_MB_AT_ANY_RATIO = 10

_IS_ENCRYPTED, _NAME_IS_UTF8 = 0x1, 0x800
_IGNORED = GitIgnoreSpec.from_lines(IGNORED)
_WESTERN = re.compile("[ -~À-ÖØ-öø-ÿ€§°–’]*")


class Member(NamedTuple):
    name: str
    info: zipfile.ZipInfo


def list_members(archive: zipfile.ZipFile, is_wanted: Callable[[str], bool]) -> tuple[list[Member], list[str]]:
    """The wanted members, and the names of the other files, apart from hidden ones and litter."""
    files = [info for info in archive.filelist if not info.is_dir() and info.external_attr >> 28 != 0o12]  # no links
    wanted, others = [], []
    for name, info in zip(_names(files), files, strict=True):
        if name and not _IGNORED.match_file(name.lower()):
            if is_wanted(name):
                wanted.append(Member(name, info))
            else:
                others.append(name)
    return wanted, others


def is_bomb(unpacked: int, packed: int) -> bool:
    return unpacked > max(MAX_MB_AT_ANY_RATIO * 2**20, MAX_RATIO * packed)


def too_dense() -> FileFault:
    cause = f"unpacks to more than {MAX_RATIO} times its size"
    return FileFault(ErrorType.OVERSIZE, cause, "If you trust it, unpack it yourself.")


def unpack(archive: zipfile.ZipFile, info: zipfile.ZipInfo, options: ReadOptions, size: int = -1) -> bytes:
    """Its content, or the first `size` bytes. zipfile never yields more than a member declares."""
    if info.flag_bits & _IS_ENCRYPTED:
        raise locked()
    if size < 0:
        check_size(info.file_size, options.limits.file_mb)
        if is_bomb(info.file_size, info.compress_size):
            raise too_dense()
    try:
        with archive.open(info) as member:
            return member.read(info.file_size + 1 if size < 0 else size)
    except NotImplementedError:
        cause = "is packed by a method that dropdesk does not read"
        raise FileFault(ErrorType.UNSUPPORTED, cause, "Unpack it yourself.") from None
    except Exception as error:
        if not is_damage(error):
            raise
        raise FileFault(ErrorType.PARSE_ERROR, "is damaged", "Copy or download the archive again.") from None


def _names(files: list[zipfile.ZipInfo]) -> list[str]:
    stated = [_stated_name(info) for info in files]
    unknown = [info.filename.encode("cp437") for info, name in zip(files, stated, strict=True) if name is None]
    guessed = iter(_guessed_names(unknown))
    names = (next(guessed) if name is None else name for name in stated)
    parts = (re.split(r"[/\\]", unicodedata.normalize("NFC", " ".join(name.split()))) for name in names)
    return ["/".join(part for part in each if part not in ("", ".", "..")) for each in parts]


def _stated_name(info: zipfile.ZipInfo) -> str | None:
    if info.flag_bits & _NAME_IS_UTF8 or info.filename.isascii():
        return info.filename
    raw = info.filename.encode("cp437", "replace")
    # Info-ZIP's Unicode Path field: its id and size, a version, the checksum of the old name, and the name.
    field = re.search(rb"(?s)up(..)\x01" + re.escape(zlib.crc32(raw).to_bytes(4, "little")), info.extra)
    if field:
        raw = info.extra[field.end() : field.end(1) + int.from_bytes(field[1], "little")]
    with contextlib.suppress(UnicodeError):
        return raw.decode()  # many writers use UTF-8 without saying so
    return None if b"?" not in raw else info.filename


def _guessed_names(names: list[bytes]) -> list[str]:
    """Windows writes its DOS code page, and does not say which. All names together give more to go by."""
    joined = b"\n".join(name.replace(b"\n", b" ").replace(b"\r", b" ") for name in names)
    for western in ("cp850", "cp1252"):
        text = joined.decode(western, "replace")
        # Other scripts give accented letters too, but several in a row.
        if all(map(_WESTERN.fullmatch, lines := text.split("\n"))) and not re.search("[^\0-~]{3}", text):
            return lines
    with contextlib.suppress(FileFault):
        if len(lines := decode(joined).text.split("\n")) == len(names):
            return lines
    return [name.decode("cp437") for name in names]

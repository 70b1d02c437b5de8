"""A desk's own files as one zip archive, which any program can unpack."""

import io
import json
import os
import re
import shutil
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple
from zipfile import ZipFile, ZipInfo

from ...config.escaping import valid_name
from ...config.paths import INBOX_FOLDERS, RUNS
from ..db.atomic_files import make_folder, replacing

_OWN_FOLDER = re.compile(rf"inbox(?:/(?:{'|'.join(INBOX_FOLDERS)}))?|{RUNS}|outbox|templates")
"""These are the desk's even where they are links. Any other link is kept as a link."""


class Member(NamedTuple):
    name: str
    """Its path in the desk."""
    mtime_ns: int | None
    info: ZipInfo

    @property
    def mode(self) -> int:
        return self.info.external_attr >> 16


def pack(desk: Path, target: Path, is_wanted: Callable[[Path], bool]) -> tuple[int, list[str]]:
    """Returns the number of files, and what could not be read."""
    unreadable: list[str] = []
    with replacing(target) as draft, ZipFile(draft, "w") as archive:
        for name in _walk(desk, "", is_wanted, unreadable):
            with ExitStack() as stack:
                try:
                    info, source = _open(desk, name, stack)
                except OSError as error:
                    if os.path.lexists(desk / name):
                        unreadable.append(f"{valid_name(name)}: {error.strerror}")
                    continue
                if source:
                    shutil.copyfileobj(source, stack.enter_context(archive.open(info, "w", force_zip64=True)))
        return sum(not info.is_dir() for info in archive.infolist()), unreadable


def members(archive: ZipFile) -> list[Member]:
    """Folders come first, so that a private one is closed before it is filled.

    Links come last and the deepest of them first, so that nothing is unpacked through one.
    """
    found: list[Member] = []
    for info in archive.infolist():
        name, mtime_ns = json.loads(info.comment) if info.comment else (info.filename, None)
        found.append(Member(name, mtime_ns, info))
    inside = [each for each in found if not each.name.startswith("/") and ".." not in each.name.split("/")]
    folders = sorted((each for each in inside if stat.S_ISDIR(each.mode)), key=lambda each: each.name)
    others = (each for each in inside if not stat.S_ISDIR(each.mode))
    return folders + sorted(others, key=lambda each: (stat.S_ISLNK(each.mode), -each.name.count("/")))


def is_same(archive: ZipFile, member: Member, path: Path) -> bool:
    if stat.S_ISDIR(member.mode):
        return path.is_dir() or path.is_symlink()
    if stat.S_ISLNK(member.mode):
        return path.is_symlink() and os.fsencode(os.readlink(path)) == archive.read(member.info)
    if not path.is_file() or path.stat().st_size != member.info.file_size:
        return False
    with archive.open(member.info) as packed, path.open("rb") as present:
        return all(piece == present.read(len(piece)) for piece in iter(lambda: packed.read(2**20), b""))


def unpack(archive: ZipFile, member: Member, path: Path) -> None:
    if stat.S_ISDIR(member.mode):
        make_folder(path, member.mode & 0o777 | 0o700)
    elif stat.S_ISLNK(member.mode):
        make_folder(path.parent)
        path.symlink_to(os.fsdecode(archive.read(member.info)))
    else:
        with replacing(path, private=True) as draft:
            with archive.open(member.info) as source, draft.open("wb") as target:
                shutil.copyfileobj(source, target)
            if member.mtime_ns is not None:  # it dates a document, and tells the newest CV
                os.utime(draft, ns=(member.mtime_ns, member.mtime_ns))
                draft.chmod(member.mode & 0o777 | 0o400)


def narrow_permissions(member: Member, path: Path) -> None:
    """For what is there already, as the folders of a new desk are: others may do no more with it than they could."""
    if not path.is_symlink() and (surplus := (mode := stat.S_IMODE(path.stat().st_mode)) & 0o077 & ~member.mode):
        with suppress(PermissionError):  # it is another user's, or the file system has no modes
            path.chmod(mode & ~surplus)


def _walk(desk: Path, folder: str, is_wanted: Callable[[Path], bool], unreadable: list[str]) -> Iterator[str]:
    try:
        # Hidden folders last: a run writes its ids there before the outputs that use them, so they are never behind.
        names = sorted(os.listdir(desk / folder), key=lambda name: (name.startswith("."), name))
    except OSError as error:
        if os.path.lexists(desk / folder):
            unreadable.append(f"{valid_name(folder)}: {error.strerror}")
        return
    for name in (os.path.join(folder, each) for each in names):
        if is_wanted(path := desk / name):
            yield name
            if os.path.isdir(path) and (_OWN_FOLDER.fullmatch(name) or not path.is_symlink()):
                yield from _walk(desk, name, is_wanted, unreadable)


def _open(desk: Path, name: str, stack: ExitStack) -> tuple[ZipInfo, BinaryIO | None]:
    """A pipe, a socket or a device has no content."""
    path = desk / name
    status = path.stat() if _OWN_FOLDER.fullmatch(name) else path.lstat()
    is_folder = stat.S_ISDIR(status.st_mode)
    info = ZipInfo(valid_name(name) + "/" * is_folder, time.localtime(min(max(status.st_mtime, 4e8), 4e9))[:6])
    # Zip's own fields hold neither a name that is not UTF-8 nor an exact time.
    info.comment, info.external_attr = json.dumps([name, status.st_mtime_ns]).encode(), (status.st_mode & 0xFFFF) << 16
    if stat.S_ISLNK(status.st_mode):
        return info, io.BytesIO(os.fsencode(os.readlink(path)))
    if stat.S_ISREG(status.st_mode):
        return info, stack.enter_context(path.open("rb"))
    return info, io.BytesIO() if is_folder else None

"""Zip archives: one document, in which each member is a section."""

import io
import zipfile
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath

from ....config.errors import ErrorType
from ...core.errors import FileFault
from ...core.source import Source
from ...text.document import Document, Kind, TextBuilder
from ..code import screening
from ..common.embedded import ReadEmbedded, add_embedded, bounded, place_within, read_each
from ..common.faults import suppress_damage, too_much_unpacked
from ..readers import code_type, is_supported, named_type
from .members import Member, is_bomb, list_members, too_dense, unpack

MAX_DOCUMENTS = 1000
MAX_ENTRIES = 20_000
MAX_ENDINGS = 8


def read(source: Source, read_embedded: ReadEmbedded) -> Document:
    with zipfile.ZipFile(source.path) as archive:
        members, others = _documents_in(archive, source)
        if source.carried is None:
            _Census(source).count(archive, members, source.depth)

        def read_member(member: Member, outer: Source) -> Document:
            name = member.name.rpartition("/")[2]
            return read_embedded(name, unpack(archive, member.info, source.options), False, outer)

        outcomes = read_each(members, source, read_member)

    builder, warnings, dates = TextBuilder(), [], []
    for (name, _), outcome in zip(members, outcomes, strict=True):
        if isinstance(outcome, FileFault):
            warnings.append(f'The member "{name}" {outcome.cause}. {outcome.advice}')
            continue
        builder.add(name, Kind.HEADING, "section", place_within("member", name, {}), 1)
        add_embedded(builder, outcome, "member", name, 1)
        warnings += (f'In the member "{name}": {warning}' for warning in outcome.warnings)
        dates += [outcome.source_date] if outcome.source_date and outcome.date_origin != "modified" else []
    depends_on = {"formats", *(factor for outcome in outcomes for factor in outcome.depends_on)}
    if not builder.blocks:
        raise _nothing_read(members, outcomes, depends_on)
    # It stands for the members without a date of their own. With the oldest, none seems fresher than it is.
    date = min(dates, default=None)
    warnings = [*bounded(warnings), *_passed_over(others)]
    return builder.document("archive", source_date=date, warnings=warnings, depends_on=depends_on)


def _documents_in(archive: zipfile.ZipFile, source: Source) -> tuple[list[Member], list[str]]:
    """Those that a watched folder would take, and the names of the other files."""
    if len(archive.filelist) > MAX_ENTRIES:
        raise _too_many(f"{MAX_ENTRIES:,} files")

    def is_wanted(name: str) -> bool:
        kind = code_type(name)
        return (
            not screening.by_name(name, kind == "data") if kind else is_supported(name) or name.endswith(".mbox/mbox")
        )

    def is_screened_out(member: Member) -> bool:
        with suppress(FileFault):  # which is reported when it is read
            head = unpack(archive, member.info, source.options, screening.HEAD_BYTES)
            return bool(screening.by_content(head, member.info.file_size))
        return False

    named, others = list_members(archive, is_wanted)
    members: list[Member] = []
    for member in named:
        if code_type(member.name) and is_screened_out(member):
            others.append(member.name)
        else:
            members.append(member)
        if len(members) > MAX_DOCUMENTS:
            raise _too_many(f"{MAX_DOCUMENTS:,} documents")
    return members, others


@dataclass
class _Census:
    """Holds an archive and the archives in it to the limits together, before any document is read."""

    source: Source
    documents: int = 0
    size: int = 0

    def count(self, archive: zipfile.ZipFile, members: list[Member], depth: int) -> None:
        options = self.source.options
        self.documents += len(members)
        # A single member that is too dense costs only itself.
        self.size += sum(info.file_size for _, info in members if not is_bomb(info.file_size, info.compress_size))
        if self.documents > MAX_DOCUMENTS:
            raise _too_many(f"{MAX_DOCUMENTS:,} documents")
        if self.size > options.limits.unpacked_mb * 2**20:
            raise too_much_unpacked(options.limits.unpacked_mb)
        if is_bomb(self.size, self.source.path.stat().st_size):
            raise too_dense()
        for name, info in members:
            if named_type(name) == "archive" and depth + 1 < options.limits.nesting:
                inner = None
                with suppress_damage():  # which is reported when it is read
                    opened = zipfile.ZipFile(io.BytesIO(unpack(archive, info, options)))
                    inner = opened, _documents_in(opened, self.source)[0]
                if inner:
                    self.count(*inner, depth + 1)


def _too_many(limit: str) -> FileFault:
    return FileFault(ErrorType.OVERSIZE, f"holds more than {limit}", "Unpack it, and watch the folder.")


def _nothing_read(members: list[Member], outcomes: list[Document | FileFault], depends_on: set[str]) -> FileFault:
    for member, first in zip(members, outcomes, strict=True):
        if isinstance(first, FileFault):
            cause = f'holds no readable document: "{member.name}" {first.cause}'
            return FileFault(first.error_type, cause, first.advice, depends_on)
    return FileFault(ErrorType.NO_TEXT, "holds no document of a kind that dropdesk reads", "Remove it.", depends_on)


def _passed_over(names: list[str]) -> list[str]:
    endings = Counter(PurePosixPath(name).suffix.lower()[:12] or "without an ending" for name in names)
    listed = ", ".join(f"{count:,} {ending}" for ending, count in endings.most_common(MAX_ENDINGS))
    return [f"Some of its files were passed over: {listed}{' and more' * (len(endings) > MAX_ENDINGS)}."] * bool(names)

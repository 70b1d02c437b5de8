"""The handlers of inbox/jobs and inbox/profile, and the plan of what is built from them.

Every command imports this module, so the rest is loaded only when it is needed.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from ....state.files.file_table import File
from ....state.files.roots import Root
from ....state.stores import Stores
from ...core.errors import FileFault
from ...core.handler import Job
from ...core.products import Product
from ...core.source import Source

if TYPE_CHECKING:
    from ..cv.parser import ProfileFile
    from ..posting.parser import Draft

POSTING_PARSER, CV_PARSER = "posting_parser", "cv_parser"
VERSIONS = {POSTING_PARSER: "5", CV_PARSER: "4"}
"""Raise one when the same file would be understood differently: such files are then read again."""


@contextmanager
def _faults_depend_on(parser: str) -> Iterator[None]:
    """A file that failed is read again by the parser's next version."""
    try:
        yield
    except FileFault as fault:
        fault.depends_on.add(parser)
        raise


@_faults_depend_on(POSTING_PARSER)
def extract_posting(source: Source) -> "Draft":
    from ..posting.parser import read_posting

    return read_posting(source)


@_faults_depend_on(CV_PARSER)
def extract_profile(source: Source) -> "ProfileFile":
    from ..cv.parser import read_profile_file

    return read_profile_file(source)


class _RecordHandler:
    def move(self, stores: Stores, root: Root, file: File) -> None:
        """A record's `source.ref` follows its file by itself."""

    def forget(self, stores: Stores, file: File) -> None:
        stores.records.forget_file(file.id)

    def factors(self, stores: Stores) -> dict[str, str]:
        return VERSIONS


class Postings(_RecordHandler):
    extract = staticmethod(extract_posting)

    @_faults_depend_on(POSTING_PARSER)
    def store(self, value: "Draft", job: Job) -> None:
        from .documents import posting_documents, source_of

        sha256 = job.file.correlation_id
        docs = posting_documents(job.stores, value, sha256, source_of(job.file.path, sha256))
        with job.commit({*value.depends_on, POSTING_PARSER}, value.warnings) as file:
            job.stores.records.put_for_file(file.id, docs)


class Profiles(_RecordHandler):
    extract = staticmethod(extract_profile)

    def store(self, value: "ProfileFile", job: Job) -> None:
        from .documents import enclosure_document, profile_document, source_of

        sha256 = job.file.correlation_id
        make = {"cv": partial(profile_document, job.stores), "enclosure": enclosure_document}.get(value.kind)
        # A copy may keep its modification time, but not its ctime. A record keeps its first `created_at`.
        dropped_at = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(job.file.ctime_ns / 1e9))
        docs = [make(value, sha256, source_of(job.file.path, sha256)) | {"created_at": dropped_at}] if make else []
        with job.commit({*value.depends_on, CV_PARSER}, value.warnings) as file:
            job.stores.records.put_for_file(file.id, docs, rank=file.mtime_ns / 1e9)  # the newest CV wins


def plan_letters(stores: Stores) -> Iterator[Product]:
    types = "'job_posting', 'applicant_profile', 'cover_letter'"
    if stores.database.value(f"SELECT EXISTS (SELECT 1 FROM records WHERE type IN ({types}))"):
        from .products import all_products

        yield from all_products(stores)

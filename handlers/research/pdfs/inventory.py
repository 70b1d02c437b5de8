"""The PDFs that dropdesk fetched, as against those that the user dropped."""

import re

from pydantic import BaseModel

from ..runs.folder import RunFolder


class Fetched(BaseModel):
    filename: str
    sha256: str
    url: str
    preprint_copy: bool


def fetched_pdfs(run: RunFolder) -> dict[str, Fetched]:
    """By source id. An entry stays when its file goes, so that the name is never given to another paper."""
    entries = {source_id: Fetched(**entry) for source_id, entry in run.recall("fetched", {}).items()}
    # A run may come from someone else, and these names are written to.
    return {source_id: entry for source_id, entry in entries.items() if re.fullmatch(r"paper_\d+\.pdf", entry.filename)}


def dropped_pdfs(run: RunFolder) -> dict[str, str]:
    """The hash of each, by its name. A fetched PDF that was renamed or annotated is the user's."""
    ours = {(entry.filename, entry.sha256) for entry in fetched_pdfs(run).values()}
    return {name: digest for name, digest in run.pdfs().items() if (name, digest) not in ours}

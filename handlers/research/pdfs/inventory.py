"""The PDFs that dropdesk fetched, as against those that the user dropped."""

import re

from pydantic import BaseModel

from ..runs.folder import RunFolder


class Fetched(BaseModel):
    filename: str
    sha256: str
    url: str
    preprint_copy: bool
    is_due: bool = False
    """Whether the file is yet to come. If it is missing otherwise, the user has removed it."""


def fetched_pdfs(run: RunFolder) -> dict[str, Fetched]:
    """By source id. An entry stays when its file goes, so that the name is never given to another paper."""
    entries = {source_id: Fetched(**entry) for source_id, entry in run.recall("fetched", {}).items()}
    # A run may come from someone else, and these names are written to.
    return {source_id: entry for source_id, entry in entries.items() if re.fullmatch(r"paper_\d+\.pdf", entry.filename)}


def remember_fetched(run: RunFolder, fetched: dict[str, Fetched]) -> None:
    run.remember("fetched", {source_id: entry.model_dump() for source_id, entry in fetched.items()})


def removed_pdfs(run: RunFolder) -> set[str]:
    """The source ids of the papers whose fetched PDF the user has taken away."""
    pdfs = run.pdfs()
    return {key for key, entry in fetched_pdfs(run).items() if entry.filename not in pdfs and not entry.is_due}


def want_removed_again(run: RunFolder) -> bool:
    """Returns whether there were any."""
    fetched, removed = fetched_pdfs(run), removed_pdfs(run)
    for source_id in removed:
        fetched[source_id].is_due = True
    if removed:
        remember_fetched(run, fetched)
    return bool(removed)


def attached_pdfs(run: RunFolder) -> dict[str, str]:
    """By name, the source id of each PDF that the user has given to a paper."""
    owners = run.recall("attached", {})
    return {name: owners[digest] for name, digest in run.pdfs().items() if digest in owners} if owners else {}


def attach_pdf(run: RunFolder, digest: str, source_id: str | None) -> None:
    """By its content, so that it may be renamed, and another file under its name is not taken for that paper."""
    others = {key: owner for key, owner in run.recall("attached", {}).items() if key != digest and owner != source_id}
    run.remember("attached", others | ({digest: source_id} if source_id else {}))


def dropped_pdfs(run: RunFolder) -> dict[str, str]:
    """The hash of each, by its name. A fetched PDF that was renamed or annotated is the user's."""
    ours = {(entry.filename, entry.sha256) for entry in fetched_pdfs(run).values()}
    return {name: digest for name, digest in run.pdfs().items() if (name, digest) not in ours}

"""Which folder is a posting's. One that is edited gets another id as a stored document, but keeps its folder."""

import os
import re

from ....config.errors import DropdeskError
from ....state.index.analyser import flatten
from ....state.records.store import Summary
from ....state.stores import Stores
from ..common.content import Posting
from ..vocabulary.names import without_gender_mark, without_legal_form
from ..vocabulary.words import stems
from .documents import digest
from .forms import read_values

LETTERS = "outbox/letters"
MIN_OVERLAP = 0.8


def assign_folders(stores: Stores, postings: list[tuple[Summary, Posting]]) -> list[str]:
    """In their order. The surer signs go first, so that of a file's vacancies none takes another's folder."""
    folders = letter_folders(stores)
    by_id = {name[-8:]: name for name in sorted(folders, reverse=True)}
    assigned = [by_id.get(_short_id(summary.id)) for summary, _ in postings]
    for sign in range(3):
        for index, (summary, posting) in enumerate(postings):
            if assigned[index] or not (keys := folder_keys(summary, posting)):
                continue
            last = stores.database.meta(keys[sign])
            if last in folders and last not in assigned and (sign < 2 or _is_edit(stores, posting, last)):
                assigned[index] = last
    return [
        folder or f"{_folder_stem(posting)}-{_short_id(summary.id)}"
        for folder, (summary, posting) in zip(assigned, postings, strict=True)
    ]


def folder_keys(summary: Summary, posting: Posting) -> list[str]:
    """Under which a folder is remembered: for this version of a posting, this vacancy of its file, and the file."""
    if not summary.file_id:
        return []
    vacancy = digest(f"{_folder_stem(posting)} {posting.location} {posting.reference}")[:12]
    return [f"letter_folder.{summary.file_id}{part}" for part in (f".{_short_id(summary.id)}", f".{vacancy}", "")]


def ask_the_same(one: Posting, other: Posting) -> bool:
    lines = ([*each.requirements, *each.optional_requirements, *each.responsibilities] for each in (one, other))
    first, second = (stems(" ".join(each)) for each in lines)
    return bool(first and second) and len(first & second) >= MIN_OVERLAP * min(len(first), len(second))


def _is_edit(stores: Stores, posting: Posting, folder: str) -> bool:
    """Another job may have been saved over the file, and must not pass for one that was applied to."""
    if folder[:-9] == _folder_stem(posting):
        return True
    try:
        former = Posting.lenient(read_values(stores.paths.root, f"{LETTERS}/{folder}/job.toml"))
    except DropdeskError:
        return False
    return _folder_stem(former) == _folder_stem(posting) or ask_the_same(former, posting)


def _short_id(job_id: str) -> str:
    rest = job_id.removeprefix("job_")
    return rest[:8] if re.fullmatch(r"[0-9a-f]{64}", rest) else digest(job_id)[:8]  # an upserted id may be anything


def letter_folders(stores: Stores) -> set[str]:
    try:
        return {name for name in os.listdir(stores.paths.root / LETTERS) if re.search(r"-[0-9a-f]{8}$", name)}
    except (FileNotFoundError, NotADirectoryError):
        return set()


def _folder_stem(posting: Posting) -> str:
    company = without_legal_form(posting.company or "")
    role = re.sub(r"[*:_]in\b", "", without_gender_mark(posting.title or ""))
    return f"{slug(company, 30) or 'unknown'}-{slug(role, 45) or 'job'}"


def slug(text: str, longest: int) -> str:
    words = "-".join(re.findall(r"[a-z0-9]+", flatten(text).replace("ł", "l")))
    return words if len(words) <= longest else words[: longest + 1].rpartition("-")[0] or words[:longest]

"""The postings of a desk, each with its folder, its job.toml and what has become of it."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from ....config.errors import DropdeskError, ErrorType
from ....state.records.store import Summary
from ....state.stores import Stores
from ..common.content import Posting
from ..common.wording import wording_for
from ..vocabulary.names import LEGAL_FORM, without_gender_mark
from ..vocabulary.words import stems
from .applicant_files import ApplicantFiles, LetterTask, filled_form
from .documents import Doc, language_of
from .folders import LETTERS, ask_the_same, assign_folders, slug
from .forms import FROZEN, JobForm

T = TypeVar("T")
_CACHE: "WeakKeyDictionary[Stores, dict[str, dict[str, Any]]]" = WeakKeyDictionary()


@dataclass
class Application:
    summary: Summary
    understood: Posting
    language: str
    folder: str
    form: JobForm
    error: str | None
    """What is wrong with its job.toml."""
    duplicate_of: "Application | None" = None

    def __post_init__(self) -> None:
        self.id = self.summary.id
        self.short_id = self.folder[-8:]
        """Unlike the stored posting's id, it stays when the posting is edited."""
        self.posting = self.form.correct(self.understood) if self.form.model_fields_set else self.understood
        self.is_frozen = self.form.status in FROZEN

    def path(self, name: str) -> str:
        return f"{LETTERS}/{self.folder}/{name}"

    def reread(self, stores: Stores) -> "Application":
        """With its job.toml as it is now."""
        form, error = job_form_in(stores, self.folder)
        return replace(self, form=form, error=error)

    def task(self, files: ApplicantFiles, form: JobForm | None = None) -> LetterTask:
        task = files.task(self.id, self.posting, self.language, form or self.form)
        if twin := self.duplicate_of:
            task.notes.append(
                wording_for(self.language)(
                    f"This is a duplicate of the job {twin.short_id}. Apply only once.",
                    f"Dies ist dieselbe Stelle wie {twin.short_id}. Bewerben Sie sich nur einmal.",
                )
            )
        return task


def applications(stores: Stores) -> list[Application]:
    """Oldest first."""

    def read(doc: Doc) -> tuple[Posting, str]:
        posting = Posting.lenient(doc["content"])
        language = language_of(doc["metadata"].get("language"), posting.text, stores.settings.language)
        return posting, language

    postings = read_cached(stores, stores.records.summaries("job_posting"), read)
    named = assign_folders(stores, [(summary, posting) for summary, (posting, _) in postings])
    found = [
        Application(summary, posting, language, folder, *job_form_in(stores, folder))
        for (summary, (posting, language)), folder in zip(postings, named, strict=True)
    ]
    _mark_duplicates(found)
    return found


def find_application(stores: Stores, wanted: str) -> Application:
    """By its id, the start of that, its folder, or words of its title and company."""
    found, name = applications(stores), os.path.basename(wanted.strip().rstrip("/"))
    exact = [each for each in found if wanted == each.id or name in (each.folder, each.short_id)]
    start, words = name.removeprefix("job_") or "?", name.casefold().split()
    ids = ((each, (each.short_id, each.id.removeprefix("job_"))) for each in found)
    by_id = [each for each, known in ids if len(name) >= 4 and any(id.startswith(start) for id in known)]
    names = ((each, f"{each.posting.title} {each.posting.company}".casefold()) for each in found)
    by_words = [each for each, known in names if words and all(word in known for word in words)]
    matches = exact or by_id or by_words
    if len(matches) == 1:
        return matches[0]
    problem = f"{len(matches)} postings match `{wanted}`." if matches else f"No posting matches `{wanted}`."
    raise DropdeskError(problem, "`dropdesk jobs` lists their ids.", error_type=ErrorType.MISSING)


def job_form_in(stores: Stores, folder: str) -> tuple[JobForm, str | None]:
    try:
        return filled_form(stores, f"{LETTERS}/{folder}/job.toml", JobForm), None
    except (DropdeskError, OSError) as error:
        return JobForm(), str(error)


def read_cached(stores: Stores, summaries: list[Summary], read: Callable[[Doc], T]) -> list[tuple[Summary, T]]:
    """Each record with what `read` makes of it. Plans run often, and records change seldom."""
    cache = _CACHE.setdefault(stores, {})
    former, values = cache.get(read.__name__, {}), {}
    for each in summaries:
        if each.content_hash in former:
            values[each.content_hash] = former[each.content_hash]
        elif doc := stores.records.fetch(each.id):  # or it has gone meanwhile
            values[each.content_hash] = read(doc)
    cache[read.__name__] = values
    return [(each, values[each.content_hash]) for each in summaries if each.content_hash in values]


def _mark_duplicates(found: list[Application]) -> None:
    by_title: dict[frozenset[str], list[Application]] = {}
    for each in sorted(found, key=lambda each: not each.is_frozen):  # the one that was sent is the original
        if each.posting.title:
            originals = by_title.setdefault(stems(without_gender_mark(each.posting.title)), [])
            each.duplicate_of = next((old for old in originals[-50:] if _is_same(each.posting, old.posting)), None)
            originals += [] if each.duplicate_of else [each]


def _is_same(one: Posting, other: Posting) -> bool:
    for key in ("company", "location"):
        names = (re.sub(LEGAL_FORM, "", getattr(each, key) or "") for each in (one, other))
        first, second = (set(slug(name, 200).split("-")) - {""} for name in names)
        if not (first <= second or second <= first):
            return False
    if one.reference and other.reference:
        return one.reference == other.reference
    return ask_the_same(one, other)

"""The postings of a desk, each with its folder, its job.toml and what has become of it."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from ....config.errors import DropdeskError, ErrorType
from ....state.index.analyser import flatten
from ....state.records.store import Summary
from ....state.stores import Stores
from ..common.content import Posting
from ..vocabulary.names import LEGAL_FORM, without_gender_mark, without_legal_form
from ..vocabulary.words import stems
from .applicant_files import ApplicantFiles, LetterTask, filled_form
from .documents import Doc, digest, language_of
from .forms import FROZEN, JobForm

LETTERS = "outbox/letters"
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
        self.posting = self.form.correct(self.understood) if self.form.model_fields_set else self.understood
        self.is_frozen = self.form.status in FROZEN

    def path(self, name: str) -> str:
        return f"{LETTERS}/{self.folder}/{name}"

    def task(self, files: ApplicantFiles, form: JobForm | None = None) -> LetterTask:
        task = files.task(self.id, self.posting, self.language, form or self.form)
        if twin := self.duplicate_of:
            task.notes.append(f"This is a duplicate of the job {short_id(twin.id)}. Apply only once.")
        return task


def applications(stores: Stores) -> list[Application]:
    """Oldest first."""

    def read(doc: Doc) -> tuple[Posting, str, str]:
        posting = Posting.lenient(doc["content"])
        language = language_of(doc["metadata"].get("language"), posting.text, stores.settings.language)
        return posting, language, _folder_stem(posting)

    folders, postings = letter_folders(stores), _read_cached(stores, stores.records.summaries("job_posting"), read)
    live = {short_id(summary.id) for summary, _ in postings}
    by_id = {name[-8:]: name for name in sorted(folders, reverse=True)}
    found: list[Application] = []
    for summary, (posting, language, stem) in postings:
        short = short_id(summary.id)
        folder = by_id.get(short) or _inherited(stores, summary, posting, folders, live) or f"{stem}-{short}"
        live.add(folder[-8:])
        form, error = job_form_in(stores, folder) if folder in folders else (JobForm(), None)
        found.append(Application(summary, posting, language, folder, form, error))
    _mark_duplicates(found)
    return found


def listing(stores: Stores, found: list[Application]) -> list[dict[str, Any]]:
    """The best fit first."""
    built = [each for each in stores.records.summaries("cover_letter") if each.product]
    letters = {each.product: (each.id, *verdict) for each, verdict in _read_cached(stores, built, _verdict)}
    errors = stores.builds.failures()
    has_cv = bool(stores.records.summaries("applicant_profile"))
    items: list[dict[str, Any]] = []
    for each in found:
        letter_id, fit, flags = letters.get(f"letter:{each.folder}", (None, None, []))
        error = each.error or errors.get(f"letter:{each.folder}") or errors.get(f"print:{each.folder}")
        twin = each.duplicate_of
        waiting = "" if has_cv or letter_id else "waiting for a CV in inbox/profile"
        items.append(
            {
                "id": each.id,
                "short_id": short_id(each.id),
                **each.posting.model_dump(include={"title", "company", "location", "deadline"}),
                "fit": fit,
                "status": each.form.status,
                "duplicate_of": twin.id if twin else None,
                "red_flags": flags,
                "folder": each.folder if letter_id else None,
                "letter_id": letter_id,
                "note": error or (f"duplicate of {short_id(twin.id)}" if twin else waiting),
            }
        )
    return sorted(items, key=lambda item: (item["fit"] is None, -(item["fit"] or 0), item["deadline"] or "9"))


def find_application(stores: Stores, wanted: str) -> Application:
    """By its id, the start of that, its folder, or words of its title and company."""
    found, name = applications(stores), os.path.basename(wanted.strip().rstrip("/"))
    exact = [each for each in found if wanted == each.id or name in (each.folder, short_id(each.id))]
    start, words = name.removeprefix("job_") or "?", name.casefold().split()
    by_id = [each for each in found if len(name) >= 4 and each.id.removeprefix("job_").startswith(start)]
    names = ((each, f"{each.posting.title} {each.posting.company}".casefold()) for each in found)
    by_words = [each for each, known in names if words and all(word in known for word in words)]
    matches = exact or by_id or by_words
    if len(matches) == 1:
        return matches[0]
    problem = f"{len(matches)} postings match `{wanted}`." if matches else f"No posting matches `{wanted}`."
    raise DropdeskError(problem, "`dropdesk jobs` lists their ids.", error_type=ErrorType.MISSING)


def short_id(job_id: str) -> str:
    rest = job_id.removeprefix("job_")
    return rest[:8] if re.fullmatch(r"[0-9a-f]{64}", rest) else digest(job_id)[:8]  # an upserted id may be anything


def letter_folders(stores: Stores) -> set[str]:
    try:
        return {name for name in os.listdir(stores.paths.root / LETTERS) if re.search(r"-[0-9a-f]{8}$", name)}
    except (FileNotFoundError, NotADirectoryError):
        return set()


def job_form_in(stores: Stores, folder: str) -> tuple[JobForm, str | None]:
    try:
        return filled_form(stores, f"{LETTERS}/{folder}/job.toml", JobForm), None
    except (DropdeskError, OSError) as error:
        return JobForm(), str(error)


def _read_cached(stores: Stores, summaries: list[Summary], read: Callable[[Doc], T]) -> list[tuple[Summary, T]]:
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


def _verdict(letter: Doc) -> tuple[float | None, list[str]]:
    return letter["metadata"].get("fit"), letter["content"].get("red_flags", [])


def folder_keys(summary: Summary, posting: Posting) -> list[str]:
    """Under which a posting's folder is remembered: for this vacancy of its file, and for the file."""
    vacancy = digest(f"{_folder_stem(posting)} {posting.location} {posting.reference}")[:12]
    return [f"letter_folder.{summary.file_id}{part}" for part in (f".{vacancy}", "")] if summary.file_id else []


def _inherited(stores: Stores, summary: Summary, posting: Posting, folders: set[str], live: set[str]) -> str | None:
    """A posting that is saved again over its file gets another id. What the user wrote in its folder stays with it."""
    keys = folder_keys(summary, posting) if folders else []
    last = next(filter(None, map(stores.database.meta, keys)), None)
    if not last or last not in folders or last[:-9] != _folder_stem(posting) or last[-8:] in live:
        return None
    names = (f"{LETTERS}/{last}/{name}" for name in ("job.toml", "letter.md"))
    is_edited = any((stores.paths.root / name).exists() and not stores.outputs.is_ours(name) for name in names)
    return last if is_edited else None


def _folder_stem(posting: Posting) -> str:
    company = without_legal_form(posting.company or "")
    role = re.sub(r"[*:_]in\b", "", without_gender_mark(posting.title or ""))
    return f"{_slug(company, 30) or 'unknown'}-{_slug(role, 45) or 'job'}"


def _slug(text: str, longest: int) -> str:
    slug = "-".join(re.findall(r"[a-z0-9]+", flatten(text).replace("ł", "l")))
    return slug if len(slug) <= longest else slug[: longest + 1].rpartition("-")[0] or slug[:longest]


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
        first, second = (set(_slug(name, 200).split("-")) - {""} for name in names)
        if not (first <= second or second <= first):
            return False
    if one.reference and other.reference:
        return one.reference == other.reference
    first, second = (stems(" ".join([*each.requirements, *each.responsibilities])) for each in (one, other))
    return bool(first and second) and len(first & second) >= 0.8 * min(len(first), len(second))

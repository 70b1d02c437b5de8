"""The postings of a desk, each with its folder, its job.toml and what has become of it."""

import os
import re
import unicodedata
from dataclasses import dataclass
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from ....config.errors import DropdeskError, ErrorType
from ....state.outputs.publishing import Outputs
from ....state.records.store import Summary
from ....state.stores import Stores
from ..common.content import Posting
from ..vocabulary.names import LEGAL_FORM, without_gender_mark, without_legal_form
from ..vocabulary.words import stems
from .documents import digest
from .forms import FROZEN, JobForm, read_form
from .generating import language_of

LETTERS = "outbox/letters"


class _Reading(NamedTuple):
    posting: Posting
    language: str
    stem: str
    """Its folder's name, but for the id."""


# By content hash, what was last read of each record: plans run often, and records change seldom.
_READINGS: "WeakKeyDictionary[Stores, dict[str, _Reading]]" = WeakKeyDictionary()
_VERDICTS: "WeakKeyDictionary[Stores, dict[str, tuple[float | None, list[str]]]]" = WeakKeyDictionary()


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


def applications(stores: Stores) -> list[Application]:
    """Oldest first."""
    former, readings = _READINGS.get(stores, {}), {}
    folders = letter_folders(stores)
    summaries = stores.records.summaries("job_posting")
    live = {short_id(summary.id) for summary in summaries}
    by_id = {name[-8:]: name for name in sorted(folders, reverse=True)}
    found: list[Application] = []
    for summary in summaries:
        if not (reading := former.get(summary.content_hash) or _read(stores, summary)):
            continue
        posting, language, stem = readings[summary.content_hash] = reading
        folder = (
            by_id.get(short_id(summary.id))
            or _inherited(stores, summary, stem, folders, live)
            or f"{stem}-{short_id(summary.id)}"
        )
        form, error = job_form_in(stores, folder) if folder in folders else (JobForm(), None)
        found.append(Application(summary, posting, language, folder, form, error))
    _READINGS[stores] = readings
    _mark_duplicates(found)
    return found


def listing(stores: Stores, found: list[Application]) -> list[dict[str, Any]]:
    """The best fit first."""
    letters = {each.product: each for each in stores.records.summaries("cover_letter") if each.product}
    former = _VERDICTS.get(stores, {})
    verdicts = _VERDICTS[stores] = {
        each.content_hash: verdict
        for each in letters.values()
        if (verdict := former.get(each.content_hash) or _verdict(stores, each))
    }
    errors = stores.builds.failures()
    has_cv = bool(stores.records.summaries("applicant_profile"))
    items: list[dict[str, Any]] = []
    for each in found:
        letter = letters.get(f"letter:{each.folder}")
        fit, flags = verdicts.get(letter.content_hash if letter else "", (None, []))
        error = each.error or errors.get(f"letter:{each.folder}") or errors.get(f"print:{each.folder}")
        twin = each.duplicate_of
        note = (
            error
            or (twin and f"duplicate of {short_id(twin.id)}")
            or ("" if has_cv or letter else "waiting for a CV in inbox/profile")
        )
        items.append(
            {
                "id": each.id,
                **each.posting.model_dump(include={"title", "company", "location", "deadline"}),
                "fit": fit,
                "status": each.form.status,
                "duplicate_of": twin.id if twin else None,
                "red_flags": flags,
                "folder": each.folder if letter else None,
                "letter_id": letter.id if letter else None,
                "note": note,
            }
        )
    return sorted(items, key=lambda item: (item["fit"] is None, -(item["fit"] or 0), item["deadline"] or "9"))


def find_application(stores: Stores, wanted: str) -> Application:
    """By its id, the start of that, its folder, or words of its title and company."""
    found, name = applications(stores), os.path.basename(wanted.strip().rstrip("/"))
    exact = [each for each in found if wanted == each.id or name in (each.folder, short_id(each.id))]
    by_id = [
        each
        for each in found
        if len(name) >= 4 and each.id.removeprefix("job_").startswith(name.removeprefix("job_") or "?")
    ]
    words = name.casefold().split()
    by_words = [
        each
        for each in found
        if words and all(w in f"{each.posting.title} {each.posting.company}".casefold() for w in words)
    ]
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
    name = f"{LETTERS}/{folder}/job.toml"
    try:
        # One that is as dropdesk wrote it corrects nothing, and must not hold back a better reading of the posting.
        is_untouched = Outputs(stores.database, stores.paths.root).is_ours(name)
        return JobForm() if is_untouched else read_form(stores.paths.root, name, JobForm), None
    except (DropdeskError, OSError) as error:
        return JobForm(), str(error)


def _read(stores: Stores, summary: Summary) -> _Reading | None:
    """None if the record has gone meanwhile."""
    if not (doc := stores.records.fetch(summary.id)):
        return None
    posting = Posting.lenient(doc["content"])
    language = language_of(posting, doc["metadata"].get("language"), stores.settings.language)
    return _Reading(posting, language, _stem(posting))


def _verdict(stores: Stores, letter: Summary) -> tuple[float | None, list[str]] | None:
    """A letter's fit and its red flags."""
    doc = stores.records.fetch(letter.id)
    return (doc["metadata"].get("fit"), doc["content"].get("red_flags", [])) if doc else None


def _inherited(stores: Stores, summary: Summary, stem: str, folders: set[str], live: set[str]) -> str | None:
    """A posting that is saved again over its file gets another id. What the user wrote in its folder stays with it."""
    last = stores.database.meta(f"letter_folder.{summary.file_id}") if summary.file_id and folders else None
    if not last or last not in folders or last[:-9] != stem or last[-8:] in live:
        return None
    outputs = Outputs(stores.database, stores.paths.root)
    names = (f"{LETTERS}/{last}/{name}" for name in ("job.toml", "letter.md"))
    is_edited = any((stores.paths.root / name).exists() and not outputs.is_ours(name) for name in names)
    return last if is_edited else None


def _stem(posting: Posting) -> str:
    company = without_legal_form(posting.company or "")
    role = re.sub(r"[*:_]in\b", "", without_gender_mark(posting.title or ""))
    return f"{_slug(company, 30) or 'unknown'}-{_slug(role, 45) or 'job'}"


def _slug(text: str, longest: int) -> str:
    text = text.lower().translate({ord("ä"): "ae", ord("ö"): "oe", ord("ü"): "ue", ord("ß"): "ss", ord("ł"): "l"})
    slug = "-".join(re.findall(r"[a-z0-9]+", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))))
    return slug if len(slug) <= longest else slug[: longest + 1].rpartition("-")[0] or slug[:longest]


def _mark_duplicates(found: list[Application]) -> None:
    by_title: dict[frozenset[str], list[Application]] = {}
    for each in sorted(found, key=lambda each: not each.is_frozen):  # the one that was sent is the original
        if each.posting.title:
            originals = by_title.setdefault(stems(without_gender_mark(each.posting.title)), [])
            each.duplicate_of = next(
                (other for other in originals[-50:] if _is_same(each.posting, other.posting)), None
            )
            originals += [] if each.duplicate_of else [each]


def _is_same(one: Posting, other: Posting) -> bool:
    for key in ("company", "location"):
        first, second = (
            set(_slug(re.sub(LEGAL_FORM, "", getattr(each, key) or ""), 200).split("-")) - {""} for each in (one, other)
        )
        if not (first <= second or second <= first):
            return False
    if one.reference and other.reference:
        return one.reference == other.reference
    first, second = (stems(" ".join([*each.requirements, *each.responsibilities])) for each in (one, other))
    return bool(first and second) and len(first & second) >= 0.8 * min(len(first), len(second))

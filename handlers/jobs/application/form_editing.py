"""Change job.toml and applicant.toml on the user's behalf, as they would have by hand."""

import datetime
import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tomlkit

from ....config.decoding import decode_bytes
from ....config.errors import DropdeskError, ErrorType
from ....state.db.atomic_files import duplicate, remove_file, write_atomically
from ....state.files.links import within_desk
from ....state.files.toml_forms import edit_file, edited
from ....state.stores import Stores
from ...text.decoding import decode
from . import blank_forms, forms
from .applicant_files import ApplicantFiles, no_cv
from .applications import Application
from .forms import APPLICANT_FILE, AS_READ, FROZEN, POSTING_KEYS, Answer, Applicant, JobForm
from .products import applicant_form_text, job_form_text, signature_picture
from .tracking import date_keys, web_link

Values = dict[str, Any]
_PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff")


def job_values(application: Application) -> Values:
    """Each key of job.toml as it applies: what was read, unless it was corrected."""
    return application.form.model_dump() | forms.understood(application.posting)


def change_job(stores: Stores, files: ApplicantFiles, application: Application, given: JobForm, seen: Values) -> None:
    """Set the keys that were given. None takes one back."""
    changes = given.model_dump(include=given.model_fields_set)
    if changes.get("link") and not web_link(changes["link"]):
        raise _refusal("The link is not a web address. It must begin with https:// or http://.")
    with stores.outputs.lock:
        application = application.reread(stores)
        if application.error:
            raise DropdeskError(application.error, error_type=ErrorType.FORM)
        _check_unchanged(job_values(application), seen, changes)
        changes = _status_dates(application.form, changes) | changes
        if "profile" in changes and files.cvs:
            application.task(files, given)  # which refuses a CV that is not there
        corrections = application.form.corrections() | {key: changes[key] for key in POSTING_KEYS if key in changes}
        # The other values are brought level with the posting, so that the file says what applies.
        read = blank_forms.pre_filled(application.understood)
        read = {key: value for key, value in read.items() if corrections.get(key) is None}
        changes |= read | {AS_READ: forms.marks(read)}
        _edit(stores, application.path("job.toml"), changes, lambda: _blank_job_form(files, application))


def change_applicant(stores: Stores, files: ApplicantFiles, given: Applicant, seen: Values) -> None:
    """Likewise. Of `cv`, only the lists that were given change."""
    changes = given.model_dump(include=given.model_fields_set - {"cv"})
    for language, corrections in given.cv.items():
        if not (language.isalpha() and language.isascii()):
            raise _refusal("A CV's language is named by its code, such as en or de.")
        lists = corrections.model_dump(exclude_defaults=True)
        changes |= {f"cv.{language}.{key}": lists.get(key) for key in corrections.model_fields_set}
    if name := changes.get("signature"):
        if name not in pictures(stores):
            raise _refusal("The signature must be one of the pictures that lie beside your CV.")
        signature_picture(stores.paths.inbox / "profile" / name)
    with stores.outputs.lock:
        present = forms.read_form(stores.paths.root, APPLICANT_FILE, Applicant)
        if not files.cvs:
            raise no_cv()
        if "belongs_to" not in changes and not applies(stores, files):
            message = f"The details on this desk are someone else's than those of {files.cvs[0].label}."
            raise _refusal(message, "Say that they are yours, or start afresh.")
        _check_unchanged(flat_values(present), seen, changes)
        # An empty value would correct nothing, and hide the comment that shows what was read.
        changes |= {key: None for key in (*forms.PERSON, "answers") if key in changes and not changes[key]}
        _edit(stores, APPLICANT_FILE, changes, lambda: applicant_form_text(files))


def set_answer(stores: Stores, requirement: str, words: str) -> None:
    """Empty words withdraw the answer."""
    with stores.outputs.lock:
        files = ApplicantFiles(stores)
        answers = {each.requirement.casefold(): each for each in files.applicant.answers}
        if not words and requirement.casefold() not in answers:
            raise DropdeskError("You have given no answer to that requirement.", error_type=ErrorType.NOT_FOUND)
        answers[requirement.casefold()] = Answer(requirement=requirement, words=words)
        change_applicant(stores, files, Applicant(answers=[each for each in answers.values() if each.words]), {})


def applies(stores: Stores, files: ApplicantFiles) -> bool:
    """Whether applicant.toml is of the person whose CV comes first. One that was never filled in is anyone's."""
    return (
        not os.path.lexists(stores.paths.root / APPLICANT_FILE)
        or stores.outputs.is_ours(APPLICANT_FILE)
        or (files.applicant_for(files.cvs[0]) is files.applicant)
    )


def flat_values(form: Applicant) -> Values:
    """By dotted key."""
    values = form.model_dump()
    return {
        f"cv.{language}.{key}": each for language, lists in values.pop("cv").items() for key, each in lists.items()
    } | values


def pictures(stores: Stores) -> list[str]:
    """The names from which a signature is chosen. No path and no link is among them."""
    if not (folder := stores.paths.inbox / "profile").is_dir():
        return []
    with os.scandir(folder) as entries:
        names = [each.name for each in entries if each.is_file(follow_symlinks=False)]
    return sorted(name for name in names if name.lower().endswith(_PICTURES) and name.isprintable() and name[0] != ".")


def reset_job(stores: Stores, application: Application) -> str:
    """Start job.toml afresh. A status that can be made out stays, or a letter that was sent would be rewritten."""
    with stores.outputs.lock:
        path, kept = _set_aside(stores, application.path("job.toml"))
        status = re.search(rf"(?mi)^[ \t]*status\W+({'|'.join(FROZEN)})\b", decode_bytes(kept.read_bytes()).text)
        blank = blank_forms.job_form(application.understood, {})
        if status:
            write_atomically(path, edited(blank, {"status": status[1].lower()}).encode())
        else:
            remove_file(path)
    return str(kept)


def reset_applicant(stores: Stores) -> str:
    with stores.outputs.lock:
        path, kept = _set_aside(stores, APPLICANT_FILE)
        remove_file(path)
    return str(kept)


def _set_aside(stores: Stores, name: str) -> tuple[Path, Path]:
    """The form, and a copy beside it. That is hidden, or it would pass for a CV."""
    path = within_desk(stores.paths.root, name)
    if not path.is_file():
        raise DropdeskError(f"There is no {path.name} to start afresh.", error_type=ErrorType.NOT_FOUND)
    duplicate(path, kept := path.with_name(f".{path.stem}.{datetime.datetime.now():%Y-%m-%d_%H-%M-%S_%f}.toml"))
    return path, kept


def _status_dates(form: JobForm, changes: Values) -> Values:
    """A new status is dated today. One that is taken back takes its date along."""
    status = changes.get("status", form.status)
    if status in (form.status, "skipped"):
        return {}
    keys = date_keys(status)
    later = [key for key in date_keys(FROZEN[-1]) if key not in keys]
    dates: Values = dict.fromkeys([*later, *(() if keys else ("follow_up_on", "followed_up_on"))])
    if keys and status != "interview" and not getattr(form, keys[-1]):
        dates[keys[-1]] = datetime.date.today().isoformat()
    return dates


def _blank_job_form(files: ApplicantFiles, application: Application) -> str:
    try:
        return job_form_text(application, application.task(files))
    except DropdeskError:  # there is no CV, or a fault that the letter reports
        return blank_forms.job_form(application.understood, {})


def _check_unchanged(present: Values, seen: Values, changes: Values) -> None:
    for key in seen.keys() & changes.keys():
        if (present.get(key) or None) not in (seen[key] or None, changes[key] or None):
            what = key.rpartition(".")[2].removesuffix("_on").replace("_", " ")
            message = f"“{what.capitalize()}” has changed since you opened this form, so nothing was saved."
            raise DropdeskError(message, "Open it again to see what it is now.", error_type=ErrorType.CHANGED)


def _edit(stores: Stores, name: str, changes: Values, blank: Callable[[], str]) -> None:
    desk = stores.paths.root
    path, text = within_desk(desk, name), forms.read_text(desk, name)
    if len((text or "").encode()) + len(json.dumps(changes)) > forms.MAX_BYTES / 2:  # TOML's layout needs room too
        raise _refusal("That is more text than the form can hold, so nothing was saved.")
    if text is None:
        write_atomically(path, blank().encode())
    elif text != decode(path.read_bytes()).text:  # its quotation marks are curled
        write_atomically(path, text.encode())
    present = forms.read_values(desk, name)
    differing = {key: value for key, value in changes.items() if "." in key or present.get(key) != value}
    edit_file(path, {key: _laid_out(key, value) for key, value in differing.items()})


def _laid_out(key: str, value: Any) -> Any:
    """A long list gets a line for each entry. Answers are no tables, which would take in the keys below them."""
    if not isinstance(value, list) or key.endswith((".experience", ".education")):
        return value
    entries = tomlkit.array()
    entries.extend(value)
    return entries.multiline(len(entries.as_string()) > 100)


def _refusal(message: str, *hints: str) -> DropdeskError:
    return DropdeskError(message, *hints, error_type=ErrorType.REQUEST)

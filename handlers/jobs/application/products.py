"""A letter with its match report, its Word and PDF files, the index, and the pre-filled forms."""

import datetime
import hashlib
import io
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ....config.errors import DropdeskError
from ....state.files.links import within_desk
from ....state.outputs.publishing import Form
from ....state.stores import Stores
from ...core.products import Product, failing
from ...text.decoding import decode
from ..common.content import Profile
from ..match import report
from . import forms
from .applicant_files import ApplicantFiles, LetterTask
from .applications import LETTERS, Application, applications, folder_keys, job_form_in, letter_folders, listing
from .generating import VERSION, fingerprint_of, generate

MAX_LETTER_BYTES = 200_000
MAX_SIGNATURE_BYTES = 20 * 2**20


def all_products(stores: Stores) -> Iterator[Product]:
    """Lazily, so that each is planned after those before it were built."""
    files, found = ApplicantFiles(stores), applications(stores)
    if files.cvs:
        yield _applicant_product(files)
    for application in found:
        if files.cvs or files.is_pending or application.is_frozen:
            yield letter_product(stores, files, application)
            yield print_product(stores, files, application)
    # A letter that was sent outlives its posting.
    for folder in letter_folders(stores) - {application.folder for application in found}:
        form, error = job_form_in(stores, folder)
        if error or form.status in forms.FROZEN:
            yield from (Product(f"{kind}:{folder}", None, dict, pending=True) for kind in ("letter", "print"))
    if found:
        items = listing(stores, found)
        yield Product("letters", [VERSION, items], lambda: {f"{LETTERS}/index.md": report.index(items).encode()})


def letter_product(stores: Stores, files: ApplicantFiles, application: Application, redate: bool = False) -> Product:
    key, correlation_id = f"letter:{application.folder}", application.id.removeprefix("job_")
    if application.is_frozen or files.is_pending:
        return Product(key, None, dict, pending=True)
    try:
        if application.error:
            raise DropdeskError(application.error)
        task = application.task(files)
    except (DropdeskError, OSError) as error:
        return failing(key, str(error), correlation_id)
    fingerprint = fingerprint_of(stores, task)

    def reread() -> LetterTask:
        return application.task(ApplicantFiles(stores), job_form_in(stores, application.folder)[0])

    def build() -> dict[str, bytes]:
        # A letter that is only written again, because one of its files was deleted, keeps its date.
        former = None if redate else stores.records.fetch(f"letter_{fingerprint}")
        date = task.options.date or (former and former["metadata"].get("date")) or datetime.date.today().isoformat()
        dated = replace(task, options=task.options.model_copy(update={"date": date}))
        letter, doc = generate(stores, dated, fingerprint, reread)
        doc["metadata"] |= {"date": date, "cv": task.cv.label}
        stores.records.put_for_product(key, [doc])
        for name in folder_keys(application.summary, application.understood):
            stores.database.set_meta(name, application.folder)
        match = report.match_report(task.posting, letter.assessment, doc["content"], task.cv.label)
        return {
            application.path("letter.md"): letter.markdown.encode(),
            application.path("match.md"): match.encode(),
            application.path("job.toml"): Form(job_form_text(application, task).encode()),
        }

    return Product(key, [fingerprint, task.cv.label], build, correlation_id=correlation_id)


def print_product(stores: Stores, files: ApplicantFiles, application: Application) -> Product:
    """From letter.md as it lies there, whoever wrote it."""
    key, source = f"print:{application.folder}", application.path("letter.md")
    try:
        markdown = forms.read_head(within_desk(stores.paths.root, source), MAX_LETTER_BYTES)
        name = files.applicant.signature and files.applicant_for(application.task(files).cv).signature
        signature = stores.paths.inbox / "profile" / name if name else None
    except (DropdeskError, OSError):  # the letter's own product reports it
        return Product(key, None, dict, pending=True)
    signed = signature and signature.is_file() and [signature.stat().st_size, signature.stat().st_mtime_ns]

    def build() -> dict[str, bytes]:
        from ..letter.pdf import write_pdf
        from ..letter.sheet import read_sheet
        from ..letter.word import write_word

        if not markdown.strip() or len(markdown) > MAX_LETTER_BYTES:
            raise DropdeskError(f"{source} is empty or far too long for a letter. Delete it to get a new one.")
        sheet = read_sheet(decode(markdown).text)
        picture = signature and _picture(within_desk(stores.paths.root, os.path.relpath(signature, stores.paths.root)))
        printed = write_pdf(sheet, picture)
        return {
            application.path("letter.pdf"): printed.content,
            application.path("letter.docx"): write_word(sheet, picture, printed.size),
        }

    inputs = [VERSION, hashlib.sha256(markdown).hexdigest(), name, signed]
    is_pending = application.is_frozen or bool(application.error)
    return Product(key, inputs, build, is_pending, application.id.removeprefix("job_"))


def job_form_text(application: Application, task: LetterTask) -> str:
    options = task.options
    shown = options.model_dump(include={"language", "tone", "max_words"}) | {
        "date": "",
        "city": options.city or task.profile.city or "",
        "include_enclosures": options.enclosures is not None,
        "profile": task.cv.name,
        "start_date": options.start_date,
        "salary": options.salary,
    }
    return forms.job_form(application.understood, shown)


def _applicant_product(files: ApplicantFiles) -> Product:
    profiles: dict[str, Profile] = {}
    for cv in filter(files.cvs[0].is_same_person, files.cvs):
        profiles.setdefault(cv.language, cv.profile)
    try:
        _ = files.applicant
    except (DropdeskError, OSError) as error:
        return failing("applicant", str(error))
    form = forms.applicant_form(profiles, files.cvs[0].name)
    return Product("applicant", form, lambda: {forms.APPLICANT_FILE: Form(form.encode())}, files.is_pending)


def _picture(path: Path) -> bytes:
    """As a small PNG, whatever it was: a photograph of a signature has megabytes."""
    from PIL import Image, ImageOps

    try:
        with Image.open(
            io.BytesIO(forms.read_head(path, MAX_SIGNATURE_BYTES)), formats=("PNG", "JPEG", "TIFF")
        ) as image:
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        cause = f"The signature {path.name} is not a PNG or JPEG picture in inbox/profile."
        raise DropdeskError(f"{cause} Change it in applicant.toml.") from None
    upright.thumbnail((1200, 300))
    target = io.BytesIO()
    upright.save(target, "PNG")
    return target.getvalue()

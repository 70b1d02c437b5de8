"""A letter with its match report, its Word and PDF files, its follow-up, the index, and the pre-filled forms."""

import datetime
import hashlib
import io
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from ....config.errors import DropdeskError
from ....state.files.links import within_desk
from ....state.outputs.publishing import Form
from ....state.stores import Stores
from ...core.errors import FileFault
from ...core.products import Product, failing
from ...text.decoding import decode
from ..common.content import Profile
from ..match import report
from ..tailoring.sheets import sheets_beside
from . import blank_forms, forms
from .applicant_files import ApplicantFiles, LetterTask
from .applications import Application, applications, job_form_in
from .dates_file import dates_file
from .editable import MAX_LETTER_BYTES, Editable, Kind
from .edits import Draft
from .folders import LETTERS, folder_keys, letter_folders
from .follow_up import follow_up
from .generating import VERSION, fingerprint_of, generate, shown_match
from .index import index
from .listing import listing
from .tracking import Progress, keep_noticed, noticed_dates, progress_of

DATES_FILE = f"{LETTERS}/dates.ics"
MAX_SIGNATURE_BYTES = 20 * 2**20


def all_products(stores: Stores) -> Iterator[Product]:
    """Lazily, so that each is planned after those before it were built."""
    files, found = ApplicantFiles(stores), applications(stores)
    if files.cvs:
        yield _applicant_product(files)
    for application in found:
        # Letters take their time, and one that was sent meanwhile must stay as it is.
        yield from application_products(stores, files, application.reread(stores))
    # A letter that was sent outlives its posting.
    for folder in letter_folders(stores) - {application.folder for application in found}:
        form, error = job_form_in(stores, folder)
        if error or form.status in forms.FROZEN:
            yield from (Product(f"{kind}:{folder}", None, dict, pending=True) for kind in ("letter", "print"))
    if found := applications(stores):
        progress = progress_of(stores, found)
        yield from (_follow_up_product(stores, each, due) for each in found if (due := progress[each.folder]).is_due)
        yield _index_product(stores, found)


def application_products(stores: Stores, files: ApplicantFiles, application: Application) -> Iterator[Product]:
    if files.cvs or files.is_pending or application.is_frozen:
        yield letter_product(stores, files, application)
        yield print_product(stores, files, application)
        return
    # Without a CV there is no letter, but the posting can be corrected and tracked.
    key, form = f"letter:{application.folder}", blank_forms.job_form(application.understood, {})

    def build() -> dict[str, bytes]:
        stores.records.put_for_product(key, [])
        return {application.path("job.toml"): Form(form.encode())}

    yield Product(key, form, build)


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

    def build() -> Callable[[], dict[str, bytes]]:
        # A letter that is only written again, because one of its files was deleted, keeps its date.
        former = None if redate else stores.records.fetch(f"letter_{fingerprint}")
        date = task.options.date or (former and former["metadata"].get("date")) or datetime.date.today().isoformat()
        dated = replace(task, options=task.options.model_copy(update={"date": date}))
        letter, doc = generate(stores, dated, fingerprint, reread)
        doc["metadata"] |= {"date": date, "cv": task.cv.label}
        doc["metadata"] |= shown_match(letter)
        sheets = sheets_beside(letter, task)
        drafts: dict[Kind, Draft] = {
            "letter": Draft.of_letter(letter.markdown, dated),
            "cv": Draft.of_cv(sheets.pop("cv.md"), task.profile),
        }
        match = report.match_report(
            task.posting, letter.assessment, doc["content"], task.cv.label, task.posting_language
        )
        others = {
            application.path("match.md"): match.encode(),
            application.path("job.toml"): Form(job_form_text(application, task).encode()),
            **{application.path(name): text.encode() for name, text in sheets.items()},
        }

        def beside_edits() -> dict[str, bytes]:
            editable: dict[str, bytes] = {}
            for kind, draft in drafts.items():
                editable |= Editable(stores, application, kind).succeed(doc, draft, redate and kind == "letter")
            stores.records.put_for_product(key, [doc])
            _remember_folder(stores, application)
            return editable | others

        return beside_edits

    return Product(key, [fingerprint, task.cv.label], build, correlation_id=correlation_id)


def print_product(stores: Stores, files: ApplicantFiles, application: Application) -> Product:
    """From letter.md and cv.md as they lie there, whoever wrote them."""
    key, source = f"print:{application.folder}", application.path("letter.md")
    try:
        markdown = forms.read_head(within_desk(stores.paths.root, source), MAX_LETTER_BYTES)
        cv_file = within_desk(stores.paths.root, application.path("cv.md"))
        cv = forms.read_head(cv_file, MAX_LETTER_BYTES) if cv_file.exists() else b""
        name = files.applicant.signature and files.applicant_for(application.task(files).cv).signature
        signature = stores.paths.inbox / "profile" / name if name else None
    except (DropdeskError, OSError):  # the letter's own product reports it
        return Product(key, None, dict, pending=True)
    signed = signature and signature.is_file() and [signature.stat().st_size, signature.stat().st_mtime_ns]

    def build() -> dict[str, bytes]:
        from ..letter.pdf import write_pdf
        from ..letter.sheet import read_sheet
        from ..letter.word import write_word
        from ..tailoring.printing import print_cv

        if not markdown.strip() or len(markdown) > MAX_LETTER_BYTES:
            raise DropdeskError(f"{source} is empty or far too long for a letter. Delete it to get a new one.")
        if len(cv) > MAX_LETTER_BYTES:
            raise DropdeskError(f"{application.path('cv.md')} is far too long for a CV. Delete it to get a new one.")
        sheet = read_sheet(_text(source, markdown))
        picture = signature and signature_picture(
            within_desk(stores.paths.root, os.path.relpath(signature, stores.paths.root))
        )
        printed = write_pdf(sheet, picture)
        return {
            **{
                application.path(name): content
                for name, content in print_cv(_text(application.path("cv.md"), cv)).items()
            },
            application.path("letter.pdf"): printed.content,
            application.path("letter.docx"): write_word(sheet, picture, printed.size),
        }

    inputs = [VERSION, *(hashlib.sha256(text).hexdigest() for text in (markdown, cv)), name, signed]
    is_pending = application.is_frozen or bool(application.error)
    return Product(key, inputs, build, is_pending, application.id.removeprefix("job_"))


def _text(name: str, content: bytes) -> str:
    try:
        return decode(content).text
    except FileFault as fault:
        raise DropdeskError(f"{name} {fault.cause}. Delete it to get a new one.") from None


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
    return blank_forms.job_form(application.understood, shown)


def applicant_form_text(files: ApplicantFiles) -> str:
    profiles: dict[str, Profile] = {}
    for cv in filter(files.cvs[0].is_same_person, files.cvs):
        profiles.setdefault(cv.language, cv.profile)
    return blank_forms.applicant_form(profiles, files.cvs[0].name)


def _remember_folder(stores: Stores, application: Application) -> None:
    for name in folder_keys(application.summary, application.understood):
        if stores.database.meta(name) != application.folder:
            stores.database.set_meta(name, application.folder)


def _index_product(stores: Stores, found: list[Application]) -> Product:
    items, noticed = listing(stores, found), noticed_dates(stores, found)

    def build() -> dict[str, bytes]:
        keep_noticed(stores, noticed)
        for each in found:  # also those whose letters are frozen
            _remember_folder(stores, each)
        dates = dates_file(items)
        return {f"{LETTERS}/index.md": index(items).encode()} | ({DATES_FILE: dates} if dates else {})

    return Product("letters", [VERSION, items, noticed, [each.summary.file_id for each in found]], build)


def _follow_up_product(stores: Stores, application: Application, progress: Progress) -> Product:
    key, status = f"letter:{application.folder}:follow-up", application.form.status
    letter = Editable(stores, application).text() or ""
    text = follow_up(application.posting, status, progress.dates, letter, application.language).markdown
    return Product(key, text, lambda: {application.path("follow-up.md"): text.encode()})


def _applicant_product(files: ApplicantFiles) -> Product:
    try:
        _ = files.applicant
    except (DropdeskError, OSError) as error:
        return failing("applicant", str(error))
    form = applicant_form_text(files)
    return Product("applicant", form, lambda: {forms.APPLICANT_FILE: Form(form.encode())}, files.is_pending)


def signature_picture(path: Path) -> bytes:
    """As a small PNG, whatever it was: a photograph of a signature has megabytes."""
    from PIL import Image, ImageOps

    try:
        with Image.open(
            io.BytesIO(forms.read_head(path, MAX_SIGNATURE_BYTES)), formats=("PNG", "JPEG", "TIFF")
        ) as image:
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        cause = f"The signature {path.name} is not a PNG or JPEG picture in inbox/profile."
        raise DropdeskError(f"{cause} Choose another.") from None
    upright.thumbnail((1200, 300))
    target = io.BytesIO()
    upright.save(target, "PNG")
    return target.getvalue()

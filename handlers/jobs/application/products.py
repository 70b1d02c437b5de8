"""A letter with its match report, its Word and PDF files, the index, and the pre-filled forms."""

import datetime
import hashlib
import io
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from ....config.errors import DropdeskError
from ....state.outputs.publishing import Form
from ....state.stores import Stores
from ...core.products import Product
from ...text.decoding import decode
from ..common.content import Profile
from ..match import report
from . import forms
from .applications import LETTERS, Application, applications, job_form_in, letter_folders, listing, short_id
from .generating import VERSION, Order, Papers, generate

MAX_LETTER_BYTES = 200_000
MAX_SIGNATURE_BYTES = 20 * 2**20


def all_products(stores: Stores) -> Iterator[Product]:
    """Lazily, so that each is planned after those before it were built."""
    papers, found = Papers(stores), applications(stores)
    if papers.cvs:
        yield _applicant_product(papers)
    for application in found:
        if papers.cvs or papers.is_pending or application.is_frozen:
            yield letter_product(stores, papers, application)
            yield print_product(stores, papers, application)
    # A letter that was sent outlives its posting.
    for folder in letter_folders(stores) - {application.folder for application in found}:
        form, error = job_form_in(stores, folder)
        if error or form.status in forms.FROZEN:
            yield from (Product(f"{kind}:{folder}", None, dict, pending=True) for kind in ("letter", "print"))
    if found:
        items = listing(stores, found)
        yield Product("letters", [VERSION, items], lambda: {f"{LETTERS}/index.md": report.index(items).encode()})


def letter_product(stores: Stores, papers: Papers, application: Application, redate: bool = False) -> Product:
    key, correlation_id = f"letter:{application.folder}", application.id.removeprefix("job_")
    if application.is_frozen or papers.is_pending:
        return Product(key, None, dict, pending=True)
    try:
        if application.error:
            raise DropdeskError(application.error)
        twin = application.duplicate_of
        notes = [f"This is a duplicate of the job {short_id(twin.id)}. Apply only once."] if twin else []
        order = papers.order(application.id, application.posting, application.language, application.form, notes=notes)
    except (DropdeskError, OSError) as error:
        return Product(key, str(error), _failing(str(error)), correlation_id=correlation_id)
    fingerprint = order.fingerprint(stores)

    def build() -> dict[str, bytes]:
        # A letter that is only written again, because one of its files was deleted, keeps its date.
        former = None if redate else stores.records.fetch(f"letter_{fingerprint}")
        date = order.options.date or (former and former["metadata"].get("date")) or datetime.date.today().isoformat()
        letter, doc = generate(
            stores, replace(order, options=order.options.model_copy(update={"date": date})), fingerprint
        )
        doc["metadata"] |= {"date": date, "cv": order.cv.label}
        stores.records.put_for_product(key, [doc])
        if application.summary.file_id:
            stores.database.set_meta(f"letter_folder.{application.summary.file_id}", application.folder)
        return {
            application.path("letter.md"): letter.markdown.encode(),
            application.path("match.md"): report.match_report(
                order.posting, letter.assessment, doc["content"], order.cv.label
            ).encode(),
            application.path("job.toml"): Form(job_form_text(application, order).encode()),
        }

    return Product(key, [fingerprint, order.cv.label], build, correlation_id=correlation_id)


def print_product(stores: Stores, papers: Papers, application: Application) -> Product:
    """From letter.md as it lies there, whoever wrote it."""
    key, source = f"print:{application.folder}", application.path("letter.md")
    try:
        markdown = _read(stores.paths.root / source, MAX_LETTER_BYTES)
        signature = stores.paths.inbox / "profile" / papers.applicant.signature if papers.applicant.signature else None
    except (DropdeskError, OSError):  # the letter's own product reports it
        return Product(key, None, dict, pending=True)
    signed = signature and signature.is_file() and [signature.stat().st_size, signature.stat().st_mtime_ns]

    def build() -> dict[str, bytes]:
        from ..letter.pdf import write_pdf
        from ..letter.sheet import read_sheet
        from ..letter.word import write_word

        if not markdown.strip() or len(markdown) > MAX_LETTER_BYTES:
            raise DropdeskError(f"{source} is empty or far too long for a letter. Delete it to get a new one.")
        sheet, picture = read_sheet(decode(markdown).text), _picture(signature) if signature else None
        printed = write_pdf(sheet, picture)
        return {
            application.path("letter.pdf"): printed.content,
            application.path("letter.docx"): write_word(sheet, picture, printed.size),
        }

    inputs = [VERSION, hashlib.sha256(markdown).hexdigest(), papers.applicant.signature, signed]
    return Product(
        key, inputs, build, application.is_frozen or bool(application.error), application.id.removeprefix("job_")
    )


def job_form_text(application: Application, order: Order) -> str:
    options = order.options
    shown = options.model_dump(include={"language", "tone", "max_words"}) | {
        "date": "",
        "city": options.city or order.profile.city or "",
        "include_enclosures": options.enclosures is not None,
        "profile": order.cv.name,
        "start_date": options.start_date,
        "salary": options.salary,
    }
    return forms.job_form(application.understood, shown)


def _applicant_product(papers: Papers) -> Product:
    profiles: dict[str, Profile] = {}
    for cv in papers.cvs:
        profiles.setdefault(cv.language, cv.profile)
    inputs = [VERSION, [cv.content_hash for cv in papers.cvs]]
    try:
        _ = papers.applicant
    except (DropdeskError, OSError) as error:
        return Product("applicant", str(error), _failing(str(error)))
    return Product(
        "applicant",
        inputs,
        lambda: {forms.APPLICANT_FILE: Form(forms.applicant_form(profiles).encode())},
        papers.is_pending,
    )


def _failing(message: str) -> Callable[[], NoReturn]:
    def build() -> NoReturn:
        raise DropdeskError(message)

    return build


def _read(path: Path, most: int) -> bytes:
    with path.open("rb") as stream:
        return stream.read(most + 1)


def _picture(path: Path) -> bytes:
    """As a small PNG, whatever it was: a photograph of a signature has megabytes."""
    from PIL import Image, ImageOps

    try:
        with Image.open(io.BytesIO(_read(path, MAX_SIGNATURE_BYTES)), formats=("PNG", "JPEG", "TIFF")) as image:
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        message = (
            f"The signature {path.name} is not a PNG or JPEG picture in inbox/profile. Change it in applicant.toml."
        )
        raise DropdeskError(message) from None
    upright.thumbnail((1200, 300))
    target = io.BytesIO()
    upright.save(target, "PNG")
    return target.getvalue()

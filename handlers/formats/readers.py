"""The table of formats, and what is done with every file around its reader.

The daemon imports this module, so a reader and its libraries are imported only when such a file is read.
"""

import hashlib
import re
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from ...config.child_process import scratch_folder
from ...config.errors import ErrorType
from ..core.errors import FileFault, Unfinished, check_size
from ..core.source import ReadOptions, Source
from ..text.decoding import storable
from ..text.document import Document
from ..text.document_date import assign_date
from ..text.document_title import title_of
from ..text.language import detect_language
from ..text.struck import document_in_force
from .code.languages import CODE_ENDINGS, CODE_NAMES, DATA_ENDINGS
from .common.faults import is_damage, over_limit
from .common.sniffing import sniff
from .legacy import libreoffice
from .mail.stores import MAILDIR_FILE
from .ocr import tesseract


class Format(NamedTuple):
    module: str
    """The module in this package that has `read(source) -> Document`."""
    version: int
    """Raise it when the same bytes would read differently: files of this format are then read again."""
    label: str
    endings: str
    has_attachments: bool = False
    """If so, its `read` is also given the function that reads them."""


FORMATS = {
    "text": Format("markup.plain", 2, "text", ".txt .text .adoc .tex .srt .vtt"),
    "markdown": Format("markup.markdown", 2, "Markdown", ".md .markdown .mdown .mkd .mdx .qmd .rmd"),
    "rst": Format("markup.rst", 2, "reStructuredText", ".rst"),
    "org": Format("markup.org", 2, "an Org file", ".org"),
    "word": Format("office.word", 2, "a Word document", ".docx .docm .dotx"),
    "doc": Format("legacy.reader", 1, "a Word document", ".doc .dot"),
    "rtf": Format("office.rtf", 2, "Rich Text", ".rtf"),
    "odt": Format("office.odt", 2, "an OpenDocument text", ".odt .ott"),
    "excel": Format("office.excel", 2, "an Excel workbook", ".xlsx .xlsm .xltx"),
    "xls": Format("office.xls", 2, "an Excel workbook", ".xls"),
    "excel_xml": Format("office.excel_xml", 2, "an Excel workbook", ""),
    "ods": Format("office.ods", 2, "an OpenDocument spreadsheet", ".ods"),
    "csv": Format("office.csv_file", 3, "a table", ".csv .tsv .tab"),
    "powerpoint": Format("office.powerpoint", 2, "a PowerPoint presentation", ".pptx .pptm .ppsx"),
    "ppt": Format("legacy.reader", 1, "a PowerPoint presentation", ".ppt .pps"),
    "odp": Format("office.odp", 2, "an OpenDocument presentation", ".odp"),
    "epub": Format("markup.epub", 3, "an EPUB book", ".epub"),
    "html": Format("markup.html", 2, "a web page", ".html .htm .xhtml"),
    "email": Format("mail.reader", 2, "an e-mail", ".eml .emlx .mht .mhtml", has_attachments=True),
    "mailbox": Format("mail.mailbox", 1, "a mailbox", ".mbox .mbx", has_attachments=True),
    "outlook": Format("office.outlook", 1, "an Outlook message", ".msg", has_attachments=True),
    "recipe": Format("markup.recipe", 2, "a recipe", ".recipe.yaml .recipe.yml .recipe.json"),
    "pdf": Format("pdf.reader", 3, "PDF", ".pdf"),
    "image": Format("ocr.image", 2, "an image", ".png .jpg .jpeg .tif .tiff .webp .heic .heif .avif"),
    "notebook": Format("code.notebook", 1, "a Jupyter notebook", ".ipynb"),
    "code": Format("code.reader", 1, "source code", CODE_ENDINGS),
    "data": Format("code.reader", 1, "a data file", DATA_ENDINGS),
    "log": Format("code.reader", 1, "a log", ".log"),
    "archive": Format("archive.reader", 1, "a zip archive", ".zip", has_attachments=True),
}
_BY_ENDING = {ending: name for name, known in FORMATS.items() for ending in known.endings.split()}
_TEXT_NAMES = {"readme", "changelog", "changes", "history", "news", "notes", "todo", "license", "licence", "copying"}
_TEXT_NAMES |= {"authors", "contributing", "notice", "install", "faq", "liesmich"}
# A format's documents have its name as their type, apart from these.
_SHARED_TYPES = {"rst": "text", "org": "text", "rtf": "word", "xls": "excel", "ods": "excel", "odp": "powerpoint"}
_SHARED_TYPES |= {"doc": "word", "ppt": "powerpoint", "mailbox": "email", "outlook": "email"}


def is_supported(name: str) -> bool:
    """Whether a file's name says that it is a document."""
    return _named(name) is not None


def named_type(name: str) -> str | None:
    """The `source_type` that a file's name promises. It is all that is known of one that could not be read."""
    named = _named(name)
    return named and _SHARED_TYPES.get(named, named)


def code_type(name: str) -> str | None:
    """`code`, `data` or `log`, if a file's name promises one. Most such files are kept for programs."""
    named = _named(name)
    return named if named in ("code", "data", "log") else None


def factors(options: ReadOptions) -> dict[str, str]:
    """The current value of all that a `Document` or `FileFault` can name in `depends_on`."""
    passwords = sorted(password.get_secret_value() for password in options.reading.passwords)
    # The stamp is stored, so the hash is a slow one.
    digest = hashlib.pbkdf2_hmac("sha256", ascii(passwords).encode(), b"dropdesk", 100_000) if passwords else b""
    return {
        **{f"reader.{name}": str(known.version) for name, known in FORMATS.items()},
        **{f"limits.{key}": str(float(value)) for key, value in options.limits.model_dump().items()},
        "formats": " ".join(sorted([*FORMATS, *_BY_ENDING])),
        "pdf_engine": options.reading.pdf_engine,
        "passwords": digest[:8].hex(),
        "libreoffice": libreoffice.stamp(),
        "ocr": tesseract.stamp(options),
    }


def read_whole(path: Path, options: ReadOptions) -> Document:
    """Read a file in one go, however many steps it takes."""
    source = Source(path, options)
    while True:
        try:
            return read_file(source)
        except Unfinished as step:
            source = replace(source, carried=step.carried)


def read_file(source: Source) -> Document:
    """Read a file of any format. Raises `FileFault`, `Unfinished`, or what the system does (OSError, MemoryError)."""
    name = _named(str(source.path))
    size = source.path.stat().st_size
    try:
        name = sniff(source.path, name)
        if name not in FORMATS:
            advice = "Save it as PDF, an Office file, a picture, Markdown or plain text, or remove it."
            raise FileFault(ErrorType.UNSUPPORTED, "is of a kind that dropdesk does not read", advice)
        if size == 0:
            raise FileFault(ErrorType.NO_TEXT, "is empty", "Save it again with its content, or remove it.")
        check_size(size, source.options.limits.file_mb)
        read = import_module(f".{FORMATS[name].module}", __package__).read
        document = read(source, _read_embedded) if FORMATS[name].has_attachments else read(source)
        document.depends_on.add(f"reader.{name}")
        _complete(document, source)
    except FileFault as fault:
        fault.depends_on |= _own_factors(name, fault.error_type)
        raise
    except Exception as error:
        if isinstance(error, Unfinished) and error.interim:
            _complete(error.interim, source)
        if isinstance(error, Unfinished | ImportError) or not is_damage(error):
            raise
        # The error's own message may quote the document, so it is not passed on.
        label = FORMATS[name].label if name in FORMATS else "a document"
        cause = f"is damaged or incomplete, and cannot be read as {label}"
        advice = "Check that it opens in its own program, and save or copy it again."
        raise FileFault(ErrorType.PARSE_ERROR, cause, advice, _own_factors(name, ErrorType.PARSE_ERROR)) from None
    return document


def _read_embedded(name: str, data: bytes, is_text: bool, outer: Source) -> Document:
    """Read an attachment or a member of an archive like a file of its own."""
    if outer.depth >= (limit := outer.options.limits.nesting):
        raise over_limit("nesting", f"lies more than the limit of {limit} files deep", "Save it by itself")
    # The sender chose the name, so only harmless characters of it reach the file system.
    name = re.sub(r"[^A-Za-z0-9. -]", "_", name)[-100:].lstrip(". ") or "attachment"
    if is_text and not is_supported(name):  # An invitation, a contact, a log.
        name += ".txt"
    with scratch_folder() as folder:
        (path := Path(folder, name)).write_bytes(data)
        return read_file(replace(outer, path=path, depth=outer.depth + 1, wants_interim=False))


def _named(name: str) -> str | None:
    if MAILDIR_FILE.search(name):
        return "email"
    name = name.rpartition("/")[2].lower()
    stem, dot, ending = name.rpartition(".")
    if not dot:
        return "text" if name in _TEXT_NAMES else "code" if name in CODE_NAMES else None
    _, dot, inner = stem.rpartition(".")
    return _BY_ENDING.get(f"{dot}{inner}.{ending}") or _BY_ENDING.get(f".{ending}")


def _own_factors(name: str | None, error_type: ErrorType) -> set[str]:
    own = {f"reader.{name}"} if name in FORMATS else set()
    return own | {"formats"} if error_type == ErrorType.UNSUPPORTED or not own else own


def _complete(document: Document, source: Source) -> None:
    document.text = storable(document.text)
    if not any(document.of(block).strip() for block in document.blocks):
        advice = "If its content is in pictures, save it as PDF so that they are read by OCR. Otherwise remove it."
        raise FileFault(ErrorType.NO_TEXT, "holds no text", advice, document.depends_on)
    in_force = document_in_force(document.body())
    document.title = title_of(in_force)
    document.language = document.language or detect_language(document.text, source.options.language)
    if document.source_type == "archive":  # whose first lines are only those of its first member
        in_force = in_force.model_copy(update={"blocks": []})
    assign_date(document, in_force, source.path)

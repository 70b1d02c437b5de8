"""What a file is, by its content. Names lie: exports called .xls are often HTML, and downloads lose their endings."""

import re
import zipfile
from pathlib import Path

from ....config.errors import ErrorType
from ...core.errors import FileFault
from ...text.decoding import peek
from .faults import is_damage, locked

_SIGNATURES = {
    b"\x89PNG\r\n\x1a\n": "image",
    b"\xff\xd8\xff": "image",
    b"II*\x00": "image",
    b"MM\x00*": "image",
    b"{\\rtf": "rtf",
}
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s*%PDF-\d")
# WebP, and the brands of HEIF and AVIF. Films have the same box with other brands.
_PHOTO = re.compile(rb"(?s)RIFF....WEBPVP8|\0\0..ftyp(?:hei[cxms]|hev[cx]|mif1|msf1|avi[fs])")
_OPEN_DOCUMENT = {b"text": "odt", b"spreadsheet": "ods", b"presentation": "odp"}
_OFFICE_FOLDERS = {"word/": "word", "xl/": "excel", "ppt/": "powerpoint"}
_HTML = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*<(?:!doctype\s+html|html|head|body)\b", re.IGNORECASE)
_HTML_FRAGMENT = re.compile(r"\s*<(?:table|div|meta|style|p|h[1-6])\b", re.IGNORECASE)
_MAIL_FIELD = re.compile(r"^(from|date|subject|mime-version|message-id|received):", re.IGNORECASE | re.MULTILINE)
_MAIL_START = re.compile(r"[\w-]+: |From \S+ ")
# The line before each mail of an mbox, with a header's first field after it. Thunderbird may write only "From ".
MBOX_SEPARATOR = re.compile(
    rb"From (?P<envelope>\S[^\n]{0,300}\d:\d\d[^\n]{0,60}|\S{1,200}@[^\n]{1,99}|-? ?)" rb"\r?\n(?=[!-9;-~]{1,80}:)"
)
_GRAPHVIZ = re.compile(rb"(?m)^\s*(?:strict )?(?:di)?graph\b")
_ENDING = re.compile(r"\.\d?[A-Za-z]\w{0,9}")  # Not the ".2" of "Notes v1.2".
_WORKBOOKS = ("excel", "xls", "ods")
_BINARY = (*_WORKBOOKS, "word", "doc", "powerpoint", "ppt", "odt", "odp", "epub", "pdf", "image", "archive")


def sniff(path: Path, named: str | None) -> str | None:
    """The format to read a file as, given the one that its name suggests. None if there is none."""
    with path.open("rb") as file:
        head = file.read(4096)
    if _PDF.match(head) or (named == "pdf" and b"%PDF-" in head):
        return "pdf"
    for signature, name in _SIGNATURES.items():
        if head.startswith(signature):
            return name
    if _PHOTO.match(head):
        return "image"
    if head.startswith(b"PK\x03\x04"):
        return _zipped(path, named)
    if head.startswith(_COMPOUND_FILE):
        return _compound(path)
    if MBOX_SEPARATOR.match(re.sub(rb"\r\n?", b"\n", head.removeprefix(b"\xef\xbb\xbf").lstrip())) and named in (
        None,
        "mailbox",
        "email",
        "text",
    ):
        return "mailbox"
    if named in ("mailbox", "outlook"):  # Other programs use these names for single mails and for plain text.
        return "email" if _MAIL_FIELD.search(peek(head)) else "text"
    if named == "doc" and path.suffix.lower() == ".dot" and _GRAPHVIZ.search(head):
        return "code"
    return _textual(peek(head), named, has_ending=bool(_ENDING.fullmatch(path.suffix)))


def _textual(head: str, named: str | None, has_ending: bool) -> str | None:
    if named in ("markdown", "html", "email", "recipe", "rst", "org", "pdf", "image", "notebook", "log"):
        return named
    if named in ("code", "data"):  # A page that was saved from the web may keep its .php.
        if "<Workbook" in head and "urn:schemas-microsoft-com:office:spreadsheet" in head and head.startswith("<?xml"):
            return "excel_xml"
        return "html" if _HTML.match(head) and "<?php" not in head else named
    if (named in _BINARY or not named) and len(re.findall("[\x00-\x08\x0e-\x19]", head)) > len(head) / 50:
        return named
    if _HTML.match(head) or (named in _WORKBOOKS and _HTML_FRAGMENT.match(head)):
        return "html"
    if _MAIL_START.match(head):
        fields = {field.lower() for field in _MAIL_FIELD.findall(re.split(r"\r?\n\r?\n", head)[0])}
        if fields & {"mime-version", "message-id", "received"} and (len(fields) > 1 or named in _BINARY):
            return "email"
    if named == "doc" and not head.lstrip().startswith("<"):  # The ending is older than Word.
        return "text"
    if named in _WORKBOOKS:
        if "urn:schemas-microsoft-com:office:spreadsheet" in head:
            return "excel_xml"
        if re.search("[\t;,].*[\r\n].*[\t;,]", head[:1000]) and not head.lstrip().startswith("<"):
            return "csv"
    return named or (None if has_ending else "text")


def _zipped(path: Path, named: str | None) -> str | None:
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
            declared = b""
            if "mimetype" in names:
                with archive.open("mimetype") as member:
                    declared = member.read(100).strip()
    except (zipfile.BadZipFile, ValueError, RuntimeError, EOFError):
        return named if named in _BINARY else None
    if declared == b"application/epub+zip" or "META-INF/container.xml" in names:
        return "epub"
    if declared.startswith(b"application/vnd.oasis.opendocument."):
        return _OPEN_DOCUMENT.get(declared.rpartition(b".")[2].partition(b"-")[0])
    # Someone's archive may have a folder called Word.
    is_package = named != "archive" or "[Content_Types].xml" in names
    for folder, name in _OFFICE_FOLDERS.items():
        if is_package and any(member.lower().replace("\\", "/").startswith(folder) for member in names):
            return name
    return named if named in _BINARY else None


def _compound(path: Path) -> str | None:
    import olefile

    try:
        with olefile.OleFileIO(str(path)) as container:
            streams = {entry[0].lower() for entry in container.listdir()}
    except OSError as error:
        if not is_damage(error):
            raise
        raise FileFault(ErrorType.PARSE_ERROR, "is a damaged Office file", "Open it and save it again.") from None
    if "encryptedpackage" in streams:
        raise locked()
    if streams & {"workbook", "book"}:
        return "xls"
    if "worddocument" in streams:
        return "doc"
    if "powerpoint document" in streams:
        return "ppt"
    if "__properties_version1.0" in streams:
        return "outlook"
    return None

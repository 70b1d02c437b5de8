"""The names by which a link finds its decision. They are hashes, and each holds only within a scope."""

import posixpath
import re
import unicodedata

from ....state.decisions.keys import digest
from ....state.decisions.links import Link
from ....state.files.file_table import File
from .findings import Reference
from .outline import words_of
from .references import number_in_name, without_number

_ENDING = re.compile(r"\.(?:md|markdown|mdx|rst|adoc|txt|org|html?|docx?|odt|rtf|pdf|eml)$")
# A series of records goes on in such folders.
_SHELF = re.compile(
    r"(?:(?:^|/)_?(?:archived?|archiv|old|alt|super[sc]eded|deprecated|obsolete|rejected|accepted|approved|active"
    r"|proposed|drafts?|implemented|(?:19|20)\d\d))+$"
)


def names_of(file: File, number: str, title: str, is_record: bool, is_alone: bool) -> set[bytes]:
    """A file's name stands for a decision only if it holds no other."""
    path = _folded(file.path)
    stem, series = _stem_and_series(path)
    names: set[bytes] = set()
    if is_alone:
        names |= {digest("path", file.root_id, path), digest("page", file.root_id, _page(path))}
        names |= {digest("stem", file.root_id, series, stem), digest("stem", file.project, stem)}
    numbers = {number, number_in_name(stem) if is_alone and is_record else ""}
    for each in filter(None, numbers):
        names |= {digest("number", file.root_id, series, each), digest("number", file.project, each)}
    if is_record and (words := words_of(without_number(title))):
        names |= {digest("title", file.root_id, series, words), digest("title", file.project, words)}
    return names


def link_from(file: File, is_record: bool, to_successor: bool, reference: Reference) -> Link:
    label, target, number = reference
    path, target = _folded(file.path), _folded(target).replace("\\", "/")
    _, series = _stem_and_series(path)
    names: list[bytes] = []
    if target:
        whole = posixpath.normpath(posixpath.join(posixpath.dirname(path), target)).lstrip("/")
        stem, target_series = _stem_and_series(whole)
        names += [digest("path", file.root_id, whole), digest("page", file.root_id, _page(whole))]
        if not target.startswith("/") and "://" not in target:
            series = target_series
        names += [digest("stem", file.root_id, series, stem), digest("stem", file.project, stem)]
    words = words_of(without_number(label))
    names += [digest("number", file.root_id, series, number)] if number else []
    names += [digest("title", file.root_id, series, words)] if words else []
    # A record's "ADR 5" is of its own series, even while that one is missing. A meeting's may be anywhere.
    names += [digest("number", file.project, number)] if number and not is_record else []
    names += [digest("title", file.project, words)] if words and not (number and is_record) else []
    return Link(to_successor, digest(to_successor, *reference), names)


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", path).lower()


def _page(path: str) -> str:
    """As a site generator would publish it, since links are often written for the site."""
    return re.sub(r"/(?:readme|index)$", "", _ENDING.sub("", path))


def _stem_and_series(path: str) -> tuple[str, str]:
    folder, stem = posixpath.split(_page(path))
    return stem, _SHELF.sub("", folder)

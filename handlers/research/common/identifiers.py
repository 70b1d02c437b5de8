"""DOIs, arXiv ids, titles, names and pages in the forms by which records are compared."""

import re
import unicodedata
from urllib.parse import quote, unquote

DOI = re.compile(r"\b10\.\d{4,9}(?:\.\d+)*/[^\s\"]+")
_ARXIV = re.compile(r"(?i)arxiv(?:\.org/(?:abs|pdf)/|[:.] ?)(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})")
_PREPRINT_DOI = re.compile(
    r"10\.(?:48550/|1101/(?:\d{4}\.\d\d\.\d\d\.)?\d{6,8}(?:v\d+)?$|64898/|21203/rs|20944/preprints|2139/ssrn"
    r"|3123[45]/|31219/|26434/|36227/|22541/|2196/preprints)"
)
_PAGE_RANGE = re.compile(r"([A-Za-z]{0,2})(\d{1,6})\s*(?:--?|[–—‐‑−])\s*[A-Za-z]{0,2}(\d{1,6})")
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i", "&": "and"})
_INITIALS = re.compile(r"(?:[A-ZÀ-Þ]\.?-?){1,4}")
_HONORIFICS = re.compile(
    r"(?:^|(?<=, ))(?:(?:(?:Univ|Jun|Ass(?:oc|t|ist)?|Priv|apl)\.[ -]?|PD )?"
    r"(?:Prof(?:essor)?|Dra?|Doz|Dipl|Mrs?|Ms|Sir)"
    r"(?:\.-[A-Z]\w+)?(?:\. ?| )(?:(?:med|phil|rer|nat|pol|habil|[ji]ur|techn|sc|em|h|c|Ing)\. ?)*)+(?=\w)"
    r"|,? (?:Ph\.? ?D|D\.?Phil|[MB]\.?Sc)\.?(?=,|$)"
)


def bare_doi(text: str | None) -> str | None:
    """The first DOI in a field, a link or a line, in lower case as DOIs ignore case."""
    if not text or not (found := DOI.search(unquote(text) if "%" in text else text)):
        return None
    doi = found[0]
    while doi[-1] in ".,;:'”" or any(doi[-1] == b and doi.count(b) > doi.count(a) for a, b in ("()", "[]", "<>", "{}")):
        doi = doi[:-1]
    return None if doi.endswith("/") else doi.lower()


def doi_link(doi: str) -> str:
    return f"https://doi.org/{quote(doi)}"


def is_preprint_doi(doi: str | None) -> bool:
    return bool(doi and _PREPRINT_DOI.match(doi))


def arxiv_id(text: str | None) -> str | None:
    """Without its version, from a link, a DOI or a stamp."""
    return found[1] if text and (found := _ARXIV.search(text)) else None


def folded(text: str) -> str:
    """Letters and digits alone, without case or accents."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text)
    return re.sub(r"[\W_]+", "", text.casefold().translate(_LETTERS))


def family_name(author: str) -> str:
    """The last word of the family name, folded, from "Berg, A. van den", "Anna van den Berg" or "van den Berg A"."""
    words = author.partition(",")[0].split()
    while "," not in author and len(words) > 1 and (_INITIALS.fullmatch(words[-1]) or words[-1] in ("Jr", "Jr.")):
        words.pop()
    return folded(words[-1]) if words else ""


def without_honorifics(name: str) -> str:
    return _HONORIFICS.sub("", name)


def page_range(pages: str | None) -> list[str]:
    """Each page of a record's range: "2270-82" has 13, and "S10-S12" has S10, S11 and S12."""
    if not (found := _PAGE_RANGE.fullmatch((pages or "").strip())):
        return []
    prefix, first, last = found.groups()
    last = first[: max(len(first) - len(last), 0)] + last
    return [f"{prefix}{number}" for number in range(int(first), min(int(last), int(first) + 5000) + 1)]

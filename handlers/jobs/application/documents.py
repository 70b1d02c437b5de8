"""Postings, profiles, enclosures and letters as the storage contract's StoredDocuments."""

import hashlib
import mimetypes
import re
from functools import partial
from typing import Any

from ....state.stores import Stores
from ...text.language import detect_language
from ..common.content import Posting
from ..common.similarity import labeller_for
from ..cv.parser import ProfileFile, finish
from ..posting import parser

Doc = dict[str, Any]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()


def source_of(name: str, sha256: str) -> Doc:
    return {"kind": "file", "hash": f"sha256:{sha256}", "mime": mimetypes.guess_type(name)[0] or "text/plain"}


def posting_documents(stores: Stores, draft: parser.Draft, sha256: str, source: Doc) -> list[Doc]:
    """One for each vacancy. The first is named by the file's hash. Raises `FileFault` if it is no posting."""
    docs: list[Doc] = []
    for number, (posting, language) in enumerate(parser.postings_of(draft, partial(labeller_for, stores)), 1):
        metadata = job_metadata(posting, language) | {"extraction_quality": posting.quality}
        name, part = (digest(f"{sha256}#{number}"), {"part": number}) if docs else (sha256, {})
        docs.append(document(f"job_{name}", "job_posting", source | part, posting.model_dump(), metadata))
    return docs


def profile_document(stores: Stores, parsed: ProfileFile, sha256: str, source: Doc) -> Doc:
    profile = finish(parsed, labeller_for(stores, parsed.language)).profile
    metadata = {"language": parsed.language, "extraction_quality": profile.quality}
    return document(profile_id(profile.email, sha256), "applicant_profile", source, profile.model_dump(), metadata)


def enclosure_document(parsed: ProfileFile, sha256: str, source: Doc) -> Doc:
    return document(f"artifact_{sha256}", "artifact", source, {"title": parsed.title}, {"kind": "enclosure"})


def profile_id(email: Any, otherwise: str) -> str:
    return f"profile_{digest(email.strip().lower()) if email and isinstance(email, str) else otherwise}"


def job_metadata(posting: Posting, language: str) -> Doc:
    known = {"language": language, "company": posting.company, "role": posting.title}
    return {key: value for key, value in known.items() if value}


def document(id: str, type: str, source: Doc, content: Doc, metadata: Doc) -> Doc:
    return {"id": id, "type": type, "source": source, "content": content, "metadata": metadata}


def language_of(stated: Any, text: str, fallback: str) -> str:
    """What a document's metadata states, if that is a language's code."""
    is_code = isinstance(stated, str) and re.fullmatch(r"[A-Za-z]{2}(?:[-_]\w+)?", stated)
    return stated[:2].lower() if is_code else detect_language(text, fallback)

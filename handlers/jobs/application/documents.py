"""Postings, profiles and enclosures as the storage contract's StoredDocuments."""

import hashlib
import mimetypes
from functools import partial
from typing import Any

from ....state.stores import Stores
from ..common.content import Posting
from ..common.similarity import similarities
from ..cv.parser import Paper
from ..posting import parser
from ..posting.classifier import judge_by

Doc = dict[str, Any]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()


def source_of(name: str, sha256: str) -> Doc:
    return {"kind": "file", "hash": f"sha256:{sha256}", "mime": mimetypes.guess_type(name)[0] or "text/plain"}


def finish_posting(stores: Stores, draft: parser.Draft) -> Posting:
    return parser.finish(draft, judge_by(partial(similarities, stores, english=draft.language == "en"), draft.language))


def posting_document(posting: Posting, language: str, sha256: str, source: Doc) -> Doc:
    known = {"language": language, "company": posting.company, "role": posting.title}
    return {
        "id": f"job_{sha256}",
        "type": "job_posting",
        "source": source,
        "content": posting.model_dump(),
        "metadata": {key: value for key, value in known.items() if value} | {"extraction_quality": posting.quality},
    }


def profile_document(paper: Paper, sha256: str, source: Doc) -> Doc:
    email = paper.profile.email
    return {
        "id": f"profile_{digest(email.strip().lower()) if email else sha256}",
        "type": "applicant_profile",
        "source": source,
        "content": paper.profile.model_dump(),
        "metadata": {"language": paper.language, "extraction_quality": paper.profile.quality},
    }


def enclosure_document(paper: Paper, sha256: str, source: Doc) -> Doc:
    return {
        "id": f"artifact_{sha256}",
        "type": "artifact",
        "source": source,
        "content": {"title": paper.title},
        "metadata": {"kind": "enclosure"},
    }

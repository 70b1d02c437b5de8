"""Write a letter with what a desk has: its CVs, applicant.toml, settings, templates, models and endpoint."""

import json
import os
import re
from dataclasses import dataclass
from functools import partial
from typing import Any

from ....config.errors import DropdeskError
from ....state.outputs.publishing import Outputs
from ....state.stores import Stores
from ...llm.endpoint import completer
from ...text.language import detect_language
from ..common.content import Posting, Profile
from ..common.similarity import similarities
from ..cv.parser import text_from_fields
from ..letter.inputs import Options
from ..letter.templating import Layout, find_layout
from ..letter.writing import Letter, write_letter
from ..vocabulary.names import are_one_person
from .documents import Doc, digest
from .forms import APPLICANT_FILE, Applicant, JobForm, read_form

VERSION = "3"
"""Raise it when the same inputs would give another letter or match."""


@dataclass(frozen=True)
class Cv:
    id: str
    name: str
    """Its file's name, or its id."""
    language: str
    profile: Profile
    content_hash: str
    defaults: Doc
    """What its metadata asks of letters."""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.profile.name})" if self.profile.name else self.name

    @classmethod
    def of(cls, doc: Doc, fallback: str) -> "Cv":
        profile, metadata, source = Profile.lenient(doc["content"]), doc.get("metadata") or {}, doc.get("source") or {}
        name = os.path.basename(source.get("ref") or "") if source.get("kind") == "file" else ""
        language = language_code(metadata.get("language")) or detect_language(
            profile.raw_text or text_from_fields(profile), fallback
        )
        defaults = {
            key: metadata[key] for key, kind in (("tone", str), ("max_words", int)) if type(metadata.get(key)) is kind
        }
        return cls(
            doc["id"],
            name or doc["id"],
            language,
            profile,
            digest(json.dumps(doc["content"], sort_keys=True)),
            defaults,
        )


@dataclass(frozen=True)
class Order:
    """All that decides a letter."""

    job_id: str
    posting: Posting
    posting_language: str
    cv: Cv
    profile: Profile
    """With the user's corrections."""
    options: Options
    layout: Layout
    notes: list[str]

    def fingerprint(self, stores: Stores) -> str:
        endpoint = stores.settings.endpoint
        contents = (each.model_dump_json() for each in (self.posting, self.profile, self.options))
        named = (self.job_id, self.cv.id, self.cv.language, self.posting_language, endpoint.url, endpoint.model)
        return digest(json.dumps([VERSION, *named, *contents, self.layout.source, self.notes]))


class Papers:
    """What the desk holds on the applicant, read once for any number of letters."""

    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        records = stores.records
        files = stores.files.where("handler = 'profile' ORDER BY mtime_ns DESC")
        self.is_pending = any(file.state in ("new", "queued", "processing") for file in files)
        upserted = [each for each in records.summaries("applicant_profile") if each.file_id is None]
        docs = [
            doc
            for each in sorted(upserted, key=lambda each: each.updated_at, reverse=True)
            if (doc := records.fetch(each.id))
        ]
        # Each file's own version, since one person's German and English CVs share an id.
        dropped = [doc for file in files for doc in records.of_file(file.id)]
        # The profile that came last is first. Its own CVs share its `created_at`, so they stay newest first.
        docs += sorted(dropped, key=lambda doc: doc["created_at"], reverse=True)
        self.cvs = [Cv.of(doc, stores.settings.language) for doc in docs if doc["type"] == "applicant_profile"]
        names = (
            f"{os.path.basename(doc['source']['ref'])} {doc['content'].get('title')}"
            for doc in docs
            if doc["type"] == "artifact"
        )
        self.enclosures = sorted(
            {
                "reference" if re.search(r"(?i)zeugnis|referen|recommend|empfehl", name) else "certificate"
                for name in names
            }
        )
        self._layouts: dict[tuple[str, str], Layout] = {}
        self._applicant: Applicant | None = None

    @property
    def applicant(self) -> Applicant:
        if not self._applicant:
            desk = self._stores.paths.root
            is_untouched = Outputs(self._stores.database, desk).is_ours(APPLICANT_FILE)
            self._applicant = Applicant() if is_untouched else read_form(desk, APPLICANT_FILE, Applicant)
        return self._applicant

    def choose(self, language: str, wanted: str) -> Cv:
        names = [(cv.name.casefold(), cv.id, (cv.profile.email or "").casefold()) for cv in self.cvs]
        named = [cv for cv, known in zip(self.cvs, names, strict=True) if not wanted or wanted.casefold() in known]
        if not named:
            there = ", ".join(cv.name for cv in self.cvs)
            raise DropdeskError(
                f"`profile` names {wanted}, but the CVs are: {there}. Change it in job.toml or dropdesk.toml."
            )
        return next((cv for cv in named if cv.language == language), named[0])

    def order(
        self,
        job_id: str,
        posting: Posting,
        posting_language: str,
        form: JobForm,
        cv: Cv | None = None,
        tone: str | None = None,
        notes: list[str] | None = None,
    ) -> Order:
        settings, applicant = self._stores.settings, self.applicant
        chosen = settings.jobs
        language = form.language or chosen.language or (posting_language if posting_language in ("de", "en") else "en")
        wanted = form.profile or chosen.profile
        is_guess = not (cv or wanted)
        cv = cv or self.choose(language, wanted)
        notes = [*(self._doubts(cv) if is_guess else []), *(notes or [])]
        tone = str(tone or form.tone or cv.defaults.get("tone") or chosen.tone)
        encloses = chosen.include_enclosures if form.include_enclosures is None else form.include_enclosures
        options = Options(
            language=language,
            tone=tone,
            max_words=form.max_words or cv.defaults.get("max_words") or chosen.max_words,
            date=form.date or None,
            city=form.city or applicant.city or None,
            enclosures=self.enclosures if encloses else None,
            start_date=form.start_date or applicant.start_date,
            salary=form.salary or (applicant.salary if posting.asks_salary else ""),
            general_sentences=applicant.sentences,
            sentences=form.sentences,
        )
        if (language, tone) not in self._layouts:
            self._layouts[language, tone] = find_layout(self._stores.paths.root, language, tone)
        profile = applicant.correct(cv.profile, cv.language)
        return Order(job_id, posting, posting_language, cv, profile, options, self._layouts[language, tone], notes)

    def _doubts(self, used: Cv) -> list[str]:
        def is_same(cv: Cv) -> bool:
            name, other = used.profile.name, cv.profile.name
            return are_one_person(name, other) if name and other else cv.id == used.id

        if not (others := [cv.label for cv in self.cvs if not is_same(cv)]):
            return []
        return [
            f"This letter is written from {used.label}, but there is a CV that seems to be someone else's: "
            f"{', '.join(others[:3])}. Remove what is not yours from inbox/profile, or name your CV as "
            "`jobs.profile` in dropdesk.toml."
        ]


def language_code(stated: Any) -> str | None:
    return stated[:2].lower() if isinstance(stated, str) and re.fullmatch(r"[A-Za-z]{2}(?:[-_]\w+)?", stated) else None


def language_of(posting: Posting, stated: Any, fallback: str) -> str:
    text = posting.raw_text or " ".join([posting.title or "", *posting.requirements, *posting.responsibilities])
    return language_code(stated) or detect_language(text, fallback)


def generate(stores: Stores, order: Order, letter_id: str) -> tuple[Letter, Doc]:
    from ..letter.pdf import unprintable

    english = order.posting_language == order.cv.language == "en"
    letter = write_letter(
        order.posting,
        order.posting_language,
        order.profile,
        order.cv.language,
        order.options,
        order.layout,
        partial(similarities, stores, english=english),
        completer(stores.settings.endpoint),
    )
    ids = {"job_posting_id": order.job_id, "profile_id": order.cv.id}
    flags = letter.content["red_flags"]
    flags[:0] = order.notes
    if lacking := unprintable(letter.markdown):
        flags.append(
            f"The PDF's font lacks these characters, so export the Word file instead: {' '.join(lacking[:20])}"
        )
    known = {"language": order.options.language, "company": order.posting.company, "role": order.posting.title}
    return letter, {
        "id": f"letter_{letter_id}",
        "type": "cover_letter",
        "source": {
            "kind": "tool",
            "ref": "_cover_letter_generator",
            "hash": f"sha256:{letter_id}",
            "mime": "application/json",
        },
        "content": letter.content | ids,
        "metadata": {key: value for key, value in known.items() if value} | ids | {"fit": letter.assessment.fit},
    }

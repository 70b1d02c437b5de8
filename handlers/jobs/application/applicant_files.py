"""The applicant's CVs, enclosures and applicant.toml: which CV a letter is written from, and with which options."""

import os
import re
from dataclasses import dataclass
from functools import cached_property

from ....config.errors import DropdeskError
from ....state.stores import Stores
from ..common.content import Posting, Profile
from ..common.wording import Wording, wording_for
from ..letter.inputs import LetterInputs, Options, TemplateSource
from ..letter.templating import find_template
from ..vocabulary.names import are_one_person
from .documents import Doc, language_of
from .forms import APPLICANT_FILE, Applicant, Filled, JobForm, read_form

EXAMPLE_PERSON = ("Alex Example", "alex@example.org")
"""Of examples/jobs/cv.md."""


@dataclass(frozen=True)
class Cv:
    id: str
    name: str
    """Its file's name, or its id."""
    language: str
    profile: Profile
    defaults: Doc
    """What its metadata asks of letters."""
    path: str | None = None

    @property
    def is_example(self) -> bool:
        return (self.profile.name, self.profile.email) == EXAMPLE_PERSON

    def is_called(self, name: str) -> bool:
        """By its person's name or e-mail address, or its own."""
        own = self.profile.name
        is_person = bool(own) and "@" not in name and are_one_person(own or "", name)
        return is_person or name.casefold() in (self.name.casefold(), self.id, (self.profile.email or "").casefold())

    def is_same_person(self, other: "Cv") -> bool:
        names = self.profile.name, other.profile.name
        return are_one_person(names[0], names[1]) if names[0] and names[1] else self.id == other.id

    @property
    def label(self) -> str:
        return f"{self.name} ({self.profile.name})" if self.profile.name else self.name

    @classmethod
    def of(cls, doc: Doc, fallback: str) -> "Cv":
        profile, metadata, source = Profile.lenient(doc["content"]), doc.get("metadata") or {}, doc.get("source") or {}
        name = os.path.basename(source.get("ref") or "") if source.get("kind") == "file" else ""
        language = language_of(metadata.get("language"), profile.raw_text or profile.as_text(), fallback)
        kinds = {"tone": str, "max_words": int}
        defaults = {key: value for key, value in metadata.items() if type(value) is kinds.get(key)}
        return cls(doc["id"], name or doc["id"], language, profile, defaults, source["ref"] if name else None)


@dataclass(frozen=True)
class LetterTask(LetterInputs):
    job_id: str
    cv: Cv
    notes: list[str]
    """Red flags that only the desk knows of."""


class ApplicantFiles:
    """What the desk holds on the applicant, read once for any number of letters."""

    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        records = stores.records
        files = stores.files.where("handler = 'profile' ORDER BY mtime_ns DESC")
        self.is_pending = any(file.state in ("new", "queued", "processing") for file in files)
        upserted = [each for each in records.summaries("applicant_profile") if each.file_id is None]
        upserted.sort(key=lambda each: each.updated_at, reverse=True)
        docs = [doc for each in upserted if (doc := records.fetch(each.id))]
        # Each file's own version, since one person's German and English CVs share an id.
        dropped = [doc for file in files for doc in records.of_file(file.id)]
        # The profile that came last is first. Its own CVs share its `created_at`, so they stay newest first.
        docs += sorted(dropped, key=lambda doc: doc["created_at"], reverse=True)
        self._all = [Cv.of(doc, stores.settings.language) for doc in docs if doc["type"] == "applicant_profile"]
        self.cvs = [cv for cv in self._all if not cv.is_example] or self._all
        """The example leaves play beside any other, unless `profile` names it."""
        self.enclosures = sorted({_enclosure_kind(doc) for doc in docs if doc["type"] == "artifact"})
        self._templates: dict[tuple[str, str], TemplateSource] = {}

    @cached_property
    def applicant(self) -> Applicant:
        return filled_form(self._stores, APPLICANT_FILE, Applicant)

    def applicant_for(self, cv: Cv) -> Applicant:
        """applicant.toml if it describes this CV's person, and else an empty form."""
        form, known = self.applicant, [cv, *self._all]
        stated = list(filter(None, (form.name, form.email)))
        # A name or an address that no CV has is a correction.
        for names in (stated, form.belongs_to):
            if owners := [each for each in known if any(map(each.is_called, names))]:
                return form if any(map(cv.is_same_person, owners)) else Applicant()
        if form.belongs_to or (form.name and cv.profile.name):
            return Applicant()
        # One that names no one is of the person who was here first.
        return form if cv.is_same_person((self.cvs or known)[-1]) else Applicant()

    def _choose(self, language: str, wanted: str) -> Cv:
        names = [(cv.name.casefold(), cv.id, (cv.profile.email or "").casefold()) for cv in self._all]
        named = (
            [cv for cv, known in zip(self._all, names, strict=True) if wanted.casefold() in known]
            if wanted
            else self.cvs
        )
        if not self.cvs:
            raise no_cv()
        if not named:
            there = ", ".join(cv.name for cv in self._all)
            message = f"`profile` names {wanted}, but the CVs are: {there}. Choose one in job.toml or dropdesk.toml."
            raise DropdeskError(message)
        return next((cv for cv in named if cv.language == language), named[0])

    def task(
        self, job_id: str, posting: Posting, posting_language: str, form: JobForm, cv: Cv | None = None
    ) -> LetterTask:
        chosen = self._stores.settings.jobs
        language = form.language or chosen.language or (posting_language if posting_language in ("de", "en") else "en")
        wanted = form.profile or chosen.profile
        is_guess = not (cv or wanted)
        cv = cv or self._choose(language, wanted)
        say = wording_for(posting_language)
        applicant, notes = self.applicant_for(cv), self._doubts(cv, say) if is_guess else []
        if applicant is not self.applicant and self.applicant.model_dump(exclude={"belongs_to"}, exclude_defaults=True):
            notes.append(
                say(
                    f"The form with your details was not used, since it does not describe {cv.label}. If it should, "
                    "say in your profile that it belongs to them, or start it afresh.",
                    f"Das Formular mit Ihren Angaben wurde nicht verwendet, da es nicht {cv.label} beschreibt. Ordnen "
                    "Sie es in Ihrem Profil dieser Person zu, oder beginnen Sie es neu.",
                )
            )
        tone = str(form.tone or cv.defaults.get("tone") or chosen.tone)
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
            answers=[(each.requirement, each.words) for each in applicant.answers if each.words],
        )
        if (language, tone) not in self._templates:
            self._templates[language, tone] = find_template(self._stores.paths.root, language, tone)
        profile, template = applicant.correct(cv.profile, cv.language), self._templates[language, tone]
        return LetterTask(posting, posting_language, profile, cv.language, options, template, job_id, cv, notes)

    def _doubts(self, used: Cv, say: Wording) -> list[str]:
        if not (others := [cv.label for cv in self.cvs if not used.is_same_person(cv)]):
            return []
        named = ", ".join(others[:3])
        return [
            say(
                f"This letter is written from {used.label}, but there is a CV that seems to be someone else's: "
                f"{named}. Remove what is not yours from your profile, or choose your CV in the settings.",
                f"Dieses Anschreiben beruht auf {used.label}, doch ein Lebenslauf scheint jemand anderem zu gehören: "
                f"{named}. Entfernen Sie Fremdes aus Ihrem Profil, oder wählen Sie Ihren in den Einstellungen.",
            )
        ]


def no_cv() -> DropdeskError:
    return DropdeskError(
        "There is no CV to write from.", "Drop one in inbox/profile.", "Then run `dropdesk run --once`."
    )


def filled_form(stores: Stores, name: str, model: type[Filled]) -> Filled:
    """One that is as dropdesk wrote it corrects nothing, and must not hold back a better reading of its source."""
    return model() if stores.outputs.is_ours(name) else read_form(stores.paths.root, name, model)


def _enclosure_kind(doc: Doc) -> str:
    name = f"{os.path.basename(doc['source']['ref'])} {doc['content'].get('title')}"
    return "reference" if re.search(r"(?i)zeugnis|referen|recommend|empfehl", name) else "certificate"

"""`letter.md` or `cv.md`, which the user may edit, and the newer draft beside it.

The user's text changes only at their word. The stored letter's metadata holds, under `drafts`, the `newest` draft of
each, the `base` from which the user's text stems, and the `former` base, for an undo.
"""

import hashlib
from functools import cached_property
from typing import Literal

from ....config.errors import DropdeskError, ErrorType
from ....state.db.atomic_files import remove_file, write_atomically
from ....state.files.links import within_desk
from ....state.outputs.publishing import Form
from ....state.stores import Stores
from ...core.errors import FileFault
from ...text.decoding import decode
from . import edits
from .applications import Application
from .documents import Doc
from .edits import Draft
from .forms import read_head

MAX_LETTER_BYTES = 200_000
Kind = Literal["letter", "cv"]
NOUNS: dict[Kind, str] = {"letter": "letter", "cv": "tailored CV"}
Choice = Literal["keep", "take", "correct", "undo"]


def version_of(text: str | None) -> str:
    return hashlib.sha256((text or "").encode()).hexdigest()[:16]


class Editable:
    def __init__(self, stores: Stores, application: Application, kind: Kind = "letter") -> None:
        self._stores, self._application, self._kind, self._noun = stores, application, kind, NOUNS[kind]
        self._product = f"letter:{application.folder}"
        self._name, self._newer, self._former = (application.path(f"{kind}{each}.md") for each in ("", ".new", ".old"))

    def text(self) -> str | None:
        return self._read(self._name)

    @property
    def is_edited(self) -> bool:
        return self.text() is not None and not self._stores.outputs.is_ours(self._name)

    def newer(self) -> str | None:
        """Of what was sent, no other version matters."""
        text = None if self._application.is_frozen else self._read(self._newer)
        return text if text and self.is_edited else None

    def behind(self) -> list[str]:
        """The corrections that the user's text lacks, and the Word and PDF files with it."""
        return edits.lacking(self.text() or "", self._base, self._draft("newest")) if self.newer() else []

    def corrected(self) -> str:
        return edits.carried(self.text() or "", self._base, self._draft("newest"))

    def succeed(self, doc: Doc, draft: Draft, always_offer: bool) -> dict[str, bytes]:
        """Note a new draft in the letter that is about to be stored, and return what to publish.

        Beside an edit goes only a draft that has something new.
        """
        base = edits.rebased(self.text() or "", self._base, self._draft("newest")) if self.is_edited else None
        drafts = {"newest": draft.model_dump()} | ({"base": base.model_dump()} if base else {})
        doc["metadata"].setdefault("drafts", {})[self._kind] = drafts
        has_news = not base or always_offer or not base.says_the_same(draft)
        return {self._name: draft.text.encode() if has_news else Form(draft.text.encode())}

    def save(self, text: str, version: str | None) -> None:
        """Without the `version` that was edited, whatever is there is replaced, and an edit kept as `.old.md`."""
        if not text.strip() or len(text.encode()) > MAX_LETTER_BYTES:
            problem = f"far too long for a {self._noun}" if text.strip() else "empty"
            raise DropdeskError(f"The text is {problem}, so it was not saved.", error_type=ErrorType.REQUEST)
        with self._stores.outputs.lock:
            self._check(version)
            if (text := text.replace("\r\n", "\n")) != self.text():
                self._write(text.rstrip() + "\n", keep_former=version is None)

    def choose(self, choice: Choice, version: str | None) -> None:
        with self._stores.outputs.lock:
            self._check(version)
            if choice == "undo":
                self._undo()
            elif not self.is_edited:
                raise DropdeskError(f"You have not edited this {self._noun}, so it is the newest draft.")
            elif choice == "correct":
                self._correct()
            else:
                self._settle(take=choice == "take")

    def _check(self, version: str | None) -> None:
        check_not_frozen(self._application)
        if (text := self.text()) is None:
            raise DropdeskError(f"This job has no {self._noun} yet.", error_type=ErrorType.NOT_FOUND)
        if version not in (None, version_of(text)):
            raise DropdeskError(f"The {self._noun} has changed since you opened it.", error_type=ErrorType.CHANGED)

    def _settle(self, take: bool) -> None:
        base, newest = self._base, self._draft("newest")
        if take:
            if not (text := self.newer() or newest.text):
                raise DropdeskError(f"There is no other draft of this {self._noun}.", "Write it again to get one.")
            self._write(text, keep_former=True)
        self._withdraw_newer(even_if_edited=take)
        self._note(base=newest, former=base)

    def _correct(self) -> None:
        base, newest = self._base, self._draft("newest")
        if (text := self.corrected()) == self.text():
            message = "There is no correction that has a clear place in your text."
            raise DropdeskError(message, "Edit it, or take the newer draft.")
        self._write(text, keep_former=True)
        self._note(base=(rebased := edits.rebased(text, base, newest)), former=base)
        if rebased.says_the_same(newest):
            self._withdraw_newer()

    def _undo(self) -> None:
        if not (former := self._read(self._former)):
            raise DropdeskError(f"There is no earlier text of this {self._noun} to go back to.")
        is_edited = self.is_edited
        self._write(former, keep_former=True)
        if not is_edited:
            remove_file(self._stores.paths.root / self._former)
        self._note(base=self._draft("former"), former=self._base)
        self._stores.builds.retry_now(self._product)  # which puts the newer draft back beside it

    def _read(self, name: str) -> str | None:
        try:
            return decode(read_head(within_desk(self._stores.paths.root, name), MAX_LETTER_BYTES)).text
        except FileFault:  # it holds no text, which printing it reports
            return ""
        except (DropdeskError, OSError):
            return None

    def _write(self, text: str, keep_former: bool) -> None:
        desk = self._stores.paths.root
        path = within_desk(desk, self._name)
        if keep_former and self.is_edited:
            write_atomically(within_desk(desk, self._former), path.read_bytes())
        write_atomically(path, text.encode())

    def _withdraw_newer(self, even_if_edited: bool = False) -> None:
        text = self._draft("newest").text or self._read(self._newer) or ""
        self._stores.outputs.withdraw(self._newer, self._name, self._product, text.encode())
        if even_if_edited:
            remove_file(self._stores.paths.root / self._newer)

    @cached_property
    def _doc(self) -> Doc | None:
        return self._stores.records.of_product(self._product)

    @property
    def _drafts(self) -> Doc:
        return self._doc["metadata"].setdefault("drafts", {}).setdefault(self._kind, {}) if self._doc else {}

    @property
    def _base(self) -> Draft:
        return self._draft("base" if "base" in self._drafts else "newest")

    def _draft(self, key: str) -> Draft:
        return Draft.model_validate(self._drafts.get(key, {}))

    def _note(self, **drafts: Draft) -> None:
        self._drafts.update({key: draft.model_dump() for key, draft in drafts.items()})
        if self._doc:
            self._stores.records.put_for_product(self._product, [self._doc])


def check_not_frozen(application: Application) -> None:
    if application.error:
        raise DropdeskError(application.error, error_type=ErrorType.FORM)
    if application.is_frozen:
        message = f"This letter's status is {application.form.status}, so it is frozen."
        raise DropdeskError(message, "To change it, set the status back to draft.", error_type=ErrorType.FROZEN)

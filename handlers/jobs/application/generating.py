"""Write a letter with a desk's models and endpoint, verify its quotes, and make its stored document."""

import json
from collections.abc import Callable
from functools import partial

from ....config.errors import DropdeskError, ErrorType
from ....state.stores import Stores
from ...llm import endpoint as llm
from ..common.similarity import entailments, similarities
from ..common.wording import wording_for
from ..letter.posting_quotes import stand_in
from ..letter.writing import Letter, write_letter
from ..match.evidence import are_verified, source_texts
from .applicant_files import LetterTask
from .documents import Doc, digest, document, job_metadata, source_of

VERSION = "6"
"""Raise it when the same inputs would give another letter or match."""
GUARD_VERSION = "2"
"""Likewise for the check of a language model's wording, which renews only the letters that one has worded."""


def fingerprint_of(stores: Stores, task: LetterTask) -> str:
    endpoint = stores.settings.endpoint
    version = f"{VERSION}.{GUARD_VERSION}.{llm.VERSION}" if endpoint.url else VERSION
    contents = (each.model_dump_json() for each in (task.posting, task.profile, task.options))
    named = (task.job_id, task.cv.id, task.cv.language, task.posting_language, endpoint.url, endpoint.model)
    return digest(json.dumps([version, *named, *contents, task.template.source, task.notes]))


def generate(stores: Stores, task: LetterTask, letter_id: str, reread: Callable[[], LetterTask]) -> tuple[Letter, Doc]:
    """`reread` gives the task as the desk has it now. A letter whose quotes do not stand there is refused."""
    from ..letter.pdf import unprintable

    letter = _write(stores, task, llm.completer(stores.settings.endpoint))
    current = reread()
    holds = are_verified(letter.statements, source_texts(current.profile, current.options.own_words))
    if not holds or not stand_in(letter.posting_quotes, current.posting):
        message = "The CV or a form changed while the letter was written, so its quotes no longer hold."
        raise DropdeskError(message, "Try again.", error_type=ErrorType.BUSY)
    flags = letter.content["red_flags"]
    flags[:0] = task.notes
    if lacking := " ".join(unprintable(letter.markdown)[:20]):
        problem = wording_for(task.posting_language)(
            "The PDF's font lacks these characters, so export the Word file instead",
            "Der Schrift der PDF-Datei fehlen diese Zeichen. Exportieren Sie stattdessen die Word-Datei",
        )
        flags.append(f"{problem}: {lacking}")
    ids = {"job_posting_id": task.job_id, "profile_id": task.cv.id}
    source = source_of("letter.json", letter_id) | {"kind": "tool", "ref": "_cover_letter_generator"}
    metadata = job_metadata(task.posting, task.options.language) | ids | {"fit": letter.assessment.fit}
    return letter, document(f"letter_{letter_id}", "cover_letter", source, letter.content | ids, metadata)


def try_out(stores: Stores, task: LetterTask) -> None:
    """Raises what writing this letter would. Nothing is kept, and no language model is asked."""
    _write(stores, task, None)


def _write(stores: Stores, task: LetterTask, complete: llm.Complete | None) -> Letter:
    english = task.posting_language == task.cv.language == "en"
    return write_letter(task, partial(similarities, stores, english=english), complete, partial(entailments, stores))


def shown_match(letter: Letter) -> Doc:
    """For the stored letter's metadata, so that one which was sent keeps the match that it was written on."""
    capping = letter.assessment.capped_by
    rows = [
        {
            "requirement": match.requirement,
            "optional": match.optional,
            "verdict": match.verdict,
            "quotes": list(dict.fromkeys(quote for statement in match.statements[:3] for quote in statement.quotes)),
            "note": match.note,
        }
        for match in letter.assessment.matches
    ]
    return {"match": {"rows": rows, "capped_by": [match.requirement for match in capping]}}

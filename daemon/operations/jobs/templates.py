"""The user's own letter templates."""

import contextlib
from dataclasses import replace
from typing import get_args

from pydantic import Field

from ....config.errors import DropdeskError, ErrorType
from ....handlers.jobs.application.applicant_files import ApplicantFiles
from ....handlers.jobs.application.applications import applications
from ....handlers.jobs.application.editable import version_of
from ....handlers.jobs.application.forms import JobForm
from ....handlers.jobs.application.generating import try_out
from ....handlers.jobs.letter.inputs import Language, TemplateSource, Tone
from ....handlers.jobs.letter.templating import MAX_CHARACTERS, check_syntax, find_template
from ....state.db.atomic_files import remove_file, write_atomically
from ....state.files.links import within_desk
from ....state.stores import Stores
from ..context import Context, Request, Result
from .building import follow


class TemplateSaveRequest(Request):
    language: Language
    tone: Tone | None = None
    """By default, for every tone."""
    source: str | None = Field(max_length=MAX_CHARACTERS // 4)
    """Jinja. Null removes your template."""
    version: str | None = None
    """Of the template that you saw. If it has changed since, nothing is done."""


class LetterTemplate(Result):
    language: Language
    tone: Tone | None
    source: str
    is_own: bool
    """Otherwise it is the one that applies in its place."""
    version: str


class LetterTemplates(Result):
    items: list[LetterTemplate]


def letter_templates(context: Context, request: Request) -> LetterTemplates:
    """The template for each language and tone."""
    kinds = [(language, tone) for language in get_args(Language) for tone in (None, *get_args(Tone))]
    return LetterTemplates(items=[_template(context.stores, *kind) for kind in kinds])


def letter_template_save(context: Context, request: TemplateSaveRequest) -> LetterTemplate:
    """Write or remove a template of your own. One that cannot lay out a letter is refused. Returns the former one."""
    stores, name = context.stores, _name(request.language, request.tone)
    if request.source is not None:
        _try(stores, TemplateSource("The template", request.source), request)
    with stores.outputs.lock:
        former, path = _template(stores, request.language, request.tone), within_desk(stores.paths.root, name)
        if request.version not in (None, former.version):
            raise DropdeskError("The template has changed since you opened it.", error_type=ErrorType.CHANGED)
        if request.source is None:
            remove_file(path)
        else:
            write_atomically(path, request.source.encode())
    follow(context)
    return former


def _name(language: str, tone: str | None) -> str:
    return f"templates/{'.'.join(filter(None, ('letter', language, tone)))}.md.template"


def _template(stores: Stores, language: Language, tone: Tone | None) -> LetterTemplate:
    name, source = find_template(stores.paths.root, language, tone or "")
    is_own = name == _name(language, tone)
    return LetterTemplate(language=language, tone=tone, source=source, is_own=is_own, version=version_of(source))


def _try(stores: Stores, template: TemplateSource, request: TemplateSaveRequest) -> None:
    """On a letter of this desk, if it has one."""
    check_syntax(template)
    files, task = ApplicantFiles(stores), None
    if found := applications(stores):
        with contextlib.suppress(DropdeskError):  # there is no CV, or a fault that is not this template's
            task = found[0].task(files, JobForm(language=request.language, tone=request.tone))
    if task:
        try_out(stores, replace(task, template=template))

"""The set-up of a run: from `run_config.json` and the user's edits of the form to the configuration in force."""

import os
import re
from functools import cache
from typing import Any

from pydantic import ValidationError

from ....config.validation import rule_of
from ...core.errors import FileFault
from ...text.decoding import decode
from ...text.language import detect_language
from ..common.run_config import MAX_QUOTE_WORDS, RunConfig
from ..runs.folder import RunFolder
from ..runs.layout import CONFIG, CONFIG_IN_FORCE
from ..runs.run import Run
from ..runs.validation import InvalidFile, field_name, json_bytes
from .concepts import compared, concept_groups, is_drafted_from_question, phrases
from .draft import keep_check, mended
from .form import FURTHER, GROUPS, LABELS, PRIMARY, Parsed, Values, form_text, parse_form, values_of, with_values
from .own_papers import own_files, own_papers

VERSION = 2
MAX_FORM_BYTES = 200_000
MAX_TERMS = 300
_GERMAN = re.compile(r"(?i)[äöüß]|(?:ung|keit|heit|schaft|ismus)(?:en)?\b")


def set_up_inputs(run: Run) -> object:
    form = edited_form(run)
    return [VERSION, run.digest(CONFIG.path), form, form and run.digest(form), own_files(run)]


def set_up(run: Run) -> dict[str, bytes]:
    if not (given := run.load(CONFIG)):
        raise InvalidFile(CONFIG.path, "is missing")
    form = edited_form(run)
    stated, unknown, _ = read_form(run, form) if form else Parsed({}, [], [])
    if unknown:
        run.warn(f"{form}: dropdesk does not obey {', '.join(f'`{label}`' for label in unknown)}.")
    config = _with_edits(given, form_edits(run, stated), form) if form else given
    for message in config_warnings(config):
        run.warn(message)
    config = _with_groups(run, config)
    values = values_of(config)
    if not form:
        run.remember("form", values)
    run.note(f"concept groups: {values[GROUPS]}")
    # Beside a form that was edited, another is put only when that one no longer says what is in force.
    is_current = all(_same(values.get(key, value), value) for key, value in stated.items())
    name = re.sub(r"(\.new)+\.md$", ".md", form) if form else f"config/{project_name(config)}_Config.md"
    return {CONFIG_IN_FORCE.path: json_bytes(config)} | (
        {} if form and is_current else {name: form_text(values).encode()}
    )


def project_name(config: RunConfig) -> str:
    text = config.project_name or " ".join(group[0] for group in phrases(config.research_question))
    words = re.findall(r"[^\W_]+", text)[: 8 if config.project_name else 4]
    return "".join(word[0].upper() + word[1:] for word in words)[:50] or "Research"


def edited_form(run: RunFolder) -> str | None:
    names = (f"config/{name}" for name in run.listing("config") if re.search(r"(?i)_config(\.new)*\.md$", name))
    return max(filter(run.is_theirs, names), key=lambda name: os.stat(run.path / name).st_mtime, default=None)


def read_form(run: RunFolder, form: str) -> Parsed:
    if (run.path / form).stat().st_size > MAX_FORM_BYTES:
        raise InvalidFile(form, f"is larger than {MAX_FORM_BYTES // 1000} kB")
    try:
        return parse_form(decode(run.file(form).read_bytes()).text)
    except FileFault as fault:
        raise InvalidFile(form, fault.cause) from None


def form_edits(run: RunFolder, stated: Values) -> Values:
    """What the user changed since dropdesk wrote the form. Of another program's form, only the clusters count."""
    if (written := run.recall("form", None)) is None:
        run.remember("form", written := stated | {GROUPS: []})
    edits = {key: value for key, value in stated.items() if not _same(value, written.get(key))}
    if edits.get(GROUPS) or FURTHER in edits:  # the two stand together, in place of the flat lists
        edits = {PRIMARY: [], GROUPS: stated[GROUPS], FURTHER: stated.get(FURTHER, [])} | edits
    return edits


def _same(one: Any, other: Any) -> bool:
    return re.sub(r"[\"'“”„` ]", "", str(one)).casefold() == re.sub(r"[\"'“”„` ]", "", str(other)).casefold()


def _with_edits(config: RunConfig, edits: Values, form: str) -> RunConfig:
    try:
        return RunConfig.model_validate(with_values(config.model_dump(), edits))
    except ValidationError as error:
        raise InvalidFile(form, f"is not valid: {form_problems(error)}") from None


def form_problems(error: ValidationError) -> str:
    """By the labels of the form."""
    problems = ((field_name(item["loc"]), rule_of(item)) for item in error.errors())
    return "; ".join(f"`{LABELS.get(key, key)}`: {rule}" for key, rule in problems)


def _with_groups(run: Run, config: RunConfig) -> RunConfig:
    @cache
    def vector(term: str) -> Any:
        run.check()
        return run.embedder.embed_passages([term])[0]

    if len(config.terms) > MAX_TERMS:
        raise InvalidFile(CONFIG.path, f"has {len(config.terms):,} keywords, and the most is {MAX_TERMS}")
    groups, further = concept_groups(config, lambda one, other: float(vector(one) @ vector(other)))
    question, check = config.research_question, None
    if is_drafted_from_question(config) and 1 in config.dropdesk.phases:
        groups, freed, check = mended(run, question, groups, compared(question), own_papers(run))
        further += freed
    keep_check(run, check)
    return RunConfig.model_validate(with_values(config.model_dump(), {GROUPS: groups, FURTHER: further}))


def config_warnings(config: RunConfig) -> list[str]:
    warnings = []
    if keys := config.unobeyed_keys():
        warnings.append(f"{CONFIG.path}: dropdesk does not obey {', '.join(f'`{key}`' for key in keys)}.")
    if (words := config.output_preferences.max_words_per_quote) > MAX_QUOTE_WORDS:
        warnings.append(f"`max_words_per_quote` is {words}, but quotes have at most {MAX_QUOTE_WORDS} words.")
    question = config.research_question
    language = detect_language(question, "de" if _GERMAN.search(question) and not question.isascii() else "en")
    english = [term for term in config.terms if term.isascii() and not _GERMAN.search(term)]
    if language != "en" and all(term.casefold() in question.casefold() and " " not in term for term in english):
        warnings.append(
            f"The question is {'in German' if language == 'de' else 'not in English'}, and there are no English "
            "keywords. Most papers are indexed in English, so add English terms to its concepts."
        )
    return warnings

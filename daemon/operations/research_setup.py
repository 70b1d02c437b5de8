"""Start a literature run, change its configuration, and give it a file that another program wrote."""

import tempfile
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, ValidationError

from ...config.errors import DropdeskError, ErrorType
from ...config.escaping import one_line
from ...handlers.research.common.citation_styles import find_styles, is_own_file
from ...handlers.research.common.run_config import Intensity
from ...handlers.research.common.typed_terms import as_line
from ...handlers.research.pipeline.gate import pass_gate
from ...handlers.research.pipeline.phases import PHASES
from ...handlers.research.references.styles import load_style
from ...handlers.research.runs.folder import RunFolder, find_run
from ...handlers.research.runs.layout import CONFIG_IN_FORCE
from ...handlers.research.search import catalogue
from ...handlers.research.setup import form
from ...handlers.research.setup.configuration import config_warnings, form_problems
from ...handlers.research.setup.editing import change_config, checked_config, config_version, stated_config
from ...handlers.research.setup.new_run import start_run
from .context import Context, Request, Result
from .research import RunRequest

_CONFIG_KEYS = {
    "question": form.QUESTION,
    "title": form.TITLE,
    "groups": form.GROUPS,
    "keywords": form.PRIMARY,
    "further_terms": form.FURTHER,
    "databases": form.DATABASES,
    "start_year": form.START,
    "end_year": form.END,
    "discipline": "databases.discipline",
    "add_databases": "databases.auto_select",
    "intensity": "search_parameters.search_intensity",
    "papers": "search_parameters.target_citations",
    "quotes": "search_parameters.target_quotes",
    "broaden": "search_strategy.adaptive_expansion",
    "peer_reviewed_only": "quality_criteria.peer_reviewed_only",
    "include_preprints": "quality_criteria.include_preprints",
    "min_citations": "quality_criteria.min_citation_count",
    "citation_style": "output_preferences.citation_style",
    "quote_words": "output_preferences.max_words_per_quote",
    "key_papers": "metadata.seminal_papers",
    "phases": "dropdesk.phases",
    "offline": "dropdesk.offline",
}


class RunValues(Request):
    question: str | None = Field(None, max_length=5000)
    title: str = ""
    groups: list[list[str] | str] = Field(default_factory=list)
    """Concept groups: a paper must hold one term of each. Each is a list, or a line such as `bee OR pollinator*`."""
    keywords: list[str] = Field(default_factory=list)
    further_terms: list[str] = Field(default_factory=list)
    """These count only in the ranking."""
    start_year: int | None = None
    end_year: int | None = None
    intensity: Intensity | None = None
    papers: int | None = None
    """How many are wanted."""
    quotes: int | None = None
    """The most that are wanted."""
    databases: list[str] = Field(default_factory=list)
    add_databases: bool | None = None
    """Whether dropdesk adds its own choice to those named."""
    discipline: str = ""
    broaden: bool | None = None
    """Whether broader searches are tried where a service has too few hits."""
    peer_reviewed_only: bool | None = None
    include_preprints: bool | None = None
    min_citations: int | None = None
    citation_style: str | None = None
    quote_words: int | None = None
    key_papers: list[str] = Field(default_factory=list)
    """Titles or DOIs that the search ought to find."""
    phases: list[int] | None = None
    """Those that dropdesk runs."""
    offline: bool | None = None


class NewRequest(RunValues):
    question: Annotated[str, Field(pattern=r"\w", max_length=5000)]  # pyright: ignore[reportIncompatibleVariableOverride, reportGeneralTypeIssues]


class ConfigureRequest(RunRequest):
    changes: dict[str, Any]
    """By the fields of `research_new`. An empty value brings back the default."""
    version: str | None = None
    """As `research_config` gave it. If the files have changed since, nothing is written."""


class ChoicesRequest(Request):
    style: str = Field("", max_length=200)
    """Words of a citation style's title."""


class SupplyRequest(RunRequest):
    name: str = Field(max_length=200)
    """A phase's output, such as candidates.json, or a citation style that ends in .csl."""
    content: str
    check_only: bool = False


class Started(Result):
    run_id: str
    path: str
    warnings: list[str]
    daemon_running: bool


class Configuration(Result):
    run_id: str
    values: RunValues
    groups_are_drafted: bool
    """Whether dropdesk made them from the question or the keywords, and will again when those change."""
    own_styles: list[str]
    version: str
    warnings: list[str]


class DatabaseOption(Result):
    name: str
    searched_by_dropdesk: bool


class Choices(Result):
    styles: list[str]
    disciplines: list[str]
    databases: list[DatabaseOption]
    offline: bool
    """Whether the desk asks no service at all."""


class Supplied(Result):
    run_id: str
    name: str
    """Its place within the run."""
    remarks: list[str]


def research_new(context: Context, request: NewRequest) -> Started:
    """Start a literature run on a question."""
    values = {_CONFIG_KEYS[name]: value for name, value in request.model_dump(exclude_defaults=True).items()}
    config = checked_config(form.with_values({}, values))
    run = start_run(context.stores, config.model_dump(mode="json", exclude_defaults=True))
    context.wake()
    warnings = config_warnings(config)
    if context.stores.settings.research.offline:
        warnings.append("`research.offline` is set, so no service will be asked. Turn that off to search.")
    return Started(run_id=run.name, path=str(run.path), warnings=warnings, daemon_running=context.stores.owner)


def research_config(context: Context, request: RunRequest) -> Configuration:
    """A run's configuration as its files have it now, with the concepts that dropdesk drafted."""
    return _configuration(find_run(context.stores, request.run))


def research_configure(context: Context, request: ConfigureRequest) -> Configuration:
    """Change a run's configuration. The phases that depend on it run again."""
    run = find_run(context.stores, request.run)
    if unknown := request.changes.keys() - _CONFIG_KEYS.keys():
        message = f"A run has no setting `{one_line(min(unknown))[:100]}`."
        raise DropdeskError(message, f"There are: {', '.join(_CONFIG_KEYS)}.", error_type=ErrorType.REQUEST)
    try:
        changes = RunValues.model_validate({name: value for name, value in request.changes.items() if value != ""})
    except ValidationError as error:
        message = f"{form_problems(error)}."
        raise DropdeskError(message, "Change that and try again.", error_type=ErrorType.REQUEST) from None
    with context.stores.database.transaction():  # two changes at once must not lose each other
        if request.version not in (None, config_version(run)):
            message = "The run's settings have changed since you opened them, so yours were not saved."
            raise DropdeskError(message, "Open them again.", error_type=ErrorType.REQUEST)
        change_config(run, {_CONFIG_KEYS[name]: getattr(changes, name) for name in request.changes})
    context.wake()
    return _configuration(run)


def research_choices(context: Context, request: ChoicesRequest) -> Choices:
    """What a run can be set to: the citation styles nearest to some words, the disciplines and the databases."""
    return Choices(
        styles=find_styles(request.style),
        disciplines=list(catalogue.disciplines()),
        databases=[
            DatabaseOption(name=one.name, searched_by_dropdesk=bool(one.service)) for one in catalogue.entries()
        ],
        offline=context.stores.settings.research.offline,
    )


def research_supply(context: Context, request: SupplyRequest) -> Supplied:
    """Check another program's output or a citation style, and put it in its place in a run."""
    run, name = find_run(context.stores, request.run), request.name
    places = {Path(phase.output.path).name: phase.output.path for phase in PHASES}
    is_style = is_own_file(name) and not name.startswith(".") and name == one_line(name)
    if not (place := f"config/{name}" if is_style else places.get(name)):
        message = f"A run has no place for a file named {one_line(name)}."
        hint = f"It takes a .csl file, or one of {', '.join(places)}."
        raise DropdeskError(message, hint, error_type=ErrorType.REQUEST)
    content = request.content.encode()
    remarks = _checked(name, content)
    if not request.check_only:
        if run.is_theirs(place) and run.file(place).read_bytes() != content:
            message = f"The run already has a {name} that is not dropdesk's."
            raise DropdeskError(message, "Remove that one first.", error_type=ErrorType.REQUEST)
        run.write(place, content)
        context.wake()
    return Supplied(run_id=run.name, name=place, remarks=remarks)


def _checked(name: str, content: bytes) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(content)
        try:
            if is_own_file(name):
                load_style(name, path.parent)
                return []
            passed = pass_gate(path, None, None, write_sanitized=False)
        except DropdeskError as error:
            message = error.message.replace(f"{folder}/", "")
            raise DropdeskError(message, "Mend it, and add it again.", error_type=ErrorType.INVALID) from None
    return [
        *passed.remarks,
        *(f"Markup or an order to a model is left out of `{one}`." for one in passed.sanitised[:10]),
    ]


def _configuration(run: RunFolder) -> Configuration:
    config, in_force = stated_config(run), run.load(CONFIG_IN_FORCE)
    values = {name: attrgetter(key)(config) for name, key in _CONFIG_KEYS.items()} if config else {}
    is_drafted = not values.get("groups")
    if is_drafted and in_force:
        search = in_force.search_parameters
        values |= {"groups": search.concept_groups, "further_terms": search.keywords.secondary}
    return Configuration(
        run_id=run.name,
        values=RunValues.model_validate(values | {"groups": list(map(as_line, values.get("groups", ())))}),
        groups_are_drafted=is_drafted,
        own_styles=list(filter(is_own_file, run.listing("config"))),
        version=config_version(run),
        warnings=config_warnings(config) if config else [],
    )

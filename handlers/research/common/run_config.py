"""`run_config.json`, in both shapes that earlier tools wrote. Only the question is required."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from .citation_styles import style_named
from .column_heads import checked_heads
from .models import Model, Paper, Texts, Year
from .typed_terms import typed_groups
from .work_types import is_notice

RECORDS_PER_DATABASE = {"quick": 100, "standard": 300, "deep": 500, "exhaustive": 2000}
MAX_QUOTE_WORDS = 35
_NOTES = re.compile(
    r"(timestamp|version|run_id|\$schema|run_goal|mode|progress_tracking|metadata\..*|.*\.description"
    r"|databases\.(searched|remaining|source|count)|output_preferences\.format)"
)
"""Keys that only describe a run, so that there is nothing to obey."""


def _lower(value: Any) -> Any:
    return value.strip().casefold() if isinstance(value, str) else value


def _upper_end(value: Any) -> Any:
    """ "15-20" means 20."""
    return numbers[-1] if isinstance(value, str) and (numbers := re.findall(r"\d+", value)) else value


def _name(value: Any) -> Any:
    return value.get("name") if isinstance(value, dict) else value


Intensity = Literal["quick", "standard", "deep", "exhaustive"]
Style = Annotated[str, AfterValidator(style_named)]
Amount = Annotated[int, Field(ge=1, le=100_000), BeforeValidator(_upper_end)]


class Part(Model):
    model_config = ConfigDict(extra="allow", populate_by_name=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: Any) -> Any:
        return {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given


class TimePeriod(Part):
    start_year: Year = None
    """The first year. It is sent to the services, and imported records from before it are left out."""
    end_year: Year = None
    """The last year, likewise."""

    @model_validator(mode="after")
    def _is_in_order(self) -> "TimePeriod":
        if self.start_year and self.end_year and self.start_year > self.end_year:
            raise ValueError("the first year lies after the last")
        return self

    def holds(self, year: int | None) -> bool:
        return year is None or (self.start_year or year) <= year <= (self.end_year or year)


class Keywords(Part):
    primary: Texts = Field(default_factory=list)
    """Each of these starts a concept."""
    secondary: Texts = Field(default_factory=list, validation_alias=AliasChoices("secondary", "additional"))
    """Each joins the nearest concept, or counts only in the ranking."""


class SearchParameters(Part):
    target_citations: Amount = Field(default=50, validation_alias=AliasChoices("target_citations", "target_total"))
    """The most papers that are selected, and whose PDFs are looked for."""
    target_quotes: Amount | None = None
    """The most quotes in all. Papers then take turns."""
    search_intensity: Annotated[Intensity, BeforeValidator(_lower)] = "standard"
    """`quick`, `standard`, `deep` or `exhaustive`: 100, 300, 500 or 2,000 records a service."""
    time_period: TimePeriod = Field(default_factory=TimePeriod)
    keywords: Keywords = Field(default_factory=Keywords)
    concept_groups: Annotated[list[list[str]], BeforeValidator(typed_groups)] = Field(default_factory=list)
    """A paper must hold one term of each group. Where there are none, they are made from the keywords or question."""


class SearchStrategy(Part):
    adaptive_expansion: bool = True
    """Try up to three broader variations where a service has fewer hits than papers are wanted."""


class QualityCriteria(Part):
    peer_reviewed_only: bool = False
    """Leave out theses, reports, data sets, reviews of books and papers, errata and retraction notices."""
    include_preprints: bool | None = None
    """Unless it is given, preprints are taken where `peer_reviewed_only` is not set. Without, arXiv is not asked."""
    min_citation_count: Annotated[int, Field(ge=0)] = 0
    """Leave out papers that are known to be cited less often."""

    @property
    def takes_preprints(self) -> bool:
        return not self.peer_reviewed_only if self.include_preprints is None else self.include_preprints


class DatabaseChoice(Part):
    initial_ranking: list[Annotated[str, BeforeValidator(_name)]] = Field(default_factory=list)
    """The databases to use: names, or objects with a `name`. Without any, they are chosen by the discipline."""
    discipline: str = ""
    """Unless it is given, it is told from the question."""
    auto_select: bool | None = None
    """Whether dropdesk adds databases of its own choice. Unless it is given, it does if it can search none named."""


class OutputPreferences(Part):
    citation_style: Style = "APA 7"
    """Or MLA, Chicago, IEEE, Harvard, an official CSL style's id or title, or the name of a .csl file in config/."""
    max_words_per_quote: Annotated[int, Field(ge=1)] = MAX_QUOTE_WORDS
    """A value above 35 counts as 35."""


class Context(Part):
    field: str = ""
    """Stands in for `databases.discipline`."""
    general_keywords: Texts = Field(default_factory=list)
    """These only describe the run."""


class Metadata(Part):
    academic_context_snapshot: Context = Field(default_factory=Context)
    seminal_papers: Texts = Field(default_factory=list)
    """Key papers that the search ought to find: DOIs, titles, or citations such as `Quill et al. (2021)`."""


class EvidenceTableConfig(Part):
    columns: Annotated[Texts, AfterValidator(checked_heads)] = Field(default_factory=list)
    """Questions, or heads such as "Sample size". Each cell gets a quote from its paper, or stays empty."""


class Options(Part):
    phases: list[Annotated[int, Field(ge=0, le=6)]] = Field(default_factory=lambda: list(range(7)))
    """The phases that dropdesk runs. It validates the outputs of the others."""
    offline: bool = False
    """Ask no service and fetch no PDF for this run. False does not override the desk's `research.offline`."""


class RunConfig(Part):
    research_question: Annotated[str, Field(pattern=r"\w", max_length=5000)]
    """The question that the review is to answer."""
    project_name: str = ""
    """A title for the run."""
    search_parameters: SearchParameters = Field(default_factory=SearchParameters)
    search_strategy: SearchStrategy = Field(default_factory=SearchStrategy)
    quality_criteria: QualityCriteria = Field(default_factory=QualityCriteria)
    databases: DatabaseChoice = Field(default_factory=DatabaseChoice)
    output_preferences: OutputPreferences = Field(default_factory=OutputPreferences)
    metadata: Metadata = Field(default_factory=Metadata)
    evidence_table: EvidenceTableConfig = Field(default_factory=EvidenceTableConfig)
    dropdesk: Options = Field(default_factory=Options)

    @model_validator(mode="before")
    @classmethod
    def _shorter_forms(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        if isinstance(given.get("databases"), list):
            given = given | {"databases": {"initial_ranking": given["databases"]}}
        if isinstance(given.get("evidence_table"), list):
            given = given | {"evidence_table": {"columns": given["evidence_table"]}}
        search, mode = given.get("search_parameters") or {}, given.get("mode")
        if isinstance(search, dict):
            if isinstance(search.get("keywords"), list):
                search = search | {"keywords": {"primary": search["keywords"]}}
            if isinstance(mode, dict) and str(mode.get("type")) in RECORDS_PER_DATABASE:
                search = {"search_intensity": mode["type"]} | search
        return given | {"search_parameters": search}

    @property
    def terms(self) -> list[str]:
        """Every keyword and synonym, the main ones first."""
        search = self.search_parameters
        grouped = [term for group in search.concept_groups for term in group]
        return list(dict.fromkeys([*search.keywords.primary, *grouped, *search.keywords.secondary]))

    @property
    def max_quote_words(self) -> int:
        return min(self.output_preferences.max_words_per_quote, MAX_QUOTE_WORDS)

    def unmet_criterion(self, paper: Paper) -> str | None:
        """A paper is never left out for what is not known of it."""
        criteria = self.quality_criteria
        reasons = {
            "outside the years": not self.search_parameters.time_period.holds(paper.year),
            "a preprint": paper.kind == "preprint" and not criteria.takes_preprints,
            "not peer-reviewed": criteria.peer_reviewed_only
            and (paper.kind in ("thesis", "report", "other") or is_notice(paper.title, paper.publication_types)),
            "too few citations": paper.citations is not None and paper.citations < criteria.min_citation_count,
        }
        return next((reason for reason, holds in reasons.items() if holds), None)

    def unobeyed_keys(self) -> list[str]:
        return [key for key in _extra_keys(self, "") if not _NOTES.fullmatch(key)]


def _extra_keys(part: BaseModel, prefix: str) -> Iterator[str]:
    yield from (prefix + key for key, value in (part.model_extra or {}).items() if value not in ([], {}, ""))
    for name in type(part).model_fields:
        if isinstance(inner := getattr(part, name), Part):
            yield from _extra_keys(inner, f"{prefix}{name}.")

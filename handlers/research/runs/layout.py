"""Where things lie in a run's folder, and the model of each JSON file."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import BaseModel

from ..common.models import Candidates, Databases, Downloads, Ranking, ResearchState, SearchStrings
from ..common.run_config import RunConfig

M = TypeVar("M", bound=BaseModel, covariant=True)


@dataclass(frozen=True)
class JsonFile(Generic[M]):
    path: str
    """Within the run's folder."""
    model: type[M]
    items: str | None = None
    """The key of its list of records. One bad record there is set aside, and the file stays valid."""
    has_fixed_shape: bool = True
    """If not, the model is only dropdesk's, and another program may write any JSON under this name."""


CONFIG = JsonFile("config/run_config.json", RunConfig)
DATABASES = JsonFile("metadata/databases.json", Databases)
SEARCH_STRINGS = JsonFile("metadata/search_strings.json", SearchStrings)
CANDIDATES = JsonFile("metadata/candidates.json", Candidates, "candidates")
RANKED = JsonFile("metadata/ranked_candidates.json", Ranking, "ranked")
DOWNLOADS = JsonFile("downloads/downloads.json", Downloads, "downloads")
STATE = JsonFile("research_state.json", ResearchState)

IMPORTS = "imports"
PDFS = "downloads"
REPLIES = "metadata/replies"
SCREENING = "screening.csv"
TO_FETCH = "outputs/to_fetch.html"
MEMORY = ".dropdesk"
"""Ids, marks and caches. They lie with the run, so that it can be renamed, copied or sent to a colleague."""
CONFIG_IN_FORCE = JsonFile(f"{MEMORY}/config.json", RunConfig)


def pdf_name(path: str) -> str:
    """The `filename` of a PDF, which goes from downloads/, given its path within the run."""
    return path.removeprefix(f"{PDFS}/") if path.startswith(f"{PDFS}/") else f"../{path}"


def pdf_path(filename: str) -> str:
    return f"{PDFS}/{filename}".removeprefix(f"{PDFS}/../")

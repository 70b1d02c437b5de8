"""The quote library from three files, wherever they lie and whoever wrote them."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from ....config.errors import DropdeskError, ErrorType
from ....config.real_paths import real_path
from ....state.db.atomic_files import write_atomically
from ..papers.source_ids import SourceIds
from ..quotes.ids import QuoteIds
from ..quotes.models import QUOTES
from ..runs.layout import CONFIG, RANKED, JsonFile
from ..runs.validation import InvalidFile, check, read_value
from .library import StableIds, compile_library
from .models import Library
from .quote_table import quote_table

M = TypeVar("M", bound=BaseModel)


def write_quote_table(quotes: Path, ranking: Path, config: Path, output: Path) -> Library:
    if any(real_path(output) == real_path(path) for path in (quotes, ranking, config)):
        raise DropdeskError(f"{output} is one of the inputs.", "Name a CSV file to write as the fourth argument.")
    notices: list[str] = []
    given = _load(QUOTES, quotes, notices).quotes
    ranked = sorted(_load(RANKED, ranking, notices).ranked, key=lambda paper: paper.rank)
    sources = SourceIds({})
    sources.settle(ranked)
    library, _ = compile_library(
        given, ranked, _load(CONFIG, config, notices), config.parent, StableIds(sources, QuoteIds({}), {})
    )
    library.notices[:0] = notices
    try:
        write_atomically(output, quote_table(library))
    except OSError as error:
        raise DropdeskError(f"{output} cannot be written: {error.strerror}.", "Name another file.") from None
    return library


def _load(file: JsonFile[M], path: Path, notices: list[str]) -> M:
    order = "The order is: quotes.json ranked_candidates.json run_config.json output.csv."
    try:
        checked = check(file, read_value(path, str(path)), str(path))
    except OSError as error:
        raise DropdeskError(f"{path} cannot be read: {error.strerror}.", order) from None
    except InvalidFile as error:
        raise DropdeskError(error.message, order, error_type=ErrorType.INVALID) from None
    notices += [*checked.set_aside, *checked.altered_quotes(path.name)]
    return checked.value

"""The table of phases. `research status` imports it too, so phases 5 and 6 import their heavy parts when built."""

from collections.abc import Mapping

from pydantic import BaseModel

from ...core.source import ReadOptions
from ...formats.readers import factors
from ..common.citation_styles import is_own_file
from ..pdfs import downloading
from ..pdfs.inventory import attached_pdfs
from ..quotes import VERSION as QUOTES_VERSION
from ..quotes.models import QUOTES
from ..ranking import ranker
from ..ranking.selection import marked_ranking_inputs
from ..references import formatter_versions
from ..runs.layout import CANDIDATES, DATABASES, DOWNLOADS, RANKED, SEARCH_STRINGS
from ..runs.run import Phase, Run
from ..screening.marks import marks_stamp
from ..search import candidates, databases, search_strings
from ..search.updates import EARLIER
from ..writeup import VERSION as WRITEUP_VERSION
from ..writeup.models import LIBRARY


def _quote_inputs(run: Run) -> object:
    config, settings = run.config, run.settings
    asked = [config.research_question, config.terms, config.max_quote_words, config.search_parameters.target_quotes]
    tools = [factors(ReadOptions.of(settings)), settings.research_model, settings.model.query_prefix]
    tools += [settings.model.reranker, settings.model.verifier]
    return [QUOTES_VERSION, run.pdfs(), asked, tools, marked_ranking_inputs(run), attached_pdfs(run)]


def _build_quotes(run: Run) -> Mapping[str, BaseModel]:
    from ..quotes.extraction import extract_quotes

    return {QUOTES.path: extract_quotes(run)}


def _writeup_inputs(run: Run) -> object:
    reported = [run.digest(file.path) for file in (DATABASES, SEARCH_STRINGS, CANDIDATES, DOWNLOADS, EARLIER)]
    style = run.config.output_preferences.citation_style
    formatter = [formatter_versions(), is_own_file(style) and run.digest(f"config/{style}")]
    config = run.config.model_dump(mode="json", exclude={"evidence_table"})
    return [WRITEUP_VERSION, reported, config, formatter, marks_stamp(run)]


def _build_writeup(run: Run) -> Mapping[str, bytes | BaseModel]:
    from ..writeup.build import write_up

    return write_up(run)


PHASES: tuple[Phase, ...] = (
    Phase(0, "databases", DATABASES, (), databases.inputs, databases.build, retried=True),
    Phase(1, "search strings", SEARCH_STRINGS, (DATABASES,), search_strings.inputs, search_strings.build, retried=True),
    Phase(2, "search", CANDIDATES, (DATABASES, SEARCH_STRINGS), candidates.inputs, candidates.build, retried=True),
    Phase(3, "ranking", RANKED, (CANDIDATES,), ranker.inputs, ranker.build, retried=True),
    Phase(4, "PDFs", DOWNLOADS, (RANKED,), downloading.inputs, downloading.build, retried=True),
    Phase(5, "quotes", QUOTES, (RANKED, DOWNLOADS), _quote_inputs, _build_quotes, retried=False),
    Phase(6, "bibliography and report", LIBRARY, (QUOTES, RANKED), _writeup_inputs, _build_writeup, retried=False),
)

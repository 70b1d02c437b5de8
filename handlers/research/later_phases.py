"""Phases 5 and 6: quotes, and the library, bibliography and report made of them.

A `Phase` declares:

- `output`: its JSON file, as a `JsonFile(path, model, items)`. If a person or another program wrote that file, it is
  validated and used, and the phase is not built.
- `needs`: the outputs of earlier phases without which it cannot be built. It waits for them.
- `inputs(run)`: the JSON values that decide its result, such as `run.digest(path)`, `run.pdfs()`, options from
  `run.config` and a version. No timestamps. The files in `needs` count without being named. It must be quick.
- `build(run)`: every output by its path in the run's folder. `output.path` maps to an instance of its model, which
  passes the validation gate, and the others to bytes. A `DropdeskError` fails the run with its message.
- `retried`: whether a failure is tried again after 5, 15 and 45 s. If not, it stands until an input changes or the
  user resumes the run.

The daemon imports this module whenever a desk has a run, so a phase imports what is heavy within `build`.
"""

from collections.abc import Mapping

from pydantic import BaseModel

from ..reading.formats import factors
from ..reading.source import ReadOptions
from .layout import CANDIDATES, DATABASES, DOWNLOADS, RANKED, SEARCH_STRINGS
from .quotes import VERSION as QUOTES_VERSION
from .quotes.models import QUOTES
from .run import Phase, Run
from .writeup import VERSION as WRITEUP_VERSION
from .writeup.models import LIBRARY
from .writeup.pandoc import pandoc_stamp


def _quote_inputs(run: Run) -> object:
    config, settings = run.config, run.settings
    asked = [config.research_question, config.terms, config.most_quote_words, config.search_parameters.target_quotes]
    tools = [factors(ReadOptions.of(settings)), settings.embedding_model, settings.model.query_prefix]
    return [QUOTES_VERSION, run.pdfs(), asked, tools]


def _build_quotes(run: Run) -> Mapping[str, BaseModel]:
    from .quotes.extraction import extract_quotes

    return {QUOTES.path: extract_quotes(run)}


def _writeup_inputs(run: Run) -> object:
    reported = [run.digest(file.path) for file in (DATABASES, SEARCH_STRINGS, CANDIDATES, DOWNLOADS)]
    return [WRITEUP_VERSION, reported, run.config.model_dump(mode="json"), pandoc_stamp()]


def _build_writeup(run: Run) -> Mapping[str, bytes | BaseModel]:
    from .writeup.writing import write_up

    return write_up(run)


LATER_PHASES: tuple[Phase, ...] = (
    Phase(5, "quotes", QUOTES, (RANKED, DOWNLOADS), _quote_inputs, _build_quotes, retried=False),
    Phase(6, "bibliography and report", LIBRARY, (QUOTES, RANKED), _writeup_inputs, _build_writeup, retried=False),
)

"""The table of phases. `later_phases.py` says what each declares."""

from . import candidates, databases, downloading, ranking, search_strings
from .later_phases import LATER_PHASES
from .layout import CANDIDATES, DATABASES, DOWNLOADS, RANKED, SEARCH_STRINGS
from .run import Phase

PHASES: tuple[Phase, ...] = (
    Phase(0, "databases", DATABASES, (), databases.inputs, databases.build, retried=True),
    Phase(1, "search strings", SEARCH_STRINGS, (DATABASES,), search_strings.inputs, search_strings.build, retried=True),
    Phase(2, "search", CANDIDATES, (DATABASES, SEARCH_STRINGS), candidates.inputs, candidates.build, retried=True),
    Phase(3, "ranking", RANKED, (CANDIDATES,), ranking.inputs, ranking.build, retried=True),
    Phase(4, "PDFs", DOWNLOADS, (RANKED,), downloading.inputs, downloading.build, retried=True),
    *LATER_PHASES,
)

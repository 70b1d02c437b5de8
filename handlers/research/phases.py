"""The table of phases."""

from .later_phases import LATER_PHASES
from .run import Phase

PHASES: tuple[Phase, ...] = (*LATER_PHASES,)

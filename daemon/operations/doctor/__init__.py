"""The checks of `dropdesk doctor`."""

from collections.abc import Callable
from typing import Literal, NamedTuple


class Finding(NamedTuple):
    level: Literal["ok", "warning", "problem"]
    """A problem gives wrong results or stops work. With a warning, dropdesk works, if not at its best."""
    message: str
    repair: Callable[[], object] | None = None

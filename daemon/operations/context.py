"""What every operation is given, and the bases of what it takes and returns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from pydantic import BaseModel, ConfigDict

from ...state.stores import Stores
from .grants import Grant

if TYPE_CHECKING:
    from ..pipeline.engine import Engine


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Result(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Page(Protocol):
    def sign_in_url(self) -> str | None:
        """An address that signs a browser in once, within two minutes. None while no page is served."""


@dataclass
class Context:
    stores: Stores
    engine: "Engine | None" = None
    """None outside the daemon. Work is then left in the database, for the next `run`."""
    web: Page | None = None
    """None outside the daemon, and under `run --once`."""
    grants: list[Grant] | None = None
    """Those of the assistant that is asking. None for the desk's owner."""

    def wake(self, rescan: bool = False) -> None:
        """Have the daemon, if this is it, act on what was just written to the database."""
        if self.engine:
            self.engine.refresh(rescan)

    def changed_on_disk(self, name: str) -> None:
        """Have the daemon, if this is it, look at a file or folder of the desk."""
        if self.engine:
            self.engine.changed_on_disk(name)

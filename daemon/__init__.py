"""The process and its doors. The names in `__all__` are dropdesk's Python interface; the rest may change."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..config.errors import DropdeskError
    from ..handlers.contract.stored_documents import ApplicantProfile, CoverLetter, JobPosting, StoredDocument
    from .client.desk import Desk
    from .client.tools import (
        dispatch_files,
        load_dispatcher_db,
        memorydb,
        route_to_agent,
        save_dispatcher_db,
        vectordb,
        write_document,
    )

__all__ = [
    "ApplicantProfile",
    "CoverLetter",
    "Desk",
    "DropdeskError",
    "JobPosting",
    "StoredDocument",
    "dispatch_files",
    "load_dispatcher_db",
    "memorydb",
    "route_to_agent",
    "save_dispatcher_db",
    "vectordb",
    "write_document",
]

# Loaded when first asked for, so that a command which only talks to the daemon starts quickly.
_HOMES = {name: ".client.tools" if name.islower() else "..handlers.contract.stored_documents" for name in __all__}
_HOMES |= {"Desk": ".client.desk", "DropdeskError": "..config.errors"}


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)

"""The process and its doors. The names in `__all__` are dropdesk's Python interface; the rest may change."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..config.errors import DropdeskError
    from .desk import Desk
    from .tools import (
        dispatch_files,
        load_dispatcher_db,
        memorydb,
        route_to_agent,
        save_dispatcher_db,
        vectordb,
        write_document,
    )

__all__ = [
    "Desk",
    "DropdeskError",
    "dispatch_files",
    "load_dispatcher_db",
    "memorydb",
    "route_to_agent",
    "save_dispatcher_db",
    "vectordb",
    "write_document",
]

# Loaded when first asked for, so that a command which only talks to the daemon starts quickly.
_HOMES = dict.fromkeys(__all__, ".tools") | {"Desk": ".desk", "DropdeskError": "..config.errors"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)

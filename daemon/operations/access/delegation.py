"""The operation through which HTTP and MCP perform all others."""

from dataclasses import replace
from typing import Any

from pydantic import RootModel

from ..context import Context, Request
from ..grants import Grant, require
from ..registry import checked, perform
from .offers import OFFERS, PAGE_OFFERS, forbidden


class BehalfRequest(Request):
    operation: str
    request: dict[str, Any]
    read_only: bool = False
    project: str | None = None
    grants: list[Grant] | None = None
    """An assistant's. Whoever holds the token needs none."""
    from_page: bool = False
    """Whether the client has shown a browser's key."""


class Forwarded(RootModel[dict[str, Any]]):
    """That operation's result."""


def on_behalf(context: Context, request: BehalfRequest) -> Forwarded:
    """Perform an operation for an HTTP or MCP client, which may do less than the desk's owner."""
    name, fields = request.operation, request.request
    if not (offer := (PAGE_OFFERS if request.from_page else OFFERS).get(name)):
        raise forbidden(f"`{name[:80]}` is not offered over HTTP or MCP.", "Use the command line or Python.")
    if request.read_only and not offer.reads_only:
        raise forbidden(f"`{name}` changes the desk, and this connection only reads.")
    if given := [field for field in offer.withheld if fields.get(field) not in (None, False)]:
        raise forbidden(f"`{given[0]}` cannot be set over HTTP or MCP.", "Leave it out, or use the command line.")
    require(request.grants, *offer.needs)
    context = replace(context, grants=request.grants)
    may_write = not request.read_only and (request.grants is None or "writing" in request.grants)
    if not may_write and name in ("search", "ask"):
        fields = fields | {"remember": False}
    if offer.guard:
        offer.guard(context.stores, checked(name, fields))
    if request.project is None:
        return Forwarded.model_construct(offer.redact(context, perform(context, name, fields)))
    from .project import Project

    return Forwarded.model_construct(Project(context, request.project).perform(name, fields))

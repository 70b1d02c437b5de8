"""The operations that exist only for the page and for assistants."""

from typing import Literal

from ....config.errors import DropdeskError
from ..context import Context, Request, Result
from ..contract.db import DbRequest, DbResult, db


class ReadRecordsRequest(DbRequest):
    op: Literal["query", "fetch", "list"] = "query"  # pyright: ignore[reportGeneralTypeIssues, reportIncompatibleVariableOverride]


class PageLink(Result):
    url: str


def read_records(context: Context, request: ReadRecordsRequest) -> DbResult:
    """Query, fetch or list stored postings, profiles, letters, reports and messages."""
    return db(context, request)


def page_link(context: Context, request: Request) -> PageLink:
    """An address that signs a browser in once, within two minutes. Keep it off command lines, which others can read."""
    if context.web and (url := context.web.sign_in_url()):
        return PageLink(url=url)
    if not context.stores.settings.web.enabled:
        raise DropdeskError("The page is turned off.", "Set `enabled = true` under [web] in dropdesk.toml.")
    raise DropdeskError("The page is served by the daemon, which is not running.", "Start it with `dropdesk run`.")

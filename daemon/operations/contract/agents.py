"""`route_to_agent`: run one of the contract's three agents on a payload, in the caller's time."""

import json
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, RootModel

from ....config.logs import log
from ....handlers.jobs.application.agents import Reader, generate_letter, parse_posting, parse_profile
from ....state.stores import Stores
from ...workers.worker import Worker
from ..context import Context
from . import ToolRequest
from .queueing import Queue
from .scanning import hash_file
from .tracking import PARSERS


def _payload(given: Any) -> Any:
    """The contract's first version sent it as a string."""
    try:
        return json.loads(given) if isinstance(given, str) else given
    except (ValueError, RecursionError):
        raise ValueError("must be the agent's payload, as a JSON object") from None


class RouteRequest(ToolRequest):
    target_agent: Literal["_job_posting_parser", "_profile_parser", "_cover_letter_generator"]
    message_text: Annotated[dict[str, Any], BeforeValidator(_payload)]
    """The agent's payload."""
    correlation_id: str | None = None
    """For the log. By default the payload's."""
    dispatcher_message_id: str | None = None


class AgentResult(RootModel[dict[str, Any]]):
    """`agent`, `correlation_id` and what that agent made."""


def route_to_agent(context: Context, request: RouteRequest) -> AgentResult:
    """Parse a posting or a CV, or write a letter from the two results. The document is stored too."""
    stores, payload = context.stores, request.message_text
    if handler := PARSERS.get(request.target_agent):
        parse = parse_posting if handler == "jobs" else parse_profile
        with closing(Worker()) as worker:
            result = parse(stores, payload, Reader(lambda path: hash_file(stores, path).digest, worker.run))
        _leave_with_file(stores, payload, handler, result.get("job_posting_id") or result["profile_id"])
    else:
        result = generate_letter(stores, payload)
    # A letter is logged under its posting, so that one id leads from the drop to the last output.
    job = payload.get("job_posting_result")
    traced = request.correlation_id or (job if isinstance(job, dict) else result).get("correlation_id")
    log.info("routed", agent=request.target_agent, correlation_id=traced)
    return AgentResult(result)


def _leave_with_file(stores: Stores, payload: dict[str, Any], handler: str, record_id: str) -> None:
    """An agent upserts. For a file that was forwarded, its record should instead follow that file and go with it."""
    path = (payload.get("file") or {}).get("path")
    if not isinstance(path, str) or payload.get("defaults"):  # defaults are the caller's word, which the file lacks
        return
    records = stores.records
    with stores.database.transaction():
        file = Queue(stores).tracked(Path(path))
        if not file or handler not in file.handler.split("+"):
            return
        doc = records.fetch(record_id)
        if doc and (doc["source"]["ref"], doc["source"]["hash"]) == (path, f"sha256:{file.content_sha256}"):
            if not records.of_file(file.id):
                records.put_for_file(file.id, [doc], rank=file.mtime_ns / 1e9)
            records.delete(record_id)

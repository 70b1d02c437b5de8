"""The hand-off that a parser gets for each forwarded file."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from ....config.errors import ErrorType
from ....config.escaping import valid_name
from ....config.settings import Settings
from ....handlers.core.errors import FileFault, Unfinished
from ....handlers.core.source import ReadOptions, Source
from ....handlers.formats.readers import read_file
from ...workers.worker import Worker
from .finding import Found, problem

_POSTING = ("job_posting_pdf", "store_job_posting")
_PAYLOADS = {"_profile_parser": ("applicant_profile_file", "store_applicant_profile")}


def handoff(found: Found, agent: str, thread_id: str, message_id: str, text: str | None) -> dict[str, Any]:
    kind, storing = _PAYLOADS.get(agent, _POSTING)
    file = {"path": str(found.path), "name": valid_name(found.path.name), **found.facts()}
    payload = {
        "type": kind,
        "correlation_id": found.digest,
        "link": {"thread_id": thread_id, "message_id": message_id},
        "file": file if text is None else file | {"content": text},
        # Content that has a record is never forwarded.
        "db": {"existing_record_id": None, "processing_state": "queued"},
        "requested_actions": ["parse", "extract_text", storing, "mark_processed_on_success"],
    }
    return {
        "target_agent": agent,
        "message_text": payload,
        "correlation_id": found.digest,
        "dispatcher_message_id": message_id,
    }


def texts(files: list[Found], settings: Settings, warnings: list[dict[str, str]]) -> Iterator[str | None]:
    """Each file's text, read in a worker under the limits. A file without one is forwarded all the same."""
    with closing(Worker()) as worker:
        for found in files:
            text = None
            try:
                text = worker.run(read_file, Source(found.path, ReadOptions.of(settings))).text
            except FileFault as fault:
                warnings.append(problem(found.path, fault))
            except Unfinished:  # OCR can take minutes, so it is left to the parser
                warnings.append(
                    problem(found.path, FileFault(ErrorType.SCAN, "is a scan, so its text is not included", ""))
                )
            yield text

"""The OpenAPI document, made from the models of the operations that are offered."""

from functools import cache
from importlib.metadata import version
from typing import Any, get_args

from pydantic.json_schema import models_json_schema

from .. import operations
from ..operations.access.offers import OFFERS, Data, without_fields
from ..operations.filing.changes import IfTaken
from .events import STREAMED

_SCHEMAS = "#/components/schemas/"
_TEXT = {"type": "string"}
_FAILURE = {
    "type": "object",
    "required": ["ok", "error", "hints"],
    "properties": {
        "ok": {"const": False},
        "error": _TEXT,
        "hints": {"type": "array", "items": _TEXT},
        "error_type": _TEXT,
    },
}
_UPLOADED = {
    "type": "object",
    "required": ["path", "bytes", "already_there"],
    "properties": {
        "path": _TEXT,
        "bytes": {"type": "integer"},
        "already_there": {"type": "boolean"},
        "undo": {"type": "array", "items": {"$ref": _SCHEMAS + "Step"}},
    },
}
_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


@cache
def document() -> Data:
    models = {name: operations.models_of(name) for name in OFFERS}
    wanted: list[Any] = [
        pair for both in models.values() for pair in zip(both, ("validation", "serialization"), strict=True)
    ]
    references, top = models_json_schema(wanted, ref_template=_SCHEMAS + "{model}")
    schemas, paths = top["$defs"], {}
    for name, (takes, returns) in models.items():
        request = schemas[references[takes, "validation"]["$ref"].removeprefix(_SCHEMAS)]
        body = _json(without_fields(request, OFFERS[name].withheld))
        route = _route(name, operations.function_of(name).__doc__, _success(references[returns, "serialization"]))
        route["requestBody"] = {"required": bool(request.get("required")), "content": body}
        paths[f"/api/{name}"] = {"post": route}
    return {
        "openapi": "3.1.0",
        "info": {"title": "dropdesk", "version": version("dropdesk")},
        "security": [{"token": []}],
        "paths": paths | _other_paths(),
        "components": {
            "schemas": schemas | {"Refusal": _FAILURE},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer", "description": "AppData/token"}},
        },
    }


def _other_paths() -> Data:
    def parameter(name: str, meaning: str, schema: Data, required: bool = True) -> Data:
        return {"name": name, "in": "query", "required": required, "description": meaning, "schema": schema}

    upload = _route(
        "upload", "Put a file into the inbox. By default, a name that is taken gets a number.", _success(_UPLOADED)
    )
    upload["requestBody"] = {"content": _BYTES}
    upload["parameters"] = [
        parameter("path", "From the desk.", _TEXT | {"examples": ["inbox/library/notes.md"]}),
        parameter("modified", "The file's time, in epoch seconds.", {"type": "number", "minimum": 0}, False),
        parameter("if_taken", "What to do if the name is in use.", {"enum": list(get_args(IfTaken))}, False),
        parameter("instead_of", "The file of which this is the next version.", _TEXT, False),
    ]
    download = _route("download", "Fetch a file that the desk tracks or has written.", _BYTES | {"image/svg+xml": {}})
    download["parameters"] = [parameter("path", "Absolute, or from the desk.", _TEXT)]
    summary = f"Server-sent events, as in the log: {', '.join(STREAMED)}; and `missed`, for a client that fell behind."
    events = _route("events", summary, {"text/event-stream": {"schema": _TEXT}})
    return {"/api/upload": {"post": upload}, "/api/download": {"get": download}, "/api/events": {"get": events}}


def _route(name: str, summary: str | None, content: Data) -> Data:
    refusal = {"description": "What is wrong, and what to try.", "content": _json({"$ref": _SCHEMAS + "Refusal"})}
    responses = {"200": {"description": "Done.", "content": content}, "default": refusal}
    return {"operationId": name, "summary": (summary or name).partition("\n")[0], "responses": responses}


def _success(result: Data) -> Data:
    return _json(
        {"type": "object", "required": ["ok", "result"], "properties": {"ok": {"const": True}, "result": result}}
    )


def _json(schema: Data) -> Data:
    return {"application/json": {"schema": schema}}

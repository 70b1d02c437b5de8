"""`db`: the storage contract, a request a line."""

import codecs
import io
import json
import sys
from collections.abc import Iterator
from typing import Any

import click

from ...config.decoding import decode_bytes
from ...config.errors import DropdeskError, ErrorType
from .common import open_desk, print_json

_HINT = 'Write one JSON object a line, in UTF-8, such as {"op": "list"}.'


@click.command()
def db() -> None:
    """Store and find documents: one JSON request a line in, one envelope a line out.

    \b
    {"op": "upsert", "doc": {"id": "report_1", "type": "report", "content": {"text": "…"}}}
    {"op": "fetch", "id": "report_1"}
    {"op": "query", "query": "…", "k": 5, "filters": {"type": "report"}}
    {"op": "list", "filters": {"type": "report"}, "limit": 50}
    {"op": "delete", "id": "report_1"}
    """
    desk = open_desk()
    if sys.stdin.isatty():
        click.echo(f"{_HINT} End with Ctrl-D.", err=True)
    for number, line in enumerate(_lines(), 1):
        if line.strip():
            try:
                print_json(desk.db(_request(number, line)))
            except DropdeskError as error:
                print_json(error.envelope())


def _lines() -> Iterator[str]:
    """Each as soon as it is there, so that a program can wait for one reply before it sends the next request."""
    stream = io.BufferedReader(io.FileIO(sys.stdin.fileno(), closefd=False))
    wide = stream.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)  # as PowerShell saves it
    return io.TextIOWrapper(stream, "utf-16" if wide else "utf-8", "replace" if wide else "surrogateescape")


def _request(number: int, line: str) -> Any:
    text, guesses = decode_bytes(line.encode("utf-8", "surrogateescape"))
    try:
        if guesses:  # a wrong one would be stored
            raise UnicodeError
        return json.loads(text)
    except UnicodeError:
        cause = "is not UTF-8"
    except json.JSONDecodeError as error:
        cause = f"is not JSON ({error.msg.removesuffix(' at').lower()} at column {error.colno})"
    except ValueError:
        cause = "holds a number with too many digits"
    except RecursionError:
        cause = "is nested too deeply"
    raise DropdeskError(f"Line {number} {cause}.", _HINT, error_type=ErrorType.REQUEST)

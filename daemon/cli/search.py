"""`search`, and the options and batches that it shares with other queries."""

import json
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from ...config.errors import DropdeskError
from ..client.socket_client import envelope_of
from .common import F, Reply, open_desk, print_json, report, say, wants_json, warn
from .listing import hit_location, save_listing, show_hits

_FORM = 'Write each line as {"query": "…"}.'
_EXCLUSION = re.compile(r'-(?:[^\W\d_]{2}|")')


class QueryCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """In `search boiler -invoice`, the last word is part of the query and no cluster of options."""
        return super().parse_args(ctx, [f" {word}" if _EXCLUSION.match(word) else word for word in args])


def query_options(function: F) -> F:
    options: tuple[Callable[[F], F], ...] = (
        click.option("--batch", metavar="FILE", help='Answer each {"query": …} line of FILE with an envelope.'),
        click.option("--before", metavar="DATE", help="Only documents dated then or earlier."),
        click.option("--after", metavar="DATE", help="Only documents dated then or later: 2026-03-31, 2026-03, 2026."),
        click.option("--type", metavar="T", multiple=True, help="Only this kind of document, such as pdf."),
        click.option("--project", metavar="P", multiple=True, help="Only this project."),
        click.argument("words", nargs=-1),
    )
    for option in options:
        function = option(function)
    return function


def run_queries(
    operation: str, words: tuple[str, ...], batch: str | None, show: Callable[[Reply, Reply], None], **options: Any
) -> None:
    if bool(words) == bool(batch):
        raise click.UsageError("Give either a query or --batch.")
    desk = open_desk()
    if not batch:
        asked = {"query": " ".join(words), "project": options["project"]}
        report(desk.call(operation, **options | asked), partial(show, asked))
        return

    def answer(number: int, line: str) -> Reply:
        try:
            query = json.loads(line)["query"]
        except (ValueError, KeyError, TypeError, RecursionError):
            raise DropdeskError(f"Line {number} of {_named(batch)} is not a query.", _FORM) from None
        return desk.call(operation, query=query, **options)

    for number, line in enumerate(_read_batch(batch).split("\n"), 1):
        if line.strip():
            print_json(envelope_of(answer, number, line))


@click.command(cls=QueryCommand)
@click.option("-k", type=int, default=10, metavar="N", help="How many passages to show.  [default: 10]")
@click.option("--mode", type=click.Choice(["hybrid", "keyword", "semantic"]), default="hybrid", show_default=True)
@click.option("--rerank", is_flag=True, help="Have a cross-encoder look over the best hits. Slower.")
@query_options
def search(**options: Any) -> None:
    """Find passages by keyword and by meaning.

    Within the query, "a phrase" must appear and -word must not, and project:P, path:PART, tag:T, type:T and
    decision:STATUS filter. Afterwards, `dropdesk open N` opens hit N.

    \b
    dropdesk search 'boiler "annual service" -invoice path:house'
    """
    run_queries(
        "search", show=partial(_show, options["mode"]), excerpts=not (wants_json() or options["batch"]), **options
    )


def _show(mode: str, asked: Reply, result: Reply) -> None:
    save_listing(asked, list(map(hit_location, result["hits"])))
    if not result["hits"]:
        say("Nothing found so far." if any(result["incomplete"].values()) else "Nothing found.")
    elif result["unknown_words"] and mode == "hybrid":
        say("No word matched. `--mode semantic` lists the nearest passages all the same.")
    else:
        show_hits(result["hits"])
    warn(result["warnings"], "Note: ")


def _read_batch(name: str) -> str:
    from ...handlers.core.errors import FileFault
    from ...handlers.text.decoding import decode

    try:
        return decode(sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()).text
    except FileFault as fault:
        raise DropdeskError(f"{_named(name)} {fault.cause}.", _FORM, error_type=fault.error_type) from None


def _named(name: str) -> str:
    return "standard input" if name == "-" else name

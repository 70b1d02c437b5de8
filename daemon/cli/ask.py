"""`ask`."""

import contextlib
import textwrap
from typing import Any

import click

from ...config.errors import DropdeskError
from .coach import show_pause, show_suggestions
from .common import Reply, open_desk, say, warn
from .listing import INDENT, Location, hit_location, save_listing, show_hits, show_place, show_text
from .search import QueryCommand, query_options, run_queries


@click.command(cls=QueryCommand)
@click.option("--coach/--no-coach", default=None, help="Add suggestions, or none, whatever `dropdesk coach` is set to.")
@click.option("--coach-anyway", is_flag=True, help="Add suggestions, even of a type that was shown lately.")
@query_options
def ask(coach: bool | None, coach_anyway: bool, **options: Any) -> None:
    """Answer with the library's own sentences, or say that it does not know.

    Within the question, project:P, path:PART, tag:T, type:T and decision:STATUS filter.
    Afterwards, `dropdesk open N` opens source N, and `dropdesk right N` or `wrong N` says what you think of it.

    \b
    dropdesk ask "When is the boiler serviced?"
    """
    run_queries("ask", show=_show, coach=coach_anyway or coach, coach_show_anyway=coach_anyway, **options)


def _show(asked: Reply, result: Reply) -> None:
    show_text(result["answer"], [])
    if block := result["block"]:
        say("\n" + textwrap.indent(block["text"], "    "))
    say()
    for number, citation in enumerate(citations := result["citations"], 1):
        date = citation["source_date"]
        dated = f"{date[:10]}, freshness {citation['freshness']}" if date else "undated"
        note = f"({citation['decision']['status']}, {dated})" if citation["decision"] else f"({dated})"
        show_place(f"[{number}]", citation["source"], citation["locator_type"], citation["locator"], note)
        if cell := citation["cell"]:
            show_text(f"row “{cell['row']}”" + f", column “{cell['column']}”" * bool(cell["column"]), [], INDENT + " ")
        if result["worded_by"] is not None:
            show_text(f"“{citation['quote']}”", [], INDENT + " ")
    _show_nearest(result["nearest"], result["closest"])
    save_listing(asked, [*map(_location, citations), *map(hit_location, result["nearest"])])
    if result["worded_by"] is not None:
        say(f"Worded from these quotes by the language model {result['worded_by']}".strip() + ".", dim=True)
    warn(result["warnings"], "Note: ")
    show_suggestions(result["suggestions"])
    show_pause(result["resting"])


def _show_nearest(hits: list[Reply], has_closest: bool) -> None:
    if has_closest:
        say("The closest passage, which may answer it:\n", bold=True)
        show_hits(hits[:1])
        say("If that's it, say `dropdesk right 1`; if not, `dropdesk wrong 1`.\n")
    if others := hits[has_closest:]:
        say(f"{'Other near' if has_closest else 'The nearest'} passages, which do not seem to answer it:\n", dim=True)
        show_hits(others)


def _location(citation: Reply) -> Location:
    span = None
    with contextlib.suppress(DropdeskError):  # its file has just changed, which `right` and `wrong` will say
        wanted = {"id": citation["id"], "quote": citation["quote"], "cell": citation["cell"]}
        span = open_desk().call("passage", **wanted, before=0, after=0)["quote_span"]
    return Location.of(citation["source"], citation["locator"], citation["id"], span[0] if span else 0)

"""`ask`."""

import textwrap
from typing import Any

import click

from .coach import show_suggestions
from .common import Reply, say, warn
from .listing import INDENT, Location, save_listing, show_hits, show_place, show_text
from .search import QueryCommand, query_options, run_queries


@click.command(cls=QueryCommand)
@click.option("--coach/--no-coach", default=None, help="Add suggestions, or none, whatever `dropdesk coach` is set to.")
@click.option("--coach-anyway", is_flag=True, help="Add suggestions, even of a type that was shown lately.")
@query_options
def ask(coach: bool | None, coach_anyway: bool, **options: Any) -> None:
    """Answer with the library's own sentences, or say that it does not know.

    Within the question, project:P, path:PART, tag:T, type:T and decision:STATUS filter.
    Afterwards, `dropdesk open N` opens source N.

    \b
    dropdesk ask "When is the boiler serviced?"
    """
    run_queries("ask", show=_show, coach=coach_anyway or coach, coach_show_anyway=coach_anyway, **options)


def _show(result: Reply) -> None:
    show_text(result["answer"], [])
    if block := result["block"]:
        say("\n" + textwrap.indent(block["text"], "    "))
    say()
    for number, citation in enumerate(citations := result["citations"], 1):
        dated = f"{citation['source_date'][:10]}, " if citation["source_date"] else ""
        status = f"{citation['decision']['status']}, " if citation["decision"] else ""
        note = f"({status}{dated}freshness {citation['freshness']})"
        show_place(f"[{number}]", citation["source"], citation["locator_type"], citation["locator"], note)
        if result["worded_by"] is not None:
            show_text(f"“{citation['quote']}”", [], INDENT + " ")
    if citations:
        save_listing([Location.of(citation["source"], citation["locator"]) for citation in citations])
    elif result["nearest"]:
        say("The nearest passages, which do not seem to answer it:\n", dim=True)
        show_hits(result["nearest"])
    if result["worded_by"] is not None:
        say(f"Worded from these quotes by the language model {result['worded_by']}".strip() + ".", dim=True)
    warn(result["warnings"], "Note: ")
    show_suggestions(result["suggestions"])

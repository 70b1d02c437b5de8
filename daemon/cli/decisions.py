"""`decisions`, and the commands that change them."""

import textwrap
from typing import Any

import click

from ...config.escaping import one_line
from ...handlers.text.locators import place
from .common import Reply, counted, open_desk, report, say, short_path

_COLOURS = {"proposed": "yellow", "decided": "green", "superseded": "magenta", "obsolete": "red"}
_INDENT = " " * 6
_reason = click.option("--reason", metavar="TEXT", help="Why. It is kept in the decision's history.")


class _Decisions(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """`decisions 3` is short for `decisions history 3`."""
        return super().resolve_command(ctx, ["history", *args] if args[0].isdecimal() else args)


@click.group(cls=_Decisions, invoke_without_command=True)
@click.option("--status", metavar="S", multiple=True, help="Only proposed, decided, superseded or obsolete ones.")
@click.option("--project", metavar="P", multiple=True, help="Only this project.")
def decisions(status: tuple[str, ...], project: tuple[str, ...]) -> None:
    """List the decisions found in decision records and notes.

    The number before each is its ID, which is not the record's own number. `decisions ID` shows it in full.
    """
    if click.get_current_context().invoked_subcommand:
        return

    def show(result: Reply) -> None:
        for item in result["items"]:
            _show(item)
            say()
        if result["items"]:
            say(f"{counted(len(result['items']), 'decision')}. `dropdesk decisions history ID` shows one in full.")
        elif status or project:
            say("No decision passes these filters. `dropdesk decisions` lists all, and `dropdesk health` the projects.")
        else:
            say('No decisions yet. They are found in decision records, and in notes with lines like "Decision: …".')

    report(open_desk().call("decisions", status=list(status), project=list(project)), show)


@decisions.command("set")
@click.argument("id", type=int)
@click.argument("status")
@_reason
def set_status(**request: Any) -> None:
    """Set a decision's STATUS: proposed, decided, superseded or obsolete.

    It holds whatever the file says, and the file is not changed. `auto` goes by the file again.
    """
    report(open_desk().call("decision_set", **request), _show)


@decisions.command()
@click.argument("old", type=int)
@click.argument("new", type=int)
@_reason
def supersede(old: int, new: int, reason: str | None) -> None:
    """Record that decision OLD is replaced by decision NEW."""
    report(open_desk().call("decision_supersede", id=old, by=new, reason=reason), _show)


@decisions.command()
@click.argument("id", type=int)
@_reason
def reject(**request: Any) -> None:
    """Turn a decision down, which makes it obsolete."""
    report(open_desk().call("decision_reject", **request), _show)


@decisions.command()
@click.argument("id", type=int)
@_reason
def confirm(**request: Any) -> None:
    """Say that a decision still holds, so that `health` does not call it stale for another 90 days."""
    report(open_desk().call("decision_confirm", **request), _show)


@decisions.command()
@click.argument("id", type=int)
def history(**request: Any) -> None:
    """Show a decision in full, with what it replaced, what replaced it, and its changes."""
    report(open_desk().call("decision_history", **request), _show_history)


def _show_history(result: Reply) -> None:
    _show(result["decision"], in_full=True)
    for heading, items in (("It replaced", result["predecessors"]), ("It was replaced by", result["successors"])):
        if items:
            say(f"\n{heading}", bold=True)
        for item in items:
            _show(item)
    say("\nChanges", bold=True)
    for event in result["events"]:
        successor = f" by id {event['superseded_by']}" if event["superseded_by"] else ""
        origin = (
            "confirmed by you" if event["confirms"] else "set by you" if event["origin"] == "user" else "from the files"
        )
        reason = f": {one_line(event['reason'])}" if event["reason"] else ""
        say(f"{_INDENT}{event['at'][:10]}  {event['status']}{successor}, {origin}{reason}")


def _show(item: Reply, in_full: bool = False) -> None:
    say(f"{item['id']:<5} ", bold=True, nl=False)
    say(_standing(item), fg=_COLOURS[item["status"]], nl=False)
    say("".join(f"  {one_line(part)}" for part in (item["decision_date"], item["title"]) if part), bold=True)
    lines = item["decision_text"].replace("**", "").split("\n")
    running = " ".join(line if line.endswith(tuple(".:,;!?…")) else f"{line};" for line in lines).removesuffix(";")
    for line in lines if in_full else [textwrap.shorten(running, 180, placeholder="…")]:
        _wrapped(line)
    if in_full and item["context"] and item["context"] != item["title"]:
        _wrapped(f"Context: {one_line(item['context'])}", dim=True)
    say(f"{_INDENT}{short_path(item['source'])}  {place(item['locator_type'], item['locator'])}", fg="cyan")


def _standing(item: Reply) -> str:
    text = item["status"]
    if item["superseded_by"]:
        text += f"{'' if text == 'superseded' else ', replaced'} by id {item['superseded_by']}"
    elif text == "superseded" and item["stated_successor"]:
        text += f' by "{one_line(item["stated_successor"])}" (not found on this desk)'
    if item["confirmed_at"] and item["status"] in ("proposed", "decided"):
        text += f", confirmed on {item['confirmed_at'][:10]}"
    return text + " (set by you)" * item["set_by_user"]


def _wrapped(text: str, **style: Any) -> None:
    say(textwrap.fill(text, 100, initial_indent=_INDENT, subsequent_indent=_INDENT), **style)

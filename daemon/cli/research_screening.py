"""The commands of `dropdesk research` that screen a run's papers."""

import shutil
import sys
import textwrap
from pathlib import Path
from typing import Any

import click

from ...config.errors import DropdeskError
from ...config.escaping import one_line, valid_name
from .common import Reply, counted, open_desk, report, say, short_path, wants_json

run_option = click.option("--run", metavar="RUN", help="The run's name, or its start. By default the latest.")
_KEYS = {"i": "in", "o": "out", "m": "maybe"}
_STAGES = {"abstract": "abstracts", "full_text": "full texts"}


@click.command()
@click.argument("decision", type=click.Choice(("in", "out", "maybe", "clear")))
@click.argument("names", nargs=-1, required=True, metavar="PAPER...")
@click.option("--full-text", is_flag=True, help="This is your verdict on the full text.")
@click.option("--reason", metavar="TEXT", help="Why it is out.")
@click.option("--note", metavar="TEXT", help="A note of your own.")
@click.option("--agreed", is_flag=True, help="Resolve a conflict between screeners.")
@run_option
def mark(decision: str, names: tuple[str, ...], full_text: bool, **options: Any) -> None:
    """Mark papers, by source id or DOI. The rest are ranked again by what you marked."""
    value, done = (None, "Cleared") if decision == "clear" else (decision, f"Marked {decision}")
    stage = "full_text" if full_text else "abstract"
    marked = open_desk().call("research_mark", papers=list(names), decision=value, stage=stage, **options)
    report(marked, lambda result: say(f"{done}: {', '.join(result['source_ids'])}."))


@click.command()
@click.argument("run", required=False)
def screen(run: str | None) -> None:
    """Screen the papers of RUN one by one, the best first. Without a terminal, show the next and the progress."""
    desk, done = open_desk(), []
    state = desk.call("research_screening", run=run)
    run = state["run_id"]
    while state["paper"] and sys.stdin.isatty() and not wants_json():
        _show_next(state)
        say("[i]n  [o]ut  [m]aybe  [u]ndo  [q]uit\n", bold=True)
        while (key := click.getchar().lower()) not in (*_KEYS, "q", *"u" * bool(done)):
            pass
        if key == "q":
            return
        paper = done.pop() if key == "u" else state["paper"]["source_id"]
        desk.call("research_mark", run=run, papers=[paper], decision=_KEYS.get(key), in_turn=True)
        done += [paper] * (key != "u")
        state = desk.call("research_screening", run=run, paper=paper if key == "u" else None)
    report(state, _show_next)


def _show_next(state: Reply) -> None:
    paper, progress, width = state["paper"], state["progress"], min(shutil.get_terminal_size().columns, 110)
    if paper:
        say(textwrap.fill(one_line(f"{paper['source_id']}  {paper['title']}"), width), bold=True)
        facts = ("; ".join(paper["authors"][:3]), paper["year"], paper["venue"])
        say(one_line(" · ".join(str(fact) for fact in facts if fact)), dim=True)
        say(textwrap.fill(one_line(paper["abstract"] or "It has no abstract."), width) + "\n")
    marks = ", ".join(f"{count:,} {name}" for name, count in progress["counts"].items())
    say(f"{progress['read']:,} of {progress['total']:,} read: {marks}.")
    if paper and progress["read"]:
        sure = f"At {progress['confidence']:.0%} confidence"
        rule = "The stopping rule is met." if progress["may_stop"] else "Go on."
        say(f"{sure}, at most {progress['most_unseen']:,} of the unread are relevant. {rule}", dim=True)


@click.command()
@click.argument("run", required=False)
def conflicts(run: str | None) -> None:
    """Show how far the screeners of RUN agree, and the papers on which they differ."""

    def show(result: Reply) -> None:
        for problem in result["problems"]:
            say(one_line(problem), fg="yellow")
        if not result["items"]:
            say("No paper has been marked by two screeners. `dropdesk research sheet` writes a sheet for a second.")
        for one in result["items"]:
            kappa = "undefined" if one["kappa"] is None else f"{one['kappa']:.2f}"
            alike = f"{one['alike']:,} of {one['papers']:,} {_STAGES[one['stage']]}"
            say(f"{one_line(' and '.join(one['screeners']))} agree on {alike}. Cohen's kappa is {kappa}.", bold=True)
        for one in result["conflicts"]:
            marks = ", ".join(f"{name}: {decision}" for name, decision in one["decisions"].items())
            remarks = " (full text)" * (one["stage"] == "full_text") + f"; agreed: {one['agreed']}" * bool(
                one["agreed"]
            )
            say(one_line(f"{one['source_id']}: {marks}{remarks}. {one['paper']['title']}"), dim=bool(one["agreed"]))
        if unresolved := sum(not one["agreed"] for one in result["conflicts"]):
            say(f"\n{counted(unresolved, 'conflict')} to resolve, with `dropdesk research mark in ID --agreed`.")

    report(open_desk().call("research_agreement", run=run), show)


@click.command()
@click.argument("output", type=click.Path(path_type=Path))
@run_option
def sheet(output: Path, run: str | None) -> None:
    """Write a sheet without marks to OUTPUT, for a second screener to fill in."""
    content = open_desk().call("research_sheet", run=run)["content"]
    try:
        with output.open("xb") as file:
            file.write(content.encode())
    except OSError as error:
        raise DropdeskError(f"{valid_name(output)} cannot be written: {error.strerror}.", "Name a new file.") from None
    advice = "Once it is filled in, put it in the run as screening-NAME.csv."
    report({"path": valid_name(output.absolute())}, lambda result: say(f"Wrote {short_path(result['path'])}. {advice}"))

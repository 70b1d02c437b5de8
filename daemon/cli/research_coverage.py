"""The commands of `dropdesk research` that test and widen a run's search."""

import click

from ...config.escaping import one_line
from .common import Reply, counted, open_desk, report, say
from .research_screening import run_option


@click.command()
@click.argument("run", required=False)
@click.option("--key-paper", "names", multiple=True, metavar="TEXT", help="Add a DOI or title that it must find.")
def coverage(run: str | None, names: tuple[str, ...]) -> None:
    """Show which key papers the search of RUN misses and why, and what snowballing and searching again added."""
    desk = open_desk()
    if names:
        config = desk.call("research_config", run=run)
        changes = {"key_papers": list(dict.fromkeys([*config["values"]["key_papers"], *names]))}
        desk.call("research_configure", run=config["run_id"], changes=changes, version=config["version"])
    report(desk.call("research_coverage", run=run), _show)


def _show(result: Reply) -> None:
    say("Concepts", bold=True)
    for terms in result["concepts"]:
        say(f"  {one_line(' OR '.join(terms))}")
    if draft := result["draft"]:
        before = f" ({draft['matched_before']:,} before it was mended)" * bool(draft["mendings"])
        say(
            f"  The draft finds {draft['matched']:,} of {counted(draft['papers'], 'paper')} of yours{before}.", dim=True
        )
    say("\nKey papers", bold=True)
    for paper in result["key_papers"]:
        _show_key_paper(paper)
    for name in result["pending_key_papers"]:
        say(f"  not tried yet: {one_line(name)}", dim=True)
    if not result["key_papers"] + result["pending_key_papers"]:
        say("  None are named. `--key-paper` adds one.", dim=True)
    snowballing, update = result["snowballing"], result["update"]
    say("\nSnowballing", bold=True)
    say(f"  From {counted(len(snowballing['followed']), 'paper')}: {_found(snowballing['found'], snowballing)}")
    if waiting := snowballing["waiting"]:
        say(f"  `dropdesk research snowball` follows {counted(len(waiting), 'more paper')} marked in.", dim=True)
    if update:
        say("\nSearched again", bold=True)
        say(f"  First on {update['dates'][0]}, last on {update['dates'][-1]}: {_found(update['new'], update)}")


def _found(count: int, part: Reply) -> str:
    return f"{counted(count, 'new paper')}, {part['unscreened']:,} not screened yet."


def _show_key_paper(paper: Reply) -> None:
    state = f"found in {', '.join(paper['found_in'])}" if paper["found_in"] else "missed"
    say("  " + one_line(f"{paper['title'] or paper['named']}: {state}"), fg="green" if paper["found_in"] else "red")
    for miss in paper["misses"]:
        fault = "is shut out by" if miss["is_negated"] else "has no term of"
        say("    " + one_line(f"It {fault} ({' OR '.join(miss['concept'])}) in {', '.join(miss['strings'])}."))
        if miss["term"]:
            say(
                "    " + one_line(f'`dropdesk research widen "{miss["concept"][0]}" "{miss["term"]}"` lets it in.'),
                dim=True,
            )
    for remark in paper["remarks"]:
        say(f"    {one_line(remark)}", dim=True)


@click.command()
@click.argument("concept")
@click.argument("term")
@run_option
def widen(concept: str, term: str, run: str | None) -> None:
    """Add TERM to the concept that has the term CONCEPT. The search runs again."""
    widened = open_desk().call("research_widen", run=run, concept=concept, term=term)
    report(widened, lambda result: say(f"The concept is now: {one_line(' OR '.join(result['concept']))}"))


@click.command()
@click.argument("papers", nargs=-1, metavar="[PAPER]...")
@click.option(
    "--direction", type=click.Choice(("backward", "forward", "both")), default="both", help="Both by default."
)
@click.option("--undo", is_flag=True, help="Take all snowballing back.")
@run_option
def snowball(papers: tuple[str, ...], direction: str, undo: bool, run: str | None) -> None:
    """Add the papers that those marked in cite (backward), and those that cite them (forward)."""

    def show(result: Reply) -> None:
        if not (named := ", ".join(result["source_ids"])):
            say("Nothing was followed." if undo else "All the papers marked in have been followed.")
        elif undo:
            say(f"The citations of {named} are no longer followed.")
        else:
            when = "soon" if result["daemon_running"] else "after `dropdesk run --once`"
            say(f"Following {named}. `dropdesk research papers --only snowballed` lists the finds {when}.")

    report(open_desk().call("research_snowball", run=run, papers=list(papers), direction=direction, undo=undo), show)

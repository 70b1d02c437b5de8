"""`coach`, and how its suggestions are printed after an answer."""

from typing import Any

import click

from ...config.escaping import one_line
from .common import Reply, counted, open_desk, report, say, short_path, warn

_project = click.option("--project", metavar="P", help="Only for questions within this project.")


@click.group(invoke_without_command=True)
def coach() -> None:
    """Show or set Coach Mode, which adds up to three suggestions after an answer."""
    if not click.get_current_context().invoked_subcommand:
        report(open_desk().call("coach"), _show_settings)


@coach.command()
@_project
@click.option("--cooldown-days", type=int, metavar="N", help="How long a type of suggestion rests.")
def on(**request: Any) -> None:
    """Turn Coach Mode on."""
    report(open_desk().call("coach", mode="on", **request), _show_settings)


@coach.command()
@_project
def off(**request: Any) -> None:
    """Turn Coach Mode off."""
    report(open_desk().call("coach", mode="off", **request), _show_settings)


@coach.command()
@click.option("--project", metavar="P", required=True, help="The project.")
def auto(**request: Any) -> None:
    """Have a project follow the global mode again."""
    report(open_desk().call("coach", mode="auto", **request), _show_settings)


@coach.command()
@click.argument("suggestion")
@_project
def dismiss(**request: Any) -> None:
    """See no more of a SUGGESTION's type for the cooldown. Give its id or its type."""

    def show(result: Reply) -> None:
        scope = "that name no project" if result["project"] == "all" else f"within {one_line(result['project'])}"
        say(f"No {result['type']} suggestions until {result['until'][:10]}, for questions {scope}.")

    report(open_desk().call("coach_dismiss", **request), show)


def show_suggestions(suggestions: list[Reply]) -> None:
    if suggestions:
        say("\nSuggestions (Coach Mode):", bold=True)
    for number, suggestion in enumerate(suggestions, 1):
        say(f"{number}. {'Hypothesis: ' * suggestion['hypothesis']}{one_line(suggestion['text'])}")
        say(f"   Why: {one_line(suggestion['why'])}")
        for path in suggestion["evidence"]:
            say(f"   Evidence: {short_path(path)}", fg="cyan")
        say(f"   Dismiss: dropdesk coach dismiss {suggestion['id'][:8]}", dim=True)


def show_pause(resting: list[Reply]) -> None:
    if resting:
        held, until = counted(len(resting), "suggestion"), min(each["until"] for each in resting)
        say(f"\nCoach Mode holds back {held} until {until}, having made the like lately. See --coach-anyway.", dim=True)


def _show_settings(result: Reply) -> None:
    words = {"coach": "on", "boring": "off"}
    say(f"Coach Mode is {words[result['global_mode_default']]}{' by default' * bool(result['per_project_mode'])}.")
    for project, mode in sorted(result["per_project_mode"].items()):
        say(f"It is {words[mode]} for questions within {one_line(project)}.")
    if "coach" in (result["global_mode_default"], *result["per_project_mode"].values()):
        days = counted(result["coach_cooldown_days"], "day")
        say(f"Up to three suggestions follow an answer of `dropdesk ask`. Each kind is shown at most once in {days}.")
    else:
        say("`dropdesk coach on` adds up to three suggestions after each answer, such as a gap in your notes.")
    warn(result["warnings"])

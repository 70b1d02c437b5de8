"""`health`, for a person."""

import click

from ...config.escaping import one_line
from .common import Reply, counted, open_desk, report, say, short_path

MAX_LINES = 5
MAX_TASKS = 8
_GROUPS = {"broken": ("Broken", "red"), "upkeep": ("Upkeep", "yellow"), "growth": ("Worth adding", None)}


@click.group(invoke_without_command=True)
@click.option("--project", metavar="P", multiple=True, help="Only this project.")
@click.option("--all", "everything", is_flag=True, help="Cut no list short.")
def health(project: tuple[str, ...], everything: bool) -> None:
    """Show what failed, what is stale or unanswered, and what to fix first."""
    if not click.get_current_context().invoked_subcommand:
        report(open_desk().call("health", project=list(project)), lambda result: _show(result, everything))


@health.command()
@click.argument("task")
@click.option("--undo", is_flag=True, help="Put it back.")
def dismiss(task: str, undo: bool) -> None:
    """Take a TASK off the fix queue, by the id that `health` prints after it."""
    done = "Back in the queue" if undo else "Dismissed"
    report(open_desk().call("health_dismiss", task=task, undo=undo), lambda r: say(one_line(f"{done}: {r['reason']}")))


def _show(result: Reply, everything: bool) -> None:
    def section(heading: str, lines: list[str]) -> None:
        if lines:
            say(heading, bold=True)
            shown = lines if everything else lines[:MAX_LINES]
            for line in shown:
                say(f"  {one_line(line)}")
            _more(len(lines) - len(shown))
            say()

    stale = result["stale"]
    ages = ", ".join(f"{count:,} over {days} days" for days, count in stale["older_than_days"].items() if count)
    statuses = ", ".join(f"{count:,} {status}" for status, count in result["decisions"].items())
    warned = [f"{short_path(file['path'])}: {text}" for file in result["file_warnings"] for text in file["warnings"]]
    section("Projects", [_project(each) for each in result["projects"]])
    section("Decisions", [statuses] if statuses else [])
    section("Index runs", [_run(run) for run in result["index_runs"]])
    section("Failures", [_failure(failure) for failure in result["failures"]])
    section("Skipped", [f"{s['count']:,} in {short_path(s['folder'])}: {s['reason']}" for s in result["skipped"]])
    section("Read with a warning", warned)
    section(f"Stale sources: {ages}", [f"{s['source_date'][:10]} {short_path(s['source'])}" for s in stale["oldest"]])
    section("Not found this week", [_question(question) for question in result["not_found"]])
    section("Asked again and again", [_question(question) for question in result["repeated"]])
    section("Dismissed tasks", [f"{task['reason']} ({task['id']})" for task in result["dismissed"]])
    if result["fix_queue"] or result["projects"]:
        _show_queue(result["fix_queue"], everything)
    else:
        say("Nothing to fix: no documents are indexed. `dropdesk run --once` reads what is in the inbox.", bold=True)


def _show_queue(queue: list[Reply], everything: bool) -> None:
    say("Fix queue (in each group, 1 is the most urgent)" if queue else "Nothing to fix.", bold=True)
    for group, (heading, colour) in _GROUPS.items():
        if tasks := [task for task in queue if task["group"] == group]:
            say(f"\n{heading}", bold=True)
            shown = tasks if everything else tasks[:MAX_TASKS]
            for task in shown:
                _show_task(task, colour, everything)
            _more(len(tasks) - len(shown))


def _show_task(task: Reply, colour: str | None, everything: bool) -> None:
    say(f"  {task['priority']}  ", fg=colour, bold=True, nl=False)
    say(
        one_line(f"{task['project']}: {task['reason']}" if task["files"] and task["project"] else task["reason"]),
        nl=False,
    )
    say(f" ({task['id']})", dim=True)
    say(f"     {one_line(task['action'])}" + f" See `{task['command']}`." * bool(task["command"]), fg="green")
    if task["decisions"]:
        say(f"     IDs: {', '.join(map(str, task['decisions']))}", dim=True)
    paths = [task["target"]] if task["kind"] == "ingestion" else task["files"]
    for path in paths if everything else paths[:2]:
        say(f"     {short_path(path)}", dim=True)
    if len(paths) > 2 and not everything:
        say("     and more; see --all", dim=True)


def _more(count: int) -> None:
    if count:
        say(f"  and {count:,} more; see --all", dim=True)


def _project(coverage: Reply) -> str:
    searches = coverage["searches"]
    hits = f", {coverage['hit_rate']:.0%} of this week's {searches:,} searches found something" if searches else ""
    return f"{coverage['project']}: {counted(coverage['documents'], 'document')}{hits}"


def _run(run: Reply) -> str:
    outcome = f"{run['files_indexed']:,} of {counted(run['files_total'], 'file')} indexed"
    failed = f", {run['files_failed']:,} failed" * bool(run["files_failed"])
    started = run["started_at"][:16].replace("T", " ")
    return f"{started} UTC {short_path(run['path'])}: {run['status']}, {outcome}{failed}"


def _failure(failure: Reply) -> str:
    state, time = ("resolved on", "resolved_at") if failure["resolved"] else ("open since", "created_at")
    return f"{short_path(failure['path'])}: {failure['error_type']}, {state} {failure[time][:10]}"


def _question(question: Reply) -> str:
    within = f" in {question['project']}" if question["project"] else ""
    return f'"{question["query"]}"{within} ({counted(question["count"], "time")})'

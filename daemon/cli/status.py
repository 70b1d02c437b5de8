"""`status`, for a person."""

import click

from .common import Reply, counted, open_desk, report, say, short_path


@click.command()
def status() -> None:
    """Show what the daemon is doing, what is left, and what needs attention."""
    report(open_desk().status(), show_status)


def show_status(result: Reply) -> None:
    counts, daemon = result["counts"], result["daemon"]
    running = f"running (pid {daemon['pid']})" if daemon["running"] else "not running; start it with `dropdesk run`"
    _row("Desk", result["desk"])
    _row("Daemon", running + ("; paused until `dropdesk resume`" if result["paused"] else ""))
    if daemon["url"]:  # without its code, since people paste this output
        _row("Page", f"{daemon['url'].partition('?')[0]} (`dropdesk page` opens it, signed in)")
    _row("Library", f"{counted(result['documents'], 'document')}, {counted(result['chunks'], 'passage')}")
    _row("Files", ", ".join(f"{count:,} {state}" for state, count in counts.items() if count) or "none yet")
    if backlog := backlog_of(result):
        left = time_left(result)
        embedding = f", {counted(result['unembedded_chunks'], 'passage')} to embed" * bool(result["unembedded_chunks"])
        _row("Backlog", f"{counted(backlog, 'file')}{embedding}" + f"; {left}" * bool(left))
        _row("Indexed", searchable(result))
    _rows("Now", [f"{short_path(activity['path'])}: {activity['doing']}" for activity in result["working_on"]])
    _rows("Folders", [_folder(folder) for folder in result["folders"] if folder["kind"] != "desk"])
    _rows("Skipped", [line for folder in result["folders"] for line in _skipped(folder)])
    failures = [item["error"]["message"] for item in result["failures"]]
    if (more := counts["failed"] - len(failures)) > 0:
        failures.append(f"and {more:,} more; see outbox/problems.md")
    _rows("Failed", failures, "red")
    _rows("Warning", result["warnings"], "yellow")


def _folder(folder: Reply) -> str:
    return f"{short_path(folder['path'])} (project {folder['project']}{', offline' if folder['offline'] else ''})"


def _skipped(folder: Reply) -> list[str]:
    path, endings = short_path(folder["path"]), folder["skipped_endings"]
    lines = [f"{count:,} in {path}: {why}" for why, count in folder["skipped"].items()]
    return [*lines, f"by ending: {by_ending(endings)}"] if endings else lines


def by_ending(endings: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {ending}" for ending, count in endings.items())


def backlog_of(result: Reply) -> int:
    return result["unseen_files"] + sum(result["counts"][state] for state in ("new", "queued", "processing"))


def searchable(result: Reply) -> str:
    files = result["indexing"]
    found = f"{counted(files['found'], 'file')} found{' so far' * bool(result['unseen_files'])}"
    return f"{found}, {files['by_keyword']:,} searchable by keyword, {files['by_meaning']:,} by meaning"


def time_left(result: Reply) -> str:
    if (seconds := result["seconds_left"]) is None:
        return ""
    unit, length = ("second", 1) if seconds < 90 else ("minute", 60) if seconds < 5400 else ("hour", 3600)
    return f"about {counted(max(round(seconds / length), 1), unit)} left"


def _row(label: str, text: str, colour: str | None = None) -> None:
    say(f"{label:<9}", bold=True, nl=False)
    say(text, fg=colour)


def _rows(label: str, lines: list[str], colour: str | None = None) -> None:
    for position, line in enumerate(lines):
        _row("" if position else label, line, colour)

"""Commands that list files, read them, and queue them again."""

import os
from pathlib import Path

import click

from ...handlers.text.locators import place
from .common import Reply, counted, open_desk, report, say, short_path, warn

STATES = ("new", "queued", "processing", "processed", "failed")


@click.command()
@click.option("--state", type=click.Choice(STATES), help="Only files in this state.")
def files(state: str | None) -> None:
    """List files with their state, and why any failed."""

    def show(result: Reply) -> None:
        for item in result["items"]:
            say(f"{item['state']:<11}{short_path(item['path'])}", fg="red" if item["error"] else None)
            for remark in ([item["error"]["message"]] if item["error"] else []) + item["warnings"]:
                say(f"{'':<11}{remark}", dim=True)
        if not result["items"]:
            say(f"No file is {state}." if state else "No files yet. Drop some in inbox/library and run `dropdesk run`.")

    report(open_desk().call("files", state=state), show)


@click.command()
@click.argument("paths", nargs=-1)
def retry(paths: tuple[str, ...]) -> None:
    """Try failed files again: all, or those at or under PATHS."""
    _queue("retry", paths)


@click.command()
@click.argument("paths", nargs=-1)
def reindex(paths: tuple[str, ...]) -> None:
    """Read files again: all, or those at or under PATHS."""
    _queue("reindex", paths)


@click.command()
def pause() -> None:
    """Stop reading and embedding until `resume`. Searching still works."""
    report(open_desk().call("pause"), lambda _: say("Paused. Go on with `dropdesk resume`."))


@click.command()
def resume() -> None:
    """Go on after `pause`."""
    report(open_desk().call("resume"), lambda _: say("Resumed."))


def _queue(operation: str, paths: tuple[str, ...]) -> None:
    desk = open_desk()

    def show(result: Reply) -> None:
        waiting = result["queued"] and not desk.status()["daemon"]["running"]
        say(f"Queued {counted(result['queued'], 'file')}{' for the next `dropdesk run`' if waiting else ''}.")

    report(desk.call(operation, paths=[os.path.abspath(path) for path in paths]), show)


@click.command()
@click.argument("file")
def read(file: str) -> None:
    """Show the text that dropdesk sees in a file. Nothing is stored."""
    from ...config.loading import load_settings
    from ..workers.preview import preview

    report(preview(Path(file).absolute(), load_settings(open_desk().path)), _show_reading)


def _show_reading(result: Reply) -> None:
    guess = " (a guess: when the file was last changed)" if result["date_is_guess"] else ""
    say(result["title"], bold=True)
    say(f"{result['source_type']}, {result['language']}, {result['source_date'] or 'undated'}{guess}", dim=True)
    warn(result["warnings"], "Warning: ")
    last = None
    for section in result["sections"]:
        where = place(section["locator_type"], section["locator"])
        say("" if where == last else f"\n[{where}]", fg="cyan")
        say(section["text"], bold=section["kind"] == "heading", dim=section["kind"] == "running_head")
        last = where

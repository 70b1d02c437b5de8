"""`read`: show what dropdesk sees in a file."""

from pathlib import Path

import click

from ...handlers.text.locators import place
from .common import Reply, open_desk, report, say


@click.command()
@click.argument("file")
def read(file: str) -> None:
    """Show the text that dropdesk sees in a file. Nothing is stored."""
    from ...config.loading import load_settings
    from ..workers.preview import preview

    report(preview(Path(file).absolute(), load_settings(open_desk().path)), _show)


def _show(result: Reply) -> None:
    guess = " (a guess: when the file was last changed)" if result["date_is_guess"] else ""
    say(result["title"] or "(no title)", bold=True)
    say(f"{result['source_type']}, {result['language']}, {result['source_date']}{guess}", dim=True)
    for warning in result["warnings"]:
        say(f"Warning: {warning}", fg="yellow")
    last = None
    for section in result["sections"]:
        where = place(section["locator_type"], section["locator"])
        say("" if where == last else f"\n[{where}]", fg="cyan")
        say(section["text"], bold=section["kind"] == "heading", dim=section["kind"] == "running_head")
        last = where

"""`dispatch`: forward a folder's files to a parser."""

import os
from typing import Any

import click
from click.core import ParameterSource

from ..client.desk import absolute
from .common import Reply, counted, open_desk, report, say, short_path, wants_json

_COUNTS = {
    "new": "new",
    "known_unprocessed": "to try again",
    "known_processing": "in progress",
    "known_processed": "done before",
    "errors": "unreadable",
}
_SKIPPED = {"junk": "that name no file", "missing": "no longer there", "unsupported": "of a kind that is not read"}


@click.command()
@click.argument("folder", metavar="[DIR]", required=False)
@click.option("--dry-run", is_flag=True, help="Only count: write and forward nothing.")
@click.option("--recursive/--no-recursive", default=True, help="Look in subfolders too.  [default: yes]")
@click.option("--extensions", "--extension", metavar="E", multiple=True, help="Such as pdf,html.  [default: pdf]")
@click.option("--max-files", type=click.IntRange(0), metavar="N", help="Forward at most this many.")
@click.option("--parser-agent-name", "--agent", metavar="NAME", default="_job_posting_parser", show_default=True)
@click.option("--db-path", metavar="FILE", help="Another tracking file to read from and write back to.")
@click.option("--thread-id", metavar="ID", help="Passed on in each hand-off.")
@click.option("--dispatcher-message-id", "--message-id", metavar="ID", help="Passed on in each hand-off.")
@click.option("--extract-content/--no-extract-content", default=True, help="Put the text into each hand-off.")
@click.option("--manifest", metavar="FILE", help="Queue the sources of a manifest.json; relative ones start at DIR.")
@click.option("--forget", is_flag=True, help="Stop tracking what was forwarded from DIR, and drop its records.")
def dispatch(folder: str | None, manifest: str | None, forget: bool, **options: Any) -> None:
    """Forward the new and failed postings in DIR to the parser. The files stay where they are."""
    if not (folder or manifest) or (forget and manifest):
        raise click.UsageError("Give a folder, or --manifest.")
    desk, scan_dir = open_desk(), absolute(folder)

    def show(result: Reply) -> None:
        _show(result)
        ours = options["parser_agent_name"] in ("_job_posting_parser", "_profile_parser")
        if result["forwarded"] and not ours:
            say("--json prints the hand-off messages, which your agent needs.", dim=True)
        elif result["forwarded"] and not desk.status()["daemon"]["running"]:
            say("They wait for the next `dropdesk run`.")

    if forget:
        _only("--forget", options)
        result = desk.call("dispatch_forget", scan_dir=scan_dir)
        report(result, lambda result: say(f"Forgot {counted(result['files'], 'file')}. Nothing on the disk changed."))
    elif manifest:
        chosen = _only("--manifest", options, "dry_run", "max_files")
        report(desk.call("dispatch_manifest", manifest=os.path.abspath(manifest), scan_dir=scan_dir, **chosen), show)
    else:
        options |= {"extensions": ",".join(options["extensions"]) or None}
        options["extract_content"] &= wants_json()  # a person is not shown the text
        report(desk.dispatch_files(scan_dir or "", **options), show)


def _only(flag: str, options: dict[str, Any], *allowed: str) -> dict[str, Any]:
    for name in options.keys() - allowed:
        if click.get_current_context().get_parameter_source(name) is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"--{name.replace('_', '-')} does not go with {flag}.")
    return {name: options[name] for name in allowed}


def _show(result: Reply) -> None:
    summary, forwarded = result["summary"], result["forwarded"]
    counts = ", ".join(f"{summary[name]:,} {words}" for name, words in _COUNTS.items() if summary[name])
    place = "the manifest" if "skipped" in result else short_path(result["scan_dir"])
    say(f"Found {counted(summary['pdf_found'], 'file')} in {place}{f': {counts}' if counts else ''}.")
    if skipped := [f"{count:,} {_SKIPPED[why]}" for why, count in result.get("skipped", {}).items() if count]:
        say(f"Skipped entries: {', '.join(skipped)}.")
    elif not summary["pdf_found"] and "skipped" not in result:
        say("Unless --extensions names other kinds, only PDFs count.", dim=True)
    for entry in result["errors"]:
        say(entry["error"], fg="red")
    if result["dry_run"]:
        say("This was a dry run, so nothing was forwarded.")
    elif forwarded:
        say(f"Forwarded {counted(len(forwarded), 'file')}:")
        for entry in forwarded:
            say(f"  {short_path(entry['path'])}")

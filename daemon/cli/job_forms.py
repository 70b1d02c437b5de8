"""What the commands about applications share: KEY=VALUE arguments, pasting, and printing facts and lists."""

import sys

import click

from ...config.decoding import decode_bytes
from ...config.escaping import one_line
from .common import Reply, open_desk, report, say, short_path

MAX_PASTED_BYTES = 2**20
reset_option = click.option("--reset", metavar="KEY", multiple=True, help="Take back a correction or an option.")


def assignments(words: tuple[str, ...], reset: tuple[str, ...]) -> dict[str, str | None]:
    """A key that is repeated has a line for each value, which a form reads as a list."""
    lines: dict[str, list[str]] = {}
    for key, equals, value in (word.partition("=") for word in words):
        if not (key and equals):
            raise click.UsageError(f"{one_line(key + value)[:60]} is not of the form KEY=VALUE.")
        lines.setdefault(key.replace("-", "_"), []).append(value)
    if not (lines or reset):
        raise click.UsageError("Say what to change, as KEY=VALUE.")
    return dict.fromkeys(key.replace("-", "_") for key in reset) | {key: "\n".join(lines[key]) for key in lines}


def paste(kind: str) -> None:
    if sys.stdin.isatty():
        click.echo("Paste the text, then press Ctrl-D on a line of its own.", err=True)
    text = decode_bytes(sys.stdin.buffer.read(MAX_PASTED_BYTES + 1)).text
    advice = "`dropdesk run --once` reads it, unless the daemon has."
    report(
        open_desk().call("paste", kind=kind, text=text),
        lambda saved: say(f"Saved as {short_path(saved['path'])}. {advice}"),
    )


def say_reminders(job: Reply, indent: str = "") -> None:
    """Each with the command that settles it."""
    id = job["short_id"]
    commands = {
        "company": f"dropdesk jobs set {id} company=NAME",
        "letter_behind": f"dropdesk letter {id} --correct",
        "letter_newer": f"dropdesk letter {id} --diff",
        "cv_behind": f"dropdesk letter {id} --cv --correct",
        "cv_newer": f"dropdesk letter {id} --cv --diff",
        "follow_up": f"dropdesk jobs follow-up {id}",
    }
    for kind, words in job["reminders"].items():
        say(f"{indent}{one_line(words)} Run `{commands[kind]}`.", fg="yellow")


def say_facts(facts: dict[str, str | list[str] | None]) -> None:
    for label, value in facts.items():
        if value:
            say(f"  {label:<13}{one_line(', '.join(value) if isinstance(value, list) else value)}")


def say_list(heading: str, texts: list[str], fg: str | None = None) -> None:
    if texts:
        say(f"\n{heading}", bold=True)
    for text in texts:
        say(f"  - {one_line(text)}", fg=fg)

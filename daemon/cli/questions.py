"""`questions`."""

import click

from ...config.escaping import one_line
from .common import Reply, open_desk, report, say, say_if_no_daemon, short_path
from .listing import INDENT, show_text


@click.group(invoke_without_command=True)
def questions() -> None:
    """List the standing questions, which are answered again whenever the library changes."""
    if not click.get_current_context().invoked_subcommand:
        report(open_desk().call("standing_questions"), _show)


@questions.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--project", metavar="P", multiple=True, help="Only this project.")
@click.option("--type", metavar="T", multiple=True, help="Only this kind of document, such as pdf.")
def keep(words: tuple[str, ...], **filters: tuple[str, ...]) -> None:
    """Keep a question answered, as a file in inbox/questions."""
    report(open_desk().call("question_keep", query=" ".join(words), **filters), _show_kept)


def _show_kept(result: Reply) -> None:
    say(f"It is {'already ' * result['already_there']}in {short_path(result['path'])}.")
    say_if_no_daemon(open_desk())


def _show(result: Reply) -> None:
    for item in result["items"]:
        say(one_line(item["question"]), bold=True)
        show_text(item["answer"] or ("(Not answered yet.)" if item["state"] == "waiting" else "(Edited.)"), [], INDENT)
        say(f"{INDENT}{short_path(item['answer_path'] or item['edited_path'] or item['path'])}\n", fg="cyan")
    if not result["items"]:
        say("No question is kept answered. `dropdesk questions keep QUESTION` adds one.")

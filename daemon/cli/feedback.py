"""`right`, `wrong` and `feedback`."""

import json

import click

from ...config.escaping import one_line
from .common import Reply, open_desk, report, say, short_path
from .listing import INDENT, listed, show_text

_NUMBER = click.argument("number", type=click.IntRange(min=1), default=1, metavar="[N]")
_UNDO = click.option("--undo", is_flag=True, help="Take back what you said of it.")


@click.command()
@_NUMBER
@_UNDO
def right(number: int, undo: bool) -> None:
    """Say "that's it" of citation or passage N of the last answer or search.

    `dropdesk eval` then checks that it is still found for this question.
    """
    _say("none" if undo else "right", number)


@click.command()
@_NUMBER
@_UNDO
def wrong(number: int, undo: bool) -> None:
    """Say that citation or passage N of the last answer or search is wrong.

    The question is a task in `dropdesk health` until it is answered otherwise, or you confirm a passage.
    """
    _say("none" if undo else "wrong", number)


@click.command()
@click.option("--remove", type=int, metavar="ID", help="Take back the mark with this number.")
@click.option("--golden", is_flag=True, help="Print them as a golden set for `eval`.")
def feedback(remove: int | None, golden: bool) -> None:
    """List the answers that you have marked as right or wrong.

    \b
    dropdesk feedback --golden > golden.jsonl
    """
    desk = open_desk()
    if remove is not None:
        desk.call("feedback", mark=remove, verdict="none")
    report(desk.call("feedback_list"), _show_golden if golden else _show)


def _say(verdict: str, number: int) -> None:
    asked, place = listed(number)
    result = open_desk().call("feedback", **asked, id=place.id, start=place.start, verdict=verdict)
    report(result, _show if result["items"] else lambda _: say("Nothing is marked for this question any more."))


def _show(result: Reply) -> None:
    questions: dict[str, list[Reply]] = {}
    for item in result["items"]:
        questions.setdefault(item["question_id"], []).append(item)
    for items in questions.values():
        within = f" (in {', '.join(items[0]['project'])})" if items[0]["project"] else ""
        say(one_line(items[0]["question"] + within), bold=True)
        for item in items:
            say(f"{INDENT}{item['verdict']}  ", fg="green" if item["verdict"] == "right" else "red", nl=False)
            say(f"{short_path(item['source'])}  (mark {item['mark']}, {item['marked_at'][:10]})")
            show_text(item["quote"] or "(The file no longer has the marked words.)", [], 2 * INDENT)
    if not questions:
        say("Nothing is marked. After `dropdesk ask`, say `dropdesk right N` or `dropdesk wrong N`.")


def _show_golden(result: Reply) -> None:
    for entry in result["golden"]:
        line = json.dumps(entry, ensure_ascii=False)
        click.echo(line if line.isprintable() else json.dumps(entry))

"""Commands that make a desk and say what it indexes."""

import os
import re
import shlex

import click

from ...config.paths import find_desk
from ..client.desk import absolute
from .common import CommandDesk, Reply, counted, open_desk, report, say
from .status import by_ending

_project = click.option("--project", metavar="P", help="The project of its documents. By default, its own name.")


@click.command()
@click.argument("folder", metavar="[DIR]", required=False)
@click.option(
    "--language", metavar="CODE", help="The language of most documents, such as de. By default, the locale's."
)
def init(folder: str | None, language: str | None) -> None:
    """Make a desk in DIR, which is made too if it is missing. It is safe to repeat.

    Without DIR, it makes the desk that other commands would use: by default ~/Dropdesk.
    """

    def show(result: Reply) -> None:
        say(f"{'Made a' if result['created'] else 'There already is a'} desk in {result['desk']}.")
        where = "" if folder is None and not named else f" --desk {shlex.quote(result['desk'])}"
        say(f"Drop documents in {result['desk']}/inbox/library, and start `dropdesk run{where}`.")

    named = click.get_current_context().meta.get("dropdesk.desk")
    if folder == "":  # as from a variable that is not set
        raise click.BadParameter("it is empty", param_hint="DIR")
    if folder and named and find_desk(folder) != find_desk(named):
        raise click.UsageError("DIR and --desk name different folders. Leave one out.")
    report(CommandDesk(folder or named).init(language), show)


@click.command()
@click.argument("folder")
@_project
def watch(folder: str, project: str | None) -> None:
    """Index a folder where it lies, and follow its changes."""
    _add("watch", folder, project)


@click.command()
@click.argument("folder")
def unwatch(folder: str) -> None:
    """Forget a watched folder or repository. Its files stay as they are."""
    result = open_desk().call("unwatch", path=_url_or_absolute(folder))
    report(result, lambda result: say(f"Forgot {result['path']} and its {counted(result['files'], 'file')}."))


@click.group()
def git() -> None:
    """Index git repositories."""


@git.command()
@click.argument("url_or_path")
@_project
def add(url_or_path: str, project: str | None) -> None:
    """Index a repository's README and docs, and fetch them again on schedule."""
    _add("git_add", url_or_path, project)


def _add(operation: str, target: str, project: str | None) -> None:
    desk = open_desk()

    def show(result: Reply) -> None:
        say(f"Added {result['path']} as the project {result['project']}.")
        if endings := result["skipped_endings"]:
            say(f"Passed over {counted(sum(endings.values()), 'file')}: {by_ending(endings)}.")
        status = desk.status()
        if status["paused"]:
            say("The desk is paused, so its files will be read after `dropdesk resume`.")
        elif status["daemon"]["running"]:
            say("The daemon will read its files; `dropdesk status` shows how far it is.")
        else:
            say("Its files will be read at the next `dropdesk run`.")

    report(desk.call(operation, path=_url_or_absolute(target), project=project), show)


def _url_or_absolute(target: str) -> str:
    is_url = re.match(r"\w+://|[\w.-]+@[\w.-]+:", target) and not os.path.exists(target)
    return target if is_url else absolute(target)

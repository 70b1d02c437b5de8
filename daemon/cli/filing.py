"""Commands that move, replace and remove the desk's files, and the trash that undoes it."""

import os
import shlex
import sys
from collections.abc import Callable

import click

from ...config.errors import DropdeskError, ErrorType
from ...config.real_paths import real_path
from .common import Reply, counted, open_desk, report, say, short_path, wants_json

_keep_both = click.option("--keep-both", "if_taken", flag_value="keep_both", help="If a name is taken, add a number.")
_replace = click.option("--replace", "if_taken", flag_value="replace", help="If a name is taken, trash what has it.")


@click.command()
@click.argument("paths", nargs=-1, required=True)
@click.argument("target")
@_keep_both
@_replace
def move(paths: tuple[str, ...], target: str, if_taken: str | None) -> None:
    """Rename a file, folder, project or run, or move some into the folder TARGET.

    They keep their decisions' statuses and their marks. A TARGET that ends in / is made if it is missing.
    """
    to = _absolute(target)
    is_renaming = len(paths) == 1 and not target.endswith("/")
    # A new spelling of a folder's own name is no folder to move it into.
    is_renaming = is_renaming and (not os.path.isdir(to) or to.casefold() == _absolute(paths[0]).casefold())
    sources = list(map(_absolute, paths))
    moves = [{"path": each, "to": to if is_renaming else os.path.join(to, os.path.basename(each))} for each in sources]
    report(_asking("file_move", if_taken, moves=moves), _shower("Now at"))


@click.command()
@click.argument("path")
@click.argument("new_file")
def replace(path: str, new_file: str) -> None:
    """Give the file at PATH the content of NEW_FILE. The old version goes to the trash."""
    report(
        open_desk().call("file_replace", path=_absolute(path), source=os.path.abspath(new_file)), _shower("Replaced")
    )


@click.command()
@click.argument("paths", nargs=-1, required=True)
def remove(paths: tuple[str, ...]) -> None:
    """Put files, folders, projects or runs into the desk's trash."""
    report(open_desk().call("file_remove", paths=list(map(_absolute, paths))), _shower(""))


@click.group(invoke_without_command=True)
def trash() -> None:
    """List what was removed or replaced, restore it, or empty the trash."""

    def show(result: Reply) -> None:
        for item in result["items"]:
            remark = "an earlier version" if item["replaced"] else item["is_folder"] and counted(item["files"], "file")
            say(f"{item['id']}  {short_path(item['path'])}{f' ({remark})' if remark else ''}")
        if not result["items"]:
            say("The trash is empty.")

    if click.get_current_context().invoked_subcommand is None:
        report(open_desk().call("trash", limit=100_000), show)


@trash.command()
@click.argument("ids", nargs=-1, required=True)
@_keep_both
@_replace
@click.option("--instead-of", metavar="PATH", help="The file that replaced it, which goes to the trash in turn.")
def restore(ids: tuple[str, ...], if_taken: str | None, instead_of: str | None) -> None:
    """Put things back where they lay."""
    request = {"ids": list(ids), "instead_of": instead_of and _absolute(instead_of)}
    report(_asking("trash_restore", if_taken, **request), _shower("Restored"))


@trash.command()
@click.argument("ids", nargs=-1)
@click.option("--yes", is_flag=True, help="Do not ask.")
def empty(ids: tuple[str, ...], yes: bool) -> None:
    """Delete everything in the trash for good, or only IDS."""
    if not (yes or ids):
        if wants_json() or not sys.stdin.isatty():
            raise click.UsageError("Emptying the trash cannot be undone. Add --yes.")
        click.confirm("Delete everything in the trash for good?", abort=True)
    result = open_desk().call("trash_empty", ids=list(ids) or None)
    report(result, lambda _: say(f"Deleted {counted(result['deleted'], 'item')} for good."))


def _absolute(path: str) -> str:
    """From the working directory or else, as in inbox/library/a.md, from the desk."""
    if path.startswith(("inbox/", "runs/")) and not os.path.isdir(path.partition("/")[0]):
        return os.path.normpath(open_desk().path / path)
    path, desk = os.path.abspath(path), open_desk().path
    # The desk may be reached through a link, but a link within it stays as it is named.
    for at in (at for at, sign in enumerate(path) if sign == "/" and at):
        if real_path(path[:at]) == desk:
            return f"{desk}{path[at:]}"
    return path


def _asking(operation: str, if_taken: str | None, **request: object) -> Reply:
    try:
        return open_desk().call(operation, if_taken=if_taken or "refuse", **request)
    except DropdeskError as error:
        if error.error_type == ErrorType.EXISTS:
            error.hints = ["Add --replace or --keep-both." if not if_taken else "Choose another name."]
        raise


def _shower(verb: str) -> Callable[[Reply], None]:
    def show(result: Reply) -> None:
        for path in result["paths"]:
            say(f"{verb} {short_path(path)}")
        if result["trashed"]:
            say(f"Put {counted(len(result['trashed']), 'item')} in the trash.")
        match result["undo"]:
            case [{"operation": "trash_restore", "request": request}]:
                successor = ["--instead-of", request["instead_of"]] if "instead_of" in request else []
                say(f"To undo: dropdesk trash restore {shlex.join([*request['ids'], *successor])}")
            case []:
                say("Nothing had to change.")

    return show

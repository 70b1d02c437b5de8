"""The command line. A command's module is imported only when it is run, and stays light while a daemon answers."""

import os
import sys
from importlib import import_module
from typing import NoReturn

import click

from ...config.errors import DropdeskError
from .common import report_error

# By name, the module beside this one that has a command of that name.
COMMANDS = {
    "init": "setup",
    "run": "run",
    "watch": "setup",
    "unwatch": "setup",
    "git": "setup",
    "status": "status",
    "files": "files",
    "retry": "files",
    "reindex": "files",
    "pause": "files",
    "resume": "files",
    "read": "files",
    "move": "filing",
    "replace": "filing",
    "remove": "filing",
    "trash": "filing",
    "search": "search",
    "ask": "ask",
    "questions": "questions",
    "open": "opening",
    "right": "feedback",
    "wrong": "feedback",
    "feedback": "feedback",
    "page": "opening",
    "decisions": "decisions",
    "health": "health",
    "coach": "coach",
    "eval": "evals",
    "db": "db",
    "dispatch": "dispatch",
    "jobs": "jobs",
    "letter": "letter",
    "profile": "profile",
    "research": "research",
    "mcp": "run",
    "logs": "logs",
    "doctor": "maintenance",
    "backup": "maintenance",
    "restore": "maintenance",
    "service": "service",
}


def _keep(context: click.Context, parameter: click.Parameter, value: object) -> None:
    if value:
        context.meta[f"dropdesk.{parameter.name}"] = value


# They may stand before or after the command.
_COMMON_OPTIONS = [
    click.Option(["--desk"], metavar="DIR", help="The desk to use.", expose_value=False, callback=_keep),
    click.Option(["--json"], is_flag=True, help="Print one JSON envelope.", expose_value=False, callback=_keep),
]


def _with_common_options(command: click.Command) -> click.Command:
    command.params += [option for option in _COMMON_OPTIONS if option not in command.params]
    for subcommand in command.commands.values() if isinstance(command, click.Group) else ():
        _with_common_options(subcommand)
    return command


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return _with_common_options(getattr(import_module(f".{COMMANDS[cmd_name]}", __name__), cmd_name))


@_with_common_options
@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="dropdesk", message="dropdesk %(version)s")
def dropdesk() -> None:
    """Drop a file, get cited work."""


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="replace")  # whatever the locale
    status = _run()
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        # Not sys.exit: a thread may be inside the model or hang on a disk, and all that matters is saved by now.
        os._exit(status)


def _run() -> int:
    try:
        return dropdesk.main(prog_name="dropdesk", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        hint = f"Try `{context.command_path if context else 'dropdesk'} --help`."
        report_error(DropdeskError(error.format_message(), hint))
        return 2
    except click.Abort:
        return 130
    except SystemExit as error:  # click's answer to a closed pipe
        return error.code if isinstance(error.code, int) else 1
    except DropdeskError as error:
        report_error(error)
    except OSError as error:
        message = (f"{error.filename}: " if error.filename else "") + f"{error.strerror or error}."
        report_error(DropdeskError(message, "Check the path, permissions and free space."))
    except Exception as error:
        if os.environ.get("DROPDESK_DEBUG"):
            raise
        report_error(_explained(error))
    return 1


def _explained(error: Exception) -> DropdeskError:
    from ...state.db.atomic_files import disk_refusal, is_write_refusal

    if is_write_refusal(error):
        return disk_refusal()
    message = f"dropdesk met a fault: {type(error).__name__}: {error}"
    return DropdeskError(message, "Try `dropdesk doctor`. DROPDESK_DEBUG=1 shows where it happened.")

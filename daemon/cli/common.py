"""What all commands share: --desk and --json, the envelope, and printing that keeps users' text as text."""

import contextlib
import json
import os
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ...config.errors import DropdeskError
from ...config.escaping import for_terminal, one_line, valid_name
from ...config.paths import DeskPaths
from ...handlers.text.counts import counted as counted
from ...state.models import preparing
from ..client.desk import Desk
from ..client.socket_client import ask_owner

if TYPE_CHECKING:
    from ..operations.context import Context

F = TypeVar("F", bound=Callable[..., Any])
Reply = dict[str, Any]
SLOW_SECONDS = 1
"""How long a request may take before the cause is looked for."""


class CommandDesk(Desk):
    """With no daemon, a command does the work itself, and so logs as the daemon would."""

    def paths(self) -> DeskPaths:
        """It raises if there is no desk, or its settings are wrong."""
        return self._settings()[0]

    def _open(self) -> "Context":
        from ...config.logs import configure_logging

        context = super()._open()
        configure_logging(context.stores.paths.log, "warning", owner=False)
        return context

    def _perform(self, operation: str, given: Any) -> Reply:
        done = threading.Event()
        if sys.stderr.isatty():
            threading.Thread(target=self._explain_waiting, args=(done,), daemon=True).start()
        try:
            return super()._perform(operation, given)
        finally:
            done.set()

    def _explain_waiting(self, done: threading.Event) -> None:
        """Name each model that the daemon, or else this process, is getting ready meanwhile."""
        told: set[str] = set()
        with contextlib.suppress(DropdeskError):  # the request itself meets the same
            while not done.wait(SLOW_SECONDS):
                reply = ask_owner(self.path, "preparing_models", {})
                for name in set(reply["result"]["names"] if reply and reply["ok"] else preparing) - told:
                    told.add(name)
                    notice = f"Downloading and compiling the model {name}. This happens once, and can take minutes."
                    click.echo(for_terminal(notice), err=True)


def open_desk() -> CommandDesk:
    return CommandDesk(click.get_current_context().meta.get("dropdesk.desk"))


def wants_json() -> bool:
    if context := click.get_current_context(silent=True):
        return bool(context.meta.get("dropdesk.json"))
    words = sys.argv[1:]  # the command line was wrong, or is done with
    return "--json" in words[: words.index("--") if "--" in words else None]


def print_json(envelope: Reply) -> None:
    print(json.dumps(envelope), flush=True)


def report(result: Reply, show: Callable[[Reply], None], failure: DropdeskError | None = None) -> None:
    """Print the envelope, or have `show` print for a person. A `failure` is what the result amounts to."""
    if wants_json():
        print_json((failure.envelope() if failure else {"ok": True}) | {"result": result})
    else:
        show(result)


def report_error(error: DropdeskError) -> None:
    if wants_json():
        print_json(error.envelope())
        return
    click.echo(f"{click.style('Error:', 'red', bold=True)} {for_terminal(error.message)}", err=True)
    for hint in error.hints:
        click.echo(f"  {for_terminal(hint)}", err=True)


def say(text: str = "", **style: Any) -> None:
    click.secho(for_terminal(text), **style)


def say_if_no_daemon(desk: Desk) -> None:
    """After a change whose results only the daemon brings about."""
    if not desk.status()["daemon"]["running"]:
        say("dropdesk is not running, so this takes effect at the next `dropdesk run`.", dim=True)


def warn(warnings: list[str], label: str = "") -> None:
    for warning in warnings:
        say(label + one_line(warning), fg="yellow")


def short_path(path: str) -> str:
    """From the working directory, if that is shorter: either way a terminal can open it."""
    return one_line(valid_name(path.removeprefix(os.path.join(os.getcwd(), "")) if os.getcwd() != "/" else path))

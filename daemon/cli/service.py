"""`service`: have the system run the daemon."""

import os

import click

from ..service.managers import manager_for
from . import installing
from .common import F, Reply, open_desk, report, say


def _kind_options(function: F) -> F:
    system = click.option("--system", "kind", flag_value="system", help="A systemd system unit, for a server.")
    launchd = click.option("--launchd", "kind", flag_value="launchd", help="A launchd agent, the default on macOS.")
    return system(launchd(function))


@click.group()
def service() -> None:
    """Run the daemon as a systemd unit or a launchd agent."""


@service.command()
@_kind_options
def install(kind: str | None) -> None:
    """Install and start the service, and wait until it is ready."""

    def show(result: Reply) -> None:
        say(f"{result['name']} is running (pid {result['pid']}), from {result['file']}.")
        say(result["advice"])

    desk = open_desk()
    if not desk.path.exists() or desk.path.stat().st_uid == os.getuid():
        desk.init()
        desk.close()
    desk.paths()  # wrong settings are reported here, not in the service's log
    report(installing.install(desk, manager_for(desk.path, kind)), show)


@service.command()
@_kind_options
def uninstall(kind: str | None) -> None:
    """Stop and remove the service. The desk stays as it is."""
    result = installing.uninstall(manager_for(open_desk().path, kind))
    outcome = "is removed" if result["removed"] else "was not installed"
    report(result, lambda _: say(f"{result['name']} {outcome}."))


@service.command()
@_kind_options
def status(kind: str | None) -> None:
    """Show whether the service is installed and running."""

    def show(result: Reply) -> None:
        if not result["installed"]:
            say("No service is installed for this desk. `dropdesk service install` does that.")
            return
        say(f"{result['name']} ({result['file']}): {result['state']}.")
        if result["state"] == "failed":
            say(f"See {manager.diagnosis}.")

    desk = open_desk()
    manager = manager_for(desk.path, kind)
    report(installing.describe(desk, manager), show)


@service.command("print")
@_kind_options
def print_(kind: str | None) -> None:
    """Print the unit that `install` would write."""
    manager = manager_for(open_desk().path, kind)
    report({"name": manager.name, "unit": manager.text()}, lambda result: click.echo(result["unit"], nl=False))

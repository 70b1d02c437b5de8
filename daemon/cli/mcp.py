"""`mcp`: serve the desk to an assistant."""

import signal

import click

from .common import open_desk


@click.command()
@click.option("--read-only", is_flag=True, help="Offer only the tools that change nothing.")
@click.option("--project", metavar="P", help="Show nothing but this project's documents.")
def mcp(read_only: bool, project: str | None) -> None:
    """Serve MCP on standard input and output, with or without a running daemon.

    An assistant starts this command itself, for example after: claude mcp add dropdesk -- dropdesk mcp --read-only
    """
    if project is not None and not project.strip():
        raise click.BadParameter("it is empty", param_hint="--project")
    desk = open_desk()
    desk.paths()  # so that a wrong desk is reported now, and not by every call
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the thread that waits for input cannot be interrupted
    from ..mcp.server import serve

    serve(desk, read_only, project and project.strip())

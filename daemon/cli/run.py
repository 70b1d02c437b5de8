"""`run` and `mcp`: serve a desk in the foreground."""

import contextlib
import gc
import os
import signal
import sys

import click

from ...config.errors import NO_RESTART_STATUS, DropdeskError, ErrorType, SettingsError
from .common import open_desk, report, report_error, wants_json
from .progress_bar import ProgressBar
from .status import show_status


@click.command()
@click.option("--once", is_flag=True, help="Handle all that is there, then exit.")
@click.option("--workers", type=click.IntRange(1, 256), metavar="N", help="Use at most this many cores.")
@click.option("--log-level", type=click.Choice(["debug", "info", "warning", "error"]), help="What to print.")
@click.option("--service", is_flag=True, hidden=True)
def run(once: bool, workers: int | None, log_level: str | None, service: bool) -> int:
    """Run the daemon until Ctrl-C. It makes the desk if there is none."""
    gc.disable()  # until the daemon has its modules: collections would take a sixth of their time to load
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # or each worker would look through all installed packages
    _import_structlog_plainly()
    from ..main import Daemon

    flags = {"workers": workers and {"count": workers}, "log_level": log_level}
    desk = open_desk()
    daemon = Daemon(desk.path, {key: value for key, value in flags.items() if value}, once)
    try:
        if service:
            desk.paths()  # refuses a missing desk instead of making one: it was moved, or its disk is not there yet
        with contextlib.closing(ProgressBar()) as bar:
            on_progress = bar.show if sys.stderr.isatty() else None
            result = daemon.run(on_progress, "warning" if once and wants_json() and not log_level else None)
    except DropdeskError as error:
        is_lasting = isinstance(error, SettingsError) or error.error_type in (ErrorType.DAMAGED, ErrorType.NEWER)
        if not (service and is_lasting):
            raise
        report_error(error)
        return NO_RESTART_STATUS
    report(result, show_status if once else lambda _: None)
    return 0


def _import_structlog_plainly() -> None:
    """It would load rich, for tracebacks that we never print, at a tenth of a second and 5 MB."""
    if "rich" not in sys.modules:
        sys.modules["rich"] = None  # type: ignore[assignment]
        import structlog  # noqa: F401

        del sys.modules["rich"]


@click.command()
@click.option("--read-only", is_flag=True, help="Offer only the tools that change nothing.")
@click.option("--project", metavar="P", help="Show nothing but this project's documents.")
@click.option("--allow-jobs", is_flag=True, help="Let the assistant see postings, CVs and letters.")
@click.option("--allow-writing", is_flag=True, help="Let it change more than the records that it stored itself.")
def mcp(read_only: bool, project: str | None, allow_jobs: bool, allow_writing: bool) -> None:
    """Serve MCP on standard input and output, with or without a running daemon.

    An assistant starts this command itself, for example after: claude mcp add dropdesk -- dropdesk mcp --read-only
    """
    if project is not None and not project.strip():
        raise click.BadParameter("it is empty", param_hint="--project")
    if read_only and allow_writing:
        raise click.UsageError("--read-only and --allow-writing contradict each other. Leave one out.")
    if project is not None and (allow_jobs or allow_writing):
        raise click.UsageError("--project only reads one project's documents, and takes no --allow flag.")
    desk = open_desk()
    desk.paths()  # so that a wrong desk is reported now, and not by every call
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the thread that waits for input cannot be interrupted
    from ..mcp.server import serve
    from ..operations.grants import Grant

    grants: dict[Grant, bool] = {"jobs": allow_jobs, "writing": allow_writing}
    serve(desk, read_only, project and project.strip(), [grant for grant, is_given in grants.items() if is_given])

"""`dropdesk research`: start, follow and steer literature runs."""

import click

from .common import common_options


@click.group()
@common_options
def research() -> None:
    """Find, rank and quote the literature on a question."""

"""The commands of `dropdesk research` for the files that were put into a run."""

import click

from ...config.escaping import one_line
from .common import Reply, open_desk, report, say
from .research_screening import run_option


@click.command()
@click.argument("run", required=False)
def files(run: str | None) -> None:
    """List the exports, PDFs and sheets of RUN, each with what came of it."""

    def show(result: Reply) -> None:
        if not result["items"]:
            say(f"No file has been put into {one_line(result['run_id'])}.")
        for item in result["items"]:
            about = " ".join(filter(None, (item["source_id"], item["about"])))
            say(one_line(f"{item['name']}: {about}"), fg="yellow" if item["state"] == "unused" else None)

    report(open_desk().call("research_files", run=run), show)


@click.command()
@click.argument("pdf")
@click.argument("paper", required=False)
@run_option
def attach(pdf: str, paper: str | None, run: str | None) -> None:
    """Say that PDF, a file in the run, is PAPER. Without a paper, its own title and DOI decide again."""

    def show(result: Reply) -> None:
        say(f"{one_line(result['file'])} is {result['source_id'] or 'matched by its title and DOI again'}.")

    report(open_desk().call("research_attach", run=run, file=pdf, paper=paper), show)

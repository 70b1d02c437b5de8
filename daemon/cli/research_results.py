"""`research quote-library`: the CSV file of quotes, from a run's files or another program's."""

from pathlib import Path

import click

from ...config.escaping import valid_name
from .common import Reply, counted, report, say, short_path

_FILE = click.Path(path_type=Path, readable=False)


@click.command("quote-library")
@click.argument("quotes", type=_FILE)
@click.argument("ranked_candidates", type=_FILE)
@click.argument("run_config", type=_FILE)
@click.argument("output", type=_FILE)
def quote_library(quotes: Path, ranked_candidates: Path, run_config: Path, output: Path) -> None:
    """Write quotes with their full citations as a CSV file. It needs no desk.

    \b
    dropdesk research quote-library quotes.json ranked_candidates.json run_config.json output.csv
    """
    from ...handlers.research.writeup.standalone import write_quote_table

    library = write_quote_table(quotes, ranked_candidates, run_config, output)
    quoted = [source for source in library.sources if source.quote_ids]
    incomplete = [f"The reference of {one.source_id} lacks: {', '.join(one.missing)}." for one in quoted if one.missing]
    result = {
        "path": valid_name(output.absolute()),
        "quotes": len(library.quotes),
        "sources": len(quoted),
        "citation_style": library.citation_style,
        "warnings": [*library.notices, *incomplete],
    }
    report(result, _show)


def _show(result: Reply) -> None:
    what = f"{counted(result['quotes'], 'quote')} from {counted(result['sources'], 'paper')}"
    say(f"Wrote {what} to {short_path(result['path'])}, cited in {result['citation_style']}.")
    for warning in result["warnings"]:
        say(f"Warning: {warning}", fg="yellow")

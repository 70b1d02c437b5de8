"""`dropdesk research table`: a run's evidence table."""

import shutil
import textwrap
from collections.abc import Callable

import click

from ...config.escaping import one_line
from .common import Reply, counted, open_desk, report, say, short_path
from .research_screening import run_option

_WITHOUT_QUOTE = {
    "empty": "nothing found",
    "pending": "not looked for yet",
    "cleared": "cleared by you",
    "lost": "the passage that you chose is no longer in the paper",
}


@click.group(invoke_without_command=True)
@run_option
@click.pass_context
def table(context: click.Context, run: str | None) -> None:
    """Show the evidence table: for each paper and column, a quote with its page.

    \b
    dropdesk research table add "Sample size" Country "Which software was used?"
    """
    if not context.invoked_subcommand:
        report(open_desk().call("research_table", run=run), _show)


def _run(run: str | None) -> str | None:
    """`--run` may stand before the subcommand too."""
    parent = click.get_current_context().parent
    return run or (parent.params["run"] if parent else None)


def _change(run: str | None, edit: Callable[[list[str]], dict[str, str] | None]) -> None:
    """`edit` changes the heads in place, and may return the former wording of each that it has reworded."""
    desk = open_desk()
    shown = desk.call("research_table", run=_run(run))
    former = [column["head"] for column in shown["columns"]]
    reworded = edit(heads := list(former)) or {}
    changed = desk.call("research_table_columns", run=shown["run_id"], columns=heads, reworded=reworded, former=former)
    report(changed, _show_columns)


def _place(heads: list[str], name: str) -> int:
    from ...handlers.research.common.column_heads import column_named

    return heads.index(column_named(heads, name))


@table.command()
@click.argument("columns", nargs=-1, required=True, metavar="COLUMN...")
@run_option
def add(columns: tuple[str, ...], run: str | None) -> None:
    """Add columns. Each is a question, or a head such as "Sample size"."""
    _change(run, lambda heads: heads.extend(columns))


@table.command()
@click.argument("columns", nargs=-1, required=True, metavar="COLUMN...")
@run_option
def remove(columns: tuple[str, ...], run: str | None) -> None:
    """Remove columns, by their heads or numbers."""

    def edit(heads: list[str]) -> None:
        places = {_place(heads, name) for name in columns}
        heads[:] = [head for place, head in enumerate(heads) if place not in places]

    _change(run, edit)


@table.command()
@click.argument("column")
@click.argument("wording")
@run_option
def reword(column: str, wording: str, run: str | None) -> None:
    """Give a column another wording. The cells that you have corrected stay."""

    def edit(heads: list[str]) -> dict[str, str]:
        place = _place(heads, column)
        former, heads[place] = heads[place], wording
        return {wording: former}

    _change(run, edit)


@table.command()
@click.argument("column")
@click.argument("position", type=click.IntRange(min=1))
@run_option
def move(column: str, position: int, run: str | None) -> None:
    """Move a column to POSITION, from 1."""
    _change(run, lambda heads: heads.insert(min(position - 1, len(heads)), heads.pop(_place(heads, column))))


@table.command()
@click.argument("paper")
@click.argument("column")
@click.option("--pick", type=click.IntRange(min=1), metavar="N", help="Put the candidate of this number into the cell.")
@click.option("--quote", metavar="TEXT", help="Put these words of the paper into the cell.")
@click.option("--clear", is_flag=True, help="Keep the cell empty.")
@click.option("--reset", is_flag=True, help="Leave the cell to dropdesk again.")
@run_option
def cell(
    paper: str, column: str, pick: int | None, quote: str | None, clear: bool, reset: bool, run: str | None
) -> None:
    """Show a cell with its candidates, or correct it. PAPER is a source id or a DOI."""
    if sum([pick is not None, quote is not None, clear, reset]) > 1:
        raise click.UsageError("Give only one of --pick, --quote, --clear and --reset.")
    desk, where = open_desk(), {"run": _run(run), "paper": paper, "column": column}
    result, page = desk.call("research_table_cell", **where), None
    if pick:
        if pick > len(candidates := result["candidates"]):
            raise click.BadParameter(f"the cell has {counted(len(candidates), 'candidate')}.", param_hint="--pick")
        quote, page = candidates[pick - 1]["text"], candidates[pick - 1]["pdf_page"]
    if quote is not None:
        result = desk.call("research_table_correct", **where, quote=quote, pdf_page=page)
    elif clear or reset:
        result = desk.call("research_table_correct", **where, action="clear" if clear else "reset")
    report(result, _show_choices)


def _show(result: Reply) -> None:
    for row in result["rows"]:
        say(one_line(f"{row['source_id']}  {row['study']}: {row['title']}"), bold=True)
        if row["note"]:
            _wrapped(row["note"], dim=True)
        for column, each in zip(result["columns"], row["cells"], strict=True):
            _show_cell(column["head"], each)
        say("")
    _show_state(result)


def _show_columns(result: Reply) -> None:
    for number, column in enumerate(result["columns"], 1):
        asked = f"  (asked as: {column['asked']})" * (column["asked"] != column["head"])
        say(one_line(f"{number}. {column['head']}{asked}"))
    _show_state(result)


def _show_state(result: Reply) -> None:
    if not result["columns"]:
        say('The table has no columns. `dropdesk research table add "Sample size" Country` adds two.', dim=True)
        return
    if not result["rows"]:
        say("The review has no papers yet.", dim=True)
    for error in result["errors"]:
        say(one_line(error), fg="red")
    when = "follow" if result["daemon_running"] else "follow with `dropdesk run --once`"
    if result["pending"]:
        say(f"{result['pending']:,} of {len(result['rows']) * len(result['columns']):,} cells {when}.", fg="yellow")
    elif not result["files"] and not result["errors"]:
        say(f"The CSV and Word files {when}.", dim=True)
    for path in result["files"]:
        say(short_path(path), dim=True)


def _show_choices(result: Reply) -> None:
    _show_cell(result["column"], result["cell"])
    say("Candidates" if result["candidates"] else "No sentence came near.", bold=bool(result["candidates"]))
    for number, quote in enumerate(result["candidates"], 1):
        _wrapped(f"{number}. “{quote['text']}” ({quote['place']})")


def _show_cell(head: str, cell: Reply) -> None:
    if quote := cell["quote"]:
        _wrapped(f"{head}  “{quote['text']}” ({quote['place']}{', chosen by you' * (cell['state'] == 'chosen')})")
    else:
        _wrapped(f"{head}  ({_WITHOUT_QUOTE[cell['state']]})", dim=True)


def _wrapped(line: str, dim: bool = False) -> None:
    width = shutil.get_terminal_size((120, 24)).columns
    say(textwrap.fill(one_line(line), width, initial_indent="  ", subsequent_indent="      "), dim=dim)

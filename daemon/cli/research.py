"""`dropdesk research`: start, follow and steer literature runs."""

import re
import shutil
import sys
import textwrap
from pathlib import Path
from typing import Any

import click

from ...config.escaping import for_terminal, one_line
from .common import Reply, counted, open_desk, print_json, report, say, short_path, wants_json
from .research_coverage import coverage, snowball, widen
from .research_files import attach, files
from .research_results import quote_library
from .research_screening import conflicts, mark, run_option, screen, sheet
from .research_table import table

INTENSITIES = ("quick", "standard", "deep", "exhaustive")
STYLES = ("APA", "MLA", "Chicago", "IEEE", "Harvard")
_COLOURS = {"failed": "red", "running": "yellow", "completed": "green", "done": "green", "incomplete": "yellow"}
_SUBSETS = ("selected", "unmarked", "in", "maybe", "out", "to_fetch", "full_text", "to_assess", "included")
_SUBSETS += ("new", "snowballed")
_NO_DAEMON = "dropdesk is not running. `dropdesk run` or `dropdesk run --once` does the work."


@click.group()
def research() -> None:
    """Find, rank and quote the literature on a question."""


for _command in (mark, screen, conflicts, sheet, coverage, widen, snowball, files, attach, table, quote_library):
    research.add_command(_command)


def _years(text: str) -> tuple[int | None, int | None]:
    if not (found := re.fullmatch(r"\s*(\d{4})?\s*(?:([-–])\s*(\d{4})?)?\s*", text)):
        raise click.BadParameter("write 2015-2024, 2015- or -2024.", param_hint="--years")
    start, end = (int(year) if year else None for year in (found[1], found[3]))
    return start, end if found[2] else start


def _terms(text: str) -> list[str]:
    return [term.strip() for term in text.split(";" if ";" in text else ",") if term.strip()]


@research.command()
@click.argument("words", nargs=-1, metavar="[QUESTION]")
@click.option("--question", hidden=True)
@click.option("--title", default="", help="A name for the project.")
@click.option(
    "--group", "groups", multiple=True, metavar="TERMS", help="One concept's synonyms, parted by commas or OR."
)
@click.option("--keywords", default="", metavar="TERMS", help="Keywords, for dropdesk to group.")
@click.option("--years", default="", metavar="FROM-TO", help="2015-2024, 2015- or -2024.")
@click.option("--intensity", type=click.Choice(INTENSITIES), help="100, 300, 500 or 2,000 records a database.")
@click.option("--papers", type=click.IntRange(1), metavar="N", help="How many papers you want (50).")
@click.option("--database", "databases", multiple=True, metavar="NAME", help="A database to use.")
@click.option("--discipline", default="", help="By default it is told from the question.")
@click.option("--peer-reviewed", "peer_reviewed_only", is_flag=True, help="No preprints, theses or reports.")
@click.option("--preprints/--no-preprints", "include_preprints", default=None, help="Take preprints, or leave them.")
@click.option("--min-citations", type=click.IntRange(0), metavar="N", help="Leave out papers that are cited less.")
@click.option("--style", "citation_style", metavar="STYLE", help=f"The citation style: {', '.join(STYLES)}.")
def new(words: tuple[str, ...], question: str | None, groups: tuple[str, ...], years: str, **options: Any) -> None:
    """Start a run on QUESTION. Without one, dropdesk asks."""
    request = options | dict(zip(("start_year", "end_year"), _years(years), strict=True))
    request |= {"question": question or " ".join(words), "groups": list(groups)}
    request |= {"keywords": _terms(options["keywords"]), "databases": _terms(";".join(options["databases"]))}
    if not request["question"]:
        if wants_json():
            raise click.UsageError("Give the question as an argument.")
        request |= _dialogue(request)

    def show(result: Reply) -> None:
        say(f"Started the run {result['run_id']} in {short_path(result['path'])}.")
        _lines(result["warnings"], fg="yellow")
        say("Drop database exports and PDFs in its folder. Its search terms stand in config/.")
        say("`dropdesk research status` shows how far it is." if result["daemon_running"] else _NO_DAEMON, dim=True)

    report(open_desk().call("research_new", **request), show)


@research.command(name="set")
@click.argument("assignments", nargs=-1, metavar="[NAME=VALUE]...")
@run_option
def set_values(assignments: tuple[str, ...], run: str | None) -> None:
    """Change a run's configuration, or show it. Semicolons part a list, and no value brings back the default.

    \b
    dropdesk research set start_year=2015 citation_style=vancouver "groups=wild bee OR pollinator*; hedge*"
    """
    desk = open_desk()
    result, changes = desk.call("research_config", run=run), {}
    for name, sign, value in (assignment.partition("=") for assignment in assignments):
        if not sign:
            raise click.UsageError(f"Write {name}=VALUE.")
        is_list = isinstance(result["values"].get(name), list) and value
        changes[name] = [part.strip() for part in value.split(";") if part.strip()] if is_list else value
    if changes:
        result = desk.call("research_configure", run=result["run_id"], changes=changes)

    def show(result: Reply) -> None:
        for name, value in result["values"].items():
            text = "; ".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)
            say(f"{name:<20}{one_line(text)}", bold=name in changes)
        _lines(result["warnings"], fg="yellow")

    report(result, show)


def _dialogue(given: dict[str, Any]) -> dict[str, Any]:
    """Asks for what the flags have left open."""

    def ask(text: str, default: Any = "", **options: Any) -> Any:
        try:
            return click.prompt(text, default=default, show_default=bool(default), **options)
        except click.Abort:
            if sys.stdin.isatty():
                raise
            return options.get("value_proc", lambda value: value)(default)  # a pipe may hold only the question

    answers: dict[str, Any] = {"question": click.prompt("What is your research question?", prompt_suffix="\n> ")}
    if not (given["groups"] or given["keywords"]):
        say("Give English search terms, one concept a line with commas between synonyms, or leave it to dropdesk.")
        answers["groups"] = []
        while terms := ask(f"Concept {len(answers['groups']) + 1} (empty ends)").strip():
            answers["groups"].append(terms)
    if not (given["start_year"] or given["end_year"]):
        answers["start_year"], answers["end_year"] = ask("Years, such as 2015- (empty for all)", value_proc=_years)
    answers["papers"] = given["papers"] or ask("How many papers do you want", 50, type=click.IntRange(1))
    answers["intensity"] = given["intensity"] or ask("How deep", "standard", type=click.Choice(INTENSITIES))
    answers["citation_style"] = given["citation_style"] or ask(
        "Citation style", "APA", type=click.Choice(STYLES, False)
    )
    return answers


@research.command()
@click.argument("run", required=False)
def status(run: str | None) -> None:
    """List the runs, or show the phases, searches and files of RUN."""
    desk = open_desk()
    result = desk.call("research_status", run=run)
    if not run and len(result["items"]) == 1:
        result = desk.call("research_status", run=(run := result["items"][0]["run_id"]))

    def show(result: Reply) -> None:
        if not result["items"]:
            say("No runs yet. Start one with `dropdesk research new`, or drop a question as a .md file in runs/.")
        for item in result["items"]:
            (_show_run if run else _show_line)(item)
        waits = (phase["retry_in_seconds"] is not None for item in result["items"] for phase in item["phases"])
        unfinished = any(waits) or any(item["status"] in ("new", "running") for item in result["items"])
        if unfinished and not result["daemon_running"]:
            say(f"\n{_NO_DAEMON}", dim=True)

    report(result, show)


def _show_line(item: Reply) -> None:
    state = item["state"].replace("_", " ") + f" at {item['current_phase']}" * (item["state"] in ("running", "failed"))
    start = f"{one_line(item['run_id']):<21}{state:<20}"
    say(start + _fitted(item["question"] or "", len(start)), fg=_COLOURS.get(item["state"]))
    _lines(item["errors"], fg="red")


def _show_run(item: Reply) -> None:
    say(f"{one_line(item['run_id'])}: {item['state'].replace('_', ' ')}", bold=True, fg=_COLOURS.get(item["state"]))
    say(item["summary"])
    say(f"{one_line(item['question'] or '')}\n{short_path(item['path'])}\n")
    for phase in item["phases"]:
        wait = "" if phase["retry_in_seconds"] is None else f", to be tried again in {phase['retry_in_seconds']} s"
        state = "incomplete" if phase["status"] == "done" and phase["has_errors"] else phase["status"]
        say(f"  {phase['number']}  {phase['name']:<25}{state}{wait}", fg=_COLOURS.get(state))
    if item["searches"]:
        say()
        _show_searches(item["searches"])
    if item["counts"]:
        names = {"duplicates_removed": "more merged into them", "pdfs": "with a PDF", "to_fetch": "to fetch"}
        say("\n" + ", ".join(f"{count:,} {names.get(name, name)}" for name, count in item["counts"].items()))
    _lines(item["warnings"], fg="yellow")
    _lines(item["errors"], fg="red")
    if item["errors"]:
        say("`dropdesk research resume` tries again. Each phase has its log in logs/.", dim=True)


def _show_searches(searches: list[Reply]) -> None:
    skipped: dict[str, list[str]] = {}
    for search in searches:
        if search["status"] == "skipped":
            skipped.setdefault((search["error"] or "").partition(": ")[2].rstrip("."), []).append(search["database"])
            continue
        of_all = f" of {search['hits']:,}" if search["cut_short"] and search["hits"] else ""
        taken = counted(search["records"], "record") + of_all
        say(f"  {one_line(search['database']):<27} {taken if search['status'] == 'ok' else search['status']}")
    _lines([f"Not asked{why and f', since {why}'}: {', '.join(names)}" for why, names in skipped.items()])


@research.command()
@click.argument("run", required=False)
@click.option("--search-again", is_flag=True, help="Ask the services afresh, for papers that have appeared since.")
def resume(run: str | None, search_again: bool) -> None:
    """Try again what failed in RUN, or in the latest run."""

    def show(result: Reply) -> None:
        if not result["phases"]:
            say(f"Nothing has failed in {one_line(result['run_id'])}.")
            return
        say(f"{one_line(result['run_id'])} goes on from phase {max(result['phases'][0], 0)}.")
        if not result["daemon_running"]:
            say(_NO_DAEMON, dim=True)

    report(open_desk().call("research_resume", run=run, search_again=search_again), show)


@research.command()
@click.argument("run", required=False)
@click.option("-k", "--limit", type=click.IntRange(1, 100_000), default=20, metavar="N", help="How many to show (20).")
@click.option("--only", type=click.Choice(_SUBSETS), help="Only these.")
def papers(run: str | None, limit: int, only: str | None) -> None:
    """List the papers of RUN, or of the latest run, best first."""
    desk = open_desk()

    def show(result: Reply) -> None:
        if not result["items"]:
            _show_no_papers(desk.call("research_status", run=result["run_id"]), only)
            return
        say(f"{'RANK':>4}  {'ID':<6}{'REL.':>5}  {'YEAR':<6}{'MARK':<6}{'PDF':<4}TITLE", bold=True)
        for item in result["items"]:
            pdf = "yes" if item["download"] and item["download"]["status"] == "success" else ""
            start = f"{item['rank']:>4}  {one_line(item['source_id']):<6}{item['scores']['relevance']:>5.0%}  "
            start += f"{item['year'] or '':<6}{item['decision'] or '':<6}{pdf:<4}"
            title = f"[{item['excluded']}] {item['title']}" if item["excluded"] else item["title"]
            say(start + _fitted(title, len(start)), dim=not item["selected"])
        shown = f"{len(result['items']):,} of {result['total']:,}"
        say(f"\n{shown}. Mark them with `dropdesk research mark in ID…`.", dim=True)

    report(desk.call("research_papers", run=run, limit=limit, only=only), show)


def _show_no_papers(status: Reply, only: str | None) -> None:
    item = status["items"][0]
    name, is_unfinished = one_line(item["run_id"]), item["status"] in ("new", "running")
    if only and item["counts"].get("selected") is not None:
        say(f"No paper of {name} fits `--only {only}`.")
        return
    say(f"{name} has no papers{' yet' if is_unfinished else ''}.")
    _lines(item["warnings"], fg="yellow")
    _lines(item["errors"], fg="red")
    if is_unfinished and not status["daemon_running"]:
        say(_NO_DAEMON, dim=True)


@research.command()
@click.option("--output-file", type=click.Path(path_type=Path), required=True, help="The JSON file to check.")
@click.option("--schema", type=click.Path(path_type=Path), help="A JSON Schema. By default, that of the file's kind.")
@click.option("--phase", type=int, metavar="N", help="The phase that wrote it, if its name does not tell.")
@click.option("--agent", metavar="NAME", help="Who wrote it, for the report.")
@click.option("--run-id", metavar="ID", help="Its run, for the report.")
@click.option("--write-sanitized", is_flag=True, help="Write the cleaned JSON back to the file.")
def validate(output_file: Path, schema: Path | None, phase: int | None, write_sanitized: bool, **labels: str) -> None:
    """Check and sanitise a run's JSON file. Prints the cleaned JSON, and a report on standard error."""
    from ...handlers.research.pipeline.gate import pass_gate

    passed = pass_gate(output_file, schema, phase, write_sanitized)
    if wants_json():
        result = {"data": passed.data, "sanitised": passed.sanitised, "remarks": passed.remarks, "phase": phase}
        print_json({"ok": True, "result": result | labels})
        return
    click.echo(passed.text, nl=False)
    about = ", ".join(f"{name} {value}" for name, value in {**labels, "phase": phase}.items() if value is not None)
    lines = [
        f"{output_file} is valid{f' ({about})' if about else ''}.",
        *passed.remarks,
        *(f"Sanitised {each}" for each in passed.sanitised),
    ]
    click.echo(for_terminal("\n".join(lines)), err=True)


def _fitted(text: str, used: int) -> str:
    room = max(shutil.get_terminal_size((120, 24)).columns - used - 1, 30)
    return text if len(text := one_line(text)) <= room else f"{text[: room - 1]}…"


def _lines(lines: list[str], **style: Any) -> None:
    width = shutil.get_terminal_size((120, 24)).columns
    for line in lines:
        say(textwrap.fill(one_line(line), width, initial_indent="  ", subsequent_indent="    "), **style)

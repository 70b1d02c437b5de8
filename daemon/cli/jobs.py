"""`jobs`, and the commands that track an application."""

import shutil
import textwrap

import click

from ...config.errors import DropdeskError
from ...config.escaping import one_line
from .common import Reply, open_desk, report, say, short_path
from .job_forms import assignments, paste, reset_option, say_facts, say_list, say_reminders

STATUSES = ("draft", "sent", "interview", "offer", "rejected", "skipped")
_INDENT = " " * 39
_NEVER_NULL = {"status": "draft", "notes": "", "sentences": ""}


class _Jobs(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """`jobs ID` is short for `jobs show ID`."""
        return super().resolve_command(ctx, args if args[0] in self.commands else ["show", *args])


@click.group(cls=_Jobs, invoke_without_command=True)
@click.option("--status", type=click.Choice(STATUSES), help="Only postings with this status.")
def jobs(status: str | None) -> None:
    """List postings by fit, with their status, dates, pay, link and notes. `jobs ID` shows one."""
    if click.get_current_context().invoked_subcommand:
        return

    def show_all(result: Reply) -> None:
        if not result["items"]:
            advice = "No postings yet. Drop one in inbox/jobs, and a CV in inbox/profile."
            say(f"No posting is {status}." if status else advice)
            return
        say(f"{'ID':<10}{'FIT':>4}  {'DEADLINE':<12}{'STATUS':<11}JOB", bold=True)
        for item in result["items"]:
            _show_row(item)
        say("\n`dropdesk jobs ID` shows one, and `dropdesk jobs set ID sent` tracks it.", dim=True)
        say("The letters are in outbox/letters.", dim=True)

    report(open_desk().call("jobs", status=status), show_all)


@jobs.command()
@click.argument("job_id")
def show(job_id: str) -> None:
    """Show what was understood of a posting, and how its application stands."""
    report(open_desk().call("job", job_id=job_id), _show_job)


@jobs.command("set")
@click.argument("job_id")
@click.argument("words", metavar="[STATUS] [KEY=VALUE…]", nargs=-1)
@reset_option
def set_values(job_id: str, words: tuple[str, ...], reset: tuple[str, ...]) -> None:
    """Track or correct an application, by changing its job.toml. Repeat a key for a list.

    STATUS is draft, sent, interview, offer, rejected or skipped, and is dated today. Keys for tracking are sent_on,
    interview_on, offer_on, rejected_on, follow_up_on, followed_up_on, deadline, pay, link and notes. Others are
    company, title, contact_person, requirements and sentences, as in job.toml.
    """
    words = tuple(f"status={word}" if word.lower() in STATUSES else word for word in words)
    values = {key: _NEVER_NULL.get(key) if value is None else value for key, value in assignments(words, reset).items()}
    report(open_desk().call("job_set", job_id=job_id, values=values), _show_row)


@jobs.command("paste")
def paste_posting() -> None:
    """Add a posting from standard input."""
    paste("posting")


@jobs.command("follow-up")
@click.argument("job_id")
@click.option("--done", is_flag=True, help="Note that you have followed up today.")
def follow_up(job_id: str, done: bool) -> None:
    """Print a message that asks after an application."""

    def show_draft(result: Reply) -> None:
        say_facts({"To": result["to"], "Subject": result["subject"], "Due": result["due_on"]})
        say(f"\n{result['text']}")
        say("\nOnce you have sent it, add --done.", dim=True)

    draft = (desk := open_desk()).call("follow_up", job_id=job_id)
    if done:
        report(desk.call("job_set", job_id=job_id, values={"followed_up_on": "today"}), _show_row)
    else:
        report(draft, show_draft)


@jobs.command()
def calendar() -> None:
    """Name the .ics file of deadlines, interviews and follow-ups."""
    if not (path := open_desk().call("jobs")["calendar"]):
        raise DropdeskError("There is no deadline, interview or follow-up yet.", "`dropdesk jobs set` adds one.")
    report({"path": path}, lambda result: say(short_path(path)))


def _show_row(item: Reply) -> None:
    room = max(shutil.get_terminal_size((120, 24)).columns - len(_INDENT) - 1, 30)
    name = textwrap.shorten(_name(item), room, placeholder="…")
    deadline = one_line(item["deadline"] or "–")[:11]
    say(f"{item['short_id']:<10}{_percent(item['fit']):>4}  {deadline:<12}{item['status']:<11}{name}")
    notes = textwrap.shorten(item["notes"], room, placeholder="…")
    for line in filter(None, (" · ".join(filter(None, (*_dates(item), item["pay"]))), item["link"], notes)):
        say(_INDENT + one_line(line), dim=True)
    if item["note"]:
        say(_INDENT + one_line(item["note"]), fg="yellow")
    say_reminders(item, _INDENT)


def _show_job(result: Reply) -> None:
    posting = result["posting"]
    say(_name(result), bold=True)
    say_facts(
        {
            "Id": result["short_id"],
            "Stored as": result["id"],
            "File": result["source"] and short_path(result["source"]),
            "Quality": result["extraction_quality"],
            "CV": result["cv"],
            "Fit": _percent(result["fit"]),
            "Capped by": result["capped_by"],
            "Status": result["status"],
            "Dates": _dates(result),
            "Note": result["note"],
            "Location": posting["location"],
            "Employment": posting["employment_type"],
            "Deadline": posting["deadline"],
            "Pay": result["pay"],
            "Link": result["link"],
            "Contact": posting["contact_person"],
            "Address": posting["postal_address"],
            "Reference": posting["reference"],
            "Apply to": posting["apply_to"],
            "Keywords": posting["keywords"],
        }
    )
    say_reminders(result, "  ")
    marks = {" (optional)": posting["optional_requirements"], " (met)": result["matched_requirements"]}
    marked = [text + "".join(mark for mark in marks if text in marks[mark]) for text in posting["requirements"]]
    say_list("Your notes", list(filter(None, result["notes"].splitlines())))
    say_list("Requirements", marked)
    say_list("Tasks", posting["responsibilities"])
    say_list("Before you send the letter", result["red_flags"], fg="yellow")
    if result["folder"]:
        where = short_path(result["folder"])
        say(f"\nCorrect it with `dropdesk jobs set {result['short_id']}`, or in {where}/job.toml.", dim=True)
        if result["has_gap"]:
            say(f'Fill the letter\'s gap with `dropdesk jobs set {result["short_id"]} sentences="…"`.', dim=True)
        say("If you have something that your CV does not show, say so with `dropdesk profile have`.", dim=True)


def _dates(item: Reply) -> list[str]:
    dates = item["dates"] | {"follow_up_on": item["follow_up_on"]}
    return [f"{key.removesuffix('_on').replace('_', ' ')} {date}" for key, date in dates.items() if date]


def _name(item: Reply) -> str:
    return one_line(" at ".join(filter(None, (item["title"] or "Untitled job", item["company"]))))


def _percent(fit: float | None) -> str:
    return "–" if fit is None else f"{fit:.0%}"

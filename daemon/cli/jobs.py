"""Commands about job applications."""

import shutil
import textwrap

import click

from ...config.escaping import one_line
from .common import Reply, counted, open_desk, report, say, short_path

TONES = ("professional", "modern", "formal")
STATUSES = ("draft", "sent", "interview", "offer", "rejected", "skipped")


@click.command()
@click.argument("job_id", required=False)
@click.option("--status", type=click.Choice(STATUSES), help="Only postings with this status.")
def jobs(job_id: str | None, status: str | None) -> None:
    """List postings by fit, or show what was understood of the posting JOB_ID."""
    if job_id:
        report(open_desk().call("job", job_id=job_id), _show_job)
        return

    def show(result: Reply) -> None:
        if not result["items"]:
            advice = "No postings yet. Drop one in inbox/jobs, and a CV in inbox/profile."
            say(f"No posting is {status}." if status else advice)
            return
        room = max(shutil.get_terminal_size((120, 24)).columns - 40, 30)
        say(f"{'ID':<10}{'FIT':>4}  {'DEADLINE':<12}{'STATUS':<11}JOB", bold=True)
        for item in result["items"]:
            name = textwrap.shorten(_name(item), room, placeholder="…")
            deadline = one_line(item["deadline"] or "–")[:11]
            say(f"{item['short_id']:<10}{_percent(item['fit']):>4}  {deadline:<12}{item['status']:<11}{name}")
            if item["note"]:
                say(f"{'':<39}{one_line(item['note'])}", fg="yellow")
        say("\n`dropdesk jobs ID` shows one. The letters are in outbox/letters.", dim=True)

    report(open_desk().call("jobs", status=status), show)


@click.command()
@click.argument("job_id")
@click.option("--language", type=click.Choice(("de", "en")), help="By default, the posting's.")
@click.option("--tone", type=click.Choice(TONES), help="How it greets, opens and closes.")
@click.option("--max-words", type=click.IntRange(50, 1000), metavar="N", help="From the salutation to the name.")
def letter(job_id: str, language: str | None, tone: str | None, max_words: int | None) -> None:
    """Write the letter for the posting JOB_ID again. Options are kept in its job.toml."""

    def show(result: Reply) -> None:
        say(result["letter"]["full_text"])
        _list("Before you send it", result["letter"]["red_flags"], fg="yellow")
        words = counted(result["letter"]["word_count"], "word")
        say(f"\n{words} from {one_line(result['cv'])}, in {short_path(result['folder'])}", dim=True)
        if result["kept_edits"]:
            say("You have edited letter.md, so this text is in letter.new.md. The Word and PDF files follow letter.md.")

    report(open_desk().call("letter", job_id=job_id, language=language, tone=tone, max_words=max_words), show)


@click.command()
def profile() -> None:
    """Show what was understood of your CVs."""

    def show(result: Reply) -> None:
        for item in result["items"]:
            person = item["profile"]
            say(one_line(f"{person['name'] or 'No name found'} ({item['source']})"), bold=True)
            facts = {"Language": item["language"], "Quality": item["extraction_quality"]}
            facts |= {"Headline": person["headline"], "E-mail": person["email"], "Phone": person["phone"]}
            facts |= {"Address": person["address"], "Skills": person["skills"], "Only basics": person["basic_skills"]}
            _facts(facts)
            lines = [(job, counted(len(job["highlights"]), "line")) for job in person["experience"]]
            _list("Experience", [f"{_joined(job, 'role', 'company', 'period')} ({count})" for job, count in lines])
            _list("Education", [_joined(school, "degree", "institution", "period") for school in person["education"]])
            _list("Projects", [_joined(project, "name") for project in person["projects"]])
            _list("Languages", person["languages"])
            _list("Certificates and licences", person["certificates"])
            say()
        advice = f"Correct it in {short_path(result['corrections'])}."
        say(advice if result["items"] else "No CV yet. Drop one in inbox/profile.", dim=True)

    report(open_desk().call("profile"), show)


def _show_job(result: Reply) -> None:
    posting = result["posting"]
    say(_name(result), bold=True)
    _facts(
        {
            "Id": result["id"],
            "File": result["source"] and short_path(result["source"]),
            "Quality": result["extraction_quality"],
            "CV": result["cv"],
            "Fit": _percent(result["fit"]),
            "Status": result["status"],
            "Note": result["note"],
            "Location": posting["location"],
            "Employment": posting["employment_type"],
            "Deadline": posting["deadline"],
            "Contact": posting["contact_person"],
            "Address": posting["postal_address"],
            "Reference": posting["reference"],
            "Apply to": posting["apply_to"],
            "Keywords": posting["keywords"],
        }
    )
    marks = {" (optional)": posting["optional_requirements"], " (met)": result["matched_requirements"]}
    marked = [text + "".join(mark for mark in marks if text in marks[mark]) for text in posting["requirements"]]
    _list("Requirements", marked)
    _list("Tasks", posting["responsibilities"])
    _list("Before you send the letter", result["red_flags"], fg="yellow")
    if result["folder"]:
        say(f"\nCorrect it in {short_path(result['folder'])}/job.toml.", dim=True)


def _name(item: Reply) -> str:
    return one_line(" at ".join(filter(None, (item["title"] or "Untitled job", item["company"]))))


def _percent(fit: float | None) -> str:
    return "–" if fit is None else f"{fit:.0%}"


def _joined(entry: Reply, *keys: str) -> str:
    return ", ".join(entry[key] for key in keys if entry[key])


def _facts(facts: dict[str, str | list[str] | None]) -> None:
    for label, value in facts.items():
        if value:
            say(f"  {label:<13}{one_line(', '.join(value) if isinstance(value, list) else value)}")


def _list(heading: str, texts: list[str], fg: str | None = None) -> None:
    if texts:
        say(f"\n{heading}", bold=True)
    for text in texts:
        say(f"  - {one_line(text)}", fg=fg)

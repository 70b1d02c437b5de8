"""`profile`, and the commands that correct it and add to it."""

import re
from typing import Any

import click

from ...config.escaping import one_line
from .common import Reply, counted, open_desk, report, say, say_if_no_daemon, short_path
from .job_forms import assignments, paste, reset_option, say_facts, say_list

_ENTRY_KEY = re.compile(r"cv\.(\w+)\.(experience|education)\.([1-9]\d?)(?:\.(\w+))?")
_ENTRY_LISTS = ("highlights", "details")


@click.group(invoke_without_command=True)
def profile() -> None:
    """Show what was understood of your CVs."""
    if click.get_current_context().invoked_subcommand:
        return

    def show(result: Reply) -> None:
        for item in result["items"]:
            person = item["profile"]
            say(one_line(f"{person['name'] or 'No name found'} ({item['source']})"), bold=True)
            facts = {"Language": item["language"], "Quality": item["extraction_quality"]}
            facts |= {"Headline": person["headline"], "E-mail": person["email"], "Phone": person["phone"]}
            facts |= {"Address": person["address"], "Skills": person["skills"], "Only basics": person["basic_skills"]}
            say_facts(facts)
            lines = [(job, counted(len(job["highlights"]), "line")) for job in person["experience"]]
            say_list("Experience", [f"{_joined(job, 'role', 'company', 'period')} ({count})" for job, count in lines])
            say_list(
                "Education", [_joined(school, "degree", "institution", "period") for school in person["education"]]
            )
            say_list("Projects", [_joined(project, "name") for project in person["projects"]])
            say_list("Languages", person["languages"])
            say_list("Certificates and licences", person["certificates"])
            say()
        say_list("Your answers", [f"{each['requirement']}: {each['words']}" for each in result["answers"]])
        advice = f"Correct it with `dropdesk profile set`, or in {short_path(result['corrections'])}."
        say(advice if result["items"] else "No CV yet. Drop one in inbox/profile.", dim=True)

    report(open_desk().call("profile"), show)


@profile.command("set")
@click.argument("words", metavar="KEY=VALUE…", nargs=-1)
@reset_option
def set_values(words: tuple[str, ...], reset: tuple[str, ...]) -> None:
    """Change applicant.toml. Repeat a key for a list.

    Keys are name, email, phone, address, city, start_date, salary, signature, sentences and belongs_to; lists such as
    cv.en.skills; and one job's or course's fields, such as cv.en.experience.1.company. The next number adds an entry,
    and cv.en.experience.2= removes one.
    """
    desk, given = open_desk(), assignments(words, reset)
    values: dict[str, Any] = {}
    for key, value in given.items():
        if entry := _ENTRY_KEY.fullmatch(key):
            language, kind, number, field = entry.groups()
            lists = values.setdefault("cv", {}).setdefault(language, {})
            if kind not in lists:
                cvs = (cv["profile"][kind] for cv in desk.call("profile")["items"] if cv["language"] == language)
                lists[kind] = next(cvs, [])
            _set_entry(lists[kind], int(number), field, value)
        elif listed := re.fullmatch(r"cv\.(\w+)\.(\w+)", key):
            values.setdefault("cv", {}).setdefault(listed[1], {})[listed[2]] = value
        else:
            values[key] = value or ""
    for lists in values.get("cv", {}).values():
        lists |= {kind: list(filter(None, entries)) for kind, entries in lists.items() if isinstance(entries, list)}
    report(desk.call("applicant_set", values=values), lambda result: _saved("Saved."))


@profile.command("paste")
def paste_cv() -> None:
    """Add a CV from standard input."""
    paste("cv")


@profile.command()
@click.argument("requirement")
@click.argument("words")
def have(requirement: str, words: str) -> None:
    """Say in your own WORDS that you meet a REQUIREMENT which your CV does not show.

    It counts as evidence for every posting, and a letter uses your sentence where its posting asks for that.
    """
    if not words.strip():
        raise click.UsageError("Say it in a whole sentence.")
    report(open_desk().call("gap_answer", requirement=requirement, words=words), lambda result: _saved("Noted."))


@profile.command()
@click.argument("requirement")
def withdraw(requirement: str) -> None:
    """Take back what you said of a REQUIREMENT."""
    report(open_desk().call("gap_answer", requirement=requirement, words=""), lambda result: _saved("Withdrawn."))


def _saved(word: str) -> None:
    say(f"{word} Matches and letters follow; `dropdesk jobs` shows them.")
    say_if_no_daemon(open_desk())


def _set_entry(entries: list[Reply], number: int, field: str | None, value: str | None) -> None:
    if number > len(entries) + 1:
        raise click.UsageError(f"There is no entry {number}. A new one has the number {len(entries) + 1}.")
    if not field and value:
        raise click.UsageError("Name one of the entry's fields, such as role or company.")
    entries += [{}] * (number - len(entries))
    if not field:
        entries[number - 1] = {}
        return
    entry = entries[number - 1]
    entry[field] = (value or "").splitlines() if field in _ENTRY_LISTS else value or None
    if field in ("start", "end", "current"):
        entry.pop("period", None)  # the CV's spelling of the former dates


def _joined(entry: Reply, *keys: str) -> str:
    return ", ".join(entry[key] for key in keys if entry[key])

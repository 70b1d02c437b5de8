"""`letter`: write one again, edit it, and settle between an edit and a newer draft."""

import click

from ...config.errors import DropdeskError
from ...config.escaping import for_terminal, one_line
from .common import CommandDesk, Reply, counted, open_desk, report, say, short_path
from .job_forms import say_list, say_reminders

TONES = ("professional", "modern", "formal")
_DONE = {
    "keep": "Your text stays.",
    "take": "It is dropdesk's draft now. Your text is kept beside it, and --undo brings it back.",
    "correct": "Your text has the corrections now. --undo takes them out again.",
    "undo": "It has its earlier text again.",
}
_MARKS = {"removed": ("[-{}-]", "red"), "added": ("{{+{}+}}", "green")}


@click.command()
@click.argument("job_id")
@click.option("--language", type=click.Choice(("de", "en")), help="By default, the posting's.")
@click.option("--tone", type=click.Choice(TONES), help="How it greets, opens and closes.")
@click.option("--max-words", type=click.IntRange(50, 1000), metavar="N", help="From the salutation to the name.")
@click.option("--edit", is_flag=True, help="Open it in your editor instead.")
@click.option("--diff", is_flag=True, help="Show how the newer draft differs from your edit.")
@click.option("--keep", is_flag=True, help="Keep your edit, and drop the newer draft.")
@click.option("--take", is_flag=True, help="Take the newer draft in place of your edit.")
@click.option("--correct", is_flag=True, help="Carry a corrected company, phone number or the like into your edit.")
@click.option("--undo", is_flag=True, help="Take back --take or --correct.")
@click.option("--cv", is_flag=True, help="Do one of these to the tailored CV.")
def letter(job_id: str, language: str | None, tone: str | None, max_words: int | None, cv: bool, **flags: bool) -> None:
    """Write the letter for the posting JOB_ID again. Options are kept in its job.toml."""
    desk, wanted = open_desk(), [name for name, is_given in flags.items() if is_given]
    which = {"job_id": job_id, "document": "cv" if cv else "letter"}
    if len(wanted) + bool(language or tone or max_words) > 1:
        raise click.UsageError(f"--{wanted[0]} cannot be combined with other options.")
    if cv and not wanted:
        raise click.UsageError("--cv needs --edit, --diff, --keep, --take, --correct or --undo.")
    if not wanted:
        report(desk.call("letter", job_id=job_id, language=language, tone=tone, max_words=max_words), _show_written)
    elif wanted == ["edit"]:
        _edit(desk, which)
    elif wanted == ["diff"]:
        report(_current(desk, which), _show_difference)
    else:
        report(desk.call("letter_choose", **which, choice=wanted[0]), lambda job: _done(job, _DONE[wanted[0]]))


def _current(desk: CommandDesk, which: Reply) -> Reply:
    if not (current := desk.call("application", job_id=which["job_id"])["current"].get(which["document"])):
        raise DropdeskError("That has not been written yet.", "`dropdesk jobs` says why.")
    return current


def _edit(desk: CommandDesk, which: Reply) -> None:
    before = _current(desk, which)
    # This changes nothing, but is refused as any save would be, and so before the user has typed.
    desk.call("letter_save", **which, text=before["markdown"], version=before["version"])
    if (text := click.edit(before["markdown"], extension=".md")) is None:
        raise DropdeskError("The editor saved nothing, so nothing was changed.")
    # What was typed is not refused for a change made meanwhile. If that was an edit, it is kept for --undo.
    version = before["version"] if _current(desk, which)["version"] == before["version"] else None
    saved = desk.call("letter_save", **which, text=text, version=version)
    aside = "" if version else " It had changed meanwhile, and your text has replaced that."
    report(saved, lambda job: _done(job, f"Saved, with the Word and PDF files.{aside}"))


def _done(job: Reply, words: str) -> None:
    say(words)
    say_reminders(job)


def _show_difference(current: Reply) -> None:
    if not current["difference"]:
        say("No newer draft lies beside it.")
        return
    for change, words in current["difference"]:
        form, colour = _MARKS.get(change, ("{}", None))
        click.secho(for_terminal(form.format(words.rstrip()) + words[len(words.rstrip()) :]), fg=colour, nl=False)
    say("\n\n[-Yours-] and {+the newer draft+}. Choose with --keep or --take.", dim=True)


def _show_written(result: Reply) -> None:
    say(result["letter"]["full_text"])
    say_list("Before you send it", result["letter"]["red_flags"], fg="yellow")
    words = counted(result["letter"]["word_count"], "word")
    say(f"\n{words} from {one_line(result['cv'])}, in {short_path(result['folder'])}", dim=True)
    if result["kept_edits"]:
        say("You have edited letter.md, so this text is in letter.new.md. The Word and PDF files follow letter.md.")
    if result["behind"]:
        say(f"They are behind on the {', '.join(result['behind'])}. --correct carries that in.", fg="yellow")

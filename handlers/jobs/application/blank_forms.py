"""`applicant.toml` and `job.toml` as dropdesk pre-fills them."""

import json
import textwrap
from typing import Any

from ....config.escaping import one_line
from ..common.content import Posting, Profile
from .forms import AS_READ, PERSON, marks, understood

_JOB_FORM = """\
# Edit and save: match.md and the letter follow. Delete this file to start afresh.

# draft, sent, interview, offer, rejected or skipped. From `sent` to `rejected`, the letter is frozen.
status = "draft"
notes = ""

# Dates, such as "2027-03-24". An interview may have its time: "2027-03-24 14:30". To set one, remove its #.
# sent_on = ""
# interview_on = ""
# offer_on = ""
# rejected_on = ""
# follow_up_on = ""
# followed_up_on = ""

# Your own sentences for this letter, such as why you want to work there.
sentences = []

# For this letter only. To set one, remove its #.
{options}
# What was understood of the posting. What you change here stays, and the rest follows the posting.
# If you know it, put Frau, Herr, Ms or Mr before the contact.
{posting}
# By this line, dropdesk tells which of those values you have changed.
{marks}"""
_APPLICANT_FORM = """\
# What your CV does not say. It enters your letters, and counts as evidence. Edit and save: they follow.

# Whose form this is: names, e-mail addresses or CVs' file names. It applies to no one else's CV.
{belongs_to}
# Your earliest start, such as "2027-03-01".
start_date = ""
# Gross a year, such as "62.000 €". It is stated only where a posting asks for it.
salary = ""
# A picture of your signature in this folder, such as "signature.png".
signature = ""
# Your own sentences. Each goes into every letter that is in its language.
sentences = []

# What a posting asks for, and you have, though your CV does not show it. It counts for every posting.
# answers = [{{ requirement = "Forklift licence", words = "I have held a forklift licence since 2021." }}]

# What was read from your CV. To correct a line, remove its # and change it.
"""


def job_form(posting: Posting, options: dict[str, Any]) -> str:
    values = pre_filled(posting)
    entries = {key: _entry(key, value) for key, value in values.items()}
    if posting.company_guesses:
        entries["company"] = (
            f"# Which company is it? {one_line(' or '.join(posting.company_guesses))}\n" + entries["company"]
        )
    settings = "".join(_commented(key, value) for key, value in options.items())
    return _JOB_FORM.format(options=settings, posting="".join(entries.values()), marks=_entry(AS_READ, marks(values)))


def pre_filled(posting: Posting) -> dict[str, Any]:
    """A company that is in doubt is left empty, so that whichever name the user enters is their answer."""
    values = understood(posting) | ({"company": ""} if posting.company_guesses else {})
    return {
        key: list(map(one_line, each)) if isinstance(each, list) else one_line(each) for key, each in values.items()
    }


def applicant_form(profiles: dict[str, Profile], file_name: str = "") -> str:
    """One person's, by language, the newest first. What they say stands in comments, so that a newer CV counts."""
    newest = next(iter(profiles.values()))
    names = list(filter(None, (newest.name, newest.email))) or [file_name]
    text = _APPLICANT_FORM.format(belongs_to=_entry("belongs_to", names))
    for key in PERSON:
        value = getattr(newest, key)
        text += _commented(key, value) if value else _entry(key, [] if key == "address" else "")
    for language, profile in profiles.items():
        table = f"cv.{language if language.isalpha() and language.isascii() else json.dumps(language)}"
        text += f"\n# To correct a list, remove the # from all its lines. It then replaces what was read.\n[{table}]\n"
        for key in ("skills", "basic_skills", "languages", "certificates", "other"):
            text += _commented(key, getattr(profile, key))
        for key in ("experience", "education"):
            for entry in getattr(profile, key):
                fields = entry.model_dump(exclude_defaults=True, exclude={"period", "details", "guessed"})
                text += f"\n# [[{table}.{key}]]\n" + "".join(_commented(*field) for field in fields.items())
    return text


def _entry(key: str, value: Any) -> str:
    def literal(each: Any) -> str:  # JSON's strings, numbers and booleans are TOML's too
        return json.dumps(one_line(each) if isinstance(each, str) else each, ensure_ascii=False)

    if not isinstance(value, list):
        return f"{key} = {literal(value)}\n"
    items = list(map(literal, value))
    if sum(map(len, items)) < 90:
        return f"{key} = [{', '.join(items)}]\n"
    return "\n".join([f"{key} = [", *(f"    {item}," for item in items), "]\n"])


def _commented(key: str, value: Any) -> str:
    return textwrap.indent(_entry(key, value), "# ")

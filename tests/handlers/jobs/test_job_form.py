"""job.toml's dates as people type them, its pre-filled values, and the follow-up that is drafted from it."""

import zipfile
from pathlib import Path

import pytest
from dropdesk.config.errors import DropdeskError
from dropdesk.handlers.jobs.application.blank_forms import job_form
from dropdesk.handlers.jobs.application.follow_up import follow_up
from dropdesk.handlers.jobs.application.forms import JobForm, read_form
from dropdesk.handlers.jobs.application.tracking import web_link
from dropdesk.handlers.jobs.common.content import Posting


def read(folder, text):
    (folder / "job.toml").write_text(text, "utf-8")
    return read_form(folder, "job.toml", JobForm)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2031-05-04", "2031-05-04"),
        ("2031-05-04T09:30:00", "2031-05-04 09:30"),
        ('"4.5.2031, 14:30 Uhr"', "2031-05-04 14:30"),
        ('"4. Mai 2031 um 9 Uhr"', "2031-05-04 09:00"),
        ('"May 4, 2031 at 2:30 pm"', "2031-05-04 14:30"),
        ('"24/05/2031 12 am"', "2031-05-24 00:00"),
    ],
)
def test_an_interviews_date_and_time_are_read(tmp_path, typed, meant):
    assert read(tmp_path, f"interview_on = {typed}").interview_on == meant


@pytest.mark.parametrize("typed", ['"04/05/2031"', '"soon"', '"T14:30"', '"2031-05-04 25:00"', "0001-01-01T00:00:00Z"])
def test_a_date_that_is_none_or_could_be_two_is_refused(tmp_path, typed):
    with pytest.raises(DropdeskError, match=r"job.toml has a wrong value for `interview_on`.* is not a"):
        read(tmp_path, f"interview_on = {typed}")


def test_only_what_the_user_changed_is_a_correction(tmp_path):
    text = job_form(Posting(title="Cook", company="Acme", requirements=["Two\tyears"]), {})
    form = read(tmp_path, text.replace('notes = ""', 'notes = "Rang them"').replace('"Acme"', '"Acme Ltd"'))
    later = form.correct(Posting(title="Head Cook", company="Acme", requirements=["Five years"]))
    assert (later.title, later.company, later.requirements) == ("Head Cook", "Acme Ltd", ["Five years"])


def test_naming_the_likeliest_company_answers_the_question_and_a_note_does_not(tmp_path):
    posting = Posting(company="Acme", company_guesses=["Acme", "Leeds\nstatus = 1"])
    text = job_form(posting, {})
    assert read(tmp_path, text.replace('notes = ""', 'notes = "x"')).correct(posting) == posting
    assert read(tmp_path, text.replace('company = ""', 'company = "Acme"')).correct(posting).company_guesses == []


def test_a_form_of_an_earlier_release_keeps_its_corrections_and_has_none_if_only_its_status_was_set(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[2] / "old_desks/format-015.zip") as desk:
        forms = [read(tmp_path, desk.read(name).decode()) for name in desk.namelist() if name.endswith("job.toml")]
    draft, sent = sorted(forms, key=lambda form: form.status)
    assert (draft.contact_person, sent.status, sent.corrections()) == ("Mr Kim Specimen", "sent", {})


def test_only_a_web_address_is_a_link():
    refused = ["javascript:alert(1)", "file:///etc/passwd", "example.org", "https://", "https://a.example/\nb", None]
    assert list(map(web_link, [*refused, "HTTPS://a.example/?b=(1)"])) == [None] * 6 + ["HTTPS://a.example/?b=(1)"]


def test_a_follow_up_is_in_the_language_of_the_letter_and_greets_as_it_did():
    letter = "Mira Beispiel\n\n3. Mai 2031\n\n## Bewerbung\n\nGuten Tag Frau Probe,\n\n"
    letter += "ich arbeite seit vier Jahren in der Pflege und freue mich auf Sie.\n\nViele Grüße\n\nMira Beispiel\n"
    posting = Posting(title="Pflegefachkraft (m/w/d)", reference="PF-17")
    subject, (greeting, text, *closing) = follow_up(
        posting, "interview", {"interview_on": "2031-05-20 10:00"}, letter, "en"
    )
    assert (subject, greeting) == ("Meine Bewerbung: Pflegefachkraft (Referenz PF-17)", "Guten Tag Frau Probe,")
    assert text.startswith("vielen Dank für das Gespräch am 20. Mai") and closing == ["Viele Grüße", "Mira Beispiel"]
    assert follow_up(Posting(), "sent", {}, "", "en").paragraphs[1].startswith("I applied for your vacancy,")

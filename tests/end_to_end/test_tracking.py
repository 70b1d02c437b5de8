"""Tracking and correcting an application by commands and by hand. No daemon runs, so each command does its own work."""

import datetime
import os
from pathlib import Path

import pytest
from applying import NEW_PHONE, PHONE, change, form_in, picture, text_of
from click.testing import CliRunner
from dropdesk.config.errors import DropdeskError
from dropdesk.daemon.cli import dropdesk, job_forms, jobs, letter, profile
from icalendar import Calendar
from job_samples import CV, POSTING

TODAY = datetime.date.today()


@pytest.fixture
def run(desk, monkeypatch):
    """A command, in this process, so that the models are loaded once."""
    for module in (job_forms, jobs, letter, profile):
        monkeypatch.setattr(module, "open_desk", lambda: desk.api)
    return lambda *words, text=None: CliRunner().invoke(dropdesk, words, text, catch_exceptions=False).output


@pytest.fixture
def folder(desk, run):
    run("profile", "paste", text=CV)
    desk.put("inbox/jobs/posting.md", POSTING)
    desk.run_once()
    return Path(only_job(desk)["folder"])


def only_job(desk):
    [job] = desk.call("jobs")["items"]
    return job


def events(folder):
    calendar = Calendar.from_ical((folder.parent / "dates.ics").read_bytes())
    return {event["summary"].partition(":")[0]: event.decoded("dtstart") for event in calendar.walk("VEVENT")}


def test_a_status_is_dated_followed_up_and_put_in_the_calendar(desk, run, folder):
    form = folder / "job.toml"
    assert events(folder) == {"Deadline": datetime.date(2031, 6, 30)}
    change(form, 'status = "draft"', 'status = "sent"  # by post')
    sent = TODAY - datetime.timedelta(20)
    os.utime(form, (0, datetime.datetime.combine(sent, datetime.time(12)).timestamp()))
    desk.run_once()
    run("jobs", "set", "python", "notes=Ask | Kim", "notes=*soon*", "link=https://jobs.example.org/a_(b)", "pay=£60k")
    assert "# by post" in text_of(form) and only_job(desk)["dates"] == {"sent_on": sent.isoformat()}
    assert events(folder) == {"Follow-up": sent + datetime.timedelta(14)}
    listed, index = run("jobs"), text_of(folder.parent / "index.md")
    assert all(each in listed and each in index for each in (f"sent {sent}", "£60k", "A follow-up is due."))
    assert r"Ask \| Kim \*soon\*" in index and "(https://jobs.example.org/a_%28b%29)" in index
    assert "I applied on" in run("jobs", "follow-up", "python") and "I applied on" in text_of(folder / "follow-up.md")
    run("jobs", "follow-up", "python", "--done")
    assert only_job(desk)["follow_up_on"] is None

    run("jobs", "set", "python", "interview", "interview_on=8.7.2031 14:30")
    assert events(folder) == {
        "Interview": datetime.datetime(2031, 7, 8, 14, 30),
        "Follow-up": datetime.date(2031, 7, 22),
    }
    run("jobs", "set", "python", "offer")
    assert form_in(form)["offer_on"] == TODAY.isoformat()
    run("jobs", "set", "python", "draft")
    assert not [key for key in form_in(form) if key.endswith("_on")] and only_job(desk)["dates"] == {}

    before = text_of(form)
    for values, seen, refusal in (
        ({"link": "javascript:alert(1)"}, {}, "not a web address"),
        ({"sent_on": "04/05/2031"}, {}, "one way only"),
        ({"notes": "Mine"}, {"notes": ""}, "has changed since"),
        ({"notes": "x" * 2**20}, {}, "more text"),
        ({"profile": "nobody.md"}, {}, "the CVs are"),
    ):
        with pytest.raises(DropdeskError, match=refusal):
            desk.call("job_set", job_id="python", values=values, seen=seen)
    assert text_of(form) == before


def test_an_edited_posting_keeps_its_application_and_another_job_in_its_file_does_not(desk, run, folder):
    first = only_job(desk)
    desk.put("inbox/jobs/posting.md", POSTING.replace("Fictional", "Invented"))
    desk.run_once()
    run("jobs", "set", first["short_id"], "sent", "notes=Rang them", "contact_person=Mr Sam Other")
    desk.put("inbox/jobs/posting.md", POSTING.replace("Fictional", "Madeup").replace("30 June", "31 July"))
    desk.run_once()
    job = desk.call("job", job_id=first["short_id"])
    assert job["id"] != first["id"] and (job["short_id"], job["folder"]) == (first["short_id"], str(folder))
    assert (job["status"], job["notes"], job["posting"]["contact_person"]) == ("sent", "Rang them", "Mr Sam Other")
    assert (job["company"], job["deadline"]) == ("Madeup Energy Ltd", "2031-07-31")
    run("jobs", "set", first["short_id"], "--reset", "contact_person")
    assert form_in(folder / "job.toml")["contact_person"] == "Ms Robin Sample"
    change(folder / "job.toml", 'status = "sent"', "status = sent")
    assert "Rang them" in text_of(Path(desk.call("job_reset", job_id=first["short_id"])["kept_as"]))
    assert (only_job(desk)["status"], only_job(desk)["notes"]) == ("sent", "")

    desk.put("inbox/jobs/posting.md", "# Cook\n\nMadeup Energy Ltd\n\n## Requirements\n\n- Experience in catering\n")
    desk.run_once()
    assert only_job(desk)["status"] == "draft" and form_in(folder / "job.toml")["status"] == "sent"


def test_an_edited_letter_and_cv_are_said_to_be_behind_until_they_are_corrected(desk, run, folder, monkeypatch):
    monkeypatch.setenv("VISUAL", "sed -i.bak s/Sample,/Sample!/")
    run("letter", "python", "--edit")
    change(folder / "cv.md", "Alex Example", "Alex Q. Example")
    run("jobs", "set", "python", "pay=£1")
    assert "Dear Ms Sample!" in text_of(folder / "letter.pdf") and not list(folder.glob("*.new.*"))

    change(desk.root / "inbox/profile/applicant.toml", f'# phone = "{PHONE}"', f'phone = "{NEW_PHONE}"')
    assert "are behind" in run("jobs", "set", "python", "company=Invented Power Ltd")
    assert only_job(desk)["behind"] == {"letter": ["company", "phone number"], "cv": ["phone number"]}
    assert "are behind" in text_of(folder.parent / "index.md") and PHONE in text_of(folder / "letter.pdf")
    assert "[-0000-] {+0777+}" in run("letter", "python", "--diff")
    mine = text_of(folder / "letter.md")
    run("letter", "python", "--correct")
    run("letter", "python", "--undo")
    assert text_of(folder / "letter.md") == mine and "letter" in only_job(desk)["behind"]
    run("letter", "python", "--correct")
    run("letter", "python", "--cv", "--correct")
    for name in ("letter.pdf", "letter.docx"):
        assert all(each in text_of(folder / name) for each in (NEW_PHONE, "Invented Power", "Dear Ms Sample!"))
    assert NEW_PHONE in text_of(folder / "cv.pdf") and "Alex Q." in text_of(folder / "cv.pdf")
    desk.run_once()
    assert only_job(desk)["reminders"] == {} and not list(folder.glob("*.new.*"))

    run("jobs", "set", "python", "tone=modern")
    run("letter", "python", "--keep")
    desk.run_once()
    assert not list(folder.glob("*.new.*")) and "Sample!" in text_of(folder / "letter.md")
    run("letter", "python", "--take")
    assert "Best regards," in text_of(folder / "letter.pdf") and "Sample!" in text_of(folder / "letter.old.md")
    for name in ("letter.md", "job.toml"):  # as when a word processor saves over one
        (folder / name).write_bytes(picture())
        desk.run_once()
        assert f"{name} holds binary data" in desk.call("application", job_id="python")["job"]["note"]


def test_answers_and_corrections_are_kept_in_the_applicants_form_beside_what_was_typed_there(desk, run, folder):
    form, need = desk.root / "inbox/profile/applicant.toml", "Experience running services on Kubernetes"
    change(form, 'salary = ""', "salary = “£61,000”  # at least")
    for words in ("I know Kubernetes.", 'I run our club\'s "shop" on Kubernetes.'):
        run("profile", "have", need, words)
    run("profile", "set", "cv.en.experience.2.company=Sample Press", "cv.en.experience.1=", "cv.en.languages=Welsh")
    change(form, "# city =", "city =")
    values = form_in(form)
    assert values["answers"] == [{"requirement": need, "words": words}] and "# at least" in text_of(form)
    assert [job["company"] for job in values["cv"]["en"]["experience"]] == ["Sample Press"] and values["city"]
    assert need in desk.call("job", job_id="python")["matched_requirements"] and words in run("profile")
    assert "takes effect at the next `dropdesk run`" in run("profile", "withdraw", need.lower())
    run("profile", "set", "--reset", "cv.en.experience")
    assert need not in desk.call("job", job_id="python")["matched_requirements"]
    assert form_in(form)["cv"] == {"en": {"languages": ["Welsh"]}} and form_in(form)["salary"] == "£61,000"

    elsewhere = desk.put("../elsewhere.png", picture())
    desk.put("inbox/library/photo.png", picture())
    desk.put("inbox/profile/torn.png", b"no picture")
    (desk.root / "inbox/profile/link.png").symlink_to(elsewhere)
    for name in (str(elsewhere), "../library/photo.png", "link.png", "torn.png", "applicant.toml"):
        with pytest.raises(DropdeskError, match="picture"):
            desk.call("applicant_set", values={"signature": name})
    assert form_in(form)["signature"] == ""

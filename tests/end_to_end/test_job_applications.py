"""From drops to letters, with the corrections that a user makes on the way. One daemon serves them all."""

import hashlib
import os
import shutil
import time
from pathlib import Path

import docx
import pytest
from applying import apply, change, clear, folder_of, picture, says, stored, text_of
from chat_server import chat_server
from desks import DeskDriver, until
from dropdesk.config.errors import DropdeskError
from dropdesk.handlers.jobs.letter.gap import gap_text
from job_samples import CERTIFICATE, CV, POSTING


@pytest.fixture(scope="module")
def running(shared_desk):
    with shared_desk.daemon():
        yield shared_desk


@pytest.fixture
def desk(running):
    """Empty, but for what the daemon keeps for itself."""
    yield running
    clear(running)


def test_a_posting_waits_for_a_cv_and_a_newer_cv_renews_its_letter(desk):
    desk.put("inbox/jobs/posting.md", POSTING)
    desk.put("inbox/profile/course.md", CERTIFICATE)
    desk.wait_until_idle(2)
    says(desk.root / "outbox/letters", "waiting for a CV", ["index.md"])
    assert stored(desk, "applicant_profile") == []
    with pytest.raises(DropdeskError, match="no CV"):
        desk.call("letter", job_id="python")

    desk.put("inbox/profile/cv.md", CV)
    folder = folder_of(desk)
    says(folder, "CV, certificates", ["letter.pdf"])
    assert {path.name for path in folder.iterdir()} == {
        "letter.md",
        "letter.docx",
        "letter.pdf",
        "match.md",
        "job.toml",
        *("cv.md", "cv.docx", "cv.pdf", "cv-changes.md", "interview.md"),
    }
    assert "Kubernetes" not in text_of(folder / "letter.md")  # which only the certificate names

    desk.put("inbox/profile/newer.md", CV.replace("Git, ", "Kubernetes, "))
    says(folder, "Kubernetes")
    [profile], [letter] = stored(desk, "applicant_profile"), stored(desk, "cover_letter")
    assert letter["content"]["profile_id"] == profile["id"] and profile["metadata"]["extraction_quality"] == "high"


def test_corrections_enter_the_letter_and_outlast_a_new_cv_and_a_posting_saved_again(desk):
    folder = apply(desk)
    desk.put("inbox/profile/signature.png", picture())
    applicant = desk.root / "inbox/profile/applicant.toml"
    change(applicant, 'salary = ""', 'salary = "£61,000"')
    change(applicant, 'signature = ""', 'signature = "signature.png"')
    change(applicant, '# skills = ["Python",', 'skills = ["Java", "Python",', "utf-16")
    change(folder / "job.toml", '"Ms Robin Sample"', "“Mr Sam Other”", "utf-8-sig")
    for phrase in ("£61,000", "Dear Mr Other", "Java"):
        says(folder, phrase)
    until(lambda: docx.Document(folder / "letter.docx").inline_shapes)

    desk.put("inbox/profile/cv.md", CV.replace("40,000", "50,000"))
    desk.put("inbox/jobs/posting.md", POSTING + "\nPosted today.\n")
    desk.wait_until_idle(3)
    for phrase in ("50,000", "£61,000", "Dear Mr Other"):
        says(folder, phrase)
    assert desk.call("job", job_id="python")["posting"]["contact_person"] == "Mr Sam Other"
    assert "Java" in desk.call("profile")["items"][0]["profile"]["skills"]


def test_a_faulty_form_is_named_and_costs_no_letter(desk):
    folder = apply(desk)
    letter = text_of(folder / "letter.md")
    change(folder / "job.toml", "notes =", "compny =")
    says(folder.parent, "unknown key", ["index.md"])
    assert "job.toml has an unknown key `compny`" in desk.call("jobs")["items"][0]["note"]
    assert text_of(folder / "letter.md") == letter
    change(folder / "job.toml", "compny =", "notes =")
    until(lambda: not desk.call("jobs")["items"][0]["note"])


def test_an_edited_letter_is_printed_and_kept(desk):
    folder = apply(desk)
    change(folder / "letter.md", "Dear Ms Sample,", "Dear Robin,")
    says(folder, "Dear Robin,")
    desk.put("inbox/profile/cv.md", CV.replace("40,000", "50,000"))
    says(folder, "50,000", ["letter.new.md"])
    says(folder, "40,000")


def test_the_gap_is_a_red_flag_until_an_edit_fills_it(desk):
    folder = apply(desk)
    says(folder, "[Your words:")
    assert "marked gap" in str(desk.call("jobs")["items"][0]["red_flags"])
    change(folder / "letter.md", gap_text("en"), "I like your tariffs.")
    says(folder, "I like your tariffs.")
    assert "marked gap" not in str(desk.call("jobs")["items"][0]["red_flags"])


def test_an_edited_cv_is_printed(desk):
    folder = apply(desk)
    change(folder / "cv.md", "Mentored two", "Coached two")
    says(folder, "Coached two graduate developers", ["cv.docx", "cv.pdf"])


def test_a_sent_letter_is_frozen_and_outlives_its_posting(desk):
    folder = apply(desk)
    change(folder / "job.toml", 'status = "draft"', 'status = "Sent"')
    says(folder.parent, "| sent |", ["index.md"])
    sent = {path.name: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(DropdeskError, match="frozen"):
        desk.call("letter", job_id=folder.name, tone="modern")
    desk.put("inbox/profile/cv.md", CV.replace("40,000", "50,000"))
    (desk.root / "inbox/jobs/posting.md").unlink()
    desk.put("inbox/jobs/other.md", POSTING.replace("Fictional", "Invented"))
    says(folder_of(desk, "invented-energy"), "50,000")
    until(lambda: "Fictional" not in text_of(folder.parent / "index.md"))
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == sent


def test_postings_are_listed_by_fit_with_duplicates_and_failures_named(desk):
    apply(desk)
    desk.put("inbox/jobs/again.txt", POSTING.replace("#", "") + "\nShare this job\n")
    desk.put("inbox/jobs/cook.md", "# Cook\n\n## Requirements\n\n- Experience in catering\n")
    desk.put("inbox/jobs/list.txt", "Milk, eggs and a new bulb for the hall.")
    desk.wait_until_idle(5)
    until(lambda: all(item["letter_id"] for item in desk.call("jobs")["items"]))
    first, again, cook = desk.call("jobs")["items"]
    assert (first["deadline"], again["duplicate_of"], cook["fit"]) == ("2031-06-30", first["id"], 0)
    assert desk.files()["list.txt"]["error"]["type"] == "not_a_posting"
    assert f"duplicate of {first['short_id']}" in desk.cli("jobs").stdout
    assert "Django (optional) (met)" in desk.cli("jobs", first["short_id"]).stdout
    assert "Placeholder Freight Ltd" in desk.cli("profile").stdout


def test_options_of_the_letter_command_last(desk):
    folder = apply(desk)
    letter = desk.command("letter", folder.name[-8:], "--tone", "modern", "--max-words", "90")["letter"]
    assert letter["word_count"] <= 90 and "Best regards," in letter["body_markdown"]
    desk.put("inbox/profile/cv.md", CV.replace("Alex Example", "Alex Married"))
    says(folder, "Best regards,\n\nAlex Married", ["letter.md"])


def test_the_language_or_a_setting_chooses_among_cvs(desk):
    folder = apply(desk)
    desk.put("inbox/profile/cv.md", CV.replace("Alex Example", "Alex English"))
    says(folder, "Alex English")
    german = "# Alex Deutsch\n\nde@example.org\n\n## Berufserfahrung\n\n2019 – 2022: Entwickler, Probe GmbH\n"
    desk.put("inbox/profile/lebenslauf.md", german)
    desk.wait_until_idle(3)
    assert "Alex English" in desk.call("letter", job_id=folder.name)["letter"]["full_text"]
    assert "Alex Deutsch" in desk.call("letter", job_id=folder.name, language="de")["letter"]["full_text"]
    change(folder / "job.toml", '# profile = "cv.md"', 'profile = "nobody.md"')
    until(lambda: "the CVs are: lebenslauf.md, cv.md" in desk.call("jobs")["items"][0]["note"])


def test_the_cv_dropped_last_is_used_and_named_and_the_example_only_if_asked_for(desk):
    desk.put("inbox/profile/cv.md", CV)
    desk.put("inbox/jobs/posting.md", POSTING.replace("Ms Robin", "Dr Robin"))
    folder = folder_of(desk)
    says(folder, "Dear Dr Sample,")
    first = int((desk.root / "inbox/profile/cv.md").stat().st_ctime)
    until(lambda: time.time() > first + 1.1)  # drops are told apart by the second
    own = desk.put("../own.md", CV.replace("Alex Example", "Pat Miller").replace("alex@", "pat@"))
    os.utime(own, (0, 10**9))
    shutil.copy2(own, desk.root / "inbox/profile")
    says(folder, "Pat Miller")
    says(folder, "against own.md (Pat Miller)", ["match.md"])
    assert "someone else" not in str(desk.call("job", job_id="python")["red_flags"])
    assert "own.md (Pat Miller)" in desk.cli("jobs", "python").stdout

    (desk.root / "inbox/profile/cv.md").chmod(0o600)  # a new ctime, as when the desk moves to another disk
    desk.call("reindex")
    desk.wait_until_idle(3)
    assert "from own.md (Pat Miller)" in desk.cli("letter", "python").stdout
    change(folder / "job.toml", '# profile = "own.md"', 'profile = "cv.md"')
    says(folder, "Alex Example")
    assert "someone else" not in str(desk.call("job", job_id="python")["red_flags"])


def test_a_users_template_is_used_and_its_faults_are_named(desk):
    folder = apply(desk)
    template = "templates/letter.en.md.template"
    desk.put(template, "## {{ title }}\r\n\r\nAhoy {{ company }}!\r\n\r\n{{ paragraphs[0] }}\r\n".encode("utf-16"))
    says(folder, "Ahoy Fictional Energy Ltd!")
    for fault, message in (("{{ nmae }}", "'nmae' is undefined"), ("a\n{% if %}", "line 2")):
        desk.put(template, fault)
        until(lambda message=message: message in desk.call("jobs")["items"][0]["note"])
    says(folder, "Ahoy")


def test_an_upserted_posting_gets_a_letter_worded_by_the_endpoint(tmp_path):
    desk = DeskDriver(tmp_path / "desk")
    desk.put("inbox/profile/cv.md", CV)
    with chat_server("Previously I tuned PostgreSQL queries. I also know Kubernetes.") as server:
        desk.configure(f'[endpoint]\nurl = "{server.url}"\nmodel = "any"\n')
        content = {"title": "Database Developer", "company": "Acme", "requirements": ["PostgreSQL"]}
        assert desk.api.db({"op": "upsert", "doc": {"id": "job_1", "type": "job_posting", "content": content}})["ok"]
        desk.api.close()
        desk.run_once()
    letter = text_of(folder_of(desk, "acme") / "letter.pdf")
    assert "Previously I tuned PostgreSQL queries." in letter and "Kubernetes" not in letter
    desk.close()


def test_each_vacancy_of_a_file_has_its_letter_and_keeps_its_edits_when_the_file_is_saved_again(tmp_path):
    def vacancy(title, need):
        return f"## {title}\n\nDuties:\n\n- Build our tools\n\nRequirements:\n\n- Experience with {need}\n\n"

    intro, outro = "Acme Tools Ltd is hiring in Leeds.\n\n", "To apply, send your CV to jobs@example.org.\n"
    roles = [vacancy("Python Developer", "Python"), vacancy("Java Developer", "Java")]
    desk = DeskDriver(tmp_path / "desk", forks=True)
    desk.put("inbox/profile/cv.md", CV)
    path = desk.put("inbox/jobs/roles.md", intro + "".join(roles) + outro)
    desk.run_once()
    python, java = desk.call("jobs")["items"]
    assert (python["title"], python["fit"], java["title"], java["fit"]) == ("Python Developer", 1, "Java Developer", 0)
    assert python["id"] == f"job_{hashlib.sha256(path.read_bytes()).hexdigest()}"
    assert [desk.call("job", job_id=each["id"])["source"] for each in (python, java)] == [str(path), f"{path}#2"]
    for each, status in ((python, "sent"), (java, "skipped")):
        assert each["title"] in Path(each["folder"], "letter.md").read_text()
        change(Path(each["folder"], "job.toml"), 'status = "draft"', f'status = "{status}"')
    path.write_text(intro + vacancy("Rust Developer", "Rust") + "".join(reversed(roles)) + outro)
    desk.run_once()
    statuses = {item["title"].split()[0]: item["status"] for item in desk.call("jobs")["items"]}
    assert statuses == {"Rust": "draft", "Java": "skipped", "Python": "sent"}
    desk.close()

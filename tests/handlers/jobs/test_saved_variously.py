"""However a file was saved or typed, it says the same."""

import unicodedata

import pytest
from dropdesk.config.errors import DropdeskError
from dropdesk.handlers.jobs.application.blank_forms import applicant_form, job_form
from dropdesk.handlers.jobs.application.forms import Applicant, JobForm, read_form
from dropdesk.handlers.jobs.common.content import Posting, Profile
from dropdesk.handlers.jobs.letter.sheet import read_sheet
from dropdesk.handlers.text.decoding import decode
from job_samples import CV, NURSE_CV, NURSE_POSTING, cv_in, letter_for, posting_in

WAYS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "hard spaces": lambda text: text.replace("# ", "#\xa0").replace("- ", "-\xa0").encode(),
}


@pytest.mark.parametrize("save", [*WAYS.values(), lambda text: unicodedata.normalize("NFD", text).encode()])
def test_postings_and_cvs(tmp_path, save):
    assert posting_in(tmp_path, "a.txt", save(NURSE_POSTING)) == posting_in(tmp_path, "a.txt", NURSE_POSTING)
    for name, text in (("a.txt", NURSE_CV), ("a.md", CV)):
        assert cv_in(tmp_path, name, save(text)).profile == cv_in(tmp_path, name, text).profile


@pytest.mark.parametrize("save", WAYS.values())
def test_forms_as_they_come_correct_nothing_and_an_edited_letter_keeps_its_parts(tmp_path, save):
    posting, parsed = posting_in(tmp_path, "a.txt", NURSE_POSTING), cv_in(tmp_path, "b.txt", NURSE_CV)
    (tmp_path / "job.toml").write_bytes(save(job_form(posting, {})))
    assert read_form(tmp_path, "job.toml", JobForm).correct(posting) == posting
    (tmp_path / "applicant.toml").write_bytes(save(applicant_form({"de": parsed.profile})))
    assert read_form(tmp_path, "applicant.toml", Applicant).correct(parsed.profile, "de") == parsed.profile
    markdown = letter_for(posting, parsed).markdown
    saved, clean = read_sheet(decode(save(markdown))[0]), read_sheet(markdown)
    assert (saved.recipient, saved.subject, saved.greeting) == (clean.recipient, clean.subject, clean.greeting)


@pytest.mark.parametrize("typed", ["2031-03-15", '"15.03.2031"', '"15 March 2031"'])
def test_a_deadline_in_any_spelling(tmp_path, typed):
    (tmp_path / "job.toml").write_text(f"deadline = {typed}")
    assert read_form(tmp_path, "job.toml", JobForm).correct(Posting()).deadline == "2031-03-15"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "is empty"), ("status = sent", "quotation marks"), ('status = "snet"', "wrong value for `status`")],
)
def test_a_faulty_form_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "job.toml").write_text(text)
    with pytest.raises(DropdeskError, match=cause):
        read_form(tmp_path, "job.toml", JobForm)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[cv]\nen = 1", "`cv.en`: it must be a table"),
        ('[[cv.en.experience]]\ncompnay = "Acme"', r"unknown key .* \(is it `company`"),
        ('[[cv.en.experience]]\nend = "now"', "current = true"),
    ],
)
def test_a_faulty_correction_of_the_cv_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "applicant.toml").write_text(text)
    with pytest.raises(DropdeskError, match=cause):
        read_form(tmp_path, "applicant.toml", Applicant)


@pytest.mark.parametrize("typed", ["2021-03-01", '"03/2021"', '"March 2021"'])
def test_a_jobs_start_in_any_spelling(tmp_path, typed):
    (tmp_path / "applicant.toml").write_text(f"[[cv.en.experience]]\nstart = {typed}")
    corrected = read_form(tmp_path, "applicant.toml", Applicant).correct(Profile(), "en")
    assert corrected.model_dump()["experience"][0]["start"] == "2021-03"


def test_no_correction_passes_for_a_form_that_dropdesk_wrote():
    earlier, later = (job_form(Posting(company=name), {}) for name in ("Acme", "Globex"))
    assert later.replace("Globex", "Acme") != earlier

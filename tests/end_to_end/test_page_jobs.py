"""From an empty desk to a sent application on the page alone, with the files on disk checked at each step."""

import datetime
import re

import docx
import pytest
from applying import NEW_PHONE, PHONE, apply, change, clear, folder_of, form_in, picture, says, text_of
from browsers import check_accessible, go, saved
from desks import until
from job_samples import CV, POSTING
from playwright.sync_api import expect
from web_clients import serving

MARKUP = '<img src=x onerror="window.broken=1">'


@pytest.fixture(scope="module")
def client(shared_desk):
    with serving(shared_desk) as client:
        yield client


@pytest.fixture
def desk(client):
    yield client.desk
    clear(client.desk)


def press(within, name):
    within.get_by_role("button", name=name, exact=isinstance(name, str)).click()


def choose(page, menu, entry):
    press(page, re.compile(menu))
    page.get_by_role("menuitem", name=entry).click()


def submit(page, fields, verb="Save", audit=False):
    dialog = page.locator("dialog.modal")
    for label, value in fields.items():
        dialog.get_by_label(re.compile(f"^{label}")).first.fill(value)
    if audit:
        check_accessible(page)
    press(dialog, verb)
    expect(dialog).to_have_count(0)


def open_job(page, tab=None):
    go(page, "Jobs")
    page.get_by_role("link", name="Senior Python Developer").click()
    if tab:
        press(page, tab)


def test_pasted_texts_become_an_application_that_is_sent_followed_up_and_put_in_the_calendar(page, desk):
    go(page, "Jobs")
    expect(page.get_by_text("No postings yet")).to_be_visible()
    check_accessible(page)
    for text in (POSTING, "Milk, eggs and a new bulb for the hall."):
        page.get_by_role("button", name="Paste a posting").first.click()
        submit(page, {"Its text": text}, "Add")
    refused = page.locator("section").filter(has_text="Could not be used")
    expect(refused).to_contain_text(re.compile("milk-eggs.*job", re.S))
    row = page.locator(".jobs > li")
    expect(row).to_contain_text("Apply by 30 Jun 2031")
    desk.call("pause")
    press(page, "Paste a CV")
    submit(page, {"Its text": CV}, "Add")
    expect(page.locator("section").filter(has_text="Being read")).to_contain_text("the desk is paused")
    check_accessible(page)
    desk.call("resume")
    expect(row.get_by_role("meter", name="Fit")).to_be_visible()
    press(refused, re.compile("^Remove"))
    expect(refused).to_have_count(0)

    folder = folder_of(desk)
    choose(page, "^Status of", "Rejected")
    until(lambda: form_in(folder / "job.toml")["status"] == "rejected")
    page.locator(".toast").filter(has_text="rejected").get_by_role("button", name="Undo").click()
    until(lambda: form_in(folder / "job.toml").keys().isdisjoint({"rejected_on"}))
    choose(page, "^Status of.*draft", "Sent")
    until(lambda: form_in(folder / "job.toml").get("sent_on") == datetime.date.today().isoformat())
    expect(row).to_contain_text("Follow up")
    choose(page, "^Actions for", "Dates and notes")
    fields = {
        "Sent": "2020-03-02",
        "Pay": "£60,000",
        "Link": "https://jobs.example.org/7",
        "Notes": f"Ask Kim\n{MARKUP}",
    }
    submit(page, fields, audit=True)
    assert "Ask Kim" in row.inner_text()  # with no wait: the form closes on a page that is current
    expect(row.get_by_role("button", name=re.compile("^Actions for"))).to_be_focused()
    expect(row).to_contain_text(re.compile("£60,000.*Sent 2 Mar 2020.*Ask Kim.*A follow-up is due", re.S))
    expect(row.get_by_role("link", name="jobs.example.org")).to_have_attribute("href", fields["Link"])
    assert form_in(folder / "job.toml")["notes"] == fields["Notes"] and page.locator("main img").count() == 0
    check_accessible(page)
    press(page, "See its draft")
    expect(page.get_by_label("Message")).to_have_value(re.compile("^Dear Ms Sample,\n\nI applied on 2 March"))
    submit(page, {}, "I have sent it", audit=True)
    expect(row).not_to_contain_text("is due")
    choose(page, "^Status of", "Interview")
    submit(page, {"Date": "2031-07-08", "Time": "14:30"})
    says(folder.parent, "DTSTART:20310708T143000", ["dates.ics"])
    download = saved(page, lambda: press(page, "Dates for your calendar"))
    assert b"SUMMARY:Interview: Senior Python Developer" in download.read_bytes()
    open_job(page, "Letter")
    expect(page.get_by_text("It has gone out")).to_be_visible()
    expect(page.get_by_role("button", name="Edit", exact=True)).to_have_count(0)
    check_accessible(page)


def test_the_users_own_letter_is_shown_and_takes_up_corrections_at_their_word(page, desk):
    folder = apply(desk)
    open_job(page, "Letter")
    press(page, "Edit")
    editor = page.locator("dialog.modal").get_by_role("textbox")
    edited = editor.input_value().replace("Dear Ms Sample,", "Dear Ms Sample,\n\nI admire Fictional Energy Ltd.")
    editor.fill(edited)
    press(page.locator("dialog.modal"), "Cancel")
    press(page, "Go back to it")
    expect(editor).to_have_value(edited)
    submit(page, {"Text": edited}, audit=True)
    expect(page.locator(".letter")).to_contain_text("I admire Fictional Energy Ltd.")
    says(folder, "I admire Fictional Energy Ltd.")

    choose(page, "^Actions for", "Correct the posting")
    submit(page, {"Company": "Invented Power Ltd"}, audit=True)
    says(folder, "I admire Invented Power Ltd.")
    assert "Fictional" not in text_of(folder / "letter.pdf")

    press(page, "Your details…")
    submit(page, {"Phone": NEW_PHONE}, audit=True)
    behind = page.locator(".notice").filter(has_text="are behind")
    expect(behind).to_contain_text("lacks the corrected phone number")
    behind.get_by_text("Show the difference").click()
    expect(behind.locator(".difference del").first).to_have_text("0000")
    check_accessible(page)
    assert PHONE in text_of(folder / "letter.pdf")
    press(behind, "Correct my letter")
    says(folder, NEW_PHONE)
    expect(behind).to_have_count(0)

    press(page, "Options…")
    page.get_by_label("Tone").select_option(label="Modern")
    submit(page, {}, audit=True)
    press(page, "Take the newer draft")
    says(folder, "Best regards,")
    page.locator(".toast").filter(has_text="draft now").get_by_role("button", name="Undo").click()
    says(folder, "I admire Invented Power Ltd.")
    press(page, "Keep mine")
    until(lambda: not (folder / "letter.new.md").exists())

    press(page, "Edit")
    change(folder / "letter.md", "I admire", "I respect")
    press(page.locator("dialog.modal"), "Save")
    expect(page.get_by_role("alert")).to_contain_text("has changed since you opened it")
    assert "I respect" in text_of(folder / "letter.md")


def test_a_gap_is_answered_once_and_the_rest_of_the_application_is_shown(page, desk):
    folder = apply(desk)
    open_job(page)
    row = page.get_by_role("row").filter(has_text="services on Kubernetes")
    press(row, "I do have this")
    words = "I have run our club's website on Kubernetes since 2022."
    submit(page, {"Say it": words}, audit=True)
    expect(row.get_by_text("met", exact=True)).to_be_visible()
    expect(row).to_contain_text("Your own words")
    assert form_in(desk.root / "inbox/profile/applicant.toml")["answers"][0]["words"] == words
    check_accessible(page)

    press(page, "Letter")
    page.get_by_label("Why do you want to work").fill("I have been your customer for years.")
    check_accessible(page)
    press(page, "Put it in the letter")
    says(folder, "your customer for years.")
    expect(page.get_by_label("Why do you want to work")).to_have_count(0)

    desk.put("inbox/jobs/posting.md", POSTING.replace("30 June", "31 July"))
    expect(page.locator(".tracking")).to_contain_text("31 Jul 2031")
    assert folder.name[-8:] in page.url
    for tab, shown in (
        ("CV", "Placeholder Freight"),
        ("Interview", "PostgreSQL"),
        ("Posting", "PY-204"),
        ("Files", "cv.pdf"),
    ):
        press(page, tab)
        expect(page.locator("section").first).to_contain_text(shown)
        assert tab == "Files" or not re.search(r"\.toml|cv\.md", page.locator("main").inner_text())
        check_accessible(page)
    assert {each.strip() for each in page.locator(".job-files button").all_inner_texts()} == {
        "posting.md",
        *(path.name for path in folder.iterdir()),
    }

    go(page, "Jobs")
    page.get_by_role("link", name="Your profile").click()
    expect(page.get_by_text(words)).to_be_visible()
    check_accessible(page)
    press(page, "Withdraw")
    until(lambda: any("Kubernetes" in flag for flag in desk.call("jobs")["items"][0]["red_flags"]))


def test_the_profile_is_corrected_signed_and_laid_out_by_a_template(page, desk):
    folder = apply(desk)
    go(page, "Jobs")
    page.get_by_role("link", name="Your profile").click()
    press(page, "Edit details…")
    signature = {"name": "scan 1.png", "mimeType": "image/png", "buffer": picture()}
    page.get_by_label("Or a new picture").set_input_files(signature)
    submit(page, {"Salary": "£61,000"})
    says(folder, "£61,000")
    until(lambda: docx.Document(folder / "letter.docx").inline_shapes)

    press(page, "Correct experience…")
    page.get_by_label("From").first.fill("some time ago")
    press(page.locator("dialog.modal"), "Save")
    expect(page.get_by_role("alert")).to_contain_text("2021-03")
    submit(page, {"From": "March 2020", "Employer": "Sample Shipping Ltd"}, audit=True)
    says(folder, "Sample Shipping", ["cv.md", "letter.md"])
    jobs = form_in(desk.root / "inbox/profile/applicant.toml")["cv"]["en"]["experience"]
    assert [(job["start"], len(job["highlights"])) for job in jobs] == [("2020-03", 3), ("2018-09", 2)]
    expect(page.get_by_role("main")).to_contain_text("Sample Shipping Ltd")
    press(page, "Correct experience…")
    press(page, "Use what was read")
    submit(page, {})
    says(folder, "Placeholder Freight", ["letter.md"])
    expect(page.get_by_role("main")).not_to_contain_text("Sample Shipping Ltd")
    press(page, "Correct skills…")
    submit(page, {"Skills": "Python\nJava"}, audit=True)
    until(lambda: "Java" in desk.call("job", job_id="python")["matched_requirements"])

    page.get_by_role("link", name="Letter templates").click()
    press(page, "Edit: English, for every tone")
    page.locator("dialog.modal").get_by_role("textbox").fill("## {{ titel }}")
    press(page.locator("dialog.modal"), "Save")
    expect(page.get_by_role("alert")).to_contain_text("'titel' is undefined")
    assert not list(desk.root.glob("templates/*"))
    submit(page, {"Template": "## {{ title }}\n\nAhoy {{ company }}!"}, audit=True)
    says(folder, "Ahoy Fictional Energy Ltd!")
    check_accessible(page)
    press(page, "Remove: English, for every tone")
    says(folder, "Dear Ms Sample,")


def test_a_company_in_doubt_is_asked_for_and_a_broken_form_can_be_started_afresh(page, desk):
    desk.put("inbox/profile/cv.md", CV)
    content = {"title": "Senior Python Developer", "company_guesses": ["Acme", MARKUP], "link": "javascript:alert(1)"}
    desk.api.db({"op": "upsert", "doc": {"id": "job_1", "type": "job_posting", "content": content}})
    folder = folder_of(desk, "unknown")
    open_job(page)
    expect(page.get_by_role("button", name=MARKUP)).to_be_visible()
    assert page.locator("main img, main [href^=javascript]").count() == 0
    check_accessible(page)
    press(page, "Acme")
    says(folder, "Acme")
    expect(page.get_by_text("Which company")).to_have_count(0)
    change(folder / "job.toml", "notes =", "notes")
    press(page, "Start afresh")
    expect(page.get_by_text("Which company")).to_be_visible()
    assert '"Acme"' in text_of(next(folder.glob(".job.*.toml")))
    desk.api.db({"op": "delete", "id": "job_1"})
    expect(page.get_by_text("This posting is not on the desk")).to_be_visible()

"""Postings of many trades, sites and formats are understood, and nothing else passes for one."""

import textwrap

import docx
import pytest
from dropdesk.handlers.core.errors import FileFault
from dropdesk.handlers.jobs.common.lines import lines_of_text
from dropdesk.handlers.jobs.posting.how_to_apply import find_contact
from job_samples import (
    BOARD_PAGE,
    CERTIFICATE,
    CV,
    EXPECTED,
    FILES,
    NURSE_CV,
    NURSE_POSTING,
    POSTING,
    PROSE_POSTING,
    STRUCTURED_PAGE,
    labeller_by,
    posting_in,
)
from pdf_maker import build_pdf, lines_at, text_at

FACTS = ("title", "company", "location", "contact_person", "postal_address", "reference", "deadline", "apply_to")


@pytest.mark.parametrize(("name", "expected"), EXPECTED["postings"].items())
def test_a_posting_from_any_site_is_understood_without_a_model(tmp_path, name, expected):
    posting = posting_in(tmp_path, name, (FILES / "postings" / name).read_bytes())
    assert {key: value for key in FACTS if (value := getattr(posting, key))} == {
        key: expected[key] for key in FACTS if key in expected
    }
    assert posting.employment_type == expected.get("employment_type", "unknown")
    found = {
        "required": [text for text in posting.requirements if text not in posting.optional_requirements],
        "optional": posting.optional_requirements,
        "tasks": posting.responsibilities,
    }
    for key, texts in found.items():
        assert [" ".join(text.split()[:4]) for text in texts] == expected.get(key, [])


def test_what_applying_needs_is_found(tmp_path):
    posting = posting_in(tmp_path, "a.txt", NURSE_POSTING)
    assert (posting.company, posting.location) == ("Sonnenhof Pflege gGmbH", "Baunatal")
    assert posting.contact_person == "Herr Dr. Jan von Muster"
    assert posting.postal_address == ["Am Hang 3", "34225 Baunatal"]
    assert (posting.reference, posting.deadline) == ("PF-17/31", "2031-03-15")
    assert posting.apply_to == "bewerbung@example.org"
    assert posting.asks_salary and posting.asks_start_date and posting.quality == "high"
    assert posting.optional_requirements == ["Erfahrung mit der Pflegedokumentation ist von Vorteil"]
    assert len(posting.responsibilities) == 3 and len(posting.requirements) == 5


def test_a_job_boards_own_name_menu_and_other_jobs_are_left_out(tmp_path):
    posting = posting_in(tmp_path, "a.html", BOARD_PAGE)
    assert (posting.company, posting.location, posting.employment_type) == (
        "Northwind Parcels",
        "Daventry",
        "full-time",
    )
    assert posting.requirements[1] == "A valid forklift licence" and len(posting.responsibilities) == 3
    assert "Other Firm" not in posting.raw_text


def test_a_page_with_only_faulty_json_ld_is_read(tmp_path):
    posting = posting_in(tmp_path, "a.html", STRUCTURED_PAGE)
    assert (posting.title, posting.company, posting.location) == ("Data Analyst", "Quill & Co", "Graz")
    assert (posting.requirements, posting.deadline) == (["Experience with SQL"], "2031-02-01")
    assert "sql" in posting.keywords


def test_a_posting_in_prose_has_tasks_and_requirements(tmp_path):
    posting = posting_in(tmp_path, "a.txt", PROSE_POSTING)
    assert (posting.title, posting.company) == ("Bookkeeper", "Harbour Lane Bakery")
    assert len(posting.responsibilities) == 2 and posting.requirements[1] == "Knowledge of Xero is required."


def test_a_bare_posting_is_accepted_and_nothing_is_guessed(tmp_path):
    posting = posting_in(tmp_path, "a.txt", "Python Developer\n\nRequirements\n- Python\n- Docker\n")
    assert posting.requirements == ["Python", "Docker"] and posting.quality == "medium"
    assert not any(getattr(posting, key) for key in FACTS[1:]) and posting.employment_type == "unknown"


def test_a_numbered_item_that_begins_like_a_month_loses_its_number_and_a_date_does_not():
    lines = lines_of_text("1. Maintain the pumps\n2. May lead a shift\n\n3. Oktober 2031")
    assert [line.text for line in lines] == ["Maintain the pumps", "May lead a shift", "3. Oktober 2031"]


def test_a_flyer_in_two_columns(tmp_path):
    tasks = ["• Montage von Photovoltaikanlagen", "• Anschluss der Wechselrichter", "• Einweisung der Kundschaft"]
    profile = ["• Ausbildung als Elektriker", "• Führerschein Klasse B", "• Erfahrung auf dem Dach"]
    page = text_at(60, 80, "Solarmonteur (m/w/d)", 24, "bold")
    page += text_at(60, 120, "Die Sonnenprobe GmbH sucht ab sofort Verstärkung in Vollzeit am Standort Kassel.")
    for x, heading, items in ((60, "Auf dem Dach", tasks), (330, "Dein Rüstzeug", profile)):
        page += text_at(x, 180, heading, 14, "bold") + lines_at(x, 205, items)
    posting = posting_in(tmp_path, "a.pdf", build_pdf([page]))
    assert (posting.title, posting.company) == ("Solarmonteur (m/w/d)", "Sonnenprobe GmbH")
    assert (posting.responsibilities, posting.requirements) == tuple([t[2:] for t in each] for each in (tasks, profile))


def test_word_and_wrapped_text_give_what_markdown_does(tmp_path):
    document, lines = docx.Document(), POSTING.split("-->")[1].strip().split("\n")
    for line in filter(None, lines):
        mark, _, rest = line.partition(" ")
        style = {"#": "Heading 1", "##": "Heading 2", "-": "List Bullet"}.get(mark)
        document.add_paragraph(rest if style else line, style)
    document.save(tmp_path / "made.docx")
    wrapped = "\r\n".join(textwrap.fill(line.lstrip("# "), 72) for line in lines).encode("utf-16")
    files = {"a.md": POSTING, "a.docx": (tmp_path / "made.docx").read_bytes(), "a.txt": wrapped}
    clean, *others = (posting_in(tmp_path, *file).model_dump(exclude={"raw_text"}) for file in files.items())
    assert others == [clean, clean]


def test_the_model_places_lists_that_neither_heading_nor_wording_does(tmp_path, embedder):
    text = """# Ranger\n\nWe are hiring, full time. Apply now.

## Out on the hill\n\n- Mending fences and footpaths after storms\n- Counting nesting birds every spring
- Showing school classes round the reserve

## In your rucksack\n\n- A college course in ecology or forestry\n- Two seasons in a similar post
- Calm and reliable in bad weather

## Back at the hut\n\n- A cottage at a low rent\n- Thirty days away from it all\n- Boots and coat on us
"""
    posting = posting_in(tmp_path, "a.md", text, labeller_by(embedder))
    assert [text.split()[0] for text in posting.responsibilities] == ["Mending", "Counting", "Showing"]
    assert [text.split()[0] for text in posting.requirements] == ["A", "Two", "Calm"]


DECISION = """# Use one queue\n\n## Requirements\n\n- Must apply back pressure\n- Good knowledge of ordering

## Responsibilities\n\n- Deliver each job once\n- Report failures\n"""
RECIPE = "# Pancakes\n\n## You will need\n\n- Two eggs\n- Some flour\n\n## What you do\n\n- Mix them\n- Fry them\n"


@pytest.mark.parametrize("text", [DECISION, RECIPE, CV, NURSE_CV, CERTIFICATE, "Sign in to see this job."])
def test_what_is_no_posting_fails_with_that_reason(tmp_path, text):
    with pytest.raises(FileFault, match="not a job posting") as raised:
        posting_in(tmp_path, "a.md", text)
    assert raised.value.error_type == "not_a_posting"


@pytest.mark.parametrize("name", ["Dr Helen Marsh", "Dr. Helen Marsh", "Professor Helen Marsh", "Helen Marsh"])
@pytest.mark.parametrize("call", ["To apply, write to {}, Ward Manager.", "To apply, write to {}.", "Contact: {}"])
def test_a_contact_is_found_with_any_title(call, name):
    assert find_contact(call.format(name), "Town Hospital") == name

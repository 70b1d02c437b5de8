"""The tailored CV has the user's own lines and no others, and the interview sheet their evidence and gaps."""

import io
import re

import docx
import pypdfium2
import pytest
from dropdesk.handlers.jobs.common.content import Posting
from dropdesk.handlers.jobs.cv.parser import parse_text
from dropdesk.handlers.jobs.letter.inputs import LetterInputs, Options, TemplateSource
from dropdesk.handlers.jobs.tailoring.printing import print_cv
from dropdesk.handlers.jobs.tailoring.sheets import sheets_beside
from job_samples import CV, EXPECTED, FILES, NURSE_CV, cv_in, letter_for

OUR_WORDS = {"basic", "grundkenntnisse", "present", "heute"}


def sheets(parsed, *requirements):
    posting, language = Posting(title="Clerk", requirements=list(requirements)), parsed.language
    options = Options(language=language, tone="formal", max_words=350)
    inputs = LetterInputs(posting, language, parsed.profile, language, options, TemplateSource("", ""))
    return sheets_beside(letter_for(posting, parsed), inputs)


def words_of(text):
    return set(re.findall(r"[^\W_]+", text.casefold()))


@pytest.mark.parametrize("name", EXPECTED["cvs"])
def test_nothing_is_invented_and_no_job_is_dropped(tmp_path, name):
    parsed = cv_in(tmp_path, name, (FILES / "cvs" / name).read_bytes())
    cv = sheets(parsed, "Excel")["cv.md"]
    assert words_of(re.sub(r"(?m)^## .*", "", cv)) <= words_of(parsed.profile.raw_text) | OUR_WORDS
    assert all(job.company in cv for job in parsed.profile.experience if job.company)


def test_what_is_asked_for_comes_first_and_each_change_is_shown():
    filler = "".join(f"- Watered plant {letter}\n" for letter in "abcde")
    text = CV.replace("- Mentored two", f"{filler}- Mentored two") + "\n## Personal details\n\nBorn in Hull\n"
    written = sheets(parse_text(text, "en"), "Experience with Docker")
    assert "present\n\n- Moved nightly batch jobs to Docker" in written["cv.md"]
    assert "## Skills\n\nDocker, Python" in written["cv.md"] and "Watered plant e" not in written["cv.md"]
    moved, _, rest = written["cv-changes.md"].partition("## Left out")
    assert "Moved nightly" in moved and "Watered plant e" in rest and "Born in Hull" in rest


def test_limits_are_kept():
    text = CV.replace("2015 – 2018", "2015 – 2016 (did not complete)") + "\n## Certificates\n\nCPR, expired 2019\n"
    cv = sheets(parse_text(text, "en"), "JavaScript", "CPR certificate")["cv.md"]
    assert all(limit in cv for limit in ("did not complete", "CPR, expired 2019", "JavaScript (basics)"))


def test_a_language_among_the_skills_is_listed_once_and_takes_no_skill_with_it():
    text = CV.partition("## Languages")[0].replace("Git, ", "Spanish (fluent), Git, ")
    cv = sheets(parse_text(text, "en"), "Python", "Spanish")["cv.md"]
    assert "## Skills\n\nPython" in cv and cv.count("Spanish") == cv.count("Django") == 1


def test_a_tracking_system_reads_both_files_in_order():
    markdown = sheets(parse_text(NURSE_CV, "de"))["cv.md"]
    files, expected = print_cv(markdown), re.findall(r"\w+", markdown)
    pdf = " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(files["cv.pdf"]))
    word = docx.Document(io.BytesIO(files["cv.docx"]))
    assert re.findall(r"\w+", pdf) == expected == re.findall(r"\w+", " ".join(p.text for p in word.paragraphs))
    headings = [paragraph.text for paragraph in word.paragraphs if paragraph.style.name == "Heading 1"]
    assert headings[:2] == ["Berufserfahrung", "Ausbildung"] and not word.tables


@pytest.mark.parametrize("markdown", ["Kim", "```\n<b>\n```", "| a |\n\n---\n\n1. one\n   - two", "\n- x" * 400])
def test_any_edit_can_be_printed(markdown):
    assert len(pypdfium2.PdfDocument(print_cv(markdown)["cv.pdf"])) >= 1


def test_the_interview_sheet_has_the_gaps_with_questions_and_then_the_evidence():
    sheet = sheets(parse_text(CV, "en"), "Experience with Docker", "Experience with Kubernetes")["interview.md"]
    gaps, _, evidence = sheet.partition("## What they ask for")
    assert "Kubernetes" in gaps and "*Expect:*" in gaps
    assert "“Moved nightly batch jobs to Docker, cutting failed runs by 70%” (Placeholder Freight Ltd)" in evidence

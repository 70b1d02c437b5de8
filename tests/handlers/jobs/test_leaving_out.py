"""Where a CV or a posting leaves a thing in doubt, a letter leaves it out."""

import pytest
from dropdesk.handlers.jobs.common.content import Education, Job, Posting, Profile
from dropdesk.handlers.jobs.cv.parser import ProfileFile, parse_text
from dropdesk.handlers.jobs.letter.naming import short_title
from dropdesk.handlers.jobs.letter.papers import paper_names
from dropdesk.handlers.jobs.match.evidence import Evidence
from job_samples import letter_for

JOB = Job(role="Joiner", company="Knot & Grain", current=True, highlights=["Hang doors", "Fit kitchens"])


def letter_by(requirements, **fields):
    profile = Profile(**{"name": "Kim Example", "experience": [JOB]} | fields)
    posting = Posting(title="Joiner", company="Sash Ltd", requirements=requirements)
    return letter_for(posting, ProfileFile(kind="cv", profile=profile, language="en")).content


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("BESIDES", []),
        ("ALSO", []),
        ("BITS AND PIECES", []),
        ("Courses and tickets", []),
        ("PALS", ["PALS"]),
        ("NEBOSH", ["NEBOSH"]),
        ("FORKLIFT LICENCE", ["FORKLIFT LICENCE"]),
        ("SMSTS 2021; IPAF 3a", ["SMSTS", "IPAF 3a"]),
        ("Leeds | GPhC AB123456", ["GPhC"]),
        ("Diving certificate 2019 and 2022.", ["Diving certificate"]),
    ],
)
def test_only_a_credential_is_named_as_one(line, names):
    assert paper_names(line, True) == names


def test_a_heading_that_was_read_as_a_degree_and_a_hobby_are_not_named():
    read = {"education": [Education(degree="COURSES AND DIPLOMAS")], "certificates": ["Angling", "CSCS card"]}
    assert "I hold a CSCS card.\n" in letter_by(["Hang doors"], **read)["body_markdown"]
    assert not any(word in letter_by(["Diploma"], **read)["body_markdown"] for word in ("DIPLOMAS", "Angling"))


def test_who_has_more_names_no_school_certificate():
    school, degree = Education(degree="High school diploma"), Education(degree="BSc Forestry")
    assert "a high school diploma" in letter_by(["High school diploma"], education=[school])["body_markdown"]
    body = letter_by(["High school diploma"], education=[degree, school])["body_markdown"]
    assert "BSc in Forestry" in body and "diploma" not in body


def test_an_employer_in_doubt_is_asked_for():
    letter = letter_by(["Hang doors"], experience=[JOB.model_copy(update={"company": "Bay Two", "guessed": True})])
    assert "hang doors" in letter["body_markdown"] and "Bay Two" not in letter["body_markdown"]
    assert any("Bay Two" in flag for flag in letter["red_flags"])


def test_a_need_is_not_named_beside_a_sentence_that_omits_its_answer():
    job = JOB.model_copy(update={"highlights": ["Hang doors in new flats; timber estimating"]})
    body = letter_by(["Experience of timber estimating"], experience=[job])["body_markdown"]
    assert "hang doors" in body and "estimating" not in body


@pytest.mark.parametrize(("title", "place"), [("Koch in Probstadt", "Probstadt"), ("Koch für unsere Kantine", None)])
def test_a_title_loses_its_place_and_the_employers_voice(title, place):
    assert short_title(title, place) == "Koch"


@pytest.mark.parametrize("section", ["Education", "Skills"])
@pytest.mark.parametrize("line", ["Currently learning Python and Tableau", "No experience with Python or Tableau"])
def test_a_limited_line_is_kept_and_is_no_evidence(section, line):
    text = "Kim Example\nkim@example.org\n\nSkills\nExcel, Word\n\nEducation\nBA History, Sample University, 2015\n"
    profile = parse_text(text.replace(f"{section}\n", f"{section}\n{line}\n"), "en").profile
    assert line in profile.other and profile.skills == ["Excel", "Word"]
    assert [(each.degree, each.ongoing) for each in profile.education] == [("BA History", False)]
    assert all(statement.limit for _, statement in Evidence(profile, "en").naming("python"))

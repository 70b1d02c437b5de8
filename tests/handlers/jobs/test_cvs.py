"""CVs in many layouts are understood, and nothing else becomes evidence."""

import json

import docx
import pytest
from dropdesk.handlers.core.errors import FileFault
from job_samples import CERTIFICATE, CV, EXPECTED, FILES, NURSE_CV, NURSE_POSTING, PLAIN_CV, POSTING, cv_in
from pdf_maker import build_pdf, lines_at, make_pdf, text_at


def jobs_of(profile):
    return [[job.role, job.company, job.start, len(job.highlights)] for job in profile.experience]


@pytest.mark.parametrize(("name", "expected"), EXPECTED["cvs"].items())
def test_a_cv_in_any_layout_is_understood(tmp_path, name, expected):
    parsed = cv_in(tmp_path, name, (FILES / "cvs" / name).read_bytes())
    found = parsed.profile.model_dump(include={"name", "email", "skills"})
    degrees = [school.degree for school in parsed.profile.education]
    assert found | {"jobs": jobs_of(parsed.profile), "degrees": degrees} == expected
    assert parsed.language == name[:2]


def test_wishes_hobbies_and_denials_are_no_skills(tmp_path):
    assert cv_in(tmp_path, "a.txt", PLAIN_CV).profile.skills == ["QuickBooks", "Excel", "Payroll"]
    nurse = cv_in(tmp_path, "b.txt", NURSE_CV).profile
    assert "Python" not in nurse.skills and nurse.basic_skills == ["MS Office"]
    assert (nurse.address, nurse.certificates) == (["Lindenweg 4", "34117 Kassel"], ["Führerschein Klasse B"])
    wishful = cv_in(tmp_path, "c.md", CV + "\n## Tools to learn next\n\nRust, Kafka\n").profile
    assert wishful.skills == cv_in(tmp_path, "d.md", CV).profile.skills


def test_a_name_that_ends_like_a_level_stays_whole(tmp_path):
    text = CV.replace("Python, Django,", "React Native, Visual Basic, Excel advanced,")
    profile = cv_in(tmp_path, "a.md", text).profile
    assert (profile.skills[:3], profile.basic_skills) == (["React Native", "Visual Basic", "Excel"], ["JavaScript"])


def test_two_columns(tmp_path):
    page = text_at(50, 60, "Kim Example", 22, "bold") + text_at(50, 82, "kim@example.org")
    page += text_at(50, 130, "Skills", 13, "bold") + lines_at(50, 150, ["• AutoCAD", "• Revit", "• Site surveys"])
    page += text_at(50, 220, "Languages", 13, "bold") + lines_at(50, 240, ["English (native)", "French (B2)"])
    page += text_at(230, 130, "Experience", 13, "bold")
    for y, role, dates in ((150, "Architect", "2020 - present"), (230, "Drafter", "2016 - 2020")):
        page += text_at(230, y, f"{role}, Sample Studio Ltd", font="bold")
        deeds = ["• Designed three primary schools for the county council", "• Prepared planning applications"]
        page += lines_at(230, y + 14, [dates, *deeds])
    profile = cv_in(tmp_path, "a.pdf", build_pdf([page])).profile
    assert profile.name == "Kim Example" and profile.skills[:3] == ["AutoCAD", "Revit", "Site surveys"]
    assert jobs_of(profile) == [
        ["Architect", "Sample Studio Ltd", "2020", 2],
        ["Drafter", "Sample Studio Ltd", "2016", 2],
    ]


def test_a_word_table(tmp_path):
    document = docx.Document()
    document.add_paragraph("Kim Beispiel", "Title")
    document.add_paragraph("kim@example.org")
    document.add_paragraph("Berufserfahrung", "Heading 1")
    dates, job = document.add_table(1, 2).rows[0].cells
    dates.text, job.text = "03/2019 – heute", "Buchhalterin bei der Probe GmbH"
    job.add_paragraph("Erstellung der Monatsabschlüsse", "List Bullet")
    document.add_paragraph("Kenntnisse", "Heading 1")
    document.add_paragraph("DATEV, Excel")
    document.save(tmp_path / "made.docx")
    profile = cv_in(tmp_path, "a.docx", (tmp_path / "made.docx").read_bytes()).profile
    assert (profile.name, profile.skills) == ("Kim Beispiel", ["DATEV", "Excel"])
    assert jobs_of(profile) == [["Buchhalterin", "Probe GmbH", "2019-03", 1]]


def test_json_resume(tmp_path):
    resume = {
        "basics": {"name": "Kim Example", "email": "kim@example.org", "location": None},
        "work": [{"name": "Acme", "position": "Analyst", "startDate": "2020-02-01", "highlights": ["Built reports"]}],
        "skills": [{"name": "Data", "keywords": ["SQL"]}, {"name": "Rust", "level": "Beginner"}, 7],
    }
    profile = cv_in(tmp_path, "resume.json", json.dumps(resume).encode("utf-8-sig")).profile
    assert jobs_of(profile) == [["Analyst", "Acme", "2020-02", 1]] and "Built reports" in profile.raw_text
    assert (profile.skills, profile.basic_skills) == (["SQL", "Rust"], ["Rust"])


def test_of_a_bundle_only_the_cv_is_evidence(tmp_path):
    pages = [
        "# Bewerbung\n\nSehr geehrte Damen und Herren,\n\nich beherrsche Terraform.\n\nMit freundlichen Grüßen",
        "# Lebenslauf\n\nKim Beispiel\n\nkim@example.org\n\n# Berufserfahrung\n\n2019 - 2022 Buchhalterin, Probe GmbH"
        "\n\n# Kenntnisse\n\nDATEV, Excel",
        "# Zertifikat\n\nKim Beispiel hat am Kurs Kubernetes teilgenommen.",
    ]
    profile = cv_in(tmp_path, "mappe.pdf", make_pdf(pages)).profile
    assert profile.skills == ["DATEV", "Excel"]
    assert "Terraform" not in profile.raw_text and "Kubernetes" not in profile.raw_text


def test_a_certificate_is_an_enclosure(tmp_path):
    assert cv_in(tmp_path, "scan.md", CERTIFICATE).kind == "enclosure"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", POSTING),
        ("a.txt", NURSE_POSTING),
        ("a.md", "# Garden Plan\n\n## Tools\n\nSpade, rake\n\n## Projects\n\n- Pond: dig it in May\n"),
        ("a.json", '{"name": "package"}'),
    ],
)
def test_other_files_never_become_the_profile(tmp_path, name, text):
    with pytest.raises(FileFault) as raised:
        cv_in(tmp_path, name, text)
    assert raised.value.error_type == "not_a_cv"

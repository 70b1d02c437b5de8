"""Related is not the same."""

import pytest
from dropdesk.config.settings import PARAPHRASE_MODEL, Settings
from dropdesk.handlers.jobs.common.content import Posting
from dropdesk.handlers.jobs.cv.parser import parse_text
from dropdesk.handlers.jobs.match.credentials import years_asked
from dropdesk.handlers.jobs.match.evidence import Evidence
from dropdesk.handlers.jobs.match.matching import assess
from dropdesk.handlers.jobs.match.report import match_report
from dropdesk.handlers.jobs.vocabulary.terms import terms_in
from dropdesk.state.models.embedder import Embedder
from job_samples import similarities_by

CV = """# Kim Example

## Experience

### Developer, Acme Ltd
January 2020 – January 2021

- Built a shop in JavaScript
- Wrote automated tests for the checkout
- Built a scalable export for the marketing team

### Gardener, Green Ltd
2010 – 2019

- Pruned fruit trees and planted hedges

## Education

BSc Computer Science, University of Exampleton, 2009

## Skills

PostgreSQL, Docker (basics), Google Cloud
No experience with Kubernetes

## Languages

English (native), German (B1)

## Certificates

Driving licence, category B
"""
EVIDENCE = Evidence(parse_text(CV, "en").profile, "en")


def assessed(*requirements, similarities=lambda *_: None, optional=()):
    posting = Posting(requirements=list(requirements), optional_requirements=list(optional))
    return assess(posting, EVIDENCE, similarities)


@pytest.mark.parametrize(
    ("requirement", "verdict"),
    [
        ("Experience with JavaScript", "met"),
        ("Experience with Java", "missing"),
        ("Experience with Go", "missing"),
        ("Java or JavaScript", "met"),
        ("Java and JavaScript", "partly met"),
        ("Kenntnisse in HTML oder einer Programmiersprache", "met"),
        ("One year of experience with JavaScript", "met"),
        ("5+ years of experience with JavaScript", "missing"),
        ("Minimum of five (5) years of JavaScript", "missing"),
        ("Mindestens fünf Jahre Erfahrung mit JavaScript", "missing"),
        ("Experience with Kubernetes", "missing"),
        ("Deep knowledge of Docker", "partly met"),
        ("Grundkenntnisse in Docker", "met"),
        ("Experience with SQL", "partly met"),
        ("Cloud services on Azure", "missing"),
        ("Erfahrung in der Testautomatisierung", "met"),
        ("Experience in marketing", "missing"),
        ("Experience in performance tuning", "missing"),
        ("Abgeschlossenes Studium der Informatik", "met"),
        ("Master's degree in computer science", "partly met"),
        ("A degree in law", "missing"),
        ("Verhandlungssichere Deutschkenntnisse", "missing"),
        ("Sehr gute Englischkenntnisse", "met"),
        ("Führerschein Klasse B", "met"),
        ("Führerschein Klasse CE", "missing"),
        ("Valid driving licence; class CE preferred", "met"),
        ("Sicherer Umgang mit JavaScript, Java von Vorteil", "met"),
        ("Confident in pruning fruit trees and laying patios", "partly met"),
        ("Good grades in English", "missing"),
        ("Teamfähigkeit und Zuverlässigkeit", "not shown by a CV"),
    ],
)
def test_verdicts(requirement, verdict):
    [match] = assessed(requirement).matches
    assert match.verdict == verdict
    assert match.statements or verdict in ("missing", "not shown by a CV")
    assert match.note or verdict in ("met", "not shown by a CV")


@pytest.mark.parametrize(
    ("heading", "line", "verdict"),
    [
        ("Staff Nurse, Town Hospital", "Led a team of six on a 28-bed cardiac ward", "partly met"),
        ("Staff Nurse, Town Hospital (cardiac ward)", "Trained students", "partly met"),
        ("Staff Nurse, Town Hospital", "Provided care on an orthopaedic ward", "missing"),
        ("Driver, Vans Ltd", "Delivered parcels to shops, schools and the Cardiac Road depot", "missing"),
    ],
)
def test_the_subject_in_another_setting_is_partly_met(embedder, heading, line, verdict):
    cv = f"# Pat Example\n\n## Experience\n\n### {heading}\n2019 – 2024\n\n- {line}\n"
    posting = Posting(requirements=["At least 3 years of experience in cardiac care"])
    [match] = assess(posting, Evidence(parse_text(cv, "en").profile, "en"), similarities_by(embedder)).matches
    assert match.verdict == verdict and match.note


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("3-5 years of it", 3),
        ("Kinder unter drei Jahren", None),
        ("children aged 3-5 years", None),
        ("4 year olds", None),
    ],
)
def test_an_age_is_no_experience(text, years):
    assert years_asked(text) == years


def test_one_letter_is_a_language_only_where_it_can_be_nothing_else():
    for text in ("Embedded C Developer", "C-Kenntnisse", "Python, C, Go", "C 5 years", "C- und Go-Kenntnisse"):
        assert "c" in {term.key for term in terms_in(text)}, text
    for text in ("Maths at grade C", "a Hermle C 32", "C-section care", "stored at 4 °C"):
        assert not terms_in(text), text


def test_personal_qualities_do_not_count_and_optional_ones_count_less():
    assert assessed("JavaScript", "A friendly team player").fit == 1
    assert assessed("JavaScript", "Java").fit == 0.5 < assessed("JavaScript", "Java", optional=["Java"]).fit
    assert assessed("A friendly team player").fit is None


def test_the_report_leads_with_missing_hard_requirements_and_quotes_the_cv():
    assessment = assessed("Java | Scala", "JavaScript", "Fluent French")
    report = match_report(Posting(), assessment, {"red_flags": [], "claims": []}, "cv.md")
    assert report.index("Fluent French") < report.index("“Built a shop in JavaScript”") < report.index("Java \\| Scala")


def test_a_german_requirement_is_met_by_the_meaning_of_an_english_line(tmp_path):
    model = similarities_by(Embedder(Settings(model={"embedding": PARAPHRASE_MODEL}), tmp_path))
    texts = ("Obstbäume schneiden und Hecken pflanzen", "Stahlträger schweißen", "Du behältst auch im Trubel die Ruhe")
    trees, steel, calm = assessed(*texts, similarities=model).matches
    assert trees.verdict in ("met", "partly met")
    assert trees.statements[0].quotes == ("Pruned fruit trees and planted hedges",)
    assert (steel.verdict, calm.verdict) == ("missing", "not shown by a CV")
    assert assessed(*texts).without_model

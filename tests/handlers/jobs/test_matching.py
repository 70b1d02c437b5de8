"""Related is not the same."""

import pytest
from dropdesk.handlers.jobs.common.content import Posting
from dropdesk.handlers.jobs.cv.parser import parse_text
from dropdesk.handlers.jobs.match.evidence import Evidence
from dropdesk.handlers.jobs.match.matching import assess
from dropdesk.handlers.jobs.match.report import match_report
from dropdesk.handlers.jobs.match.years import years_asked
from dropdesk.handlers.jobs.vocabulary.terms import terms_in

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
        ("One year of experience with JavaScript", "met"),
        ("5+ years of experience with JavaScript", "missing"),
        ("Minimum of five (5) years of JavaScript", "missing"),
        ("Mindestens fünf Jahre Erfahrung mit JavaScript", "missing"),
        ("Experience with Kubernetes", "missing"),
        ("Deep knowledge of Docker", "partly met"),
        ("Expert in Docker", "missing"),
        ("Grundkenntnisse in Docker", "met"),
        ("PA1 is essential, and so is a driving licence", "missing"),
        ("A driving licence", "met"),
        ("Experience with SQL", "partly met"),
        ("Cloud services on Azure", "missing"),
        ("Experience in performance tuning", "missing"),
        ("A degree in computer science", "met"),
        ("Bachelor's degree", "met"),
        ("Master's degree in computer science", "missing"),
        ("A degree in law", "missing"),
        ("Currently enrolled in a computer science degree", "missing"),
        ("Verhandlungssichere Deutschkenntnisse", "missing"),
        ("Sehr gute Englischkenntnisse", "met"),
        ("Führerschein Klasse B", "met"),
        ("Führerschein Klasse CE", "missing"),
        ("Valid driving licence; class CE preferred", "met"),
        ("Sicherer Umgang mit JavaScript, Java von Vorteil", "met"),
        ("Confident in pruning fruit trees", "met"),
        ("Teamfähigkeit und Zuverlässigkeit", "not shown by a CV"),
    ],
)
def test_verdicts_without_a_model(requirement, verdict):
    [match] = assessed(requirement).matches
    assert match.verdict == verdict
    assert match.statements or verdict in ("missing", "not shown by a CV")
    assert match.note or verdict in ("met", "not shown by a CV")


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("3-5 years of it", 3),
        ("Kinder unter drei Jahren", None),
        ("children aged 3-5 years", None),
        ("4 year olds", None),
        ("18 months in a kitchen", 1.5),
        ("Dreijährige Ausbildung in der Pflege", None),
        ("Certified within 6 months of starting", None),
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


def test_a_missing_hard_requirement_caps_the_fit_and_an_optional_one_does_not():
    held = ["JavaScript", "PostgreSQL", "Google Cloud", "Führerschein Klasse B"]
    capped = assessed(*held, "Führerschein Klasse CE")
    assert capped.fit <= 0.45 and [match.requirement for match in capped.capped_by] == ["Führerschein Klasse CE"]
    assert assessed(*held, "Führerschein Klasse CE", optional=["Führerschein Klasse CE"]).fit > 0.9
    assert assessed(*held, "8 years of JavaScript").fit <= 0.45


def test_a_language_as_a_school_subject_is_no_language_requirement():
    assert assessed("Good grades in English").matches[0].verdict != "met"


def test_two_degrees_from_one_university_keep_their_own_limits():
    cv = "Kim Example\n\nEducation\nMSc Botany, Pretend University, in progress\nBSc Botany, Pretend University, 2019\n"
    degrees = Evidence(parse_text(cv, "en").profile, "en").of_kind("degree")
    assert [(each.text, each.limit) for each in degrees] == [("MSc Botany", "in_progress"), ("BSc Botany", "")]


def test_an_answered_gap_is_met_in_the_users_words():
    words = "I ran a cluster for my choir's website."
    evidence = Evidence(EVIDENCE.profile, "en", [words], [("Experience with Kubernetes", words)])
    [match] = assess(Posting(requirements=["Experience with Kubernetes"]), evidence, lambda *_: None).matches
    assert (match.verdict, match.statements[0].quotes) == ("met", (words,))


def test_notes_are_in_the_postings_language():
    posting = Posting(requirements=["Fließendes Französisch", "Zwei Jahre Erfahrung mit JavaScript"])
    french, years = assess(posting, EVIDENCE, lambda *_: None, language="de").matches
    assert french.note == "Französisch steht nicht im Lebenslauf."
    assert years.note == "Die Daten im Lebenslauf belegen 1,1 der 2 Jahre."


def test_without_the_models_the_assessment_says_so():
    assert assessed("Experience of laying patios").without_model
    assert not assessed("Führerschein Klasse B").without_model

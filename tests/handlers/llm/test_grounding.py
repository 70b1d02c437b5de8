"""The one check of a language model's wording, which answers and letters share."""

import pytest
from dropdesk.handlers.llm.grounding import is_grounded

MIGRATED = "I migrated the database without downtime."
HEATING = "Die Heizung wird im März nicht gewartet."


@pytest.mark.parametrize(
    ("sentence", "quoted", "grounded"),
    [
        ("Every March the boiler is serviced.", "The boiler is serviced every March.", True),
        ("I have no experience with Python.", "I have experience with Python.", False),
        ("Pets are allowed.", "Pets aren't allowed.", False),
        ("No, pets are not allowed.", "Pets aren't allowed.", True),
        ("Pets are allowed, but not smoking.", "Pets are not allowed, nor is smoking.", False),
        ("Without downtime, I migrated the database.", MIGRATED, True),
        ("I did not migrate the database.", MIGRATED, False),
        ("The rent is 900 euros.", "The rent is 950 euros.", False),
        ("The lease runs for two years.", "The lease runs for three years.", False),
        ("The lease ends before March.", "The lease ends after March.", False),
        ("The view is very good.", "The view is good.", False),
        ("I hold a B.B.A.", "I hold a B.B.A. in Accounting.", True),
        ("I worked in IT.", "I worked in HR.", False),
        ("The boiler is serviced by a plumber.", "The boiler is serviced.", False),
        ("I joined <company>.", "I joined the company.", False),
        ("There are 10^6 cells.", "There are 10⁶ cells.", True),
        ("There are 106 cells.", "There are 10⁶ cells.", False),
        ("There are 10 cells.", "There are 10⁶ cells.", False),
        ("There are 10⁴ cells.", "There are 10⁻⁴ cells.", False),
        ("Add 2 cups.", "Add 2½ cups.", False),
        ("Add ½ cups.", "Add 2½ cups.", False),
        ("The flat has 80 m³.", "The flat has 80 m².", False),
        ("Not.", "Not today.", False),
    ],
)
def test_english(sentence, quoted, grounded):
    assert is_grounded(sentence, quoted, "en") == grounded


@pytest.mark.parametrize(
    ("sentence", "quoted", "grounded"),
    [
        ("Im März wird die Heizung nicht gewartet.", HEATING, True),
        ("Die Heizung wird im März gewartet.", HEATING, False),
        ("Ich habe keine Erfahrung mit Python.", "Ich habe Erfahrung mit Python.", False),
        ("Die Frist beträgt zwei Monate.", "Die Frist beträgt drei Monate.", False),
    ],
)
def test_german(sentence, quoted, grounded):
    assert is_grounded(sentence, quoted, "de") == grounded


def test_a_question_lends_words_but_no_name_or_number():
    quoted, question = "The key hangs by the door.", "Does the spare key of flat 3 hang in Leeds?"
    assert is_grounded("The spare key hangs by the door.", quoted, "en", question=question)
    assert not is_grounded("The key of flat 3 hangs by the door.", quoted, "en", question=question)
    assert not is_grounded("The key hangs by the door in Leeds.", quoted, "en", question=question)
    assert is_grounded("The key hangs by the door in Leeds.", quoted, "en", context="Leeds office")

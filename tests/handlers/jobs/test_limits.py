"""A line's own words limit what it may be taken to claim."""

import pytest
from dropdesk.handlers.jobs.common.limits import is_disclaimed, limit_of, limit_of_paper


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("BSc Geography, 2011-2012 (did not complete)", "unfinished"),
        ("HND Catering - started 2019, didn't finish", "unfinished"),
        ("Studium Maschinenbau, ohne Abschluss", "unfinished"),
        ("Lehre zum Bäcker (abgebrochen)", "unfinished"),
        ("First aid - expired 2021", "expired"),
        ("Scaffold ticket, ran out in May", "expired"),
        ("Lifeguard award exp. 03/2019", "expired"),
        ("Ersthelfer, gültig bis 06/2020", "expired"),
        ("Lifeguard award exp. 03/2099", ""),
        ("Lifeguard award exp. 03/98", ""),
        ("Registered midwife, revalidation due in May", ""),
        ("Bookkeeping diploma (in progress)", "in_progress"),
        ("MSc Ecology, expected 2099", "in_progress"),
        ("Crane course (registered for April 2099)", "in_progress"),
        ("Currently learning Welsh", "in_progress"),
        ("Provisional licence", "in_progress"),
        ("Meisterschule, voraussichtlich 2099", "in_progress"),
        ("Polish (basic)", "basic"),
        ("Grundkenntnisse in CAD", "basic"),
        ("Basic Life Support", ""),
        ("Visual Basic", ""),
        ("Certificate in planned maintenance", ""),
    ],
)
def test_limits(text, limit):
    assert limit_of(text) == limit


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("Food safety certificate (gave it up)", "hedged"),
        ("BSc Biology, two years only", "hedged"),
        ("Kranschein - muss ich neu machen", "hedged"),
        ("Diploma in Nursing, 30 of 90 credits", "in_progress"),
        ("Forklift ticket (counterbalance and reach)", ""),
        ("First aid, renewed May 2020", ""),
        ("Full licence, no points", ""),
        ("BA History, first class, passed with distinction", ""),
    ],
)
def test_an_unknown_remark_on_a_qualification_keeps_it_from_being_claimed(text, limit):
    assert limit_of_paper(text) == limit


def test_in_a_line_about_work_only_a_remark_limits():
    assert not limit_of("Pulled stock that had expired, and chased invoices that were due.", is_work=True)
    assert limit_of("Forklift driving (licence expired)", is_work=True) == "expired"


def test_what_is_lacking_or_wished_for_is_disclaimed():
    assert all(map(is_disclaimed, ["No welding experience", "I would love to train as a vet", "Kein Führerschein"]))
    assert not any(map(is_disclaimed, ["Never late in four years", "Planned the rota", "No points on my licence"]))

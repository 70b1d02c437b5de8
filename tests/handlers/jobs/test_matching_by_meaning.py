"""With the real models: what is held is found in other words, and what only sounds alike is not."""

from functools import partial

import pytest
from dropdesk.config.paths import DeskPaths
from dropdesk.config.settings import Settings
from dropdesk.daemon import Desk
from dropdesk.handlers.jobs.common.content import Education, Job, Posting, Profile
from dropdesk.handlers.jobs.common.similarity import entailments, similarities
from dropdesk.handlers.jobs.match.evidence import Evidence
from dropdesk.handlers.jobs.match.matching import assess
from dropdesk.state.stores import Stores

pytestmark = pytest.mark.integration
NURSE = Profile(
    experience=[
        Job(
            role="Staff Nurse",
            company="Makebelieve General Hospital",
            unit="Surgical Ward",
            start="2016-03",
            current=True,
            highlights=["Dressed wounds and removed drains for six patients a shift", "Mentored nine student nurses"],
        )
    ],
    education=[Education(degree="BSN", institution="Pretend College", end="2015")],
    certificates=["RN, Utah Board of Nursing", "BLS", "Trauma Nursing Core Course", "PALS - expired 2020"],
    other=["Choir. Clean driving licence."],
)
SHOP_MANAGER = Profile(
    experience=[
        Job(
            role="Shop Manager",
            company="Notreal Shoes",
            start="2015-01",
            current=True,
            highlights=["Cashing up and banking the takings", "Monthly sales reports", "Wrote the rotas for 11 staff"],
        )
    ],
    education=[Education(degree="BA Drama", institution="Pretend College", details=["did not complete"])],
)
SCHLOSSER = Profile(
    experience=[
        Job(
            role="Schlosser",
            company="Trugbild Stahlbau",
            start="2014-08",
            current=True,
            highlights=["Geländer und Treppen geschweißt", "Fehlersuche an hydraulischen Pressen"],
        )
    ],
    education=[Education(degree="Ausbildung zum Metallbauer", end="2014")],
    certificates=["Führerschein Klasse B", "Staplerschein"],
)


@pytest.fixture(scope="module")
def assessed(tmp_path_factory):
    root = tmp_path_factory.mktemp("desk")
    with Desk(root) as desk:
        desk.init("en")
    stores = Stores(DeskPaths.of(root, "AppData"), Settings())

    def assessed(profile, title, *requirements):
        language = "de" if profile is SCHLOSSER else "en"
        models = partial(similarities, stores, english=language == "en"), partial(entailments, stores)
        return assess(Posting(title=title, requirements=list(requirements)), Evidence(profile, language), *models)

    yield assessed
    stores.close()


@pytest.mark.parametrize(
    ("profile", "requirement", "line"),
    [
        (NURSE, "Bachelor of Science in Nursing", "BSN"),
        (NURSE, "Basic Life Support certification", "BLS"),
        (NURSE, "Current TNCC", "Trauma Nursing Core Course"),
        (NURSE, "Active Utah RN license", "RN, Utah Board of Nursing"),
        (NURSE, "Experience in wound care", "Dressed wounds and removed drains for six patients a shift"),
        (NURSE, "A valid driver's license", "Choir. Clean driving licence."),
        (SCHLOSSER, "Gabelstaplerführerschein", "Staplerschein"),
        (SCHLOSSER, "Kenntnisse in Hydraulik", "Fehlersuche an hydraulischen Pressen"),
    ],
)
def test_what_is_held_is_met_by_its_own_line(assessed, profile, requirement, line):
    [match] = assessed(profile, profile.experience[0].role, requirement).matches
    assert (match.verdict, match.statements[0].text) == ("met", line)


@pytest.mark.parametrize(
    ("profile", "requirement", "hard"),
    [
        (NURSE, "Current PALS certification", "licence"),
        (NURSE, "MSN or DNP", "degree"),
        (NURSE, "Utah APRN license", "licence"),
        (NURSE, "Forklift licence", "licence"),
        (SHOP_MANAGER, "Bachelor's degree", "degree"),
        (SHOP_MANAGER, "5+ years of experience in data analysis", "years"),
        (SCHLOSSER, "Abschluss als Meister im Metallbau", "degree"),
    ],
)
def test_what_the_post_cannot_be_had_without_is_missing_and_caps_the_fit(assessed, profile, requirement, hard):
    assessment = assessed(profile, "Head of Department", requirement)
    assert [(match.verdict, match.hard) for match in assessment.capped_by] == [("missing", hard)]


def test_a_word_in_another_sense_does_not_meet_a_trade(assessed):
    [match] = assessed(SHOP_MANAGER, "Credit Risk Analyst", "Banking experience").matches
    assert match.verdict != "met"


def test_qualities_and_circumstances_do_not_count(assessed):
    lines = ("You keep your head when it gets busy", "Can carry 25 kg", "Experience of staff scheduling")
    verdicts = [match.verdict for match in assessed(SHOP_MANAGER, "Store Manager", *lines).matches]
    assert verdicts[:2] == ["not shown by a CV"] * 2 and verdicts[2] in ("met", "partly met")

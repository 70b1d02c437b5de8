"""CVs and postings are read by what their lines say, with headings of their own or with none."""

import pytest
from dropdesk.handlers.core.errors import FileFault
from dropdesk.handlers.jobs.common.labeller import best_sequence
from job_samples import cv_in, labeller_by, posting_in

TOP = "Kim Example\nkim@example.org\n\n"
CAREERS = {
    "own headings": "Where I've worked\nQuarrel & Stint - Small Works Dept\nPlumber, Apr '20 to now\n"
    "Fitted bathrooms and swapped boilers\n\nWhere I trained\nDunmock College - NVQ Level 3 Plumbing, 2018\n",
    "prose": "I did my NVQ Level 3 in plumbing at Dunmock College. Since April 2020 I have worked as a plumber for "
    "Quarrel & Stint. I fit bathrooms and swap boilers.\n",
    "form": "Employer: Quarrel & Stint (Small Works Dept)\nJob title: Plumber\nFrom: April 2020\nTo: still there\n"
    "Duties: I fit bathrooms and swap boilers.\n",
    "one line": "04/2020 - now Plumber with Quarrel & Stint. Fitted bathrooms and swapped boilers.\n",
    "leaders": "WHO FOR\nQuarrel & Stint ........ Plumber ........ Apr 2020-now\n- Fitted bathrooms\n",
}


@pytest.fixture
def labeller(embedder):
    return labeller_by(embedder)


@pytest.mark.parametrize("layout", CAREERS)
def test_the_employer_is_neither_the_department_nor_the_college(tmp_path, labeller, layout):
    [job] = cv_in(tmp_path, "a.txt", TOP + CAREERS[layout], labeller).profile.experience
    assert (job.role.lower(), job.company, job.start, job.current) == ("plumber", "Quarrel & Stint", "2020-04", True)
    assert "bathrooms" in " ".join(job.highlights)
    assert job.unit == ("Small Works Dept" if "Small Works" in CAREERS[layout] else None)


def test_credentials_keep_their_own_limits_and_nothing_is_lost(tmp_path, labeller):
    rest = (
        "\nTickets\nFirst aid exp. 03/2032\nForklift licence (expired 2022), CSCS card\n\n"
        "Interests\nI coach a junior football team. Full driving licence.\n"
    )
    profile = cv_in(tmp_path, "a.txt", TOP + CAREERS["own headings"] + rest, labeller).profile
    held = ["First aid exp. 03/2032", "Forklift licence (expired 2022)", "CSCS card", "Full driving licence."]
    assert (profile.certificates, profile.other) == (held, ["I coach a junior football team."])
    assert [(each.degree, each.institution) for each in profile.education] == [
        ("NVQ Level 3 Plumbing", "Dunmock College")
    ]


def test_a_letter_that_tells_of_jobs_is_no_cv(tmp_path):
    with pytest.raises(FileFault):
        cv_in(tmp_path, "a.txt", f"{TOP}Dear Ms Sample,\n\n{CAREERS['prose']}\nYours sincerely\nKim Example")


def test_a_posting_in_prose_gives_each_demand_and_no_waiver(tmp_path, labeller):
    text = (
        "https://example.org/jobs/41\nRoofer\n\nSlate & Fable is looking for a roofer. You must have a CSCS card and "
        "at least three years on pitched roofs. Leadwork would be a bonus. You don't need a degree. No experience of "
        "solar panels is necessary, but you must hold a driving licence. "
        "There is a £500 joining bonus. We pay £19 an hour."
    )
    posting = posting_in(tmp_path, "a.txt", text, labeller)
    needed = ["You must have a CSCS card", "at least three years on pitched roofs."]
    assert posting.requirements == [*needed, "Leadwork would be a bonus.", "you must hold a driving licence."]
    assert posting.optional_requirements == ["Leadwork would be a bonus."]
    assert (posting.company, posting.pay) == ("Slate & Fable", "£19 an hour")
    assert posting.link == "https://example.org/jobs/41"


def test_a_boards_clutter_is_no_requirement(tmp_path, labeller):
    text = (
        "Dental Nurse\nPearly Fib Dental\nShrewsbury SY1\nDo you have a valid GDC registration?\nFull job description\n"
        "What we need:\nGDC registration\nConflict management skills\nRadiography certificate (training given)\n"
        "Job Types: Full-time\nPay: £13.50 per hour\nBenefits:\nCompany pension\nReport job\n"
    )
    posting = posting_in(tmp_path, "a.txt", text, labeller)
    assert posting.requirements[:2] == ["GDC registration", "Conflict management skills"]
    assert posting.requirements[2:] == posting.optional_requirements == ["Radiography certificate (training given)"]


@pytest.mark.parametrize(
    ("client", "company", "guesses"),
    [("Corbel Homes", "Corbel Homes", []), ("a house builder", None, ["Hardhat Recruitment"])],
)
def test_an_agency_is_not_the_employer(tmp_path, labeller, client, company, guesses):
    text = f"Site Manager\nHardhat Recruitment\n\nOur client, {client}, is growing.\n\n"
    text += "Requirements\n- SMSTS\n- First aid\n"
    posting = posting_in(tmp_path, "a.txt", text, labeller)
    assert (posting.company, posting.company_guesses) == (company, guesses)


def test_one_odd_line_stays_with_its_neighbours_unless_a_change_is_cheap():
    scores = [{"a": 0, "b": -3}, {"a": -1, "b": 0}, {"a": 0, "b": -3}]
    assert (best_sequence(scores, [0, 2, 2]), best_sequence(scores, [0, 0.2, 0.2])) == (list("aaa"), list("aba"))


@pytest.mark.parametrize(
    ("head", "company"),
    [
        ("Logo Trugglas Optik AG\nOptiker (m/w/d)\nTrugglas Optik AG", "Trugglas Optik AG"),
        ("Optiker (m/w/d)\nEin Angebot der Trugglas Optik AG", "Trugglas Optik AG"),
        ("Legal Secretary\nFolsom, CA\nQuibble Moot P.C. advises farmers.", "Quibble Moot P.C."),
        ("Legal Secretary\nQuibble & Moot Injury Lawyers\nDenver, CO", "Quibble & Moot Injury Lawyers"),
        ("Groom\nNear Alyth | Permanent\nThe stables at Figment Hall Hotel are new.", "Figment Hall Hotel"),
        ("Driver - Paid Weekly\nWho we are\nTallow Myth Dairies runs nine tankers.", "Tallow Myth Dairies"),
    ],
)
def test_the_employer_is_no_town_and_no_fragment(tmp_path, labeller, head, company):
    text = f"{head}\n\nRequirements\n- Two years of experience\n- Driving licence\n"
    assert posting_in(tmp_path, "a.txt", text, labeller).company == company


def test_a_firm_below_its_unit_and_a_head_right_below_a_list(tmp_path, labeller):
    career = (
        "Berufserfahrung\nseit 03/2020   Erzieherin, Hortgruppe Igel\nFlunkerland Kinder e.V., Fulda\n"
        "- Betreuung der Hausaufgaben und Planung der Ferien für zwanzig Kinder\n"
        "Erzieherin, Probenest gGmbH, 2016 - 2020\n- Elterngespräche\n"
    )
    jobs = cv_in(tmp_path, "a.txt", TOP + career, labeller).profile.experience
    assert [job.company for job in jobs] == ["Flunkerland Kinder e.V.", "Probenest gGmbH"]


def test_a_studio_within_a_firm_is_not_taken_for_it(tmp_path, labeller):
    career = "Experience\nMockwright Architects, Leeds\nDraughtsman, Housing Studio, 2020 - now\n- Drew details\n"
    [job] = cv_in(tmp_path, "a.txt", TOP + career, labeller).profile.experience
    assert (job.role, job.company) == ("Draughtsman", "Mockwright Architects")


def test_a_menu_is_no_title(tmp_path, labeller):
    text = "Charity work | Volunteer | Donate\nTenancy Support Case Worker\nRequirements\n- Two years in housing\n"
    assert posting_in(tmp_path, "a.txt", text + "Apply by 1 May", labeller).title == "Tenancy Support Case Worker"

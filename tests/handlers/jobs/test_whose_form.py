"""applicant.toml applies to the person it describes, and the example CV gives way to any other."""

import pytest
from desk_stores import stores_of
from dropdesk.handlers.jobs.application.applicant_files import EXAMPLE_PERSON, ApplicantFiles, Cv
from dropdesk.handlers.jobs.application.blank_forms import applicant_form
from dropdesk.handlers.jobs.application.forms import JobForm
from dropdesk.handlers.jobs.common.content import Posting, Profile
from dropdesk.handlers.jobs.cv.parser import parse_text
from job_samples import CV

PEOPLE = {"ada": "Ada Quill", "bo": "Bo Stone"}
ADDRESS = 'address = ["1 Mill Lane"]\n'
FILLED_IN = applicant_form({"en": Profile(name="Ada Quill", email="ada@example.org")}).replace(
    "address = []\n", ADDRESS
)


def cv(key, name):
    return {"id": key, "type": "applicant_profile", "content": {"name": name, "email": f"{key}@example.org"}}


@pytest.fixture(scope="module")
def stores(shared_desk):
    stores = stores_of(shared_desk)
    for day, (key, name) in enumerate({**PEOPLE, "alex": "Alex Example"}.items(), 1):
        stores.records.upsert(cv(key, name) | {"metadata": {"language": "de" if key == "alex" else "en"}})
        shared_desk.sql("UPDATE records SET updated_at = ? WHERE id = ?", (f"2030-01-0{day}", key))
    return stores


@pytest.mark.parametrize(
    ("form", "owners"),
    [
        (FILLED_IN, ["ada"]),
        (FILLED_IN.replace('# name = "Ada Quill"', 'name = "Adah Quille"').replace("# email", "email"), ["ada"]),
        (FILLED_IN.replace('# name = "Ada Quill"', 'name = "Dr Bo Stone"'), ["bo"]),
        (f'# name = "Bo Stone"\n{ADDRESS}', ["bo"]),
        (f'# name = "Alex Example"\n{ADDRESS}', []),
        (f'email = "BO@example.org"\n{ADDRESS}', ["bo"]),
        (f'name = "Dee Absent"\n{ADDRESS}', []),
        (f'belongs_to = "Cy Guest"\n{ADDRESS}', ["cy"]),
        (ADDRESS, ["ada"]),
    ],
)
def test_the_form_applies_to_its_person_alone(shared_desk, stores, form, owners):
    shared_desk.put("inbox/profile/applicant.toml", form)
    cvs = [Cv.of(cv(key, name), "en") for key, name in {**PEOPLE, "cy": "Cy Guest"}.items()]
    tasks = [ApplicantFiles(stores).task("job_1", Posting(), "en", JobForm(), each) for each in cvs]
    assert [task.cv.id for task in tasks if task.profile.address] == owners
    assert [task.cv.id for task in tasks if "was not used" not in str(task.notes)] == owners


def test_the_example_is_not_chosen_even_as_the_newest_in_the_letters_language(stores):
    example = parse_text(CV, "en").profile
    assert (example.name, example.email) == EXAMPLE_PERSON
    task = ApplicantFiles(stores).task("job_1", Posting(), "de", JobForm())
    assert task.cv.id == "bo" and "Ada Quill" in task.notes[0] and "Alex" not in task.notes[0]
    assert ApplicantFiles(stores).task("job_1", Posting(), "de", JobForm(profile="alex")).cv.id == "alex"

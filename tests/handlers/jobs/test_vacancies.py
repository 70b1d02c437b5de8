"""Each of several vacancies in a file is a posting, and one posting is never cut in two."""

import json

import pytest
from dropdesk.handlers.core.errors import FileFault
from dropdesk.handlers.jobs.common.labeller import Labeller
from dropdesk.handlers.jobs.posting.parser import postings_of, read_posting
from job_samples import CV, FILES, NURSE_POSTING, POSTING, source

INTRO = "Placeholder Hotels Ltd is hiring for its new house in Leeds.\n\n"
OUTRO = "\nHow to apply\n\nSend your CV to jobs@example.org by 30 June 2031. We offer free meals.\n"
ROLES = {
    "Line Cook": ("Prepare breakfast for 80 guests", "Two years of experience in a kitchen"),
    "Night Receptionist": ("Check in late guests", "Fluent English and a calm manner"),
    "Linen Operative": ("Wash and press the linen", "Ability to lift 15 kg"),
}
LAYOUTS = {
    "headings": "## {title}\n\n### Responsibilities\n\n- {task}\n- Keep the place tidy\n\n"
    "### Requirements\n\n- {need}\n- Right to work\n\n",
    "bold": "**{title}**\n\nYour tasks:\n\n- {task}\n- Keep the place tidy\n\n"
    "What you bring:\n\n- {need}\n- Right to work\n\n",
    "pasted": "{title}\nFull-time\nDuties\n{task}\nKeep the place tidy\nRequirements\n{need}\nRight to work\n\n",
    "labelled": "Job title: {title}\n\nDuties:\n- {task}\n\nRequirements:\n- {need}\n\n",
    "numbered": "{number}. {title}\n\nDuties:\n\n- {task}\n\nRequirements:\n\n- {need}\n\n",
}


def postings(folder, text, name="a.md"):
    return [posting for posting, _ in postings_of(read_posting(source(folder, name, text)), lambda _: Labeller())]


def several(layout):
    parts = (
        LAYOUTS[layout].format(number=number, title=title, task=task, need=need)
        for number, (title, (task, need)) in enumerate(ROLES.items(), 1)
    )
    return INTRO + "".join(parts) + OUTRO


@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_employers_vacancies_have_their_own_lists_and_share_the_rest(tmp_path, layout):
    found = postings(tmp_path, several(layout))
    assert {each.title: (each.responsibilities[0], each.requirements[0]) for each in found} == ROLES
    assert all(len(each.requirements) <= 2 for each in found)
    shared = {(each.company, each.apply_to, each.deadline) for each in found}
    assert shared == {("Placeholder Hotels Ltd", "jobs@example.org", "2031-06-30")}


def test_postings_pasted_one_after_another_share_nothing(tmp_path):
    alone = [postings(tmp_path, text)[0] for text in (POSTING, NURSE_POSTING)]
    facts = {"title", "company", "requirements", "responsibilities", "deadline", "apply_to", "reference"}
    found = postings(tmp_path, f"{POSTING}\n\n{NURSE_POSTING}")
    assert [each.model_dump(include=facts) for each in found] == [each.model_dump(include=facts) for each in alone]


def test_brief_vacancies_with_no_headings_below_them(tmp_path):
    text = (
        "Die Probe Bau GmbH sucht ab sofort in Vollzeit:\n\n"
        "Maurer (m/w/d)\n\n- Abgeschlossene Ausbildung im Hochbau\n- Führerschein der Klasse B\n\n"
        "Bürokraft (m/w/d)\n\n- Erfahrung in der Buchhaltung\n- Sehr gute Kenntnisse in Excel\n\n"
        "Bitte bewerben Sie sich bei bewerbung@example.org.\n"
    )
    found = [(each.title, each.requirements[0], each.company, each.apply_to) for each in postings(tmp_path, text)]
    assert found == [
        ("Maurer (m/w/d)", "Abgeschlossene Ausbildung im Hochbau", "Probe Bau GmbH", "bewerbung@example.org"),
        ("Bürokraft (m/w/d)", "Erfahrung in der Buchhaltung", "Probe Bau GmbH", "bewerbung@example.org"),
    ]


@pytest.mark.parametrize(
    ("lead", "titles"),
    [
        ("Die Probe Gasthaus GmbH sucht ab sofort\n\n{}\n\nund\n\n{}", ["Koch (m/w/d)", "Servicekraft (m/w/d)"]),
        ("Placeholder Hotels Ltd is hiring for these positions:\n\n- {}\n- {}", ["Line Cook", "Night Porter"]),
    ],
)
def test_titles_listed_above_one_text(tmp_path, lead, titles):
    body = "\n\nRequirements:\n\n- Experience in a hotel\n- Fluent English\n" + OUTRO
    found = postings(tmp_path, lead.format(*titles) + body)
    assert [(each.title, len(each.requirements)) for each in found] == [(title, 2) for title in titles]


def test_a_page_that_states_several(tmp_path):
    stated = [
        {
            "@type": "JobPosting",
            "title": title,
            "hiringOrganization": {"name": "Placeholder Hotels"},
            "description": f"<h3>Duties</h3><ul><li>{task}</li></ul><h3>Requirements</h3><ul><li>{need}</li></ul>",
        }
        for title, (task, need) in ROLES.items()
    ]
    page = f'<html><script type="application/ld+json">{json.dumps(stated)}</script><body>{{}}</body></html>'
    everything, first = (
        page.replace("{}", f"<h2>{'</h2><h2>'.join(titles)}</h2>") for titles in (ROLES, ["Line Cook"])
    )
    assert {
        each.title: (*each.responsibilities, *each.requirements) for each in postings(tmp_path, everything, "a.html")
    } == ROLES
    assert [each.title for each in postings(tmp_path, first, "a.html")] == ["Line Cook"]


@pytest.mark.parametrize("path", sorted((FILES / "postings").iterdir()), ids=lambda path: path.name)
def test_one_posting_stays_one(tmp_path, path):
    assert len(postings(tmp_path, path.read_bytes(), path.name)) == 1


def test_a_posting_that_stands_twice_is_one_and_a_cv_is_none(tmp_path):
    assert len(postings(tmp_path, f"{POSTING}\n\n{POSTING}")) == 1
    with pytest.raises(FileFault):
        postings(tmp_path, CV)


def test_prose_that_words_the_title_otherwise_opens_no_vacancy(tmp_path):
    text = (
        "# Summer Kitchen Intern\n\n## Responsibilities\n\nYou will prepare breakfast for our guests.\n\n"
        "We offer competitive pay and generous benefits.\n\n"
        "Placeholder Hotels is seeking a Pastry Intern. In this role, you will bake bread and help with the cakes. "
        "You must have experience of working in a team.\n\n## Requirements\n\n- Food hygiene card\n- Right to work\n"
    )
    [posting] = postings(tmp_path, text)
    assert "Food hygiene card" in posting.requirements

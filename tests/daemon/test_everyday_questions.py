"""`ask` on questions in the asker's own words, about one desk of English and German files."""

from pathlib import Path

import pytest
from pdf_maker import make_pdf

STEPS = [
    "Switch the printer off.",
    "Open the rear cover.",
    "Release the two green levers.",
    "Pull the jammed paper out slowly.",
    "Push the levers back.",
    "Close the rear cover.",
]


def minutes(*present):
    return "# Board meeting\n\n## Present\n\n" + "".join(f"- {name}\n" for name in present)


def policy(rate):
    return (
        f"# Travel policy\n\n## Mileage\n\nJourneys by private car are repaid at {rate} pence a mile.\n\n"
        "## Hotels\n\nRooms are booked by the office."
    )


FILES = {
    "home/house rules.md": "# House rules\n\nPets are not permitted. Bicycles belong in the shed. Washing may be hung "
    "in the yard.\n\nQuiet hours run from 10 pm to 7 am.",
    "home/oven.md": "# Oven manual\n\n## Warranty\n\nThe oven has a warranty of three years.\n\n## Cleaning\n\n"
    "Wipe the oven with a damp cloth.",
    "home/kettle.md": "# Kettle manual\n\nDescale the kettle with vinegar once a month.",
    "home/mowers.md": "# Mowers\n\n| Name | Weight | Cutting width |\n|---|---|---|\n| Model 5 | 14 kg | 32 cm |\n"
    "| Model 7 | 21 kg | 46 cm |\n",
    "home/printer.pdf": make_pdf(
        [
            "To clear a paper jam:\n\n" + "\n\n".join(f"{n}. {step}" for n, step in enumerate(STEPS[:3], 1)),
            "Take care, since the rollers are hot.\n\n"
            + "\n\n".join(f"{n}. {step}" for n, step in enumerate(STEPS[3:], 4)),
        ]
    ),
    "shop/stock.csv": "itemName,unitPrice,unitsInStock\nQuince jelly,4.20,31\nWalnut oil,9.80,12\nRye flour,2.15,64\n",
    "work/leave.md": "# Leave\n\nNew parents of any gender receive ten weeks of paid leave. The form is online. "
    "Our office is closed at Christmas.\n\n# Pay\n\nThere are three grades.\n\n- Apprentice\n- Fitter\n- Foreman\n",
    "work/travel policy 2021.md": policy(30),
    "work/travel policy 2024.md": policy(45),
    "club/statutes.md": "# Statutes of the rowing club\n\nThe club shall have a chair and a secretary.\n\n"
    "The membership fee is to be transferred to the club's account.",
    "club/Meeting 2012-03-06.md": minutes("Ada Example", "Bo Sample"),
    "club/Meeting 2012-06-05.md": minutes("Cy Placeholder", "Di Specimen"),
    "verein/ordnung.md": "# Gartenordnung\n\nDie Hecken dürfen höchstens 120 cm hoch sein. Die Wege sind sauber zu "
    "halten.\n\nDer Austritt aus dem Verein ist dem Vorstand schriftlich zu erklären.",
}


@pytest.fixture(scope="module")
def library(shared_desk):
    return shared_desk.fill(FILES)


def ask(desk, question):
    return desk.call("ask", query=question)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("can I bring my dog", "Pets are not permitted. [1]"),
        ("paternity leave how long", "New parents of any gender receive ten weeks of paid leave. [1]"),
        ("oven warrenty", "The oven has a warranty of three years. [1]"),
        ("wie hoch darf meine hecke werden", "Die Hecken dürfen höchstens 120 cm hoch sein. [1]"),
        ("how tall may the hedges be", "Die Hecken dürfen höchstens 120 cm hoch sein. [1]"),
        ("how heavy is model 7", "Model 7, Weight: 21 kg [1]"),
        ("walnut oil price", "Walnut oil, unitPrice: 9.80 [1]"),
    ],
)
def test_the_answer_and_nothing_beside_it(library, question, answer):
    assert ask(library, question)["answer"] == answer


@pytest.mark.parametrize(
    "question",
    [
        "how long is the warranty on the toaster",
        "how long is the warranty on the kettle",
        "how heavy is model 6",
        "who was at the 2019 board meeting",
        "who was at the October meeting",
        "how much is the membership fee",
        "who is the secretary",
    ],
)
def test_another_subject_or_the_mere_topic_is_no_answer(library, question):
    assert not ask(library, question)["found"]


def test_a_cell_is_cited_by_itself(library):
    [citation] = ask(library, "how much rye flour is in stock")["citations"]
    assert (citation["quote"], citation["cell"]) == ("64", {"row": "Rye flour", "column": "unitsInStock"})
    assert citation["locator"]["start_row"] == citation["locator"]["end_row"] == 4


@pytest.mark.parametrize(
    ("question", "items"),
    [
        ("how do I get jammed paper out of the printer", STEPS),
        ("what grades are there", ["Apprentice", "Fitter", "Foreman"]),
        ("who was at the March meeting", ["Ada Example", "Bo Sample"]),
    ],
)
def test_a_list_is_given_whole_and_from_its_start(library, question, items):
    result = ask(library, question)
    lines = [line for line in result["block"]["text"].splitlines() if line.endswith(tuple(items))]
    assert [line.split(" ", 1)[1] for line in lines] == items
    assert len({citation["source"] for citation in result["citations"]}) == 1


@pytest.mark.parametrize(
    ("question", "year", "rate", "other"),
    [
        ("how much do I get per mile", 2024, "45", "The older travel policy 2021.md says: “Journeys"),
        ("what was the old mileage rate", 2021, "30", "The newer travel policy 2024.md says: “Journeys"),
        ("what was the mileage rate in 2021", 2021, "30", None),
    ],
)
def test_the_version_in_force_answers_and_the_other_is_named(library, question, year, rate, other):
    result = ask(library, question)
    assert [Path(citation["source"]).name for citation in result["citations"]] == [f"travel policy {year}.md"]
    notices = [warning[: len(other or "")] for warning in result["warnings"] if " says: " in warning]
    assert rate in result["answer"] and notices == [other] * bool(other)


def test_a_likely_passage_is_put_forward_as_the_closest(library):
    result = ask(library, "how much is the membership fee")
    assert result["closest"] and result["nearest"][0]["excerpt"]["text"].startswith("The membership fee is")
    assert not ask(library, "how far away is Neptune")["closest"]

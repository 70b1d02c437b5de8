"""Which passages a question's names, years and months rule out, and which versions give way. No model is needed."""

from dataclasses import replace

import pytest
from dropdesk.handlers.answering.answer_types import DURATION, MONEY, NAME, NUMBER, TEMPERATURE, TIME, asked_for
from dropdesk.handlers.answering.candidates import candidates
from dropdesk.handlers.answering.subjects import Subject
from dropdesk.handlers.library.ask.versions import Versions
from dropdesk.state.db import schema
from dropdesk.state.db.database import Database
from dropdesk.state.index.keywords import KeywordIndex
from dropdesk.state.index.matching import Matcher
from dropdesk.state.index.passages import Passage


@pytest.fixture(scope="module")
def matcher(tmp_path_factory):
    database = Database(tmp_path_factory.mktemp("subjects") / "test.db")
    schema.migrate(database)
    yield lambda question: Matcher(KeywordIndex(database), question, ["en", "de"])
    database.close()


def passage(content, path="a.md", title="", date=None, number=1):
    blocks, origin = [(0, len(content), "paragraph", {})], date and "stated"
    own = (number, number, 0, content, title, "line", {}, blocks)
    return Passage(*own, 1, path, title, "home", "markdown", "en", date, origin, None, None, None)


@pytest.mark.parametrize(
    ("question", "source", "fits"),
    [
        ("how heavy is model 6", passage("Model 7 weighs 21 kg."), False),
        ("how heavy is model 6", passage("Model 6 weighs less than model 7."), True),
        ("P200 的重量", passage("型号P450的重量是9公斤。"), False),
        ("P450 的重量", passage("型号P450的重量是9公斤。"), True),
        ("32 inch monitor price", passage("The 27 inch monitor costs 229 euros."), False),
        ("is 16 GB enough", passage("It needs 8 GB."), True),
        ("can I borrow 10 books", passage("Members may borrow 5 books."), True),
        ("what do I do with the 2 tbsp", passage("Add 3 tbsp of oil."), True),
        ("who was there in 2019", passage("Ada and Bo came.", date="2012-03-06"), False),
        ("holidays in 2026", passage("You get 30 days.", date="2025-01-10"), True),
        ("holidays in 2024", passage("You get 30 days.", date="2025-01-10"), False),
        ("fee in 2026", passage("It is 40 euros.", "fees 2025.md"), False),
        ("can I spend 2000 euros", passage("The limit is 500 euros.", date="2025-01-10"), True),
        ("who was at the March meeting", passage("Ada and Bo came.", date="2012-03-06"), True),
        ("who was at the meeting in June", passage("Ada and Bo came.", date="2012-03-06"), False),
        ("is the pool open in March", passage("It is always open.", title="Pool opening", date="2025-01-10"), True),
        ("which expenses may employees claim", passage("Fares.", "expenses.md", date="2025-01-10"), True),
        ("P200 charger", replace(passage("Use the ~~P450~~ charger.", title="P200"), struck=[(8, 16)]), True),
    ],
)
def test_names_and_dates_must_fit(matcher, question, source, fits):
    assert Subject(question, matcher(question)).fits(source) == fits


@pytest.mark.parametrize(
    ("question", "names", "kept"),
    [
        ("how much is the rent", ("lease 2021.md", "lease 2024.md"), [2]),
        ("how much is the rent", ("lease v2.md", "lease v10.md"), [2]),
        ("how much is the rent", ("flat/old.md", "flat/new.md"), [2]),
        ("how much was the old rent", ("lease 2021.md", "lease 2024.md"), [1]),
        ("do I need original receipts for the rent", ("lease 2021.md", "lease 2024.md"), [2]),
        ("can I pay the rent earlier", ("lease 2021.md", "lease 2024.md"), [2]),
        ("what rent does Example pay", ("lease 2021.md", "lease 2024.md"), [1, 2]),
        ("how much is the rent", ("2021-03-01.md", "2024-03-01.md"), [1, 2]),
        ("how much is the rent", ("garage 2021.md", "flat 2024.md"), [1, 2]),
    ],
)
def test_which_version_is_kept(matcher, question, names, kept):
    texts = ("Ada Example pays a monthly rent of 800 euros.", "Bo Sample pays a monthly rent of 950 euros.")
    found = [passage(text, name, number=n) for n, (text, name) in enumerate(zip(texts, names, strict=True), 1)]
    assert [each.id for each in Versions(question, matcher(question), found).passages] == kept


@pytest.mark.parametrize(
    ("question", "kind", "held", "lacking"),
    [
        ("notice period how long", DURATION, "It is three months.", "It must be in writing."),
        ("wann ist der beitrag fällig", TIME, "Er ist am 1. März fällig.", "Er beträgt 60 Euro."),
        ("how much is the fee", MONEY, "It is €40.", "It is due on 1 March."),
        ("oven temp for scones", TEMPERATURE, "Heat it to 220°C.", "It makes 12."),
        ("how many eggs", NUMBER, "Take a dozen.", "Beat the eggs."),
        ("who is the secretary", NAME, "Secretary: Ada", "There shall be a secretary."),
    ],
)
def test_the_kind_of_thing_asked_for(question, kind, held, lacking):
    assert asked_for(question) is kind and kind.held_in.search(held) and not kind.held_in.search(lacking)


@pytest.mark.parametrize(
    ("written", "read"), [("2.5 GB", "2.5 GB"), ("4.50 EUR a day", "4.50 EUR a day"), ("1.2 The rent", "The rent")]
)
def test_the_models_get_a_figure_but_not_a_clauses_number(matcher, written, read):
    assert [each.own for each in candidates(passage(written), matcher("size"))] == [read]

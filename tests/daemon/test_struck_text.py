"""What is struck out can be found, but is no answer and no decision."""

import pytest

FILLER = " ".join(f"Rule {number} says that bicycles stand in shed {number}." for number in range(40))
FILES = {
    "lease.md": "# Lease\n\nThe monthly rent is EUR ~~800~~ 950.\n\n~~Dogs are allowed in the flat. The sauna opens "
    "at seven.~~ The garden is shared.\n\nThe deposit is <del>three</del> two monthly rents.\n\n"
    "To reset the thermostat:\n\n1. Hold the red button.\n2. ~~Pull the fuse.~~\n3. Wait a minute.\n",
    "rules.md": f"~~{FILLER} The roof terrace closes at midnight. {FILLER} The~~ Laundry is free on Sundays.",
    "club.org": "* Club\nThe choir rehearses on +Mondays+ Thursdays.\n",
    "code.md": "# Rounding\n\nTo truncate both numbers, run:\n\n```js\nsum = ~~(a)+~~(b)\n```\n",
    "minutes.md": "# Meeting\n\n~~Decision: We will sell the canoe.~~\n\nDecision: The fee is ~~40~~ 55 euros a year.",
    "adr-1.md": "# ADR 1: Queue\n\nStatus: ~~proposed~~ accepted\n\n## Decision\n\nWe will use ~~Kafka~~ NATS.",
    "adr-2.md": "# ADR 2: Cache\n\nStatus: accepted\n\n## Decision\n\n~~We use Redis.~~\n\n## Consequences\n\nFew.",
    "adr-3.md": "# ~~ADR 3: Logs~~\n\nStatus: accepted\n\n## Decision\n\nWe will keep logs for ever.",
}


@pytest.fixture(scope="module")
def library(shared_desk):
    return shared_desk.fill(FILES)


@pytest.mark.parametrize(
    ("question", "said", "quote"),
    [
        ("How much is the monthly rent?", "The monthly rent is EUR 950.", "The monthly rent is EUR ~~800~~ 950."),
        (
            "How many rents is the deposit?",
            "is two monthly rents.",
            "The deposit is <del>three</del> two monthly rents.",
        ),
        ("When does the choir rehearse?", "rehearses on Thursdays.", "The choir rehearses on +Mondays+ Thursdays."),
        ("Is the garden shared?", "The garden is shared.", "The garden is shared."),
        ("When is laundry free?", "Laundry is free on Sundays.", "Laundry is free on Sundays."),
    ],
)
def test_the_answer_is_what_is_in_force_and_the_quote_is_verbatim(library, question, said, quote):
    result = library.call("ask", query=question)
    assert said in result["answer"]
    assert quote in [citation["quote"] for citation in result["citations"]]


@pytest.mark.parametrize(
    "question", ["Are dogs allowed in the flat?", "When does the sauna open?", "When does the roof terrace close?"]
)
def test_a_struck_sentence_answers_nothing(library, question):
    assert not library.call("ask", query=question)["found"]


def test_a_list_loses_its_struck_step_and_code_keeps_its_tildes(library):
    steps = library.call("ask", query="How do I reset the thermostat?")["block"]
    assert steps["text"] == "1. Hold the red button.\n3. Wait a minute."
    assert library.call("ask", query="How do I truncate both numbers?")["block"]["text"] == "sum = ~~(a)+~~(b)"


def test_a_search_finds_it_and_says_that_it_is_struck_out(library):
    excerpt = library.hits("roof terrace", mode="keyword", excerpts=True)[0]["excerpt"]
    assert any("roof terrace" in excerpt["text"][start:end] for start, end in excerpt["struck"])


def test_it_is_no_decision_in_force(library):
    assert {(each["decision_text"], each["status"]) for each in library.call("decisions")["items"]} == {
        ("The fee is 55 euros a year.", "decided"),
        ("We will use NATS.", "decided"),
        ("ADR 2: Cache", "superseded"),
        ("We will keep logs for ever.", "superseded"),
    }

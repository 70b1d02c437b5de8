"""Hits carry their decisions, and `ask` goes by the one in force."""

from pathlib import Path

import pytest
from desks import until

DATABASE = "Which database do we use for orders?"
CHOIR = "On which day does the choir rehearse?"


def record(title, status, context, decision):
    return f"# {title}\n\n## Status\n\n{status}\n\n## Context\n\n{context}\n\n## Decision\n\n{decision}\n"


FILES = {
    "shop/0001-database.md": record(
        "1. Database for orders",
        "Superseded by [2](0002-files.md)",
        "The licence for the old server costs 900 euros a year.",
        "We will use MySQL as the database for orders.",
    ),
    "shop/0002-files.md": record(
        "2. Files", "Superseded by [3](0003-move.md)", "It is slow.", "We will keep flat files."
    ),
    "shop/0003-move.md": record("3. Move", "Accepted", "Locks hurt us.", "Everything goes to PostgreSQL."),
    "shop/0004-parcels.md": record(
        "4. Carrier for parcels", "Accepted", "The carrier for parcels is Snailpost.", "We switch to Swiftline."
    ),
    "club/log.md": "# Log\n\nDecision: The choir rehearses on Mondays.\n\nThe piano was tuned in May.\n\n"
    "Decision: The choir rehearses on Thursdays.\n",
    "club/minutes.md": "# Committee minutes\n\n## Water\n\nThe water bill was high, and the fence is rotten.\n\n"
    "Decision: Each row of plots gets its own meter.\n\n## Tools\n\nWe agreed to lend the shredder only to members.\n",
    "club/protokoll.md": "# Protokoll\n\nDer Zaun ist morsch.\n\nDas Dach ist undicht.\n\n"
    "Beschluss: Das Dach wird mit Ziegeln neu gedeckt.\n\nBeschluss: Die Heizungsanlage wird im Herbst ersetzt.\n",
}


@pytest.fixture(scope="module")
def filled(shared_desk):
    return shared_desk.fill(FILES)


@pytest.fixture
def desk(filled):
    yield filled
    for item in filled.call("decisions")["items"]:
        if item["set_by_user"]:
            filled.call("decision_set", id=item["id"], status="auto")


def id_of(desk, word):
    return next(item["id"] for item in desk.call("decisions")["items"] if word in item["decision_text"])


def cited(result):
    return [
        (Path(each["source"]).name, each["decision"] and each["decision"]["status"]) for each in result["citations"]
    ]


def test_a_hit_carries_its_decision_and_what_replaced_it(desk):
    [hit] = desk.hits("licence", mode="keyword")
    [decision] = hit["decisions"]
    assert (decision["status"], decision["latest"]["id"]) == ("superseded", id_of(desk, "PostgreSQL"))
    shown = desk.cli("search", "licence", "--mode", "keyword").stdout
    assert f"decision {decision['id']}: superseded; see decision {decision['latest']['id']} in " in shown


def test_the_filter_follows_a_status_that_was_just_set(desk):
    assert desk.holding("decision:superseded") == ["0001-database.md", "0002-files.md"]
    assert desk.holding("PostgreSQL MySQL decision:active") == ["0003-move.md"]
    assert desk.call("search", query="parcels decision:deprecated")["warnings"] == ["No decision is obsolete."]
    desk.call("decision_reject", id=id_of(desk, "Swiftline"))
    assert desk.holding("parcels decision:deprecated") == ["0004-parcels.md"]
    assert desk.holding("parcels MySQL decision:obsolete decision:superseded") == [
        "0001-database.md",
        "0004-parcels.md",
    ]


def test_a_status_that_does_not_exist_is_named(desk):
    result = desk.call("search", query="orders decision:fine")
    assert not result["hits"] and "`fine` is not a decision status" in result["warnings"][0]


def test_the_end_of_the_chain_answers_though_it_shares_no_word_with_the_question(desk):
    result = desk.call("ask", query=DATABASE)
    assert result["answer"].startswith("Everything goes to PostgreSQL. [1]")
    assert cited(result) == [("0003-move.md", "decided"), ("0001-database.md", "superseded")]
    assert result["warnings"][0].startswith("[2] is from a decision in 0001-database.md that is superseded.")


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Which database did we originally use for orders?", "MySQL"),
        (f"{DATABASE} decision:superseded", "MySQL"),
        (f"{DATABASE} path:0001", "MySQL"),
        ("How much does the licence cost?", "900 euros"),
    ],
)
def test_whoever_asks_for_the_old_record_gets_it_with_a_warning(desk, question, words):
    result = desk.call("ask", query=question)
    assert words in result["answer"] and set(cited(result)) == {("0001-database.md", "superseded")}
    assert "In force is decision" in result["warnings"][0] and "PostgreSQL" in result["warnings"][0]


def test_a_record_answers_with_its_decision_before_its_context(desk):
    assert desk.call("ask", query="Which carrier do we use for parcels?")["answer"].startswith(
        "We switch to Swiftline."
    )


@pytest.mark.parametrize("status", ["proposed", "superseded", "obsolete"])
@pytest.mark.parametrize(("out", "day"), [("Mondays", "Thursdays"), ("Thursdays", "Mondays")])
def test_in_notes_a_status_holds_for_its_own_sentence(desk, status, out, day):
    desk.call("decision_set", id=id_of(desk, out), status=status)
    result = desk.call("ask", query=CHOIR)
    assert (result["answer"], result["warnings"]) == (f"Decision: The choir rehearses on {day}. [1]", [])
    result = desk.call("ask", query="When was the piano tuned?")
    assert (cited(result), result["warnings"]) == ([("log.md", None)], [])


def test_a_standing_answer_follows_a_status(desk):
    answer = desk.root / "outbox/answers/choir.md"
    with desk.daemon():
        desk.put("inbox/questions/choir.txt", CHOIR)
        until(answer.exists)
        old, new = ("Mondays", "Thursdays") if "Mondays" in answer.read_text() else ("Thursdays", "Mondays")
        desk.call("decision_supersede", id=id_of(desk, old), by=id_of(desk, new))
        until(lambda: old not in answer.read_text())
        assert new in answer.read_text()


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("What did we decide about water?", "its own meter"),
        ("What was decided about the shredder?", "lend the shredder"),
        ("What has the committee agreed regarding tools?", "lend the shredder"),
        ("Have we made a decision on the shredder yet?", "lend the shredder"),
        ("What did we decide about MySQL?", "PostgreSQL"),
        ("Was wurde zum Dach beschlossen?", "Ziegeln"),
        ("Was haben wir über das Dach entschieden?", "Ziegeln"),
        ("Welche Entscheidung wurde bezüglich der Heizung getroffen?", "Heizungsanlage"),
        ("What did we decide about the piano?", None),
        ("What did we decide about the fence?", None),
        ("What was decided about the water pistols?", None),
        ("What did we decide about water? project:shop", None),
        ("Was wurde zum Zaun beschlossen?", None),
    ],
)
def test_what_was_decided_is_answered_by_a_decision_on_that_subject(desk, question, words):
    result = desk.call("ask", query=question)
    if words:
        assert words in result["answer"] and cited(result)[0][1] == "decided"
    else:
        assert not result["found"]

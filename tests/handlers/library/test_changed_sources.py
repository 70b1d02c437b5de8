"""No answer cites what its file no longer says, even if the file changes while the answer is being made."""

import os

import pytest
from desk_stores import stores_of
from dropdesk.handlers.core.products import build_planned
from dropdesk.handlers.library.ask.answering import MAX_ATTEMPTS, answer_question
from dropdesk.handlers.library.standing.answers import plan_answers
from dropdesk.state.index.query import Filters

QUESTION = "When is the boiler serviced?"
MARCH, MAY = "The boiler is serviced every March.", "The boiler is serviced every May."
STEPS = "\n".join(f"{n}. Loosen bolt {n} of the housing with the long spanner, and put it aside." for n in range(1, 31))
RECORD = "# ADR {}\n\nStatus: {}\n\n## Decision\n\n{}\n"


@pytest.fixture(scope="module")
def desk(shared_desk):
    """Each test changes a project of its own."""
    projects = ("edited", "deleted", "renamed", "queued", "restless", "unread", "copied", "standing")
    files = {f"{project}/boiler.md": MARCH for project in projects} | {
        "copied/copy.md": MARCH,
        "steps/pump.md": f"To dismantle the pump, follow these steps:\n\n{STEPS}",
        "adr/1.md": RECORD.format("1: Database", "superseded by ADR 2", "We will use MySQL as the database."),
        "adr/2.md": RECORD.format("2: Move", "accepted", "Everything goes to PostgreSQL."),
    }
    shared_desk.put("inbox/questions/boiler.txt", f"{QUESTION} project:standing")
    return shared_desk.fill(files)


def answer_during(desk, project, *changes, question=QUESTION):
    """Each change is made while one attempt is being worded, which is the last step before the check."""
    left = list(changes)

    def complete(instructions, material):
        if left:
            left.pop(0)()
        return ""

    answer = answer_question(stores_of(desk), question, Filters([project]), complete)
    assert not left
    return answer


def mark_changed(desk, name, state="queued"):
    """As the daemon does when it finds other bytes in a file."""
    path = f"inbox/library/{name}".encode()
    desk.sql("UPDATE files SET state = ?, content_sha256 = 'other' WHERE path = ?", (state, path))


def rewrite_chunks(desk, name, old, new):
    desk.sql(
        "UPDATE chunks SET content = replace(content, ?, ?) "
        "WHERE document_id = (SELECT id FROM documents WHERE source_path LIKE ?)",
        (old, new, f"%/{name}"),
    )


def test_a_file_that_is_stored_anew_answers_with_its_new_text(desk):
    answer = answer_during(desk, "edited", lambda: desk.fill({"edited/boiler.md": MAY}))
    assert answer.text == f"{MAY} [1]" and [statement.text for statement in answer.cited] == [MAY]


def test_a_deleted_file_is_not_cited(desk):
    def delete():
        (desk.root / "inbox/library/deleted/boiler.md").unlink()
        desk.run_once()

    answer = answer_during(desk, "deleted", delete)
    assert (answer.text, answer.cited) == ("Not found in sources.", [])


def test_a_renamed_file_is_cited_by_its_new_name(desk):
    def rename():
        folder = desk.root / "inbox/library/renamed"
        (folder / "boiler.md").rename(folder / "heating.md")
        desk.run_once()

    assert answer_during(desk, "renamed", rename).cited[0].passage.path.endswith("heating.md")


def test_a_file_that_turns_out_to_have_changed_is_not_cited(desk):
    answer = answer_during(desk, "queued", lambda: mark_changed(desk, "queued/boiler.md"))
    assert (answer.text, answer.cited) == ("Not found in sources so far.", [])


def test_it_declines_if_no_quote_stands_for_long_enough(desk):
    months = ["March", "April"]

    def change():
        rewrite_chunks(desk, "restless/boiler.md", *months)
        months.reverse()

    answer = answer_during(desk, "restless", *[change] * MAX_ATTEMPTS)
    assert (answer.text, answer.cited) == ("Not found in sources.", []) and "kept changing" in answer.warnings[-1]


def test_a_block_is_verified_too(desk):
    def change():
        rewrite_chunks(desk, "pump.md", "bolt 30", "clip 30")

    answer = answer_during(desk, "steps", change, question="How do I dismantle the pump?")
    assert "clip 30" in answer.block[-1].text


def test_a_changed_file_is_searched_but_neither_cited_nor_offered_as_nearest(desk):
    mark_changed(desk, "unread/boiler.md")
    result = desk.call("ask", query=QUESTION, project="unread")
    assert (result["found"], result["nearest"]) == (False, [])
    assert any("have changed since they were read" in warning for warning in result["warnings"])
    assert desk.holding("boiler project:unread") == ["boiler.md"]


def test_a_copy_is_cited_in_place_of_a_changed_file(desk):
    def source():
        [citation] = desk.call("ask", query=QUESTION, project="copied")["citations"]
        return citation["source"].rpartition("/library/")[2]

    mark_changed(desk, first := source())
    assert {first, source()} == {"copied/boiler.md", "copied/copy.md"}


@pytest.mark.parametrize("question", ["Which database do we use?", "What did we decide about the move?"])
def test_a_decision_in_a_changed_file_is_not_cited(desk, question):
    mark_changed(desk, "adr/2.md")
    result = desk.call("ask", query=question, project="adr")
    assert "PostgreSQL" not in result["answer"] and "kept changing" not in str(result["warnings"])


def test_a_standing_answer_drops_a_changed_file_that_cannot_be_read_for_now(desk):
    page, stores = desk.root / "outbox/answers/boiler.md", stores_of(desk)
    desk.sql("UPDATE files SET state = 'processed'")  # or the answer would wait for the other tests' files
    build_planned(stores, [plan_answers])
    assert "March" in page.read_text()
    mark_changed(desk, "standing/boiler.md", "failed")
    build_planned(stores, [plan_answers])
    assert "March" not in page.read_text() and "have changed since they were read" in page.read_text()


def test_an_edit_or_a_deletion_that_no_daemon_has_seen_is_noticed(desk):
    def is_found():
        return desk.call("ask", query=QUESTION, project="unseen")["found"]

    path = desk.fill({"unseen/boiler.md": MARCH}).root / "inbox/library/unseen/boiler.md"
    os.utime(path, (0, 10**9))
    assert is_found()
    path.write_text(MARCH.replace("March", "April"))
    assert not is_found()
    path.unlink()
    assert not is_found()

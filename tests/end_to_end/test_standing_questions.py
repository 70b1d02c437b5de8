"""A file in inbox/questions has its answer in outbox/answers, which follows the library."""

from chat_server import chat_server
from desks import until
from dropdesk.config.paths import DeskPaths
from dropdesk.config.settings import Settings
from dropdesk.handlers.core.products import build_planned
from dropdesk.handlers.library.standing.answers import plan_answers
from dropdesk.state.stores import Stores

QUESTION = "When is the boiler serviced?"


def text_of(path):
    return path.read_text() if path.exists() else ""


def builds(desk):
    return sum(event["product"].startswith("outbox/answers/") for event in desk.events("product_built"))


def test_an_answer_follows_the_library_and_its_question(desk):
    answer = desk.root / "outbox/answers/boiler.md"
    with desk.daemon():
        question = desk.put("inbox/questions/boiler.txt", QUESTION)
        until(lambda: "Not found in sources." in text_of(answer))
        note = desk.put("inbox/library/my notes.md", "The boiler is serviced every <b>March</b>.")
        until(lambda: "March" in text_of(answer))
        assert r"every \<b\>March\</b\>. [1]" in text_of(answer)
        assert "(../../inbox/library/my%20notes.md): line 1" in text_of(answer)
        assert desk.holding("when serviced") == ["my notes.md"]  # a question is no evidence

        until(lambda: builds(desk) >= 2)
        written, built = answer.stat().st_mtime_ns, builds(desk)
        desk.put("inbox/library/garden.md", "The quince is pruned in winter.")
        until(lambda: builds(desk) > built)
        assert answer.stat().st_mtime_ns == written

        note.write_text("The boiler is serviced every October.")
        until(lambda: "October" in text_of(answer))
        question.write_text("When is the quince pruned?")
        until(lambda: "in winter" in text_of(answer))
        question = question.rename(question.with_name("quince.txt"))
        until(lambda: "in winter" in text_of(answer.with_name("quince.md")) and not answer.exists())
        question.unlink()
        until(lambda: not answer.with_name("quince.md").exists())


def test_one_run_answers_all_and_later_ones_only_what_is_due(desk):
    desk.put("inbox/library/house/boiler.md", "The boiler is serviced every March.")
    desk.put("inbox/questions/a.md", f"# Heating\n\n{QUESTION}")
    desk.put("inbox/questions/a.txt", QUESTION)
    desk.put("inbox/questions/work/a.md", f"# {QUESTION} project:work")
    desk.put("inbox/questions/thesis.txt", "A whole document in the wrong folder. " * 100)
    answers = desk.root / "outbox/answers"
    with chat_server("Every March the boiler is serviced. [1]") as server:
        desk.env["DROPDESK_ENDPOINT__URL"] = server.url
        desk.run_once()
        pages = {str(path.relative_to(answers)): path.read_text() for path in answers.rglob("*.md")}
        assert "no project `work`" in pages.pop("work/a.md")
        assert len(pages) == 2 and all("Every March the boiler is serviced. [1]" in page for page in pages.values())
        assert "move it to inbox/library" in desk.files()["thesis.txt"]["error"]["message"]

        stores = Stores(DeskPaths.of(desk.root, "AppData"), Settings(endpoint={"url": server.url}))
        server.reply = "The boiler is serviced in March. [1]"
        desk.sql("UPDATE documents SET title = title")
        build_planned(stores, [plan_answers])
        assert (answers / "a.md").read_text() == pages["a.md"] and len(server.requests) == 2

        # During a backlog, only a question that has waited long for its first answer gets one.
        desk.sql("UPDATE files SET state = 'processing', stored = 1 WHERE handler = 'library'")
        assert all(product.pending for product in plan_answers(stores))
        desk.sql("UPDATE questions SET answered = 0, asked_at = 0")
        build_planned(stores, [plan_answers])
        assert "1 file is not embedded yet" in (answers / "a.md").read_text()
        assert all(product.pending for product in plan_answers(stores))
        desk.sql("UPDATE files SET state = 'processed', stored = 0 WHERE handler = 'library'")
        build_planned(stores, [plan_answers])
        assert (answers / "a.md").read_text() == pages["a.md"]
        stores.close()

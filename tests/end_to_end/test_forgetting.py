"""A deleted file's text leaves every byte under AppData/."""

import random
import re
import shutil
from contextlib import closing
from email.message import EmailMessage
from pathlib import Path

from chat_server import chat_server
from desks import DeskDriver, until
from dropdesk.state.db import schema
from dropdesk.state.db.database import Database
from dropdesk.state.index import segments
from dropdesk.state.index.mentions import term_key

EXAMPLES = Path(__file__).parents[2] / "examples/jobs"
MARK = "Zqxwvk"
KEPT = "# Minutes\n\nDecision: We will keep the narwhal in the pond.\n"


def holders(desk, word=MARK):
    """Without its first letter, which the keyword index may share with the term before."""
    needles = [word[1:].encode(encoding) for encoding in ("utf-8", "utf-16-le")]
    found = []
    for file in (desk.root / "AppData").rglob("*"):
        try:
            content = file.read_bytes().lower() if file.is_file() else b""
        except FileNotFoundError:
            continue
        if any(needle in content for needle in needles):
            found.append(str(file.relative_to(desk.root / "AppData")))
    return sorted(found)


def mail_with(attachment_name):
    mail = EmailMessage()
    mail["Subject"] = f"About {MARK}"
    mail.set_content(f"The {MARK} is attached.")
    mail.add_attachment(b"%PDF-1.7\n", "application", "pdf", filename=attachment_name)
    return bytes(mail)


def marked_files():
    cv, posting = ((EXAMPLES / name).read_text("utf-8") for name in ("cv.md", "posting.md"))
    days = "".join(f"## {MARK} {day}\n\nOn day {day} the {MARK} slept.\n\n" for day in range(48))
    return {
        "library/a.md": f"---\ntitle: {MARK}\ntags: [{MARK}]\ndate: {MARK}\n---\n{days}",
        "library/b.md": f"# ADR 1: Use {MARK}\n\n## Status\n\nAccepted\n\n## Decision\n\nWe will use {MARK} daily.\n",
        "library/c.txt": f"Die {MARK}kündigungsfrist für die Wohnung beträgt drei Monate zum Ende des Jahres.",
        "library/d.eml": mail_with(f"{MARK}.pdf"),
        "library/e.json": f'[{{"role": "user", "content": "Where is the {MARK}?"}}]',
        "questions/f.txt": f"When did the {MARK} sleep?",
        "jobs/g.md": posting.replace("Fictional Energy", f"{MARK} Energy"),
        "profile/h.md": cv.replace("PostgreSQL", f"PostgreSQL at {MARK}"),
    }


def test_no_byte_of_a_deleted_files_text_stays_and_the_copies_keep_what_the_user_said(desk, tmp_path):
    paths = [desk.put(f"inbox/{name}", content) for name, content in marked_files().items()]
    desk.put("inbox/library/kept.md", KEPT)
    assert desk.run_once()["counts"]["processed"] == len(paths) + 1
    for decision in desk.call("decisions")["items"]:
        desk.call("decision_reject", id=decision["id"])
    for word in (MARK, "narwhal"):
        found = desk.hits(word, mode="keyword", remember=False)[0]
        desk.call("feedback", query=f"Where is the {word}?", id=found["id"], verdict="right")
    assert desk.holding(MARK) and desk.holding("narwhal") and desk.events("file_warning")
    desk.call("db", op="upsert", doc={"id": "mine", "type": "report", "content": {"text": "Frost is due."}})
    desk.api.close()
    state = desk.root / "AppData"
    with closing(Database(state / "dropdesk.db")) as database:
        with database.transaction():
            segments._seal(database, database.value("SELECT max(id) FROM chunks"))
        schema.copy_database(database, state / "dropdesk.before-900.db")
    desk.command("backup", tmp_path / "backups")
    restored = Path(desk.command("restore", tmp_path / "backups")["replaced_files_in"])
    assert {"dropdesk.db", "dropdesk.before-900.db", f"{restored.name}/dropdesk.db"} <= set(holders(desk))
    indexed = f"SELECT 1 FROM postings WHERE id % (1 << 52) = {term_key(MARK.lower())}"
    assert desk.sql(indexed)

    with desk.daemon():
        for path in paths:
            path.unlink()
        until(lambda: len(desk.states()) == 1 and not holders(desk), 300)
    assert holders(desk) == [] and not desk.sql(indexed)
    assert desk.sql("SELECT query FROM search_history") == [("narwhal",)]

    desk.api.close()
    for file in state.glob("dropdesk.db*"):
        file.unlink()
    shutil.copy(state / "dropdesk.before-900.db", state / "dropdesk.db")
    desk.run_once()
    assert [(each["status"], each["set_by_user"]) for each in desk.call("decisions")["items"]] == [("obsolete", True)]
    assert [each["question"] for each in desk.call("feedback_list")["items"]] == ["Where is the narwhal?"]
    assert desk.holding("narwhal") == ["kept.md"] and desk.call("db", op="fetch", id="mine")


def test_the_copy_that_an_upgrade_made_of_the_releases_database_loses_the_text_too(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "old_desks/format-006.zip", tmp_path / "desk")
    with closing(DeskDriver(tmp_path / "desk", forks=True)) as desk:
        desk.call("status")
        assert "dropdesk.before-007.db" in holders(desk, "tides follow")
        (desk.root / "archive/tides.md").rename(desk.root / "archive/.hidden")
        desk.run_once()
        assert holders(desk, "tides follow") == []
    with closing(Database(desk.root / "AppData/dropdesk.before-007.db")) as copy:
        assert "It melted." in copy.column("SELECT reason FROM decision_marks")


def test_a_damaged_copy_stays_until_a_file_is_deleted_and_a_pause_holds_nothing_back(desk):
    desk.fill({"a.md": f"The {MARK} sleeps.", "kept.md": KEPT})
    damaged = desk.put("AppData/before-restore-1/dropdesk.db", f"no database, but {MARK}" * 100)
    desk.put("AppData/.dropdesk.before-900.db.draft", MARK)
    desk.fill({"kept.md": "The narwhal has left."})
    assert damaged.exists()
    desk.call("pause")
    with desk.daemon():
        (desk.root / "inbox/library/a.md").unlink()
        until(lambda: not holders(desk))


def test_a_language_models_wording_goes_with_its_source(desk):
    desk.put("inbox/questions/boiler.txt", "When is the boiler serviced?")
    with chat_server(f"Every March the {MARK} boiler is serviced. [1]") as server:
        desk.env["DROPDESK_ENDPOINT__URL"] = server.url
        desk.fill({"a.md": f"The {MARK} boiler is serviced every March."})
        assert MARK in desk.sql("SELECT wording FROM questions")[0][0]
        (desk.root / "inbox/library/a.md").unlink()
        desk.run_once()
    assert holders(desk) == []


def test_no_row_stays_in_the_gaps_of_a_page(tmp_path):
    """`secure_delete` alone leaves about one deleted row in two thousand."""
    chance, live = random.Random(1), []
    with closing(Database(tmp_path / "dropdesk.db")) as database:
        with database.transaction():
            database.write("CREATE TABLE notes (id INTEGER PRIMARY KEY AUTOINCREMENT, text)")
            for number in range(20_000):
                if chance.random() < 0.55 or not live:
                    live.append((database.insert("notes", text=f"<{number}> " * chance.randint(3, 120)), number))
                else:
                    database.write("DELETE FROM notes WHERE id = ?", (live.pop(chance.randrange(len(live)))[0],))

        def remnants():
            return set(map(int, re.findall(rb"<(\d+)> ", database.path.read_bytes()))) - {number for _, number in live}

        assert remnants()
        database.rebuild()
        assert not remnants()


def test_a_large_database_loses_the_text_at_once_and_is_rebuilt_when_nobody_is_at_work(desk):
    def due():
        return [key for (key,) in desk.sql("SELECT key FROM meta WHERE key IN ('scrub_due', 'rebuild_due')")]

    note = desk.put("inbox/note.txt", f"The {MARK} ledger is in the cellar.")
    desk.run_once()
    desk.sabotage("large_database=600")
    with desk.daemon():
        note.unlink()
        until(lambda: due() == ["rebuild_due"] and not holders(desk))
    assert due() == ["rebuild_due"]
    desk.sabotage("large_database=0")
    with desk.daemon():
        until(lambda: not due())

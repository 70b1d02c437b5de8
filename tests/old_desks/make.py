"""Add a desk in the present format to this folder. Run it once for each release that adds a migration.

It holds all three jobs, and one of each thing that a user can say or change.
"""

import shutil
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from dropdesk.state.db.schema import migrations

TESTS = Path(__file__).parent.parent
sys.path.insert(0, str(TESTS))
from desks import DeskDriver  # noqa: E402

EXAMPLES = TESTS.parent / "examples"
RECORD = "# {}. Sleep on {place}\n\n## Status\n\nAccepted\n\n## Decision\n\nWe will sleep on {place}.\n"


def drop_files(desk):
    shutil.copytree(EXAMPLES / "library", desk.root / "inbox/library", dirs_exist_ok=True)
    for number, place in enumerate(("ice", "rocks", "sand"), 1):
        desk.put(f"inbox/library/adr/{number:04}-{place}.md", RECORD.format(number, place=place))
    desk.put("inbox/questions/notice.md", "How long is the notice period?")
    desk.put("inbox/empty.md", "")
    desk.call("watch", path=str(desk.put("archive/tides.md", "Spring tides follow the moon.").parent), project="sea")
    desk.call("watch", path=str(desk.put("../stick/knots.md", "A bowline does not slip.").parent))

    posting = (EXAMPLES / "jobs/posting.md").read_text("utf-8")
    desk.put("inbox/jobs/posting.md", posting)
    desk.put("inbox/jobs/sent.md", posting.replace("Fictional Energy", "Madeup Water").replace("PY-204", "W-7"))
    desk.put("inbox/profile/cv.md", (EXAMPLES / "jobs/cv.md").read_text("utf-8").partition("-->")[2].lstrip())

    shutil.copytree(EXAMPLES / "research/flower-strips", desk.root / "runs/strips")
    desk.put("runs/broken/config/run_config.json", "{")


def edit(desk, pattern, old, new):
    [path] = desk.root.glob(pattern)
    content = path.read_bytes()
    assert old.encode() in content
    path.write_bytes(content.replace(old.encode(), new.encode(), 1))


def mark(desk):
    def decision(word):
        [found] = [each["id"] for each in desk.call("decisions")["items"] if word in each["decision_text"]]
        return found

    desk.call("decision_reject", id=decision("on ice"), reason="It melted.")
    desk.call("decision_supersede", id=decision("on rocks"), by=decision("on sand"), reason="Too hard.")
    desk.call("decision_set", id=decision("water meter"), status="proposed", reason="No quote yet.")
    desk.call("coach", mode="on")
    desk.call("coach_dismiss", suggestion="staleness")
    golden = desk.put("../golden.jsonl", '{"id": "moon", "question": "How far is the moon?", "decline": true}\n')
    desk.call("eval", golden=str(golden), baseline=True)

    for name, text in (("report_1", "The walrus is well."), ("report_2", "The narwhal is away.")):
        desk.call("db", op="upsert", doc={"id": name, "type": "report", "content": {"text": text}})
    desk.call("db", op="delete", id="report_2")
    desk.call("write_document", content="Seals were counted.", path="reports/seals.md")

    edit(desk, "inbox/profile/applicant.toml", '# phone = "+44 113 496 0000"', 'phone = "+44 113 496 0999"')
    edit(desk, "outbox/letters/fictional-*/job.toml", '"Ms Robin Sample"', '"Mr Kim Specimen"')
    edit(desk, "outbox/letters/fictional-*/letter.md", "Yours sincerely", "I keep bees.\n\nYours sincerely")
    edit(desk, "outbox/letters/madeup-*/job.toml", 'status = "draft"', 'status = "sent"')

    desk.call("research_mark", run="strips", papers=["S002"], decision="in")
    edit(desk, "runs/strips/screening.csv", "\n,S003,", "\nout,S003,")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, closing(DeskDriver(Path(folder, "desk"))) as made:
        for step in (drop_files, mark):
            step(made)
            made.api.close()
            made.run_once()
        shutil.rmtree(made.root / "AppData/logs")
        (made.root / "AppData/token").unlink(missing_ok=True)
        shutil.make_archive(str(Path(__file__).with_name(f"format-{max(migrations()):03}")), "zip", made.root)

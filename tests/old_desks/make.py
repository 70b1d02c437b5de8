"""Add a desk in the present format to this folder. Run it once for each release that adds a migration."""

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


def fill(desk):
    shutil.copytree(EXAMPLES / "library", desk.root / "inbox/library", dirs_exist_ok=True)
    shutil.copy(EXAMPLES / "jobs/posting.md", desk.root / "inbox/jobs")
    shutil.copy(EXAMPLES / "jobs/cv.md", desk.root / "inbox/profile")
    desk.put(
        "inbox/library/adr/0001-ice.md",
        "# 1. Sleep on ice\n\n## Status\n\nAccepted\n\n## Decision\n\nWe will sleep on ice.\n",
    )
    desk.put("inbox/questions/notice.md", "How long is the notice period?")
    desk.put("inbox/empty.md", "")
    shutil.copytree(EXAMPLES / "research/flower-strips", desk.root / "runs/strips")
    desk.put("runs/broken/config/run_config.json", "{")
    desk.run_once()
    [decision] = desk.call("decisions", project="adr")["items"]
    desk.call("decision_reject", id=decision["id"], reason="It melted.")
    desk.call("db", op="upsert", doc={"id": "report_1", "type": "report", "content": {"text": "The walrus is well."}})
    desk.call("coach", mode="on")
    desk.call("research_mark", run="strips", papers=["S002"], decision="in")
    golden = desk.put("../golden.jsonl", '{"id": "moon", "question": "How far is the moon?", "decline": true}\n')
    desk.call("eval", golden=str(golden), baseline=True)
    desk.api.close()
    desk.run_once()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, closing(DeskDriver(Path(folder, "desk"))) as made:
        fill(made)
        shutil.rmtree(made.root / "AppData/logs")
        (made.root / "AppData/token").unlink(missing_ok=True)
        shutil.make_archive(str(Path(__file__).with_name(f"format-{max(migrations()):03}")), "zip", made.root)

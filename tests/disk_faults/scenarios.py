"""What users do while the disk fails. Each action has a test of whether its effect is there."""

import contextlib
import io
import json
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from desks import DeskDriver
from dropdesk.config.errors import DropdeskError
from dropdesk.state.maintenance.backup_folder import backups_in, find_fault

EXAMPLES = Path(__file__).parents[2] / "examples"
OLD_DESK = Path(__file__).parents[1] / "old_desks/format-006.zip"
RECORD = "# {}. Sleep on {place}\n\n## Status\n\nAccepted\n\n## Decision\n\nWe will sleep on {place}.\n"


class Action(NamedTuple):
    name: str
    do: Callable[[DeskDriver], object]
    """Returns once it is acknowledged, or raises `DropdeskError`."""
    holds: Callable[[DeskDriver], object]


class Scenario(NamedTuple):
    set_up: list[Callable[[DeskDriver], object]]
    """Each in a process of its own, on a sound disk."""
    actions: list[Action]
    edited: tuple[str, ...] = ()
    """The outputs that the user has changed, or will have through an action."""
    moves_files: bool = False
    """If so, each of the user's files must lie somewhere, and need not lie where it did."""


def context(desk):
    return desk.api._local.context(desk.api._open)


def init(desk):
    desk.api.init("en")


def run_once(desk):
    from dropdesk.daemon import cli

    desk.api.close()
    sys.argv = ["dropdesk", "run", "--once", "--json", "--workers", "1", "--desk", str(desk.root)]
    with contextlib.redirect_stdout(io.StringIO()) as output:
        cli._run()
    if not (reply := json.loads(output.getvalue()))["ok"]:
        raise DropdeskError(reply["error"], *reply["hints"])


def request(operation, holds, /, **fields):
    return Action(operation, lambda desk: desk.call(operation, **fields), holds)


def text(desk, pattern):
    return "".join(path.read_text("utf-8") for path in desk.root.glob(pattern))


def edit(desk, pattern, old, new):
    [path] = desk.root.glob(pattern)
    content = path.read_bytes()
    assert old.encode() in content
    path.write_bytes(content.replace(old.encode(), new.encode(), 1))


def fetched(desk, name):
    return str(desk.api.db({"op": "fetch", "id": name}).get("result", ""))


def upsert(name, words):
    doc = {"id": name, "type": "report", "content": {"text": words}}
    return request("db", lambda desk: words in fetched(desk, name), op="upsert", doc=doc)


def delete(name):
    def do(desk):
        if fetched(desk, name):
            desk.call("db", op="delete", id=name)

    return Action("delete", do, lambda desk: not fetched(desk, name))


def upload(name, words):
    def do(desk):
        from dropdesk.daemon.operations import explained
        from dropdesk.daemon.operations.filing.uploads import Upload

        with explained(context(desk), "upload"), contextlib.closing(Upload(context(desk), name)) as stream:
            stream.write(words.encode())
            stream.finish(None)

    return Action("upload", do, lambda desk: text(desk, name) == words)


def decision(desk, place):
    [found] = [each for each in desk.call("decisions")["items"] if place in each["decision_text"]]
    return found


def fill_library(desk):
    for number, place in enumerate(("ice", "rocks"), 1):
        desk.put(f"inbox/library/adr/{number:04}-{place}.md", RECORD.format(number, place=place))
    desk.put("inbox/edited.md", "The notice period is two months.")
    desk.put("inbox/deleted.md", "The narwhal will go.")
    desk.put("inbox/renamed.md", "The seal gets a new name.")
    for name in ("notice", "kept", "withdrawn"):
        desk.put(f"inbox/questions/{name}.md", "How long is the notice period?")
    upsert("report_old", "The otter was here.").do(desk)


def change_library(desk):
    desk.put("inbox/edited.md", "The notice period is three months.")
    desk.put("inbox/empty.md", "")
    desk.put("../papers/tides.md", "Spring tides follow the moon.")
    desk.put("outbox/answers/kept.md", "My own answer.")
    for name in ("inbox/deleted.md", "inbox/questions/withdrawn.md"):
        (desk.root / name).unlink()
    (desk.root / "inbox/renamed.md").rename(desk.root / "inbox/seal.md")


def library_is_current(desk):
    return (
        desk.holding("narwhal tides seal") == ["seal.md", "tides.md"]
        and "three months" in text(desk, "outbox/answers/notice.md")
        and "empty.md" in text(desk, "outbox/problems.md")
        and not text(desk, "outbox/answers/withdrawn.md")
    )


def fill_jobs(desk):
    posting = (EXAMPLES / "jobs/posting.md").read_text("utf-8")
    desk.put("inbox/jobs/posting.md", posting)
    desk.put("inbox/jobs/gone.md", posting.replace("Fictional Energy", "Madeup Water").replace("PY-204", "W-7"))
    desk.put("inbox/profile/cv.md", (EXAMPLES / "jobs/cv.md").read_text("utf-8").replace("Example", "Specimen"))


def change_jobs(desk):
    edit(desk, "outbox/letters/fictional-*/letter.md", "Yours sincerely", "I keep bees.\n\nYours sincerely")
    edit(desk, "inbox/profile/cv.md", "40,000", "90,000")
    (desk.root / "inbox/jobs/gone.md").unlink()


def fill_run(desk):
    shutil.copytree(EXAMPLES / "research/flower-strips", desk.root / "runs/strips")
    for name in ("stone-2020.pdf", "van-der-heide-2019.pdf", "oyelaran-2023.pdf"):
        (desk.root / "runs/strips/downloads" / name).unlink()


def change_run(desk):
    shutil.copy(EXAMPLES / "research/flower-strips/downloads/oyelaran-2023.pdf", desk.root / "runs/strips/downloads")
    edit(desk, "runs/strips/screening.csv", "\n,S003,", "\nout,S003,")


def marked(desk, decision):
    return [each["source_id"] for each in desk.call("research_papers", run="strips", only=decision)["items"]]


def has_backup(desk):
    return any(not find_fault(*each) for each in backups_in(desk.root.parent / "backups").items())


def start_run(desk):
    if len(desk.call("research_status")["items"]) < 3:
        desk.call("research_new", question="Do walruses sleep on ice?")


def fill_for_filing(desk):
    desk.put("inbox/library/adr/0001-ice.md", RECORD.format(1, place="ice"))
    for name in ("old/narwhal", "old/deep/orca", "seal", "walrus"):
        desk.put(f"inbox/library/{name}.md", f"The {Path(name).name} dives.")


def mark_and_remove(desk):
    desk.call("decision_set", id=decision(desk, "ice")["id"], status="obsolete")
    desk.call("file_remove", paths=["inbox/library/adr"])


def filing(operation, is_done, holds, fields):
    """A user who had no reply looks before asking again."""
    return Action(operation, lambda desk: is_done(desk) or desk.call(operation, **fields(desk)), holds)


def lies(name):
    return lambda desk: (desk.root / name).exists()


def in_trash(desk, name):
    return [each["id"] for each in desk.call("trash")["items"] if each["path"].endswith(name)]


SCENARIOS = {
    "new desk": Scenario(
        [],
        [
            Action("init", init, lambda desk: 'language = "en"' in text(desk, "dropdesk.toml")),
            upload("inbox/library/sea/walrus.md", "The walrus came first."),
            Action("run", run_once, lambda desk: desk.holding("walrus") == ["walrus.md"]),
        ],
    ),
    "library": Scenario(
        [init, fill_library, run_once, change_library],
        [
            Action(
                "decision_supersede",
                lambda desk: desk.call(
                    "decision_supersede", id=decision(desk, "ice")["id"], by=decision(desk, "rocks")["id"]
                ),
                lambda desk: decision(desk, "ice")["superseded_by"] == decision(desk, "rocks")["id"],
            ),
            upsert("report_new", "The walrus is well."),
            delete("report_old"),
            Action(
                "watch",
                lambda desk: desk.call("watch", path=str(desk.root.parent / "papers"), project="sea"),
                lambda desk: context(desk).stores.database.value("SELECT 1 FROM roots WHERE project = 'sea'"),
            ),
            request("coach", lambda desk: desk.call("coach")["global_mode_default"] == "coach", mode="on"),
            request(
                "write_document",
                lambda desk: text(desk, "outbox/reports/2031/seals.md") == "Seals were counted.",
                content="Seals were counted.",
                path="reports/2031/seals.md",
            ),
            Action("run", run_once, library_is_current),
        ],
        edited=("outbox/answers/kept.md",),
    ),
    "filing": Scenario(
        [init, fill_for_filing, run_once, mark_and_remove],
        [
            filing(
                "file_move",
                lambda desk: not lies("inbox/library/seal.md")(desk),
                lambda desk: text(desk, "inbox/library/sea/pup.md") and not lies("inbox/library/seal.md")(desk),
                lambda desk: {
                    "moves": [{"path": "inbox/library/seal.md", "to": "inbox/library/sea/pup.md"}],
                    "if_taken": "replace",
                },
            ),
            filing(
                "file_remove",
                lambda desk: not lies("inbox/library/old")(desk),
                lambda desk: in_trash(desk, "/old") and not lies("inbox/library/old")(desk),
                lambda desk: {"paths": ["inbox/library/old"]},
            ),
            request(
                "note_write",
                lambda desk: (
                    text(desk, "inbox/library/walrus.md") == "The walrus naps." and in_trash(desk, "walrus.md")
                ),
                path="inbox/library/walrus.md",
                text="The walrus naps.",
                if_taken="replace",
            ),
            filing(
                "trash_restore",
                lies("inbox/library/adr"),
                lies("inbox/library/adr/0001-ice.md"),
                lambda desk: {"ids": in_trash(desk, "/adr")},
            ),
            Action(
                "run",
                run_once,
                lambda desk: decision(desk, "ice")["status"] == "obsolete" and desk.holding("dives") == ["pup.md"],
            ),
        ],
        moves_files=True,
    ),
    "letters": Scenario(
        [init, fill_jobs, run_once, change_jobs],
        [
            request(
                "letter",
                lambda desk: (
                    "\nmax_words = 300" in text(desk, "outbox/letters/fictional-*/job.toml")
                    and text(desk, "outbox/letters/fictional-*/letter.new.md")
                ),
                job_id="Fictional Energy",
                max_words=300,
            ),
            Action(
                "run",
                run_once,
                lambda desk: (
                    "90,000" in text(desk, "outbox/letters/fictional-*/letter.new.md")
                    and not text(desk, "outbox/letters/madeup-*/*.md")
                ),
            ),
        ],
        edited=("outbox/letters/fictional-*/letter.md", "outbox/letters/fictional-*/job.toml"),
    ),
    "literature": Scenario(
        [init, fill_run, run_once, change_run],
        [
            request(
                "research_mark",
                lambda desk: marked(desk, "in") == ["S002"],
                run="strips",
                papers=["S002"],
                decision="in",
            ),
            Action("run", run_once, lambda desk: "Oyelaran" in text(desk, "runs/strips/Quote_Library.csv")),
        ],
        edited=("runs/strips/screening.csv",),
    ),
    "upgrade": Scenario(
        [lambda desk: shutil.unpack_archive(OLD_DESK, desk.root)],
        [
            request("status", lambda desk: decision(desk, "on ice")["status"] == "obsolete"),
            Action("research_new", start_run, lambda desk: len(desk.call("research_status")["items"]) == 3),
            Action("backup", lambda desk: desk.call("backup", path=str(desk.root.parent / "backups")), has_backup),
        ],
        edited=("*.toml", "outbox/letters/fictional-*/letter.md", "runs/strips/screening.csv"),
    ),
}

"""A desk that an earlier release wrote opens whole. `make.py` made each of them."""

import csv
import re
import shutil
from contextlib import closing
from pathlib import Path

import docx
import pytest
from desks import DeskDriver
from dropdesk.state.db.schema import migrations

DESKS = sorted(Path(__file__).parent.glob("format-*.zip"))
USERS_FILES = (
    *("inbox/**/*.*", "archive/*", "outbox/reports/*", "outbox/letters/*/job.toml", "outbox/letters/*/letter.md"),
    *("outbox/letters/madeup-*/*", "runs/strips/screening.csv", "runs/strips/*/*.pdf", "runs/strips/imports/*"),
)


def runs(desk):
    return [
        (run["run_id"], run["status"], run["current_phase"], run["errors"], [each["status"] for each in run["phases"]])
        for run in desk.call("research_status")["items"]
    ]


def cited(desk):
    """What people cite in drafts: each quote's id with its words and paper, and the BibTeX keys."""
    with (desk.root / "runs/strips/Quote_Library.csv").open(encoding="utf-8-sig", newline="") as table:
        quotes = {(row["Quote_ID"], row["Source_ID"], row["Quote"]) for row in csv.DictReader(table)}
    keys = re.findall(r"^@\w+\{(.+),$", (desk.root / "runs/strips/outputs/bibliography.bib").read_text("utf-8"), re.M)
    assert quotes and keys
    return {*quotes, *keys}


def users_files(desk):
    return {path: path.read_bytes() for pattern in USERS_FILES for path in desk.root.glob(pattern)}


def check_library(desk):
    assert "tenancy.txt" in desk.holding("notice period")
    assert desk.holding("tides", project="sea") == ["tides.md"]
    assert desk.holding("bowline") == ["knots.md"], "a watched folder that is offline keeps its documents"
    assert desk.hits("cutting back fruit trees", mode="semantic")[0]["metadata"]["source"].endswith("garden.md")
    assert "three months" in (desk.root / "outbox/answers/notice.md").read_text("utf-8")
    assert desk.sql("SELECT count(*) FROM eval_results") == [(1,)]
    assert desk.call("coach")["global_mode_default"] == "coach"
    assert desk.sql("SELECT suggestion_type FROM coach_suggestion_log WHERE NOT was_shown") == [("staleness",)]


def check_decisions(desk):
    """Returns their ids."""
    listed = desk.call("decisions")["items"]
    [ice], [rocks], [sand], [meter] = (
        [each for each in listed if words in each["decision_text"]] for words in ("ice", "rocks", "sand", "water meter")
    )
    assert [each["status"] for each in (ice, rocks, sand, meter)] == ["obsolete", "superseded", "decided", "proposed"]
    assert rocks["superseded_by"] == sand["id"]
    for decision, reason in ((ice, "It melted."), (rocks, "Too hard."), (meter, "No quote yet.")):
        assert reason in str(desk.call("decision_history", id=decision["id"]))
    return [each["id"] for each in (ice, rocks, sand, meter)]


def check_records(desk):
    assert [item["id"] for item in desk.call("db", op="list", filters={"type": "report"})["items"]] == ["report_1"]
    assert "The walrus is well." in str(desk.call("db", op="fetch", id="report_1"))
    assert "report_1" in str(desk.call("db", op="query", query="walrus", k=1))


def check_applications(desk):
    draft, sent = sorted(desk.call("jobs")["items"], key=lambda job: job["company"])
    assert (draft["status"], sent["status"]) == ("draft", "sent")
    assert desk.call("job", job_id=draft["id"])["posting"]["contact_person"] == "Mr Kim Specimen"
    assert "+44 113 496 0999" in str(desk.call("profile")["items"])
    folder = Path(draft["folder"])
    assert "I keep bees." in [paragraph.text for paragraph in docx.Document(folder / "letter.docx").paragraphs]
    assert all(words in (folder / "letter.new.md").read_text("utf-8") for words in ("Mr Specimen", "496 0999"))
    assert len(list(desk.root.glob("outbox/letters/*/letter.pdf"))) == 2


def check_screening(desk):
    marks = {paper["source_id"]: paper["decision"] for paper in desk.call("research_papers", run="strips")["items"]}
    assert marks == {"S001": None, "S002": "in", "S003": "out", "S004": None, "S005": None}


def check_all(desk):
    for check in (check_library, check_records, check_applications, check_screening):
        check(desk)
    assert [path.name for path in desk.root.rglob("*.new.*")] == ["letter.new.md"], "outputs passed for the user's"
    return check_decisions(desk), runs(desk), users_files(desk)


def test_there_is_a_desk_of_the_present_format():
    assert DESKS[-1].stem == f"format-{max(migrations()):03}", "run tests/old_desks/make.py"


@pytest.mark.parametrize("archive", DESKS, ids=lambda archive: archive.stem)
def test_an_old_desk_opens_whole(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path / "desk")
    with closing(DeskDriver(tmp_path / "desk", forks=True)) as desk:
        as_opened, citations = check_all(desk), cited(desk)
        assert [(name, status) for name, status, *_ in runs(desk)] == [("strips", "completed"), ("broken", "failed")]
        assert any("runs/broken" in warning and "JSON" in warning for warning in desk.call("status")["warnings"])
        desk.call("reindex", paths=[str(desk.root)])  # also the files whose readers have not changed
        assert desk.run_once()["counts"] == {"new": 0, "queued": 0, "processing": 0, "processed": 17, "failed": 1}
        assert len(desk.moves("0001-ice.md")) == 3, "it was not read again"
        assert check_all(desk) == as_opened and citations <= cited(desk)
        assert desk.call("doctor")["healthy"]

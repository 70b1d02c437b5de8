"""A desk that an earlier release wrote opens whole. `make.py` made each of them."""

import csv
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from desks import DeskDriver
from dropdesk.state.db.schema import migrations

DESKS = sorted(Path(__file__).parent.glob("format-*.zip"))


def runs(desk):
    return [
        (run["run_id"], run["status"], run["current_phase"], run["errors"], [each["status"] for each in run["phases"]])
        for run in desk.call("research_status")["items"]
    ]


def quotes_by_id(desk):
    with (desk.root / "runs/strips/Quote_Library.csv").open(encoding="utf-8-sig", newline="") as table:
        return {row["Quote_ID"]: row["Quote"] for row in csv.DictReader(table)}


def test_there_is_a_desk_of_the_present_format():
    assert DESKS[-1].stem == f"format-{max(migrations()):03}", "run tests/old_desks/make.py"


@pytest.mark.parametrize("archive", DESKS, ids=lambda archive: archive.stem)
def test_an_old_desk_opens_whole(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path / "desk")
    with closing(DeskDriver(tmp_path / "desk")) as desk:
        assert "tenancy.txt" in desk.holding("notice period")  # before any file is read again
        before = runs(desk)
        assert [(name, status) for name, status, *_ in before] == [("strips", "completed"), ("broken", "failed")]
        assert any("runs/broken" in warning and "JSON" in warning for warning in desk.call("status")["warnings"])
        quotes = quotes_by_id(desk)
        assert desk.run_once()["counts"] == {"new": 0, "queued": 0, "processing": 0, "processed": 12, "failed": 1}
        assert runs(desk) == before and quotes and quotes.items() <= quotes_by_id(desk).items()
        assert [paper["source_id"] for paper in desk.call("research_papers", run="strips", only="in")["items"]] == [
            "S002"
        ]
        assert desk.hits("cutting back fruit trees", mode="semantic")[0]["metadata"]["source"].endswith("garden.md")
        [decision] = desk.call("decisions", project="adr")["items"]
        assert decision["status"] == "obsolete" and "It melted." in str(
            desk.call("decision_history", id=decision["id"])
        )
        assert "The walrus is well." in str(desk.call("db", op="fetch", id="report_1"))
        assert (
            desk.sql("SELECT count(*) FROM eval_results") == [(1,)]
            and desk.call("coach")["global_mode_default"] == "coach"
        )
        assert len(desk.call("jobs")["items"]) == len(list(desk.root.glob("outbox/letters/*/letter.pdf"))) == 1
        assert list(desk.root.rglob("*.new.*")) == [], "its outputs were taken for the user's"
        assert desk.call("doctor")["healthy"]

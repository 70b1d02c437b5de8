"""The rules for all phases."""

import shutil

import pytest
from dropdesk.handlers.research.pipeline.building import advance
from dropdesk.handlers.research.runs.run import Run
from scholarly import Study, ranking, works

RECORD = {"title": "Wild bees of hedgerows", "doi": "10.5555/a"}


def snapshot(study):
    return {path: path.stat().st_mtime_ns for path in study.path.rglob("*") if path.is_file()}


def finished(study):
    study.put("imports/a.ris", "".join(paper.ris() for paper in works(3)))
    study.configure()
    assert study.advance()["errors"] == []


def test_only_what_is_due_is_built(study):
    finished(study)
    before = snapshot(study)
    study.advance()
    assert snapshot(study) == before
    (study.path / "outputs/ranking.ris").unlink()
    study.advance()
    changed = {
        path.name for path, at in snapshot(study).items() if at != before[path] and ".dropdesk" not in path.parts
    }
    assert changed == {"ranking.ris", "phase_3.log", "research_state.json"}


def test_another_programs_output_is_used_as_it_is_and_a_bad_record_set_aside(study):
    marked_up = {"title": "<b>Bees</b> of farms", "pdf_url": "javascript:alert(1)"}
    study.put("metadata/candidates.json", {"candidates": [RECORD, {"title": "Moths", "year": "soon"}, marked_up]})
    given = study.text("metadata/candidates.json")
    study.configure()
    state = study.advance()
    assert state["errors"] == [] and "`candidates[1].year`" in state["warnings"][0]
    assert {(paper["title"], paper["pdf_url"]) for paper in study.ranked()} == {
        (RECORD["title"], None),
        ("Bees of farms", None),
    }
    assert study.text("metadata/candidates.json") == given and "<b>Bees</b>" in study.text("logs/phase_2.log")
    assert sorted(path.name for path in study.path.glob("metadata/*")) == ["candidates.json", "ranked_candidates.json"]


@pytest.mark.parametrize(
    ("name", "content", "phase", "words"),
    [
        ("config/run_config.json", {"question": "Why?"}, 0, "`research_question`: is needed"),
        ("config/run_config.json", '{"research_question": "Why?",}', 0, "not valid JSON"),
        ("config/run_config.json", [], 0, "must be a JSON object"),
        (
            "metadata/databases.json",
            {"databases": [{"name": "X", "relevance": "great"}]},
            0,
            "`databases[0].relevance`",
        ),
        ("metadata/candidates.json", {"candidates": "none"}, 2, "`candidates`"),
        ("metadata/candidates.json", {"candidates": [{"name": "Bees"}]}, 2, "`candidates[0].title`"),
        ("screening.csv", "what,else\n", 3, "no column `decision`"),
    ],
)
def test_an_invalid_file_fails_the_run_until_it_is_mended(study, name, content, phase, words):
    finished(study)
    good = (study.path / name).read_bytes()
    study.put(name, content)
    state = study.advance()
    assert (state["status"], state["current_phase"]) == ("failed", phase)
    assert name in state["errors"][0] and words in state["errors"][0]
    study.put(name, good)
    assert study.advance()["errors"] == []


def test_a_run_that_cannot_write_its_log_fails_and_is_not_due_for_ever(study):
    study.put("logs", "a file where the folder should be")
    study.configure()
    advance(Run(study.stores, study.name))
    builds = study.stores.builds
    assert "logs" in builds.failures()["runs/bees"] and not builds.runs_to_retry()
    (study.path / "logs").unlink()
    assert study.advance()["errors"] == [] and not builds.failures()


def test_phases_can_be_left_to_others(study):
    study.configure(dropdesk={"phases": [4]})
    assert (study.advance()["status"], study.advance()["current_phase"]) == ("running", 0)
    study.put("metadata/ranked_candidates.json", ranking(RECORD))
    assert study.advance()["current_phase"] == 5 and study.downloads()["10.5555/a"]["source_id"] == "S001"
    assert len(list(study.path.glob("config/*_Config.md"))) == len(list(study.path.glob("metadata/*"))) == 1


def test_a_run_that_is_sent_to_another_desk_goes_on_with_its_ids(study, tmp_path, embedder):
    finished(study)
    ids = {paper["doi"]: paper["source_id"] for paper in study.ranked()}
    other = Study(tmp_path / "other", embedder)
    other.name = "renamed"
    shutil.copytree(study.path, other.path)
    other.put("imports/a.ris", "".join(paper.ris() for paper in works(3, 2)))
    assert other.advance()["run_id"] == "renamed" and not list(other.path.rglob("*.new.*"))
    del ids["10.5555/bees.1"]
    assert {paper["doi"]: paper["source_id"] for paper in other.ranked()} == ids | {"10.5555/bees.4": "S004"}


def test_ids_in_another_programs_ranking_are_neither_shared_nor_given_to_another_paper(study):
    def ids_of(**given):
        papers = ({"title": name, "doi": f"10.5555/{name}", "source_id": each} for name, each in given.items())
        study.put("metadata/ranked_candidates.json", ranking(*papers))
        return [paper.source_id for paper in Run(study.stores, study.name).ranked()]

    assert ids_of(bees="", moths="S001", wasps="S001", ants="C7") == ["S002", "S001", "S003", "C7"]
    assert ids_of(wasps="S001", flies="S002", gnats="<b>") == ["S003", "S004", "S005"]


def test_lost_ids_are_taken_from_the_former_ranking(study):
    finished(study)
    before = {paper["doi"]: paper["source_id"] for paper in study.ranked()}
    (study.path / ".dropdesk/source_ids.json").unlink()
    study.put("imports/a.ris", "".join(paper.ris() for paper in works(3) if before[paper.doi] != "S001"))
    study.advance()
    assert {paper["source_id"] for paper in study.ranked()} == {"S002", "S003"}

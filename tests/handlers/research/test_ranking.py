import csv
import io
import shutil

import numpy as np
import pytest
from dropdesk.config.settings import Settings
from dropdesk.handlers.core.source import ReadOptions, Source
from dropdesk.handlers.research.exports.reader import read_export
from dropdesk.handlers.research.ranking.learner import RIDGE, VECTOR_WEIGHT, learnt_scores
from dropdesk.handlers.research.ranking.term_matrix import TermMatrix
from dropdesk.handlers.research.runs.folder import RunFolder
from dropdesk.handlers.research.screening.marks import mark
from dropdesk.state.index.vector_cache import prune_vectors
from scholarly import Work, works

ON_IT = {"title": "Hedgerows raise the numbers of wild bees on farmland", "abstract": "We counted bees on ten farms."}


def rank(study, *papers, **config):
    numbered = [ON_IT | {"doi": f"10.5555/{number}"} | paper for number, paper in enumerate(papers)]
    study.put("metadata/candidates.json", {"candidates": numbered})
    study.configure(3, **config)
    assert study.advance()["errors"] == []
    return sorted(study.ranked(), key=lambda paper: int(paper["doi"][8:]))


def test_a_famous_paper_off_the_subject_ranks_below_a_modest_one_on_it(study):
    famous = {"citations": 90_000, "year": 2999, "pdf_url": "https://papers.example/1.pdf"}
    famous |= {"abstract": "A meta-analysis of randomized trials."}
    near, far, modest = rank(
        study,
        famous | {"title": "Honey bees and pesticides"},
        famous | {"title": "Aspirin"},
        {"citations": 0, "year": 1995},
    )
    assert (modest["rank"], near["rank"], far["rank"]) == (1, 2, 3) and far["total_score"] > modest["total_score"]
    assert (far["excluded"], far["selected"], modest["selected"]) == ("off the subject", False, True)
    assert far["total_score"] == pytest.approx(sum(far["scores"].values()))


def test_an_unknown_value_is_not_a_bad_one(study):
    criteria = {"quality_criteria": {"min_citation_count": 5, "peer_reviewed_only": True}}
    period = {"search_parameters": {"time_period": {"start_year": 2000}}}
    papers = (
        {"citations": None, "year": "unknown"},
        {"citations": 0, "year": 2010},
        {"year": 1980},
        {"kind": "preprint"},
    )
    unknown, *others = rank(study, *papers, {"title": f"RETRACTED: {ON_IT['title']}"}, **criteria, **period)
    assert unknown["scores"]["citation_impact"] == unknown["scores"]["recency"] == 0.5
    assert (unknown["rank"], unknown["excluded"]) == (1, None)
    assert [paper["excluded"] for paper in others] == [
        "too few citations",
        "outside the years",
        "a preprint",
        "retracted",
    ]


def test_from_a_bare_question_studies_go_before_essays_and_no_study_of_another_subject_is_selected(study):
    essay = "This essay discusses how hedgerows may affect wild bees on farmland, and reviews the debate on {}."
    field = "On 24 farms with {} we caught 1,310 wild bees. Hedgerows had 2.3 times as many as edges (CI 1.6 to 3.1)."
    trial = "In a randomized trial, 412 {} took 75 mg of aspirin. Strokes fell by 18% (CI 9 to 27, p = 0.002)."
    crops = ["wheat", "barley", "oats", "maize", "clover", "beans", "apples", "vines"]
    people = ["smokers", "veterans", "nurses", "miners", "pensioners", "drivers", "sailors", "teachers"]
    ranked = rank(
        study,
        *({"title": f"Wild bees beside fields of {crop}", "abstract": field.format(crop)} for crop in crops),
        *({"title": f"Hedgerows, wild bees and {crop}", "abstract": essay.format(crop)} for crop in crops),
        *({"title": f"Aspirin for {group}", "abstract": trial.format(group)} for group in people),
        search_parameters={},
    )
    assert [(paper["rank"] - 1) // 8 for paper in ranked] == [0] * 8 + [1] * 8 + [2] * 8
    assert [paper["selected"] for paper in ranked] == [True] * 16 + [False] * 8


def test_the_learner_solves_the_balanced_least_squares_problem():
    chance = np.random.default_rng(1)
    words = ["bee", "hedge", "farm", "gene", "cost", "moth", "pollen", "nest"]
    matrix = TermMatrix([" ".join(chance.choice(words, 6)) for _ in range(40)], lambda: None)
    vectors, labels = chance.normal(0, 0.3, (40, 8)).astype(np.float32), np.array([1, -1, -1, -1, 0] * 8)
    kernel = np.array([matrix.similarity(row) for row in np.eye(40)]) + VECTOR_WEIGHT * vectors @ vectors.T
    marked = np.flatnonzero(labels)
    ridges = np.diag(RIDGE / np.where(labels[marked] > 0, 2, 2 / 3))
    weights = np.linalg.solve(kernel[np.ix_(marked, marked)] + 1 + ridges, labels[marked])
    assert learnt_scores(matrix, vectors, labels) == pytest.approx(weights @ kernel[marked], abs=0.01)


def test_marks_teach_among_papers_that_share_no_word(study):
    rank(study, {"title": "Hedgerows", "abstract": None}, {"title": "Bumblebees", "abstract": None})
    study.put("screening.csv", "DOI,included\n10.5555/1,1\n")
    assert study.advance()["errors"] == [] and study.ranked()[0]["title"] == "Bumblebees"


def two_schools():
    genes = "We sequenced the genomes of wild bees from hedgerows, and found gene flow and alleles at site {}."
    money = "Subsidies pay farmers for hedgerows with wild bees, and we estimate the costs and profits at site {}."
    return [Work(n, f"Wild bees of farm {n}", (genes, money)[n % 2].format(n)) for n in range(24)]


@pytest.mark.parametrize("wanted", [0, 1])
def test_marks_saved_by_a_german_excel_sharpen_the_rest(study, wanted):
    papers = two_schools()
    study.put("imports/a.ris", "".join(paper.ris() for paper in papers))
    study.configure(3)
    study.advance()
    ids = {paper["doi"]: paper["source_id"] for paper in study.ranked()}
    header, *rows = csv.reader(io.StringIO(study.text("screening.csv")))
    marks = {papers[wanted].doi: " Ja", papers[1 - wanted].doi: "OUT", papers[5].doi: "perhaps"}
    saved = io.StringIO()
    csv.writer(saved, delimiter=";").writerows([header, *([marks.get(row[7], ""), *row[1:]] for row in rows)])
    study.put("screening.csv", sheet := saved.getvalue().encode("cp1252"))
    assert "`perhaps` is neither" in str(study.advance()["warnings"])
    ranked = study.ranked()
    assert (ranked[0]["doi"], ranked[-1]["doi"]) == (papers[wanted].doi, papers[1 - wanted].doi)
    assert {paper["doi"] for paper in ranked[:12]} == {paper.doi for paper in papers[wanted::2]}
    assert {paper["doi"]: paper["source_id"] for paper in ranked} == ids
    assert [path.read_bytes() for path in study.path.glob("screening*")] == [sheet]

    study.put("imports/b.ris", works(1, 30)[0].ris())
    mark(
        RunFolder(study.stores, study.name),
        {ids[papers[wanted].doi]: {"decision": None}, ids[papers[9].doi]: {"decision": "in"}},
    )
    study.advance()
    rows = list(csv.DictReader(io.StringIO(study.text("screening.new.csv"))))
    assert {row["doi"]: row["decision"] for row in rows if row["decision"]} == {
        papers[9].doi: "in",
        papers[1 - wanted].doi: "out",
    }
    assert len(rows) == 25 and "perhaps;" in study.text("screening.csv")


def test_the_ranking_can_be_read_back_and_runs_no_formula(study):
    first = {"authors": ["Müller, Ada"], "year": 2020, "pages": "11-19"}
    rank(study, {"title": '=HYPERLINK("x") bees;+1', "abstract": None}, first)
    for name in ("outputs/ranking.ris", "outputs/ranking.csv"):
        best, _ = read_export(Source(study.path / name, ReadOptions.of(Settings()))).papers
        assert (best.title, best.authors, best.year, best.doi) == (ON_IT["title"], ["Müller, Ada"], 2020, "10.5555/1")
    for name in ("screening.csv", "outputs/ranking.csv"):
        assert list(csv.DictReader(io.StringIO(study.text(name))))[1]["title"] == "'=HYPERLINK(\"x\") bees;'+1"


def test_marks_outlive_their_sheet(study):
    rank(study, {}, {"title": "Bees of hedges"})
    study.put("screening.csv", "DOI,included\n10.5555/0,0\n")
    for _ in range(2):
        study.advance()
        assert [paper["decision"] for paper in study.ranked()] == [None, "out"]
        (study.path / "screening.csv").unlink()
    study.advance()
    assert "out,S001" in study.text("screening.csv") and not (study.path / "screening.new.csv").exists()


def test_abstracts_are_embedded_once_and_their_vectors_go_with_the_run(study, embedder, monkeypatch):
    study.put(".dropdesk/vectors.npz", "from an earlier release")
    rank(study, {}, {"title": "Bees of hedges"})
    assert not list(study.path.rglob("*.npz")) and prune_vectors(study.stores.database, study.stores.paths.root) == 0
    monkeypatch.setattr(embedder, "embed_passages", None)
    study.put("screening.csv", "DOI,included\n10.5555/0,0\n")
    assert study.advance()["errors"] == [] and study.ranked()[1]["decision"] == "out"
    shutil.rmtree(study.path)
    assert prune_vectors(study.stores.database, study.stores.paths.root) == 2

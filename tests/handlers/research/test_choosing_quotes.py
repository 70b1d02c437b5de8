"""Which of a paper's sentences become quotes, as what, and that those which were given stay."""

import json

import pytest
from dropdesk.config.settings import Settings
from dropdesk.handlers.research.quotes import sentences
from dropdesk.handlers.research.quotes.scoring import ScoredSentence
from dropdesk.handlers.research.quotes.selection import choose
from dropdesk.handlers.research.quotes.sentences import Sentence
from pdf_maker import make_pdf

QUESTION = "How do hedges affect the erosion of soil on farmland?"
TITLE = "Hedges and the erosion of soil on sloping farmland"
METHOD = "We compared 64 paired fields with and without hedges in a six-year trial."
RESULT = (
    "Across all of the slopes and in wet years as in dry ones, fields with hedges lost 41% less soil than open fields"
)
TRIMMED = "hedges older than ten years held back 2.5 times more sediment than young hedges did."
LIMITATION = "all sites lay in a single valley, so the estimates may not hold for other climates."
PAGES = [
    f"# {TITLE}\n\nAda Quill\n\n# Abstract\n\nErosion of soil is a threat to farmland. {METHOD} {RESULT}, and the"
    " farmers who owned them spent a good deal less on the clearing of their ditches.\n\n# 1 Introduction\n\n"
    "Hedges reduce the erosion of soil on farmland by up to 60% (Fenwick, 2009). The aim of this study was to learn"
    " how hedges affect the erosion of soil on farmland.\n\n# 2 Methods\n\n"
    "Each sample was dried for two days and passed through a sieve.",
    f"# 3 Results\n\nNotably, {TRIMMED} These results are of use for the control of soil erosion on farmland.\n\n"
    f"# 4 Discussion\n\nOur study has two limitations that must be noted. First, {LIMITATION}\n\n# 5 Conclusion\n\n"
    "Fields with hedges lost 41% less soil than open fields on all slopes.",
]
FINDING = "We found that hedges reduced the loss of soil on steep fields."
OTHER = "Terraces improved the yield of barley in every dry summer."
THIRD = "Cover crops lowered the cost of weeding on most of the farms."


@pytest.fixture
def run(study):
    study.configure(6, QUESTION)
    study.put("downloads/quill.pdf", make_pdf(PAGES))
    return study


def quotes(run):
    return {one["quote_id"]: (one["statement"], one["quote_text"]) for one in run.json("outputs/quotes.json")["quotes"]}


def test_a_paper_gives_its_figures_its_method_and_its_limitation_and_no_model_is_asked_twice(run, monkeypatch):
    abstract = f"{'Soil is lost faster than it forms. ' * 20}Hedges saved a third of it."
    run.put("imports/one.ris", f"TY  - JOUR\nAU  - Quill, Ada\nTI  - {TITLE}\nAB  - {abstract}\nER  - \n")
    run.advance()
    expected = [("finding", RESULT), ("finding", TRIMMED), ("method", METHOD), ("limitation", LIMITATION)]
    expected.append(("claim", "Erosion of soil is a threat to farmland."))
    assert list(quotes(run).values()) == expected
    annotated = run.text("outputs/Annotated_Bibliography.md")
    parts = ("saved a third of it.", "**Findings**", "part of a longer sentence", "**Method**", "**Limitations**")
    assert sorted(parts, key=annotated.index) == list(parts)

    (run.path / "outputs/quotes.json").unlink()
    monkeypatch.setattr(run.stores.verifier, "get", None)
    monkeypatch.setattr(run.stores.reranker, "get", None)
    assert run.advance()["status"] == "completed" and list(quotes(run).values()) == expected


@pytest.mark.parametrize("verifier", ["", "./no-such-model"])
def test_without_the_larger_models_there_are_still_quotes(run, verifier):
    run.stores.settings = Settings(research={"offline": True}, model={"reranker": "", "verifier": verifier})
    warnings = [warning for warning in run.advance()["warnings"] if "chosen without" in warning]
    assert len(warnings) == bool(verifier)
    assert {("finding", TRIMMED), ("limitation", LIMITATION)} <= set(quotes(run).values())


def test_a_quote_that_other_rules_gave_keeps_its_id_and_words_as_long_as_its_pdf_has_them(run, monkeypatch):
    run.stores.settings = Settings(research={"offline": True}, model={"reranker": "", "verifier": ""})
    with monkeypatch.context() as former:
        former.setattr(sentences, "quotable_span", lambda text: (0, len(text)) if "Notably" in text else None)
        run.advance()
    whole = ("finding", f"Notably, {TRIMMED}")
    assert quotes(run) == {"Q001": whole}
    for path in (*run.path.glob(".dropdesk/sentences/*"), run.path / ".dropdesk/quotes_written.json"):
        path.unlink()
    run.put("screening.csv", "source_id,decision\nS001,in\n")
    run.advance()
    upgraded = quotes(run)
    assert upgraded["Q001"] == whole and ("limitation", LIMITATION) in upgraded.values()
    assert ("finding", TRIMMED) not in upgraded.values()

    for decision, expected in (("out", {}), ("in", upgraded)):
        run.put("screening.csv", f"source_id,decision\nS001,{decision}\n")
        run.advance()
        assert quotes(run) == expected

    run.put("downloads/quill.pdf", make_pdf([page.replace("2.5", "3.5") for page in PAGES]))
    assert "no longer has Q001 on PDF page 2" in json.dumps(run.advance()["warnings"])
    assert "Q001" not in quotes(run) and ("finding", TRIMMED.replace("2.5", "3.5")) in quotes(run).values()


def scored(entry, at=0):
    kind, text = entry if isinstance(entry, tuple) else ("finding", entry)
    sentence = Sentence(text=text, start=0, end=1, page=1, heading="", part="results", other_work=False, scanned=False)
    return ScoredSentence(sentence, kind, 0.5, [], answers=-10 * at)


def chosen(papers, wanted=None, given=()):
    pools = [[scored(entry, at) for at, entry in enumerate(paper)] for paper in papers]
    kept = [[one for one in pool if one.sentence.text in given] for pool in pools]
    return [[one.sentence.text for one in paper] for paper in choose(pools, wanted, kept)]


def test_near_repeats_are_left_out_within_a_paper_and_between_papers():
    again = "Hedges reduce soil loss on steep fields."
    assert chosen([[FINDING, again, OTHER], [again, THIRD]]) == [[FINDING, OTHER], [THIRD]]
    figures = ["Yields rose by 12.5% and costs fell by 3.1%.", "The gains were 12.5% and 3.1% over the control."]
    assert chosen([figures]) == [figures[:1]]


def test_two_papers_may_have_the_same_weakness_and_each_its_own_figure():
    small = ("limitation", "The sample was small.")
    papers = [[f"Hedges reduced the loss of soil by {share}%.", small] for share in (20, 35)]
    assert chosen(papers) == [[figure, small[1]] for figure, _ in papers]


def test_papers_take_turns_and_a_late_one_pushes_no_quote_out():
    late = "Ditches carried less silt after the second winter."
    assert chosen([[FINDING, OTHER], [THIRD]], wanted=2) == [[FINDING], [THIRD]]
    assert chosen([[late, OTHER], [FINDING], [THIRD]], 2, given=(FINDING, THIRD)) == [[late], [FINDING], [THIRD]]


def test_a_figure_and_a_limitation_go_before_further_findings():
    paper = [FINDING, OTHER, THIRD, "Silt fell by 30%.", ("limitation", LIMITATION)]
    assert chosen([paper], wanted=3) == [[FINDING, "Silt fell by 30%.", LIMITATION]]


def test_a_paper_whose_share_was_given_still_gets_what_it_lacks():
    given = "Ash grew. Elm died. Oak fell. Yew bent. Fir rose. Box won. Bay hid. Fig lost".split(". ")  # noqa: SIM905
    paper = [FINDING, *given, OTHER, "Silt fell by 30%.", ("limitation", LIMITATION)]
    assert chosen([paper], given=given) == [[FINDING, *given, "Silt fell by 30%.", LIMITATION]]

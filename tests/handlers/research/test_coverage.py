"""The drafted search, key papers, snowballing and searching again."""

from types import SimpleNamespace

import pytest
from desks import until
from dropdesk.config.errors import DropdeskError
from dropdesk.daemon.operations import research, research_coverage, research_papers, research_screening
from dropdesk.handlers.research.common.run_config import RunConfig
from dropdesk.handlers.research.search import updates
from dropdesk.handlers.research.setup.concepts import concept_groups
from dropdesk.state.db.database import now
from pdf_maker import make_pdf
from scholarly import Reply, Work, works
from searching_services import Linked

RETRIEVAL = "How well does neural retrieval find relevant documents compared with BM25?"
BUMBLEBEES = "Bumblebees forage along hedgerows on farmland, and their colonies grow where the hedgerows flower."
BEES = {"concept_groups": [["wild bees"], ["hedgerows"]]}


class User:
    def __init__(self, study):
        self._study, self._context = study, SimpleNamespace(stores=study.stores, wake=lambda: None)

    def _do(self, operation, request):
        result = operation(self._context, request)
        self.state = self._study.advance()
        return result

    def coverage(self):
        return research_coverage.research_coverage(self._context, research.RunRequest())

    def papers(self, only=None):
        return research_papers.research_papers(self._context, research_papers.PapersRequest(only=only)).items

    def mark(self, decision, *papers):
        self._do(research_screening.research_mark, research_screening.MarkRequest(papers=papers, decision=decision))

    def snowball(self, **fields):
        return self._do(research_coverage.research_snowball, research_coverage.SnowballRequest(**fields)).source_ids

    def widen(self, concept, term):
        self._do(research_coverage.research_widen, research_coverage.WidenRequest(concept=concept, term=term))

    def search_again(self):
        last = now()
        until(lambda: now() > last)  # a search is known by its second, which only a local service can answer twice in
        self._do(research.research_resume, research.ResumeRequest(search_again=True))


def start(study, last_phase=3, databases=("OpenAlex",), **config):
    config = {"search_parameters": BEES, "search_strategy": {"adaptive_expansion": False}} | config
    study.configure(last_phase, databases=list(databases), **config)
    assert study.advance()["errors"] == []
    return User(study)


def numbers(papers):
    return sorted(int(paper.doi.rpartition(".")[2]) for paper in papers)


@pytest.mark.parametrize(
    ("question", "concepts"),
    [
        (RETRIEVAL, "neural retrieval; BM25"),
        ("How does neural retrieval compare with BM25 at finding relevant documents?", "neural retrieval; BM25"),
        ("How do triptans compare with one another in the acute treatment of migraine?", "triptans; migraine"),
        ("Does fertiliser runoff harm coral reefs?", "fertiliser runoff; coral reefs"),
        ("Which interventions boost vaccine uptake among nurses?", "vaccine uptake; nurses"),
        ("Is exercise better than SSRIs for treating depression?", "exercise; SSRIs; depression"),
        ("Can drones map forest fires faster than satellites?", "drones; forest fires; satellites"),
        ("How do teachers cope with burnout in nursing education?", "teachers; burnout; nursing education"),
        ("Does exposure to air pollution matter in developing countries?", "air pollution; developing countries"),
    ],
)
def test_a_draft_requires_the_subjects_of_a_question_and_none_of_its_verbs(question, concepts):
    groups, _ = concept_groups(RunConfig(research_question=question), lambda *_: 0)
    assert "; ".join(group[0] for group in groups) == concepts


@pytest.mark.parametrize(
    ("question", "terms"),
    [
        ("What helps with urge incontinence?", ["urge incontinence", "incontinence"]),
        ("What helps wild bees?", ["wild bees"]),
        ("What is long-term care?", ["long-term care"]),
        ("Wie wirkt künstliche Intelligenz?", ["künstliche intelligenz"]),
    ],
)
def test_a_rare_word_of_a_phrase_is_searched_by_itself_too(question, terms):
    assert concept_groups(RunConfig(research_question=question), lambda *_: 0)[0] == [terms]


def test_a_concept_that_a_few_of_the_users_papers_lack_gains_the_names_in_their_titles(study):
    text = "In this trial, {} eased the overactive bladder of adults."
    drugs = ["an anticholinergic"] * 3 + ["tolterodine"]
    papers = (Work(n, f"Overactive bladder and {drug}, trial {n}", text.format(drug)) for n, drug in enumerate(drugs))
    study.put("imports/a.ris", "".join(paper.ris() for paper in papers))
    user = start(study, 1, question="Do anticholinergic drugs help with overactive bladder?", search_parameters={})
    assert "tolterodine" in user.coverage().concepts[0] and user.coverage().draft.matched == 4


def test_a_draft_that_misses_the_users_papers_is_mended_until_screening_begins(study):
    dense = "Dense retrieval ranks passages by learned vectors, and finds more relevant documents than BM25 does."
    own = [Work(n, f"Dense retrieval of passages, part {n}", dense) for n in (1, 2)]
    study.put("imports/a.ris", "".join(paper.ris() for paper in own))
    study.put("downloads/other.pdf", Work(3, "Tuning the harpsichord", "Strings slacken in damp rooms. " * 4).pdf())
    user = start(study, question=RETRIEVAL, search_parameters={})
    draft = user.coverage().draft
    assert (draft.papers, draft.matched_before, draft.matched) == (2, 0, 2)
    assert user.coverage().concepts == [["neural retrieval", "dense retrieval"], ["BM25"]]
    user.mark("in", own[0].doi)
    study.put("imports/b.ris", Work(4, "Semantic retrieval", dense.replace("Dense", "Semantic")).ris())
    study.advance()
    assert user.coverage().concepts == [["neural retrieval", "dense retrieval"], ["BM25"]]


def test_a_concept_that_most_of_the_users_papers_lack_is_no_longer_required(study):
    study.put("imports/a.ris", Work(1, "Wild bees of hedgerows", "We counted wild bees along hedgerows.").ris())
    user = start(study, 1, question="How do hedgerows affect wild bees in Tasmania?", search_parameters={})
    assert user.coverage().concepts == [["hedgerows"], ["wild bees"]] and user.coverage().draft.mendings[0].dropped
    assert start(study, 1, search_parameters={"concept_groups": [["Tasmania"]]}).coverage().draft is None


def test_a_comparison_whose_one_side_the_users_papers_lack_takes_either(study):
    study.put("imports/a.ris", Work(1, "Neural retrieval", "Neural retrieval finds relevant documents.").ris())
    user = start(study, 1, ["Crossref"], question=RETRIEVAL, search_parameters={})
    assert user.coverage().concepts == [["neural retrieval", "BM25"]]
    assert study.json("metadata/search_strings.json")["databases"]["Crossref"] == "neural retrieval BM25"


def test_a_missed_key_paper_names_the_concept_and_the_term_that_then_finds_it(searched, services):
    found, missed, old = Work(1, "Wild bees"), Work(2, "Colonies in hedgerows", BUMBLEBEES), Work(3, "A", year=1990)
    services.works |= {"openalex": [found, missed], "pubmed": [found, missed], "crossref": [missed, old]}
    names = [found.doi, missed.title, f"https://doi.org/{old.doi}", "10.5555/nowhere"]
    parameters = BEES | {"time_period": {"start_year": 2000}}
    user = start(searched, 6, ["OpenAlex", "PubMed"], metadata={"seminal_papers": names}, search_parameters=parameters)
    first, second, third, fourth = user.coverage().key_papers
    assert (sorted(first.found_in), first.misses) == (["OpenAlex", "PubMed"], [])
    (miss,) = second.misses
    assert (miss.concept, miss.strings) == (["wild bees"], ["the search string", "OpenAlex", "PubMed"])
    assert miss.term == "bumblebees" and "Adding “bumblebees”" in searched.text("outputs/search_report.md")
    assert "outside the run's years" in str(third.remarks) and "No record" in fourth.remarks[0]
    user.widen(miss.concept[0], miss.term)
    assert sorted(user.coverage().key_papers[1].found_in) == ["OpenAlex", "PubMed"]
    with pytest.raises(DropdeskError, match="No concept"):
        user.widen("moths", "owlets")


def test_offline_a_key_paper_is_tried_by_its_pdf_which_does_not_count_as_found(study):
    paper = Work(2, "Colonies that thrive in old hedgerows", BUMBLEBEES)
    study.put("downloads/key.pdf", paper.pdf())
    user = start(study, 2, metadata={"seminal_papers": [paper.doi]})
    (check,) = user.coverage().key_papers
    assert (check.found_in, [miss.term for miss in check.misses]) == ([], ["bumblebees"])
    strings = {"primary_string": "hedgerows NOT (colonies OR hives)"}
    study.put("metadata/search_strings.json", strings)
    study.advance()
    assert [(one.is_negated, one.term) for one in user.coverage().key_papers[0].misses] == [(True, None)]


def citing():
    """The search finds 1 and 2. 1 cites 2 and 3, and 4 cites it. 3 cites 5."""
    others = [Linked(n, f"Bumblebee colonies of field margin {n}", BUMBLEBEES) for n in (3, 4, 5)]
    papers = [*(Linked(n, f"Wild bees in the hedgerows of farm {n}") for n in (1, 2)), *others]
    papers[0].cites, papers[3].cites, papers[2].cites = [2, 3], [1], [5]
    return papers


def test_snowballing_goes_both_ways_and_is_booked_under_other_methods(searched, services):
    papers = services.works["openalex"] = citing()
    user = start(searched, 6)
    with pytest.raises(DropdeskError, match="No paper is marked in"):
        user.snowball()
    user.mark("in", papers[0].doi)
    (seed,) = user.snowball()
    assert user.state["errors"] == [] and user.snowball() == []
    links = {paper.doi: paper.found_via for paper in user.papers("snowballed")}
    assert links == {papers[2].doi: [f"cited by {seed}"], papers[3].doi: [f"cites {seed}"]}
    user.mark("in", papers[2].doi)
    assert len(user.coverage().snowballing.waiting) == 1
    user.snowball(direction="backward")
    assert numbers(user.papers("snowballed")) == [3, 4, 5] and not services.asked("semanticscholar")
    library = searched.json("outputs/quote_library.json")
    main, other = library["prisma"][0], library["prisma_other"][0]
    assert (main["count"], main["removed"][0]["count"]) == (2, 0)
    assert (other["details"], other["removed"][0]["count"]) == ({"Citation searching": 4}, 1)
    user.snowball(undo=True)
    assert numbers(user.papers()) == [1, 2]


def test_semantic_scholar_stands_in_for_openalex_and_says_when_references_are_withheld(searched, services):
    papers = services.works["semanticscholar"] = citing()
    services.withheld_references, services.script["openalex"] = {2}, []
    user = start(searched, databases=["Semantic Scholar"])
    user.mark("in", papers[0].doi, papers[1].doi)
    user.snowball()
    assert numbers(user.papers("snowballed")) == [3, 4] and user.state["errors"] == []
    withheld = next(paper.source_id for paper in user.papers() if paper.doi == papers[1].doi)
    assert f"No references were found for {withheld}," in str(user.state["warnings"])


def test_a_much_cited_paper_is_followed_to_a_stated_limit_and_a_failure_is_tried_again(searched, services):
    seed = Linked(1, "Wild bees in hedgerows")
    services.works["openalex"] = [seed, *(Linked(n, f"Note {n}", "", cites=[1]) for n in range(2, 104))]
    user = start(searched, search_parameters=BEES | {"search_intensity": "quick"})
    services.script["openalex"] = [Reply("", 500)]
    user.snowball(papers=[seed.doi], direction="forward")
    assert "not all citations were followed" in user.state["errors"][0]
    searched.let_time_pass()
    assert searched.advance()["errors"] == []
    (search,) = user.coverage().snowballing.searches
    assert search.records == 100 and "S001 had more" in search.cut_short


def test_offline_the_lists_in_pdfs_are_followed_and_no_mark_is_lost(study):
    known, other = Work(2, "Wild bees in the hedgerows of chalk farms"), Work(3, "Nesting of wild bees in hedge banks")
    entries = [
        f"1. Quillon A. {known.title}. Hedge Lett. 2021;12:1-9.",
        f"2. Quillon A. {other.title}. Hedge Lett. 2021;12:10-19. doi:{other.doi}",
        "3. Verrick T, Sor E. Flowers that feed bumblebees on farmland. Hedge Lett. 2015;6:1-9.",
    ]
    head = "# Counting wild bees along farm hedgerows\n\nTom Verrick\n\n# Abstract\n\n" + known.abstract
    study.put("downloads/seed.pdf", make_pdf([head, "# References\n\n" + "\n\n".join(entries)]))
    study.put("downloads/other.pdf", other.pdf())
    study.put("imports/a.ris", known.ris())
    user = start(study, 4)
    ids = {paper.filename: paper.source_id for paper in user.papers()}
    user.mark("in", ids["seed.pdf"])
    user.mark("out", ids["other.pdf"])
    user.snowball()
    (new,) = user.papers("snowballed")
    assert (new.title, new.year, new.authors[0]) == ("Flowers that feed bumblebees on farmland", 2015, "Verrick, T.")
    assert [paper.source_id for paper in user.papers("out")] == [ids["other.pdf"]] and len(user.papers()) == 4
    assert sum(bool(paper.found_via) for paper in user.papers()) == 3
    study.put("downloads/new.pdf", Work(9, new.title, given="Tom", family="Verrick").pdf(doi=False))
    study.advance()
    assert [(one.source_id, one.filename) for one in user.papers("snowballed")] == [(new.source_id, "new.pdf")]


def test_searching_again_keeps_what_was_found_and_shows_what_is_new(searched, services, monkeypatch):
    papers = works(4)
    services.works["openalex"] = papers[:2]
    user = start(searched, 6)
    first_day = searched.searches()["OpenAlex"]["searched_at"][:10]
    user.mark("in", papers[0].doi)
    assert user.papers("new") == [] and user.coverage().update is None
    for day, found, new in (("2099-03-01", papers[1:3], [3]), ("2099-03-01", [], [3]), ("2099-09-01", papers, [4])):
        monkeypatch.setattr(updates, "now", lambda day=day: day)
        services.works["openalex"] = found
        user.search_again()
        assert numbers(user.papers("new")) == new and numbers(user.papers("in")) == [1]
    report = searched.text("outputs/search_report.md")
    assert f"First searched on {first_day}, and again on 2099-03-01, 2099-09-01. New in the last search: 1." in report
    identified = searched.json("outputs/quote_library.json")["prisma"][0]
    assert (identified["count"], identified["removed"][0]["count"]) == (8, 4)

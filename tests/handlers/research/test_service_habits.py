"""What each service does to a query or a reply, against a stand-in that does the same."""

import json
from urllib.parse import quote_plus

import pytest
from dropdesk.handlers.research.common.run_config import RunConfig, TimePeriod
from dropdesk.handlers.research.common.word_forms import other_numbers
from dropdesk.handlers.research.papers.merging import merge
from dropdesk.handlers.research.papers.normalising import make_paper
from dropdesk.handlers.research.search.boolean import MAX_QUERY_BYTES, translate
from dropdesk.handlers.research.services import crossref
from scholarly import SEARCHED, Reply, Work, works
from searching_services import Linked

BOOLEAN = ("OpenAlex", "arXiv", "PubMed", "Europe PMC")
REVIEWED_ONLY = RunConfig(research_question="Why?", quality_criteria={"peer_reviewed_only": True})


def search(study, databases, *groups, last_phase=2, **parameters):
    parameters = {"search_parameters": {"concept_groups": list(groups)} | parameters}
    study.configure(last_phase, databases=list(databases), search_strategy={"adaptive_expansion": False}, **parameters)
    return study.advance()


def records(study):
    return {name: each["records"] for name, each in study.searches().items() if each["origin"] == "service"}


def test_openalex_gets_all_of_a_query_that_ends_like_an_operator(searched, services):
    services.works["openalex"] = works(2)
    search(searched, ["OpenAlex"], ["bees"], ["farmland"])
    assert records(searched) == {"OpenAlex": 2}
    assert [(one["authors"], one["venue"]) for one in searched.candidates()[:1]] == [
        (["Ada Quillon"], "Journal of Invented Ecology")
    ]
    strings = searched.json("metadata/search_strings.json")
    searched.put("metadata/search_strings.json", strings | {"databases": {"OpenAlex": "hedges AND farmland"}})
    searched.advance()
    assert (records(searched), searched.searches()["OpenAlex"]["query"]) == ({"OpenAlex": 2}, "hedges AND farmland")


@pytest.mark.parametrize(
    ("term", "wanted"),
    [
        ("ecolog*", ["Ecology of hedges", "Ecological corridors", "What ecologists count"]),
        ("bee*", ["A bee at rest", "Bees at work"]),
        ("wild bee*", ["A wild bee at rest", "Wild bees at work"]),
        ("child", ["One child at play"]),
        ("field margins", ["A field margin in May", "Field margins in June"]),
    ],
)
def test_every_boolean_service_finds_all_the_forms_of_a_term(searched, services, term, wanted):
    papers = [Work(number, title, "") for number, title in enumerate([*wanted, "Economies of scale"], 1)]
    services.works = dict.fromkeys(SEARCHED, papers)
    assert search(searched, BOOLEAN, [term])["errors"] == []
    assert records(searched) == dict.fromkeys(BOOLEAN, len(wanted))


def test_a_service_without_operators_gets_a_real_word(searched, services):
    services.works = {name: [Work(1, "Ecological corridors", "")] for name in SEARCHED}
    search(searched, ["Crossref", "Semantic Scholar"], ["ecolog*"])
    assert records(searched) == {"Crossref": 1, "Semantic Scholar": 1}


def test_a_truncation_that_no_dictionary_knows_is_completed_from_the_users_papers(searched, services):
    services.works["openalex"] = [Work(1, "Andrenids of hedges", ""), Work(2, "Andrenidae of hedges", "")]
    assert "`andreni*` is searched as `andreni`" in str(search(searched, ["OpenAlex"], ["andreni*"])["warnings"])
    searched.put("imports/mine.ris", Work(9, "Andrenidae of chalk", "An andrenid nests in sand.").ris())
    assert searched.advance()["warnings"] == [] and records(searched) == {"OpenAlex": 2}


def test_many_truncations_stay_within_the_length_that_a_service_takes(searched, services):
    stems = [
        "con",
        "pro",
        "pre",
        "dis",
        "inter",
        "over",
        "under",
        "trans",
        "sub",
        "super",
        "anti",
        "com",
        "per",
        "res",
        "cat",
        "car",
        "man",
        "par",
        "sta",
        "tra",
    ]
    services.works["openalex"] = [Work(1, "Control of hedges", "")]
    state = search(searched, ["OpenAlex"], [f"{stem}*" for stem in stems])
    assert state["errors"] == [] and records(searched) == {"OpenAlex": 1}
    assert MAX_QUERY_BYTES / 2 < len(quote_plus(searched.searches()["OpenAlex"]["query"])) <= MAX_QUERY_BYTES
    assert "`con*` is searched as its" in str(state["warnings"])


def test_forms_are_grouped_so_that_operators_and_years_bind_them_all():
    assert translate("moth NOT bee", "pubmed") == "(moth[tiab] OR moths[tiab]) NOT (bee[tiab] OR bees[tiab])"
    expected = "(moth:ti,ab,kw OR moths:ti,ab,kw) AND [2015-2020]/py"
    assert translate("moth", "embase", TimePeriod(start_year=2015, end_year=2020)) == expected
    assert translate("wom*n", "openalex").startswith("woman OR women")


def test_singulars_and_plurals():
    pairs = "children/child analysis/analyses therapy/therapies triptans/triptan sumatriptan/sumatriptans RCT/RCTs"
    for word, other in (pair.split("/") for pair in pairs.split()):
        assert other in other_numbers(word)
    assert not any(map(other_numbers, ["diabetes", "neural", "Bombus", "BM25", "randomized"]))


def test_looking_up_dois_costs_no_credit(searched, services):
    papers = services.works["openalex"] = works(3)
    services.credits = 0
    searched.put("imports/dois.txt", "\n".join(paper.doi for paper in papers))
    assert search(searched, ["PubMed"], ["bees"])["errors"] == []
    assert [paper["title"] for paper in searched.candidates()] == [paper.title for paper in papers]


@pytest.mark.parametrize(
    ("name", "reply", "seconds"),
    [("OpenAlex", Reply("", 503, {"Retry-After": "8"}), 8), ("arXiv", Reply("", 406), 5)],
)
def test_a_pause_is_waited_for(searched, services, name, reply, seconds):
    services.works[name.lower()], services.script[name.lower()] = works(2), [reply]
    assert search(searched, [name], ["bees"])["errors"] == [] and records(searched) == {name: 2}
    first, second, *_ = services.asked(name.lower())
    assert second["at"] - first["at"] >= seconds


@pytest.mark.parametrize(
    ("name", "replies", "helps"),
    [
        ("arXiv", [Reply("", 406)] * 3, False),
        ("OpenAlex", [Reply("", 503, {"Retry-After": "60"})], False),
        ("Semantic Scholar", [Reply({"message": "Too Many Requests."}, 429)] * 3, True),
    ],
)
def test_longer_throttling_is_tried_again_later(searched, services, name, replies, helps):
    service = name.lower().replace(" ", "")
    services.works[service], services.script[service] = works(2), list(replies)
    (error, *_) = search(searched, [name], ["bees"])["errors"]
    assert ("A free key helps" in error) == helps
    searched.let_time_pass()
    services.clock.sleep(60)
    assert searched.advance()["errors"] == [] and records(searched) == {name: 2}


@pytest.mark.parametrize("count", [0, 7, 200])
def test_semantic_scholars_total_is_not_believed(searched, services, count):
    services.works["semanticscholar"] = works(count)
    assert search(searched, ["Semantic Scholar"], ["bees"])["errors"] == []
    found = searched.searches()["Semantic Scholar"]
    assert (found["records"], found["hits"], found["cut_short"]) == (count, count, None)
    assert len(services.asked("semanticscholar")) == max(count // 100, 1)


def test_semantic_scholars_last_page_is_said_to_be_a_limit(searched, services):
    services.works["semanticscholar"] = works(1001)
    assert search(searched, ["Semantic Scholar"], ["bees"], search_intensity="exhaustive")["errors"] == []
    assert "only 1,000" in searched.searches()["Semantic Scholar"]["cut_short"]


@pytest.mark.parametrize(
    ("title", "types", "passes"),
    [
        *(("Bees", [name], False) for name in ("peer-review", "book-review", "Book Review", "erratum", "retraction")),
        *(("Bees", ["Journal Article", name], False) for name in ("Published Erratum", "Retraction of Publication")),
        *(("Bees", [name], False) for name in ("report", "dataset", "dissertation", "techreport")),
        *((title, ["journal-article"], False) for title in ("Correction: Bees", "Erratum to “Bees”", 'Review for "A"')),
        *(("Bees", [name], True) for name in ("CaseReport", "Case Reports", "brief-report", "data-paper", "review")),
        *(("Bees", ["Article", name], True) for name in ("Data Paper", "Technical Report", "Peer Reviewed Journal")),
        *((title, ["article"], True) for title in ("Correction of scoliosis", "Review of bees", "Retraction in gums")),
        ("Correction for attenuation in surveys of bees", [], True),
    ],
)
def test_what_counts_as_peer_reviewed(title, types, passes):
    for paper in (
        make_paper("import", title=title, publication_types=types),
        make_paper("import", title=title, kind=next(reversed(types), ""), publication_types=types[:-1]),
    ):
        assert (REVIEWED_ONLY.unmet_criterion(paper) is None) == passes


def test_a_notice_stays_one_when_another_source_calls_it_an_article():
    notice = {"DOI": "10.5555/a", "title": ["Bees"], "type": "journal-article"}
    updates = ([{"DOI": "10.5555/b", "type": "correction"}], [{"DOI": "10.5555/A", "type": "retraction"}], [])
    items = [notice | {"update-to": each} for each in updates]
    papers = crossref.parse_page(json.dumps({"message": {"items": items}}).encode()).papers
    assert [bool(REVIEWED_ONLY.unmet_criterion(paper)) for paper in papers] == [True, False, False]
    (merged,) = merge([papers[2], make_paper("OpenAlex", doi="10.5555/a", title="Bees", kind="erratum")])
    assert REVIEWED_ONLY.unmet_criterion(merged) == "not peer-reviewed"


def test_types_decide_in_a_whole_run(searched, services):
    kinds = ("article", "data-paper", "book-review", "peer-review")
    services.works["openalex"] = [Linked(n, f"Wild bees of hedge {n}", type=kind) for n, kind in enumerate(kinds)]
    searched.configure(3, databases=["OpenAlex"], quality_criteria={"peer_reviewed_only": True})
    searched.advance()
    assert {one["doi"][-1] for one in searched.ranked() if one["excluded"] == "not peer-reviewed"} == {"2", "3"}


@pytest.mark.parametrize(
    ("path", "replies", "is_at_once"),
    [
        ("/arxiv/pdf/2101.00001", [Reply("", 406)], True),
        ("/arxiv/pdf/2101.00001", [Reply("", 406)] * 3, False),
        ("/files/1.pdf", [Reply("", 503, {"Retry-After": "7"})], True),
        ("/files/1.pdf", [Reply("", 429, {"Retry-After": "90"})], False),
        ("/files/1.pdf", [Reply(b"%PDF-1.4 and no more", headers={"Content-Length": "9000"})], False),
    ],
)
def test_a_pdf_is_not_given_up_for_throttling_or_a_broken_transfer(searched, services, path, replies, is_at_once):
    (paper,), name = works(1), "arXiv" if "arxiv" in path else "OpenAlex"
    paper.pdf_url, services.works[name.lower()] = services.url + path, [paper]
    services.files[path], services.script[path] = Reply(paper.pdf(doi=False)), list(replies)
    search(searched, [name], ["bees"], last_phase=4)
    assert searched.json("downloads/downloads.json")["success_count"] == is_at_once
    searched.let_time_pass()
    searched.advance()
    assert searched.json("downloads/downloads.json")["success_count"] == 1


def test_an_export_that_is_cut_off_is_named_and_its_whole_records_are_kept(study):
    study.put("imports/a.ris", "".join(paper.ris() for paper in works(12))[: -len("2\nER  - \n\n")])
    study.configure(2)
    assert "imports/a.ris is cut off" in str(study.advance()["warnings"])
    assert study.searches()["imports/a.ris"]["cut_short"]
    assert [paper["doi"] for paper in study.candidates()] == [*(paper.doi for paper in works(11)), None]

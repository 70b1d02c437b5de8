"""Phases 0 and 2 against a loopback server."""

import time
from itertools import pairwise

import pytest
from dropdesk.handlers.research.pipeline.building import resume
from dropdesk.handlers.research.services.limits import RateLimiter
from scholarly import SEARCHED, Reply, Work, arxiv_feed, works

NAMES = ("OpenAlex", "Crossref", "Semantic Scholar", "arXiv", "PubMed", "Europe PMC")
ONE_QUERY = {"search_strategy": {"adaptive_expansion": False}}


def configure(study, *databases, **config):
    study.configure(2, **ONE_QUERY, **{"databases": list(databases)} | config)


def test_six_services_give_one_record_with_the_best_of_each(online, server):
    paper = Work(1, "Hedgerows and the wild bees of <i>arable</i> farmland")
    server.works = {name: [paper] for name in SEARCHED}
    configure(online)
    assert online.advance()["errors"] == []
    (merged,) = online.candidates()
    assert sorted(merged["sources"]) == sorted(NAMES)
    assert merged["title"] == "Hedgerows and the wild bees of arable farmland"
    assert (merged["doi"], merged["year"], merged["kind"]) == ("10.5555/bees.1", 2021, "article")
    assert (merged["authors"], merged["pages"], merged["citations"]) == (["Quillon, Ada"], "11-19", 15)
    assert (merged["pmid"], merged["pmcid"], merged["arxiv_id"]) == ("1", "PMC1", "2101.00001")
    assert merged["abstract"] == paper.abstract and not merged["retracted"]
    assert online.json("metadata/candidates.json")["duplicates_removed"] == 5
    assert online.searches()["Crossref"]["hits"] is None
    assert "<i>arable</i>" in online.text("logs/phase_2.log") and not server.asked("dtd")


def test_each_service_is_paged_to_the_end_or_to_the_intensity(online, server):
    server.works = {name: works(130, 1000 * n) for n, name in enumerate(SEARCHED)} | {"openalex": works(350, 9000)}
    configure(online)
    online.advance()
    searches = online.searches()
    assert {name: searches[name]["records"] for name in NAMES} == dict.fromkeys(NAMES, 130) | {"OpenAlex": 300}
    assert [name for name in NAMES if searches[name]["cut_short"]] == ["OpenAlex"]
    gaps = [after["at"] - before["at"] for before, after in pairwise(server.asked("pubmed"))]
    assert len(gaps) == 3 and min(gaps) >= 1 / 3


def test_the_years_and_the_named_databases_are_obeyed(online, server):
    configure(online, *NAMES[:5], "Scopus", search_parameters={"time_period": {"start_year": 2015, "end_year": 2020}})
    online.advance()
    asked = {name: server.asked(name)[0]["query"] for name in SEARCHED[:5]}
    assert asked["openalex"]["filter"] == "from_publication_date:2015-01-01,to_publication_date:2020-12-31"
    assert asked["crossref"]["filter"] == "from-pub-date:2015,until-pub-date:2020"
    assert asked["semanticscholar"]["year"] == "2015-2020"
    assert asked["arxiv"]["search_query"].endswith("submittedDate:[201501010000 TO 202012312359]")
    assert (asked["pubmed"]["mindate"], asked["pubmed"]["maxdate"]) == ("2015/01/01", "2020/12/31")
    assert not server.asked("europepmc")


def test_an_empty_result_is_reported_as_empty(online):
    configure(online)
    state = online.advance()
    assert online.candidates() == [] and state["errors"] == [] and "No paper was found" in str(state["warnings"])
    assert {search["status"] for search in online.searches().values()} == {"empty"}


def test_few_hits_bring_in_the_broader_variations(online, server):
    server.works["openalex"] = works(3)
    online.configure(2, databases=["OpenAlex"])
    online.advance()
    searches = online.json("metadata/candidates.json")["searches"]
    assert [search["records"] for search in searches] == [3, 0, 0, 0]
    assert len({search["query"] for search in searches}) == 4


@pytest.mark.parametrize(
    ("replies", "words", "is_retried"),
    [
        ([Reply("<html>Bad gateway</html>", 502)], "502", True),
        ([Reply("<html>Are you a robot?</html>")], "not its usual kind", True),
        ([Reply({"error": "no"})], "not its usual kind", True),
        ([Reply({"results": []}, silent_seconds=30)], "did not answer within 3 s", True),
        ([Reply("", 429, {"Retry-After": "0"})] * 3, "429", True),
        ([Reply({"meta": {"count": 7}, "results": []})], "7 hits but sent none", True),
        ([Reply("", 429, {"Retry-After": "40000"})], "allowance is spent", False),
        ([Reply({"error": "bad"}, 400)], "400", False),
    ],
)
def test_a_failed_service_is_not_empty_and_stops_no_other(online, server, replies, words, is_retried):
    server.works |= {"openalex": works(1), "europepmc": works(1, 2)}
    server.script["openalex"] = list(replies)
    online.set(timeout_seconds=3)
    configure(online, "OpenAlex", "Europe PMC")
    (error,) = online.advance()["errors"]
    assert error.startswith("Phase 2: OpenAlex") and words in error
    assert online.searches()["OpenAlex"]["status"] == "failed" and len(online.candidates()) == 1
    assert online.json("metadata/candidates.json")["databases_searched"] == ["Europe PMC"]
    online.let_time_pass()
    assert (online.advance()["errors"] == [], len(online.candidates())) == (is_retried, 1 + is_retried)
    assert len(server.asked("europepmc")) == 1


def test_a_short_wait_is_kept_and_a_wrongly_empty_page_is_asked_again(online, server):
    server.works |= {"semanticscholar": works(2), "arxiv": (papers := works(4, 10))}
    server.script["semanticscholar"] = [Reply("", 429, {"Retry-After": "1"})]
    server.script["arxiv"] = [arxiv_feed(papers[:2], 4), arxiv_feed([], 4)]
    configure(online, "Semantic Scholar", "arXiv")
    assert online.advance()["errors"] == [] and len(online.candidates()) == 6
    first, second = server.asked("semanticscholar")
    assert second["at"] - first["at"] >= 1


def test_a_longer_wait_fails_the_search_and_holds_for_the_next_attempt_too(online, server):
    server.script["openalex"] = [Reply("", 429, {"Retry-After": "100"})]
    server.works["europepmc"] = works(1)
    configure(online, "OpenAlex", "Europe PMC")
    for _ in range(2):
        (error,) = online.advance()["errors"]
        assert "asks to wait" in error and len(server.asked("openalex")) == 1
        online.let_time_pass()
    server.clock.sleep(100)
    assert online.advance()["errors"] == []


def test_waiting_for_a_turn_can_be_given_up():
    def stop():
        raise InterruptedError

    limiter = RateLimiter()
    with limiter.turn(600, stop), pytest.raises(InterruptedError), limiter.turn(0, stop):
        pytest.fail("two turns at once")
    with pytest.raises(InterruptedError), limiter.turn(0, stop):
        pytest.fail("no gap")


def test_a_phase_is_retried_after_5_15_and_45_seconds_and_then_on_request(online, server):
    server.works["openalex"], server.script["openalex"] = works(1), [Reply("", 503)] * 4
    configure(online, "OpenAlex")
    builds = online.stores.builds
    for tries, seconds in enumerate((5, 15, 45), 1):
        before, state = time.time(), online.advance()
        assert before + seconds <= builds.get("runs/bees/2").retry_at <= time.time() + seconds
        assert (state["status"], state["current_phase"], len(server.asked("openalex"))) == ("running", 2, tries)
        online.let_time_pass()
    assert online.advance()["status"] == online.advance()["status"] == "failed"
    assert len(server.asked("openalex")) == 4 and not (online.path / "metadata/candidates.json").exists()
    assert resume(builds, "bees") == [2]
    assert online.advance()["errors"] == [] and len(online.candidates()) == 1


def test_keys_are_sent_and_never_written_down(online, server):
    online.set(keys=dict.fromkeys(("openalex", "semanticscholar", "pubmed"), "s3cret"), email="ada@example.org")
    server.script["pubmed"] = [Reply("", 500)]
    configure(online)
    online.advance()
    assert server.asked("openalex")[0]["query"]["api_key"] == server.asked("pubmed")[0]["query"]["api_key"] == "s3cret"
    assert server.asked("semanticscholar")[0]["headers"]["x-api-key"] == "s3cret"
    written = b"".join(path.read_bytes() for path in online.path.rglob("*") if path.is_file())
    assert b"s3cret" not in written and b"ada@example" not in written


def test_offline_nothing_is_asked_and_kept_replies_still_count(online, server):
    server.works["openalex"] = works(2)
    configure(online, "OpenAlex")
    online.advance()
    asked = len(server.requests)
    online.set(offline=True)
    online.put("imports/more.ris", works(1, 7)[0].ris())
    configure(online, "OpenAlex", "PubMed")
    assert online.advance()["errors"] == [] and len(online.candidates()) == 3
    assert len(server.requests) == asked and online.searches()["PubMed"]["status"] == "skipped"


def test_a_run_that_is_offline_by_its_own_configuration_asks_nothing_until_that_is_off(online, server):
    (paper,) = server.works["openalex"] = works(1, 7)
    paper.pdf_url = f"{server.url}/files/7"
    online.configure(dropdesk={"phases": [0, 1, 2, 3, 4], "offline": True}, databases=["OpenAlex"])
    assert "since `dropdesk.offline` is set in run_config.json" in online.advance()["warnings"][0]
    record = {"title": "Wild bees of hedgerows", "doi": "10.5555/a", "pdf_url": paper.pdf_url}
    online.put("imports/a.ris", works(1)[0].ris())
    assert online.advance()["errors"] == [] and len(online.candidates()) == 1
    online.put("metadata/candidates.json", {"candidates": [record]})
    online.advance()
    assert online.downloads()["10.5555/a"]["reason"] == "the run is offline" and server.requests == []
    (online.path / "metadata/candidates.json").unlink()
    online.configure(databases=["OpenAlex"])
    online.advance()
    assert online.searches()["OpenAlex"]["records"] == 1


def test_imports_are_completed_by_doi_and_retractions_flagged(online, server):
    bare, retracted, mistaken = works(3)
    retracted.retracted = True
    server.works["crossref"] = [bare, retracted, Work(3, "Quite another paper, on the tuning of harpsichords")]
    online.put("imports/dois.txt", f"https://doi.org/{bare.doi}\n10.5555/nowhere\n")
    online.put("imports/a.ris", retracted.ris() + mistaken.ris())
    configure(online, "PubMed")
    assert "10.5555/nowhere from imports/dois.txt has no title" in str(online.advance()["warnings"])
    found = {paper["doi"]: paper for paper in online.candidates()}
    assert (found[bare.doi]["title"], found[bare.doi]["venue"]) == (bare.title, "Journal of Invented Ecology")
    assert found[retracted.doi]["retracted"] and not found[bare.doi]["retracted"]
    assert (found[mistaken.doi]["title"], found[mistaken.doi]["venue"]) == (mistaken.title, None)


def test_a_hit_of_a_service_that_knows_no_retractions_is_checked(online, server):
    hit = {"title": (paper := Work(1, "Wild bees of hedges", retracted=True)).title, "externalIds": {"DOI": paper.doi}}
    server.script["semanticscholar"], server.script["/openalex/works"] = (
        [Reply({"data": [hit], "total": 1})],
        [Reply({"results": []})],
    )
    server.works["openalex"] = [paper]
    configure(online, "OpenAlex", "Semantic Scholar")
    online.advance()
    assert [(each["retracted"], each["sources"]) for each in online.candidates()] == [(True, ["Semantic Scholar"])]


def test_dbis_gives_the_lights_and_only_its_own_entries_say_so(online, server):
    online.set(dbis_library="ub_x")
    online.configure(0, databases={"discipline": "Biologie"})
    online.advance()
    listed = online.json("metadata/databases.json")["databases"]
    from_dbis = [
        (each["name"], each["access_status"], each["dbis_resource_id"]) for each in listed if each["came_from_dbis"]
    ]
    assert from_dbis == [("Scopus", "red", "3636"), ("Invented Bee Abstracts", "green", "77")]
    assert not any(each["dbis_validated"] for each in listed) and server.asked("dbis")[0]["query"]["bib_id"] == "ub_x"


def test_without_dbis_the_catalogue_serves(online, server):
    server.script["dbis"] = [Reply("", 503)]
    online.configure(0, question="Does sumatriptan relieve migraine in adolescents?")
    state = online.advance()
    assert state["errors"] == [] and "DBIS answered 503" in str(state["warnings"])
    listed = {each["name"]: each for each in online.json("metadata/databases.json")["databases"]}
    assert (listed["Embase"]["access_status"], listed["Embase"]["searched_by"]) == ("yellow", "you")
    assert listed["PubMed"]["relevance"] == "high" and "IEEE Xplore" not in listed

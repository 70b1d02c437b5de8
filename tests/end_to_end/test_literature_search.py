"""Literature runs through the real daemon and commands, against a loopback server."""

import json

import pytest
from desks import until
from scholarly import QUESTION, SEARCHED, Reply, Server, works


@pytest.fixture
def server(desk):
    serving = Server()
    desk.env |= {f"DROPDESK_RESEARCH__ENDPOINTS__{name.upper()}": url for name, url in serving.endpoints.items()}
    yield serving
    serving.close()


def test_from_a_dialogue_to_papers_in_the_library_with_a_retry_across_a_restart(desk, server):
    papers = works(3)
    server.works = dict.fromkeys(SEARCHED, papers)
    for paper, reply in zip(papers, (Reply(papers[0].pdf()), Reply("<html>Sign in</html>")), strict=False):
        paper.pdf_url, server.files[f"/files/{paper.number}"] = f"{server.url}/files/{paper.number}", reply
    server.script["pubmed"] = [Reply("<html>Busy</html>", 503)] * 4
    server.script["crossref"] = [Reply("<html>Slow down</html>", 429, {"Retry-After": "0"})]
    done = desk.cli("research", "new", stdin=f"{QUESTION}\nbees, Bombus\nhedgerows\n\n2015-\n3\nquick\nieee\n")
    assert done.returncode == 0, done.stderr
    desk.run_once()
    (run,) = desk.command("research", "status")["items"]
    assert (run["status"], run["current_phase"]) == ("completed", 6)
    assert run["errors"] == ["Phase 2: PubMed answered 503 Service Unavailable."]
    assert run["counts"] | {"candidates": 3, "pdfs": 1, "to_fetch": 2} == run["counts"]
    assert server.asked("openalex")[0]["query"]["search"] == "(bees OR Bombus) AND hedgerows"
    assert desk.holding("hedges", project=run["run_id"]) == ["paper_001.pdf"]
    assert desk.states() == {"paper_001.pdf": "processed"}

    server.script["pubmed"].clear()
    with desk.daemon():
        until(lambda: not desk.call("research_status")["items"][0]["errors"])
        assert desk.command("research", "mark", "out", papers[2].doi)["decision"] == "out"
        desk.put(f"runs/{run['run_id']}/downloads/from the library.pdf", papers[1].pdf())
        until(lambda: not desk.call("research_papers", only="to_fetch")["items"])
        assert [bool(item["download"]) for item in desk.call("research_papers")["items"]] == [True, True, False]
        assert len(server.asked("openalex")) == 1
        desk.command("research", "resume", "--search-again")
        until(lambda: len([each for each in server.asked("openalex") if each["path"].endswith("works")]) == 2)


def test_a_silent_service_holds_up_neither_other_products_nor_a_stop(desk, server):
    desk.env["DROPDESK_RESEARCH__TIMEOUT_SECONDS"] = "600"
    server.script["openalex"] = [Reply("", silent_seconds=600)]
    server.works["openalex"] = works(2)
    with desk.daemon():
        desk.put("runs/bees.md", f"# Bees\n\n{QUESTION}\n\nDatabases: OpenAlex\nPapers: 2\n")
        until(lambda: server.asked("openalex"))
        desk.put("inbox/broken.pdf", b"%PDF-1.4 cut off")
        until((desk.root / "outbox/problems.md").exists)
        (state,) = (json.loads(path.read_bytes()) for path in desk.root.glob("runs/*/research_state.json"))
        assert (state["status"], state["current_phase"]) == ("running", 2)
    desk.put(f"runs/{state['run_id']}/imports/notes.txt", "Export the search tomorrow.")
    desk.run_once()
    (run,) = desk.command("research", "status")["items"]
    assert (run["status"], run["counts"]["candidates"]) == ("completed", 2)
    assert "config/Bees_Config.md" in run["files"] and "notes.txt" in (desk.root / "outbox/problems.md").read_text()


def test_an_offline_run_without_files_says_why_it_is_empty_and_what_to_do(desk):
    desk.configure("[research]\noffline = true\n")
    assert "`research.offline` is set" in desk.call("research_new", question=QUESTION)["warnings"][0]
    desk.run_once()
    status, papers = (" ".join(desk.cli("research", word).stdout.split()) for word in ("status", "papers"))
    advice = "`research.offline` is set and no service was asked. Turn that off to search, or drop exports"
    assert status.count("Not asked, since `research.offline` is set: ") == 1 and advice in status
    assert "has no papers." in papers and advice in papers
    assert "`research.offline` is set. There are no records" in desk.call("research_report")["markdown"]

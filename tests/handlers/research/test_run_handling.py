"""Files put into a run, changes to its configuration, and the state that it shows."""

import json

import pytest
from dropdesk.config.errors import DropdeskError
from dropdesk.handlers.research.common.citation_styles import official_file
from dropdesk.handlers.research.common.typed_terms import as_line, typed_groups
from pdf_maker import make_pdf
from scholarly import QUESTION, Reply, ranking, works

FORM = "config/*_Config.md"


def files(study):
    return {item["name"]: (item["state"], item["about"]) for item in study.call("research_files")["items"]}


def shown(study):
    study.advance()
    (run,) = study.call("research_status", run=study.name)["items"]
    return run["state"], [phase["status"] for phase in run["phases"]].count("done")


def primary(study):
    assert study.advance()["errors"] == []
    return study.json("metadata/search_strings.json")["primary_string"]


def test_a_file_is_taken_by_its_content_wherever_it_lies_and_stays_there(study):
    papers = works(4)
    contents = {
        **{"downloads/ebsco.ris": papers[0].ris(), "loose.txt": papers[1].ris(), "downloads/x.pdf": papers[2].ris()},
        **{"imports/one.pdf": papers[0].pdf(), "fulltext": papers[1].pdf(), "downloads/a/b.PDF": papers[2].pdf()},
        **{"notes.md": "Ask Tom.", "imports/login.pdf": "<html>Sign in</html>"},
    }
    for name, content in contents.items():
        study.put(name, content)
    study.configure(6)
    assert "notes.md is no export" in str(study.advance()["warnings"])
    named = [study.downloads()[paper.doi]["filename"] for paper in papers[:3]]
    assert named == ["../imports/one.pdf", "../fulltext", "a/b.PDF"] and len(study.candidates()) == 3
    assert {one["filename"] for one in study.json("outputs/quotes.json")["papers"] if one["status"] == "read"} == set(
        named
    )
    assert {name for name, (state, _) in files(study).items() if state != "used"} == {"notes.md", "imports/login.pdf"}
    assert files(study).keys() == contents.keys() and files(study)["loose.txt"] == ("used", "1 record")
    assert {one["pdf"] for one in study.call("research_papers")["items"]} >= {str(study.path / "fulltext")}


@pytest.mark.parametrize("name", ["../../a.pdf", "/etc/a.pdf", "a/../../../b.pdf", "../imports/../../a.pdf"])
def test_a_list_of_downloads_cannot_name_a_file_outside_the_run(study, name):
    study.put("downloads/downloads.json", {"downloads": [{"status": "success", "filename": name}]})
    study.configure()
    assert "`filename` must be" in study.advance()["errors"][0]


def test_a_pdf_that_does_not_show_its_title_can_be_given_to_its_paper(study):
    (paper,) = works(1)
    study.put("imports/a.ris", paper.ris())
    study.put(
        "downloads/scan.pdf",
        make_pdf(
            ["# Meeting of 2021 in Kiel\n\nWe found that hedgerows increased the number of wild bees on farmland."]
        ),
    )
    study.configure(6)
    study.advance()
    assert len(study.candidates()) == 2
    study.call("research_attach", file="scan.pdf", paper=paper.doi)
    (study.path / "downloads/scan.pdf").rename(study.path / "downloads/renamed.pdf")
    study.advance()
    assert len(study.candidates()) == 1 and study.downloads()[paper.doi]["filename"] == "renamed.pdf"
    assert [quote["doi"] for quote in study.json("outputs/quotes.json")["quotes"]] == [paper.doi]
    study.call("research_attach", file="downloads/renamed.pdf", paper=None)
    study.advance()
    assert study.downloads()[paper.doi]["status"] == "failed"


def test_a_run_says_what_it_waits_for(study):
    study.configure(6)
    assert shown(study) == ("waiting_for_papers", 2)
    study.put("imports/a.ris", works(1)[0].ris())
    assert shown(study) == ("waiting_for_pdfs", 4)
    study.put("downloads/a.pdf", works(1)[0].pdf())
    assert shown(study) == ("completed", 7)
    study.put("imports/b.ris", "")
    assert shown(study) == ("incomplete", 7)


def test_a_search_that_finds_nothing_is_told_from_one_that_fails(online, server):
    online.configure(6, databases=["OpenAlex", "PubMed"])
    assert shown(online) == ("empty", 3)
    server.script["pubmed"] = [Reply("No", 400)] * 9
    online.call("research_resume", search_again=True)
    assert shown(online) == ("failed", 2)


def test_a_run_that_only_validates_does_not_run_for_ever(study):
    study.configure(dropdesk={"phases": []})
    assert shown(study) == ("waiting_for_files", 0) and study.advance()["status"] == "completed"


@pytest.mark.parametrize(
    ("typed", "groups"),
    [
        ("wild bee OR pollinator*", [["wild bee", "pollinator*"]]),
        (["wild bee OR pollinator*", "Bombus"], [["wild bee", "pollinator*", "Bombus"]]),
        ('wild bee or "fight or flight"; “a, b”', [["wild bee", "fight or flight", "a, b"]]),
        ('("wild bee" OR Bombus) AND (hedge*|verge)', [["wild bee", "Bombus"], ["hedge*", "verge"]]),
        (["fight or flight", "diabetes, type 2", "OR nurse", "poly(A)"], None),
    ],
)
def test_terms_are_read_as_people_type_them(typed, groups):
    assert typed_groups([typed]) == (groups := groups or [typed]) == typed_groups(list(map(as_line, groups)))


@pytest.mark.parametrize("typed", ["bee NOT honey", "(bee AND hedge) OR wasp"])
def test_a_search_that_concepts_cannot_hold_is_refused(study, typed):
    with pytest.raises(DropdeskError, match="Concepts"):
        study.call("research_new", question=QUESTION, groups=[typed])


def test_operators_count_in_the_markdown_form_and_among_keywords(study):
    study.configure(1, search_parameters={"keywords": ["wild bee OR pollinator*", "hedgerows"]})
    assert primary(study) == '("wild bee" OR pollinator*) AND hedgerows'
    study.edit(FORM, "- hedgerows", '- ("field margin" OR verge) AND oats')
    assert primary(study) == '("wild bee" OR pollinator*) AND ("field margin" OR verge) AND oats'


def test_a_change_keeps_what_else_the_file_holds_in_its_own_shape(study):
    given = {"search_parameters": {"target_total": 8, "keywords": ["bees"]}, "databases": ["Scopus"], "mine": {"a": 1}}
    study.configure(1, **given)
    changes = {"papers": 9, "discipline": "Law", "start_year": "2015", "citation_style": "Journal of Ecology"}
    study.call("research_configure", changes=changes | {"groups": ["wild bee OR Bombus"], "phases": []})
    assert study.json("config/run_config.json") == {
        "research_question": QUESTION,
        "dropdesk": {"phases": []},
        "search_parameters": {
            "target_total": 9,
            "time_period": {"start_year": 2015},
            "concept_groups": [["wild bee", "Bombus"]],
        },
        "databases": {"initial_ranking": ["Scopus"], "discipline": "Law"},
        "output_preferences": {"citation_style": "Journal of Ecology"},
        "mine": {"a": 1},
    }


def test_a_change_wins_over_an_earlier_edit_of_the_form_and_never_over_a_later_one(study):
    study.configure(1)
    study.advance()
    study.edit(FORM, "- wild bees", "- wild bees\n- Bombus\n<!-- as Tom said -->")
    study.edit(FORM, "**Min year:**", "**Min year:** 2015")
    config = study.call("research_config")
    assert "wild bees, Bombus" in config["values"]["groups"]
    study.call("research_configure", changes={"start_year": 2018}, version=config["version"])
    assert "Bombus" in primary(study) and "PY=(2018-" in study.text("metadata/search_strings.json")
    version = study.call("research_config")["version"]
    study.edit(FORM, "2015", "2001")
    with pytest.raises(DropdeskError, match="changed since you opened"):
        study.call("research_configure", changes={"start_year": 2019}, version=version)
    assert study.call("research_config")["values"]["start_year"] == 2001


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"question": " "}, "Research question.*at least one word"),
        ({"start_year": 2020, "end_year": 2010}, "first year lies after the last"),
        ({"citation_style": "mine.csl"}, "mine.csl cannot be read"),
        ({"colour": "blue"}, "no setting `colour`"),
    ],
)
def test_a_wrong_change_is_refused_and_nothing_is_written(study, changes, words):
    study.configure()
    before = study.text("config/run_config.json")
    with pytest.raises(DropdeskError, match=words):
        study.call("research_configure", changes=changes)
    assert study.text("config/run_config.json") == before


@pytest.mark.parametrize(
    "broken", ['{"research_question": ', {"research_question": QUESTION, "search_parameters": {"target_citations": 0}}]
)
def test_saving_the_configuration_mends_a_broken_one(study, broken):
    study.configure(1)
    study.advance()
    study.put("config/run_config.json", broken)
    assert shown(study)[0] == "failed" and study.call("research_config")["values"]["question"] == QUESTION
    study.call("research_configure", changes={})
    assert study.advance()["errors"] == []
    assert (study.path / "config/run_config.json.damaged").exists() == isinstance(broken, str)


def test_any_installed_style_can_be_found(study):
    assert "Journal of Ecology" in study.call("research_choices", style="ecology journal")["styles"]


def test_a_supplied_file_is_checked_before_it_takes_its_place(study):
    study.configure()
    with pytest.raises(DropdeskError, match=r"^ranked_candidates.json is not valid: `ranked`"):
        study.call("research_supply", name="ranked_candidates.json", content="{}")
    with pytest.raises(DropdeskError, match="no place"):
        study.call("research_supply", name="../mine.csl", content="")
    study.call("research_supply", name="ranked_candidates.json", content=json.dumps(ranking({"title": "Bees"})))
    study.call("research_supply", name="mine.csl", content=official_file("ieee").read_text("utf-8"))
    study.advance()
    assert study.call("research_screening")["paper"]["title"] == "Bees"
    assert files(study).keys() == {"metadata/ranked_candidates.json", "config/mine.csl"}

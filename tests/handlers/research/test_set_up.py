import pytest
from dropdesk.config.settings import Settings
from dropdesk.handlers.core.errors import FileFault
from dropdesk.handlers.core.source import ReadOptions, Source
from dropdesk.handlers.research.common.run_config import RunConfig
from dropdesk.handlers.research.setup.concepts import phrases
from dropdesk.handlers.research.setup.new_run import read_question, take_question
from scholarly import QUESTION

FORM = "config/*_Config.md"


def primary(study):
    study.advance()
    return study.json("metadata/search_strings.json")["primary_string"]


def test_a_question_falls_into_its_concepts():
    question = 'Does the use of machine translation (MT) or dubbing improve "time on task" in IT courses?'
    assert phrases(question) == [["machine translation", "MT", "dubbing"], ["time on task"], ["IT courses"]]


def test_both_shapes_of_the_configuration_are_read_and_other_keys_reported():
    config = RunConfig.model_validate(
        {
            "research_question": QUESTION,
            "mode": {"type": "quick", "name": "Quick"},
            "search_parameters": {"target_total": 8, "target_quotes": "15-20", "time_period": None}
            | {"keywords": {"primary": ["bees"], "additional": ["hedges"]}},
            "databases": {"initial_ranking": ["Scopus", {"name": "PubMed", "score": 9}], "count": 2},
            "quality_criteria": {"conference_tier": ["A"], "peer_reviewed_only": True, "include_preprints": True},
            "colour": "blue",
        }
    )
    search = config.search_parameters
    assert (search.search_intensity, search.target_citations, search.target_quotes) == ("quick", 8, 20)
    assert (config.terms, config.databases.initial_ranking) == (["bees", "hedges"], ["Scopus", "PubMed"])
    assert config.quality_criteria.takes_preprints
    assert config.unobeyed_keys() == ["colour", "quality_criteria.conference_tier"]


def test_flat_keywords_are_grouped(study):
    keywords = {"primary": ["triptan", "migraine"], "secondary": ["sumatriptan", "headache", "cost"]}
    study.configure(1, search_parameters={"keywords": keywords})
    assert primary(study) == "(triptan OR sumatriptan) AND (migraine OR headache)"


def test_edits_of_the_form_and_of_the_configuration_both_count(study):
    study.configure(1)
    assert primary(study) == 'hedgerows AND "wild bees" AND farmland'
    study.edit(FORM, "- wild bees", "- wild bees\n* bumblebees, Bombus")
    study.edit(FORM, "**Min year:**", "**Min year:** 2015")
    assert primary(study) == 'hedgerows AND ("wild bees" OR bumblebees OR Bombus) AND farmland'
    assert len(list(study.path.glob("config/*.md"))) == 1
    study.configure(1, search_parameters={"time_period": {"end_year": 2020}})
    assert "Bombus" in primary(study)
    assert study.json("metadata/search_strings.json")["databases"]["Web of Science"].endswith("PY=(2015-2020)")
    assert "**Max year:** 2020" in study.text("config/HedgerowsWildBeesFarmland_Config.new.md")


def test_an_edit_that_dropdesk_would_have_written_alike_is_still_the_users(study):
    study.configure(1)
    study.advance()
    study.edit(FORM, "- wild bees", "- wild bees\n- Bombus")
    assert primary(study) == primary(study) == 'hedgerows AND ("wild bees" OR Bombus) AND farmland'


def test_a_wrong_value_in_the_form_is_named_by_its_label(study):
    study.configure(1)
    study.advance()
    study.edit(FORM, "**Min year:**", "**Min year:** soon")
    state = study.advance()
    assert state["status"] == "failed" and "_Config.md is not valid: `Min year`" in state["errors"][0]
    study.edit(FORM, "soon", "2015")
    assert study.advance()["errors"] == []


def test_the_clusters_of_the_earlier_tools_form_are_used(study):
    study.configure(1)
    form = (
        "**Forschungsfrage:**\n```\nWarum?\n```\n### Cluster 1: Tiere\n\n**EN:**\n```\n- bees\n- wasps\n```\n## 3. X\n"
    )
    study.put("config/Old_Config.md", form.encode("utf-16"))
    assert primary(study) == "(bees OR wasps)"


@pytest.mark.parametrize(("keywords", "warned"), [([], True), (["Produktivität"], True), (["remote work"], False)])
def test_a_german_question_needs_english_keywords(study, keywords, warned):
    study.configure(0, "Wie wirkt sich Homeoffice auf die Produktivität aus?", search_parameters={"keywords": keywords})
    assert ("German" in str(study.advance()["warnings"])) == warned


def dropped(tmp_path, text):
    (path := tmp_path / "question.md").write_text(text, "utf-8")
    return read_question(Source(path, ReadOptions.of(Settings()))).config


@pytest.mark.parametrize(
    "text",
    [
        QUESTION,
        f"# {QUESTION}\n",
        f"# Bees\n\nFor chapter 2.\n\n**{QUESTION.replace(' on ', ' on' + chr(10))}**",
        f'---\nquestion: "{QUESTION}"\n---\n',
        f"## Research question\n\n{QUESTION}\n\n## Notes\n\nAsk Tom?",
    ],
)
def test_a_dropped_question_is_found(tmp_path, text):
    assert dropped(tmp_path, text)["research_question"] == QUESTION


def test_a_dropped_file_may_say_more(tmp_path):
    text = f"{QUESTION}\nYears: 2015-2020\n- Papers: 12\n\n## Keywords\n- bees\n- hedges\n\nCluster 1: bees, Bombus\n"
    assert dropped(tmp_path, text)["search_parameters"] == {
        "target_citations": 12,
        "time_period": {"start_year": 2015, "end_year": 2020},
        "keywords": {"primary": ["bees", "hedges"]},
        "concept_groups": [["bees", "Bombus"]],
    }
    with pytest.raises(FileFault, match="no research question"):
        dropped(tmp_path, "Years: 2015-\n")


def test_a_dropped_file_keeps_its_run_until_it_asks_something_else(study):
    def run_of(name, question):
        return take_question(study.stores, name, {"research_question": question})

    first = run_of("runs/a.md", QUESTION).name
    assert run_of("runs/renamed.md", QUESTION).name == first
    reworded = run_of("runs/renamed.md", "How do old hedgerows affect wild bees on farmland?")
    assert reworded.name == first and "old" in (reworded.path / "config/run_config.json").read_text()
    assert run_of("runs/renamed.md", "How are harpsichords tuned?").name != first

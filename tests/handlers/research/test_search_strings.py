import pytest
from dropdesk.handlers.research.common.run_config import TimePeriod
from dropdesk.handlers.research.search.boolean import boolean_string, translate

STRING = '("wild bees" OR bombus) AND hedge*'


@pytest.mark.parametrize(
    ("dialect", "expected"),
    [
        ("scopus", f"TITLE-ABS-KEY({STRING}) AND PUBYEAR > 2014 AND PUBYEAR < 2021"),
        ("wos", f"TS=({STRING}) AND PY=(2015-2020)"),
        ("ieee", '("All Metadata":"wild bees" OR "All Metadata":bombus) AND "All Metadata":hedge*'),
        ("pubmed", '("wild bees"[tiab] OR "wild bee"[tiab] OR bombus[tiab]) AND hedge*[tiab]'),
        ("words", "wild bees hedge"),
    ],
)
def test_each_database_gets_its_own_syntax(dialect, expected):
    assert boolean_string([["wild bees", "bombus"], ["hedge*"]]) == STRING
    assert translate(STRING, dialect, TimePeriod(start_year=2015, end_year=2020)) == expected


def test_terms_may_lie_in_different_fields_and_years_bind_the_whole():
    assert translate("a b", "acm").split(" AND ")[1] == "(Title:(b) OR Abstract:(b) OR Keyword:(b))"
    ebsco = "((TI a OR AB a OR SU a) OR (TI b OR AB b OR SU b)) AND DT 201501-202012"
    assert translate("a OR b", "ebsco", TimePeriod(start_year=2015, end_year=2020)) == ebsco


def test_a_keyword_stays_one_term():
    assert (
        boolean_string([['bees") OR (ti:x', "NOT", "e-learning", "?"]]) == '("bees OR ti x" OR "NOT" OR "e-learning")'
    )


def test_a_string_by_hand_may_negate():
    string = "“wild bees” AND NOT (honey OR apis) AND hedge"
    assert translate(string, "arxiv") == 'all:"wild bees" ANDNOT (all:honey OR all:apis) AND all:hedge'
    assert translate(string, "words") == "wild bees hedge"


def test_an_edited_primary_string_reaches_the_services(online, server):
    online.configure(2, databases=["PubMed"], search_strategy={"adaptive_expansion": False})
    online.advance()
    online.put(
        "metadata/search_strings.json", online.json("metadata/search_strings.json") | {"primary_string": "moths"}
    )
    online.advance()
    assert server.asked("pubmed")[-1]["query"]["term"] == "moths[tiab] OR moth[tiab]"

import pytest
from dropdesk.handlers.research.papers.merging import merge
from dropdesk.handlers.research.papers.normalising import make_paper
from dropdesk.handlers.research.papers.source_ids import SourceIds
from hypothesis import given
from hypothesis import strategies as st

TITLE = "Wild bees in the hedgerows of Württemberg"


def paper(source="import", **fields):
    return make_paper(source, **{"title": TITLE, "year": 2020, "authors": ["van Quillon, Ada"]} | fields)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ({"doi": "10.5555/A"}, {"doi": "https://doi.org/10.5555/a", "title": "Another wording"}, True),
        ({"doi": "10.5555/a"}, {"title": TITLE.upper().replace("Ü", "U") + ".", "authors": ["A. van Quillon"]}, True),
        ({}, {"year": 2021, "authors": ["van Quillon A"]}, True),
        ({}, {"authors": [], "year": None}, True),
        ({}, {"title": f"RETRACTED: {TITLE}"}, True),
        ({"doi": "10.5555/a"}, {"doi": "10.48550/arXiv.1801.00001", "year": 2018}, True),
        ({"pmid": "7"}, {"pmid": "7", "title": "[A translation]"}, True),
        ({"doi": "10.5555/a"}, {"doi": "10.5555/b"}, False),
        ({}, {"year": 2015}, False),
        ({}, {"authors": ["Verrick, Tom"]}, False),
        ({"title": f"{TITLE} I"}, {"title": f"{TITLE} II"}, False),
        ({"title": "Editorial", "authors": []}, {"title": "Editorial", "authors": []}, False),
        ({"title": "Editorial"}, {"title": "Editorial", "year": 2021}, False),
    ],
)
def test_what_is_one_paper(one, other, same):
    assert len(merge([paper(**one), paper(**other)])) == len(merge([paper(**other), paper(**one)])) == 2 - same


def test_the_published_paper_is_described_and_the_preprint_lends_its_copy():
    preprint = paper(
        "arXiv", doi="10.48550/arXiv.1901.00001", year=2019, abstract="Long.", pdf_urls=["http://a.test/1"]
    )
    shouted = paper(title=TITLE.upper(), doi="10.5555/a", kind="JOUR", citations=3, venue="HEDGE LETTERS")
    (best,) = merge([preprint, shouted, paper("OpenAlex", venue="Hedge Letters", citations=9, retracted=True)])
    assert (best.title, best.doi, best.year, best.kind) == (TITLE, "10.5555/a", 2020, "article")
    assert (best.venue, best.citations, best.abstract) == ("Hedge Letters", 9, "Long.")
    assert (best.pdf_url, best.arxiv_id, best.retracted) == ("http://a.test/1", "1901.00001", True)


RECORDS = st.builds(
    paper,
    doi=st.sampled_from([None, "10.5555/a", "10.5555/b", "10.5555/c"]),
    pmid=st.sampled_from([None, "1", "2"]),
    year=st.sampled_from([None, 2020, 2021]),
    authors=st.sampled_from([[], ["Quillon, A."], ["Tom Verrick"]]),
)


@given(st.lists(RECORDS, max_size=12))
def test_no_doi_is_lost_or_left_twice(papers):
    assert sorted(each.doi for each in merge(papers) if each.doi) == sorted({each.doi for each in papers if each.doi})


def test_an_id_follows_its_paper_and_is_never_used_again():
    ids, namesake = SourceIds({}), paper(doi="10.5555/b", authors=["Verrick, Tom"])
    assert ids.assign([paper(year=None, authors=[]), paper(title="Moths", doi="10.5555/m")]) == ["S001", "S002"]
    assert ids.assign([paper(doi="10.5555/a")]) == ["S001"]
    assert ids.assign([namesake]) == ["S003"]
    renamed = paper(title="Moths at night", doi="10.5555/m")
    assert ids.assign([namesake, renamed, paper(doi="10.5555/a")]) == ["S003", "S002", "S001"]

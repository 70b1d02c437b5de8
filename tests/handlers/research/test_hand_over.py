"""Which papers a review holds, under which keys, and the files that list them."""

import re
from urllib.parse import unquote

from pdf_maker import make_pdf
from scholarly import Work, works

FINDING = "We found that hedgerows on farmland doubled the number of wild bees within three summers."


def keys(study):
    return re.findall(r"(?m)^@\w+\{(.*),$", study.text("outputs/bibliography.bib"))


def selected(study):
    assert study.advance()["errors"] == []
    return [paper["source_id"] for paper in study.ranked() if paper["selected"]]


def own_entry(key, work):
    fields = {"title": work.title, "author": "Ada Quillon", "year": work.year, "doi": work.doi}
    return f"@article{{{key},\n" + "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items()) + "}\n"


def test_a_paper_beside_the_question_fills_no_place_unless_it_is_marked_in(study):
    beside = Work(9, "Tractor sales and the price of land", "Prices of arable land follow the sales of tractors.")
    study.put("imports/a.ris", "".join(work.ris() for work in (*works(2), beside)))
    study.configure(3)
    assert selected(study) == ["S001", "S002"] and study.ranked()[2]["excluded"] is None
    assert "only 2 of 3 are near the question" in str(study.advance()["warnings"])
    study.call("research_mark", papers=["S003"], decision="in")
    assert sorted(selected(study)) == ["S001", "S002", "S003"]


def test_marking_out_pulls_in_no_other_and_the_bibliography_follows_the_review(study):
    study.put("imports/a.ris", "".join(work.ris() for work in works(25)))
    study.configure(6, search_parameters={"target_citations": 4})
    first, given = selected(study), keys(study)
    study.call("research_mark", papers=first[:1], decision="out")
    assert set(selected(study)) == set(first[1:]) and len(keys(study)) == 3
    study.configure(6, search_parameters={"target_citations": 2})
    assert selected(study) == first[1:2] and len(keys(study)) == 1
    study.configure(6, search_parameters={"target_citations": 4})
    study.call("research_mark", papers=["S020"], decision="in")
    assert "S020" in selected(study) and "quillon2021wild-5" in keys(study)
    study.call("research_mark", papers=first, decision="in")
    study.advance()
    assert set(given) < set(keys(study))


def test_the_users_keys_are_kept_and_a_given_key_never_changes(study):
    early, own, twin = works(3)
    study.put("imports/a.ris", early.ris())
    study.configure(6)
    study.advance()
    study.put("imports/b.bib", own_entry("Late", early) + own_entry("Q:21", own) + own_entry("q:21", twin))
    study.advance()
    assert sorted(map(str.lower, keys(study))) == ["q:21", "quillon2021wild", "quillon2021wild-2"]
    assert "ids = {Late}" in study.text("outputs/bibliography.bib").partition("{quillon2021wild,")[2].split("@")[0]


def test_a_pdf_alone_gives_a_whole_reference_and_goes_to_zotero_with_its_quotes(study):
    head = "Hive Studies 12 (2020) 104501\n\n# Wild Bees in the Hedgerows of Wales\n\nAda Quillon1 and Tom Verrick2"
    study.put("downloads/my copy.pdf", make_pdf([f"{head}\n\n# Abstract\n\n{FINDING} {Work.abstract}"]))
    study.configure(6)
    assert study.advance()["errors"] == []
    (source,) = study.json("outputs/quote_library.json")["sources"]
    assert source["citation"] == (
        "Quillon, A., & Verrick, T. (2020). Wild bees in the hedgerows of Wales. Hive Studies, 12, Article 104501."
    )
    text = study.text("outputs/bibliography.ris")
    assert "AU  - Verrick, Tom" in text and f"N1  - “{FINDING}” Q00" in text
    assert (study.path / "outputs" / unquote(re.findall(r"L1  - (\S+)", text)[0])).is_file()


def test_the_outputs_tell_the_included_studies_from_the_rest_and_say_what_is_unfinished(study):
    shouted = Work(9, "WILD BEES IN THE HEDGEROWS OF FARMLAND", works(1)[0].abstract)
    study.put("imports/a.ris", "".join(work.ris() for work in (*works(2), shouted)))
    study.configure(6)
    study.advance()
    ids = {paper["title"]: paper["source_id"] for paper in study.ranked()}
    included, awaited = ids.pop(shouted.title), min(ids.values())
    study.call("research_mark", papers=[included, awaited], decision="in")
    study.call("research_mark", papers=[included], decision="in", stage="full_text")
    study.advance()
    headings = re.findall(r"(?m)^##+ .*", study.text("outputs/Annotated_Bibliography.md"))
    assert headings[::2] == [
        "## Included in the review",
        "## Awaiting a verdict on the full text",
        "## Not yet screened",
    ]
    assert headings[1] == "### 1. Wild bees in the hedgerows of farmland"
    report = study.text("outputs/search_report.md")
    listed = report.partition("## Included studies\n\n")[2].partition("\n\n## ")[0]
    assert listed.startswith("Quillon, A. (2021") and "Wild bees in the hedgerows" in listed and "\n" not in listed
    for words in ("you have not screened: 1.", "a PDF or a verdict: 1.", "No stopping rule applies"):
        assert words in report
    assert f"    {study.json('metadata/search_strings.json')['primary_string']}\n" in report

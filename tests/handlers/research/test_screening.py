"""Marks at both stages, other screeners, the stopping rule, and the PRISMA flow that comes of them."""

import csv
import io
import random
from math import comb

import pytest
from dropdesk.config.errors import DropdeskError
from dropdesk.handlers.research.screening.agreement import cohens_kappa
from dropdesk.handlers.research.screening.highlights import concept_spans
from dropdesk.handlers.research.screening.stopping import StoppingTest, effective_looks
from lxml import etree
from scholarly import Work, works


def fed(study, papers, last_phase=3):
    """The source id of each."""
    study.put("imports/a.ris", "".join(paper.ris() for paper in papers))
    study.configure(last_phase)
    assert study.advance()["errors"] == []
    ids = {paper["doi"]: paper["source_id"] for paper in study.ranked()}
    return [ids[paper.doi] for paper in papers]


def mark(study, paper, decision, **more):
    return study.call("research_mark", papers=[paper], decision=decision, **more)


def sheet(study, delimiter=","):
    rows = csv.DictReader(io.StringIO(study.text("screening.csv")), delimiter=delimiter)
    return {row["source_id"]: row for row in rows}


def decisions(study):
    study.advance()
    return [paper["decision"] for paper in sorted(study.ranked(), key=lambda paper: paper["doi"])]


def two_schools(count=24):
    genes = "We sequenced the genomes of wild bees from hedgerows, and found gene flow and alleles at site {}."
    money = "Subsidies pay farmers for hedgerows with wild bees, and we estimate the costs and profits at site {}."
    return [Work(n, f"Wild bees of farm {n}", (genes, money)[n % 2].format(n)) for n in range(count)]


def test_the_next_paper_follows_each_mark_as_foretold_and_as_the_ranking_will(study):
    ids = fed(study, two_schools())
    best = study.call("research_screening")["paper"]["source_id"]
    assert best == study.ranked()[0]["source_id"]
    other = ids[1 - ids.index(best) % 2]
    after = {
        key: papers[0]["source_id"] for key, papers in study.call("research_screening", paper=other)["after"].items()
    }
    assert ids.index(after["in"]) % 2 == ids.index(other) % 2 != ids.index(after["out"]) % 2
    mark(study, other, "in")
    assert study.call("research_screening")["paper"]["source_id"] == after["in"]
    study.advance()
    assert [paper["source_id"] for paper in study.ranked()[:2]] == [other, after["in"]]


def test_a_mark_reaches_the_sheet_with_its_reason_and_note(study):
    one, other, _ = fed(study, works(3))
    mark(study, one, "out", reason="Honey bees", note="=ask\nTom")
    mark(study, other, "maybe")
    assert decisions(study) == ["out", "maybe", None]
    assert [sheet(study)[one][name] for name in ("decision", "reason", "your_note")] == [
        "out",
        "Honey bees",
        "'=ask Tom",
    ]
    study.edit("screening.csv", f"maybe,{other}", f"in,{other}")
    mark(study, one, "in")
    assert decisions(study) == ["in", "in", None]
    assert (sheet(study)[one]["reason"], study.call("research_papers", words="tom")["items"][0]["mark"]["note"]) == (
        "",
        "=ask Tom",
    )


def test_a_sheet_of_the_users_gets_the_mark_and_keeps_all_else(study):
    one, other, third = fed(study, works(3))
    text = f'sep=;\r\nsource_id;Decision;Größe\r\n{one};out;"12; ""ha""\r\nof it"\r\n{other};vielleicht;3\r\n'
    study.put("screening.csv", text.encode("cp1252"))
    mark(study, one, "in")
    mark(study, third, "out", reason="Wasps")
    assert list(csv.reader(io.StringIO(study.text("screening.csv")), delimiter=";"))[1:] == [
        ["source_id", "Decision", "Größe", "reason"],
        [one, "in", '12; "ha"\nof it', ""],
        [other, "vielleicht", "3", ""],
        [third, "out", "", "Wasps"],
    ]
    assert decisions(study) == ["in", "maybe", "out"]
    study.edit("screening.csv", f"{one};in", f"{one};out")
    assert decisions(study) == ["out", "maybe", "out"] and not (study.path / "screening.new.csv").exists()


def with_note(paper, note):
    return paper.ris().replace("ER  -", f"N1  - {note}\nER  -")


def table(papers, column, cells):
    rows = ([paper.title, paper.doi, cell] for paper, cell in zip(papers, cells, strict=True))
    csv.writer(output := io.StringIO()).writerows([["title", "doi", column], *rows])
    return output.getvalue()


RAYYAN = 'RAYYAN-INCLUSION: {{"Ada"=>"{}"}} | RAYYAN-EXCLUSION-REASONS: wasps | RAYYAN-LABELS: x'


@pytest.mark.parametrize(
    "export",
    [
        table(works(3), "asreview_label", ["1", "0.0", ""]),
        table(works(3), "included", ["1", "0", "-1"]),
        table(works(3), "notes", [RAYYAN.format("Included"), RAYYAN.format("Excluded"), "Cited By: 1"]),
        "".join(map(with_note, works(3), ["ASReview_relevant", "ASReview_irrelevant", "ASReview_not_seen"])),
        "".join(map(with_note, works(3), [RAYYAN.format("Included"), RAYYAN.format("Excluded"), "None"])),
    ],
    ids=["asreview 2", "asreview 1", "rayyan", "asreview ris", "rayyan ris"],
)
def test_the_labels_of_an_export_are_the_users_marks_until_they_mark_otherwise(study, export):
    study.put("imports/labelled.txt", export)
    one, other, _ = fed(study, works(3))
    assert [paper["decision"] for paper in study.ranked()] == ["in", None, "out"]
    assert sheet(study)[other]["reason"] == ("wasps" if "RAYYAN" in export else "")
    mark(study, one, None)
    assert decisions(study) == [None, "out", None] and study.call("research_agreement")["conflicts"] == []


def test_two_screeners_of_a_rayyan_file_count_where_they_agree(study):
    both = 'RAYYAN-INCLUSION: {{"Ada"=>"{}", "Tom"=>"{}"}}'.format
    notes = [both("Included", "Included"), both("Excluded", "Excluded"), both("Included", "Excluded")]
    study.put("imports/rayyan.csv", table(works(3), "notes", notes))
    *_, last = fed(study, works(3))
    assert decisions(study) == ["in", "out", "maybe"]
    (conflict,) = study.call("research_agreement")["conflicts"]
    assert (conflict["source_id"], conflict["decisions"]) == (last, {"Ada": "in", "Tom": "out"})


def test_a_second_screener_is_compared_and_a_resolution_leaves_kappa_as_it_was(study):
    ids = fed(study, works(5), 6)
    for source_id, decision in zip(ids, ("in", "in", "out", "out"), strict=False):
        mark(study, source_id, decision)
    header, *rows = csv.reader(io.StringIO(study.call("research_sheet")["content"].lstrip("\ufeff")))
    assert {row[0] for row in rows} == {""}
    theirs = dict(zip(ids, ("in", "out", "out", "out", "in"), strict=True))
    csv.writer(filled := io.StringIO()).writerows([header, *([theirs[row[4]], *row[1:]] for row in rows)])
    study.put("downloads/Ana.csv", filled.getvalue())
    assert decisions(study) == ["in", "in", "out", "out", None] and "downloads/Ana.csv" not in study.searches()
    assert "Conflicts between screeners that are not resolved: 1." in study.text("outputs/search_report.md")
    mark(study, ids[1], "out", agreed=True)
    found = study.call("research_agreement")
    assert [(one["screeners"], one["papers"], one["alike"], one["kappa"]) for one in found["items"]] == [
        (("You", "Ana"), 4, 3, 0.5)
    ]
    assert [(one["source_id"], one["agreed"]) for one in found["conflicts"]] == [(ids[1], "out")]
    assert decisions(study) == ["in", "out", "out", "out", None]
    assert "| You and Ana | 4 | 3 | 0.50 |" in study.text("outputs/search_report.md")


def test_the_ids_of_another_run_do_not_mislead(study):
    one, other = fed(study, papers := works(2))
    mark(study, one, "in")
    study.put("screening-Ana.csv", f"source_id,doi,decision\n{other},{papers[0].doi},out\n{one},10.5555/none,in\n")
    found = study.call("research_agreement")
    assert [each["source_id"] for each in found["conflicts"]] == [one]
    assert found["problems"] == ["screening-Ana.csv, row 3: this run has no such paper."]


def test_kappa_of_a_known_table():
    pairs = [("in", "in")] * 20 + [("in", "out")] * 5 + [("out", "in")] * 10 + [("out", "out")] * 15
    assert cohens_kappa(pairs) == pytest.approx(0.4) and cohens_kappa([("out", "out")] * 3) is None


def test_the_flow_follows_the_users_verdicts_in_both_arms(study):
    papers, stray = works(7), Work(9, "Bumblebees of the hedgerows in an orchard")
    for paper in (*papers[:3], stray):
        study.put(f"downloads/{paper.number}.pdf", paper.pdf())
    study.put("imports/b.ris", papers[0].ris())
    ids = fed(study, papers, 6)
    (own,) = (paper["source_id"] for paper in study.ranked() if paper["doi"] == stray.doi)
    for source_id, decision in zip([own, *ids], ("in", "in", "in", "maybe", "in", "in", "out"), strict=False):
        mark(study, source_id, decision)
    mark(study, own, "in", stage="full_text")
    mark(study, ids[0], "in", stage="full_text")
    mark(study, ids[1], "out", stage="full_text", reason="No control")
    mark(study, ids[4], "out", stage="full_text", reason="no control.")  # read on paper
    with pytest.raises(DropdeskError, match="marked out on its abstract"):
        mark(study, ids[5], "in", stage="full_text")
    study.advance()
    report = study.call("research_report")
    databases, others = (
        [(step["count"], {box["label"]: box["count"] for box in step["removed"] if box["count"]}) for step in arm]
        for arm in (report["prisma"], report["prisma_other"])
    )
    assert databases == [
        (8, {"Duplicate records removed": 1, "Records not screened": 1}),
        (6, {"Records excluded": 1}),
        (5, {"Reports not retrieved": 1, "Reports awaiting assessment": 1}),
        (3, {"Reports excluded": 2}),
        (2, {}),
    ]
    assert others == [(1, {})] * 3 and report["prisma"][3]["removed"][0]["details"] == {"No control": 2}
    assert "via other methods" in "".join(etree.fromstring(report["diagram_svg"]).itertext())
    assert f"| {ids[1]} | Quillon | {papers[1].title} | 2021 | No control |" in report["markdown"]
    assert papers[1].doi not in study.text("outputs/bibliography.bib")


def exact_p(sample, found, unread):
    """Callaghan and Müller-Hansen's test, over every last stretch of the sample and in whole numbers."""
    chances = [1]
    for drawn in range(1, len(sample) + 1):
        finds, papers = sum(sample[-drawn:]), unread + drawn
        relevant = found * 100 // 95 + 1 - (found - finds)
        if relevant - finds > unread:
            return 0
        ways = sum(comb(relevant, n) * comb(papers - relevant, drawn - n) for n in range(finds + 1))
        chances.append(ways / comb(papers, drawn))
    return min(chances)


def test_the_stopping_test_gives_the_published_p_value_times_the_number_of_looks():
    chance = random.Random(1)
    for _ in range(60):
        sample = [chance.random() < 8 / (8 + place) for place in range(chance.randrange(1, 150))]
        found, unread = sum(sample) + chance.randrange(40), chance.randrange(200)
        test = StoppingTest(sample, found, unread)
        looks = effective_looks(found * 100 // 95 + 1 - found)
        assert test.p_value == pytest.approx(min(exact_p(sample, found, unread) * looks, 1), abs=1e-9)
        assert (test.p_value < 0.05) == (found / (found + test.most_unseen or 1) >= 0.95 or not unread)


def test_the_stated_recall_holds_in_random_order_though_the_rule_is_asked_after_every_mark():
    chance, papers, relevant, early = random.Random(1), 1000, 21, 0
    for _ in range(400):
        places = sorted(chance.sample(range(papers), relevant))
        labels = [False] * papers
        for place in places:
            labels[place] = True
        # The rule is nearest to being met just before a find. With 20 found, the recall is reached.
        tests = (StoppingTest(labels[: places[found]], found, papers - places[found]) for found in range(16, 20))
        early += any(test.p_value < 0.05 for test in tests)
    assert 0 < early / 400 < 0.07  # 5% and two standard errors; without the correction it is about 10%


def test_only_papers_read_in_turn_since_the_last_came_are_evidence_for_stopping(study):
    def progress():
        return study.call("research_screening")["progress"]

    ids = fed(study, works(42))
    study.call("research_mark", papers=ids[:41], decision="out")
    assert (progress()["read"], progress()["may_stop"]) == (41, False)
    study.call("research_mark", papers=ids[:41], decision=None)
    for place, source_id in enumerate(ids[:41]):
        mark(study, source_id, "out" if place else "in", in_turn=True)
    assert (progress()["may_stop"], progress()["finds"], progress()["p_value"]) == (True, [1], pytest.approx(2 / 41))
    study.put("imports/b.ris", works(1, 50)[0].ris())
    study.advance()
    assert (progress()["may_stop"], progress()["most_unseen"]) == (False, 2)


def test_concepts_are_found_by_stem_phrase_and_truncation():
    text = "🐝 Wild-bees, a wild goose and Pollination by flower strips; a beehive."
    spans = concept_spans(text, [["wild bee", "pollinat*", "bee"], ["flower strip"]])
    assert [(text[start:end], concept) for start, end, concept in spans] == [
        ("Wild-bees", 0),
        ("Pollination", 0),
        ("flower strips", 1),
    ]

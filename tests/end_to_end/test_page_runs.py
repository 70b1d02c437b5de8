"""A literature review on the page alone, from an empty desk to its report."""

import csv
import io
import json
import re
from functools import partial
from pathlib import Path

import pytest
from browsers import check_accessible, go, saved
from desks import until
from playwright.sync_api import expect
from scholarly import QUESTION, Work, works
from web_clients import serving

EXAMPLE = Path(__file__).parents[2] / "examples/research/flower-strips"
pytestmark = pytest.mark.integration


@pytest.fixture(scope="module")
def client(shared_desk):
    with serving(shared_desk) as client:
        yield client


def press(within, name):
    within.get_by_role("button", name=name, exact=True).first.click()


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def sheet(folder):
    rows = csv.DictReader(io.StringIO((folder / "screening.csv").read_text("utf-8-sig")))
    return {row["source_id"]: row for row in rows}


def opened(page, client, name, papers, tab):
    client.desk.put(f"runs/{name}/imports/a.ris", "".join(paper.ris() for paper in papers))
    config = {"research_question": QUESTION, "dropdesk": {"phases": [0, 1, 2, 3]}}
    client.desk.put(f"runs/{name}/config/run_config.json", json.dumps(config))
    page.goto(f"{client.address}/#/runs/{name}?tab={tab}")
    return client.desk.root / "runs" / name


def test_a_review_is_done_from_its_question_to_its_report(page, client):
    go(page, "Literature")
    press(page, "New run")
    page.get_by_label("Research question").fill("How do flower strips affect wild bees on farmland?")
    page.get_by_label(re.compile("^Concepts")).fill("flower strip\nwild bee OR pollinator*")
    page.get_by_label("From year").fill("2030")
    page.get_by_label("To year").fill("2025")
    press(page, "Start")
    expect(page.get_by_role("alert")).to_contain_text("the first year lies after the last")
    page.get_by_text("Services and search").click()
    check_accessible(page)
    page.get_by_label("From year").fill("")
    press(page, "Start")
    expect(page.locator(".lead .badge")).to_have_text("waiting for papers")
    expect(page.locator(".phases .good")).to_have_count(2)
    (folder,) = client.desk.root.glob("runs/2*")

    page.locator(".side").get_by_role("button", name="Add files").click()
    added = [file("ebsco.ris", (EXAMPLE / "imports/export.ris").read_bytes()), file("todo.txt", b"Ask Tom.")]
    added.append(file("quill.pdf", (EXAMPLE / "downloads/quill-2021.pdf").read_bytes()))
    page.get_by_role("dialog").get_by_label("Files", exact=True).set_input_files(added)
    press(page, "Add")
    expect(page.locator(".papers > li")).to_have_count(5)
    press(page, "Files")
    expect(page.locator(".items > li", has_text="todo.txt")).to_contain_text("is no export")
    check_accessible(page)
    press(page, "Actions for todo.txt")
    page.get_by_role("menuitem", name="Remove").click()
    until(lambda: not (folder / "downloads/todo.txt").exists())

    press(page, "Edit the run")
    expect(page.get_by_label(re.compile("^Concepts"))).to_have_value("flower strip\nwild bee, pollinator*")
    page.get_by_role("combobox", name="Citation style").fill("ecology journal")
    expect(page.locator("option[value='Journal of Ecology']")).to_be_attached()
    page.get_by_role("combobox", name="Citation style").fill("Journal of Ecology")
    press(page, "Save")
    expect(page.get_by_role("dialog", name="Edit the run")).to_have_count(0)
    assert json.loads((folder / "config/run_config.json").read_bytes()) == {
        "research_question": "How do flower strips affect wild bees on farmland?",
        "search_parameters": {
            "time_period": {"end_year": 2025},
            "concept_groups": [["flower strip"], ["wild bee", "pollinator*"]],
        },
        "output_preferences": {"citation_style": "Journal of Ecology"},
    }

    press(page, "Papers")
    for words in ("Quill", "Nesting"):
        paper = page.locator(".papers > li", has=page.locator("h2, .facts", has_text=words))
        press(paper, "In")
        expect(paper.get_by_role("button", pressed=True)).to_have_text("In")
    check_accessible(page)
    press(page, "Full texts")
    expect(page.locator(".papers > li")).to_have_count(2)
    press(page, "Attach its PDF")
    page.get_by_label("PDF", exact=True).set_input_files(EXAMPLE / "downloads/van-der-heide-2019.pdf")
    press(page, "Attach")
    expect(page.get_by_role("button", name="Read the PDF")).to_have_count(2)
    press(page.locator(".papers > li", has_text="Quill"), "Include")
    press(paper, "Exclude")
    page.get_by_role("combobox", name="Reason").fill("No control fields")
    press(page, "Save")
    expect(paper).to_contain_text("No control fields")
    check_accessible(page)

    press(page, "Report")
    for words in ("No control fields (n = 1)", "Studies included in review (n = 1)"):
        expect(page.locator(".prisma")).to_contain_text(words)
    check_accessible(page)
    for button, words in (("BibTeX", b"Quill"), ("Screening sheet", b"No control fields")):
        download = saved(page, page.get_by_role("button", name=button).click)
        assert words in download.read_bytes()
    press(page, "Quotes")
    page.locator(".quote").first.click()
    expect(page.locator(".strong span").first).to_be_in_viewport()
    page.goto(f"{client.address}/#/library?project={folder.name}")
    expect(page.locator(".crumbs h2")).to_contain_text("How do flower strips affect wild bees on farmland? (2")


def test_papers_are_screened_by_keyboard_and_a_conflict_is_resolved(page, client):
    def shown():
        return re.findall(r"S\d{3}", page.locator(".screened .facts").first.inner_text())[0]

    folder = opened(page, client, "keys", works(8), "screening")
    expect(page.locator(".screened h2 mark")).to_have_text(["Wild bees", "hedgerows"])
    seen = []
    for keys in (["i"], ["i"], ["u"], ["r", *"mice", "Enter"], ["n", *"odd", "Escape", "m"], ["1"]):
        seen.append(shown())
        for key in keys:
            page.keyboard.press(key)
    assert seen[1] == seen[3] and len({*seen, shown()}) >= 5
    expect(page.locator(".progress h2")).to_have_text("4 of 8 read")
    expect(page.get_by_role("img", name="2 relevant papers found in 4 read")).to_be_visible()
    check_accessible(page)
    marks = {seen[0]: "in||", seen[1]: "out|mice|", seen[4]: "maybe||odd", seen[5]: "out|Off the topic|"}
    until(
        lambda: (
            marks
            == {
                key: "{decision}|{reason}|{your_note}".format(**row)
                for key, row in sheet(folder).items()
                if row["decision"]
            }
        )
    )

    press(page, "Agreement")
    download = saved(page, partial(press, page, "A sheet for them to fill in"))
    filled = download.read_bytes().replace(b"\n,,,,", b"\nout,,,,")
    press(page, "Add their marks")
    page.get_by_label("Their name").fill("Ana")
    page.get_by_label("Their sheet").set_input_files(file("back.csv", filled))
    press(page, "Add")
    expect(page.get_by_text("2 conflicts to resolve")).to_be_visible()
    press(page.get_by_role("group", name=f"Mark {seen[4]}"), "Out")
    expect(page.get_by_text("1 conflict to resolve")).to_be_visible()
    check_accessible(page)
    until(lambda: sheet(folder)[seen[4]]["agreed"] == "out")


def test_more_papers_are_the_next_best_and_those_on_screen_keep_still(page, client):
    def ids():
        return re.findall(r"S\d{3}", " ".join(page.locator(".papers > li .facts").all_inner_texts()))

    papers = [
        Work(n, f"Wild bees of farm {n}", f"Bees of hedgerows and {('genes', 'money')[n % 2]}.") for n in range(70)
    ]
    folder = opened(page, client, "many", papers, "papers")
    expect(page.locator(".papers > li")).to_have_count(30)
    before = ids()
    press(page.locator(".papers > li").first, "Out")
    client.call("research_mark", run="many", papers=before, decision="out")
    until(lambda: sheet(folder)[before[-1]]["decision"] == "out")
    best = [paper["source_id"] for paper in client.call("research_papers", run="many", limit=30)["items"]]
    press(page, "More papers")
    expect(page.locator(".rank")).to_have_text([str(number) for number in range(1, 61)])
    assert ids() == before + best
    press(page, "Actions for many")
    page.get_by_role("menuitem", name="Rename").click()
    page.get_by_label("Name", exact=True).fill("farms")
    press(page, "Rename")
    expect(page).to_have_url(re.compile("#/runs/farms"))
    expect(page.locator(".lead")).to_contain_text("30 screened")

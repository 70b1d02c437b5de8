"""Testing and widening a run's search, on the page and by the same commands."""

import json

import pytest
from browsers import check_accessible
from playwright.sync_api import expect
from scholarly import QUESTION, Work, works
from web_clients import serving

pytestmark = pytest.mark.integration


@pytest.fixture(scope="module")
def client(shared_desk):
    with serving(shared_desk) as client:
        yield client


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def test_a_search_is_tested_widened_snowballed_and_repeated(page, client):
    desk, dialog = client.desk, page.get_by_role("dialog")
    seed, key = works(1)[0], Work(2, "Bumblebees that thrive in the old hedgerows of farmland")
    cited = "1. Verrick T. Flowers that feed wild bees on farmland. Hedge Lett. 2015;6:1-9."
    desk.put("runs/bees/imports/a.ris", seed.ris())
    desk.put("runs/bees/downloads/seed.pdf", seed.pdf(cited))
    config = {"research_question": QUESTION, "dropdesk": {"phases": [0, 1, 2, 3]}}
    desk.put("runs/bees/config/run_config.json", json.dumps(config))
    page.goto(f"{client.address}/#/runs/bees?tab=coverage")
    expect(page.get_by_text("The draft finds 1 of 1 paper of yours.")).to_be_visible()

    press(page, "Add key papers")
    dialog.get_by_label("Papers").fill(f"{seed.doi}\n\n{key.title}")
    check_accessible(page)
    press(dialog, "Add")
    expect(page.locator(".papers .badge")).to_have_text(["found", "missed"])
    assert 'research widen "wild bees" "bumblebees"' in desk.cli("research", "coverage").stdout
    check_accessible(page)
    press(page, "Add “bumblebees”")
    expect(page.get_by_text("It fits the search string")).to_be_visible()
    saved = json.loads((desk.root / "runs/bees/config/run_config.json").read_bytes())
    assert saved["search_parameters"]["concept_groups"] == [["hedgerows"], ["wild bees", "bumblebees"], ["farmland"]]
    assert desk.command("research", "widen", "farmland", "arable")["concept"] == ["farmland", "arable"]

    press(page, "Follow citations")
    press(dialog, "Follow")
    expect(page.get_by_role("alert")).to_contain_text("No paper is marked in")
    desk.command("research", "mark", "in", seed.doi)
    press(dialog, "Follow")
    page.get_by_role("link", name="1 new paper").click()
    expect(page.locator(".papers > li")).to_contain_text(["Flowers that feed wild bees on farmland"])
    expect(page.locator(".papers .facts")).to_contain_text(["cited by S001"])
    assert desk.command("research", "snowball", "--direction", "backward")["source_ids"] == []

    press(page, "Coverage")
    press(page, "Search again")
    expect(page.get_by_text("The last brought no new paper.")).to_be_visible()
    desk.put("runs/bees/imports/later.ris", seed.ris() + works(1, 7)[0].ris())
    expect(page.get_by_text("The last brought 1 new paper, 1 not screened yet.")).to_be_visible()
    assert [one["doi"] for one in desk.command("research", "papers", "--only", "new")["items"]] == ["10.5555/bees.7"]

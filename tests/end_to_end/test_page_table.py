"""The evidence table on the page."""

import json

import pytest
import studies
from browsers import check_accessible, saved
from playwright.sync_api import expect
from scholarly import QUESTION
from web_clients import serving

pytestmark = pytest.mark.integration


@pytest.fixture(scope="module")
def client(shared_desk):
    with serving(shared_desk) as client:
        yield client


def test_columns_are_named_and_cells_opened_corrected_and_saved(page, client, browser_name):
    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    for name, content in studies.files().items():
        client.desk.put(f"runs/{browser_name}/{name}", content)
    client.desk.put(f"runs/{browser_name}/config/run_config.json", json.dumps({"research_question": QUESTION}))
    page.goto(f"{client.address}/#/runs/{browser_name}?tab=table")
    press("Add columns")
    page.get_by_label("Column 1", exact=True).fill("which country?")
    press("Sample size")
    press("Move column 2 up")
    check_accessible(page)
    press("Save")
    expect(page.get_by_role("columnheader")).to_have_text(["Study", "Sample size", "which country?"])
    row = page.get_by_role("row").filter(has_text="Quillon")
    expect(row.locator("q strong")).to_have_text(["48 farms", "Slovenia"], timeout=180_000)
    check_accessible(page)

    row.get_by_role("button", name=studies.PLACE).click()
    expect(page.locator("#viewer .boxes.strong span").first).to_be_visible()
    press("Close the source")

    press("Correct Sample size of Quillon (2021)")
    page.get_by_label("Its words").fill("49 farms")
    check_accessible(page)
    press("Save")
    expect(page.get_by_role("alert")).to_contain_text("not in the text of Quillon")
    page.get_by_label("Its words").fill("48 farms took part")
    press("Save")
    expect(row).to_contain_text("PDF p. 2 · chosen by you")
    expect(page.get_by_role("button", name="CSV")).to_be_visible(timeout=60_000)
    assert b",48 farms took part,,2," in saved(page, lambda: press("CSV")).read_bytes()

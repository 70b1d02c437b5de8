"""The page never says that all is done while something is due."""

from pathlib import Path

import filelock
from browsers import check_accessible, go, signed_in
from dropdesk.config.settings import ENGLISH_MODEL, PARAPHRASE_MODEL, Settings
from dropdesk.state.models.cache import cached_info
from playwright.sync_api import expect
from web_clients import serving

EXAMPLES = Path(__file__).parents[2] / "examples"
POSTING = """# Entwicklerin für Python (m/w/d)

Die Beispielwerk GmbH in Bremen sucht Verstärkung für ihre Abteilung.

## Ihr Profil

- Sie haben mehrere Jahre Erfahrung mit Python und PostgreSQL
- Sie betreuen gern die Anwendungen unserer Kundinnen und Kunden
"""


def test_a_first_german_posting_shows_its_model_being_fetched_until_its_letter_is_there(browser, desk):
    english, other = (cached_info(name, "embedder").folder for name in (ENGLISH_MODEL, PARAPHRASE_MODEL))
    (models := desk.root.parent / "cache/models").mkdir(parents=True)
    for ready in (english, cached_info(Settings().model.verifier, "verifier").folder):
        (models / ready.name).symlink_to(ready)
    desk.env["DROPDESK_CACHE"] = str(models.parent)
    desk.put("inbox/profile/cv.md", (EXAMPLES / "jobs/cv.md").read_text())
    with serving(desk) as client, signed_in(browser, client) as page:
        go(page, "Desk")
        light = page.locator(".pulse")
        expect(light).to_have_text("Up to date")
        with filelock.FileLock(models / f"{other.name}.lock"):  # as if another desk were compiling it
            desk.put("inbox/jobs/stelle.md", POSTING)
            expect(page.locator("#banner")).to_contain_text("preparing the model paraphrase-multilingual")
            expect(light).to_have_text("Getting a model ready")
            expect(page.get_by_text("Up to date")).to_have_count(0)
            check_accessible(page)
            (models / other.name).symlink_to(other)
        expect(light).to_have_text("Up to date")
        assert list(desk.root.glob("outbox/letters/*/letter.pdf"))
        expect(page.locator("#banner")).to_be_empty()

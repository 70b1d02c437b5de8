"""Take the screenshots in images/: all, or those that are named. `make pictures` runs this.

Each shows the desk as its guide has left it by the place where the picture stands.
"""

import io
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Page, expect, sync_playwright

DOCS = Path(__file__).parent
sys.path.insert(0, str(DOCS.parent / "tests"))
from browsers import go, launch_chromium, signed_in  # noqa: E402
from transcripts import CLONE, Terminal, steps  # noqa: E402

WIDTH = 1500


def cited(page: Page, question: str, mark: str) -> None:
    page.keyboard.type(f"{question}\n")
    page.get_by_label("Answer").locator(".source").first.click()
    expect(page.get_by_role("dialog", name="Source").locator(mark).first).to_be_visible()


def answers(page: Page) -> None:
    cited(page, "How long is the notice period?", "mark.quoted")


def pdf_page(page: Page) -> None:
    cited(page, "Do flower strips raise the density of wild bees?", ".strong span")


def jobs(page: Page) -> None:
    go(page, "Jobs")
    page.get_by_role("link", name="Senior Python Developer").click()
    expect(page.get_by_text("Tuned PostgreSQL queries").first).to_be_visible()


def screening(page: Page) -> None:
    page.evaluate("location.hash = '#/runs/flower-strips?tab=screening'")
    expect(page.locator("main mark").first).to_be_visible()


def assistants(page: Page) -> None:
    page.evaluate("location.hash = '#/settings/assistants'")
    # The entry has two paths of this machine, for which the guides have their reader's.
    page.locator("main pre").evaluate(
        r"""(entry, clone) => entry.textContent = entry.textContent
            .replace(/"[^"]*(\/\.venv\/|\/desk")/g, (_, rest) => `"${clone}${rest}`)""",
        CLONE,
    )


# Each with its guide, the picture up to which that is followed, and its height.
PICTURES: dict[str, tuple[Callable[[Page], None], str, str, int]] = {
    "answers": (answers, "answers.md", "answers", 600),
    "jobs": (jobs, "job-applications.md", "jobs", 960),
    "screening": (screening, "literature.md", "screening", 620),
    "page": (pdf_page, "literature.md", "screening", 680),
    "assistants": (assistants, "api.md", "assistants", 780),
}


def take(browser: Browser, name: str) -> None:
    show, guide, place, height = PICTURES[name]
    with tempfile.TemporaryDirectory() as folder, Terminal(folder) as terminal:
        for command, _ in steps((DOCS / guide).read_text("utf-8").partition(f"(images/{place}.png)")[0]):
            terminal.run(command)
        with signed_in(browser, terminal.client) as page:
            page.set_viewport_size({"width": WIDTH, "height": height})
            show(page)
            page.mouse.move(0, 0)
            picture = Image.open(io.BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE).save(DOCS / f"images/{name}.png", optimize=True)


if __name__ == "__main__":
    with sync_playwright() as playwright:
        chromium = launch_chromium(playwright)
        for wanted in sys.argv[1:] or PICTURES:
            take(chromium, wanted)

"""The manual keeps step with the code."""

import re
import runpy
from pathlib import Path

import pytest

PROJECT = Path(__file__).parent.parent
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


@pytest.mark.parametrize("name", ["commands.md", "settings.md"])
def test_a_reference_is_what_the_code_says(name):
    current_text = runpy.run_path(str(PROJECT / "docs/write_references.py"))["current_text"]
    assert (PROJECT / "docs" / name).read_text("utf-8") == current_text(name), "run `make docs`"


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    targets = {
        page: re.findall(r"\]\(([\w./-]+)[#)]", re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))) for page in PAGES
    }
    assert [(page.name, to) for page in PAGES for to in targets[page] if not (page.parent / to).exists()] == []
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= set(targets[PAGES[0]])


def test_pages_that_messages_name_exist():
    sources = (
        path for folder in ("daemon", "handlers", "state", "config") for path in (PROJECT / folder).rglob("*.py")
    )
    named = {name for path in sources for name in re.findall(r"\bdocs/[a-z-]+\.md", path.read_text("utf-8"))}
    assert named and [name for name in named if not (PROJECT / name).exists()] == []

"""The manual keeps step with the code."""

import re
import runpy
from pathlib import Path

import pytest

PROJECT = Path(__file__).parent.parent
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("name", ["commands.md", "operations.md", "settings.md"])
def test_a_reference_is_what_the_code_says(name):
    current_text = runpy.run_path(str(PROJECT / "docs/write_references.py"))["current_text"]
    assert (PROJECT / "docs/reference" / name).read_text("utf-8") == current_text(name), "run `make docs`"


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def links(page):
    """Each as the file that it leads to, and the heading there if it names one."""
    found = re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", prose(page))
    return [(page.parent / to if to else page, anchor) for to, anchor in found]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert [to for to, _ in links(page) if not to.exists()] == []
    assert [(to.name, anchor) for to, anchor in links(page) if anchor and anchor not in anchors(to)] == []


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) <= {to for to, _ in links(PAGES[0])}


def test_paths_that_the_architecture_names_exist():
    named = re.findall(r"`((?:daemon|handlers|state|config|tests)/[\w/.]*)`", prose(PROJECT / "docs/architecture.md"))
    assert named and [name for name in named if not (PROJECT / name).exists()] == []


def test_pages_that_messages_name_exist():
    sources = (
        path for folder in ("daemon", "handlers", "state", "config") for path in (PROJECT / folder).rglob("*.py")
    )
    named = {
        name for path in sources for name in re.findall(r"\bdocs/(?:reference/)?[a-z-]+\.md", path.read_text("utf-8"))
    }
    assert named and [name for name in named if not (PROJECT / name).exists()] == []

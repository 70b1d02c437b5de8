"""The manual keeps step with the code."""

import re
import runpy
import shlex
from pathlib import Path

import click
import pytest
from dropdesk.daemon.cli import dropdesk
from transcripts import Terminal, agree, steps

PROJECT = Path(__file__).parent.parent
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").rglob("*.md"))]
GUIDES = [page for page in PAGES if steps(page.read_text("utf-8"))]
OTHER_PAGES = [
    PROJECT / "CONTRIBUTING.md",
    PROJECT / "CHANGELOG.md",
    *sorted((PROJECT / "examples").rglob("README.md")),
]


def test_the_references_are_what_the_code_says():
    script = runpy.run_path(str(PROJECT / "docs/write_references.py"))
    texts = {page: page.read_text("utf-8") for page in sorted(script["FOLDER"].glob("*.md"))}
    for page, text in texts.items():
        assert text == script["current_text"](page), "run `make docs`"
    assert {name for text in texts.values() for _, name in script["BLOCK"].findall(text)} == set(script["WRITERS"])


@pytest.mark.integration
@pytest.mark.parametrize("guide", GUIDES, ids=lambda page: page.name)
def test_the_commands_of_a_guide_print_what_it_shows(guide, tmp_path):
    with Terminal(tmp_path) as terminal:
        for command, shown in steps(guide.read_text("utf-8")):
            printed = terminal.run(command)
            assert agree(shown, printed), f"$ {command}\n{printed}\nThe guide shows:\n{shown}"


@pytest.mark.parametrize(
    ("printed", "is_same"),
    [
        ("Desk  /home/alex/desk\nsent 2027-05-04\n7e5eba74   75%  draft\nlast", True),
        ("Desk /home/alex/desk\nsent 2026-12-31\n72f41f74   77%  draft\none\ntwo\nlast\n", True),
        ("Desk  /home/alex/desk\nsent 2026-12-31\n72f41f74   57%  draft\nlast", False),
        ("Desk  /home/alex/desk\nsent 2026-12-31\n72f41f74   77%  sent\nlast", False),
        ("Desk  /home/alex/desk\n72f41f74   77%  draft\nlast", False),
        ("Desk  /home/alex/desk\nsent 2026-12-31\n72f41f74   77%  draft\nlast\nError: no", False),
        ("", False),
    ],
)
def test_output_may_differ_only_in_dates_ids_and_a_few_points_of_a_score(printed, is_same):
    assert agree("Desk  /home/alex/desk\nsent 2026-12-31\n72f41f74   77%  draft\n…\nlast", printed) == is_same


def test_commands_that_no_test_can_run_have_the_right_names_and_flags():
    blocks = (block for page in PAGES for block in re.findall(r"(?s)```sh\n(.*?)```", page.read_text("utf-8")))
    lines = [line for block in blocks for line in re.findall(r"(?m)^(?:sudo )?dropdesk ([^|<>&\n]*)", block)]
    assert lines
    for line in lines:
        words, command = shlex.split(line, comments=True), dropdesk
        while isinstance(command, click.Group) and words and not words[0].startswith("-"):
            _, command, words = command.resolve_command(click.Context(command), words)
        known = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= known | {"--desk", "--json"}, line


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def links(page):
    """Each as the file that it leads to, and the heading there if it names one."""
    found = re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", prose(page))
    return [(page.parent / to if to else page, anchor) for to, anchor in found]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES + OTHER_PAGES, ids=lambda page: str(page.relative_to(PROJECT)))
def test_links_lead_somewhere(page):
    assert [to for to, _ in links(page) if not to.exists()] == []
    assert [(to.name, anchor) for to, anchor in links(page) if anchor and anchor not in anchors(to)] == []


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) <= {to for to, _ in links(PAGES[0])}


def test_every_picture_is_shown():
    assert set((PROJECT / "docs/images").iterdir()) <= {to.resolve() for page in PAGES for to, _ in links(page)}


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

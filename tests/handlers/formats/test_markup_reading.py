import pytest
from document_maker import outline, read, texts

NOTE = """\
---
title: Pump log
tags: [water, "on site"]
Status: no
---
Before any heading.

## The *main* pump ##

- first
  goes on
  1. inner

> quoted

```sh
# not a heading
```

| Part | Hours |
|------|-------|
| Seal | 400   |

<!-- unseen -->

Underlined
----------
[site]: https://example.org
"""


def test_markdown_blocks_are_spans_of_the_file(tmp_path):
    document = read(tmp_path / "a.md", NOTE)
    assert document.text.endswith(NOTE.partition("no\n---\n")[2])
    assert outline(document) == [
        ("paragraph", "Tags: water, on site"),
        ("paragraph", "Status: no"),
        ("paragraph", "Before any heading."),
        ("heading", "The *main* pump"),
        ("list_item", "- first\n  goes on"),
        ("list_item", "1. inner"),
        ("paragraph", "quoted"),
        ("code", "```sh\n# not a heading\n```"),
        ("table_header", "| Part | Hours |"),
        ("table_row", "| Seal | 400   |"),
        ("heading", "Underlined"),
        ("reference", "[site]: https://example.org"),
    ]
    assert document.blocks[2].locator == {"heading": "", "start_line": 6, "end_line": 6}
    assert document.blocks[4].locator == {"heading": "The main pump", "start_line": 10, "end_line": 11}
    assert (document.title, document.tags, document.warnings) == ("Pump log", ["water", "on site"], [])
    assert document.front_matter["status"] == "no"


BOMB = "a0: &a0 [x, x, x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}, *a{n}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("front", "title"),
    [
        ("---\ntitle: Pumps\n", "Pumps"),
        ("---\ntitle: Pumps: a guide\n---\n", "Pumps: a guide"),
        ("---\ntitle: *x*\n---\n", "*x*"),
        ("---\ntitle: Pumps\n\ttags: [a\n---\n", "Pumps"),
        (f"---\ntitle: Pumps\n{BOMB}---\n", "Pumps"),
        (f"---\ntitle: Pumps\ndeep: {'[' * 5000}\n---\n", "Pumps"),
        ("+++\ntitle = Pumps\n+++\n", "Pumps"),
    ],
    ids=["unclosed", "colon", "star", "tab", "aliases", "nesting", "toml"],
)
def test_broken_front_matter_costs_only_a_warning(tmp_path, front, title):
    document = read(tmp_path / "a.md", f"{front}\nThe body.\n\n---\n\nThe end.\n")
    assert (document.title, texts(document.body())) == (title, ["The body.", "The end."])
    assert document.body().blocks[0].locator["start_line"] == front.count("\n") + 2
    assert "front matter" in document.warnings[0]


def test_a_list_where_text_is_expected(tmp_path):
    document = read(tmp_path / "a.md", "---\ntitle:\n  - One\n  - Two\n---\nBody")
    assert document.title == "One, Two"
    assert "title" in document.warnings[0]


def test_text_between_two_rules_is_no_front_matter(tmp_path):
    document = read(tmp_path / "a.md", "---\n\nJust a thought.\n\n---\nMore.")
    assert (texts(document), document.warnings) == (["Just a thought.", "More."], [])


def test_deep_nesting_loses_no_words(tmp_path):
    assert "deepest" in texts(read(tmp_path / "a.md", ">" * 500 + " deepest\n"))[0]


def test_plain_text(tmp_path):
    document = read(tmp_path / "a.txt", "Plan\n====\nWe meet on\n3. März at noon:\n- bread\n  and jam\n- tea\n")
    assert outline(document) == [
        ("heading", "Plan"),
        ("paragraph", "We meet on\n3. März at noon:"),
        ("list_item", "- bread\n  and jam"),
        ("list_item", "- tea"),
    ]
    assert (document.title, document.blocks[2].locator_type) == ("Plan", "line")


def test_restructured_text(tmp_path):
    text = "=====\nGuide\n=====\n\n.. _top:\n\nUse\n---\nRun::\n\n    make\n\n    make all\n\n.. include:: other.rst\n"
    document = read(tmp_path / "a.rst", text)
    assert outline(document) == [
        ("heading", "Guide"),
        ("heading", "Use"),
        ("paragraph", "Run::"),
        ("code", "    make\n\n    make all"),
        ("paragraph", ".. include:: other.rst"),
    ]
    assert [block.level for block in document.blocks[:2]] == [1, 2]
    assert document.blocks[3].locator == {"start_line": 11, "end_line": 13}


def test_org(tmp_path):
    text = "#+TITLE: Garden\n#+DATE: <2024-03-15 Fri>\n** Beds\n- peas\n| a | b |\n|---+---|\n| 1 | 2 |\n"
    document = read(tmp_path / "a.org", text + "#+begin_src sh\n* x\n#+end_src\nDone.")
    assert outline(document) == [
        ("paragraph", "Garden"),
        ("heading", "Beds"),
        ("list_item", "- peas"),
        ("table_header", "| a | b |"),
        ("table_row", "| 1 | 2 |"),
        ("code", "#+begin_src sh\n* x\n#+end_src"),
        ("paragraph", "Done."),
    ]
    assert (document.source_type, document.title, document.source_date) == ("text", "Garden", "2024-03-15")

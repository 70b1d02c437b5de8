import os
from datetime import datetime

import pytest
from document_maker import read


@pytest.mark.parametrize(
    "text",
    [
        "Date: 2024-03-15",
        "* **Date:** 15 March 2024",
        "Last updated on Friday, March 15th, 2024.",
        "Stand: 15.03.2024",
        "Datum: 15.03.24",
        "Köln, den 15. März 2024",
        "Date: 3/15/2024",
        "Date: 15/03/2024",
        "15 Mar 2024",
        "Date: 15-March-24",
        "March 15, 2024 · 6 min read",
        "By Ada Byron on March 15, 2024",
        "## Date\n\n2024-03-15",
        "| Date | 2024-03-15 |\n|---|---|",
        "Invoice 17 Date: 2024-03-15",
        "Created: 2020-01-20\n\nUpdated: 2024-03-15T10:00:00Z",
        "# Meeting notes 2024-03-15",
        "# Protokoll der Sitzung vom 15.03.2024",
        "## Changelog\n\n- 2024-05-20: Reworded\n- 2024-03-15: First draft",
    ],
)
def test_stated_dates(tmp_path, text):
    document = read(tmp_path / "a.md", f"# Pumps\n\n{text}\n\nThe body.")
    assert (document.source_date, document.date_origin) == ("2024-03-15", "stated")


@pytest.mark.parametrize(
    "text",
    [
        "The wall fell on 9 November 1989.",
        "Die Mauer fiel am 9. November 1989.",
        "Please reply by 2024-03-15.",
        "As of 2020-03-01, the tool is gone.",
        "Deadline: 15 March 2024",
        "Due date: 2024-03-15",
        "Date of birth: 15.03.1980",
        "Geburtsdatum: 15.03.1980",
        "## Next meeting\n\n15 March 2024",
        "March 2019 – June 2021",
        "Version 1.2.2024.7",
        "Date: 2024-02-31",
        "```\nDate: 2024-03-15\n```",
        "| When | What |\n|---|---|\n| 2024-03-15 | Rain |",
    ],
)
def test_mentioned_dates_are_not_the_documents(tmp_path, text):
    path = tmp_path / "a.md"
    path.write_text(f"# Pumps\n\n{text}\n", encoding="utf-8")
    os.utime(path, (0, datetime(2022, 5, 4, 12).timestamp()))
    document = read(path)
    assert (document.source_date, document.date_origin) == ("2022-05-04", "modified")


@pytest.mark.parametrize("text", ["Date: 01/02/2024", "---\ndate: 01/02/2024\n---\nBody"])
def test_an_ambiguous_date_is_named_and_not_used(tmp_path, text):
    document = read(tmp_path / "a.md", text)
    assert document.date_origin == "modified"
    assert '"01/02/2024" could have its day or its month first' in document.warnings[0]


def test_front_matter_then_text_then_metadata(tmp_path):
    note = read(tmp_path / "a.md", "---\nlast-updated: 2021-01-02\n---\nDate: 2022-01-02")
    assert (note.source_date, note.date_origin) == ("2021-01-02", "front_matter")
    meta = '<meta name="date" content="2023-01-02T08:00:00Z">'
    assert read(tmp_path / "a.html", f"{meta}<p>Date: 2022-01-02").source_date == "2022-01-02"
    page = read(tmp_path / "a.html", f"{meta}<p>Hello")
    assert (page.source_date, page.date_origin) == ("2023-01-02", "metadata")


@pytest.mark.parametrize("name", ["Meeting 2024-03-15", "2024_03_15_notes", "scan_20240315_1200", "Sitzung 15.03.2024"])
def test_a_whole_date_in_the_name_beats_only_the_modification_time(tmp_path, name):
    document = read(tmp_path / f"{name}.md", "The body.")
    assert (document.source_date, document.date_origin) == ("2024-03-15", "name")
    assert read(tmp_path / f"{name}.md", "Date: 2022-01-02").source_date == "2022-01-02"


@pytest.mark.parametrize("name", ["order 120240315", "2024-13-45", "release 10.11.24"])
def test_other_numbers_in_a_name_are_no_date(tmp_path, name):
    assert read(tmp_path / f"{name}.md", "The body.").date_origin == "modified"

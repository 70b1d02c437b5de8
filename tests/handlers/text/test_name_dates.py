from pathlib import PurePath

import pytest
from document_maker import read
from dropdesk.handlers.text.name_dates import date_in_path


@pytest.mark.parametrize(
    "path",
    [
        *("Meeting 2024 03 15.md", "2024.03.15 notes.txt", "notes_2024_3_15.md", "20240315.md", "2024-03-15T10-11.md"),
        *(
            "15.3.2024.md",
            "Brief vom 15.03.24.docx",
            "15_03_2024.md",
            "03-15-2024.md",
            "03.15.2024.md",
            "15 03 2024.md",
        ),
        *("15 March 2024.md", "15. März 2024.md", "15. Ma\u0308rz 2024.md", "15-maerz-2024.md", "15Mar2024.md"),
        *("March 15th, 2024.md", "minutes_mar_15_2024.md", "2024-Mar-15.md", "15-Mar-24.md", "Minutes Mar 15 24.md"),
        *("240315_Protokoll.md", "Minutes 3-15-24.md", "Invoice 2024-03-15.pdf", "Invoice 20230101 2024-03-15.pdf"),
        *("IMG_20240315_101112.jpg", "PXL_20240315_101112345.jpg", "IMG-20240315-WA0001.jpg", "20240315101112.pdf"),
        *("Screenshot 2024-03-15 at 10.11.12.png", "CamScanner 03-15-2024 10.11.pdf", "CCF15032024_0001.pdf"),
        *("doc00123420240315101112.pdf", "SKM_C22724031510110.pdf", "01_2024-03-15.md", "2024-03-15-2.md"),
        *("2024-03-15 Board/minutes.md", "2024-03-15/papers/a.md", "journal/2024/03/15/a.md", "2023-01/2024-03-15.md"),
    ],
)
def test_a_day(path):
    assert date_in_path(PurePath(path))[1:3] == ("2024-03-15", True)


@pytest.mark.parametrize(
    "path", ["Report 2024-03.md", "März 2024.md", "2024 March.md", "Miete_03-2024.pdf", "2024.03.md", "2024/03/a.md"]
)
def test_a_month(path):
    assert date_in_path(PurePath(path))[1:3] == ("2024-03-01", False)


@pytest.mark.parametrize(
    "path",
    [
        *("Invoice 20240315.pdf", "INV-2024-03.pdf", "Rechnung_2024-0315.pdf", "RE20240315.pdf", "#20240315.md"),
        *("Beschluss 2024-03.md", "v10.11.24.md", "release 10.11.24.md", "node-20.11.10.md", "python 3.11.10.md"),
        *("ubuntu 2024.03.md", "tool 1.2.2024.7.md", "10.0.12.24.log", "2024-13-45.md", "2024-02-30.md", "Q3 2024.md"),
        *("Season 2011-12.md", "2019-2020.md", "1998 World Cup.md", "Strike of May 1919.md", "Marketing 2024.md"),
        *("IMG_1234.jpg", "0012-use-postgres.md", "2403.01512.pdf", "Call at 10.11.12.md", "tax due 2024-03-15.md"),
        *("Backup 2024-03-15/a.md", "a (conflicted copy 2024-03-15).md", "2024-03-15/a/b/c.md", "99991231.md"),
    ],
)
def test_other_numbers(path):
    assert date_in_path(PurePath(path)) is None


@pytest.mark.parametrize("written", ["03-04-2024", "03042024", "10_11_12"])
def test_a_date_that_could_be_several_is_named_and_not_used(tmp_path, written):
    document = read(tmp_path / f"Minutes {written}.md", "The body.")
    assert document.date_origin == "modified"
    assert f'"{written}" could have its day or its month first' in document.warnings[0]


@pytest.mark.parametrize(
    ("name", "day"),
    [("2015 11 10.html", "2015-11-10"), ("2023-01.html", "2023-01-02"), ("2015-11-10/a.html", "2023-01-02")],
)
def test_the_files_own_name_comes_before_the_day_of_its_export(tmp_path, name, day):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    assert read(tmp_path / name, '<meta name="date" content="2023-01-02"><p>Hello').source_date == day

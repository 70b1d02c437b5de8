"""The reference that a PDF prints of itself."""

import pytest
from dropdesk.handlers.research.pdfs.byline import read_authors
from dropdesk.handlers.research.pdfs.imprint import read_imprint
from dropdesk.handlers.text.document import Document

TITLE = "Wild bees in the hedgerows of farmland"
TWO = ["Ada M. Quill", "Jan van der Berg"]
PLACE = "University of Hiveton, San Marino"


@pytest.mark.parametrize(
    ("lines", "authors"),
    [
        (["Ada M. Quill^1,2* and Jan van der Berg³", f"¹ {PLACE}"], TWO),
        (["Ada M. Quill ᵃ,ᵇ, Jan van der Berg ᵇ,⁎"], TWO),
        (["Ada M. Quill∗¹ Jan van der Berg² quill@example.org"], TWO),
        (["ADA M. QUILL, MD, PhD; Jan van der Berg, Senior Member, IEEE"], TWO),
        (["Prof. Dr. Ada M. Quill,", "Jan van der Berg", "San Marino"], TWO),
        (["Ada M. Quill", PLACE, "San Marino", "quill@example.org", "Jan van der Berg", "berg@example.org"], TWO),
        (["Practical Lessons", "Ada M. Quill · Jan van der Berg"], TWO),
        (["Ada M. Quill†, Jan van der Berg", "Beeswax AI † University of Hiveton"], TWO),
        (["Practical Lessons", PLACE], []),
        (["Abstract", "Ada M. Quill"], []),
    ],
)
def test_the_authors_are_the_names_below_the_title(lines, authors):
    assert read_authors(TITLE, ["Research", "Wild bees in the", "hedgerows of farmland", *lines], "") == authors


def test_the_metadatas_authors_count_only_if_the_page_has_them():
    assert read_authors(TITLE, [TITLE, "Abstract", " ".join(TWO)], "; ".join(TWO)) == TWO
    assert read_authors(TITLE, [TITLE, "Abstract"], "; ".join(TWO)) == []


def imprint(*lines, **stated):
    document = Document(source_type="pdf", text="", blocks=[])
    return read_imprint(document, lines, TITLE, TWO, stated).model_dump(exclude_none=True)


WHOLE = {"venue": "Hive Studies", "year": 2020, "volume": "12"}


@pytest.mark.parametrize(
    ("line", "rest"),
    [
        ("Hive Studies 12 (2020) 101–108", {"pages": "101–108"}),
        ("A. Quill et al. / Hive Studies 12 (2020) 104501", {"article_number": "104501"}),
        ("Quill et al. Hive Studies (2020) 12:7 https://doi.org/10.5555/12-7", {"article_number": "7"}),
        ("Hive Studies. 2020;12(3):101-108. doi:10.5555/1", {"issue": "3", "pages": "101-108"}),
        ("Hive Studies 2020, 12, 345; doi:10.5555/1", {"article_number": "345"}),
        ("Hive Studies 12, 101–108 (2020)", {"pages": "101–108"}),
        ("Hive Studies, Vol. 12, No. 3, pp. 101–108, May 2020", {"issue": "3", "pages": "101–108"}),
        (
            "Hive Studies | www.example.org 1 May 2020 | Volume 12 | Issue 3 | e1234",
            {"issue": "3", "article_number": "e1234"},
        ),
        (
            f"Citation: Quill AM, van der Berg J (2020) {TITLE}. Hive Studies 12(3): e1234. doi:10.5555/1",
            {"issue": "3", "article_number": "e1234"},
        ),
    ],
)
def test_the_line_in_which_a_paper_cites_itself(line, rest):
    assert imprint(line) == WHOLE | rest


@pytest.mark.parametrize(
    "line",
    [
        "¹ See Verrick, Hive Studies 12 (2020) 101–108.",
        "² Tom Verrick, Hive Studies 12 (2020) 101–108.",
        "1 Verrick T. Nests. Hive Studies. 2020;12(3):101-108.",
        "Verrick et al. Hive Studies (2020) 12:7",
        "Received 12 May 2020, 10:30",
        "Meeting 10:30",
        "Bees were mixed with wasps at 3:1",
        "JOURNAL OF LATEX CLASS FILES, VOL. 14, NO. 8, AUGUST 2015",
    ],
)
def test_no_other_line_is_taken_for_it(line):
    assert imprint(line) == {}


def test_the_metadatas_journal_counts_only_if_the_page_has_it():
    stated = {"publicationName": "Hive Studies", "volume": "12", "coverDate": "2020-05-01"}
    assert (imprint("Hive Studies", **stated), imprint("Wasp Letters", **stated)) == (WHOLE, {})

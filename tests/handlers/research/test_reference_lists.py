import pytest
from dropdesk.handlers.research.search.snowballing.reference_lists import cited_paper, entries_of

TITLE = "Hedges vs. fences: where wild bees nest"
STYLES = [
    f"Quillon, A., & van Verrick, T.-J. (2019). {TITLE}. Hedge Letters, 12(3), 2001–2012.",
    f"Quillon A, van Verrick TJ, et al. {TITLE}. Hedge Lett. 2019;12(3):2001-12.",
    f"Quillon A, Verrick T: {TITLE}. Hedge Lett 2019, 12:1998–2012.",
    f"Quillon A, Verrick T (2019) {TITLE}. Hedge Lett 12:1–9",
    f"Quillon, A., Verrick, T., 2019. {TITLE}. Hedge Lett. 12, 1–9.",
    f"Quillon, A. and Verrick, T. (2019a) ‘{TITLE}’, Hedge Letters, 12(3), pp. 1–9.",
    f"A. Quillon and T. Verrick, “{TITLE},” Hedge Letters, vol. 12, pp. 1–9, 2019.",
    f"Ada B. Quillon, Tom van Verrick, and Émile Šor. 2019. {TITLE}. In Proceedings of HEDGE 2018.",
    f"Ada Quillon and Tom Verrick. {TITLE}. Hedge Letters, 12:1–9, 2019.",
    f"Quillon, Ada, and Tom Verrick. 2019. “{TITLE}.” Hedge Letters 12 (3): 1–9.",
    f"Quillon, A. & Verrick, T. {TITLE}. Hedge Lett. 12, 1–9 (2019).",
]


@pytest.mark.parametrize("entry", STYLES)
def test_the_usual_styles_give_title_year_and_first_author(entry):
    paper = cited_paper(entry)
    assert (paper.title, paper.year) == (TITLE, 2019) and "Quillon" in paper.authors[0]


def test_identifiers_are_taken_even_when_a_line_broke_them():
    assert cited_paper(f"{STYLES[0]} https://doi.org/10.5555/ bees.2019. 12").doi == "10.5555/bees.2019.12"
    assert cited_paper(f"Ada Quillon. 2019. {TITLE}. ArXiv, abs/1901.00001v2.").arxiv_id == "1901.00001"


def test_an_entry_without_a_title_stands_for_itself_and_other_text_is_no_entry():
    entry = "A. Quillon and T. Verrick, Phys. Bee B 12, 345 (2019)."
    assert (cited_paper(entry).title, cited_paper(entry).year) == (entry, 2019)
    assert cited_paper("The authors declare no conflict of interest.") is None


def test_entries_are_whole_however_the_columns_fell():
    one, two, three = STYLES[7], STYLES[1], STYLES[2]
    for cut in (
        "Ada B. Quillon, Tom van",
        "Ada B. Quillon, Tom van Verrick, and",
        one[: one.index(" Hedges")],
        one[: one.index(" where")],
    ):
        assert entries_of([one, cut, one.removeprefix(cut).strip(), one]) == [one] * 3
    foot = ["Received 3 May 2020", "doi:10.5555/own Cite this article as: Sor: Bees. 2020"]
    assert entries_of([f"1. {two} 2. {three[:30]}", three[30:].strip(), f"3. {two}", *foot])[::2] == [two, two]

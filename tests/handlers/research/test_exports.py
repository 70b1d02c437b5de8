import json

import pytest
from dropdesk.config.settings import Settings
from dropdesk.handlers.core.errors import FileFault
from dropdesk.handlers.core.source import ReadOptions, Source
from dropdesk.handlers.research.exports.reader import read_export

TITLE = "Bees & hedges: 50% more in Württemberg"
CSL = {
    "title": TITLE,
    "DOI": "10.5555/Bees.1",
    "issued": {"date-parts": [[2021, 3]]},
    "container-title": "Hedge Letters",
}
CSL |= {"page": "349–369", "author": [{"family": "Müller", "given": "Ada"}, {"family": "Verrick", "given": "Tom"}]}
EXPORTS = {
    "ris": f"Provider: Invented\n\n1.\nTY  - JOUR\nT1  - {TITLE}\nA1  - Müller, Ada\nA1  - Verrick, Tom\n"
    "Y1  - 2021//\nJF  - Hedge Letters\nSP  - 349\nEP  - 369\nN1  - References: Other, doi:10.5555/other\n"
    "more of them\nL3  - http://dx.doi.org/10.5555%2FBees.1\nER  -\n",
    "bibtex": "% exported\n@string{hl = {Hedge Letters}}\n"
    '@ARTICLE{a,\nAuthor = {M{\\"u}ller, Ada and Verrick,\n Tom},\n'
    'title = "{Bees} \\& hedges: 50% more in W\\"{u}rttemberg", journal = hl, year = 2021, pages = {349--369},\n'
    "doi = {10.5555/Bees.1}}\n",
    "nbib": "PMID- 123\nDP  - 2021 Mar\nTI  - Bees & hedges: 50% more in\n      Württemberg\nPG  - 349-69\n"
    "LID - S01 [pii]\nLID - 10.5555/Bees.1 [doi]\nFAU - Müller, Ada\nAU  - Müller A\nFAU - Verrick, Tom\n"
    "JT  - Hedge Letters\n",
    "wos": "FN Web of Science\nVR 1.0\nPT J\nAU Müller, A\n   Verrick, T\nAF Müller, Ada\n   Verrick, Tom\n"
    "TI Bees & hedges: 50% more\n   in Württemberg\nSO Hedge Letters\nCR Other, 2001, DOI 10.5555/other\n"
    "PY 2021\nBP 349\nEP 369\nDI 10.5555/Bees.1\nER\n\nEF\n",
    "wos table": "PT\tAF\tTI\tSO\tPY\tBP\tEP\tDI\tUT\n"
    f"J\tMüller, Ada; Verrick, Tom\t{TITLE}\tHedge Letters\t2021\t349\t369\t10.5555/Bees.1\tWOS:1\n",
    "scopus": "Authors,Author full names,Title,Year,Source title,Page start,Page end,DOI,References\n"
    f'Müller A.,"Müller, Ada (57); Verrick, Tom (58)",{TITLE},2021,Hedge Letters,349,369,10.5555/Bees.1,'
    f"{'x' * 200_000}\n",
    "german excel": f'sep=;\nTitel;Autor;Jahr;Zeitschrift;Pages;DOI;;\n{TITLE};"Müller, Ada; Verrick, Tom";2021;'
    "Hedge Letters;349-369;https://doi.org/10.5555/Bees.1;;\n;;;;;;;\n",
    "endnote": '<?xml version="1.0" encoding="UTF-8"?><xml><records><record><contributors><authors><author><style>'
    "Müller, Ada</style></author><author>Verrick, Tom</author></authors></contributors><titles><title>"
    f"{TITLE.replace('&', '&amp;')}</title><secondary-title>Hedge Letters</secondary-title></titles>"
    "<pages>349-69</pages><dates><year>2021</year></dates>"
    "<electronic-resource-num>10.5555/Bees.1</electronic-resource-num></record></records></xml>",
    "enw": f"%0 Journal Article\n%T {TITLE}\n%A Müller, Ada\n%A Verrick, Tom\n%J Hedge Letters\n%D 2021\n%P 349-369\n"
    "%R 10.5555/Bees.1\n",
    "csl": json.dumps([CSL], ensure_ascii=False, indent=1),
}


@pytest.fixture
def read(tmp_path):
    def reading(content):
        (path := tmp_path / "export.txt").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_export(Source(path, ReadOptions.of(Settings())))

    return reading


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", EXPORTS)
def test_every_format_gives_the_same_record_however_it_was_saved(read, name, encoding):
    (paper,) = read(EXPORTS[name].replace("\n", "\n" if encoding == "utf-8" else "\r\n").encode(encoding)).papers
    assert (paper.title, paper.doi, paper.year) == (TITLE, "10.5555/bees.1", 2021)
    assert (paper.authors, paper.venue, paper.pages) == (["Müller, Ada", "Verrick, Tom"], "Hedge Letters", "349-369")


@pytest.mark.parametrize(
    ("content", "titles"),
    [
        ("TY  - JOUR\nTI  - One\nTY  - JOUR\nAU  - No, Title\nER  - \n\ufeffTY  - JOUR\nTI  - Two", ["One", "Two"]),
        ("@article{a, title={One}}\n@article{b, title={Broken, year=1\n\n@article{a, title={Two}}", ["One", "Two"]),
        ('[{"title": "One"}, 7, {"title": "Two", "author": "?", "issued": "2020"}]', ["One", "Two"]),
    ],
)
def test_a_bad_record_costs_only_itself(read, content, titles):
    export = read(content)
    assert [paper.title for paper in export.papers] == titles
    assert len(export.set_aside) == 1 and export.set_aside[0].startswith("record 2")


@pytest.mark.parametrize(
    ("cell", "authors"),
    [
        ("Quillon AB, van Verrick T.", ["Quillon, A. B.", "van Verrick, T."]),
        ("Quillon, A., Verrick, T.-J.", ["Quillon, A.", "Verrick, T.-J."]),
        ("Quillon, Ada", ["Quillon, Ada"]),
        ("Ada B. QuillonTom McVerrick", ["Ada B. Quillon", "Tom McVerrick"]),
        ("[No author name available]", []),
    ],
)
def test_authors_are_told_apart(read, cell, authors):
    assert read(f'Item Title,Item DOI,Authors\nBees,,"{cell}"\n').papers[0].authors == authors


@pytest.mark.parametrize(
    ("content", "titles"),
    [
        ("Title\nBees, wasps; and ants\n", ["Bees, wasps; and ants"]),
        ('Title,Year\n"Bees,2020\nMoths,2021\n', ['"Bees', "Moths"]),
        ('TI\tUT\n"Bees" of hedges\tWOS:1\n', ['"Bees" of hedges']),
        ("Search: bees; wasps\n\nTitle,Authors\nBees,A; B; C; D\n", ["Bees"]),
    ],
)
def test_a_table_keeps_its_titles_whole(read, content, titles):
    assert [paper.title for paper in read(content).papers] == titles


@pytest.mark.parametrize("cell", ["1234", "1,234", "1.234", "1\u00a0234", "1234.0", "1234,00"])
def test_a_count_is_read_as_spreadsheets_write_it(read, cell):
    assert [paper.citations for paper in read(f"Title;Cited by\nBees;{cell}\nTotal;{cell}\n").papers] == [1234]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "is empty"),
        ("Remember to export the search.", "no export"),
        (b"%PDF-1.4 ...", "is a PDF"),
        (b"PK\x03\x04", "workbook"),
        ('[{"title": "cut', "not valid JSON"),
        ("<xml><records><record>", "not valid XML"),
    ],
)
def test_another_file_is_refused_with_its_cause(read, content, words):
    with pytest.raises(FileFault, match=words):
        read(content)


@pytest.mark.parametrize(("old", "new"), [(" ", "\xa0"), ("- ", "– "), ("ü", "u\u0308")])
@pytest.mark.parametrize("name", ["ris", "nbib"])
def test_an_export_may_have_been_pasted_through_a_word_processor(read, name, old, new):
    assert read(EXPORTS[name].replace(old, new)).papers == read(EXPORTS[name]).papers


@pytest.mark.parametrize("name", ["ris", "bibtex", "nbib", "wos"])
def test_an_export_is_known_to_be_cut_off_wherever_in_a_record_that_was(read, name):
    one = EXPORTS[name].removesuffix("\nEF\n") + "SO  - Hedge Lett. 2021.\n" * (name == "nbib")
    whole = one + one.removeprefix("FN Web of Science\n") + "EF\n" * (name == "wos")
    assert not read(whole).is_cut_off and not read(whole.replace("\n", "\r\n").rstrip()).is_cut_off
    for end in range(whole.rindex("Bees} " if name == "bibtex" else "Bees &"), len(whole) - 25, 7):
        assert read(whole[:end]).is_cut_off, whole[:end][-30:]


def test_a_table_is_known_to_be_cut_off_within_a_quoted_cell(read):
    assert read('Title,Abstract\nBees,"Many, and"\nMoths,"Few, but').is_cut_off
    assert not any(read(text).is_cut_off for text in EXPORTS.values())

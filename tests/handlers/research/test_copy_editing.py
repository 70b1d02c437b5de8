"""What a copy editor would mend in a record before it is printed."""

from pathlib import Path

import pytest
from dropdesk.config.settings import Settings
from dropdesk.handlers.core.source import ReadOptions, Source
from dropdesk.handlers.research.common.models import Paper
from dropdesk.handlers.research.exports.reader import read_export
from dropdesk.handlers.research.references import bibtex, ris
from dropdesk.handlers.research.references.csl_items import csl_item, missing_fields
from dropdesk.handlers.research.references.formatting import format_references
from dropdesk.handlers.research.references.journals import journal_name
from dropdesk.handlers.research.references.names import Name, parse_names
from dropdesk.handlers.research.references.sentence_case import sentence_case
from dropdesk.handlers.research.references.styles import load_style


@pytest.mark.parametrize(
    ("title", "abstract", "expected"),
    [
        ("Wild Bees Among Hedges: A Long-Term Study", "", "Wild bees among hedges: A long-term study"),
        ("Counting Bees in Malawi, China and New Zealand", "", "Counting bees in Malawi, China and New Zealand"),
        ("Hive-level Counts using Sound-based Sensors", "", "Hive-level counts using sound-based sensors"),
        ("Using DNA and mRNA Markers With BeeNet", "", "Using DNA and mRNA markers with BeeNet"),
        ("Vitamin A Intake Around Lake Victoria", "", "Vitamin A intake around Lake Victoria"),
        ("Testing Quillon's Rule on Three Hives", "", "Testing Quillon's rule on three hives"),
        ("Wasps Visit Citrus junos Flowers", "", "Wasps visit Citrus junos flowers"),
        ("Nonnative Melittological Collections", "", "Nonnative melittological collections"),
        ("Trapping Varroa Mites", "We trapped varroa in hives.", "Trapping varroa mites"),
        ("Scores on the Hive Health Scale", "We used the Hive Health Scale.", "Scores on the Hive Health Scale"),
        ("AI-BASED COUNTS OF BEES IN THE UK AND GHANA", "", "AI-based counts of bees in the UK and Ghana"),
        ("Signs of ccd in hives", "We looked for CCD.", "Signs of CCD in hives"),
        ("Bees of the Golden Valley in winter", "", "Bees of the Golden Valley in winter"),
        ("Wilde Bienen und ihre Nester in Hecken", "", "Wilde Bienen und ihre Nester in Hecken"),
    ],
)
def test_sentence_case_spares_names_and_abbreviations(title, abstract, expected):
    assert sentence_case(title, abstract) == expected


@pytest.mark.parametrize(
    ("given", "printed"),
    [
        ("JOURNAL OF BEES AND THE LAW", "Journal of Bees and the Law"),
        ("IEEE TRANSACTIONS ON HIVES", "IEEE Transactions on Hives"),
        ("ACTA APICOLA PART A", "Acta Apicola Part A"),
        ("PEERJ", "PeerJ"),
        ("The journal of bees (London, England)", "The Journal of Bees"),
        ("Hive care : official journal of the Bee Society", "Hive Care"),
        ("Bee Statistics: Series B (Methodological)", "Bee Statistics: Series B (Methodological)"),
        ("eHive", "eHive"),
    ],
)
def test_a_journals_name(given, printed):
    assert journal_name(given) == printed


@pytest.mark.parametrize(
    ("author", "name"),
    [
        *((each, Name("Quill", "Ada")) for each in ("Prof. Dr. Ada Quill", "Quill, Dr. med. Ada", "Ada Quill, PhD")),
        *((each, Name("Quill", "Ada")) for each in ("Dr.-Ing. Ada Quill", "Assoc. Prof. Ada Quill", "quill, Ada")),
        ("Drew Profitt", Name("Profitt", "Drew")),
        ("Quill, MS", Name("Quill", "M. S.")),
        ("蜂 蜜", Name("蜂蜜")),
    ],
)
def test_a_name_loses_its_titles_and_nothing_else(author, name):
    assert parse_names([author]) == [name]


def read(folder, text):
    (folder / "export").write_text(text)
    (paper,) = read_export(Source(folder / "export", ReadOptions.of(Settings()))).papers
    return paper


def apa(papers):
    return [one.text for one in format_references(list(map(csl_item, papers)), load_style("APA 7", Path()))]


GUT = "European Journal of Gastroenterology & Hepatology"
ARTICLES = (
    "TY  - JOUR\nTI  - Bee Sleep\nT2  - HIVE STUDIES\nVL  - 3\nC7  - 17\nA2  - Cited, Authors\nER  - \n",
    "PT J\nTI Bee Sleep\nSO HIVE STUDIES\nVL 3\nAR 17\nER\n",
    "@article{k, title={Bee Sleep}, journal={Hive Studies}, volume={3}, art_number={17}}",
    "Title,Source title,Volume,Art. No.,Link\nBee Sleep,Hive Studies,3,17,https://proxy.example/login?url=x\n",
    '[{"type": "article-journal", "title": "Bee sleep", "container-title": "Hive studies", "volume": 3, "number": 17}]',
)
CHAPTERS = (
    "TY  - CHAP\nTI  - Bee sleep\nAU  - Tor, Di\nA2  - Reed, Bo\nT2  - The Quiet Hive\nPB  - Hive Press\nER  - \n",
    "@incollection{k, title={Bee sleep}, author={Di Tor}, editor={Bo Reed}, booktitle={The Quiet Hive},"
    " publisher={Hive Press}}",
    "%0 Book Section\n%T Bee sleep\n%A Tor, Di\n%E Reed, Bo\n%B The Quiet Hive\n%I Hive Press\n",
)


def test_an_article_number_is_printed_as_one(tmp_path):
    papers = [read(tmp_path, text) for text in ARTICLES]
    assert all(text.endswith(" Hive Studies, 3, Article 17.") for text in apa(papers))
    assert all((csl_item(paper)["title"], paper.editors) == ("Bee sleep", []) for paper in papers)


def test_a_chapter_keeps_its_editors_in_every_file(tmp_path):
    papers = [read(tmp_path, text) for text in CHAPTERS]
    assert all(text.endswith("Bee sleep. In B. Reed (Ed.), The quiet hive. Hive Press.") for text in apa(papers))
    assert "editors" not in missing_fields(papers[1])
    for text in (bibtex.entry("k", papers[1]), ris.record("k", papers[1], None, [])):
        assert read(tmp_path, text).editors == ["Reed, Bo"]


def test_an_abbreviated_journal_is_named_as_a_gap():
    assert "full name of the journal" in missing_fields(Paper(title="Bees", venue="Int J Bees"))


@pytest.mark.parametrize(
    ("text", "journal"),
    [
        ("TY  - JOUR\nTI  - Bees\nT2  - Eur J Gastroenterol Hepatol\nSN  - 0954-691x\nER  - \n", GUT),
        ("@article{k, title={Bees}, journal={Eur. J. Gastroenterol. Hepatol.}, issn={0954-691X}}", GUT),
        ("TY  - JOUR\nTI  - Bees\nT2  - Drug Res (Stuttg)\nSN  - 2194-9379 (Print)\nER  - \n", "Drug Research"),
        ("TY  - JOUR\nTI  - Bees\nT2  - Int J Bees\nSN  - 0954-691x\nER  - \n", "Int J Bees"),
        ("TY  - JOUR\nTI  - Bees\nT2  - Drug Res\nER  - \n", "Drug Res"),
    ],
)
def test_an_abbreviated_journal_is_spelled_out_if_its_issn_and_its_words_agree(tmp_path, text, journal):
    assert csl_item(read(tmp_path, text))["container-title"] == journal


@pytest.mark.parametrize(
    ("authors", "printed"),
    [("Ada Quill and Bo Reed and Weiming E", "E, W."), ("Quill A and Reed B and Weiming E", "Weiming, E.")],
)
def test_a_last_letter_is_a_family_name_or_an_initial_as_the_other_names_are_written(tmp_path, authors, printed):
    lines = "".join(f"AU  - {name}\n" for name in authors.split(" and "))
    (text,) = apa([read(tmp_path, f"TY  - JOUR\nTI  - Bees\n{lines}ER  - \n")])
    assert text.startswith(f"Quill, A., Reed, B., & {printed} (")


def test_proceedings_are_told_from_a_journal_and_have_editors_and_a_publisher():
    assert csl_item(Paper(title="Bees", venue="Proceedings of HIVE-EU 2018"))["type"] == "paper-conference"
    assert csl_item(Paper(title="Bees", venue="Proceedings of the Bee Society"))["type"] == "article-journal"
    book = Paper(title="Proceedings of the Bee Symposium", authors=["Bo Reed"], kind="book", doi="10.1007/0", year=2020)
    assert apa([book])[0].startswith("Reed, B. (Ed.). (2020). Proceedings of the Bee Symposium. Springer. https")
    assert "editor = {Reed, Bo}" in bibtex.entry("k", book) and "author" not in bibtex.entry("k", book)


def test_a_foreign_journal_keeps_its_small_words():
    assert (
        "Revista sobre las Abejas"
        in apa([Paper(title="Bees", authors=["Reed, Bo"], venue="REVISTA SOBRE LAS ABEJAS")])[0]
    )


def test_a_preprint_with_a_journals_doi_is_named_as_a_gap():
    preprint = Paper(title="Bees", kind="preprint", arxiv_id="2101.00001", doi="10.5555/bees")
    assert "journal of the published version" in missing_fields(preprint)


def test_zotero_can_read_a_preprint_and_its_names(tmp_path):
    authors = ["Jan van der Berg", "Bo Reed Jr", "Council of Bees, Wasps, and Ants"]
    paper = Paper(title="Bees", authors=authors, kind="preprint", venue="arXiv", arxiv_id="2101.00001")
    text = ris.record("k", paper, "../imports/a #1.pdf", ["p < 0.05 <img src=x>"])
    assert text.splitlines()[:-2] == [
        *("TY  - RPRT", "ID  - k", "TI  - Bees", "AU  - van der Berg, Jan", "AU  - Reed, Bo, Jr."),
        *("AU  - Council of Bees Wasps and Ants", "M3  - Preprint", "PB  - arXiv", "SN  - arXiv:2101.00001"),
        *("L1  - ../imports/a%20%231.pdf", "N1  - <p>p &lt; 0.05 &lt;img src=x&gt;</p>"),
    ]
    assert read(tmp_path, text).kind == "preprint"
    assert "  eprint = {2101.00001},\n  eprinttype = {arxiv},\n" in bibtex.entry("k", paper)

"""References in the official styles and the user's own, and in BibTeX."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from dropdesk.config.errors import DropdeskError
from dropdesk.handlers.research.common.citation_styles import style_named
from dropdesk.handlers.research.common.models import Paper, RankedPaper
from dropdesk.handlers.research.common.run_config import RunConfig
from dropdesk.handlers.research.papers.naming import find_named
from dropdesk.handlers.research.references import bibtex, formatting
from dropdesk.handlers.research.references.csl_items import csl_item, missing_fields
from dropdesk.handlers.research.references.names import Name, parse_names
from dropdesk.handlers.research.references.styles import load_style

ARTICLE = Paper(
    title="Sleep in honey bees: a study of mRNA.",
    authors=["Quill, Ada M.", "Jan van der Berg", "Müller, Jean-Paul"],
    year=2020,
    venue="Journal of Bees",
    volume="12",
    issue="3",
    pages="101-8",
    doi="10.5555/a_1",
)
TALK = Paper(
    title="Counting bees", authors=["Ada Quill", "Wen-tau Reed"], year=2019, venue="Bee Conference", pages="5-19"
)
BOOK = Paper(title="The quiet hive", authors=["Stone, Cy von"], year=2018, publisher="Hive Press", kind="book")
PREPRINT = Paper(title="Do bees dream?", authors=["Tor, Di"], year=2021, doi="10.48550/arxiv.2101.00001")
CROWD = Paper(
    title="Many hands",
    authors=[f"N{letter} G" for letter in "abcdefghijklmnopqrstuvw"],
    year=2021,
    venue="Hive",
    volume="3",
    pages="e1234",
)
BARE = Paper(title="Bee notes")
ODD = Paper(
    title='R&D of "smart" hives in Malawi at p < 0.05, 50% {x $y$ #1 a_b ~ ^ \\z: α-amylase and CO₂ at 5 °C',
    authors=["Bees and Trees Council", "O'Neil, Éva", "Ørsted, Łukasz", "Ortega y Gasset, Çelik, Jr.", "et al."],
    year=2021,
    venue="Bees & Trees",
    url="https://example.org/a_b?x=1&y=%20{#top",
)
KINDS = [Paper(title="Über Bienen", year=2001, kind=kind) for kind in ("chapter", "thesis", "report", "conference")]
NINETEEN = ", ".join(f"N{letter}, G." for letter in "abcdefghijklmnopqrs")
LINK, ARXIV = "https://doi.org/10.5555/a_1", "https://doi.org/10.48550/arxiv.2101.00001"

EXPECTED = {
    "APA 7": [
        "Quill, A. M., van der Berg, J., & Müller, J.-P. (2020). Sleep in honey bees: A study of mRNA."
        f" *Journal of Bees*, *12*(3), 101–108. {LINK}",
        "Quill, A., & Reed, W. (2019). Counting bees. *Bee Conference*, 5–19.",
        "Stone, C. von. (2018). *The quiet hive*. Hive Press.",
        f"Tor, D. (2021). *Do bees dream?* (arXiv:2101.00001). arXiv. {ARXIV}",
        f"{NINETEEN}, … Nw, G. (2021). Many hands. *Hive*, *3*, Article e1234.",
        "*Bee notes*. (n.d.).",
    ],
    "MLA": [
        "Quill, Ada M., et al. “Sleep in Honey Bees: A Study of mRNA.” *Journal of Bees*, vol. 12, no. 3, 2020,"
        f" pp. 101–08, {LINK}.",
        "Quill, Ada, and Wen-tau Reed. “Counting Bees.” *Bee Conference*, 2019, pp. 5–19.",
        "Stone, Cy von. *The Quiet Hive*. Hive Press, 2018.",
        f"Tor, Di. “Do Bees Dream?” *arXiv*, 2021, {ARXIV}.",
        "Na, G., et al. “Many Hands.” *Hive*, vol. 3, 2021, p. e1234.",
        "*Bee Notes*.",
    ],
    "Chicago": [
        "Quill, Ada M., Jan van der Berg, and Jean-Paul Müller. 2020. “Sleep in Honey Bees: A Study of mRNA.”"
        f" *Journal of Bees* 12 (3): 101–8. {LINK}.",
        "Quill, Ada, and Wen-tau Reed. 2019. “Counting Bees.” *Bee Conference*, 5–19.",
        "Stone, Cy von. 2018. *The Quiet Hive*. Hive Press.",
        f"Tor, Di. 2021. “Do Bees Dream?” arXiv:2101.00001. Preprint, arXiv. {ARXIV}.",
        "Na, G., G. Nb, G. Nc, et al. 2021. “Many Hands.” *Hive* 3: e1234.",
        "*Bee Notes*. n.d.",
    ],
    "IEEE": [
        "A. M. Quill, J. van der Berg, and J.-P. Müller, “Sleep in honey bees: a study of mRNA,” *Journal of Bees*,"
        " vol. 12, no. 3, pp. 101–108, 2020, doi: 10.5555/a_1.",
        "A. Quill and W. Reed, “Counting bees,” in *Bee Conference*, 2019, pp. 5–19.",
        "C. von Stone, *The quiet hive*. Hive Press, 2018.",
        "D. Tor, “Do bees dream?” 2021, *arXiv*: 2101.00001. doi: 10.48550/arxiv.2101.00001.",
        "G. Na *et al.*, “Many hands,” *Hive*, vol. 3, Art. no. e1234, 2021.",
        "“Bee notes.”",
    ],
    "Harvard": [
        "Quill, A.M., van der Berg, J. and Müller, J.-P. (2020) ‘Sleep in honey bees: a study of mRNA’,"
        f" *Journal of Bees*, 12(3), pp. 101–108. Available at: {LINK}.",
        "Quill, A. and Reed, W. (2019) ‘Counting bees’, *Bee Conference*, pp. 5–19.",
        "Stone, C. von (2018) *The quiet hive*. Hive Press.",
        f"Tor, D. (2021) ‘Do bees dream?’, *arXiv* \\[Preprint\\]. Available at: {ARXIV}.",
        "Na, G. *et al.* (2021) ‘Many hands’, *Hive*, 3, p. e1234.",
        "*Bee notes* (no date).",
    ],
}


def formatted(papers, style="APA 7", folder=Path()):
    return formatting.format_references(list(map(csl_item, papers)), load_style(style_named(style), folder))


def texts(*arguments):
    return [citation.text for citation in formatted(*arguments)]


@pytest.mark.parametrize("style", EXPECTED)
def test_each_kind_of_work_in_each_style(style):
    citations = formatted((ARTICLE, TALK, BOOK, PREPRINT, CROWD, BARE), style)
    assert [citation.markdown for citation in citations] == EXPECTED[style]


def test_a_title_stays_text():
    title = r"Bees at p<a and n>30, *50%* $y$ [x](y) &c <i>x</i> &amp; \ue000 10⁶ m² <b"
    (citation,) = formatted([Paper(title=title)])
    assert citation.text == f"{title}. (n.d.)."
    assert r"p\<a and n\>30, \*50%\* $y$ \[x\](y)" in citation.markdown


def test_the_machines_own_pandoc_is_never_used(tmp_path, monkeypatch):
    (tmp_path / "pandoc").write_text("#!/bin/sh\necho pandoc 99.0")
    (tmp_path / "pandoc").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert texts([BOOK]) == ["Stone, C. von. (2018). The quiet hive. Hive Press."]
    assert texts([]) == []


def test_works_of_one_author_and_year_are_told_apart_and_keep_their_order(monkeypatch):
    monkeypatch.setattr(formatting, "_BATCH", 2)
    papers = [BOOK, TALK, BOOK.model_copy(update={"title": "A loud hive"})]
    assert [re.findall(r"\((\w+)\)", text) for text in texts(papers)] == [["2018b"], ["2019"], ["2018a"]]


def test_no_reference_leans_on_its_neighbour():
    others = [{"title": "Waking"}, {"authors": ["Quill, Ada M.", "Reed, Bo", "Tor, Di"]}]
    papers = [ARTICLE, *(ARTICLE.model_copy(update=fields) for fields in others)]
    assert all(text.startswith("Quill, Ada M., et al. “") for text in texts(papers, "MLA"))


def test_a_styles_capitals_spare_symbols_and_other_languages():
    titles = ["Growth of E. coli in 5 mg of α-amylase vs p53", "Über die Wirkung von Hecken auf wilde Bienen"]
    assert texts([Paper(title=title, venue="Hive") for title in titles], "MLA") == [
        "“Growth of E. coli in 5 mg of α-Amylase vs p53.” Hive.",
        f"“{titles[1]}.” Hive.",
    ]


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("APA 7", "Tor, D. (n.d.). Bees. Hive. https://example.org/a"),
        ("Harvard", "Tor, D. (no date) ‘Bees’, Hive. Available at: https://example.org/a."),
    ],
)
def test_a_gap_in_a_record_is_not_taken_for_a_fact(style, expected):
    paper = Paper(title="Bees", authors=["Tor, Di"], venue="Hive", url="https://example.org/a")
    assert texts([paper], style) == [expected]


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("Nature", "Na, G. *et al.* Many hands. *Hive* **3**, e1234 (2021)."),
        ("Nature Digest", "Na, G. *et al.* Many hands. *Hive* **3**, e1234 (2021)."),
        ("chicago-notes", "G. Na, G. Nb, G. Nc, et al., “Many Hands,” *Hive* 3 (2021): e1234."),
    ],
)
def test_a_journals_style_a_dependent_one_and_one_without_a_bibliography(style, expected):
    assert formatted([CROWD], style)[0].markdown == expected


@pytest.mark.parametrize(
    ("name", "style"),
    [
        *(("apa", "APA 7"), (" apa7", "APA 7"), ("mla", "MLA"), ("Chicago Manual of Style", "Chicago")),
        *(("apa-6th-edition", "apa-6th-edition"), ("vancouver", "nlm-citation-sequence"), ("PLOS ONE", "plos-one")),
        ("http://www.zotero.org/styles/the-lancet", "the-lancet"),
        ("Zeitschrift für Soziologie (Deutsch)", "zeitschrift-fur-soziologie"),
        ("IEEE Transactions on Medical Imaging", "ieee-transactions-on-medical-imaging"),
        ("My thesis.csl", "My thesis.csl"),
    ],
)
def test_a_style_is_known_by_its_id_or_title(name, style):
    assert style_named(name) == style == style_named(style)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Journal of Ecolgy", "nearest are `journal-of-ecology` (Journal of Ecology)"),
        ("harvard-university-of-leds", "`harvard-university-of-leeds`"),
        *((name, "has this name. Give APA 7") for name in ("../x.csl", "", "z" * 400, "引" * 400)),
    ],
)
def test_an_unknown_style_is_refused_with_the_nearest(name, words):
    with pytest.raises(ValueError, match=re.escape(words)):
        RunConfig.model_validate({"research_question": "Why?", "output_preferences": {"citation_style": name}})


def own_style(folder, body, attributes=""):
    start = f'<style xmlns="http://purl.org/net/xbiblio/csl" class="in-text" version="1.0" {attributes}>'
    (folder / "own.csl").write_text(f"{start}{body}</style>")
    return texts([BOOK, TALK], "own.csl", folder)


def test_a_style_of_the_users_own(tmp_path):
    layout = '<citation><layout><text variable="publisher" prefix="By "/></layout></citation>'
    assert own_style(tmp_path, layout) == ["By Hive Press", TALK.title]
    parent = '<info><link rel="independent-parent" href="http://www.zotero.org/styles/ieee"/></info>'
    assert own_style(tmp_path, parent, 'default-locale="de-DE"')[1].startswith("A. Quill und W. Reed")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("<", "own.csl is not valid XML at line 1"),
        ("", "own.csl is not a CSL style"),
        ('<info><link rel="independent-parent" href="no-such-parent"/></info>', "not an official one"),
        ("<citation/>", "pandoc cannot use the citation style"),
    ],
)
def test_a_faulty_style_file_is_named(tmp_path, body, words):
    with pytest.raises(DropdeskError, match=words):
        own_style(tmp_path, body)


@pytest.mark.parametrize(
    ("authors", "name"),
    [
        (["Chad G Ball"], Name("Ball", "Chad G.")),
        (["van den Berg AB", "Reed C"], Name("Berg", "A. B.", "van den")),
        (["Berg, Anna van den"], Name("Berg", "Anna", trailing="van den")),
        (["Ugo De Luca"], Name("De Luca", "Ugo")),
        (["Van Quill"], Name("Quill", "Van")),
        (["Lin E", "Ada Quill", "Bo Reed"], Name("E", "Lin")),
        (["Bo Reed Jr"], Name("Reed", "Bo", suffix="Jr.")),
        (["Reed, Jr., Bo"], Name("Reed", "Bo", suffix="Jr.")),
        (["Reed B Jr"], Name("Reed", "B.", suffix="Jr.")),
        (["QUILL, J.-P."], Name("Quill", "J.-P.")),
        (["World Bee Council"], Name("World Bee Council")),
        (["Council, Ada"], Name("Council", "Ada")),
        (["WHO"], Name("WHO")),
    ],
)
def test_names_as_sources_write_them(authors, name):
    assert parse_names(authors)[0] == name


def test_what_a_reference_lacks():
    assert [missing_fields(paper) for paper in (ARTICLE, TALK, BOOK, PREPRINT, CROWD)] == [[]] * 5
    assert missing_fields(BARE) == ["authors", "year", "journal", "volume", "pages or article number"]
    assert missing_fields(ODD) == ["volume", "pages or article number", "further authors"]


@pytest.mark.parametrize(
    ("named", "found"),
    [
        ("https://doi.org/10.5555/A_1", True),
        ("Sleep in honey bees", True),
        ("Quill et al. (2020)", True),
        ("Quill & Müller 2020: Sleep in bees", True),
        ("Quill, A. M. (2020). Sleep in honey bees: a study of mRNA. J. Bees, 12, 101.", True),
        ("Quill (2019)", False),
        ("Quill (2020) Wasps of the northern forests", False),
        ("10.5555/other", False),
    ],
)
def test_a_key_paper_is_known_however_the_user_names_it(named, found):
    scores = dict.fromkeys(("relevance", "citation_impact", "recency", "methodology", "accessibility"), 0)
    assert bool(find_named(named, [RankedPaper(**dict(ARTICLE), scores=scores, total_score=0, rank=1)])) == found


def test_an_entry():
    assert bibtex.entry(bibtex.new_key(ARTICLE, ["quill2020sleep"]), ARTICLE).splitlines() == [
        "@article{quill2020sleep-2,",
        r"  author = {Quill, Ada M. and van der Berg, Jan and M{\"{u}}ller, Jean-Paul},",
        "  title = {Sleep in honey bees: a study of {mRNA}},",
        "  journal = {Journal of Bees},",
        "  year = {2020},",
        "  volume = {12},",
        "  number = {3},",
        "  pages = {101--108},",
        "  doi = {10.5555/a_1},",
        "}",
    ]


PREAMBLES = {
    "bibtex": (r"\usepackage{url}", r"\bibliographystyle{plain}\bibliography{refs}"),
    "biber": (r"\usepackage{biblatex}\addbibresource{refs.bib}", r"\printbibliography"),
}


@pytest.mark.parametrize("program", PREAMBLES)
def test_the_bibliography_compiles_and_prints_what_the_records_say(tmp_path, program):
    if missing := [name for name in (program, "pdflatex", "pdftotext") if not shutil.which(name)]:
        pytest.skip(f"{missing[0]} is not installed")
    if (
        program == "biber"
        and subprocess.run(["kpsewhich", "biblatex.sty", "etoolbox.sty"], capture_output=True).returncode
    ):
        pytest.skip("biblatex is not installed")
    papers = (ARTICLE, TALK, BOOK, PREPRINT, CROWD, BARE, ODD, *KINDS)
    (tmp_path / "refs.bib").write_text("".join(bibtex.entry(f"k{at}", paper) for at, paper in enumerate(papers)))
    head, foot = PREAMBLES[program]
    (tmp_path / "draft.tex").write_text(
        rf"\documentclass{{article}}\hyphenpenalty=10000 {head}\begin{{document}}\nocite{{*}}{foot}\end{{document}}"
    )
    latex = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "draft"]
    for command in (latex, [program, "draft"], latex, ["pdftotext", "draft.pdf", "-"]):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", errors="replace")
        assert done.returncode == 0, done.stdout[-2000:]
    printed = " ".join(done.stdout.split())
    for words in ("Jan van der Berg", "Cy von Stone", "Bees and Trees Council", "R&D", "in Malawi at p < 0.05, 50% {x"):
        assert words in printed
    assert "mRNA" in printed and "α-amylase" in printed and "Bienen" in printed and "bienen" not in printed

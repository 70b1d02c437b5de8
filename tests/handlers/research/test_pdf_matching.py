import pytest
from pdf_maker import make_pdf
from scholarly import Work

FIRST = Work(1, "Wild bees in the hedgerows of farmland, part I")
SECOND = Work(2, "Wild bees in the hedgerows of farmland, part II")
CITED = f"Quillon A (2021). {FIRST.title}. doi:{FIRST.doi}"
BODY = (
    "We walked along hedges for three summers and wrote down every bee that we saw there, and each of its flowers. " * 3
)


@pytest.mark.parametrize(
    ("pdf", "record"),
    [
        (SECOND.pdf(), SECOND),
        (SECOND.pdf(CITED, doi=False), SECOND),
        (make_pdf([f"# {FIRST.title.upper()}\n\nA. QUILLON\n\n{BODY}"], Title="Microsoft Word - final.docx"), FIRST),
        (make_pdf([f"# {FIRST.title}\n\nAda Quillon\n\n{BODY}"], Title=SECOND.title.replace("Wild", "Tame")), FIRST),
        (make_pdf([f"# Wildbienen in Hecken\n\nAda Quillon\n\ndoi:{FIRST.doi}\n\n{BODY}"]), FIRST),
        (make_pdf(["To cite this version, see the repository.", f"# {FIRST.title}\n\nAda Quillon\n\n{BODY}"]), FIRST),
        (make_pdf([f"# Nests of bumblebees\n\nTom Verrick\n\n{BODY}\n\n# References\n\n{CITED}"]), None),
        (make_pdf([f"# Nests of bumblebees\n\nAda Quillon\n\n{BODY}\n\n1 See {CITED}"]), None),
        (make_pdf([f"# Correction: {FIRST.title}\n\nAda Quillon\n\ndoi:{FIRST.doi}\n\n{BODY}"]), None),
        (Work(3, FIRST.title.replace("part I", "part III")).pdf(doi=False), None),
        (Work(4, FIRST.title, family="Verrick").pdf(), None),
    ],
    ids=[
        *("doi", "title", "capitals", "stale metadata", "translated", "cover sheet"),
        *("references", "footnote", "correction", "sequel", "namesake"),
    ],
)
def test_a_dropped_pdf_goes_to_its_own_record_or_becomes_one(study, pdf, record):
    study.put("imports/a.ris", FIRST.ris() + SECOND.ris())
    study.put("downloads/x.pdf", pdf)
    study.configure()
    study.advance()
    (won,) = (each for each in study.json("downloads/downloads.json")["downloads"] if each["status"] == "success")
    assert won["filename"] == "x.pdf" and len(study.candidates()) == 2 + (record is None)
    assert won["doi"] == record.doi if record else won["doi"] not in (FIRST.doi, SECOND.doi)


def test_a_pdf_without_a_record_gives_what_its_first_page_says(study):
    study.put("downloads/a.pdf", FIRST.pdf(f"Verrick T. doi:{SECOND.doi}"))
    study.put("downloads/copy.pdf", FIRST.pdf())
    study.put("downloads/login.pdf", "<html><body>Please sign in</body></html>")
    study.configure()
    assert study.advance()["errors"] == []
    (paper,) = study.candidates()
    assert (paper["title"], paper["doi"], paper["authors"]) == (FIRST.title, FIRST.doi, ["Ada Quillon"])
    assert (paper["abstract"], paper["year"], paper["citations"]) == (FIRST.abstract, None, None)
    unmatched = study.json("downloads/downloads.json")["unmatched"]
    assert "second copy of S001" in unmatched["copy.pdf"] and "PDF" in unmatched["login.pdf"]


@pytest.mark.parametrize(
    ("byline", "matched"),
    [("Mei He", True), ("MEI HE1,2", True), ("Mei Hea, Tom Verrickb", True), ("Tom Verrick", False)],
)
def test_a_short_family_name_counts_only_as_a_word_of_its_own(study, byline, matched):
    """Both "hedges" and "there" have the name in them."""
    work = Work(5, "Wild bees in hedgerows", family="He")
    study.put("imports/a.ris", work.ris())
    study.put("downloads/x.pdf", make_pdf([f"# {work.title}\n\n{byline}\n\n{BODY}"]))
    study.configure()
    study.advance()
    assert len(study.candidates()) == (1 if matched else 2)

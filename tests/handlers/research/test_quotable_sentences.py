"""What may be quoted from a PDF, in which words, and on which page."""

from types import SimpleNamespace

import pytest
from dropdesk.handlers.core.errors import Unfinished
from dropdesk.handlers.core.source import Source
from dropdesk.handlers.research.common.identifiers import page_range
from dropdesk.handlers.research.quotes import cues
from dropdesk.handlers.research.quotes.excerpts import quotable_span
from dropdesk.handlers.research.quotes.ids import QuoteIds
from dropdesk.handlers.research.quotes.pages import cited_page
from dropdesk.handlers.research.quotes.sentences import extract
from dropdesk.handlers.research.quotes.verification import Verifier
from pdf_maker import build_pdf, lines_at, make_pdf, text_at
from pdf_reading import needs_tesseract, options, picture, saved

FINDING = "We found that hedges reduced the loss of soil on steep fields."
OTHER = "Terraces improved the yield of barley in every dry summer."
THIRD = "Cover crops lowered the cost of weeding on most of the farms."


@pytest.fixture
def read_pdf(tmp_path):
    def read(data):
        (tmp_path / "paper.pdf").write_bytes(data)
        carried = None
        while True:
            try:
                return extract(Source(tmp_path / "paper.pdf", options(), carried))
            except Unfinished as step:
                carried = step.carried

    return read


def texts(paper):
    return [sentence.text for sentence in paper.sentences]


def in_a_row(*pieces, y=200):
    """One line, of pieces with a font, a size and a rise above the baseline."""
    parts = (f"/{font} {size} Tf {rise} Ts ({text}) Tj" for text, font, size, rise in pieces)
    return f"BT 1 0 0 1 72 {792 - y} Tm {' '.join(parts)} 0 Ts ET\n".encode()


def plain(text):
    return text, "regular", 10, 0


def raised(text):
    return text, "regular", 6.5, 3.5


@pytest.mark.parametrize(
    "sentence",
    [
        FINDING,
        "This study shows that hedges keep the soil of steep fields in place.",
        "Erosion is defined as the removal of soil by wind or by water.",
        "Yields rose by 12% where hedges were planted (p < 0.05, n = 30).",
        "Our ranking beat the baseline by 12% in recall@20 on both sets.",
        "Farmers planted more hedges when they were paid for their upkeep.",
        "Hecken verringerten den Abtrag des Bodens auf steilen Feldern deutlich.",
    ],
)
def test_sentences_that_stand_on_their_own(sentence):
    assert cues.stands_alone(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "As shown in Table 2, hedges reduced the loss of soil on steep fields.",
        "Hedges reduced the loss of soil on steep fields (Fig. 3a).",
        "The reasons for the loss of soil are discussed below.",
        "This reduced the loss of soil on steep fields by half.",
        "These hedges reduced the loss of soil on steep fields.",
        "However, it reduced the loss of soil on steep fields.",
        "Starting from our model, they show that soil can be saved.",
        "For example, hedges reduced the loss of soil on steep fields.",
        "reduced the loss of soil on steep fields by about a half.",
        "Hedges reduced the loss of soil on steep fields by about",
        "Hedges reduced the loss of soil (as on the steep fields.",
        "Do hedges reduce the loss of soil on steep fields?",
        "Hedges reduced the loss of soil on steep fields (p ¼ 0.01).",
        "Hedges reduced the loss of s\ufffdil on all of the steep fields.",
        "The loss is then given by x = k y for each of the fields.",
        "I felt that the hedge had saved the soil of my field.",
        "Hedges work well.",
        "These results show that hedges reduce the loss of soil.",
        "Our study of the hedges has several limitations that should be noted.",
        "Hedges reduced the loss of soil " + "and of water " * 10 + "too.",
    ],
)
def test_sentences_that_do_not(sentence):
    assert not cues.stands_alone(sentence)


def test_only_the_papers_own_prose_is_taken_each_sentence_with_its_section(read_pdf):
    def page(*paragraphs):
        return "Soil Letters says that hedges are the best friends of soil.\n\n\n\n\n\n\n\n" + "\n\n".join(paragraphs)

    paper = read_pdf(
        make_pdf(
            [
                page("# Abstract", f"Background: Soil is lost faster than it forms on most farms. Results: {FINDING}"),
                page(
                    *("# 2 Results", OTHER, "Figure 1: Hedges reduced the loss of soil in all of the years."),
                    *("# 2.1 Costs", THIRD, "3 Weeding was cheaper in the north than it was in the south."),
                ),
                page(
                    *("# Acknowledgements", "The farmers were more patient than anyone could have hoped."),
                    *("# References", "Ash, B. (2001). Hedges reduce the loss of soil on steep fields. Elm Press."),
                ),
            ]
        )
    )
    assert [(one.text, one.page, one.heading, one.part) for one in paper.sentences] == [
        ("Soil is lost faster than it forms on most farms.", 1, "Abstract", "intro"),
        (FINDING, 1, "Abstract", "results"),
        (OTHER, 2, "Results", "results"),
        (THIRD, 2, "Costs", "results"),
    ]


def test_the_text_after_an_abstract_is_not_called_the_abstract_for_want_of_a_heading(read_pdf):
    paper = read_pdf(
        make_pdf([f"# Hedges and soil\n\n{' '.join([FINDING] * 8)}\n\n{OTHER}\n\n# Why weeds matter\n\n{THIRD}"])
    )
    sections = {one.text: one.heading for one in paper.sentences}
    assert sections == {FINDING: "Abstract", OTHER: "Main text", THIRD: "Why weeds matter"}


def test_a_thesis_goes_on_after_its_thanks_and_ends_at_its_appendix(read_pdf):
    pages = ["# Preface", "# Acknowledgements", "# 1 Hedges", "# 2 Conclusion", "# Appendix A"]
    sentences = [OTHER, THIRD, FINDING, OTHER, THIRD]
    paper = read_pdf(make_pdf([f"{head}\n\n{text}" for head, text in zip(pages, sentences, strict=True)]))
    assert [one.page for one in paper.sentences] == [1, 3, 4]


LONG = "Over the ten years of the trial and on all of the farms, hedges reduced the loss of soil by 40% on steep fields"
MORE = "the yield of barley in the dry summers of the last three years on the farms of the north"


@pytest.mark.parametrize(
    ("sentence", "quotable"),
    [
        (FINDING, FINDING),
        (f"However, t{OTHER[1:]}", f"t{OTHER[1:]}"),
        (f"Second, t{OTHER[1:-1]} (Table 2).", f"t{OTHER[1:-1]}"),
        (f"As shown in Fig. 3, t{OTHER[1:]}", f"t{OTHER[1:]}"),
        (f"These results show that t{OTHER[1:]}", f"t{OTHER[1:]}"),
        (f"These results suggest that t{OTHER[1:]}", None),
        (f"{OTHER[:-1]} (Table 2, p = 0.4).", None),
        ("However, it reduced the loss of soil on all of the steep fields.", None),
        (f"{LONG}, and they raised {MORE}.", LONG),
        (f"{LONG} (95% CI 31, 49; n = 80), which raised {MORE}.", f"{LONG} (95% CI 31, 49; n = 80)"),
        (f"{LONG}, but they lowered {MORE}.", None),
        (f"{LONG}; however, they lowered {MORE}.", None),
        (f"{LONG}, and only where they had lowered {MORE}.", None),
        (f"{LONG}, terraces, and the slopes that gave {MORE}.", None),
        (
            f"The old hedges of the valley that we counted twice, which raised {MORE}, cut the loss of soil by half.",
            None,
        ),
    ],
)
def test_a_sentence_is_cut_only_where_the_rest_says_the_same(sentence, quotable):
    span = quotable_span(sentence)
    assert (span and sentence[slice(*span)]) == quotable


def test_an_excerpt_is_marked_and_is_other_peoples_if_its_sentence_is(read_pdf):
    paper = read_pdf(make_pdf([f"# 3 Results\n\nNotably, t{OTHER[1:]} {THIRD} {LONG}, and raised {MORE} [4]."]))
    found = [(one.text, one.is_excerpt, one.other_work) for one in paper.sentences]
    assert found == [(f"t{OTHER[1:]}", True, False), (THIRD, False, False), (LONG, True, True)]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Yields rose by 12 %.", True),
        ("The odds ratio was 2.4.", True),
        ("It was 927-fold more selective.", True),
        ("They had twice as many nests.", True),
        ("We ran Mistral-7.1b and v2.3 in 2019 with k = 1.5.", False),
        ("We read 7,918 records.", False),
    ],
)
def test_what_counts_as_a_figure(sentence, expected):
    assert cues.has_figure(sentence) == expected


def test_a_sentence_that_runs_over_a_page_is_quoted_from_neither(read_pdf):
    first = f"{FINDING} No trial has so far been able to show that the farmers of"
    assert texts(read_pdf(make_pdf([first, f"Norway gained anything from the planting of new hedges. {OTHER}"]))) == [
        FINDING,
        OTHER,
    ]


def test_small_white_and_spoken_text_is_not_the_authors_prose(read_pdf):
    spoken = "The hedge was the best thing on the whole farm. I was glad of it. (Participant 4)"
    page = lines_at(72, 120, [FINDING, "", OTHER, "", spoken])
    page += b"1 g\n" + text_at(72, 300, "Hedges are better than any other method known to science.") + b"0 g\n"
    assert texts(read_pdf(build_pdf([page + text_at(72, 600, THIRD, size=8)]))) == [FINDING, OTHER]


def test_raised_and_lowered_figures_stay_so(read_pdf):
    count = in_a_row(plain("Each gram of soil held about 10"), raised("6"), plain(" cells after the first year."))
    gas = in_a_row(
        plain("Hedges reduced the release of CO"), ("2", "regular", 6.5, -2), plain(" from the soil."), y=240
    )
    rate = in_a_row(plain("The loss of soil fell to 3 t ha"), raised("-1"), plain(" under the oldest hedges."), y=280)
    assert texts(read_pdf(build_pdf([count + gas + rate]))) == [
        "Each gram of soil held about 10⁶ cells after the first year.",
        "Hedges reduced the release of CO₂ from the soil.",
        "The loss of soil fell to 3 t ha⁻¹ under the oldest hedges.",
    ]


def test_a_raised_letter_costs_its_sentence_unless_it_can_be_written_so(read_pdf):
    power = in_a_row(plain("Hedges reduced the number of plots to 2"), raised("n"), plain(" on every farm."))
    note = in_a_row(plain("Terraces improved the yield"), raised("s"), plain(" of barley in dry summers."), y=240)
    ordinal = in_a_row(plain("Hedges reduced the loss of soil in the 4"), raised("th"), plain(" year."), y=280)
    assert texts(read_pdf(build_pdf([power + note + ordinal]))) == [
        "Hedges reduced the number of plots to 2ⁿ on every farm.",
        "Hedges reduced the loss of soil in the 4th year.",
    ]


def test_references_and_indices_within_a_sentence_stay_in_its_quote(read_pdf):
    cited = in_a_row(plain("Hedges reduced the loss of soil"), raised("3,4"), plain(" on all steep fields."))
    index = in_a_row(plain("Hedges reduced the speed V"), ("max", "regular", 6.5, -2), plain(" of the wind."), y=240)
    assert texts(read_pdf(build_pdf([cited + index]))) == [
        "Hedges reduced the loss of soil^3,4 on all steep fields.",
        "Hedges reduced the speed V_max of the wind.",
    ]


def test_neither_struck_sentences_nor_readers_comments_are_quoted(read_pdf):
    page = text_at(20, 200, f"{OTHER} {THIRD} {OTHER}", size=7) + b"20 594 m 590 594 l S\n"
    comment = f"/Annots [<< /Subtype /Text /Rect [0 0 9 9] /Contents (Not peer reviewed. {OTHER}) >>]"
    paper = read_pdf(build_pdf([page + text_at(20, 240, FINDING, size=7)], page_entries={1: comment}))
    assert (texts(paper), paper.version) == ([FINDING], "published")


@pytest.mark.parametrize(
    ("former", "present"),
    [
        ("It held 106 cells and CO2.", "It held 10⁶ cells and CO₂."),
        ("It grew by 10².⁵ or 2n.", "It grew by 10^2.5 or 2ⁿ."),
        ("Soil³,⁴ lost 15 of Vmax.", "Soil^3,4 lost 1/5 of V_max."),
        ("The dose was 25 mg.", "The dose was 25 μg."),
    ],
)
def test_a_quote_keeps_its_id_when_its_page_is_read_better(former, present):
    def assigned(*words):
        quotes = [SimpleNamespace(source_id="S001", quote_text=text, quote_id="") for text in words]
        ids.assign(quotes)
        return [quote.quote_id for quote in quotes]

    ids = QuoteIds({})
    assert assigned(FINDING, former) == ["Q001", "Q002"]
    assert ids.of("S001", present) == "Q002"
    assert assigned(OTHER, present, FINDING) == ["Q003", "Q002", "Q001"]


def test_a_raised_reference_ends_its_sentence_and_marks_it(read_pdf):
    line = in_a_row(
        plain("Hedges slow the wind over the fields behind them."), raised("12,13"), plain(" Soil is rare.")
    )
    paper = read_pdf(build_pdf([line + text_at(72, 240, OTHER)]))
    assert [(one.text, one.other_work) for one in paper.sentences] == [
        ("Hedges slow the wind over the fields behind them.", True),
        (OTHER, False),
    ]


def test_a_heading_that_is_run_in_is_no_part_of_the_quote(read_pdf):
    assert texts(read_pdf(build_pdf([in_a_row(("Steep Fields ", "bold", 10, 0), plain(FINDING))]))) == [FINDING]


def test_a_sentence_is_verified_by_its_words_and_its_page(read_pdf, tmp_path):
    heading, power = ("Steep Fields ", "bold", 10, 0), (plain("Hedges held 10"), raised("-6"), plain(FINDING[20:]))
    paper = read_pdf(build_pdf([in_a_row(heading, plain(FINDING)) + in_a_row(*power, y=240)]))
    run = SimpleNamespace(path=tmp_path, recall=lambda *_: {}, remember=lambda *_: None, check=lambda: None)
    run.digest, run.read = str, lambda read, _: read(Source(tmp_path / "paper.pdf", options()))
    changes = ({"page": 2}, {"start": 0}, {"text": FINDING.replace("reduced", "doubled")})
    wrong = [paper.sentences[0].model_copy(update=change) for change in changes]
    wrong.append(paper.sentences[1].model_copy(update={"text": paper.sentences[1].text.replace("⁻⁶", "-6")}))
    assert len(paper.sentences) == 2 and "10⁻⁶" in paper.sentences[1].text
    assert Verifier(run).failures("paper.pdf", paper.sentences + wrong) == wrong


def test_a_name_in_italics_is_never_cut_off_as_a_heading(read_pdf):
    virus = in_a_row(("Influenza ", "italic", 10, 0), plain("A virus reduced the number of hens on every farm."), y=240)
    assert texts(read_pdf(build_pdf([in_a_row(plain(FINDING)) + virus]))) == [FINDING]


def test_a_word_whose_hyphen_is_in_doubt_costs_its_sentence(read_pdf):
    sure = ["The loss of soil was far smaller under all of the old ter-", "races than under the newer terraces."]
    unsure = ["The loss of soil was far smaller behind each of the hand-", "engineered walls of the valley."]
    assert texts(read_pdf(build_pdf([lines_at(72, 120, [*sure, "", *unsure])]))) == [
        "The loss of soil was far smaller under all of the old terraces than under the newer terraces."
    ]


def test_a_sign_that_the_font_does_not_name_costs_its_sentence(read_pdf):
    dose = in_a_row(plain("The best dose for the barley was 5 \\002g in every litre of water."))
    assert texts(read_pdf(build_pdf([dose + text_at(72, 240, OTHER)]))) == [OTHER]


def test_a_manuscripts_line_numbers_are_neither_words_nor_pages(read_pdf):
    lines = [
        "Hedges reduced the loss of soil on each of the steep",
        "fields that the farmers had planted with barley.",
    ] * 8
    page = b"".join(
        text_at(40, 120 + 20 * n, str(n + 1)) + text_at(72, 120 + 20 * n, line) for n, line in enumerate(lines)
    )
    paper = read_pdf(build_pdf([page]))
    assert set(texts(paper)) == {" ".join(lines[:2])}
    assert cited_page(1, paper.numbering, None, True).basis == "pdf"


def test_text_from_ocr_counts_only_if_each_word_was_read_the_same_elsewhere(read_pdf):
    misread = FINDING.replace("loss", "lass")
    paper = read_pdf(build_pdf([b"3 Tr\n" + lines_at(72, 120, [FINDING, "", misread, "", FINDING])]))
    assert {(one.text, one.scanned) for one in paper.sentences} == {(FINDING, True)}


@needs_tesseract
def test_a_scan_gives_marked_quotes(read_pdf):
    scan = picture(FINDING, "", FINDING.replace("We found that hedges", "Hedges"), "", "We found that.")
    paper = read_pdf(saved([scan], "PDF", resolution=300))
    assert (FINDING, True) in {(one.text, one.scanned) for one in paper.sentences}


def test_other_peoples_work_is_marked_also_where_the_source_stands_a_sentence_earlier(read_pdf):
    discussion = (
        "Hedges lowered the speed of the wind over open fields [4]. Terraces were dearer than hedges on all the farms."
        f" Ash et al. (2001) followed forty farms over a period of ten years. {THIRD} {FINDING} {OTHER}"
    )
    paper = read_pdf(make_pdf([f"# 4 Discussion\n\n{discussion}"]))
    assert [one.other_work for one in paper.sentences] == [True, False, True, True, False, False]


@pytest.mark.parametrize(
    ("note", "version", "retracted"),
    [
        ("arXiv:2101.00001v2 [cs.CL] 4 Jan 2021", "preprint", False),
        ("Author manuscript; available in 2022", "manuscript", False),
        ("RETRACTED ARTICLE: Hedges and soil", "published", True),
        ("Retraction rates in soil science", "published", False),
    ],
)
def test_what_the_first_page_says_of_the_copy(read_pdf, note, version, retracted):
    paper = read_pdf(make_pdf([f"{note}\n\n{FINDING}"]))
    assert (paper.version, paper.retracted) == (version, retracted)


def labelled(style):
    return f"/PageLabels << /Nums [0 << {style} >>] >>"


@pytest.mark.parametrize(
    ("feet", "catalog", "record", "published", "expected"),
    [
        (["", "212", "213", "214"], "", None, True, ["211 printed", "212 printed", "213 printed", "214 printed"]),
        (["1", "2", "3"], "", None, True, ["1 printed", "2 printed", "3 printed"]),
        (["1", "2", "3"], "", "211-213", True, ["1 printed differs", "2 printed differs", "3 printed differs"]),
        (["", ""], labelled("/S /D /St 77"), None, True, ["77 label", "78 label"]),
        (["", ""], labelled("/S /D /P (S) /St 9"), "S9-S10", True, ["S9 label", "S10 label"]),
        (["", "2", "3"], labelled("/S /D /St 40"), None, True, ["1 printed", "2 printed", "3 printed"]),
        (["", ""], labelled("/S /D"), "2279-80", True, ["2279 record", "2280 record"]),
        (["", ""], "", "2279-81", True, ["1 pdf", "2 pdf"]),
        (["", ""], "", "2279-80", False, ["1 pdf", "2 pdf"]),
        (["Volume 2", "Volume 2"], "", None, True, ["1 pdf", "2 pdf"]),
        (["In Soil Days, pages 61–62", ""], "", None, True, ["61 printed", "62 printed"]),
        (["Preprint of Soil Days, pages 61–62", ""], "", None, False, ["1 pdf", "2 pdf"]),
        (["", "Page 9 of 11", "Page 10 of 11", "Page 11 of 11"], "", None, True, ["1 pdf", "9 printed"]),
    ],
)
def test_the_page_to_cite(read_pdf, feet, catalog, record, published, expected):
    pages = [text_at(72, 200, FINDING) + (text_at(300, 750, foot) if foot else b"") for foot in feet]
    numbering = read_pdf(build_pdf(pages, catalog=catalog)).numbering
    cited = [cited_page(page, numbering, record, published) for page in range(1, len(expected) + 1)]
    assert [f"{page.label} {page.basis}{' differs' * page.differs}" for page in cited] == expected


def test_page_ranges_as_databases_write_them():
    assert page_range(" 98 – 101") == ["98", "99", "100", "101"]
    assert page_range("1199-201") == ["1199", "1200", "1201"]
    assert page_range("e1234") == page_range("12-9x") == page_range(None) == []


def test_a_sentence_that_is_struck_out_is_not_quoted(read_pdf):
    page = text_at(72, 200, f"{FINDING} {OTHER} {FINDING}", 6) + text_at(72, 300, THIRD, 6)
    assert OTHER in texts(read_pdf(build_pdf([page])))
    assert texts(read_pdf(build_pdf([page + b"0.4 w 72 593.8 m 572 593.8 l S\n"]))) == [THIRD]

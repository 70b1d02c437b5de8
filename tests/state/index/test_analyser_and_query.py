"""Text and queries meet in the same terms, and nothing that a user types is a syntax error."""

import re
import subprocess
import sys

import pytest
from dropdesk.state.index import analyser
from dropdesk.state.index.analyser import compounds, flatten, query_terms, query_words, text_terms, word_spans
from dropdesk.state.index.query import Filters, parse_query, parse_question
from hypothesis import assume, given
from hypothesis import strategies as st


def finds(query, text, language="en"):
    terms = set(text_terms(text, language))
    return all(terms.intersection(word) for word in query_terms(query, [language]))


@pytest.mark.parametrize(
    ("query", "text", "language"),
    [
        ("servicing boilers", "The boiler was serviced.", "en"),
        ("finance", "ﬁnance", "en"),
        ("cafe", "Café", "en"),
        ("cafe", "Café", "de"),
        ("resume", "résumé", "en"),
        ("strasse", "Straße", "de"),
        ("mueller", "Müller", "de"),
        ("Müller", "Mueller", "en"),
        ("haus", "Häuser", "de"),
        ("INV-0042", "see inv-0042.", "en"),
        ("0042", "INV-0042", "en"),
        ("C++", "written in C++,", "en"),
        ("known", "well-known", "en"),
        ("termination", "termi\u00adnation", "en"),
        ("会議", "東京の会議は来週です", "ja"),
        ("walrus", "walrus", "xx"),
    ],
)
def test_a_word_is_found_in_its_other_forms(query, text, language):
    assert finds(query, text, language)


@pytest.mark.parametrize(("query", "text"), [("2.4.10", "2.10.4"), ("C++", "C"), ("INV-0042", "INV 7, 0042")])
def test_an_identifier_is_more_than_its_parts(query, text):
    assert not finds(query, text)


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("CO2", "CO₂"),
        ("H2O", "H₂O"),
        ("m2", "m²"),
        ("m^2", "m²"),
        ("10^6", "10⁶"),
        ("10^-4", "10⁻⁴"),
        ("10^(−4)", "10⁻⁴"),
        ("10^{6}", "10⁶"),
        ("2^n", "2ⁿ"),
        ("1/2", "½"),
        ("2 1/2", "2½"),
        ("3/16", "³⁄₁₆"),
        ("14C", "¹⁴C"),
        ("Ca2+", "Ca²⁺"),
    ],
)
def test_the_typed_and_the_printed_form_find_each_other(typed, printed):
    assert finds(typed, f"about {printed}, say") and finds(printed, f"about {typed}, say")
    assert flatten(typed) in flatten(printed)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("250", "EUR 250¹"),
        ("2.50", "EUR 2.50¹"),
        ("1998", "in 1998^3,4"),
        ("study", "a study¹²"),
        ("EU", "the EU²"),
        ("university", "¹University"),
        ("m2", "5 kg/m²"),
        ("10^6", "3×10⁶/ml"),
        ("10^2.5", "10^(2.5)m"),
        ("1/2", "2½l"),
        ("Vmax", "V_max"),
        ("acme", "Acme™"),
        ("950", "~~800~~950"),
    ],
)
def test_a_mark_hides_no_word(query, text):
    assert finds(query, text)


@pytest.mark.parametrize(
    ("query", "text"),
    [("2501", "250¹"), ("106", "10⁶"), ("10⁶", "106"), ("10⁶", "6 of 10"), ("10^4", "10⁻⁴"), ("21/2", "2½")],
)
def test_no_other_number_is_made(query, text):
    assert not finds(query, text)


def test_stop_words_go_unless_they_are_all_there_is():
    assert query_words("When is the war over?") == ["war", "over"]
    assert query_words("Wann war die Wahl?") == ["wahl"]
    assert query_words("The Who") == ["the", "who"]


def test_written_words_keep_their_spelling_and_whole_runs():
    assert analyser.written_words("Wer ist Weiß, the 東京都 REF-2041 weiß?") == ["weiß", "東京都", "ref", "2041"]


def test_only_languages_with_compounds_have_them():
    assert compounds(["kundigungsfrist", "frist", "inv-0042"], "de") == ["kundigungsfrist"]
    assert compounds(["understand"], "en") == []


def test_words_are_located_in_the_text_as_it_stands():
    text = "Die ﬁnale Straße, 会議は"
    assert [text[start:end] for start, end in word_spans(text)] == ["Die", "ﬁnale", "Straße", "会議", "議は", "は"]


def test_contractions_are_stop_words_but_in_a_phrase():
    assert query_words("Why doesn’t the lamp I've bought work?") == ["lamp", "bought", "work"]
    assert query_words("doesn't") and query_words("doesn't", keep_stop_words=True) == ["doesn", "t"]


def test_a_phrase_ignores_case_line_breaks_and_typography():
    assert flatten("Müller’s\n  CAFÉ") == flatten("mueller's cafe")


@given(st.text())
def test_no_term_can_break_out_of_its_quotes(text):
    terms = [*text_terms(text, "de"), *(term for word in query_terms(text, ["en", "de"]) for term in word)]
    assert all(term and not set(term) & set('" \0') for term in terms)


@pytest.mark.parametrize(
    ("typed", "words", "filters"),
    [
        (
            'boiler "annual service" -invoice',
            "boiler annual service",
            {"phrases": ["annual service"], "without": ["invoice"]},
        ),
        ('rent -"late fee"', "rent", {"without": ["late fee"]}),
        (
            'a project:home path:"my notes" tag:tax type:pdf',
            "a",
            {"projects": ["home"], "paths": ["my notes"], "tags": ["tax"], "types": ["pdf"]},
        ),
        ("well-known -5 --force a - b", "well-known -5 --force a - b", {}),
        ('a 27" screen "', 'a 27" screen "', {}),
        ("https://example.org/path:x path:", "https://example.org/path:x path:", {}),
    ],
)
def test_query_syntax(typed, words, filters):
    found = Filters()
    assert (parse_query(typed, found), found) == (words, Filters(**filters))


def test_a_pasted_paragraph_keeps_its_quotation_marks_and_dashes():
    paragraph = 'They call it "the long winter" -and rightly, since ' + "the snow lay on the road until May, " * 3
    filters = Filters()
    assert (parse_query(f"{paragraph} project:town", filters), filters) == (paragraph.strip(), Filters(["town"]))
    quotation = "the snow lay on the road until May " * 4
    parse_query(f'"{quotation}" -thaw', filters)
    assert (filters.phrases, filters.without) == ([quotation], ["thaw"])


def test_a_question_keeps_its_quotation_marks_and_dashes():
    filters = Filters()
    assert (
        parse_question('What does "dry run" -verbose do in project:tools?', filters)
        == 'What does "dry run" -verbose do in'
    )
    assert filters == Filters(projects=["tools"])


@given(st.text('ab "-:?') | st.text())
def test_any_text_parses(typed):
    filters = Filters()
    assert set(parse_query(typed, filters)) <= set(typed + " ")
    assert all(phrase in typed for phrase in filters.phrases + filters.without)


@given(st.text("ab1 +#-_./@:'\n") | st.text("aü1 +#-_.会\u0301\u093e") | st.text(), st.sampled_from(["en", "de"]))
def test_the_quick_way_to_terms_equals_the_plain_one(text, language):
    plainly = []
    for token in analyser._TOKEN.findall(analyser.fold(text)):
        if analyser._IS_UNSPACED(token):
            plainly += [*analyser._bigrams(token), *token]
        else:
            plainly += [term for word in analyser._words(token) for term in analyser.word_terms(word, [language])]
    assume(not re.search(r"\^|_[a-z]", analyser.fold(text)))  # powers and indices have a further term
    assert text_terms(text, language) == plainly


def test_the_stores_and_what_status_needs_load_without_numpy():
    code = "import sys, dropdesk.handlers.library.ask.completeness; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"

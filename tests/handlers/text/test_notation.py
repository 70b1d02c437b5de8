import pytest
from dropdesk.handlers.text.notation import (
    Run,
    fraction,
    in_force,
    root,
    spell,
    struck,
    struck_spans,
    without_struck,
)
from dropdesk.handlers.text.sentences import sentence_spans


def runs(text):
    """Runs are parted by |, and start with ^ if raised, _ if lowered and - if struck."""
    scripts = {"^": "raised", "_": "lowered"}
    return [Run(run[run[0] in "^_-" :], scripts.get(run[0], ""), run[0] == "-") for run in text.split("|")]


@pytest.mark.parametrize(
    ("line", "spelled"),
    [
        ("10|^6| cells", "10⁶ cells"),
        ("10|^−|^4", "10⁻⁴"),
        ("10|^2.5| m", "10^2.5 m"),
        ("10|^2.5|m", "10^(2.5)m"),
        ("10|^2.5|.", "10^2.5."),
        ("10|^2.5|0", "10^(2.5)0"),
        ("e|^x + 1", "e^(x + 1)"),
        ("e|^(a+b)", "e^(a+b)"),
        ("in 1998|^3,4| and", "in 1998^3,4 and"),
        ("in 1998|^1–3", "in 1998¹⁻³"),
        ("in 1998|^[7]", "in 1998[7]"),
        ("1|^st| May", "1st May"),
        ("H|_2|O", "H₂O"),
        ("V|_max| is", "V_max is"),
        ("C|_x|H|_y", "C_(x)H_y"),
        ("x|_i|^2", "x_i²"),
        ("EUR |-800|950", "EUR ~~800~~ 950"),
        ("EUR 950|-800|.", "EUR 950 ~~800~~."),
        ("is |-three |six", "is ~~three~~ six"),
        ("colo|-u|r", "colo~~u~~r"),
        ("1,|-200|500", "1,~~200~~500"),
        ("a|- |b", "a b"),
    ],
)
def test_runs_are_spelled(line, spelled):
    assert spell(runs(line)) == spelled


def test_fractions_and_roots_keep_their_extent():
    assert [fraction("1", "3"), fraction("a+b", "2c"), fraction("1", "x²")] == ["1/3", "(a+b)/(2c)", "1/x²"]
    assert [root("49"), root("2x"), root("(a+b)", "3")] == ["√49", "√(2x)", "³√(a+b)"]


@pytest.mark.parametrize("text", ["800", "two\nlines", "~5 kg", "a ~~b~~ c", "run `it`", "a ~ b"])
def test_all_that_is_struck_is_found_again(text):
    assert not any(map(str.isalnum, without_struck(struck(text))))


@pytest.mark.parametrize(
    ("text", "markup", "left"),
    [
        ("It is ~~800~~ 950 now.", "", "It is 950 now."),
        ("It is 950 ~~800~~.", "", "It is 950."),
        ("~~Old.~~ New.", "", "New."),
        ("1,~~200~~500 and colo~~u~~r", "", "1,500 and color"),
        ("a ~~b~~~~c~~ ~~d~~ e", "", "a e"),
        ("a ~~wrapped\nline~~ b", "markdown", "a b"),
        ('a <del class="x">b <b>c</b></del> <s>d</s> e', "markdown", "a e"),
        ("It is +800 euros+ 950.", "org", "It is 950."),
    ],
)
def test_what_is_in_force(text, markup, left):
    spans = struck_spans(text, markup)
    assert in_force(text, spans) == left
    assert len(without_struck(text, spans)) == len(text)


@pytest.mark.parametrize(
    ("text", "markup"),
    [
        ("Title\n~~~~~\nText\n~~~~~", ""),
        ("~~~~~~ cut here ~~~~~~", ""),
        ("~~~~cut here~~~~", ""),
        ("~~~python\nx = 1\n~~~", "markdown"),
        ("Write `~~this~~` or `<del>that</del>`.", "markdown"),
        ("n = ~~x + ~~y", ""),
        ("~~one\n\nand another~~", ""),
        ("~5 to ~7", ""),
        ("The tag <del>x</del>, or +y+", ""),
        ("C++ and C++, +49 30 or +1, 1+2+3, 18+ only\n+---+---+", "org"),
    ],
)
def test_other_tildes_and_pluses_strike_nothing(text, markup):
    assert struck_spans(text, markup) == []


@pytest.mark.parametrize("first", ["It grew.¹²", "It grew.^3,4", "It grew.^(1, 3–5)", "It is 10⁶.", "~~It grew.~~"])
def test_a_sentence_ends_after_its_mark(first):
    text = f"{first} Next comes this."
    assert [text[start:end] for start, end in sentence_spans(text)] == [first, "Next comes this."]

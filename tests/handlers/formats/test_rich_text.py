import pytest
from document_maker import fault, outline, read, texts
from hypothesis import given
from hypothesis import strategies as st

HEADER = (
    r"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0 Times;}{\f1\fcharset2 Symbol;}{\f2\fcharset2 Wingdings;}"
    r"{\f3\fcharset204 Arial;}{\f4\fcharset128 Mincho;}}{\colortbl;\red0;}"
    r"{\stylesheet{\s1\outlinelevel0 heading 1;}{\*\cs5\super Mark;}}"
    r"{\*\listtable{\list{\listlevel\levelnfc4\levelstartat2{\leveltext\'03(\'00);}}\listid7}"
    r"{\list{\listlevel\levelnfc23{\leveltext\'01\u61694 ?;}\f2}\listid8}}"
    r"{\*\listoverridetable{\listoverride\listid7\ls1}{\listoverride\listid8\ls2}}"
)


def rtf(folder, body):
    return read(folder / "a.rtf", f"{HEADER}{body}}}")


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"10{\super 6} of CO\sub 2\nosupersub , 10{\up6 3} and 1998{\cs5 3,4}", "10⁶ of CO₂, 10³ and 1998^3,4"),
        (r"10\super\u8722?4\plain  m", "10⁻⁴ m"),
        (r"EUR \strike 800\strike0 950, {\striked1 40}55", "EUR ~~800~~ 950, ~~40~~ 55"),
        (r"The fee is {\deleted 40}{\revised 55}{\v  for now}.", "The fee is 55."),
        (r"Two {\deleted\par}halves", "Two halves"),
        (r"25 {\f1 m}g {\f1\'b3} 3 {\f2\'78} Yes {\f2 o} No", "25 μg ≥ 3 ☒ Yes ☐ No"),
        (r"Gr\'fc\'dfe {\f3\'c4\'e0} {\f4\'93\'fa\'96\{} \uc2\u8364\'80\'80 5", "Grüße Да 日本 € 5"),
        (r"a\~b\-c \{d\}\\ {\*\unknown e}{\pict\bin3 }}}0a}f", "a bc {d}\\ f"),
        (r'{\field{\*\fldinst HYPERLINK "x"}{\fldrslt Here}} {\field{\*\fldinst SYMBOL 109 \\f "Symbol"}}g', "Here μg"),
        (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres1}}}{\fldrslt}} Yes", "☒ Yes"),
        (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\ffres25\ffdefres0}}}{\fldrslt}} No", "☐ No"),
        (r"2{\mmath{\*\moMath{\mf{\mnum{\mr 1}}{\mden{\mr 2}}}}{\mmathPict{\pict 00}}} m", "2 1/2 m"),
        (r"{\mmath{\*\moMath{\md{\mdPr{\mbegChr [}{\mendChr ]}}{\me{\mr a+b}}}{\mr c}}}", "[a+b]c"),
        (r"Pay {\object{\*\objclass Equation.3}{\*\objdata 01}{\result{\pict 00}}}", "Pay [formula]"),
    ],
)
def test_a_line(tmp_path, body, text):
    assert texts(rtf(tmp_path, body)) == [text]


def test_the_parts_of_a_document(tmp_path):
    document = rtf(
        tmp_path,
        r"{\info{\title Lease}{\creatim\yr2021\mo3\dy4}}{\header\pard Club 10{\super 2}\par}\pard\s1 Rent\par"
        r"\pard EUR 250{\super\chftn}{\footnote\pard{\super\chftn} Net.} a month"
        r"{\shp{\*\shpinst{\shptxt Boxed\par}}{\shprslt Boxed}}\par"
        r"\pard\ls1 Sweep\par Shovel\par\pard{\listtext 7.\tab}\ls1 Lock\par\pard{\listtext\u61694?}\ls2 Paid\par",
    )
    assert outline(document) == [
        ("running_head", "Club 10²"),
        ("heading", "Rent"),
        ("paragraph", "EUR 250 a month"),
        ("paragraph", "Net."),
        ("paragraph", "Boxed"),
        ("list_item", "(b) Sweep"),
        ("list_item", "(c) Shovel"),
        ("list_item", "7. Lock"),
        ("list_item", "☑ Paid"),
    ]
    assert (document.title, document.source_date) == ("Lease", "2021-03-04")


def test_a_table_with_merged_cells(tmp_path):
    def row(layout, *cells):
        return rf"\trowd{layout}\pard\intbl " + "".join(rf"{cell}\cell " for cell in cells) + r"\row"

    edges = r"\cellx1000\cellx2000\cellx3000"
    body = row(r"\trhdr\clvmgf\cellx1000\cellx3000", "Team", "Hours") + row(rf"\trhdr\clvmrg{edges}", "", "May", "June")
    body += row(rf"\clvmgf{edges}", "Red", "4", "") + row(rf"\clvmrg{edges}", "", "", "6") + r"\pard After"
    assert outline(rtf(tmp_path, body)) == [
        ("table_header", "Team | Hours May | Hours June"),
        ("table_row", "Red | 4"),
        ("table_row", "Red | | 6"),
        ("paragraph", "After"),
    ]


def test_a_cut_off_file_gives_what_it_has_and_endless_nesting_is_refused(tmp_path):
    assert texts(read(tmp_path / "a.rtf", HEADER + r"One\par{\b Two")) == ["One", "Two"]
    assert "levels deep" in fault(tmp_path / "a.rtf", HEADER + "{" * 300).cause


WORDS = r"""par pard plain cell row trowd cellx9 nestcell nestrow intbl itap3 itap-1 ls1 ilvl99 ilvl-1 super up
f1 f9 cs5 s1
field fldinst footnote chftn header listtext mmath moMath mf mr me mdPr shp u-1 uc0 '81 * clmrg nesttableprops upr"""


@given(st.lists(st.sampled_from(["{", "}", "7", "x ", *(f"\\{word} " for word in WORDS.split())]), max_size=40))
def test_no_order_of_control_words_loses_the_text_before_it(tmp_path, words):
    assert "Kept" in rtf(tmp_path, r"Kept\par " + "".join(words)).text

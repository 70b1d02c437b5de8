import re

import pytest
from dropdesk.handlers.formats.common import mathml
from lxml import etree


def expanded(short):
    """MathML from a short form: `mfrac[1 x]` is a fraction of a number and a name."""
    open_tags, parts = [], []
    for word in re.findall(r"<[^>]*>|\w+\[|\]|[^\s\]<]+", short):
        if word.endswith("["):
            open_tags.append(word[:-1])
            parts.append(f"<{word[:-1]}>")
        elif word == "]":
            parts.append(f"</{open_tags.pop()}>")
        else:
            tag = "mn" if word[0].isdigit() else "mi" if word.isalpha() else "mo"
            parts.append(word if word[0] == "<" else f"<{tag}>{word}</{tag}>")
    return f'<math xmlns="http://www.w3.org/1998/Math/MathML">{"".join(parts)}</math>'


@pytest.mark.parametrize(
    ("short", "text"),
    [
        ("mfrac[1 3]", "1/3"),
        ("2 mfrac[1 2]", "2 1/2"),
        ("2 \u2064 mrow[mfrac[1 2]]", "2 1/2"),
        ("2 mfrac[x 3]", "2(x/3)"),
        ("mfrac[1 2] 3", "(1/2)3"),
        ("mfrac[1 2] mfrac[3 4]", "(1/2)(3/4)"),
        ("1 / mfrac[1 2]", "1/(1/2)"),
        ("mfrac[mrow[a + b] mrow[2 a]]", "(a+b)/(2a)"),
        ("mfrac[mfrac[1 2] 3]", "(1/2)/3"),
        ("msqrt[49]", "√49"),
        ("msqrt[4] 9", "√4 9"),
        ("msqrt[a + b]", "√(a+b)"),
        ("2 mroot[8 3]", "2 ³√8"),
        ("3 × msup[10 mrow[− 4]]", "3×10⁻⁴"),
        ("1 msup[0 6]", "10⁶"),
        ("msup[10 2.5] 7", "10^2.5 7"),
        ("msup[msup[2 3] 2]", "(2³)²"),
        ("msup[mfrac[1 2] 2]", "(1/2)²"),
        ("msup[mrow[( a + b )] 2]", "(a+b)²"),
        ("msup[mrow[a + b] 2]", "(a+b)²"),
        ("msub[H 2] O", "H₂O"),
        ("msubsup[x 1 2]", "x₁²"),
        ("mmultiscripts[C <mprescripts/> 6 14]", "₆¹⁴C"),
        ("mfenced[mrow[a + b]] × c", "(a+b)×c"),
        ("mfenced[1 2]", "(1, 2)"),
        ("2 \u2062 3", "2 3"),
        ("12 34", "12 34"),
        ("sin \u2061 x", "sin x"),
        ("0. mover[3 ¯]", "0.3\u0305"),
        ("( mtable[mtr[mtd[1] mtd[2]] mtr[mtd[3] mtd[4]]] )", "(1, 2; 3, 4)"),
        ("semantics[mfrac[1 3] annotation[1 over 3]]", "1/3"),
        ('<menclose notation="updiagonalstrike"> 40 </menclose> 55', "~~40~~55"),
        ("mfrac[1]", "1"),
        ("<!-- a remark --> 𝑥", "x"),
    ],
)
def test_a_formula_keeps_its_meaning(short, text):
    assert mathml.spell_xml(etree.fromstring(expanded(short))) == text

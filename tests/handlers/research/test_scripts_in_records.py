import pytest
from dropdesk.handlers.research.common.sanitising import sanitised
from dropdesk.handlers.research.exports.bibtex import bibtex
from dropdesk.handlers.research.exports.structured import endnote_xml
from dropdesk.handlers.research.papers.accessors import parse_xml, text_at
from dropdesk.handlers.research.papers.merging import merge
from dropdesk.handlers.research.papers.normalising import make_paper
from dropdesk.handlers.research.references.bibtex import latex

POWER = "<mml:math><mml:msup><mml:mn>10</mml:mn><mml:mn>6</mml:mn></mml:msup></mml:math>"
SPRINGER = r"<jats:tex-math>\documentclass{minimal}\begin{document}$$10^{6}$$\end{document}</jats:tex-math>"


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ("10<sup>5</sup> CO<inf>2</inf> 10<jats:sup>−<i>4</i></jats:sup>", "10⁵ CO₂ 10⁻⁴"),
        ("10&lt;sup&gt;5&lt;/sup&gt; at &lt; 3 mg, 10<SUP>2.5</SUP>", "10⁵ at < 3 mg, 10^2.5"),
        ("up to 10<sup>5", "up to 10⁵"),
        (f"at {POWER} cells", "at 10⁶ cells"),
        (f"at <jats:alternatives>{SPRINGER}{POWER}</jats:alternatives> cells", "at 10⁶ cells"),
        (f"at {SPRINGER} cells", "at 10⁶ cells"),
        ("<math><mi>p</mi><mo>&lt;</mo><mn>0.05</mn></math>", "p<0.05"),
        (r"$3\times10^{-4}$ of CO$_2$ at $\sim$10 K, $p<0.05$, 2$\frac12$", "3×10⁻⁴ of CO₂ at ~10 K, p<0.05, 2 1/2"),
        (r"10\textsuperscript{6} at {\textless}3 and \(x^2\)", "10⁶ at <3 and x²"),
        ("10(6) cells cost $5-$10, US$3 or US$ 4, and 5$/6$", "10(6) cells cost $5-$10, US$3 or US$ 4, and 5$/6$"),
        (r"for $5 we get $10^6$ in C:\temp", r"for $5 we get 10⁶ in C:\temp"),
    ],
)
def test_marked_up_numbers_stay_the_same_numbers(marked, text):
    assert sanitised(marked) == text == sanitised(text)


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        (r"10\textsuperscript{6} CO\textsubscript{2} \textless 3 {\textgreater}4", "10⁶ CO₂ < 3 >4"),
        (r"$10^{-3}$, 10$^6$, $<$ 3, $5 \times 10^3$, 2$\frac{1}{2}$", "10⁻³, 10⁶, < 3, 5×10³, 2 1/2"),
        (r"25 \textmu{}g at 5\textperthousand, \ensuremath{\leq} 3 \mbox{m}", "25 µg at 5‰, ≤ 3 m"),
        (r"10{\textless}sup{\textgreater}5{\textless}/sup{\textgreater}", "10⁵"),
        ("50% cost $5 or $6", "50% cost $5 or $6"),
    ],
)
def test_bibtex(typed, text):
    (fields,) = bibtex(f"@article{{a, title={{{typed}}}}}")
    assert sanitised(fields["title"]) == text


def test_xml():
    title = f'<T xmlns:mml="http://www.w3.org/1998/Math/MathML">10<sup>5</sup> or {POWER}<!-- x --></T>'
    assert text_at(parse_xml(f"<r>{title}</r>".encode()), "T") == "10⁵ or 10⁶"
    styled = '<style face="normal">10</style><style face="italic superscript">5</style>'
    (fields,) = endnote_xml(f"<xml><records><record><titles><title>{styled}</title></titles></record></records></xml>")
    assert fields["title"] == "10⁵"


def test_spellings_of_one_title_are_merged():
    spellings = ["β at 10<sup>-6</sup> CO<sub>2</sub>", r"$\beta$ at $10^{-6}$ CO$_2$", "beta at 10(-6) CO2"]
    papers = [
        make_paper("import", title=sanitised(f"Newts and {title}"), authors=["Li"], year=2020) for title in spellings
    ]
    assert len(merge(papers)) == 1


def test_scripts_are_written_as_commands():
    assert latex("10⁻¹² Ca²⁺ x₍₁₎") == r"10\textsuperscript{-12} Ca\textsuperscript{2+} x\textsubscript{(1)}"

import pytest
from document_maker import epub, read, texts

KATEX = """<span class="katex"><span class="katex-mathml"><math><semantics><mrow><mn>1</mn><msup><mn>0</mn><mn>6</mn>
</msup></mrow><annotation encoding="application/x-tex">10^6</annotation></semantics></math></span>
<span class="katex-html" aria-hidden="true"><span>1</span><span>0</span><span>6</span></span></span>"""
THIRD = "<math><mfrac><mn>1</mn><mn>3</mn></mfrac></math>"
MATHJAX_2 = f"""<span class="MathJax_Preview"></span><span class="MathJax"><nobr aria-hidden="true">13</nobr><span
class="MJX_Assistive_MathML">{THIRD}</span></span><script type="math/tex">\\frac13</script>"""
WIKI = f"""<span class="mwe-math-element"><span style="display: none;">{THIRD}</span><img
class="mwe-math-fallback-image-inline" alt="{{\\frac 13}}"></span>"""


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("10<sup>–<i>3</i></sup> CO<sub>2</sub> 10<sup>2.5</sup> 1<sup>st</sup>", "10⁻³ CO₂ 10^2.5 1st"),
        ('10<span style="VERTICAL-ALIGN: super">6</span>', "10⁶"),
        ("<style>p .a, #b{vertical-align:super}</style><p>10<i class='x a'>6</i> 2<i id=b>3</i>", "10⁶ 2³"),
        ("<style>.a{vertical-align:super} i.a{vertical-align:baseline}</style>10<i class=a>6</i>", "106"),
        ("<style>div>.a{vertical-align:super}</style><div><b>10<i class=a>6</i></b></div>", "106"),
        ("<style>@media print{.a{vertical-align:super}}</style>10<i class=a>6</i>", "106"),
        ("<style>sup{vertical-align:baseline;position:relative;top:-.5em}</style>10<sup>6</sup>", "10⁶"),
        ('10<span style="position:relative;top:-4.0pt">6</span>', "10⁶"),
        ('10<span style="vertical-align:top;font-size:70%">6</span>', "10⁶"),
        ('Room <span style="vertical-align:top">6</span>', "Room 6"),
        ('10<sup><span style="vertical-align:super">6</span></sup> e<sup>x<sup>2</sup></sup>', "10⁶ e^x²"),
        ("<sub>All prices include the usual taxes.</sub>", "All prices include the usual taxes."),
        ('EUR 250<a href="#fn1">1</a>, 1998<sup><a href="#a">[2]</a></sup>', "EUR 250¹, 1998[2]"),
        ('Dug<sup><a href="#a">1</a></sup><sup><a href="#b">2</a></sup>', "Dug¹ ²"),
        ('See item <a href="#i4">4</a> and 3.<a href="#s32">2</a>', "See item 4 and 3.2"),
        ("<del>40</del> <ins>55</ins>, <s>a <b>b</b></s>, <strike>c</strike>", "~~40~~ 55, ~~a b~~, ~~c~~"),
        ("<style>.old{text-decoration:red line-through}</style><div class=old><p>Dogs</div>", "~~Dogs~~"),
        (f"A {KATEX} B", "A 10⁶ B"),
        (f"A {MATHJAX_2} B {WIKI}", "A 1/3 B 1/3"),
        (f"A 2{THIRD}", "A 2 1/3"),
        ('A <script type="math/tex">\\sqrt{49}</script> <img class="latex" alt="10^{-3}">', "A √49 10⁻³"),
        ("<input type=checkbox checked> Roof <input type=radio> Pipe", "☒ Roof ☐ Pipe"),
        ('<span role="checkbox" aria-checked="true"></span>Roof', "☒ Roof"),
        ("<input type=checkbox id=nav-toggle>A<input type=password value=x><input type=time value=9:30>", "A 9:30"),
        ("Size <select><option>S<option selected>M</select> <select><option value=''>Pick</select>", "Size M"),
        ("<textarea>One\nTwo</textarea>", "One\nTwo"),
        ('25 <font face="Symbol">m</font>g <span style="font: 9pt Wingdings">þ</span>', "25 μg ☑"),
        ('<img alt="T">he fee: <img alt="five euros"> <img alt="Club logo"><img alt="a.png">', "The fee: five euros"),
        ('<p><img alt="A smiling family"><p><img alt="Star"> Rooms<a href=a><img alt="Opens a tab"></a>.', "Rooms."),
        ('<img alt="Open Monday from 9 to 17">', "Open Monday from 9 to 17"),
    ],
)
def test_a_line_says_what_the_browser_shows(tmp_path, markup, text):
    assert read(tmp_path / "a.html", markup).text == text


@pytest.mark.parametrize(
    ("markup", "items"),
    [
        ("<ol start=4><li>A<ol type=a><li>B<li>C</ol><li>D</ol>", ["4. A", "a. B", "b. C", "5. D"]),
        ("<ol reversed type=I><li>A<li>B<li value=9>C<li>D</ol>", ["IV. A", "III. B", "IX. C", "VIII. D"]),
        ("<ol type=a start=27><li>A<li>B</ol><ol start=-1><li>C</ol>", ["aa. A", "ab. B", "-1. C"]),
        ("<style>ol ol{list-style:lower-roman inside}</style><ol><li><ol><li>A<li>B</ol></ol>", ["1. i. A", "ii. B"]),
        ('<ul style="list-style-type:upper-alpha"><li>A</ul><ol style="list-style:none"><li>B</ol>', ["A. A", "B"]),
        ("<style>ol,ul{list-style:none}</style><ol><li>A</ol>", ["1. A"]),
        (
            '<style>ol{counter-reset:n}li:before{counter-increment:n;content:counters(n,".") " "}</style>'
            "<ol><li>A<ol><li>B<li>C</ol><li>D</ol><ol><li>E</ol>",
            ["1 A", "1.1 B", "1.2 C", "2 D", "1 E"],
        ),
        (
            '<style>.k>li{counter-increment:k}.k>li:before{content:"(" counter(k,lower-latin) ") "}'
            "ol.start{counter-reset:k 0}</style><ol class='k start'><li>A</ol><p>B</p><ol class=k start=2><li>C</ol>",
            ["(a) A", "B", "(b) C"],
        ),
    ],
)
def test_items_have_the_labels_that_the_browser_gives_them(tmp_path, markup, items):
    assert texts(read(tmp_path / "a.html", markup)) == items


def test_cells_know_their_headings(tmp_path):
    page = """<table><thead><tr><td rowspan=2>Plan<td colspan=2>Extras<tr><td>Sauna<td>Pool</thead>
    <tr><th rowspan=9>Plus<td><img alt="Included"><td><svg><title>Weekends</title><path/></svg>
    <tr style="text-decoration:line-through"><td><i class="fa fa-check"></i><td>40
    <tbody><tr><td>Basic<td><span aria-label="No"></span><td><input type=checkbox></table>"""
    document = read(tmp_path / "a.html", page)
    assert texts(document)[-3:] == ["Plus | Included | Weekends", "Plus | ~~✓~~ | ~~40~~", "Basic | No | ☐"]
    plan, sauna, pool = document.blocks[-1].columns
    assert (plan, sauna.split()[0], sauna.split()[-1], pool.split()[-1]) == ("Plan", "Extras", "Sauna", "Pool")


def test_a_book_has_its_own_style_sheets(tmp_path):
    chapter = """<link rel="stylesheet" href="../a.css"/><p>10<span class="c1">6</span> <span class="c2">40</span>
    in 1998<a epub:type="noteref" href="notes.xhtml#n">2</a></p>"""
    sheets = {
        "book/a.css": '@import "b.css"; .c1 {vertical-align: 33%}',
        "book/b.css": ".c2{text-decoration:line-through}",
    }
    assert read(epub(tmp_path / "a.epub", [chapter], sheets)).text == "10⁶ ~~40~~ in 1998²"

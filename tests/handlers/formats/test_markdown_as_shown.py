import pytest
from document_maker import outline, read, texts
from dropdesk.handlers.library.ingest.chunking import chunk_document

RECIPE = """\
---
layout: recipe
title: Plum tart
image: plums.jpg
draft: false
prepTime: 20
yield:
ingredients:
- amount: 250
  unit: g
  name: flour
  note: sifted
- group: Filling
  items:
  - 12 plums
directions:
- Heat the oven
  to 180°C
- Bake
vegan: true
notes: |
  Keeps for two days.

  - Serve warm

---
"""


def lines(document):
    return {
        document.of(b): (b.locator["heading"], b.locator["start_line"], b.locator["end_line"]) for b in document.blocks
    }


def test_a_file_that_is_all_front_matter(tmp_path):
    document = read(tmp_path / "a.md", RECIPE)
    assert list(lines(document).items()) == [
        ("Plum tart", ("", 3, 3)),
        ("Prep time: 20", ("", 6, 6)),
        ("Ingredients", ("Ingredients", 8, 8)),
        ("- 250 g flour (note: sifted)", ("Ingredients", 9, 12)),
        ("Filling:", ("Ingredients", 13, 13)),
        ("- 12 plums", ("Ingredients", 15, 15)),
        ("Directions", ("Directions", 16, 16)),
        ("1. Heat the oven to 180°C", ("Directions", 17, 18)),
        ("2. Bake", ("Directions", 19, 19)),
        ("Vegan: true", ("", 20, 20)),
        ("Notes", ("Notes", 21, 21)),
        ("Keeps for two days.", ("Notes", 22, 22)),
        ("- Serve warm", ("Notes", 24, 24)),
    ]
    assert ("list_item", "2. Bake") in outline(document)


def test_a_body_keeps_its_lines_and_lies_under_no_field(tmp_path):
    document = read(tmp_path / "a.md", RECIPE.replace("title: Plum tart", "id: 7") + "From Aunt Example.\n# Tart\n")
    assert (document.title, lines(document)["From Aunt Example."]) == ("Tart", ("", 27, 27))
    chunks = chunk_document(document, lambda texts: [len(text.split()) for text in texts], 200)
    contexts = {chunk.content: chunk.context for chunk in chunks}
    assert contexts["From Aunt Example."] == contexts["Vegan: true"] == "Tart"
    assert contexts["1. Heat the oven to 180°C\n2. Bake"] == "Tart > Directions"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("---\ntitle: Pumps\ndate: 2024-03-15\ntags: [a]\nlayout: post\n---\nBody", ["Body"]),
        ("---\ntitle: Pumps\n---\n", ["Pumps"]),
        ("---\nmenu: soup of the day\nweight: 3 kg\norder: 2\n---\n", ["Menu: soup of the day", "Weight: 3 kg"]),
        ("---\nnote: fix: the tap\nparts:\n- a\n- b\n---\n", ["Note: fix: the tap", "Parts", "- a", "- b"]),
        ('+++\nserves = 4\n[[parts]]\nqty = 2\nname = "eggs"\n+++\n', ["Serves: 4", "Parts", "- 2 eggs"]),
        ("---\nsize:\n  area: 4 m<sup>2</sup>\n---\n", ["Size", "- Area: 4 m²"]),
    ],
)
def test_which_fields_are_text(tmp_path, content, expected):
    assert texts(read(tmp_path / "a.md", content)) == expected


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("10<sup>6</sup> of CO<sub>2</sub>, 10<sup>2.5</sup>m", "10⁶ of CO₂, 10^(2.5)m"),
        ('EUR 250<sup><a href="#n">1</a></sup> on the 3<sup>rd</sup>', "EUR 250¹ on the 3rd"),
        (r"$10^{-4}$ or 2$\frac{1}{2}$ or $\sqrt{49}$", "10⁻⁴ or 2 1/2 or √49"),
        ("10&nbsp;m&sup2; &lt; R&D;", "10\xa0m² &lt; R&D;"),
        ("- [x] paid\n- [ ] sent", "- ☒ paid\n- ☐ sent"),
        ("1. a\n1. b\n   1. c\n   1. d\n1. e", "1. a\n2. b\n   1. c\n   2. d\n3. e"),
        ("## Area in m<sup>2</sup>", "## Area in m²"),
    ],
)
def test_what_is_shown_otherwise_than_typed(tmp_path, typed, shown):
    assert read(tmp_path / "a.md", typed).text == shown


@pytest.mark.parametrize(
    "typed",
    [
        "From $5 to $10, or 5$ and 7$, or $20-$30.",
        "Set $HOME_DIR/$FILE and $A_B or $C_D.",
        "`10<sup>6</sup>` and\n\n```\n$x^2$\n- [x] a\n```",
        "1999. A good year\n2004. Another",
        "<del>800</del> ~~900~~ 950",
    ],
)
def test_what_stays_as_typed(tmp_path, typed):
    assert read(tmp_path / "a.md", typed).text == typed


def test_a_formula_over_several_lines_moves_no_line(tmp_path):
    assert lines(read(tmp_path / "a.md", "$$\nx^2\n$$\n\nAfter")) == {"x²": ("", 1, 1), "After": ("", 5, 5)}

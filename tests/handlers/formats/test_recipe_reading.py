import pytest
from document_maker import fault, read

YAML = """\
name: Flatbread
notes: Keeps a day.
cook_time: 1:30
ingredients:
  - {item: flour, amount: 500 g}
  - salt
instructions: [Mix., Bake.]
wine: Riesling
"""
JSON = """{"name": "Flatbread", "notes": "Keeps a day.", "cook_time": "1:30",
"ingredients": [{"item": "flour", "amount": "500 g"}, "salt"], "instructions": ["Mix.", "Bake."], "wine": "Riesling"}"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.recipe.yaml", YAML),
        ("A.RECIPE.YML", f"```yaml\n{YAML.replace(': ', ':' + chr(0xA0))}```\n"),
        ("a.recipe.json", JSON),
        ("a.recipe.json", f"// from Ada\n{JSON[:-1]},}}"),
    ],
    ids=["yaml", "pasted", "json", "typed"],
)
def test_sections(tmp_path, name, content):
    document = read(tmp_path / name, content)
    assert [(block.locator["section"], document.of(block)) for block in document.blocks] == [
        ("metadata", "Flatbread"),
        ("metadata", "Cook time: 1:30"),
        ("ingredients", "Ingredients"),
        ("ingredients", "500 g flour"),
        ("ingredients", "salt"),
        ("instructions", "Instructions"),
        ("instructions", "1. Mix."),
        ("instructions", "2. Bake."),
        ("notes", "Notes"),
        ("notes", "Keeps a day."),
        ("wine", "Wine"),
        ("wine", "Riesling"),
    ]
    assert (document.source_type, document.title) == ("recipe", "Flatbread")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name: a\nnotes: b: c\n", "is not valid at line 2"),
        ("- a\n- b\n", "is not a recipe"),
        ("a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)), "through aliases"),
        ("notes: " + "[" * 200 + "]" * 200, "levels deep"),
    ],
    ids=["colon", "list", "aliases", "nesting"],
)
def test_refusals_name_the_cause(tmp_path, content, cause):
    found = fault(tmp_path / "a.recipe.yaml", content)
    assert found.error_type == "parse_error"
    assert cause in found.cause


def test_tags_build_no_objects(tmp_path):
    assert read(tmp_path / "a.recipe.yaml", "name: !!python/object/apply:builtins.len [soup]").text == "soup"

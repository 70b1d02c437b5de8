import json
import runpy
from pathlib import Path

import jsonschema
import pytest
from dropdesk.config.errors import DropdeskError
from dropdesk.handlers.research.pipeline.gate import FILES, pass_gate
from scholarly import works

PUBLISHED = Path(__file__).parents[3] / "docs/schemas"
schemas = runpy.run_path(str(PUBLISHED.with_name("write_schemas.py")))["run_schemas"]


def test_the_published_schemas_are_current_and_a_runs_files_meet_them(study):
    study.put("imports/a.ris", works(1)[0].ris())
    study.configure()
    study.advance()
    assert {name: json.loads((PUBLISHED / name).read_bytes()) for name in schemas()} == schemas()
    written = {name: file.path for name, file in FILES.items() if (study.path / file.path).exists()}
    assert len(written) == 7
    for name, path in written.items():
        jsonschema.validate(study.json(path), schemas()[f"{name}.schema.json"])


def test_the_command_takes_the_earlier_gates_flags(desk):
    file = desk.put("out.json", json.dumps({"candidates": [{"title": "<b>Bees</b>, p<0.05 and n>30", "own": 1}]}))
    flags = ("research", "validate", "--agent", "browser-agent", "--phase", 2, "--output-file", file, "--run-id", "r")
    done = desk.cli(*flags, "--schema", PUBLISHED / "candidates.schema.json", "--write-sanitized")
    clean = {"candidates": [{"title": "Bees, p<0.05 and n>30", "own": 1}]}
    assert (done.returncode, json.loads(done.stdout), json.loads(file.read_bytes())) == (0, clean, clean)
    assert "candidates[0].title" in done.stderr
    desk.put("out.json", json.dumps({"candidates": [{"title": "Bees"}, {"title": 7, "year": []}]}))
    done = desk.cli(*flags)
    assert (done.returncode, done.stdout) == (1, "") and "`candidates[1].year`" in done.stderr
    assert desk.cli("research", "validate", "--phase", "two").returncode == 2


def test_any_schema_will_do_but_nothing_is_fetched_for_it(tmp_path, server):
    (file := tmp_path / "a.json").write_text('{"total": "many"}')
    (schema := tmp_path / "schema.json").write_text('{"properties": {"total": {"type": "integer"}}}')
    with pytest.raises(DropdeskError, match="`total`: 'many' is not of type"):
        pass_gate(file, schema, None, False)
    schema.write_text(json.dumps({"$ref": f"{server.url}/files/schema.json"}))
    with pytest.raises(DropdeskError, match="stands alone"):
        pass_gate(file, schema, None, False)
    assert server.requests == []


def test_a_quote_library_may_be_any_json_as_in_a_run(tmp_path):
    (file := tmp_path / "quote_library.json").write_text('{"entries": [{"title": "<b>Bees</b>"}]}')
    passed = pass_gate(file, None, None, False)
    assert passed.data == {"entries": [{"title": "Bees"}]} and "not in dropdesk's shape" in passed.remarks[0]
    with pytest.raises(DropdeskError, match="required property"):
        pass_gate(file, PUBLISHED / "quote_library.schema.json", None, False)
    file.write_text("{")
    with pytest.raises(DropdeskError, match="not valid JSON"):
        pass_gate(file, None, None, False)


@pytest.mark.parametrize(
    ("name", "key", "field"),
    [("candidates", "candidates", "authors"), ("quotes", "quotes", "authors"), ("quotes", "quotes", "page")],
)
def test_a_required_field_must_not_be_null(tmp_path, name, key, field):
    record = {"title": "Bees", "paper_title": "Bees", "authors": [], "doi": None, "year": None, "page": 3}
    record |= {"quote_text": "Bees fly.", "context": "results", "relevance_score": 1}
    (file := tmp_path / f"{name}.json").write_text(json.dumps({key: [record]}))
    pass_gate(file, None, None, False)
    file.write_text(json.dumps({key: [record, record | {field: None}]}))
    with pytest.raises(DropdeskError, match=rf"{key}\[1\]\.{field}"):
        pass_gate(file, None, None, False)

import json
import runpy
from pathlib import Path

import pytest
from dropdesk.handlers.contract.stored_documents import StoredDocument
from jsonschema import Draft202012Validator
from pydantic import ValidationError

FOLDER = Path(__file__).parents[3] / "docs/schemas"
SCHEMAS = runpy.run_path(str(FOLDER.with_name("write_schemas.py")))["schemas"]()


def test_the_published_schemas_are_those_of_the_models():
    published = {name: json.loads((FOLDER / name).read_text("utf-8")) for name in SCHEMAS}
    assert published == SCHEMAS, "run `make docs`"
    for schema in published.values():
        Draft202012Validator.check_schema(schema)


@pytest.mark.parametrize(
    ("fields", "valid"),
    [
        ({}, True),
        ({"content": {"title": None, "keywords": None, "own": [1]}, "metadata": {"own": 1}}, True),
        ({"type": "report", "content": {"keywords": 3}}, True),
        ({"content": {"keywords": 3}}, False),
        ({"content": {"employment_type": "seasonal"}}, False),
        ({"type": "applicant_profile", "content": {"projects": [{"stack": "oak"}]}}, False),
        ({"type": "cover_letter", "content": {"claims": ["x"]}}, False),
        ({"source": {"kind": "dream"}}, False),
        ({"schema_version": 2}, False),
        ({"own": 1}, False),
    ],
)
def test_schema_and_model_agree(fields, valid):
    doc = {"id": "a", "type": "job_posting", "content": {}} | fields
    assert Draft202012Validator(SCHEMAS["stored_document.schema.json"]).is_valid(doc) == valid
    if valid:
        assert StoredDocument.model_validate(doc).content == doc["content"]
    else:
        with pytest.raises(ValidationError):
            StoredDocument.model_validate(doc)

"""Write the JSON Schemas in schemas/ from the models. `make docs` runs this; a test says when to."""

import json
from pathlib import Path
from typing import Any

from dropdesk.handlers.contract.stored_documents import CONTENT_MODELS, Metadata, RecordSource, Shape, StoredDocument
from dropdesk.handlers.research.pipeline.gate import FILES
from dropdesk.state.records.store import SCHEMA_VERSION
from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: Any) -> JsonSchemaValue:
        """A `Shape` takes null for any field that is left out."""
        described = super().model_schema(schema)
        for name, field in described["properties"].items() if issubclass(schema["cls"], Shape) else ():
            if "anyOf" not in field:
                notes = {key: field.pop(key) for key in ("description", "default") if key in field}
                described["properties"][name] = {"anyOf": [field, {"type": "null"}], **notes}
        return described


def run_schemas() -> dict[str, dict[str, Any]]:
    """Of a literature run's files, by file name."""
    return {
        f"{name}.schema.json": {"$schema": _Generator.schema_dialect}
        | file.model.model_json_schema(schema_generator=_Generator)
        for name, file in FILES.items()
    }


def schemas() -> dict[str, dict[str, Any]]:
    """Of the storage contract, by file name. Each stands alone."""
    document, definitions = _schema(StoredDocument), {}
    for model in (RecordSource, Metadata, *CONTENT_MODELS.values()):
        definitions[model.__name__] = part = _schema(model)
        definitions |= part.pop("$defs", {})
    for name, model in (("source", RecordSource), ("metadata", Metadata)):
        document["properties"][name] = {"anyOf": [_link(model), {"type": "null"}]}
    document["properties"]["schema_version"]["maximum"] = SCHEMA_VERSION
    document["allOf"] = [
        {"if": {"properties": {"type": {"const": name}}}, "then": {"properties": {"content": _link(model)}}}
        for name, model in CONTENT_MODELS.items()
    ]
    named = {"stored_document": document | {"$defs": definitions}}
    named |= {name: _schema(model) for name, model in CONTENT_MODELS.items()}
    return {f"{name}.schema.json": {"$schema": _Generator.schema_dialect, **schema} for name, schema in named.items()}


def _schema(model: type[BaseModel]) -> dict[str, Any]:
    return model.model_json_schema(schema_generator=_Generator)


def _link(model: type[BaseModel]) -> dict[str, str]:
    return {"$ref": f"#/$defs/{model.__name__}"}


if __name__ == "__main__":
    for file_name, content in (schemas() | run_schemas()).items():
        (Path(__file__).with_name("schemas") / file_name).write_text(json.dumps(content, indent=2) + "\n", "utf-8")

"""The JSON Schemas of a run's files. To write them again, run this module with `docs/schemas` as its argument."""

import sys
from pathlib import Path
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from ..runs.validation import json_bytes
from .gate import FILES


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def schemas() -> dict[str, dict[str, Any]]:
    """By file name."""
    return {
        f"{name}.schema.json": {"$schema": _Generator.schema_dialect}
        | file.model.model_json_schema(schema_generator=_Generator)
        for name, file in FILES.items()
    }


if __name__ == "__main__":
    for file_name, content in schemas().items():
        Path(sys.argv[1], file_name).write_bytes(json_bytes(content))

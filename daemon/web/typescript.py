"""Print the operations' requests and results as TypeScript declarations, against which the page is checked."""

import json

from pydantic.json_schema import JsonSchemaMode, models_json_schema

from .. import operations
from ..operations.access.offers import PAGE_OFFERS, Data

_PRIMITIVES = {"integer": "number", "number": "number", "string": "string", "boolean": "boolean", "null": "null"}


def declarations() -> str:
    """Results and their parts are `Api.<model>`, and requests `Api.Sent.<model>`."""
    takes, requests = _models(0, "validation")
    returns, results = _models(1, "serialization")
    table = (f"{name}: {{ request: Sent.{takes[name]}; result: {returns[name]} }};" for name in takes)
    lines = ["declare namespace Api {", *results, "namespace Sent {", *requests, "}", "interface Operations {", *table]
    return "\n".join([*lines, "}", "}"])


def _models(side: int, mode: JsonSchemaMode) -> tuple[dict[str, str], list[str]]:
    models = {name: operations.models_of(name)[side] for name in PAGE_OFFERS}
    references, top = models_json_schema([(model, mode) for model in models.values()], ref_template="{model}")
    is_result = mode == "serialization"
    lines = [f"type {name} = {_type(schema, is_result)};" for name, schema in top["$defs"].items()]
    return {name: references[model, mode]["$ref"] for name, model in models.items()}, lines


def _type(schema: Data | bool, is_result: bool) -> str:
    match schema:
        case {"$ref": name}:
            return name
        case {"const": value}:
            return json.dumps(value)
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"anyOf": options} | {"oneOf": options}:
            return " | ".join(_type(option, is_result) for option in options)
        case {"prefixItems": items}:
            return f"[{', '.join(_type(item, is_result) for item in items)}]"
        case {"type": "array"}:
            return f"Array<{_type(schema.get('items', True), is_result)}>"
        case {"properties": properties} if properties:
            # A result has every field, even one with a default.
            required = properties if is_result else schema.get("required", ())
            fields = [
                f"{json.dumps(name)}{'' if name in required else '?'}: {_type(field, is_result)}"
                for name, field in properties.items()
            ]
            others = ["[key: string]: any"] if schema.get("additionalProperties") else []
            return f"{{ {'; '.join(fields + others)} }}"
        case {"type": "object"}:
            return f"{{ [key: string]: {_type(schema.get('additionalProperties', True), is_result)} }}"
        case {"type": name}:
            return _PRIMITIVES[name]
    return "any"


if __name__ == "__main__":
    print(declarations())

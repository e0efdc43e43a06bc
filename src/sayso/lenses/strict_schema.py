"""The strict form of a JSON Schema, which is all that OpenAI's structured output accepts."""

from typing import Any

Schema = dict[str, Any]


def strict(schema: Schema) -> Schema:
    """Every object closed and all its properties required; those that were optional may be null."""
    result = {key: value for key, value in schema.items() if key != "default"}
    if "anyOf" in schema:
        result["anyOf"] = [strict(each) for each in schema["anyOf"] if not _is_open_map(each)]
    if "items" in schema:
        result["items"] = strict(schema["items"])
    if "$defs" in schema:
        result["$defs"] = {name: strict(each) for name, each in schema["$defs"].items()}
    if "properties" in schema:
        required = schema.get("required", ())
        result["properties"] = {
            name: strict(each) if name in required else {"anyOf": [strict(each), {"type": "null"}]}
            for name, each in schema["properties"].items()
        }
        result.update(required=list(schema["properties"]), additionalProperties=False)
    return result


def _is_open_map(schema: Schema) -> bool:
    return schema.get("type") == "object" and "properties" not in schema

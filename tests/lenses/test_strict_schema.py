import jsonschema
import pytest

from sayso.lenses.strict_schema import strict
from sayso.review.prompt import reply_schema as review_schema
from sayso.verdict.case import reply_schema as verdict_schema


def objects(schema):
    if schema.get("type") == "object":
        yield schema
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
    for each in [*inner, *([schema["items"]] if "items" in schema else [])]:
        yield from objects(each)


@pytest.mark.parametrize("schema", [review_schema, verdict_schema])
def test_every_object_is_closed_and_requires_all_its_properties(schema):
    found = list(objects(strict(schema())))
    assert found
    for each in found:
        assert each["additionalProperties"] is False
        assert each["required"] == list(each["properties"])


def test_only_what_was_optional_may_be_null():
    validator = jsonschema.Draft202012Validator(strict(verdict_schema()))
    ruling = {"verdict": "UNCERTAIN", "confidence": 0.5, "evidence": [], "reasoning": None}
    assert validator.is_valid(ruling)
    assert not validator.is_valid({**ruling, "confidence": None})

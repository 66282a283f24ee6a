import pytest

from console.model.fields import Fields
from console.preview.schema import violations

TEXT = {"type": "string"}


@pytest.mark.parametrize(
    ("schema", "valid", "invalid"),
    [
        ({"type": "integer"}, 3.0, 3.5),
        ({"type": "integer"}, 1, True),
        ({"type": "number"}, 1, "1"),
        ({"x-kubernetes-int-or-string": True}, "25%", 0.5),
        ({"type": "object", "properties": {"a": TEXT | {"nullable": True}, "b": TEXT}}, {"a": None}, {"b": None}),
        ({"required": ["a"], "properties": {"a": {"default": 1}}}, {"a": 2, "unknown": 1}, {}),
        ({"additionalProperties": TEXT}, {"a": "b"}, {"a": 1}),
        ({"additionalProperties": False, "properties": {"a": TEXT}}, {"a": "b"}, {"b": "a"}),
        ({"items": {"enum": ["a"]}}, ["a"], ["a", "b"]),
        ({"pattern": r"^\d+s\z"}, "10s", "10m"),
        ({"format": "date-time"}, "2026-03-01T10:00:00Z", "yesterday"),
        ({"minimum": 1, "exclusiveMinimum": True}, 2, 1),
        ({"maximum": 1}, 1, 2),
        ({"multipleOf": 2}, 4, 3),
        ({"minItems": 1}, [1], []),
        ({"maxLength": 2}, "äö", "abc"),
        ({"anyOf": [TEXT, {"type": "integer"}]}, 1, []),
        ({"oneOf": [{"required": ["a"]}, {"required": ["b"]}]}, {"a": 1}, {"a": 1, "b": 1}),
        ({"allOf": [{"not": TEXT}]}, 1, "a"),
    ],
)
def test_each_keyword_accepts_one_value_and_rejects_another(schema, valid, invalid):
    assert list(violations(Fields(schema), valid)) == []
    assert len(list(violations(Fields(schema), invalid))) == 1


@pytest.mark.parametrize("pattern", [r"^[[:alpha:]]+$", r"^\p{L}+$", r"^(?<word>\w+)$"])
def test_a_pattern_that_only_go_can_read_rejects_nothing(pattern):
    assert list(violations(Fields({"pattern": pattern}), "abc")) == []


def test_a_violation_names_the_field_and_not_its_value():
    schema = {"properties": {"spec": {"properties": {"keys": {"items": {"pattern": "^k"}}}}}}
    assert list(violations(Fields(schema), {"spec": {"keys": ["k", "hunter2"]}})) == ["spec.keys[1] must match ^k"]

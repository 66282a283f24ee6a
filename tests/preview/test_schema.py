from functools import reduce

import pytest

from console.model.fields import Fields
from console.preview.schema.validator import Validator

TEXT = {"type": "string"}


def problems(schema, value):
    return Validator(Fields(schema)).problems(value)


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
        ({"pattern": "^[a-z]+$"}, "abc", "abc\n"),
        ({"pattern": "^([a-z]+-?)*[a-z]$"}, "a" * 99, "a" * 99 + ":"),
        ({"pattern": r"^[[:alpha:]]\p{Greek}$"}, "aλ", "ab"),
        (TEXT | {"format": "byte"}, [1, 2], 1),
        ({"enum": [1]}, 1.0, True),
        ({"enum": ["a", None], "nullable": True}, "a", None),
        ({"type": "number", "minimum": 1.5}, 1, 1.25),
        ({"multipleOf": 0.5}, 1.5, 1.25),
        ({"format": "ipv4"}, "192.0.02.1", "192.0.2"),
        ({"format": "duration"}, "5 days", "5"),
        ({"anyOf": [{"format": "isbn"}, {"maxLength": 1}], "minLength": 1}, "a", ""),
    ],
)
def test_each_keyword_accepts_one_value_and_rejects_another(schema, valid, invalid):
    assert problems(schema, valid) == []
    assert [problem.certain for problem in problems(schema, invalid)] == [True]


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        ({"pattern": "a{99999999999}"}, "x"),
        ({"pattern": "(?=a)"}, "x"),
        ({"pattern": "[ab]{999}"}, "a" * 500_000),
        ({"not": {"format": "isbn"}}, "x"),
        ({"oneOf": [{"format": "isbn"}, {}]}, "x"),
        ({"type": "integer", "format": "int32"}, 2**31),
        ({"type": "integer", "maximum": 2**63 - 1}, 1),
        (reduce(lambda inner, _: {"anyOf": [inner]}, range(300), {}), "x"),
        ({"items": {"allOf": [{}] * 1000}}, [1] * 1000),
    ],
    ids=["overflow", "not RE2", "slow", "under not", "under oneOf", "int32", "int64", "deep", "much work"],
)
def test_what_cannot_be_decided_is_neither_valid_nor_invalid(schema, value, capfd):
    assert {problem.certain for problem in problems(schema, value)} == {False}
    assert capfd.readouterr().err == ""


def test_a_problem_names_the_field_and_not_its_value():
    schema = {"properties": {"spec": {"properties": {"keys": {"items": {"pattern": "^k"}}}}}}
    assert problems(schema, {"spec": {"keys": ["k", "hunter2"]}}) == [("spec.keys[1] must match ^k", True)]

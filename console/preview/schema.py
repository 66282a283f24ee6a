"""Validates a custom resource as OLM does before it updates a CRD.

This is Kubernetes' dialect of OpenAPI, in which JSON Schema validators misread `nullable`, int-or-string and whole
floats. Unlike the API server, OLM neither defaults nor prunes first, and runs no CEL rule.
"""

import base64
import ipaddress
import re
from collections.abc import Callable, Iterator
from datetime import date, datetime
from typing import Any
from uuid import UUID

from console.model.fields import Fields, Json

_TYPES: dict[type, str] = {
    dict: "object",
    list: "array",
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
}
_FORMATS: dict[str, Callable[[str], object]] = {
    "byte": lambda text: base64.b64decode(text, validate=True),
    "cidr": ipaddress.ip_interface,
    "date": date.fromisoformat,
    "date-time": lambda text: datetime.fromisoformat(text.upper()),
    "ipv4": ipaddress.IPv4Address,
    "ipv6": ipaddress.IPv6Address,
    "uuid": UUID,
}
_SIZES: dict[type, tuple[str, str]] = {
    str: ("Length", "characters"),
    list: ("Items", "items"),
    dict: ("Properties", "fields"),
}
# Go's patterns that Python would read as something else, or not at all. These go unchecked.
_GO_ONLY = re.compile(r"\[:\^?\w+:\]|\[\[|\\[pPQC]|--|&&|~~|\|\|")


def violations(schema: Fields, value: Any, path: str = "") -> Iterator[str]:
    """They name the field and the rule, and never quote a value, which may be a credential."""
    where = path or "the object"
    if mismatch := _type_mismatch(schema, value):
        yield f"{where} must be {mismatch}"
        return
    allowed = schema.raw.get("enum")
    if isinstance(allowed, list) and allowed and value not in allowed:
        yield f"{where} must be one of {', '.join(map(str, allowed))}"
    if value is None:
        return
    yield from (f"{where} must {demand}" for demand in _unmet_limits(schema, value))
    if isinstance(value, dict):
        yield from _field_violations(schema, value, path)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from violations(schema.at("items"), item, f"{path}[{index}]")
    for part in schema.each("allOf"):
        yield from violations(part, value, path)
    if (choices := schema.each("anyOf")) and not any(_fits(choice, value) for choice in choices):
        yield f"{where} must match one of the schemas in anyOf"
    if (choices := schema.each("oneOf")) and sum(_fits(choice, value) for choice in choices) != 1:
        yield f"{where} must match exactly one of the schemas in oneOf"
    if schema.at("not") and _fits(schema.at("not"), value):
        yield f"{where} must not match the schema in not"


def _fits(schema: Fields, value: Any) -> bool:
    return next(violations(schema, value), None) is None


def _type_mismatch(schema: Fields, value: Any) -> str:
    wanted = ["integer", "string"] if schema.flag("x-kubernetes-int-or-string") else schema.text("type").split()
    if not wanted or (value is None and schema.flag("nullable")):
        return ""
    actual = "integer" if isinstance(value, float) and value.is_integer() else _TYPES.get(type(value), "null")
    if actual in wanted or (actual == "integer" and "number" in wanted):
        return ""
    return f"of type {' or '.join(wanted)}, not {actual}"


def _field_violations(schema: Fields, value: Json, path: str) -> Iterator[str]:
    prefix, properties = f"{path}." if path else "", schema.at("properties")
    yield from (f"{prefix}{name} is required" for name in schema.texts("required") if name not in value)
    for name, part in value.items():
        if name in properties.raw:
            yield from violations(properties.at(name), part, f"{prefix}{name}")
        elif schema.raw.get("additionalProperties") is False:
            yield f"{prefix}{name} is not allowed"
        elif other := schema.at("additionalProperties"):
            yield from violations(other, part, f"{prefix}{name}")


def _unmet_limits(schema: Fields, value: Any) -> Iterator[str]:
    if type(value) in _SIZES:
        keyword, unit = _SIZES[type(value)]
        if len(value) < (fewest := schema.number(f"min{keyword}")):
            yield f"have at least {fewest} {unit}"
        if len(value) > (most := schema.number(f"max{keyword}", len(value))):
            yield f"have at most {most} {unit}"
    if isinstance(value, str):
        if not _matches(schema.text("pattern"), value):
            yield f"match {schema.text('pattern')}"
        try:
            _FORMATS.get(schema.text("format"), str)(value)
        except ValueError:
            yield f"have the format {schema.text('format')}"
    elif type(value) in (int, float):
        low, high, step = (schema.raw.get(keyword) for keyword in ("minimum", "maximum", "multipleOf"))
        if isinstance(low, int | float) and (value <= low if schema.flag("exclusiveMinimum") else value < low):
            yield f"be {'above' if schema.flag('exclusiveMinimum') else 'at least'} {low}"
        if isinstance(high, int | float) and (value >= high if schema.flag("exclusiveMaximum") else value > high):
            yield f"be {'below' if schema.flag('exclusiveMaximum') else 'at most'} {high}"
        if isinstance(step, int) and step > 0 and value % step:
            yield f"be a multiple of {step}"


def _matches(pattern: str, text: str) -> bool:
    if not pattern or _GO_ONLY.search(pattern):
        return True
    try:
        return re.search(pattern.replace(r"\z", r"\Z"), text, re.ASCII) is not None
    except re.error:
        return True

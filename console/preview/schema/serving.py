"""A stored custom resource as the API server returns it under a schema: pruned, and with its defaults."""

from console.model.fields import Fields, Json

_OF_EVERY_OBJECT = ("apiVersion", "kind", "metadata")


def as_served(schema: Fields, resource: Json) -> Json:
    return _object(schema, resource, is_resource=True) if schema else resource


def _value(schema: Fields, value: object) -> object:
    if isinstance(value, list):
        return [_value(schema.at("items"), item) for item in value] if schema.at("items") else value
    if isinstance(value, dict):
        return _object(schema, value, is_resource=schema.flag("x-kubernetes-embedded-resource"))
    return value


def _object(schema: Fields, value: Json, *, is_resource: bool) -> Json:
    properties, others = schema.at("properties"), schema.at("additionalProperties")
    keeps_unknown = schema.flag("x-kubernetes-preserve-unknown-fields") or schema.flag("additionalProperties")
    defaults = {
        name: properties.at(name).raw["default"] for name in properties.raw if "default" in properties.at(name).raw
    }
    served: Json = {}
    for name, part in (defaults | value).items():
        if is_resource and name in _OF_EVERY_OBJECT:
            served[name] = part
        elif name in properties.raw or others:
            served[name] = _value(properties.at(name) if name in properties.raw else others, part)
        elif keeps_unknown:
            served[name] = part
    return served

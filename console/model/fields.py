"""Typed access to a decoded document. A field that is missing, null or of the wrong type is empty."""

from typing import Any

from console.model.clock import parse_time

Json = dict[str, Any]


def _text(value: object) -> str:
    # Hand-typed YAML leaves `True` and `4.9` unquoted where Kubernetes has strings.
    return value if isinstance(value, str) else str(value) if isinstance(value, int | float) else ""


class Fields:
    __slots__ = ("raw",)

    def __init__(self, value: object) -> None:
        self.raw: Json = value if isinstance(value, dict) else {}

    def __bool__(self) -> bool:
        return bool(self.raw)

    def at(self, *path: str) -> "Fields":
        fields = self
        for name in path:
            fields = Fields(fields.raw.get(name))
        return fields

    def each(self, name: str) -> list["Fields"]:
        items = self.raw.get(name)
        return [Fields(item) for item in items if isinstance(item, dict)] if isinstance(items, list) else []

    def text(self, name: str) -> str:
        value = self.raw.get(name, "")
        return value if type(value) is str else _text(value)

    def texts(self, name: str) -> tuple[str, ...]:
        items = self.raw.get(name)
        if not isinstance(items, list):
            return ()
        return tuple([item if type(item) is str else _text(item) for item in items if item is not None])

    def comma_list(self, name: str) -> tuple[str, ...] | None:
        """None if the field is absent. An empty value is one empty item, as OLM writes "all namespaces"."""
        return tuple(item.strip() for item in self.text(name).split(",")) if name in self.raw else None

    def mapping(self, name: str) -> dict[str, str]:
        return {_text(key): _text(value) for key, value in self.at(name).raw.items()}

    def number(self, name: str, default: int = 0) -> int:
        value = self.raw.get(name)
        return value if type(value) is int else default

    def flag(self, name: str) -> bool:
        return self.raw.get(name) is True

    def time(self, name: str) -> float | None:
        value = self.raw.get(name)
        return parse_time(value) if isinstance(value, str) else None

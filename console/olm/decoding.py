"""A file of a bundle, as Kubernetes reads it."""

from typing import Any

import msgspec
import yaml

from console.model.errors import CannotProceed
from console.model.fields import Fields

_DEEPEST = 200
_MOST_VALUES = 400_000  # Large published bundles have about 100,000.


class _ManifestLoader(yaml.CSafeLoader):
    """Keys, dates and the bare `=` that real CRDs hold all stay text."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        self.flatten_mapping(node)
        return {str(key.value): self.construct_object(value, deep) for key, value in node.value}


for _tag in ("timestamp", "value", "binary"):
    _ManifestLoader.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda _, node: node.value)


class ManifestDecoder:
    """For the files of one bundle, which share a limit on their size: a few kilobytes of gzip can take minutes."""

    def __init__(self) -> None:
        self._values_left = _MOST_VALUES

    def decode(self, text: str) -> Fields:
        """OLM takes the first document of a file, and skips a file that it cannot parse.

        Raises CannotProceed past a limit, since OLM may well read such a file.
        """
        try:
            if text.lstrip().startswith("{"):
                return Fields(self._json(text))
            self._measure_yaml(text)
            return Fields(next(yaml.load_all(text, _ManifestLoader), None))
        except RecursionError:
            raise _too_deep() from None
        except (ValueError, yaml.YAMLError):
            return Fields(None)

    def _json(self, text: str) -> object:
        self._count(sum(map(text.count, ",[{")))
        document = msgspec.json.decode(text)
        level = [document]
        for _ in range(_DEEPEST):
            parts = (part for parent in level for part in (parent.values() if isinstance(parent, dict) else parent))
            if not (level := [part for part in parts if isinstance(part, dict | list)]):
                return document
        raise _too_deep()

    def _measure_yaml(self, text: str) -> None:
        """libyaml builds nodes by recursion in C, where an overflow kills the process. An alias counts in full."""
        opened: list[tuple[str | None, int]] = []
        sizes: dict[str | None, int] = {}
        for event in yaml.parse(text, _ManifestLoader):
            if isinstance(event, yaml.DocumentEndEvent):
                return
            if isinstance(event, yaml.CollectionEndEvent):
                anchor, left_before = opened.pop()
                sizes[anchor] = left_before - self._values_left
                continue
            if isinstance(event, yaml.CollectionStartEvent):
                opened.append((event.anchor, self._values_left))
                sizes[event.anchor] = _MOST_VALUES  # Until it ends, an alias to it is a loop.
                if len(opened) > _DEEPEST:
                    raise _too_deep()
            self._count(sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1)

    def _count(self, values: int) -> None:
        self._values_left -= values
        if self._values_left < 0:
            raise CannotProceed(f"The bundle is larger than the limit of {_MOST_VALUES:,} values.")


def _too_deep() -> CannotProceed:
    return CannotProceed(f"A manifest of the bundle is nested deeper than the limit of {_DEEPEST} levels.")

"""A file of a bundle, as Kubernetes reads it."""

from typing import Any

import msgspec
import yaml

from console.model.fields import Fields

_DEEPEST = 200


class _ManifestLoader(yaml.CSafeLoader):
    """Keys, dates and the bare `=` that real CRDs hold all stay text."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        self.flatten_mapping(node)
        return {str(key.value): self.construct_object(value, deep) for key, value in node.value}


for _tag in ("timestamp", "value", "binary"):
    _ManifestLoader.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda _, node: node.value)


def decode_manifest(text: str) -> Fields:
    """OLM takes the first document of a file, and skips a file that it cannot parse."""
    try:
        if text.lstrip().startswith("{"):
            return Fields(msgspec.json.decode(text))
        return Fields(None if _too_deep(text) else next(yaml.load_all(text, _ManifestLoader), None))
    except (ValueError, RecursionError, yaml.YAMLError):
        return Fields(None)


def _too_deep(text: str) -> bool:
    """libyaml builds nodes by recursion in C, where an overflow kills the process."""
    depth = 0
    for event in yaml.parse(text, _ManifestLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > _DEEPEST or isinstance(event, yaml.DocumentEndEvent):
            break
    return depth > _DEEPEST

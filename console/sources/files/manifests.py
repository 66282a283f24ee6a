"""Manifests as people keep them: in files, in folders or on standard input."""

import io
import re
import sys
from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import yaml

from console.model.fields import Fields, Json
from console.model.kinds import KINDS, OLM_GROUP, known_kind
from console.model.manifests import RENDER_FIRST, InvalidManifest, Manifest
from console.sources.files import limits
from console.sources.files.documents import Documents, values
from console.sources.files.limits import UnreadableFile
from console.sources.files.text import InputText

_BUILD_FIRST = "Give the result of kustomize instead: kustomize build FOLDER | olmconsole plan -f -"
_FILE_BYTES = 64 * limits.MIB
_SUFFIXES = (".yaml", ".yml", ".json")
_KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml")
_TRANSFORMERS = ("patches", "patchesStrategicMerge", "patchesJson6902", "replacements", "components", "namePrefix")
_TEMPLATE = re.compile(r"\{\{|\{%")
_FIELD_DEPTH = 4

Lines = dict[tuple[str, ...], int]


def read_manifests(paths: Sequence[str], kinds: Collection[str]) -> list[Manifest]:
    """Returns the objects of these kinds. A folder is read with its subfolders, in order of name."""
    manifests: list[Manifest] = []
    for path in dict.fromkeys(paths):
        if path == "-":
            manifests += _parse("(standard input)", sys.stdin.buffer.read(_FILE_BYTES + 1), kinds)
        elif Path(path).is_dir():
            manifests += _read_folder(Path(path), kinds)
        else:
            manifests += _parse(path, _content(Path(path)), kinds)
    return manifests


def _read_folder(folder: Path, kinds: Collection[str]) -> list[Manifest]:
    # Hidden folders hold Git's files, and the second copy of each file of a mounted ConfigMap.
    visible = (path for path in folder.rglob("*") if not any(part[0] == "." for part in path.relative_to(folder).parts))
    files = sorted(path for path in visible if path.suffix.lower() in _SUFFIXES and not path.is_dir())
    by_file = {file: _parse(str(file), _content(file), kinds) for file in files if file.name not in _KUSTOMIZATIONS}
    for file in files:
        if file.name in _KUSTOMIZATIONS:
            _require_plain_kustomization(file, {other: found for other, found in by_file.items() if found})
    return [manifest for found in by_file.values() for manifest in found]


def _require_plain_kustomization(file: Path, by_file: dict[Path, list[Manifest]]) -> None:
    """Refuses a folder for which kustomize would print something other than its files."""
    try:
        kustomization = Fields(next((value for _, value in values(InputText(io.BytesIO(_content(file))))), None))
    except UnreadableFile as error:
        raise InvalidManifest(f"{file} cannot be read: {error}.") from None
    below = [manifest for other, found in by_file.items() if file.parent in other.parents for manifest in found]
    metadata = (Fields(manifest.document).at("metadata") for manifest in below if _is_namespaced(manifest.document))
    namespaces = {found.text("namespace") for found in metadata}
    changing = [name for name in _TRANSFORMERS if kustomization.raw.get(name)]
    if kustomization.text("namespace") and namespaces - {kustomization.text("namespace")}:
        changing.append("namespace")
    if changing:
        raise InvalidManifest(f"{file} changes the manifests with `{changing[0]}`.", _BUILD_FIRST)
    listed = {file.parent / resource for resource in kustomization.texts("resources")}
    if unlisted := [other for other in by_file if other.parent == file.parent and other not in listed]:
        raise InvalidManifest(f"{file} does not list {unlisted[0].name} in its resources.", _BUILD_FIRST)


def _is_namespaced(document: Json) -> bool:
    kind = known_kind("", document["kind"])
    return kind is not None and kind.namespaced


def _content(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            return stream.read(_FILE_BYTES + 1)
    except OSError as error:
        raise InvalidManifest(f"{file} cannot be read: {error.strerror}.") from None


def _parse(name: str, content: bytes, kinds: Collection[str]) -> list[Manifest]:
    if len(content) > _FILE_BYTES:
        raise InvalidManifest(f"{name} is larger than the limit of {limits.size(_FILE_BYTES)} for a file of manifests.")
    text = ""
    try:
        text = "\n".join(InputText(io.BytesIO(content)).lines())
        documents = Documents(InputText(io.BytesIO(content)), parse_float=None if text.lstrip()[:1] != "{" else str)
        found = list(documents)
    except UnreadableFile as error:
        if template := _TEMPLATE.search(text):
            line = text.count("\n", 0, template.start()) + 1
            raise InvalidManifest(f"{name}:{line}: This is a template that was not rendered.", RENDER_FIRST) from None
        raise InvalidManifest(f"{name} cannot be read: {error}.") from None
    if documents.incomplete:
        raise InvalidManifest(f"{name} cannot be read: {documents.incomplete}.")
    for fields in map(Fields, found):
        if fields.text("apiVersion").startswith(f"{OLM_GROUP}/") and fields.text("kind") not in KINDS:
            raise InvalidManifest(f"{name}: OLM has no kind {fields.text('kind')}.", "Check its spelling.")
    wanted = [document for document in found if _is_wanted(document, kinds)]
    located = _locate(name, text, kinds) if wanted else {}
    return [Manifest(each, name, (located.get(each["kind"]) or deque([{}])).popleft()) for each in wanted]


def _is_wanted(document: Json, kinds: Collection[str]) -> bool:
    """Knative and Open Cluster Management also have Subscriptions. A misspelt OLM group must not pass for theirs."""
    fields = Fields(document)
    has_olm_spec = "sourceNamespace" in fields.at("spec").raw
    return fields.text("kind") in kinds and bool(
        known_kind(fields.text("apiVersion"), document["kind"]) or has_olm_spec
    )


def _locate(name: str, text: str, kinds: Collection[str]) -> dict[str, deque[Lines]]:
    """Returns the lines of each object's fields, by kind and in order. The fast reader keeps no positions."""
    located: dict[str, deque[Lines]] = defaultdict(deque)
    with suppress(yaml.YAMLError):  # JSON values that follow one another are not YAML, and get no line.
        for node in yaml.compose_all(text.replace("\t", " "), yaml.CBaseLoader):
            for pairs in _objects(node):
                head = {key.value: value.value for key, value in pairs if isinstance(value, yaml.ScalarNode)}
                spec = {key.value: "" for found, value in pairs if found.value == "spec" for key, _ in _pairs(value)}
                if _is_wanted(head | {"spec": spec}, kinds):
                    located[head["kind"]].append({(): pairs[0][0].start_mark.line + 1} | _lines(name, pairs, ()))
    return located


def _pairs(node: yaml.Node) -> list[tuple[yaml.Node, yaml.Node]]:
    return node.value if isinstance(node, yaml.MappingNode) else []


def _objects(node: yaml.Node) -> Iterator[list[tuple[yaml.Node, yaml.Node]]]:
    """Yields the fields of each object, also in a list or where files were joined with no `---`."""
    for item in node.value if isinstance(node, yaml.SequenceNode) else ():
        yield from _objects(item)
    pairs, start = _pairs(node), 0
    for place, (key, value) in enumerate(pairs):
        if key.value == "items":
            yield from _objects(value)
        elif place and key.value == pairs[0][0].value:
            yield pairs[start:place]
            start = place
    if pairs:
        yield pairs[start:]


def _lines(name: str, pairs: list[tuple[yaml.Node, yaml.Node]], path: tuple[str, ...]) -> Lines:
    lines: Lines = {}
    for key, value in pairs if len(path) < _FIELD_DEPTH else ():
        field, line = (*path, key.value), key.start_mark.line + 1
        if field in lines:
            raise InvalidManifest(f"{name}:{line}: {'.'.join(field)} is also set on line {lines[field]}. Remove one.")
        lines |= {field: line} | _lines(name, _pairs(value), field)
    return lines

"""From manifests to a desired state. A mistake is refused with its file and line, and is never guessed at."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from console.desired.state import DesiredState, WantedOperator
from console.engine.documents import creatable, with_metadata
from console.model import kinds
from console.model.fields import Fields, Json
from console.model.kinds import KINDS, Key, known_kind
from console.model.manifests import RENDER_FIRST, InvalidManifest, Manifest
from console.model.masking import MASK
from console.model.parsing import key_of
from console.model.text import elided
from console.olm.v1.version_ranges import allows

_TOP_FIELDS = ("apiVersion", "kind", "metadata", "spec", "status")
_SPEC_FIELDS = {
    kinds.SUBSCRIPTION: (
        "name",
        "channel",
        "source",
        "sourceNamespace",
        "startingCSV",
        "installPlanApproval",
        "config",
    ),
    kinds.CLUSTER_EXTENSION: ("namespace", "serviceAccount", "source", "install", "config", "progressDeadlineMinutes"),
    kinds.OPERATOR_GROUP: (
        "targetNamespaces",
        "selector",
        "serviceAccountName",
        "staticProvidedAPIs",
        "upgradeStrategy",
    ),
}
_CATALOG_FIELDS = ("packageName", "version", "channels", "selector", "upgradeConstraintPolicy")
_OBJECT_NAME = re.compile(r"[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?")
NAMESPACE_NAME = re.compile(r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")
_PLACEHOLDER = re.compile(r"\{\{|\$[{(A-Z]|<[^\d= ].{0,79}>|^__.{1,80}__$")
# An environment variable may rightly hold $(OTHER) or a template for the operator, so spec.config is judged narrowly.
_CONFIG_PLACEHOLDER = re.compile(r"\{\{-? *\.Values|^\$\{\w{1,80}\}$")

Path = tuple[str, ...]


def desired_state(manifests: Sequence[Manifest], default_namespace: str | None) -> DesiredState:
    """Raises InvalidManifest. `default_namespace` is for the objects that name none, as with kubectl."""
    operators: dict[tuple[str, ...], WantedOperator] = {}
    by_key: dict[Key, Manifest] = {}
    namespaces: dict[str, Manifest] = {}
    groups: dict[str, Manifest] = {}
    for manifest in (_normalized(written, default_namespace) for written in manifests):
        key = key_of(manifest.document)
        if key.kind == kinds.NAMESPACE:
            namespaces.setdefault(key.name, manifest)
        elif key.kind == kinds.OPERATOR_GROUP:
            # Each operator's folder often repeats the same group.
            if (first := groups.setdefault(key.namespace, manifest)).document != manifest.document:
                raise _second(manifest, first, f"Namespace {key.namespace} can have only one OperatorGroup")
        else:
            wanted = WantedOperator(key, manifest)
            first = operators.setdefault((key.kind, key.namespace, wanted.package), wanted).manifest or manifest
            if first is not manifest:
                where = f" in namespace {key.namespace}" if key.namespace else ""
                raise _second(manifest, first, f"There are two entries for package {wanted.package}{where}")
            if (first := by_key.setdefault(key, manifest)) is not manifest:
                raise _second(manifest, first, f"{key} is defined twice")
    if not operators:
        raise InvalidManifest("The manifests have no Subscription or ClusterExtension.", "Check the path given to -f.")
    return DesiredState(tuple(operators.values()), namespaces, groups, is_complete=True)


def _second(manifest: Manifest, first: Manifest, problem: str) -> InvalidManifest:
    hint = "Remove one of them. If one is a kustomize patch, give the output of `kustomize build` with -f -."
    return manifest.error((), f"{problem}. The other is at {first.place()}.", hint)


def _normalized(manifest: Manifest, default_namespace: str | None) -> Manifest:
    fields = Fields(manifest.document)
    kind = KINDS[fields.text("kind")]
    _refuse_placeholders(manifest)
    if not known_kind(fields.text("apiVersion"), kind.name):
        raise manifest.error(("apiVersion",), f"The apiVersion of a {kind.name} is {kind.api_version}.")
    _refuse_unknown_fields(manifest, (), _TOP_FIELDS)
    if kind.name in _SPEC_FIELDS:
        _refuse_unknown_fields(manifest, ("spec",), _SPEC_FIELDS[kind.name])
    name = _required(manifest, "metadata", "name")
    _require_name(manifest, "name", name, NAMESPACE_NAME if kind.name == kinds.NAMESPACE else _OBJECT_NAME)
    namespace = (fields.at("metadata").text("namespace") or default_namespace) if kind.namespaced else ""
    if namespace is None:
        hint = "Set metadata.namespace, or give -n. If kustomize sets it, give the output of `kustomize build`."
        raise manifest.error(("metadata",), f"{kind.name} {name} has no namespace.", hint)
    if namespace:
        _require_name(manifest, "namespace", namespace, NAMESPACE_NAME)
    document = with_metadata(manifest.document, name=name, namespace=namespace, ownerReferences=None)
    document = {"apiVersion": kind.api_version} | creatable(document)
    if kind.name == kinds.SUBSCRIPTION:
        document["spec"] = _subscription_spec(manifest, namespace)
    elif kind.name == kinds.OPERATOR_GROUP:
        document["spec"] = _group_spec(manifest)
    elif kind.name == kinds.CLUSTER_EXTENSION:
        _require_extension_spec(manifest)
    return manifest._replace(document=document)


def _subscription_spec(manifest: Manifest, namespace: str) -> Json:
    spec = Fields(manifest.document).at("spec")
    for name, value in spec.raw.items():
        if value is not None and (isinstance(value, dict) != (name == "config") or isinstance(value, list | bool)):
            raise manifest.error(("spec", name), f"spec.{name} must be {'a mapping' if name == 'config' else 'text'}.")
    texts = {name: spec.text(name).strip() for name in spec.raw if spec.text(name).strip()}
    for name in ("name", "source"):
        _required(manifest, "spec", name)
    if (approval := texts.get("installPlanApproval", "Manual")) not in ("Manual", "Automatic"):
        problem = f"spec.installPlanApproval is {approval}. It must be Manual or Automatic."
        raise manifest.error(("spec", "installPlanApproval"), problem)
    config = {"config": spec.at("config").raw} if spec.raw.get("config") is not None else {}
    return texts | {"sourceNamespace": texts.get("sourceNamespace", namespace)} | config


def _require_extension_spec(manifest: Manifest) -> None:
    catalog = ("spec", "source", "catalog")
    _required(manifest, *catalog, "packageName")
    _required(manifest, "spec", "namespace")
    _refuse_unknown_fields(manifest, catalog, _CATALOG_FIELDS)
    fields = Fields(manifest.document).at(*catalog)
    if not isinstance(fields.raw.get("channels"), list | None):
        raise manifest.error((*catalog, "channels"), "spec.source.catalog.channels must be a list.")
    version = fields.raw.get("version")
    if version is not None and (not isinstance(version, str) or (version and allows(version, "1.0.0") is None)):
        hint = 'Write a version or a range in quotes, such as "1.2.3" or "~1.2".'
        raise manifest.error((*catalog, "version"), "spec.source.catalog.version is not a version or a range.", hint)


def _group_spec(manifest: Manifest) -> Json:
    """A list that is written as one word would be read as no list, and so as a group for all namespaces."""
    written = manifest.document.get("spec")
    spec = Fields(written)
    if not isinstance(written, dict | None) or not isinstance(spec.raw.get("targetNamespaces"), list | None):
        raise manifest.error(("spec", "targetNamespaces"), "spec.targetNamespaces must be a list.")
    targets = {"targetNamespaces": list(spec.texts("targetNamespaces"))} if spec.texts("targetNamespaces") else {}
    return {name: value for name, value in spec.raw.items() if value is not None} | targets


def _required(manifest: Manifest, *path: str) -> str:
    if value := Fields(manifest.document).at(*path[:-1]).text(path[-1]).strip():
        return value
    hint = "Add it. If this file is a kustomize patch, give the output of `kustomize build` with -f -."
    raise manifest.error(path, f"This {manifest.document['kind']} has no {'.'.join(path)}.", hint)


def _require_name(manifest: Manifest, field: str, value: str, pattern: re.Pattern[str]) -> None:
    if not pattern.fullmatch(value):
        hint = "Use lowercase letters, digits and hyphens."
        raise manifest.error(("metadata", field), f'"{elided(value, 80)}" is not a valid {field}.', hint)


def _refuse_unknown_fields(manifest: Manifest, path: Path, known: Sequence[str]) -> None:
    """The API server would drop a misspelt startingCSV, and the operator would go to the channel's head."""
    for name in Fields(manifest.document).at(*path).raw:
        if name not in known:
            similar = get_close_matches(name, known, 1)
            hint = f"Did you mean {similar[0]}?" if similar else "Check its spelling and its indentation."
            field = elided(".".join((*path, name)), 80)
            raise manifest.error((*path, name), f"A {manifest.document['kind']} has no field {field}.", hint)


def _refuse_placeholders(manifest: Manifest) -> None:
    fields = Fields(manifest.document)
    names = {name: fields.at("metadata").text(name) for name in ("name", "namespace")}
    for path, text in _texts({"metadata": names, "spec": fields.at("spec").raw}, ()):
        if (_CONFIG_PLACEHOLDER if path[:2] == ("spec", "config") else _PLACEHOLDER).search(text):
            problem = f"{'.'.join(path)} has a template that was not rendered: {elided(text, 80)}"
            raise manifest.error(path, problem, RENDER_FIRST)
        if MASK in text:
            raise manifest.error(path, f"{'.'.join(path)} was masked in a recording.", "Put the real value there.")


def _texts(value: object, path: Path) -> Iterator[tuple[Path, str]]:
    if isinstance(value, dict):
        yield from (found for name, part in value.items() for found in _texts(part, (*path, name)))
    elif isinstance(value, list):
        yield from (found for part in value for found in _texts(part, path))
    elif isinstance(value, str):
        yield path, value

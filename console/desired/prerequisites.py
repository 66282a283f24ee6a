"""The Namespaces and the OperatorGroup that the operators of one namespace need."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from console.analysis.groups import describe_targets, groups_in
from console.analysis.targets import describe
from console.desired.state import DesiredState
from console.engine.documents import named_document, without_nulls
from console.engine.refusal import Refused
from console.model import kinds
from console.model.catalogs import PackageManifest
from console.model.errors import CannotProceed
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.operators import OperatorGroup
from console.model.parsing import parse_record
from console.model.text import listing
from console.olm.operator import Pick
from console.olm.v0 import targets
from console.preview.bundle import fetch_bundle
from console.session.fresh import FreshView


def prerequisites(view: FreshView, desired: DesiredState, namespace: str, picks: Sequence[Pick]) -> list[Json]:
    """Returns the objects to create before `picks` are installed. Raises Refused if the group cannot be as wanted."""
    groups, wanted = groups_in(view, namespace), desired.groups.get(namespace)
    if wanted and len(groups) == 1:
        _require_same_spec(groups[0], view.document_of(groups[0]), wanted.document)
    if not picks or groups or not (wanted or view.is_complete(kinds.OPERATOR_GROUP, namespace)):
        return []
    group = wanted.document if wanted else _fitting_group(view, namespace, picks)
    listed = (name for name in Fields(group).at("spec").texts("targetNamespaces") if name in desired.namespaces)
    keys = (Key(kinds.NAMESPACE, "", name) for name in dict.fromkeys((namespace, *listed)))
    namespaces = [
        desired.namespaces[key.name].document if key.name in desired.namespaces else named_document(key)
        for key in keys
        if view.absent(key)
    ]
    return [*namespaces, group] if group else namespaces


def as_reconciled(document: Json) -> Json:
    """Returns it with the status that OLM gives an OperatorGroup, for the preview."""
    group = parse_record(document)
    if not isinstance(group, OperatorGroup) or targets.selects(group):
        return document
    return document | {"status": {"namespaces": list(targets.targets(group, ()))}}


def describe_creation(document: Json) -> str:
    record = parse_record(document)
    scope = f", which targets {describe_targets(record)}" if isinstance(record, OperatorGroup) else ""
    return f"Create {document['kind']} {document['metadata']['name']}{scope}"


def _require_same_spec(group: OperatorGroup, present: Json, wanted: Json) -> None:
    def spec(document: Json) -> Json:
        fields = Fields(document).at("spec")
        listed = sorted(set(fields.texts("targetNamespaces")) - {""})
        strategy = None if fields.text("upgradeStrategy") == "Default" else fields.raw.get("upgradeStrategy")
        static = fields.flag("staticProvidedAPIs") or None
        normal = {"targetNamespaces": listed, "upgradeStrategy": strategy, "staticProvidedAPIs": static}
        return without_nulls(fields.raw | normal)

    old, new = spec(present), spec(wanted)
    if differing := [name for name in sorted({*new, "targetNamespaces", "selector"}) if old.get(name) != new.get(name)]:
        raise Refused(
            f"{group.key} differs from its manifest in spec.{differing[0]}. It targets {describe_targets(group)}.",
            "That affects every operator in the namespace, so apply does not change it. Change the manifest, or apply "
            "the OperatorGroup with kubectl first.",
        )


def _fitting_group(view: FreshView, namespace: str, picks: Sequence[Pick]) -> Json:
    """Returns the narrowest group that all of them support, or nothing where a file cannot tell."""
    modes = dict(_install_modes(view, picks))
    if unread := [pick.bundle.name for pick in picks if pick.bundle.name not in modes]:
        if not view.live:
            return {}
        cause = f"Namespace {namespace} has no OperatorGroup, and the install modes of {unread[0]} could not be read."
        raise Refused(cause, "Create an OperatorGroup there, or add one to the manifests.")
    for targeted in ((namespace,), targets.ALL):
        if all(targets.supports(own, namespace, targeted) for own in modes.values()):
            spec = {} if targeted == targets.ALL else {"targetNamespaces": list(targeted)}
            return named_document(Key(kinds.OPERATOR_GROUP, namespace, namespace)) | {"spec": spec}
    supported = "; ".join(f"{name} supports {listing(own) or 'no install mode'}" for name, own in modes.items())
    raise Refused(
        f"Cannot create an OperatorGroup that suits every operator, either for namespace {namespace} alone or "
        f"for {describe(targets.ALL)}: {supported}.",
        "Give each operator a namespace of its own, or create an OperatorGroup that fits.",
    )


def _install_modes(view: FreshView, picks: Sequence[Pick]) -> Iterator[tuple[str, tuple[str, ...]]]:
    images = view.session.images()
    for pick in picks:
        with suppress(CannotProceed):
            yield pick.bundle.name, fetch_bundle(pick.bundle, "", "", images).csv.record.install_modes
            continue
        manifest = view.get(PackageManifest, PackageManifest.key_for(pick.catalog, pick.bundle.package))
        if channel := manifest and manifest.channel(pick.channel):
            yield pick.bundle.name, channel.install_modes
